"""Squared error on a basis, worked out from the triangle so that a full step never reads the rows."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import Array, Indices, blocks, length, triangle_of
from ..objective import Objective
from .basis_model import BasisModel

_CACHED_CELLS = 250_000


class TriangleLoss(Objective):
    """½ Σ r² (divided by n if `average`) + ridge/2 |w|² + lasso |w|₁, with the intercept unpenalised."""

    quadratic = True

    def __init__(self, model: BasisModel, average: bool, ridge: float, lasso: float) -> None:
        self.model, self.design = model, model.design
        self.average, self.ridge, self.lasso = average, ridge, lasso
        self.size, self.rows, self.labels = model.size, self.design.rows, model.labels
        self.row_weight = 1 / self.rows if average else 1.0
        self.penalised = (np.arange(self.size) >= self.design.first).astype(np.float64)
        self.l1 = lasso * self.penalised

    @lazy
    def bowl(self) -> tuple[Array, Array, float]:
        """a, b and c such that the loss without lasso is ½|a w − b|² + c, with a square."""
        design, root = self.design, self.row_weight**0.5
        a, b = design.triangle.r @ self.model.to_working * root, design.target * root
        floor = (design.triangle.rest * root) ** 2 / 2
        if not np.abs(a).max() < 1e150:
            raise InputError("In these units the loss is too steep for a computer's numbers. Standardize x.")
        if not self.ridge:
            return a, b, floor
        penalty = np.diag(np.append(self.ridge**0.5 * self.penalised, 0))
        r = sorted_triangle(np.vstack([np.column_stack([a, b]), penalty]))
        return r[:-1, :-1], r[:-1, -1], floor + float(r[-1, -1]) ** 2 / 2

    def loss(self, w: Array) -> Any:
        a, b, floor = self.bowl
        miss = w @ a.T - b
        return (miss * miss).sum(axis=-1) / 2 + floor + (np.abs(w) @ self.l1 if self.lasso else 0)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        if rows is None:
            a, b, _ = self.bowl
            return (w @ a.T - b) @ a
        phi = self.model.matrix(self.design.x[rows]) if self._all_rows is None else self._all_rows[rows]
        pull = (w @ phi.T - self.design.y[rows]) @ phi
        pull = pull / len(rows) if self.average else pull
        return pull + self.batch_share(rows) * self.ridge * self.penalised * w if self.ridge else pull

    @lazy
    def _all_rows(self) -> Array | None:
        return self.model.matrix(self.design.x) if self._keeps_rows else None

    @property
    def _keeps_rows(self) -> bool:
        return self.rows * self.size <= _CACHED_CELLS

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        if batch_size is None:
            return 3 + points * self.size * (0.004 + self.size / 4000)
        cells = batch_size * self.size
        fetching = cells / 300 if self._keeps_rows else 25 + 2 * self.size + cells / 70
        return 7 + fetching + points * (self.size / 250 + cells / 2000)

    def batch_share(self, rows: Indices | None) -> float:
        return 1.0 if rows is None or self.average else len(rows) / self.rows

    def hessian(self, w: Array) -> Array:
        a = self.bowl[0]
        return a.T @ a

    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """No batch is steeper than its steepest rows, nor than all the rows together."""
        whole = steepest / self.row_weight
        if self.average:
            return min(self._steepest_row + self.ridge, whole / (self.rows % batch_size or batch_size))
        return min(batch_size * (self._steepest_row + self.ridge / self.rows), whole)

    @lazy
    def _steepest_row(self) -> float:
        return max(
            float((self.model.matrix(self.design.x[rows]) ** 2).sum(axis=1).max())
            for rows in blocks(self.rows)
        )


def sorted_triangle(stacked: Array) -> Array:
    """The heaviest rows go first, which keeps QR accurate when a penalty dwarfs the data, or the reverse."""
    return triangle_of(stacked[np.argsort(-length(stacked[:, :-1]), kind="stable")])
