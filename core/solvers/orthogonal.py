"""Orthogonal distance regression (Boggs, Byrd and Schnabel, 1987), with each row's true x eliminated.

A row's distance from the curve, in its error bars, is ρ, where ρ² = min ((y − f(x̂))/σy)² + ((x − x̂)/σx)² over
x̂. With the slope d at that x̂ and s² = σy² + d²σx², ρ = (y − f(x̂) − d·(x − x̂))/s, and ∂ρ/∂w = −(∂f/∂w)/s.
So Σρ² is an ordinary sum of squares in the weights alone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..budget import Budget, FitWork, charge
from ..data import Data
from ..formula import Node
from ..lazy import lazy
from ..models.curve import Curve
from ..models.predictor import Predictor
from ..models.rows import Rows
from ..numerics.arrays import BLOCK_ROWS, Array, Indices, blocks, finite
from ..numerics.nearest import nearest_points
from .search.polish import QUICK_ROWS, Polished, polish

_EXACT_Y = 1e-8
"""Without bars of its own, y is taken to be this much surer than x makes it. That changes no digit."""
_SAMPLE_ROWS = 4000
_STOP = 1e-6
"""On many rows, steps end within a thousandth of a standard error. A rule needs more digits to settle."""
_EXACT, _WARM, ROUGH = 1e-4, 1e-2, 0.3
"""In bars, the last step toward a nearest point: for all its digits; if a next search goes on; for a drag."""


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
    tolerance: float = _EXACT

    @classmethod
    def of(
        cls, model: Predictor, data: Data, share: float = _EXACT_Y, tolerance: float = _EXACT
    ) -> "Distances":
        return cls(model, data.x, data.y, np.asarray(data.x_sigma), y_bars(data, share), tolerance)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Indices) -> "Distances":
        return replace(
            self, x=self.x[rows], y=self.y[rows], x_sigma=self.x_sigma[rows], sigma=self.sigma[rows]
        )

    def work(self, values: float) -> float:
        """Roughly the microseconds that so many distances take, with their slopes."""
        return 350 + 40 * self.model.size + values * distance_work(self.model.size)

    def counted_work(self, w: Array) -> FitWork:
        """Of a pass at one of the points `w`. Where a curve ends or winds, that is many times the usual."""
        order, calls = np.argsort(self.x[:, 0]), list[int]()
        some = self[order[np.linspace(0, len(self) - 1, min(len(self), 30)).astype(np.intp)]]
        some.nearest(w, calls=calls)
        size = self.model.size
        return FitWork(
            len(calls) * (110 + 6 * size), sum(calls) / (len(w) * len(some)) * (0.04 + 0.008 * size)
        )

    @property
    def block(self) -> int:
        """Large for a small model, since each block waits for its slowest row."""
        return BLOCK_ROWS * (4 if self.model.size <= 8 else 1)

    def _paired(self, w: Array) -> tuple["Distances", Indices]:
        """A row for each pair of a point of weights and a row, and the point that each has."""
        if w.ndim == 1:
            return self, np.zeros(0, np.intp)
        points, rows = np.divmod(np.arange(w.size // w.shape[-1] * len(self)), len(self))
        return self[rows], points

    def _tabulated(self, stack: Array, count: int = 512) -> Callable[[Any, Array], Array]:
        """Each point's curve as chords, which are read many times sooner than a large basis."""
        low, high = (self.x[:, 0] - 8 * self.x_sigma).min(), (self.x[:, 0] + 8 * self.x_sigma).max()
        table = self.model.values(stack, np.linspace(low, high, count + 1)[:, None]).ravel()

        def read(points: Any, x: Array) -> Array:
            place = (x - low) * (count / (high - low))
            chord = np.fmax(np.fmin(place, count - 1), 0).astype(np.intp)
            left = table[at := chord + points * (count + 1)]
            return np.asarray(left + (place - chord) * (table[at + 1] - left))

        return read

    @np.errstate(all="ignore")
    def nearest(self, w: Array, guess: Array | None = None, calls: list[int] | None = None) -> Nearest:
        """The search starts from each row's x, or from a `guess` at x̂. `calls` gets the size of each."""
        if len(self) > (block := self.block):
            pieces = blocks(len(self), block)
            parts = (self[at].nearest(w, None if guess is None else guess[at]) for at in pieces)
            return Nearest(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))
        (pairs, points), stack = self._paired(w), w.reshape(-1, w.shape[-1])

        is_dear = self.model.basis is not None and self.model.size > 6 and self.x.shape[1] == 1
        tabulated = self._tabulated(stack) if is_dear and self.tolerance == ROUGH and len(pairs) else None

        def miss(at: Any, u: Array) -> Array:
            if calls is not None:
                calls.append(u.size)
            charge(100 + u.size * (0.025 if w.ndim == 1 else 0.04 + stack.shape[1] / 200))
            x = pairs.x[at]
            inputs = moved(x, x[:, 0] + u * pairs.x_sigma[at])
            if tabulated:
                fitted = tabulated(0 if w.ndim == 1 else points[at], inputs.reshape(u.shape))
            elif w.ndim == 1:
                fitted = self.model.values(w, inputs)
            else:
                fitted = self.model.paired(stack, np.tile(points[at], len(u)), inputs)
            return np.asarray((pairs.y[at] - fitted.reshape(u.shape)) / pairs.sigma[at])

        start = np.zeros(len(pairs)) if guess is None else (guess - self.x[:, 0]) / (self.x_sigma + 1e-300)
        found = nearest_points(miss, start, self.tolerance)
        u, distances, stretch = found.reshape(3, *w.shape[:-1], len(self))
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
    """With another first input or, one after the other, each of a stack of them."""
    if inputs.shape[1] == 1:
        return first.reshape(-1, 1)
    inputs = np.tile(inputs, (len(np.atleast_2d(first)), 1))
    inputs[:, 0] = first.ravel()
    return inputs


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
        warm, latest = (
            hurried or (len(data) > QUICK_ROWS and (some is data or share == _EXACT_Y)),
            np.tile(some.x[:, 0], (3, 1)),
        )
        distances = Distances.of(model, some, share, ROUGH if hurried else _WARM if warm else _EXACT)
        curve = _DistanceCurve(
            Node(0.0), model.labels, low, high, distances=distances, latest=latest, warm=warm
        )
        rows = Rows({"row": np.arange(float(len(some)))}, np.zeros(len(some)))
        found = polish(curve, rows, w, steps, budget, _STOP if warm and not data.rule else 0)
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
