"""Whatever changes the answer without being the model, in short sentences for the stage and every export.

A feature that leaves rows out, weights them or changes what is minimized adds its sentence here.
"""

from collections.abc import Iterator

import numpy as np

from ui.experiment.experiment import Experiment
from ui.scene.pick import FAMILY, computed_place, is_typed, sources
from ui.scene.points import Points
from ui.scene.unknowns import unknown_rows
from ui.text.column_names import stem
from ui.text.writing import counted, listed, number, row_numbers


def conditions(experiment: Experiment) -> list[str]:
    """They need no fit, so they show where there is none."""
    if not experiment.scene.uses_points:
        return []
    return [*table_conditions(experiment.scene.points), *_rows_unused(experiment), *_objective(experiment)]


def table_conditions(points: Points) -> Iterator[str]:
    """How the points differ from the table that they came from."""
    sheet, pick = points.sheet, points.pick
    if sheet.reading:
        yield from sheet.reading.left_out
        if sheet.reading.edited:
            yield "The table has been edited since it was read."
    if pick.filter is not None and (count := points.kept_count) < len(sheet):
        kept = pick.keep or listed(points.kept_labels or [number(code) for code in pick.kept])
        by = points.column(pick.filter).name
        yield f"Filtered by {by} to {kept}: {count:,} of {len(sheet):,} rows."
    if pick.width > 1:
        sets = len(points.column(FAMILY).labels)
        names = listed([points.column(at).name for at in pick.stacked], 4)
        yield f"Each value in {names} is a point{f', in {sets} groups' if pick.group == FAMILY else ''}."
    if unused := _unused_replicates(points):
        fitted = "those are" if pick.width > 1 else f"{points.names[-1]} is"
        yield f"Only {fitted} fitted, without {listed(unused)}."
    used = sources(pick.columns, pick.computed)
    for index, own in enumerate(pick.computed):
        if own.typed and computed_place(index) in used:
            yield f"{own.name} is computed as {own.typed}."
        if computed_place(index) - 1 in (pick.sigma, pick.x_sigma):
            bars = listed([points.column(bar).name for _, bar in own.bars])
            yield f"The error bars of {own.name} are carried through from {bars}."


def _unused_replicates(points: Points) -> list[str]:
    pick, names = points.pick, points.sheet.names
    fitted = pick.stacked if pick.width > 1 else [at for at in [pick.y] if at >= 0]
    wanted, used = {stem(names[at]).casefold() for at in fitted}, (*pick.places, *fitted)
    return [
        column.name
        for at, column in enumerate(points.sheet.columns)
        if at not in used and not column.labels and stem(column.name).casefold() in wanted
    ]


def _rows_unused(experiment: Experiment) -> Iterator[str]:
    points, rows = experiment.scene.points, experiment.rows
    if points.pick.x_range:
        name, count = points.column(points.pick.ranged).name, len(points) - len(points.blank_rows)
        yield f"Fitted where {name} is {points.pick.x_range}: {len(points.inside):,} of {count:,} points."
    if len(unknown := unknown_rows(experiment.scene)):
        count = len(np.unique(points.sheet_rows[unknown]))
        yield f"Not fitted: {counted(count, 'unknown')}, with no {points.names[0]}."
    if len(blank := np.setdiff1d(points.blank_rows, unknown, assume_unique=True)):
        empty = np.isnan([points.values(at)[blank] for at in points.pick.listed if is_typed(at)]).any(axis=0)
        if empty.any():
            yield f"Left out for a blank cell: {row_numbers(points.rows[blank[empty]])}."
        if not empty.all():
            yield f"Left out where a computed column has no value: {row_numbers(points.rows[blank[~empty]])}."
    if points.pick.left_out and len(out := np.flatnonzero(points.left_out & ~points.blank)):
        yield f"Left out of the fit: {row_numbers(points.rows[out])}."
    if len(lost := rows.without_logarithm):
        yield f"Left out, since {points.names[-1]} ≤ 0 has no logarithm: {row_numbers(points.rows[lost])}."
    if len(rows.test):
        yield f"Fitted to {counted(len(rows.train), 'point')}, with {len(rows.test):,} kept back for testing."


def _error_bars(experiment: Experiment) -> Iterator[str]:
    scene, points, rows = experiment.scene, experiment.scene.points, experiment.rows
    pick, taken = points.pick, f"taken as {'absolute' if scene.absolute else 'relative'}"
    if pick.sigma is not None:
        yield f"Weighted by the error bars in {points.column(pick.sigma).name}, {taken}."
    elif rule := rows.rule:
        where = ", where y is the curve’s" if rule.form.along == "y" else ""
        sized = {"constant": f"± {pick.rule_size}", "percent": f"{pick.rule_size}% of y"}
        if rule.form.factor:
            yield f"Weighted by error bars of {sized.get(rule.kind, rule.form.name)}{where}, {taken}."
        else:
            yield f"{rule.form.name}{where}."
    elif points.rule:
        yield "The rule for error bars is not used by this model or loss."
    if pick.x_sigma is None:
        return
    bars = f"The errors of {points.names[0]} in {points.column(pick.x_sigma).name}"
    if not rows.x_errors:
        yield f"{bars} are not used: they need squared error, with no penalty or network."
    elif pick.sigma is None and not rows.rule:
        yield f"{bars} are {taken}, and {points.names[-1]} as exact: each miss is measured across."
    else:
        yield f"{bars} count too: each miss is measured to the curve’s nearest point."


def _objective(experiment: Experiment) -> Iterator[str]:
    scene, points, pick = experiment.scene, experiment.scene.points, experiment.scene.points.pick
    yield from _error_bars(experiment)
    if pick.totals is not None:
        count, total = (points.column(at).name for at in (pick.y, pick.totals))
        yield f"{count} is counted out of {total}, and a row with a larger total weighs more."
    if experiment.grouping == "shared":
        yield f"The groups share {listed(experiment.shared)}, and are fitted together with one size of noise."
    if experiment.rows.log_y:
        yield f"Fitted to {experiment.rows.y_name}, which the coefficients and figures describe."
    if not scene.loss.least_squares:
        yield f"Loss: {scene.loss.name}."
    if not scene.has_fit and scene.grouping != "pooled" and len(points.group_names) > 1:
        yield "The network pools the groups."
    if penalties := [f"{name} {number(size, 6)}" for name, size in scene.penalties.items()]:
        what = "The loss and the best fit include" if scene.has_fit else "The loss includes"
        yield f"{what} a penalty: {listed(penalties)}."
