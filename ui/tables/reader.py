"""From bytes to a table: find the data among the lines, split it into cells, convert each column."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core import InputError
from core.lazy import lazy
from core.numerics.arrays import Progress
from ui.scene.sheet import MAX_GROUPS, Column, Question
from ui.scene.source import TURN, TURNED, UPRIGHT, Source, chosen_lines
from ui.tables.body import Sections, data_rows
from ui.tables.cells import SAMPLE, Cells, Grid, Kind, Mask, kind_of
from ui.tables.columns import convert, for_sheet, style_of
from ui.tables.decoding import decode
from ui.tables.header import Block, Header, find_header
from ui.tables.number_columns import Style
from ui.tables.report import Report
from ui.tables.separators import find_separator
from ui.tables.suggestion import INPUT, TIME, Roles, suggest
from ui.tables.text import Limits, Text, as_rows
from ui.tables.workbooks import is_workbook, sheet_text
from ui.text.column_names import NO_NAMES, placeholder, unique_names
from ui.text.dates import looks_like_date
from ui.text.numerals import PLUS_MINUS
from ui.text.writing import excerpt, listed, numbered, quoted

MAX_BYTES = 100 * 2**20
MAX_COLUMNS = 1_000
MOST_TURNED_CELLS = 1_000_000
SECTION = "Table"
_UNKNOWN = r"(?i:(?:u|unk|unknown|sample|patient|s|qc)(?:[ _#-]*[0-9]+|[ _-][a-z]))$"
_MOST_SAMPLES = 2_000
_Converted = dict[str, NDArray[Any] | Cells]


@dataclass(frozen=True, eq=False)
class Table(Roles):
    _converted: _Converted
    usable: dict[str, Column]
    """As a sheet holds them: numbers, dates, and text with few enough labels to filter by."""
    notes: tuple[str, ...]
    """Sentences on all that was skipped or assumed."""
    left_out: tuple[str, ...]
    """Sentences on the numbers in the file that are not in the table."""
    questions: tuple[Question, ...]
    source: Source

    @lazy
    def columns(self) -> dict[str, NDArray[Any]]:
        """Floats with NaN for a missing value, `datetime64` with NaT, or text with ""."""
        columns = {}
        for name, own in self._converted.items():
            columns[name] = np.array(own.texts(), np.dtypes.StringDType()) if isinstance(own, Cells) else own
            if isinstance(own, Cells) and name in self.usable:
                columns[name][np.isnan(self.usable[name].values)] = ""
        return columns


class Unreadable(InputError):
    """A refusal, with what the user needs to point the reader to the table."""

    def __init__(self, message: str, source: Source, questions: tuple[Question, ...]) -> None:
        super().__init__(message)
        self.source, self.questions = source, questions


class _Found(NamedTuple):
    header: Header
    grid: Grid
    kept: Mask
    sections: Sections | None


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
        found = _locate(text, line, first, last, report)
        source = Source.of(text.line, text.count, found.header.line, found.grid.lines[found.kept])
        way = TURNED if found.header.are_doses else UPRIGHT
        if TURN in report.answers or sum(kind_of(cell) is Kind.VALUE for cell in found.header.names) > 2:
            way = report.ask(TURN, "Which way does the table run?", (UPRIGHT, TURNED), way)
        if way == TURNED:
            report.note("The table was turned, so that each line of the file is a column.")
            found = _turned(found, limits)
        del text
        advance(0.5)
        columns, sections = _convert(found, is_workbook(data), report, advance), found.sections
        del found
        usable = {
            title: column for title, values in columns.items() if (column := for_sheet(title, values, report))
        }
        numeric = sum(not column.labels for column in usable.values())
        if not numeric or (report.warning and numeric < 2):
            raise InputError(f"None of {excerpt(*columns)} holds numbers or dates.")
    except InputError as error:
        message = f"Cannot read {quoted(name)}. {report.warning or error}"
        raise Unreadable(message, source, tuple(report.questions)) from error
    unnamed = set() if NO_NAMES in report.notes else {placeholder(at + 1) for at in range(len(columns))}
    roles = suggest(usable, unnamed, report)
    if sections:
        title = unique_names([*columns, SECTION])[0][-1]
        columns[title] = np.array(sections.titles, dtype=np.dtypes.StringDType())[sections.of_row]
        usable[title] = Column(title, sections.of_row.astype(np.float64), labels=sections.titles)
        roles = replace(roles, group=title if len(sections.titles) <= MAX_GROUPS else None)
    advance(1.0)
    notes, left_out = report.sentences(), tuple(report.left_out)
    return Table(columns, usable, notes, left_out, tuple(report.questions), source, **vars(roles))


def _locate(text: Text, line: int | None, first: int | None, last: int | None, report: Report) -> _Found:
    """The header, the cells from the first line of data on, and which of their rows are data."""
    start = first or (line + 1 if line else 1)
    lines = text.head(start, last or text.count)
    # Below a line that the user chose, the nearest numbers count rather than the most.
    nearest = re.match(r"(?s)\D*.*?(?:\n\s*\n|$)", "\n".join(lines[:50])) if first or line else None
    separator = text.separator or find_separator(nearest[0].split("\n") if nearest else lines, report)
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
        where = numbered("line", [row.line for row in skipped])
        report.note(f"Skipped {where} above the table, starting {excerpt(*skipped[0].cells)}.")
    if len(above_table := block.tabular_lines(header.line or header.first)):
        report.leave_out("another table", above_table)
    if start > 2 or (last or text.count) < text.count:
        report.left_out.append(f"Only lines {header.first} to {last or text.count} of the file were chosen.")
    grid = text.grid(header.first, last or text.count, separator, header.width, report)
    # The first of several tables has its title above the names, or in their place.
    title = next((row.cells for row in skipped[-1:] if row.line >= (header.line or header.first) - 2), [])
    kept, sections = data_rows(grid, header, last is not None, " ".join(filter(None, title)), report)
    if not kept.any():
        raise InputError("No rows of data are left once titles, totals and footers are set aside.")
    text.limits.check_rows(int(kept.sum()))
    return _Found(header, grid, kept, sections)


def _turned(found: _Found, limits: Limits) -> _Found:
    header, grid, kept, _ = found
    count, lead = int(kept.sum()), header.value_columns[0]
    if count > MAX_COLUMNS or count * len(grid.columns) > MOST_TURNED_CELLS:
        raise InputError(f"The table has {count:,} lines, which is too many to turn. Choose fewer.")
    writer = csv.writer(turned := io.StringIO(), delimiter="\t", lineterminator="\n")
    names = [*header.names, *[""] * len(grid.columns)]
    # Of the labels before the values, the first names the series. Its own name says nothing of the years.
    labels = [at for at in range(lead) if grid.columns[at].filled.any()][:1]
    if labels and not re.fullmatch(TIME, names[labels[0]].lower()):
        if re.fullmatch(r"(?:1[89]|20)\d\d", names[lead]):
            names[labels[0]] = "Year"
        elif looks_like_date(names[lead]):
            names[labels[0]] = "Date"
        elif header.are_doses and not re.fullmatch(INPUT, names[labels[0]].lower()):
            names[labels[0]] = "Dose"
    for at in (*labels, *range(lead, len(grid.columns) - 1)):
        writer.writerow([*(names[at : at + 1] if header.line else ()), *grid.columns[at][kept].texts()])
    text = Text(turned.getvalue().encode(), limits, "\t")
    return _locate(text, len(labels), len(labels) + 1, text.count, Report({}))


def _convert(found: _Found, is_sheet: bool, report: Report, advance: Progress) -> _Converted:
    header, grid, kept, _ = found
    typed = [*header.names, *[""] * len(grid.columns)]
    used = [at for at, cells in enumerate(grid.columns[:-1]) if (cells.filled & kept).any()] or [0]
    if unused := [quoted(name) for name in typed[used[-1] + 1 :] if name]:
        report.note(f"There is nothing under {listed(unused)}.")
    positions = sorted({*used, *(at for at in range(used[-1]) if typed[at])})
    if len(positions) > MAX_COLUMNS:
        raise InputError(f"The table has {len(positions):,} columns, and the limit is {MAX_COLUMNS:,}.")
    names, notes = unique_names([typed[at] for at in positions])
    report.notes += notes
    rows = np.flatnonzero(kept)
    sampled = rows[:: 1 + len(rows) // SAMPLE]
    style = style_of([cells[sampled] for cells in grid.columns], "" if is_sheet else grid.separator)
    taken = slice(len(rows)) if rows[-1] < len(rows) else kept
    del rows, sampled
    columns: _Converted = {}
    for done, (name, at) in enumerate(zip(names, positions, strict=True)):
        advance(0.5 + 0.5 * done / len(positions))
        cells = grid.columns[at][taken]
        if any(re.search(PLUS_MINUS, text) and kind_of(text) is Kind.VALUE for text in cells.sample()):
            cells, bars = cells.split(f"(?<! ) *{PLUS_MINUS} *".encode())
            bar_name = unique_names([*names, f"± {name}"])[0][-1]
            report.remark(name, "each value and its ± were read as two columns")
            columns[name] = convert(name, cells, style, report)
            name, cells = bar_name, bars
        columns |= _with_unknowns(name, names, cells, style, report) or {
            name: convert(name, cells, style, report)
        }
    return columns


def _with_unknowns(name: str, names: Sequence[str], cells: Cells, style: Style, report: Report) -> _Converted:
    """Standards' values and unknowns' names in one column, as two. Empty for any other column."""
    if len(cells) > _MOST_SAMPLES or not (is_name := cells.matching(_UNKNOWN)).any():
        return {}
    rest = cells[~is_name]
    if sum(kind_of(text) is Kind.VALUE for text in rest.texts()) < max(3, 0.8 * rest.filled.sum()):
        return {}
    known = convert(name, rest, style, report)
    if isinstance(known, Cells) or known.dtype != np.float64:
        return {}
    values = np.full(len(cells), np.nan)
    values[~is_name] = known
    report.remark(
        name, f"cells such as {quoted(cells[is_name].texts()[0])} were taken as the names of unknowns"
    )
    return {name: values, unique_names([*names, "Sample"])[0][-1]: cells}
