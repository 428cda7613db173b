"""Work, and how much is left. It is in microseconds, counted and never timed, so results repeat anywhere."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Literal, NamedTuple

from .errors import InputError

Job = Literal[
    "reply", "redraw", "scene", "minimum", "search", "start", "survey", "arrival", "runs", "surface",
    "cures", "refits", "intervals", "groups", "readings", "suggestions", "sweep", "replay", "challenge",
    "lesson", "drag",
]  # fmt: skip

ALLOWED: dict[Job, float] = {
    "reply": 3.9e6,  # The limit, on all that follows from one gesture.
    "redraw": 1.5e5,  # A later reply has at least this, to draw what is known already.
    "scene": 4e6,  # All of the below that one view needs.
    "minimum": 4e6,  # The exact minimum of a convex loss.
    "search": 9e5,  # The rounds of the search for a formula's fit.
    "start": 7e5,  # Choosing where a formula's descent begins.
    "survey": 4e5,  # The other minima of a non-convex loss.
    "arrival": 1e6,  # The Hessians that tell whether a stretch of a run is at rest.
    "runs": 3e6,
    "surface": 4e5,
    "cures": 9e5,  # Trying out the changes that advice offers.
    "refits": 8e5,  # The folds or variants behind one chart.
    "intervals": 4e5,
    "groups": 1.6e6,  # The intervals of all the groups together.
    "readings": 1e6,  # The x at each y of a list.
    "suggestions": 3e6,
    "sweep": 7e5,  # Over step sizes or starts.
    "replay": 1.5e6,
    "challenge": 1e6,
    "lesson": 1.5e6,  # The figures in the words of a beat whose scene is no longer on show.
    "drag": 3e4,  # One move of a drag.
}
STAGES = 2.0
"""All the stages of a formula's fit may take this many times what its search may."""
_LEAST_SHARE = 1 / 8
_FINISHING = 5e5
"""So long before a `limit`, every budget is gone. Loops then end with what they have."""
_GRACE = 2e4
"""After a refusal, enough to draw what there is."""
_BETWEEN_REPORTS = 2e4
_TOO_LONG = "This takes more than a few seconds. Use fewer rows or groups, a smaller model, or fewer options."


class TooMuchWork(InputError):
    """The work passed its `limit`. With less done before it, the same work may succeed."""

    def __init__(self, reason: str = _TOO_LONG) -> None:
        super().__init__(reason)
        count_refusal()


class _Clock(threading.local):
    """Each thread has its own. Readings are whole numbers, so their differences are exact."""

    now, limit, next_report = 0, math.inf, math.inf
    refusals = 0
    report: Callable[[], object] | None = None


_clock = _Clock()


def charge(work: float) -> None:
    """Called by what does the arithmetic, so that every loop above is counted, however long it turns out."""
    now = _clock.now + int(work)
    if now > _clock.limit:
        _clock.limit = max(_clock.limit, _clock.now + _GRACE)
        raise TooMuchWork
    _clock.now = now
    if now > _clock.next_report and _clock.report:
        _clock.next_report = now + _BETWEEN_REPORTS
        _clock.report()


def work_done() -> int:
    return _clock.now


def count_refusal() -> None:
    _clock.refusals += 1


def refusals() -> int:
    """How often the `limit` refused work or ended a budget early. A cache must not keep what came of that."""
    return _clock.refusals


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """For work that would pass for whole if the `limit` cut it short, or if it caught a refusal."""
    before = _clock.refusals
    try:
        yield
    except InputError:
        if _clock.refusals == before:
            raise
    if _clock.refusals > before:
        raise TooMuchWork


def work_left() -> float:
    """Until work should end, to stay within its `limit`."""
    return max(_clock.limit - _FINISHING - _clock.now, 0.0)


