"""Split many lines into cells at once, by the rules of CSV."""

import re

import numpy as np

from ui.tables.cells import Cells, Mask, Positions
from ui.tables.separators import ANY_GAP
from ui.text.numerals import PLUS_MINUS

LONGEST_CELL = 2**16 - 1
SPACES = [space.encode() for space in "\t\v\f\u00a0\u2007\u2009\u202f\u3000"]
QUOTE, NEWLINE, SPACE = b'"\n '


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
