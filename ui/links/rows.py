"""Typed, dragged or uploaded points as query parameters: a readable list for each column, or packed."""

from urllib.parse import urlencode

import numpy as np

from core import InputError
from core.bases import MAX_WEIGHTS
from ui.links.packing import pack_sheet, unpack_sheet
from ui.links.spelling import Query, read_bytes, read_numbers, read_switch, spell_bytes, spell_numbers
from ui.scene.points import Points
from ui.scene.sheet import Sheet

MAX_CELLS = 20_000
"""Only a table of repeats could pack more into a link, so a larger one is not even tried."""
_READABLE_CELLS = 200
_READABLE_LENGTH = 400

_INPUTS = tuple(f"x{place}" for place in range(1, MAX_WEIGHTS + 1))
COLUMNS = ("x", *_INPUTS, "y")
ROW_NAMES = {
    "points",
    "uploaded",
    *(column + suffix for column in COLUMNS for suffix in ("", ".name", ".date")),
}


def _columns(inputs: int) -> tuple[str, ...]:
    return ("x", "y") if inputs == 1 else (*_INPUTS[:inputs], "y")


def spell_rows(points: Points) -> dict[str, str]:
    """The whole sheet. Only one that is plainly numbers for x and y can be spelled column by column."""
    sheet = points.sheet
    plain = points.pick.columns == tuple(range(points.inputs + 1)) == tuple(range(len(sheet.columns)))
    plain = plain and not points.pick.computed and not (sheet.columns[-1].date or sheet.columns[-1].labels)
    if plain and 0 < points.table.size <= _READABLE_CELLS and all(map(str.isprintable, points.names)):
        readable = _spell_columns(points)
        if len(urlencode(readable)) <= _READABLE_LENGTH:
            return readable
    return {"points": spell_bytes(pack_sheet(sheet))}


def _spell_columns(points: Points) -> dict[str, str]:
    query = {}
    for at, column in enumerate(_columns(points.inputs)):
        query[column] = spell_numbers(points.table[:, at])
        if points.names[at] != column:
            query[f"{column}.name"] = points.names[at]
        if at < points.inputs and points.dates[at]:
            query[f"{column}.date"] = "1"
    return query | ({"uploaded": "1"} if points.uploaded else {})


def read_packed(text: str) -> Sheet:
    try:
        data = read_bytes(text)
    except ValueError:
        raise InputError("The points are damaged or cut off.") from None
    return unpack_sheet(data, MAX_CELLS)


def read_columns(query: Query) -> Sheet:
    given = tuple(column for column in COLUMNS if column in query)
    if given != _columns(max(len(given) - 1, 1)):
        raise InputError("Points need x and y, or x1, x2, … and y.")
    columns = [read_numbers(column, query[column]) for column in given]
    for column, values in zip(given, columns, strict=True):
        if len(values) != len(columns[-1]):
            raise InputError(f"{column} has {len(values)} numbers but y has {len(columns[-1])}.")
    return Points.of(
        np.array(columns).T,
        tuple(query.get(f"{column}.name", column) for column in given),
        tuple(read_switch(f"{column}.date", query.get(f"{column}.date", "0")) for column in given[:-1]),
        uploaded=read_switch("uploaded", query.get("uploaded", "0")),
    ).sheet
