"""Points and a basis, reduced: what is left to know about the rows, whatever the loss."""

import numpy as np

from ..bases import Basis
from ..data import Data
from ..errors import InputError
from ..lazy import lazy
from ..models.features import Features
from ..numerics.arrays import EPS, Array, Progress, length, no_progress
from .reduction import reduce_rows


class Design:
    """Everything here is in working weights (see `features`)."""

    def __init__(self, data: Data, basis: Basis, intercept: bool, progress: Progress = no_progress) -> None:
        if not isinstance(basis, Basis):
            raise InputError("The basis must be a value such as Linear() or Polynomial(3).")
        self.data, self.rows = data, len(data)
        self.features = Features(basis.on_inputs(data.input_names), data, intercept)
        self.triangle = reduce_rows(self.features, data.x, data.y, progress, data.root_weights)
        self.size, self.first = self.features.size, self.features.first

        r, first, root = self.triangle.r, self.first, self.rows**0.5
        sizes = length(r, axis=0)[first:]
        noise = 16 * EPS * sizes + self.features.blur(data.x)[first:] * root + 1e-290
        self.constant = length(r[first:, first:], axis=0) <= noise + self.features.drift * sizes
        """Columns, after the intercept, that vary by no more than rounding."""
        r[first:, first:][:, self.constant] = 0
        self._noise = np.where(self.constant, 16 * EPS * root, noise)
        self.target: Array = self.triangle.z + r @ self.triangle.origin
        """The squared error is |r u − target|² + rest²."""

    @lazy
    def penalised(self) -> Array:
        """1 for each weight that a penalty acts on: not the intercept, nor the offset of a group."""
        penalised = np.zeros(self.size)
        penalised[self.first : self.features.terms] = 1
        if labels := self.data.group_labels:
            # An offset that no row determines is left to the penalty, which makes it 0.
            idle = np.bincount(self.data.x[:, -1].astype(np.intp), minlength=len(labels)) == 0
            if self.first:
                idle[idle.argmin()] = True
            penalised[self.features.terms :] = idle[self.first :]
        return penalised

    @lazy
    def standardizer(self) -> Array:
        """Standardized weights to working weights."""
        r, features = self.triangle.r, self.features
        if not self.first:
            spread = length(r @ features.from_user, axis=0) / self.rows**0.5
            return features.from_user / np.where(self.constant | (spread == 0), 1, spread)
        # A constant column is left at its own scale: blowing its rounding up would make it look like data.
        spread = np.where(
            self.constant,
            1 / features.for_each_column(features.scale, 1),
            length(r[1:, 1:], axis=0) / self.rows**0.5,
        )
        matrix = np.diag(np.concatenate([[1.0], 1 / spread]))
        matrix[0, 1:] = -r[0, 1:] / r[0, 0] / spread
        return matrix

    @lazy
    def _directions(self) -> tuple[Array, Array, Array, int]:
        """An SVD in units of each column's rounding, and how many directions stand out above it."""
        left, values, right = np.linalg.svd(self.triangle.r[self.first :, self.first :] / self._noise)
        return left, values, right, min(int(np.sum(values > 1)), self.rows - self.first)

    @property
    def rank(self) -> int:
        return self.first + self._directions[3]

    @lazy
    def free(self) -> Array:
        """Columns that span the changes of weights that leave every prediction as it is."""
        _, _, right, kept = self._directions
        free = right[kept:].T
        free = np.where(np.abs(free) > 1e-9, free, 0) / self._noise[:, None]
        return self._with_intercept(free / length(free, axis=0), 0)

    @lazy
    def redundant(self) -> tuple[str, ...]:
        """The terms whose weights can be traded for one another."""
        _, _, right, kept = self._directions
        involved = length(right[kept:], axis=0) > 1e-9
        return tuple(
            label for label, flag in zip(self.features.labels[self.first :], involved, strict=True) if flag
        )

    @lazy
    def correction(self) -> Array:
        """From the triangle's origin to the least-squares weights, where those are unique."""
        return np.linalg.solve(self.triangle.r, self.triangle.z).astype(np.float64)

    @lazy
    def least_squares(self) -> Array:
        """Where many weights fit equally well, the ones that are smallest when standardized."""
        if self.rank == self.size:
            return self.triangle.origin + self.correction
        return self.smallest_for(self.target)

    def smallest_for(self, target: Array) -> Array:
        """Of the weights u that bring r u nearest to `target`, the smallest when standardized."""
        left, values, right, kept = self._directions
        first = self.first
        slopes = right[:kept].T @ (left[:, :kept].T @ target[first:] / values[:kept]) / self._noise
        spread = np.where(self.constant, 1, length(self.triangle.r[first:, first:], axis=0))
        free = np.linalg.qr(self.free[first:] * spread[:, None])[0]
        found, smallest = (
            self._with_intercept(np.where(self.constant, 0, choice), target[0])
            for choice in (slopes, slopes - free @ (free.T @ (slopes * spread)) / spread)
        )
        # Directions that are only nearly free can cost a little of the fit, and the fit comes first.
        misses = np.hypot(
            length(np.array([smallest, found]) @ self.triangle.r.T - target), self.triangle.rest
        )
        return smallest if misses[0] - misses[1] <= 1e-7 * length(target) else found

    @lazy
    def whitening(self) -> tuple[Array, Array]:
        """Orthonormal axes q and combinations t of the columns, one for each of the rank, with r t = q √n."""
        combinations = np.eye(self.size)
        if self.rank < self.size:
            _, _, right, kept = self._directions
            combinations = combinations[:, : self.rank]
            combinations[self.first :, self.first :] = (right[:kept] * ~self.constant / self._noise).T
        axes, r = np.linalg.qr(self.triangle.r @ combinations)
        return axes, combinations @ np.linalg.inv(r) * self.rows**0.5

    def _with_intercept(self, slopes: Array, target: float) -> Array:
        r = self.triangle.r
        return np.concatenate([[(target - r[0, 1:] @ slopes) / r[0, 0]], slopes]) if self.first else slopes

    @lazy
    def total(self) -> float:
        """The root of the squared error of the mean (or of 0, without an intercept)."""
        return float(np.hypot(length(self.target[self.first :]), self.triangle.rest))

    def squared_error(self, working: Array) -> float:
        miss = self.triangle.r @ (working - self.triangle.origin) - self.triangle.z
        return float(miss @ miss + self.triangle.rest**2)
