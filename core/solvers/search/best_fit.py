"""A formula's least-squares fit, from no start or from one: search a few rows, then polish on them all."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...budget import Budget
from ...errors import InputError
from ...models.centring import centred, converted
from ...models.curve import Curve, named
from ...models.groups import GroupedCurve
from ...models.rows import Rows
from ...numerics.arrays import Array, length
from .canonical import canonical
from .multistart import SKETCH_ROWS, Search
from .polish import Linearised, polish, step_work
from .projection import TIE, Projection
from .residuals import narrow_features

_POOL_ROWS = 20_000
"""The search sees at most so many rows, and fewer if the formula is long."""
_POLISH_SHARE = 4 / 9
"""Of the search's budget, what each polish may spend besides."""
_ROUGH_STOP = 1e-2
"""A fit to some of the rows is only a start, so it may end a tenth of a standard error short."""
_ROWS_AROUND_JUMP = 600
_SAME_CURVE = 1e-6
"""A fit is carried back from the centred curve only if its values stay within this share of the largest."""
_MOST_DECADES = 250
"""A parameter beyond 10^±250 leaves no room to multiply it in a double."""


class Solution(NamedTuple):
    curve: Curve
    """The curve that was asked for or, if its parameters would not fit in doubles, the `centred` one."""
    at: Linearised
    converged: bool
    """Whether this is a minimum, to within rounding."""
    others: Array = np.zeros((0, 0))
    """The other fits that the search came upon, best first."""
    exhausted: bool = False
    """Whether the search's work ran out while it was still finding better fits."""


def pool_of(curve: Curve, rows: Rows) -> Rows:
    """The rows in order or, if they are many, some of them."""
    return rows.thinned(int(np.clip(3000 / curve.work(1e4) * 1e4, 3000, _POOL_ROWS))).in_order()


@np.errstate(all="ignore")
def searched(curve: Curve, rows: Rows, hints: Mapping[str, float], budget: Budget) -> Solution:
    """The best fit that can be found. Some of the guesses begin at the values in `hints`."""
    found = _searched_in(pool_of(curve, rows), curve, rows, hints, budget)
    curve, best = found.curve, found.at
    if len(rows) <= SKETCH_ROWS or len(Projection(curve).nonlinear) < 2 or not np.isfinite(best.sse):
        return found
    # A feature a few rows wide is lost in any sample, but stands out in the residuals of all the rows.
    around, peak = narrow_features(rows, curve.over(best.values, rows))
    if not (len(peak) and budget.share().left):
        return found
    with suppress(InputError):
        close = _searched_in(rows[around].in_order(), curve, rows[around], hints, budget.share(0.5))
        misses = [each.curve.residuals(each.at.values, peak) for each in (close, found)]
        if close.curve is curve and length(misses[0]) < length(misses[1]) / 2:
            at, converged = polish(curve, rows, close.at.values, budget=budget.share(_POLISH_SHARE))
            if at.sse < best.sse:
                return Solution(curve, at, converged, best.values[None])
    return found


def _searched_in(
    pool: Rows, curve: Curve, rows: Rows, hints: Mapping[str, float], budget: Budget
) -> Solution:
    near = centred(curve, pool)
    start = _centred_values(curve, near, curve.hinted(hints))
    hints = {name: value for name, value in zip(curve.names, start, strict=True) if np.isfinite(value)}
    close: list[Array] = []
    limited = [
        name
        for name, *ends in zip(curve.names, curve.low, curve.high, strict=True)
        if np.isfinite(ends).any()
    ]
    # A multiple that is solved for ignores its bounds. If it breaks them, it is searched for instead.
    for kept in ([], limited):
        search = Search(Projection(near, kept), pool, hints, budget.share())
        fits = _finite(search.run())
        close += [canonical(near, pool, values, start, budget) for values in fits[: search.contenders()]]
        if not limited or (close and near.holds(close[0])):
            break
    if not close:
        raise InputError(_why_no_fit(near, pool))
    if hints:  # Of equally good fits, such as a wave and its alias, the one that was hinted at.
        hinted = refined(near, pool, np.where(np.isnan(start), close[0], start), budget, 30)
        close.insert(0, hinted.at.values)
    if len(close) > 1:
        ends = [polish(near, pool, values, 12, budget.share(_POLISH_SHARE)).at for values in close]
        least = min(end.sse for end in ends)
        close = [end.values for end in ends if end.sse <= least * (1 + TIE) + pool.rounding]
    solution = _finished(curve, near, rows, pool, close[0], budget)
    others = fits[1:] if solution.curve is near else _uncentred(curve, near, pool, fits[1:])
    return solution._replace(others=others, exhausted=search.exhausted)


