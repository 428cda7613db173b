"""The exported script's points: `inputs`, `y` and, where it has them, `group`, error bars and `totals`."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from core.numerics.arrays import blocks
from ui.experiment.experiment import Experiment
from ui.exports.csv_file import number_cells, rows_at_once
from ui.exports.markup import one_line
from ui.show.conditions import conditions


def point_lines(experiment: Experiment) -> Iterator[str]:
    """The rows that are fitted. Visitors' names enter only through `repr`, so they stay text."""
    points, rows, problem = experiment.scene.points, experiment.rows, experiment.problem
    count, pick = points.inputs, points.pick
    columns = {"y": (pick.y, problem.y if problem.classes else points.values(pick.y)[rows.train])}
    if pick.group is not None and problem.group_labels:
        columns["group"] = pick.group, problem.x[:, -1]
    if pick.sigma is not None:
        columns["sigma"] = pick.sigma, points.values(pick.sigma)[rows.train]
    if rows.x_errors and pick.x_sigma is not None:
        columns["x_sigma"] = pick.x_sigma, points.values(pick.x_sigma)[rows.train]
    if pick.totals is not None:
        columns["totals"] = pick.totals, points.values(pick.totals)[rows.train]
    names = [*points.names[:-1], *(points.column(at).name for at, _ in columns.values())]
    table = [*problem.x.T[:count], *(values for _, values in columns.values())]
    by_rule = problem.data.sigma if rows.rule else None
    if by_rule is not None:
        names, table = [*names, "error bars by the rule, on the best curve"], [*table, by_rule]

    before = [f"names = {names!r}", *_remarks(experiment), 'points = np.loadtxt("""\\']
    after = ['""".splitlines(), ndmin=2)', f"inputs = points[:, :{count}]"]
    after += [f"{name} = points[:, {at}]" for at, name in enumerate(columns, count)]
    if by_rule is not None:
        after.append("sigma = points[:, -1]")
    if rows.log_y and "sigma" in columns:
        after.append("sigma = sigma / y  # The error bars of ln y.")
    if "totals" in columns:
        after.append("y = y / totals")
    if rows.log_y:
        after.append("y = np.log(y)")

    def body(some: slice) -> list[str]:
        return list(map(" ".join, zip(*(number_cells(np.asarray(c[some])) for c in table), strict=True)))

    bodies = map(body, blocks(problem.rows, rows_at_once(len(table))))
    return ("\n".join(lines) + "\n" for lines in chain([before], bodies, [after]))


def _remarks(experiment: Experiment) -> Iterator[str]:
    points, problem = experiment.scene.points, experiment.problem
    if problem.classes:
        yield f"classes = {list(points.classes or problem.classes)!r}  # What y = 0 and y = 1 stand for."
    if problem.group_labels:
        yield f"groups = {list(points.group_names)!r}  # Numbered from 0."
    if any(points.dates):
        yield "# Dates count as days since 1970-01-01."
    yield from (f"# {one_line(sentence)}" for sentence in conditions(experiment))
