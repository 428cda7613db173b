"""Least squares under a penalty: ridge as extra rows, and lasso by an active-set search over signs."""

import numpy as np

from ..budget import charge
from ..numerics.arrays import EPS, Array, column_lengths, length, triangle_of


def sorted_triangle(stacked: Array) -> Array:
    """The heaviest rows go first, which keeps QR accurate when a penalty dwarfs the data, or the reverse."""
    return triangle_of(stacked[np.argsort(-length(stacked[:, :-1]), kind="stable")])


def ridge_triangle(system: Array, penalty: Array) -> Array:
    """The R of [a b], with the rows of `penalty` beneath a. They add |penalty · w|² to |a w − b|²."""
    return sorted_triangle(
        np.vstack([system, np.pad(penalty, ((0, 1), (0, len(system.T) - len(penalty.T))))])
    )


def solve_lasso(a: Array, b: Array, strength: Array, near: Array | None = None) -> Array:
    """The w that minimises ½|a w − b|² + Σ strength·|w|, with exact zeros. It is found sooner from `near`.

    With the signs fixed the loss is a bowl. Head for its bottom, and drop a weight that reaches zero on the
    way. At the bottom, wake the weight that is pulled hardest (Lee, Battle, Raina and Ng, 2007).
    """
    scale = column_lengths(a)
    a, strength = a / scale, strength / scale
    w = np.zeros(len(scale)) if near is None else near * scale
    signs, active = np.where(strength == 0, 0, np.sign(w)), (strength == 0) | (w != 0)
    for _ in range(50 * len(w)):
        if active.any():
            move, bounded = _toward_bottom(a[:, active], a @ w - b, (strength * signs)[active])
            shrinking = move * signs[active] < 0
            to_zero = np.where(shrinking, -w[active] / np.where(shrinking, move, 1), np.inf)
            share = to_zero.min()
            if share < 1 or (not bounded and np.isfinite(share)):
                w[active] += share * move
                dropped = np.flatnonzero(active)[to_zero.argmin()]
                w[dropped], signs[dropped], active[dropped] = 0, 0, False
                continue
            w[active] += move
        pull = a.T @ (b - a @ w)
        surplus = np.where(active, 0, np.abs(pull) - strength)
        woken = surplus.argmax()
        if surplus[woken] <= 8 * EPS * (length(b) + np.abs(w).sum()):
            break
        signs[woken], active[woken] = np.sign(pull[woken]), True
    return w / scale


def _toward_bottom(a: Array, miss: Array, tilt: Array) -> tuple[Array, bool]:
    """The move to the bottom of a tilted bowl or, if a flat direction leads down for ever, along that."""
    charge(70 + a.size * (0.06 + a.shape[1] / 1000))
    left, values, right = np.linalg.svd(a, full_matrices=False)
    curved = values > 64 * EPS * values[0]
    slide = right[~curved].T @ (right[~curved] @ tilt)
    if length(slide) > 1e-9 * length(tilt):
        return -slide, False
    values, right = values[curved], right[curved]
    return -right.T @ ((left[:, curved].T @ miss + right @ tilt / values) / values), True