@np.errstate(all="ignore")
def refined(curve: Curve, rows: Rows, start: Array, budget: Budget, steps: int = 200) -> Solution:
    """The minimum that lies downhill from `start`. Its error is infinite if the curve has no value there."""
    if isinstance(curve, GroupedCurve):  # It was centred, and put in canonical form, as one group's curve.
        return polished(curve, rows, start, budget, steps)
    pool = pool_of(curve, rows)
    near = centred(curve, pool)
    projection, values = Projection(near), curve.clipped(start)
    moved = _centred_values(curve, near, values)
    guess = moved[None, projection.places]
    if projection.nonlinear:
        most = min(steps, budget.share(_POLISH_SHARE).count(step_work(curve, 4000), least=6))
        guess, _ = projection.descend(guess, pool.sketched(2000), most, keep=1)
    slid = projection.completed(guess, pool)[0]
    if np.isfinite(slid).all() and near.holds(slid := canonical(near, pool, slid, moved, budget)):
        return _finished(curve, near, rows, pool, slid, budget, steps)
    return _finished(curve, curve, rows, pool, values, budget, steps)


@np.errstate(all="ignore")
def polished(curve: Curve, rows: Rows, start: Array, budget: Budget, steps: int = 200) -> Solution:
    """As `refined`, for a start that is already close and in canonical form."""
    return _finished(curve, curve, rows, pool_of(curve, rows), start, budget, steps)


@np.errstate(all="ignore")
def followed(curve: Curve, rows: Rows, last: Array, hurried: bool, budget: Budget) -> Solution:
    """A warm start: the minimum near `last`, which was the fit to rows much like these.

    A `hurried` solution keeps up with a drag. It counts as converged, since a search follows on release.
    """
    steps = Budget.of("drag").share(0.2).count(step_work(curve, len(rows)), 2, 15) if hurried else 25
    at, converged = polish(curve, rows, last, steps, budget.share(_POLISH_SHARE))
    if converged and not hurried and curve.breakpoints:
        at = polish(curve, rows, _jumps_placed(curve, rows, at), steps, budget.share(_POLISH_SHARE)).at
    if converged or hurried or not np.isfinite(at.sse):
        return Solution(curve, at, True)
    return refined(curve, rows, at.values, budget, 40)


def _why_no_fit(curve: Curve, rows: Rows) -> str:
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


def _finished(
    curve: Curve, near: Curve, rows: Rows, pool: Rows, values: Array, budget: Budget, steps: int = 200
) -> Solution:
    """Polishes a fit of `near`, the centred curve, on all rows, and as a fit of `curve` if that can be."""
    if len(pool) < len(rows) or near is not curve:
        stop = _ROUGH_STOP if near is curve else 0
        values = polish(near, pool, values, steps, budget.share(_POLISH_SHARE), stop).at.values
    if near is not curve:
        carried = _uncentred(curve, near, pool, values[None])
        fitted = near.at(values, pool.inputs, len(pool))
        if len(carried) and np.allclose(
            curve.at(carried[0], pool.inputs, len(pool)), fitted, 0, _SAME_CURVE * np.abs(fitted).max()
        ):
            near, values = curve, carried[0]
    at, converged = polish(near, rows, values, steps, budget.share(_POLISH_SHARE))
    if near.breakpoints and not at.lengths.all() and np.isfinite(at.sse):
        at, converged = polish(near, rows, _jumps_placed(near, rows, at), steps, budget.share(_POLISH_SHARE))
    return Solution(near, at, converged)


def _jumps_placed(curve: Curve, rows: Rows, at: Linearised) -> Array:
    """No slope leads a jump anywhere, so each is put in the middle of the best of the gaps around it."""
    values = at.values
    for each in curve.breakpoints:
        if at.lengths[j := curve.names.index(each.name)] == 0:
            places = each.value.evaluate(named(curve.names, values) | {each.along: rows.inputs[each.along]})
            places = np.broadcast_to(places, len(rows))
            nearest = np.argsort(np.abs(places - values[j]), kind="stable")[:_ROWS_AROUND_JUMP]
            places, some = np.unique(places[nearest]), rows[nearest]
            tries = np.tile(values, (len(places), 1))
            tries[:-1, j] = (places[1:] + places[:-1]) / 2  # The last stays where it is.
            errors = length(some.weighted(curve.at(curve.clipped(tries), some.inputs, len(some)) - some.y))
            values = curve.clipped(tries[np.argmin(np.nan_to_num(errors, nan=np.inf))])
    return values


def _centred_values(curve: Curve, near: Curve, values: Array) -> Array:
    return values if near is curve else converted(curve, near.origins, values, 1)


def _uncentred(curve: Curve, near: Curve, pool: Rows, fits: Array) -> Array:
    """Fits of the centred curve as fits of `curve`, where its parameters are of a size to work with."""
    projection = Projection(curve, curve.sized_by_bounds, split_waves=False)
    fits = converted(curve, near.origins, fits, -1)
    carried = _finite(projection.completed(fits[:, projection.places], pool))
    return np.asarray(
        carried[(np.abs(np.log10(np.where(carried == 0, 1, np.abs(carried)))) < _MOST_DECADES).all(axis=1)]
    )


def _finite(fits: Array) -> Array:
    return np.asarray(fits[np.isfinite(fits).all(axis=1)])
