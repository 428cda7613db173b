"""The points, the predictions and the path as CSV, with every row and every digit."""

import csv
import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import InputError, Problem, Run
from core.numerics.arrays import Array, blocks
from ui.experiment.experiment import Experiment
from ui.show.sentences import fit_name

POINTS_FILE = "points.csv"
"""The name under which the exported script looks for the points."""

_Column = tuple[str, NDArray[Any]]

_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])')
"""Where a spreadsheet could start a formula. Some split cells at a semicolon or a tab, even inside quotes."""
_FIRST_DAY, _LAST_DAY = np.array(["0001-01-01", "9999-12-31"], "datetime64[D]").astype(int)


def points_csv(experiment: Experiment) -> bytes:
    return _csv(_point_columns(experiment))


def predictions_csv(experiment: Experiment) -> bytes:
    """The best fit and where each runner ended, also for rows whose y is blank."""
    columns = _point_columns(experiment)
    problem, table = experiment.problem, experiment.scene.points.table
    ends = np.array([run.path[-1] for run in experiment.runs])
    predicted = np.full((1 + len(ends), len(table)), np.nan)
    known = np.flatnonzero(~np.isnan(table[:, :-1]).any(axis=1))
    with np.errstate(all="ignore"):
        for some in blocks(len(known)):
            predicted[:, known[some]] = _predict(problem, ends, table[known[some], :-1])
        columns += [(fit_name(problem), predicted[0]), ("residual", table[:, -1] - predicted[0])]
    for place, run in enumerate(experiment.runs, 1):
        columns.append((f"runner {place}: {run.plan.optimizer.name} at step {run.steps}", predicted[place]))
    return _csv(columns)


def path_csv(experiment: Experiment) -> bytes:
    """A row for each step of each runner."""
    runners = [_path_columns(experiment, place, run) for place, run in enumerate(experiment.runs, 1)]
    return _csv(
        [(parts[0][0], np.concatenate([part for _, part in parts])) for parts in zip(*runners, strict=True)]
    )


def as_dates(days: Array) -> NDArray[np.datetime64] | None:
    """In the coarsest unit that loses nothing. None if a value is outside the years 1 to 9999."""
    blank = np.isnan(days)
    known = np.where(blank, 0, days)
    if not np.all((known >= _FIRST_DAY) & (known <= _LAST_DAY)):
        return None
    for unit, per_day in (("D", 1), ("s", 86_400), ("ms", 86_400e3), ("us", 86_400e6)):
        ticks = np.rint(known * per_day)
        dates: NDArray[np.datetime64] = ticks.astype(np.int64).astype(f"datetime64[{unit}]")
        if np.all(np.abs(ticks / per_day - known) <= np.abs(np.spacing(known))):
            break
    dates[blank] = np.datetime64("NaT")
    return dates


def _point_columns(experiment: Experiment) -> list[_Column]:
    points = experiment.scene.points
    if not experiment.scene.uses_points:
        raise InputError("A landscape has no points or predictions. Its path can be exported.")
    if not len(points):
        raise InputError("There are no points to export.")
    columns: list[_Column] = []
    for name, values, is_date in zip(points.names, points.table.T, (*points.dates, False), strict=True):
        dates = as_dates(values) if is_date else None
        columns.append((name, values if dates is None else dates))
    if len(experiment.rows.test):
        sets = np.full(len(points), None)
        sets[experiment.rows.train], sets[experiment.rows.test] = "train", "test"
        columns.append(("set", sets))
    return columns


def _predict(problem: Problem, ends: Array, x: Array) -> Array:
    """A row for the best fit, then one for each of `ends`. NaN where the model has no value."""
    best = np.full(len(x), np.nan) if problem.minimum is None else problem.solve().predict(x, check=False)
    return np.vstack([best, problem.predict(ends, x)])


def _path_columns(experiment: Experiment, place: int, run: Run) -> list[_Column]:
    problem, count = experiment.problem, len(run.path)
    columns: list[_Column] = [
        ("runner", np.full(count, place)),
        ("optimizer", np.full(count, run.plan.optimizer.name, dtype=object)),
        ("step", np.arange(count)),
        ("cost", run.costs),
    ]
    if problem.model is None:
        return [*columns, ("f", problem.sign * run.losses), *zip(problem.labels, run.path.T, strict=True)]
    columns.append(("loss", run.losses))
    named = {"weight": run.path}
    if experiment.holdout:
        columns.append(("test loss", experiment.holdout.loss(problem, run.path)))
    if problem.model.standardized:
        named["coefficient"] = problem.coefficients(run.path)
    for kind, values in named.items():
        columns += [
            (f"{kind}: {label}", column) for label, column in zip(problem.labels, values.T, strict=True)
        ]
    return columns


def _csv(columns: list[_Column]) -> bytes:
    """Users' text is only ever in the header."""
    import pyarrow as pa  # Here, because a first visit does not need it.
    from pyarrow.csv import WriteOptions, write_csv

    header = io.StringIO()
    csv.writer(header).writerow(_FORMULA_START.sub("'", name) for name, _ in columns)
    line = header.getvalue().removesuffix("\r\n") + "\n"
    file = io.BytesIO()
    # Excel reads UTF-8 only after a byte order mark.
    file.write(line.encode("ascii" if line.isascii() else "utf-8-sig", errors="replace"))
    # A spreadsheet would take -inf for a formula, so it is left blank like NaN.
    arrays = [pa.array(v, mask=~np.isfinite(v) if v.dtype.kind == "f" else None) for _, v in columns]
    table = pa.table(arrays, names=[str(at) for at in range(len(arrays))])
    write_csv(table, file, WriteOptions(include_header=False, batch_size=16_384))
    return file.getvalue()
