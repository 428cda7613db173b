"""The exact minimum of a smooth convex loss, by Newton's method with a line search."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..link_functions import LINKS
from ..losses import Loss
from ..numerics.arrays import EPS, Array, blocks, length
from .matrix import DesignMatrix, Unknowns, spend
from .penalised import solve_lasso, sorted_triangle

_FEW_ROWS = 40_000
_LEAST_BEND = 1e-14
"""A flat direction counts as this share of the steepest, so that the step along it is long but finite."""


@dataclass(frozen=True, eq=False)
class _Reading:
    """What one pass over the rows tells about some weights."""

    outputs: Array
    gradient: Array
    hessian: Array
    pulls: float
    """The sum of the rows' squared slopes, over the greatest curvature of any. It has the loss's units."""


@dataclass(frozen=True, eq=False)
class Bottom:
    z: Array
    endless: bool = False
    """The loss falls for ever, and `z` is just a point far along the way."""


def _read(rows: DesignMatrix, loss: Loss, v: Array) -> _Reading:
    spend(
        rows.budget, 300 + len(rows) * (0.02 + rows.size * (0.002 + rows.size / 15_000)) + rows.size**3 / 100
    )
    outputs, gradient, hessian = np.empty(len(rows)), np.zeros(rows.size), np.zeros((rows.size, rows.size))
    pulls, sharpest = 0.0, float(loss.curvature(np.zeros(1), np.zeros(1))[0])
    for at, columns in rows.blocks():
        outputs[at] = output = v @ columns
        slope, bend = loss.slope(output, rows.y[at]), loss.curvature(output, rows.y[at])
        if not loss.link:
            # Where the loss is straight, a trace of curvature says how near the row is to bending.
            bend = np.fmax(bend, 1e-6 * slope / (output - rows.y[at]))
        pull = rows.weighted(slope, at)
        gradient += columns @ pull
        hessian += (columns * rows.weighted(bend, at)) @ columns.T
        pulls, sharpest = pulls + float(pull @ slope), max(sharpest, float(bend.max()))
    return _Reading(outputs, gradient, hessian, pulls / (sharpest or 1))


@np.errstate(all="ignore")
def smooth_minimum(rows: DesignMatrix, loss: Loss, unknowns: Unknowns, start: Array | None = None) -> Bottom:
    z = _first_guess(rows, loss, unknowns) if start is None else start
    here = _read(rows, loss, unknowns.to_rows @ z)
    has_ends = math.isfinite(LINKS[loss.link].low)  # Only a y at an end of its range pulls for ever.
    least, stalls, endless = np.inf, 0, has_ends and _endless_despite_penalty(rows, loss, unknowns)
    may_run_off = has_ends and unknowns.unpenalised.all()
    # A threshold that is tiny makes Newton's method walk from row to row, as along creases.
    for taken in range(300 if has_ends else 300 + 30 * unknowns.size):
        step = _newton_step(here, unknowns, z)
        move = unknowns.to_rows @ step
        gain = unknowns.lasso @ (np.abs(z) - np.abs(z + step))
        gain -= here.gradient @ move + (unknowns.ridge @ z) @ (unknowns.ridge @ step)
        rounding = 64 * EPS * length(np.abs(unknowns.to_rows) @ np.abs(z))
        # Near the bottom each step should gain far less than the last. If it does not, rounding rules.
        stalls += least <= gain <= 1e-9 * here.pulls
        least = min(least, gain)
        if (
            gain <= (1e-12 * len(rows) if endless else 1e-15 * here.pulls)
            or length(move) <= rounding
            or stalls > 4
        ):
            z = z + step
            break
        there = _read(rows, loss, unknowns.to_rows @ (z + step))
        change = there.outputs - here.outputs
        if may_run_off:
            margins = _margins(rows, loss, there.outputs)
            if margins.min() > 1e-9 * margins.max():
                return Bottom((z + step) * 40 / margins.min(), endless=True)
            endless = endless or _harms_none(rows, loss, change)
            if taken >= 60 and length(unknowns.to_rows @ z) > 1000:
                return Bottom(z, endless=True)  # They are as good as separate.
        t = _line_search(rows, loss, unknowns, z, step, here.outputs, change, gain)
        if not t:
            break
        z = z + t * step
        here = there if t == 1 else _read(rows, loss, unknowns.to_rows @ z)
    else:
        raise InputError(
            "The exact minimum of this loss was not reached. Use fewer terms, or add some ridge."
        )
    if may_run_off:
        endless = endless or _runs_off(rows, loss, unknowns.to_rows @ z, here.hessian)
    return Bottom(z, endless)


def _first_guess(rows: DesignMatrix, loss: Loss, unknowns: Unknowns) -> Array:
    if len(rows) > _FEW_ROWS:
        found = smooth_minimum(rows.sample(len(rows) // 16), loss, unknowns)
        if not found.endless:
            return found.z
    return np.zeros(unknowns.size)


def _newton_step(here: _Reading, unknowns: Unknowns, z: Array) -> Array:
    """To the bottom of the bowl that fits here, with the penalties as they are."""
    values, axes = np.linalg.eigh(here.hessian)
    largest = values.max(initial=0)
    roots = np.sqrt(np.maximum(values, _LEAST_BEND * largest if largest > 1e-280 else 1e-6))
    if not (unknowns.ridge.size or unknowns.lasso.any()):
        return np.asarray(axes @ (-(here.gradient @ axes / roots) / roots))
    a = np.vstack([(axes * roots).T @ unknowns.to_rows, unknowns.ridge])
    b = -np.concatenate([here.gradient @ axes / roots, unknowns.ridge @ z])
    if unknowns.lasso.any():
        return solve_lasso(a, b + a @ z, unknowns.lasso, near=z) - z
    r = sorted_triangle(np.column_stack([a, b]))[: len(z)]
    return np.linalg.solve(r[:, :-1], r[:, -1]).astype(np.float64)


def _line_search(
    rows: DesignMatrix,
    loss: Loss,
    unknowns: Unknowns,
    z: Array,
    step: Array,
    outputs: Array,
    change: Array,
    gain: float,
) -> float:
    """The share of `step` at which the loss is lowest. The whole is preferred if it is nearly as good."""
    ridge_step, weighted = unknowns.ridge @ step, rows.weighted(change)

    def slope_at(t: float) -> float:
        spend(rows.budget, 25 + len(rows) / 150)
        signs = np.sign(z + t * (1 - 1e-9) * step)  # Just short of any corner that the step ends on.
        penalty = (unknowns.ridge @ (z + t * step)) @ ridge_step + (unknowns.lasso * signs) @ step
        parts = blocks(len(rows), _FEW_ROWS)
        pull = sum(loss.slope(outputs[at] + t * change[at], rows.y[at]) @ weighted[at] for at in parts)
        return float(pull + penalty)

    t, slope = 1.0, slope_at(1)
    if slope <= 0.05 * gain and (slope >= -0.5 * gain or unknowns.lasso.any()):
        return 1.0
    low, high, low_slope, high_slope = 0.0, np.inf, -gain, np.inf
    for attempt in range(200):
        if slope < 0:
            low, low_slope = t, slope
        else:
            high, high_slope = t, slope
        if abs(slope) <= 1e-6 * gain or high - low <= 4 * EPS * low or low > 1e30:
            return t
        if high == np.inf:
            t = 4 * low
        elif attempt % 2 and np.isfinite(high_slope):
            t = low + (high - low) * low_slope / (low_slope - high_slope)
        else:
            t = max((low * high) ** 0.5, high / 1000 if attempt > 2 else high / 2)
        slope = slope_at(t)
    return low


def _margins(rows: DesignMatrix, loss: Loss, change: Array) -> Array:
    """How far each output moves the way that its cost falls for ever, as only that of an extreme y can.

    If one of the first rows is plainly harmed, that settles every question, and only those are given.
    """
    link, rounding = LINKS[loss.link], 1e-9 * max(change.max(), -change.min())
    for at in (slice(1024), slice(None)):
        sides = (rows.y[at] == link.high).view(np.int8) - (rows.y[at] == link.low).view(np.int8)
        margins = np.where(sides == 0, -np.abs(change[at]), sides * change[at])
        if margins.min() < -rounding:
            break
    return margins


def _harms_none(rows: DesignMatrix, loss: Loss, change: Array) -> bool:
    """Whether this change of the outputs, however much it is magnified, helps some rows and harms none."""
    margins = _margins(rows, loss, change)
    return bool(margins.max() > 0.1 and margins.min() >= -1e-9 * margins.max())


def _runs_off(rows: DesignMatrix, loss: Loss, v: Array, hessian: Array) -> bool:
    """Whether the part of `v` along which the loss has gone flat leads down for ever."""
    values, axes = np.linalg.eigh(hessian)
    flat = axes[:, values <= 1e-9 * values.max(initial=0)]
    return bool(flat.size) and _harms_none(rows, loss, rows.outputs(flat @ (v @ flat)))


def _endless_despite_penalty(rows: DesignMatrix, loss: Loss, unknowns: Unknowns) -> bool:
    """Whether the unknowns that no penalty acts on can separate some rows."""
    if not 0 < unknowns.unpenalised.sum() < unknowns.size:
        return False
    if unknowns.unpenalised.sum() == 1 and np.ptp(rows.y):  # An intercept alone cannot part unlike rows.
        return False
    axes = np.linalg.qr(unknowns.to_rows[:, unknowns.unpenalised])[0].T
    theirs = replace(rows, make=lambda at: axes @ rows.make(at), size=len(axes))
    return smooth_minimum(theirs, loss, Unknowns.plain(len(axes))).endless
