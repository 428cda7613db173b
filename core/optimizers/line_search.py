"""The lowest point along a line w + t·d."""

import math
from collections.abc import Callable

import numpy as np

from ..numerics.arrays import Array


def parabola_minimum(slope: float, bend: float, w: Array, d: Array, l1: Array) -> float:
    """The t that minimises slope·t + bend·t²/2 + Σ l1·|w + t·d|."""
    corners = sorted((-w[j] / d[j], l1[j] * abs(d[j])) for j in np.flatnonzero(l1 * d))
    slope -= sum(kink for _, kink in corners)
    for t, kink in corners:
        if slope + bend * t > 0:
            break
        slope += 2 * kink
        if slope + bend * t >= 0:
            return float(t)
    return -slope / bend if bend > 0 else 0.0


def first_minimum(
    along: Callable[[float], tuple[float, float]], lowest: float, first_slope: float, t: float, grain: float
) -> float:
    """The first minimum downhill, to within `grain`.

    `along(t)` gives the loss and its slope, which are `lowest` and `first_slope` at 0. `t` is a first guess
    at the distance.
    """
    if not (abs(first_slope) > 0 and t > 0):
        return 0.0
    sign = -math.copysign(1, first_slope)
    low, high, last_t, last_slope = 0.0, math.inf, 0.0, -abs(first_slope)
    for _ in range(60):
        loss, slope = along(sign * t)
        slope *= sign
        lower = loss <= lowest + 1e-13 * abs(lowest)
        if lower and abs(slope) <= 1e-5 * abs(first_slope):
            return sign * t
        if lower and slope < 0:
            low, lowest = t, loss
        else:
            high = t
        if high - low < 1e-9 * low + grain:
            break
        secant = t - slope * (t - last_t) / (slope - last_slope) if slope != last_slope else math.nan
        last_t, last_slope = t, slope
        t = secant if low < secant < min(high, 2 * t) else min((low + high) / 2, 2 * t)
    return sign * low
