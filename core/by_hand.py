"""What someone who sets the weights by hand needs: room to try them in, and the error that they make."""

import numpy as np

from .linear.regression import Regression
from .nonlinear.landscapes import Model
from .nonlinear.surveyed import Terrain
from .numerics.arrays import Array, length
from .objective import Objective


def trial_ranges(problem: Objective, now: Array) -> Array:
    """A (low, high) row for each coefficient, in the user's units, around both its best value and `now`."""
    if isinstance(problem, Terrain):
        return problem.box
    assert isinstance(problem, Regression)
    design, best = problem.design, problem.solve().coefficients
    sizes = length(design.triangle.r @ design.features.from_user, axis=0)
    room = np.clip((design.total or design.rows**0.5) / np.where(sizes > 0, sizes, 1), 1e-100, 1e100)
    room = np.maximum(room, 1e-6 * np.abs(best))
    unit = 10 ** np.floor(np.log10(room))
    low, high = np.minimum(best - 0.6 * room, now - room / 3), np.maximum(best + room, now + room / 3)
    ends = np.column_stack([np.floor(low / unit), np.ceil(high / unit)])
    return np.asarray(ends * unit[:, None])


def squared_error(problem: Objective, w: Array) -> float:
    """The plain sum of squared residuals, whatever the loss's scaling and penalty."""
    if isinstance(problem, Regression):
        return problem.design.squared_error(problem.to_working @ w)
    assert isinstance(problem, Model)
    return 2 * float(problem.loss(w)) * (problem.rows if problem.average else 1)


def misses(problem: Regression | Model, w: Array, x: Array, y: Array) -> Array:
    """How far each point is from the curve."""
    fitted = problem.basis_matrix(x) @ w if isinstance(problem, Regression) else problem.predict(w, x)
    return np.abs(y - fitted)


def at_least_twice_the_loss(problem: Regression, w: Array) -> Array:
    """`w`, moved away from the minimum if need be. A view framed by this holds still for all near misses."""
    excess = float(problem.excess(w))
    if excess >= problem.floor:
        return w
    away = w - problem.minimum if excess > 1e-9 * problem.floor else problem.axes[1][0]
    excess = float(problem.excess(problem.minimum + away))
    return np.asarray(problem.minimum + away * (problem.floor / excess) ** 0.5) if excess else w
