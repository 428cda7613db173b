"""From near a minimum of the squared error to its last digit, on all the rows."""

from typing import NamedTuple

import numpy as np

from ...models.curve import Curve
from ...numerics.arrays import Array, Flags, blocks, finite, length, triangle_of
from .rows import Rows

SINGULAR = 1e-12
"""Singular values below this share of the largest are rounding, once the columns have length 1."""
QUICK_ROWS = 20_000


class Linearised(NamedTuple):
    """The curve near `values` as a straight-line problem: |triangle · step − target|² is to be least."""

    values: Array
    sse: float
    triangle: Array
    """The R of the QR factorization of the weighted Jacobian."""
    target: Array

    @property
    def lengths(self) -> Array:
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
    reduced, sse = np.zeros((size + 1, size + 1)), 0.0
    for at in blocks(len(rows), curve.block):
        some = rows[at]
        table = curve.with_slopes(values, some.inputs, len(some))
        np.subtract(some.y, table[0], out=table[0])
        table = some.weighted(table)
        sse += float(table[0] @ table[0])
        if not np.isfinite(sse):
            return Linearised(values, np.inf, np.zeros((size, size)), np.zeros(size))
        if quick:
            for j in range(1, size + 1):
                reduced[j, : j + 1] += table[: j + 1] @ table[j]
        else:
            reduced = triangle_of(np.vstack([reduced, finite(np.roll(table, -1, axis=0)).T]))
    if not quick:
        return Linearised(values, sse, reduced[:size, :size], reduced[:size, size])
    gram = reduced[1:, 1:] + np.tril(reduced[1:, 1:], -1).T
    lengths = np.sqrt(gram.diagonal())
    unit = gram / lengths / lengths[:, None]
    if not (np.isfinite(unit).all() and lengths.min() > 1e-140 and np.linalg.eigvalsh(unit)[0] > 1e-6):
        return linearise(curve, rows, values)
    lower = np.linalg.cholesky(unit)
    return Linearised(values, sse, lower.T * lengths, np.linalg.solve(lower, reduced[1:, 0] / lengths))


def held_by_bounds(curve: Curve, at: Linearised) -> Flags:
    """The parameters that are on a bound and would cross it."""
    pull = at.target @ (at.triangle / np.maximum(at.lengths, 1e-300))
    return np.asarray(((at.values <= curve.low) & (pull <= 0)) | ((at.values >= curve.high) & (pull >= 0)))


def step_from(curve: Curve, at: Linearised, damping: float = 0.0) -> tuple[Array, float]:
    """Levenberg-Marquardt's step, which undamped is Gauss-Newton's, and how far it should move the curve."""
    unit = np.where(held_by_bounds(curve, at), 0, finite(1 / at.lengths))
    left, sizes, right = np.linalg.svd(finite(at.triangle * unit))
    shares = np.where(sizes > SINGULAR * sizes[0], finite(sizes / (sizes**2 + damping)), 0) * (
        at.target @ left
    )
    return unit * (shares @ right), float(length(shares * sizes))


def polish(curve: Curve, rows: Rows, values: Array, steps: int = 200) -> Polished:
    """Damped steps while the error tells good from bad, then whole ones until they stop shrinking.

    The error stalls when half the digits are right. The step goes on shrinking until all of them are.
    """
    quick = len(rows) > QUICK_ROWS
    at, damping = linearise(curve, rows, np.clip(values, curve.low, curve.high), quick), 0.0
    if not np.isfinite(at.sse):
        return Polished(at, False)
    whole, way = step_from(curve, at)
    for _ in range(steps):
        # Many rows make each step dear, and a millionth of a standard error is near enough.
        if (np.abs(whole) <= 1e-14 * np.abs(at.values)).all() or (
            quick and way**2 < 1e-12 * at.sse / len(rows)
        ):
            break
        step = step_from(curve, at, damping)[0] if damping else whole
        there = linearise(curve, rows, np.clip(at.values + step, curve.low, curve.high), quick)
        next_whole, next_way = step_from(curve, there)
        blur = _blur(at, rows)
        if way**2 <= blur:
            if not (next_way < way and there.sse <= at.sse + blur):
                break
            at, whole, way = there, next_whole, next_way
        elif there.sse < at.sse and not _is_rounding(curve, rows, at, there):
            at, whole, way, damping = there, next_whole, next_way, damping / 5 if damping > 1e-20 else 0.0
        elif damping > 1e8:
            # No step leads down, however short. Unless the valley is too flat to tell, this is a corner.
            return Polished(at, at.singular_values[-1] > 1e-5)
        else:
            damping = 8 * damping or max(1e-20, 0.1 * way**2 / float(np.sum((whole * at.lengths) ** 2)))
    return Polished(at, way**2 <= 1e-9 * at.sse + 100 * _blur(at, rows))


def _is_rounding(curve: Curve, rows: Rows, at: Linearised, there: Linearised) -> bool:
    """Whether a long step has gained no more than rounding could account for."""
    is_long = (np.abs(there.values - at.values) > 0.3 * np.abs(at.values)).any()
    return bool(is_long and curve.rounding_in_sse(there.values, rows, there.sse) > at.sse - there.sse)


def _blur(at: Linearised, rows: Rows) -> float:
    """How much of the squared error may be rounding."""
    grain = 1e-15 * (np.sqrt(rows.total) + float(length(finite(at.values * at.lengths))))
    return float(1e-13 * at.sse + 2 * grain * np.sqrt(at.sse) + grain**2)
