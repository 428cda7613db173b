"""A formula's Fit: all that any fit has, with the formula, its derived values and what is amiss."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Protocol

import numpy as np

from ..errors import InputError
from ..fit import Fit
from ..formula import Formula, parse
from ..lazy import lazy
from ..numerics.arrays import Array
from ..solvers.search.diagnostics import diagnose, rival, written
from ..solvers.search.rows import Rows
from .formula import FormulaModel
from .named_curves import named_curve
from .specification import Solved


@dataclass(frozen=True, eq=False, repr=False)
class FormulaFit(Fit):
    _: KW_ONLY
    parsed: Formula
    fixed: Mapping[str, float]
    is_minimum: bool
    """False where the search gave up, or the best fit lies at infinity. Then this is not "the best fit"."""
    remarks: Callable[[], tuple[str, ...]]

    @property
    def formula(self) -> str:
        """What the coefficients belong to. It differs from what was typed only if a warning says so."""
        return self.parsed.text

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.remarks()

    @lazy
    @np.errstate(all="ignore")
    def _derivations(self) -> Mapping[str, str]:
        curve = named_curve(self.parsed)
        if curve is None or not curve.suits(self.labels, self.coefficients):
            return {}
        values = dict(zip(self.labels, self.coefficients, strict=True))
        return {
            name: formula
            for name, formula in curve.derived.items()
            if np.isfinite(parse(formula, self.labels).evaluate(values))
        }


class Points(Protocol):
    x: Array
    y: Array
    sigma: Array | None
    absolute: bool
    names: tuple[str, ...]
    group_labels: tuple[object, ...]
    data: Rows


@np.errstate(all="ignore")
def fit_of(points: Points, solved: Solved, searched: Callable[[], Solved] | None = None) -> FormulaFit:
    """A fit that came from a start is compared with the `searched` one when its warnings are read."""
    (solution, loss, spec), data, sigma = solved, points.data, points.sigma
    at, found, group_labels = solution.at, diagnose(solution, data), points.group_labels
    if not np.isfinite(at.sse):
        raise InputError(f"No values were found at which {spec.formula.text} has a value at every point.")
    # Powers of two bring every column of the Jacobian near length 1, and lose no digit.
    scales = np.ldexp(1.0, -np.frexp(np.where(at.lengths > 1e-290, at.lengths, 1))[1])
    values = {**spec.fixed, **dict(zip(spec.free, at.values, strict=True))}
    factor = 1.0 if sigma is None or data.root is None else float(1 / sigma[0] / data.root[0])
    mean = np.average(data.y, weights=None if data.root is None else data.root**2)
    total = 0.0 if data.y.min() == data.y.max() else float(np.linalg.norm(data.weighted(data.y - mean)))

    def remarks() -> tuple[str, ...]:
        said = list(found.warnings)
        if spec.formula.node is not spec.formula.typed:
            said.append(
                f"The formula was rewritten as {spec.formula.text}. "
                "It is the same curve, but measured from 0 "
                "its parameters would be too large or too small for a computer's numbers."
            )
        if searched and loss.quadratic:
            best = searched().solution
            if best.at.sse < at.sse * (1 - 1e-6) - data.rounding:
                said.append(
                    "This is the minimum nearest to the start. Without a start there is a better fit: "
                    f"{written(best.curve, best.at.values, at.values)}."
                )
        elif not found.fault:
            said.append(rival(solution, data))
        return tuple(filter(None, said))

    return FormulaFit(
        FormulaModel(solution.curve, spec.columns(points.x.shape[1]), points.names, scales),
        points.x,
        points.y,
        coefficients=np.array([values[name] for name in spec.labels]),
        working=at.values / scales,
        sse=at.sse * factor * factor,
        triangle=at.triangle * scales * factor,
        rank=found.rank,
        total=total * factor,
        redundant=found.tangled,
        sigma=sigma,
        absolute=points.absolute,
        loss=loss,
        fault=found.fault,
        to_user=np.equal.outer(spec.labels, spec.free) * scales,
        labels=spec.labels,
        group_labels=group_labels,
        parsed=spec.formula,
        fixed=spec.fixed,
        is_minimum=found.is_minimum,
        remarks=cache(remarks),
    )
