"""The stage's browser modules as Streamlit components."""

from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ui.show.web_files import PLOTLY, PLOTLY_VERSION, WEB, style_sheet

_LOADER = """
// Streamlit's own script tells where the app is, under a base path or inside a host's frame.
const root = document.querySelector('script[src*="static/js/"]').src.split("static/js/")[0];
const host = await import(`${{root}}component/{module}.web/hosts/streamlit.js`);
const plotly = `${{root}}component/{module}.plotly/{file}?v={version}`;
export default (component) => host.{entry}(component, plotly);
"""


@cache
def _component(entry: str) -> Any:
    # These two are never mounted: declaring a folder as a component is what makes Streamlit serve it.
    declare_component("web", path=WEB)
    declare_component("plotly", path=PLOTLY.parent)
    loader = _LOADER.format(module=__name__, file=PLOTLY.name, version=PLOTLY_VERSION, entry=entry)
    css = style_sheet() if entry == "stage" else None
    # plotly's layout breaks in a shadow DOM.
    return st.components.v2.component(f"fitscape_{entry}", js=loader, css=css, isolate_styles=False)


def mount(entry: str, data: Any, **callbacks: Any) -> None:
    """Run the function `entry` of web/hosts/streamlit.js with `data`. Its state is under the same key."""
    _component(entry)(key=entry, data=data, **callbacks)
