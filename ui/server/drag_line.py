"""A WebSocket for the moves of a drag, each of which would otherwise redraw all of Streamlit's page.

web/hosts/streamlit.js has its other end. Nothing depends on it: the release repeats whatever was not heard.
"""

import asyncio
import json
from contextlib import suppress
from weakref import WeakValueDictionary

from starlette.websockets import WebSocket, WebSocketDisconnect

from ui.server.turns import turn
from ui.server.visitor import Visitor
from ui.session.reply import reply
from ui.session.session import silent

PATH = "fitscape/drag"
_MOST_CHARACTERS = 1_000_000
_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def admit(visitor: Visitor) -> None:
    """The key is the token, which only its page is told. No cookie counts, so the origin does not matter."""
    _visitors[visitor.session.token] = visitor


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    waiting: list[str] = []
    answering: asyncio.Task[None] | None = None

    async def answer() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # The page has left.
            while waiting:
                if (show := await asyncio.to_thread(_answer, waiting.pop())) is None:
                    await socket.close()
                    return
                await socket.send_bytes(show)

    while (event := await socket.receive())["type"] == "websocket.receive":
        waiting[:] = [event.get("text") or ""]  # Each message makes the earlier ones needless.
        if answering is None or answering.done():
            answering = asyncio.create_task(answer())


def _answer(text: str) -> bytes | None:
    try:
        message = json.loads(text[:_MOST_CHARACTERS])
        visitor = _visitors[message["session"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    with visitor.lock, turn():
        visitor.session.report = silent
        visitor.answer = reply(visitor.session, message)
        return visitor.answer
