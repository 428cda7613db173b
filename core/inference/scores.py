"""One number for how far predictions miss, in units that a person can read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..losses import Absolute, Logistic, Loss, Squared
from ..numerics.arrays import Array
from .estimate import Estimate


@dataclass(frozen=True)
class Score:
    """A mean of `loss` over rows, weighted by their error bars as that loss weights them."""

    name: str
    loss: Loss

    def weights(self, trust: Array | None, rows: int) -> Array:
        if trust is None:
            return np.ones(rows)
        return trust if self.loss.cornered else trust**2

    @np.errstate(all="ignore")
    def shown(self, mean_loss: Array | float) -> Array:
        """Squares are taken back to the units of y."""
        return np.asarray(np.sqrt(2 * mean_loss) if self.loss.quadratic else mean_loss)

    @np.errstate(all="ignore")
    def of_outputs(self, outputs: Array, y: Array, trust: Array | None) -> float:
        return float(self.shown(np.average(self.loss.value(outputs, y), weights=self.weights(trust, len(y)))))

    def of(self, fit: Estimate) -> float:
        if self.loss.quadratic:  # Known without reading the rows.
            return math.sqrt(fit.sse / fit.rows) * fit.unit
        return self.of_outputs(fit.outputs, fit.y, fit.trust)


ROOT_MEAN_SQUARE = Score("RMSE", Squared())
MEAN_ABSOLUTE = Score("mean absolute error", Absolute())
LOG_LOSS = Score("log loss", Logistic())


def score_for(losses: Iterable[Loss]) -> Score:
    """One that is fair to all of them. Squares would hand back to outliers the say that a loss took away."""
    losses = list(losses)
    if any(loss.classifies for loss in losses):
        return LOG_LOSS
    return ROOT_MEAN_SQUARE if all(loss.quadratic for loss in losses) else MEAN_ABSOLUTE
