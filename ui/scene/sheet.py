"""A whole table, whichever of its columns are fitted: typed, built in, generated or read from a file."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from core import InputError
from core.lazy import lazy
from core.numerics.arrays import LARGEST, Array, Indices
from core.samples import Sample
from ui.scene.source import Source
from ui.text.writing import cell_text

_IDS_PER_SHEET = 2**20
"""More than a sheet's rows. With 32 bits of a digest above it, an id is exact in JavaScript."""
MAX_POINTS = 1_000_000
MAX_NAME = 200
MAX_GROUPS = 24
MOST_KEPT_BYTES = 48_000_000
"""The most that a tab's snapshot holds of sheets."""


@dataclass(frozen=True)
class RowIds:
    """An id for each row, which outlasts edits, so that a late gesture still finds its own row.

    They are held as runs of consecutive numbers: a million rows with a few edits take a few.
    """

    runs: tuple[range, ...] = ()

    @classmethod
    def fresh(cls, digest: str, count: int) -> "RowIds":
        first = int(digest[:8], 16) * _IDS_PER_SHEET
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


def digest_of(description: object, *parts: memoryview | bytes) -> str:
    """The first 64 bits of a SHA-256, in hexadecimal."""
    digest = hashlib.sha256(repr(description).encode())
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    """NaN for a blank. A date counts days since 1970-01-01, and a text is its place in `labels`."""
    date: bool = False
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        values = np.asarray(self.values, dtype=np.float64)
        if values.flags.writeable or not values.flags.c_contiguous:
            values = values.copy()
            values[np.isnan(values)] = np.nan  # One spelling of NaN, so that equal columns have one digest.
            values.flags.writeable = False
        object.__setattr__(self, "values", values)
        if any(len(text) > MAX_NAME for text in (self.name, *self.labels)):
            raise InputError(f"A column's name or label can have at most {MAX_NAME} characters.")
        if self.labels and not np.isin(values[~np.isnan(values)], range(len(self.labels))).all():
            raise InputError(f"{self.name} takes only {', '.join(self.labels[:MAX_GROUPS])}.")

    @lazy
    def digest(self) -> str:
        return digest_of((self.name, self.date, self.labels), self.values.data)

    @lazy
    def can_group(self) -> bool:
        """Whether it has few enough values to colour points by, and repeats some."""
        for some in (self.values[:500], self.values):  # The first rows rule out most columns at no cost.
            known = some[~np.isnan(some)]
            if (count := len(np.unique(known))) > MAX_GROUPS:
                return False
        return count > 1 and (bool(self.labels) or 2 * count <= len(known))

    def text(self, value: float) -> str:
        """One of its values, as it is typed."""
        return self.labels[int(value)] if self.labels and not np.isnan(value) else cell_text(value, self.date)

    def check_size(self) -> None:
        if np.any(np.abs(self.values) > LARGEST):
            raise InputError(f"{self.name} holds a number larger than {LARGEST:g}.")


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open. Reading it again with `answers={key: option}` settles it."""

    key: str
    prompt: str
    options: tuple[str, ...]
    chosen: str


@dataclass(frozen=True)
class Reading:
    """The file or pasted text that a sheet came from, and how it was read."""

    name: str
    data: bytes = field(repr=False)
    """Empty if it was too large to keep through a reload."""
    answers: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    edited: bool = False
    source: Source = field(default=Source(), repr=False)
    left_out: tuple[str, ...] = ()
    """Sentences on the data in the file that the sheet lacks, such as other tables."""
    guessed: tuple[int, ...] = ()
    """The columns first taken for x and y, if the table left that in doubt."""


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: tuple[Column, ...]
    preset: str | Sample | None = None
    """The built-in data set or the sample that this is, until it is edited."""
    uploaded: bool = False
    """Rows from a user's file or clipboard are private: they enter a link only on request."""
    reading: Reading | None = None
    inherited_ids: RowIds | None = field(default=None, repr=False)
    """From the sheet that this is an edit of. Equality ignores them."""

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) != 1:
            raise InputError("A table needs columns of equal length.")
        if len(self) > MAX_POINTS:
            raise InputError(f"There are {len(self):,} points; the limit is {MAX_POINTS:,}.")

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @lazy
    def every_row(self) -> Indices:
        """0, 1, 2, …, as one array that all the sheet's picks share."""
        rows = np.arange(len(self))
        rows.flags.writeable = False
        return rows

    @lazy
    def worked_out(self) -> WeakValueDictionary[Hashable, Any]:
        """What picks have made of its columns, for as long as any of them is in use."""
        return WeakValueDictionary()

    @lazy
    def digest(self) -> str:
        reading = self.reading and (self.reading.name, self.reading.answers, self.reading.edited)
        return digest_of(([column.digest for column in self.columns], self.preset, self.uploaded, reading))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sheet) or (len(self), self.preset) != (len(other), other.preset):
            return False
        return self is other or self.digest == other.digest

    def __hash__(self) -> int:
        return hash((len(self), self.preset))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @lazy
    def ids(self) -> RowIds:
        if self.inherited_ids is not None and len(self.inherited_ids) == len(self):
            return self.inherited_ids
        return RowIds.fresh(digest_of(self.preset) if self.preset else self.digest, len(self))

    def edited(self, columns: Sequence[Column], ids: RowIds | None = None) -> "Sheet":
        """Without `ids`, the rows keep theirs if none has gone, and further rows count as appended."""
        if ids is None and (added := len(columns[0].values) - len(self)) >= 0:
            ids = self.ids + RowIds.fresh(digest_of((self.ids, self.digest)), added) if added else self.ids
        reading = self.reading and replace(self.reading, edited=True)
        return replace(self, columns=tuple(columns), preset=None, reading=reading, inherited_ids=ids)


def bytes_held(sheets: Iterable[Sheet]) -> int:
    """The sheets' memory. A column that several of them share counts once."""
    sizes: dict[int, int] = {}
    for sheet in sheets:
        sizes |= {id(column.values): column.values.nbytes for column in sheet.columns}
        if sheet.reading:
            sizes[id(sheet.reading.data)] = len(sheet.reading.data)
    return sum(sizes.values())
