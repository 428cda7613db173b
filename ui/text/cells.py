"""What is typed in a cell or a box, by the spellings that the table reader knows.

It is a number or a date, a list of them, or spans such as "2015", "1 to 9", "> 5" or "1 to 3, 7 to 9".
"""

import math
import re
from contextlib import suppress

import numpy as np

from core import InputError
from core.numerics.arrays import Array, Flags
from ui.text.dates import CLOCK, TIME_OF_DAY, clock, days_named, spelling
from ui.text.numerals import CURRENCY, MISSING, POWERS, numeral, plain_text
from ui.text.writing import EPOCH, excerpt

LONGEST_VALUE = 400
_DAY = 86_400
# A unit needs its space, or 1O and 2x would pass for numbers. "2 pi" is a product.
_SUFFIX = rf"|{'|'.join(POWERS)}|[%‰]|°[CF]?|{CURRENCY}| (?!pi$|π|e$).+"
Span = tuple[float, float]
"""Its lowest and its highest value, which belong to it."""

_LONGEST_SPANS = 200
_NAME = r"[^\W\d][^<>=!]*"


def read_cell(text: str, is_date: bool = False) -> float:
    """NaN for a blank or a mark such as NA. A date counts days since 1970-01-01."""
    text = plain_text(text.strip())
    shown = excerpt(text)
    if len(text) > LONGEST_VALUE:
        raise InputError(f"{shown} is too long for a number or a date.")
    if re.match(MISSING, text):
        return math.nan
    return _date(text, shown) if is_date else _number(text, shown)


def read_list(text: str, is_date: bool = False) -> list[float]:
    """One value, or several as they are typed or pasted. Blanks are passed over."""
    between = (
        r"(?<=\d),?\s+(?=\d{4}-|\d{4}(?:,|$)|\d+[/.]\d)" if is_date else r",\s|(?<=[\d%])\s+(?=[-+−.]?\d)"
    )
    if is_date:
        with suppress(InputError):  # As in "March 5, 2024".
            return [value for value in [read_cell(text, True)] if not math.isnan(value)]
    values = []
    for part in re.split(rf"[;\t\n]|{between}", text.strip(" ,[]")):
        # A comma without a space may be a decimal mark, or group thousands.
        is_one = "," not in part or (not is_date and numeral(plain_text(part.strip())))
        values += [read_cell(each, is_date) for each in ([part] if is_one else part.split(","))]
    return [value for value in values if not math.isnan(value)]


def _group(found: re.Match[str], group: str) -> float:
    return float((found[group] or "0").replace(",", "."))


def _number(text: str, shown: str) -> float:
    if time := re.match(f"-?{CLOCK}", text):
        return float(clock(time, _group)[0]) / (-3600 if text.startswith("-") else 3600)
    number = numeral(text)
    if not number or not re.fullmatch(_SUFFIX, suffix := number.found["suffix"] or ""):
        raise InputError(f"{shown} is not a number.")
    value, other = (number.value(mark, POWERS.get(suffix, 0)) for mark in ".,")
    # The page itself writes numbers with a decimal point, so only 1,234 is in doubt here.
    if number.is_ambiguous and "," in text:
        raise InputError(f"{shown} could be {value:.15g} or {other:.15g}. Type one of those.")
    if math.isinf(value):
        raise InputError(f"{shown} is too large a number.")
    return value


def _date(text: str, shown: str) -> float:
    day_text = re.sub(TIME_OF_DAY, "", text)
    is_year = re.fullmatch(r"[0-9]{4}", day_text)
    days = sorted(days_named(f"{day_text}-01-01" if is_year else day_text))
    seconds, ahead = clock(time, _group) if (time := re.search(TIME_OF_DAY, text)) else (0, 0)
    if not days or seconds > _DAY:
        raise InputError(f"{shown} is not a date. Write it as 2024-03-31.")
    if len(days) > 1:
        raise InputError(f"{shown} could be {' or '.join(map(str, days))}. Type one of those.")
    return ((days[0] - EPOCH.date()).days * _DAY + seconds - ahead) / _DAY


def read_spans(text: str, is_date: bool) -> list[Span]:
    """Among dates, a year, a month or a day stands for all of it."""
    if len(text) > _LONGEST_SPANS:
        raise InputError(f"That is longer than {_LONGEST_SPANS} characters.")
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
