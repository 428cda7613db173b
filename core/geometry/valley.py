"""What the geometries of a basis share: a valley with axes, and directions along which nothing changes."""

from abc import abstractmethod
from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import EPS, Array, length
from ..objectives.base import TOLERANCE
from ..objectives.basis_loss import BasisLoss
from .base import Geometry
from .curvature import Curvature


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
