"""The results of the best fit as plain data with every digit, for the page and for exports."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core import Fit
from core.budget import Budget, charge
from core.inference.quantities import NOT_DETERMINED, interval_text
from core.link_functions import LOG
from core.models.formula_fit import FormulaFit
from core.models.named_curves import named_curve
from core.models.peaks import peaks_of
from ui.experiment.budgets import interval_budget
from ui.experiment.curves import problem_curves, solved_groups
from ui.experiment.experiment import Experiment
from ui.show import sentences
from ui.show.derived import own_values
from ui.show.fit_names import left_side, meanings, short_terms, short_y
from ui.show.quality import Statistic, quality_figures
from ui.text.writing import ALL_DIGITS, listed, number, to_error

_LARGEST_EXPONENT = 600


@dataclass(frozen=True)
class Quantity:
    """A coefficient, or a value that follows from them. What is not valid for it is NaN."""

    name: str
    value: float
    error: float
    low: float
    high: float
    """The ends of its 95% interval."""
    t: float = math.nan
    p: float = math.nan
    fixed: bool = False
    sensitivity: float = math.inf
    """The change in a formula's parameter that would move the curve by the whole range of y."""
    own: bool = False
    """Whether the visitor typed its formula."""

    def rounded(self, value: float) -> str:
        """One of its numbers, to suit its error. Where it needs a power of ten, they all have the same."""
        if math.isnan(self.value):
            return NOT_DETERMINED
        size = to_error(max(abs(self.value), self.error), self.error)
        power = int(size.partition("e")[2] or 0)
        if not (0 < abs(power) < 300 and math.isfinite(value + self.error)):
            return to_error(value, self.error)
        scaled = to_error(value / 10.0**power, self.error / 10.0**power)
        return to_error(value, self.error) if "e" in scaled else f"{scaled}e{power}"

    @property
    def lacks_an_end(self) -> bool:
        """Whether the search for one did not finish."""
        return not math.isnan(self.error) and (math.isnan(self.low) or math.isnan(self.high))

    def redrawing(self) -> str:
        """Its value, with any further digits that it takes to redraw the curve."""
        enough = self.sensitivity / 25  # Rounding at its second digit moves the curve by 0.2% at most.
        return to_error(self.value, enough) if 0 < enough < self.error else self.rounded(self.value)

    def interval(self, all_digits: bool) -> str:
        def end(value: float) -> str:
            reach = abs(value - self.value) / 2
            if all_digits:
                return number(value, ALL_DIGITS)
            return (
                self.rounded(value)
                if 0.3 * self.error <= reach <= 10 * self.error
                else to_error(value, reach)
            )

        return interval_text(end(self.low), end(self.high), (self.low, self.high))


@dataclass(frozen=True)
class Result:
    group: str
    """Empty unless each group is fitted by itself."""
    equation: str
    legend: str
    """What any other letters in the equation stand for."""
    coefficients: list[Quantity]
    derived: list[Quantity]
    statistic: str
    """What each coefficient's `t` is called."""
    no_errors_because: str
    figures: list[Statistic]
    rows: int
    warnings: tuple[str, ...] = ()
    is_best: bool = True
    """False if a search gave up, or the best fit lies at infinity."""
    definitions: str = ""
    """What the derived values are."""
    approximate: bool = False
    """Whether the intervals may not hold the truth 95 times in 100."""


@dataclass(frozen=True)
class Results:
    fits: list[Result]
    notes: list[str]
    """How the points were used."""
    letters: list[str]
    """What the letters in the equations stand for."""


_RATIOS = {
    "odds ratio": "Odds are the chance for ÷ the chance against. A term that rises by 1 multiplies them by",
    "rate ratio": "A term that rises by 1 multiplies the mean by",
}
_MEDIAN_DOSE = "LD50 is the {x} at which the curve is one half."


def results(experiment: Experiment, profiled: bool = True) -> Results:
    """Raises InputError if there is no fit. Unless `profiled`, a formula's intervals are left as NaN."""
    solved, faults = solved_groups(experiment)
    fits, total = [], interval_budget(experiment).total if profiled else 0
    for name, alone in solved:
        key, rough = (alone.fit, alone.problem, name), experiment.dragging
        if profiled and (alone.fit.nearest or not alone.fit.linear):
            work = partial(_result, name, alone, Budget(total))
            fit = alone.memo.drafted("intervals", (key, total), work, rough)
        else:
            fit = alone.memo.get("result", key, partial(_result, name, alone, Budget(0)))
        if profiled and (typed := own_values(alone, experiment)[0]):
            named = [f"{each.name} = {each.formula}." for each in typed if each.name != each.formula]
            derived = [*fit.derived, *(replace(Quantity(each.name, *each[2:]), own=True) for each in typed)]
            fit = replace(fit, derived=derived, definitions=" ".join([fit.definitions, *named]).strip())
        fits.append(_without_empty_groups(alone, fit))
    warned = {warning for fit in fits for warning in fit.warnings}
    remarks = {name: [r for r in sentences.remarks(alone) if r not in warned] for name, alone in solved}
    shared = [note for note in remarks[solved[0][0]] if all(note in each for each in remarks.values())]
    own = [f"{name}: {note}" for name, each in remarks.items() for note in each if note not in shared]
    letters = meanings(solved[0][1].fit, experiment.scene.points.names)
    return Results(fits, [*shared, *own, *faults], letters)


