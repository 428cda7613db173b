"""What is amiss with a formula's fit, in plain words: parameters that the data cannot tell apart, a best fit
at infinity or on a bound, a search that gave up, and another fit that is nearly as good."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...models.curve import Curve
from ...models.rows import Rows
from ...numerics.arrays import Array, Flags, finite, length
from .best_fit import Solution, pool_of
from .canonical import canonical
from .guesses import draw
from .polish import ILL_CONDITIONED, Linearised, held_by_bounds, linearise, polish
from .projection import Projection
from .residuals import structure

_DEPENDENT = 1e-11
"""A singular value of the Jacobian's unit columns below this is 0: the parameters are not determined."""
_NO_EFFECT = 1e-6
"""A parameter has no effect if doubling it moves the curve by less than this share of the spread of y."""
_SOME_EFFECT = 1e-4
"""It matters elsewhere if a usual value of it moves the curve by this share."""
_TAKES_PART = 1e-4
"""A parameter is redundant if it has this much of a unit step that changes nothing."""
_RUNAWAY = 1e3
"""A parameter at so many times its usual size, and still moving, is on its way to infinity."""
_NEARLY = 6
"""A fit whose squared error is within this many variances of the best lies in its 95% region, or near."""
_UNPOLISHED, _SAMPLED = 1.05, 1.01
"""How many times too high a squared error may be before a rival is polished, and on a sample of the rows."""


class Diagnostics(NamedTuple):
    rank: int
    redundant: tuple[str, ...] = ()
    fault: str = ""
    """Why standard errors do not hold, as a clause."""
    warnings: tuple[str, ...] = ()
    is_minimum: bool = True
    """False if the error is still falling where the search stopped."""


def listed(names: Sequence[str], joined_by: str = "and") -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {joined_by} {names[-1]}"


def written(curve: Curve, values: Array, beside: Array) -> str:
    """With as many digits as it takes to tell `values` from those `beside` them."""
    digits = np.clip(finite(np.log10(np.abs(values / (values - beside)))) + 2, 4, 12).astype(int)
    return ", ".join(f"{n} = {v:.{d}g}" for n, v, d in zip(curve.names, values, digits, strict=True))


@np.errstate(all="ignore")
def diagnose(solution: Solution, rows: Rows) -> Diagnostics:
    curve, at = solution.curve, solution.at
    size, held = len(at.values), held_by_bounds(curve, at)

    def names(chosen: Flags) -> list[str]:
        return [name for name, is_chosen in zip(curve.names, chosen, strict=True) if is_chosen]

    found = Diagnostics(size)
    # A linear parameter may well be 0 at the best fit. That says nothing against it.
    nonlinear = ~np.isin(curve.names, curve.linear)
    negligible = np.abs(at.values) * at.lengths < _NO_EFFECT * rows.spread
    inert = nonlinear & negligible
    if not solution.converged or at.singular_values[-1] < ILL_CONDITIONED or inert.any():
        some = pool_of(curve, rows).sketched(max(128, 8 * size))
        usual = _usual_values(curve, some, at.values)
        typical = np.median(np.abs(usual), axis=0)
        # Some formulas, such as a*b*x, are redundant whatever their parameters' values.
        structural = all(
            linearise(curve, some, values).singular_values[-1] < _DEPENDENT for values in usual[:6]
        )
        inert &= (typical * at.lengths < _NO_EFFECT * rows.spread) & ~held
        _, sizes, ways = np.linalg.svd(at.unit_triangle * ~inert)
        rank = int(np.sum(sizes > _DEPENDENT))
        redundant = names(length(ways[rank:], axis=0) > _TAKES_PART)
        huge = (nonlinear | ~negligible) & (np.abs(at.values) > _RUNAWAY * typical)
        huge &= not solution.converged or (rank < size and not structural)
        faded = inert & (not structural and not held.any())
        if faded.any():
            faded[faded] = _matter_elsewhere(curve, some, at.values, usual, faded)
        jumps = {each.name for each in curve.breakpoints} & {*names(at.lengths == 0)}
        if off := names(huge) or names(faded):
            how = "without limit" if huge.any() else "to where it no longer changes the curve"
            warning = (
                f"The best fit lies at infinity: the error keeps falling as {listed(off)} "
                f"run{'s' * (len(off) == 1)} off {how}. These values are only a stop on the way. "
                "Fix or bound a parameter, or try a simpler formula."
            )
            found = Diagnostics(rank, (), "the best fit lies at infinity", (warning,), is_minimum=False)
        elif redundant and jumps >= {*redundant}:
            fault = f"{listed(redundant)} can lie anywhere between two neighbouring points"
            warning = (
                f"At a jump, {fault}. Fix {'it' if len(redundant) == 1 else 'them'} to get the other errors."
            )
            found = Diagnostics(rank, tuple(redundant), fault, (warning,))
        elif rank < size:
            what = (
                f"tell {listed(redundant)} apart" if len(redundant) > 1 else f"determine {listed(redundant)}"
            )
            cure = (
                "Add points, or fix a parameter." if len(rows) < size else "Fix a parameter, or take one out."
            )
            warning = f"The data cannot {what}: other values give the very same fit. {cure}"
            found = Diagnostics(rank, tuple(redundant), f"the data cannot {what}", (warning,))
    if found.is_minimum and (not solution.converged or solution.exhausted):
        warning = (
            "The search gave up while the error was still falling, so a better fit may exist. "
            "Give a start, or fix or bound a parameter."
        )
        fault = found.fault or ("" if solution.converged else "the search gave up")
        found = found._replace(fault=fault, warnings=(*found.warnings, warning), is_minimum=False)
    if on_bound := names(held):
        lie = f"{listed(on_bound)} {'lies on its bound' if len(on_bound) == 1 else 'lie on their bounds'}"
        warning = f"At the best fit, {lie}. The points pull further than that."
        found = found._replace(fault=found.fault or lie, warnings=(*found.warnings, warning))
    return found


