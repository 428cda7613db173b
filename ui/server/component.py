"""The stage's browser modules as Streamlit components."""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from streamlit.components.v1 import declare_component

from ui.server import drag_line
from ui.show.web_files import plotly_file, script, style_sheet

PLOTLY_PATH = f"component/{__name__}.plotly/{plotly_file().name}"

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
  plotly: `${{root}}{plotly}?v={version}`,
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
        plotly=PLOTLY_PATH,
        version=version("plotly"),
        line=drag_line.PATH,
        meeting=_MEETING,
    )
    # plotly's layout breaks in a shadow DOM.
    return (
        st.components.v2.component("fitscape_page", js=page, css=style_sheet(), isolate_styles=False),
        st.components.v2.component("fitscape_stage", js=_STAGE, isolate_styles=False),
    )


@cache
def _zipped_plotly() -> bytes:
    return gzip.compress(plotly_file().read_bytes(), 6)


def serve_plotly(request: Request) -> Response:
    """In place of Streamlit's route, which compresses these megabytes anew for each visitor."""
    headers = {"Cache-Control": "public", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(plotly_file(), headers=headers)
    return Response(_zipped_plotly(), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


def mount_page() -> None:
    _components()[0](key="page", on_nudge_change=lambda: None)


def mount_stage(show: bytes, on_message: Callable[[], None]) -> None:
    _components()[1](key="stage", data=show, on_message_change=on_message)
