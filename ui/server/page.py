"""The frame of the page."""

from pathlib import Path

import streamlit as st

from ui.show.web_files import ICON

_STYLE = f"<style>{(Path(__file__).parent / 'page.css').read_text('utf-8')}</style>"


def set_up() -> None:
    st.set_page_config("Fitscape", ICON.read_text("utf-8"), "wide")
    st.html(_STYLE)


def masthead() -> None:
    st.html('<h1 class="fs-masthead">Fitscape</h1>')
