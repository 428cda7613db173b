"""The canonical form of a fit: of all the parameters that give one curve, those that a person would write."""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from ...budget import Budget, charge
from ...formula.structure import factors, in_reading_order, places
from ...models.curve import PERIODS, Curve, named
from ...models.rows import Rows
from ...numerics.arrays import Array, Flags, finite, length
from .polish import polish
from .projection import EXACT, Projection

_MOST_HALVES = 4
"""Half turns of so many phases are tried together."""
_MOST_FLIPS = 70
"""Signs are flipped in pairs, or in threes, only if there are no more of those."""
_SAME_CURVE = 1e-14
"""Two sets of parameters give one curve if their squared distance is below this share of its variation."""


def canonical(
    curve: Curve, rows: Rows, values: Array, start: Array | None = None, budget: Budget | None = None
) -> Array:
    """Within bounds, with positive widths and amplitudes, phases within one turn, and like parts in order.

    Given a `start` (NaN where it is open), the parameters nearest to it. No symmetry is known beforehand:
    signs are flipped, parts swapped and phases turned, and whatever leaves the curve as it was will do.
    """
    forms = _Forms(curve, rows, values, start, budget.share() if budget else Budget())
    values = forms.wrapped(forms.without_spare_factors(values)[None])[0]
    for _ in range(2 * len(values)):
        others = np.vstack([values, forms.equivalents(values)])
        best = int(np.lexsort(forms.sort_keys(others)[::-1])[0])
        if best == 0:
            break
        values = others[best]
        if not forms.budget.left:
            break
    return np.asarray(values)


