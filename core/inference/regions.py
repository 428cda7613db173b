"""Joint confidence regions for two coefficients (Bates and Watts, 1988, chapter 6).

A region holds the pairs at which refitting the other weights leaves the deviance D at most 2·F(2, n − k), or
χ²(2) where the noise is known. Standard errors take D for a parabola, and so the region for an ellipse.

The outline starts as a small ellipse and grows. Each vertex takes the reverse of a Gauss-Newton step,
which follows a curved valley, while the other weights stay at their best.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..budget import ALLOWED, Budget, charge
from ..errors import InputError
from ..fit import Fit
from ..numerics.arrays import Array, Flags, Indices, finite, length
from .deviance import Deviance, row_work

LEVELS = (0.68, 0.95)
_VERTICES, _RUNGS, _LAST_STEPS = 120, 6, 8
"""An outline grows to each level in so many rungs, and then takes up to so many steps to settle on it."""
_FAR = 12
"""A vertex stops once it is this many times as far out as the ellipse."""


class Region(NamedTuple):
    level: float
    outline: Array
    """Shape (vertices, 2), in the user's units."""
    ellipse: Array
    is_closed: bool
    """False where the outline was still short of its level far away."""


def critical_deviance(fit: Fit, level: float) -> float:
    """With two degrees of freedom, both quantiles have a closed form."""
    if not 0 < level < 1:
        raise InputError("A level must be between 0 and 1, such as 0.95.")
    chi_squared = -2 * math.log1p(-level)
    return chi_squared if fit.noise_is_known else fit.freedom * math.expm1(chi_squared / fit.freedom)


class _Outline:
    """The weights of the vertices. They move along `axes`, of which the first two alone change the pair."""

    def __init__(self, deviance: Deviance, axes: Array, whiten: Array, w: Array) -> None:
        self.deviance, self.axes, self.whiten, self.w = deviance, axes, whiten, w
        self.centre, self.limits = deviance.fit.working, deviance.fit.model.limits
        self.costs, self.step_share = deviance(w), np.ones(len(w))

    def step(self, target: float) -> bool:
        """Toward D = target. Returns whether every vertex was at rest."""
        residuals, jacobian = self.deviance.linearised(self.w)
        charge(500 + jacobian.size * (0.015 + len(self.axes) / 5000))
        jacobian = jacobian @ self.axes
        free = np.ones(self.w.shape, dtype=bool)
        if self.limits is not None:  # One of the pair stays on a bound, and another weight while it presses.
            sides = ((self.w >= self.limits[1]) * 1 - (self.w <= self.limits[0])) @ self.axes
            free = sides * (residuals[:, None] @ jacobian)[:, 0] >= 0
            free[:, :2] = sides[:, :2] == 0
            jacobian = jacobian * free[:, None]
        sizes = np.maximum(length(jacobian, axis=1), 1e-150)
        jacobian = finite(jacobian / sizes[:, None])
        slope, curvature = (
            residuals[:, None] @ jacobian,
            jacobian.mT @ jacobian + 1e-13 * np.eye(len(self.axes)),
        )
        refit = np.zeros(slope.mT.shape)
        refit[:, 2:] = -np.linalg.solve(curvature[:, 2:, 2:], slope.mT[:, 2:])
        lowest, left = self.costs + (slope @ refit)[:, 0, 0], slope.mT + curvature @ refit
        # Beyond a pass, uphill leads back in. There the outline's own normal says which way is out.
        places, normal = (self.w - self.centre) @ self.whiten.T, np.zeros(left.shape)
        across = (np.roll(places, -1, axis=0) - np.roll(places, 1, axis=0)) @ [[0, -1], [1, 0]]
        normal[..., 0] = finite(across @ self.whiten @ self.axes * free / sizes)
        ways = np.linalg.solve(curvature, np.concatenate([left, normal], axis=-1))
        ways = finite(ways / np.sqrt((ways * (curvature @ ways)).sum(axis=1, keepdims=True)))
        agree = (ways[..., :1].mT @ curvature @ ways[..., 1:])[:, 0, 0] > 0.3
        steep = np.vecdot(left[..., 0], ways[..., 0]) ** 2 > lowest / 4
        held = self.on_a_bound()
        outward = np.where(((agree | steep) & ~held)[:, None], ways[..., 0], ways[..., 1])
        outward[held & (np.roll(held, 1) == np.roll(held, -1))] = 0  # Of those on a bound, the ends slide.
        # A step of α along it adds 2α·rise + α² to D.
        rise = np.vecdot(left[..., 0], outward)
        alpha = np.sqrt(np.maximum(rise**2 + target - lowest, 0)) - rise
        move = finite((refit[..., 0] + alpha[:, None] * outward) / sizes) @ self.axes.T
        here, reach = length(places), length(move @ self.whiten.T)
        share = (
            self.step_share
            * np.minimum(finite(np.maximum(here / 2, 1) / reach), 1)
            * (here < _FAR * target**0.5)
        )
        if self.limits is not None:  # A vertex stops where it meets a bound.
            room = np.where(move > 0, self.limits[1] - self.w, self.limits[0] - self.w) / move
            share = np.minimum(share, np.where(room > 1e-9, room, np.inf).min(axis=1))
        tried = self.w + share[:, None] * move
        tried = tried if self.limits is None else np.clip(tried + 1e-9 * (tried - self.w), *self.limits)
        costs = self.deviance(tried)
        taken = costs < np.maximum(1.2 * target, self.costs)
        self.w, self.costs = np.where(taken[:, None], tried, self.w), np.where(taken, costs, self.costs)
        self.step_share = np.where(taken, np.minimum(2 * self.step_share, 1), self.step_share / 3)
        return bool((share * reach < 1e-3).all())

    def on_a_bound(self) -> Flags:
        low, high = (-np.inf, np.inf) if self.limits is None else self.limits
        return np.asarray((((self.w <= low) | (self.w >= high)) @ self.axes[:, :2]).any(axis=1))

    def respace(self, radius: float) -> None:
        """Evenly along the outline, where a stretch that is far away counts for little."""
        kept = _without_loops((self.w - self.centre) @ self.whiten.T)
        ring = self.w[np.append(kept, kept[0])]
        places = (ring - self.centre) @ self.whiten.T / radius
        gaps = length(np.diff(places / np.sqrt(1 + length(places)[:, None] / 2), axis=0))
        along = np.append(0, np.cumsum(gaps + gaps.mean() / 2))
        marks = np.linspace(0, along[-1], len(self.w), endpoint=False)
        w = np.column_stack([np.interp(marks, along, column) for column in ring.T])
        costs = self.deviance(w)
        taken = costs < 2 * radius**2  # A straight line may leave a valley that bends.
        nearest = kept[np.searchsorted(along, marks, side="right") - 1]
        self.w, self.costs = (
            np.where(taken[:, None], w, self.w[nearest]),
            np.where(taken, costs, self.costs[nearest]),
        )
        self.step_share = np.minimum(2 * self.step_share[nearest], 1)


