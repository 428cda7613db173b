"""Starts for a joint fit of groups, from small fits of each group that all run as one stack."""

from collections.abc import Callable

import numpy as np

from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array, Flags
from .projection import BETTER, Projection

_ROWS_EACH = 200
_FEW = 4
"""With no more groups than this, each is searched."""
_ODD = 3
"""A group whose residuals have so many times the usual variance may be in the wrong valley."""
_UNEXPLAINED = 0.15
"""So may one with more than this share of its variation left."""
_NEARLY_FREE = 1.1
"""A start within so many times the squared error of sharing nothing needs no rival."""


def can_be_brief(curve: Curve, groups: int) -> bool:
    """Whether the curve has few valleys, and there are enough groups for a wrong one to stand out."""
    return (
        groups > _FEW and not (curve.waves or curve.breakpoints) and len(curve.names) <= len(curve.linear) + 2
    )


def starts_by_group(
    curve: Curve,
    parts: list[Rows],
    pooled: Array,
    shared: Flags,
    search: Callable[[Rows], Array],
) -> list[Array]:
    """Values of `curve` for each of the `parts`, equal where they are `shared`. The best come first.

    Each group runs downhill from the `pooled` fit. They are then searched, worst first, while that helps.
    """
    stack = Rows.stack([part.in_order().sketched(_ROWS_EACH) for part in parts])
    count, sizes = len(parts), np.array([len(part) for part in parts])
    everywhere = np.tile(pooled, (count, 1))
    owns, errors = _descended(Projection(curve, split_waves=False), everywhere, stack)
    variances = errors / np.maximum(sizes - len(pooled), 1)
    odd = variances > _ODD * np.median(variances)
    doubted = odd | (errors > _UNEXPLAINED * np.array([part.spread**2 for part in parts]))
    order = np.argsort(-variances, kind="stable")
    for at in (order[doubted[order]] if can_be_brief(curve, count) else order).tolist():
        found, own = search(parts[at]), stack.of_guesses(at)
        error = np.sum(own.weighted(curve.at(found, own.inputs, len(own)) - own.y) ** 2)
        if error < errors[at] * (1 - BETTER):
            owns[at], errors[at] = found, error
        elif count > _FEW and not (curve.waves or odd[at]):
            break
    if not shared.any():
        return [owns]
    unshared = errors.sum()
    starts, held = [], Projection(curve, np.array(curve.names)[shared].tolist(), False)
    for common in np.median(owns, axis=0), pooled:
        bounds = [np.where(shared, common, ends)[held.places] for ends in (curve.low, curve.high)]
        guesses = np.where(shared, common, np.vstack([owns, everywhere]))
        values, errors = _descended(
            held, guesses, stack.of_guesses(np.tile(np.arange(count), 2)), (bounds[0], bounds[1])
        )
        best = np.arange(count) + count * (errors[count:] < errors[:count] * (1 - BETTER))
        starts.append((errors[best].sum(), values[best]))
        if count > _FEW and starts[0][0] < _NEARLY_FREE * unshared:
            break
    return [values for _, values in sorted(starts, key=lambda start: start[0])][: 1 + (count <= _FEW)]


def _descended(
    projection: Projection,
    values: Array,
    stack: Rows,
    bounds: tuple[Array, Array] | None = None,
) -> tuple[Array, Array]:
    guesses = values[:, projection.places]
    if projection.nonlinear:
        guesses, _ = projection.descend(guesses, stack, 10, len(guesses), bounds, rough=True)
    found = projection.completed(guesses, stack)
    found = projection.curve.clipped(np.where(np.isfinite(found), found, values))
    misses = stack.weighted(projection.curve.at(found, stack.inputs, len(stack)) - stack.y)
    return found, np.nan_to_num(np.vecdot(misses, misses), nan=np.inf, posinf=np.inf)
