"""The stage's browser modules as Streamlit components."""

from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ui.show.web_files import PLOTLY, PLOTLY_VERSION, WEB, style_sheet

_LOADER = """
// Streamlit's own script tells where the app is, under a base path or inside a host's frame.
const root = document.querySelector('script[src*="static/js/"]').src.split("static/js/")[0];
const plotly = `${{root}}component/{module}.plotly/{file}?v={version}`;
{early}
const main = await import(`${{root}}component/{module}.web/hosts/streamlit.js`);
export default (component) => main.{entry}(component, {extra});
"""
_FETCH_EARLY = 'const script = fetch(plotly, { cache: "force-cache" }).then((reply) => reply.blob());'


@cache
def _component(entry: str) -> Any:
    stage = entry == "stage"
    loader = _LOADER.format(
        module=__name__,
        file=PLOTLY.name,
        version=PLOTLY_VERSION,
        entry=entry,
        early=_FETCH_EARLY * stage,
        extra="script" * stage,
    )
    # plotly's layout breaks in a shadow DOM.
    return st.components.v2.component(
        f"fitscape_{entry}", js=loader, css=style_sheet() if stage else None, isolate_styles=False
    )


@cache
def serve_files() -> None:
    """These are never mounted: declaring a folder as a component is what makes Streamlit serve it."""
    declare_component("web", path=WEB)
    declare_component("plotly", path=PLOTLY.parent)


def mount(entry: str, data: Any, **callbacks: Any) -> None:
    """Run the function `entry` of web/hosts/streamlit.js with `data`. Its state is under the same key."""
    _component(entry)(key=entry, data=data, **callbacks)
