"""The geometry of a formula with any number of parameters, around the best fit that the search found."""

from typing import Any, NamedTuple

import numpy as np

from ..lazy import lazy
from ..losses import Squared
from ..numerics.arrays import LARGEST, Array, Flags, Indices, finite, length
from ..objectives.base import TOLERANCE, Outcome, Scales
from ..objectives.formula_loss import FormulaLoss
from ..optimizers.second_order import solve_downhill
from ..solvers.reweighting import chord
from .base import Geometry
from .grid_survey import GridSurvey
from .outset import curvature_for, start_for, steepest_from
from .surveyed import SurveyedGeometry


class Outset(NamedTuple):
    """What is chosen when nobody says, in descent coordinates."""

    start: Array
    steepest: float
    box: Array | None
    others: Array | None = None
    """The other minima in the box, if they are known already."""


class SearchedGeometry(Geometry):
    """`sketch` is the loss on a few of the rows. A `kept` outset holds the picture still during a drag."""

    convex = False
    objective: FormulaLoss

    def __init__(
        self, objective: FormulaLoss, sketch: FormulaLoss, best: Array, kept: Outset | None = None
    ) -> None:
        super().__init__(objective)
        self.sketch, self.best, self._kept = sketch, best, kept
        self._scales: dict[tuple[bytes, int | None], Scales] = {}
        self._heights: dict[bytes, float] = {}
        spread = objective.data.spread / np.sqrt(objective.rows)
        whole = objective.whole * float(chord(objective.row_loss, np.array([spread / 4]), np.zeros(1))[0])
        self.rise = spread**2 / 2 * whole
        """About what the loss gains when the curve is off by the whole spread of y."""
        self._smooth, self._smooth_rise = sketch, self.rise
        if objective.row_loss.cornered:  # It has no curvature, so a bowl of about its steepness stands in.
            self._smooth = FormulaLoss(sketch.formula, sketch.model, sketch.data, Squared(), True, 4 * whole)
            self._smooth_rise *= 4
        self._blur = self.rise * (10 * TOLERANCE if objective.row_loss.cornered else (10 * TOLERANCE) ** 2)

    @property
    def minimum(self) -> Array:
        return self.best

    @lazy
    def floor(self) -> float:
        return float(self.objective.loss(self.best))

    @lazy
    def _bowl(self) -> Array:
        """The curvature at the best fit, as far as it comes from the model's slopes."""
        return finite(self._smooth.gauss_newton(self.best))

    @lazy
    def axes(self) -> tuple[Array, Array]:
        values, directions = np.linalg.eigh(self._bowl)
        return np.maximum(values[::-1], max(1e-18 * values[-1], 1e-300)), directions.T[::-1]

    @lazy
    @np.errstate(all="ignore")
    def _units(self) -> Array:
        """For each weight alone, the change that moves the curve by the spread of y."""
        units = np.sqrt(2 * self.rise / self._bowl.diagonal())
        return np.where(units < LARGEST**2, units, np.abs(self.best) + 1)

    @property
    def tolerances(self) -> tuple[float, Array]:
        return (2 * self._blur) ** 0.5, TOLERANCE * (np.abs(self.best) + self._units)

    @lazy
    def outset(self) -> Outset:
        if self._kept:
            return self._kept
        start, steepest = start_for(self.objective, self._smooth, self.best, self._smooth_rise)
        if self.objective.size > 2:
            return Outset(start, steepest, None)
        half = np.maximum(
            1.6 * np.abs(start - self.best), np.maximum(0.6 * self._units, 1e-8 * np.abs(self.best))
        )
        middle = self.best + 0.25 * (start - self.best)
        return Outset(start, steepest, np.column_stack([middle - half, middle + half]))

    @property
    def usual_start(self) -> Array:
        return self.outset.start

    @property
    def box(self) -> Array | None:  # type: ignore[override]
        return self.outset.box

    @lazy
    def _surveyed(self) -> SurveyedGeometry | None:
        """With one or two weights, a survey of the box shows the other minima and their basins."""
        if (
            self.box is None
            or self._kept
            or np.diff(self.box).min() < 1e-90
            or np.abs(self.box).max() > LARGEST
        ):
            return None
        return SurveyedGeometry(GridSurvey(self.sketch, self.box, self._blur), lambda: self.best)

    @lazy
    def _basins(self) -> tuple[Array, Indices]:
        """The minima, and the row among them of each of the survey's."""
        found = self._surveyed.minima if self._surveyed else np.zeros((0, len(self.best)))
        apart = length((found - self.best) @ self.root.T) ** 2 > 0.02 * self.rise
        return np.vstack([self.best, found[apart]]), np.append(np.cumsum(apart) * apart, -1)

    @property
    def minima(self) -> Array:
        return self._basins[0]

    @property
    def marked(self) -> Array:
        if self._kept and self._kept.others is not None:
            return np.vstack([self.best, self._kept.others])
        return self.minima[self._surveyed.survey.inside(self.minima)] if self._surveyed else self.minima

    def kept(self) -> Outset | None:
        """What has been chosen and surveyed so far."""
        if self._kept or "outset" not in vars(self):
            return self._kept
        return self.outset._replace(others=self.marked[1:] if "_basins" in vars(self) else None)

    def hollow(self, w: Array) -> Indices:
        if self._surveyed:
            return self._basins[1][self._surveyed.hollow(w)]
        return np.where(self.objective.loss(w) <= self.floor + 1e-3 * self.rise, 0, -1)

    def is_best(self, w: Array) -> Any:
        return self.objective.loss(w) <= self.floor * (1 + 1e-12) + 4 * self._blur

    def is_the_minimum(self, arrived: Array) -> bool:
        return bool((np.abs(arrived - self.best) <= 100 * self.tolerances[1]).all())

    @np.errstate(all="ignore")
    def arrived(self, w: Array) -> Flags:
        w = self.objective.confined(w)
        if self.objective.row_loss.cornered:
            return np.asarray(self.is_best(w))
        away = np.abs(w - self.best) / self.tolerances[1]
        there = (away <= 1).all(axis=1) & (length((w - self.best) @ self.root.T) ** 2 <= 2 * self._blur)
        # Only a point that is not just short of the best fit can be at another minimum.
        others = np.flatnonzero(~there & (away > 1e3).any(axis=1))
        if len(others):
            level, least = self._level(w[others])
            there[others] = level & (least > 1e-13)
            if (valley := level & (np.abs(least) <= 1e-5) & ~there[others]).any():
                there[others[valley]] = self.is_best(w[others[valley]])
        return np.asarray(there)

    def _level(self, w: Array) -> tuple[Flags, Array]:
        """Whether Newton's step is within the tolerance, and there the least curvature over the greatest."""
        slopes, least = self.objective.gradient(w), np.zeros(len(w))
        level = length(slopes * self._units) < 20 * TOLERANCE * self.rise
        # Where Hessians are dear, a long stay on level ground is judged only at its end.
        level[np.flatnonzero(level)[: -max(int(1e6 / (self.sketch.work(100) * self.objective.size)), 2)]] = (
            False
        )
        if level.any():
            # In a curved valley Newton's step is short everywhere, but the model's slopes still lead on.
            way = solve_downhill(finite(self.sketch.gauss_newton(w[level])), slopes[level])
            level[level] = np.vecdot(way, slopes[level]) <= 1e4 * self._blur
        if level.any():
            units = self._units
            hessian = finite(self.sketch.hessian(w[level]) * units * units[:, None]) / self.rise
            step = solve_downhill(hessian, slopes[level] * units / self.rise) * units
            curvatures = np.linalg.eigvalsh(hessian)
            least[level] = curvatures[:, 0] / np.maximum(np.abs(curvatures).max(axis=1), 1e-3)
            level[level] = (np.abs(step) <= TOLERANCE * (np.abs(w[level]) + units)).all(axis=1) | (
                (np.abs(least[level]) < 1e-5) & self._is_degenerate
            )
        return level, least

    @lazy
    def _is_degenerate(self) -> bool:
        """Whether a whole valley of weights fits as well as the best."""
        values = np.linalg.eigvalsh(self._bowl * self._units * self._units[:, None])
        return bool(values[0] <= 1e-14 * values[-1])

    @np.errstate(all="ignore")
    def verdict(self, w: Array, arrived: bool) -> Outcome:
        if arrived:
            return Outcome.CONVERGED if self.is_best(w) else Outcome.LOCAL_MINIMUM
        level, least = self._level(w[None])
        is_high = self.excess(w) > 1e-3 * self.rise
        return Outcome.SADDLE if level[0] and least[0] < -1e-5 and is_high else Outcome.UNFINISHED

    def _height(self, start: Array) -> float:
        """Every stretch of a run asks for it."""
        if start.tobytes() not in self._heights:
            self._heights = {start.tobytes(): float(self.objective.loss(start))}
        return self._heights[start.tobytes()]

    def ceiling(self, start: Array) -> float:
        return max(self._height(start), self.floor + self.rise)

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        far = 1e6 * (np.abs(self.best) + np.abs(start) + self._units)
        within = (np.abs(w - start) < far).all(axis=-1) & (losses < min(1e12 * self.ceiling(start), 1e290))
        return np.asarray(~(within | ((losses <= self._height(start)) & np.isfinite(w).all(axis=-1))))

    @np.errstate(all="ignore")
    def scales(self, start: Array, batch_size: int | None) -> Scales:
        key = start.tobytes(), batch_size
        if key not in self._scales:
            known = self._kept or vars(self).get("outset")
            if known and np.array_equal(start, known.start):
                steepest = max(known.steepest, float(self.axes[0][0]) / 1.2)
            else:
                steepest = steepest_from(self._smooth, start, float(self.axes[0][0]))
            drop = max(self._height(start) - self.floor, 0) or self.rise
            if batch_size:
                steepest = self.objective.steepest_batch(np.array([start, self.best]), steepest, batch_size)
            self._scales = {key: Scales(curvature_for(steepest), drop, batched=bool(batch_size))}
        return self._scales[key]
