"""Where to read functions so that straight lines between the readings are the functions, to a pixel."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .numerics.arrays import Array, Flags, Indices

Curves = Callable[[Array], Array]
"""From n places to the heights of k curves there: shape (k, n), or (n,) for one."""

PIXELS = 1024
"""The width and height of the picture that is aimed at."""
_TOLERANCE = 0.25 / PIXELS
_FINEST = 1 / (16 * PIXELS)
_OFF_CENTRE = 0.4472
"""Where a stretch is tested. At its middle, a wave that fits it evenly would pass for a straight line."""
_MOST_SUSPECTS = 1000
_SECTIONS = np.linspace(0, 1, 17)


@dataclass(frozen=True, eq=False)
class Scale:
    """An axis, or one for each curve: `low` and `high` are then columns."""

    low: float | Array
    high: float | Array
    log: bool = False

    def share(self, values: Array) -> Array:
        """0 at the low end and 1 at the high. What a log axis cannot show lies far below."""
        low, high = self._spaced(self.low), self._spaced(self.high)
        return (self._spaced(values) - low) / (high - low)

    def at(self, shares: Array) -> Array:
        low, high = self._spaced(self.low), self._spaced(self.high)
        places = low + shares * (high - low)
        return np.exp(places) if self.log else places

    def widened(self, share: float) -> "Scale":
        """By this share of its length at each end."""
        with np.errstate(over="ignore"):
            low, high = np.clip(self.at(np.array([-share, 1 + share])), 1e-300 if self.log else -1e300, 1e300)
        return Scale(float(low), float(high), self.log)

    def _spaced(self, values: float | Array) -> Array:
        return np.asarray(np.log(np.maximum(values, 1e-320)) if self.log else values)


@np.errstate(all="ignore")
def trace(
    curves: Curves, across: Scale, up: Scale, most: int = 8 * PIXELS, even: int = 1, beyond: float = 0.5
) -> tuple[Array, Array]:
    """Places, and each curve's heights there. Between the two sides of a pole or a jump, the heights are NaN.

    About `most` places at most. A wave too fine for that keeps its highest and lowest in each narrow column.
    The ends of `even` equal stretches, a power of two, are always among the places. What a curve does more
    than `beyond` heights of the picture above or below it is of no account.
    """

    def seen(shares: Array) -> Array:
        return np.clip(up.share(np.atleast_2d(curves(across.at(shares)))), -beyond, 1 + beyond)

    shares = np.linspace(0, 1, PIXELS + 1)
    shares, heights = _refined(seen, shares, seen(shares), 4 * most)
    sides = _jumps(seen, shares, heights)
    if sides.size:
        shares, heights = _merged(shares, heights, sides.ravel(), seen(sides.ravel()))
    kept = _needed(shares, heights, np.isin(shares, sides) | (shares * even % 1 == 0))
    if len(kept) > most:
        kept = np.union1d(_extremes(shares, heights, most // 2), np.searchsorted(shares, sides.ravel()))
    shares = shares[kept]
    x = across.at(shares)
    values = np.atleast_2d(curves(x))
    values = np.where(np.isfinite(values), values, np.nan)
    after = np.searchsorted(shares, sides[:, 1])
    return np.insert(x, after, x[after]), np.insert(
        values, after, _across_jumps(values, heights[:, kept], after), 1
    )


def _across_jumps(values: Array, heights: Array, after: Indices) -> Array:
    """NaN for the curves that jump just before these places. The others go on."""
    return np.where(_change(heights[:, after - 1], heights[:, after]) > 1 / PIXELS, np.nan, values[:, after])


def _change(first: Array, second: Array) -> Array:
    """The edge of where a curve is defined counts as a large change."""
    change = np.abs(first - second)
    return np.where(np.isnan(change), 3.0 * (np.isnan(first) != np.isnan(second)), change)


def _merged(shares: Array, heights: Array, more: Array, theirs: Array) -> tuple[Array, Array]:
    shares, order = np.unique(np.concatenate([shares, more]), return_index=True)
    return shares, np.concatenate([heights, theirs], axis=1)[:, order]


def _refined(seen: Curves, shares: Array, heights: Array, most: int) -> tuple[Array, Array]:
    """Splits every stretch that is not straight, down to a small part of a pixel."""
    doubted = np.arange(len(shares) - 1)
    while len(doubted) and len(shares) + len(doubted) <= max(most, 2 * PIXELS + 1):
        inner = shares[doubted] + _OFF_CENTRE * (shares[doubted + 1] - shares[doubted])
        found = seen(inner)
        left, right = heights[:, doubted], heights[:, doubted + 1]
        miss = _change(found, left + _OFF_CENTRE * (right - left))
        bent = ((miss > _TOLERANCE) | (np.isnan(left) != np.isnan(right))).any(axis=0)
        if not bent.any():
            break
        shares, heights = _merged(shares, heights, inner[bent], found[:, bent])
        split = np.searchsorted(shares, inner[bent])
        halves = np.union1d(split - 1, split)
        doubted = halves[shares[halves + 1] - shares[halves] > _FINEST]
    return shares, heights


def _jumps(seen: Curves, shares: Array, heights: Array) -> Array:
    """Shape (jumps, 2): the two sides of each place where a change does not shrink with its stretch."""
    changes = _change(heights[:, :-1], heights[:, 1:]).max(axis=0)
    # A straight slope, however steep, has been left in long stretches.
    suspects = np.flatnonzero((changes > 1 / PIXELS) & (np.diff(shares) < 0.3 / PIXELS))
    suspects = np.sort(suspects[np.argsort(-changes[suspects], kind="stable")[:_MOST_SUSPECTS]])
    sides = np.column_stack([shares[suspects], shares[suspects + 1]])
    for _ in range(7):
        if not len(sides):
            break
        places = sides[:, :1] + (sides[:, 1:] - sides[:, :1]) * _SECTIONS
        found = seen(places.ravel()).reshape(-1, *places.shape)
        changes = _change(found[..., :-1], found[..., 1:]).max(axis=0)
        each, worst = np.arange(len(sides)), changes.argmax(axis=1)
        sides = np.column_stack([places[each, worst], places[each, worst + 1]])
        sides = sides[changes[each, worst] > 1 / PIXELS]
    return sides


def _needed(shares: Array, heights: Array, kept: Flags) -> Indices:
    """Few enough of the places to give all the others by straight lines."""
    undefined = np.isnan(heights)
    edges = np.flatnonzero((undefined[:, 1:] != undefined[:, :-1]).any(axis=0))
    kept[edges] = kept[edges + 1] = True
    heights, doubted = np.where(undefined, 0, heights), np.flatnonzero(~kept)
    while True:
        ends = np.flatnonzero(kept)
        stretch = np.searchsorted(ends, doubted)
        left, right = ends[stretch - 1], ends[stretch]
        along = (shares[doubted] - shares[left]) / (shares[right] - shares[left])
        chord = heights[:, left] + along * (heights[:, right] - heights[:, left])
        bent = np.zeros(len(ends), dtype=np.bool_)
        bent[stretch[(np.abs(heights[:, doubted] - chord) > _TOLERANCE).any(axis=0)]] = True
        if not bent.any():
            return ends
        first, last = ends[np.flatnonzero(bent) - 1], ends[bent]
        kept[(first + 2 * last) // 3] = kept[(2 * first + last + 2) // 3] = True
        doubted = doubted[bent[stretch] & ~kept[doubted]]


def _extremes(shares: Array, heights: Array, columns: int) -> Indices:
    """Where the first curve is highest and lowest in each column."""
    column = np.minimum((shares * columns).astype(np.intp), columns - 1)
    order = np.lexsort((heights[0], column))
    starts = np.flatnonzero(np.diff(column[order], prepend=-1))
    return np.union1d(order[starts], order[starts - 1])
