"""What is amiss with a formula's fit, in plain words: parameters that the data cannot tell apart, a best fit
at infinity or on a bound, a search that gave up, and another fit that is nearly as good."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...formula.structure import linear_parameters
from ...models.curve import Curve
from ...numerics.arrays import Array, Flags, finite, length
from .best_fit import Solution, pool_of
from .canonical import canonical
from .guesses import draw
from .polish import held_by_bounds, linearise, polish
from .projection import Projection
from .rows import Rows

_DEPENDENT = 1e-11
_DOUBTFUL = 1e-5
"""A fit whose unit columns have no singular value below this needs no closer look."""
_NEARLY = 6
"""A fit whose squared error is within this many variances of the best lies in its 95% region, or near."""


class Diagnostics(NamedTuple):
    rank: int
    tangled: tuple[str, ...] = ()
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

    found, sizes = Diagnostics(size), at.singular_values
    numb = np.abs(at.values) * at.lengths < 1e-6 * rows.spread
    if not solution.converged or sizes[-1] < _DOUBTFUL or numb.any():
        some = pool_of(curve, rows).sketched(128)
        usual = _usual_values(curve, some, at.values)
        typical = np.median(np.abs(usual), axis=0)
        by_design = all(
            linearise(curve, some, values).singular_values[-1] < _DEPENDENT for values in usual[:6]
        )
        numb &= (typical * at.lengths < 1e-6 * rows.spread) & ~held
        if by_design:  # Of two multiples that do the same job, as in b + c, one is left at 0.
            numb &= ~np.isin(curve.names, linear_parameters(curve.node, curve.names))
        _, sizes, ways = np.linalg.svd(at.unit_triangle * ~numb)
        rank = int(np.sum(sizes > _DEPENDENT))
        tangled = names(length(ways[rank:], axis=0) > 1e-4)
        huge = (np.abs(at.values) > 1e3 * typical) & (
            not solution.converged or (rank < size and not by_design)
        )
        faded = numb & _matter_elsewhere(curve, some, at.values, usual) & (not by_design)
        if huge.any() or (faded.any() and not held.any()):
            off = listed(names(huge if huge.any() else faded))
            verb = "runs" if (huge if huge.any() else faded).sum() == 1 else "run"
            how = "without limit" if huge.any() else "to where it no longer changes the curve"
            found = Diagnostics(rank, (), "the best fit lies at infinity", is_minimum=False)
            found = found._replace(
                warnings=(
                    f"The best fit lies at infinity: the error keeps falling as {off} {verb} off {how}. "
                    "These values are only a stop on the way. "
                    "Fix or bound a parameter, or try a simpler formula.",
                )
            )
        elif rank < size:
            what = f"tell {listed(tangled)} apart" if len(tangled) > 1 else f"determine {listed(tangled)}"
            cure = (
                "Add points, or fix a parameter." if len(rows) < size else "Fix a parameter, or take one out."
            )
            warning = f"The data cannot {what}: other values give the very same fit. {cure}"
            found = Diagnostics(rank, tuple(tangled), f"the data cannot {what}", (warning,))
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
        guesses = draw(projection, rows, 48, rng, rows.y, lambda _, count: rng.uniform(0.5, 5, count), {})
    values = projection.completed(guesses, rows)
    values = values[np.isfinite(values).all(axis=1)]
    return values if len(values) else otherwise[None]


def _matter_elsewhere(curve: Curve, rows: Rows, values: Array, usual: Array) -> Flags:
    """For each parameter, whether some usual value of it would change the curve."""
    moved = np.where(np.eye(len(values), dtype=bool)[:, None], usual, values)
    change = curve.at(moved, rows.inputs, len(rows)) - curve.at(values, rows.inputs, len(rows))
    return np.asarray(np.median(length(rows.weighted(finite(change))), axis=1) > 1e-4 * rows.spread)


@np.errstate(all="ignore")
def rival(solution: Solution, rows: Rows) -> str:
    """A sentence on another minimum that is nearly as good and is not the same curve. Empty without one."""
    curve, best, freedom = solution.curve, solution.at, len(rows) - len(solution.at.values)
    if freedom < 1 or not len(solution.others):
        return ""
    some = pool_of(curve, rows)
    variance = best.sse / freedom
    own = polish(curve, some, best.values, 5).at.sse if len(some) < len(rows) else best.sse
    fitted = curve.at(best.values, some.inputs, len(some))
    for values in solution.others[:3]:
        if not linearise(curve, some, values).sse < 1.05 * own + 3 * _NEARLY * variance:
            continue
        other, converged = polish(curve, some, values, 20)
        if len(some) < len(rows) and other.sse < 1.01 * own:
            other, converged = polish(curve, rows, other.values, 4)
        elif len(some) < len(rows):
            continue
        gap = length(some.weighted(curve.at(other.values, some.inputs, len(some)) - fitted)) ** 2
        if (
            converged
            and other.sse < best.sse + _NEARLY * variance
            and gap > 0.5 * variance + 1e-12 * rows.spread**2
        ):
            values = canonical(curve, some, other.values)
            return (
                f"Another fit is nearly as good: {written(curve, values, best.values)}, with a squared error "
                f"{100 * max(other.sse / best.sse - 1, 0):.2g}% higher. "
                "These points can hardly choose between the two."
            )
    return ""
