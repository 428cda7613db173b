"""Finding the minima of a non-convex loss: tests at single points, and a survey of a box on a grid."""

from itertools import islice, product

import numpy as np
from numpy.typing import ArrayLike

from ..budget import Budget
from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import OVERFLOW, Array, Flags, Indices, finite, length, numbers
from ..objectives.base import TOLERANCE, Curvature, Objective, Scales
from ..optimizers import NelderMead
from ..optimizers.oracle import Oracle
from ..optimizers.second_order import solve_downhill
from ..solvers.search.polish import damping_factor

OUTSKIRTS = 1.5
"""More widths than this from the box, a plateau is likely the tail of an endless slope, as in exp(x)."""
_COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(16) * np.pi / 8])
_MOST_DIPS = 128
_MOST_KINKS = 8

Minima = tuple[Array, Indices]
"""Points, lowest first, and for each cell of the grid the row of the one downhill from it, or −1."""


def checked_box(box: ArrayLike, labels: tuple[str, ...]) -> Array:
    """A (low, high) row for each of one or two weights."""
    ends = numbers(box, "the range").ravel()
    if len(ends) not in (2 * len(labels), 4) or np.any(
        ends[1::2] - ends[::2] <= 1e-9 * np.abs(ends[::2]) + 1e-100
    ):
        raise InputError(f"The range needs a low and a higher value for {' and '.join(labels)}.")
    return ends.reshape(-1, 2)[: len(labels)]


def greatest_curvature(objective: Objective, w: Array) -> Array:
    return np.asarray(np.abs(np.linalg.eigvalsh(finite(objective.hessian(w)))).max(axis=-1))


class Region:
    """Tests for a minimum at a stack of points, on the scale of `widths` around `centre`.

    `sketch` is the loss on a few of the rows. `slack` is how far above a minimum the loss may be on arrival.
    """

    def __init__(
        self, objective: Objective, sketch: Objective, centre: Array, widths: Array, slack: float
    ) -> None:
        self.objective, self.sketch, self.slack = objective, sketch, slack
        self.centre, self.widths, self.size = centre, widths, objective.size
        self.compass = np.zeros((0, self.size))
        """Directions to look in, besides the axes of curvature."""

    def sizes(self, w: Array) -> Array:
        """What "near" is measured against, for each weight: its width, or the way back to the centre."""
        return np.asarray(np.maximum(self.widths, np.abs(w - self.centre)))

    def tolerance(self, w: Array) -> Array:
        return TOLERANCE * (np.abs(w) + self.widths)

    def inside(self, w: Array, margin: float = 0.01) -> Flags:
        """Whether `w` is in the region, or at most `margin` of its widths outside."""
        return np.asarray((np.abs(w - self.centre) <= (0.5 + margin) * self.widths).all(axis=-1))

    def is_stationary(self, w: Array, slopes: Array) -> Flags:
        """Whether Newton's step H⁻¹g is within the tolerance, and gᵀH⁻¹g within the slack."""
        step = solve_downhill(finite(self.sketch.hessian(w)), slopes)
        near = (np.abs(step) <= self.tolerance(w)).all(axis=1) & (np.vecdot(step, slopes) <= 2 * self.slack)
        if np.isfinite(self.slack) and near.any():
            # In a curved valley Newton's step is short everywhere, but the model's slopes still lead on.
            step = solve_downhill(finite(self.sketch.gauss_newton(w[near])), slopes[near])
            near[near] = np.vecdot(step, slopes[near]) <= 1e4 * self.slack
        return np.asarray(near)

    def rises(self, w: Array, radius: float) -> Array:
        """How much higher the loss is in each direction from each point."""
        sizes = self.sizes(w)[:, None]
        axes = np.linalg.eigh(finite(self.sketch.hessian(w) * sizes * sizes.mT))[1].mT
        ways = np.hstack([np.broadcast_to(self.compass, (len(w), *self.compass.shape)), axes, -axes])
        around = self.objective.loss(w[:, None] + radius * sizes * ways)
        return np.asarray(around - self.objective.loss(w)[:, None])

    def is_lowest_around(self, w: Array) -> Flags:
        """Curvature alone cannot tell x³ from x⁴, or a plateau from a floor."""
        rises, grain = self.rises(w, 1e-4), 1e-14 * np.abs(self.objective.loss(w))[:, None]
        if (unclear := (np.abs(rises) <= 100 * grain).all(axis=1)).any():
            rises[unclear] = self.rises(w[unclear], 1e-2)
        rounding = grain + 1e-9 * finite(rises).max(axis=1, keepdims=True)
        lowest = ~(rises < -rounding).any(axis=1) & (rises > rounding).any(axis=1)
        return np.asarray(lowest & (self.inside(w, OUTSKIRTS) | (rises > 0).all(axis=1)))


