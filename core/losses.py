"""Losses: what a miss costs. Defining one here puts it in the picker, links, scripts and the shared tests.

`output` is the model's value for each row, or a stack of such rows. Exported scripts copy `value`, `slope`
and `curvature`, so those use only numpy, the loss's other methods and its settings.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .data import Data
from .errors import InputError
from .inference.noise import KnownNoise, LaplaceNoise, Noise, NormalNoise
from .lazy import lazy
from .link_functions import LINKS, LOG, LOGIT, Link
from .numerics.arrays import Array
from .numerics.distributions import log_factorial
from .settings import Configurable, setting

LOSSES: dict[str, type["Loss"]] = {}
"""Every loss by its key, in the order of the picker."""


@dataclass(frozen=True)
class Loss(Configurable):
    """A convex cost ℓ(ŷ, y) for each row. All else follows from `value`, `slope` and `curvature`.

    Without a link it is a function of ŷ − y, and the size of the noise is measured from the residuals.
    With one it is a negative log-likelihood, and the mean of y is the link's inverse of ŷ.
    """

    key: ClassVar[str]
    name: ClassVar[str]
    idea: ClassVar[str]
    written: ClassVar[str] = "ℓ(ŷ, y)"
    """`value` as a textbook has it, with ŷ for the output."""
    written_slope: ClassVar[str] = "ℓ′(ŷ, y)"
    written_where: ClassVar[str] = ""
    """What any other letter in those two stands for."""

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            LOSSES[cls.key] = cls

    def value(self, output: Array, y: Array) -> Array:
        raise NotImplementedError

    def slope(self, output: Array, y: Array) -> Array:
        """∂ℓ/∂ŷ."""
        raise NotImplementedError

    def curvature(self, output: Array, y: Array) -> Array:
        """∂²ℓ/∂ŷ²."""
        raise NotImplementedError

    def suited(self, spread: float) -> Self:
        """This loss with every setting filled in, for residuals with this `robust_spread`."""
        return self

    @property
    def follows_spread(self) -> bool:
        """Whether a setting is left for `suited` to fill in."""
        return self.suited(1) != self.suited(2)

    @lazy
    @np.errstate(all="ignore")
    def link(self) -> str:
        """A key of LINKS. Unless it is stated, that of the g for which the cost is least at ŷ = g(y)."""
        loss, y, output = self.suited(1), np.array([0.25, 0.75]), np.array([0.5, 0.125])
        if np.allclose(loss.value(output, y), loss.value(output + 0.125, y + 0.125)):
            return ""
        fitting = (link.name for link in (LOG, LOGIT) if np.allclose(loss.slope(link.apply(y)[0], y), 0))
        return next(fitting, "identity")

    @lazy
    def corner(self) -> float:
        """How far the slope jumps at ŷ = y, as it does for two straight lines. 0 for a smooth loss."""
        if self.link:
            return 0.0
        below, above, further = self.suited(1).slope(np.array([-1e-200, 1e-200, 1e-180]), np.zeros(3))
        return float(above - below) if above == further else 0.0

    @lazy
    @np.errstate(all="ignore")
    def steepens(self) -> bool:
        """Whether the slope grows without limit, so that too long a step can throw a run out."""
        far, further = self.slope(np.array([1e150, 2e150]), np.zeros(2))
        return bool(further > far or np.isinf(far))

    def irls_weights(self, output: Array, y: Array) -> Array:
        """The weights under which squared error stands in for this loss: E[ℓ″] with a link, else ℓ′(r)/r."""
        if self.link:
            return self.curvature(output, self.predict(output))
        miss = np.abs(output - y)
        miss = np.maximum(miss, 1e-9 * miss.mean(axis=-1, keepdims=True) + 1e-150)
        return np.asarray(self.slope(miss, np.zeros(1)) / miss)

    def row_factors(self, roots: Array | None) -> tuple[Array | None, Array | None]:
        """s and ω, from root weights, such that a row costs ω·ℓ(s·ŷ, s·y). None is 1.

        A residual is measured in its own error bars, so that a threshold keeps the units of y.
        """
        return (None, roots**2) if self.link and roots is not None else (roots, None)

    # The link

    def predict(self, output: Array) -> Array:
        """The mean of y."""
        return LINKS[self.link].inverse(output)

    @property
    def family(self) -> "Loss":
        """This loss as a function of the link's η. Bands are symmetric in that."""
        return self

    def linked(self, output: Array) -> tuple[Array, Array | float]:
        """η, and its slope in the output."""
        return output, 1.0

    @lazy
    def link_function(self) -> Link:
        return LINKS[self.family.link]

    def link_on(self, data: Data) -> Link:
        """From y in the user's units to the model's output. A fit to ln y has the logarithm too."""
        return LOG if data.logged else LINKS[self.link]

    @property
    def gives_probability(self) -> bool:
        return self.link_function is LOGIT

    def output_for(self, mean: float) -> float:
        """The η at which y has this mean."""
        if math.isinf(output := float(self.link_function.outputs_for(np.array(mean)))):
            never = f"The curve is never {self.link_function.low} or less."
            raise InputError("A probability must lie between 0 and 1." if self.gives_probability else never)
        return output

    # The y that it takes

    def targets(self, y: Array) -> Array:
        """y as this loss reads it. Raises InputError for a y that it cannot use."""
        self.link_function.check(y, getattr(self, "name", "This loss"))
        return y

    def read(self, data: Data) -> Data:
        if data.totals is not None and not self.link:
            raise InputError(f"Totals go with the logistic or Poisson loss, and not with {self.name}.")
        y = self.targets(data.y)
        return data if y is data.y and not data.classes else replace(data, y=y, classes=())

    # The likelihood and the score

    @property
    def noise(self) -> Noise:
        """What it takes the noise to be, which gives the standard errors."""
        if self.corner:  # The slopes on its two sides settle which quantile it fits.
            return LaplaceNoise(-self.suited(1).slope(np.array([-1e-200]), np.zeros(1)).item() / self.corner)
        return KnownNoise() if self.link else Noise()

    @property
    def least_squares(self) -> bool:
        """Whether its fit is by least squares, as that for normal noise is."""
        return isinstance(self.noise, NormalNoise)

    def log_constant(self, y: Array, totals: Array) -> Array | float:
        """With a link: ln P(y) + total·ℓ(ŷ, y), which does not depend on ŷ. Only the AIC needs it."""
        return 0.0

    def deviance(self, output: Array, y: Array) -> Array:
        """With a link: 2·(ℓ(ŷ, y) − ℓ at a perfect fit)."""
        return 2 * np.maximum(self.value(output, y) - self.value(self.link_function.apply(y)[0], y), 0)

    @property
    def score_name(self) -> str:
        return "mean deviance" if self.link else "mean absolute error"

    def score(self, output: Array, y: Array) -> Array:
        """How far each row is missed. Squares would hand back to outliers the say that a loss took away."""
        return self.deviance(output, y) if self.link else np.abs(output - y)

    def shown_score(self, mean: Array | float) -> Array | float:
        """From the mean of `score` to the number that is reported."""
        return mean


