"""Fisher scoring: IRLS for a formula that is the mean of y, under a negative log-likelihood."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from ...budget import Budget, charge
from ...errors import InputError
from ...losses import Loss
from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array
from .polish import QUICK_ROWS, SUM_ROUNDING, linearise, polish, shortened, step_from
from .projection import TIE

_LEAST_VARIANCE = 1e-12
"""Of Pearson residuals, so that an exact fit can settle too."""
_LINK_WORK = 0.055
"""Of one row's deviance and slope."""
_SETTLED, _LAST_DIGITS = 1e-6, 1e-18
"""Of a squared step in standard errors: below the first it is at a minimum, and at the second it stops."""


@dataclass(frozen=True)
class FisherScoring:
    """It answers to the same calls as `Robust`."""

    curve: Curve
    loss: Loss
    most_rows = sys.maxsize

    def tempered(self, rows: Rows, shrinkage: float = 0.3) -> Rows:
        """y, moved this share of the way to its mean and so off the ends of its range, over its variance."""
        y = rows.y + shrinkage * (rows.y.mean() - rows.y)
        return replace(rows, y=y).reweighted(np.sqrt(self.loss.irls_weights(y, y)))

    def best_of(self, pool: Rows, starts: list[Array], budget: Budget) -> Array:
        fits = [self._steps(pool, values, 15, budget.share(0.2))[0] for values in starts]
        return min(fits, key=lambda each: self._deviance(pool, self.curve.over(each, pool)))

    def finished(self, rows: Rows, near: Array, hurried: bool, budget: Budget) -> tuple[Array, Loss, bool]:
        return self._steps(rows, near, 3 if hurried else 200, budget)

    def working_rows(self, rows: Rows, means: Array) -> Rows:
        """Rows whose squared error has this loss's slope, and its expected curvature W: y = μ − ℓ′/W.

        A count far above a tiny mean has far more curvature than expected. A share of it bounds the residual.
        """
        weights = np.fmax(self.loss.irls_weights(means, rows.y), self.loss.curvature(means, rows.y) / 100)
        return replace(rows, y=means - self.loss.slope(means, rows.y) / weights).reweighted(np.sqrt(weights))

    def _deviance(self, rows: Rows, means: Array) -> float:
        each = rows.weighted(rows.weighted(self.loss.deviance(means, rows.y)))
        return float(np.nan_to_num(each.sum(), nan=np.inf))

    def _in_range(self, rows: Rows, values: Array, budget: Budget) -> Array:
        """Values near these at which the curve is a possible mean. Rows where it is not are weighted up."""
        inner = self.tempered(rows, 0.01)
        for _ in budget.rounds(2, 20):
            outside = ~np.isfinite(self.loss.value(self.curve.over(values, rows), rows.y))
            if not outside.any():
                return values
            inner = inner.reweighted(np.where(outside, 3.0, 1.0))
            values = polish(self.curve, inner, values, 6, budget).at.values
        raise InputError(
            f"This loss needs a curve whose values are {self.loss.link_function.span}, and none was found: "
            f"see {rows.place(int(outside.argmax()))}. Change the formula, or leave that point out."
        )

    def _steps(self, rows: Rows, values: Array, steps: int, budget: Budget) -> tuple[Array, Loss, bool]:
        """Gauss-Newton's steps on the `working_rows`, shortened until the deviance falls."""
        curve, loss = self.curve, self.loss
        # Without this step there is no fit at all, so no ceiling holds it.
        values = self._in_range(rows, values, Budget.of("search"))
        means, last = curve.over(values, rows), np.inf
        deviance = self._deviance(rows, means)
        for _ in budget.rounds(6, steps):
            charge(100 + _LINK_WORK * 2 * len(rows))
            at = linearise(curve, self.working_rows(rows, means), values, len(rows) > QUICK_ROWS)
            (whole, decrease), variance = step_from(curve, at), min(at.sse / len(rows), 1) + _LEAST_VARIANCE
            rounding = SUM_ROUNDING * (deviance + len(rows) * rows.y.mean())
            if decrease <= _LAST_DIGITS * variance or last <= decrease <= rounding:
                break
            pulls = rows.weighted(loss.slope(means, rows.y))
            for _, there in zip(budget.rounds(3), shortened(curve, values, whole, 8, at), strict=False):
                charge(100 + _LINK_WORK * len(rows))
                moved = curve.over(there, rows)
                if (lower := self._deviance(rows, moved)) > deviance + rounding:
                    continue
                # A step may lower the deviance and yet pass so far over the bottom that the next comes back.
                move = rows.weighted(moved - means)
                if rows.weighted(loss.slope(moved, rows.y)) @ move <= abs(pulls @ move) / 2 + rounding * TIE:
                    values, means, deviance, last = there, moved, lower, decrease
                    break
            else:
                break
        return values, loss, decrease <= _SETTLED * variance
