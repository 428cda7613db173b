"""Take from a table the rows and columns that one fit uses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import InputError
from ui.tables.cells import Floats
from ui.tables.report import listed, numbered, quoted
from ui.tables.table import Table
from ui.text.counts import counted


@dataclass(frozen=True, eq=False)
class Selection:
    # Shapes (n, m) and (n,). Dates count as days since 1970-01-01.
    x: Floats
    y: Floats
    # Whether each column of x holds dates.
    dates: tuple[bool, ...]
    notes: tuple[str, ...]


def as_floats(table: Table, name: str) -> Floats:
    if name not in table.numeric:
        problem = "holds no numbers or dates" if name in table.frame else "is not in the table"
        raise InputError(f"The column {quoted(name)} {problem}.")
    values = table.frame[name].to_numpy()
    if values.dtype.kind == "M":
        values = (values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return np.asarray(values, dtype=np.float64)


def select_rows(
    table: Table, x: Sequence[str], y: str, keep: tuple[str, Sequence[str]] | None = None
) -> Selection:
    """The rows with a value in each of the named columns. `keep` is a text column and the values to keep."""
    if not x:
        raise InputError("Choose at least one column as x.")
    columns = {name: as_floats(table, name) for name in (*x, y)}
    wanted = np.ones(len(table.frame), dtype=bool)
    notes = []
    if keep is not None:
        group, labels = keep
        if group not in table.frame or table.frame[group].dtype != "str":
            raise InputError(f"The table has no text column {quoted(group)} to filter by.")
        wanted = table.frame[group].isin(labels).to_numpy()
        if not wanted.any():
            raise InputError(
                f"The filter on {quoted(group)} leaves no rows. Keep at least one of its values."
            )
        if not wanted.all():
            notes.append(f"The filter on {quoted(group)} left out {counted(int((~wanted).sum()), 'row')}.")
    used = wanted.copy()
    for name, values in columns.items():
        if len(gaps := np.flatnonzero(wanted & ~np.isfinite(values))):
            notes.append(f"Left out {numbered('row', gaps + 1, len(gaps))}, where {quoted(name)} is missing.")
            used[gaps] = False
    if not used.any():
        raise InputError(f"No row has a value in each of {listed(map(quoted, columns), len(columns))}.")

    dates = {name: table.frame[name].dtype.kind == "M" for name in columns}
    if dates[y]:
        notes.append(f"The dates in {quoted(y)} count as days since 1970-01-01.")
    inputs = np.empty((int(used.sum()), len(x)))
    for position, name in enumerate(x):
        inputs[:, position] = columns[name][used]
    summary = f"Used {len(inputs):,} of {counted(len(used), 'row')}."
    return Selection(inputs, columns[y][used], tuple(dates[name] for name in x), (summary, *notes))
