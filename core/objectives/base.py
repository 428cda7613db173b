"""What descent needs to know about a loss, and the ways in which a run can end."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from ..numerics.arrays import Array, Indices
from ..settings import Configurable, Setting, declared


@dataclass(frozen=True)
class Curvature:
    """The extreme eigenvalues of the Hessian."""

    steepest: float
    flattest: float
    """The smallest that is not zero: descent never moves along a direction that is quite flat."""
    singular: bool = False

    @property
    def condition_number(self) -> float:
        return math.inf if self.singular else self.elongation**2

    @property
    def elongation(self) -> float:
        """How many times longer than wide the valley is."""
        return min(math.sqrt(self.steepest) / math.sqrt(self.flattest), 1e150) if self.flattest else 1.0

    @property
    def max_stable_step(self) -> float:
        """Plain gradient descent diverges with any larger step."""
        return 2 / self.steepest if self.steepest else math.inf

    @property
    def best_step(self) -> float:
        """The step at which plain descent's slowest direction shrinks fastest."""
        return 2 / (self.steepest + self.flattest) if self.steepest else 1.0


TOLERANCE = 1e-6
"""A run has arrived when it is this close to the minimum, relative to the problem's own scale."""


RIDGE = Setting(0.0, "Ridge", "A penalty on the squared weights. It shrinks them all.", float)
LASSO = Setting(0.0, "Lasso", "A penalty on the size of the weights. It sets some to exactly zero.", float)


@dataclass(frozen=True)
class Penalty(Configurable):
    """ridge/2 · Σw² + lasso · Σ|w|, over the weights that the model calls `penalised`."""

    ridge: float = declared(RIDGE)
    lasso: float = declared(LASSO)

    def __bool__(self) -> bool:
        return bool(self.ridge or self.lasso)


NO_PENALTY = Penalty()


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
    STOPPED_EARLY = "stopped early"
    """Ended on purpose, at the step with the lowest test loss."""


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
    quadratic = False
    """Whether the loss, lasso aside, is a parabola along every line."""
    bounded = True
    """Whether the loss has a floor, so that going far downhill is not divergence."""

    @abstractmethod
    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        """Roughly the microseconds that the gradients at a stack of points take.

        Work is counted and never timed, so that whatever is bounded by it comes out the same every time.
        """

    @property
    def effort(self) -> float:
        """Roughly the microseconds that one gradient takes."""
        return self.work()

    @property
    def search_work(self) -> float:
        """What a step with a line search or a Hessian takes here, beyond what its optimizer expects."""
        return 0.0

    def creases(self) -> tuple[Array, Array]:
        """Normals (creases, weights) and offsets: a row's cost has its corner where normal · w = offset."""
        return np.zeros((0, self.size)), np.zeros(0)

    @abstractmethod
    def loss(self, w: Array) -> Any: ...

    @abstractmethod
    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        """On all rows, or on a batch of them."""

    @abstractmethod
    def hessian(self, w: Array) -> Array: ...

    def bend(self, w: Array, d: Array) -> float:
        """dᵀHd: the curvature along `d`."""
        return float(d @ self.hessian(w) @ d)

    def gauss_newton(self, w: Array) -> Array:
        """JᵀWJ with any ridge, for the Jacobian J of the outputs and the loss's `irls_weights` W."""
        return self.hessian(w)

    def confined(self, w: Array) -> Array:
        """The nearest weights that are within their bounds. The loss is the same at both."""
        return w

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        """At one point, with the slope taken along `d`."""
        return float(self.loss(w)), float(self.gradient(w) @ d)

    def batch_share(self, rows: Indices | None) -> float:
        """The share of any penalty that a batch carries."""
        return 1.0

    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """The greatest curvature of a batch at the points `w`, where that of all rows is `steepest`."""
        return steepest

    def written(self, w: Array) -> str:
        return ", ".join(f"{label} = {value:.4g}" for label, value in zip(self.labels, w, strict=True))

    def undefined_at(self, w: Array) -> str:
        """A sentence that says why the loss has no value at `w`."""
        return "The loss is too large to work out at these weights."
