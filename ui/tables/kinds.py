"""A quick verdict on cells, for finding the shape of a table."""

import re
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from ui.tables.cells import Cells
from ui.text.cells import LONGEST_VALUE
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING, PLAIN_NUMBER, PLUS_MINUS, numeral

# A rule of dashes, or the fence around a table that was copied from a chat.
RULE = r"^(?:[-=+:|_ ]*[-=_]{3}[-=+:|_ ]*|:-+:?|-+:|```.*)$"
_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)


class Kind(IntEnum):
    BLANK = auto()
    MISSING = auto()
    VALUE = auto()
    WORD = auto()


def kind_of(cell: str) -> Kind:
    if not cell:
        return Kind.BLANK
    if len(cell) > LONGEST_VALUE:
        return Kind.WORD
    if _PLAIN_NUMBER.fullmatch(cell) or numeral(cell):
        return Kind.VALUE
    if len(parts := re.split(PLUS_MINUS, cell)) == 2 and all(numeral(part.strip()) for part in parts):
        return Kind.VALUE
    # A reading past an instrument's range, such as <0.1, stands where a value would.
    if re.match(MISSING, cell) or re.fullmatch(r"[<>≤≥]=? ?[-0-9.,eE]+", cell):
        return Kind.MISSING
    return Kind.VALUE if re.search(r"\d", cell) and looks_like_date(cell) else Kind.WORD


def kinds_in(cells: Cells) -> NDArray[np.int8]:
    """Nearly `kind_of` for a whole column of values: what starts like a number passes for one."""
    initials = cells.initials
    is_value = (initials >= ord("+")) & (initials <= ord("9")) & (initials != ord("/"))
    kinds = np.where(is_value, np.int8(Kind.VALUE), np.int8(Kind.WORD))
    kinds[~cells.filled] = Kind.BLANK
    others = np.flatnonzero(kinds == Kind.WORD)
    for shape in cells[others].shapes():
        kinds[others[shape.rows]] = kind_of(cells.text(others[shape.rows[0]]))
    return kinds
