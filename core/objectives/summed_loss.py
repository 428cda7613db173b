"""The sum over rows, for any model and loss. Exported scripts copy these methods.

    L(w) = c · Σᵢ ωᵢ ℓ(ŷᵢ(w), yᵢ) + ridge/2 · Σw² + lasso · Σ|w|

c is `row_weight`. Where error bars stretch the residuals, ŷ and y are both stretched (`Loss.row_factors`).
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import charge
from ..losses import Loss
from ..models.predictor import Predictor
from ..numerics.arrays import Array, Indices, blocks, finite
from ..objectives.base import NO_PENALTY, Penalty
from .base import Objective

RowIndex = slice | Indices


class SummedLoss(Objective):
    """A subclass gives the model's `output` and Jacobian at some rows, and counts the `work`."""

    y: Array
    weight: Array | None = None
    """ω. None is 1."""
    stretch: Array | None = None
    low: Array
    high: Array
    has_bounds = False
    """Beyond a bound the loss is that on the bound, and only a slope that leads back is felt."""
    curved = False
    """Whether the output has second derivatives in the weights."""
    block: int
    """How many rows to work on at a time."""
    most_outputs: int
    """And how many outputs, for a stack of points. More would leave the processor's cache."""

    def __init__(
        self,
        model: Predictor,
        row_loss: Loss,
        rows: int,
        row_weight: float,
        average: bool,
        penalty: Penalty = NO_PENALTY,
    ) -> None:
        self.size, self.labels, self.penalised = model.size, model.labels, model.penalised
        self.row_loss, self.rows, self.row_weight, self.average = row_loss, rows, row_weight, average
        self.ridge, self.lasso, self.l1 = penalty.ridge, penalty.lasso, penalty.lasso * model.penalised
        if model.limits is not None:
            self.has_bounds, (self.low, self.high) = True, model.limits

    # The model

    @abstractmethod
    def output(self, w: Array, rows: RowIndex) -> Array:
        """Shape ([points], rows)."""

    @abstractmethod
    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        """The output, and its Jacobian J of shape ([points], weights, rows)."""

    def chained(self, jacobian: Array, slopes: Array) -> Array:
        """The chain rule: from slopes in the rows' outputs to slopes in the weights."""
        return slopes @ jacobian.T

    def second_order(self, w: Array, rows: RowIndex, slopes: Array) -> Array:
        """If `curved`: the sum of each row's slope times the Hessian of its output."""
        raise NotImplementedError

    # Sums over some rows

    def is_whole(self, rows: RowIndex) -> bool:
        return isinstance(rows, slice) and rows == slice(0, self.rows)

    def stretched(self, values: Array, rows: RowIndex) -> Array:
        if self.stretch is not None:
            return values * self.stretch[rows]
        return values

    def weighted(self, values: Array, rows: RowIndex) -> Array:
        if self.weight is not None:
            return values * self.weight[rows]
        return values

    def summed_costs(self, w: Array, rows: RowIndex) -> Any:
        return self.weighted(self.row_loss.value(self.output(w, rows), self.y[rows]), rows).sum(axis=-1)

    def summed_slopes(self, w: Array, rows: RowIndex) -> Array:
        output, jacobian = self.linearised(w, rows)
        return self.chained(jacobian, self.weighted(self.row_loss.slope(output, self.y[rows]), rows))

    def outer(self, jacobian: Array, curvatures: Array, rows: RowIndex) -> Array:
        """J·diag(ω·curvatures)·Jᵀ."""
        charge(10 + jacobian.size * (0.003 + self.size / 10_000))
        if self.curved:
            jacobian = finite(jacobian)
        return (jacobian * self.weighted(curvatures, rows)[..., None, :]) @ jacobian.mT

    def summed_curvatures(self, w: Array, rows: RowIndex) -> Array:
        output, jacobian = self.linearised(w, rows)
        matrix = self.outer(jacobian, self.row_loss.curvature(output, self.y[rows]), rows)
        if self.curved:
            slopes = self.weighted(self.row_loss.slope(output, self.y[rows]), rows)
            matrix += self.second_order(w, rows, slopes)
        return matrix

    def summed_squares(self, w: Array, rows: RowIndex) -> Array:
        output, jacobian = self.linearised(w, rows)
        return self.outer(jacobian, self.row_loss.irls_weights(output, self.y[rows]), rows)

    def total(self, part: Callable[[Array, RowIndex], Any], w: Array, batch: Indices | None = None) -> Any:
        """c · `part` over all the rows or a batch of them, a block at a time."""
        count, (block, most) = self.rows if batch is None else len(batch), self.block_for(part)
        charge(self.summing_work(w.size // self.size, count) + (0 if batch is None else 8 + count / 60))
        factor = self.row_weight if batch is None or not self.average else 1 / count
        if w.ndim == 1 and count <= block:  # The path of every step of a run, so it is kept short.
            return part(w, slice(0, count) if batch is None else batch) * factor
        points, total = w.reshape(-1, self.size), 0
        chunks = list(blocks(max(len(points), 1), max(most // min(count, block), 1)))
        for at in blocks(count, block):
            rows = at if batch is None else batch[at]
            total += part(w, rows) if w.ndim == 1 else np.concatenate([part(points[c], rows) for c in chunks])
        return (total if w.ndim == 1 else np.reshape(total, w.shape[:-1] + np.shape(total)[1:])) * factor

    def summing_work(self, points: int, rows: int) -> float:
        """Of a pass, apart from a formula or a basis, which charge for themselves."""
        each = self.size / 4000 + (0.004 if not self.row_loss.link else 0.032 if self.curved else 0.011)
        return (30 if self.curved else 12) + points * rows * each

    def block_for(self, part: Callable[[Array, RowIndex], Any]) -> tuple[int, int]:
        return self.block, self.most_outputs

    def with_steepest_row(self, steepest: float, row: float, batch_size: int) -> float:
        """The curvature of a batch that holds the steepest row, and ordinary rows beside it."""
        if self.average:
            return steepest + row / (self.rows % batch_size or batch_size)
        return steepest * batch_size / self.rows + row * self.row_weight

    # With the penalty and the bounds

    def penalised_loss(self, loss: Any, w: Array) -> Any:
        if self.ridge:
            loss = loss + self.ridge / 2 * (w * w) @ self.penalised
        if self.lasso:
            loss = loss + np.abs(w) @ self.l1
        return loss

    def loss(self, w: Array) -> Any:
        return self.penalised_loss(self.total(self.summed_costs, w), w)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        g: Array = self.total(self.summed_slopes, w, rows)
        if self.ridge:
            g = g + self.batch_share(rows) * self.ridge * self.penalised * w
        if self.has_bounds:  # On a bound, only a slope that leads back is felt.
            g = np.where(self.held(w, g), 0, g)
        return g

    def hessian(self, w: Array) -> Array:
        return self.completed(self.total(self.summed_curvatures, w), w)

    def gauss_newton(self, w: Array) -> Array:
        return self.completed(self.total(self.summed_squares, w), w)

    def completed(self, matrix: Array, w: Array) -> Array:
        if self.ridge:
            matrix = matrix + np.diag(self.ridge * self.penalised)
        if self.has_bounds:  # A weight that its bound holds has no part in the others' curvature.
            free = ~self.held(w, self.gradient(w))
            matrix = matrix * ((free[..., None] & free[..., None, :]) | np.eye(self.size, dtype=bool))
        return matrix

    def held(self, w: Array, g: Array) -> Any:
        grain = 1e-15 * np.abs(w)
        return ((w <= self.low + grain) & (g >= 0)) | ((w >= self.high - grain) & (g <= 0))

    def confined(self, w: Array) -> Array:
        if self.has_bounds:
            return np.clip(w, self.low, self.high)
        return w

    def batch_share(self, rows: Indices | None) -> float:
        if self.average:
            return 1.0
        return 1.0 if rows is None else len(rows) / self.rows

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        slope = float(self.gradient(w) @ d)
        if self.lasso and not self.quadratic:  # On lasso's corner, take whichever slope leaves the least.
            slope, corner = slope + float(self.l1 * np.sign(w) @ d), float((self.l1 * (w == 0)) @ np.abs(d))
            slope -= min(max(slope, -corner), corner)
        return float(self.loss(w)), slope
