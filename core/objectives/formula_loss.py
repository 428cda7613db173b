"""The loss of a typed formula on points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..lazy import lazy
from ..losses import Loss
from ..models.curve import named, stacked
from ..models.formula import FormulaModel
from ..numerics.arrays import Array, Indices, blocks, finite, length
from ..solvers.reweighting import chord
from ..solvers.search.rows import Rows
from .base import Objective

_Sum = Callable[[Array, Rows], Any]
"""From parameters and a block of rows to a sum over those rows."""


class FormulaLoss(Objective):
    """`whole` is the loss as a multiple of the mean over the rows. A row's root stretches its residual.

    Beyond a bound the loss is that on the bound, and only a slope that leads back is felt.
    """

    def __init__(
        self, formula: str, model: FormulaModel, data: Rows, row_loss: Loss, average: bool, whole: float
    ) -> None:
        self.formula, self.model, self.curve, self.data = formula, model, model.curve, data
        self.labels, self.size, self.rows, self.l1 = model.labels, model.size, len(data), np.zeros(model.size)
        self.row_loss, self.average, self.whole = row_loss, average, whole

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        values = points * (batch_size or self.rows)
        return 14 + values / 100 + self.curve.work(values)

    @np.errstate(all="ignore")
    def _total(self, part: _Sum, w: Array, batch: Indices | None = None, block: int = 0) -> Any:
        data, block = self.data if batch is None else self.data[batch], block or self.curve.block
        weight = self.whole / self.rows if batch is None or not self.average else 1 / len(batch)

        def total(values: Array) -> Any:
            if len(data) <= block:
                return part(values, data)
            return sum(part(values, data[at]) for at in blocks(len(data), block))

        values = self.model.parameters(w)
        if w.ndim == 1:
            return total(values) * weight
        flat = values.reshape(-1, self.size)
        some = blocks(max(len(flat), 1), max(block // len(data), 1))
        totals = np.concatenate([total(flat[at]) for at in some]) * weight
        return totals.reshape(*w.shape[:-1], *totals.shape[1:])

    def _costs(self, values: Array, rows: Rows) -> Any:
        fitted = self.curve.at(values, rows.inputs, len(rows))
        return self.row_loss.value(rows.weighted(fitted), rows.weighted(rows.y)).sum(axis=-1)

    def _linearised(self, values: Array, rows: Rows) -> tuple[Array, Array, Array]:
        """Stretched: the outputs, y, and the slopes of the outputs in the parameters."""
        table = rows.weighted(self.curve.with_slopes(values, rows.inputs, len(rows)))
        return table[..., 0, :], rows.weighted(rows.y), table[..., 1:, :]

    def _pulls(self, values: Array, rows: Rows) -> Any:
        output, y, slopes = self._linearised(values, rows)
        pull = self.row_loss.slope(output, y)[..., None, :]
        total = np.vecdot(slopes, pull)
        if np.isnan(total).any():  # An infinite slope at a row that does not pull.
            total = np.vecdot(np.where(pull == 0, 0, slopes), pull)
        return total

    def _row_bends(self, values: Array, rows: Rows) -> Array:
        """Each row's own Hessian, with the rows last."""
        output, y, slopes = self._linearised(values, rows)
        bends = (
            slopes[..., None, :, :]
            * (slopes * self.row_loss.curvature(output, y)[..., None, :])[..., None, :]
        )
        pairs, program = self.curve.second_derivatives
        second = stacked(program(rows.inputs | named(self.labels, values)), output.shape)
        second *= rows.weighted(self.row_loss.slope(output, y))[..., None, :]
        second[np.isnan(second)] = 0
        for at, (j, k) in enumerate(pairs):
            bends[..., k, j, :] = bends[..., j, k, :] = bends[..., j, k, :] + second[..., at, :]
        return np.asarray(bends * self.model.scales[:, None, None] * self.model.scales[:, None])

    @lazy
    def _bend_block(self) -> int:
        return min(8192, 2_000_000 // (len(self.curve.second_derivatives[1].operations) + 4 * self.size**2))

    def loss(self, w: Array) -> Any:
        return self._total(self._costs, w)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        g = self._total(self._pulls, w, rows) * self.model.scales
        return np.where(self._held(w, g), 0, g) if self.curve.is_bounded else np.asarray(g)

    def _held(self, w: Array, g: Array) -> Any:
        values, (low, high) = w * self.model.scales, (self.curve.low, self.curve.high)
        grain = 1e-15 * np.abs(values)
        return ((values <= low + grain) & (g >= 0)) | ((values >= high - grain) & (g <= 0))

    def _without_held(self, w: Array, matrix: Array) -> Array:
        """A weight that is held by its bound keeps its own curvature, and has no part in the others'."""
        if not self.curve.is_bounded:
            return matrix
        free = ~self._held(w, self.gradient(w))
        return np.asarray(matrix * ((free[..., None] & free[..., None, :]) | np.eye(self.size, dtype=bool)))

    def hessian(self, w: Array) -> Array:
        total = self._total(lambda *at: self._row_bends(*at).sum(axis=-1), w, block=self._bend_block)
        return self._without_held(w, total)

    def gauss_newton(self, w: Array) -> Array:
        def squares(values: Array, rows: Rows) -> Any:
            output, y, slopes = self._linearised(values, rows)
            slopes = finite(slopes * self.model.scales[:, None])
            return (slopes * chord(self.row_loss, output, y)[..., None, :]) @ slopes.mT

        return self._without_held(w, self._total(squares, w))

    def confined(self, w: Array) -> Array:
        scales = self.model.scales
        return np.clip(w, self.curve.low / scales, self.curve.high / scales) if self.curve.is_bounded else w

    def written(self, w: Array) -> str:
        return super().written(self.model.parameters(w))

    @np.errstate(all="ignore")
    def undefined_at(self, w: Array) -> str:
        row = np.argmin(np.abs(self.curve.over(self.model.parameters(w), self.data)) < 1e140)
        return (
            f"{self.formula} is undefined or too large at {self.data.place(int(row))} when {self.written(w)}."
        )

    @np.errstate(all="ignore")
    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """A batch holds the steepest row at worst, and ordinary rows beside it."""
        some = self.data[:: int(self.work() * self.size / 100_000) + 1]
        row = max(
            float(length(finite(self._row_bends(values, some[at])).reshape(self.size**2, -1), 0).max())
            for values in self.model.parameters(w)
            for at in blocks(len(some), self._bend_block)
        )
        if self.average:
            return steepest + row / (self.rows % batch_size or batch_size)
        return steepest * batch_size / self.rows + row
