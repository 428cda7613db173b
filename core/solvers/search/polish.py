"""Levenberg–Marquardt: the rules for damping and bounds, and one fit taken to its last digit on all rows."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...budget import Budget, charge
from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array, Flags, blocks, finite, length, triangle_of

SINGULAR = 1e-12
"""Singular values below this share of the largest are rounding, once the columns have length 1."""
ILL_CONDITIONED = 1e-5
"""A singular value below this marks a direction in which the parameters are hardly determined."""
SQUARABLE = 1e-140
"""A column's length between this and its inverse can be squared without loss."""
TINY = 1e-300
"""It stands in for the length of a column of zeros, as a divisor."""
SUM_ROUNDING, _VALUE_ROUNDING = 1e-13, 1e-15
"""The shares to which a sum over the rows, and one value of the curve, are known."""
QUICK_ROWS = 20_000
"""With more rows, steps go by way of JᵀJ, and stop early."""
_QUICK_STOP = 1e-12
"""A squared step of this many variances is a millionth of a standard error."""
_QUICK_SIZE = 32
"""Steps go by way of JᵀJ with more parameters too, as of many groups."""
_LEAST_EIGENVALUE = 1e-6
"""Below this, JᵀJ has lost too many digits to stand in for the QR factorization of J."""
_LAST_DIGITS = 1e-14
"""A step this small beside each value changes only its rounding."""
_CONVERGED = 1e-9
"""At a minimum, a further step would lower the squared error by less than this share."""
_LONG_STEP = 0.3
"""A step that changes a value by this share may have reached a place where the formula's terms cancel."""
_FEWEST_STEPS = 6
"""These are taken whatever the budget."""
_LEAST_DAMPING, _MOST_DAMPING = 1e-20, 1e8
"""Damping below the first is dropped. With the second, a step is too short to change anything."""


def damping_factor(gain: Array | float) -> Array:
    """What multiplies the damping, or divides a trust radius, after a step (Marquardt, 1963; Moré, 1978).

    The gain ratio is the actual decrease over the predicted one. It is NaN or ≤ 0 for a step that failed.
    """
    return np.where(gain > 0.6, 0.15, np.where(gain > 0.25, 0.6, np.where(gain > 0, 2.0, 6.0)))


def active_bounds(values: Array, downhill: Array, low: Array, high: Array) -> Flags:
    """The parameters that are on a bound and would cross it. A step leaves them out, and clips the others."""
    return np.asarray(((values <= low) & (downhill <= 0)) | ((values >= high) & (downhill >= 0)))


class Linearised(NamedTuple):
    """The linear least-squares problem at `values`: minimise |triangle · step − target|²."""

    values: Array
    sse: float
    triangle: Array
    """The R of the QR factorization of the weighted Jacobian."""
    target: Array
    """Qᵀr, for the weighted residuals r."""

    @property
    def lengths(self) -> Array:
        if len(self.values) > _QUICK_SIZE:  # There `length` would take as long as a step.
            lengths = np.sqrt(np.einsum("ij,ij->j", self.triangle, self.triangle))
            if lengths.min() > SQUARABLE and lengths.max() < 1 / SQUARABLE:
                return np.asarray(lengths)
        return length(self.triangle, axis=0)

    @property
    def unit_triangle(self) -> Array:
        """With every column of length 1, or 0."""
        return finite(self.triangle / self.lengths)

    @property
    def singular_values(self) -> Array:
        return np.asarray(np.linalg.svd(self.unit_triangle, compute_uv=False))


class Polished(NamedTuple):
    at: Linearised
    converged: bool
    """Whether no step remains to be taken."""


def linearise(curve: Curve, rows: Rows, values: Array, quick: bool = False) -> Linearised:
    """`quick` goes by way of JᵀJ, which is several times faster but only suits a well-conditioned J."""
    size = len(values)
    charge(60 + len(rows) * (size + 1) * (0.001 + size / 20_000 if quick else 0.005))
    reduced, sse = np.zeros((size + 1, size + 1)), 0.0
    for at in blocks(len(rows), curve.block):
        some = rows[at]
        table = curve.with_slopes(values, some.inputs, len(some))
        np.subtract(some.y, table[0], out=table[0])
        table = some.weighted(table)
        sse += float(table[0] @ table[0])
        if not (np.isfinite(sse) and np.isfinite(values).all()):
            return Linearised(values, np.inf, np.zeros((size, size)), np.zeros(size))
        if quick and size > _QUICK_SIZE:
            reduced += np.tril(table @ table.T)
        elif quick:
            for j in range(1, size + 1):
                reduced[j, : j + 1] += table[: j + 1] @ table[j]
        else:
            reduced = triangle_of(np.vstack([reduced, finite(np.roll(table, -1, axis=0)).T]))
    if not quick:
        return Linearised(values, sse, reduced[:size, :size], reduced[:size, size])
    gram = reduced[1:, 1:] + np.tril(reduced[1:, 1:], -1).T
    lengths = np.sqrt(gram.diagonal())
    unit = gram / lengths / lengths[:, None]
    if not (np.isfinite(unit).all() and lengths.min() > SQUARABLE and _is_well_conditioned(unit)):
        return linearise(curve, rows, values)
    lower = np.linalg.cholesky(unit)
    return Linearised(values, sse, lower.T * lengths, np.linalg.solve(lower, reduced[1:, 0] / lengths))


