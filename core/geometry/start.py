"""Where descent on a non-convex loss begins if nobody says, and what step suits a start."""

from collections.abc import Iterator
from itertools import islice
from operator import length_hint

import numpy as np

from ..budget import Budget, Job, work_left
from ..numerics.arrays import Array, finite, grid_of, length
from ..objectives.base import Curvature, Objective, Scales
from ..optimizers import GradientDescent
from .survey import Survey, greatest_curvature

_LEAST_SHRINK = 0.06
"""Along a direction that a plain step shrinks by less than this, a few hundred steps would not arrive."""
_STEPS, _FURTHER_STEPS = 160, 110
"""A trial run, and the steps after it within which the rest of the way must be gone."""
_REACHES = (0.6, 0.4, 0.25, 0.15)
"""How far the starting curve lies from the fit, over the spread of y. The first that works is taken."""
_STEPS_TO_CORNER = 30


def curvature_for(steepest: float) -> Curvature:
    """The bowl for which optimizers choose their settings: a round one, whose short steps suit a bend."""
    return Curvature(steepest, steepest / 4)


def steepest_from(objective: Objective, start: Array, at_minimum: float, job: Job = "start") -> float:
    """A curvature L such that a step of 1/L goes down from `start`, and is stable at the minimum."""
    steepest = max(float(np.abs(np.linalg.eigvalsh(finite(objective.gauss_newton(start))))[-1]), at_minimum)
    return _backtracked(objective, start, steepest, Budget.of(job).count(50 * objective.effort, 2, 12))


def steepest_downhill(survey: Survey, start: Array) -> tuple[float, float, Array]:
    """The same, from the survey's way down to a minimum. With the fall in the loss, and the steep points."""
    sketch, (minima, basins), (places, heights) = survey.sketch, survey.minima, survey.grid
    lowest = np.fmin.reduce(survey.objective.loss(np.vstack([places[np.nanargmin(heights)], minima[:1]])))
    least_drop = 0.0 if np.isfinite(survey.slack) else 1e-3 * survey.relief
    drop = max(float(survey.objective.loss(start) - lowest), least_drop)
    ends = minima[np.isin(np.arange(len(minima)), [0, int(basins[survey.cells(start)])])]
    cells = survey.way_down(start)
    way = np.concatenate([np.linspace(start, cells[0], 8), cells, ends])
    way = way[sketch.loss(way) <= sketch.loss(start)]
    # Toward the tip of a landscape's cone, which rises as r and not as r², the curvature has no limit.
    near, far = (np.nan_to_num(survey.rises(ends, radius)).max(axis=1) for radius in (1e-6, 1e-4))
    for tip in (tips := ends[(near > 5e-4 * far) & np.isinf(survey.slack)]):
        way = way[length((way - tip) / survey.widths) > 1 / 80]
    way = np.vstack([start, way])
    curvatures = greatest_curvature(sketch, way)
    # Where nothing curves, the second keeps a step from going further than there is to go.
    room = max(float(length((ends - start) * survey.live).max(initial=0)), float(survey.widths.min()) / 4)
    steepest = max(float(curvatures.max()), 2 * drop / room**2)
    if len(tips) and not curvatures.any():  # The trial steps could land on the tip, and never overshoot.
        steepest = max(steepest, _STEPS_TO_CORNER * float(length(sketch.gradient(start))) / room)
    steepest = _backtracked(sketch, start, steepest, 16, room, cone=len(tips) > 0)
    if (anywhere := float(greatest_curvature(sketch, grid_of(survey.box, 11)).max())) < 6 * steepest:
        steepest = max(steepest, anywhere / 1.6)  # It costs little to be stable from every start in the box.
    return steepest, drop or survey.relief, way[[0, int(curvatures.argmax())]]


def _backtracked(
    objective: Objective, w: Array, steepest: float, steps: int, room: float = 0, cone: bool = False
) -> float:
    """`steepest`, doubled until so many plain steps all go down.

    With `room`, the distance to a minimum, the loss may have corners and edges, which no halving cures.
    """
    loss, first_slope = objective.loss(w), float(length(objective.gradient(w)))
    for _ in range(steps):
        move = objective.gradient(w) / (steepest or 1)
        there = objective.loss(w - move)
        if there > loss + 1e-9 * abs(loss) or (np.isnan(there) and not room):
            if room and (cone or _has_corner(objective, w, move)):
                return max(steepest, _STEPS_TO_CORNER * first_slope / room)
            share = next((t for t in 0.5 ** np.arange(60) if objective.loss(w - t * move) <= loss), 1.0)
            move, steepest = share * move, float(steepest / share)
            if room:
                steepest = max(steepest, float(greatest_curvature(objective, w - move)))
            there = objective.loss(w - move)
        w, loss = w - move, there
    return steepest


