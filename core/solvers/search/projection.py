"""Variable projection (Golub and Pereyra, 1973), on a stack of guesses at once.

With f = g(θ) + Σ cₖ·φₖ(θ), the linear parameters c are solved for exactly at each guess of the nonlinear θ.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...budget import charge
from ...formula import Node, Program
from ...formula.program import stacked
from ...formula.structure import factors, linear_parameters, without
from ...formula.tree import call
from ...lazy import lazy
from ...models.curve import Curve, Phase, named
from ...models.rows import Rows
from ...numerics.arrays import Array, Indices, blocks, finite
from .polish import SQUARABLE, active_bounds, damping_factor

TIE = 1e-9
"""Fits whose squared errors differ by less than this share are equally good."""
BETTER = 1e-3
"""Of two rough fits, one replaces the other only if its squared error is lower by this share."""
EXACT = 1e3
"""A squared error below so many times the rows' `rounding` counts as 0."""
_DEPENDENT = 1e-11
"""A column with less than this share of its length outside the span of those before it is left out."""
_FEW_DIGITS = 1e-10
"""A pivot below this share of its column's square is left to Gram-Schmidt."""
_FAINTEST = 1e-260
"""A column that stays below this is left out too, since its multiple would overflow."""
_NEAR_ENOUGH = 1e-8
"""A guess stops once a step would lower its squared error by less than this share."""
_ROUGHLY = 1e-3
_FIRST_DAMPING, _SLIGHT_DAMPING, _LEAST_DAMPING = 1e-2, 1e-4, 1e-14
"""Of JᵀJ's diagonal. Above the second, a short step may be due to the damping and not to a minimum."""
_JOINING = 1e-4
"""A guess that slows down this near a minimum that another has reached is taken to end there too."""
_CATCHING_UP = 0.1
"""A guess is given up if four steps gain less than this share of its distance behind the best."""
_SAME_MINIMUM = 1e-6
"""Guesses whose squared errors differ by less than this share are taken to be in one valley."""


class Projected(NamedTuple):
    errors: Array
    """The squared error of each guess; infinite where the curve has no value."""
    residuals: Array
    basis: Array
    """Orthonormal rows that span the columns."""
    triangle: Array
    shares: Array
    """The coordinates of y − g in `basis`."""

    def weights(self) -> Array:
        """The multiple of each column."""
        weights = np.zeros(self.shares.shape)
        for k in reversed(range(self.shares.shape[1])):
            rest = np.vecdot(self.triangle[:, k, k + 1 :], weights[:, k + 1 :])
            weights[:, k] = (self.shares[:, k] - rest) / self.triangle[:, k, k]
        return weights


