"""Held-out rows: how well a fit does on points that it never saw."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .bases import MAX_WEIGHTS
from .descent import SEED
from .errors import InputError
from .linear.reduction import reduce_rows
from .linear.regression import Regression
from .numerics.arrays import Array, Indices, Progress, length, new_inputs, no_progress, points


def split_rows(rows: int, test_share: float, seed: int) -> tuple[Indices, Indices]:
    """Training rows and test rows, each in their original order. At least one row trains."""
    if not (rows >= 1 and 0 <= test_share <= 1):
        raise InputError("A split needs at least one row, and a test share from 0 to 1.")
    held = min(max(round(rows * test_share), int(test_share > 0)), rows - 1)
    is_test = np.zeros(rows, dtype=bool)
    is_test[np.random.default_rng(SEED.check(seed)).choice(rows, held, replace=False)] = True
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


class Holdout:
    """Test rows, reduced with the scaling and the basis placement that the training rows gave."""

    @np.errstate(all="ignore")
    def __init__(self, problem: Regression, x: ArrayLike, y: ArrayLike) -> None:
        inputs, self.y = points(x, y)
        self.x, _ = new_inputs(inputs, problem.design.features.inputs)
        self._triangle = reduce_rows(problem.design.features, self.x, self.y)

    @np.errstate(all="ignore")
    def rmse(self, problem: Regression, w: Array) -> Array:
        triangle = self._triangle
        miss = (w @ problem.to_working.T - triangle.origin) @ triangle.r.T - triangle.z
        return np.asarray(np.hypot(length(miss), triangle.rest) / len(self.y) ** 0.5)

    @np.errstate(all="ignore")
    def loss(self, problem: Regression, w: Array) -> Array:
        """Without the penalty, and scaled to as many rows as trained, so that the two losses compare."""
        return self.rmse(problem, w) ** 2 / 2 * problem.rows * problem.row_weight


def _errors(problem: Regression, holdout: Holdout | None) -> tuple[float, float]:
    w = problem.minimum
    train = (problem.design.squared_error(problem.to_working @ w) / problem.rows) ** 0.5
    return train, float(holdout.rmse(problem, w)) if holdout else np.nan


def errors_by_size(
    problem: Regression, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array]:
    """Sizes of the basis, and the training and test RMSE of the exact fit at each."""
    design, basis = problem.design, problem.design.features.basis
    name = basis.size_setting
    if name is None:
        raise InputError("This basis has no size to vary. Choose one such as Polynomial.")
    spec, now = basis.settings()[name], getattr(basis, name)
    sizes = np.unique(
        np.linspace(max(spec.low, 1 - design.first), min(max(now + 2, 12), spec.high), 16).round()
    )
    found = []
    for size in np.union1d(sizes, [now]):
        sized = replace(basis, **{name: int(size)})
        if len(sized.all_labels(design.names)) + design.first > MAX_WEIGHTS:
            break
        try:
            other = Regression(design.x, design.y, sized, bool(design.first), **problem.loss_settings)
            found.append((size, *_errors(other, holdout and Holdout(other, holdout.x, holdout.y))))
        except InputError:  # Larger sizes overflow in these units.
            break
        progress(len(found) / (len(sizes) + 1))
    table = np.array(found).reshape(-1, 3)
    return table[:, 0], table[:, 1:]


def penalty_path(
    problem: Regression, kind: str, holdout: Holdout | None, progress: Progress = no_progress
) -> tuple[Array, Array, Array]:
    """Strengths of "ridge" or "lasso" from slight to crushing, with the weights and both RMSEs at each."""
    if kind not in ("ridge", "lasso"):
        raise InputError("The penalty must be ridge or lasso.")
    bare = problem.with_loss(ridge=0.0, lasso=0.0)
    if kind == "ridge":
        top = 100 * bare.curvature.steepest or 1.0
    else:  # Above the strongest pull on a weight at zero, lasso keeps them all there.
        crushed = problem.with_loss(ridge=0.0, lasso=1e100).minimum
        top = 1.5 * float(np.abs(bare.gradient(crushed) * bare.penalised).max()) or 1.0
    strengths = np.geomspace(top * (1e-9 if kind == "ridge" else 1e-5), top, 37).clip(max=1e100)
    weights, errors = [], []
    for strength in strengths:
        other = problem.with_loss(**{kind: strength})
        weights.append(other.minimum)
        errors.append(_errors(other, holdout))
        progress(len(errors) / len(strengths))
    return strengths, np.array(weights), np.array(errors)
