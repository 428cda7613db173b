"""A formula's fit under a loss other than squared error, by iteratively reweighted least squares (IRLS)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ...budget import Budget
from ...errors import InputError
from ...inference.noise import robust_spread
from ...losses import Loss
from ...models.curve import Curve
from ...models.regression import Regression
from ...models.rows import Rows
from ...numerics.arrays import Array, blocks, finite
from ..matrix import typical_size
from ..row_solver import EXACT_SPREAD
from .best_fit import Solution, pool_of, searched
from .canonical import canonical
from .polish import (
    QUICK_ROWS,
    SUM_ROUNDING,
    TINY,
    held_by_bounds,
    linearise,
    polish,
    shortened,
    step_from,
    step_work,
)
from .projection import TIE

_CONVERGED, _CONVERGED_AT_LAST = 1e-3, 1e-8
"""The fit is a minimum if the linear model promised less than the first share of the cost and no step lowers
it, or less than the second when the steps ran out."""
_RESOLUTION = 1e-10
"""Residuals below this share of the spread of y count as 0."""
_SLIGHT, _ON_THE_CURVE = 1e3, 1e4
"""In resolutions: the least spread that may set a threshold, and the miss of a row that the curve meets."""
_LEAST_MISS = 1e-6
"""Of the residuals' spread. A smaller one is weighted as this, or a corner would give it all the weight."""
_ROUGHLY_SETTLED = 1e-4
"""A squared step of so many variances is small enough for a start, which exact steps then finish."""
_LEAST_VARIANCE = 1e-12
"""Of Pearson residuals, so that an exact fit can settle too."""
_LINK_WORK = 0.08
"""Of one row's deviance and slope."""
_SETTLED, _LAST_DIGITS = 1e-6, 1e-18
"""Of a squared step in standard errors: below the first it is at a minimum, and at the second it stops."""


def _cost(loss: Loss, residuals: Array) -> float:
    return float(np.nan_to_num(loss.value(residuals, np.zeros(1)).sum(), nan=np.inf))


def _root_weights(loss: Loss, residuals: Array, rows: Rows) -> Array:
    """The roots of the weights under which squared error pulls on each row as this loss does."""
    sizes = np.maximum(np.abs(residuals), _LEAST_MISS * robust_spread(residuals) + _resolution(rows))
    weights = loss.slope(sizes, np.zeros(1)) / sizes
    return np.asarray(np.sqrt(weights / weights.max()))


def _resolution(rows: Rows) -> float:
    return float(_RESOLUTION * rows.spread / np.sqrt(len(rows)))


def _exact_rows(residuals: Array, rows: Rows) -> int:
    """How many the curve passes through."""
    return int(np.sum(np.abs(residuals) < _ON_THE_CURVE * _resolution(rows)))


def _suited(loss: Loss, residuals: Array, rows: Rows) -> Loss:
    return loss.suited(max(robust_spread(residuals), _SLIGHT * _resolution(rows)))


@np.errstate(all="ignore")
def reweighted_fit(
    squared: Solution, rows: Rows, loss: Loss, hints: Mapping[str, float] | None, budget: Budget
) -> tuple[Solution, Loss]:
    """The fit, and the loss with its settings filled in. With `hints` of None it stays near `squared`."""
    curve, pool = squared.curve, pool_of(squared.curve, rows)
    tempered, best_of = (_by_own_variance, _most_likely) if loss.link else (_without_jumps, _most_robust)
    pool = pool if loss.link else pool.thinned(5000)
    starts = [squared.at.values]
    # A second search must leave enough to finish with.
    if hints is not None and budget.share().covers(0.75 * budget.total) and (others := tempered(pool, loss)):
        again = searched(curve, others, hints, budget.share(0.5))
        starts += [again.at.values] if again.curve is curve else []
    values = best_of(curve, pool, starts, loss, budget)
    if hints is not None:
        values = canonical(curve, pool, values, curve.hinted(hints), budget)
    solution, suited = reweighted_from(curve, rows, values, loss, budget)
    return solution._replace(exhausted=squared.exhausted), suited


def _without_jumps(pool: Rows, loss: Loss) -> Rows | None:
    """An outlier may have drawn a whole peak to itself, so rows that jump are weighted down."""
    if len(pool) < 10:
        return None
    around = np.lib.stride_tricks.sliding_window_view(np.pad(pool.y, 2, "reflect"), 5)
    jumps = np.abs(pool.weighted(pool.y - np.median(around, axis=1)))
    return pool.reweighted(1 / (1 + (jumps / (4 * np.quantile(jumps, 0.7) + _resolution(pool))) ** 2))


