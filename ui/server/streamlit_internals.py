"""All that reaches into Streamlit, for want of a setting or a hook.

Its version is pinned, but a host may run another. So each hook imports what it needs for itself, and one that
fails is logged and done without.
"""

import asyncio
import ctypes
import gc
import logging
import platform
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar
from functools import cache, partial
from typing import TYPE_CHECKING

import streamlit as st

from ui.server import component, drag_line

if TYPE_CHECKING:
    from streamlit.runtime import Runtime
    from streamlit.runtime.app_session import AppSession

_MOST_SENDING_SECONDS = 0.05
_log = logging.getLogger(__name__)


class _NotYet(Exception):
    """The hook has to wait for a later run."""


@contextmanager
def _softly(purpose: str) -> Iterator[None]:
    try:
        yield
    except _NotYet:
        raise
    except Exception as error:
        _log.warning("With this Streamlit, Fitscape cannot %s (%r). It carries on without.", purpose, error)


def adjust_server() -> None:
    """Installs each hook once, in the first run that allows it."""
    if _pending and _installing.acquire(blocking=False):
        try:
            for purpose, hook in list(_pending.items()):
                with suppress(_NotYet):
                    with _softly(purpose):
                        hook()
                    del _pending[purpose]
        finally:
            _installing.release()


def _server() -> "Runtime":
    from streamlit import runtime

    if not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
        raise _NotYet  # AppTest has only a stand-in for a server.
    return server


def _on_the_loop(work: Callable[[asyncio.AbstractEventLoop], None]) -> None:
    loop = _server()._get_async_objs().eventloop
    # The caller's context would hold on to the first visitor's session.
    loop.call_soon_threadsafe(work, loop, context=Context())


def _add_routes() -> None:
    """Under `streamlit run`, the only way to the server's routes is through a visitor's connection."""
    from starlette.routing import Route, WebSocketRoute
    from streamlit.url_util import make_url_path

    clients = (info.client for info in _server()._session_mgr.list_active_sessions())
    if not (connections := [found for client in clients if (found := getattr(client, "_websocket", None))]):
        raise _NotYet  # A health check runs the script with no visitor.
    path = partial(make_url_path, st.get_option("server.baseUrlPath"))
    connections[0].scope["router"].routes[:0] = [
        WebSocketRoute(path(drag_line.PATH), drag_line.serve),
        Route(path(component.PLOTLY_PATH), component.serve_plotly),
    ]


def _send_without_delay(loop: asyncio.AbstractEventLoop) -> None:
    """Streamlit's socket has Nagle's algorithm on, so a picture can wait 40 ms for an earlier one's receipt.

    Later connections inherit the option from the listening socket. A loop with no selector sets it itself.
    """
    selector = getattr(loop, "_selector", None)
    for descriptor in list(selector.get_map()) if selector else ():
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
            copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Fails if it is not TCP.


_held: ContextVar[list[tuple["AppSession", Callable[[], None]]] | None] = ContextVar("held", default=None)
"""What this thread has for the event loop, inside `sent_together`."""


@contextmanager
def sent_together() -> Iterator[Callable[[], None]]:
    """Holds back what is drawn until the end, or a call of the function yielded, and waits while it is sent.

    Otherwise each element wakes the event loop, and each of the loop's steps waits for some script to pause.
    """
    held: list[tuple[AppSession, Callable[[], None]]] = []

    def send() -> None:
        if held:
            session, sent = held[0][0], threading.Event()
            events, held[:] = [event for _, event in held], []
            Context().run(session._call_soon_on_event_loop, partial(_deliver, events, sent))
            sent.wait(_MOST_SENDING_SECONDS)

    token = _held.set(held)
    try:
        yield send
    finally:
        _held.reset(token)
        send()


def _deliver(events: list[Callable[[], None]], sent: threading.Event, rounds: int = 100) -> None:
    """They have been sent once the loop has nothing else ready to run."""
    for event in events:
        event()
    if rounds and getattr(loop := asyncio.get_running_loop(), "_ready", None):
        loop.call_soon(_deliver, [], sent, rounds - 1)
    else:
        sent.set()


def _hold_events() -> None:
    _server()
    from streamlit.runtime import runtime
    from streamlit.runtime.app_session import AppSession

    post = AppSession._call_soon_on_event_loop

    def post_or_hold(self: AppSession, callback: Callable[[], None]) -> None:
        if (held := _held.get()) is None:
            post(self, callback)
        else:
            held.append((self, callback))

    AppSession._call_soon_on_event_loop = post_or_hold  # type: ignore[method-assign]
    # Its pause for gathering messages would now only delay them.
    runtime.MESSAGE_FLUSH_INTERVAL_SECS = 0  # type: ignore[attr-defined]


def _read_the_theme_once() -> None:
    """Streamlit reads six sections of its settings anew for each run."""
    _server()
    from streamlit.proto.NewSession_pb2 import CustomThemeConfig
    from streamlit.runtime import app_session

    populate = app_session._populate_theme_msg

    @cache
    def theme(*section: str) -> CustomThemeConfig:
        populate(read := CustomThemeConfig(), *section)
        return read

    def copy(message: CustomThemeConfig, *section: str) -> None:
        if theme(*section).ByteSize():
            message.MergeFrom(theme(*section))

    app_session._populate_theme_msg = copy  # type: ignore[assignment]


def _forget_departed_visitors(
    loop: asyncio.AbstractEventLoop, known: frozenset["AppSession"] = frozenset()
) -> None:
    """Frees a session soon after its time to reconnect is up.

    Left alone, Streamlit drops it only when someone else leaves, and keeps the last one for good. Its hook
    for a session's end fires at every lost connection, which would cost a visitor their Undo.
    """
    with _softly(_FREEING):
        from streamlit.runtime.state import SessionState

        # Listing them drops the expired.
        present = frozenset(info.session for info in _server()._session_mgr.list_sessions())
        for session in known - present:
            session.shutdown()  # Removes its uploads.
            # Clearing it would leave what widgets' callbacks refer to.
            session._session_state = SessionState()
        if known - present:
            loop.call_soon(_give_memory_back)
        pause = max(st.get_option("server.disconnectedSessionTTL") / 4, 0.25)
        loop.call_later(pause, _forget_departed_visitors, loop, present)


def _give_memory_back() -> None:
    """Arrow and the GNU C library each keep what is freed, until they are asked for it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _skip_modules_when_collecting() -> None:
    """Walking them would stall every visitor."""
    _server()
    gc.freeze()


_FREEING = "free the sessions of visitors who have left"
_installing = threading.Lock()
_pending: dict[str, Callable[[], None]] = {
    "give drags and plotly.js routes of their own": _add_routes,
    "send without delay": lambda: _on_the_loop(_send_without_delay),
    "send a picture in one go": _hold_events,
    "read the theme once": _read_the_theme_once,
    _FREEING: lambda: _on_the_loop(_forget_departed_visitors),
    "shorten garbage collections": _skip_modules_when_collecting,
}
