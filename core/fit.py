"""An exact fit, with its predictions and statistics."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .lazy import lazy
from .linear.design import Design
from .numerics.arrays import EPS, Array, Flags, blocks, length, new_inputs
from .numerics.student_t import critical_t


@dataclass(frozen=True, eq=False)
class Fit:
    """A statistic that does not apply to this fit is NaN."""

    design: Design = field(repr=False)
    coefficients: Array
    """In the user's units: the intercept first, then ascending."""
    working: Array = field(repr=False)
    sse: float
    penalised: bool

    @property
    def rank(self) -> int:
        return self.design.rank

    @property
    def r_squared(self) -> float:
        """Measured from the mean of y or, without an intercept, from 0. NaN if y never departs from it."""
        if not self.design.total:
            return math.nan
        explained = 1 - (self.sse**0.5 / self.design.total) ** 2
        return explained if abs(explained) > 8 * EPS else 0.0

    @property
    def rmse(self) -> float:
        return math.sqrt(self.sse / self.design.rows)

    @property
    def no_errors_because(self) -> str:
        """Why standard errors, intervals and bands do not hold for this fit. Empty if they do."""
        if self.penalised:
            return "a penalty pulls the weights toward zero on purpose"
        if self.rank < self.design.size:
            return "the coefficients are not unique"
        return "there are no more points than weights" if self.design.rows <= self.rank else ""

    @property
    def residual_sd(self) -> float:
        freedom = self.design.rows - self.rank
        return math.sqrt(self.sse / freedom) if freedom > 0 and not self.penalised else math.nan

    @lazy
    def _uncertainty(self) -> Array:
        """Times its own transpose, the covariance of the working weights."""
        if self.no_errors_because:
            return np.full((self.design.size, 1), np.nan)
        return np.asarray(np.linalg.inv(self.design.triangle.r) * self.residual_sd)

    @lazy
    def standard_errors(self) -> Array:
        return length(self.design.features.to_user @ self._uncertainty)

    def intervals(self, level: float = 0.95) -> Array:
        """A confidence interval (low, high) for each coefficient."""
        margin = self._t(level) * self.standard_errors
        return np.column_stack([self.coefficients - margin, self.coefficients + margin])

    def predict(self, x: ArrayLike, check: bool = True) -> Array:
        """Unchecked, it gives NaN where a term is undefined instead of raising InputError."""
        inputs, shape = new_inputs(x, self.design.features.inputs)
        fitted = np.empty(len(inputs))
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(len(inputs)):
                fitted[rows] = self.working @ self.design.features.columns(inputs[rows], check)
        return fitted.reshape(shape)[()]

    def margins(self, x: ArrayLike, level: float = 0.95) -> tuple[Array, Array]:
        """Half the width of the confidence band (for the curve) and the prediction band (for a point)."""
        inputs, shape = new_inputs(x, self.design.features.inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            curve = length(self.design.features.columns(inputs).T @ self._uncertainty).reshape(shape)
        return self._t(level) * curve, self._t(level) * np.hypot(curve, self.residual_sd)

    def extrapolates(self, x: ArrayLike) -> Flags:
        """Whether any input lies outside the range of the training rows."""
        inputs, shape = new_inputs(x, self.design.features.inputs)
        low, high = np.array(self.design.features.span.extremes).T
        return np.asarray(((inputs < low) | (inputs > high)).any(axis=1)).reshape(shape)[()]

    def _t(self, level: float) -> float:
        return critical_t(level, max(self.design.rows - self.rank, 1))
