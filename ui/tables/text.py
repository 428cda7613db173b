"""A file's lines: the first of them as rows to look at, and any stretch of them as a grid of cells."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core import InputError
from ui.scene.sheet import MAX_POINTS
from ui.tables.cells import RULE, Cells, Grid, Kind, Mask, Positions, kind_of
from ui.tables.report import Report
from ui.tables.separators import ANY_GAP, DELIMITERS, split_line, split_names
from ui.text.numerals import PLUS_MINUS
from ui.text.writing import excerpt, numbered

HEAD_LINES = 3_000
HEAD_CHARACTERS = 200_000
ENOUGH_ROWS = 100
LONGEST_LINE = 100_000
MOST_CELLS_IN_LINE = 10_000
LINES_IN_QUOTES = 20
LONGEST_QUOTE = 2**23
BYTES_AT_ONCE = 2**19
COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]+[!?]|N/A)|%|//)")
# Points as a textbook lists them, one "(x, y)" to a line.
POINT = re.compile(rb"(?m)^ *\(([^()\n,;]*[,;][^()\n]*)\),? *$")
# A spreadsheet that took each line for one cell saves it in quotes.
WRAPPED = re.compile(rb'(?m)^"((?=.*[,;\t|].*")(?:[^"\n]|"")*+)"[,;]*$')
LONGEST_CELL = 2**16 - 1
SPACES = [space.encode() for space in "\t\v\f\u00a0\u2007\u2009\u202f\u3000"]
QUOTE, NEWLINE, SPACE = b'"\n '


class Limits(NamedTuple):
    """For a file of `size` bytes, on a host that takes `most_bytes`."""

    size: int
    most_bytes: int

    def scaled(self, usual: int) -> int:
        """A limit of the usual host, on one that takes less."""
        return max(usual // 100, min(usual, usual * self.most_bytes // 10**8))

    def check_rows(self, rows: int, lines_each: int = 1) -> None:
        if rows > lines_each * (most := self.scaled(MAX_POINTS)):
            raise InputError(f"The table has more than {most:,} rows, which is the limit.")

    def check_cells(self, rows: int, columns: int) -> None:
        # Short rows are padded, so a small file can stand for a huge rectangle.
        cells = self.scaled(10_000_000) + self.size // 4
        if rows * columns > cells:
            raise InputError(
                f"The table spans {rows:,} rows by {columns:,} columns, "
                f"and the limit for a file of this size is {cells:,} cells."
            )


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
        if not self.separator and _is_wrapped(data[:4_000]):
            data = WRAPPED.sub(lambda line: line[1].replace(b'""', b'"'), data)
        has_points = len(POINT.findall(data, 0, 1_000)) > max(1, data.count(b"\n", 0, 1_000) / 2)
        self.limits, self._data = limits, POINT.sub(rb"\1", data) if has_points else data
        codes, ends = np.frombuffer(self._data, dtype=np.uint8), [np.zeros(1, dtype=np.int64)]
        for at in range(0, len(codes), BYTES_AT_ONCE):
            ends.append(np.flatnonzero(codes[at : at + BYTES_AT_ONCE] == ord("\n")) + at + 1)
            # Blank lines and line breaks inside quotes make more lines than rows.
            limits.check_rows(sum(map(len, ends)) - HEAD_LINES, lines_each=2)
        self._ends = np.concatenate(ends, dtype=np.int32)
        self.count = len(self._ends) - 1

    def line(self, number: int, most: int = LONGEST_LINE + 1) -> str:
        start = int(self._ends[number - 1])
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
        usual = _usual_width(filter(None, self.head(first, last)[:200]), separator)
        if usual > MOST_CELLS_IN_LINE:
            raise InputError(f"Line {first} has {usual:,} cells: too many columns, or no line ends.")
        self.limits.check_cells(last - first + 1, max(usual, width))
        parts, ends_row, done, size = [], [np.ones(1, dtype=bool)], first - 1, BYTES_AT_ONCE
        while done < last:
            stop = min(int(self._ends.searchsorted(np.int32(min(int(self._ends[done]) + size, 2**30)))), last)
            part, ends = unquoted(self._data[self._ends[done] : self._ends[stop]], separator)
            if ends[-1]:
                parts.append(part)
                ends_row.append(ends)
                done, size = stop, BYTES_AT_ONCE
            elif stop < last and size < LONGEST_QUOTE:
                size *= 2
            else:
                line = done + 1 + int(np.flatnonzero(np.r_[True, ends])[-1])
                raise InputError(f"A quote on line {line} is never closed: {excerpt(self.line(line))}.")
        lines = (first + np.flatnonzero(np.concatenate(ends_row))).astype(np.int32)
        # A stray quote swallows the rows up to the next one, and that must not pass unseen.
        if len(starts := lines[:-1][np.diff(lines) > 1]):
            where = numbered("line", starts)
            report.note(f"Quoted text runs on over several lines from {where}.")
        return Grid(columns_of(parts, len(lines) - 1, max(usual, width)), lines[:-1], separator)


def _usual_width(lines: Iterable[str], separator: str) -> int:
    widths = Counter(len(split_line(line, separator)) for line in lines)
    return max(widths, key=lambda cells: widths[cells] * min(cells, 2), default=1) or 1


def _is_wrapped(start: bytes) -> bool:
    """Whether quotes enclose whole rows, and not a lone column of such numbers as "1,5"."""
    rows = [row.decode(errors="ignore") for row in WRAPPED.findall(start)]
    if 2 * len(rows) <= start.count(b"\n"):
        rows = [row for row in rows if re.search(r'\d[,;]""|""[,;]-?\d', row)]
    return any(kind_of(row) is Kind.WORD and re.search(r"[,;\t|]\S|\d, ", row) for row in rows)


def as_rows(lines: list[str], first: int, separator: str) -> list[Row]:
    """The lines that say anything, split into cells. The first of `lines` has the number `first`."""
    width = _usual_width((line for line in lines[-ENOUGH_ROWS:] if re.search(r"\d", line)), separator)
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


def unquoted(lines: bytes, separator: str) -> tuple[bytes, Mask]:
    """The rows with a NUL between cells and no quotes around them, and whether each line ends its row."""
    if len(separator) > 1:
        lines = _with_tabs(lines, separator)
    mark = separator.encode() if len(separator) == 1 else b"\t"
    if b'"' not in lines:
        rows, ends_row = lines.replace(mark, b"\0"), np.ones(lines.count(b"\n"), dtype=bool)
    else:
        codes = np.frombuffer(lines, dtype=np.uint8).copy()
        is_mark, is_end, is_quote = codes == ord(mark), codes == NEWLINE, codes == QUOTE
        if not (is_mark | is_end | is_quote)[np.flatnonzero(is_quote)[::2] - 1].all():
            # A quote inside a cell, as in 5" disk, opens nothing, but one after a space may.
            is_own = np.zeros_like(is_quote)
            for cell in re.finditer(rb'(?<![^\n%s]) *+"(?:[^"]++|"")*+"?' % re.escape(mark), lines):
                is_own[cell.start() : cell.end()] = True
            is_quote &= is_own
        inside = np.logical_xor.accumulate(is_quote)
        codes[is_mark & ~inside], codes[is_end & inside] = 0, SPACE
        # Of a doubled quote, the second stays.
        is_quote[1:] &= ~(is_quote[:-1] & inside[1:])
        rows, ends_row = codes[~is_quote].tobytes(), ~inside[is_end]
    for space in SPACES[:3] if rows.isascii() else SPACES:
        rows = rows.replace(space, b" ")
    return rows, ends_row


def _with_tabs(lines: bytes, gap: str) -> bytes:
    if "±".encode() in lines or b"+/-" in lines:
        lines = re.sub(f"(?<! ) *{PLUS_MINUS} *".encode(), "±".encode(), lines)
    lines = lines.replace(b" ", b"\t") if gap == ANY_GAP else re.sub(gap.encode(), b"\t", lines)
    while gap == ANY_GAP and b"\t\t" in lines:
        lines = lines.replace(b"\t\t", b"\t")
    return lines.replace(b"\n\t", b"\n").replace(b"\t\n", b"\n").removeprefix(b"\t")


def columns_of(parts: list[bytes], count: int, width: int) -> list[Cells]:
    """`width` columns of `count` unquoted rows, then one that holds whatever a row has beyond them."""
    starts, sizes = np.zeros((width + 1, count), np.int32), np.zeros((width + 1, count), np.uint16)
    offset = top = 0
    for part in parts:
        begin, end, last = _spans(part)
        counts, rows = np.diff(last, prepend=-1), slice(top, top + len(last))
        if (counts == width).all():
            starts[:width, rows] = (begin + offset).reshape(-1, width).T
            sizes[:width, rows] = np.minimum(end - begin, LONGEST_CELL).reshape(-1, width).T
        else:
            cells = np.flatnonzero(end > begin)
            row = np.repeat(np.arange(len(last)), counts)[cells]
            column = np.minimum(cells - (last - counts + 1)[row], width)
            # The cells past the last column join up.
            first = np.flatnonzero(np.diff(row * (width + 1) + column, prepend=-1))
            begin, end = begin[cells[first]], end[cells[np.roll(first - 1, -1)]]
            place = column[first], row[first] + top
            starts[place], sizes[place] = begin + offset, np.minimum(end - begin, LONGEST_CELL)
        offset, top = offset + len(part), rows.stop
    data = b"".join(parts)
    return [Cells(data, *spans) for spans in zip(starts, sizes, strict=True)]


def _spans(rows: bytes) -> tuple[Positions, Positions, Positions]:
    """Where each cell begins and ends, without spaces around it, and which cells end a row."""
    codes = np.frombuffer(rows, dtype=np.uint8)
    end = np.flatnonzero((codes == 0) | (codes == NEWLINE))
    begin, last = np.r_[0, end[:-1] + 1], np.flatnonzero(codes[end])
    if b" " in rows and len(padded := np.flatnonzero((codes[begin] == SPACE) | (codes[end - 1] == SPACE))):
        solid = np.flatnonzero(codes != SPACE)
        begin[padded] = solid[np.searchsorted(solid, begin[padded])]
        end[padded] = np.maximum(np.r_[-1, solid][np.searchsorted(solid, end[padded])] + 1, begin[padded])
    return begin, end, last