def _is_well_conditioned(gram: Array) -> bool:
    """Whether G − λI has a Cholesky factor, which is several times quicker to learn than G's eigenvalues."""
    try:
        np.linalg.cholesky(gram - _LEAST_EIGENVALUE * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        return False
    return True


def held_by_bounds(curve: Curve, at: Linearised) -> Flags:
    if not curve.is_bounded:
        return np.zeros(len(at.values), np.bool_)
    downhill = at.target @ (at.triangle / np.maximum(at.lengths, TINY))
    return active_bounds(at.values, downhill, curve.low, curve.high)


def step_from(curve: Curve, at: Linearised, damping: float = 0.0) -> tuple[Array, float]:
    """The step s that solves (JᵀJ + damping·diag JᵀJ)·s = Jᵀr, and |J·s|², the decrease that it predicts."""
    charge(30 + len(at.values) ** 3 / 4000)
    unit = np.where(held_by_bounds(curve, at), 0, finite(1 / at.lengths))
    if len(unit) > _QUICK_SIZE and not damping and (at.triangle.diagonal() * unit).all():
        # Twenty times as quick as the SVD.
        step: Array = np.asarray(np.linalg.solve(at.triangle * unit, at.target))
        if length(step) <= length(at.target) / ILL_CONDITIONED:
            return unit * step, float(at.target @ at.target)
    charge(50 + len(unit) ** 2 / 4)
    left, sizes, right = np.linalg.svd(finite(at.triangle * unit))
    shares = np.where(sizes > SINGULAR * sizes[0], finite(sizes / (sizes**2 + damping)), 0) * (
        at.target @ left
    )
    return unit * (shares @ right), float(length(shares * sizes) ** 2)


def shortened(
    curve: Curve, values: Array, step: Array, halvings: int, at: Linearised | None = None
) -> Iterator[Array]:
    """Points to try, within the bounds: the step, ever halved, and then steps from `at`, ever more damped."""
    halved = (step / 2**j for j in range(halvings))
    damped = (step_from(curve, at, 10.0**j)[0] for j in range(-4, 9) if at)
    return (curve.clipped(values + each) for each in chain(halved, damped))


def polish(
    curve: Curve,
    rows: Rows,
    values: Array,
    steps: int = 200,
    budget: Budget | None = None,
    stop: float = 0.0,
) -> Polished:
    """Damped steps while the squared error falls, then Gauss–Newton steps while they shrink.

    The squared error stops changing when half the digits are right. The step shrinks until all of them are,
    or until its square is less than `stop` variances.
    """
    quick = len(rows) > QUICK_ROWS or len(values) > _QUICK_SIZE
    budget = budget or Budget()
    at, damping = linearise(curve, rows, curve.clipped(values), quick), 0.0
    if not np.isfinite(at.sse):
        return Polished(at, False)
    whole, decrease = step_from(curve, at)
    for taken in range(steps):
        if taken >= _FEWEST_STEPS and not budget.left:
            break
        if (np.abs(whole) <= _LAST_DIGITS * np.abs(at.values)).all():
            break
        if decrease < max(stop, quick * _QUICK_STOP) * at.sse / len(rows):
            break
        step, predicted = step_from(curve, at, damping) if damping else (whole, decrease)
        there = linearise(curve, rows, curve.clipped(at.values + step), quick)
        next_whole, next_decrease = step_from(curve, there)
        rounding = _rounding_of_sse(at, rows)
        if decrease <= rounding:
            if not (next_decrease < decrease and there.sse <= at.sse + rounding):
                break
            at, whole, decrease = there, next_whole, next_decrease
        elif there.sse < at.sse and not _gains_only_rounding(curve, rows, at, there):
            gain = np.divide(at.sse - there.sse, predicted)
            damping *= float(damping_factor(gain)) if damping > _LEAST_DAMPING else 0
            at, whole, decrease = there, next_whole, next_decrease
        elif damping > _MOST_DAMPING:
            # No step leads down, however short. Unless the valley is too flat to tell, this is a corner.
            return Polished(at, at.singular_values[-1] > ILL_CONDITIONED)
        else:
            first = 0.1 * decrease / float(np.sum((whole * at.lengths) ** 2))
            damping = damping * float(damping_factor(0.0)) or max(_LEAST_DAMPING, first)
    return Polished(at, decrease <= _CONVERGED * at.sse + 100 * _rounding_of_sse(at, rows))


def step_work(curve: Curve, rows: int) -> float:
    """With many parameters, the SVD that gives the step counts too."""
    size = len(curve.names)
    return 200 + size**2 / 4 + size**3 / 2000 + curve.work(rows)


def qr_work(curve: Curve, rows: int) -> float:
    """What a step takes besides, where JᵀJ will not do."""
    size = len(curve.names)
    return rows * size * (0.012 + size / 3000)


def _gains_only_rounding(curve: Curve, rows: Rows, at: Linearised, there: Linearised) -> bool:
    """Whether a long step has gained no more than cancellation in the formula could account for."""
    is_long = (np.abs(there.values - at.values) > _LONG_STEP * np.abs(at.values)).any()
    return bool(is_long and curve.rounding_in_sse(there.values, rows, there.sse) > at.sse - there.sse)


def _rounding_of_sse(at: Linearised, rows: Rows) -> float:
    """That of the sum itself, plus δ(2√sse + δ), where δ is a few ε of y and of each parameter's part."""
    delta = _VALUE_ROUNDING * (np.sqrt(rows.total) + float(length(finite(at.values * at.lengths))))
    return float(SUM_ROUNDING * at.sse + delta * (2 * np.sqrt(at.sse) + delta))
