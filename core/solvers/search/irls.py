"""A formula's fit under a loss other than squared error, by reweighted steps from the squared fit."""

from collections.abc import Mapping

import numpy as np

from ...errors import InputError
from ...losses import Loss, robust_spread
from ...models.curve import Curve
from ...models.regression import Regression
from ...numerics.arrays import Array, blocks, finite
from .best_fit import Solution, pool_of, searched
from .canonical import canonical
from .polish import QUICK_ROWS, held_by_bounds, linearise, polish
from .rows import Rows

_BUDGET = 500_000


def _residuals(curve: Curve, rows: Rows, values: Array) -> Array:
    return rows.weighted(rows.y - curve.over(values, rows))


def _cost(loss: Loss, residuals: Array) -> float:
    return float(np.nan_to_num(loss.value(residuals, np.zeros(1)).sum(), nan=np.inf))


def _trust(loss: Loss, residuals: Array, rows: Rows) -> Array:
    """The roots of the weights under which squared error pulls on each row as this loss does."""
    sizes = np.maximum(np.abs(residuals), 1e-6 * robust_spread(residuals) + _grain(rows))
    weights = loss.slope(sizes, np.zeros(1)) / sizes
    return np.asarray(np.sqrt(weights / weights.max()))


def _grain(rows: Rows) -> float:
    return float(1e-10 * rows.spread / np.sqrt(len(rows)))


def _suited(loss: Loss, residuals: Array, rows: Rows) -> Loss:
    return loss.suited(max(robust_spread(residuals), 1e3 * _grain(rows)))


@np.errstate(all="ignore")
def reweighted_fit(
    squared: Solution, rows: Rows, loss: Loss, hints: Mapping[str, float] | None, budget: float
) -> tuple[Solution, Loss]:
    """The fit, and the loss with its settings filled in. With `hints` of None it stays near `squared`."""
    curve = squared.curve
    pool = pool_of(curve, rows).thinned(5000)
    starts = [squared.at.values]
    if hints is not None and len(pool) >= 10:
        # An outlier may have drawn a whole peak to itself, so search again, doubting rows that jump.
        around = np.lib.stride_tricks.sliding_window_view(np.pad(pool.y, 2, "reflect"), 5)
        jumps = np.abs(pool.weighted(pool.y - np.median(around, axis=1)))
        doubted = pool.reweighted(1 / (1 + (jumps / (4 * np.quantile(jumps, 0.7) + _grain(pool))) ** 2))
        again = searched(curve, doubted, hints, budget / 2)
        starts += [again.at.values] if again.curve is curve else []
    fits = [_reweighted(curve, pool, values, loss) for values in starts]
    misses = [_residuals(curve, pool, values) for values in fits]
    judge = _suited(loss, min(misses, key=robust_spread), pool)
    values = fits[int(np.argmin([_cost(judge, residuals) for residuals in misses]))]
    if hints is not None:
        values = canonical(curve, pool, values, curve.hinted(hints))
    solution, suited = reweighted_from(curve, rows, values, loss)
    return solution._replace(exhausted=squared.exhausted), suited


def reweighted_from(
    curve: Curve, rows: Rows, near: Array, loss: Loss, hurried: bool = False
) -> tuple[Solution, Loss]:
    """The same from parameters that are `near` the fit already. A `hurried` one takes a single step."""
    steps = (
        1
        if hurried
        else int(np.clip(2 * _BUDGET / (2000 + 2 * curve.work(len(rows)) + len(rows) / 4), 3, 40))
    )
    values, suited, converged = _finished(curve, rows, near, loss, steps)
    at = linearise(curve, rows, values, quick=len(rows) > QUICK_ROWS)
    # What the bounds hold back is the pull of this loss, not of squared error.
    if curve.is_bounded:
        pulled = linearise(
            curve, rows.reweighted(_trust(suited, _residuals(curve, rows, values), rows)), values
        )
        at = at._replace(
            target=finite(
                np.linalg.lstsq(at.unit_triangle.T, pulled.target @ pulled.unit_triangle)[0].astype(
                    np.float64
                )
            )
        )
    return Solution(curve, at, converged or hurried, np.zeros((0, len(values)))), suited


def _reweighted(curve: Curve, rows: Rows, values: Array, loss: Loss) -> Array:
    for _ in range(int(np.clip(_BUDGET / 10 / (200 + curve.work(len(rows))), 4, 25))):
        residuals = _residuals(curve, rows, values)
        trusted = rows.reweighted(_trust(_suited(loss, residuals, rows), residuals, rows))
        before, (values, sse, triangle, _) = values, polish(curve, trusted, values, 3).at
        if np.sum((triangle @ (values - before)) ** 2) <= 1e-4 * sse / len(rows):
            break
    return values


def _finished(curve: Curve, rows: Rows, values: Array, loss: Loss, steps: int) -> tuple[Array, Loss, bool]:
    """Gauss-Newton's steps, with each straight-line problem solved exactly under the loss."""
    residuals = _residuals(curve, rows, values)
    suited, hoped, cost = _suited(loss, residuals, rows), np.inf, 0.0
    for _ in range(steps):
        trusted = (
            rows.reweighted(_trust(suited, residuals, rows))
            if curve.is_bounded
            else rows[:: len(rows) // QUICK_ROWS + 1]
        )
        at = linearise(curve, trusted, values)
        free = (at.lengths > 0) & ~held_by_bounds(curve, at)
        if not free.any():
            return values, suited, True
        step = np.zeros(len(values))
        try:
            step[free], suited, left = _straight_fit(
                curve, rows, values, residuals, loss, free / np.maximum(at.lengths, 1e-300)
            )
        except InputError:
            break
        cost = _cost(suited, residuals)
        hoped = cost - _cost(suited, left)
        for share in 0.5 ** np.arange(12):
            there = np.clip(values + share * step, curve.low, curve.high)
            if _cost(suited, left := _residuals(curve, rows, there)) <= cost * (1 + 1e-14):
                values, residuals = there, left
                break
        if cost - _cost(suited, residuals) <= 1e-13 * cost + _cost(suited, np.full(len(rows), _grain(rows))):
            return (
                values,
                suited,
                hoped <= 1e-3 * cost + _cost(suited, np.full(len(rows), 1e3 * _grain(rows))),
            )
    return values, suited, hoped <= 1e-8 * cost


def _straight_fit(
    curve: Curve, rows: Rows, values: Array, residuals: Array, loss: Loss, units: Array
) -> tuple[Array, Loss, Array]:
    """The step in the parameters that have `units`, the suited loss, and the residuals to be expected."""
    free = units > 0
    slopes = np.empty((len(rows), free.sum()))
    for at in blocks(len(rows), curve.block):
        slopes[at] = (
            rows[at].weighted(finite(curve.over(values, rows[at], slopes=True)[free] * units[free, None])).T
        )
    slopes.flags.writeable = False  # Which spares a copy.
    line = Regression(slopes, residuals, intercept=False, loss=loss).solve()
    return line.coefficients * units[free], line.loss, residuals - slopes @ line.coefficients
