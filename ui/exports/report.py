"""The results of a fit for a report: as CSV with every digit, and as rounded tables."""

import math
from collections.abc import Iterator
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from core import InputError
from core.inference.quantities import NOT_DETERMINED
from ui.experiment.comparison import entries_of
from ui.experiment.curves import BestCurve, best_curves, crossings_of, interval_name, places_asked
from ui.experiment.experiment import Experiment
from ui.experiment.unknowns import unknowns
from ui.exports.csv_file import csv_parts, number_cells, text_cell
from ui.exports.markup import Document, Table, as_latex, as_markdown
from ui.scene.scene import Scene
from ui.show.conditions import conditions
from ui.show.figures.classes import outcome_name
from ui.show.grids import column_names, figure_rows, written
from ui.show.results import Quantity, Result, each_group, results
from ui.show.shared_parameters import sameness
from ui.show.tabs.compare import compare, compared_figures
from ui.show.tabs.reading import with_interval
from ui.text.writing import cell_text, labelled, listed

_MOST_NAMED_INPUTS = 3
_Ends = tuple[float, float]
_NO_ENDS = math.nan, math.nan


def title_of(scene: Scene) -> str:
    *inputs, y = scene.points.names
    x = listed(inputs) if len(inputs) <= _MOST_NAMED_INPUTS else f"{len(inputs)} inputs"
    return scene.title or f"{y} against {x}"


def method(experiment: Experiment) -> list[str]:
    """What a reader needs to repeat the fit."""
    said = [*conditions(experiment), *results(experiment).letters, *filter(None, [sameness(experiment)])]
    if any(experiment.scene.points.dates):
        said.append("Dates count as days since 1970-01-01.")
    return said


def warnings_of(fits: list[Result]) -> list[str]:
    return [labelled(fit.group, words) for fit in fits for words in fit.warnings]


def _about_interval(fit: Result, each: Quantity) -> str:
    if math.isnan(each.value):
        return NOT_DETERMINED
    notes = {
        "no lower limit": each.low == -math.inf,
        "no upper limit": each.high == math.inf,
        "an end of the interval could not be found": each.lacks_an_end,
        "the interval is approximate, and may not be 95%": fit.approximate,
    }
    return "; ".join(note for note, applies in notes.items() if applies)


def _comparison(experiment: Experiment) -> tuple[Table | None, list[str]]:
    """The Compare tab's table and its sentences, while it is open."""
    if experiment.scene.view.panel != "compare":
        return None, []
    blocks = [block for block in compare(experiment) if isinstance(block, dict)]
    (shown,) = (block for block in blocks if block["type"] == "comparison")
    rows = [[labelled(row["label"], row["name"]), *row["cells"]] for row in shown["rows"]]
    said = [block["text"] for block in blocks if block["type"] in ("actions", "text")]
    return Table(["Compared fit", *shown["head"]], rows), said if len(rows) > 1 else []


def _reading_tables(experiment: Experiment) -> list[Table]:
    rows = []
    for each in readings(experiment):
        name = f"{each.name} ({each.note})" if each.note else each.name
        rows.append([labelled(each.group, name), *each.cells(experiment)])
    level = interval_name(best_curves(experiment), "bands", "inverse")
    return [Table(["Reading", "Value", f"{level} interval"], rows)] if rows else []


def results_csv(experiment: Experiment) -> Iterator[bytes]:
    """A row for each quantity. A number that is not valid is blank, and the last column says why."""
    found = results(experiment)
    rows: list[tuple[str, Quantity, str]] = []

    def add(group: str, name: str, value: float = math.nan, note: str = "", ends: _Ends = _NO_ENDS) -> None:
        rows.append((group, Quantity(name, value, math.nan, *ends), note))

    for fit in found.fits:
        rows += [
            (fit.group, each, "fixed" if each.fixed else fit.no_errors_because or _about_interval(fit, each))
            for each in [*fit.coefficients, *fit.derived]
        ]
        for figure in fit.figures:
            add(fit.group, figure.name, figure.value, figure.why_not)
        add(fit.group, "points", fit.rows)
        add(fit.group, "equation", note="; ".join(filter(None, [fit.equation, fit.legend])))
    for reading in (read := readings(experiment)):
        add(reading.group, reading.name, reading.value, reading.note, reading.ends)
    table, said = _comparison(experiment)
    for entry, row in zip(entries_of(experiment), table.rows, strict=True) if table else ():
        for name, value in compared_figures(entry).items():
            add("", f"compared fit {entry.label}: {name}", value, row[0])
    for note in dict.fromkeys([*warnings_of(found.fits), *method(experiment), *found.notes, *said]):
        add("", "note", note=note)
    groups, names, notes = zip(*((group, each.name, note) for group, each, note in rows), strict=True)
    numbers = np.array([astuple(each)[1:7] for _, each, _ in rows], dtype=np.float64)
    level = "Approximate" if any(fit.approximate for fit in found.fits) else "95%"
    level = interval_name(best_curves(experiment), "intervals", "bands", "inverse") if read else level
    ends = [f"{level} low", f"{level} high"]
    header = ["quantity", "value", "standard error", *ends, found.fits[0].statistic, "p", "note"]
    columns = [list(map(text_cell, names)), *map(number_cells, numbers.T), list(map(text_cell, notes))]
    if any(groups):
        header, columns = ["group", *header], [list(map(text_cell, groups)), *columns]
    return csv_parts(header, [columns], [*groups, *names, *notes])


