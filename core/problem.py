"""A problem is made of parts: a model, a loss for each row, their total over the rows, and its geometry."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .bases import Basis
from .errors import InputError
from .fit import Fit
from .geometry import Geometry
from .losses import Loss
from .numerics.arrays import Array, Indices, length
from .objective import Objective
from .predictor import Predictor, checked_weights

_NO_POINTS = "A landscape has no points, and so no fit or predictions."


class Problem:
    """Subclasses choose the parts. Everything else asks the parts, and never which subclass it has."""

    x: Array
    """Shape (rows, inputs). A landscape has neither x nor y."""
    y: Array
    row_loss: Loss
    """What each row adds to the loss. A landscape has none."""
    formula = ""
    """As it was typed, where the model or the height is a formula."""
    sign = 1.0
    """The loss times this is the height to show: −1 for a landscape that is climbed."""
    average = True

    def __init__(self, model: Predictor | None, objective: Objective, geometry: Geometry) -> None:
        self.model, self.objective, self.geometry = model, objective, geometry
        self.size, self.labels, self.rows = objective.size, objective.labels, objective.rows
        self.l1 = objective.l1
        self.penalised = np.zeros(self.size)
        """1 for each weight that ridge and lasso would act on."""

    def loss(self, w: Array) -> Any:
        return self.objective.loss(w)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        return self.objective.gradient(w, rows)

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)

    @property
    def minimum(self) -> Array | None:
        return self.geometry.minimum

    @property
    def floor(self) -> float:
        return self.geometry.floor

    def excess(self, w: Array) -> Any:
        return self.geometry.excess(w)

    def distance(self, w: Array) -> Any:
        return self.geometry.distance(w)

    def coefficients(self, w: ArrayLike) -> Array:
        """Descent coordinates to the user's units."""
        return self.model.coefficients(w) if self.model else checked_weights(w, self.size).copy()

    def weights(self, coefficients: ArrayLike) -> Array:
        """The user's units to descent coordinates."""
        return self.model.weights(coefficients) if self.model else self.coefficients(coefficients)

    def require_model(self) -> Predictor:
        if self.model is None:
            raise InputError(_NO_POINTS)
        return self.model

    def predict(self, w: ArrayLike, x: ArrayLike) -> Array:
        """The model at `x`, for one point of weights or a stack of them. NaN where it is undefined."""
        return self.require_model().predict(w, x)

    def squared_error(self, w: Array) -> float:
        """The plain sum of squared residuals, whatever the loss, its scaling and its penalty."""
        return float(length(self.predict(w, self.x) - self.y) ** 2)

    def solve(self) -> Fit:
        """The best fit. It raises InputError where `minimum` is None."""
        raise InputError(_NO_POINTS)

    @property
    def row_weight(self) -> float:
        return 1 / self.rows if self.average else 1.0

    @property
    def sketch(self) -> "Problem":
        """This problem or, where it has many rows, a close likeness that is quick enough to draw."""
        return self

    @property
    def loss_settings(self) -> dict[str, Any]:
        """What `with_loss` can change."""
        return {}

    def with_loss(self, **changes: Any) -> "Problem":
        raise InputError("This problem has no penalty or scaling to change.")

    def with_basis(self, basis: Basis) -> "Problem":
        """The same points and loss on another basis."""
        raise InputError("This problem has no basis to change.")
