"""A quick verdict on a single cell, for finding the shape of a table from a sample of its rows."""

import re
from enum import IntEnum, auto

from ui.text.cells import LONGEST_VALUE
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING, PLAIN_NUMBER, numeral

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
    if re.match(MISSING, cell):
        return Kind.MISSING
    return Kind.VALUE if re.search(r"\d", cell) and looks_like_date(cell) else Kind.WORD
