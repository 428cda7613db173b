"""The address bar, which sets the Scene on a first visit and follows it from then on."""

import streamlit as st

from ui.session import sharing
from ui.session.session import Session


def read(session: Session) -> None:
    """Only once: a quick edit may be sent with the address from before the last one, and must not undo it.

    Back and Forward arrive as gestures instead.
    """
    if session.addressed is None:
        sharing.open_address(session, st.query_params.to_dict())
        session.past.clear()


def write(session: Session) -> None:
    state = session.scene, session.lesson
    if not session.dragging and state != session.addressed:
        session.addressed = state
        st.query_params.from_dict(sharing.address(*state))
