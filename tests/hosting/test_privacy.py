from tests.driver import until
from tests.harness import server_of

PAGE = """
import weakref
from pathlib import Path

import numpy as np
import streamlit as st

from ui.server.streamlit_internals import adjust_server

if "rows" not in st.session_state:
    # In a cycle, and there before the collector is frozen: the hardest kind to free.
    st.session_state.rows = [np.zeros(10)]
    st.session_state.rows.append(st.session_state.rows)
    weakref.finalize(st.session_state.rows[0], Path("freed").touch)
adjust_server()
st.button("Ready", on_click=len, args=[st.session_state.rows])
"""


def test_the_last_visitors_data_is_freed_with_no_one_else_coming(new_visitor, tmp_path):
    freed = tmp_path / "freed"
    flags = "--server.disconnectedSessionTTL=1", "--runner.postScriptGC=false"
    with server_of(PAGE, tmp_path, *flags) as (url, _):
        page = (visitor := new_visitor()).page
        page.goto(url)
        page.get_by_text("Ready").wait_for()
        assert not freed.exists()
        visitor.leave()
        assert until(freed.exists)
