"""Where to read functions so that straight lines between the readings are the functions, to a pixel."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..budget import charge
from .arrays import Array, Flags, Indices

Curves = Callable[[Array], Array]
"""From n places to the heights of k curves there: shape (k, n), or (n,) for one."""

PIXELS = 1024
_OFF_CENTRE = 0.4472
"""Where a stretch is tested. At its middle, a wave that fits it evenly would pass for a straight line."""
_SECTIONS = np.linspace(0, 1, 17)


@dataclass(frozen=True, eq=False)
class Scale:
    """An axis of a picture."""

    low: float
    high: float
    log: bool = False

    def share(self, values: Array) -> Array:
        """0 at the low end and 1 at the high. What a log axis cannot show lies far below."""
        low, high = self._ends
        return np.asarray(((np.log(np.maximum(values, 1e-320)) if self.log else values) - low) / (high - low))

    def at(self, shares: Array) -> Array:
        low, high = self._ends
        places = low + shares * (high - low)
        return np.exp(places) if self.log else places

    @np.errstate(over="ignore")
    def widened(self, share: float) -> tuple[float, float]:
        """Its ends, each moved out by this share of its length."""
        low, high = self.at(np.array([-share, 1 + share])).tolist()
        return max(low, 1e-300 if self.log else -1e300), min(high, 1e300)

    @property
    def _ends(self) -> tuple[float, float]:
        return (math.log(self.low), math.log(self.high)) if self.log else (self.low, self.high)


@np.errstate(all="ignore")
def trace(
    curves: Curves,
    across: Scale,
    up: Scale,
    most: int = 8 * PIXELS,
    even: int = 1,
    beyond: float = 0.5,
    pixels: int = PIXELS,
) -> tuple[Array, Array]:
    """Places, and each curve's heights there. Between the two sides of a pole or a jump, a height is NaN.

    The picture is `pixels` wide and high. There are about `most` places at most, and a wave too fine for that
    keeps its highest and lowest in each narrow column. The ends of `even` equal stretches are always among
    them; `even` and `pixels` are powers of two. What a curve does more than `beyond` heights of the picture
    above or below it counts ever less.
    """

    def seen(shares: Array) -> Array:
        heights = up.share(np.atleast_2d(curves(across.at(shares))))
        near = heights.clip(-beyond, 1 + beyond)
        return np.asarray(near + np.tanh(4 * (heights - near)) / 4)

    shares, pixel = np.arange(pixels + 1) / pixels, 1 / pixels
    shares, heights, unsettled = _refined(
        seen, shares, seen(shares), max(4 * most * pixels // PIXELS, 3 * pixels), pixel
    )
    sides = _jumps(seen, shares, heights, unsettled, pixel)
    kept = shares * even % 1 == 0
    if sides.size:
        shares, heights = _merged(shares, heights, sides.ravel(), seen(sides.ravel()))
        kept = np.isin(shares, sides) | (shares * even % 1 == 0)
    needed = _needed(shares, heights, kept, pixel)
    if len(needed) > most:
        needed = np.union1d(_extremes(shares, heights, most // 2), np.flatnonzero(kept))
    shares, heights = shares[needed], heights[:, needed]
    x = across.at(shares)
    values = np.atleast_2d(curves(x))
    values = np.where(np.isfinite(values), values, np.nan)
    if not sides.size:
        return x, values
    after = np.searchsorted(shares, sides[:, 1])
    jumping = _change(heights[:, after - 1], heights[:, after]) > pixel
    return np.insert(x, after, x[after]), np.insert(
        values, after, np.where(jumping, np.nan, values[:, after]), 1
    )


def _change(first: Array, second: Array) -> Array:
    """The edge of where a curve is defined counts as a large change."""
    change = np.abs(first - second)
    if (undefined := np.isnan(change)).any():
        change[undefined] = np.isnan(first[undefined]) != np.isnan(second[undefined])
    return change


def _merged(shares: Array, heights: Array, more: Array, theirs: Array) -> tuple[Array, Array]:
    shares, order = np.unique(np.concatenate([shares, more]), return_index=True)
    return shares, np.concatenate([heights, theirs], axis=1)[:, order]


def _refined(
    seen: Curves, shares: Array, heights: Array, most: int, pixel: float
) -> tuple[Array, Array, Indices]:
    """Splits every stretch that is not straight, down to a small part of a pixel. Also gives the stretches
    that were still curved by then."""
    doubted, unsettled = np.arange(len(shares) - 1), [shares[:0]]
    while len(doubted) and len(shares) + len(doubted) <= most:
        inner = shares[doubted] + _OFF_CENTRE * (shares[doubted + 1] - shares[doubted])
        found, left, right = seen(inner), heights[:, doubted], heights[:, doubted + 1]
        miss = _change(found, left + _OFF_CENTRE * (right - left))
        curved = ((miss > pixel / 4) | (np.isnan(left) != np.isnan(right))).any(axis=0)
        if not curved.any():
            doubted = doubted[:0]
            break
        shares, heights = _merged(shares, heights, inner[curved], found[:, curved])
        halves = (np.searchsorted(shares, inner[curved])[:, None] - [1, 0]).ravel()
        wide = shares[halves + 1] - shares[halves] > pixel / 16
        doubted = halves[wide]
        unsettled.append(shares[halves[~wide]])
    return shares, heights, np.append(np.searchsorted(shares, np.concatenate(unsettled)), doubted)


def _jumps(seen: Curves, shares: Array, heights: Array, suspects: Indices, pixel: float) -> Array:
    """Shape (jumps, 2): the two sides of each place where a change does not shrink with its stretch."""
    if not len(suspects):
        return np.empty((0, 2))
    changes = _change(heights[:, suspects], heights[:, suspects + 1]).max(axis=0)
    count = min((changes > pixel).sum(), int(1 / pixel) // len(heights))
    suspects = suspects[np.argsort(-changes, kind="stable")[:count]]
    sides = np.column_stack([shares[suspects], shares[suspects + 1]])
    for _ in range(7 if pixel <= 1 / PIXELS else 2):  # Each round looks 16 times closer.
        if not len(sides):
            break
        places = sides[:, :1] + (sides[:, 1:] - sides[:, :1]) * _SECTIONS
        found = seen(places.ravel()).reshape(-1, *places.shape)
        charge(100 + found.size / 5)
        changes = _change(found[..., :-1], found[..., 1:]).max(axis=0)
        each, worst = np.arange(len(sides)), changes.argmax(axis=1)
        sides = np.column_stack([places[each, worst], places[each, worst + 1]])[changes[each, worst] > pixel]
    return sides[np.argsort(sides[:, 0])]


def _needed(shares: Array, heights: Array, kept: Flags, pixel: float) -> Indices:
    """Those that are `kept`, and few enough of the other places to give all the rest by straight lines."""
    kept = kept.copy()
    if (undefined := np.isnan(heights)).any():
        edges = np.flatnonzero((undefined[:, 1:] != undefined[:, :-1]).any(axis=0))
        kept[edges] = kept[edges + 1] = True
        heights = np.where(undefined, 0, heights)
    doubted, by_place = np.flatnonzero(~kept), np.ascontiguousarray(heights.T)
    while True:
        ends = np.flatnonzero(kept)
        stretch = np.searchsorted(ends, doubted)
        left, right = ends[stretch - 1], ends[stretch]
        along = (shares[doubted] - shares[left]) / (shares[right] - shares[left])
        straight = by_place[left] + along[:, None] * (by_place[right] - by_place[left])
        curved = np.zeros(len(ends), dtype=np.bool_)
        curved[stretch[(np.abs(by_place[doubted] - straight) > pixel / 4).any(axis=1)]] = True
        if not curved.any():
            return ends
        first, last = ends[np.flatnonzero(curved) - 1], ends[curved]
        kept[(first + 2 * last) // 3] = kept[(2 * first + last + 2) // 3] = True
        doubted = doubted[curved[stretch] & ~kept[doubted]]


def _extremes(shares: Array, heights: Array, columns: int) -> Indices:
    """Where the first curve is highest and lowest in each column."""
    column = np.minimum((shares * columns).astype(np.intp), columns - 1)
    order = np.lexsort((heights[0], column))
    starts = np.flatnonzero(np.diff(column[order], prepend=-1))
    return np.union1d(order[starts], order[starts - 1])
