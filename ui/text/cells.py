"""One typed cell as a number, by the spellings that the table reader knows."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core import InputError
from ui.text.dates import CLOCK, TIME_OF_DAY, clock, readings
from ui.text.numbers import EPOCH
from ui.text.numerals import CURRENCY, MISSING, POWERS, numeral, plain_text

LONGEST_VALUE = 400
_DAY = 86_400
# A unit needs its space, or 1O and 2x would pass for numbers. "2 pi" is a product.
_SUFFIX = rf"|{'|'.join(POWERS)}|[%‰]|°[CF]?|{CURRENCY}| (?!pi$|π|e$).+"


def read_cell(text: str, is_date: bool = False) -> float:
    """NaN for a blank or a mark such as NA. A date counts days since 1970-01-01."""
    text = plain_text(text.strip())
    shown = f"“{text[:40]}”"
    if len(text) > LONGEST_VALUE:
        raise InputError(f"{shown} is too long for a number or a date.")
    if re.match(MISSING, text):
        return math.nan
    return _date(text, shown) if is_date else _number(text, shown)


def _number(text: str, shown: str) -> float:
    if re.match(CLOCK, text) and (time := clock(text)):
        return time[0] / 3600
    found = numeral(text, multiplies=True)
    if not found or not re.fullmatch(_SUFFIX, found.suffix):
        raise InputError(f"{shown} is not a number.")
    value, *others = (value for value in (found.with_point, found.with_comma) if value is not None)
    # The page itself writes numbers with a decimal point, so only 1,234 is in doubt here.
    if others and "," in text:
        raise InputError(f"{shown} could be {value:.15g} or {others[0]:.15g}. Type one of those.")
    if math.isinf(value):
        raise InputError(f"{shown} is too large a number.")
    return value


def _date(text: str, shown: str) -> float:
    day_text = re.sub(TIME_OF_DAY, "", text)
    is_year = re.fullmatch(r"[0-9]{4}", day_text)
    days = sorted(set(readings(f"{day_text}-01-01" if is_year else day_text).values()))
    seconds, ahead = clock(text) or (0, 0)
    if not days or seconds > _DAY:
        raise InputError(f"{shown} is not a date. Write it as 2024-03-31.")
    if len(days) > 1:
        raise InputError(f"{shown} could be {' or '.join(map(str, days))}. Type one of those.")
    return ((days[0] - EPOCH.date()).days * _DAY + seconds - ahead) / _DAY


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
