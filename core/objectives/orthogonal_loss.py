"""The loss where x has errors too: half the square of each row's distance ρ from the curve."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import FitWork
from ..losses import Squared
from ..numerics.arrays import Array, Indices, finite, length
from ..solvers.orthogonal import Distances, Nearest
from .summed_loss import RowIndex, SummedLoss

_MANY_ROWS = 300


class OrthogonalLoss(SummedLoss):
    """A row's output is −ρ, and its y is 0. `whole` is the loss as a multiple of the mean over the rows."""

    curved = True
    counted = FitWork(0, 0)
    """What a pass near the best fit was found to take."""

    def __init__(self, distances: Distances, average: bool, whole: float) -> None:
        model, rows = distances.model, len(distances)
        self._latest: dict[object, Nearest] = {}
        self.block = self.most_outputs = distances.block
        super().__init__(model, Squared(), rows, whole / rows, average)
        self.distances, self.model, self.whole, self.y = distances, model, whole, np.zeros(rows)

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        """Far from the fit, ρ takes twice as long."""
        values = points * (batch_size or self.rows)
        return max(2 * self.distances.work(values), self.counted.on(values))

    @property
    def search_work(self) -> float:
        return (8 + self.size) * self.effort

    @np.errstate(all="ignore")
    def total(self, part: Callable[[Array, RowIndex], Any], w: Array, batch: Indices | None = None) -> Any:
        return super().total(part, w, batch)

    def output(self, w: Array, rows: RowIndex) -> Array:
        return -self._nearest(w, rows).distances

    def _nearest(self, w: Array, rows: RowIndex) -> Nearest:
        """A point's loss and gradient are asked for in turn, so the last few are kept."""
        stack = w.reshape(-1, self.size)
        most = 0 if self.rows > self.block else 2 if self.rows > _MANY_ROWS else 1
        if not (isinstance(rows, slice) and 1 <= len(stack) <= most):
            return self.distances[rows].nearest(w)
        found = []
        for point in stack:
            key = point.tobytes(), rows.indices(self.rows)
            found.append(
                self._latest.pop(key) if key in self._latest else self.distances[rows].nearest(point)
            )
            self._latest = dict([*self._latest.items()][-3:]) | {key: found[-1]}
        return Nearest(*(np.reshape(each, (*w.shape[:-1], -1)) for each in zip(*found, strict=True)))

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        output, jacobian = self.distances[rows].linearised(w, self._nearest(w, rows))
        return output, finite(jacobian.mT)

    def chained(self, jacobian: Array, slopes: Array) -> Array:
        return np.asarray(np.vecdot(jacobian, slopes[..., None, :]))

    def summed_curvatures(self, w: Array, rows: RowIndex) -> Array:
        """By central differences of the gradient, with steps that move the rows by a thousandth of a bar."""
        jacobian = self.linearised(w, rows)[1]
        steps = 1e-3 / np.maximum(np.abs(jacobian).max(axis=-1), 1e-100)
        columns = [
            self.summed_slopes(w + steps * axis, rows) - self.summed_slopes(w - steps * axis, rows)
            for axis in np.eye(w.shape[-1])
        ]
        matrix = np.stack(columns, axis=-1) / (2 * steps[..., None, :])
        return np.asarray((matrix + matrix.mT) / 2)

    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        row = float(length(self.linearised(w, slice(None, None, self.rows // 2000 + 1))[1], -2).max()) ** 2
        return self.with_steepest_row(steepest, row, batch_size)

    def sketched(self, count: int, best: Array) -> "OrthogonalLoss":
        """On so many of the rows, nudged so that their minimum is that of them all."""
        if self.rows <= count:
            return self
        order = np.argsort(self.distances.x[:, 0], kind="stable")
        some = self.distances[order[np.linspace(0, self.rows - 1, count).astype(np.intp)]]
        other = OrthogonalLoss(some, self.average, self.whole)
        other.counted = self.counted
        output, jacobian = other.linearised(best, slice(None))
        jacobian = finite(jacobian / length(jacobian)[:, None])
        other.y = np.linalg.lstsq(jacobian.T, finite(output))[0] @ jacobian
        return other
