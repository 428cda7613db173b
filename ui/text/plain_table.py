"""A pasted table of plain numbers, read without the table reader and so without pandas."""

import csv
import math
import re
from typing import NamedTuple

import numpy as np

from core import InputError
from core.numerics.arrays import Array
from ui.text.column_names import unique_names
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING, Numeral, numeral
from ui.text.quoting import excerpt

MOST_CELLS = 60_000
# Of two that fit equally well the earlier wins: in 1,5;2,5 the comma is the one with another use.
_SEPARATORS = ("\t", ";", ",", " ")


class PlainTable(NamedTuple):
    names: tuple[str, ...]
    columns: tuple[Array, ...]
    """NaN for a missing value."""
    notes: tuple[str, ...]


def read_plain(text: str) -> PlainTable:
    """Rows of equal length, perhaps under a line of names. Anything else raises InputError."""
    lines = [(at, line) for at, line in enumerate(text.lstrip("\ufeff").splitlines(), 1) if line.strip()]
    if not lines:
        raise InputError("There is only white space, and no table.")
    refusals = []
    used = [
        mark for mark in _SEPARATORS if 2 * sum(mark in line.strip(" ") for _, line in lines) > len(lines)
    ]
    for separator in used or ["\t"]:
        try:
            return _read([(at, _split(line, separator)) for at, line in lines])
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def _split(line: str, separator: str) -> list[str]:
    if len(line) > csv.field_size_limit():
        raise InputError("A line is too long: too many columns, or no line ends.")
    if separator == " ":
        line = " ".join(line.split())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _read(rows: list[tuple[int, list[str]]]) -> PlainTable:
    first = rows[0][1]
    if len(rows) * len(first) > MOST_CELLS:
        raise InputError(f"A paste of plain numbers can have {MOST_CELLS:,} cells.")
    for at, cells in rows:
        if len(cells) != len(first):
            raise InputError(f"Line {at} has {len(cells)} cells, but line {rows[0][0]} has {len(first)}.")
    is_named = not any(numeral(cell) or looks_like_date(cell) for cell in first) and not all(
        re.match(MISSING, cell) for cell in first
    )
    names, notes = unique_names(first if is_named else [""] * len(first))
    rows = rows[1:] if is_named else rows
    numerals = [[_numeral(cell, at) for cell in cells] for at, cells in rows]
    table = np.array(_values(numerals, rows), dtype=np.float64).reshape(len(rows), len(names))
    if np.isnan(table).all():
        raise InputError("No rows of numbers were found.")
    return PlainTable(tuple(names), tuple(table.T.copy()), tuple(notes))


def _numeral(cell: str, line: int) -> Numeral:
    if re.match(MISSING, cell):
        return Numeral(math.nan, math.nan, "")
    found = numeral(cell) if re.fullmatch(r"[-+−0-9.,eE]{1,100}", cell) else None
    if not found or found.suffix or math.inf in (abs(found.with_point or 0), abs(found.with_comma or 0)):
        raise InputError(f"{excerpt(cell)} on line {line} is not a plain number.")
    return found


def _values(numerals: list[list[Numeral]], rows: list[tuple[int, list[str]]]) -> list[float | None]:
    """Every cell under the one decimal mark that suits them all."""
    points = [cell.with_point for row in numerals for cell in row]
    commas = [cell.with_comma for row in numerals for cell in row]
    with_comma = next(((at, cell) for at, cells in rows for cell in cells if "," in cell), None)
    if None not in points and (None in commas or not with_comma):
        return points
    if None not in commas and None in points:
        return commas
    at, cell = with_comma or (rows[0][0], rows[0][1][0])
    raise InputError(f"The comma in “{cell}” on line {at} could be a decimal mark or mark thousands.")
