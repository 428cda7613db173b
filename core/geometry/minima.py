"""The search for minima: from the dips of a survey down to the last digit."""

from itertools import islice

import numpy as np

from ..numerics.arrays import Array, Flags, Indices, finite, length
from ..objectives.base import Scales
from ..optimizers import NelderMead
from ..optimizers.oracle import Oracle
from ..optimizers.second_order import solve_downhill
from . import grid_descent
from .curvature import Curvature
from .grid_survey import GridSurvey

_MOST_DIPS = 128
_MOST_KINKS = 8
_BUDGET = 400_000
"""Roughly the microseconds that each part of the search may take."""

Places = tuple[Array, Indices]
"""Points, lowest first, and for each point of the survey the row of the one that it drains to, or −1."""


@np.errstate(all="ignore")
def find_minima(survey: GridSurvey) -> Places:
    seeds, drains = find_minima(survey.likeness) if survey.likeness else _dips(survey)
    each = survey.objective.work(3) - survey.objective.work(2)
    ends, reached = _polish(survey, seeds[: max(int(_BUDGET / 5 / each), 2)])
    # Among equals, those inside the box come first, and positive weights before their mirror images.
    ranks = np.round((survey.objective.loss(ends) - np.nanmin(survey.grid[1])) / survey.relief, 9)
    order = np.lexsort([-ends.sum(axis=1), ~survey.inside(ends), ranks])
    order = order[reached[order]]
    same = (np.abs(ends[order, None] - ends[order]) < 1e-3 * survey.sizes(ends[order])).all(axis=2)
    rows = np.full(len(seeds) + 1, -1)  # The last stands for no seed.
    distinct, rows[order] = np.unique(same.argmax(axis=1) if len(order) else order, return_inverse=True)
    # A seed that was given up on the way counts for the minimum downhill from where it got to.
    on_the_way = np.flatnonzero(~reached & survey.inside(ends))
    rows[on_the_way] = rows[drains[survey.cells(ends[on_the_way])]]
    return ends[order[distinct]], rows[drains]


def _dips(survey: GridSurvey) -> Places:
    heights, sinks = survey.grid[1].ravel(), grid_descent.sinks(survey.downhill)
    dips = np.unique(sinks[~np.isnan(heights)])
    dips = dips[np.argsort(heights[dips], kind="stable")[:_MOST_DIPS]]
    rows = np.full(len(heights), -1)
    rows[dips] = np.arange(len(dips))
    return survey.grid[0].reshape(-1, survey.size)[dips], rows[sinks]


def _polish(survey: GridSurvey, seeds: Array) -> tuple[Array, Flags]:
    """Where each seed slides to, and whether that is a minimum."""
    ends, stopped = _slide(survey, seeds)
    level = survey.is_level(ends)
    reached = level & survey.is_lowest_around(ends)
    # Newton's steps need smooth ground. Nelder-Mead also finds the tip of a V.
    affordable = min(int(_BUDGET / 300 / survey.objective.effort), _MOST_KINKS)
    for at in np.flatnonzero(stopped & ~level & survey.inside(ends))[:affordable]:
        oracle = Oracle(survey.objective, Scales(Curvature(1, 1), 1, batched=False), False, "constant", 1, 0)
        walk = NelderMead(float(survey.widths.min()) / 80).walk(oracle, ends[at])
        tip = ends[at] = next(islice(walk, 150, None))
        near, far = (np.nan_to_num(survey.rises(tip[None], radius)).max() for radius in (1e-6, 1e-4))
        is_pole = near > 0.3 * far  # However close one looks, its walls are as high.
        reached[at] = survey.inside(tip) and survey.is_lowest_around(tip[None])[0] and not is_pole
    return ends, reached


def _slide(survey: GridSurvey, seeds: Array) -> tuple[Array, Flags]:
    """Newton's steps from every seed at once, each kept within a reach that grows while it succeeds.

    Gives where each seed got to, and whether it had stopped there.
    """
    w, losses = seeds.copy(), survey.objective.loss(seeds)
    reach, moving, stopped = np.full(len(w), 0.02), np.arange(len(w)), np.zeros(len(w), dtype=bool)
    for turn in range(int(np.clip(_BUDGET / 4 / survey.objective.effort, 8, 80))):
        step = solve_downhill(
            finite(survey.objective.hessian(w[moving])), survey.objective.gradient(w[moving])
        )
        whole = length(step / survey.sizes(w[moving]))
        taken = np.minimum(whole, reach[moving])
        trial = w[moving] - step * (taken / whole)[:, None]
        there = survey.objective.loss(trial)
        # So near a minimum the loss changes by less than its rounding, but the step is still good.
        lower = (there <= losses[moving]) | ((whole < 1e-7) & np.isfinite(there))
        w[moving[lower]], losses[moving[lower]] = trial[lower], there[lower]
        reach[moving] = np.where(lower, 3 * taken, taken / 4)
        stopped[moving] = ~(taken > 1e-11)
        # Valleys may run on for ever, so after a while only the lowest seed and those nearly there go on.
        hopeful = (turn < 14) | (losses[moving] <= losses.min(initial=np.inf)) | (taken < 1e-3)
        moving = moving[hopeful & ~stopped[moving]]
        if not len(moving):
            break
    return w, stopped
