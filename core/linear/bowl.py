"""The geometry of squared error on a basis: a bowl with one minimum, known exactly."""

from typing import Any

import numpy as np

from ..curvature import Curvature
from ..geometry import Geometry
from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Flags, length
from ..objective import TOLERANCE, Scales
from .lasso import solve_lasso
from .triangle_loss import TriangleLoss, sorted_triangle


class Bowl(Geometry):
    objective: TriangleLoss

    def __init__(self, objective: TriangleLoss) -> None:
        super().__init__(objective)
        self.model, self.design, self.size = objective.model, objective.design, objective.size
        self.judging_work = 0.05 + self.size / 200

    @property
    def root(self) -> Array:
        return self.objective.bowl[0]

    @lazy
    def free(self) -> Array:
        """Orthonormal columns along which the bowl is quite flat."""
        if self.objective.ridge or self.design.rank == self.size:
            return np.zeros((self.size, 0))
        return np.linalg.qr(self.model.from_working @ self.design.free)[0]

    @lazy
    def axes(self) -> tuple[Array, Array]:
        """The Hessian's eigenvalues above zero, largest first, and its eigenvectors as rows."""
        a = self.root
        _, values, directions = np.linalg.svd(a)
        values = values[: self.size - self.free.shape[1]]
        if len(values) == self.size and np.all(np.diag(a)):
            # An SVD resolves only the large values of a badly scaled triangle. Its inverse gives the least.
            inverse = np.linalg.inv(a)
            values[-1] = 1 / np.linalg.norm(inverse, 2) if np.isfinite(inverse).all() else 0
        return np.maximum(values**2, 1e-300), directions

    @lazy
    def curvature(self) -> Curvature:
        values = self.axes[0] if len(self.axes[0]) else np.zeros(1)
        return Curvature(float(values.max()), float(values.min()), singular=bool(self.free.size))

    @lazy
    def elongation(self) -> float:
        return self.curvature.elongation

    @lazy
    def solution(self) -> tuple[Array, Array]:
        """The minimum in descent coordinates and in working weights."""
        design = self.design
        if self.objective.lasso:
            w = solve_lasso(*self.objective.bowl[:2], self.objective.l1)
            return w, self.model.to_working @ w
        working = design.least_squares
        if self.objective.ridge:
            penalty = (self.objective.ridge / self.objective.row_weight) ** 0.5 * self.model.from_working[
                design.first :
            ]
            stacked = np.vstack(
                [np.column_stack([design.triangle.r, design.target]), np.pad(penalty, ((0, 1), (0, 1)))]
            )
            r = sorted_triangle(stacked)
            working = np.linalg.solve(r[:-1, :-1], r[:-1, -1]).astype(np.float64)
        return self.model.from_working @ working, working

    @property
    def minimum(self) -> Array:
        return self.solution[0]

    @lazy
    def floor(self) -> float:
        """Exact even where the minimum's own weights are too coarse to give it, as for powers of years."""
        w, working = self.solution
        penalty = self.objective.ridge / 2 * (w * w) @ self.objective.penalised if self.objective.ridge else 0
        return float(
            self.design.squared_error(working) * self.objective.row_weight / 2
            + penalty
            + np.abs(w) @ self.objective.l1
        )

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

    def away(self, w: Array) -> Array:
        """From the nearest minimum to `w`."""
        away = w - self.minimum
        return away - away @ self.free @ self.free.T if self.free.size else away

    def distance(self, w: Array) -> Any:
        return length(self.away(w))

    @lazy
    def _spread(self) -> float:
        """The size of what there is to fit, in the units of √(2 · loss)."""
        design = self.design
        return float(
            (design.total or length(design.target) or self.objective.rows**0.5)
            * self.objective.row_weight**0.5
        )

    @lazy
    def tolerances(self) -> tuple[float, Array]:
        steepness = length(self.root, axis=0)
        rounding = 16 * EPS * float(steepness @ np.abs(self.minimum))
        fitted = TOLERANCE * self._spread + rounding
        return fitted, np.maximum(TOLERANCE * np.abs(self.minimum), fitted / np.maximum(steepness, 1e-150))

    def arrived(self, w: Array) -> Flags:
        """The fit alone is not enough: along a flat valley it looks right while the weights are far off."""
        fitted, each = self.tolerances
        near = np.asarray((np.abs(self.away(w)) <= each).all(axis=-1))
        if near.any():
            near &= self.excess(w) <= fitted**2 / 2 + 16 * EPS * (np.abs(w) @ self.objective.l1)
        return near

    def ceiling(self, start: Array) -> float:
        hop = float(self.objective.l1 @ self.objective.l1) / (
            self.curvature.steepest or 1
        )  # A step across lasso's corner.
        return max(super().ceiling(start), self._spread**2, hop)

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        curvature = self.curvature
        if batch_size:
            steepest = self.objective.steepest_batch(start, curvature.steepest, batch_size)
            curvature = Curvature(steepest, steepest)
        return Scales(curvature, float(self.excess(start)) or self._spread**2, batched=bool(batch_size))
