"""Reading x from y: where a curve has each y, and how far to each side its band still holds that y."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..budget import charge
from ..numerics.arrays import Array, Indices

MOST_CROSSINGS = 200
_INSIDE = 4097
_FEWEST_CROSSINGS = 6
"""The y of one list share MOST_CROSSINGS, but each may have this many."""


@dataclass(frozen=True)
class Crossing:
    x: float
    low: float
    high: float
    """The stretch around x in which the band holds y. An end is infinite if the band never lets go of y,
    and NaN if there is no band."""
    extrapolated: bool


@dataclass(frozen=True)
class Unknown:
    """A sample's x, read off a calibration curve. The numbers are NaN if the curve does not reach its y."""

    x: float
    low: float
    high: float
    flag: str = ""
    """Empty if the curve has this y just once among the standards."""


@dataclass(frozen=True)
class BandedCurve:
    """f(x), fitted between `low` and `high`. Its band holds y where |f(x) − y| ≤ √(c(x)² + (k·p(x))²)."""

    values: Callable[[Array], Array]
    margins: Callable[[Array], Array]
    """Shape (2, places): c, from the curve's own error, and p, from the noise of one measurement."""
    low: float
    high: float

    @np.errstate(all="ignore")
    def crossings(self, y: Array, k: Array) -> list[list[Crossing]]:
        """For each y, where f has it among the data or, failing that, nearest to them on each side."""
        grid, slack = _places(self.low, self.high), 1e-12 * (self.high - self.low)
        first, last = self.low - slack, self.high + slack
        charge(2000 + 60 * len(y))
        heights, found = self.values(grid), []
        for roots in self._roots(grid, heights, y):
            inside = roots[(first <= roots) & (roots <= last)]
            found.append(inside if len(inside) else np.r_[roots[roots < first][-1:], roots[roots > last][:1]])
        x, of = np.concatenate(found), np.repeat(np.arange(len(y)), list(map(len, found)))
        each: list[list[Crossing]] = [[] for _ in y]
        if len(x):
            ends = self._band_ends(grid, heights, x, y[of], k[of])
            for at, place, low, high in zip(of, x.tolist(), *ends.tolist(), strict=True):
                each[at].append(Crossing(place, low, high, not first <= place <= last))
        return each

    @np.errstate(all="ignore")
    def unknowns(self, y: Array, k: Array) -> list[Unknown]:
        """One answer for each y. Outside the data, only the end at which f is nearer to y counts: at the
        other, or past a pole, lies another branch of the formula, such as a negative concentration."""
        ends, answers = self.values(np.array([self.low, self.high])), []
        for wanted, found in zip(y, self.crossings(y, k), strict=True):
            flag = "" if len(found) == 1 else "the curve has this y more than once"
            if not found or found[0].extrapolated:
                above = bool((wanted > ends.mean()) == (ends[1] > ends[0]))
                found = [each for each in found if (each.x > self.high) == above]
                flag = f"{'above' if above else 'below'} the standards"
            if found:
                answers.append(Unknown(found[0].x, found[0].low, found[0].high, flag))
            else:
                answers.append(Unknown(math.nan, math.nan, math.nan, f"{flag}, and off the curve"))
        return answers

    def _roots(self, grid: Array, heights: Array, y: Array) -> list[Array]:
        touched, brackets, most = [], [], max(MOST_CROSSINGS // len(y), _FEWEST_CROSSINGS)
        for wanted in y:
            signs = np.sign(heights - wanted)
            # A stretch that lies level at y, as where a decay has underflowed, names no x.
            touched.append(grid[1:-1][(signs[1:-1] == 0) & (signs[:-2] != 0) & (signs[2:] != 0)])
            at = np.flatnonzero(signs[:-1] * signs[1:] < 0)
            brackets.append(at[np.argsort(np.abs(grid[at] - (self.low + self.high) / 2))[:most]])
        at, of = np.concatenate(brackets), np.repeat(np.arange(len(y)), list(map(len, brackets)))
        if not len(at):
            return touched
        level, side = y[of, None], np.sign(heights[at] - y[of])[:, None]
        crossed = _boundary(
            lambda x: (self.values(x.ravel()).reshape(x.shape) - level) * side > 0, grid[at], grid[at + 1]
        )
        # The sign also changes at a pole or a jump, where the miss does not shrink.
        real = np.abs(self.values(crossed) - y[of]) <= 1e-3 * np.abs(heights[at] - heights[at + 1])
        return [np.union1d(own, crossed[real & (of == place)]) for place, own in enumerate(touched)]

    def _band_ends(self, grid: Array, heights: Array, roots: Array, y: Array, k: Array) -> Array:
        """Shape (2, roots): the nearest place on each side at which the band no longer holds y."""
        charge(150 * len(roots))
        on_grid, ends = self.margins(grid), np.empty((2, len(roots)))
        margin = lru_cache(1)(partial(_joined, on_grid))  # Most lists have one k.
        for at, root in enumerate(roots):
            outside = np.concatenate([[-np.inf], grid[~(np.abs(heights - y[at]) <= margin(k[at]))], [np.inf]])
            ends[:, at] = outside[np.searchsorted(outside, root) - np.array([1, 0])]
        bounded = np.isfinite(ends)
        of: Indices = np.nonzero(bounded)[1]

        def holds(x: Array) -> np.ndarray:
            width = _joined(self.margins(x.ravel()).reshape(2, *x.shape), k[of, None])
            return np.abs(self.values(x.ravel()).reshape(x.shape) - y[of, None]) <= width

        if len(of):
            ends[bounded] = _boundary(holds, roots[of], ends[bounded])
        return np.where(np.isfinite(_joined(self.margins(roots), k)), ends, np.nan)


def _joined(margins: Array, k: Array) -> Array:
    return np.asarray(np.hypot(margins[0], np.where(k > 0, k * margins[1], 0)))


def _places(low: float, high: float) -> Array:
    """Dense among the data, also if that spans decades, and ever sparser far beyond it."""
    beyond = (high - low or abs(high) or 1.0) * np.geomspace(1e-4, 1e9, 400)
    parts = [low - beyond, np.linspace(low, high, _INSIDE), high + beyond, np.zeros(1)]
    if low >= 0 and high > 0:
        parts.append(np.geomspace((low or 1e-3 * high) * 1e-9, high, 1024))
    return np.unique(np.concatenate(parts))


def _boundary(holds: Callable[[Array], np.ndarray], start: Array, end: Array) -> Array:
    """The first place from each start, where `holds` is true, toward its end, where it is false."""
    each = np.arange(len(start))
    bits = int(np.clip(np.log2(1024 / len(start)), 1, 5))  # A round on few places costs much the same.
    sections, failed = np.linspace(0, 1, 2**bits + 1), np.ones((len(start), 2**bits), np.bool_)
    for _ in range(-(-55 // bits)):
        charge(150 + failed.size / 10)
        places = start[:, None] + (end - start)[:, None] * sections
        failed[:, :-1] = ~holds(places[:, 1:-1])
        first = failed.argmax(axis=1)
        start, end = places[each, first], places[each, first + 1]
    return end
