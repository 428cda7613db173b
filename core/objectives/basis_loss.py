"""What every loss on a basis shares: its penalties, and its gradient on a batch of rows."""

import numpy as np

from ..lazy import lazy
from ..losses import Loss, error_bar_factors
from ..models.basis import BasisModel
from ..numerics.arrays import Array, Indices, blocks
from .base import Objective

_CACHED_CELLS = 250_000
_BATCH_CELLS = 1_000_000
"""The most numbers that a batch holds at a time, however many runs share it."""


class BasisLoss(Objective):
    """The rows' costs, summed or averaged, + ridge/2 |w|² + lasso |w|₁ over the penalised weights."""

    def __init__(
        self, model: BasisModel, row_loss: Loss, y: Array, average: bool, ridge: float, lasso: float
    ) -> None:
        self.model, self.design, self.row_loss = model, model.design, row_loss
        self.average, self.ridge, self.lasso = average, ridge, lasso
        self.size, self.rows, self.labels = model.size, self.design.rows, model.labels
        self.row_weight = 1 / self.rows if average else 1.0
        self.penalised = self.design.penalised
        self.l1 = lasso * self.penalised
        trust, self._y = self.design.trust, y
        self.stretch, self.weight = (None, None) if trust is None else error_bar_factors(row_loss, trust)

    @lazy
    def y(self) -> Array:
        """Measured in error bars, as `matrix` is."""
        return self._y if self.stretch is None else self._y * self.stretch

    def matrix(self, rows: slice | Indices) -> Array:
        """Shape (rows, weights)."""
        phi = self.model.matrix(self.design.x[rows])
        return phi if self.stretch is None else phi * self.stretch[rows, None]

    def batch_gradient(self, w: Array, rows: Indices) -> Array:
        pull = np.zeros_like(w)
        for part in blocks(len(rows), max(_BATCH_CELLS // (w.size // self.size + 4 * self.size), 1)):
            some = rows[part]
            phi = self.matrix(some) if self._all_rows is None else self._all_rows[some]
            slopes = self.row_loss.slope(w @ phi.T, self.y[some])
            pull = pull + (slopes if self.weight is None else slopes * self.weight[some]) @ phi
        pull = pull / len(rows) if self.average else pull
        return pull + self.batch_share(rows) * self.ridge * self.penalised * w if self.ridge else pull

    @lazy
    def _all_rows(self) -> Array | None:
        return self.matrix(slice(None)) if self._keeps_rows else None

    @property
    def _keeps_rows(self) -> bool:
        return self.rows * self.size <= _CACHED_CELLS

    def batch_work(self, points: int, batch_size: int) -> float:
        cells = batch_size * self.size
        fetching = cells / 300 if self._keeps_rows else 25 + 2 * self.size + cells / 70
        return 7 + fetching + points * (self.size / 250 + cells / 2000) + (points - 1) * batch_size / 500

    def batch_share(self, rows: Indices | None) -> float:
        return 1.0 if rows is None or self.average else len(rows) / self.rows

    def steepest_batch(self, w: Array, steepest: float, batch_size: int, bend: float = 1.0) -> float:
        """No batch is steeper than its steepest rows, nor than all the rows together.

        `bend` is the curvature of one row's cost.
        """
        whole, row = steepest / self.row_weight, bend * self._steepest_row
        if self.average:
            return min(row + self.ridge, whole / (self.rows % batch_size or batch_size))
        return min(batch_size * (row + self.ridge / self.rows), whole)

    @lazy
    def _steepest_row(self) -> float:
        weight = np.ones(self.rows) if self.weight is None else self.weight
        return max(float(((self.matrix(at) ** 2).sum(axis=1) * weight[at]).max()) for at in blocks(self.rows))
