"""A joint fit in which some groups do not determine their own parameters, as an inactive drug does not.

The fewest of those are held where the search left them, and all else is fitted again. The ones that stay free
still absorb what their group cannot tell of the shared parameters, so the other groups' intervals hold.
"""

from dataclasses import replace

import numpy as np

from ..budget import Budget, charge
from ..solvers.search.diagnostics import diagnose
from ..solvers.search.polish import ILL_CONDITIONED, Linearised
from .groups import GROUP, Grouped
from .rows import Rows
from .specification import Solved, Specification

_SETTLED = 1e-3
"""The least singular value of a group's own unit columns. Below it, the joint fit crawls."""


def _held(
    spec: Specification, rows: Rows, values: dict[str, float], names: list[str], least: float, budget: Budget
) -> Solved | None:
    """The minimum downhill from `values` with these `names` fixed, if it is a definite one."""
    spec = replace(spec, fixed={**spec.fixed, **{name: values[name] for name in names}})
    charge(2000 + 100 * len(spec.curve.program.operations))  # Each has a formula of its own.
    solved = spec.solve(rows, budget.share(0.1), np.array([values[name] for name in spec.free]))
    at = solved.solution.at
    is_sound = solved.spec is spec and np.isfinite(at.sse) and at.singular_values[-1] > least
    return solved if is_sound and not diagnose(solved.solution, rows).fault else None


def _to_hold(
    spec: Specification, rows: Rows, values: dict[str, float], group: int, budget: Budget
) -> tuple[list[str], dict[str, float]]:
    """Which of this group's own parameters its rows leave open, and the best values of the rest."""
    label = {
        n: copies[group % len(copies)] for n in spec.formula.parameters if (copies := spec.grouped.copies(n))
    }
    own = [name for name, each in label.items() if each != name and each in spec.free]
    values = {name: values[each] for name, each in label.items()}
    fixed = {name: value for name, value in values.items() if name not in own}
    bounds = {name: spec.bounds[each] for name, each in label.items() if each in spec.bounds}
    alone = replace(spec, fixed=fixed, bounds=bounds, hints={}, grouped=Grouped())
    part = rows[np.flatnonzero(rows.inputs[GROUP] == group)]
    part = replace(part, inputs={name: x for name, x in part.inputs.items() if name[0] != GROUP})
    if not (own and len(part)):
        return [label[name] for name in own], {}
    nonlinear = [name for name in own if name not in alone.curve.linear]
    choices = dict.fromkeys(
        [(), *((name,) for name in own if name in nonlinear or name in bounds), (*nonlinear,)]
    )
    for held in choices:
        if len(held) < len(own) and (found := _held(alone, part, values, [*held], _SETTLED, budget)):
            moved = zip(found.spec.free, found.solution.at.values.tolist(), strict=True)
            return [label[name] for name in held], {label[name]: value for name, value in moved}
    return [label[name] for name in own], {}


def without_undetermined(solved: Solved, rows: Rows) -> tuple[Solved, tuple[int, ...]] | None:
    """The new fit and those groups, if the fault is theirs alone. What is held lies between equal bounds."""
    solution, _, spec = solved
    values = {**spec.fixed, **dict(zip(spec.free, solution.at.values.tolist(), strict=True))}
    each, budget = [], Budget.of("search")
    for group in range(len(spec.grouped.labels)):
        if not budget.left:
            return None
        names, better = _to_hold(spec, rows, values, group, budget)
        each.append(names)
        values |= better
    held = [name for names in each for name in names]
    if all(each) or not (rest := _held(spec, rows, values, held, ILL_CONDITIONED, budget)):
        return None
    free, at = ~np.isin(spec.free, held), rest.solution.at
    every, triangle, target = solution.at.values.copy(), np.zeros((len(free), len(free))), np.zeros(len(free))
    every[free], triangle[np.ix_(free, free)], target[free] = at.values, at.triangle, at.target
    low, high = (np.where(free, ends, every) for ends in (solution.curve.low, solution.curve.high))
    solution = solution._replace(
        curve=replace(solution.curve, low=low, high=high), at=Linearised(every, at.sse, triangle, target)
    )
    return Solved(solution, rest.loss, spec), tuple(group for group, names in enumerate(each) if names)
