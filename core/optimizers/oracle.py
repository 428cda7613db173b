"""What an optimizer is given: scheduled step sizes, mini-batches, and the loss, whose cost is counted."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from ..budget import charge
from ..numerics.arrays import EPS, Array, Indices, finite, length
from ..objectives.base import Objective, Scales
from .line_search import first_minimum, parabola_minimum


def constant(t: int, steps: int) -> float:
    return 1.0


def inverse(t: int, steps: int) -> float:
    return 1 / (1 + t / math.sqrt(steps))


def staircase(t: int, steps: int) -> float:
    return 0.5 ** (10 * t // steps)


def cosine(t: int, steps: int) -> float:
    return (1 + math.cos(math.pi * t / steps)) / 2


SCHEDULES: dict[str, tuple[str, Callable[[int, int], float]]] = {
    "constant": ("Constant", constant),
    "1/t": ("1/t", inverse),
    "step": ("Step decay", staircase),
    "cosine": ("Cosine", cosine),
}
"""By key: a name, and the share of the step size that is used at step t (from 0) of `steps`."""


def batches(rows: int, batch_size: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Each epoch is a fresh permutation, so it visits every row once."""
    while True:
        charge(5 + rows / 50)
        order = rng.permutation(rows)
        for first in range(0, rows, batch_size):
            yield order[first : first + batch_size]


class Oracle:
    """The `f` that an optimizer's `walk` is given. It counts cost in passes over the data."""

    def __init__(
        self, problem: Objective, scales: Scales, proximal: bool, schedule: str, steps: int, seed: int
    ) -> None:
        self._problem, self._steps, self._schedule = problem, max(steps, 1), SCHEDULES[schedule][1]
        self._reach = scales.reach
        self._lasso, self._proximal = bool(problem.l1.any()), proximal
        self.rng = np.random.default_rng(seed)
        self.batch: Indices | None = None
        self.passes = 0.0

    def rates(self, step_size: Any) -> Iterator[Any]:
        """The step size for each step in turn, as the schedule has it."""
        return (step_size * self._schedule(t, self._steps) for t in count())

    def loss(self, w: Array) -> float:
        self.passes += 1
        loss = float(self._problem.loss(w))
        return loss if loss == loss else np.inf

    def gradient(self, w: Array) -> Array:
        """Of this step's batch. It leaves lasso to `shrink` for the optimizers that use that."""
        problem, batch = self._problem, self.batch
        self.passes += 1 if batch is None else len(batch) / problem.rows
        g = problem.gradient(w, batch)
        if self._lasso and not self._proximal:
            return g + problem.batch_share(batch) * problem.l1 * np.sign(w)
        return g

    def hessian(self, w: Array) -> Array:
        self.passes += len(w)
        return finite(self._problem.hessian(w))

    def gauss_newton(self, w: Array) -> Array:
        """JᵀJ, from the slopes J of the fitted values: the Hessian without the model's own bending."""
        self.passes += 1
        return finite(self._problem.gauss_newton(w))

    def shrink(self, w: Array, step_size: Any) -> Array:
        """Lasso's share of a step: move each weight toward zero, and stop there."""
        if not self._lasso:
            return w
        pull = step_size * self._problem.batch_share(self.batch) * self._problem.l1
        return np.asarray(w - np.clip(w, -pull, pull))

    def line_search(self, w: Array, d: Array) -> float:
        """The t at which the loss along w + t·d is lowest."""
        problem, size = self._problem, float(length(d))
        if not 1e-290 < size < np.inf:
            return 0.0
        d = d / size
        loss, slope = problem.loss_and_slope(w, d)
        bend = problem.bend(w, d)
        if problem.quadratic:
            self.passes += np.count_nonzero(d) / len(d)  # Only the columns that move are read.
            return parabola_minimum(slope, bend, w, d, problem.l1) / size

        def along(t: float) -> tuple[float, float]:
            self.passes += 1  # One pass gives both.
            return problem.loss_and_slope(w + t * d, d)

        guess = min(abs(slope) / bend if bend > 0 else np.inf, self._reach)
        return first_minimum(along, loss, slope, guess, grain=16 * EPS * float(np.abs(w) @ np.abs(d))) / size
