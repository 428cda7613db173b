"""A problem is made of parts: a model, a loss for each row, their total over the rows, and its geometry."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .bases import Basis
from .errors import InputError
from .fit import Fit
from .geometry.base import Geometry
from .losses import Loss
from .models.predictor import Predictor, checked_weights
from .numerics.arrays import Array, Indices, length, numbers
from .objectives.base import Objective

_NO_POINTS = "A landscape has no points, and so no fit or predictions."


class Problem:
    """Subclasses choose the parts. Everything else asks the parts, and never which subclass it has."""

    x: Array
    """Shape (rows, inputs). A landscape has neither x nor y."""
    y: Array
    sigma: Array | None = None
    """Each row's error bar."""
    group_labels: tuple[object, ...] = ()
    """If there are any, the last column of `x`, and the model's last input, is a row's place among them."""
    classes: tuple[object, ...] = ()
    """If the loss classifies, the two values that were given for y. In `y` they are 0 and 1."""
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

    def loss(self, w: ArrayLike) -> Any:
        return self.objective.loss(checked_weights(w, self.size))

    def gradient(self, w: ArrayLike, rows: Indices | None = None) -> Array:
        return self.objective.gradient(checked_weights(w, self.size), rows)

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)

    @property
    def minimum(self) -> Array | None:
        return self.geometry.minimum

    @property
    def floor(self) -> float:
        return self.geometry.floor

    def excess(self, w: ArrayLike) -> Any:
        return self.geometry.excess(checked_weights(w, self.size))

    def distance(self, w: ArrayLike) -> Any:
        return self.geometry.distance(checked_weights(w, self.size))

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
        """The model's output at `x` (for classes, the log-odds), for one point of weights or a stack of them.

        It is NaN where the model is undefined.
        """
        return self.require_model().predict(w, x)

    def targets(self, y: ArrayLike) -> Array:
        """Other values of y, such as those of test rows, as `self.y` holds them."""
        if not self.classes:
            return numbers(y, "y")
        first, second = (np.asarray(y) == label for label in self.classes)
        if not np.all(first | second):
            raise InputError("y must be one of the two classes, {} and {}.".format(*self.classes))
        return np.where(second, 1.0, 0.0)

    def squared_error(self, w: Array) -> float:
        """The plain sum of squared residuals, whatever the loss, its scaling and its penalty."""
        return float(length(self.row_loss.predict(self.predict(w, self.x)) - self.y) ** 2)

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

    def with_points(self, x: Array, y: Array, sigma: Array | None = None) -> "Problem":
        """The same model, loss and penalty on other points, whose `x` has the columns of this one's."""
        raise InputError(_NO_POINTS)

    def with_basis(self, basis: Basis) -> "Problem":
        """The same points and loss on another basis."""
        raise InputError("This problem has no basis to change.")
