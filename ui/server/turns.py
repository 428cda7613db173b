"""Visitors take turns at the processor: pictures before sidebars, and short work before long.

Python runs one thread at a time. Left to itself it interleaves them, so replies that overlap all come late.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TURN_SECONDS = 0.05
"""Longer than a usual reply. Work that outlasts it goes on, but keeps nobody waiting."""
_PATIENCE_SECONDS = 0.1
"""Work that is not urgent lets pass the urgent work that comes within this time."""

_changed = threading.Condition()
_waiting: list[float] = []
"""When each piece of work that waits for a turn is due. The earliest goes next."""
_ends = 0.0
"""When the present turn is over."""


@contextmanager
def turn(urgent: bool = True) -> Iterator[Callable[[], None]]:
    """Yields a function for the work to call now and then, which pauses it while another goes first."""
    due = time.monotonic() + (0 if urgent else _PATIENCE_SECONDS)
    mine = _begin(due)

    def give_way() -> None:
        nonlocal mine
        with _changed:
            if _ends != mine:
                _changed.wait(_time_left())
            elif min(_waiting, default=due) < due:
                _end(mine)
                mine = _begin(due)

    try:
        yield give_way
    finally:
        _end(mine)


def _time_left() -> float:
    return max(_ends - time.monotonic(), 0)


def _begin(due: float) -> float:
    """Waits for a turn, and gives the time at which that is over."""
    global _ends
    with _changed:
        _waiting.append(due)
        while (left := _time_left()) or min(_waiting) < due:
            _changed.wait(left or _TURN_SECONDS)
        _waiting.remove(due)
        _ends = time.monotonic() + _TURN_SECONDS
        return _ends


def _end(mine: float) -> None:
    global _ends
    with _changed:
        if _ends == mine:
            _ends = 0.0
            _changed.notify_all()