def checked_loss(loss: object) -> Loss:
    if not isinstance(loss, Loss):
        raise InputError("The loss must be a value such as Squared() or Huber(delta=2).")
    return loss


def data_for(loss: object, x: ArrayLike, y: ArrayLike, names: Sequence[str] | None, **known: Any) -> Data:
    """`Data.of` a caller's arguments, where y may be text if the loss takes classes."""
    classes = checked_loss(loss).gives_probability and known["totals"] is None
    return Data.of(x, y, names, classes=classes, **known)


@dataclass(frozen=True)
class Squared(Loss):
    """r²/2, where r = output − y."""

    key, name, score_name, noise = "squared", "Squared error", "RMSE", NormalNoise()
    link, corner = "", 0.0
    idea = "A miss twice as large costs four times as much, so one far point can pull the whole fit."
    written, written_slope = "(ŷ − y)² / 2", "(ŷ − y)"

    def value(self, output: Array, y: Array) -> Array:
        return (output - y) ** 2 / 2

    def slope(self, output: Array, y: Array) -> Array:
        return output - y

    def curvature(self, output: Array, y: Array) -> Array:
        return np.ones_like(output - y)

    irls_weights, score = curvature, value

    def shown_score(self, mean: Array | float) -> Array | float:
        return np.sqrt(2 * mean)


