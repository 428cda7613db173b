"""The geometry of a surveyed loss: which minimum a run reached, and what step suits a start."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..lazy import lazy
from ..numerics.arrays import LARGEST, Array, Flags, Indices, length
from ..numerics.grids import grid_of
from ..objectives.base import TOLERANCE, Outcome, Scales
from . import grid_descent
from .base import Geometry
from .curvature import Curvature
from .grid_survey import OUTSKIRTS, GridSurvey
from .minima import Places, find_minima

_TRIAL_STEPS = 16
_STEPS_TO_CORNER = 30


class SurveyedGeometry(Geometry):
    """The minima that a survey leads to."""

    convex = False
    box: Array
    last_scales: tuple[tuple[bytes, int | None], Scales] | None = None

    def __init__(self, survey: GridSurvey, searched: Callable[[], Array | None] = lambda: None) -> None:
        """`searched` gives the best minimum that a wider search has found, which the survey may miss."""
        super().__init__(survey.objective)
        self.survey, self.box, self._searched = survey, survey.box, searched

    @property
    def usual_start(self) -> Array:
        """Zeros are so often a saddle of a typed formula."""
        return self.box @ [0.4, 0.6]

    @property
    def tolerances(self) -> tuple[float, Array]:
        return (2 * self._blur) ** 0.5, TOLERANCE * self.survey.widths

    @property
    def marked(self) -> Array:
        return self.minima[self.survey.inside(self.minima)]

    @lazy
    def _surveyed(self) -> Places:
        return find_minima(self.survey)

    @lazy
    def _found(self) -> Places:
        (minima, drains), best = self._surveyed, self._searched()
        if best is None:
            return minima, drains
        loss = self.objective.loss(best)
        if len(minima) and self.objective.loss(minima[0]) <= loss * (1 + 1e-9) + self.survey.slack:
            return minima, drains
        return np.vstack([best, minima]), np.where(drains < 0, -1, drains + 1)

    @property
    def minima(self) -> Array:
        """The minima found from the dips of the survey, lowest first."""
        return self._found[0]

    @np.errstate(all="ignore")
    def hollow(self, w: Array) -> Indices:
        gaps = np.nan_to_num(length((w[:, None] - self.minima) / self.survey.sizes(self.minima)), nan=np.inf)
        beside = np.column_stack([np.full(len(w), 0.01), gaps]).argmin(axis=1) - 1
        return np.where((beside < 0) & self.survey.inside(w), self._found[1][self.survey.cells(w)], beside)

    @lazy
    def floor(self) -> float:
        return self._lowest_with(self.minima)

    def _lowest_with(self, minima: Array) -> float:
        grid, heights = self.survey.grid
        lowest = grid.reshape(-1, self.survey.size)[np.nanargmin(heights)]
        return float(np.fmin.reduce(self.objective.loss(np.vstack([lowest, minima[:1]]))))

    @property
    def minimum(self) -> Array | None:
        return self.minima[0] if len(self.minima) else None

    def is_best(self, w: Array) -> Any:
        """Whether nothing lower is known, beyond what the tolerance on the weights can explain."""
        return self.objective.loss(w) <= self.floor + self._blur

    @lazy
    @np.errstate(all="ignore")
    def _blur(self) -> float:
        rises = self.survey.rises(self.minima[:1], 4 * TOLERANCE)
        blur = min(
            float(np.nan_to_num(rises).max(initial=0)) + 1e-9 * self.survey.relief, 4 * self.survey.slack
        )
        return blur + 1e-12 * abs(self.floor)

    def distance(self, w: Array) -> Any:
        if self.minimum is None:
            return np.full(w.shape[:-1], np.nan)
        best = self.minima[self.objective.loss(self.minima) <= self.objective.loss(self.minimum) + self._blur]
        return length(w[..., None, :] - best).min(axis=-1)

    @np.errstate(all="ignore")
    def arrived(self, w: Array) -> Flags:
        near = (np.abs(w[:, None] - self.minima) <= TOLERANCE / 10 * self.survey.sizes(self.minima)).all(
            axis=2
        )
        at, minimum = np.nonzero(near)
        there = np.zeros(len(w), dtype=bool)
        if len(at):
            there[at] = self.objective.loss(w[at]) <= self._tops[minimum]
        level = self.survey.is_level(w) & ~there
        if level.any():
            there[level] = self.survey.is_lowest_around(w[level])
        return there

    @lazy
    def _tops(self) -> Array:
        """For each minimum, the highest loss that counts as being there."""
        losses = self.objective.loss(self.minima)
        return np.asarray(losses + self.survey.slack + 1e-13 * np.abs(losses))

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        far = 1e6 * self.survey.sizes(np.vstack([start, self.minima])).max()
        within = (np.abs(w - start) < far).all(axis=-1) & (np.abs(losses) < 1e290)
        if self.objective.bounded:
            within |= (losses <= self.objective.loss(start)) & (np.abs(w) < LARGEST).all(axis=-1)
        return np.asarray(~within)

    @np.errstate(all="ignore")
    def verdict(self, w: Array, arrived: bool) -> Outcome:
        if arrived:
            return Outcome.CONVERGED if self.is_best(w) else Outcome.LOCAL_MINIMUM
        falls_away = self.survey.is_level(w[None])[0] and np.any(self.survey.rises(w[None], 1e-3) < 0)
        return Outcome.SADDLE if falls_away and self.survey.inside(w, OUTSKIRTS) else Outcome.UNFINISHED

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        # One plan asks several times, so the last answer is kept.
        key, last = (start.tobytes(), batch_size), self.last_scales
        if last is None or last[0] != key:
            last = self.last_scales = key, self._scales(start, batch_size)
        return last[1]

    @np.errstate(all="ignore")
    def _scales(self, start: Array, batch_size: int | None) -> Scales:
        """The safe step is set by the ground on the way down from the start, and at the best minimum."""
        minima, drains = self._surveyed
        least_drop = 0.0 if np.isfinite(self.survey.slack) else 1e-3 * self.survey.relief
        drop = max(float(self.objective.loss(start)) - self._lowest_with(minima), least_drop)
        grid, cell = self.survey.grid[0].reshape(-1, self.survey.size), int(self.survey.cells(start))
        ends = minima[np.isin(np.arange(len(minima)), [0, drains[cell]])]
        course = grid[grid_descent.course(self.survey.downhill, cell)]
        way = np.concatenate([np.linspace(start, course[0], 8), course, ends])
        way = np.vstack([start, way[self.survey.sketch.loss(way) <= self.survey.sketch.loss(start)]])
        bends = self.survey.bends(way)
        # Where nothing curves, the second keeps a step from going further than there is to go.
        room = max(float(length(ends - start).max(initial=0)), float(self.survey.widths.min()) / 4)
        steepest = self._tried(start, max(float(bends.max()), 2 * drop / room**2), room)
        if self._steepest_anywhere < 6 * steepest:
            # It costs little to choose a step that is stable from every start in the box.
            steepest = max(steepest, self._steepest_anywhere / 1.6)
        if batch_size:
            steepest = self.objective.steepest_batch(way[[0, int(bends.argmax())]], steepest, batch_size)
        return Scales(Curvature(steepest, steepest / 4), drop or self.survey.relief, batched=bool(batch_size))

    def _tried(self, w: Array, steepest: float, room: float) -> float:
        """`steepest`, raised until a few plain steps all go down. It finds walls that the survey missed."""
        sketch, halvings = self.survey.sketch, 0.5 ** np.arange(60)
        loss, first_slope = sketch.loss(w), float(length(sketch.gradient(w)))
        for _ in range(_TRIAL_STEPS):
            move = sketch.gradient(w) / (steepest or 1)
            there = sketch.loss(w - move)
            if there > loss + 1e-9 * abs(loss):
                if self._has_corner(w, move):  # Any step hops about a corner, so halving would never end.
                    return max(steepest, _STEPS_TO_CORNER * first_slope / room)
                share = float(halvings[np.argmax(sketch.loss(w - np.outer(halvings, move)) <= loss)])
                move, steepest = (
                    share * move,
                    max(steepest / share, float(self.survey.bends(w - share * move))),
                )
                there = sketch.loss(w - move)
            w, loss = w - move, there
        return steepest

    def _has_corner(self, w: Array, move: Array) -> bool:
        """Whether the slope jumps along a move by far more than the curvature on either side explains."""
        way = w - np.linspace(0, 1, 65)[:, None] * move
        jumps, bends = length(np.diff(self.survey.sketch.gradient(way), axis=0)), self.survey.bends(way)
        explained = np.maximum(bends[1:], bends[:-1]) * length(move) / 64
        return bool(np.any((jumps > 100 * explained) & (jumps > jumps.sum() / 4)))

    @lazy
    def _steepest_anywhere(self) -> float:
        return float(self.survey.bends(grid_of(self.box, 11)).max())