def _fitted_groups(experiment: Experiment) -> list[str]:
    return [curve.name for curve in problem_curves(experiment)]


def _stem_and_group(name: str, every: Sequence[str]) -> tuple[str, str]:
    """Vmax[a] is a's Vmax. What all have in common has no group, and nor has Vmax[a]/Vmax[b]."""
    for group in every:
        if (stem := name.removesuffix(f"[{group}]")) != name and ("[" not in stem or stem[-1] in "])"):
            return stem, group
    return name, ""


def _only(fit: Result, groups: Collection[str], every: Sequence[str], renamed: bool = False) -> Result:
    def kept(quantities: list[Quantity]) -> list[Quantity]:
        named = [(each, *_stem_and_group(each.name, every)) for each in quantities]
        own = [(each, stem) for each, stem, group in named if group in ("", *groups)]
        return [replace(each, name=stem) if renamed else each for each, stem in own]

    return replace(fit, coefficients=kept(fit.coefficients), derived=kept(fit.derived))


def _without_empty_groups(experiment: Experiment, fit: Result) -> Result:
    every = experiment.scene.points.group_names
    return _only(fit, _fitted_groups(experiment), every) if experiment.grouping == "shared" else fit


def each_group(experiment: Experiment, fits: list[Result]) -> list[Result]:
    """A joint fit as one for each group, with the shared values in them all. Other fits stay as they are."""
    if experiment.grouping != "shared":
        return fits
    every = experiment.scene.points.group_names
    return [replace(_only(fits[0], [name], every, True), group=name) for name in _fitted_groups(experiment)]


def _result(group: str, experiment: Experiment, budget: Budget) -> Result:
    fit = experiment.fit
    short = short_terms(fit.model, experiment.scene.points.names)
    charge(2000 + fit.rows * (0.3 if fit.loss.link else 0.03))  # Its scores read every row.
    quantities = fit.quantities(budget=budget)
    coefficients = [
        Quantity(short.get(each.name, each.name), *each[2:], t, p)
        for each, t, p in zip(quantities, fit.t_values.tolist(), fit.p_values.tolist(), strict=False)
    ]
    derived, doses = quantities[len(coefficients) :], _median_doses(experiment, fit)
    definitions = _definitions(fit, {each.name.split("[")[0] for each in derived})
    definitions += [_MEDIAN_DOSE.format(x=experiment.scene.points.names[0])] if doses else []
    definitions += [f"{_RATIOS[ratio]} its {ratio}."] if (ratio := _ratio_name(fit)) else []
    result = Result(
        group,
        *_equation(experiment, short),
        coefficients,
        [
            *_derived(fit, coefficients),
            *(Quantity(each.name, *each[2:]) for each in derived),
            *doses,
        ],
        fit.statistic_name,
        fit.no_errors_because,
        experiment.memo.get("quality", (fit, experiment.problem), lambda: quality_figures(experiment, fit)),
        fit.rows,
        fit.warnings,
        definitions=" ".join(definitions),
        approximate=not fit.no_errors_because and fit.is_approximate(),
    )
    return _of_formula(experiment, fit, result) if isinstance(fit, FormulaFit) else result


def _definitions(fit: Fit, shown: set[str]) -> list[str]:
    """Of a named curve's derived values. They are alike in every group, and for every peak."""
    if not (isinstance(fit, FormulaFit) and (curve := named_curve(fit.parsed))):
        return []
    if peaks_of(fit.parsed):
        return [f"{curve.idea} An area is the whole peak’s, above the baseline."]
    return [f"{name} = {formula}." for name, formula in curve.derived.items() if name in shown]


