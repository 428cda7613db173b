"""The loss where x has errors too: half the square of each row's distance ρ from the curve."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..budget import FitWork
from ..losses import Squared
from ..numerics.arrays import Array, Indices, finite, length
from ..solvers.orthogonal import Distances
from .summed_loss import RowIndex, SummedLoss

_KEPT = 100
"""Points: a stretch of a run, but not a picture's grid."""


class OrthogonalLoss(SummedLoss):
    """A row's output is −ρ, and its y is 0. `whole` is the loss as a multiple of the mean over the rows."""

    curved = True
    counted = FitWork(0, 0)
    """What a pass on the way to the best fit was found to take."""

    def __init__(self, distances: Distances, average: bool, whole: float) -> None:
        model, rows = distances.model, len(distances)
        self._known: dict[bytes, Array] = {}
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
        """A point's loss and gradient are asked for in turn, so both are found at once, and kept a while."""
        stack = w.reshape(-1, self.size)
        if (
            batch is not None
            or part not in (self.summed_costs, self.summed_slopes)
            or not 0 < len(stack) <= _KEPT
        ):
            return super().total(part, w, batch)
        keys, known = [point.tobytes() for point in stack], self._known
        if new := [at for at, key in enumerate(keys) if key not in known]:
            found = super().total(self._cost_and_slopes, stack[new] if len(new) > 1 else stack[new[0]])
            known |= zip((keys[at] for at in new), np.atleast_2d(found), strict=True)
        both = np.array([known[key] for key in keys]).reshape(*w.shape[:-1], -1)
        self._known = dict([*known.items()][-_KEPT:]) if len(known) > 2 * _KEPT else known
        return both[..., 0][()] if part == self.summed_costs else both[..., 1:]

    def _cost_and_slopes(self, w: Array, rows: RowIndex) -> Array:
        output, jacobian = self.linearised(w, rows)
        misses = output - self.y[rows]
        return np.concatenate([np.vecdot(misses, misses)[..., None] / 2, self.chained(jacobian, misses)], -1)

    def output(self, w: Array, rows: RowIndex) -> Array:
        return -self.distances[rows].nearest(w).distances

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        output, jacobian = self.distances[rows].linearised(w)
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
        output, jacobian = other.linearised(best, slice(None))
        jacobian = finite(jacobian / length(jacobian)[:, None])
        other.y = np.linalg.lstsq(jacobian.T, finite(output))[0] @ jacobian
        return other
