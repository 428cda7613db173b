"""The results of a fit for a report: as CSV with every digit, and as rounded tables."""

import math
from collections.abc import Iterator
from dataclasses import astuple

import numpy as np

from core.inference.quantities import NOT_DETERMINED
from ui.experiment.comparison import entries_of
from ui.experiment.curves import best_curves, interval_name
from ui.experiment.experiment import Experiment
from ui.exports.csv_file import csv_parts, number_cells, text_cell
from ui.exports.markup import Document, Table, as_latex, as_markdown
from ui.exports.readings import readings
from ui.scene.scene import Scene
from ui.show.conditions import conditions
from ui.show.grids import column_names, figure_rows, written
from ui.show.results import Quantity, Result, each_group, results
from ui.show.shared_parameters import sameness
from ui.show.tabs.compare import compare, compared_figures
from ui.text.writing import labelled, listed

_MOST_NAMED_INPUTS = 3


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
    rows = [
        [
            labelled(each.group, f"{each.name} ({each.note})" if each.note else each.name),
            *each.cells(experiment),
        ]
        for each in readings(experiment)
    ]
    level = interval_name(best_curves(experiment), "bands", "inverse")
    return [Table(["Reading", "Value", f"{level} interval"], rows)] if rows else []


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
    for reading in (read := readings(experiment)):
        rows.append(
            (reading.group, Quantity(reading.name, reading.value, math.nan, *reading.ends), reading.note)
        )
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
