"""The stage's browser modules as Streamlit components."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ui.server import drag_line
from ui.show.web_files import plotly_file, script, style_sheet

# A component's code travels with each change of its data. So the stage has only this, and the modules come
# with a second component, whose data never changes.
# Either may be mounted first. Neither awaits the other, since Safari can run a module's importer too early.
_MEETING = "(globalThis.fitscape ??= {})"
_STAGE = f"export default (component) => {{\n  Object.assign({_MEETING}, {{ component }}).draw?.();\n}};"
_PAGE = """
const host = {script};
// Streamlit's own script tells where the app is, under a base path or inside a host's frame.
const own = document.querySelector('script[src*="static/js/"]')?.src.split("static/js/")[0];
const root = own ?? location.origin + location.pathname.replace(/\\/?$/, "/");
const addresses = {{
  plotly: `${{root}}component/{module}.plotly/{file}?v={version}`,
  line: `${{root}}{line}`,
}};
export default (component) => {{
  host.page(component);
  const meeting = {meeting};
  if (meeting.draw) return;
  meeting.draw = () => meeting.component && host.stage(meeting.component, addresses);
  meeting.draw();
}};
"""


@cache
def _components() -> tuple[Any, Any]:
    # This is never mounted: declaring a folder as a component is what makes Streamlit serve it.
    declare_component("plotly", path=plotly_file().parent)
    page = _PAGE.format(
        script=script("hosts/streamlit.js"),
        module=__name__,
        file=plotly_file().name,
        version=version("plotly"),
        line=drag_line.PATH,
        meeting=_MEETING,
    )
    # plotly's layout breaks in a shadow DOM.
    return (
        st.components.v2.component("fitscape_page", js=page, css=style_sheet(), isolate_styles=False),
        st.components.v2.component("fitscape_stage", js=_STAGE, isolate_styles=False),
    )


def mount_page() -> None:
    _components()[0](key="page", on_nudge_change=lambda: None)


def mount_stage(show: bytes, on_message: Callable[[], None]) -> None:
    _components()[1](key="stage", data=show, on_message_change=on_message)
