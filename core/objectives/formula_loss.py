"""The loss of a typed formula on points."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import ALLOWED, charge
from ..formula.program import stacked
from ..lazy import lazy
from ..losses import Loss
from ..models.formula import FormulaModel
from ..models.rows import Rows
from ..numerics.arrays import Array, Indices, blocks, finite, length
from .summed_loss import RowIndex, SummedLoss


class FormulaLoss(SummedLoss):
    """`whole` is the loss as a multiple of the mean over the rows."""

    curved = True

    def __init__(
        self,
        formula: str,
        model: FormulaModel,
        data: Rows,
        row_loss: Loss,
        average: bool,
        whole: float,
    ) -> None:
        super().__init__(model, row_loss, len(data), whole / len(data), average)
        self.formula, self.model, self.curve, self.data, self.whole = formula, model, model.curve, data, whole
        self.stretch, self.weight = row_loss.row_factors(data.root)
        self.y = self.stretched(data.y, slice(None))
        self.block = self.most_outputs = self.curve.block

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        values = points * (batch_size or self.rows)
        return 14 + values / 100 + self.curve.work(values) + (25 + values / 15 if self.row_loss.link else 0)

    @np.errstate(all="ignore")
    def total(self, part: Callable[[Array, RowIndex], Any], w: Array, batch: Indices | None = None) -> Any:
        return super().total(part, w, batch)

    def _inputs(self, rows: RowIndex) -> tuple[dict[str, Array], int]:
        if self.is_whole(rows):
            return self.data.inputs, self.rows
        return {name: x[rows] for name, x in self.data.inputs.items()}, len(self.y[rows])

    def output(self, w: Array, rows: RowIndex) -> Array:
        return self.stretched(self.curve.at(self.model.parameters(w), *self._inputs(rows)), rows)

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        """The Jacobian is in the parameters. It is scaled to the weights later, where that costs least."""
        table = self.stretched(self.curve.with_slopes(self.model.parameters(w), *self._inputs(rows)), rows)
        return table[..., 0, :], table[..., 1:, :]

    def chained(self, jacobian: Array, slopes: Array) -> Array:
        total: Array = np.vecdot(jacobian, slopes[..., None, :])
        if math.isnan(total.sum()):  # An infinite slope at a row that does not pull.
            total = np.vecdot(np.where(slopes[..., None, :] == 0, 0, jacobian), slopes[..., None, :])
        return total * self.model.scales if self.model.standardized else total

    def _scaled(self, jacobian: Array) -> Array:
        return jacobian * self.model.scales[:, None] if self.model.standardized else jacobian

    def outer(self, jacobian: Array, curvatures: Array, rows: RowIndex) -> Array:
        return super().outer(self._scaled(jacobian), curvatures, rows)

    def second_order(self, w: Array, rows: RowIndex, slopes: Array) -> Array:
        return self._as_matrices(self._second_terms(w, rows, slopes).sum(axis=-1, keepdims=True))[..., 0]

    def _second_terms(self, w: Array, rows: RowIndex, slopes: Array) -> Array:
        """Each row's slope times those second derivatives of its output that are not always 0."""
        variables = self.curve.variables(self.model.parameters(w), self._inputs(rows)[0])
        second = stacked(self.curve.second_derivatives[1](variables), slopes.shape)
        second *= self.stretched(slopes, rows)[..., None, :]
        second[np.isnan(second)] = 0
        charge(second.size / 400)
        return second

    def _as_matrices(self, terms: Array) -> Array:
        """Shape ([points], weights, weights, rows)."""
        each = terms.take(self.curve.second_derivatives[0], axis=-2)
        charge(20 + each.size / 200)
        return self._scaled(each * self.model.scales[:, None, None]) if self.model.standardized else each

    @lazy
    def _hessian_block(self) -> int:
        return min(8192, 2_000_000 // (len(self.curve.second_derivatives[1].operations) + 4 * self.size**2))

    def block_for(self, part: Callable[[Array, RowIndex], Any]) -> tuple[int, int]:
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
        def steepest_row(w: Array, rows: Indices) -> float:
            (output, jacobian), y = self.linearised(w, rows), self.y[rows]
            jacobian = self._scaled(jacobian)
            each = jacobian * (jacobian * self.weighted(self.row_loss.curvature(output, y), rows))[:, None]
            slopes = self.weighted(self.row_loss.slope(output, y), rows)
            each += self._as_matrices(self._second_terms(w, rows, slopes))
            return float(length(finite(each).reshape(self.size**2, -1), 0).max())

        stride = int(self.work() * self.size / (ALLOWED["start"] / 7)) + 1
        some = np.arange(0, self.rows, stride)
        row = max(
            steepest_row(point, some[at]) for point in w for at in blocks(len(some), self._hessian_block)
        )
        return self.with_steepest_row(steepest, row, batch_size)
