"""Losses on a basis: any loss row by row, and squared error from the reduced triangle."""

from typing import Any

import numpy as np

from ..data import Data
from ..errors import InputError
from ..lazy import lazy
from ..losses import Loss
from ..models.basis import BasisModel
from ..numerics.arrays import Array, Indices, blocks
from ..objectives.base import Penalty
from ..solvers.matrix import DesignMatrix
from ..solvers.penalised import ridge_triangle
from .summed_loss import RowIndex, SummedLoss

TOO_STEEP = "In these units the loss is too steep for a computer's numbers. Standardize x."
SKETCH_ROWS = 400
_BATCH_CELLS = 250_000
"""Batches are taken from a kept matrix if it has no more numbers than this."""


class BasisLoss(SummedLoss):
    """The output is w·Φ. A `sample` of the rows of Φ may stand in for the data."""

    most_outputs = 16_000
    _latest: tuple[bytes, Any] = b"", None
    """A run's start, and each stretch of its steps, is asked about several times in a row."""
    _last_block: tuple[RowIndex | None, Array] = None, np.empty(0)

    def __init__(
        self,
        data: Data,
        model: BasisModel,
        row_loss: Loss,
        penalty: Penalty,
        row_weight: float,
        average: bool,
        sample: DesignMatrix | None = None,
    ) -> None:
        self.data, self.model, self.design, self.penalty = data, model, model.design, penalty
        stretch, weight = row_loss.row_factors(data.root_weights)

        def make(rows: RowIndex) -> Array:
            columns = np.ascontiguousarray(model.matrix(data.x[rows]).T)
            return columns if stretch is None else columns * stretch[rows]

        y = data.y if stretch is None else data.y * stretch
        self.matrix = sample or DesignMatrix(make, model.size, y, weight)
        self.y, self.weight, self.block = self.matrix.y, self.matrix.weight, self.matrix.block
        super().__init__(model, row_loss, len(self.y), row_weight, average, penalty)

    @lazy
    def _whole(self) -> Array | None:
        return self.matrix.make(slice(None)) if self.rows * self.size <= _BATCH_CELLS else None

    def columns(self, rows: RowIndex) -> Array:
        """Φ at some rows. Shape (weights, rows)."""
        if isinstance(rows, slice) and self.matrix.kept:
            return self.matrix.kept_blocks[int(rows.start) // self.block][1]
        if self._whole is not None:
            return np.asarray(self._whole[:, rows])
        last = self._last_block  # Each chunk of a stack of points asks for the same rows.
        if last[0] is not rows:
            last = self._last_block = rows, self.matrix.make(rows)
        return last[1]

    def output(self, w: Array, rows: RowIndex) -> Array:
        return w @ self.columns(rows)

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        columns = self.columns(rows)
        return w @ columns, columns

    def loss(self, w: Array) -> Any:
        w = np.asarray(w, dtype=np.float64)
        asked, losses = self._latest
        if asked != w.tobytes() or not w.size:
            losses = super().loss(w)
            self._latest = w.tobytes(), losses
        return np.array(losses).reshape(w.shape[:-1])[()]

    def creases(self) -> tuple[Array, Array]:
        return (self.matrix.make(slice(None)).T, self.y) if self.row_loss.corner else super().creases()

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        each = 0.007 if self.row_loss.link else 0.003
        if batch_size is not None:
            return self._batch_work(points, batch_size) + 5 + points * batch_size * each
        making = 0 if self.matrix.kept else self.rows * self.size * (0.012 + self.size / 8000)
        return 12 + making + points * self.rows * (each + self.size / 4000)

    def _batch_work(self, points: int, batch_size: int) -> float:
        cells = batch_size * self.size
        fetching = cells / 300 if self.rows * self.size <= _BATCH_CELLS else 25 + 2 * self.size + cells / 70
        return 7 + fetching + points * (self.size / 250 + cells / 2000) + (points - 1) * batch_size / 500

    @property
    def search_work(self) -> float:
        # A corner can only be found by halving, but very many of them blend into a curve.
        passes = 80 if self.lasso or (self.row_loss.corner and self.rows < 50_000) else 8
        return 0.0 if self.quadratic else (passes + self.size / 6) * self.effort

    def steepest_batch(self, w: Array, steepest: float, batch_size: int, curvature: float = 1.0) -> float:
        """No batch is steeper than its steepest rows, nor than all the rows together.

        `curvature` is that of one row's cost.
        """
        whole, row = steepest / self.row_weight, curvature * self._steepest_row
        if self.average:
            return min(row + self.ridge, whole / (self.rows % batch_size or batch_size))
        return min(batch_size * (row * self.row_weight + self.ridge / self.rows), steepest)

    @lazy
    def _steepest_row(self) -> float:
        squares = (self.weighted((self.matrix.make(at) ** 2).sum(axis=0), at) for at in blocks(self.rows))
        return max(float(each.max()) for each in squares)


class TriangleLoss(BasisLoss):
    """Squared error. Only a batch reads the rows."""

    quadratic = True

    @property
    def unpenalised_bowl(self) -> tuple[Array, Array, float]:
        """a, b and c such that the loss is ½|a w − b|² + c, with a square."""
        design, root = self.design, self.row_weight**0.5
        a, b = design.triangle.r @ self.model.to_working * root, design.target * root
        if not np.abs(a).max() < 1e150:
            raise InputError(TOO_STEEP)
        return a, b, (design.triangle.rest * root) ** 2 / 2

    @lazy
    def bowl(self) -> tuple[Array, Array, float]:
        """The same with ridge."""
        a, b, floor = self.unpenalised_bowl
        if not self.ridge:
            return a, b, floor
        r = ridge_triangle(np.column_stack([a, b]), np.diag(self.ridge**0.5 * self.penalised))
        return r[:-1, :-1], r[:-1, -1], floor + float(r[-1, -1]) ** 2 / 2

    def loss(self, w: Array) -> Any:
        a, b, floor = self.bowl
        miss = w @ a.T - b
        return (miss * miss).sum(axis=-1) / 2 + floor + (np.abs(w) @ self.l1 if self.lasso else 0)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        if rows is not None:
            return super().gradient(w, rows)
        a, b, _ = self.bowl
        slope: Array = (w.dot(a.T) - b).dot(a)  # On so few numbers, `@` takes twice as long.
        return slope

    def hessian(self, w: Array) -> Array:
        a = self.bowl[0]
        return a.T @ a

    gauss_newton = hessian

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        if batch_size is None:
            return 3 + points * self.size * (0.004 + self.size / 4000)
        return self._batch_work(points, batch_size)


class SketchedLoss(BasisLoss):
    """A sample of the rows, tilted so that it has the height and slope of them all at `centre`."""

    def __init__(self, whole: BasisLoss, centre: Array) -> None:
        parts = whole.data, whole.model, whole.row_loss, whole.penalty, whole.row_weight, whole.average
        super().__init__(*parts, whole.matrix.sample(SKETCH_ROWS))
        self._centre, self._all_rows = centre, whole
        self._tilt = whole.gradient(centre) - super().gradient(centre)
        self._lift = whole.loss(centre) - super().loss(centre)

    def loss(self, w: Array) -> Any:
        return super().loss(w) + self._lift + (w - self._centre) @ self._tilt

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        return super().gradient(w) + self._tilt if rows is None else self._all_rows.gradient(w, rows)
