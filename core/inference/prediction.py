"""Reading a fit at a new point: the error bar that it would have, and the x that gives a y."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array
from .estimate import Estimate

Curve = Callable[[Array], Array]

MOST_CROSSINGS = 200
_MOST_BARS, _MOST_KEYS = 2048, 8
_INSIDE = 4097
_SECTIONS = np.linspace(0, 1, 33)


def error_bar_trend(fit: Estimate, sigma: Array) -> Callable[[Array, Array], Array]:
    """From new inputs and the model's outputs there, to the error bar of a point at each.

    It is a broken line through the root mean square bar of bins of rows. Whether the bins go by the output or
    by an input, and how many there are, is whatever best predicts half of the bars from the other half.
    """
    some = np.random.default_rng(0).choice(fit.rows, min(fit.rows, _MOST_BARS), replace=False)
    x, bars = fit.x[some], sigma[some]
    keys = np.column_stack([fit.model.predict(fit.working, x), x]).T
    choices, misses = [(0, 1)], [np.inf]
    for column, key in enumerate(keys[:_MOST_KEYS] if len(bars) > 3 and np.ptp(bars) else []):
        order = np.argsort(key, kind="stable")
        halves = order[::2], order[1::2]
        for bins in (1, 2, 4, 12, 64):
            guesses = [
                _broken_line(key[one], bars[one], bins)(key[two]) for one, two in (halves, halves[::-1])
            ]
            miss = float(np.sum(np.log(np.concatenate(guesses) / bars[np.concatenate(halves[::-1])]) ** 2))
            choices.append((column, bins))
            misses.append(miss * (1 + 2 * min(bins, 4) / len(bars)))  # Chance favours one of many trends.
    column, bins = choices[int(np.argmin(misses))]
    line = _broken_line(keys[column], bars, bins)
    return lambda inputs, outputs: line(inputs[:, column - 1] if column else outputs)


def _broken_line(key: Array, bars: Array, bins: int) -> Curve:
    """Beyond its ends it goes on at its mean slope, but never below the least bar."""
    ranks = np.searchsorted(np.sort(key), key)
    _, of_row, counts = np.unique(ranks * bins // len(key), return_inverse=True, return_counts=True)
    places, top = np.bincount(of_row, key) / counts, bars.max()
    heights = top * np.sqrt(np.bincount(of_row, (bars / top) ** 2) / counts)
    slope = (heights[-1] - heights[0]) / (places[-1] - places[0] or 1)
    return lambda at: np.maximum(
        np.interp(at, places, heights) + slope * (at - np.clip(at, places[0], places[-1])), bars.min()
    )


@dataclass(frozen=True)
class Crossing:
    x: float
    low: float
    high: float
    """The stretch around x in which the band holds y. An end is infinite if the band never lets go of y,
    and NaN if there is no band."""
    extrapolated: bool


@np.errstate(all="ignore")
def crossings(curve: Curve, margin: Curve, y: float, low: float, high: float) -> list[Crossing]:
    """Where `curve` is y, between `low` and `high` or, failing that, nearest to them on each side."""
    grid = _places(low, high)

    def miss(x: Array) -> Array:
        return curve(x) - y

    def outside_band(x: Array) -> Array:
        return np.abs(miss(x)) - margin(x)

    roots, slack = _roots(miss, grid, (low + high) / 2), 1e-12 * (high - low)
    inside = roots[(low - slack <= roots) & (roots <= high + slack)]
    found = inside if len(inside) else np.concatenate([roots[roots < low][-1:], roots[roots > high][:1]])
    if not len(found):
        return []
    ends = _band_ends(outside_band, grid, found)
    ends[:, ~np.isfinite(margin(found))] = np.nan
    return [
        Crossing(float(x), float(left), float(right), not len(inside))
        for x, left, right in zip(found, *ends, strict=True)
    ]


def _places(low: float, high: float) -> Array:
    """Dense among the data, also if that spans decades, and ever sparser far beyond it."""
    beyond = (high - low or abs(high) or 1.0) * np.geomspace(1e-4, 1e9, 400)
    parts = [low - beyond, np.linspace(low, high, _INSIDE), high + beyond, np.zeros(1)]
    if low >= 0 and high > 0:
        parts.append(np.geomspace((low or 1e-3 * high) * 1e-9, high, 1024))
    return np.unique(np.concatenate(parts))


def _roots(miss: Curve, grid: Array, centre: float) -> Array:
    misses = miss(grid)
    signs = np.sign(misses)
    # A stretch that lies level at y, as where a decay has underflowed, names no x.
    touched = grid[1:-1][(signs[1:-1] == 0) & (signs[:-2] != 0) & (signs[2:] != 0)]
    at = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    at = at[np.argsort(np.abs(grid[at] - centre))[:MOST_CROSSINGS]]
    if not len(at):
        return np.asarray(touched)
    crossed = _boundary(
        lambda x: miss(x.ravel()).reshape(x.shape) * signs[at, None] > 0, grid[at], grid[at + 1]
    )
    # The sign also changes at a pole or a jump, where the miss does not shrink.
    real = np.abs(miss(crossed)) <= 1e-3 * np.abs(misses[at] - misses[at + 1])
    return np.asarray(np.union1d(touched, crossed[real]))


def _band_ends(outside_band: Curve, grid: Array, roots: Array) -> Array:
    """Shape (2, roots): the nearest place on each side at which the band no longer holds y."""
    outside = np.concatenate([[-math.inf], grid[~(outside_band(grid) <= 0)], [math.inf]])
    after = np.searchsorted(outside, roots)
    ends = np.array([outside[after - 1], outside[after]])
    bounded = np.isfinite(ends)
    if bounded.any():
        starts = np.broadcast_to(roots, ends.shape)[bounded]
        ends[bounded] = _boundary(
            lambda x: outside_band(x.ravel()).reshape(x.shape) <= 0, starts, ends[bounded]
        )
    return ends


def _boundary(holds: Callable[[Array], np.ndarray], start: Array, end: Array) -> Array:
    """The first place from each start, where `holds` is true, toward its end, where it is false."""
    each = np.arange(len(start))
    for _ in range(11):  # Each round wins five bits.
        places = start[:, None] + (end - start)[:, None] * _SECTIONS
        failed = ~holds(places)
        failed[:, 0], failed[:, -1] = False, True
        first = failed.argmax(axis=1)
        start, end = places[each, first - 1], places[each, first]
    return end
