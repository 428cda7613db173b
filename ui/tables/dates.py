"""Read a column as dates, in one order of day, month and year for all its cells."""

import re
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ui.tables.cells import Cells, Floats, Mask, distinct, matching
from ui.tables.numerals import plain_cells
from ui.tables.report import Report
from ui.text import dates
from ui.text.dates import CLOCK, LAST_YEAR_OF_TWO_DIGITS, ORDERS, TIME_OF_DAY, readings, spelling
from ui.text.quoting import excerpt, quoted

Moments: TypeAlias = NDArray[np.datetime64]


def written_dates(name: str, cells: Cells, present: Mask, day_first: bool, report: Report) -> Moments | None:
    """The column's dates, with NaT for other cells, or None if most of what is `present` is no date."""
    cells = plain_cells(cells)
    timed = matching(cells, TIME_OF_DAY)
    texts, which = distinct(pc.replace_substring_regex(cells, TIME_OF_DAY, "") if timed.any() else cells)
    if _are_seasons(texts):
        return None
    read = [readings(text) for text in texts]
    days = {
        order: np.array([reading.get(order) for reading in read], dtype="datetime64[D]")[which]
        for order in ORDERS
    }
    understood = {order: int((~np.isnat(days[order])).sum()) for order in ORDERS}
    most = max(understood.values())
    if 2 * most <= present.sum():
        return None
    possible = {order: days[order] for order in ORDERS if understood[order] == most}
    order = _choose_order(name, cells, possible, day_first, report)
    example = spelling(texts[which[np.isnat(days[order]).argmin()]])
    if len(possible) == 1 and "one" in example:
        report.remark(name, f"dates were read {order.lower()}")
    if len(example["year"]) == 2:
        last_year = _century(name, {reading[order].year for reading in read if order in reading}, report)
        days[order] = np.array([readings(text, last_year).get(order) for text in texts], "datetime64[D]")[
            which
        ]
    if not (example.get("day") or example.get("one")):
        report.remark(name, "each month or quarter was dated by its first day")
    moments = days[order].astype("datetime64[us]")
    if timed.any():
        seconds = _seconds_of_day(name, cells.filter(timed), report)
        moments[timed] += np.round(seconds * 1e6).astype("timedelta64[us]")
    return moments


def _century(name: str, years: set[int], report: Report) -> int:
    """The last year that two digits can name. A series has no leap of decades in its middle."""
    digits = np.unique([year % 100 for year in years])
    end = int(digits[np.diff(digits, append=digits[0] + 100).argmax()])
    spans = {}
    for last in (LAST_YEAR_OF_TWO_DIGITS, end + (2000 if end < 50 else 1900)):
        named = last - (last - digits) % 100
        spans[likely := f"From {named.min()} to {named.max()}"] = last
    if len(spans) > 1:
        doubt = f"The years in {quoted(name)} have only two digits."
        return spans[report.choose(f"century:{name}", doubt, tuple(spans), likely)]
    report.remark(name, f"years of two digits were taken to run {likely.lower()}")
    return LAST_YEAR_OF_TWO_DIGITS


def _are_seasons(texts: list[str]) -> bool:
    """2009-10, 2010-11 and 2011-12 are spans of two years, not months."""
    spans = [found for text in texts if (found := re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text))]
    return len(spans) > 1 and all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def _choose_order(name: str, cells: Cells, days: dict[str, Moments], day_first: bool, report: Report) -> str:
    first, *others = days
    differ = np.zeros(len(cells), dtype=bool)
    for other in others:
        differ |= days[first].view(np.int64) != days[other].view(np.int64)
    if not differ.any():
        return first
    example = cells[int(differ.argmax())].as_py()
    customary = dates.DAY_FIRST if day_first or re.match(r"\d+[-.]", example) else dates.MONTH_FIRST

    def implausibility(order: str) -> tuple[bool, bool, float, bool]:
        # A series is usually sorted and evenly spaced. Twelve days, then a leap to next year, is not.
        steps = np.diff(days[order][~np.isnat(days[order])]).astype(np.int64)
        steps = steps[steps != 0]
        unsorted = bool((steps > 0).any() and (steps < 0).any())
        leaps = not unsorted and len(steps) > 0 and bool(abs(steps).max() > 100 * abs(steps).min())
        return unsorted, leaps, order == dates.YEAR_FIRST, order != customary

    doubt = f"Dates such as {excerpt(example)} in {quoted(name)} are ambiguous."
    return report.choose(f"dates:{name}", doubt, tuple(days), min(days, key=implausibility))


