"""A problem's geometry: where its minimum is, whether a run has arrived, and what to draw."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, finite, length
from ..objectives.base import Curvature, Objective, Outcome, Scales


class Geometry(ABC):
    """What is not abstract suits a loss with one minimum, and is read off the Hessian there."""

    convex = True
    """Whether the loss is defined everywhere and every minimum is a lowest one."""
    can_arrive = True
    """False where no minimum is known, so that every run takes all of its steps."""
    box: Array | None = None
    """A (low, high) row for each weight, if the loss was surveyed there. It is then the window to draw, and
    has a map of basins."""
    judging_work = 1.3
    """Roughly the microseconds that `arrived` takes for each point, beyond a gradient."""

    _limit = b"", 0.0

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.live: Flags = np.ones(objective.size, dtype=bool)
        """The weights that the loss depends on: all of them, except in a landscape such as x²."""

    @property
    @abstractmethod
    def minimum(self) -> Array | None:
        """The lowest point known, if there is one."""

    @property
    @abstractmethod
    def floor(self) -> float:
        """The lowest loss known."""

    @property
    @abstractmethod
    def tolerances(self) -> tuple[float, Array]:
        """How near the fitted values (as √(2 · excess)) and each weight must be to those of the minimum."""

    @abstractmethod
    def arrived(self, w: Array) -> Flags:
        """Whether each of a stack of points is at a minimum."""

    @abstractmethod
    def scales(self, start: Array, batch_size: int | None) -> Scales: ...

    @property
    def curvature(self) -> Curvature | None:
        """Only a bowl has one, the same everywhere. Step-size theory and exact contours rest on it."""
        return None

    @property
    def no_minimum_because(self) -> str:
        """A clause that says why `minimum` is None, where that is known."""
        return ""

    @property
    def centre(self) -> Array:
        """What a picture is built around: the minimum, if there is one."""
        return self.usual_start if self.minimum is None else self.minimum

    @property
    def minima(self) -> Array:
        """Every minimum known, lowest first."""
        return np.empty((0, self.objective.size)) if self.minimum is None else self.minimum[None]

    @property
    def marked(self) -> Array:
        """The minima that a picture shows."""
        return self.minima

    @property
    def usual_start(self) -> Array:
        return np.zeros(self.objective.size)

    @lazy
    def axes(self) -> tuple[Array, Array]:
        """At the minimum: the Hessian's eigenvalues, largest first, and its eigenvectors as rows."""
        values, directions = np.linalg.eigh(finite(self.objective.hessian(self.centre)))
        return np.maximum(values[::-1], 1e-300), directions.T[::-1]

    @property
    def root(self) -> Array:
        """A square matrix a such that aᵀa is the Hessian at the minimum."""
        values, directions = self.axes
        return np.sqrt(values)[:, None] * directions

    @lazy
    def elongation(self) -> float:
        """How many times longer than wide the valley is at the minimum; 1 if that cannot be told."""
        if self.minimum is None:
            return 1.0
        steepest, flattest = self.axes[0][[0, -1]]
        return Curvature(steepest, flattest).elongation if flattest > 1e-300 * max(steepest, 1) else 1.0

    def excess(self, w: Array) -> Any:
        """The loss above the lowest known."""
        return self.objective.loss(w) - self.floor

    def excess_along(self, path: Array, losses: Array) -> Array:
        """`excess`, where the losses are known already."""
        return losses - self.floor

    def distance(self, w: Array) -> Any:
        """To the nearest of the best minima. NaN if there is none."""
        return np.full(w.shape[:-1], np.nan) if self.minimum is None else length(w - self.minimum)

    def is_best(self, w: Array) -> Any:
        """Whether nothing is known to be lower than this minimum."""
        return True

    def is_the_minimum(self, arrived: Array) -> bool:
        """Whether a point that has arrived is at `minimum` itself, and not at another that is as good."""
        return self.minimum is not None and math.isclose(
            math.dist(arrived, self.minimum), self.distance(arrived)
        )

    def basin(self, w: Array) -> Indices:
        """For each of a stack of points, the row of `minima` that lies downhill from it, or −1."""
        return np.where(np.isfinite(w).all(axis=-1) & (self.minimum is not None), 0, -1)

    def ceiling(self, start: Array) -> float:
        """About the highest loss that a stable run from `start` meets."""
        return float(max(self.objective.loss(start), self.objective.loss(0 * start)))

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        """Whether each of a stack of points is so far out that a run should stop."""
        if self._limit[0] != (key := start.tobytes()):  # A run asks again for each stretch of steps.
            self._limit = key, min(1e12 * self.ceiling(start), 1e295)
        return np.asarray(~(losses <= self._limit[1]))

    def verdict(self, w: Array, arrived: bool) -> Outcome:
        """The outcome of a run that ends at `w` and did not diverge."""
        return Outcome.CONVERGED if arrived else Outcome.UNFINISHED

    def rests_from(self, path: Array) -> int:
        """The first step from which `path` stays where it ends."""
        away = np.flatnonzero((np.abs(path - path[-1]) > self.tolerances[1] / 100).any(axis=1))
        return int(away[-1]) + 1 if len(away) else 0
