"""Split a text file into a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from core import InputError
from ui.tables.cells import Cells, Grid, column_of, matching, trimmed
from ui.tables.decoding import decode
from ui.tables.kinds import Kind, kind_of
from ui.tables.limits import MAX_ROWS, SPARE_ROWS, check_shape
from ui.tables.report import Report, excerpt, numbered
from ui.tables.separators import ANY_GAP, DELIMITERS, find_separator, split_lines
from ui.text.counts import counted

HEAD_LINES = 1_000
HEAD_CHARACTERS = 2**20
LONGEST_LINE = 100_000
COMMENTS = re.compile(r"(?:[ \t]*(?:(?:#(?![A-Z/0]+[!?]|N/A)|%|//|```).*)?\n)*+")
# Points as a textbook lists them, one "(x, y)" to a line.
POINT = re.compile(r"(?m)^ *\(([^()\n,;]*[,;][^()\n]*)\),? *$")


def text_grid(data: bytes, report: Report) -> Grid:
    text = decode(data, report)
    # Blank lines and line breaks inside quotes make more lines than rows.
    lines = text.count("\n")
    if lines > MAX_ROWS + SPARE_ROWS:
        check_shape(
            lines, 1, spare_rows=MAX_ROWS + SPARE_ROWS if "\n\n" in text or '"' in text else SPARE_ROWS
        )
    if len(POINT.findall(text, 0, 1_000)) > max(1, text.count("\n", 0, 1_000) / 2):
        text = POINT.sub(r"\1", text)
    declared = re.match(r'(?i)"?sep=([\t -!#-~])"?\n', text)
    start = declared.end() if declared else 0
    comments = COMMENTS.match(text, start)
    stop = comments.end() if comments else start
    head = _head(text, stop) or _head(text, start)
    separator = declared[1] if declared else find_separator(head)

    remarks = [line for line in text[start:stop].split("\n") if line.strip()]
    header = _commented_header(remarks[-1], head, separator) if remarks else ""
    if skipped := len(remarks) - bool(header):
        report.note(f"Skipped {counted(skipped, 'comment line')} at the top.")
    first_line = text.count("\n", 0, stop) + 1 - bool(header)
    text = header + text[stop:]
    if not text:
        raise InputError("The text holds only comments, and no table.")

    numbers = range(first_line, lines + 1)
    if len(separator) == 1:
        return _split(text, separator, numbers, report)
    grid = _split(_gaps_to_tabs(text, separator), "\t", numbers, report)
    return replace(grid, separator=" ")


def _head(text: str, start: int = 0) -> list[str]:
    lines = text[start : start + HEAD_CHARACTERS].split("\n", HEAD_LINES)
    if any(len(line) > LONGEST_LINE for line in lines[:HEAD_LINES]):
        raise InputError(
            f"A line is over {LONGEST_LINE:,} characters long: too many columns, or no line ends."
        )
    return lines[:-1]


def _gaps_to_tabs(text: str, gap: str) -> str:
    lines = pc.utf8_trim_whitespace(pc.split_pattern(column_of([text]), "\n").values)
    # A unit stays with its name, as in "Time (s)".
    lines = pc.replace_substring_regex(lines, r"(\pL) ([(\[][^\d(\[])", "\\1\u00a0\\2")
    if gap != ANY_GAP or pc.any(pc.match_substring_regex(lines, "  |\t")).as_py():
        lines = pc.replace_substring_regex(lines, gap, "\t")
    else:
        lines = pc.replace_substring(lines, " ", "\t")
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_py())


def _commented_header(comment: str, head: list[str], separator: str) -> str:
    """The last comment as a line of the table, if it names the columns, as in numpy's "# x y"."""
    uncommented = comment.lstrip("#%/ \t")
    # In "#", "# of cars" and "% done" the mark is part of the first name.
    if len(separator) == 1 and re.match(rf"[#%][{DELIMITERS}]|# of |% ", comment):
        uncommented = comment
    lines = [line[:LONGEST_LINE] for line in (uncommented, *head[:2]) if line.strip()][:2]
    if len(separator) > 1:
        lines, separator = _gaps_to_tabs("\n".join(lines), separator).split("\n"), "\t"
    rows = split_lines(lines, separator)
    if not uncommented or comment.startswith("```") or len(rows) < 2 or len(rows[0]) != len(rows[1]):
        return ""
    names, below = (Counter(kind_of(cell.strip()) for cell in row) for row in rows)
    return uncommented + "\n" if below[Kind.VALUE] > names[Kind.VALUE] else ""


