"""The identity of a sheet's rows, which outlasts edits, so that a late gesture still finds its own row."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.numerics.arrays import Indices

_ROOM = 2**20
"""More than a sheet's rows. With 32 bits of a digest above it, an id is exact in JavaScript."""


@dataclass(frozen=True)
class RowIds:
    """An id for each row, as runs of consecutive numbers: a million rows with a few edits take a few."""

    runs: tuple[range, ...] = ()

    @classmethod
    def fresh(cls, digest: str, count: int) -> "RowIds":
        first = int(digest[:8], 16) * _ROOM
        return cls((range(first, first + count),))

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def __add__(self, other: "RowIds") -> "RowIds":
        return RowIds(self.runs + other.runs)

    def at(self, rows: Indices) -> NDArray[np.int64]:
        starts = np.cumsum([0, *map(len, self.runs)], dtype=np.int64)
        firsts = np.array([run.start for run in self.runs], dtype=np.int64)
        which = np.searchsorted(starts, rows, side="right") - 1
        return np.asarray(firsts[which] + rows - starts[which])

    def row_of(self, wanted: int) -> int | None:
        before = 0
        for run in self.runs:
            if wanted in run:
                return before + run.index(wanted)
            before += len(run)
        return None

    def replaced(self, row: int, *ids: int) -> "RowIds":
        """With `ids` in place of one row's id. With no `ids`, the row is removed."""
        runs: list[range] = []
        for run in self.runs:
            inside = 0 <= row < len(run)
            runs += [run[:row], *(range(new, new + 1) for new in ids), run[row + 1 :]] if inside else [run]
            row -= len(run)
        return RowIds(tuple(filter(None, runs)))
