"""Whatever changes the answer without being the model, in short sentences for the stage and every export.

A feature that leaves rows out, weights them or changes what is minimized adds its sentence here.
"""

import re
from collections.abc import Iterator

import numpy as np

from core.losses import Squared
from ui.experiment.experiment import Experiment
from ui.scene.points import Points
from ui.text.counts import counted, listed, row_numbers
from ui.text.numbers import number

_NUMBERING = re.compile(r"[\W_]*\d+[\W_]*|[\W_]+[A-Za-z]\W*$")
"""What tells replicates apart: rep1, OD_2 (nm), Trial B, signal (2)."""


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
    if pick.filter is not None and len(points) < len(sheet):
        kept = listed(points.kept_labels or [number(code) for code in pick.kept])
        by = points.column(pick.filter).name
        yield f"Filtered by {by} to {kept}: {len(points):,} of {len(sheet):,} rows."
    if unused := _unused_replicates(points):
        yield f"Only {points.names[-1]} is fitted, without {listed(unused)}."


def _unused_replicates(points: Points) -> list[str]:
    def stem(name: str) -> str:
        return _NUMBERING.sub("", name).casefold()

    wanted, used = stem(points.names[-1]), (*points.pick.columns, points.pick.x_sigma)
    return [
        column.name
        for at, column in enumerate(points.sheet.columns)
        if wanted and at not in used and not column.labels and stem(column.name) == wanted
    ]


def _rows_unused(experiment: Experiment) -> Iterator[str]:
    points, rows = experiment.scene.points, experiment.rows
    if len(points.blank_rows):
        yield f"Left out for a blank cell: {row_numbers(points.rows[points.blank_rows])}."
    if points.pick.left_out and len(out := np.flatnonzero(points.left_out & ~points.blank)):
        yield f"Left out of the fit: {row_numbers(points.rows[out])}."
    if len(lost := rows.without_logarithm):
        yield f"Left out, since {points.names[-1]} ≤ 0 has no logarithm: {row_numbers(points.rows[lost])}."
    if len(rows.test):
        yield f"Fitted to {counted(len(rows.train), 'point')}, with {len(rows.test):,} kept back for testing."


def _objective(experiment: Experiment) -> Iterator[str]:
    scene, points, pick = experiment.scene, experiment.scene.points, experiment.scene.points.pick
    if pick.sigma is not None:
        taken = "absolute" if scene.absolute else "relative"
        yield f"Weighted by the error bars in {points.column(pick.sigma).name}, taken as {taken}."
    if pick.totals is not None:
        count, total = (points.column(at).name for at in (pick.y, pick.totals))
        yield f"{count} is counted out of {total}, and a row with a larger total weighs more."
    if pick.x_sigma is not None:
        yield f"The error bars in {points.column(pick.x_sigma).name} belong to x, and are not used."
    if experiment.rows.log_y:
        yield f"Fitted to {experiment.rows.y_name}, which the coefficients and figures describe."
    if not isinstance(scene.loss, Squared):
        yield f"Loss: {scene.loss.name}."
    sizes = {"ridge": scene.ridge, "lasso": scene.lasso} if scene.kind == "basis" else {}
    if penalties := [f"{name} {number(size, 6)}" for name, size in sizes.items() if size]:
        yield f"The loss and the best fit include a penalty: {listed(penalties)}."