def _most_robust(curve: Curve, pool: Rows, starts: list[Array], loss: Loss, budget: Budget) -> Array:
    fits = [_reweighted(curve, pool, values, loss, budget.share(1 / 18)) for values in starts]
    misses = [curve.residuals(values, pool) for values in fits]
    judge = _suited(loss, min(misses, key=robust_spread), pool)
    return fits[int(np.argmin([_cost(judge, residuals) for residuals in misses]))]


def reweighted_from(
    curve: Curve, rows: Rows, near: Array, loss: Loss, budget: Budget, hurried: bool = False
) -> tuple[Solution, Loss]:
    """The same from parameters that are `near` the fit already. A `hurried` one takes a single step."""
    steps = 1 if hurried else 40
    budget = budget.share()
    if loss.link:
        values, suited, converged = _fisher_scoring(
            curve, rows, near, loss, 3 if hurried else 5 * steps, budget
        )
    else:
        values, suited, converged = _finished(curve, rows, near, loss, steps, budget)
        if loss.follows_spread and _exact_rows(curve.residuals(values, rows), rows) > len(rows) / 2:
            spread = EXACT_SPREAD * typical_size(rows.weighted(rows.y - np.median(rows.y)))
            values, suited, converged = _finished(curve, rows, values, loss.suited(spread), steps, budget)
    at = linearise(curve, rows, values, quick=len(rows) > QUICK_ROWS)
    # What the bounds hold back is the pull of this loss, not of squared error.
    if curve.is_bounded:
        if loss.link:
            working = _working_rows(rows, loss, curve.over(values, rows))
        else:
            working = rows.reweighted(_root_weights(suited, curve.residuals(values, rows), rows))
        pulled = linearise(curve, working, values)
        target = np.linalg.lstsq(at.unit_triangle.T, pulled.target @ pulled.unit_triangle)[0]
        at = at._replace(target=finite(target.astype(np.float64)))
    return Solution(curve, at, converged or hurried), suited


def _reweighted(curve: Curve, rows: Rows, values: Array, loss: Loss, budget: Budget) -> Array:
    for _ in _while_affordable(budget, 2, 25):
        residuals = curve.residuals(values, rows)
        weighted = rows.reweighted(_root_weights(_suited(loss, residuals, rows), residuals, rows))
        before, (values, sse, triangle, _) = values, polish(curve, weighted, values, 3, budget).at
        if np.sum((triangle @ (values - before)) ** 2) <= _ROUGHLY_SETTLED * sse / len(rows):
            break
    return values


