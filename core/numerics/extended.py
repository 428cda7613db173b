"""Extended precision on every platform: pairs of doubles, which carry about 32 digits, and exact numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


def pair_sum(values: Pair, axis: int) -> Pair:
    """The sum along an axis. Cut to a common grid, the large parts add up with no rounding (Rump)."""
    high, low = values
    largest = np.abs(high).max(axis=axis, keepdims=True)
    grid = np.ldexp(1.0, np.frexp(largest * (high.shape[axis] + 2))[1])
    coarse = (grid + high) - grid
    return two_sum(coarse.sum(axis=axis), ((high - coarse) + low).sum(axis=axis))


class Dyadic(NamedTuple):
    """whole · 2^power. `fractions.Fraction` would spend most of its time looking for common factors."""

    whole: int
    power: int = 0

    @classmethod
    def of(cls, value: float) -> "Dyadic":
        whole, below = float(value).as_integer_ratio()
        return cls(whole, 1 - below.bit_length())

    def times(self, other: "Dyadic") -> "Dyadic":
        return Dyadic(self.whole * other.whole, self.power + other.power)

    def rounded(self) -> float:
        """The nearest double, or an infinity."""
        try:
            return self.whole / (1 << -self.power) if self.power < 0 else float(self.whole << self.power)
        except OverflowError:
            return float("inf" if self.whole > 0 else "-inf")


def exact_sum(terms: Sequence[Dyadic]) -> Dyadic:
    lowest = min((term.power for term in terms), default=0)
    return Dyadic(sum(whole << (power - lowest) for whole, power in terms), lowest)
