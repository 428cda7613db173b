"""The normal, t, F and chi-squared distributions. A tail keeps its digits however small it is."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from ..errors import InputError
from .arrays import EPS, Array

_MOST_TERMS = 100_000


def normal_quantiles(shares: Array) -> Array:
    return np.array(list(map(NormalDist().inv_cdf, shares.tolist())))


def t_tails(t: float, freedom: float) -> float:
    """P(|T| > |t|). Infinite freedom gives the normal distribution."""
    if math.isinf(freedom):
        return math.erfc(abs(t) / math.sqrt(2))
    return f_tail(t * t, 1, freedom)


def f_tail(f: float, above: float, below: float) -> float:
    """P(F > f), with `above` degrees of freedom in the numerator and `below` in the denominator."""
    odds = f * above / below
    if not 0 < odds < math.inf:
        return _tail_at_an_end(odds)
    a, b = below / 2, above / 2
    log_x, log_rest = -math.log1p(odds), -math.log1p(1 / odds)
    front = math.exp(a * log_x + b * log_rest - _log_beta(a, b))
    if odds > (b + 1) / (a + 1):
        return front / a / _beta_fraction(a, b, 1 / (1 + odds))
    return 1 - front / b / _beta_fraction(b, a, odds / (1 + odds))


def chi_squared_tail(value: float, freedom: float) -> float:
    """P(χ² > value), by Abramowitz and Stegun 6.5.29 below the mean and 6.5.31 above it."""
    a, x = freedom / 2, value / 2
    if not 0 < x < math.inf:
        return _tail_at_an_end(x)
    front = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        terms = np.cumprod(x / (a + np.arange(1, 50 + 10 * math.sqrt(a))))
        return 1 - front / a * (1 + float(terms.sum()))
    return front / _continued_fraction(x + 1 - a, lambda m: (m * (a - m), x + 1 - a + 2 * m))


@lru_cache(maxsize=256)
def critical_t(level: float, freedom: float) -> float:
    """The t for which P(|T| < t) = level."""
    if not 0 < level < 1:
        raise InputError("The confidence level must lie between 0 and 1.")
    t = -NormalDist().inv_cdf((1 - level) / 2)
    if math.isinf(freedom) or t == 0:
        return t
    log_peak = -_log_beta(freedom / 2, 0.5) - math.log(freedom) / 2
    for _ in range(50):  # Newton's method, for the logarithm of the tails against that of t.
        tails = t_tails(t, freedom)
        density = math.exp(log_peak - (freedom + 1) / 2 * math.log1p(t * t / freedom))
        step = math.log(tails / (1 - level)) * tails / (2 * t * density)
        t *= math.exp(step)
        if abs(step) < 1e-9:
            break
    return t


def _tail_at_an_end(value: float) -> float:
    return math.nan if math.isnan(value) else float(value <= 0)


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 1000:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series for Γ(large + small) / Γ(large), whose two logarithms would cancel.
    both = large + small
    growth = (large - 0.5) * math.log1p(small / large) + small * (math.log(both) - 1)
    return math.lgamma(small) - growth + small / (12 * large * both)


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function (Abramowitz and Stegun 26.5.8)."""

    def term(at: int) -> tuple[float, float]:
        m = at // 2
        top = -(a + m) * (a + b + m) if at % 2 else m * (b - m)
        return top * x / ((a + at - 1) * (a + at)), 1.0

    return _continued_fraction(1.0, term)


def _continued_fraction(first: float, term: Callable[[int], tuple[float, float]]) -> float:
    """first + a₁ / (b₁ + a₂ / (b₂ + …)) for term(m) = (aₘ, bₘ), by Lentz's method."""
    value, ahead, behind, settled = first, first, 0.0, False
    for at in range(1, _MOST_TERMS):
        top, bottom = term(at)
        ahead, behind = bottom + top / ahead or 1e-300, 1 / (bottom + top * behind or 1e-300)
        value *= ahead * behind
        small = abs(ahead * behind - 1) <= EPS
        if small and settled:  # Every other term can be slight long before the end.
            break
        settled = small
    return value


def log_factorial(values: Array) -> Array:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([math.lgamma(each + 1) for each in distinct.tolist()])[places]
