"""Error bars for points that come without any: by a rule, or by the trend of other points' bars."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .errors import InputError
from .numerics.arrays import LARGEST, Array


class Form(NamedTuple):
    """σ = factor · |v|^power, where v is x or y. Without a factor it only weights the rows."""

    name: str
    along: str
    power: float
    factor: float | None = None


RULES = {
    "constant": Form("A constant", "", 0, 1),
    "percent": Form("A percentage of y", "y", 1, 0.01),
    "sqrt": Form("√y", "y", 0.5, 1),
    "1/x": Form("Weights 1/x", "x", 0.5),
    "1/x^2": Form("Weights 1/x²", "x", 1),
    "1/y": Form("Weights 1/y", "y", 0.5),
    "1/y^2": Form("Weights 1/y²", "y", 1),
}
SIZED = ("constant", "percent")
"""The rules that take a size."""


@dataclass(frozen=True)
class ErrorRule:
    """One of `RULES`, with the `size` of a constant or a percentage.

    Its y is the fitted curve's. The measured y would give more weight to points that happen to fall low.
    """

    kind: str
    size: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in RULES:
            raise InputError(f"A rule for error bars is one of {', '.join(RULES)}.")
        if not (isinstance(self.size, int | float | np.number) and 1 / LARGEST <= self.size <= LARGEST):
            raise InputError("The size of the error bars must be a number above 0.")

    @property
    def form(self) -> Form:
        return RULES[self.kind]

    def bars(self, x: Array, y: Array, least: float = 0.0) -> Array:
        """At the first input `x`. A y counts as at least `least` in size, so that no weight is infinite."""
        _, along, power, factor = self.form
        sizes = np.abs(x) if along == "x" else np.maximum(np.abs(y), least)
        return np.asarray(self.size * (factor or 1) * sizes**power)


def smallest_size(y: Array) -> float:
    """Of the values that are not 0."""
    return float(np.abs(y[y != 0]).min()) if y.any() else 1.0


Curve = Callable[[Array], Array]

_MOST_BARS, _MOST_KEYS = 2048, 8


def error_bar_trend(x: Array, sigma: Array, predict: Curve) -> Callable[[Array, Array], Array]:
    """From new inputs and the model's outputs there, to the error bar of a point at each.

    It is a broken line through the root mean square bar of bins of rows. Whether the bins go by the output or
    by an input, and how many there are, is whatever best predicts half of the bars from the other half.
    """
    some = np.random.default_rng(0).choice(len(x), min(len(x), _MOST_BARS), replace=False)
    x, bars = x[some], sigma[some]
    keys = np.column_stack([predict(x), x]).T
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
