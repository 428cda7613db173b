"""Any loss on a basis, summed row by row."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import Array, Indices, blocks
from ..solvers.reweighting import chord
from .basis_loss import BasisLoss
from .rows import Rows

_STACK_CELLS = 16_000
"""Outputs worked on at a time. More would leave the processor's cache."""
SKETCH_ROWS = 400


class SummedLoss(BasisLoss):
    _latest: tuple[bytes, Any] = b"", None
    """A run's start, and each stretch of its steps, is asked about several times in a row."""

    @lazy
    def table(self) -> Rows:
        return Rows(lambda rows: np.ascontiguousarray(self.matrix(rows).T), self.size, self.y, self.weight)

    def _over_rows(self, w: Array, total: Array, part: Callable[[Array, slice, Array], Array]) -> Array:
        """Adds `part(outputs, rows, columns)` to the row of `total` that belongs to each point of `w`."""
        points = w.reshape(-1, self.size)
        for rows, columns in self.table.blocks():
            for some in blocks(len(points), max(_STACK_CELLS // columns.shape[1], 1)):
                total[some] += part(points[some] @ columns, rows, columns)
        return total.reshape(w.shape[:-1] + total.shape[1:]) * self.row_weight

    def loss(self, w: Array) -> Any:
        w = np.asarray(w, dtype=np.float64)
        asked, losses = self._latest
        if asked != w.tobytes() or not w.size:
            losses = self._losses(w)
            self._latest = w.tobytes(), losses
        return np.array(losses).reshape(w.shape[:-1])[()]

    def _losses(self, w: Array) -> Any:
        table = self.table

        def costs(outputs: Array, rows: slice, _: Array) -> Array:
            return np.asarray(table.weighted(self.row_loss.value(outputs, table.y[rows]), rows).sum(axis=-1))

        total = self._over_rows(w, np.zeros(w.size // self.size), costs)
        if self.ridge:
            total = total + self.ridge / 2 * (w * w) @ self.penalised
        return total + np.abs(w) @ self.l1 if self.lasso else total

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        table, w = self.table, np.asarray(w, dtype=np.float64)
        if rows is not None:
            return self.batch_gradient(w, rows)

        def pulls(outputs: Array, rows: slice, columns: Array) -> Array:
            return table.weighted(self.row_loss.slope(outputs, table.y[rows]), rows) @ columns.T

        if w.ndim == 1:  # The path of every step of a run, so it is kept short.
            total = sum(pulls(w @ columns, at, columns) for at, columns in table.blocks()) * self.row_weight
        else:
            total = self._over_rows(w, np.zeros((w.size // self.size, self.size)), pulls)
        return np.asarray(total + self.ridge * self.penalised * w if self.ridge else total)

    def hessian(self, w: Array) -> Array:
        return self._curved(w, self.row_loss.curvature)

    def gauss_newton(self, w: Array) -> Array:
        return self._curved(w, partial(chord, self.row_loss))

    def _curved(self, w: Array, curvature: Callable[[Array, Array], Array]) -> Array:
        table, total = self.table, np.zeros((self.size, self.size))
        for rows, columns in table.blocks():
            bends = table.weighted(curvature(w @ columns, table.y[rows]), rows)
            if bends.any():
                total += (columns * bends) @ columns.T
        return total * self.row_weight + np.diag(self.ridge * self.penalised)

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        """With lasso's slope. On its corner, that is whichever of its slopes leaves the least."""
        slope = float((self.gradient(w) + self.l1 * np.sign(w)) @ d)
        corner = float((self.l1 * (w == 0)) @ np.abs(d))
        return float(self.loss(w)), slope - min(max(slope, -corner), corner)

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        each = 0.003 if self.row_loss.of_residual else 0.007
        if batch_size is not None:
            return self.batch_work(points, batch_size) + 5 + points * batch_size * each
        making = 0 if self.table.kept else self.rows * self.size * (0.012 + self.size / 8000)
        return 12 + making + points * self.rows * (each + self.size / 4000)

    @property
    def search_work(self) -> float:
        # A corner can only be found by halving, but very many of them blend into a curve.
        passes = 80 if self.lasso or (self.row_loss.cornered and self.rows < 50_000) else 8
        return (passes + self.size / 6) * self.effort

    def creases(self) -> tuple[Array, Array]:
        return (self.matrix(slice(None)), self.y) if self.row_loss.cornered else super().creases()


class SketchedLoss(SummedLoss):
    """A sample of the rows, tilted so that it has the height and slope of them all at `centre`."""

    def __init__(self, whole: SummedLoss, centre: Array) -> None:
        vars(self).update(vars(whole))
        self.table, self._latest = whole.table.sample(SKETCH_ROWS), SummedLoss._latest
        self._centre = centre
        self._tilt = whole.gradient(centre) - super().gradient(centre)
        self._lift = whole.loss(centre) - super().loss(centre)

    def loss(self, w: Array) -> Any:
        return super().loss(w) + self._lift + (w - self._centre) @ self._tilt

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        return super().gradient(w, rows) + (self._tilt if rows is None else 0)
