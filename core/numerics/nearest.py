"""The point of a curve that is nearest to each row, in its error bars. Exported scripts carry a copy.

miss(rows, u) is (y − f(x + u·σx))/σy, for u of shape (places, rows). The nearest point minimises miss² + u².
Each search gives, for each row: that u, the signed distance ρ, and √(1 + slope²) there.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Array, Flags, Indices

Miss = Callable[[Any, Array], Array]


def nearest_points(miss: Miss, u: Array, tolerance: float = 1e-4) -> Array:
    """Sought from `u`. A step within the `tolerance` is taken on trust."""
    found, cost, settled, turning = _newton(miss, slice(None), u, tolerance, 6)
    # Near a peak or a trough, the other flank may be nearer.
    doubted = np.flatnonzero((~settled | (turning & (cost > 1))) & np.isfinite(cost))
    for first in range(0, len(doubted), 500):
        rows = doubted[first : first + 500]
        other = _scanned(miss, rows, cost[rows], tolerance)
        nearer = ~settled[rows] | (other[1] ** 2 < cost[rows] - 1e-9)
        nearer &= np.isfinite(other[1])
        found[:, rows[nearer]] = other[:, nearer]
    return found


def _newton(
    miss: Miss, rows: slice | Indices, u: Array, tolerance: float, turns: int
) -> tuple[Array, Array, Flags, Flags]:
    """With the least cost seen, whether each row settled, and whether the curve turns within three bars."""
    h, places = max(1e-3, tolerance), np.arange(len(u))
    found, costs, settled = np.empty((3, len(u))), np.empty(len(u)), np.empty(len(u), bool)
    for turn in range(turns):
        below, e, above = miss(rows, u + np.array([[-h], [0], [h]]))
        slope, bend = (above - below) * (0.5 / h), (above + below - 2 * e) * h**-2
        cost, variance = e * e + u * u, 1 + slope * slope
        step = -(e * slope + u) / np.maximum(variance + e * bend, 0.25 * variance)
        last = np.minimum(np.maximum(step, -tolerance), tolerance)
        turned, ends = bend * last, last == step
        stretch = np.sqrt(1 + (slope + turned) ** 2)
        distance = (e - slope * u - turned * (u + 0.5 * last)) / stretch
        going, at = np.abs(step) > tolerance, slice(None) if len(u) == len(costs) else places
        now = [u + last, distance, stretch, cost, ends]
        if turn == 0:
            turning = 3 * np.abs(bend) > np.maximum(np.abs(slope), 0.1)
        elif not (better := (cost <= costs[at]) & (step == step)).all():
            now, at, going = [each[better] for each in now], places[better], going & better
        found[0, at], found[1, at], found[2, at], costs[at], settled[at] = now
        u = u + step
        if not going.any():
            break
        if not going.all():
            left = np.flatnonzero(going)
            places, u = places[left], u[left]
            rows = places if isinstance(rows, slice) else rows[left]
    return found, np.where(settled, found[1] ** 2, costs), settled, turning


def _scanned(miss: Miss, rows: Indices, cost: Array, tolerance: float) -> Array:
    """For a curve that winds, ends or has a corner. No point beyond |u| = √cost can be nearer.

    Chords on each side of the row are made ever shorter about the nearest, until Newton's method can finish.
    """
    count, each = len(rows), np.arange(len(rows))
    half = 2 ** np.clip(np.ceil(np.log2(np.arcsinh(np.sqrt(cost)))) - 1, 0, 3)
    middle, half, both = np.append(-half, half), np.tile(half, 2), np.tile(rows, 2)
    far = np.sinh(2 * middle)[None]
    found, middle = _on_chords(miss, both, middle, half)
    is_rough = tolerance > 0.1  # Then these chords will do, unless they have missed a steep end.
    if is_rough and not (np.fmin(*np.abs(found[1]).reshape(2, -1)) < 1e3).all():
        is_rough = not np.isnan(miss(both, far)).any()
    if not is_rough:
        found, middle = _on_chords(miss, both, middle, half / 8)
    side = each + count * ~(np.abs(found[1, :count]) <= np.nan_to_num(np.abs(found[1, count:]), nan=np.inf))
    found, middle, half = found[:, side], middle[side], half[side] / 64
    if is_rough:
        return found
    exact, _, settled, _ = _newton(miss, rows, found[0], tolerance, 3)
    left = ~(settled & (np.abs(exact[0] - found[0]) < 2 * half * np.cosh(middle)))
    if left.any():
        middle, half = middle[left], half[left]
        for zoom in range(5):  # A root or a power is so steep at its end that this needs nine digits.
            exact[:, left], middle = _on_chords(miss, rows[left], middle, half / 32**zoom, 64)
    return exact


def _on_chords(miss: Miss, rows: Indices, middle: Array, half: Array, count: int = 16) -> tuple[Array, Array]:
    """Of `count` chords that divide asinh u = middle ± half evenly. Also asinh u at the nearest joint."""
    joints = middle + half * (np.arange(-1, count + 2)[:, None] * (2 / count) - 1)
    u = np.sinh(joints)
    e = miss(rows, u)
    rises = e[1:] - e[:-1]
    before, up, after = rises[:-2], rises[1:-1], rises[2:]
    u, e, across = u[1:-2], e[1:-2], u[2:-1] - u[1:-2]
    # A chord over a pole or a jump is no part of the curve. It outdoes those beside it.
    is_reversed = np.maximum(up * before, up * after) < 0
    most = np.where(is_reversed, 1, 100) * np.maximum(np.abs(before), np.abs(after))
    up = np.where(np.abs(up) > most, np.nan, up)
    foot = -(u * across + e * up) / (across * across + up * up)
    along = np.minimum(np.maximum(foot, 0), 1)
    u, e = u + along * across, e + along * up
    at = np.fmin(u * u + e * e, np.inf).argmin(axis=0), np.arange(len(rows))
    u, e, along = u[at], e[at], along[at]
    # At an end or a corner, the tangent is taken to be square to the way there.
    slope = np.where((along == foot[at]) | (e == 0), up[at] / across[at], -u / e)
    stretch = np.sqrt(1 + slope * slope)
    return np.array([u, (e - slope * u) / stretch, stretch]), joints[at[0] + 1 + (along > 0.5), at[1]]