def _of_formula(experiment: Experiment, fit: FormulaFit, result: Result) -> Result:
    """Adds what only a formula's fit has: fixed values, the formula itself, and its warnings."""
    written = experiment.equation  # Rounded to their errors, they might not redraw the curve.
    steps = {} if written.sensitivity is None else dict(zip(written.terms, written.sensitivity, strict=True))
    coefficients = [
        Quantity(each.name, each.value, math.nan, math.nan, math.nan, fixed=True)
        if each.name in fit.fixed
        else replace(each, sensitivity=float(steps.get(each.name, math.inf)))
        for each in result.coefficients
    ]
    names = [each.name if each.name.isidentifier() else f"[{each.name}]" for each in coefficients]
    negligible = dict(zip(written.terms, written.negligible.tolist(), strict=True))
    coefficients = [  # On exact points, what rounding left would pass for a value that is surely not 0.
        replace(each, value=0.0, error=0.0, low=0.0, high=0.0, t=math.nan, p=math.nan)
        if abs(each.value) + each.error < negligible.get(each.name, 0)
        else each
        for each in coefficients
    ]
    sizes = [0 if abs(each.value) < negligible.get(each.name, 0) else each.value for each in coefficients]
    values = [
        f"{name}\u00a0=\u00a0{number(size, written.digits)}" for name, size in zip(names, sizes, strict=True)
    ]
    if experiment.grouping == "shared":
        values = [f"for each group, with {listed(experiment.shared)} shared"]
    offset = " + the group’s offset" if experiment.grouping == "offset" else ""
    if offset and experiment.rows.log_y:
        offset = " × exp(the group’s offset)"
    derived = result.derived
    if result.group and fit.fault and (lost := fit.redundant if fit.is_minimum else fit.model.labels):
        # Beside other groups' values, these would pass for results.
        coefficients = [replace(e, value=math.nan) if e.name in lost else e for e in coefficients]
        derived = [replace(each, value=math.nan) for each in derived]
    formula = f"({fit.formula})" if "×" in offset else fit.formula
    return replace(
        result,
        equation=f"{left_side(experiment, True)} = {formula}{offset}",
        legend=", ".join(values),
        coefficients=coefficients,
        derived=derived,
        warnings=(*fit.warnings, *_wrong_shape(fit)),
        is_best=fit.is_minimum,
    )


def _wrong_shape(fit: FormulaFit) -> list[str]:
    curve = named_curve(fit.parsed)
    values = np.where([label in fit.undetermined_labels for label in fit.labels], 1, fit.coefficients)
    if curve is None or not fit.is_minimum or curve.suits(fit.labels, values):
        return []
    return [f"These points bend the other way from “{curve.name}”, so its parameters lose their meaning."]


@np.errstate(over="ignore")
def _exponential(name: str, of: Quantity) -> Quantity:
    value, low, high = np.exp([of.value, of.low, of.high]).tolist()
    return Quantity(name, value, value * of.error, low, high)


def _ratio_name(fit: Fit) -> str:
    """Of the exponential of a term's coefficient, under the loss's link."""
    return fit.loss.link_function.ratio if fit.linear else ""


def _derived(fit: Fit, coefficients: list[Quantity]) -> list[Quantity]:
    first = int(fit.model.intercept)
    if ratio := _ratio_name(fit):
        return [_exponential(f"{ratio}, {each.name}", each) for each in coefficients[first:]]
    if fit.data.logged and first and abs(coefficients[0].value) <= _LARGEST_EXPONENT:
        return [_exponential(f"exp({coefficients[0].name})", coefficients[0])]
    return []


def _median_doses(experiment: Experiment, fit: Fit) -> list[Quantity]:
    """For counts out of totals, the x at which half respond. Its interval is read from the band."""
    if fit.data.totals is None or not fit.loss.gives_probability or fit.why_not("inverse"):
        return []
    found = []
    groups: Sequence[Any] = [each for each in fit.group_labels or [None] if each not in fit.undetermined]
    for group in groups:
        if len(crossings := fit.inverse(0.5, group=group)) == 1 and not experiment.scene.points.dates[0]:
            x, name = crossings[0], "LD50" if group is None else f"LD50, {group}"
            name = f"LD50[{group}]" if experiment.grouping == "shared" else name
            found.append(Quantity(name, x.x, fit.error_of_x(x.x, group), x.low, x.high))
    return found


def _equation(experiment: Experiment, short: dict[str, str]) -> tuple[str, str]:
    """In the user's units, and with enough digits to redraw the curve."""
    problem, points, is_exponential = experiment.problem, experiment.scene.points, experiment.link is LOG
    written = experiment.equation
    left = short_y(points.names) if is_exponential else left_side(experiment, written.named)
    if written.named:
        return f"{left} = {problem.formula}", written.legend
    exact = np.asarray(written.exact)
    values = np.where(np.abs(exact) < written.negligible, 0, exact).tolist()
    terms = [(value, short.get(term, term)) for value, term in zip(values, written.terms, strict=True)]
    legend = written.legend.replace(points.names[0], "x") if short else written.legend
    if not is_exponential:
        return f"{left} = {_sum(terms, written.digits)}", legend
    if written.terms[0] or len(terms) == 1 or abs(terms[0][0]) > _LARGEST_EXPONENT:
        return f"{left} = exp({_sum(terms, written.digits)})", legend
    factor = number(math.exp(terms[0][0]), written.digits)
    return f"{left} = {factor} exp({_sum(terms[1:], written.digits)})", legend


def _sum(terms: list[tuple[float, str]], digits: int) -> str:
    parts = [
        f"{'−' if value < 0 else '+'} {number(abs(value), digits)} {term}".rstrip()
        for value, term in terms
        if value
    ]
    text = " ".join(parts) or "0"
    return f"−{text[2:]}" if text.startswith("− ") else text.removeprefix("+ ")