class _Forms:
    def __init__(self, curve: Curve, rows: Rows, values: Array, start: Array | None, budget: Budget) -> None:
        self.curve, self.start, self.budget = curve, start, budget
        self.projection = Projection(curve, split_waves=False)
        some = rows.sketched(64)
        self.shape = Rows(some.inputs, curve.at(values, some.inputs, len(some)))
        self.ends = rows.ends
        self.phases = [curve.names.index(phase.name) for phase in curve.phases]
        marks = places(curve.node, curve.inputs)
        self.home = np.zeros(len(curve.names))
        """Where each phase belongs: at 0 or, for a place along x, at the x that is nearest to 0."""
        for name, (x, sign) in marks.items():
            self.home[curve.names.index(name)] = sign * np.clip(0, *self.ends[x])
        parts = [
            sorted(in_reading_order(column, self.projection.nonlinear), key=lambda name: name not in marks)
            for column in self.projection.columns
        ]
        self.parts = [
            [curve.names.index(name) for name in part] for part in dict.fromkeys(map(tuple, parts)) if part
        ]
        self.parts.sort(key=min)
        calls = (node for node in curve.node.nodes if node.is_call and node.variables & curve.inputs)
        inside = {name for node in calls for name in node.variables} & {*self.projection.nonlinear}
        varying = [part for part, _ in factors(curve.node) if part.variables & curve.inputs]
        read = (name for part in varying for name in in_reading_order(part, inside))
        self.in_calls = [curve.names.index(name) for name in dict.fromkeys(read)]
        """The parameters inside functions of x, such as the rates of exponentials, from left to right."""

    def without_spare_factors(self, values: Array) -> Array:
        """One that a multiple makes up for, as a does for the b of a·b·f(x), is put at its start or at 1.

        Nothing holds it during a search, so it drifts by rounding, as far as 10²⁵.
        """
        start = np.ones(len(values)) if self.start is None else np.nan_to_num(self.start, nan=1.0)
        usual, places = self.curve.clipped(start), self.projection.places
        outside = np.array([at not in self.in_calls for at in places], bool)
        if not (self.projection.linear and outside.any()):
            return values
        each = np.where(np.eye(len(places), dtype=bool), usual[places], values[places])
        for at in np.array(places)[outside][self._gives_the_curve(each[outside])]:
            guess = np.where(np.equal(places, at), usual[at], values[places])[None]
            other = self.projection.completed(guess, self.shape)[0]
            if self._gives_the_curve(guess)[0] and self.curve.holds(other):
                values = other
        return values

    def _gives_the_curve(self, guesses: Array) -> Flags:
        spread = np.sum((self.shape.y - self.shape.y.mean()) ** 2)
        errors = self.projection.errors(guesses, self.shape)
        return np.asarray(errors <= _SAME_CURVE * spread + EXACT * self.shape.rounding)

    def turns(self, values: Array) -> Array:
        """What one whole turn adds to each phase."""
        turns = np.zeros(values.shape)
        for at, phase in zip(self.phases, self.curve.phases, strict=True):
            turns[:, [at]] = PERIODS[str(phase.wave.symbol)] / np.abs(
                phase.rate.evaluate(named(self.curve.names, values))
            )
        return finite(turns)

    def wrapped(self, values: Array) -> Array:
        turns, (low, high) = self.turns(values), (self.curve.low, self.curve.high)
        middle = self.home if self.start is None else np.where(np.isnan(self.start), self.home, self.start)
        room = np.minimum(turns, high - low) / 2
        middle = np.clip(middle, low + room, high - room)
        return np.asarray(values - finite(np.rint((values - middle) / turns)) * turns)

    def equivalents(self, values: Array) -> Array:
        """Other parameters for the same curve."""
        nonlinear = self.projection.places
        moved, halves = [values], [values]
        for count in (1, 2, 3):
            for flipped in (
                combinations(nonlinear, count) if comb(len(nonlinear), count) <= _MOST_FLIPS else ()
            ):
                moved.append(values.copy())
                moved[-1][list(flipped)] *= -1
        for at in self.phases:
            half = np.where(np.arange(len(values)) == at, self.turns(values[None])[0] / 2, 0)
            # A quarter turn makes sin² of cos², and two waves that multiply can both change sign.
            turned = [other + half for other in moved if other[at] != values[at]]
            halves += [other + half for other in halves[:_MOST_HALVES]]
            moved += [*turned, values + half / 2]
        moved += halves[1:]
        for first, second in [*combinations(self.parts, 2), *combinations([[at] for at in nonlinear], 2)]:
            own, others = [at for at in first if at not in second], [at for at in second if at not in first]
            if len(own) == len(others):
                moved.append(values.copy())
                moved[-1][own + others] = values[others + own]
        guesses = self.wrapped(np.array(moved[1:]).reshape(-1, len(values)))[:, nonlinear]
        if not len(guesses):
            return np.zeros((0, len(values)))
        charge(300 + 20 * len(guesses))
        if not self.projection.linear:
            guesses = self._rescaled(guesses)
        return self.projection.completed(guesses[self._gives_the_curve(guesses)], self.shape)

    def _rescaled(self, guesses: Array) -> Array:
        """A swap may only change the curve's scale, which a parameter such as the V of f/V can restore."""
        y, fitted = self.shape.y, self.curve.at(guesses, self.shape.inputs, len(self.shape))
        ratios, bounded = fitted @ y / (y @ y), self.curve
        scaled = length(fitted - ratios[:, None] * y) <= np.sqrt(_SAME_CURVE) * length(fitted)
        for at in np.flatnonzero(scaled & (ratios > 0) & ~np.isclose(ratios, 1)):
            if not self.budget.left:
                break
            held = np.isin(np.arange(guesses.shape[1]), self.in_calls)
            low, high = (np.where(held, guesses[at], ends) for ends in (self.curve.low, self.curve.high))
            bounded = bounded.within(low, high)
            guesses[at] = polish(bounded, self.shape, guesses[at], 30, self.budget).at.values
        return guesses

    def sort_keys(self, values: Array) -> list[Any]:
        """The keys by which the ways of writing the curve are sorted, the most important first."""
        outside = ~self.curve.holds(values)
        start = np.full(values.shape[1], np.nan) if self.start is None else self.start
        # Squares keep like parts in the order of their starts, however far off those are.
        gaps = finite(np.log(np.abs(values / start))) ** 2 + 100 * (values * start < 0)
        gaps[:, self.phases] = finite((values - start) / self.turns(values))[:, self.phases] ** 2
        away = np.round(gaps[:, self.projection.places].sum(axis=1), 6)
        nonlinear = [at for at in self.projection.places if at not in self.phases]
        signed = [at for at in range(values.shape[1]) if at not in self.phases]
        ranks = [self._rank(values, part) for part in self.parts]
        disorder = sum((a > b for a, b in combinations(ranks, 2)), np.zeros(len(values)))
        turned = np.round(finite(np.abs(values - self.home) / self.turns(values)).sum(axis=1), 6)
        return [
            outside,
            away,
            (values[:, nonlinear] < 0).sum(axis=1),
            (values[:, signed] < 0).sum(axis=1),
            disorder,
            turned,
            sum(
                (values[:, a] > values[:, b] for a, b in combinations(self.in_calls, 2)),
                np.zeros(len(values)),
            ),
        ]

    def _rank(self, values: Array, part: list[int]) -> Array:
        """Waves go by their frequency, and other parts by their place or else their first parameter."""
        for k, wave in enumerate(self.curve.waves):
            if self.curve.names[part[0]] in wave.variables:
                return self.curve.cycles(values, self.ends)[:, k]
        return values[:, part[0]]
