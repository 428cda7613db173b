"""Where a formula's descent begins if nobody says, and what step suits a start."""

from collections.abc import Iterator
from itertools import islice
from operator import length_hint

import numpy as np

from ..numerics.arrays import Array, finite, length
from ..objectives.base import Scales
from ..objectives.formula_loss import FormulaLoss
from ..optimizers import GradientDescent
from .curvature import Curvature

_LEAST_SHRINK = 0.06
"""Along a direction that a plain step shrinks by less than this, a few hundred steps would not arrive."""
_STEPS, _FURTHER_STEPS = 160, 110
"""A trial run, and the steps after it within which the rest of the way must be gone."""
_BUDGET = 700_000
_REACHES = (0.6, 0.4, 0.25, 0.15)
"""How far the starting curve lies from the fit, over the spread of y. The first that works is taken."""


def curvature_for(steepest: float) -> Curvature:
    """The bowl for which optimizers choose their settings: a round one, whose short steps suit a bend."""
    return Curvature(steepest, steepest / 4)


def steepest_from(objective: FormulaLoss, start: Array, at_minimum: float) -> float:
    """A curvature such that a step of 1 over it goes down from `start`, and is stable at the minimum."""
    steepest = max(float(np.abs(np.linalg.eigvalsh(finite(objective.gauss_newton(start))))[-1]), at_minimum)
    w, loss, halvings = start, objective.loss(start), 0.5 ** np.arange(40)
    for _ in range(int(np.clip(_BUDGET / 50 / objective.effort, 2, 12))):
        move = objective.gradient(w) / (steepest or 1)
        there = objective.loss(w - move)
        if not there <= loss * (1 + 1e-9):
            share = next((share for share in halvings if objective.loss(w - share * move) <= loss), 1.0)
            move, steepest = share * move, steepest / share
            there = objective.loss(w - move)
        w, loss = w - move, there
    return steepest


@np.errstate(all="ignore")
def start_for(objective: FormulaLoss, sketch: FormulaLoss, best: Array, rise: float) -> tuple[Array, float]:
    """A start that is visibly off the fit and from which plain descent arrives, and the curvature to step by.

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
    rows = objective if objective.effort * _STEPS * 3 < _BUDGET else sketch
    runs = iter(range(int(_BUDGET / (rows.effort * _STEPS))))
    fallback = None
    for reach in [side * reach for reach in _REACHES for side in (1, -1)]:
        start = _at_height(sketch, best, np.sign(reach) * way * np.sqrt(2 * rise), floor + reach**2 * rise)
        steepest = steepest_from(sketch, start, top)
        if objective.row_loss.cornered:  # No fixed step comes to rest on a corner.
            return start, steepest
        fallback = fallback or (start, steepest)
        if (aimed := _aimed(rows, start, best, steepest, curvatures, axes, rise, runs)) is not None:
            return aimed, steepest
        if not length_hint(runs):
            break
    return fallback or (best, top)


def _at_height(objective: FormulaLoss, best: Array, way: Array, height: float) -> Array:
    """Along `way`, the last point before the loss passes this height or stops rising."""
    points = objective.confined(best + np.append([0, 1e-9, 1e-6], np.geomspace(1e-3, 2, 40))[:, None] * way)
    losses = objective.loss(points)
    stops = ~(losses[1:] <= height) | (
        (losses[1:] < losses[:-1]) & (losses[:-1] > 0.9 * losses[0] + 0.1 * height)
    )
    return np.asarray(points[stops.argmax() if stops.any() else -1])


def _aimed(
    objective: FormulaLoss,
    start: Array,
    best: Array,
    steepest: float,
    curvatures: Array,
    axes: Array,
    rise: float,
    runs: Iterator[int],
) -> Array | None:
    """`start`, shifted so that the run ends at the fit and not some way along a flat valley from it.

    The valley is curved, so a run drifts along it on the way down. The drift is taken off the start.
    Each trial uses up one of the `runs`.
    """
    step_size = GradientDescent().suggest(Scales(curvature_for(steepest), rise, batched=False))["step_size"]
    shrinks, floor = curvatures * step_size, objective.loss(best)
    slow, height = (shrinks < _LEAST_SHRINK) & (shrinks > 1e-13), objective.loss(start) - floor
    shift, answers, last = np.zeros(slow.sum()), np.diag((1 - shrinks[slow]) ** _STEPS), None
    near = 3e-8 * (np.abs(best) + np.sqrt(2 * rise / (curvatures @ axes**2)))
    for _ in islice(runs, 7):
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
        if last is not None:  # Broyden's update of how the end answers a shift of the start.
            moved = shift - last[0]
            answers += np.outer(left[slow] - last[1] - answers @ moved, moved) / (length(moved) ** 2 or 1)
        last, shift = (shift, left[slow]), shift - np.linalg.lstsq(finite(answers), left[slow])[0]
    return None
