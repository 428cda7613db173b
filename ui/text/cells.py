"""One typed cell as a number, by the spellings that the table reader knows."""

import math
import re
from contextlib import suppress

from core import InputError
from ui.text.dates import CLOCK, TIME_OF_DAY, clock, days_named
from ui.text.numerals import CURRENCY, MISSING, POWERS, numeral, plain_text
from ui.text.writing import EPOCH, excerpt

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
