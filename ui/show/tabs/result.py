"""The Results tab: coefficients, figures, and the fit read at an x or at a y."""

import math

from ui.experiment.experiment import Experiment
from ui.show.controls import control, text
from ui.show.figures.chart import Chart, Spec
from ui.show.results import ALL_DIGITS, Quantity, Result, results
from ui.show.tabs.reading import questions
from ui.text.counts import listed
from ui.text.numbers import number
from ui.text.rounded import p_value, to_error


def results_tab(experiment: Experiment) -> list[Spec | Chart]:
    found, scene = results(experiment), experiment.scene
    fits, notes = found.fits, found.notes
    explained = [*found.letters, _about_coefficients(experiment, fits), fits[0].definitions]
    return [
        coefficient_table(fits, scene.view.all_digits) | {"switch": control(scene, "view.all_digits")},
        text(" ".join(filter(None, explained)), "muted"),
        figure_table(fits, scene.view.all_digits),
        text(" ".join([*_reasons(fits), *notes]), "muted"),
        *questions(experiment),
    ]


def coefficient_table(fits: list[Result], all_digits: bool) -> Spec:
    """A column that is valid for none of them is left out."""
    every = [each for fit in fits for each in fit.coefficients]
    head = ["", "Value"]
    if any(not math.isnan(each.error) for each in every):
        head += ["Std. error", "Approx. interval" if any(fit.approximate for fit in fits) else "95% interval"]
    if any(not math.isnan(each.t) for each in every):
        head += [fits[0].statistic, "p"]
    sections = []
    for fit in fits:
        for title, quantities in ((fit.group, fit.coefficients), ("Derived", fit.derived)):
            rows = [_cells(each, all_digits)[: len(head)] for each in quantities]
            sections += [{"title": title, "derived": quantities is fit.derived, "rows": rows}] if rows else []
    return {"type": "coefficients", "title": "Coefficients", "head": head, "sections": sections}


def _cells(each: Quantity, all_digits: bool) -> list[str]:
    def shown(value: float) -> str:
        return number(value, ALL_DIGITS) if all_digits else each.rounded(value)

    cells = [f"{each.name} (fixed)" if each.fixed else each.name, shown(each.value), "", "", "", ""]
    if not math.isnan(each.error):
        cells[2:4] = shown(each.error), each.interval(all_digits)
    if not math.isnan(each.t):
        cells[4:] = (
            (shown(each.t), shown(each.p))
            if all_digits
            else (to_error(each.t, max(abs(each.t) / 100, 0.1)), p_value(each.p))
        )
    return cells


def _about_coefficients(experiment: Experiment, fits: list[Result]) -> str:
    lacking = [
        f"Standard errors, intervals and bands do not apply{f' to {fit.group}' if fit.group else ''}: "
        f"{fit.no_errors_because}."
        for fit in fits
        if fit.no_errors_because
    ]
    if len(lacking) == len(fits):
        return lacking[0]
    noise = "of even spread" if experiment.scene.points.sigma is None else "that follows the error bars"
    assumed = "independent rows" if experiment.scene.loss.link else f"independent noise {noise}"
    explained = [f"The error is how much a value would vary in a repeat, given {assumed}."]
    every = [each for fit in fits for each in (*fit.coefficients, *fit.derived)]
    if any(each.lacks_an_end for each in every) and not experiment.dragging:
        explained.append("… is an end that was not found: the value is barely fixed, or there are too many.")
    if any(fit.approximate for fit in fits):
        explained.append("Intervals aim at 95%, but may miss that with this loss and this many points.")
    if any(not math.isnan(each.t) for fit in fits for each in fit.coefficients):
        explained.append(
            f"{fits[0].statistic} is value ÷ error, and p is how often a true 0 would give one as large."
        )
    return " ".join([*explained, *lacking[:3]])


def figure_table(fits: list[Result], all_digits: bool) -> Spec:
    by_key = [{figure.key: figure for figure in fit.figures} for fit in fits]
    valid = {key: figure for each in by_key for key, figure in each.items() if not figure.why_not}
    rows = [
        [
            figure.name,
            *(each[key].text(all_digits) if key in each else "–" for each in by_key),
            figure.meaning,
        ]
        for key, figure in valid.items()
    ]
    rows.append(["Points", *(f"{fit.rows:,}" for fit in fits), "Those that were fitted."])
    groups = [fit.group for fit in fits if fit.group]
    return {"type": "figures", "title": "Quality of the fit", "groups": groups, "rows": rows}


def _reasons(fits: list[Result]) -> list[str]:
    names: dict[str, dict[str, None]] = {}
    for figure in (figure for fit in fits for figure in fit.figures):
        if figure.why_not and not figure.key.endswith("p_value"):
            names.setdefault(figure.why_not, {})[figure.name] = None
    return [f"No {listed(list(each)).replace(' and ', ' or ')}: {reason}." for reason, each in names.items()]