@contextmanager
def limit(work: float = math.inf, report: Callable[[], object] | None = None) -> Iterator[None]:
    """Work past this raises TooMuchWork. It takes the place of any outer limit, and takes none of that.

    `report` is called now and then while the work goes on, and may raise to stop it.
    """
    left, outer = _clock.limit - _clock.now, _clock.report
    _clock.limit, _clock.report, _clock.next_report = _clock.now + work, report, _clock.now + _BETWEEN_REPORTS
    try:
        yield
    finally:
        _clock.limit, _clock.report = _clock.now + left, outer


class Tally:
    """Adds up the work that is done within its `with` blocks."""

    work = 0

    def __enter__(self) -> None:
        self._began = _clock.now

    def __exit__(self, *_: object) -> None:
        self.work += _clock.now - self._began


class Budget:
    """An allowance, from which all work is taken from the moment that it is made."""

    def __init__(self, total: float = math.inf, ceiling: float = math.inf) -> None:
        """It also ends when `work_done` reaches the `ceiling`."""
        self.total, self._began, self._ceiling = total, _clock.now, ceiling

    @classmethod
    def of(cls, job: Job, within: float = math.inf) -> "Budget":
        """What the job is allowed, halved until it is `within` so much, down to an eighth.

        With so few sizes, a job's cached result outlasts most changes in the cost of those before it.
        """
        fraction = 1.0
        while fraction > _LEAST_SHARE and ALLOWED[job] * fraction > within:
            fraction /= 2
        return cls(ALLOWED[job] * fraction)

    @property
    def spent(self) -> float:
        return _clock.now - self._began

    @property
    def left(self) -> float:
        own, allowed = max(min(self.total - self.spent, self._ceiling - _clock.now), 0.0), work_left()
        if own and not allowed:
            count_refusal()
        return min(own, allowed)

    def require(self, work: float, refusal: str) -> None:
        """Charges for work that is of no use unless it is finished."""
        charge(work)
        if self.spent > self.total:
            raise InputError(refusal)

    def count(self, each: float, least: int = 0, most: float = 1e15) -> int:
        """How many pieces of work, each of this cost, the whole of it is enough for."""
        return int(min(max(self._size / each, least), most))

    def covers(self, work: float) -> bool:
        return work <= self._size

    @property
    def _size(self) -> float:
        return min(self.total, self._ceiling - self._began)

    def rounds(self, least: int, most: int = 99) -> Iterator[int]:
        """For a loop that goes on while any work is left."""
        return takewhile(lambda done: done < least or self.left, range(most))

    def share(self, fraction: float = 1.0) -> "Budget":
        """A fraction of the total, from now on."""
        return Budget(self.total * fraction, self._ceiling)

    def in_stages(self) -> "Budget":
        """For work whose stages each take a `share`. Once together they reach a ceiling, none has more."""
        return Budget(self.total, min(self._ceiling, _clock.now + STAGES * self.total))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For preparations that it is not meant for."""
        before = _clock.now
        yield
        self._began += _clock.now - before


class FitWork(NamedTuple):
    """A fit to n rows takes fixed + n · each."""

    fixed: float
    each: float

    def on(self, rows: float) -> float:
        return self.fixed + rows * self.each


def columns_work(size: int, rows: int) -> float:
    """Of making a basis's columns and reducing them to a triangle. The first block is done more carefully."""
    return size * (0.13 * min(rows, 4096) + 0.02 * rows)


def search_work(size: int) -> float:
    """What to expect of the search for a formula's fit. From six parameters on, it uses all that it may."""
    return ALLOWED["search"] * min(size / 6, 1)


def fit_work(size: int, *, quadratic: bool, formula: bool = False, lasso: bool = False) -> FitWork:
    """What to expect of a fit with `size` weights, before it is made. A formula's has a warm start."""
    corners = 50 * size + size**3 / 10 if lasso else 0
    if quadratic and not formula:
        return FitWork(200 + size**3 / 100 + corners, 0.004 * size)
    steps = 1500 * size if formula else 1200 + 100 * size
    # Under a robust loss, each of a formula's steps is a whole fit of its own.
    rounds = 6 if formula and not quadratic else 1
    return FitWork(steps + size**3 / 10 + 6 * corners, rounds * (0.15 + 0.07 * size))
