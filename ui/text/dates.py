"""The spellings of a date and of a time of day."""

import re
from datetime import date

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
CLOCK_NUMBERS = ("hour", "minute", "second", "zone_hour", "zone_minute")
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


def looks_like_date(text: str) -> bool:
    text = plain_text(text)
    return bool(re.match(f"-?{CLOCK}", text) or readings(re.sub(TIME_OF_DAY, "", text)))


def spelling(text: str) -> dict[str, str]:
    text = _FILLER.sub("", text.lower())
    return next((found.groupdict("") for pattern in _PATTERNS if (found := pattern.fullmatch(text))), {})


def readings(text: str, last_year: int = LAST_YEAR_OF_TWO_DIGITS) -> dict[str, date]:
    """The day that `text` names under each order in which it names one."""
    part = spelling(text)
    if not part:
        return {}
    if "one" in part:
        one, two, year = part["one"], part["two"], part["year"]
        tries = {DAY_FIRST: (year, two, one), MONTH_FIRST: (year, one, two)}
        if part["mark"] == "-" and len(one) == len(year):
            tries[YEAR_FIRST] = (one, two, year)
    else:
        month = part.get("month") or MONTHS.get(part.get("name", "")) or 3 * int(part.get("quarter", 0)) - 2
        tries = dict.fromkeys(ORDERS, (part["year"], str(month), part.get("day") or "1"))
    return {order: day for order, numbers in tries.items() if (day := calendar_day(*numbers, last_year))}


def calendar_day(year: str, month: str, day: str, last_year: int = LAST_YEAR_OF_TWO_DIGITS) -> date | None:
    number = int(year)
    if len(year) == 2:
        number = last_year - (last_year - number) % 100
    try:
        return date(number, int(month), int(day))
    except ValueError:
        return None


def clock(text: str) -> tuple[float, float] | None:
    """The seconds that the time at the end of `text` counts, and those by which its zone is ahead of UTC."""
    found = re.search(r"(?:^|[T ])" + CLOCK, text)
    if not found:
        return None
    part = found.groupdict("")
    hour, minute, second, zone_hour, zone_minute = (
        float(part[name].replace(",", ".") or 0) for name in CLOCK_NUMBERS
    )
    if part["half"]:
        hour = hour % 12 + (12 if part["half"][0] in "Pp" else 0)
    ahead = 3600 * zone_hour + 60 * zone_minute
    return 3600 * hour + 60 * minute + second, -ahead if part["east"] == "-" else ahead
