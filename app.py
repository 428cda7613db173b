"""Fitscape's page, from top to bottom. Start it with `streamlit run app.py`."""

import streamlit as st

from ui.server import address, data, descent, lessons, model, page, stage, table
from ui.server.privacy import forget_departed_visitors, keep_uploads_in_memory
from ui.server.sockets import send_without_delay
from ui.server.state import session

send_without_delay()  # First, since the objects that forget_departed_visitors freezes cannot be listed.
keep_uploads_in_memory()
forget_departed_visitors()
page.set_up()
address.read(session())
data.read_waiting_file(session())
stage.panel(session())  # Before the sidebar, so that the picture does not wait for its widgets.
table.preview(session())

if not st.context.is_embedded:
    with st.sidebar:
        page.masthead()
        lessons.gallery()
        data.panel(session())
        model.panel(session())
        descent.panel(session())
