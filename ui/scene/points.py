"""The points of a scene: a frozen table of numbers, with its column names and where it came from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core import InputError
from core.bases import MAX_WEIGHTS
from core.lazy import lazy
from core.numerics.arrays import LARGEST, Array, Indices
from core.samples import Sample

MAX_POINTS = 1_000_000
MAX_NAME = 200
MOST_DRAWN = 2000
"""With more points than this, charts draw a sample and points cannot be dragged."""


@dataclass(frozen=True, eq=False)
class Points:
    table: Array
    """A row for each point: its inputs, then y. A blank cell is NaN, and its row stays out of the fit."""
    names: tuple[str, ...] = ("x", "y")
    dates: tuple[bool, ...] = ()
    """For each input, whether it counts days since 1970-01-01."""
    recipe: str | Sample | None = None
    """The built-in data set or the sample that these are, until they are edited."""
    uploaded: bool = False
    """Rows from a user's file are private: they enter a link only on request."""
    awaited: str = ""
    """The digest of rows that an address refers to but does not hold. The table is empty meanwhile."""

    def __post_init__(self) -> None:
        table = np.array(self.table, dtype=np.float64, order="F")
        if (
            table.ndim != 2
            or table.shape[1] != len(self.names)
            or not 2 <= len(self.names) <= MAX_WEIGHTS + 1
        ):
            raise InputError(f"Points need a y and 1 to {MAX_WEIGHTS} inputs, each with a name.")
        if len(table) > MAX_POINTS:
            raise InputError(f"There are {len(table):,} points; the limit is {MAX_POINTS:,}.")
        for name, column in zip(self.names, table.T, strict=True):
            if len(name) > MAX_NAME:
                raise InputError(f"A column's name can have at most {MAX_NAME} characters.")
            if np.any(np.abs(column) > LARGEST):
                raise InputError(f"{name} holds a number larger than {LARGEST:g}.")
            column[np.isnan(column)] = np.nan  # One spelling of NaN, so that equal points have one digest.
        table.flags.writeable = False
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "dates", tuple(map(bool, self.dates)) or (False,) * self.inputs)
        if len(self.dates) != self.inputs:
            raise InputError("Each input must be marked as a date or not.")

    @classmethod
    def of(cls, *arguments: Any, **more: Any) -> "Points":
        return cls(*arguments, **more)

    @property
    def inputs(self) -> int:
        return len(self.names) - 1

    def __len__(self) -> int:
        return len(self.table)

    @lazy
    def digest(self) -> str:
        """Tells these numbers and names from any others, and gives nothing away about them."""
        digest = hashlib.sha256(repr((self.names, self.dates)).encode())
        digest.update(self.table.T.astype("<f8", copy=False).data if len(self) else b"")
        return digest.hexdigest()[:16]

    def _identity(self) -> tuple[object, ...]:
        return self.digest, self.recipe, self.uploaded, self.awaited

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    @lazy
    def blank_rows(self) -> Indices:
        return np.flatnonzero(np.isnan(self.table).any(axis=1))

    def with_cells(self, row: int, column: int, cells: Sequence[Sequence[float]]) -> "Points":
        """A block of cells written from (row, column) on. The table grows to take it."""
        width = max(map(len, cells), default=0)
        if not (0 <= row <= len(self) and column >= 0):
            raise InputError("That cell is no longer in the table.")
        if column + width > len(self.names):
            raise InputError(f"That is {width} columns, and there is room for {len(self.names) - column}.")
        added = np.full((max(row + len(cells) - len(self), 0), len(self.names)), np.nan)
        table = np.vstack([self.table, added])
        for at, values in enumerate(cells, row):
            table[at, column : column + len(values)] = values
        return self._edited(table)

    def with_names(self, column: int, names: Sequence[str]) -> "Points":
        """The columns from `column` on, renamed."""
        renamed = list(self.names)
        renamed[column : column + len(names)] = (name[:MAX_NAME] for name in names)
        return replace(self, names=tuple(renamed), recipe=None)

    def without(self, row: int) -> "Points":
        return self._edited(np.delete(self.table, row, axis=0)) if 0 <= row < len(self) else self

    def cleared(self) -> "Points":
        return self._edited(self.table[:0])

    def _edited(self, table: Array) -> "Points":
        return replace(self, table=table, recipe=None, awaited="")


def sampled(sample: Sample) -> Points:
    return Points(np.column_stack(sample.points()), recipe=sample)


def awaiting(digest: str) -> Points:
    return Points(np.empty((0, 2)), awaited=digest)
