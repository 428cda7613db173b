import asyncio
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.formparsers import MultiPartParser
from starlette.requests import Request

from tests.harness import ROOT, server
from ui.server.streamlit_internals import keep_uploads_in_memory

CONTENT = b"1,2\n" * 1_000_000


async def read_form():
    """Reads a form the way that Streamlit's upload route does."""
    body = (
        b'--b\r\nContent-Disposition: form-data; name="f"; filename="f.csv"\r\n\r\n%b\r\n--b--\r\n' % CONTENT
    )

    async def receive():
        return {"type": "http.request", "body": body}

    scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}
    async with Request(scope, receive).form() as form:
        return await form["f"].read()


def upload():
    with ThreadPoolExecutor() as pool:  # Playwright may be running an event loop in this thread.
        return pool.submit(asyncio.run, read_form()).result()


def test_a_large_upload_opens_no_temporary_file(monkeypatch):
    def refuse(*_, **__):
        raise OSError("a temporary file was opened")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)  # As it comes, whatever ran before.
    with pytest.raises(OSError, match="a temporary file was opened"):
        upload()
    keep_uploads_in_memory()
    assert upload() == CONTENT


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


def test_the_last_visitors_data_is_freed_with_no_one_else_coming(browser, tmp_path):
    script, freed = tmp_path / "page.py", tmp_path / "freed"
    script.write_text(PAGE)
    flags = "--server.disconnectedSessionTTL=1", "--runner.postScriptGC=false"
    with server(*flags, script=script, env=os.environ | {"PYTHONPATH": str(ROOT)}) as (url, _):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(url)
            page.get_by_text("Ready").wait_for()
            assert not freed.exists()
        for _ in range(300):
            if freed.exists():
                break
            time.sleep(0.1)
        assert freed.exists()
