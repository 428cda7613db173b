"""The error bar that a new point would have."""

from collections.abc import Callable

import numpy as np

from ..numerics.arrays import Array
from .estimate import Estimate

Curve = Callable[[Array], Array]

_MOST_BARS, _MOST_KEYS = 2048, 8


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
