"""Stretches of numbers or dates as they are typed: "2015", "1 to 9", "> 5", "1 to 3, 7 to 9"."""

import math
import re
from contextlib import suppress

import numpy as np

from core import InputError
from core.numerics.arrays import Array, Flags
from ui.text.cells import read_cell
from ui.text.dates import TIME_OF_DAY, spelling
from ui.text.numerals import plain_text
from ui.text.writing import excerpt

Span = tuple[float, float]
"""Its lowest and its highest value, which belong to it."""

_LONGEST = 200
_NAME = r"[^\W\d][^<>=!]*"


def read_spans(text: str, is_date: bool) -> list[Span]:
    """Among dates, a year, a month or a day stands for all of it."""
    if len(text) > _LONGEST:
        raise InputError(f"That is longer than {_LONGEST} characters.")
    text = plain_text(text.strip()).replace("≤", "<=").replace("≥", ">=").replace("≠", "!=")
    with suppress(InputError):  # A date may hold a comma.
        return _spans(text, is_date)
    return [span for part in re.split(r", |;| or ", text) for span in _spans(part.strip(), is_date)]


def within(values: Array, spans: list[Span]) -> Flags:
    return np.asarray(np.any([(low <= values) & (values <= high) for low, high in spans], axis=0))


def _spans(text: str, is_date: bool) -> list[Span]:
    def compared(sign: str, value: str) -> list[Span]:
        first, last = _extent(value, is_date)
        below, above = (
            (-math.inf, math.nextafter(first, -math.inf)),
            (math.nextafter(last, math.inf), math.inf),
        )
        ways = {"<": [below], "<=": [(-math.inf, last)], ">": [above], ">=": [(first, math.inf)]}
        return (ways | {"!=": [below, above]}).get(sign, [(first, last)])

    if found := re.fullmatch(rf"([^<]+)<(=?)\s*{_NAME}<(=?)(.+)", text):
        return [(compared(f">{found[2]}", found[1])[0][0], compared(f"<{found[3]}", found[4])[0][1])]
    if found := re.fullmatch(rf"(?:{_NAME})?([<>=!]=|[<>=])(.+)", text):
        return compared(found[1], found[2])
    dash = r"(?<=^\d{4})-(?=\d{4}$)" if is_date else r"(?<=\d)-"
    ends = [
        _extent(end, is_date)
        for end in re.split(rf" to |\.\.+| - |{dash}", text.removeprefix("from "), maxsplit=1)
    ]
    return [(min(first for first, _ in ends), max(last for _, last in ends))]


def _extent(text: str, is_date: bool) -> Span:
    text = text.strip()
    # A cell may end in a unit, but here further words would be a condition that is passed over.
    if math.isnan(first := read_cell(text, is_date)) or (not is_date and re.search(r" [^\W\d]", text)):
        raise InputError(f"{excerpt(text)} is not a {'date' if is_date else 'number'}.")
    if not is_date or re.search(TIME_OF_DAY, text):
        return first, first
    parts = found.groupdict() if (found := spelling(text)) else {}
    after = np.datetime64(int(first), "D")
    if parts.get("day") or "one" in parts or re.fullmatch(r"\d{8}", text):
        after += 1
    else:
        after = after.astype("M8[M]") + (12 if text.isdigit() else 3 if "quarter" in parts else 1)
    return first, math.nextafter(float(after.astype("M8[D]").astype(int)), -math.inf)