def _has_corner(objective: Objective, w: Array, move: Array) -> bool:
    """Whether the slope jumps along a move by far more than the curvature along it explains."""
    way = w - np.linspace(0, 1, 65)[:, None] * move
    jumps = length(np.diff(objective.gradient(way), axis=0))
    changes = length(finite(objective.hessian(way)) @ move) / 64
    return bool(np.any((jumps > 100 * np.maximum(changes[1:], changes[:-1])) & (jumps > jumps.sum() / 4)))


@np.errstate(all="ignore")
def start_near(
    objective: Objective, sketch: Objective, best: Array, rise: float, aim: bool, job: Job = "start"
) -> tuple[Array, float]:
    """A start that is visibly off the fit, and the curvature to step by. With `aim`, plain descent arrives.

    `rise` is what the loss gains when the curve is off by the whole spread of y. The start lies off the fit
    only along directions that are steep enough for descent to come back by.
    """
    curvatures, axes = np.linalg.eigh(finite(sketch.gauss_newton(best)))
    top, floor = float(curvatures[-1]), float(sketch.loss(best))
    if not top > 0:
        return best, 1.0
    axes = axes.T * np.where(axes.T @ best < 0, -1, 1)[:, None]
    steep = curvatures > 2 * _LEAST_SHRINK * top
    way = -(1 / np.sqrt(curvatures[steep] * steep.sum())) @ axes[steep]
    budget = Budget.of("start")
    rows = objective if budget.count(objective.effort * _STEPS) >= 3 else sketch
    fallback, trials = None, iter(range(budget.count(rows.effort * _STEPS)))
    for reach in [side * reach for reach in _REACHES for side in (1, -1)]:
        start = _at_height(sketch, best, np.sign(reach) * way * np.sqrt(2 * rise), floor + reach**2 * rise)
        steepest = steepest_from(sketch, start, top, job)
        if not aim:
            return start, steepest
        fallback = fallback or (start, steepest)
        if (aimed := _aimed(rows, start, best, steepest, curvatures, axes, rise, trials)) is not None:
            return aimed, steepest
        if not (length_hint(trials) and work_left()):
            break
    return fallback or (best, top)


def _at_height(objective: Objective, best: Array, way: Array, height: float) -> Array:
    """Along `way`, the last point before the loss passes this height or stops rising."""
    points = objective.confined(best + np.append([0, 1e-9, 1e-6], np.geomspace(1e-3, 2, 40))[:, None] * way)
    losses = objective.loss(points)
    stops = ~(losses[1:] <= height) | (
        (losses[1:] < losses[:-1]) & (losses[:-1] > 0.9 * losses[0] + 0.1 * height)
    )
    return np.asarray(points[stops.argmax() if stops.any() else -1])


def _aimed(
    objective: Objective,
    start: Array,
    best: Array,
    steepest: float,
    curvatures: Array,
    axes: Array,
    rise: float,
    trials: Iterator[int],
) -> Array | None:
    """`start`, shifted so that the run ends at the fit and not some way along a flat valley from it.

    The valley is curved, so a run drifts along it on the way down. The drift is taken off the start.
    """
    step_size = GradientDescent().suggest(Scales(curvature_for(steepest), rise, batched=False))["step_size"]
    shrinks, floor = curvatures * step_size, objective.loss(best)
    slow, height = (shrinks < _LEAST_SHRINK) & (shrinks > 1e-13), objective.loss(start) - floor
    shift, jacobian, last = np.zeros(slow.sum()), np.diag((1 - shrinks[slow]) ** _STEPS), None
    near = 3e-8 * (np.abs(best) + np.sqrt(2 * rise / (curvatures @ axes**2)))
    for _ in islice(trials, 7):
        first = w = objective.confined(start + shift @ axes[slow])
        for step in range(_STEPS):
            move = step_size * objective.gradient(w)
            w = w - move
            if step % 8 == 7 and not (np.abs(move) > near * _LEAST_SHRINK / 100).any():
                break
        left = axes @ (objective.confined(w) - best)
        if not (
            curvatures @ left**2 < 1e-2 * rise and height / 3 < objective.loss(first) - floor < 4 * height
        ):
            return None
        lasting = left * (1 - shrinks) ** _FURTHER_STEPS * (shrinks > 1e-13)
        if (np.abs(lasting @ axes) <= 10 * near).all() and curvatures @ lasting**2 < 1e-12 * rise:
            return first
        if not slow.any():
            return None
        if last is not None:  # Broyden's update of d(end)/d(shift).
            moved = shift - last[0]
            jacobian += np.outer(left[slow] - last[1] - jacobian @ moved, moved) / (length(moved) ** 2 or 1)
        last, shift = (shift, left[slow]), shift - np.linalg.lstsq(finite(jacobian), left[slow])[0]
    return None