def _document(experiment: Experiment) -> Document:
    """Rounded as the Results tab has it."""
    found, all_digits = results(experiment), experiment.scene.view.all_digits
    fits = found.fits
    names = list(column_names(fits).values())
    tables = [
        Table(
            [fit.group or "Coefficient", *names],
            [list(written(each, all_digits)[: len(names) + 1]) for each in (*fit.coefficients, *fit.derived)],
        )
        for fit in each_group(experiment, fits)
    ]
    head = ["Quality of the fit", *(fit.group or "Value" for fit in fits)]
    tables.append(Table(head, [row[:-1] for row in figure_rows(fits, all_digits)]))
    compared, said = _comparison(experiment)
    tables += [*_reading_tables(experiment), *([compared] if compared else [])]
    equations = [labelled(fit.group, "; ".join(filter(None, [fit.equation, fit.legend]))) for fit in fits]
    lacking = [
        labelled(fit.group, f"No standard errors: {fit.no_errors_because}.")
        for fit in fits
        if fit.no_errors_because
    ]
    notes = " ".join(dict.fromkeys([*lacking, *method(experiment), *found.notes, *said]))
    return Document(
        title_of(experiment.scene), [*equations, *warnings_of(fits)], tables, [notes] if notes else []
    )


def results_markdown(experiment: Experiment) -> list[bytes]:
    return [as_markdown(_document(experiment)).encode()]


def results_latex(experiment: Experiment) -> list[bytes]:
    return [as_latex(_document(experiment)).encode()]


class Readout(NamedTuple):
    """An unknown, or what Predict or Find x reads off the fit."""

    group: str
    name: str
    value: float = math.nan
    ends: _Ends = _NO_ENDS
    """Of its interval."""
    note: str = ""
    is_x: bool = False
    of_new_point: bool = False

    def cells(self, experiment: Experiment) -> list[str]:
        """Its value and its interval, rounded as on the page."""
        is_date = self.is_x and experiment.scene.points.dates[0]
        return [cell or "–" for cell in with_interval(experiment, self.value, self.ends, is_date)]


def readings(experiment: Experiment) -> list[Readout]:
    points, curves, found = experiment.scene.points, best_curves(experiment), list[Readout]()
    asked = experiment.scene.view.inverse if points.inputs == 1 else None
    for curve in curves:
        for at in places_asked(experiment).tolist():
            found += _predicted(experiment, curve, at)
        found += _found(experiment, curve, asked) if asked else []
    for each in unknowns(experiment, curves):
        name, x = f"{points.names[0]} of {each.name}", each.found
        note = "; ".join(filter(None, [x.flag, _note(curves[0], "inverse", False)]))
        found.append(Readout(each.group, name, x.x, (x.low, x.high), note, True))
    return found


def _note(curve: BestCurve, statistic: str, outside: bool) -> str:
    notes = ["the interval is approximate"] * curve.judged.is_approximate(statistic)
    notes += ["the interval is the posterior’s"] * bool(curve.fit.posterior)
    return "; ".join(["extrapolated"] * outside + notes)


def _predicted(experiment: Experiment, curve: BestCurve, at: list[float]) -> Iterator[Readout]:
    points = experiment.scene.points
    where = ", ".join(
        f"{name} = {cell_text(x, date)}"
        for name, x, date in zip(points.names, at, points.dates, strict=False)
    )
    name = f"{outcome_name(experiment)} at {where}"
    try:
        value = curve.values([at], check=True).item()
    except InputError as error:
        yield Readout(curve.name, name, note=str(error))
        return
    outside = bool(curve.fit.extrapolates([at]).item())
    of_curve, of_point = ((low, high) for low, high in curve.bands([at]).reshape(2, 2).tolist())
    yield Readout(curve.name, name, value, of_curve, _note(curve, "bands", outside))
    if math.isfinite(sum(of_point)):
        note = _note(curve, "inverse", outside)
        yield Readout(curve.name, f"{name}, for a new point", value, of_point, note, of_new_point=True)


def _found(experiment: Experiment, curve: BestCurve, asked: tuple[float, ...]) -> Iterator[Readout]:
    where = f"{experiment.scene.points.names[0]} at {outcome_name(experiment)}"
    try:
        answers = crossings_of(experiment, curve, asked)
    except InputError as error:
        yield Readout(curve.name, f"{where} = {', '.join(cell_text(y) for y in asked)}", note=str(error))
        return
    for y, crossings in zip(asked, answers, strict=True):
        name = f"{where} = {cell_text(y)}"
        if not crossings:
            yield Readout(curve.name, name, note="the curve never reaches it")
        for each in crossings:
            note = _note(curve, "inverse", each.extrapolated)
            yield Readout(curve.name, name, each.x, (each.low, each.high), note, True)
