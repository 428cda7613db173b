"""Keeps visitors' files off the server's disk, and out of its memory once they have left."""

import ctypes
import gc
import platform
import sys
from contextvars import Context
from functools import cache

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState


def keep_uploads_in_memory() -> None:
    """Streamlit's form parser moves an upload of more than 1 MB to a temporary file, unless that size is 0.

    Streamlit holds the whole upload in memory afterwards anyway, and bounds it by `server.maxUploadSize`.
    """
    MultiPartParser.spool_max_size = 0


@cache  # Once for each server.
def forget_departed_visitors() -> None:
    """Frees a session soon after its time to reconnect is up.

    Left alone, Streamlit drops it only when someone else leaves, and keeps the last one for good. It has no
    public way to reach its sessions.
    """
    if not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
        return  # AppTest has only a stand-in for a server.
    loop = server._get_async_objs().eventloop
    pause = max(config.get_option("server.disconnectedSessionTTL") / 4, 0.25)
    known: set[AppSession] = set()

    def sweep() -> None:
        loop.call_later(pause, sweep)
        present = {info.session for info in server._session_mgr.list_sessions()}  # Which drops the expired.
        known.update(present)
        if departed := known - present:
            known.difference_update(departed)
            while departed:
                _empty(departed.pop())
            _give_memory_back()

    # The caller's context would hold on to the first visitor's session.
    loop.call_soon_threadsafe(sweep, context=Context())
    _collect_garbage()


def _empty(session: AppSession) -> None:
    session.shutdown()  # Removes its uploads.
    session._session_state = SessionState()  # Clearing it would leave what widgets' callbacks refer to.


def _collect_garbage() -> None:
    """Python's own collections then skip what is left, mostly modules. Walking it stalls every visitor."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _give_memory_back() -> None:
    """Arrow and the GNU C library each keep what is freed, until they are asked for it."""
    _collect_garbage()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
