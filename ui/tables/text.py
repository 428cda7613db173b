"""A file's lines: the first of them as rows to look at, and any stretch of them as a grid of cells."""

import csv
import io
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from core import InputError
from ui.tables.cells import Cells, Grid, let_go, trimmed
from ui.tables.kinds import RULE, Kind, kind_of
from ui.tables.limits import Limits
from ui.tables.report import Report
from ui.tables.separators import ANY_GAP, DELIMITERS, split_line, split_names
from ui.text.quoting import excerpt, numbered

HEAD_LINES = 3_000
HEAD_CHARACTERS = 200_000
ENOUGH_ROWS = 100
LONGEST_LINE = 100_000
MOST_CELLS_IN_LINE = 10_000
LINES_IN_QUOTES = 20
BYTES_AT_ONCE = 2**22
COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]+[!?]|N/A)|%|//)")
# Points as a textbook lists them, one "(x, y)" to a line.
POINT = re.compile(rb"(?m)^ *\(([^()\n,;]*[,;][^()\n]*)\),? *$")


class Row(NamedTuple):
    line: int
    cells: list[str]
    blanks_above: int
    is_comment: bool


class Text:
    """Lines count from 1, and a stretch includes its last line."""

    def __init__(self, data: bytes, limits: Limits, separator: str = "") -> None:
        declared = re.match(rb'(?i)"?sep=([\t -!#-~])"?[,;\t]*(?=\n)', data)
        self.separator = separator or (declared[1].decode() if declared else "")
        has_points = len(POINT.findall(data, 0, 1_000)) > max(1, data.count(b"\n", 0, 1_000) / 2)
        self.limits, self._data = limits, POINT.sub(rb"\1", data) if has_points else data
        codes, ends = np.frombuffer(self._data, dtype=np.uint8), [np.zeros(1, dtype=np.int64)]
        for at in range(0, len(codes), BYTES_AT_ONCE):
            ends.append(np.flatnonzero(codes[at : at + BYTES_AT_ONCE] == ord("\n")) + at + 1)
            # Blank lines and line breaks inside quotes make more lines than rows.
            limits.check_rows(sum(map(len, ends)) - HEAD_LINES, lines_each=2)
        self._ends = np.concatenate(ends)
        self.count = len(self._ends) - 1

    def line(self, number: int, most: int = LONGEST_LINE + 1) -> str:
        start = self._ends[number - 1]
        return self._data[start : min(self._ends[number] - 1, start + most)].decode(errors="ignore")

    def head(self, first: int, last: int) -> list[str]:
        """Lines from `first` on, until a long run of numbers shows that the table has begun."""
        lines: list[str] = []
        run = size = 0
        for number in range(first, min(last, first + HEAD_LINES) + 1):
            line = self.line(number)
            if len(line) > LONGEST_LINE:
                raise InputError(f"Line {number} is too long: too many columns, or no line ends.")
            lines.append(line)
            is_numeric = len(re.findall(r"\d", line[:200])) > len(re.findall(r"[^\W\d]", line[:200]))
            run, size = run + 1 if is_numeric else 0, size + len(line)
            if run > ENOUGH_ROWS or (size > HEAD_CHARACTERS and len(lines) > 10):
                break
        return lines

    def grid(self, first: int, last: int, separator: str, width: int, report: Report) -> Grid:
        """At least `width` columns, then one that holds whatever a line has beyond them."""
        widths = Counter(len(split_line(line, separator)) for line in self.head(first, last)[:200] if line)
        usual = max(widths, key=lambda cells: widths[cells] * min(cells, 2), default=1) or 1
        if usual > MOST_CELLS_IN_LINE:
            raise InputError(f"Line {first} has {usual:,} cells: too many columns, or no line ends.")
        self.limits.check_cells(last - first + 1, max(usual, width))
        data: bytes | memoryview = memoryview(self._data)[self._ends[first - 1] : self._ends[last]]
        quote = self._data.find(b'"', self._ends[first - 1], self._ends[last])
        delimiter = separator if len(separator) == 1 else "\t"
        spaced = f'{delimiter} "'.encode()
        if delimiter != separator or (quote >= 0 and spaced in self._data):
            data = self._regular(first, last, separator)
        try:
            columns = _parse(pa.py_buffer(data), delimiter, usual, max(usual, width), quote >= 0)
        except (pa.ArrowInvalid, csv.Error) as error:
            message = "The text cannot be split into cells: a quote is never closed, or a row is huge."
            raise InputError(message) from error
        grid = Grid(columns, np.arange(first, first + len(columns[0])), separator)
        if len(grid) <= last - first or any(cell.endswith("\n") for cell in grid.row(-1)):
            breaks = sum(np.asarray(pc.count_substring(cells, "\n")) for cells in columns)
            grid.lines[:] += np.cumsum(breaks) - breaks
            # A stray quote swallows the rows up to the next one, and that must not pass unseen.
            starts = grid.lines[np.flatnonzero(breaks)]
            if len(starts) and self._data.count(b'"', quote, self._ends[last]) % 2:
                raise InputError(
                    f"A quote on line {starts[-1]} is never closed: {excerpt(self.line(starts[-1]))}."
                )
            if len(starts):
                report.note(
                    f"Quoted text runs on over several lines from {numbered('line', starts, len(starts))}."
                )
        for at, cells in enumerate(columns):
            has_tabs = delimiter == "\t" and quote >= 0
            columns[at] = trimmed(pc.replace_substring(cells, "\t", " ") if has_tabs else cells)
        return grid

    def _regular(self, first: int, last: int, separator: str) -> bytes:
        """The lines as Arrow can split them: tabs for gaps, and no space before a quote."""
        cuts = np.searchsorted(self._ends, np.arange(self._ends[first - 1], self._ends[last], BYTES_AT_ONCE))
        parts = []
        for start, stop in zip(cuts, [*cuts[1:], last], strict=True):
            part = self._data[self._ends[start] : self._ends[stop]]
            if len(separator) == 1:
                part = re.sub(f'(?<={re.escape(separator)}) +"'.encode(), b'"', part)
            elif separator == ANY_GAP:
                part = part.replace(b" ", b"\t")
                while b"\t\t" in part:
                    part = part.replace(b"\t\t", b"\t")
            else:
                part = re.sub(separator.encode(), b"\t", part)
            if len(separator) > 1:
                part = part.replace(b"\n\t", b"\n").replace(b"\t\n", b"\n").removeprefix(b"\t")
            parts.append(part)
        return b"".join(parts)


