"""Cells as text: whole columns of them, and the marks that stand for a missing value."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# An Arrow array of strings. Arrow ships no type information.
Cells: TypeAlias = Any
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.int64]

COMMON_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "?", "-"]
SAMPLE = 200
CELLS_PER_TASK = 125_000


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
        return tuple(cells[position].as_py() for cells in self.columns)


def as_mask(flags: Any) -> Mask:
    return np.array(flags.fill_null(False), dtype=bool)


def matching(cells: Cells, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, pattern))


def filled(cells: Cells) -> Mask:
    return as_mask(pc.not_equal(cells, ""))


def start_like_numbers(cells: Cells) -> Mask:
    """Whether each cell starts with a digit, sign or decimal mark. Far quicker than a pattern."""
    _, offsets, data = cells.buffers()
    if not data:
        return np.zeros(len(cells), dtype=bool)
    bounds = np.frombuffer(offsets, dtype=np.int32, count=cells.offset + len(cells) + 1)[cells.offset :]
    first = np.frombuffer(data, dtype=np.uint8).take(bounds[:-1], mode="clip")
    return np.asarray(
        (first >= ord("+")) & (first <= ord("9")) & (first != ord("/")) & (bounds[1:] > bounds[:-1])
    )


def trimmed(cells: Cells) -> Cells:
    """Without white space around each cell. It is quick to see that most columns have none."""
    # As signed bytes, all that is not ASCII is negative.
    if np.frombuffer(cells.buffers()[2] or b"", dtype=np.int8).min(initial=127) > ord(" "):
        return cells
    return pc.utf8_trim_whitespace(cells)


def spread(cells: Cells) -> Cells:
    """A sample from all over the column."""
    return cells.take(np.linspace(0, len(cells) - 1, min(SAMPLE, len(cells)), dtype=np.int64))


def cast_whole(cells: Cells, kind: Any) -> NDArray[Any] | None:
    """The quick way, for a column that holds only values as programs write them, and common missing marks."""

    def known(part: Cells) -> Cells:
        return pc.if_else(pc.is_in(part, column_of(COMMON_MISSING)), None, part)

    # Arrow is slow over each cell that it cannot cast, so a sample goes first.
    with suppress(pa.ArrowInvalid):
        if not pc.cast(known(spread(cells)), kind).null_count:
            with suppress(pa.ArrowInvalid):
                return _cast(cells, kind)
        return _cast(known(cells), kind)
    return None


def _cast(cells: Cells, kind: Any) -> NDArray[Any]:
    if len(cells) <= CELLS_PER_TASK:
        return np.array(pc.cast(cells, kind))
    parts = (cells[start : start + CELLS_PER_TASK] for start in range(0, len(cells), CELLS_PER_TASK))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return np.concatenate(list(pool.map(lambda part: np.asarray(pc.cast(part, kind)), parts)))


def distinct(cells: Cells) -> tuple[list[str], Positions]:
    """The different texts in order of appearance, and which of them each cell holds."""
    encoded = pc.dictionary_encode(cells)
    return encoded.dictionary.to_pylist(), np.asarray(encoded.indices, dtype=np.int64)


def let_go() -> None:
    """Arrow keeps the memory that it has freed, which beside a large table is much."""
    if pa.total_allocated_bytes() > 2**26:
        pa.default_memory_pool().release_unused()


def column_of(texts: list[str]) -> Cells:
    return pa.array(texts, pa.string())
