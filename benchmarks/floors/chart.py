"""The least that a served chart can do: a bare component that loads plotly and draws one chart."""

from importlib.resources import files

import streamlit as st
from streamlit.components.v1 import declare_component

_SCRIPT = """
export default async ({ parentElement }) => {
  const box = parentElement.querySelector("[data-testid=stage]");
  const src = "component/%s/plotly.min.js";
  await new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  });
  await Plotly.newPlot(box, [{ x: [0, 1, 2], y: [1, 3, 2] }]);
  requestAnimationFrame(() => (box.dataset.take = 0));
};
"""
served = declare_component("plotly", path=str(files("plotly") / "package_data"))
_BOX = '<div data-testid="stage"></div>'
st.components.v2.component("chart", html=_BOX, js=_SCRIPT % served.name, isolate_styles=False)()
