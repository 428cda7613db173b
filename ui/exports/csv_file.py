"""Columns as CSV that keeps every digit, and in which a spreadsheet finds no formula."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from core.numerics.arrays import Array

Cells = Sequence[str]
"""A column, or some rows of one, ready to be joined with commas."""

_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])')
"""Where a spreadsheet could start a formula. Some split cells at a semicolon or a tab, even inside quotes."""
_FIRST_DAY, _LAST_DAY = np.array(["0001-01-01", "9999-12-31"], "datetime64[D]").astype(int)
_TICKS_IN_A_DAY = {"D": 1, "s": 86_400, "ms": 86_400e3, "us": 86_400e6}
_CELLS_AT_ONCE = 60_000


def text_cell(text: str) -> str:
    safe = _FORMULA_START.sub("'", text)
    return '"' + safe.replace('"', '""') + '"' if re.search('[",\r\n]', safe) else safe


def number_cells(values: Array) -> Cells:
    """With every digit. A spreadsheet would take -inf for a formula, so that is blank like NaN."""
    text = "\n".join([*map(repr, np.where(np.isfinite(values), values, np.nan).tolist()), ""])
    return text.replace(".0\n", "\n").replace("nan", "").split("\n")[:-1]


def label_cells(codes: Array, labels: Sequence[str]) -> Cells:
    cells = [*map(text_cell, labels), ""]
    return [cells[code] for code in np.nan_to_num(codes, nan=-1).astype(int).tolist()]


def date_unit(days: Array) -> str | None:
    """The coarsest unit of time that loses nothing. None if a value is outside the years 1 to 9999."""
    known = days[~np.isnan(days)]
    if not np.all((known >= _FIRST_DAY) & (known <= _LAST_DAY)):
        return None
    for unit, ticks in _TICKS_IN_A_DAY.items():
        if np.all(np.abs(np.rint(known * ticks) / ticks - known) <= np.abs(np.spacing(known))):
            return unit
    return "us"


def date_cells(days: Array, unit: str) -> Cells:
    ticks = np.rint(np.nan_to_num(days) * _TICKS_IN_A_DAY[unit]).astype(np.int64)
    written = np.datetime_as_string(ticks.astype(f"datetime64[{unit}]"))
    return [text.replace("T", " ") for text in np.where(np.isnan(days), "", written).tolist()]


def rows_at_once(columns: int) -> int:
    return max(_CELLS_AT_ONCE // columns, 1)


def csv_parts(
    header: Sequence[str],
    blocks: Iterable[Sequence[Cells]],
    texts: Iterable[str] = (),
    notes: Iterable[str] = (),
) -> Iterator[bytes]:
    """Each block is some rows of every column. `texts` is the text that they hold.

    `notes` go in the first cell of a last column, where they upset no program that reads the others.
    """
    note = " ".join(notes)
    header = [*header, "note"] if note else header
    # Excel reads UTF-8 only after a byte order mark.
    encoding = "ascii" if all(map(str.isascii, [*header, *texts, note])) else "utf-8-sig"
    yield (",".join(map(text_cell, header)) + "\n").encode(encoding, errors="replace")
    for at, columns in enumerate(blocks):
        if note:
            columns = [*columns, ["" if at else text_cell(note), *[""] * (len(columns[0]) - 1)]]
        yield ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode(errors="replace")
