"""Read a column as dates, in one order of day, month and year for all its cells."""

import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ui.tables.cells import Cells, Floats, Shape
from ui.tables.report import Report
from ui.text import dates
from ui.text.dates import CLOCK, LAST_YEAR_OF_TWO_DIGITS, ORDERS, TIME_OF_DAY, full_year
from ui.text.writing import excerpt, quoted

Moments: TypeAlias = NDArray[np.datetime64]


def written_dates(name: str, cells: Cells, shapes: list[Shape], day_first: bool, report: Report) -> Moments:
    """The column's dates, with NaT for other cells."""
    spelled = [(shape, found) for shape in shapes if (found := dates.spelling(shape.text))]

    def read(last_year: int) -> dict[str, Moments]:
        days: dict[str, Moments] = {order: np.full(len(cells), np.datetime64("NaT", "D")) for order in ORDERS}
        for shape, found in spelled:
            for order, (year, month, day) in dates.readings(found, shape.number).items():
                year = full_year(year, last_year) if len(found["year"]) == 2 else year
                days[order][shape.rows] = _calendar_days(year, month, day)
        return days

    days = read(LAST_YEAR_OF_TWO_DIGITS)
    understood = {order: int((~np.isnat(days[order])).sum()) for order in ORDERS}
    if not (most := max(understood.values())) or _are_seasons(cells.sample()):
        return np.full(len(cells), np.datetime64("NaT", "us"))
    possible = {order: days[order] for order in ORDERS if understood[order] == most}
    order = _choose_order(name, cells, possible, day_first, report)
    is_known = ~np.isnat(days[order])
    example = next(found.groupdict() for shape, found in spelled if is_known[shape.rows].any())
    if len(possible) == 1 and "one" in example:
        report.remark(name, f"dates were read {order.lower()}")
    if len(example["year"]) == 2:
        days = read(_century(name, days[order][is_known].astype("M8[Y]").astype(np.int64) + 1970, report))
    if not (example.get("day") or example.get("one")):
        report.remark(name, "each month or quarter was dated by its first day")
    moments, has_offset = days[order].astype("M8[us]"), False
    for shape, _ in spelled:
        if time := re.search(TIME_OF_DAY, shape.text):
            seconds, ahead = _clock(shape, time)
            seconds[seconds >= 25 * 3600] = np.nan
            moments[shape.rows] += np.round((seconds - ahead) * 1e6).astype("m8[us]")
            has_offset |= bool(ahead.any())
    if has_offset:
        report.remark(name, "times with an offset were converted to UTC")
    return moments


def _calendar_days(year: Floats, month: Any, day: Any) -> Moments:
    """NaT where there is no such day."""
    months = (12 * (year - 1970) + month - 1).astype(np.int64)
    firsts = np.arange(months.min(), months.max() + 2).astype("M8[M]").astype("M8[D]")
    months -= months.min()
    days = firsts[months] + np.asarray(day - 1).astype("m8[D]")
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & (days < firsts[months + 1])
    return np.where(exists, days, np.datetime64("NaT"))


def _clock(shape: Shape, found: re.Match[str]) -> tuple[Floats, Floats]:
    seconds, ahead = dates.clock(found, shape.number)
    for group in ("minute", "second"):
        seconds[(shape.digits_of(found, group)[:1] > 5).any(axis=0)] = np.nan
    return seconds, ahead


def _century(name: str, years: NDArray[np.int64], report: Report) -> int:
    """The last year that two digits can name. A series has no leap of decades in its middle."""
    digits = np.unique(years % 100)
    end = int(digits[np.diff(digits, append=digits[0] + 100).argmax()])
    spans = {}
    for last in (LAST_YEAR_OF_TWO_DIGITS, end + (2000 if end < 50 else 1900)):
        named = full_year(digits, last)
        spans[likely := f"From {named.min()} to {named.max()}"] = last
    if len(spans) > 1:
        doubt = f"The years in {quoted(name)} have only two digits."
        return spans[report.choose(f"century:{name}", doubt, tuple(spans), likely)]
    report.remark(name, f"years of two digits were taken to run {likely.lower()}")
    return LAST_YEAR_OF_TWO_DIGITS


