"""What someone who sets the weights by hand needs: room to try them in, and the error that they make."""

import numpy as np

from ..numerics.arrays import Array, length
from ..problem import Problem


def trial_ranges(problem: Problem, now: Array) -> Array:
    """A (low, high) row for each coefficient, in the user's units, around both its best value and `now`."""
    if problem.geometry.box is not None:
        return problem.coefficients(problem.geometry.box.T).T
    if problem.minimum is None:
        return np.asarray(now[:, None] + np.outer(np.where(now, np.abs(now), 1), [-2, 2]))
    fit = problem.solve()
    best = problem.coefficients(problem.minimum)  # Without any fixed parameter.
    sizes = length(fit.triangle @ fit.model.from_user, axis=0)
    room = np.clip((fit.total or fit.rows**0.5) / np.where(sizes > 0, sizes, 1), 1e-100, 1e100)
    room = np.maximum(room, 1e-6 * np.abs(best))
    unit = 10 ** np.floor(np.log10(room))
    low, high = np.minimum(best - 0.6 * room, now - room / 3), np.maximum(best + room, now + room / 3)
    ends = np.column_stack([np.floor(low / unit), np.ceil(high / unit)])
    return np.asarray(ends * unit[:, None])


def misses(problem: Problem, w: Array) -> Array:
    """How far each point is from the curve."""
    return np.abs(problem.y - problem.predict(w, problem.x))


def at_least_twice_the_loss(problem: Problem, w: Array) -> Array:
    """`w`, moved away from the minimum if need be. A view framed by this holds still for all near misses."""
    excess = float(problem.excess(w))
    if problem.minimum is None or excess >= problem.floor:
        return w
    away = w - problem.minimum if excess > 1e-9 * problem.floor else problem.geometry.axes[1][0]
    excess = float(problem.excess(problem.minimum + away))
    return np.asarray(problem.minimum + away * (problem.floor / excess) ** 0.5) if excess else w
