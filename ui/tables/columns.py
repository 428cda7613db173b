"""Decide what each column holds (numbers, dates or text) and convert it."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ui.scene.sheet import MAX_NAME, Column
from ui.tables.cells import SAMPLE, Cells, Floats, Kind, Mask, kind_of
from ui.tables.dates import Moments, clock_readings, numbers_as_dates, written_dates
from ui.tables.number_columns import Style, decimal_marks, without_missing_code, written_numbers
from ui.tables.report import Report
from ui.text.dates import CLOCK, looks_like_date
from ui.text.numerals import MISSING, numeral
from ui.text.writing import counted, excerpt, listed, numbered, quoted

MAX_LABELS = 50
STARRED = r"^[-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)? ?\*$"
# Among labels, "none", "unknown" and "-" mean something.
MISSING_LABELS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?", ".")


def style_of(columns: list[Cells], separator: str) -> Style:
    shapes = {shape.text for cells in columns for shape in cells.shapes()}
    return Style(separator, decimal_marks(map(numeral, shapes)))


def convert(name: str, cells: Cells, style: Style, report: Report) -> NDArray[Any] | Cells:
    """Text stays as cells, since a million names are slow to decode and of no use to a fit."""
    if (values := _read_values(name, cells, style, report)) is None:
        return _filled_down(name, cells, report)
    _note_gaps(name, cells, np.isnan(values), report)
    if values.dtype != np.float64:
        return values
    numbers = without_missing_code(name, np.asarray(values, dtype=np.float64), report)
    dates = numbers_as_dates(name, numbers, report)
    return numbers if dates is None else dates


def _filled_down(name: str, cells: Cells, report: Report) -> Cells:
    """Labels that each head a block of as many rows, as merged cells do once they are copied."""
    count = int(cells.filled.sum())
    if not 2 <= count <= min(MAX_LABELS, len(cells) / 3) or len(cells) % count:
        return cells
    size = len(cells) // count
    if not cells.filled[::size].all() or len({*cells[::size].texts()}) < count:
        return cells
    doubt = f"Each label in {quoted(name)} may stand for the empty cells below it."
    is_merged = report.confirm(f"merged:{name}", doubt, "For those too", "For its own row", True)
    return cells[np.arange(len(cells)) // size * size] if is_merged else cells


def for_sheet(name: str, values: NDArray[Any] | Cells, report: Report) -> Column | None:
    """None for a column without values, or with too many different texts."""
    if isinstance(values, Cells):
        return _labelled(name, values, report)
    if (gaps := np.isnan(values)).all():
        return None
    if is_date := values.dtype.kind == "M":
        values = (values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    values[gaps] = np.nan
    values.flags.writeable = False  # So that the sheet needs no copy.
    return Column(name[:MAX_NAME], values, is_date)


def _labelled(name: str, cells: Cells, report: Report) -> Column | None:
    """If its distinct texts are few enough to filter by."""
    places, codes = {"": 0}, np.empty(len(cells), np.intp)
    for rows, part in cells.parts():
        codes[rows] = [places.setdefault(text, len(places)) for text in part.texts()]
        if len(places) > MAX_LABELS + 1:
            return None
    labels = [*places][1:]
    others = [label for label in labels if label not in MISSING_LABELS]
    if marks := [label for label in labels if label in MISSING_LABELS]:
        # NA is also North America among EU and AS, and anything may stand in free text.
        is_code = marks == ["NA"] and 2 * sum(bool(re.fullmatch("[A-Z]{2}", o)) for o in others) > len(others)
        likely = not is_code and len(others) <= max(3, len(cells) / 2)
        doubt = f"{quoted(marks[0])} in {quoted(name)} may stand for a missing value."
        if report.confirm(f"label:{name}", doubt, "A missing value", "A label", likely):
            labels = others
    values = np.array([labels.index(text) if text in labels else np.nan for text in places])[codes]
    shortened = tuple(label[:MAX_NAME] for label in labels)
    return Column(name[:MAX_NAME], values, labels=shortened) if labels else None


def _read_values(name: str, cells: Cells, style: Style, report: Report) -> Floats | Moments | None:
    # A sample spares long columns of text the grammars.
    sample = cells.sample()
    kinds = Counter(map(kind_of, sample))
    if kinds[Kind.WORD] > max(SAMPLE / 4, 3 * kinds[Kind.VALUE]):
        return None
    shapes, present = [], cells.filled
    for shape in cells.shapes():
        if re.match(MISSING, shape.text):
            present[shape.rows] = False
        else:
            shapes.append(shape)
    if not (count := int(present.sum())):
        return np.full(len(cells), np.nan)
    sample = sample if count == len(cells) else cells[present].sample()
    sample = [text for text in sample if kind_of(text) is Kind.VALUE]
    if 4 * len(sample) < min(SAMPLE, count):
        return None
    # What is said of a reading counts only if most of the cells bear it out.
    trial = Report(report.answers)
    values: Floats | Moments
    if 2 * sum(looks_like_date(text) and not text.isdigit() for text in sample) <= len(sample):
        values = written_numbers(name, cells, shapes, style, trial)
    elif 2 * sum(bool(re.match(f"-?{CLOCK}", text)) for text in sample) > len(sample):
        values = clock_readings(name, cells, shapes, trial)
    else:
        values = written_dates(name, cells, shapes, style.separator == ";" or style.decimals == {","}, trial)
    if 2 * (~np.isnan(values)).sum() <= count:
        report.remark(name, "too few cells are numbers or dates of one kind, so all were kept as text")
        return None
    report.include(trial)
    return values


def _note_gaps(name: str, cells: Cells, gaps: Mask, report: Report) -> None:
    if gaps.all():
        report.remark(name, "there are no values")
        return
    rows, texts = np.flatnonzero(gaps) + 1, cells[gaps]
    marked = texts.matching(MISSING)
    if len(marks := texts[marked & texts.filled]):
        report.remark(name, f"{_examples(marks)} stood for a missing value")
    if (starred := texts.matching(STARRED)).any():  # As Prism marks a value that is excluded.
        where = numbered("row", rows[starred])
        report.left_out.append(f"Left out {_examples(texts[starred])} in {quoted(name)}, {where}, for the *.")
        marked |= starred
    if not marked.all():
        count, where = int((~marked).sum()), numbered("row", rows[~marked])
        report.note(
            f"In {quoted(name)}, {counted(count, 'cell')} could not be read like the rest, and counted as "
            f"missing: {_examples(texts[~marked])}, in {where}."
        )


def _examples(cells: Cells) -> str:
    return listed(dict.fromkeys(cells[:100_000].texts()), spell=excerpt)
