"""Carries messages between Streamlit and `reply`. One from the stage reruns only the stage's fragment."""

import os

import streamlit as st

from ui.server import drag_line
from ui.server.component import mount_page, mount_stage
from ui.server.streamlit_internals import sent_together
from ui.server.turns import turn
from ui.server.visitor import Visitor
from ui.session.reply import sidebar_of
from ui.session.session import Session, Setup, now_and_then


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        setup = Setup(
            most_file_bytes=st.get_option("server.maxUploadSize") * 1_000_000,
            embedded=bool(st.context.is_embedded),
            site=os.environ.get("FITSCAPE_SITE", ""),
        )
        new = Visitor(Session(setup=setup))
        # Only now is the address read here. From then on the page keeps it, and reports Back and Forward.
        new.send({"type": "address", "query": st.query_params.to_dict()})
        drag_line.admit(new)
        st.session_state.visitor = new
    found: Visitor = st.session_state.visitor
    return found


def stage() -> None:
    visitor().drawing = True
    mount_page()
    _stage()


def _message_came() -> None:
    message = st.session_state.stage["message"]
    visitor().from_stage = message if isinstance(message, dict) else None


@st.fragment
def _stage() -> None:
    current = visitor()
    whole_page, current.drawing, session = current.drawing, False, current.session
    with current.lock:
        with turn() as give_way, sent_together() as send:
            bar = st.container(key="progress").empty()

            def tell(work: str, share: float) -> None:
                bar.progress(share, work)  # At this moment Streamlit can also drop the work for a newer edit.
                send()

            session.report = now_and_then(tell, give_way)
            current.catch_up()
            mount_stage(current.answer, _message_came)
        with turn(urgent=False) as give_way:
            session.report = now_and_then(tell, give_way)
            described = current.drawn if session.dragging and not whole_page else sidebar_of(session)
    bar.empty()
    if whole_page:
        current.drawn = described
    elif described != current.drawn and not session.setup.embedded:
        st.rerun()  # After the picture has gone out, so that it does not wait for the sidebar.
