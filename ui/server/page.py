"""The frame of the page."""

import time
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from ui.show.web_files import ICON

_STYLE = f"<style>{(Path(__file__).parent / 'page.css').read_text('utf-8')}</style>"
_HEAD_START_SECONDS = 0.3


def set_up() -> None:
    st.set_page_config("Fitscape", ICON.read_text("utf-8"), "wide", "locked")
    st.html(_STYLE)


def brand() -> None:
    mark = f"data:image/svg+xml,{quote(ICON.read_text('utf-8'))}"
    st.html(f'<h1 class="fs-brand"><img class="fs-logo" alt="" src="{mark}">Fitscape</h1>')


def let_the_stage_load() -> None:
    """A browser fetches some fifty scripts for the first widgets, and would queue the stage's behind them."""
    if st.context.url and "head start" not in st.session_state:
        st.session_state["head start"] = True
        time.sleep(_HEAD_START_SECONDS)
