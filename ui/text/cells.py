"""One typed cell as a number, by the spellings that the table reader knows."""

import math
import re

from core import InputError
from ui.text.dates import CLOCK, TIME_OF_DAY, clock, readings
from ui.text.numbers import EPOCH
from ui.text.numerals import CURRENCY, MISSING, POWERS, numeral, plain_text
from ui.text.quoting import excerpt

LONGEST_VALUE = 400
_DAY = 86_400
# A unit needs its space, or 1O and 2x would pass for numbers. "2 pi" is a product.
_SUFFIX = rf"|{'|'.join(POWERS)}|[%‰]|°[CF]?|{CURRENCY}| (?!pi$|π|e$).+"


def read_cell(text: str, is_date: bool = False) -> float:
    """NaN for a blank or a mark such as NA. A date counts days since 1970-01-01."""
    text = plain_text(text.strip())
    shown = excerpt(text)
    if len(text) > LONGEST_VALUE:
        raise InputError(f"{shown} is too long for a number or a date.")
    if re.match(MISSING, text):
        return math.nan
    return _date(text, shown) if is_date else _number(text, shown)


def _number(text: str, shown: str) -> float:
    if re.match(f"-?{CLOCK}", text) and (time := clock(text.lstrip("-"))):
        return time[0] / (-3600 if text.startswith("-") else 3600)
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
