"""A loss's automatic threshold, which follows from the residuals of its own fit."""

import numpy as np

from ..inference.noise import robust_spread
from ..losses import Loss
from ..numerics.arrays import Array
from .matrix import DesignMatrix, Unknowns, typical_size
from .newton_solver import smooth_minimum

EXACT_SPREAD = 0.025
"""Where most residuals are 0, so is their spread. This share of the spread of y stands in: small enough to
leave the fit close to those points, and large enough for descent to settle in the loss's round bottom."""


def suited_loss(rows: DesignMatrix, loss: Loss, least_squares: Array) -> tuple[Loss, Array]:
    """The loss that suits the residuals of its own unpenalised fit, and weights near that fit.

    The spread of the residuals sets the loss, which moves the fit, which changes the spread. The secant
    method finds where that comes to rest.
    """
    unknowns, unit, v = Unknowns.plain(rows.size), typical_size(rows.y), least_squares
    if len(rows) > 40_000:
        v = suited_loss(rows.sample(len(rows) // 16), loss, v)[1]
    residuals = rows.outputs(v) - rows.y
    if np.abs(residuals).max() <= 1e-10 * unit:
        return loss.suited(unit), v  # Every point is on the curve, so none is an outlier.
    spread = max(robust_spread(residuals), 1e-9 * unit)
    low, high, last = 0.0, np.inf, None
    for _ in range(100):
        v = smooth_minimum(rows, loss.suited(spread), unknowns, v).z
        residuals = rows.outputs(v) - rows.y
        gap = robust_spread(residuals) - spread
        low, high = (spread, high) if gap > 0 else (low, spread)
        if abs(gap) <= 1e-9 * spread + 1e-15 * unit or high - low <= 1e-9 * low:
            break
        if high < 1e-10 * unit:
            # The fit passes through half of the points. That shows something only if it could not pass
            # through any that many.
            others = residuals[np.abs(residuals) > 1e-8 * unit]
            by_design = len(others) and len(rows) - len(others) <= rows.size
            return loss.suited(robust_spread(others) if by_design else EXACT_SPREAD * unit), v
        guess = spread + gap
        if last is not None and gap != last[1]:
            guess = spread - gap * (spread - last[0]) / (gap - last[1])
        if not max(low, spread / 30) < guess < high:
            guess = 2 * spread + gap if high == np.inf else (low + high) / 2 if low else spread / 4
        last, spread = (spread, gap), guess
    return loss.suited(spread), v
