"""Losses: what a miss costs. Defining one here puts it in the picker, links, scripts and the shared tests.

`output` is the model's value for each row, or a stack of such rows. Exported scripts copy `value`, `slope`,
`curvature` and `predict`, so those use only numpy, each other and the loss's settings.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .numerics.arrays import LARGEST, Array, numbers
from .settings import Configurable, setting

LOSSES: dict[str, type["Loss"]] = {}
"""Every loss by its key, in the order of the picker."""


@dataclass(frozen=True)
class Loss(Configurable):
    """A convex cost for each row. Its curvature may jump, and its slope only if it is `cornered`."""

    key: ClassVar[str]
    name: ClassVar[str]
    idea: ClassVar[str]
    written: ClassVar[str] = "ℓ(ŷ, y)"
    """`value` as a textbook has it, with ŷ for the output."""
    written_slope: ClassVar[str] = "ℓ′(ŷ, y)"
    written_where: ClassVar[str] = ""
    """What any other letter in those two stands for."""
    quadratic: ClassVar[bool] = False
    """It is r²/2, so on a basis it makes a bowl."""
    cornered: ClassVar[bool] = False
    """It is two straight lines that meet where the residual is 0."""
    of_residual: ClassVar[bool] = True
    """It depends on output − y alone, so the output is in the units of y."""
    classifies: ClassVar[bool] = False
    """y is 0 or 1, and a prediction is the probability of 1."""
    link: ClassVar[str] = ""
    """What the browser calls `predict`, if that changes the output: see LINKS in ui/web/charts/predict.js."""

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            LOSSES[cls.key] = cls

    def value(self, output: Array, y: Array) -> Array:
        raise NotImplementedError

    def slope(self, output: Array, y: Array) -> Array:
        """The derivative of `value` with respect to the output."""
        raise NotImplementedError

    def curvature(self, output: Array, y: Array) -> Array:
        """The derivative of `slope`."""
        raise NotImplementedError

    def predict(self, output: Array) -> Array:
        """What the model says about y."""
        return output

    def targets(self, y: Array) -> Array:
        """y as this loss reads it. Raises InputError for a y that it cannot use."""
        return y

    def suited(self, spread: float) -> Self:
        """This loss with every setting filled in, for residuals with this `robust_spread`."""
        return self


@dataclass(frozen=True)
class Squared(Loss):
    """r²/2, where r = output − y."""

    key, name, quadratic = "squared", "Squared error", True
    idea = "A miss twice as large costs four times as much, so one far point can pull the whole fit."
    written, written_slope = "(ŷ − y)² / 2", "(ŷ − y)"

    def value(self, output: Array, y: Array) -> Array:
        return (output - y) ** 2 / 2

    def slope(self, output: Array, y: Array) -> Array:
        return output - y

    def curvature(self, output: Array, y: Array) -> Array:
        return np.ones_like(output - y)


@dataclass(frozen=True)
class Absolute(Loss):
    """|r|, where r = output − y."""

    key, name, cornered = "absolute", "Absolute error", True
    idea = "Every point pulls equally hard, however far away it is, so outliers count for little."
    written, written_slope = "|ŷ − y|", "sign(ŷ − y)"

    def value(self, output: Array, y: Array) -> Array:
        return np.abs(output - y)

    def slope(self, output: Array, y: Array) -> Array:
        return np.sign(output - y)

    def curvature(self, output: Array, y: Array) -> Array:
        return np.zeros_like(output - y)


@dataclass(frozen=True)
class Huber(Loss):
    """r²/2 where |r| ≤ δ, and δ(|r| − δ/2) beyond, where r = output − y (Huber, 1964)."""

    key, name = "huber", "Huber"
    idea = "Squared error for small misses and absolute error for large ones: smooth, and hard to pull."
    written, written_slope, written_where = "c·(ŷ − y − c / 2)", "c", "c = clip(ŷ − y, −δ, δ)"
    delta: float = setting(
        None, "Threshold", "A miss larger than this, in the units of y, pulls no harder.", float, low=1e-150
    )

    def value(self, output: Array, y: Array) -> Array:
        pull = self.slope(output, y)
        return pull * (output - y - pull / 2)

    def slope(self, output: Array, y: Array) -> Array:
        return np.clip(output - y, -self.delta, self.delta)

    def curvature(self, output: Array, y: Array) -> Array:
        return np.where(np.abs(output - y) <= self.delta, 1.0, 0.0)

    def suited(self, spread: float) -> Self:
        # On normal noise, this threshold keeps 95% of the efficiency of least squares.
        return self if self.delta else type(self)(min(max(1.345 * spread, 1e-150), 1e100))


@dataclass(frozen=True)
class Logistic(Loss):
    """−ln p where y is 1 and −ln(1 − p) where y is 0, with p = 1 / (1 + exp(−output))."""

    key, name, of_residual, classifies = "logistic", "Logistic (log loss)", False, True
    link = "logistic"
    idea = "For two classes. The model gives a probability, and being sure and wrong costs most."
    written, written_slope = "(−y·ln(p) − (1 − y)·ln(1 − p))", "(p − y)"
    written_where = "p = 1 / (1 + exp(−ŷ))"

    def value(self, output: Array, y: Array) -> Array:
        wrong = (1 - 2 * y) * output  # How far the output leans toward the other class.
        return np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))  # ln(1 + e^wrong), without overflow.

    def slope(self, output: Array, y: Array) -> Array:
        side = 1 - 2 * y
        return side * self.predict(side * output)  # p − y, with its digits kept where p is near y.

    def curvature(self, output: Array, y: Array) -> Array:
        odds = np.exp(-np.abs(output))
        return np.asarray(odds / (1 + odds) ** 2)  # p (1 − p)

    def predict(self, output: Array) -> Array:
        return np.asarray(1 / (1 + np.exp(np.minimum(-output, 700))))

    def targets(self, y: Array) -> Array:
        """Of any two values, the larger is class 1."""
        low, high = y.min(), y.max()
        if not np.all((y == low) | (y == high)):
            raise InputError(
                f"Logistic loss needs a y with two values, but this y has {len(np.unique(y)):,}."
            )
        if low == high:
            raise InputError("Logistic loss needs points of two classes, but these are all of one.")
        return np.where(y == high, 1.0, 0.0)


def numbered_classes(y: ArrayLike) -> tuple[ArrayLike, tuple[object, ...]]:
    """A y of text as each row's place among its sorted values, and those values. Numbers stay as they are."""
    given = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if given.dtype.kind not in "OU" or not all(isinstance(value, str) for value in given.flat):
        return y, ()
    texts, places = np.unique(given.astype(str), return_inverse=True)
    return places.reshape(given.shape), tuple(texts.tolist())


