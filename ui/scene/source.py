"""A file's own lines, and which of them became the table, for the user to check and to change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from core.numerics.arrays import Indices

# The answers that choose the table among a file's lines. Each is a line's number; a header of 0 is none.
HEADER, FIRST, LAST = "header", "first", "last"
TURN, UPRIGHT, TURNED = "turn", "Each column is a series", "Each line is a series"
COLUMNS, ONE_COLUMN, SEVERAL_COLUMNS = "columns", "One column, with thousands", "Several columns"
_AT_TOP, _AROUND, _WIDTH = 120, 12, 160


class Line(NamedTuple):
    number: int
    text: str
    role: Literal["names", "data", "skipped"]


@dataclass(frozen=True)
class Source:
    """Lines count from 1, and 0 is no line."""

    lines: tuple[Line, ...] = ()
    """Of a long file, only those at its ends and around the ends of the table."""
    count: int = 0
    header: int = 0
    first: int = 0
    last: int = 0

    @classmethod
    def of(cls, line: Callable[[int, int], str], count: int, header: int, data: Indices) -> "Source":
        """`line(number, width)` gives the start of a line, and `data` has the lines of the table's rows."""
        first, last = (int(data[0]), int(data[-1])) if len(data) else (0, 0)
        around = np.add.outer([header, first, last, count], np.arange(-_AROUND, _AROUND + 1))
        shown = np.union1d(np.arange(_AT_TOP + 1), around)
        shown = shown[(shown > 0) & (shown <= count)]
        lines = tuple(
            Line(at, line(at, _WIDTH), "names" if at == header else "data" if is_data else "skipped")
            for at, is_data in zip(shown.tolist(), np.isin(shown, data), strict=True)
        )
        return cls(lines, count, header, first, last)

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Source":
        lines = tuple(Line(int(number), str(text), role) for number, text, role in kept["lines"])
        return cls(lines, *(int(kept[name]) for name in ("count", "header", "first", "last")))


def chosen_lines(answers: dict[str, str], count: int) -> tuple[int | None, int | None, int | None]:
    """The user's header, first line and last line. One that contradicts those before it is passed over."""
    header, first, last = (
        min(int(answers[key][:9]), count) if answers.get(key, "").isdecimal() else None
        for key in (HEADER, FIRST, LAST)
    )
    first = first if first and first > (header or 0) else None
    return header, first, last if last and last >= (first or (header or 0) + 1) else None
