"""A quick verdict on cells, for finding the shape of a table."""

import re
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from ui.tables.cells import Cells, distinct, filled, matching, start_like_numbers
from ui.text.cells import LONGEST_VALUE
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING, PLAIN_NUMBER, numeral

# A rule of dashes, or the fence around a table that was copied from a chat.
RULE = r"^(?:[-=+:|_ ]*[-=_]{3}[-=+:|_ ]*|:-+:?|-+:|```.*)$"
MOST_JUDGED = 200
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
    # A reading past an instrument's range, such as <0.1, stands where a value would.
    if re.match(MISSING, cell) or re.fullmatch(r"[<>≤≥]=? ?[-0-9.,eE]+", cell):
        return Kind.MISSING
    return Kind.VALUE if re.search(r"\d", cell) and looks_like_date(cell) else Kind.WORD


def kinds_in(cells: Cells) -> NDArray[np.int8]:
    """Nearly `kind_of` for a whole column of values: what starts like a number passes for one."""
    kinds = np.full(len(cells), Kind.VALUE, dtype=np.int8)
    if (others := ~start_like_numbers(cells)).any():
        rest = cells.filter(others)
        texts, which = distinct(rest[: 100 * MOST_JUDGED])
        if len(texts) <= MOST_JUDGED and len(which) == len(rest):
            kinds[others] = np.array([kind_of(text) for text in texts])[which]
        else:
            tests = [~filled(rest), matching(rest, MISSING), matching(rest, r"\pN")]
            kinds[others] = np.select(tests, [Kind.BLANK, Kind.MISSING, Kind.VALUE], Kind.WORD)
    return kinds
