"""The points, the predictions and the path as CSV, a few rows at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple

import numpy as np

from core import Run
from core.numerics.arrays import Array, blocks
from ui.experiment.curves import best_curves, curve_values, first_solved, interval_name, problem_curves
from ui.experiment.experiment import Experiment
from ui.experiment.unknowns import MOST_UNKNOWNS, unknowns
from ui.exports.csv_file import (
    Cells,
    csv_parts,
    date_cells,
    date_unit,
    label_cells,
    number_cells,
    rows_at_once,
    text_cell,
)
from ui.scene.sheet import Column
from ui.scene.unknowns import unknown_rows
from ui.show.conditions import conditions, table_conditions
from ui.show.figures.regions import shown_regions

_SETS = ("train", "test", "outside the range", "left out")

_More = Callable[[slice], list[Array]]
"""Further columns of numbers, for some of the points."""


def points_csv(experiment: Experiment) -> Iterator[bytes]:
    return _with_points(experiment, [], lambda _: [], table_conditions(experiment.scene.points))


def predictions_csv(experiment: Experiment) -> Iterator[bytes]:
    """The best fit and, in the Descent view, where each runner ended. Rows whose y is blank have them too."""
    points, descending = experiment.scene.points, experiment.mode == "descent"
    problem = (experiment if descending else first_solved(experiment)).problem
    runs = experiment.runs if descending else []
    curves = problem_curves(experiment) if descending else best_curves(experiment)

    @np.errstate(all="ignore")
    def predicted(some: slice) -> list[Array]:
        rows, y = np.arange(some.start, some.stop), points.table[some, -1]
        known = ~np.isnan(points.table[some, :-1]).any(axis=1)
        if (groups := experiment.rows.groups(rows)) is not None:
            known &= groups >= 0
        values = np.full((1 + len(runs), len(y)), np.nan)
        values[0, known] = curve_values(curves, experiment, rows[known])
        if runs and known.any():
            outputs = problem.predict([run.path[-1] for run in runs], experiment.rows.inputs(rows[known]))
            values[1:, known] = experiment.link.inverse(outputs)
        if problem.classes:
            y = np.select([y == label for label in problem.classes], [0.0, 1.0], np.nan)
        return [*([values[0], y - values[0]] if curves else []), *values[1:]]

    chance = ""
    if problem.classes:
        chance = f": probability of {points.classes[-1] if points.classes else f'{problem.classes[-1]:g}'}"
    names = [("exact fit" if problem.geometry.convex else "best fit found") + chance, "residual"] * bool(
        curves
    )
    for at, run in enumerate(runs, 1):
        names.append(f"runner {at}: {run.plan.optimizer.name} at step {run.steps}{'' if curves else chance}")
    return _with_points(experiment, names, predicted, conditions(experiment))


def unknowns_csv(experiment: Experiment) -> Iterator[bytes]:
    """An end that does not exist is blank."""
    points, curves = experiment.scene.points, best_curves(experiment)
    samples, level = unknowns(experiment, curves), interval_name(curves, "inverse")
    y, count, *found = np.array([(each.y, each.count, *astuple(each.found)[:3]) for each in samples]).T
    x = [_writer(points.column(points.pick.x[0]), values)(slice(None)) for values in found]
    names, groups, flags = zip(*((each.name, each.group, each.found.flag) for each in samples), strict=True)
    columns = [
        ("sample", [*map(text_cell, names)]),
        *([("group", [*map(text_cell, groups)])] if any(groups) else []),
        (points.names[-1], number_cells(y)),
        ("measurements", number_cells(count)),
        *zip((points.names[0], f"{level} low", f"{level} high"), x, strict=True),
        ("flag", [*map(text_cell, flags)]),
    ]
    notes = conditions(experiment)
    if len(unknown_rows(experiment.scene)) > MOST_UNKNOWNS:
        notes.append(f"Only the first {MOST_UNKNOWNS:,} unknowns are read.")
    header, cells = zip(*columns, strict=True)
    return csv_parts(header, [cells], [*names, *groups], notes)


def regions_csv(experiment: Experiment) -> Iterator[bytes]:
    """A row for each vertex of each outline."""
    pair, fits = shown_regions(experiment)
    groups = [name for name, _, _ in fits if name]
    cells = (
        [
            *([text_cell(words)] * len(ring) for words in (*filter(None, [name]), f"{region.level}", kind)),
            *map(number_cells, ring.T),
        ]
        for name, _, regions in fits
        for region in regions
        for kind, ring in (("region", region.outline), ("ellipse", region.ellipse))
    )
    header = [*(["group"] if groups else []), "level", "outline", *pair]
    return csv_parts(header, cells, groups, conditions(experiment))


def _with_points(
    experiment: Experiment, names: list[str], more: _More, notes: Iterable[str]
) -> Iterator[bytes]:
    points, rows = experiment.scene.points, experiment.rows
    writers = [_writer(points.column(at), points.values(at)) for at in points.pick.columns]
    header = [points.column(at).name for at in points.pick.columns]
    if len(rows.test) or points.left_out.any() or points.pick.x_range:
        sets = np.full(len(points), np.nan)
        sets[rows.train], sets[rows.test], sets[points.outside & ~points.blank], sets[points.left_out] = (
            range(len(_SETS))
        )
        writers.append(lambda some: label_cells(sets[some], _SETS))
        header.append("set")
    parts = blocks(len(points), rows_at_once(len(header) + len(names)))
    cells = ([*(write(some) for write in writers), *map(number_cells, more(some))] for some in parts)
    return csv_parts([*header, *names], cells, [*points.classes, *points.group_names], notes)


def _writer(column: Column, values: Array) -> Callable[[slice], Cells]:
    if column.labels:
        return lambda some: label_cells(values[some], column.labels)
    if column.date and (unit := date_unit(values)):
        return lambda some: date_cells(values[some], unit)
    return lambda some: number_cells(values[some])


def path_csv(experiment: Experiment) -> Iterator[bytes]:
    """A row for each step of each runner."""
    runners = [(run.plan.optimizer.name, _path_columns(experiment, run)) for run in experiment.runs]
    header = ["runner", "optimizer", *(name for name, _ in runners[0][1])]

    def cells() -> Iterator[list[Cells]]:
        for place, (optimizer, columns) in enumerate(runners, 1):
            for some in blocks(len(columns[0][1]), rows_at_once(len(header))):
                same = np.zeros(some.stop - some.start)
                numbers = [number_cells(values[some]) for _, values in columns]
                yield [number_cells(same + place), label_cells(same, [optimizer]), *numbers]

    return csv_parts(header, cells(), notes=conditions(experiment))


def _path_columns(experiment: Experiment, run: Run) -> list[tuple[str, Array]]:
    problem = experiment.problem
    columns = [("step", np.arange(run.steps + 1.0)), ("cost", run.costs)]
    if problem.model is None:
        return [
            *columns,
            ("f", problem.sign * run.losses),
            *zip(problem.objective.labels, run.path.T, strict=True),
        ]
    columns.append(("loss", run.losses))
    named = {"weight": run.path}
    if experiment.holdout:
        columns.append(("test loss", experiment.holdout.loss(problem, run.path)))
    if problem.model.standardized:
        named["coefficient"] = problem.coefficients(run.path)
    for kind, values in named.items():
        columns += [
            (f"{kind}: {label}", column)
            for label, column in zip(problem.objective.labels, values.T, strict=True)
        ]
    return columns