def _usual_values(curve: Curve, rows: Rows, otherwise: Array) -> Array:
    """Parameters of the sizes that these rows suggest, each set fitted as far as its multiples go."""
    projection, rng = Projection(curve), np.random.default_rng(0)
    guesses = np.zeros((1, 0))
    if projection.nonlinear:
        guesses = draw(
            projection, rows, 48, rng, rows.y, lambda _wave, _input, count: rng.uniform(0.5, 5, count), {}
        )
    values = projection.completed(guesses, rows)
    values = values[np.isfinite(values).all(axis=1)]
    return values if len(values) else otherwise[None]


def _matter_elsewhere(curve: Curve, rows: Rows, values: Array, usual: Array, asked: Flags) -> Flags:
    """For each parameter that is `asked` about, whether some usual value of it would change the curve."""
    moved = np.where(np.eye(len(values), dtype=bool)[asked, None], usual, values)
    change = curve.at(moved, rows.inputs, len(rows)) - curve.at(values, rows.inputs, len(rows))
    return np.asarray(np.median(length(rows.weighted(finite(change))), axis=1) > _SOME_EFFECT * rows.spread)


@np.errstate(all="ignore")
def misfit(solution: Solution, rows: Rows) -> str:
    """A sentence on plain structure in the residuals of all the rows. Empty without any."""
    where = structure(rows, solution.curve.over(solution.at.values, rows))
    return where and (
        f"The misses form a pattern {where}, so they are not just noise. "
        "The formula may not suit these points, or a start may lead to a better fit."
    )


@np.errstate(all="ignore")
def rivals(solution: Solution, rows: Rows, variance: float, within: float = _NEARLY) -> list[Linearised]:
    """Other minima, whose curves differ and whose squared errors are `within` so many variances."""
    curve, best, found = solution.curve, solution.at, []
    if not (variance >= 0 and len(solution.others)):
        return []
    some = pool_of(curve, rows)
    own = polish(curve, some, best.values, 5).at.sse if len(some) < len(rows) else best.sse
    seen = [curve.residuals(best.values, some)]
    # Where a start chose a negative width or frequency, a rival is written so too.
    free = np.isin(curve.names, [*curve.linear, *(phase.name for phase in curve.phases)])
    signs = np.where((best.values < 0) & ~free, best.values, np.nan)
    for values in solution.others[:3]:
        if not linearise(curve, some, values).sse < _UNPOLISHED * own + 3 * within * variance:
            continue
        other, converged = polish(curve, some, values, 20)
        if len(some) < len(rows) and other.sse < _SAMPLED * own:
            other, converged = polish(curve, rows, other.values, 4)
        elif len(some) < len(rows):
            continue
        residuals = curve.residuals(other.values, some)
        is_new = length(residuals - seen).min() ** 2 > 0.5 * variance + (_NO_EFFECT * rows.spread) ** 2
        # A valley that only levels off on its way to infinity is no minimum.
        converged &= other.singular_values[-1] > ILL_CONDITIONED
        if converged and is_new and other.sse < best.sse + within * variance:
            found.append(other._replace(values=canonical(curve, some, other.values, signs)))
            seen.append(residuals)
    return found


def rival(solution: Solution, rows: Rows) -> str:
    """A sentence on the first of the `rivals`. Empty without one."""
    best, freedom = solution.at, len(rows) - len(solution.at.values)
    if freedom < 1 or not (others := rivals(solution, rows, best.sse / freedom)):
        return ""
    return (
        f"Another fit is nearly as good: {written(solution.curve, others[0].values, best.values)}, with a "
        f"squared error {100 * max(others[0].sse / best.sse - 1, 0):.2g}% higher. "
        "These points can hardly choose between the two."
    )
