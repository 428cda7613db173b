"""Starts for a joint fit of groups, from small fits of each group that all run as one stack."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ...lazy import lazy
from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array, Flags
from .canonical import canonical
from .projection import BETTER, Projection

_ROWS_EACH = 200
_FEW = 4
"""With no more groups than this, each is searched."""
_ODD = 3
"""A group whose residuals have so many times the usual variance may be in the wrong valley."""
_UNEXPLAINED = 0.15
"""So may one with more than this share of its variation left."""
_BEYOND_CHANCE = 20
"""In variances. So may one whose squared error rises by this much when the shared values are put in."""
_NEARLY_FREE = 1.1
"""A start within so many times the squared error of sharing nothing needs no rival."""


def can_be_brief(curve: Curve, groups: int) -> bool:
    """Whether the curve has few valleys, and there are enough groups for a wrong one to stand out."""
    return (
        groups > _FEW and not (curve.waves or curve.breakpoints) and len(curve.names) <= len(curve.linear) + 2
    )


@dataclass(frozen=True, eq=False)
class GroupStarts:
    curve: Curve
    parts: list[Rows]
    pooled: Array
    search: Callable[[Rows, Mapping[str, float]], Array]
    """Gives the best fit to some rows, with some parameters fixed."""

    @lazy
    def _stack(self) -> Rows:
        return Rows.stack([part.in_order().sketched(_ROWS_EACH) for part in self.parts])

    @lazy
    def _totals(self) -> Array:
        return np.array([part.spread**2 if np.ptp(part.y) else 0.0 for part in self.parts])

    def _variances(self, errors: Array) -> Array:
        return np.asarray(errors / [max(len(part) - len(self.pooled), 1) for part in self.parts])

    def _searched(self, at: int, fixed: Mapping[str, float]) -> tuple[Array, float]:
        found, own = self.search(self.parts[at], fixed), self._stack.of_guesses(at)
        return found, np.sum(own.weighted(self.curve.at(found, own.inputs, len(own)) - own.y) ** 2)

    @lazy
    def _apart(self) -> tuple[Array, Array, dict[int, Array]]:
        """Each group's own fit and its squared error, and what searches found for some.

        Each runs downhill from the `pooled` fit. They are then searched, worst first, while that helps.
        """
        curve, count, found = self.curve, len(self.parts), {}
        everywhere = np.tile(self.pooled, (count, 1))
        owns, errors = _descended(Projection(curve, split_waves=False), everywhere, self._stack)
        variances = self._variances(errors)
        odd = variances > _ODD * np.median(variances)
        doubted, order = odd | (errors > _UNEXPLAINED * self._totals), np.argsort(-variances, kind="stable")
        for at in (order[doubted[order]] if can_be_brief(curve, count) else order).tolist():
            found[at], error = self._searched(at, {})
            if error < errors[at] * (1 - BETTER):
                owns[at], errors[at] = found[at], error
            elif count > _FEW and not (curve.waves or odd[at]):
                break
        return owns, errors, found

    def best(self, shared: Flags) -> list[Array]:
        """Values of the curve for each of the parts, equal where they are `shared`. The best come first."""
        owns, errors, _ = self._apart
        if not shared.any():
            return [owns]
        wanted = 1 + (len(owns) <= _FEW)
        starts: list[tuple[float, Array]] = []
        swapped: list[tuple[float, Array]] = []
        for common in self._candidates(shared):
            start = self._sharing(common, shared)
            (swapped if self._is_swapped(start[1], shared) else starts).append(start)
            if len(starts) >= wanted and min(error for error, _ in starts) < _NEARLY_FREE * errors.sum():
                break
        least = min((error for error, _ in starts), default=np.inf)
        starts += [start for start in swapped if start[0] < least - self._chance]
        return [values for _, values in sorted(starts, key=lambda start: start[0])][:wanted]

    @lazy
    def _chance(self) -> float:
        noisy = self._variances(self._apart[1])[self._totals > 0]
        return float(_BEYOND_CHANCE * np.median(noisy)) if len(noisy) else 0.0

    @lazy
    def _clearest(self) -> list[int]:
        """The groups, by the share of their variation that is left. A constant one has none to explain."""
        return list(np.argsort((self._apart[1] + self._chance) / self._totals, kind="stable").tolist())

    def _is_swapped(self, values: Array, shared: Flags) -> bool:
        """Whether the clearest group's curve would by itself be written with other shared values.

        With a Hill slope below 0, Emax is the level at no dose, which inactive drugs share just as well.
        """
        at = self._clearest[0]
        if (values[at] >= 0)[~np.isin(self.curve.names, self.curve.linear)].all():
            return False
        usual = canonical(self.curve, self._stack.of_guesses(at), values[at])
        return not np.allclose(usual[shared], values[at, shared], BETTER, 0)

    def _candidates(self, shared: Flags) -> Iterator[Array]:
        """For the shared values: the median of the groups' own, the pooled fit's, and the clearest groups'.

        A group without a signal, such as an inactive drug, says nothing of them. Nor does one that has slid
        into another form of the same curve, as with a slope below 0 and its two levels swapped.
        """
        owns, errors, found = self._apart
        is_clear = (errors <= _UNEXPLAINED * self._totals) & (self._totals > self._chance)
        same_signs = (owns * self.pooled >= 0) | np.isin(self.curve.names, self.curve.linear)
        if (trusted := is_clear & same_signs.all(axis=1)).any():
            yield np.where(shared, np.median(owns[trusted], axis=0), self.pooled)
        yield self.pooled
        for at in self._clearest[: 1 + (is_clear.sum() > 1)]:
            yield found[at] if at in found else self.search(self.parts[at], {})

    def _sharing(self, common: Array, shared: Flags) -> tuple[float, Array]:
        """The squared error and the values, with the shared ones as in `common`."""
        (owns, apart, _), curve, each = self._apart, self.curve, np.arange(len(self.parts))
        fixed = dict(compress(zip(curve.names, common.tolist(), strict=True), shared))
        held = Projection(curve, [*fixed], False)
        low, high = (np.where(shared, common, ends)[held.places] for ends in (curve.low, curve.high))
        guesses = np.where(shared, common, np.vstack([owns, np.tile(common, (len(each), 1))]))
        values, errors = _descended(held, guesses, self._stack.of_guesses(np.tile(each, 2)), (low, high))
        best = each + len(each) * (errors[len(each) :] < errors[each] * (1 - BETTER))
        values, errors = values[best], errors[best]
        rises = errors - apart
        for at in np.argsort(-rises, kind="stable")[: np.sum(rises > self._chance)].tolist():
            if self._totals[at] - apart[at] < self._chance:  # It is flat: a search would only fit its noise.
                if errors[at] > self._totals[at] + self._chance:
                    part = self.parts[at]
                    values[at] = self.search(replace(part, y=np.full(len(part), part.y.mean())), fixed)
                errors[at] = min(errors[at], self._totals[at])
                continue
            found, error = self._searched(at, fixed)
            if not error - apart[at] < rises[at] / 2:
                break
            values[at], errors[at] = found, error
        return errors.sum(), values


def _descended(
    projection: Projection,
    values: Array,
    stack: Rows,
    bounds: tuple[Array, Array] | None = None,
) -> tuple[Array, Array]:
    guesses = values[:, projection.places]
    if projection.nonlinear:
        guesses, _ = projection.descend(guesses, stack, 10, len(guesses), bounds, rough=True)
    found = projection.completed(guesses, stack)
    found = projection.curve.clipped(np.where(np.isfinite(found), found, values))
    misses = stack.weighted(projection.curve.at(found, stack.inputs, len(stack)) - stack.y)
    return found, np.nan_to_num(np.vecdot(misses, misses), nan=np.inf, posinf=np.inf)
