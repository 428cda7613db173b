"""The results of a fit for a report: as CSV with every digit, as rounded tables, and under a figure."""

import math
from collections.abc import Iterator
from dataclasses import astuple, replace

import numpy as np

from core.models.predictor import Predictor
from ui.experiment.budgets import pinned
from ui.experiment.comparison import LETTERS
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.exports.csv_file import csv_parts, number_cells, text_cell
from ui.exports.markup import Document, Table, as_latex, as_markdown, one_line
from ui.scene.scene import Scene
from ui.show.conditions import conditions
from ui.show.figures.chart import Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.overlays import pin_is_drawn
from ui.show.fit_letters import printed
from ui.show.fit_names import model_name
from ui.show.grids import column_names, figure_rows, written
from ui.show.results import Quantity, Result, results
from ui.text.counts import listed

_UNDER_A_FIGURE = ("r_squared", "reduced_chi_squared", "accuracy")
_MOST_LISTED = 12
_MOST_NAMED_INPUTS = 3


def title_of(scene: Scene) -> str:
    *inputs, y = scene.points.names
    x = listed(inputs) if len(inputs) <= _MOST_NAMED_INPUTS else f"{len(inputs)} inputs"
    return scene.title or f"{y} against {x}"


def _method(experiment: Experiment) -> list[str]:
    """What a reader needs to repeat the fit."""
    said = [*conditions(experiment), *results(experiment).letters]
    if any(experiment.scene.points.dates):
        said.append("Dates count as days since 1970-01-01.")
    return said


def _labelled(fit: Result, words: str) -> str:
    return f"{fit.group}: {words}" if fit.group else words


def _warnings(fits: list[Result]) -> list[str]:
    return [_labelled(fit, words) for fit in fits for words in fit.warnings]


def _about_interval(fit: Result, each: Quantity) -> str:
    notes = {
        "no lower limit": each.low == -math.inf,
        "no upper limit": each.high == math.inf,
        "an end of the interval could not be found": each.lacks_an_end,
        "the interval is approximate, and may not be 95%": fit.approximate,
    }
    return "; ".join(note for note, applies in notes.items() if applies)


def results_csv(experiment: Experiment) -> Iterator[bytes]:
    """A row for each quantity. A number that is not valid is blank, and the last column says why."""
    found = results(experiment)
    rows: list[tuple[str, Quantity, str]] = []

    def add(group: str, name: str, value: float = math.nan, note: str = "") -> None:
        rows.append((group, Quantity(name, value, math.nan, math.nan, math.nan), note))

    for fit in found.fits:
        rows += [
            (fit.group, each, "fixed" if each.fixed else fit.no_errors_because or _about_interval(fit, each))
            for each in [*fit.coefficients, *fit.derived]
        ]
        for figure in fit.figures:
            add(fit.group, figure.name, figure.value, figure.why_not)
        add(fit.group, "points", fit.rows)
        add(fit.group, "equation", note="; ".join(filter(None, [fit.equation, fit.legend])))
    for note in dict.fromkeys([*_warnings(found.fits), *_method(experiment), *found.notes]):
        add("", "note", note=note)
    groups, names, notes = zip(*((group, each.name, note) for group, each, note in rows), strict=True)
    numbers = np.array([astuple(each)[1:7] for _, each, _ in rows], dtype=np.float64)
    header = [
        "quantity",
        "value",
        "standard error",
        "95% low",
        "95% high",
        found.fits[0].statistic,
        "p",
        "note",
    ]
    columns = [list(map(text_cell, names)), *map(number_cells, numbers.T), list(map(text_cell, notes))]
    if any(groups):
        header, columns = ["group", *header], [list(map(text_cell, groups)), *columns]
    return csv_parts(header, [columns], [*groups, *names, *notes])