@dataclass(frozen=True)
class Absolute(Loss):
    """|r|, where r = output − y."""

    key, name = "absolute", "Absolute error"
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

    key, name, link = "huber", "Huber", ""
    idea = "Squared error for small misses and absolute error for large ones: smooth, and hard to pull."
    written, written_slope, written_where = "c·(ŷ − y − c / 2)", "c", "c = clip(ŷ − y, −δ, δ)"
    delta: float = setting(
        None, "Threshold", "A miss larger than this, in the units of y, pulls no harder.", float, low=1e-150
    )

    def value(self, output: Array, y: Array) -> Array:
        pull = self.slope(output, y)
        return pull * (output - y - pull / 2)

    def slope(self, output: Array, y: Array) -> Array:
        return (output - y).clip(-self.delta, self.delta)

    def curvature(self, output: Array, y: Array) -> Array:
        return np.where(np.abs(output - y) <= self.delta, 1.0, 0.0)

    def suited(self, spread: float) -> Self:
        # On normal noise, this threshold keeps 95% of the efficiency of least squares.
        return self if self.delta else type(self)(min(max(1.345 * spread, 1e-150), 1e100))


@dataclass(frozen=True)
class Logistic(Loss):
    """−y·ln p − (1 − y)·ln(1 − p), with p = 1 / (1 + exp(−output)). y is a class, or a share of a total."""

    key, name, link, score_name = "logistic", "Logistic (log loss)", "logistic", "log loss"
    idea = "For two classes, or counts out of totals. The model gives a probability."
    written, written_slope = "(−y·ln(p) − (1 − y)·ln(1 − p))", "(p − y)"
    written_where = "p = 1 / (1 + exp(−ŷ))"

    def value(self, output: Array, y: Array) -> Array:
        return np.log1p(np.exp(-np.abs(output))) + output * ((output > 0) - y)  # It cannot overflow.

    def slope(self, output: Array, y: Array) -> Array:
        odds = np.exp(-np.abs(output))
        return np.asarray(~np.signbit(output) - y - np.copysign(odds / (1 + odds), output))  # p − y, exactly.

    def curvature(self, output: Array, y: Array) -> Array:
        odds = np.exp(-np.abs(output))
        return np.asarray(odds / (1 + odds) ** 2)  # p (1 − p)

    score = value

    def log_constant(self, y: Array, totals: Array) -> Array:
        return log_factorial(totals) - log_factorial(totals * y) - log_factorial(totals * (1 - y))

    def read(self, data: Data) -> Data:
        """Of any two values, the larger is class 1."""
        y, low, high = data.y, float(data.y.min()), float(data.y.max())
        if data.totals is not None:
            counts = y * data.totals
            if (wrong := (y < 0) | (y > 1) | ~np.isclose(counts, counts.round(), 1e-12, 1e-9)).any():
                found = f"{counts[wrong][0]:g} out of {data.totals[wrong][0]:g}"
                raise InputError(f"With totals, y must be a whole count from 0 to its total, not {found}.")
            if high == 0 or low == 1:
                raise InputError("Logistic loss needs both outcomes, but every trial here has the same.")
            return data
        if not np.all((y == low) | (y == high)):
            raise InputError(
                f"Logistic loss needs a y with two values, but this y has {len(np.unique(y)):,}. "
                "If y counts successes, say which totals they are out of."
            )
        if low == high:
            raise InputError("Logistic loss needs points of two classes, but these are all of one.")
        return replace(data, y=np.where(y == high, 1.0, 0.0), classes=data.classes or (low, high))


@dataclass(frozen=True)
class Poisson(Loss):
    """μ − y − y·ln(μ / y), with μ = exp(output): half the deviance of a count."""

    key, name, link = "poisson", "Poisson (counts)", "exp"
    idea = "For counts, whose scatter grows with their size. Empty bins count too."
    written, written_slope, written_where = "(μ − y − y·ln(μ / y))", "(μ − y)", "μ = exp(ŷ)"

    def value(self, output: Array, y: Array) -> Array:
        log_ratio = output - np.log(np.where(y > 0, y, 1))
        return np.where(y > 0, y * (np.expm1(log_ratio) - log_ratio), np.exp(output))

    def slope(self, output: Array, y: Array) -> Array:
        return np.exp(output) - y

    def curvature(self, output: Array, y: Array) -> Array:
        return np.exp(output)

    def log_constant(self, y: Array, totals: Array) -> Array:
        counts = y * totals
        return counts * np.log(np.where(counts > 0, counts, 1)) - counts - log_factorial(counts)
