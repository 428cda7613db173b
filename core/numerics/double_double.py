"""Numbers held as the sum of two doubles, which carry about 32 digits on every platform."""

from typing import Any

import numpy as np

from .arrays import Array

Pair = tuple[Array, Array]


def two_sum(a: Any, b: Any) -> Pair:
    """a + b, and exactly what rounding took from it (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _halves(a: Array) -> Pair:
    lifted = 134217729.0 * a  # 2²⁷ + 1
    high = lifted - (lifted - a)
    return high, a - high


def multiply(a: Pair, b: Pair) -> Pair:
    """The product of two pairs (Dekker)."""
    product = a[0] * b[0]
    (a1, a2), (b1, b2) = _halves(a[0]), _halves(b[0])
    lost = ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2
    return product, lost + (a[0] * b[1] + a[1] * b[0])


def total(values: Pair, axis: int) -> Pair:
    """The sum along an axis. Cut to a common grid, the large parts add up with no rounding (Rump)."""
    high, low = values
    largest = np.abs(high).max(axis=axis, keepdims=True)
    grid = np.ldexp(1.0, np.frexp(largest * (high.shape[axis] + 2))[1])
    coarse = (grid + high) - grid
    return two_sum(coarse.sum(axis=axis), ((high - coarse) + low).sum(axis=axis))
