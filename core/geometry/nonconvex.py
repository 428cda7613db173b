"""The geometry of a loss that may have many minima, of which the best may be unknown."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..budget import Budget
from ..lazy import lazy
from ..numerics.arrays import LARGEST, OVERFLOW, Array, Flags, Indices, finite, length
from ..objectives.base import TOLERANCE, Objective, Outcome, Scales
from .base import Geometry
from .start import curvature_for, start_near, steepest_downhill, steepest_from
from .survey import OUTSKIRTS, Minima, Region, Survey


class Defaults(NamedTuple):
    """What is chosen when nobody says, in descent coordinates."""

    start: Array
    steepest: float = 0.0
    box: Array | None = None
    others: Array | None = None
    """The other minima in the box, if they are known already."""


class NonConvex(Geometry):
    """Its minima are a search's `best` fit, and those that a survey of the `box` finds.

    With neither, as for a network, `defaults` must give the start. Then `minimum` is None and `floor` is 0.
    `rise` is what the loss gains when the model is off by the whole spread of y. `sketch` is the loss on a
    few rows. A loss with corners has no curvature, so a `smooth` one with four times its rise stands in.
    """

    convex = False

    def __init__(
        self,
        objective: Objective,
        box: ArrayLike | None = None,
        *,
        best: Array | None = None,
        rise: float = np.inf,
        sketch: Objective | None = None,
        smooth: Objective | None = None,
        defaults: Defaults | None = None,
        live: Flags | None = None,
    ) -> None:
        super().__init__(objective)
        self.best, self.rise, self.sketch, self._given = best, rise, sketch or objective, defaults
        self.live = self.live if live is None else live
        self._smooth, self._corners = smooth or self.sketch, smooth is not None
        self._slack = rise * (10 * TOLERANCE) ** (1 if smooth and box is None else 2)
        self.survey = None if box is None else Survey(objective, self.sketch, box, 2 * self._slack, self.live)
        self._last_scales: dict[tuple[bytes, int | None], Scales] = {}
        self._last_height: dict[bytes, float] = {}

    # The minima

    @lazy
    def _known(self) -> Minima:
        """Those that a run is measured against."""
        best = np.zeros((0, self.objective.size)) if self.best is None else self.best[None]
        if not self.survey:
            return best, np.zeros(0, np.intp)
        found, basins = self.survey.minima
        lowest, searched = (self.objective.loss(each[:1]).min(initial=np.inf) for each in (found, best))
        if lowest <= searched * (1 + 1e-9) + self.survey.slack:
            return found, basins
        return np.vstack([best, found]), np.where(basins < 0, -1, basins + 1)

    @lazy
    def _losses(self) -> Array:
        return np.asarray(self.objective.loss(self._known[0]))

    @lazy
    def _drawn(self) -> Survey | None:
        """Without a box of the user's, the sketch is surveyed for the picture alone."""
        if self.survey or self._given or (box := self.box) is None:
            return self.survey
        if np.diff(box).min() < 1e-90 or np.abs(box).max() > LARGEST:
            return None
        return Survey(self.sketch, self.sketch, box, self._slack, self.live)

    @lazy
    def _all(self) -> Minima:
        if self.survey or not self._drawn:
            return self._known
        found, basins = self._drawn.minima
        apart = length((found - self.centre) @ self.root.T) ** 2 > 0.02 * self.rise
        return np.vstack([self.centre, found[apart]]), np.append(np.cumsum(apart) * apart, -1)[basins]

    @property
    def minimum(self) -> Array | None:
        return self._known[0][0] if len(self._known[0]) else None

    @property
    def minima(self) -> Array:
        return self._all[0]

    @property
    def marked(self) -> Array:
        if self._given and self._given.others is not None:
            return np.vstack([self.minima, self._given.others])
        return self.minima[self._drawn.inside(self.minima)] if self._drawn else self.minima

    @lazy
    def floor(self) -> float:
        if not self.survey:
            return float(self._losses[0]) if len(self._losses) else 0.0
        places, heights = self.survey.grid
        return float(np.fmin.reduce([self.objective.loss(places[np.nanargmin(heights)]), *self._losses[:1]]))

    @lazy
    @np.errstate(all="ignore")
    def _margin(self) -> float:
        """How far above the floor a run can be that has arrived at a best minimum."""
        margin = 4 * self._region.slack
        if self.survey:
            rises = np.nan_to_num(self.survey.rises(self.minima[:1], 4 * TOLERANCE))
            margin = min(margin, float(rises.max(initial=0)) + 1e-9 * self.survey.relief)
        return margin + 1e-12 * abs(self.floor)

    def is_best(self, w: Array) -> Any:
        return self.objective.loss(w) <= self.floor + self._margin

    def is_the_minimum(self, arrived: Array) -> bool:
        if self.minimum is None:
            return False
        return bool((np.abs(arrived - self.minimum) <= 100 * self.tolerances[1])[self.live].all())

    def distance(self, w: Array) -> Any:
        if self.minimum is None:
            return np.full(w.shape[:-1], np.nan)
        best = self._known[0][self._losses <= self._losses[0] + self._margin]
        return length((w[..., None, :] - best)[..., self.live]).min(axis=-1)

    @np.errstate(all="ignore")
    def basin(self, w: Array) -> Indices:
        if not (survey := self._drawn):
            low = self.objective.loss(w) <= self.floor + 1e-3 * self.rise
            return np.where(low & (self.minimum is not None), 0, -1)
        gaps = length(((w[:, None] - self.minima) / survey.sizes(self.minima))[..., self.live])
        beside = np.column_stack([np.full(len(w), 0.01), np.nan_to_num(gaps, nan=np.inf)]).argmin(axis=1) - 1
        return np.where((beside < 0) & survey.inside(w), self._all[1][survey.cells(w)], beside)

    # Sizes

    @lazy
    def _bowl(self) -> Array:
        """The curvature at the centre: for a fit, only the part that comes from the model's slopes."""
        return finite((self.objective.hessian if self.survey else self._smooth.gauss_newton)(self.centre))

    @lazy
    def axes(self) -> tuple[Array, Array]:
        values, directions = np.linalg.eigh(self._bowl)
        least = 1e-300 if self.survey else max(1e-18 * values[-1], 1e-300)
        return np.maximum(values[::-1], least), directions.T[::-1]

    @lazy
    @np.errstate(all="ignore")
    def _region(self) -> Region:
        """Without a box, a weight's width is the change that moves the model by the spread of y."""
        if self.survey:
            return self.survey
        widths = np.sqrt(2 * self.rise / self._bowl.diagonal())
        widths = np.where(widths < LARGEST**2, widths, np.abs(self.centre) + 1)
        return Region(self.objective, self.sketch, self.centre, widths, self._slack)

    @property
    def tolerances(self) -> tuple[float, Array]:
        region = self._region
        each = TOLERANCE * region.widths if self.survey else region.tolerance(region.centre)
        return (2 * self._margin) ** 0.5, each

    @lazy
    def _defaults(self) -> Defaults:
        if self._given:
            return self._given
        if self.survey:  # Zeros are so often a saddle of a typed formula.
            return Defaults(self.survey.box @ [0.4, 0.6], box=self.survey.box)
        best, rise = self.centre, self.rise * (4 if self._corners else 1)
        can_arrive = not self._corners and Budget.of("runs").covers(30 * self.objective.effort)
        start, steepest = start_near(self.objective, self._smooth, best, rise, aim=can_arrive)
        half = np.max([1.6 * np.abs(start - best), 0.6 * self._region.widths, 1e-8 * np.abs(best)], axis=0)
        middle = best + 0.25 * (start - best)
        box = np.column_stack([middle - half, middle + half]) if len(best) <= 2 else None
        return Defaults(start, steepest, box)

    @property
    def usual_start(self) -> Array:
        return self._defaults.start

    @property
    def box(self) -> Array | None:  # type: ignore[override]
        return self._defaults.box

    def snapshot(self) -> Defaults | None:
        """What has been chosen and surveyed so far. As `defaults`, it holds a drag's picture still."""
        if self.survey and self._last_scales:
            ((start, _), scales), *_ = self._last_scales.items()
            others = self.marked[~self.is_best(self.marked)]
            return Defaults(np.frombuffer(start), scales.steepest, self.box, others)
        if self.survey or self._given or "_defaults" not in vars(self):
            return self._given
        return self._defaults._replace(others=self.marked[1:] if "_all" in vars(self) else None)

    def sketched(self) -> "NonConvex":
        """The geometry of the sketch."""
        smooth = self._smooth if self._corners else None
        if not self.survey:
            return NonConvex(
                self.sketch, best=self.best, rise=self.rise, smooth=smooth, defaults=self._defaults
            )
        other = NonConvex(self.sketch, self.box, rise=self.rise, smooth=smooth)
        other.survey = self.survey.of_sketch
        return other

    @np.errstate(all="ignore")
    def scales(self, start: Array, batch_size: int | None) -> Scales:
        key = start.tobytes(), batch_size
        if key not in self._last_scales:  # One plan asks several times.
            if self.survey:
                steepest, drop, steep_points = steepest_downhill(self.survey, start)
            else:
                drop = max(self._height(start) - self.floor, 0) or self.rise
                steepest, steep_points = float(self.axes[0][0]), np.array([start, self.centre])
                usual = self._given or vars(self).get("_defaults")
                if usual and usual.steepest and np.array_equal(start, usual.start):
                    steepest = max(usual.steepest, steepest / 1.2)
                else:
                    steepest = steepest_from(self._smooth, start, steepest)
            if batch_size:
                steepest = self.objective.steepest_batch(steep_points, steepest, batch_size)
            self._last_scales = {key: Scales(curvature_for(steepest), drop, batched=bool(batch_size))}
        return self._last_scales[key]

    # How a run ends

    @np.errstate(all="ignore")
    def arrived(self, w: Array) -> Flags:
        w, region, known = self.objective.confined(w), self._region, self._known[0]
        if self._corners and not self.survey:
            return np.asarray(self.is_best(w))
        away = (np.abs(w[:, None] - known) / region.tolerance(known))[..., self.live].max(axis=2)
        there, (at, row) = np.zeros(len(w), dtype=bool), np.nonzero(away <= 1)
        if len(at):
            top = self._losses + region.slack + 1e-13 * np.abs(self._losses)
            there[at] = self.objective.loss(w[at]) <= top[row]
        # A point that is just short of a search's best fit is at no other minimum.
        others = np.flatnonzero(~there & (bool(self.survey) | (away > 1e3).all(axis=1)))
        flat, level = self._level(w[others])
        if level.any():
            there[others[level]] = region.is_lowest_around(w[others[level]])
        if not self.survey and (valley := flat if self._is_degenerate else level).any():
            there[others[valley]] |= self.is_best(w[others[valley]])
        return there

    def _level(self, w: Array) -> tuple[Flags, Flags]:
        """At which points the slope is slight, and which of those are stationary."""
        slopes, level = self.objective.gradient(w), np.zeros(len(w), dtype=bool)
        slight = 1e-2 * self.survey.relief if self.survey else 20 * TOLERANCE * self.rise
        flat = length(slopes * self._region.widths) < slight
        # Where Hessians are slow, a long stay where the slope is slight is judged only at its end.
        most = Budget.of("arrival").count(self.sketch.work(100) * self.objective.size, least=2)
        if len(at := np.flatnonzero(flat)[-most:]):
            level[at] = self._region.is_stationary(w[at], slopes[at])
        return flat, level

    @lazy
    def _is_degenerate(self) -> bool:
        """Whether a whole valley of weights fits as well as the best."""
        values = np.linalg.eigvalsh(finite(self._bowl * self._region.widths * self._region.widths[:, None]))
        return bool(values[0] <= 1e-14 * values[-1])

    @np.errstate(all="ignore")
    def verdict(self, w: Array, arrived: bool) -> Outcome:
        if arrived:
            return Outcome.CONVERGED if self.is_best(w) else Outcome.LOCAL_MINIMUM
        plausible = self.survey.inside(w, OUTSKIRTS) if self.survey else self.excess(w) > 1e-3 * self.rise
        if plausible and self._level(w[None])[1][0]:
            rounding = 0 if self.survey else 1e-11 * self.rise
            if (self._region.rises(w[None], 1e-3) < -rounding).any():
                return Outcome.SADDLE
        return Outcome.UNFINISHED

    def _height(self, start: Array) -> float:
        """Every stretch of a run asks for it."""
        if start.tobytes() not in self._last_height:
            self._last_height = {start.tobytes(): float(self.objective.loss(start))}
        return self._last_height[start.tobytes()]

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        if self.survey:
            far, top = self.survey.sizes(np.vstack([start, self.minima])).max(), OVERFLOW
        else:
            far = np.abs(self.centre) + np.abs(start) + self._region.widths
            top = min(1e12 * max(self._height(start), self.floor + self.rise), OVERFLOW)
        within = (np.abs(w - start) < 1e6 * far).all(axis=-1) & (np.abs(losses) < top)
        if self.objective.bounded:
            within |= (losses <= self._height(start)) & np.isfinite(w).all(axis=-1)
        return np.asarray(~within)
