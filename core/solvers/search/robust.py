"""IRLS for a formula under a robust loss, which is a function of the residual."""

from dataclasses import dataclass, replace

import numpy as np

from ...budget import Budget, charge, work_left
from ...errors import InputError
from ...inference.noise import robust_spread
from ...losses import Loss
from ...models.curve import Curve
from ...models.regression import Regression
from ...models.rows import Rows
from ...numerics.arrays import Array, blocks, finite
from ..matrix import typical_size
from ..row_solver import EXACT_SPREAD
from .polish import QUICK_ROWS, SUM_ROUNDING, TINY, held_by_bounds, linearise, polish, shortened

_CONVERGED, _CONVERGED_AT_LAST = 1e-3, 1e-8
"""The fit is a minimum if the linear model promised less than the first share of the cost and no step lowers
it, or less than the second when the steps ran out."""
_RESOLUTION = 1e-10
"""Residuals below this share of the spread of y count as 0."""
_SLIGHT, _ON_THE_CURVE = 1e3, 1e4
"""In resolutions: the least spread that may set a threshold, and the miss of a row that the curve meets."""
_LEAST_MISS = 1e-6
"""Of the residuals' spread. A smaller one is weighted as this, or a corner would give it all the weight."""
_ROUGHLY_SETTLED = 1e-4
"""A squared step of so many variances is small enough for a start, which exact steps then finish."""


@dataclass(frozen=True)
class Robust:
    curve: Curve
    loss: Loss
    most_rows = 5000
    """To compare starts on."""

    def tempered(self, pool: Rows) -> Rows | None:
        """An outlier may have drawn a whole peak to itself, so rows that jump are weighted down."""
        if len(pool) < 10:
            return None
        around = np.lib.stride_tricks.sliding_window_view(np.pad(pool.y, 2, "reflect"), 5)
        jumps = np.abs(pool.weighted(pool.y - np.median(around, axis=1)))
        return pool.reweighted(1 / (1 + (jumps / (4 * np.quantile(jumps, 0.7) + _resolution(pool))) ** 2))

    def best_of(self, pool: Rows, starts: list[Array], budget: Budget) -> Array:
        fits = [self._roughly(pool, values, budget.share(1 / 18)) for values in starts]
        misses = [self.curve.residuals(values, pool) for values in fits]
        judge = self._suited(min(misses, key=robust_spread), pool)
        return fits[int(np.argmin([_cost(judge, residuals) for residuals in misses]))]

    def finished(self, rows: Rows, near: Array, hurried: bool, budget: Budget) -> tuple[Array, Loss, bool]:
        """The minimum, the loss with its settings filled in, and whether the steps converged."""
        steps = 1 if hurried else 40
        values, suited, converged = self._gauss_newton(rows, near, steps, budget)
        if self.loss.follows_spread and _exact_rows(self.curve.residuals(values, rows), rows) > len(rows) / 2:
            spread = EXACT_SPREAD * typical_size(rows.weighted(rows.y - np.median(rows.y)))
            return replace(self, loss=self.loss.suited(spread))._gauss_newton(rows, values, steps, budget)
        return values, suited, converged

    def working_rows(self, rows: Rows, fitted: Array) -> Rows:
        return _reweighted(rows, self.loss, rows.weighted(rows.y - fitted))

    def _suited(self, residuals: Array, rows: Rows) -> Loss:
        return self.loss.suited(max(robust_spread(residuals), _SLIGHT * _resolution(rows)))

    def _roughly(self, rows: Rows, values: Array, budget: Budget) -> Array:
        for _ in budget.rounds(2, 25):
            residuals = self.curve.residuals(values, rows)
            weighted = _reweighted(rows, self._suited(residuals, rows), residuals)
            before, (values, sse, triangle, _) = values, polish(self.curve, weighted, values, 3, budget).at
            if np.sum((triangle @ (values - before)) ** 2) <= _ROUGHLY_SETTLED * sse / len(rows):
                break
        return values

    def _gauss_newton(
        self, rows: Rows, values: Array, steps: int, budget: Budget
    ) -> tuple[Array, Loss, bool]:
        """Each linearised problem is solved exactly under the loss."""
        curve, residuals = self.curve, self.curve.residuals(values, rows)
        suited, predicted, cost = self._suited(residuals, rows), np.inf, 0.0
        for _ in budget.rounds(3, steps):
            # A step from here would take its threshold from the outliers alone.
            if self.loss.follows_spread and _exact_rows(residuals, rows) > max(len(rows) / 2, len(values)):
                return values, suited, True
            charge(1000 + len(rows) * (0.05 + len(values) / 100))
            some = _reweighted(rows, suited, residuals) if curve.is_bounded else None
            at = linearise(curve, some or rows[:: len(rows) // QUICK_ROWS + 1], values)
            free = (at.lengths > 0) & ~held_by_bounds(curve, at)
            if not free.any():
                return values, suited, True
            step, units = np.zeros(len(values)), free / np.maximum(at.lengths, TINY)
            try:
                step[free], suited, left = self._linear_fit(rows, values, residuals, units)
            except InputError:
                break
            cost = _cost(suited, residuals)
            predicted = cost - _cost(suited, left)
            for _, there in zip(budget.rounds(3), shortened(curve, values, step, 12), strict=False):
                if _cost(suited, left := curve.residuals(there, rows)) <= cost * (1 + SUM_ROUNDING / 10):
                    values, residuals = there, left
                    break
            rounding, slight = (
                _cost(suited, np.full(len(rows), n * _resolution(rows))) for n in (1, _SLIGHT)
            )
            if cost - _cost(suited, residuals) <= SUM_ROUNDING * cost + rounding:
                return values, suited, predicted <= _CONVERGED * cost + slight
        return values, suited, predicted <= _CONVERGED_AT_LAST * cost

    def _linear_fit(
        self, rows: Rows, values: Array, residuals: Array, units: Array
    ) -> tuple[Array, Loss, Array]:
        """The step in the parameters that have `units`, the suited loss, and the residuals to be expected."""
        free = units > 0
        slopes = np.empty((len(rows), free.sum()))
        for at in blocks(len(rows), self.curve.block):
            part = self.curve.over(values, rows[at], slopes=True)[free] * units[free, None]
            slopes[at] = rows[at].weighted(finite(part)).T
        slopes.flags.writeable = False  # Which spares a copy.
        line = Regression(slopes, residuals, intercept=False, loss=self.loss, most_work=work_left()).solve()
        return line.coefficients * units[free], line.loss, residuals - slopes @ line.coefficients


def _cost(loss: Loss, residuals: Array) -> float:
    return float(np.nan_to_num(loss.value(-residuals, np.zeros(1)).sum(), nan=np.inf))


def _reweighted(rows: Rows, loss: Loss, residuals: Array) -> Rows:
    """With the weights ℓ′(r)/r, under which squared error pulls on each row as this loss does."""
    sizes = np.maximum(np.abs(residuals), _LEAST_MISS * robust_spread(residuals) + _resolution(rows))
    misses = np.copysign(sizes, -residuals)  # A quantile's cost differs on the two sides.
    weights = loss.slope(misses, np.zeros(1)) / misses
    return rows.reweighted(np.sqrt(weights / weights.max()))


def _resolution(rows: Rows) -> float:
    return float(_RESOLUTION * rows.spread / np.sqrt(len(rows)))


def _exact_rows(residuals: Array, rows: Rows) -> int:
    """How many the curve passes through."""
    return int(np.sum(np.abs(residuals) < _ON_THE_CURVE * _resolution(rows)))