class Survey(Region):
    """A loss over one or two weights, on a grid over `box`. Only the `live` weights matter to it."""

    def __init__(
        self, objective: Objective, sketch: Objective, box: ArrayLike, slack: float, live: Flags
    ) -> None:
        self.box, self.live = checked_box(box, objective.labels), live
        super().__init__(objective, sketch, self.box.mean(axis=1), np.ptp(self.box, axis=1), slack)
        self.compass = _COMPASS if self.size == 2 else self.compass
        self._sides = np.where(live, 81 if live.sum() == 2 else 801, 1)

    def tolerance(self, w: Array) -> Array:
        return TOLERANCE / 10 * self.sizes(w)

    @lazy
    def grid(self) -> tuple[Array, Array]:
        """Each cell's place, with the first weight changing fastest, and the sketch's loss there or NaN."""
        lines = [
            np.linspace(low, high, side) for (low, high), side in zip(self.box, self._sides, strict=True)
        ]
        places = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, self.size)
        places = np.where(self.live, places, self.centre)
        losses = self.sketch.loss(places)
        if not (defined := np.abs(losses) < OVERFLOW).any():
            where = self.objective.undefined_at(self.centre)
            raise InputError(f"{where} It has no value anywhere in the range.")
        return places, np.where(defined, losses, np.nan)

    @lazy
    def relief(self) -> float:
        """A typical height above the lowest cell."""
        heights = self.grid[1] - np.nanmin(self.grid[1])
        return float(np.nanmedian(heights) or np.nanmax(heights) or 1)

    def cells(self, w: Array) -> Indices:
        """The nearest cell to each point."""
        places = np.clip(finite((w - self.box[:, 0]) / self.widths), 0, 1) * (self._sides - 1)
        return np.asarray(np.rint(places).astype(np.intp) @ self._sides[0] ** np.arange(self.size))

    @lazy
    @np.errstate(all="ignore")
    def _downhill(self) -> Indices:
        """For each cell, the neighbour with the steepest way down, or the cell itself if none is lower."""
        heights = self.grid[1].reshape(self._sides[::-1])
        steepest, chosen = np.zeros(heights.shape), np.arange(heights.size).reshape(heights.shape)
        padded, cells = np.pad(heights, 1, constant_values=np.nan), np.pad(chosen, 1)
        for shift in filter(any, product((-1, 0, 1), repeat=self.size)):
            beside = tuple(slice(1 + at, 1 + at + n) for at, n in zip(shift, heights.shape, strict=True))
            slope = (heights - padded[beside]) / length(self.widths[::-1] / self.widths.max() * shift)
            steeper = slope > steepest
            steepest, chosen = np.where(steeper, slope, steepest), np.where(steeper, cells[beside], chosen)
        return chosen.ravel()

    def way_down(self, start: Array) -> Array:
        """The places of the cells from the nearest to `start` down to a dip."""
        cells = [int(self.cells(start))]
        while self._downhill[cells[-1]] != cells[-1]:
            cells.append(int(self._downhill[cells[-1]]))
        return self.grid[0][cells]

    @lazy
    def of_sketch(self) -> "Survey":
        if self.sketch is self.objective:
            return self
        return Survey(self.sketch, self.sketch, self.box, self.slack, self.live)

    @lazy
    @np.errstate(all="ignore")
    def minima(self) -> Minima:
        """Those below the dips of the grid or, with many rows, below the minima of the sketch."""
        seeds, basins = self._dips() if self.of_sketch is self else self.of_sketch.minima
        budget, each = Budget.of("survey"), self.objective.work(3) - self.objective.work(2)
        ends, reached = self._polished(seeds[: budget.count(5 * each, least=2)], budget)
        # Among equals, those inside the box come first, and positive weights before their mirror images.
        ranks = np.round((self.objective.loss(ends) - np.nanmin(self.grid[1])) / self.relief, 9)
        order = np.lexsort([-ends.sum(axis=1), ~self.inside(ends), ranks])
        order = order[reached[order]]
        same = (np.abs(ends[order, None] - ends[order]) < 1e-3 * self.sizes(ends[order])).all(axis=2)
        rows = np.full(len(seeds) + 1, -1)  # The last stands for no seed.
        distinct, rows[order] = np.unique(same.argmax(axis=1) if len(order) else order, return_inverse=True)
        # A seed that was given up on the way counts for the minimum downhill from where it got to.
        on_the_way = np.flatnonzero(~reached & self.inside(ends))
        rows[on_the_way] = rows[basins[self.cells(ends[on_the_way])]]
        return ends[order[distinct]], rows[basins]

    def _dips(self) -> Minima:
        (places, heights), sinks = self.grid, self._downhill
        while not np.array_equal(further := sinks[sinks], sinks):
            sinks = further
        dips = np.unique(sinks[~np.isnan(heights)])
        dips = dips[np.argsort(heights[dips], kind="stable")[:_MOST_DIPS]]
        rows = np.full(len(heights), -1)
        rows[dips] = np.arange(len(dips))
        return places[dips], rows[sinks]

    def _polished(self, seeds: Array, budget: Budget) -> tuple[Array, Flags]:
        """Where each seed descends to, and whether that is a minimum."""
        objective = self.objective
        ends, stopped = self._newton(seeds, budget.count(4 * objective.effort, 8, 80))
        slopes = objective.gradient(ends)
        level = (length(slopes * self.widths) < 1e-2 * self.relief) & self.is_stationary(ends, slopes)
        reached = level & self.is_lowest_around(ends)
        # Newton's steps need a smooth loss. Nelder-Mead also finds the tip of a V.
        most = budget.count(300 * objective.effort, most=_MOST_KINKS * (3 if self.live.sum() == 1 else 1))
        for at in np.flatnonzero(stopped & ~level & self.inside(ends))[:most]:
            oracle = Oracle(objective, Scales(Curvature(1, 1), 1, batched=False), False, "constant", 1, 0)
            walk = NelderMead(float(self.widths.min()) / 80).walk(oracle, ends[at])
            tip = ends[at] = np.where(self.live, next(islice(walk, 150, None)), self.centre)
            near, far = (np.nan_to_num(self.rises(tip[None], radius)).max() for radius in (1e-6, 1e-4))
            is_pole = near > 0.3 * far  # However close one looks, its walls are as high.
            reached[at] = self.inside(tip) and self.is_lowest_around(tip[None])[0] and not is_pole
        return ends, reached

    def _newton(self, seeds: Array, steps: int) -> tuple[Array, Flags]:
        """Newton's method in a trust region, from all seeds at once: their ends, and which have stopped."""
        objective, w, losses = self.objective, seeds.copy(), self.objective.loss(seeds)
        radius, moving, stopped = np.full(len(w), 0.02), np.arange(len(w)), np.zeros(len(w), dtype=bool)
        for turn in range(steps):
            step = solve_downhill(finite(objective.hessian(w[moving])), objective.gradient(w[moving]))
            whole = length(step / self.sizes(w[moving]))
            taken = np.minimum(whole, radius[moving])
            trial = w[moving] - step * (taken / whole)[:, None]
            there = objective.loss(trial)
            # So near a minimum the loss changes by less than its rounding, but the step is still good.
            lower = (there <= losses[moving]) | ((whole < 1e-7) & np.isfinite(there))
            w[moving[lower]], losses[moving[lower]] = trial[lower], there[lower]
            radius[moving] = taken / damping_factor(1.0 * lower)
            stopped[moving] = ~(taken > 1e-11)
            # Valleys may run on for ever, so after a while only the lowest seed and those nearly there go on.
            hopeful = (turn < 14) | (losses[moving] <= losses.min(initial=np.inf)) | (taken < 1e-3)
            moving = moving[hopeful & ~stopped[moving]]
            if not len(moving):
                break
        return w, stopped