def as_rows(lines: list[str], first: int, separator: str) -> list[Row]:
    """The lines that say anything, split into cells. The first of `lines` has the number `first`."""
    widths = Counter(
        len(split_line(line, separator)) for line in lines[-ENOUGH_ROWS:] if re.search(r"\d", line)
    )
    width = max(widths, key=lambda cells: widths[cells] * min(cells, 2), default=1)
    rows, blanks, resume = [], 0, 0
    for at, line in enumerate(lines):
        if at < resume or re.match(r'(?i)"?sep=', line):
            continue
        if line.count('"') % 2 and re.search(f'(?:^|[{DELIMITERS}])"[^"]*$', line):
            below = enumerate(lines[at + 1 : at + LINES_IN_QUOTES], at + 2)
            resume = next((stop for stop, text in below if text.count('"') % 2), at + 1)
            line = " ".join(lines[at:resume])[:LONGEST_LINE]
        cells = split_line(line, separator)
        has_values = Kind.VALUE in map(kind_of, cells)
        is_comment = bool(COMMENT.match(line)) and not (has_values and re.match(r"[#%]\S", line))
        # In "#", "# of cars" and "% done" the mark is part of the first name.
        if is_comment and not (len(separator) == 1 and re.match(rf"[#%][{DELIMITERS}]|# of |% ", line)):
            line = line.lstrip("#%/ \t")
        if is_comment or not has_values:
            cells = split_names(line, separator, width) or [""]
        if not any(cells) and not is_comment:
            blanks += 1
        elif is_comment or not all(re.match(RULE, cell[:200]) for cell in cells if cell):
            rows.append(Row(first + at, cells[:MOST_CELLS_IN_LINE], blanks, is_comment))
            blanks = 0
    return rows


def _parse(data: pa.Buffer, delimiter: str, usual: int, width: int, has_quotes: bool) -> list[Cells]:
    """Arrow reads the rows of the usual width. The others are fitted to `width` and put back in place."""
    odd_rows: list[int] = []
    odd_text = io.TextIOWrapper(odd_bytes := io.BytesIO(), "utf-8", newline="", write_through=True)
    writer = csv.writer(odd_text, delimiter=delimiter, lineterminator="\n")

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_rows.append(row.number - 1)
        cells = next(csv.reader([row.text + "\n"], delimiter=delimiter), [])
        writer.writerow([*cells[:width], *[""] * (width - len(cells)), " ".join(cells[width:])])
        return "skip"

    def read(text: pa.Buffer, count: int, threads: bool = False) -> list[Cells]:
        names = [str(position) for position in range(count)]
        table = arrow_csv.read_csv(
            pa.BufferReader(text),
            # On one thread, rows have numbers and freed memory can be given back.
            arrow_csv.ReadOptions(column_names=names, use_threads=threads),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=None if threads else set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return list(table.columns)

    try:
        columns = read(data, usual, threads=len(data) < 10 * BYTES_AT_ONCE)
    except pa.ArrowInvalid:
        columns = read(data, usual)
    length = len(columns[0])
    columns += [pa.chunked_array([pa.repeat("", length)])] * (width + 1 - usual)
    odd_columns = read(pa.py_buffer(odd_bytes.getvalue()), width + 1) if odd_rows else []
    is_odd = np.zeros(length + len(odd_rows), dtype=bool)
    is_odd[odd_rows] = True
    order = np.where(is_odd, length + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1 if odd_rows else None
    # One column at a time, so that the table is never held twice.
    for at, cells in enumerate(columns):
        if odd_rows:
            columns[at] = pa.concat_arrays([*cells.chunks, *odd_columns[at].chunks]).take(order)
            odd_columns[at] = None
        else:
            columns[at] = cells.combine_chunks()
        let_go()
    return columns
