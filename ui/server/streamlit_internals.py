"""All that reaches into Streamlit, for want of a setting or a hook. Its version is pinned."""

import asyncio
import ctypes
import gc
import platform
import socket
import sys
from contextlib import suppress
from contextvars import Context
from functools import cache

from starlette.formparsers import MultiPartParser
from starlette.routing import WebSocketRoute
from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.url_util import make_url_path

from ui.server import drag_line


@cache  # Once for each server.
def adjust_server() -> None:
    keep_uploads_in_memory()
    if not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
        return  # AppTest has only a stand-in for a server.
    _route_drag_line(server)
    loop = server._get_async_objs().eventloop
    # The caller's context would hold on to the first visitor's session.
    loop.call_soon_threadsafe(_send_without_delay, loop, context=Context())
    loop.call_soon_threadsafe(_forget_departed_visitors, loop, server, set(), context=Context())
    gc.freeze()  # Collections then skip the modules. Walking them would stall every visitor.


def keep_uploads_in_memory() -> None:
    """Streamlit's form parser moves an upload of more than 1 MB to a temporary file, unless that size is 0.

    Streamlit holds the whole upload in memory afterwards anyway, and bounds it by `server.maxUploadSize`.
    """
    MultiPartParser.spool_max_size = 0


def forget_upload(file_id: str) -> None:
    """Streamlit would hold every file that was uploaded until its session ends."""
    if (context := get_script_run_ctx()) and (
        remove := getattr(context.uploaded_file_mgr, "remove_file", None)
    ):
        remove(context.session_id, file_id)


def _route_drag_line(server: runtime.Runtime) -> None:
    """Under `streamlit run`, the only way to the server's routes is through a visitor's connection."""
    path = make_url_path(config.get_option("server.baseUrlPath"), drag_line.PATH)
    for info in server._session_mgr.list_active_sessions()[:1]:
        if connection := getattr(info.client, "_websocket", None):
            connection.scope["router"].routes.insert(0, WebSocketRoute(path, drag_line.serve))


def _send_without_delay(loop: asyncio.AbstractEventLoop) -> None:
    """Streamlit's socket has Nagle's algorithm on, so a picture can wait 40 ms for an earlier one's receipt.

    Later connections inherit the option from the listening socket. A loop with no selector sets it itself.
    """
    selector = getattr(loop, "_selector", None)
    for descriptor in list(selector.get_map()) if selector else ():
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
            copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Fails if it is not TCP.


def _forget_departed_visitors(
    loop: asyncio.AbstractEventLoop, server: runtime.Runtime, known: set[AppSession]
) -> None:
    """Frees a session soon after its time to reconnect is up.

    Left alone, Streamlit drops it only when someone else leaves, and keeps the last one for good. Its hook
    for a session's end fires at every lost connection, which would cost a visitor their Undo.
    """
    pause = max(config.get_option("server.disconnectedSessionTTL") / 4, 0.25)
    loop.call_later(pause, _forget_departed_visitors, loop, server, known)
    present = {info.session for info in server._session_mgr.list_sessions()}  # Which drops the expired.
    known.update(present)
    if departed := known - present:
        known.difference_update(departed)
        while departed:
            _empty(departed.pop())
        _give_memory_back()


def _empty(session: AppSession) -> None:
    session.shutdown()  # Removes its uploads.
    session._session_state = SessionState()  # Clearing it would leave what widgets' callbacks refer to.


def _give_memory_back() -> None:
    """Arrow and the GNU C library each keep what is freed, until they are asked for it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
