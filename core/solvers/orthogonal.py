"""Orthogonal distance regression (Boggs, Byrd and Schnabel, 1987), with each row's true x eliminated.

A row's distance from the curve, in its error bars, is ρ, where ρ² = min ((y − f(x̂))/σy)² + ((x − x̂)/σx)² over
x̂. With the slope d at that x̂ and s² = σy² + d²σx², ρ = (y − f(x̂) − d·(x − x̂))/s, and ∂ρ/∂w = −(∂f/∂w)/s.
So Σρ² is an ordinary sum of squares in the weights alone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..budget import Budget, FitWork
from ..data import Data
from ..formula import Node
from ..lazy import lazy
from ..models.curve import Curve
from ..models.predictor import Predictor
from ..models.rows import Rows
from ..numerics.arrays import BLOCK_ROWS, Array, Flags, Indices, blocks, finite
from .search.polish import QUICK_ROWS, Polished, polish

_EXACT_Y = 1e-8
"""Without bars of its own, y is taken to be this much surer than x makes it. That changes no digit."""
_SAMPLE_ROWS = 4000


def nearest_points(miss: Callable[[Any, Array], Array], u: Array) -> tuple[Array, Array, Array]:
    """For each row, the u that minimises miss² + u², sought from `u`. Then ρ and s/σy there.

    miss(rows, u) is (y − f(x + u·σx))/σy.
    """
    found, turning = _downhill(miss, u)
    # Near a peak or a trough, the other flank may be nearer.
    if len(rows := np.flatnonzero(turning & (np.abs(found[1]) > 1))):
        each, starts = np.tile(rows, 4), np.repeat([-2, -0.7, 0.7, 2], len(rows))
        others = _downhill(lambda at, u: miss(each[at], u), starts)[0].reshape(3, 4, -1)
        every = np.concatenate([found[:, None, rows], others], axis=1)
        best = np.nan_to_num(np.abs(every[1]), nan=np.inf).argmin(axis=0)
        found[:, rows] = every[:, best, np.arange(len(rows))]
    return found[0], found[1], found[2]


def _downhill(miss: Callable[[Any, Array], Array], u: Array) -> tuple[Array, Flags]:
    """Newton's method with backtracking. Also whether the curve turns within three bars of each start."""
    count, h = len(u), 1e-3
    found, rows, step, lowest = (
        np.empty((3, count)),
        np.arange(count),
        np.zeros(count),
        np.full(count, np.inf),
    )
    reach = np.full(count, np.inf)  # Of a step, once one has fallen off the end of the curve.
    for turn in range(60):
        at = slice(None) if len(rows) == count else rows
        tried = u + step
        below, e, above = miss(at, tried - h), miss(at, tried), miss(at, tried + h)
        slope, bend = (above - below) / (2 * h), (above + below - 2 * e) / h**2
        if not np.isfinite(bend.sum()):  # At the edge of the curve's domain, one side will do.
            slope = np.where(np.isnan(above), e - below, np.where(np.isnan(below), above - e, h * slope)) / h
            bend = np.nan_to_num(bend)
        if turn == 0:
            turning = 3 * np.abs(bend) > np.maximum(np.abs(slope), 0.1)
        cost, variance = e * e + tried * tried, 1 + slope * slope
        newton = -(e * slope + tried) / np.maximum(variance + e * bend, variance / 4)
        # A step this short needs no trial, unless it may cross the edge.
        last = np.where(np.isnan(below + above), 0, np.clip(newton, -1e-4, 1e-4))
        stretch = np.sqrt(1 + (slope + bend * last) ** 2)
        now = [tried + last, (e - slope * tried - bend * last * (tried + last / 2)) / stretch, stretch]
        better = (cost <= lowest) | (turn == 0)
        if better.all():
            found[:, at], u, lowest, wanted = now, tried, cost, newton
        else:
            found[:, rows[better]] = np.array(now)[:, better]
            u, lowest = np.where(better, tried, u), np.where(better, cost, lowest)
            wanted = np.where(better, newton, np.where(np.isnan(cost), step, step / 4))
            reach = np.where(np.isnan(cost), np.abs(step), reach)
        step = np.clip(wanted, -(reach := reach / 2), reach)
        # The end of the curve may be nearest. Then ρ is not the distance to the tangent.
        if (off := (np.abs(wanted) > reach) & (lowest > u * u)).any():
            distance, end = np.sqrt(lowest[off]), u[off]
            ratio = distance / np.sqrt(lowest[off] - end * end)
            found[:, rows[off]] = end, np.copysign(distance, found[1, rows[off]]), ratio
        going = np.flatnonzero(np.abs(step) > 1e-4)
        if not len(going):
            break
        if len(going) < len(rows):
            rows, u, step, lowest, reach = rows[going], u[going], step[going], lowest[going], reach[going]
    return found, turning


