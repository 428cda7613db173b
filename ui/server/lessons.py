"""The gallery of lessons."""

import streamlit as st

from ui.lessons import LESSONS
from ui.server.state import session


def _open(name: str) -> None:
    session().open_beat(name, 0)
    st.session_state.gallery = False


def gallery() -> None:
    box = st.popover("Lessons", icon=":material/school:", width="stretch", key="gallery", on_change="rerun")
    if not box.open:
        return
    with box, st.container(horizontal=True, width=700):
        for name, lesson in LESSONS.items():
            with st.container(width=205, gap=None):
                st.button(lesson.title, key=f"lesson {name}", on_click=_open, args=(name,), width="stretch")
                st.caption(lesson.summary)
