"""Why a penalty moves the minimum to where it does, as seen on a plane through that minimum.

The loss is the data's part plus the penalty. At its minimum neither part can fall without the other rising,
so the contour of each through that point touches the other's: ridge's circle, or lasso's diamond.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numpy as np

from .budget import Budget
from .errors import InputError
from .inference.refits import refit_work
from .inference.variants import penalty_range
from .numerics.arrays import Array, length
from .objectives.summed_loss import SummedLoss
from .problem import Problem
from .surface import Plane

_FURTHEST = 40
"""In widths of the window. A contour that never closes, as along the intercept, is cut off there."""
_FEWEST_STRENGTHS, _MOST_STRENGTHS = 12, 60


def has_picture(problem: Problem) -> bool:
    penalised = problem.model is not None and problem.model.penalised.any()
    return bool(problem.penalty and penalised and problem.geometry.convex and problem.minimum is not None)


def touching_contours(problem: Problem, plane: Plane, window: Array, rays: int = 120) -> tuple[Array, Array]:
    """The contour of the data's loss and that of the penalty, each as a closed ring of places."""
    best, widths = plane.project(problem.geometry.centre), np.ptp(window, axis=1)

    def penalty(places: Array) -> Array:
        return np.asarray(cast(SummedLoss, problem.objective).penalised_loss(0, plane.lift(places)))

    def misfit(places: Array) -> Array:
        return np.asarray(problem.sketch.loss(plane.lift(places)) - penalty(places))

    return _contour(misfit, best, widths, rays), _contour(penalty, best, widths, 720)


@np.errstate(all="ignore")
def _contour(height: Callable[[Array], Array], through: Array, widths: Array, rays: int) -> Array:
    """Of a convex function. Each rough ring gives the centre and the proportions of the next one's rays."""
    level, centre, shape = height(through), through, np.diag(widths)
    for count, halvings in ((min(rays // 2, 48), 7),) * 2 + ((rays, 11 if rays < 100 else 16),):
        angles = np.linspace(0, 2 * np.pi, count + 1)
        moves = np.column_stack([np.cos(angles), np.sin(angles)]) @ shape
        moves *= _FURTHEST / length(moves / widths)[:, None]
        near, far = np.full(count + 1, -18.0), np.zeros(count + 1)
        for _ in range(halvings):
            middle = (near + far) / 2
            inside = height(centre + np.exp(middle)[:, None] * moves) <= level
            near, far = np.where(inside, middle, near), np.where(inside, far, middle)
        ring = centre + np.exp(near)[:, None] * moves
        centre = ring[1:].mean(axis=0)
        _, sizes, axes = np.linalg.svd((ring[1:] - centre) / widths, full_matrices=False)
        shape = (sizes[:, None] + 1e-6 * sizes[0] + 1e-12) * axes * widths
    return np.asarray(ring)


def best_weights_by_strength(problem: Problem, kind: str, budget: Budget) -> tuple[Array, Array]:
    """Strengths of "ridge" or "lasso" and the minimum at each. There are none if that would take too long."""
    fixed, each = refit_work(problem, problem.size, kind == "lasso")
    work = fixed + (0 if problem.objective.quadratic else each * problem.rows)
    count, found = budget.count(work, 0, _MOST_STRENGTHS), {}
    if count >= _FEWEST_STRENGTHS:
        low, high = penalty_range(problem, kind)
        budget = budget.share()
        # Lasso's path is straight between its corners, and ridge's turns over decades.
        spread = high * np.linspace(0, 1, count) ** 2 if kind == "lasso" else np.geomspace(low, high, count)
        for strength in [0.0, *spread.tolist()][::-1]:
            with suppress(InputError):
                other = problem.with_loss(**{kind: strength})
                if budget.left and other.minimum is not None:
                    found[strength] = other.minimum
    strengths = sorted(found)
    return np.array(strengths), np.reshape([found[at] for at in strengths], (-1, problem.size))
