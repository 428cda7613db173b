"""A formula's least-squares fit, from no start or from one: search a few rows, then polish on them all."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...models.centring import centred, converted
from ...models.curve import Curve
from ...numerics.arrays import Array
from .canonical import canonical
from .multistart import BUDGET, Search
from .polish import Linearised, polish
from .projection import Projection
from .rows import Rows

_POOL_ROWS = 20_000
_POLISH_BUDGET = 400_000
_DRAG_BUDGET = 6000


class Solution(NamedTuple):
    curve: Curve
    """The curve that was asked for or, if its parameters would not fit in doubles, the `centred` one."""
    at: Linearised
    converged: bool
    """Whether this is a minimum, to within rounding."""
    others: Array
    """The other fits that the search came upon, best first."""
    exhausted: bool = False
    """Whether the search's work ran out while it was still finding better fits."""


def pool_of(curve: Curve, rows: Rows) -> Rows:
    """The rows in order or, if they are many, some of them."""
    return rows.thinned(int(np.clip(3000 / curve.work(1e4) * 1e4, 3000, _POOL_ROWS))).in_order()


@np.errstate(all="ignore")
def searched(
    curve: Curve, rows: Rows, hints: Mapping[str, float] | None = None, budget: float = BUDGET
) -> Solution:
    """The best fit that can be found. Some of the guesses begin at the values in `hints`."""
    pool, hints = pool_of(curve, rows), hints or {}
    near = centred(curve, pool)
    start = _onto(curve, near, curve.hinted(hints))
    hints = {name: value for name, value in zip(curve.names, start, strict=True) if np.isfinite(value)}
    search = Search(Projection(near), pool, hints, budget)
    fits = _finite(search.run())
    close = [canonical(near, pool, values, start) for values in fits[: search.contenders()]]
    if not (close and near.holds(close[0])) and curve.is_bounded:
        # A multiple that is solved for ignores its bounds, so now those with bounds are searched for too.
        limited = [
            n for n, *ends in zip(curve.names, curve.low, curve.high, strict=True) if np.isfinite(ends).any()
        ]
        search = Search(Projection(near, limited), pool, hints, budget)
        fits = _finite(search.run())
        close += [canonical(near, pool, values, start) for values in fits[: search.contenders()]]
    if not close:
        raise InputError(_nowhere(near, pool))
    if hints:  # Of equally good fits, such as a wave and its alias, the one that was hinted at.
        hinted = refined(near, pool, np.where(np.isnan(start), close[0], start), 30)
        close.insert(0, hinted.at.values)
    if len(close) > 1:
        ends = [polish(near, pool, values, 12).at for values in close]
        least = min(end.sse for end in ends)
        close = [end.values for end in ends if end.sse <= least * (1 + 1e-9) + pool.rounding]
    solution = _finished(curve, near, rows, pool, close[0])
    others = fits[1:] if solution.curve is near else _carried(curve, near, pool, fits[1:])
    return solution._replace(others=others, exhausted=search.exhausted)


@np.errstate(all="ignore")
def refined(curve: Curve, rows: Rows, start: Array, steps: int = 200) -> Solution:
    """The minimum that lies downhill from `start`. Its error is infinite if the curve has no value there."""
    pool = pool_of(curve, rows)
    near = centred(curve, pool)
    projection, values = Projection(near), np.clip(start, curve.low, curve.high)
    moved = _onto(curve, near, values)
    guess = moved[None, projection.places]
    if projection.nonlinear:
        guess = projection.settle(guess, pool.sketched(2000), min(steps, _affordable(curve, 4000)), keep=1)[0]
    slid = projection.completed(guess, pool)[0]
    if np.isfinite(slid).all() and near.holds(slid := canonical(near, pool, slid, moved)):
        return _finished(curve, near, rows, pool, slid, steps)
    return _finished(curve, curve, rows, pool, values, steps)


@np.errstate(all="ignore")
def followed(curve: Curve, rows: Rows, last: Array, hurried: bool) -> Solution:
    """The minimum that has moved a little from `last`, since the rows have.

    A `hurried` solution keeps up with a drag. It counts as converged, since a search follows on release.
    """
    steps = int(np.clip(_DRAG_BUDGET / (200 + curve.work(len(rows))), 2, 15)) if hurried else 25
    at, converged = polish(curve, rows, last, min(steps, _affordable(curve, len(rows))))
    if converged or hurried or not np.isfinite(at.sse):
        return Solution(curve, at, True, np.zeros((0, len(last))))
    return refined(curve, rows, at.values, 40)


def _nowhere(curve: Curve, rows: Rows) -> str:
    """Why nothing could be fitted, with a point at which no value of the parameters seems to help."""
    tries = (
        np.random.default_rng(0).normal(size=(40, len(curve.names))) * np.geomspace(1e-6, 1e6, 40)[:, None]
    )
    some = rows[:: len(rows) // 2000 + 1]
    hopeless = np.flatnonzero(~np.isfinite(curve.at(tries, some.inputs, len(some))).any(axis=0))
    if not len(hopeless) or not some.inputs:
        return "No parameters were found for which the formula has a value at every point."
    place = some.place(int(hopeless[0]))
    return f"The formula has no value at {place}. Leave that point out, or change the formula."


def _finished(curve: Curve, near: Curve, rows: Rows, pool: Rows, values: Array, steps: int = 200) -> Solution:
    if len(pool) < len(rows) or near is not curve:
        values = polish(near, pool, values, min(steps, _affordable(curve, len(pool)))).at.values
    if near is not curve:
        carried = _carried(curve, near, pool, values[None])
        fitted = near.at(values, pool.inputs, len(pool))
        if len(carried) and np.allclose(
            curve.at(carried[0], pool.inputs, len(pool)), fitted, 0, 1e-6 * np.abs(fitted).max()
        ):
            near, values = curve, carried[0]
    at, converged = polish(near, rows, values, min(steps, _affordable(curve, len(rows))))
    return Solution(near, at, converged, np.zeros((0, len(values))))


def _onto(curve: Curve, near: Curve, values: Array) -> Array:
    return values if near is curve else converted(curve, near.origins, values, 1)


def _carried(curve: Curve, near: Curve, pool: Rows, fits: Array) -> Array:
    """Fits of the centred curve as fits of `curve`, where its parameters are of a size to work with."""
    projection = Projection(curve, split_waves=False)
    fits = converted(curve, near.origins, fits, -1)
    carried = _finite(projection.completed(fits[:, projection.places], pool))
    return np.asarray(
        carried[(np.abs(np.log10(np.where(carried == 0, 1, np.abs(carried)))) < 250).all(axis=1)]
    )


def _finite(fits: Array) -> Array:
    return np.asarray(fits[np.isfinite(fits).all(axis=1)])


def _affordable(curve: Curve, rows: int) -> int:
    return max(int(_POLISH_BUDGET / (200 + curve.work(rows))), 6)
