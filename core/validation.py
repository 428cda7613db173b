"""Held-out rows: how well a fit does on points that it never saw."""

import numpy as np
from numpy.typing import ArrayLike

from .budget import Budget
from .descent import SEED
from .errors import InputError
from .fit import Fit
from .inference.candidate import Candidate
from .inference.refits import reducible
from .inference.scores import score_for
from .inference.variants import sweep_errors
from .losses import Loss, Squared, error_bar_factors, error_bars, trust_of
from .numerics.arrays import Array, Indices, Progress, blocks, new_inputs, no_progress, points
from .problem import Problem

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
    def __init__(self, problem: Problem, x: ArrayLike, y: ArrayLike, sigma: ArrayLike | None = None) -> None:
        inputs, self.y = points(x, problem.targets(y))
        model = problem.require_model()
        self.x, _ = new_inputs(inputs, len(model.names))
        self.trust = None if sigma is None else trust_of(error_bars(sigma, len(self.y)))
        self._root = model.error_on(self.x, self.y)

    @np.errstate(all="ignore")
    def rmse(self, problem: Problem, w: Array) -> Array:
        if self.trust is None:
            return np.asarray(self._root(problem.require_model().working(w)) / len(self.y) ** 0.5)
        return np.sqrt(2 * self._mean(Squared(), problem, w))

    @np.errstate(all="ignore")
    def loss(self, problem: Problem, w: Array) -> Array:
        """Without the penalty, and scaled to as many rows as trained, so that the two losses compare."""
        if reducible(problem):  # Which need not read the rows.
            mean = self.rmse(problem, w) ** 2 / 2
        else:
            mean = self._mean(problem.row_loss, problem, w)
        return mean * problem.rows * problem.row_weight

    def error_of(self, fit: Fit) -> float:
        """By the score that suits its loss."""
        outputs = fit.model.predict(fit.working, self.x)
        return score_for([fit.loss]).of_outputs(outputs, self.y, self.trust)

    def _mean(self, loss: Loss, problem: Problem, w: Array) -> Array:
        """A long path on many rows is scored on an even sample of them."""
        rows = np.arange(0, len(self.y), w.size * len(self.y) // _MOST_CELLS + 1)
        trust = np.ones(len(rows)) if self.trust is None else trust_of(1 / self.trust[rows])
        stretch, weight = (np.ones(len(rows)) if f is None else f for f in error_bar_factors(loss, trust))
        total: Array = np.zeros(w.shape[:-1])
        for at in blocks(len(rows), max(_BLOCK_CELLS * problem.size // w.size, 1)):
            outputs = problem.predict(w, self.x[rows[at]])
            total += loss.value(outputs * stretch[at], self.y[rows[at]] * stretch[at]) @ weight[at]
        return total / len(rows)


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
