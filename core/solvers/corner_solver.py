"""The exact minimum of a loss with a corner, such as absolute error, by walking along its creases.

Some rows are *held*: the fit passes exactly through them. The walk goes downhill while it keeps those, as far
as the loss falls, and holds the row at whose corner it stops. Where it can go no lower it lets go of the row
that pulls hardest. Without ridge this is the simplex method of Barrodale and Roberts (1973), and ends at a
vertex. Lasso is one more corner for each weight.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..budget import Budget
from ..errors import InputError
from ..losses import Loss
from ..numerics.arrays import EPS, Array, Indices, finite, length
from .matrix import DesignMatrix, Unknowns, spend, typical_size

_FEW_ROWS = 4000
_JITTER = 1e-12
"""y is moved by this share, so that no more rows meet at a vertex than must. The end undoes it."""


@dataclass(frozen=True, eq=False)
class _Corners:
    """Corner i has the residual z · normals[:, i] − targets[i]. Its slope jumps from low[i] to high[i]."""

    normals: Array
    targets: Array
    low: Array
    high: Array


def corner_minimum(rows: DesignMatrix, loss: Loss, unknowns: Unknowns) -> Array:
    """The z at which a loss with a `corner` and the penalties are least."""
    low, high = loss.slope(np.array([-1.0, 1.0]), np.zeros(2))
    # Each unknown is scaled to matter about as much as the next, to the rows or to the ridge.
    unit = typical_size(rows.y)
    scale = np.hypot(
        length(unknowns.to_rows, axis=0), length(unknowns.ridge, axis=0) * (unit / len(rows)) ** 0.5
    )
    scale = np.where(scale > 0, scale, 1)
    with np.errstate(over="ignore"):  # A lasso stronger than this holds a weight at 0 no better.
        lasso = np.minimum(unknowns.lasso / scale, 1e150)
    scaled = Unknowns(unknowns.to_rows / scale, unknowns.ridge / scale, lasso)
    jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, len(rows)) * (np.abs(rows.y) + unit)
    z, held, zeros = _on_many_rows(replace(rows, y=rows.y + jitter), low, high, scaled)
    z[zeros] = 0
    moving = np.setdiff1d(np.arange(len(z)), zeros)
    if len(held) and len(moving):
        through = rows.make(held).T @ scaled.to_rows
        z[moving] += np.linalg.lstsq(through[:, moving], rows.y[held] - through @ z, rcond=1e-9)[0]
    z[(unknowns.lasso > 0) & (np.abs(z) < 64 * _JITTER * unit)] = 0
    return np.asarray(z / scale)


def _on_many_rows(
    rows: DesignMatrix, low: float, high: float, unknowns: Unknowns
) -> tuple[Array, Indices, Indices]:
    """The minimum, the rows that are held there, and the unknowns that are held at 0.

    A sample's fit tells on which side most rows lie. Those are summed into one row for each side, and the
    answer stands if none has changed sides (Portnoy and Koenker, 1997).
    """
    weight = rows.weighted(np.ones(len(rows)))
    z, near, above = np.zeros(unknowns.size), np.ones(len(rows), bool), np.zeros(len(rows), bool)
    count = 0
    if len(rows) > max(_FEW_ROWS, 200 * rows.size):
        sample = rows.sample(len(rows) // 6)
        z = _on_many_rows(sample, low, high, unknowns)[0]
        count = int(3 * len(rows) * (rows.size / len(sample)) ** 0.5) + 1
        v = unknowns.to_rows @ z
        clearance = np.concatenate(
            [
                (v @ part - rows.y[at]) / (np.sqrt((part**2).sum(axis=0)) + 1e-150)
                for at, part in rows.blocks()
            ]
        )
        above, clearance = clearance > 0, np.abs(clearance)
        near = clearance <= np.partition(clearance, count)[count]
    while True:
        spend(rows.budget, 200 + len(rows) * (0.06 + rows.size / 300))
        sides = np.array([above & ~near, ~above & ~near])
        lassoed = np.flatnonzero(unknowns.lasso)
        strength, kept = unknowns.lasso[lassoed], np.flatnonzero(near)
        normals, sums = np.empty((len(z), len(kept) + 2 + len(lassoed))), np.zeros((rows.size, 2))
        for at, part in rows.blocks():
            normals[:, slice(*np.searchsorted(kept, [at.start, at.stop]))] = (
                unknowns.to_rows.T @ part[:, near[at]]
            )
            sums += part @ (sides[:, at] * weight[at]).T
        normals[:, len(kept) :] = np.hstack([unknowns.to_rows.T @ sums, np.eye(len(z))[:, lassoed]])
        weights = np.append(weight[kept], [1, 1])
        corners = _Corners(
            normals,
            np.concatenate([rows.y[kept], [weight[side] @ rows.y[side] for side in sides], 0 * strength]),
            np.append(low * weights, -strength),
            np.append(high * weights, strength),
        )
        if not count and 8 <= len(z) <= min(len(rows) / 10, 64):
            z = _near_minimum(corners, unknowns.ridge, rows.budget)
        found, held = _walk(corners, unknowns.ridge, z, rows.budget)
        wrong = np.zeros(1, bool)
        if not near.all():
            v = unknowns.to_rows @ found
            miss = rows.outputs(v) - rows.y
            wrong = ~near & (np.where(above, -miss, miss) > 16 * EPS * (np.abs(rows.y) + length(v)))
        if not wrong.any():
            return found, kept[held[held < len(kept)]], lassoed[held[held >= len(weights)] - len(weights)]
        if wrong.sum() > count:  # The sums misled the walk, so it starts again with more rows of its own.
            count = min(2 * count, len(rows) - 1)
            near |= clearance <= np.partition(clearance, count)[count]
        else:
            z, near = found, near | wrong


@np.errstate(all="ignore")
def _near_minimum(corners: _Corners, ridge: Array, budget: Budget) -> Array:
    """A few rounds of reweighted least squares, which halve a walk among many unknowns."""
    normals, weights = corners.normals, np.ones(len(corners.targets))
    for _ in range(8):
        spend(budget, 150 + normals.size * (0.002 + len(normals) / 15_000))
        weighted = normals * weights
        gram = finite(weighted @ normals.T + ridge.T @ ridge)
        z = finite(np.linalg.lstsq(gram, finite(weighted @ corners.targets), rcond=1e-10)[0].astype(float))
        misses = np.abs(z @ normals - corners.targets)
        weights = corners.high / np.maximum(misses, 0.003 * misses.mean())
    return z


def _walk(corners: _Corners, ridge: Array, z: Array, budget: Budget) -> tuple[Array, Indices]:
    normals, low, high = corners.normals, corners.low, corners.high
    sizes = np.sqrt(np.einsum("ij,ij->j", normals, normals))
    residuals = z @ normals - corners.targets
    slopes = np.where(residuals > 0, high, low)
    held: list[int] = []
    at_bottom, spans = False, high - low
    for _ in range(200 * len(z) + 1000):
        spend(budget, 60 + len(z) ** 2 / 25 + len(slopes) * (0.015 + len(z) / 1500))
        pull = normals @ slopes + (ridge @ z) @ ridge
        noise = 64 * EPS * float(sizes @ np.abs(slopes) + length(np.abs(ridge @ z) @ np.abs(ridge)))
        if len(held) == len(z):  # At a vertex no direction is free, so there is nothing to factor.
            axes, triangle = np.eye(len(z)), normals[:, held]
        else:
            axes, triangle = np.linalg.qr(normals[:, held], mode="complete")
        free = axes[:, len(held) :]
        if at_bottom or not free.size:
            if not held:
                break
            # The slope that each held corner would need to balance the rest.
            edges = np.linalg.inv(triangle[: len(held)]) @ axes[:, : len(held)].T
            needed = -edges @ pull
            surplus = np.maximum(needed - high[held], low[held] - needed) / length(edges)
            worst = int(surplus.argmax())
            if surplus[worst] <= noise:
                break
            corner = held.pop(worst)
            slopes[corner], at_bottom = np.clip(needed[worst], low[corner], high[corner]), False
            continue
        move, bend = _downhill(free, pull, ridge, noise)
        change = move @ normals
        change[np.abs(change) <= 64 * EPS * sizes * length(move)] = 0
        change[held] = 0
        ahead = np.flatnonzero(((change > 0) & (slopes < high)) | ((change < 0) & (slopes > low)))
        places = np.maximum(-residuals[ahead] / change[ahead], 0)
        order = np.argsort(places)
        ahead, places = ahead[order], places[order]
        jumps = spans[ahead] * np.abs(change[ahead])
        after = min(float(pull @ move), 0) + np.cumsum(jumps)
        passed = int(np.searchsorted(after + bend * places, 0))
        slope = after[passed - 1] if passed else min(float(pull @ move), 0)
        if passed and passed == len(ahead) and not bend:  # Only rounding leads on past the last corner.
            passed -= 1
        if passed < len(ahead) and slope + bend * places[passed] <= 0:
            t, stop = places[passed], [int(ahead[passed])]
        else:
            t, stop = -slope / bend if bend else 0.0, []
            at_bottom = not (passed and bend)
        crossed = ahead[:passed]
        slopes[crossed] = np.where(change[crossed] > 0, high[crossed], low[crossed])
        z, residuals = z + t * move, residuals + t * change
        held += stop
        slopes[stop], residuals[stop] = 0, 0
    else:
        raise InputError("The exact minimum of this loss was not reached. Use fewer terms, or Huber's loss.")
    return z, np.array(held, dtype=np.intp)


def _downhill(free: Array, pull: Array, ridge: Array, noise: float) -> tuple[Array, float]:
    """A move among the `free` directions, and the ridge's curvature along it."""
    curved, values, flat = free[:, :0], np.zeros(0), free
    if ridge.size:
        _, values, right = np.linalg.svd(ridge @ free)
        values = values[values > 64 * EPS * np.abs(ridge).max()]
        curved, flat = free @ right[: len(values)].T, free @ right[len(values) :].T
    if length(pull @ flat) > noise:
        return -flat @ (pull @ flat) / length(pull @ flat), 0.0
    if not len(values):
        return free[:, 0] * (-1 if pull @ free[:, 0] > 0 else 1), 0.0  # Level, as far as a vertex.
    move = -curved @ (pull @ curved * (values[-1] / values) ** 2)
    move /= length(move) or 1
    return move, float(np.sum((ridge @ move) ** 2))
