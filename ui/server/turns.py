"""Visitors take turns at the processor, and long work gives way to short.

Python runs one thread at a time. Left to itself it interleaves them, so replies that overlap all come late.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TURN_SECONDS = 0.05
"""Longer than a usual reply. Work that outlasts it goes on, but keeps nobody waiting."""

_changed = threading.Condition()
_ends = 0.0
"""When the present turn is over."""


@contextmanager
def turn() -> Iterator[Callable[[], None]]:
    """Yields a function for long work to call now and then, which pauses it during another's turn."""
    global _ends

    def give_way() -> None:
        with _changed:
            if _ends != mine:
                _changed.wait(max(_ends - time.monotonic(), 0))

    with _changed:
        while (left := _ends - time.monotonic()) > 0:
            _changed.wait(left)
        _ends = mine = time.monotonic() + _TURN_SECONDS
    try:
        yield give_way
    finally:
        with _changed:
            if _ends == mine:
                _ends = 0.0
                _changed.notify_all()