def _clock_parts(cells: Cells) -> tuple[dict[str, Floats], Cells]:
    found = pc.extract_regex(cells, r"(?:^|[T ])" + CLOCK)
    numbers = {}
    for part in dates.CLOCK_NUMBERS:
        text = pc.replace_substring(pc.struct_field(found, part), ",", ".")
        numbers[part] = np.array(pc.cast(pc.if_else(pc.equal(text, ""), "0", text), pa.float64()))
    half = pc.struct_field(found, "half")
    numbers["hour"] = np.where(
        matching(half, "."), numbers["hour"] % 12 + 12 * matching(half, "[Pp]"), numbers["hour"]
    )
    return numbers, pc.struct_field(found, "east")


def _seconds_of_day(name: str, cells: Cells, report: Report) -> Floats:
    part, east = _clock_parts(cells)
    zone = (60 * part["zone_hour"] + part["zone_minute"]) * np.where(matching(east, "-"), -1, 1)
    if zone.any():
        report.remark(name, "times with an offset were converted to UTC")
    seconds = 3600 * part["hour"] + 60 * (part["minute"] - zone) + part["second"]
    return np.where(part["hour"] <= 24, seconds, np.nan)


def clock_readings(name: str, cells: Cells, present: Mask, report: Report) -> Floats | None:
    """Times without a date as numbers, or None if most of what is `present` is no time."""
    cells = plain_cells(cells)
    negative, cells = matching(cells, "^-"), pc.ascii_ltrim(cells, "-")
    timed = matching(cells, "^" + CLOCK)
    if 2 * timed.sum() <= present.sum():
        return None
    part, _ = _clock_parts(cells)
    # Counting in the first part's unit is right whether 1:30 means hours and minutes or minutes and seconds.
    values = np.where(timed, part["hour"] + part["minute"] / 60 + part["second"] / 3600, np.nan)
    short = timed & ~matching(cells, ":.*:")
    if not short.any():
        report.remark(name, "times were read as hours, so 1:30:00 is 1.5")
    elif short.sum() == timed.sum():
        report.remark(name, "times were read in the unit of their first part, so 1:30 is 1.5")
    elif report.confirm(
        f"clock:{name}",
        f"Times such as {excerpt(cells[int(short.argmax())].as_py())} in {quoted(name)} are ambiguous.",
        yes="Minutes and seconds, counted in hours",
        no="Hours and minutes, counted in hours",
        default=True,
    ):
        values[short] /= 60
    steps = np.diff(values[timed], prepend=values[timed][0])
    is_midnight = steps < -12
    passes_midnight = is_midnight.any() and (steps[~is_midnight] >= 0).all() and values[timed].max() <= 24
    if passes_midnight and not negative.any():
        doubt = f"The times in {quoted(name)} seem to pass midnight."
        if report.confirm(f"midnight:{name}", doubt, "Count on past 24", "Times of day", len(steps) > 2):
            values[timed] += 24 * np.cumsum(is_midnight)
    return np.where(negative, -values, values)


def numbers_as_dates(name: str, values: Floats, report: Report) -> Moments | None:
    """Dates that were saved as 20240131, or as a spreadsheet's count of days."""
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    named_as_dates = re.search(r"(?i)(?:^|[^a-z])(?:date|datum|fecha)(?:$|[^a-z])", name) is not None
    if lowest >= 1800_01_01 and highest <= 2100_12_31:
        numbers, which = np.unique(values[~np.isnan(values)], return_inverse=True)
        days = []
        for text in map("{:.15g}".format, numbers):
            if len(text) != 8 or not (day := dates.calendar_day(text[:4], text[4:6], text[6:])):
                return None
            days.append(day)
        moments = np.full(len(values), np.datetime64("NaT", "us"))
        moments[~np.isnan(values)] = np.array(days, dtype="datetime64[D]")[which]
        meaning = "Dates, as year, month and day"
    elif named_as_dates and lowest >= 10_000 and highest <= 80_000:
        moments = np.datetime64("1899-12-30", "us") + np.round(values * 86_400e3).astype("timedelta64[ms]")
        meaning = "Dates, as a spreadsheet counts days"
    else:
        return None
    doubt = f"Numbers such as {lowest:.15g} in {quoted(name)} may stand for dates."
    return (
        moments if report.confirm(f"serial:{name}", doubt, meaning, "Plain numbers", default=True) else None
    )
