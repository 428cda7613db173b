"""A formula with all that is known of its parameters beforehand, checked, and how its best fit is found."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..budget import Budget
from ..data import Data
from ..errors import InputError
from ..formula import Formula, Node
from ..formula.tree import call
from ..lazy import lazy
from ..losses import Loss, Squared
from ..numerics.arrays import Array
from ..objectives.on_mean import on_mean
from ..solvers.search.best_fit import Solution, followed, polished, pool_of, refined, searched
from ..solvers.search.by_group import GroupStarts, can_be_brief
from ..solvers.search.diagnostics import listed
from ..solvers.search.irls import reweighted_fit, reweighted_from
from ..solvers.search.multistart import SKETCH_ROWS
from ..solvers.search.peak_finding import peak_starts
from ..solvers.search.polish import QUICK_ROWS
from .centring import centred_at, rescaled
from .curve import Curve
from .groups import GROUP, Grouped, GroupedCurve
from .peaks import Peaks, peaks_of
from .rows import Rows

Bounds = Mapping[str, tuple[float | None, float | None]]
Start = Mapping[str, float] | ArrayLike
_MOST_SEPARATE_GROUPS = 24
_BRIEF = 0.004
"""The share of the budget for a search of a round or two."""
_RUNNING_OFF = 1e-4
"""The least singular value of a fit's unit columns. Below it, parameters may be on their way to infinity."""


class Solved(NamedTuple):
    solution: Solution
    loss: Loss
    """With its settings filled in."""
    spec: "Specification"
    """The one given or, if the parameters would not fit in doubles, one with its formula centred."""


