"""Columns of cells, as spans of a file's bytes.

Cells that differ only in their digits share a *shape*. A grammar is applied once to each shape, and the
digits of all its cells are then turned into numbers together.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ui.text.cells import LONGEST_VALUE
from ui.text.dates import looks_like_date
from ui.text.numerals import MISSING, PLAIN_NUMBER, PLUS_MINUS, numeral, plain_text

Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.signedinteger[Any]]
Codes: TypeAlias = NDArray[np.uint8]

SAMPLE = 200
CELLS_AT_ONCE = 2**16
ZERO = np.uint8(ord("0"))
# A rule of dashes, or the fence around a table that was copied from a chat.
RULE = r"^(?:[-=+:|_ ]*[-=_]{3}[-=+:|_ ]*|:-+:?|-+:|```.*)$"
_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)


class Shape(NamedTuple):
    text: str
    """Such as "-10.10 kg" for -37.25 kg."""
    rows: Positions
    digits: Codes
    """A row for each digit of `text`, and a column for each cell."""

    def digits_of(self, found: re.Match[str], group: str) -> Codes:
        """`found` is a match in `text`, or in a copy that has the same digits up to the group's end."""
        start, stop = (len(re.findall("[0-9]", found.string[: max(at, 0)])) for at in found.span(group))
        return self.digits[start:stop]

    def number(self, found: re.Match[str], group: str) -> Floats:
        """The value of a group of a few digits, which may have a fraction. An absent one is 0."""
        fraction = re.sub("^[^.,]*.?", "", found[group] or "")[:12]
        whole = len(re.findall("[0-9]", re.split("[.,]", found[group] or "")[0]))
        return integers(self.digits_of(found, group)[: whole + len(fraction)]) / 10.0 ** len(fraction)


def integers(digits: Codes) -> NDArray[np.int64]:
    total = np.zeros(digits.shape[1], dtype=np.int64)
    for digit in digits:
        total *= 10
        total += digit
    return total


@dataclass(frozen=True)
class Cells:
    data: bytes
    starts: Positions
    sizes: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Mask | Positions | slice) -> "Cells":
        return Cells(self.data, self.starts[rows], self.sizes[rows])

    @property
    def filled(self) -> Mask:
        return self.sizes > 0

    @property
    def initials(self) -> Codes:
        return np.frombuffer(self.data, dtype=np.uint8)[self.starts] * self.filled

    def text(self, row: int) -> str:
        return self[np.array([row])].texts()[0]

    def sample(self) -> list[str]:
        """From all over the column."""
        return self[np.linspace(0, len(self) - 1, min(SAMPLE, len(self)), dtype=np.int64)].texts()

    def texts(self) -> list[str]:
        return self._lines().split("\n")[1:]

    def _lines(self) -> str:
        """Each cell after a line feed. An accent can be stored in two ways, and both must be one label."""
        text = b"\n".join([b"", *self._bytes()]).replace(b"\0", b" ").decode(errors="ignore")
        return unicodedata.normalize("NFC", text)

    def _bytes(self) -> list[bytes]:
        data, spans = self.data, zip(self.starts.tolist(), (self.starts + self.sizes).tolist(), strict=True)
        return [data[start:stop] for start, stop in spans]

    def parts(self) -> Iterator[tuple[slice, "Cells"]]:
        for start in range(0, len(self), CELLS_AT_ONCE):
            yield (rows := slice(start, start + CELLS_AT_ONCE)), self[rows]

    def matching(self, pattern: str) -> Mask:
        """Whether each cell starts with a match. One search of all cells is far quicker than one for each."""
        found, search = np.zeros(len(self), dtype=bool), re.compile(f"(?m)\n(?={pattern})(.*)").findall
        for rows, part in self.parts():
            if hits := set(search(lines := part._lines())):
                found[rows] = list(map(hits.__contains__, lines.split("\n")[1:]))
        return found

    def split(self, pattern: bytes) -> tuple["Cells", "Cells"]:
        """What stands before and after the pattern. A cell without it has nothing after."""
        search = re.compile(pattern).search
        spans = (found.span() if (found := search(text)) else (len(text),) * 2 for text in self._bytes())
        before, after = np.fromiter(spans, dtype=(np.uint16, 2)).T
        return replace(self, sizes=before), Cells(self.data, self.starts + after, self.sizes - after)

    def shapes(self) -> Iterator[Shape]:
        """Of all cells that are neither blank nor too long for a value. A shape may come more than once."""
        for place, part in self.parts():
            order = np.argsort(part.sizes, kind="stable").astype(np.int32)
            for run in _runs(part.sizes[order][None]):
                if 0 < (size := int(part.sizes[order[run.start]])) <= LONGEST_VALUE:
                    rows = order[run] + place.start
                    windows = np.ndarray(len(self.data) - size + 1, f"V{size}", self.data, strides=(1,))
                    codes = windows[self.starts[rows]].view(np.uint8).reshape(-1, size)
                    yield from _shapes(np.ascontiguousarray(codes.T), rows)


