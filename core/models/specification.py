"""A formula with all that is known of its parameters beforehand, checked, and how its best fit is found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..formula import Formula, Node
from ..formula.tree import ONE, call
from ..lazy import lazy
from ..losses import Loss
from ..numerics.arrays import Array
from ..solvers.search.best_fit import Solution, followed, refined, searched
from ..solvers.search.diagnostics import listed
from ..solvers.search.irls import reweighted_fit, reweighted_from
from ..solvers.search.multistart import BUDGET
from ..solvers.search.rows import Rows
from .centring import centred_at
from .curve import Curve

Bounds = Mapping[str, tuple[float | None, float | None]]
Start = Mapping[str, float] | ArrayLike
_GROUP = "#group"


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
    offsets: tuple[str, ...] = ()
    """The name of the offset of each group but the first."""
    budget: float = BUDGET

    @lazy
    def labels(self) -> tuple[str, ...]:
        return (*self.formula.parameters, *self.offsets)

    @lazy
    def free(self) -> tuple[str, ...]:
        return tuple(name for name in self.labels if name not in self.fixed)

    def columns(self, count: int) -> dict[str, int]:
        """The column that each input stands for, of `count`. A group's number is in the last."""
        return self.formula.inputs | ({_GROUP: count - 1} if self.offsets else {})

    def _curve(self, node: Node, names: Sequence[str]) -> Curve:
        low, high = np.array([self.bounds.get(name, (-np.inf, np.inf)) for name in names]).T
        return Curve(node, tuple(names), low, high)

    @lazy
    def _bare(self) -> Curve:
        """The formula itself, with the fixed values put in."""
        node = self.formula.node.replaced({name: Node(value) for name, value in self.fixed.items()})
        return self._curve(node, [name for name in self.free if name not in self.offsets])

    @lazy
    def curve(self) -> Curve:
        node = call("log", self._bare.node) if self.logged else self._bare.node
        for group, name in enumerate(self.offsets, 1):
            node = node + Node(name) * (ONE - call("abs", call("sign", Node(_GROUP) - Node(float(group)))))
        return self._bare if node is self._bare.node else self._curve(node, self.free)

    def solve(self, rows: Rows, start: Array | None = None) -> Solved:
        """The minimum downhill from `start` or, without one, the best that the search finds."""
        spec = self
        if start is not None:
            solution = refined(self.curve, rows, start)
        elif self.logged:
            spec, solution = self._through_logarithms(rows)
        else:
            solution = searched(self.curve, rows, self.hints, self.budget)
        loss = self.loss
        if not loss.quadratic and np.isfinite(solution.at.sse):
            solution, loss = reweighted_fit(
                solution, rows, loss, self.hints if start is None else None, self.budget
            )
        return Solved(solution, loss, spec._written(solution.curve))

    @np.errstate(all="ignore")
    def follow(self, rows: Rows, last: Array, hurried: bool) -> Solved:
        """The minimum near `last`, which was the fit to rows much like these."""
        if not self.loss.quadratic:
            return Solved(*reweighted_from(self.curve, rows, last, self.loss, hurried), self)
        solution = followed(self.curve, rows, last, hurried)
        return Solved(solution, self.loss, self._written(solution.curve))

    def _through_logarithms(self, rows: Rows) -> tuple["Specification", Solution]:
        """A logarithm hides which parameters are mere multiples, so a fit of relative misses goes first."""
        y = np.exp(rows.y)
        relative = searched(
            self._bare, Rows(rows.inputs, y, rows.weighted(np.median(y) / y)), self.hints, self.budget / 2
        )
        spec = self._written(relative.curve)
        solution = refined(spec.curve, rows, np.append(relative.at.values, np.zeros(len(self.offsets))))
        if not solution.converged:
            solution = min(
                solution,
                searched(spec.curve, rows, self.hints, self.budget / 2),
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
        values = _by_name(start, self.labels, "start")
        return {
            n: _number(v, f"The start of {n}") for n, v in values.items() if v is not None and n in self.free
        }


def specify(
    formula: Formula, fixed: Mapping[str, float] | None, bounds: Bounds | None, loss: Loss, **more: Any
) -> Specification:
    if not isinstance(loss, Loss):
        raise InputError("The loss must be a value such as Squared() or Huber(delta=2).")
    if not loss.of_residual:
        raise InputError(f"{loss.name} is for a basis. With a formula, choose another loss.")
    names = formula.parameters
    held = {
        name: _number(value, f"The fixed value of {name}")
        for name, value in _by_name(fixed, names, "fixed").items()
    }
    ranges = {
        name: checked_range(name, ends, held.get(name))
        for name, ends in _by_name(bounds, names, "bounds").items()
    }
    held |= {name: low for name, (low, high) in ranges.items() if low == high}
    if len(held) == len(names):
        raise InputError("Every parameter is fixed, so there is nothing to fit. Free one.")
    return Specification(formula, held, ranges, {}, loss, **more)


def _by_name(given: object, names: Sequence[str], what: str) -> Mapping[str, Any]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{what} must be a dictionary, with parameters' names as its keys.")
    for name in given:
        if name not in names:
            raise InputError(f"{what} names {name}, but the formula has only {listed(names)}.")
    return given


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
