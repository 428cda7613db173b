"""A model at its minimum, as a solver leaves it: what it predicts, and what it leaves unexplained."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..data import Data
from ..errors import InputError
from ..formula import plain_names
from ..lazy import lazy
from ..link_functions import Link
from ..losses import Loss, Squared
from ..models.predictor import Predictor
from ..numerics.arrays import EPS, Array, Flags, new_inputs
from ..solvers.orthogonal import Nearest, moved


@dataclass(frozen=True, eq=False)
class Estimate:
    """With error bars, every sum over the rows is one of residuals, or slopes, divided by σ."""

    model: Predictor = field(repr=False)
    """In whatever weights keep the most digits, which need not be those of descent."""
    data: Data = field(repr=False)
    coefficients: Array
    """In the user's units, in the order of the labels."""
    working: Array = field(repr=False)
    """The weights of `model` at this fit."""
    sse: float
    triangle: Array = field(repr=False)
    """A square r such that rᵀr is JᵀJ, for the Jacobian J of `model` at `working`."""
    rank: int
    total: float = field(repr=False)
    """The root of the squared error of the mean of y or, if not `centred`, of 0."""
    centred: bool = field(default=True, repr=False)
    penalised: bool = False
    redundant: tuple[str, ...] = field(default=(), repr=False)
    """The terms of a basis whose weights can be traded for one another."""
    _: KW_ONLY
    loss: Loss = field(default=Squared(), repr=False)
    fault: str = field(default="", repr=False)
    """The solver's own reason why standard errors do not hold, such as "tau lies on its bound"."""
    to_user: Array | None = field(default=None, repr=False)
    """Working weights to coefficients, if not as in `model`. A fixed coefficient has a row of zeros."""
    prior: Array | None = field(default=None, repr=False)
    """Where ridge can be read as a prior: rows Q such that it adds |Q · working|² to `sse`."""
    labels: tuple[str, ...] = field(default=(), repr=False)
    """One for each coefficient. By default, those of `model`."""
    nearest: Nearest | None = field(default=None, repr=False)
    """With errors in x, where the curve comes nearest to each row. `sse` sums the squared distances."""

    undetermined: tuple[object, ...] = field(default=(), repr=False)
    """The groups of a joint fit whose own parameters mean nothing. The others' do."""
    only_bounded: bool = field(default=False, repr=False)
    """Whether those groups merely lie on bounds, so that they lack errors but have values."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", self.labels or self.model.labels)

    @property
    def x(self) -> Array:
        return self.data.x

    @property
    def y(self) -> Array:
        return self.data.y

    @property
    def group_labels(self) -> tuple[object, ...]:
        return self.data.group_labels

    @lazy
    def undetermined_labels(self) -> frozenset[str]:
        """The coefficients of the `undetermined` groups, unless they are fixed."""
        endings = tuple(f"[{group}]" for group in self.undetermined)
        return frozenset(label for label in self.model.labels if label.endswith(endings))

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def size(self) -> int:
        return len(self.working)

    @property
    def inputs(self) -> int:
        """Not counting the groups."""
        return len(self.x.T) - bool(self.group_labels)

    @property
    def freedom(self) -> int:
        """The rows that are left to measure the noise with."""
        return self.rows - self.rank

    @property
    def linear(self) -> bool:
        """Whether the model is a sum of fixed terms, each times a weight."""
        return self.model.basis is not None

    @property
    def link(self) -> Link:
        """From y in the user's units to the model's output."""
        return self.loss.link_on(self.data)

    @property
    def noise_is_known(self) -> bool:
        return self.loss.noise.is_known(self.data)

    @lazy
    def outputs(self) -> Array:
        """The model's value at each row. For classes, the log-odds."""
        return self.model.predict(self.working, self.x)

    @lazy
    def fitted(self) -> Array:
        return self.loss.predict(self.outputs)

    @lazy
    def residuals(self) -> Array:
        return self.y - self.fitted

    @property
    def sigma(self) -> Array | None:
        """Each row's error bar in y, which includes what an error in x adds."""
        return self.nearest.sigma if self.nearest else self.data.sigma

    @lazy
    def true_x(self) -> Array:
        """The inputs, with the best estimate of each x that has an error."""
        return moved(self.x, self.nearest.x) if self.nearest else self.x

    def in_sigmas(self, values: Array) -> Array:
        return values if self.sigma is None else values / self.sigma

    @lazy
    def passes_through_all(self) -> bool:
        """Whether the residuals are no more than the rounding of y."""
        rounding = 4 * EPS * float(np.linalg.norm(self.in_sigmas(self.y)))
        return self.loss.noise.is_additive and self.sse**0.5 <= rounding

    @np.errstate(over="ignore")  # Far from the points, a mean count may be infinite.
    def predict(self, x: ArrayLike, check: bool = True, groups: ArrayLike | None = None) -> Array:
        """For classes, the probability of the second. Unchecked, it is NaN where the model is undefined."""
        inputs, shape = self.places(x, groups)
        return self.loss.predict(self.model.predict(self.working, inputs, check)).reshape(shape)[()]

    def _in_order(self, x: Any) -> Any:
        """A pandas table that has the inputs' own names is read by name."""
        names = list(self.model.names[: self.inputs])
        return (
            x[names] if names != plain_names(self.inputs) and {*names} <= {*getattr(x, "columns", ())} else x
        )

    def extrapolates(self, x: ArrayLike) -> Flags:
        """Whether any input lies outside the range of the training rows."""
        inputs, shape = new_inputs(self._in_order(x), self.inputs)
        low, high = self.extremes
        return np.asarray(((inputs < low) | (inputs > high)).any(axis=1)).reshape(shape)[()]

    @lazy
    def extremes(self) -> Array:
        """Shape (2, inputs): the lowest and the highest of each."""
        return np.array([(column.min(), column.max()) for column in self.x.T[: self.inputs]]).T

    def places(self, x: ArrayLike, groups: ArrayLike | None) -> tuple[Array, tuple[int, ...]]:
        """A caller's x and groups as the model's inputs, and the shape that an answer should have."""
        inputs, shape = new_inputs(self._in_order(x), self.inputs)
        if not self.group_labels:
            return inputs, shape
        known = ", ".join(map(str, self.group_labels))
        if groups is None:
            raise InputError(f"This fit has groups. Say which one is meant: {known}.")
        given = np.ravel(groups)
        if len(given) not in (1, len(inputs)):
            raise InputError(f"x has {len(inputs)} rows but groups has {len(given)}.")
        numbers = np.full(len(given), np.nan)
        for at, label in enumerate(self.group_labels):
            numbers[given == label] = at
        if np.isnan(numbers).any():
            raise InputError(f"The fit has no group {given[np.isnan(numbers)][0]}. It has {known}.")
        return np.column_stack([inputs, np.broadcast_to(numbers, len(inputs))]), shape
