"""A problem's model: what it predicts from weights, and what those weights mean in the user's units."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis
from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, blocks, new_inputs


def checked_weights(w: ArrayLike, size: int) -> Array:
    """A caller's point, or stack of points, as an array."""
    try:
        weights = np.asarray(w, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("Weights must be numbers.") from None
    if weights.shape[-1:] != (size,):
        raise InputError(f"This model has {size} {'weight' if size == 1 else 'weights'}.")
    return weights


class Predictor(ABC):
    """Methods that take `w` take one point or a stack of them, weights last.

    Where the model is undefined they give NaN or, with `check`, raise InputError.
    """

    labels: tuple[str, ...]
    """One for each weight."""
    names: tuple[str, ...]
    """One for each input."""
    basis: Basis | None = None
    """If there is one, the prediction is a sum of fixed terms, each times a weight."""
    intercept = False
    """Whether the first weight is a constant term."""
    standardized = False
    limits: Array | None = None
    """Shape (2, weights): their lower and upper bounds, if any has one."""

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def identity(self) -> object:
        """Shared by models that differ only in how their weights are scaled."""
        return self

    @property
    def weight_names(self) -> tuple[str, ...]:
        """What to call each weight in a sentence."""
        return self.labels

    @lazy
    def multiples(self) -> Flags:
        """The weights that the prediction is linear in, all at once."""
        return np.full(self.size, self.basis is not None)

    @lazy
    def penalised(self) -> Array:
        """1 for each weight that ridge and lasso act on."""
        return np.zeros(self.size)

    @lazy
    def to_user(self) -> Array:
        """The matrix that takes weights to coefficients."""
        return np.eye(self.size)

    @lazy
    def from_user(self) -> Array:
        return np.linalg.inv(self.to_user).astype(np.float64)

    @np.errstate(all="ignore")
    def coefficients(self, w: ArrayLike) -> Array:
        """Weights to the user's units."""
        return checked_weights(w, self.size) @ self.to_user.T

    def weights(self, coefficients: ArrayLike) -> Array:
        """The user's units to weights."""
        given = checked_weights(coefficients, self.size)
        return np.linalg.solve(self.to_user, given.T).T.astype(np.float64)

    @abstractmethod
    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        """`predict` for a block of checked rows. Shape (points of w, rows)."""

    @abstractmethod
    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        """`jacobian` for checked rows."""

    def paired(self, w: Array, points: Indices, inputs: Array, slopes: bool = False) -> Array:
        """`values` or `slopes` where each row has its own weights: the entry of the stack w in `points`."""
        found = np.empty((len(inputs), self.size) if slopes else len(inputs))
        for point in np.unique(points):
            found[points == point] = (self.slopes if slopes else self.values)(
                w[point], inputs[points == point]
            )
        return found

    @np.errstate(all="ignore")
    def predict(self, w: ArrayLike, x: ArrayLike, check: bool = False) -> Array:
        weights, (inputs, shape) = checked_weights(w, self.size), new_inputs(x, len(self.names))
        fitted = np.empty((*weights.shape[:-1], len(inputs)))
        for rows in blocks(len(inputs)):
            fitted[..., rows] = self.values(weights, inputs[rows], check)
        return fitted.reshape((*weights.shape[:-1], *shape))[()]

    @np.errstate(all="ignore")
    def jacobian(self, w: ArrayLike, x: ArrayLike) -> Array:
        """The slope of each prediction in each weight. Shape (points of w, rows, weights)."""
        return self.slopes(checked_weights(w, self.size), new_inputs(x, len(self.names))[0])

    @abstractmethod
    def drawing(self, x: Array) -> dict[str, Any]:
        """What a browser needs to work out the predictions at `x` for any weights."""

    def working(self, w: Array) -> Array:
        """Weights in the form that all models of one `identity` share."""
        return self.coefficients(w)