def _document(experiment: Experiment) -> Document:
    """Rounded as the Results tab has it."""
    found, all_digits = results(experiment), experiment.scene.view.all_digits
    fits = found.fits
    names = list(column_names(fits).values())
    tables: list[Table] = []
    for fit in fits:
        for title, quantities in ((fit.group or "Coefficient", fit.coefficients), ("Derived", fit.derived)):
            rows = [list(written(each, all_digits)[: len(names) + 1]) for each in quantities]
            tables += [Table([title, *names], rows)] if rows else []
    head = ["Quality of the fit", *(fit.group or "Value" for fit in fits)]
    tables.append(Table(head, [row[:-1] for row in figure_rows(fits, all_digits)]))
    equations = [_labelled(fit, "; ".join(filter(None, [fit.equation, fit.legend]))) for fit in fits]
    lacking = [
        _labelled(fit, f"No standard errors: {fit.no_errors_because}.")
        for fit in fits
        if fit.no_errors_because
    ]
    notes = " ".join(dict.fromkeys([*lacking, *_method(experiment), *found.notes]))
    return Document(
        title_of(experiment.scene), [*equations, *_warnings(fits)], tables, [notes] if notes else []
    )


def results_markdown(experiment: Experiment) -> list[bytes]:
    return [as_markdown(_document(experiment)).encode()]


def results_latex(experiment: Experiment) -> list[bytes]:
    return [as_latex(_document(experiment)).encode()]


def figure_spec(experiment: Experiment) -> Spec:
    """The words around the chart on show: see web/sharing/figure.js. A 3D chart gives way to a flat one."""
    scene, fits = experiment.scene, results(experiment).fits
    flat = None
    if scene.points.inputs == 2 and "scene" in fit_chart(experiment).layout:
        flat = fit_chart(Experiment(scene.viewed(versus=True), experiment.memo.branch()))
    models = [curve.fit.model for curve in best_curves(experiment)]
    notes = ["± is one standard error."] if any(map(_has_errors_to_list, fits)) else []
    notes += [*_warnings(fits), *_method(experiment), *_pins_named(experiment)]
    return {
        "title": one_line(title_of(scene)),
        "chart": flat,
        "fits": [_caption(experiment, fit, model) for fit, model in zip(fits, models, strict=False)],
        "notes": " ".join(notes),
    }


def _pins_named(experiment: Experiment) -> list[str]:
    """Names the pinned curves, which the legend marks only with letters."""
    if experiment.scene.view.panel != "compare" or experiment.scene.points.inputs > 1:
        return []
    return [
        f"Curve {letter}: {model_name(pin, False)}."
        for letter, pin in zip(LETTERS, pinned(experiment), strict=False)
        if pin is not experiment and pin_is_drawn(experiment, pin)
    ]


def _has_errors_to_list(fit: Result) -> bool:
    return len(fit.coefficients) <= _MOST_LISTED and not all(
        math.isnan(each.error) for each in fit.coefficients
    )


def _values(fit: Result, model: Predictor) -> list[str]:
    """Each quantity as “name = value ± error”. A weight is w1, say, since “x = 2” would mislead."""
    quantities = fit.coefficients
    if model.basis:
        quantities = [
            replace(each, name=name.replace(label, each.name))
            for each, name, label in zip(quantities, model.weight_names, model.labels, strict=True)
        ]
    return [f"{each.name} = {each.redrawing()}{_give_or_take(each)}" for each in [*quantities, *fit.derived]]


def _give_or_take(each: Quantity) -> str:
    if each.fixed:
        return " (fixed)"
    return "" if math.isnan(each.error) else f" ± {each.rounded(each.error)}"


def _caption(experiment: Experiment, fit: Result, model: Predictor) -> Spec:
    values = _values(fit, model) if _has_errors_to_list(fit) else []
    figures = [
        f"{each.name} = {each.text()}"
        for each in fit.figures
        if each.key in _UNDER_A_FIGURE and not each.why_not
    ]
    # A formula's legend is its parameters, which the values repeat.
    legend = [fit.legend] if fit.legend and (model.basis or not values) else []
    return {
        "mark": f"group{experiment.scene.points.group_names.index(fit.group)}" if fit.group else "",
        "equation": _labelled(fit, printed(fit.equation, experiment.scene.points)),
        "lines": [[*legend, *values], [*figures, f"n = {fit.rows:,}"]],
    }
