"""How much work is left. Work is in microseconds, estimated and never timed, so results repeat anywhere."""

import math
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from .errors import InputError
from .numerics.arrays import BLOCK_ROWS

Job = Literal[
    "scene", "minimum", "search", "start", "survey", "arrival", "runs", "surface", "cures", "refits",
    "intervals", "groups", "readings", "suggestions", "sweep", "replay", "challenge", "lesson", "drag",
]  # fmt: skip

ALLOWED: dict[Job, float] = {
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


class Budget:
    """Whoever does the work counts it with `spend` or `require`, and sizes it with `count`."""

    def __init__(
        self, total: float = math.inf, parent: "Budget | None" = None, ceiling: float = math.inf
    ) -> None:
        self.total, self.spent, self._parent, self._ceiling = total, 0.0, parent, ceiling

    @classmethod
    def of(cls, job: Job) -> "Budget":
        """For a job that is done by itself."""
        return cls(ALLOWED[job])

    @property
    def left(self) -> float:
        return max(min(self.total - self.spent, self._room), 0.0)

    @property
    def _room(self) -> float:
        return min(self._ceiling - self.spent, self._parent._room if self._parent else math.inf)

    def spend(self, work: float) -> None:
        self.spent += work
        if self._parent:
            self._parent.spend(work)

    def require(self, work: float, refusal: str) -> None:
        """For work that is of no use unless it is finished."""
        self.spend(work)
        if self.spent > self.total:
            raise InputError(refusal)

    def count(self, each: float, least: int = 0, most: float = 1e15) -> int:
        """How many pieces of work, each of this cost, there is enough left for."""
        return int(min(max(self.left / each, least), most))

    def rounds(self, least: int, most: int = 99) -> Iterator[int]:
        """For a loop that goes on while any work is left."""
        return takewhile(lambda done: done < least or self.left, range(most))

    def covers(self, work: float) -> bool:
        return work <= self.left

    def share(self, fraction: float = 1.0) -> "Budget":
        """A fraction of the total, whatever has been spent. What it spends is counted here too."""
        return Budget(self.total * fraction, self)

    def in_stages(self) -> "Budget":
        """For work whose stages each take a `share`. Once together they reach a ceiling, none has more."""
        return Budget(self.total, self, STAGES * self.total)

    def allot(self, job: Job) -> "Budget":
        """What the job is allowed, halved until it fits in what is left, down to an eighth.

        With so few sizes, a job's cached result outlasts most changes in the cost of those before it.
        """
        fraction = 1.0
        while fraction > _LEAST_SHARE and ALLOWED[job] * fraction > self.left:
            fraction /= 2
        return Budget(ALLOWED[job] * fraction, self)


class FitWork(NamedTuple):
    """A fit to n rows takes fixed + n · each."""

    fixed: float
    each: float

    def on(self, rows: float) -> float:
        return self.fixed + rows * self.each


def columns_work(size: int, rows: int) -> float:
    """Of making a basis's columns and reducing them to a triangle. The first block is done more carefully."""
    return size * (0.13 * min(rows, BLOCK_ROWS) + 0.02 * rows)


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
