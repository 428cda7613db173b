"""A survey of a loss that is not a bowl: its heights on a grid, and a close look at single points."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, finite, length, numbers
from ..numerics.grids import grid_of
from ..objectives.base import TOLERANCE, Objective
from ..optimizers.second_order import solve_downhill
from . import grid_descent

USUAL_BOX = (-5.0, 5.0, -5.0, 5.0)
OUTSKIRTS = 1.5
"""More widths than this from the box, level ground is likely the tail of an endless slope, as in exp(x)."""
_COMPASS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(16) * np.pi / 8])


def checked_box(box: ArrayLike, labels: tuple[str, ...]) -> Array:
    """A (low, high) row for each of one or two weights."""
    ends = numbers(box, "the range").ravel()
    if len(ends) not in (2 * len(labels), 4) or np.any(
        ends[1::2] - ends[::2] <= 1e-9 * np.abs(ends[::2]) + 1e-100
    ):
        raise InputError(f"The range needs a low and a higher value for {' and '.join(labels)}.")
    return ends.reshape(-1, 2)[: len(labels)]


class GridSurvey:
    """A loss over one or two weights, explored inside `box`. Runs may leave the box."""

    def __init__(
        self,
        objective: Objective,
        box: ArrayLike,
        slack: float = np.inf,
        likeness: "GridSurvey | None" = None,
    ) -> None:
        self.objective, self.size, self.box = objective, objective.size, checked_box(box, objective.labels)
        self.widths, self._centre = self.box[:, 1] - self.box[:, 0], self.box.mean(axis=1)
        self.slack = slack
        """How far above a minimum the loss may be on arrival, where the problem has a scale for that."""
        self.likeness = likeness
        """For a loss with many rows, the survey of one that is close to it and quick to work out."""
        self.sketch: Objective = likeness.objective if likeness else objective

    def sizes(self, w: Array) -> Array:
        """What "near" is measured against, for each weight: the box, or the way back to it."""
        return np.asarray(np.maximum(self.widths, np.abs(w - self._centre)))

    @lazy
    def grid(self) -> tuple[Array, Array]:
        """A grid over the box, and the sketch's loss at each point of it (NaN where there is none)."""
        grid = grid_of(self.box, 81 if self.size == 2 else 801)
        losses = self.sketch.loss(grid)
        losses = np.where(np.abs(losses) < 1e290, losses, np.nan)
        if np.isnan(losses).all():
            raise InputError(
                self.objective.undefined_at(self._centre) + " It has no value anywhere in the range."
            )
        return grid, losses

    @lazy
    def relief(self) -> float:
        """A typical height of the ground above its lowest point."""
        heights = self.grid[1] - np.nanmin(self.grid[1])
        return float(np.nanmedian(heights) or np.nanmax(heights) or 1)

    @lazy
    @np.errstate(all="ignore")
    def downhill(self) -> Indices:
        return grid_descent.downhill(self.grid[1], self.widths[::-1] / self.widths.max())

    def cells(self, w: Array) -> Indices:
        """The nearest point of the survey."""
        side = len(self.grid[1])
        places = np.clip(finite((w - self.box[:, 0]) / self.widths), 0, 1) * (side - 1)
        return np.asarray(np.rint(places).astype(np.intp) @ side ** np.arange(self.size))

    def inside(self, w: Array, margin: float = 0.01) -> Flags:
        """Whether `w` is in the box, or at most `margin` of its widths outside."""
        return np.asarray((np.abs(w - self._centre) <= (0.5 + margin) * self.widths).all(axis=-1))

    def is_level(self, w: Array) -> Flags:
        """Whether Newton's step, the best estimate of the way still to go, is within the tolerance."""
        slopes = self.objective.gradient(w)
        level = length(slopes * self.widths) < 1e-2 * self.relief
        if level.any():
            step = solve_downhill(finite(self.objective.hessian(w[level])), slopes[level])
            near = length(step / self.sizes(w[level])) <= TOLERANCE / 10
            level[level] = near & ((step * slopes[level]).sum(axis=1) <= self.slack)
        return level

    def rises(self, w: Array, radius: float) -> Array:
        """How much higher the ground is all around each point, and along its own axes of curvature."""
        compass = _COMPASS if self.size == 2 else _COMPASS[::8, :1]
        sizes = self.sizes(w)[:, None]
        axes = np.linalg.eigh(finite(self.objective.hessian(w) * sizes * sizes.swapaxes(1, 2)))[1].swapaxes(
            1, 2
        )
        ways = np.concatenate([np.broadcast_to(compass, (len(w), *compass.shape)), axes, -axes], axis=1)
        return np.asarray(
            self.objective.loss(w[:, None] + radius * sizes * ways) - self.objective.loss(w)[:, None]
        )

    def is_lowest_around(self, w: Array) -> Flags:
        """Looks around each point, since curvature alone cannot tell x³ from x⁴ or a plateau from a floor."""
        rises, grain = self.rises(w, 1e-4), 1e-14 * np.abs(self.objective.loss(w))[:, None]
        if (unclear := (np.abs(rises) <= 100 * grain).all(axis=1)).any():
            rises[unclear] = self.rises(w[unclear], 1e-2)
        rounding = grain + 1e-9 * finite(rises).max(axis=1, keepdims=True)
        lowest = ~(rises < -rounding).any(axis=1) & (rises > rounding).any(axis=1)
        return np.asarray(lowest & (self.inside(w, OUTSKIRTS) | (rises > 0).all(axis=1)))

    def bends(self, w: Array) -> Array:
        """The greatest curvature at each point."""
        return np.asarray(np.abs(np.linalg.eigvalsh(finite(self.sketch.hessian(w)))).max(axis=-1))
