"""Problem(data, model, loss, penalty): the parts, and the objective and geometry that follow from them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .bases import Basis
from .data import Data
from .errors import InputError
from .fit import Fit
from .geometry.base import Geometry
from .lazy import lazy
from .losses import Loss, Squared
from .models.predictor import Predictor, checked_weights
from .numerics.arrays import Array, Indices, length, numbers
from .objectives.base import NO_PENALTY, Objective, Penalty
from .solvers.search.polish import Linearised

_NO_POINTS = "A landscape has no points, and so no fit or predictions."


class Problem:
    """A subclass says how `objective` and `geometry` are made, and how to `solve`.

    Everything else asks the parts, and never which subclass it has. A landscape has no data and no model.
    A model whose scaling follows from the fit is given as a function that makes it.
    """

    sign = 1.0
    """The loss times this is the height to show: −1 for a landscape that is climbed."""

    earlier_work = 0.0
    """That of the fits which led to this problem, as they do where error bars follow the curve."""

    def __init__(
        self,
        data: Data | None,
        model: Predictor | Callable[[], Predictor] | None,
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        penalty: Penalty = NO_PENALTY,
        average: bool = True,
    ) -> None:
        self._data, self._model, self._loss, self.penalty, self.average = data, model, loss, penalty, average

    @property
    def data(self) -> Data:
        """With y as the loss reads it."""
        if self._data is None:
            raise InputError(_NO_POINTS)
        return self._data

    @lazy
    def model(self) -> Predictor | None:
        return self._model() if callable(self._model) else self._model

    @lazy
    def row_loss(self) -> Loss:
        """What each row adds to the loss, with any automatic setting filled in."""
        return self._loss

    @lazy
    def objective(self) -> Objective:
        raise NotImplementedError

    @lazy
    def geometry(self) -> Geometry:
        raise NotImplementedError

    @lazy
    def formula(self) -> str:
        """As it was typed, where the model or the height is a formula."""
        return ""

    @lazy
    def labels(self) -> tuple[str, ...]:
        return self.objective.labels

    @lazy
    def size(self) -> int:
        return self.objective.size

    @property
    def rows(self) -> int:
        return 1 if self._data is None else len(self._data)

    @property
    def x(self) -> Array:
        return self.data.x

    @property
    def y(self) -> Array:
        return self.data.y

    @property
    def group_labels(self) -> tuple[object, ...]:
        return () if self._data is None else self._data.group_labels

    @property
    def classes(self) -> tuple[object, ...]:
        return () if self._data is None else self._data.classes

    @property
    def l1(self) -> Array:
        return self.objective.l1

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

    def fit_at(self, first: Fit, at: Linearised, data: Data) -> Fit:
        """The fit of the model of `first` to `data`, whose minimum is known to be `at`."""
        coefficients = first.model.coefficients(at.values)
        return replace(
            first, data=data, coefficients=coefficients, working=at.values, sse=at.sse, triangle=at.triangle
        )

    @property
    def work(self) -> float:
        """What finding the best fit takes from a `Budget`, whichever parts of it were cached."""
        return 0.0

    @property
    def row_weight(self) -> float:
        """What the sum over the rows is multiplied by."""
        return 1 / self.rows if self.average else self.data.mean_total

    @lazy
    def sketch(self) -> "Problem":
        """This problem or, where it has many rows, an approximation that is quick enough to draw."""
        return self

    def approximated(self, objective: Objective, geometry: Geometry) -> "Problem":
        other = Problem(self._data, self.model, self.row_loss, self.penalty, self.average)
        other.objective, other.geometry = objective, geometry
        return other

    @property
    def loss_settings(self) -> dict[str, Any]:
        """What `with_loss` can change."""
        return {}

    @lazy
    def standardized_elongation(self) -> float:
        """That of the valley with `standardize` on."""
        return self.with_loss(standardize=True).geometry.elongation

    def with_loss(self, **changes: Any) -> "Problem":
        raise InputError("This problem has no penalty or scaling to change.")

    def with_data(self, data: Data) -> "Problem":
        """The same model, loss and penalty on data like this one's, such as some of its rows."""
        raise InputError(_NO_POINTS)

    def with_separate(self, name: str) -> "Problem":
        """The same, but with a value of this shared parameter for each group."""
        raise InputError(f"{name} is not a free parameter that groups share.")

    def with_basis(self, basis: Basis) -> "Problem":
        """The same data and loss on another basis."""
        raise InputError("This problem has no basis to change.")