def robust_spread(residuals: Array) -> float:
    """The median size of the residuals, scaled so that on normal noise it is their standard deviation."""
    return float(np.median(np.abs(residuals))) / 0.6744897501960817


def error_bar_factors(loss: Loss, trust: Array) -> tuple[Array | None, Array | None]:
    """How error bars enter a loss: a row costs weight · value(stretch · output, stretch · y). None is 1.

    `trust` is 1/σ over its root mean square. So a residual is measured in its own error bars, and a threshold
    keeps the units of y. A loss with no residual weights each row by 1/σ² instead.
    """
    return (trust, None) if loss.of_residual else (None, trust**2)


def error_bars(sigma: ArrayLike, rows: int) -> Array:
    """A caller's uncertainties, checked: one for each row, or one for all."""
    bars = numbers(sigma, "sigma")
    bars = np.full(rows, bars) if bars.ndim == 0 else bars
    if bars.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has {rows} rows, so sigma needs {rows} numbers, or just one.")
    bars = bars.reshape(rows)
    if bars.min() < 1 / LARGEST:
        row = int(np.argmax(bars < 1 / LARGEST))
        raise InputError(
            f"Row {row + 1} of sigma is {bars[row]:g}. An error bar must be above 0, and at least 1e-100."
        )
    return bars


def trust_of(sigma: Array) -> Array:
    """1/σ, scaled so that its squares average 1. Equal error bars then change nothing."""
    trust: Array = sigma.min() / sigma
    return trust / float(np.sqrt(np.mean(trust**2)))