def _area(z: NDArray[Any]) -> float:
    """Above 0 for a polygon that runs anticlockwise."""
    return float((z.conj() * np.roll(z, -1)).imag.sum()) / 2


def _without_loops(places: Array) -> Indices:
    """The vertices that are left when each small or reversed loop is cut out of the outline."""
    z, count = places[:, 0] + 1j * places[:, 1], len(places)
    sides = ((np.roll(z, -1) - z).conj()[:, None] * (z - z[:, None])).imag
    straddles = sides * np.roll(sides, -1, axis=1) < -1e-12
    kept = np.ones(count, dtype=bool)
    for one, other in np.argwhere(straddles & straddles.T).tolist():
        loop = (one + 1 + np.arange((other - one) % count)) % count
        if len(loop) < count / 3 and _area(z[loop]) < _area(z) / 50:
            kept[loop] = False
    return np.flatnonzero(kept) if kept.sum() > 3 else np.arange(count)


@np.errstate(all="ignore")
def confidence_regions(
    fit: Fit, first: str, second: str, levels: Sequence[float] = LEVELS, budget: Budget | None = None
) -> list[Region]:
    """For two coefficients, by name: a region for each level, from the lowest."""
    if reason := fit.why_not("t_values"):
        raise InputError(f"There are no confidence regions: {reason}.")
    free = [name for name, error in zip(fit.labels, fit.standard_errors, strict=True) if error > 0]
    if first == second or not {first, second} <= {*free}:
        raise InputError(f"A region is for two of the fitted coefficients: {', '.join(free)}.")
    pair = [fit.labels.index(first), fit.labels.index(second)]
    to_pair, centre = fit._to_user[pair], fit.coefficients[pair]
    # In z, where w = ŵ + spread·z, the ellipses are circles in the first two coordinates.
    spread = fit._uncertainty @ np.linalg.qr((to_pair @ fit._uncertainty).T, "complete")[0]
    whiten, axes = np.linalg.inv(spread)[:2], spread
    if fit.model.limits is not None:  # Then each axis is one weight, so that a bound can hold it.
        axes = np.diag(length(spread))[:, np.argsort(~to_pair.any(axis=0), kind="stable")]
    budget = budget or Budget.of("intervals")
    coarser = 2 if budget.total <= ALLOWED["drag"] else 1
    vertices, rungs, last_steps = (count // coarser for count in (_VERTICES, _RUNGS, _LAST_STEPS))
    work = vertices * row_work(fit, fit.size)
    most_rows = budget.count(work * len(levels) * (2 * rungs + last_steps), max(60, 8 * fit.size))
    deviance = Deviance(fit, fit._information, most_rows, exact=True)
    # A sample of the rows has errors of its own, so its level is scaled to suit.
    scale = float(np.mean(length(spread[:, :2].T @ deviance.triangle.T) ** 2))
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) @ spread[:, :2].T
    outline, found, reached = _Outline(deviance, axes, whiten, fit.working + 0.02 * circle), [], 0.02
    for level in sorted(levels):
        radius = critical_deviance(fit, level) ** 0.5
        ellipse = centre + radius * circle @ to_pair.T
        if deviance.quadratic:
            found.append(Region(level, ellipse, ellipse, True))
            continue
        for rung in np.linspace(reached, radius, rungs + 1)[1:]:
            outline.step(scale * rung**2)
            outline.step(scale * rung**2)
            outline.respace(rung)
        for _ in range(last_steps):
            if outline.step(scale * radius**2):
                break
        moves = outline.w - fit.working
        is_closed, reached = (
            bool(((outline.costs > 0.9 * scale * radius**2) | outline.on_a_bound()).all()),
            radius,
        )
        found.append(
            Region(level, centre + moves[_without_loops(moves @ whiten.T)] @ to_pair.T, ellipse, is_closed)
        )
    return found


def most_correlated(fit: Fit) -> list[int]:
    """The places, among the free coefficients, of the two whose errors are most correlated."""
    free = fit.standard_errors > 0
    with np.errstate(all="ignore"):
        correlations = (fit.covariance / fit.standard_errors / fit.standard_errors[:, None])[free][:, free]
    sizes = np.triu(np.nan_to_num(np.abs(correlations)) + 1, 1)
    return [int(at) for at in np.unravel_index(sizes.argmax(), sizes.shape)]
