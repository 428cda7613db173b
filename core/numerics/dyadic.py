"""Exact sums and products of doubles, as a whole number times a power of two.

`fractions.Fraction` gives the same values, but spends most of its time looking for common factors.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Dyadic(NamedTuple):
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


def total(terms: Sequence[Dyadic]) -> Dyadic:
    lowest = min((term.power for term in terms), default=0)
    return Dyadic(sum(whole << (power - lowest) for whole, power in terms), lowest)