class Projection:
    """A curve as an offset plus multiples of columns, all of which depend only on the `nonlinear` parameters.

    With `split_waves`, A·sin(u + φ) becomes two columns, sin u and cos u, so no phase is searched for.
    """

    def __init__(self, curve: Curve, kept: Collection[str] = (), split_waves: bool = True) -> None:
        self.curve = curve
        free = [name for name in curve.names if name not in kept]
        self.linear = linear_parameters(curve.node, free) if kept else curve.linear
        self.offset = without(curve.node, self.linear)
        self.columns = [curve.slopes[curve.names.index(name)] for name in self.linear]
        self.split: list[tuple[int, Phase]] = []
        for phase in curve.phases if split_waves else ():
            if phase.name not in kept:
                self._split(phase)
        solved = {*self.linear, *(phase.name for _, phase in self.split)}
        self.nonlinear = tuple(name for name in curve.names if name not in solved)
        self.places = [curve.names.index(name) for name in self.nonlinear]
        self.low, self.high = curve.low[self.places], curve.high[self.places]
        self._parts = Program([self.offset, *self.columns])

    def _split(self, phase: Phase) -> None:
        users = [k for k, column in enumerate(self.columns) if phase.name in column.variables]
        if len(users) != 1 or phase.name in self.offset.variables or phase.wave.symbol == "tan":
            return
        k, taken = users[0], [k for k, _ in self.split]
        holders = [factor for factor in factors(self.columns[k]) if phase.name in factor[0].variables]
        if holders != [(phase.wave, 1)] or k in taken or k >= len(self.linear):
            return
        angle = without(phase.wave.parts[0], [phase.name])
        sine, cosine = call("sin", angle), call("cos", angle)
        pair = (sine, cosine) if phase.wave.symbol == "sin" else (cosine, -sine)
        self.columns[k], second = (self.columns[k].replaced({phase.wave: part}) for part in pair)
        self.columns.append(second)
        self.split.append((k, phase))

    @lazy
    def _multiples(self) -> list[str]:
        return [f"*{k}" for k in range(len(self.columns))]

    @lazy
    def _slopes(self) -> Program:
        whole = self.offset
        for name, column in zip(self._multiples, self.columns, strict=True):
            whole = whole + Node(name) * column
        return Program([whole.derivative(name) for name in self.nonlinear])

    def work(self, guesses: int, rows: int, slopes: bool = False) -> float:
        """Roughly the microseconds that projecting takes, or a step with slopes."""
        values = guesses * rows
        work = self._parts.work(values) + self._solving_work(values)
        return work + self._slopes.work(values) + self._stepping_work(values) if slopes else work

    def _solving_work(self, values: int) -> float:
        columns = len(self.columns)
        each = (2 + columns) ** 2 / 1500 * max(columns / 12, 1)  # Many columns outgrow the cache.
        return 30 + 25 * columns + values * each

    def _stepping_work(self, values: int) -> float:
        return 120 + values * len(self.nonlinear) * (4 + len(self.columns)) / 700

    def project(self, guesses: Array, rows: Rows) -> Projected:
        charge(self._solving_work(len(guesses) * len(rows)))
        offset, *columns = self._parts(rows.inputs | named(self.nonlinear, guesses))
        count, size = len(guesses), len(columns)
        basis = rows.weighted(stacked(columns, (count, len(rows))))
        triangle = np.zeros((count, size, size))
        lengths = np.sqrt(np.vecdot(basis, basis))
        if not (usual := (lengths > SQUARABLE) & (lengths < 1 / SQUARABLE)).all():
            largest = np.abs(basis[~usual]).max(axis=1)
            lengths[~usual] = np.where(largest < _FAINTEST, 1, largest)
        for k in range(size):
            column = basis[:, k]
            column /= lengths[:, k, None]
            for _ in range(min(k, 2)):  # Gram-Schmidt needs a second pass to stay orthogonal.
                overlap = np.vecdot(basis[:, :k], column[:, None])
                column -= (overlap[:, None] @ basis[:, :k])[:, 0]
                triangle[:, :k, k] += overlap
            left = np.sqrt(np.vecdot(column, column))
            triangle[:, k, k] = left = np.where(left < _DEPENDENT, np.inf, left)
            column /= left[:, None]
        residuals = rows.weighted(rows.y - offset)
        shares = np.vecdot(basis, residuals[..., None, :])
        residuals = residuals - (shares[:, None] @ basis)[:, 0]
        errors = np.vecdot(residuals, residuals)
        errors[np.isnan(errors)] = np.inf
        return Projected(errors, residuals, basis, triangle * lengths[:, None], shares)

    def errors(self, guesses: Array, rows: Rows) -> Array:
        some = blocks(len(guesses), max(2 * self.curve.block // len(rows), 1))
        return np.concatenate([self.project(guesses[at], rows).errors for at in some])

    def screened(self, guesses: Array, rows: Rows) -> Array:
        """`errors` by the normal equations. That is quicker, and keeps enough digits to rank guesses."""
        size, found = len(self.columns), []
        if size < 2:
            return self.errors(guesses, rows)
        charge(self._solving_work(len(guesses) * len(rows)) / 2)
        for at in blocks(len(guesses), max(2 * self.curve.block // len(rows), 1)):
            offset, *columns = self._parts(rows.inputs | named(self.nonlinear, guesses[at]))
            table = rows.weighted(stacked([*columns, rows.y - offset], (len(guesses[at]), len(rows))))
            found.append(table @ table.mT)
        gram = np.concatenate(found)
        squares, pivots = gram.diagonal(0, 1, 2).copy(), np.empty(gram.shape[:2])
        for k in range(size + 1):  # Cholesky's elimination. The last pivot is the squared error.
            pivots[:, k] = gram[:, 0, 0]
            gram = gram[:, 1:, 1:] - gram[:, 1:, :1] * (gram[:, :1, 1:] / gram[:, :1, :1])
        errors, is_sound = pivots[:, -1], (pivots > _FEW_DIGITS * squares + SQUARABLE**2).all(axis=1)
        if not is_sound.all():
            errors[~is_sound] = self.errors(guesses[~is_sound], rows)
        return errors

    def linearised(self, guesses: Array, rows: Rows) -> tuple[Array, Array, Array]:
        """The squared errors, JᵀJ and Jᵀr, with Kaufman's (1975) Jacobian J of the projected curve."""
        charge(self._stepping_work(len(guesses) * len(rows)))
        found = self.project(guesses, rows)
        values = rows.inputs | named(self.nonlinear, guesses) | named(self._multiples, found.weights())
        slopes = rows.weighted(stacked(self._slopes(values), found.residuals.shape))
        if not np.isfinite(slopes.sum()):
            slopes = finite(slopes)
        slopes -= (slopes @ found.basis.mT) @ found.basis
        return found.errors, slopes @ slopes.mT, np.vecdot(slopes, found.residuals[:, None])

    def completed(self, guesses: Array, rows: Rows) -> Array:
        """All the curve's parameters, for each guess."""
        names, weights = self.curve.names, self.project(guesses, rows).weights()
        values = np.zeros((len(guesses), len(names)))
        values[:, self.places] = guesses
        values[:, [names.index(name) for name in self.linear]] = weights[:, : len(self.linear)]
        for second, (k, phase) in enumerate(self.split, len(self.linear)):
            values[:, names.index(self.linear[k])] = np.hypot(weights[:, k], weights[:, second])
            angle = np.arctan2(weights[:, second], weights[:, k])[:, None]
            values[:, [names.index(phase.name)]] = angle / phase.rate.evaluate(named(names, values))
        return values

    def descend(
        self,
        guesses: Array,
        rows: Rows,
        steps: int,
        keep: int,
        bounds: tuple[Array, Array] | None = None,
        rough: bool = False,
    ) -> tuple[Array, Array]:
        """Levenberg-Marquardt from every guess at once. The worst are dropped on the way, down to `keep`.

        Gives where each guess got to, and its squared error. `rough` ends are only starts.
        """
        guesses, size = guesses.copy(), len(self.nonlinear)
        low, high = bounds or (self.low, self.high)
        errors, gram, pull = self.linearised(guesses, rows)
        damping, scales = np.full(len(guesses), _FIRST_DAMPING), np.zeros(guesses.shape)
        moving, identity = np.flatnonzero(np.isfinite(errors)), np.eye(size)
        earlier, is_bounded = np.full(len(guesses), np.inf), np.isfinite([low, high]).any()
        for step in range(1, steps + 1):
            if not len(moving):
                break
            here, downhill = guesses[moving], pull[moving]
            # A parameter whose effect is fading keeps some of its old scale, or it would fly off.
            system = gram[moving]
            scale = scales[moving] = np.fmax(np.sqrt(system.diagonal(0, 1, 2)), 0.5 * scales[moving])
            unit = finite(1 / scale)
            if is_bounded:
                unit[active_bounds(here, downhill, low, high)] = 0
            system = finite(system * unit[:, None] * unit[:, :, None])
            system += damping[moving, None, None] * identity
            move = np.linalg.solve(system, finite(downhill * unit)[..., None])[..., 0] * unit
            there = np.clip(here + move, low, high) if is_bounded else here + move
            new_errors, new_gram, new_pull = self.linearised(there, rows.of_guesses(moving))
            predicted = np.vecdot(move, downhill)
            change = damping_factor((errors[moving] - new_errors) / predicted)
            better = new_errors < errors[moving]
            at = moving[better]
            guesses[at], errors[at] = there[better], new_errors[better]
            gram[at], pull[at] = new_gram[better], new_pull[better]
            damping[moving] = np.maximum(damping[moving] * change, _LEAST_DAMPING)
            small = ~(predicted > _NEAR_ENOUGH * errors[moving] + rows.rounding)
            done = small & (~better | (damping[moving] < _SLIGHT_DAMPING))
            if rough:
                done |= better & (damping[moving] < _FIRST_DAMPING) & (predicted < _ROUGHLY * errors[moving])
            if keep < len(guesses):
                best = errors.argmin()
                behind = errors[moving] - errors[best]
                if best not in moving:
                    joins = (behind < _JOINING * errors[best]) & (predicted < 1e3 * behind)
                    joins &= damping[moving] < _FIRST_DAMPING
                    guesses[moving[joins]], errors[moving[joins]] = guesses[best], errors[best]
                    done |= joins
                if step % 4 == 0:
                    done |= earlier[moving] - errors[moving] < _CATCHING_UP * behind
                    earlier = errors.copy()
            moving = moving[~done]
            if step % 4 == 0 and step > 4:
                moving = moving[distinct(errors[moving], _SAME_MINIMUM)][: max(keep, len(moving) * 3 // 5)]
        return guesses, errors


def distinct(errors: Array, tolerance: float) -> Indices:
    """The places of the finite errors, lowest first, without those that repeat the one before."""
    order = np.argsort(errors, kind="stable")[: np.isfinite(errors).sum()]
    return order[np.diff(errors[order], prepend=-np.inf) > tolerance * errors[order]]