@dataclass(frozen=True, eq=False)
class Specification:
    formula: Formula
    fixed: Mapping[str, float]
    bounds: Mapping[str, tuple[float, float]]
    hints: Mapping[str, float]
    loss: Loss
    logged: bool = False
    """Whether y is a logarithm, which the formula's logarithm is to fit."""
    grouped: Grouped = Grouped()  # noqa: RUF009 (frozen)

    @lazy
    def labels(self) -> tuple[str, ...]:
        return self.grouped.parameters(self.formula.parameters)

    @lazy
    def free(self) -> tuple[str, ...]:
        return tuple(name for name in self.labels if name not in self.fixed)

    def _curve(self, node: Node, names: Sequence[str]) -> Curve:
        node = node.replaced({name: Node(value) for name, value in self.fixed.items()})
        names = [name for name in names if name not in self.fixed]
        low, high = np.array([self.bounds.get(name, (-np.inf, np.inf)) for name in names]).T
        return Curve(node, tuple(names), low, high)

    @lazy
    def _bare(self) -> Curve:
        """The formula itself, with the fixed values put in."""
        return self._curve(self.formula.node, self.formula.parameters)

    @lazy
    def curve(self) -> Curve:
        own = call("log", self.formula.node) if self.logged else self.formula.node
        if (node := self.grouped.wrapped(own)) is self.formula.node:
            return self._bare
        whole = self._curve(node, self.labels)
        if not self.grouped.separate:
            return whole
        one, among = self._curve(own, self.formula.parameters), [*self.free, *self.fixed]
        places = np.broadcast_arrays(*([*map(among.index, self.grouped.copies(name))] for name in one.names))
        constants = np.array([*self.fixed.values()])
        return GroupedCurve(
            whole.node,
            whole.names,
            whole.low,
            whole.high,
            own=one,
            places=np.array(places).T,
            constants=constants,
        )

    def solve(self, rows: Rows, budget: Budget, start: Array | None = None) -> Solved:
        """The minimum downhill from `start` or, without one, the best that the search finds."""
        if start is None and (released := self._released(rows)):
            return self._limited(released.solve(rows, budget), rows, budget)
        return self._solve(rows, budget, start)

    def _released(self, rows: Rows) -> "Specification | None":
        """This without its limits on the multiples that centring would change, if it has any."""
        if not (self.fixed or self.bounds):
            return None
        changed = rescaled(self.formula.node, self.formula.parameters, rows)
        changed |= {copy for name in changed for copy in self.grouped.copies(name)}
        fixed = {name: value for name, value in self.fixed.items() if name not in changed or value == 0}
        bounds = {
            name: ends
            for name, ends in self.bounds.items()
            if name not in changed or {*ends} <= {-np.inf, 0, np.inf}
        }
        return (
            None
            if (fixed, bounds) == (self.fixed, self.bounds)
            else replace(self, fixed=fixed, bounds=bounds)
        )

    def _limited(self, free: Solved, rows: Rows, budget: Budget) -> Solved:
        """A limit applies to the parameter as the `free` fit shows it, centred or not."""
        spec = self if free.spec.formula is self.formula else replace(self, formula=free.spec.formula)
        if spec.free == free.spec.free and spec.curve.holds(free.solution.at.values):
            return Solved(free.solution._replace(curve=spec.curve), free.loss, spec)
        return spec._solve(rows, budget, None)

    def _solve(self, rows: Rows, budget: Budget, start: Array | None) -> Solved:
        spec, loss, hints = self, self.loss, self.hints if start is None else None
        if start is not None:
            solution = refined(self.curve, rows, start, budget)
        elif self.grouped.separate:
            (spec, solution), hints = self._by_groups(rows, budget), None
        elif self.logged:
            spec, solution = self._through_logarithms(rows, budget)
        elif peaks := peaks_of(self.formula):
            solution, hints = self._of_peaks(peaks, rows, budget), None
        else:
            solution = searched(self.curve, rows, self.hints, budget)
        if not loss.least_squares and np.isfinite(solution.at.sse):
            solution, loss = reweighted_fit(solution, rows, loss, hints, budget)
        return Solved(solution, loss, spec._written(solution.curve))

    @np.errstate(all="ignore")
    def follow(self, rows: Rows, last: Array, hurried: bool, budget: Budget) -> Solved:
        """The minimum near `last`, which was the fit to rows much like these."""
        if not self.loss.least_squares:
            return Solved(*reweighted_from(self.curve, rows, last, self.loss, budget, hurried), self)
        solution = followed(self.curve, rows, last, hurried, budget)
        return Solved(solution, self.loss, self._written(solution.curve))

    def one_sided(self, curve: Curve, values: Array) -> Curve:
        """A Voigt peak has a corner at gamma = 0, and is the same beyond. As a bound, it stalls no step."""
        if not ((peaks := peaks_of(self.formula)) and peaks.shape == "voigt"):
            return curve
        stems = np.array([name.partition("[")[0] for name in curve.names])
        side = np.sign(values) * np.isin(stems, peaks.widths)
        least = np.minimum(
            np.abs(values), 1e-9 * np.abs(values[np.isin(stems, ["sigma", *peaks.widths])]).max(initial=0)
        )
        low = np.where(side > 0, np.maximum(curve.low, least), curve.low)
        return replace(curve, low=low, high=np.where(side < 0, np.minimum(curve.high, -least), curve.high))

    def _of_peaks(self, peaks: Peaks, rows: Rows, budget: Budget) -> Solution:
        """What is known beforehand, other than where peaks begin, is left to the search for any formula."""
        curve = self.curve
        starts = peak_starts(peaks, pool_of(curve, rows), self.hints, budget.share())
        if not (self.fixed or curve.is_bounded or self.hints.keys() - {*peaks.places}):
            start = np.nan_to_num(curve.hinted(starts))
            found = polished(self.one_sided(curve, start), rows, start, budget)._replace(curve=curve)
            if np.isfinite(found.at.sse) and not self.grouped.offset_names:
                return found
        return searched(curve, rows, {**starts, **self.hints}, budget.share())

    @np.errstate(all="ignore")
    def _by_groups(self, rows: Rows, budget: Budget) -> tuple["Specification", Solution]:
        """With separate parameters. The joint fit starts from the pooled fit, and from each group's own."""
        plain = replace(rows, inputs={name: x for name, x in rows.inputs.items() if name[0] != GROUP})
        brief = can_be_brief(self._bare, len(self.grouped.labels))
        some, share = (
            (plain.in_order().thinned(SKETCH_ROWS // 2), _BRIEF)
            if brief
            else (plain.thinned(QUICK_ROWS), 0.5)
        )
        together = replace(self, loss=Squared(), grouped=Grouped()).solve(some, budget.share(share))
        one, pooled, present = together.spec, together.solution.at.values, np.unique(rows.inputs[GROUP])

        def search(part: Rows, fixed: Mapping[str, float]) -> Array:
            own = replace(one, fixed={**one.fixed, **fixed}) if fixed else one
            values, share = dict(zip(one.free, pooled, strict=True)), _BRIEF if fixed else 1 / len(present)
            with suppress(InputError):
                if (found := own.solve(part.thinned(QUICK_ROWS), budget.share(share))).spec is own:
                    values |= zip(own.free, found.solution.at.values, strict=True)
            return one.curve.hinted({**values, **fixed})

        parts = [plain[np.flatnonzero(rows.inputs[GROUP] == at)] for at in present]
        if brief and together.solution.at.singular_values[-1] < _RUNNING_OFF:  # No group would come back.
            pooled = search(max(parts, key=lambda part: part.y.std()), {})
        shared, spec = ~np.isin(one.free, self.grouped.separate), replace(self, formula=one.formula)
        starts = []
        for owns in GroupStarts(one.curve, parts, pooled, search).best(shared):
            table = np.tile(owns[0], (len(self.grouped.labels), 1))
            table[present.astype(np.intp)] = owns
            pairs = (
                zip(self.grouped.copies(n), each, strict=False)
                for n, each in zip(one.free, table.T, strict=True)
            )
            starts.append(spec.curve.hinted({name: value for each in pairs for name, value in each}))
        if self.hints:
            starts.append(np.where(np.isnan(hinted := spec.curve.hinted(self.hints)), starts[0], hinted))
        fits = [
            polished(spec.curve, rows, each, budget)
            for at, each in enumerate(starts)
            if not at or len(rows) <= QUICK_ROWS or budget.share().covers(budget.total)
        ]
        return spec, min(fits, key=lambda fit: fit.at.sse)

    def _through_logarithms(self, rows: Rows, budget: Budget) -> tuple["Specification", Solution]:
        """A logarithm hides which parameters are mere multiples, so a fit of relative misses goes first."""
        y = np.exp(rows.y)
        relative = searched(
            self._bare, Rows(rows.inputs, y, rows.weighted(np.median(y) / y)), self.hints, budget.share(0.5)
        )
        spec = self._written(relative.curve)
        solution = refined(
            spec.curve, rows, np.append(relative.at.values, np.zeros(len(self.grouped.offset_names))), budget
        )
        if not solution.converged:
            solution = min(
                solution,
                searched(spec.curve, rows, self.hints, budget.share(0.5)),
                key=lambda found: found.at.sse,
            )
        return spec, solution._replace(exhausted=relative.exhausted)

    def _written(self, curve: Curve) -> "Specification":
        """This spec with its formula centred as `curve` is."""
        if not curve.origins:
            return self
        node = centred_at(self.formula.node, self._bare.names, curve.origins)
        return replace(self, formula=replace(self.formula, node=node, text=node.as_text()))

    def started(self, start: Start | None) -> dict[str, float]:
        """A caller's start by name. It may list all the parameters in order, or only the free ones."""
        if start is not None and not isinstance(start, Mapping):
            given = np.atleast_1d(np.asarray(start, dtype=object))
            if given.ndim != 1 or len(given) not in (len(self.labels), len(self.free)):
                raise InputError(f"The start needs a value for each of {listed(self.labels)}, in that order.")
            start = dict(
                zip(self.labels if len(given) == len(self.labels) else self.free, given, strict=True)
            )
        values = _by_name(start, self.formula, self.grouped, "start").items()
        return {
            n: _number(v, f"The start of {n}") for n, v in values if v is not None and n not in self.fixed
        }


def specify(
    formula: Formula,
    data: Data,
    loss: Loss,
    fixed: Mapping[str, float] | None = None,
    bounds: Bounds | None = None,
    start: Start | None = None,
    shared: Sequence[str] | None = None,
) -> Specification:
    """With groups, parameters that are not `shared` are separate. If it is None, the groups get offsets."""
    grouped = _grouped(formula, data, shared)
    held = {
        name: _number(value, f"The fixed value of {name}")
        for name, value in _by_name(fixed, formula, grouped, "fixed").items()
    }
    ranges = {
        name: checked_range(name, ends, held.get(name))
        for name, ends in _by_name(bounds, formula, grouped, "bounds").items()
    }
    held |= {name: low for name, (low, high) in ranges.items() if low == high}
    # A parameter that is fixed in every group has just the one value.
    grouped = replace(grouped, separate=tuple(name for name in grouped.separate if name not in held))
    labels = grouped.parameters(formula.parameters)
    held = {name: value for name, value in held.items() if name in labels}
    if held.keys() >= {*labels} - {*grouped.offset_names}:
        raise InputError("Every parameter is fixed, so there is nothing to fit. Free one.")
    spec = Specification(formula, held, ranges, {}, on_mean(loss), data.logged, grouped)
    return replace(spec, hints=spec.started(start))


def _grouped(formula: Formula, data: Data, shared: Sequence[str] | None) -> Grouped:
    if shared is None:
        return Grouped(data.names[-1], data.group_labels, offsets=True)
    if not data.group_labels:
        raise InputError("shared says which parameters the groups have in common, so it needs groups too.")
    if len(data.group_labels) > _MOST_SEPARATE_GROUPS:
        count, most = len(data.group_labels), _MOST_SEPARATE_GROUPS
        raise InputError(f"There are {count} groups; with separate parameters the limit is {most}.")
    if not isinstance(shared, Iterable):
        raise InputError("shared must be a list of parameters' names.")
    names = _by_name(
        dict.fromkeys([shared] if isinstance(shared, str) else shared), formula, Grouped(), "shared"
    )
    separate = tuple(name for name in formula.parameters if name not in names)
    return Grouped(data.names[-1], data.group_labels, separate)


def _by_name(given: object, formula: Formula, grouped: Grouped, what: str) -> dict[str, Any]:
    """What is given for a separate parameter goes for each group that has no entry of its own."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{what} must be a dictionary, with parameters' names as its keys.")
    labels = grouped.parameters(formula.parameters)
    for name in given:
        if name not in (*labels, *formula.parameters):
            raise InputError(f"{what} names {name}, but the formula has only {listed(labels)}.")
    return {copy: value for name, value in given.items() for copy in grouped.copies(name)} | dict(given)


def _number(value: Any, what: str, infinite: bool = False) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = np.nan
    if np.isnan(number) or (np.isinf(number) and not infinite):
        raise InputError(f"{what} must be a number.")
    return number


def checked_range(name: str, ends: Any, fixed: float | None) -> tuple[float, float]:
    if not isinstance(ends, Sequence | np.ndarray) or len(ends) != 2:
        raise InputError(f"The bounds of {name} must be a pair (low, high), with None for no bound.")
    low, high = (
        side * np.inf if end is None else _number(end, f"A bound of {name}", infinite=True)
        for side, end in zip((-1, 1), ends, strict=True)
    )
    if low > high or low == np.inf or high == -np.inf:
        raise InputError(f"The lower bound of {name} is above its upper bound.")
    if fixed is not None and not low <= fixed <= high:
        raise InputError(f"{name} cannot be fixed at {fixed:g}, which is outside its bounds.")
    return low, high
