"""Held-out rows: how well a fit does on points that it never saw."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .budget import Budget
from .data import Data
from .descent import SEED, Run
from .errors import InputError
from .fit import Fit
from .inference.candidate import Candidate
from .inference.refits import reducible
from .inference.scores import score_for
from .inference.variants import sweep_errors
from .losses import Loss, Squared
from .models.basis import WorkingModel
from .numerics.arrays import Array, Indices, Progress, blocks, new_inputs, no_progress
from .objectives.base import Outcome
from .objectives.orthogonal_loss import OrthogonalLoss
from .problem import Problem
from .solvers.orthogonal import Distances
from .solvers.reduction import reduce_rows

_MOST_CELLS = 60_000_000
_BLOCK_CELLS = 250_000


def split_rows(rows: int, test_share: float, seed: int) -> tuple[Indices, Indices]:
    """Training rows and test rows, each in their original order. At least one row trains."""
    if not (rows >= 1 and 0 <= test_share <= 1):
        raise InputError("A split needs at least one row, and a test share from 0 to 1.")
    held = min(max(round(rows * test_share), int(test_share > 0)), rows - 1)
    is_test = np.zeros(rows, dtype=bool)
    is_test[np.random.default_rng(SEED.check(seed)).choice(rows, held, replace=False)] = True
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


class Holdout:
    """Test rows, for any problem whose model has the `identity` of this one's. x is shaped as its x."""

    @np.errstate(all="ignore")
    def __init__(
        self, problem: Problem, x: ArrayLike, y: ArrayLike, sigma: ArrayLike | None = None, **known: Any
    ) -> None:
        """`known` may hold their `totals` or `x_sigma`."""
        self.data, model = Data.of(x, problem.targets(y), sigma=sigma, **known), problem.require_model()
        inputs, self._triangle = new_inputs(self.data.x, len(model.names))[0], None
        if isinstance(model, WorkingModel):  # Then the rows are read once, whatever is asked afterwards.
            self._triangle = reduce_rows(model.features, inputs, self.data.y)

    @np.errstate(all="ignore")
    def rmse(self, problem: Problem, w: Array) -> Array:
        if self._triangle and self.data.root_weights is None and not problem.row_loss.link:
            return self._triangle.root_error(problem.require_model().working(w)) / math.sqrt(len(self.data))
        return np.sqrt(2 * self._mean(Squared(), problem, w, problem.row_loss.predict))

    @np.errstate(all="ignore")
    def loss(self, problem: Problem, w: Array) -> Array:
        """Without the penalty, and scaled to as many rows as trained, so that the two losses compare."""
        if self.data.x_sigma is not None:
            distances = Distances.of(problem.require_model(), self._some(w, 30))
            return np.asarray(OrthogonalLoss(distances, True, problem.rows * problem.row_weight).loss(w))
        if reducible(problem):  # Which need not read the rows.
            mean = self.rmse(problem, w) ** 2 / 2
        else:
            mean = self._mean(problem.row_loss, problem, w)
        return mean * problem.rows * problem.row_weight

    def error_of(self, fit: Fit) -> float:
        """By the score that suits its loss."""
        return score_for([fit.loss]).of(fit, self.data)

    def _some(self, w: Array, cost: int = 1) -> Data:
        """A long path is scored on a sample of many rows."""
        return self.data[:: cost * w.size * len(self.data) // _MOST_CELLS + 1]

    def _mean(
        self, loss: Loss, problem: Problem, w: Array, read: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """Of the loss at the outputs as `read` gives them."""
        rows = self._some(w)
        stretch, weight = (
            np.ones(len(rows)) if f is None else f for f in loss.row_factors(rows.root_weights)
        )
        total: Array = np.zeros(w.shape[:-1])
        for at in blocks(len(rows), max(_BLOCK_CELLS * problem.size // w.size, 1)):
            outputs = read(problem.predict(w, rows.x[at]))
            total += loss.value(outputs * stretch[at], rows.y[at] * stretch[at]) @ weight[at]
        return total / len(rows)


def best_step(test_losses: Array) -> int | None:
    """The step with the lowest test loss. None if the run ends as well, within 0.1%, as it ever did."""
    losses = np.where(np.isnan(test_losses), np.inf, test_losses)
    return int(losses.argmin()) if losses[-1] > 1.001 * losses.min() else None


def stopped_early(run: Run, test_losses: Array) -> Run:
    """The run up to its `best_step`, given `Holdout.loss` along its path.

    One that diverges is left whole, since it needs a smaller step and not fewer of them.
    """
    if run.outcome == Outcome.DIVERGED or (step := best_step(test_losses)) is None:
        return run
    path, losses, costs = (each[: step + 1] for each in (run.path, run.losses, run.costs))
    return replace(run, path=path, losses=losses, costs=costs, outcome=Outcome.STOPPED_EARLY, cut_short=False)


def errors_by_size(
    problem: Problem, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array]:
    """Sizes of the basis, and the training and test error of the exact fit at each."""
    sizes, _, errors = _path(problem, "", holdout, progress)
    return sizes, errors


def penalty_path(
    problem: Problem, kind: str, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array, Array]:
    """Strengths of "ridge" or "lasso", from slight to crushing, with the weights and both errors at each."""
    strengths, weights, errors = _path(problem, kind or "none", holdout, progress)
    return strengths, np.array(weights), errors


def _path(
    problem: Problem, penalty: str, holdout: Holdout | None, progress: Progress
) -> tuple[Array, list[Array], Array]:
    test = holdout.error_of if holdout else None
    found = sweep_errors(Candidate.of(problem), penalty, test, None, progress, Budget())
    return found.settings, found.weights, np.column_stack([found.train, found.test])