class Nearest(NamedTuple):
    """Where the curve comes nearest to each row. Each has shape ([points], rows)."""

    x: Array
    distances: Array
    """ρ, which is above 0 for a point above the curve."""
    sigma: Array
    """s: the error bars of x and y together, as one of y."""


def y_bars(data: Data, share: float = _EXACT_Y) -> Array:
    if data.sigma is not None:
        return data.sigma
    slope = (np.ptp(data.y) or 1.0) / (np.ptp(data.x[:, 0]) or 1.0)
    return np.asarray(share * slope * np.asarray(data.x_sigma))


@dataclass(frozen=True, eq=False)
class Distances:
    """From rows with errors in x to a model's curve, for one point of weights or a stack of them."""

    model: Predictor
    x: Array
    y: Array
    x_sigma: Array
    sigma: Array

    @classmethod
    def of(cls, model: Predictor, data: Data, share: float = _EXACT_Y) -> "Distances":
        return cls(model, data.x, data.y, np.asarray(data.x_sigma), y_bars(data, share))

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Indices) -> "Distances":
        return Distances(self.model, self.x[rows], self.y[rows], self.x_sigma[rows], self.sigma[rows])

    def work(self, values: float) -> float:
        """Roughly the microseconds that so many distances take, with their slopes."""
        return 350 + 40 * self.model.size + values * distance_work(self.model.size)

    def counted_work(self, w: Array) -> FitWork:
        """Of a pass near `w`. Where a curve ends or winds, that takes many times the usual steps."""
        order, calls = np.argsort(self.x[:, 0]), list[int]()
        some = self[order[np.linspace(0, len(self) - 1, min(len(self), 30)).astype(np.intp)]]
        some.nearest(np.outer([1, 0.7, 1.3], w), calls=calls)
        size = self.model.size
        return FitWork(len(calls) * (70 + 6 * size), sum(calls) / (3 * len(some)) * (0.02 + 0.005 * size))

    @property
    def block(self) -> int:
        """Large for a small model, since each block waits for its slowest row."""
        return BLOCK_ROWS * (4 if self.model.size <= 8 else 1)

    def _paired(self, w: Array) -> tuple["Distances", Indices]:
        """A row for each pair of a point of weights and a row, and the point that each has."""
        points, rows = np.divmod(np.arange(w.size // w.shape[-1] * len(self)), len(self))
        return self if w.ndim == 1 else self[rows], points

    @np.errstate(all="ignore")
    def nearest(self, w: Array, guess: Array | None = None, calls: list[int] | None = None) -> Nearest:
        """The search starts from each row's x, or from a `guess` at x̂. `calls` gets the size of each."""
        if len(self) > (block := self.block):
            pieces = blocks(len(self), block)
            parts = (self[at].nearest(w, None if guess is None else guess[at]) for at in pieces)
            return Nearest(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))
        (pairs, points), stack = self._paired(w), w.reshape(-1, w.shape[-1])

        def miss(at: Any, u: Array) -> Array:
            if calls is not None:
                calls.append(len(u))
            inputs = moved(pairs.x[at], pairs.x[at, 0] + u * pairs.x_sigma[at])
            fitted = (
                self.model.values(w, inputs) if w.ndim == 1 else self.model.paired(stack, points[at], inputs)
            )
            return np.asarray((pairs.y[at] - fitted) / pairs.sigma[at])

        start = np.zeros(len(pairs)) if guess is None else (guess - self.x[:, 0]) / (self.x_sigma + 1e-300)
        u, distances, stretch = (
            each.reshape(*w.shape[:-1], len(self)) for each in nearest_points(miss, start)
        )
        return Nearest(self.x[:, 0] + u * self.x_sigma, distances, stretch * self.sigma)

    @np.errstate(all="ignore")
    def linearised(self, w: Array, near: Nearest | None = None) -> tuple[Array, Array]:
        """−ρ, and its Jacobian of shape ([points], rows, weights)."""
        near, (pairs, points) = near or self.nearest(w), self._paired(w)
        inputs = moved(pairs.x, near.x.ravel())
        if w.ndim == 1:
            slopes = self.model.slopes(w, inputs)
        else:
            slopes = self.model.paired(w.reshape(-1, w.shape[-1]), points, inputs, slopes=True)
        return -near.distances, slopes.reshape(*near.x.shape, w.shape[-1]) / near.sigma[..., None]


def distance_work(size: int) -> float:
    """Of one row, with its slopes."""
    return 0.15 + 0.04 * size


def moved(inputs: Array, first: Array) -> Array:
    """With another first input."""
    return first[:, None] if inputs.shape[1] == 1 else np.column_stack([first, inputs[:, 1:]])


@dataclass(frozen=True, eq=False)
class _DistanceCurve(Curve):
    """−ρ as a curve to be fitted to zeros. Its one input is the number of the row."""

    distances: Distances = field(kw_only=True)
    latest: Array = field(kw_only=True)
    """The rows of `Nearest` at the last step."""
    warm: bool = field(kw_only=True)
    """Whether each step's search starts from the last. Only short steps can afford to."""

    @lazy
    def block(self) -> int:
        return self.distances.block

    def work(self, values: float) -> float:
        return self.distances.work(values)

    def with_slopes(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        rows = slice(first := int(inputs["row"][0]), first + count)
        self.latest[:, rows] = near = self.distances[rows].nearest(
            values, self.latest[0, rows] if self.warm else None
        )
        output, jacobian = self.distances[rows].linearised(values, near)
        return np.vstack([output, finite(jacobian.T)])


@np.errstate(all="ignore")
def orthogonal_minimum(
    model: Predictor, data: Data, start: Array, budget: Budget, hurried: bool = False
) -> tuple[Polished, Nearest]:
    """The minimum of Σρ² downhill from `start`, by Levenberg-Marquardt. If `hurried`, a step or a few."""
    low, high = np.outer([-np.inf, np.inf], np.ones(model.size)) if model.limits is None else model.limits

    def polished(some: Data, w: Array, share: float = _EXACT_Y, steps: int = 200) -> tuple[Polished, Nearest]:
        distances, latest = Distances.of(model, some, share), np.tile(some.x[:, 0], (3, 1))
        warm = hurried or len(some) > QUICK_ROWS
        curve = _DistanceCurve(
            Node(0.0), model.labels, low, high, distances=distances, latest=latest, warm=warm
        )
        found = polish(
            curve, Rows({"row": np.arange(float(len(some)))}, np.zeros(len(some))), w, steps, budget
        )
        is_latest = warm and abs(latest[1] @ latest[1] - found.at.sse) <= 1e-14 * found.at.sse
        return found, Nearest(*latest) if is_latest else distances.nearest(found.at.values)

    sample = data[:: len(data) // (100 if hurried else _SAMPLE_ROWS) + 1]
    if data.sigma is None:  # The start's curve may not reach every y, so y is held more tightly by degrees.
        for share in (1e-1, 1e-2, 1e-4):
            start = polished(sample, start, share, 2 if hurried else 8)[0].at.values
    elif len(data) > QUICK_ROWS:
        start = polished(sample, start, steps=2)[0].at.values
    if not hurried:
        return polished(data, start)
    found, near = polished(data, start, steps=1 if len(data) > 300 else 3)
    return found._replace(converged=True), near
