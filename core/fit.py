"""A best fit, with its predictions and statistics."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .lazy import lazy
from .numerics.arrays import EPS, Array, Flags, finite, length, new_inputs, triangle_of
from .numerics.student_t import critical_t
from .predictor import Predictor


@dataclass(frozen=True, eq=False)
class Fit:
    """A statistic that does not apply to this fit is NaN."""

    model: Predictor = field(repr=False)
    """In whatever weights keep the most digits, which need not be those of descent."""
    x: Array = field(repr=False)
    y: Array = field(repr=False)
    coefficients: Array
    """In the user's units, in the order of the model's labels."""
    working: Array = field(repr=False)
    """The weights of `model` at this fit."""
    sse: float
    triangle: Array = field(repr=False)
    """A square r such that rᵀr is JᵀJ, for the Jacobian J of `model` at `working`."""
    rank: int
    total: float = field(repr=False)
    """The root of the squared error of the mean of y or, if not `centred`, of 0."""
    centred: bool = field(default=True, repr=False)
    penalised: bool = False
    redundant: tuple[str, ...] = field(default=(), repr=False)
    """The terms of a basis whose weights can be traded for one another."""

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def size(self) -> int:
        return len(self.working)

    @property
    def r_squared(self) -> float:
        """Measured from the mean of y or, without an intercept, from 0. NaN if y never departs from it."""
        if not self.total:
            return math.nan
        explained = 1 - (self.sse**0.5 / self.total) ** 2
        return explained if abs(explained) > 8 * EPS else 0.0

    @property
    def rmse(self) -> float:
        return math.sqrt(self.sse / self.rows)

    @property
    def no_errors_because(self) -> str:
        """Why standard errors, intervals and bands do not hold for this fit. Empty if they do."""
        if self.penalised:
            return "a penalty pulls the weights toward zero on purpose"
        if self.rank < self.size:
            return "the coefficients are not unique"
        return "there are no more points than weights" if self.rows <= self.rank else ""

    @property
    def residual_sd(self) -> float:
        freedom = self.rows - self.rank
        return math.sqrt(self.sse / freedom) if freedom > 0 and not self.penalised else math.nan

    @lazy
    def _uncertainty(self) -> Array:
        """Times its own transpose, the covariance of the working weights."""
        if self.no_errors_because:
            return np.full((self.size, 1), np.nan)
        return np.asarray(np.linalg.inv(self.triangle) * self.residual_sd)

    @lazy
    def standard_errors(self) -> Array:
        return length(self.model.to_user @ self._uncertainty)

    def intervals(self, level: float = 0.95) -> Array:
        """A confidence interval (low, high) for each coefficient."""
        margin = self._t(level) * self.standard_errors
        return np.column_stack([self.coefficients - margin, self.coefficients + margin])

    def predict(self, x: ArrayLike, check: bool = True) -> Array:
        """Unchecked, it gives NaN where a term is undefined instead of raising InputError."""
        return self.model.predict(self.working, x, check)

    def margins(self, x: ArrayLike, level: float = 0.95) -> tuple[Array, Array]:
        """Half the width of the confidence band (for the curve) and the prediction band (for a point)."""
        inputs, shape = new_inputs(x, len(self.model.names))
        with np.errstate(all="ignore"):
            slopes = self.model.slopes(self.working, inputs, check=True)
            curve = length(slopes @ self._uncertainty).reshape(shape)
        return self._t(level) * curve, self._t(level) * np.hypot(curve, self.residual_sd)

    def extrapolates(self, x: ArrayLike) -> Flags:
        """Whether any input lies outside the range of the training rows."""
        inputs, shape = new_inputs(x, len(self.model.names))
        low, high = self._extremes
        return np.asarray(((inputs < low) | (inputs > high)).any(axis=1)).reshape(shape)[()]

    @lazy
    def _extremes(self) -> tuple[Array, Array]:
        return self.x.min(axis=0), self.x.max(axis=0)

    def _t(self, level: float) -> float:
        return critical_t(level, max(self.rows - self.rank, 1))


@np.errstate(all="ignore")
def fit_at(model: Predictor, w: Array, x: Array, y: Array) -> Fit:
    """The fit of any model whose least-squares weights `w` are known, from its Jacobian there."""
    r = triangle_of(np.vstack([finite(model.jacobian(w, x)), np.zeros((len(w), len(w)))]))
    sizes = length(r, axis=0)
    rank = int(np.linalg.matrix_rank(r / np.where(sizes > 0, sizes, 1), tol=1e-12))
    sse = float(length(model.predict(w, x) - y) ** 2)
    return Fit(model, x, y, model.coefficients(w), w, sse, r, rank, float(length(y - y.mean())))
