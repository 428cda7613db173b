"""What can be seen of a network's run, where there is no minimum to measure it against."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from .budget import Budget
from .data import Data
from .descent import Run
from .geometry.unknown import UnknownMinimum
from .numerics.arrays import Array, Indices, Progress, blocks, no_progress
from .objectives.base import Curvature
from .optimizers.oracle import SCHEDULES
from .problem import Problem
from .surface import Plane


def some_steps(last: int, most: int) -> Indices:
    """All the steps from 0 to `last`, or `most` of them that lie closer together at the start."""
    if last < most:
        return np.arange(last + 1)
    return (np.arange(most) + (last + 1 - most) * np.linspace(0, 1, most) ** 2).round().astype(np.intp)


def principal_plane(paths: Sequence[Array]) -> tuple[Plane, float]:
    """The plane through the first path's end along the paths' two main directions (Li et al., 2018), and the
    share of their squared distances from that end which lies in it."""
    end = paths[0][-1]
    away = np.concatenate([path[:: len(path) * len(paths) // 120 + 1] for path in paths]) - end
    axes = np.linalg.svd(np.vstack([away, np.zeros((2, len(end)))]), full_matrices=False)[2][:2]
    # A direction's sign is arbitrary. With the start at the top left, the picture does not flip.
    axes = axes * (np.where(axes @ away[0] < 0, -1, 1) * [-1, 1])[:, None]
    away = np.concatenate(paths) - end
    whole = float(np.sum(away**2))
    return Plane(end, axes, np.zeros(2)), float(np.sum((away @ axes.T) ** 2)) / whole if whole else 1.0


def curvature_by_step(run: Run, budget: Budget, progress: Progress = no_progress) -> tuple[Indices, Array]:
    """Some steps, and the largest eigenvalue of the Hessian at each."""
    geometry = cast(UnknownMinimum, run.plan.problem.geometry)
    steps, found = some_steps(run.steps, budget.count(geometry.curvature_work, 8, 150)), []
    for some in blocks(len(steps), 8):
        found.append(geometry.largest_curvature(run.path[steps[some]]))
        progress(some.stop / len(steps))
    return steps, np.concatenate(found)


def stable_curvature(run: Run, steps: Indices) -> Array | None:
    """The curvature above which these steps would overshoot a bowl: 2/η, or what momentum makes of that."""
    plan = run.plan
    if plan.step_size is None:
        return None
    rates = plan.step_size * np.array([SCHEDULES[plan.schedule][1](t, max(plan.steps, 1)) for t in steps])
    limit = plan.optimizer.stable_limit(Curvature(1, 1)) or 2
    return np.asarray(limit / np.maximum(rates, 1e-9 * plan.step_size))


@np.errstate(all="ignore")
def scores(problem: Problem, w: Array, data: Data) -> Array:
    """At each of a stack of points: the share of the rows in their right class, or else the RMSE."""
    total = np.zeros(len(w))
    for rows in blocks(len(data), max(250_000 // len(w), 1)):
        outputs, y = problem.predict(w, data.x[rows]), data.y[rows]
        each = (outputs > 0) == y if problem.classes else (problem.row_loss.predict(outputs) - y) ** 2
        total += each.sum(axis=1)
    return total / len(data) if problem.classes else np.sqrt(total / len(data))