def _runs(keys: NDArray[Any]) -> Iterator[slice]:
    """The stretches over which the columns of `keys` are equal."""
    cuts = np.flatnonzero((keys[:, 1:] != keys[:, :-1]).any(axis=0)) + 1
    return (slice(*ends) for ends in pairwise([0, *cuts.tolist(), keys.shape[1]]))


def _shapes(codes: Codes, rows: Positions) -> Iterator[Shape]:
    """`codes` has a column for each cell. Digits become 0, except where the grammars tell them apart."""
    digits = codes - ZERO
    is_digit = digits < 10
    # A number that starts with 0 has no thousands, m2 is not m3, and only 10 has powers.
    leads, is_literal = is_digit & (digits > 0), np.zeros_like(is_digit)
    leads[1:] &= ~is_digit[:-1]
    is_literal[1:] = codes[:-1] >= ord("A")
    for distance in (1, 2):
        is_literal[:-distance] |= codes[distance:] == ord("^")
    masked = codes - (digits - leads) * (is_digit & ~is_literal)
    keys = masked[masked.min(axis=1) != masked.max(axis=1)]
    order = np.lexsort(keys) if len(keys) else np.arange(len(rows))
    digits, rows = digits.take(order, axis=1), rows[order]
    for run in _runs(keys.take(order, axis=1)):
        first = order[run.start]
        text, own = masked[:, first].tobytes().decode(), digits[is_digit[:, first], run]
        for at, digit in enumerate(() if text.isascii() else re.findall("[0-9０-９]", text)):
            own = own if digit.isascii() else np.insert(own, at, int(digit), axis=0)
        yield Shape(plain_text(text), rows[run], own)


@dataclass(frozen=True)
class Grid:
    """The cells of a stretch of lines, trimmed, before anything is known of their meaning."""

    columns: list[Cells]
    # Where each row is in the file, counted from 1.
    lines: Positions
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, position: int) -> tuple[str, ...]:
        return tuple(cells.text(position) for cells in self.columns)


class Kind(IntEnum):
    BLANK = auto()
    MISSING = auto()
    VALUE = auto()
    WORD = auto()


def kind_of(cell: str) -> Kind:
    if not cell:
        return Kind.BLANK
    if len(cell) > LONGEST_VALUE:
        return Kind.WORD
    if _PLAIN_NUMBER.fullmatch(cell) or numeral(cell):
        return Kind.VALUE
    if len(parts := re.split(PLUS_MINUS, cell)) == 2 and all(numeral(part.strip()) for part in parts):
        return Kind.VALUE
    # A reading past an instrument's range, such as <0.1, stands where a value would.
    if re.match(MISSING, cell) or re.fullmatch(r"[<>≤≥]=? ?[-0-9.,eE]+", cell):
        return Kind.MISSING
    return Kind.VALUE if re.search(r"\d", cell) and looks_like_date(cell) else Kind.WORD


def kinds_in(cells: Cells) -> NDArray[np.int8]:
    """Nearly `kind_of` for a whole column of values: what starts like a number passes for one."""
    initials = cells.initials
    is_value = (initials >= ord("+")) & (initials <= ord("9")) & (initials != ord("/"))
    kinds = np.where(is_value, np.int8(Kind.VALUE), np.int8(Kind.WORD))
    kinds[~cells.filled] = Kind.BLANK
    others = np.flatnonzero(kinds == Kind.WORD)
    for shape in cells[others].shapes():
        kinds[others[shape.rows]] = kind_of(cells.text(others[shape.rows[0]]))
    return kinds
