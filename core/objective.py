"""What descent needs to know about a loss, and the ways in which a run can end."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .curvature import Curvature
from .errors import InputError
from .numerics.arrays import Array, Flags, Indices

TOLERANCE = 1e-6
"""A run has arrived when it is this close to the minimum, relative to the problem's own scale."""


class Outcome(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"
    LOCAL_MINIMUM = "local minimum"
    SADDLE = "saddle"
    """At rest where the ground is level but falls away nearby: a saddle, a ledge or a top."""
    UNDEFINED = "undefined"
    """The next step led to where the formula has no value."""
    CORNERED = "cornered"
    """Kept from the minimum by a corner of the lasso penalty, which this optimizer cannot handle."""


@dataclass(frozen=True)
class Scales:
    """The sizes of things near a start, from which an optimizer chooses settings that suit."""

    curvature: Curvature
    """For mini-batches, that of the steepest batch there could be."""
    drop: float
    """How far the loss can fall."""
    batched: bool

    @property
    def steepest(self) -> float:
        return self.curvature.steepest or 1.0

    @property
    def reach(self) -> float:
        """A move this long, in any direction, changes the loss by about `drop` at most."""
        return float(np.sqrt(2 * self.drop) / np.sqrt(self.steepest)) or 1.0


class Objective(ABC):
    """A loss over weights. Methods that take `w` take one point or a stack of them, weights last."""

    size: int
    """How many weights there are."""
    labels: tuple[str, ...]
    rows: int
    l1: Array
    """The lasso strength on each weight. `loss` includes that penalty; `gradient` and `hessian` do not."""
    quadratic: bool

    @abstractmethod
    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        """Roughly the microseconds that the gradients at a stack of points take.

        Work is counted and never timed, so that whatever is bounded by it comes out the same every time.
        """

    @property
    def effort(self) -> float:
        """Roughly the microseconds that one gradient takes."""
        return self.work()

    @abstractmethod
    def loss(self, w: Array) -> Any: ...

    @abstractmethod
    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        """On all rows, or on a batch of them."""

    @abstractmethod
    def hessian(self, w: Array) -> Array: ...

    @property
    @abstractmethod
    def minimum(self) -> Array | None:
        """The lowest point known, if there is one."""

    @property
    @abstractmethod
    def floor(self) -> float:
        """The lowest loss known."""

    @abstractmethod
    def excess(self, w: Array) -> Any:
        """The loss above the lowest known."""

    @abstractmethod
    def distance(self, w: Array) -> Any:
        """To the nearest of the best minima."""

    @abstractmethod
    def arrived(self, w: Array) -> Flags:
        """Whether each of a stack of points is at a minimum."""

    @abstractmethod
    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        """Whether each of a stack of points is so far out that a run should stop."""

    @abstractmethod
    def verdict(self, w: Array, arrived: bool) -> Outcome:
        """The outcome of a run that ends at `w` and did not diverge."""

    @abstractmethod
    def scales(self, start: Array, batch_size: int | None) -> Scales: ...

    def checked(self, w: ArrayLike) -> Array:
        """A caller's point, or stack of points, as an array."""
        try:
            weights = np.asarray(w, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputError("Weights must be numbers.") from None
        if weights.shape[-1:] != (self.size,):
            raise InputError(f"This model has {self.size} weight{'s' * (self.size > 1)}.")
        return weights

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        """At one point, with the slope taken along `d`."""
        return float(self.loss(w)), float(self.gradient(w) @ d)

    def batch_share(self, rows: Indices | None) -> float:
        """The share of any penalty that a batch carries."""
        return 1.0

    def undefined_at(self, w: Array) -> str:
        """A sentence that says why the loss has no value at `w`."""
        return "The loss is too large to work out at these weights."