def _finished(
    curve: Curve, rows: Rows, values: Array, loss: Loss, steps: int, budget: Budget
) -> tuple[Array, Loss, bool]:
    """Gauss-Newton's steps, with each straight-line problem solved exactly under the loss."""
    residuals = curve.residuals(values, rows)
    suited, predicted, cost = _suited(loss, residuals, rows), np.inf, 0.0
    for _ in _while_affordable(budget, 3, steps):
        # A step from here would take its threshold from the outliers alone.
        if loss.follows_spread and _exact_rows(residuals, rows) > max(len(rows) / 2, len(values)):
            return values, suited, True
        budget.spend(1000 + 1.5 * curve.work(len(rows)))
        weighted = (
            rows.reweighted(_root_weights(suited, residuals, rows))
            if curve.is_bounded
            else rows[:: len(rows) // QUICK_ROWS + 1]
        )
        at = linearise(curve, weighted, values, budget=budget)
        free = (at.lengths > 0) & ~held_by_bounds(curve, at)
        if not free.any():
            return values, suited, True
        step = np.zeros(len(values))
        units = free / np.maximum(at.lengths, TINY)
        try:
            step[free], suited, left = _linear_fit(curve, rows, values, residuals, loss, units, budget)
        except InputError:
            break
        cost = _cost(suited, residuals)
        predicted = cost - _cost(suited, left)
        for _, there in zip(
            _while_affordable(budget, 3, 99), shortened(curve, values, step, 12), strict=False
        ):
            budget.spend(curve.work(len(rows) / 2))
            if _cost(suited, left := curve.residuals(there, rows)) <= cost * (1 + SUM_ROUNDING / 10):
                values, residuals = there, left
                break
        rounding, slight = (_cost(suited, np.full(len(rows), n * _resolution(rows))) for n in (1, _SLIGHT))
        if cost - _cost(suited, residuals) <= SUM_ROUNDING * cost + rounding:
            return values, suited, predicted <= _CONVERGED * cost + slight
    return values, suited, predicted <= _CONVERGED_AT_LAST * cost


def _while_affordable(budget: Budget, least: int, most: int) -> Iterator[int]:
    return takewhile(lambda step: step < least or budget.left, range(most))


def _linear_fit(
    curve: Curve, rows: Rows, values: Array, residuals: Array, loss: Loss, units: Array, budget: Budget
) -> tuple[Array, Loss, Array]:
    """The step in the parameters that have `units`, the suited loss, and the residuals to be expected."""
    free = units > 0
    slopes = np.empty((len(rows), free.sum()))
    for at in blocks(len(rows), curve.block):
        slopes[at] = (
            rows[at].weighted(finite(curve.over(values, rows[at], slopes=True)[free] * units[free, None])).T
        )
    slopes.flags.writeable = False  # Which spares a copy.
    problem = Regression(slopes, residuals, intercept=False, loss=loss)
    budget.spend(problem.work)
    line = problem.solve()
    return line.coefficients * units[free], line.loss, residuals - slopes @ line.coefficients


# With a link, the loss is a negative log-likelihood of the curve as the mean of y.


def _deviance(rows: Rows, loss: Loss, means: Array) -> float:
    return float(np.nan_to_num(rows.weighted(rows.weighted(loss.deviance(means, rows.y))).sum(), nan=np.inf))


def _most_likely(curve: Curve, pool: Rows, starts: list[Array], loss: Loss, budget: Budget) -> Array:
    fits = [_fisher_scoring(curve, pool, values, loss, 15, budget.share(0.2))[0] for values in starts]
    return min(fits, key=lambda each: _deviance(pool, loss, curve.over(each, pool)))


def _by_own_variance(rows: Rows, loss: Loss, shrinkage: float = 0.3) -> Rows:
    """y, moved this share of the way to its mean and so off the ends of its range, over its variance."""
    y = rows.y + shrinkage * (rows.y.mean() - rows.y)
    return replace(rows, y=y).reweighted(np.sqrt(loss.irls_weights(y, y)))


def _in_range(curve: Curve, rows: Rows, values: Array, loss: Loss, budget: Budget) -> Array:
    """Values near these at which the curve is a possible mean. Rows at which it is not are weighted up."""
    inner = _by_own_variance(rows, loss, 0.01)
    for _ in _while_affordable(budget, 2, 20):
        outside = ~np.isfinite(loss.value(curve.over(values, rows), rows.y))
        if not outside.any():
            return values
        inner = inner.reweighted(np.where(outside, 3.0, 1.0))
        values = polish(curve, inner, values, 6, budget).at.values
    span = "between 0 and 1" if loss.gives_probability else "at 0 or above"
    raise InputError(
        f"This loss needs a curve that stays {span}, and none was found: see "
        f"{rows.place(int(outside.argmax()))}. Change the formula, or leave that point out."
    )


def _working_rows(rows: Rows, loss: Loss, means: Array) -> Rows:
    """Rows whose squared error has this loss's slope, and its expected curvature W: y = μ − ℓ′/W.

    A count far above a tiny mean has far more curvature than expected. A share of that bounds its residual.
    """
    weights = np.fmax(loss.irls_weights(means, rows.y), loss.curvature(means, rows.y) / 100)
    return replace(rows, y=means - loss.slope(means, rows.y) / weights).reweighted(np.sqrt(weights))


def _fisher_scoring(
    curve: Curve, rows: Rows, values: Array, loss: Loss, steps: int, budget: Budget
) -> tuple[Array, Loss, bool]:
    """Gauss-Newton's steps on the `_working_rows`, shortened until the deviance falls."""
    own = Budget.of("search")  # Without this step there is no fit at all, so no ceiling holds it.
    values = _in_range(curve, rows, values, loss, own)
    budget.spend(own.spent)
    means, last = curve.over(values, rows), np.inf
    deviance = _deviance(rows, loss, means)
    for _ in _while_affordable(budget, 6, steps):
        budget.spend(100 + _LINK_WORK * 2 * len(rows))
        at = linearise(curve, _working_rows(rows, loss, means), values, len(rows) > QUICK_ROWS, budget)
        (whole, decrease), variance = step_from(curve, at), min(at.sse / len(rows), 1) + _LEAST_VARIANCE
        rounding = SUM_ROUNDING * (deviance + len(rows) * rows.y.mean())
        if decrease <= _LAST_DIGITS * variance or last <= decrease <= rounding:
            break
        pulls = rows.weighted(loss.slope(means, rows.y))
        for _, there in zip(
            _while_affordable(budget, 3, 99), shortened(curve, values, whole, 8, at), strict=False
        ):
            budget.spend(step_work(curve, len(rows) // 2) + _LINK_WORK * len(rows))
            moved = curve.over(there, rows)
            if (lower := _deviance(rows, loss, moved)) > deviance + rounding:
                continue
            # The step may lower the deviance and yet pass so far over the bottom that the next comes back.
            move = rows.weighted(moved - means)
            if rows.weighted(loss.slope(moved, rows.y)) @ move <= 0.5 * abs(pulls @ move) + rounding * TIE:
                values, means, deviance, last = there, moved, lower, decrease
                break
        else:
            break
    return values, loss, decrease <= _SETTLED * variance
