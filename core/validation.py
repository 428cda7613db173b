"""Held-out rows: how well a fit does on points that it never saw."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .bases import MAX_WEIGHTS, Basis
from .descent import SEED
from .errors import InputError
from .numerics.arrays import Array, Indices, Progress, blocks, new_inputs, no_progress, points
from .problem import Problem


def split_rows(rows: int, test_share: float, seed: int) -> tuple[Indices, Indices]:
    """Training rows and test rows, each in their original order. At least one row trains."""
    if not (rows >= 1 and 0 <= test_share <= 1):
        raise InputError("A split needs at least one row, and a test share from 0 to 1.")
    held = min(max(round(rows * test_share), int(test_share > 0)), rows - 1)
    is_test = np.zeros(rows, dtype=bool)
    is_test[np.random.default_rng(SEED.check(seed)).choice(rows, held, replace=False)] = True
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


class Holdout:
    """Test rows, for any problem whose model has the `identity` of this one's."""

    @np.errstate(all="ignore")
    def __init__(self, problem: Problem, x: ArrayLike, y: ArrayLike) -> None:
        inputs, self.y = points(x, problem.targets(y))
        model = problem.require_model()
        self.x, _ = new_inputs(inputs, len(model.names))
        self._error = model.error_on(self.x, self.y)

    @np.errstate(all="ignore")
    def rmse(self, problem: Problem, w: Array) -> Array:
        return np.asarray(self._error(problem.require_model().working(w)) / len(self.y) ** 0.5)

    @np.errstate(all="ignore")
    def loss(self, problem: Problem, w: Array) -> Array:
        """Without the penalty, and scaled to as many rows as trained, so that the two losses compare."""
        if problem.row_loss.quadratic:  # A basis has this without reading the rows.
            mean = self.rmse(problem, w) ** 2 / 2
        else:
            parts = blocks(len(self.y), 256)
            each = (problem.row_loss.value(problem.predict(w, self.x[at]), self.y[at]) for at in parts)
            mean = np.asarray(sum(losses.sum(axis=-1) for losses in each)) / len(self.y)
        return mean * problem.rows * problem.row_weight


def errors_of_fit(problem: Problem, holdout: Holdout | None) -> tuple[float, float]:
    """The training and test RMSE at the minimum. NaN for what there is not."""
    w = problem.minimum
    if w is None:
        return np.nan, np.nan
    train = (problem.squared_error(w) / problem.rows) ** 0.5
    return train, float(holdout.rmse(problem, w)) if holdout else np.nan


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
            other = problem.with_basis(basis)
            found.append((size, *errors_of_fit(other, holdout and Holdout(other, holdout.x, holdout.y))))
        except InputError:  # Larger sizes overflow in these units.
            break
        progress(len(found) / len(bases))
    table = np.array(found).reshape(-1, 3)
    return table[:, 0], table[:, 1:]


def penalty_strengths(problem: Problem, kind: str, count: int = 37) -> Array:
    """Strengths of "ridge" or "lasso", from slight to crushing."""
    if kind not in ("ridge", "lasso"):
        raise InputError("The penalty must be ridge or lasso.")
    bare = problem.with_loss(ridge=0.0, lasso=0.0)
    if kind == "ridge":
        top = 100 * float(bare.geometry.axes[0].max(initial=0)) or 1.0
    else:  # Above the strongest pull on a weight at zero, lasso keeps them all there.
        crushed = problem.with_loss(ridge=0.0, lasso=1e100).minimum
        assert crushed is not None  # So strong a penalty always leaves a minimum.
        top = 1.5 * float(np.abs(bare.gradient(crushed) * bare.penalised).max()) or 1.0
    return np.geomspace(top * (1e-9 if kind == "ridge" else 1e-5), top, count).clip(max=1e100)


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
