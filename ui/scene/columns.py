"""What a pick makes of a sheet: the rows that pass its filter, stacked, and the columns that it computes."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core import InputError
from core.formula.columns import computed, computing_work
from core.formula.names import input_spellings
from core.lazy import lazy
from core.numerics.arrays import Array, Flags, Indices
from ui.scene.pick import (
    FAMILY,
    MAX_COMPUTED,
    MAX_STACKED,
    ROW_NUMBER,
    SOURCE,
    STACKED,
    Computed,
    Pick,
    computed_index,
    computed_place,
    is_carried,
    variable,
)
from ui.scene.sheet import MAX_NAME, MAX_POINTS, Column, Sheet
from ui.text.cells import read_spans, within
from ui.text.column_names import families

_ID_SHIFT = 20
"""The cells of a stacked row differ in the bits of its id from here up."""
_MANY_ROWS = 10_000
_MOST_COMPUTED_CELLS, _CELL_WORK = 4_000_000, 0.12
"""A cell whose formula takes longer than this counts as several."""


@dataclass(eq=False)
class WorkedOut:
    """The columns that are not the sheet's own, by their places."""

    columns: dict[int, Column] = field(default_factory=dict)
    cells: float = 0
    """How many there are in the computed ones, where that matters."""


@dataclass(frozen=True)
class Columns:
    sheet: Sheet
    pick: Pick

    def __post_init__(self) -> None:
        pick, count = self.pick, len(self.sheet.columns)
        if len(pick.computed) > MAX_COMPUTED:
            raise InputError(f"At most {MAX_COMPUTED} columns can be computed. Remove one first.")
        if len(pick.stacked) == 1 or len(set(pick.stacked)) != len(pick.stacked[:MAX_STACKED]):
            raise InputError(f"2 to {MAX_STACKED} different columns can be fitted together.")
        if not all(0 <= at < count for at in (*pick.stacked, pick.filter) if at is not None):
            raise InputError("The table has no such column.")
        known = {*range(count), ROW_NUMBER, *([STACKED, SOURCE, FAMILY] if pick.stacked else [])}
        for index, each in enumerate(pick.computed):  # Each reads only earlier ones, so none reads itself.
            if not {*each.reads, *(at for pair in each.bars for at in pair)} <= known:
                raise InputError(f"The table lacks a column that {each.name} is computed from.")
            known |= {computed_place(index), *([computed_place(index) - 1] if each.bars else [])}
        if not set(pick.places) <= known:
            raise InputError("The table has no such column.")
        if pick.width == 1 and {SOURCE, FAMILY} & set(pick.places):
            raise InputError("Which column a value is from is known only while several y columns are fitted.")
        if len(self.sheet) * pick.width > MAX_POINTS:
            raise InputError(
                f"That makes {len(self.sheet) * pick.width:,} points; the limit is {MAX_POINTS:,}."
            )
        for at in pick.stacked:
            if (column := self.sheet.columns[at]).labels or column.date:
                raise InputError(f"Only numbers can be fitted together, and {column.name} holds none.")
        if pick.computed and self.worked_out.cells > _MOST_COMPUTED_CELLS:
            raise InputError(
                f"On {len(self):,} rows, that is too much to compute. "
                "Remove a computed column, shorten its formula, or filter the rows."
            )

    @lazy
    def rows(self) -> Indices:
        """Each point's row. With stacked columns, these count their cells, along one row after another."""
        kept, width = self._kept_rows(), self.pick.width
        if width == 1:
            return kept
        filled = ~np.isnan([self.sheet.columns[at].values[kept] for at in self.pick.stacked]).T
        filled[:, 0] |= ~filled.any(axis=1)  # An empty row stays in sight, to be filled in.
        return np.asarray((kept[:, None] * width + np.arange(width))[filled])

    def _kept_rows(self) -> Indices:
        pick = self.pick
        if pick.filter is None or not (pick.kept or pick.keep):
            return self.sheet.every_row
        column = self.sheet.columns[pick.filter]
        if pick.keep:
            return np.flatnonzero(within(column.values, read_spans(pick.keep, column.date)))
        return np.flatnonzero(np.isin(column.values, pick.kept))

    @lazy
    def sheet_rows(self) -> Indices:
        """Each point's row in the sheet."""
        return self.rows if self.pick.width == 1 else self.rows // self.pick.width

    @property
    def kept_count(self) -> int:
        """How many of the sheet's rows pass the filter."""
        return len(self) if self.pick.width == 1 else len(np.unique(self.sheet_rows))

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, at: int) -> Column:
        """For its name, its labels and its kind. `values` gives its numbers."""
        if at >= 0:
            return self.sheet.columns[at]
        if at not in (known := self.worked_out.columns):
            known.update(self._work_out(at))
        return known[at]

    def values(self, at: int) -> Array:
        """A column's value at each point."""
        values = self.column(at).values
        is_whole = self.pick.width == 1 and len(self.rows) == len(values)
        return values if at < 0 or is_whole else values[self.sheet_rows]

    @lazy
    def worked_out(self) -> WorkedOut:
        """Pins and beats pick the same large sheet many times over, and so they share these."""
        pick = self.pick
        if len(self.sheet) * pick.width < _MANY_ROWS:
            return WorkedOut()
        key = pick.filter, pick.kept, pick.keep, pick.stacked, pick.width, pick.computed
        found: WorkedOut | None = self.sheet.worked_out.get(key)
        if found is None:
            found = self.sheet.worked_out[key] = WorkedOut(cells=len(self) * sum(map(_cells, pick.computed)))
        return found

    def _work_out(self, at: int) -> dict[int, Column]:
        pick = self.pick
        if at == ROW_NUMBER:
            return {at: Column("row", (self.sheet_rows + 1).astype(np.float64))}
        if (index := computed_index(at)) is not None:
            own, place = pick.computed[index], computed_place(index)
            reads = {variable(each): self.values(each) for each in own.reads}
            # A bar is a distance, so no sign of the slope may hide a negative one.
            bars = {variable(each): np.maximum(self.values(bar), 0) for each, bar in own.bars}
            values, sigma = computed(own.formula, reads, bars, len(self))
            carried = {place - 1: Column(f"± {own.name}"[:MAX_NAME], sigma)} if own.bars else {}
            return {place: Column(own.name, values)} | carried
        names, source = [self.sheet.columns[each].name for each in pick.stacked], self.rows % pick.width
        if at == STACKED:
            cells = np.array([self.sheet.columns[each].values for each in pick.stacked[: pick.width]])
            name, *others = set(families(names))
            return {at: Column("y" if others else name, cells[source, self.sheet_rows])}
        own_labels = names if at == SOURCE else families(names)
        labels = tuple(dict.fromkeys(own_labels))
        codes = np.array([labels.index(label) for label in own_labels], dtype=np.float64)
        return {at: Column("column" if at == SOURCE else "group", codes[source], labels=labels)}

    @lazy
    def choices(self) -> dict[int, Column]:
        """The columns that can be picked, by their places."""
        pick, places = self.pick, [*range(len(self.sheet.columns))]
        places += [STACKED] if pick.stacked else []
        if pick.width > 1:
            sets = len(self.column(FAMILY).labels)
            places += [FAMILY] * (sets > 1) + [SOURCE] * (sets < pick.width)
        for index, each in enumerate(pick.computed):
            places += [computed_place(index), *([computed_place(index) - 1] if each.bars else [])]
        return {at: self.column(at) for at in places}

    @lazy
    def spellings(self) -> dict[str, int]:
        """The names that a formula can use. Neither "± T" nor "1/T" may pass for T."""
        unnamed = {computed_place(index) for index, each in enumerate(self.pick.computed) if not each.typed}
        names = {
            at: each.name.replace("±", "err ")
            for at, each in self.choices.items()
            if not (each.labels or is_carried(at) or at in unnamed)
        }
        return {word: [*names][at] for word, at in input_spellings([*names.values()]).items()}

    def spelling(self, at: int) -> str:
        """The shortest for this column. Empty if it has none."""
        return next((word for word, place in reversed(self.spellings.items()) if place == at), "")

    @lazy
    def outside(self) -> Flags:
        """Whether each point lies outside the range of x."""
        if not self.pick.x_range:
            return np.zeros(len(self), dtype=bool)
        at = self.pick.ranged
        values = self.values(at)
        return ~(within(values, read_spans(self.pick.x_range, self.column(at).date)) | np.isnan(values))

    def ids(self, points: Indices) -> NDArray[np.int64]:
        """What names these points in a gesture."""
        rows, sources = np.divmod(self.rows[points].astype(np.int64), self.pick.width)
        return np.asarray(self.sheet.ids.at(rows) ^ (sources << _ID_SHIFT))

    def id_of(self, row: int) -> int:
        return int(self.ids(np.array([row]))[0])

    def sheet_id(self, point_id: int, source: int) -> int:
        return point_id ^ (source << _ID_SHIFT)

    def row_with(self, wanted: int) -> int | None:
        """The point with this id, unless it has been removed or filtered out."""
        for source in range(width := self.pick.width):
            if (row := self.sheet.ids.row_of(self.sheet_id(wanted, source))) is not None:
                at = int(np.searchsorted(self.rows, row * width + source))
                return at if at < len(self) and self.rows[at] == row * width + source else None
        return None


def _cells(own: Computed) -> float:
    """What one row of a computed column counts as, against `_MOST_COMPUTED_CELLS`."""
    names, bars = [*map(variable, own.reads)], [variable(at) for at, _ in own.bars]
    return max(1 + bool(bars), computing_work(own.formula, names, bars) / _CELL_WORK)
