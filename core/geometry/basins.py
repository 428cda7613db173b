"""Which minimum each of many runs was bound for, and colours that tell those basins apart."""

import numpy as np

from ..descent import Plan, follow
from ..numerics.arrays import Array, Flags, Indices, length
from ..objectives.base import Outcome
from ..optimizers import Newton
from ..problem import Problem
from ..surface import live_weights

_MOST_SEARCHES = 24
_NEAR = 0.04
"""As a share of the box: ends this near each other are taken to lie above the same minimum."""


@np.errstate(all="ignore")
def basin_rows(problem: Problem, box: Array, ends: Array) -> Indices:
    """For each end, the row of `geometry.minima` that lies downhill from it, or −1.

    A survey knows only its box, and a run may come to rest far outside. Such minima are looked for here, and
    numbered on from the others.
    """
    live = live_weights(problem)

    def gaps(points: Array, w: Array) -> Array:
        return length(((points - w) / np.ptp(box, axis=1))[..., live])

    minima, rows = problem.geometry.minima, problem.geometry.basin(ends)
    unknown = np.flatnonzero((rows < 0) & (gaps(ends, box.mean(axis=1)) < 1e6))
    for _ in range(_MOST_SEARCHES):
        if not len(unknown):
            break
        sample = ends[unknown[:: len(unknown) // 64 + 1]]
        crowded = sample[(gaps(sample[:, None], sample) < _NEAR).sum(axis=1).argmax()]
        run = follow(Plan(problem.sketch, Newton(), crowded, 30, None, "constant", 0))
        near = gaps(ends[unknown], crowded) < _NEAR
        if run.outcome in (Outcome.CONVERGED, Outcome.LOCAL_MINIMUM):
            minima = np.vstack([minima, run.path[-1]])
            rows[unknown[near]] = len(minima) - 1
        unknown = unknown[~near]
    # The same minimum may have been found twice, or at many values of a weight that does not matter.
    first = [int((gaps(minima, w) < _NEAR / 10).argmax()) for w in minima]
    return np.array([*first, -1])[rows]


def basin_colours(rows: Indices, best: Flags, colours: int) -> Indices:
    """A colour for each cell of a map of `rows`, or −1. `best` marks the rows of the best minima.

    Their colours go to no other basin. Where colours run short, basins that touch differ if they can.
    """
    grid = np.atleast_2d(rows)
    pairs = [(grid[:, 1:], grid[:, :-1]), (grid[1:], grid[:-1])]
    touching = np.concatenate([np.stack([one.ravel(), other.ravel()]) for one, other in pairs], axis=1)
    touching = np.concatenate([touching, touching[::-1]], axis=1)
    present = [int(row) for row in np.unique(rows[rows >= 0])]
    winners = [row for row in present if row < len(best) and best[row]]
    kept = colours if winners == present else min(max(len(winners), 1), colours // 2)
    chosen = np.full(rows.max(initial=-1) + 2, -1)  # The last stands for no basin.
    for row in present:
        beside = chosen[touching[1, touching[0] == row]]
        choices = range(kept) if row in winners else range(kept, colours)
        chosen[row] = min(choices, key=lambda colour: ((beside == colour).sum(), (chosen == colour).sum()))
    return np.asarray(chosen[rows])
