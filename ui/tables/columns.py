"""Decide what each column holds (numbers, dates or text) and convert it."""

import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ui.tables.cells import SAMPLE, Cells, Floats, Grid, Mask, cast_whole, filled, matching, spread
from ui.tables.dates import Moments, clock_readings, numbers_as_dates, written_dates
from ui.tables.kinds import Kind, kind_of
from ui.tables.number_columns import (
    Style,
    comma_numbers,
    decimal_marks,
    plain_numbers,
    without_missing_code,
    written_numbers,
)
from ui.tables.numerals import take_apart
from ui.tables.report import Report
from ui.text.counts import counted
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING
from ui.text.quoting import excerpt, listed, numbered, quoted


def style_of(grid: Grid, kept: Mask) -> Style:
    rows = spread(pa.array(np.flatnonzero(kept)))
    sample = pa.concat_arrays([cells.take(rows) for cells in grid.columns])
    return Style(grid.separator, decimal_marks(take_apart(sample)))


def convert(name: str, cells: Cells, style: Style, report: Report) -> pd.Series:
    values = _read_values(name, cells, style, report)
    if values is None:
        return _as_text(cells)
    if values.dtype == np.float64:
        values[~np.isfinite(values)] = np.nan
    _note_gaps(name, cells, np.isnan(values), report)
    if values.dtype == np.float64:
        numbers = without_missing_code(name, np.asarray(values, dtype=np.float64), report)
        dates = numbers_as_dates(name, numbers, report)
        values = numbers if dates is None else dates
    return pd.Series(values, copy=False)


def _read_values(name: str, cells: Cells, style: Style, report: Report) -> Floats | Moments | None:
    values: Floats | Moments | None
    if (values := plain_numbers(cells, style)) is not None:
        return values
    if (values := comma_numbers(name, cells, style, report)) is not None:
        return values
    if (values := cast_whole(cells, pa.timestamp("us"))) is not None:
        return values
    # A sample spares long columns of text the full grammars.
    kinds = Counter(map(kind_of, spread(cells).to_pylist()))
    if kinds[Kind.WORD] > max(SAMPLE / 4, 3 * kinds[Kind.VALUE]):
        return None
    present = ~matching(cells, MISSING)
    if not present.any():
        return np.full(len(cells), np.nan)
    sample = [text for text in spread(cells.filter(present)).to_pylist() if kind_of(text) is Kind.VALUE]
    share = len(sample) / min(SAMPLE, int(present.sum()))
    if share < 0.25:
        return None
    if 2 * sum(looks_like_date(text) and not text.isdigit() for text in sample) > len(sample):
        day_first = style.separator == ";" or style.decimals == {","}
        values = written_dates(name, cells, present, day_first, report)
        if values is None:
            values = clock_readings(name, cells, present, report)
    else:
        values = written_numbers(name, cells, present, style, report)
    if values is None:
        report.remark(name, "too few cells are numbers or dates of one kind, so all were kept as text")
    return values


def _note_gaps(name: str, cells: Cells, gaps: Mask, report: Report) -> None:
    if not gaps.any():
        return
    if gaps.all():
        report.remark(name, "there are no values")
        return
    rows, texts = np.flatnonzero(gaps) + 1, cells.filter(gaps)
    marked = matching(texts, MISSING)
    if len(marks := pc.unique(texts.filter(marked & filled(texts)))):
        report.remark(name, f"{_examples(marks)} stood for a missing value")
    if not marked.all():
        count = int((~marked).sum())
        where = numbered("row", rows[~marked], count)
        report.note(
            f"In {quoted(name)}, {counted(count, 'cell')} could not be read like the rest, and counted as "
            f"missing: {_examples(pc.unique(texts.filter(~marked)))}, in {where}."
        )


def _examples(texts: Cells) -> str:
    return listed((excerpt(text.as_py()) for text in texts), len(texts))


def _as_text(cells: Cells) -> pd.Series:
    # An accent can be stored in two ways, and both must fall in the same group.
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        # Arrow's own utf8_normalize takes accents apart instead, in version 24.
        distinct = pc.unique(cells)
        joined = [text and unicodedata.normalize("NFC", text) for text in distinct.to_pylist()]
        cells = pc.take(pa.array(joined, cells.type), pc.index_in(cells, distinct))
    return pd.Series(pc.if_else(filled(cells), cells, None), dtype="str")
