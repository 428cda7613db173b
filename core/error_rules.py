"""Error bars that follow a rule, for points that come without any."""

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
