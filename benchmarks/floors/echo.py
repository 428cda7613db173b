"""The least that a served page can do: a bare component that sends a number and draws it on its return."""

import streamlit as st

_SCRIPT = """
export default ({ data, parentElement, setStateValue }) => {
  const box = parentElement.querySelector("[data-testid=stage]");
  box.onpointermove = (event) => setStateValue("number", event.clientY);
  requestAnimationFrame(() => (box.dataset.take = box.textContent = data.number));
};
"""
_BOX = '<div data-testid="stage" style="height: 500px"></div>'
echo = st.components.v2.component("echo", html=_BOX, js=_SCRIPT, isolate_styles=False)


@st.fragment
def stage() -> None:
    number = st.session_state.get("echo", {}).get("number") or 0
    echo(key="echo", data={"number": number}, on_number_change=lambda: None)


stage()
