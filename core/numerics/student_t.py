"""Student's t, for confidence intervals."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from ..errors import InputError


@lru_cache(maxsize=256)
def critical_t(level: float, freedom: int) -> float:
    """The t for which P(|T| < t) = level."""
    if not 0 < level < 1:
        raise InputError("The confidence level must lie between 0 and 1.")
    if freedom > 2000:  # Abramowitz and Stegun 26.7.5
        z = NormalDist().inv_cdf((1 + level) / 2)
        terms = (
            z,
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return sum(term / freedom**order for order, term in enumerate(terms))
    low, high = 0.0, math.pi / 2
    for _ in range(56):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < level else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan(angle)), by Abramowitz and Stegun 26.7.3 and 26.7.4."""
    sin, cos = math.sin(angle), math.cos(angle)
    k = np.arange(1 + freedom % 2, freedom - 2, 2)
    series = 1 + float(np.cumprod(k / (k + 1) * cos**2).sum())
    if freedom % 2 == 0:
        return sin * series
    return 2 / math.pi * (angle + (sin * cos * series if freedom > 1 else 0))
