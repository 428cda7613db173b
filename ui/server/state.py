"""Where Streamlit keeps a visitor's session."""

import streamlit as st

from ui.session.session import Session


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    found: Session = st.session_state.session
    return found
