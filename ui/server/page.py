"""The frame of the page."""

from pathlib import Path

import streamlit as st

_STYLE = f"<style>{(Path(__file__).parent / 'page.css').read_text('utf-8')}</style>"
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="none" stroke-linejoin="round">'
    '<ellipse cx="16" cy="16" rx="15" ry="10" fill="#56b4e9" opacity=".4"/>'
    '<path d="M4 9l4 13 4-10 4 7 3-4 3 1" stroke="#d55e00" stroke-width="2.5"/></svg>'
)


def set_up() -> None:
    st.set_page_config("Fitscape", _ICON, "wide")
    st.html(_STYLE)


def masthead() -> None:
    st.html('<h1 class="fs-masthead">Fitscape</h1>')
