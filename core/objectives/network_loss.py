"""The loss of a network on points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import charge
from ..data import Data
from ..losses import Loss
from ..models.layers import Layers
from ..numerics.arrays import Array
from .base import Penalty
from .summed_loss import RowIndex, SummedLoss

_MOST_REMEMBERED = 512


class NetworkLoss(SummedLoss):
    """In place of a Jacobian, `linearised` gives what backpropagation needs."""

    block = most_outputs = 1024

    def __init__(
        self, data: Data, layers: Layers, row_loss: Loss, penalty: Penalty, row_weight: float, average: bool
    ) -> None:
        super().__init__(layers, row_loss, len(data), row_weight, average, penalty)
        self.layers, self.inputs = layers, layers.standardize(data.x)
        self.stretch, self.weight = row_loss.row_factors(data.root_weights)
        self.y = self.stretched(data.y, slice(None))
        self._outputs: dict[bytes, Array] = {}
        """A run's losses are asked for after its gradients, which have made the forward passes already."""

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        each = (batch_size or self.rows) * (0.03 + sum(self.layers.hidden) / 100 + self.size / 4000)
        return 20 + 12 * len(self.layers.shapes) + each * (points + 1) / 2

    def summing_work(self, points: int, rows: int) -> float:
        return self.work(points, rows)

    def forward(self, w: Array, rows: RowIndex) -> tuple[Array, Any]:
        output, kept = self.layers.forward(w, self.inputs[:, rows])
        return self.stretched(output, rows), kept

    def output(self, w: Array, rows: RowIndex) -> Array:
        known = self._outputs if self.is_whole(rows) else {}
        if w.ndim > 1 and w[0].tobytes() in known:
            return np.array([self.output(point, rows) for point in w])
        if (output := known.pop(w.tobytes(), None)) is not None:
            return output
        return self.stretched(self.layers.outputs(w, self.inputs[:, rows]), rows)

    def block_for(self, part: Callable[[Array, RowIndex], Any]) -> tuple[int, int]:
        return self.block, self.most_outputs * (16 if part == self.summed_costs else 1)

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Any]:
        output, kept = self.forward(w, rows)
        if w.ndim == 1 and self.is_whole(rows):
            if len(self._outputs) > _MOST_REMEMBERED:
                self._outputs.clear()
            self._outputs[w.tobytes()] = output
        return output, (kept, rows)

    def chained(self, jacobian: Any, slopes: Array) -> Array:
        kept, rows = jacobian
        return self.layers.backward(kept, self.stretched(slopes, rows))

    def summed_squares(self, w: Array, rows: RowIndex) -> Array:
        output, kept = self.forward(w, rows)
        jacobian = self.stretched(self.layers.by_row(kept).mT, rows)
        return self.outer(jacobian, self.row_loss.irls_weights(output, self.y[rows]), rows)

    def summed_products(self, moved: Array, rows: RowIndex) -> Array:
        """The gradient g at w + i·h·v is g(w) + i·h·Hv, to the last digit (Squire and Trapp, 1998)."""
        output, kept = self.forward(moved, rows)
        change = output.imag * self.row_loss.curvature(output.real, self.y[rows])
        slopes = self.row_loss.slope(output.real, self.y[rows]) + 1j * change
        return self.chained((kept, rows), self.weighted(slopes, rows)).imag

    def hessian_times(self, w: Array, v: Array) -> Array:
        charge(2 * self.work(v.size // self.size))  # Complex numbers take thrice as long.
        product: Array = self.total(self.summed_products, w + 1e-40j * v) / 1e-40
        if self.ridge:
            product = product + self.ridge * self.penalised * v
        return product

    def bend(self, w: Array, d: Array) -> float:
        return float(d @ self.hessian_times(w, d))

    def hessian(self, w: Array) -> Array:
        matrix = self.hessian_times(w[..., None, :], np.eye(w.shape[-1]))
        return (matrix + matrix.mT) / 2
