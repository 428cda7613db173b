"""The geometry of a basis: a valley with axes and flat directions. For squared error, an exact bowl."""

from abc import abstractmethod
from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Flags, length
from ..objectives.base import TOLERANCE, Curvature, Scales
from ..objectives.basis_loss import BasisLoss, TriangleLoss
from ..solvers.penalised import ridge_triangle, solve_lasso
from .base import Geometry


class Valley(Geometry):
    objective: BasisLoss

    def __init__(self, objective: BasisLoss) -> None:
        super().__init__(objective)
        self.model, self.design, self.size = objective.model, objective.design, objective.size
        self.judging_work = 0.05 + self.size / 200

    @property
    @abstractmethod
    def solution(self) -> tuple[Array, Array]:
        """The minimum in descent coordinates and in working weights."""

    @property
    @abstractmethod
    def spread(self) -> float:
        """The size of what there is to fit, in the units of √(2 · loss)."""

    @property
    def flat_bottomed(self) -> bool:
        """Whether weights that predict differently are known to share the lowest loss."""
        return False

    @lazy
    def free(self) -> Array:
        """Orthonormal columns along which the loss is quite flat."""
        if self.objective.ridge or self.design.rank == self.size:
            return np.zeros((self.size, 0))
        return np.linalg.qr(self.model.from_working @ self.design.free)[0]

    def axes_of(self, a: Array) -> tuple[Array, Array]:
        """The eigenvalues of aᵀa above zero, largest first, and its eigenvectors as rows."""
        _, values, directions = np.linalg.svd(a)
        values = values[: self.size - self.free.shape[1]]
        if len(values) == self.size and np.all(np.diag(a)):
            # An SVD resolves only the large values of a badly scaled triangle. Its inverse gives the least.
            inverse = np.linalg.inv(a)
            values[-1] = 1 / np.linalg.norm(inverse, 2) if np.isfinite(inverse).all() else 0
        return np.maximum(values**2, 1e-300), directions

    @lazy
    def axes(self) -> tuple[Array, Array]:
        return self.axes_of(self.root)

    def curvature_of(self, values: Array) -> Curvature:
        values = values if len(values) else np.zeros(1)
        return Curvature(float(values.max()), float(values.min()), singular=bool(self.free.size))

    @lazy
    def elongation(self) -> float:
        return self.curvature_of(self.axes[0]).elongation

    def away(self, w: Array) -> Array:
        """From the nearest minimum to `w`."""
        away = w - self.centre
        return away - away @ self.free @ self.free.T if self.free.size else away

    def distance(self, w: Array) -> Any:
        return super().distance(w) if self.minimum is None else length(self.away(w))

    @lazy
    def tolerances(self) -> tuple[float, Array]:
        steepness, sizes = length(self.root, axis=0), np.abs(self.centre)
        fitted = TOLERANCE * self.spread + 16 * EPS * float(steepness @ sizes)
        return fitted, np.maximum(TOLERANCE * sizes, fitted / np.maximum(steepness, 1e-150))

    def ceiling(self, start: Array) -> float:
        # A step across lasso's corner adds to the loss.
        hop = float(self.objective.l1 @ self.objective.l1) / (self.curvature_of(self.axes[0]).steepest or 1)
        return max(super().ceiling(start), self.spread**2, hop)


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
            penalty = strength * self.model.from_working[objective.penalised > 0]
            r = ridge_triangle(np.column_stack([design.triangle.r, design.target]), penalty)
            working = np.linalg.solve(r[:-1, :-1], r[:-1, -1]).astype(np.float64)
        return self.model.from_working @ working, working

    @property
    def minimum(self) -> Array:
        return self.solution[0]

    @lazy
    def floor(self) -> float:
        """Exact even where the minimum's own weights are too coarse to give it, as for powers of years."""
        objective, (w, working) = self.objective, self.solution
        return float(
            objective.penalised_loss(self.design.squared_error(working) * objective.row_weight / 2, w)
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
