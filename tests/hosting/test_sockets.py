from tests.harness import ROOT, server_of

PAGE = f"""
import runpy
import socket

import psutil
import streamlit as st

runpy.run_path({str(ROOT / "app.py")!r})
options = set()
for connection in psutil.Process().net_connections("tcp4"):
    with socket.fromfd(connection.fd, connection.family, connection.type) as copy:
        options.add(bool(copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
st.text(f"No delay: {{sorted(options)}}")
"""


def test_neither_the_first_visitor_nor_a_later_one_waits_for_receipts(new_visitor, tmp_path):
    with server_of(PAGE, tmp_path) as (url, _):
        for _ in range(2):
            page = (visitor := new_visitor()).page
            page.goto(url)
            assert page.get_by_text("No delay:").text_content() == "No delay: [True]"
            visitor.leave()


RENAMED = f"""
import runpy

import streamlit.url_util
from streamlit.runtime import Runtime

from ui.server import streamlit_internals

if hasattr(streamlit.url_util, "make_url_path"):
    del streamlit.url_util.make_url_path
    streamlit_internals._server = lambda: object.__new__(Runtime)  # It has none of its private attributes.
runpy.run_path({str(ROOT / "app.py")!r})
"""


def test_the_page_works_where_streamlit_has_renamed_its_internals(new_visitor, tmp_path):
    with (tmp_path / "log").open("w") as log, server_of(RENAMED, tmp_path, log=log) as (url, _):
        visitor = new_visitor()
        visitor.page.add_init_script("delete URL.canParse")  # As in an old browser.
        # This is a link of the static site.
        visitor.go(f"{url}#x=0_1_2&y=1_3_4&v=3").page.wait_for_url("**/?x=0_1_2&y=1_3_4&v=3")
        assert visitor.settle().stage.get_attribute("data-points") == "3"
        assert visitor.page.get_by_text("too old for Fitscape").is_visible()
    logged = (tmp_path / "log").read_text()
    assert logged.count("It carries on without") == 3 and "Traceback" not in logged
