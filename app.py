"""Fitscape's page, from top to bottom. Start it with `streamlit run app.py`."""

import streamlit as st

from ui.server import host, page, sidebar, streamlit_internals, turns

streamlit_internals.adjust_server()
page.set_up()
host.stage()  # Before the sidebar, so that the picture does not wait for its widgets.

if not st.context.is_embedded:
    with st.sidebar:
        page.brand()
        page.let_the_stage_load()
        with turns.turn(urgent=False) as give_way, streamlit_internals.sent_together():
            sidebar.draw(host.visitor().drawn, give_way)
