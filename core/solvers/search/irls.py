"""A formula's fit under a loss other than squared error, by iteratively reweighted least squares (IRLS)."""

from collections.abc import Mapping

import numpy as np

from ...budget import Budget
from ...losses import Loss
from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array, finite
from .best_fit import Solution, pool_of, searched
from .canonical import canonical
from .polish import QUICK_ROWS, linearise
from .robust import Robust
from .scoring import FisherScoring


def _method(curve: Curve, loss: Loss) -> Robust | FisherScoring:
    return (FisherScoring if loss.link else Robust)(curve, loss)


@np.errstate(all="ignore")
def reweighted_fit(
    squared: Solution, rows: Rows, loss: Loss, hints: Mapping[str, float] | None, budget: Budget
) -> tuple[Solution, Loss]:
    """The fit, and the loss with its settings filled in. With `hints` of None it stays near `squared`."""
    curve, method, starts = squared.curve, _method(squared.curve, loss), [squared.at.values]
    pool = pool_of(curve, rows).thinned(method.most_rows)
    # A second search must leave enough to finish with.
    if hints is not None and budget.share().covers(0.75 * budget.total) and (others := method.tempered(pool)):
        again = searched(curve, others, hints, budget.share(0.5))
        starts += [again.at.values] if again.curve is curve else []
    values = method.best_of(pool, starts, budget)
    if hints is not None:
        values = canonical(curve, pool, values, curve.hinted(hints), budget)
    solution, suited = reweighted_from(curve, rows, values, loss, budget)
    return solution._replace(exhausted=squared.exhausted), suited


def reweighted_from(
    curve: Curve, rows: Rows, near: Array, loss: Loss, budget: Budget, hurried: bool = False
) -> tuple[Solution, Loss]:
    """The same from parameters that are `near` the fit already. A `hurried` one takes a step or a few."""
    values, suited, converged = _method(curve, loss).finished(rows, near, hurried, budget.share())
    at = linearise(curve, rows, values, quick=len(rows) > QUICK_ROWS)
    if curve.is_bounded:  # What the bounds hold back is the pull of this loss, not of squared error.
        pulled = linearise(curve, _method(curve, suited).working_rows(rows, curve.over(values, rows)), values)
        target = np.linalg.lstsq(at.unit_triangle.T, pulled.target @ pulled.unit_triangle)[0]
        at = at._replace(target=finite(target.astype(np.float64)))
    return Solution(curve, at, converged or hurried), suited
