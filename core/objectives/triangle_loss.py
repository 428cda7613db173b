"""Squared error on a basis, worked out from the triangle so that a full step never reads the rows."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import Array, Indices
from .basis_loss import BasisLoss
from .rows import sorted_triangle

TOO_STEEP = "In these units the loss is too steep for a computer's numbers. Standardize x."


class TriangleLoss(BasisLoss):
    quadratic = True

    @lazy
    def bowl(self) -> tuple[Array, Array, float]:
        """a, b and c such that the loss without lasso is ½|a w − b|² + c, with a square."""
        design, root = self.design, self.row_weight**0.5
        a, b = design.triangle.r @ self.model.to_working * root, design.target * root
        floor = (design.triangle.rest * root) ** 2 / 2
        if not np.abs(a).max() < 1e150:
            raise InputError(TOO_STEEP)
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
            slope: Array = (np.dot(w, a.T) - b).dot(a)  # On so few numbers, `@` takes twice as long.
            return slope
        return self.batch_gradient(w, rows)

    def hessian(self, w: Array) -> Array:
        a = self.bowl[0]
        return a.T @ a

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        if batch_size is None:
            return 3 + points * self.size * (0.004 + self.size / 4000)
        return self.batch_work(points, batch_size)
