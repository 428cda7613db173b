"""The loss of a typed formula on points."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import ALLOWED
from ..lazy import lazy
from ..losses import Loss
from ..models.curve import named, stacked
from ..models.formula import FormulaModel
from ..numerics.arrays import Array, Indices, blocks, finite, length
from ..solvers.search import rows as search
from .summed_loss import Rows, SummedLoss


class FormulaLoss(SummedLoss):
    """`whole` is the loss as a multiple of the mean over the rows."""

    curved = True

    def __init__(
        self,
        formula: str,
        model: FormulaModel,
        data: search.Rows,
        row_loss: Loss,
        average: bool,
        whole: float,
    ) -> None:
        super().__init__(model, row_loss, len(data), whole / len(data), average)
        self.formula, self.model, self.curve, self.data, self.whole = formula, model, model.curve, data, whole
        self.stretch, self.weight = row_loss.row_factors(data.root)
        self.y, self.has_bounds = self._stretched(data.y, slice(None)), self.curve.is_bounded
        self.low, self.high = self.curve.low / model.scales, self.curve.high / model.scales
        self.block = self.most_outputs = self.curve.block

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        values = points * (batch_size or self.rows)
        return 14 + values / 100 + self.curve.work(values) + (25 + values / 40 if self.row_loss.link else 0)

    @np.errstate(all="ignore")
    def total(self, part: Callable[[Array, Rows], Any], w: Array, batch: Indices | None = None) -> Any:
        return super().total(part, w, batch)

    def _stretched(self, values: Array, rows: Rows) -> Array:
        return values if self.stretch is None else values * self.stretch[rows]

    def _inputs(self, rows: Rows) -> tuple[dict[str, Array], int]:
        if isinstance(rows, slice) and rows == slice(0, self.rows):
            return self.data.inputs, self.rows
        return {name: x[rows] for name, x in self.data.inputs.items()}, len(self.y[rows])

    def output(self, w: Array, rows: Rows) -> Array:
        return self._stretched(self.curve.at(self.model.parameters(w), *self._inputs(rows)), rows)

    def linearised(self, w: Array, rows: Rows) -> tuple[Array, Array]:
        """The Jacobian is in the parameters. It is scaled to the weights later, where that costs least."""
        table = self._stretched(self.curve.with_slopes(self.model.parameters(w), *self._inputs(rows)), rows)
        return table[..., 0, :], table[..., 1:, :]

    def chained(self, jacobian: Array, slopes: Array) -> Array:
        total = np.vecdot(jacobian, slopes[..., None, :])
        if math.isnan(total.sum()):  # An infinite slope at a row that does not pull.
            total = np.vecdot(np.where(slopes[..., None, :] == 0, 0, jacobian), slopes[..., None, :])
        return np.asarray(total * self.model.scales)

    def outer(self, jacobian: Array, curvatures: Array, rows: Rows) -> Array:
        return super().outer(jacobian * self.model.scales[:, None], curvatures, rows)

    def second_order(self, w: Array, rows: Rows, slopes: Array) -> Array:
        (pairs, program), scales = self.curve.second_derivatives, self.model.scales
        second = stacked(
            program(self._inputs(rows)[0] | named(self.labels, self.model.parameters(w))), slopes.shape
        )
        second *= self._stretched(slopes, rows)[..., None, :]
        second[np.isnan(second)] = 0
        each = np.zeros((*slopes.shape[:-1], self.size, self.size, slopes.shape[-1]))
        for at, (j, k) in enumerate(pairs):
            each[..., j, k, :] = each[..., k, j, :] = second[..., at, :]
        return each * scales[:, None, None] * scales[:, None]

    @lazy
    def _hessian_block(self) -> int:
        return min(8192, 2_000_000 // (len(self.curve.second_derivatives[1].operations) + 4 * self.size**2))

    def block_for(self, part: Callable[[Array, Rows], Any]) -> tuple[int, int]:
        return (self._hessian_block,) * 2 if part == self.summed_curvatures else super().block_for(part)

    def typical_curvature(self, miss: float) -> float:
        """That of a parabola that stands in for one row's cost, for misses of about this size."""
        if not self.row_loss.link:
            return float(self.row_loss.irls_weights(np.array([miss]), np.zeros(1))[0])
        middle = np.average(self.y, weights=self.weight, keepdims=True)
        return float(self.row_loss.irls_weights(middle, middle)[0])

    def written(self, w: Array) -> str:
        return super().written(self.model.parameters(w))

    @np.errstate(all="ignore")
    def undefined_at(self, w: Array) -> str:
        outputs = self.curve.over(self.model.parameters(w), self.data)
        fine, fault = np.abs(outputs) < 1e140, "undefined or too large"
        if fine.all() and self.row_loss.link:
            fine, fault = np.isfinite(self.row_loss.linked(outputs)[0]), "outside the range of a mean of y"
        return f"{self.formula} is {fault} at {self.data.place(int(fine.argmin()))} when {self.written(w)}."

    @np.errstate(all="ignore")
    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """A batch holds the steepest row at worst, and ordinary rows beside it."""

        def steepest_row(w: Array, rows: Indices) -> float:
            (output, jacobian), y = self.linearised(w, rows), self.y[rows]
            jacobian = jacobian * self.model.scales[:, None]
            each = jacobian * (jacobian * self.weighted(self.row_loss.curvature(output, y), rows))[:, None]
            each += self.second_order(w, rows, self.weighted(self.row_loss.slope(output, y), rows))
            return float(length(finite(each).reshape(self.size**2, -1), 0).max())

        stride = int(self.work() * self.size / (ALLOWED["start"] / 7)) + 1
        some = np.arange(0, self.rows, stride)
        row = max(
            steepest_row(point, some[at]) for point in w for at in blocks(len(some), self._hessian_block)
        )
        if self.average:
            return steepest + row / (self.rows % batch_size or batch_size)
        return steepest * batch_size / self.rows + row * self.row_weight
