"""A formula's Fit: all that any fit has, with the formula, its derived values and what is amiss."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial

import numpy as np

from ..data import Data
from ..errors import InputError
from ..fit import Fit
from ..formula import Formula, parse
from ..lazy import lazy
from ..losses import Loss
from ..numerics.arrays import Array, triangle_of
from ..solvers.search.best_fit import Solution
from ..solvers.search.diagnostics import Diagnostics, diagnose, listed, misfit, rival, rivals, written
from ..solvers.search.polish import Linearised
from .formula import FormulaModel
from .named_curves import named_curve
from .rows import Rows
from .specification import Solved
from .undetermined import without_undetermined

_RIGID = 1e8
"""The information on a weight that is held, where the others have about 1."""


@dataclass(frozen=True, eq=False, repr=False)
class FormulaFit(Fit):
    _: KW_ONLY
    parsed: Formula
    fixed: Mapping[str, float]
    is_minimum: bool
    """False where the search gave up, or the best fit lies at infinity. Then this is not "the best fit"."""
    remarks: Callable[[], tuple[str, ...]]
    rivals: Callable[[float, float], list[Linearised]]
    """Other minima of the search, for a variance of the noise and a number of those."""

    @property
    def formula(self) -> str:
        """What the coefficients belong to. It differs from what was typed only if a warning says so."""
        return self.parsed.text

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.remarks(), *super().warnings

    @lazy
    def _information(self) -> Array:
        information, limits = self.loss.noise.information(self), self.model.limits
        if not self.undetermined or limits is None:
            return information
        held = limits[0] == limits[1]
        rigid = np.diag(held * _RIGID * np.abs(information * ~held).max())
        return triangle_of(np.vstack([information * ~held, rigid]))

    def _other_minima(self, below: float) -> list[tuple[Array, float]]:
        if self.undetermined:
            return []
        variance, sse = (self._scatter * self.data.unit) ** 2, self.sse * self.data.unit**2
        return [
            (self.model.weights(other.values), max(other.sse - sse, 0) / variance)
            for other in self.rivals(variance, below)
        ]

    def _labels_in(self, group: object) -> dict[str, str]:
        return {name: name if name in self.labels else f"{name}[{group}]" for name in self.parsed.parameters}

    def values_in(self, group: object = None) -> dict[str, float]:
        """The formula's own parameters, as they are in this group."""
        return {
            name: self.coefficients[self.labels.index(own)] for name, own in self._labels_in(group).items()
        }

    @lazy
    @np.errstate(all="ignore")
    def _derivations(self) -> Mapping[str, str]:
        """One that uses a separate parameter is given for each group, as "Half-life[treated]"."""
        curve, found = named_curve(self.parsed), {}
        for group in self.group_labels or [None]:
            own, plain = self._labels_in(group), self.values_in(group)
            is_lost = group in self.undetermined
            if curve and (is_lost or curve.suits(list(plain), np.array([*plain.values()]))):
                for name, formula in curve.derived.items():
                    if is_lost or np.isfinite(parse(formula, tuple(plain)).evaluate(plain)):
                        text = "".join(own.get(word, word) for word in re.split(r"(\w+)", formula))
                        found[name if text == formula else f"{name}[{group}]"] = text
        return found


@np.errstate(all="ignore")
def fit_of(
    data: Data,
    rows: Rows,
    solved: Solved,
    searched: Callable[[], Solved] | None = None,
) -> FormulaFit:
    """A fit that came from a start is compared with the `searched` one when its warnings are read."""
    solution, loss, spec = solved
    at, found = solution.at, diagnose(solution, rows)
    if not np.isfinite(at.sse):
        raise InputError(f"No values were found at which {spec.formula.text} has a value at every point.")
    lost: tuple[object, ...] = ()
    only_bounded = found.is_minimum and found.rank == len(at.values)
    if found.fault and spec.grouped.separate and (rest := without_undetermined(solved, rows)):
        solution, loss, _ = rest[0]
        at, lost = solution.at, tuple(data.group_labels[group] for group in rest[1])
        warnings = found.warnings if only_bounded or not lost else (_not_determined(lost),)
        found = Diagnostics(len(at.values), warnings=warnings if lost else ())
    # Powers of two bring every column of the Jacobian near length 1, and lose no digit.
    scales = np.ldexp(1.0, -np.frexp(np.where(at.lengths > 1e-290, at.lengths, 1))[1])
    values = {**spec.fixed, **dict(zip(spec.free, at.values, strict=True))}
    mean = np.average(data.y, weights=None if rows.root is None else rows.root**2)
    total = 0.0 if data.y.min() == data.y.max() else float(np.linalg.norm(rows.weighted(data.y - mean)))
    edge = _edge_of_range(solution, rows, loss) if loss.link and not found.fault else ""

    def remarks() -> tuple[str, ...]:
        said = [*found.warnings, edge and f"At the best fit, {edge}, and the points pull further than that."]
        if spec.formula.node is not spec.formula.typed:
            said.append(
                f"The formula was rewritten as {spec.formula.text}. "
                "It is the same curve, but measured from 0 "
                "its parameters would be too large or too small for a computer's numbers."
            )
        if searched and loss.least_squares:
            best = searched().solution
            if best.at.sse < at.sse * (1 - 1e-6) - rows.rounding:
                said.append(
                    "This is the minimum nearest to the start. Without a start there is a better fit: "
                    f"{written(best.curve, best.at.values, at.values)}."
                )
        elif not (found.fault or lost):
            said.append(rival(solution, rows))
        return tuple(filter(None, [*said, misfit(solution, rows)]))

    return FormulaFit(
        FormulaModel(spec.one_sided(solution.curve, at.values), spec.formula.inputs, data, scales),
        data,
        coefficients=np.array([values[name] for name in spec.labels]),
        working=at.values / scales,
        sse=np.nan if loss.gives_probability else at.sse / data.unit / data.unit,
        triangle=at.triangle * scales / data.unit,
        rank=found.rank,
        total=total / data.unit,
        redundant=found.redundant,
        loss=loss,
        fault=found.fault or edge,
        to_user=np.equal.outer(spec.labels, spec.free) * scales,
        labels=spec.labels,
        undetermined=lost,
        only_bounded=only_bounded,
        parsed=spec.formula,
        fixed=spec.fixed,
        is_minimum=found.is_minimum,
        remarks=cache(remarks),
        rivals=cache(partial(rivals, solution, rows)),
    )


def _not_determined(groups: tuple[object, ...]) -> str:
    are, their = ("is", "its") if len(groups) == 1 else ("are", "their")
    return (
        f"{listed([str(group) for group in groups])} {are} not determined: {their} points do not settle "
        f"{their} own parameters, as with a drug that has no effect. The other values and intervals hold."
    )


def _edge_of_range(solution: Solution, rows: Rows, loss: Loss) -> str:
    """A clause, if the curve is held back by a row at which it is the least or most that y can be."""
    curve, at = solution.curve, solution.at
    means = curve.over(at.values, rows)
    pulling = np.abs(loss.slope(means, rows.y)) > 0.5
    for row in np.flatnonzero(pulling & (np.abs(means - rows.y) < 1e-6 * rows.y.mean()))[:50].tolist():
        if (np.abs(curve.over(at.values, rows[row : row + 1], slopes=True)[:, 0]) > 1e-3 * at.lengths).any():
            return f"the curve reaches {rows.y[row]:g} at {rows.place(row)}"
    return ""
