"""Text typed or pasted into the points table, as numbers."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from core import InputError
from ui.text.numbers import EPOCH


def read_cell(text: str, is_date: bool = False) -> float:
    """NaN for a blank."""
    from ui.tables import parse_number  # pandas is slow to load, and a first visit does not need it.

    try:
        if is_date and text.strip():
            return (datetime.fromisoformat(text.strip()).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
    except ValueError:
        raise InputError(f"“{text[:40]}” is not a date. Write it as 2024-03-31.") from None
    try:
        value = float(text)  # The table shows numbers this way, so 1.234 here is never a thousand and more.
    except ValueError:
        parsed = parse_number(text)
        return math.nan if parsed is None else parsed
    if math.isinf(value):
        raise InputError(f"“{text[:40]}” is too large a number.")
    return value


class Paste(NamedTuple):
    rows: list[list[float]]
    names: tuple[str, ...] = ()
    """One for each column, if a line of names came with the cells."""
    note: str = ""
    """What was assumed."""


def read_paste(text: str, dates: tuple[bool, ...]) -> Paste:
    """`dates` marks each column from the one that the paste lands on.

    Cells are written by position, so blank ones have to keep their places.
    """
    grid = [line.split("\t") for line in text.splitlines() or [""]]

    def by_cell(rows: list[list[str]]) -> list[list[float]]:
        return [[read_cell(cell, any(dates[at : at + 1])) for at, cell in enumerate(row)] for row in rows]

    if len(grid) == 1:
        return Paste(by_cell(grid))
    named = not re.search(r"(?<!\w)\d", " ".join(grid[0])) and not _reads(by_cell, grid[:1])
    grid = grid[named:]
    width = max(map(len, grid))
    # The file reader judges a column as a whole, so it knows more spellings than one cell can tell.
    whole = _as_table(text)
    names, shape = whole.names * named, (len(whole.rows), len(whole.names))
    if shape == (len(grid), width) or (
        "\t" not in text and len(whole.names) == len(dates) and not _reads(by_cell, grid)
    ):
        return whole._replace(names=names)
    note = "The first line was taken for the columns' names." * named
    if "\t" not in text and "," in text:
        note += " This was read as one column. For comma-separated columns, use Paste in the sidebar."
    return Paste(by_cell(grid), names * (len(names) == width), note.strip())


def _reads(read: Callable[[list[list[str]]], object], rows: list[list[str]]) -> bool:
    try:
        read(rows)
    except InputError:
        return False
    return True


def _as_table(text: str) -> Paste:
    from ui.tables import as_floats, read_table

    try:
        table = read_table(text.encode("utf-8", "replace"), "pasted text")
    except InputError:
        return Paste([])
    rows = np.column_stack([as_floats(table, name) for name in table.numeric]).tolist()
    return Paste(rows, table.numeric, " ".join(table.notes) if table.questions else "")
