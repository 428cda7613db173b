"""The spellings of a date and of a time of day."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any, TypeAlias

from ui.text.numerals import plain_text

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "Day first", "Month first", "Year first"
ORDERS = (MONTH_FIRST, DAY_FIRST, YEAR_FIRST)
LAST_YEAR_OF_TWO_DIGITS = 2068
MONTH_NAMES = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
CLOCK = (
    r"(?P<hour>[0-9]{1,4}):(?P<minute>[0-5][0-9](?:\.[0-9]+)?)(?::(?P<second>[0-5][0-9](?:[.,][0-9]+)?))?"
    r" ?(?P<half>[AaPp]\.?[Mm]\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<east>[-+])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?$"
)
TIME_OF_DAY = r"(?:T|,? +(?:at )?)" + CLOCK
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th)\b| (?:de|of)(?= )")
_WORD = r"(?P<name>[^\W\d_]{3,10})\.?"
_YEAR, _ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = (
    r"(?P<year>\d{4})(?P<mark>[-/. ])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<one>\d\d?)(?P<mark>[-/.]) ?(?P<two>\d\d?)(?P=mark) ?{_ANY_YEAR}",
    rf"{_YEAR}(?:[-/]|m)(?P<month>\d\d?)",
    rf"(?P<month>\d\d?)[-/]{_YEAR}",
    rf"(?P<day>\d\d?)\.?[-/ ]?{_WORD},?[-/ ]?{_ANY_YEAR}",
    rf"{_WORD}[-/ ](?P<day>\d\d?)(?:, ?|[-/ ]){_ANY_YEAR}",
    rf"{_WORD},?[-/ ]?{_YEAR}",
    rf"{_WORD}[-/](?P<year>\d\d)",
    rf"{_YEAR}[-/ ]{_WORD}(?:[-/ ](?P<day>\d\d?))?",
    rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]{_YEAR}",
    rf"{_YEAR}[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
)
_PATTERNS = tuple(re.compile(form, 0 if "name" in form else re.ASCII) for form in _SPELLINGS)
GroupValue: TypeAlias = Callable[[re.Match[str], str], Any]
"""Gives the number in a group of a match: one, or an array for many cells of the same shape."""


def looks_like_date(text: str) -> bool:
    text = plain_text(text)
    return bool(re.match(f"-?{CLOCK}", text) or days_named(text))


def spelling(text: str) -> re.Match[str] | None:
    """The match of the pattern that spells this day. Any time after it is passed over."""
    text = _FILLER.sub("", re.sub(TIME_OF_DAY, "", text).lower())
    return next((found for pattern in _PATTERNS if (found := pattern.fullmatch(text))), None)


def readings(found: re.Match[str], value: GroupValue) -> dict[str, tuple[Any, Any, Any]]:
    """The year as written, the month and the day, under each order that the spelling allows."""
    part, year = found.groupdict(""), value(found, "year")
    if "one" in part:
        one, two = value(found, "one"), value(found, "two")
        tries = {MONTH_FIRST: (year, one, two), DAY_FIRST: (year, two, one)}
        if part["mark"] == "-" and len(part["one"]) == len(part["year"]):
            tries[YEAR_FIRST] = (one, two, year)
        return tries
    if "name" in part:
        month = MONTHS.get(part["name"], 0)
    else:
        month = value(found, "month") if "month" in part else 3 * value(found, "quarter") - 2
    return dict.fromkeys(ORDERS, (year, month, value(found, "day") if part.get("day") else 1))


def full_year(digits: Any, last: int = LAST_YEAR_OF_TWO_DIGITS) -> Any:
    return last - (last - digits) % 100


def days_named(text: str) -> set[date]:
    """Every day that the text could mean, under any order of day, month and year."""
    days: set[date] = set()
    if found := spelling(text):
        for year, month, day in set(readings(found, lambda found, group: int(found[group])).values()):
            with suppress(ValueError):
                days.add(date(full_year(year) if len(found["year"]) == 2 else year, month, day))
    return days


def clock(found: re.Match[str], value: GroupValue) -> tuple[Any, Any]:
    """The seconds that a match of CLOCK counts, and those by which its zone is ahead of UTC."""
    hour = value(found, "hour")
    if found["half"]:
        hour = hour % 12 + (12 if found["half"][0] in "Pp" else 0)
    ahead = 3600 * value(found, "zone_hour") + 60 * value(found, "zone_minute")
    seconds = 3600 * hour + 60 * value(found, "minute") + value(found, "second")
    return seconds, -ahead if found["east"] == "-" else ahead