def _are_seasons(texts: list[str]) -> bool:
    """2009-10, 2010-11 and 2011-12 are spans of two years, not months."""
    spans = [found for text in set(texts) if (found := re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text))]
    return len(spans) > 1 and all((int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def _choose_order(name: str, cells: Cells, days: dict[str, Moments], day_first: bool, report: Report) -> str:
    first, *others = days
    differ = np.zeros(len(cells), dtype=bool)
    for other in others:
        differ |= days[first].view(np.int64) != days[other].view(np.int64)
    if not differ.any():
        return first
    example = cells.text(int(differ.argmax()))
    customary = dates.DAY_FIRST if day_first or re.match(r"\d+[-.]", example) else dates.MONTH_FIRST

    def implausibility(order: str) -> tuple[bool, bool, float, bool]:
        # A series is usually sorted and evenly spaced. Twelve days, then a leap to next year, is not.
        steps = np.diff(days[order][~np.isnat(days[order])]).astype(np.int64)
        rows, steps = len(steps), steps[steps != 0]
        unsorted = bool((steps > 0).any() and (steps < 0).any())
        leaps = not unsorted and len(steps) > 0 and bool(abs(steps).max() > 100 * abs(steps).min())
        # Nor does a logger run all day on just one day of each month.
        leaps |= ":" in example and 0 < 5 * len(steps) < rows and bool(abs(steps).min() > 27)
        return unsorted, leaps, order == dates.YEAR_FIRST, order != customary

    doubt = f"Dates such as {excerpt(example)} in {quoted(name)} are ambiguous."
    return report.choose(f"dates:{name}", doubt, tuple(days), min(days, key=implausibility))


def clock_readings(name: str, cells: Cells, shapes: list[Shape], report: Report) -> Floats:
    """Times without a date as numbers, with NaN for other cells."""
    values, (negative, short) = np.full(len(cells), np.nan), np.zeros((2, len(cells)), dtype=bool)
    for shape in shapes:
        if found := re.match(f"-?{CLOCK}", shape.text):
            # Counting in the first part's unit is right whether 1:30 starts with hours or with minutes.
            values[shape.rows] = _clock(shape, found)[0] / 3600
            negative[shape.rows], short[shape.rows] = shape.text[0] == "-", not found["second"]
    if not (timed := ~np.isnan(values)).any():
        return values
    short &= timed
    if not short.any():
        report.remark(name, "times were read as hours, so 1:30:00 is 1.5")
    elif short.sum() == timed.sum():
        report.remark(name, "times were read in the unit of their first part, so 1:30 is 1.5")
    else:
        doubt = f"Times such as {excerpt(cells.text(int(short.argmax())))} in {quoted(name)} are ambiguous."
        yes, no = "Minutes and seconds, counted in hours", "Hours and minutes, counted in hours"
        values[short] /= 60 if report.confirm(f"clock:{name}", doubt, yes, no, default=True) else 1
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
        known = ~np.isnan(values)
        moments, numbers = np.full(len(values), np.datetime64("NaT", "us")), values[known]
        moments[known] = _calendar_days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
        if np.isnat(moments[known]).any() or (numbers % 1).any():
            return None
        meaning = "Dates, as year, month and day"
    elif named_as_dates and lowest >= 10_000 and highest <= 80_000:
        moments = np.datetime64("1899-12-30", "us") + np.round(values * 86_400e3).astype("timedelta64[ms]")
        meaning = "Dates, as a spreadsheet counts days"
    else:
        return None
    doubt = f"Numbers such as {lowest:.15g} in {quoted(name)} may stand for dates."
    is_date = report.confirm(f"serial:{name}", doubt, meaning, "Plain numbers", default=True)
    return moments if is_date else None
