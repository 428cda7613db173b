"""The geometry of squared error on a basis: a bowl with one minimum, known exactly."""

from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Flags, length
from ..objectives.base import Scales
from ..objectives.rows import sorted_triangle
from ..objectives.triangle_loss import TriangleLoss
from ..solvers.lasso import solve_lasso
from .curvature import Curvature
from .valley import Valley


class Bowl(Valley):
    objective: TriangleLoss

    @property
    def root(self) -> Array:
        return self.objective.bowl[0]

    @lazy
    def curvature(self) -> Curvature:
        return self.curvature_of(self.axes[0])

    @lazy
    def solution(self) -> tuple[Array, Array]:
        design, objective = self.design, self.objective
        if objective.lasso:
            w = solve_lasso(*objective.bowl[:2], objective.l1)
            return w, self.model.to_working @ w
        working = design.least_squares
        if objective.ridge:
            strength = (objective.ridge / objective.row_weight) ** 0.5
            penalty = np.pad(strength * self.model.from_working[objective.penalised > 0], ((0, 1), (0, 1)))
            r = sorted_triangle(np.vstack([np.column_stack([design.triangle.r, design.target]), penalty]))
            working = np.linalg.solve(r[:-1, :-1], r[:-1, -1]).astype(np.float64)
        return self.model.from_working @ working, working

    @property
    def minimum(self) -> Array:
        return self.solution[0]

    @lazy
    def floor(self) -> float:
        """Exact even where the minimum's own weights are too coarse to give it, as for powers of years."""
        objective, (w, working) = self.objective, self.solution
        ridge = objective.ridge / 2 * (w * w) @ objective.penalised if objective.ridge else 0
        error = self.design.squared_error(working) * objective.row_weight / 2
        return float(error + ridge + np.abs(w) @ objective.l1)

    def excess(self, w: Array) -> Any:
        """Worked out from w − minimum, so it stays exact where loss − lowest loss would be all rounding."""
        away = w - self.minimum
        miss = away @ self.root.T
        excess = (miss * miss).sum(axis=-1) / 2
        if self.objective.lasso:
            pull = np.where(
                self.minimum == 0,
                self.objective.gradient(self.minimum),
                -self.objective.l1 * np.sign(self.minimum),
            )
            excess += np.maximum(self.objective.l1 * np.abs(w) + pull * w, 0) @ self.objective.penalised
        return excess

    def excess_along(self, path: Array, losses: Array) -> Array:
        return np.asarray(self.excess(path))

    def is_the_minimum(self, arrived: Array) -> bool:
        return not self.free.size

    @lazy
    def spread(self) -> float:
        design = self.design
        size = design.total or length(design.target) or design.rows**0.5
        return float(size * self.objective.row_weight**0.5)

    def arrived(self, w: Array) -> Flags:
        """The fit alone is not enough: along a flat valley it looks right while the weights are far off."""
        fitted, each = self.tolerances
        near = np.asarray((np.abs(self.away(w)) <= each).all(axis=-1))
        if near.any():
            near &= self.excess(w) <= fitted**2 / 2 + 16 * EPS * (np.abs(w) @ self.objective.l1)
        return near

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        curvature = self.curvature
        if batch_size:
            steepest = self.objective.steepest_batch(start, curvature.steepest, batch_size)
            curvature = Curvature(steepest, steepest)
        return Scales(curvature, float(self.excess(start)) or self.spread**2, batched=bool(batch_size))