def _split(text: str, delimiter: str, line_numbers: range, report: Report) -> Grid:
    head = _head(text)
    if any(f'{delimiter} "' in line for line in head):
        text = re.sub(re.escape(delimiter) + ' +"', lambda _: delimiter + '"', text)
    widths = Counter(len(row) for row in split_lines(head, delimiter) if row)
    width = max(widths, key=lambda width: widths[width] * min(width, 2), default=1)
    line_count = len(line_numbers)
    check_shape(line_count, width, spare_rows=line_count)
    try:
        columns = _parse(text, delimiter, width)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(
            "The text cannot be split into cells: a quote is never closed, or a row is huge."
        ) from error
    lines = np.arange(line_numbers.start, line_numbers.start + len(columns[0]), dtype=np.int64)
    if len(lines) < line_count or any(cells[-1].as_py().endswith("\n") for cells in columns):
        breaks = np.sum([np.asarray(pc.count_substring(cells, "\n")) for cells in columns], axis=0)
        lines += np.cumsum(breaks) - breaks
        _check_line_breaks(Grid(columns, lines, delimiter, width), text.count('"') % 2 == 1, report)
    if delimiter == "\t" and '"' in text:
        columns = [pc.replace_substring(cells, "\t", " ") for cells in columns]
    return Grid([trimmed(cells) for cells in columns], lines, delimiter, width)


def _parse(text: str, delimiter: str, width: int) -> list[Cells]:
    """Arrow reads the rows of the usual width. The others are padded and put back in their places."""
    odd_rows: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    data = pa.scalar(text).as_buffer()
    # Quotes around the names alone cannot straddle Arrow's blocks, which it then finds much faster.
    has_late_quotes = text.find('"', LONGEST_LINE) >= 0 or text.count('"', 0, LONGEST_LINE) % 2 == 1

    def read(on_odd_row: Callable[[arrow_csv.InvalidRow], str] | None) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            # Rows have numbers only when they are read on one thread.
            arrow_csv.ReadOptions(column_names=names, use_threads=on_odd_row is None),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=has_late_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    try:
        table = read(None)
    except pa.ArrowInvalid:
        table = read(set_aside)
    columns = [cells.combine_chunks() for cells in table.columns]
    if not odd_rows:
        return columns

    total = len(table) + len(odd_rows)
    rows = pa.array(
        (next(csv.reader([row + "\n"], delimiter=delimiter), []) for row in odd_rows.values()),
        pa.list_(pa.string()),
    )
    starts, ends = np.asarray(rows.offsets)[:-1], np.asarray(rows.offsets)[1:]
    widest = max(width, int((ends - starts).max()))
    check_shape(total, widest, spare_rows=total)
    is_odd = np.zeros(total, dtype=bool)
    is_odd[list(odd_rows)] = True
    order = np.where(is_odd, len(table) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    columns += [pa.repeat("", len(table))] * (widest - width)
    odd_cells = (rows.values.take(pa.array(starts + i, mask=starts + i >= ends)) for i in range(widest))
    return [
        pa.concat_arrays([cells, odd.fill_null("")]).take(order)
        for cells, odd in zip(columns, odd_cells, strict=True)
    ]


def _check_line_breaks(grid: Grid, odd_quotes: bool, report: Report) -> None:
    """A stray quote swallows the rows up to the next one, and that must not pass unseen."""
    rows = np.flatnonzero(np.any([matching(cells, "\n") for cells in grid.columns], axis=0))
    if not len(rows):
        return
    if odd_quotes:
        start = excerpt(*(cell.split("\n")[0] for cell in grid.row(rows[-1])))
        raise InputError(f"A quote on line {grid.lines[rows[-1]]} is never closed: {start}.")
    report.note(
        f"Quoted text runs on over several lines from {numbered('line', grid.lines[rows], len(rows))}."
    )
