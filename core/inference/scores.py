"""One number for how far predictions miss, in units that a person can read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..data import Data
from ..losses import Absolute, Loss, Squared
from ..numerics.arrays import Array
from ..objectives.on_mean import on_mean
from .estimate import Estimate


@dataclass(frozen=True)
class Score:
    """The mean over rows of a loss's `score`. It can judge a fit that was made under another loss."""

    name: str
    loss: Loss = field(compare=False)

    def weights(self, data: Data) -> Array:
        """1/σ for absolute errors, and otherwise 1/σ² or the totals."""
        return data.weighted(np.ones(len(data))) if self == MEAN_ABSOLUTE else data.weights

    def each_row(self, loss: Loss, outputs: Array, y: Array) -> Array:
        """For the outputs of a model that was fitted under `loss`."""
        if loss.score_name == self.name:
            return loss.score(outputs, y)
        return on_mean(self.loss).score(loss.predict(outputs), y)

    @np.errstate(all="ignore")
    def shown(self, mean: Array | float) -> Array:
        return np.asarray(self.loss.shown_score(mean))

    @np.errstate(all="ignore")
    def of(self, fit: Estimate, data: Data | None = None) -> float:
        """On the rows that were fitted, or on other `data`."""
        if data is None and self == ROOT_MEAN_SQUARE:  # Known without reading the rows.
            return math.sqrt(fit.sse / fit.rows) * fit.data.unit
        outputs, data = (
            (fit.outputs, fit.data) if data is None else (fit.model.predict(fit.working, data.x), data)
        )
        return float(
            self.shown(np.average(self.each_row(fit.loss, outputs, data.y), weights=self.weights(data)))
        )


def score_for(losses: Iterable[Loss]) -> Score:
    """The score that they share or, failing that, one that is fair to all of them."""
    scores = {Score(loss.score_name, loss.family) for loss in losses}
    return scores.pop() if len(scores) == 1 else MEAN_ABSOLUTE


ROOT_MEAN_SQUARE, MEAN_ABSOLUTE = score_for([Squared()]), score_for([Absolute()])
