"""Held-out rows: how well a fit does on points that it never saw."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .bases import MAX_WEIGHTS, Basis
from .descent import SEED
from .errors import InputError
from .fit import Fit
from .inference.penalty_range import penalty_range
from .inference.refits import reducible
from .inference.scores import score_for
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


def errors_of_fit(problem: Problem, holdout: Holdout | None) -> tuple[float, float]:
    """The training and test error at the minimum, in the loss's own score. NaN where there is none."""
    if problem.minimum is None:
        return np.nan, np.nan
    fit = problem.solve()
    return score_for([fit.loss]).of(fit), holdout.error_of(fit) if holdout else np.nan


def bases_by_size(problem: Problem) -> dict[int, Basis]:
    """Its basis at every size from the least to a little past its own, within the limit on weights."""
    model = problem.require_model()
    basis, first = model.basis, int(model.intercept)
    if basis is None or (name := basis.size_setting) is None:
        raise InputError("This basis has no size to vary. Choose one such as Polynomial.")
    spec, now = basis.settings()[name], getattr(basis, name)
    sizes = range(int(max(spec.low, 1 - first)), int(min(max(now + 2, 12), spec.high)) + 1)
    bases = {size: replace(basis, **{name: size}) for size in sizes}
    return {size: each for size, each in bases.items() if weights_with(problem, each) <= MAX_WEIGHTS}


def weights_with(problem: Problem, basis: Basis) -> int:
    """How many weights it would have on another basis."""
    model, names = problem.require_model(), ["x"] * problem.solve().inputs
    assert model.basis is not None
    return problem.size + len(basis.all_labels(names)) - len(model.basis.all_labels(names))


def errors_by_size(
    problem: Problem, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array]:
    """Sizes of the basis, and the training and test error of the exact fit at each."""
    found, bases = [], bases_by_size(problem)
    for size, basis in bases.items():
        try:
            found.append((size, *errors_of_fit(problem.with_basis(basis), holdout)))
        except InputError:  # Larger sizes overflow in these units.
            break
        progress(len(found) / len(bases))
    table = np.array(found).reshape(-1, 3)
    return table[:, 0], table[:, 1:]


def penalty_strengths(problem: Problem, kind: str, count: int = 37) -> Array:
    """Strengths of "ridge" or "lasso", from slight to crushing."""
    if kind not in ("ridge", "lasso"):
        raise InputError("The penalty must be ridge or lasso.")
    return np.geomspace(*penalty_range(problem, kind), count)


def penalty_path(
    problem: Problem, kind: str, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array, Array]:
    """Those strengths, with the weights and both errors at each."""
    strengths = penalty_strengths(problem, kind)
    weights, errors = [], []
    for strength in strengths:
        other = problem.with_loss(**{kind: strength})
        weights.append(other.minimum)
        errors.append(errors_of_fit(other, holdout))
        progress(len(errors) / len(strengths))
    return strengths, np.array(weights), np.array(errors)
