"""From bytes to a table: find the data among the lines, split it into cells, convert each column."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from core import InputError
from core.numerics.arrays import Progress
from ui.tables.block import Block
from ui.tables.body import data_rows
from ui.tables.cells import Grid, Mask, filled, let_go
from ui.tables.columns import convert, style_of
from ui.tables.decoding import decode
from ui.tables.header import Header, find_header
from ui.tables.kinds import Kind, kind_of
from ui.tables.limits import MAX_BYTES, MAX_COLUMNS, Limits
from ui.tables.report import Report
from ui.tables.separators import find_separator
from ui.tables.table import Table, Unreadable
from ui.tables.text import Text, as_rows
from ui.tables.workbooks import is_workbook, sheet_text
from ui.text.column_names import unique_names
from ui.text.quoting import excerpt, listed, numbered, quoted
from ui.text.source import TURN, TURNED, UPRIGHT, Source, chosen_lines

MAX_GROUPS = 50
MOST_TURNED_CELLS = 1_000_000


def read_table(
    data: bytes,
    name: str,
    answers: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    most_bytes: int = MAX_BYTES,
) -> Table:
    """Read a text table or a workbook, which are told apart by content. `name` is only for messages.

    `answers` settles the questions of an earlier reading, and may choose the table's lines. `progress` is
    called with rising shares up to 1. The other limits shrink with `most_bytes`.
    """
    advance = progress or (lambda _: None)
    report, limits, source = Report(answers or {}), Limits(len(data), most_bytes), Source()
    try:
        if not data:
            raise InputError("It is empty.")
        if len(data) > most_bytes:
            megabytes = most_bytes / (10**6 if most_bytes % 2**20 else 2**20)
            raise InputError(f"It is larger than {megabytes:g} MB, which is the limit.")
        advance(0.0)
        if is_workbook(data):
            text = Text(sheet_text(data, limits, report), limits, "\t")
        else:
            text = Text(decode(data, report), limits)
        advance(0.2)
        line, first, last = chosen_lines(dict(report.answers), text.count)
        source = Source.of(text.line, text.count, line or 0, np.array([at for at in (first, last) if at]))
        header, grid, kept = _locate(text, line, first, last, report)
        source = Source.of(text.line, text.count, header.line, grid.lines[kept])
        if TURN in report.answers or sum(kind_of(cell) is Kind.VALUE for cell in header.names) > 2:
            report.ask(TURN, "Which way does the table run?", (UPRIGHT, TURNED), UPRIGHT)
        if report.answers.get(TURN) == TURNED:
            report.note("The table was turned, so that each line of the file is a column.")
            header, grid, kept = _turned(header, grid, kept, limits)
        grid = replace(grid, separator="") if is_workbook(data) else grid
        del text
        advance(0.5)
        frame = _convert(header, grid, kept, report, advance)
        numeric = tuple(str(at) for at, cells in frame.items() if cells.dtype.kind in "fM" and cells.count())
        if not numeric or (report.warning and len(numeric) < 2):
            raise InputError(f"None of {excerpt(*map(str, frame))} holds numbers or dates.")
    except InputError as error:
        message = f"Cannot read {quoted(name)}. {report.warning or error}"
        raise Unreadable(message, source, tuple(report.questions)) from error
    advance(1.0)
    groups = {str(at): labels for at, cells in frame.items() if (labels := _few_labels(cells))}
    return Table(frame, report.sentences(), tuple(report.questions), numeric, groups, source)


def _locate(
    text: Text, line: int | None, first: int | None, last: int | None, report: Report
) -> tuple[Header, Grid, Mask]:
    """The header, the cells from the first line of data on, and which of their rows are data."""
    start = first or (line + 1 if line else 1)
    lines = text.head(start, last or text.count)
    # Below a line that the user chose, the nearest numbers count rather than the most.
    nearest = re.match(r"(?s)\D*.*?(?:\n\s*\n|$)", "\n".join(lines[:50])) if first or line else None
    separator = text.separator or find_separator(nearest[0].split("\n") if nearest else lines)
    above = line or (max(1, start - 3) if line is None else start)
    rows = as_rows([*text.head(above, line or start - 1), *lines], above, separator)
    if line:  # Whatever lies between the chosen names and the data was not looked at.
        rows = [row._replace(line=row.line + start - line - 1) if row.line > line else row for row in rows]
    if line and (not rows or rows[0].line != line):
        raise InputError(f"Line {line} holds no column names.")
    if not rows or rows[-1].line < start:
        raise InputError(f"Line {start} and those below it are empty.")
    top = next(at for at, row in enumerate(rows) if row.line >= start) if first or line else None
    block = Block(rows, len(separator) > 1, top)
    header = find_header(block, line, first, report)
    if skipped := [row for row in rows if row.line < (header.line or header.first) and top is None]:
        where = numbered("line", [row.line for row in skipped], len(skipped))
        report.note(f"Skipped {where} above the table, starting {excerpt(*skipped[0].cells)}.")
    grid = text.grid(header.first, last or text.count, separator, header.width, report)
    kept = data_rows(grid, header, last is not None, report)
    if not kept.any():
        raise InputError("No rows of data are left once titles, totals and footers are set aside.")
    text.limits.check_rows(int(kept.sum()))
    return header, grid, kept


def _turned(header: Header, grid: Grid, kept: Mask, limits: Limits) -> tuple[Header, Grid, Mask]:
    count = int(kept.sum())
    if count > MAX_COLUMNS or count * len(grid.columns) > MOST_TURNED_CELLS:
        raise InputError(f"The table has {count:,} lines, which is too many to turn. Choose fewer.")
    writer = csv.writer(turned := io.StringIO(), delimiter="\t", lineterminator="\n")
    # Of the labels before the values, the first names the series.
    labels = [at for at in range(header.value_columns[0]) if filled(grid.columns[at]).any()][:1]
    for at in (*labels, *range(header.value_columns[0], len(grid.columns) - 1)):
        name = [header.names[at] if at < len(header.names) else ""] if header.line else []
        cells = *name, *grid.columns[at].filter(kept).to_pylist()
        writer.writerow(" ".join(cell.split()) for cell in cells)
    text = Text(turned.getvalue().encode(), limits, "\t")
    return _locate(text, len(labels), len(labels) + 1, text.count, Report({}))


def _convert(header: Header, grid: Grid, kept: Mask, report: Report, advance: Progress) -> pd.DataFrame:
    typed = [*header.names, *[""] * len(grid.columns)]
    used = [at for at, cells in enumerate(grid.columns[:-1]) if (filled(cells) & kept).any()] or [0]
    if unused := [quoted(name) for name in typed[used[-1] + 1 :] if name]:
        report.note(f"There is nothing under {listed(unused, len(unused))}.")
    positions = sorted({*used, *(at for at in range(used[-1]) if typed[at])})
    if len(positions) > MAX_COLUMNS:
        raise InputError(f"The table has {len(positions):,} columns, and the limit is {MAX_COLUMNS:,}.")
    names, notes = unique_names([typed[at] for at in positions])
    report.notes += notes
    style, columns = style_of(grid, kept), {}
    for done, (name, at) in enumerate(zip(names, positions, strict=True)):
        advance(0.5 + 0.5 * done / len(positions))
        # Each column's text is let go as its numbers arrive.
        cells, grid.columns[at] = grid.columns[at], None
        columns[name] = convert(name, cells if kept.all() else cells.filter(kept), style, report)
        let_go()
    return pd.DataFrame(columns, copy=False)


def _few_labels(cells: pd.Series) -> tuple[str, ...]:
    # The first rows are enough to rule out a long column of names.
    if cells.dtype != "str" or cells.head(20 * MAX_GROUPS).nunique() > MAX_GROUPS:
        return ()
    labels = tuple(label for label in cells.unique() if isinstance(label, str))
    return labels if len(labels) <= MAX_GROUPS else ()
