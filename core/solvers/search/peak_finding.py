"""Starts for a sum of peaks: each is added where the residuals call for it, and all are then refitted."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from ...budget import Budget
from ...formula import read_formula
from ...models.curve import Curve
from ...models.peaks import MOST_PEAKS, Peaks
from ...models.rows import Rows
from ...numerics.arrays import Array, finite
from .projection import BETTER, TIE, Projection, distinct

_ROWS = 1000
_EXCHANGES = 4


@cache
def _projection(peaks: Peaks) -> Projection:
    """Its nonlinear parameters are any common width, and then each peak's place and width."""
    formula = read_formula(peaks.formula)
    own = [name for pair in zip(peaks.places, peaks.widths, strict=True) for name in pair]
    names = (*(name for name in formula.parameters if name not in own), *own)
    return Projection(Curve(formula.node, names, np.full(len(names), -np.inf), np.full(len(names), np.inf)))


class _Finder:
    """For Gaussians or Lorentzians. A guess is each peak's place and width in turn."""

    def __init__(self, peaks: Peaks, pool: Rows, budget: Budget) -> None:
        self.peaks, self.budget, self.pool, self.x = peaks, budget, pool, pool.along
        self.rows, self.span = pool.sketched(_ROWS), float(np.ptp(self.x)) or 1.0
        self.gap = self.span / len(np.unique(self.x))

    def projection(self, guesses: Array) -> Projection:
        return _projection(replace(self.peaks, count=guesses.shape[-1] // 2))

    def best(self, guesses: Array, tried: int, held: bool = False) -> tuple[Array, float]:
        """The end of the best descent from the most promising guesses. `held` peaks stay put, and narrow."""
        projection = self.projection(guesses)
        low, high = np.tile([(self.x[0], self.gap), (self.x[-1], self.span)], guesses.shape[1] // 2)
        if held:
            low[::2] = high[::2] = guesses[0, ::2]
            high[1::2] /= 10
        guesses = np.clip(guesses, low, high)
        chosen = np.append(distinct(projection.errors(guesses, self.rows), TIE), 0)[:tried]
        found, errors = projection.descend(guesses[chosen], self.rows, 12, 2, (low, high))
        return found[errors.argmin()], float(errors.min())

    def bulges(self, y: Array) -> tuple[Array, Array]:
        """How far y bulges at each row in windows of several sizes, and their widths. Shape (sizes, rows).

        A window's mean, less that of one twice as wide, is blind to a sloping baseline.
        """
        sums, count = np.cumsum(np.append(0, y)), len(y)
        reaches = np.unique(np.geomspace(1, max(count / 4, 1), 9).astype(np.intp))[:, None]
        ends = [np.clip(np.arange(count) + reaches * side, 0, count) for side in (-2, -1, 1, 2)]
        inner, outer = ((sums[ends[b]] - sums[ends[a]]) / (ends[b] - ends[a]) for a, b in ((1, 2), (0, 3)))
        return inner - outer, self.x[ends[2] - 1] - self.x[ends[1]]

    def grown(self, guess: Array) -> tuple[Array, float]:
        """With one more peak: where the residuals bulge most, up or down, or where a peak is split in two."""
        misses = self.pool.y
        if len(guess):
            misses = finite(self.projection(guess).project(guess[None], self.pool).residuals[0])
        added = [
            np.r_[guess, self.x[at], widths[at]]
            for bulge, widths in zip(*self.bulges(misses), strict=True)
            for at in (bulge.argmax(), bulge.argmin())
        ]
        splits = [
            np.r_[others, place - width / 3, width * 0.6, place + width / 3, width * 0.6]
            for others, (place, width) in zip(_without_each(guess), guess.reshape(-1, 2), strict=True)
        ]
        # A split gains little until it has been refitted, so it does not compete before that.
        return min((self.best(np.array(each), 3) for each in (added, splits) if each), key=lambda at: at[1])

    def found(self, given: list[float]) -> Array:
        """Shape (peaks, 2), from left to right."""
        guess, error = np.zeros(0), np.inf
        if given:
            guesses = np.geomspace(self.gap, self.span / 10, 12)[:, None] * np.ones(2 * len(given))
            guesses[:, ::2] = given
            guess, error = self.best(self.best(guesses, 3, held=True)[0][None], 1)
        for _ in range(self.peaks.count - len(given)):
            guess, error = self.grown(guess)
        for _ in range(0 if given else _EXCHANGES):
            # The least needed peak is dropped and another is added, in either order.
            tries = []
            if self.peaks.count > 1:
                tries.append(self.grown(self.best(_without_each(guess), 2)[0]))
            if self.peaks.count < MOST_PEAKS:
                tries.append(self.best(_without_each(self.grown(guess)[0]), 3))
            other, lower = min(tries, key=lambda at: at[1])
            if not (lower < error * (1 - BETTER) and self.budget.left):
                break
            guess, error = other, lower
        return np.asarray(guess.reshape(-1, 2)[np.argsort(guess[::2])])


def _without_each(guess: Array) -> Array:
    return np.array([np.delete(guess, [at, at + 1]) for at in range(0, len(guess), 2)])


@np.errstate(all="ignore")
def peak_starts(peaks: Peaks, pool: Rows, hints: Mapping[str, float], budget: Budget) -> dict[str, float]:
    """A value for each parameter, from rows in order. Peaks are numbered from left to right.

    Those with a place among the `hints` begin there, and none is then exchanged for a better one.
    """
    x, projection = pool.along, _projection(peaks)
    given = [hints[name] for name in peaks.places if x[0] <= hints.get(name, np.nan) <= x[-1]]
    pool = Rows({"x": x}, pool.y, pool.root)
    rows = pool.sketched(_ROWS)
    if peaks.shape == "voigt":  # It lies between the other two, which are far quicker to work out.
        guesses = []
        for shape, sigma, gamma in ("lorentzian", 0.15, 0.4), ("gaussian", 0.3, 0.3):
            pairs = _Finder(replace(peaks, shape=shape), pool, budget).found(given)
            guesses.append(np.r_[sigma * pairs[:, 1].min(), (pairs * [1, gamma]).ravel()])
        ends, errors = projection.descend(np.array(guesses), rows, 10, 2)
        guess = ends[errors.argmin()]
        guess[::2] = np.abs(guess[::2])
    else:
        guess = _Finder(peaks, pool, budget).found(given).ravel()
    return dict(zip(projection.curve.names, projection.completed(guess[None], rows)[0], strict=True))
