"""Descent on a loss that is not a bowl: which minimum a run reached, and what step suits a start."""

from typing import Any

import numpy as np

from ..curvature import Curvature
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, finite, length
from ..objective import TOLERANCE, Outcome, Scales
from . import grid_descent
from .minima import Places, find_minima
from .survey import OUTSKIRTS, Ground, grid_of

_TRIAL_STEPS = 16


class Terrain(Ground):
    """Ground with its minima."""

    _last_scales: tuple[tuple[bytes, int | None], Scales] | None = None

    @lazy
    def _found(self) -> Places:
        return find_minima(self)

    @property
    def minima(self) -> Array:
        """The minima found from the dips of the survey, lowest first."""
        return self._found[0]

    @np.errstate(all="ignore")
    def hollow(self, w: Array) -> Indices:
        """For each of a stack of points, the row of `minima` that lies downhill from it, or −1."""
        gaps = np.nan_to_num(length((w[:, None] - self.minima) / self.sizes(self.minima)), nan=np.inf)
        beside = np.column_stack([np.full(len(w), 0.01), gaps]).argmin(axis=1) - 1
        return np.where((beside < 0) & self.inside(w), self._found[1][self.cells(w)], beside)

    @lazy
    def floor(self) -> float:
        grid, heights = self.survey
        lowest = grid.reshape(-1, self.size)[np.nanargmin(heights)]
        return float(np.fmin.reduce(self.loss(np.vstack([lowest, self.minima[:1]]))))

    @property
    def minimum(self) -> Array | None:
        return self.minima[0] if len(self.minima) else None

    @lazy
    def elongation(self) -> float:
        """How many times longer than wide the valley is at the best minimum; 1 if that cannot be told."""
        if self.minimum is None:
            return 1.0
        flattest, steepest = np.linalg.eigvalsh(finite(self.hessian(self.minimum)))[[0, -1]]
        return Curvature(steepest, flattest).elongation if flattest > 1e-300 * max(steepest, 1) else 1.0

    def is_best(self, w: Array) -> Any:
        """Whether nothing lower is known, beyond what the tolerance on the weights can explain."""
        return self.loss(w) <= self.floor + self._blur

    @lazy
    @np.errstate(all="ignore")
    def _blur(self) -> float:
        rises = self.rises(self.minima[:1], 4 * TOLERANCE)
        blur = min(float(np.nan_to_num(rises).max(initial=0)) + 1e-9 * self.relief, 4 * self.slack)
        return blur + 1e-12 * abs(self.floor)

    def excess(self, w: Array) -> Any:
        return self.loss(w) - self.floor

    def distance(self, w: Array) -> Any:
        if self.minimum is None:
            return np.full(w.shape[:-1], np.nan)
        best = self.minima[self.loss(self.minima) <= self.loss(self.minimum) + self._blur]
        return length(w[..., None, :] - best).min(axis=-1)

    @np.errstate(all="ignore")
    def arrived(self, w: Array) -> Flags:
        near = (np.abs(w[:, None] - self.minima) <= TOLERANCE / 10 * self.sizes(self.minima)).all(axis=2)
        at, minimum = np.nonzero(near)
        there = np.zeros(len(w), dtype=bool)
        if len(at):
            there[at] = self.loss(w[at]) <= self._tops[minimum]
        level = self.is_level(w) & ~there
        if level.any():
            there[level] = self.is_lowest_around(w[level])
        return there

    @lazy
    def _tops(self) -> Array:
        """For each minimum, the highest loss that counts as being there."""
        losses = self.loss(self.minima)
        return np.asarray(losses + self.slack + 1e-13 * np.abs(losses))

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        far = 1e6 * self.sizes(np.vstack([start, self.minima])).max()
        return np.asarray(~((np.abs(w - start) < far).all(axis=-1) & (np.abs(losses) < 1e290)))

    @np.errstate(all="ignore")
    def verdict(self, w: Array, arrived: bool) -> Outcome:
        if arrived:
            return Outcome.CONVERGED if self.is_best(w) else Outcome.LOCAL_MINIMUM
        falls_away = self.is_level(w[None])[0] and np.any(self.rises(w[None], 1e-3) < 0)
        return Outcome.SADDLE if falls_away and self.inside(w, OUTSKIRTS) else Outcome.UNFINISHED

    def rests_from(self, path: Array) -> int:
        """The first step from which `path` stays where it ends."""
        away = np.flatnonzero((np.abs(path - path[-1]) > TOLERANCE / 100 * self.widths).any(axis=1))
        return int(away[-1]) + 1 if len(away) else 0

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        # One plan asks several times, so the last answer is kept.
        key, last = (start.tobytes(), batch_size), self._last_scales
        if last is None or last[0] != key:
            last = self._last_scales = key, self._scales(start, batch_size)
        return last[1]

    @np.errstate(all="ignore")
    def _scales(self, start: Array, batch_size: int | None) -> Scales:
        """The safe step is set by the ground on the way down from the start, and at the best minimum."""
        drop = max(float(self.excess(start)), 0.0 if np.isfinite(self.slack) else 1e-3 * self.relief)
        grid, cell = self.survey[0].reshape(-1, self.size), int(self.cells(start))
        ends = self.minima[np.isin(np.arange(len(self.minima)), [0, self._found[1][cell]])]
        course = grid[grid_descent.course(self.downhill, cell)]
        way = np.concatenate([np.linspace(start, course[0], 8), course, ends])
        way = np.vstack([start, way[self.sketch.loss(way) <= self.sketch.loss(start)]])
        bends = self.bends(way)
        # Where nothing curves, the second keeps a step from going further than there is to go.
        room = max(float(length(ends - start).max(initial=0)), float(self.widths.min()) / 4)
        steepest = self._tried(start, max(float(bends.max()), 2 * drop / room**2))
        if self._steepest_anywhere < 6 * steepest:
            # It costs little to choose a step that is stable from every start in the box.
            steepest = max(steepest, self._steepest_anywhere / 1.6)
        if batch_size:
            steepest = self._steepest_batch(way[[0, int(bends.argmax())]], steepest, batch_size)
        return Scales(Curvature(steepest, steepest / 4), drop or self.relief, batched=bool(batch_size))

    def _tried(self, w: Array, steepest: float) -> float:
        """`steepest`, raised until a few plain steps all go down. It finds walls that the survey missed."""
        ground, halvings = self.sketch, 0.5 ** np.arange(60)
        loss = ground.loss(w)
        for _ in range(_TRIAL_STEPS):
            move = ground.gradient(w) / (steepest or 1)
            there = ground.loss(w - move)
            if there > loss + 1e-9 * abs(loss):
                share = float(halvings[np.argmax(ground.loss(w - np.outer(halvings, move)) <= loss)])
                move, steepest = share * move, max(steepest / share, float(self.bends(w - share * move)))
                there = ground.loss(w - move)
            w, loss = w - move, there
        return steepest

    @lazy
    def _steepest_anywhere(self) -> float:
        return float(self.bends(grid_of(self.box, 11)).max())

    def _steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """The greatest curvature of a batch at the points `w`, where that of all rows is `steepest`."""
        return steepest
