"""The points of a scene: a sheet, and the pick of its columns and rows. Edits are written to the sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import ErrorRule, InputError
from core.bases import MAX_WEIGHTS
from core.budget import charge
from core.error_rules import SIZED
from core.lazy import lazy
from core.numerics.arrays import Array, Flags, Indices
from core.samples import Sample
from ui.scene.columns import Columns
from ui.scene.pick import SOURCE, STACKED, Pick, is_typed
from ui.scene.sheet import MAX_GROUPS, MAX_NAME, Column, RowIds, Sheet, digest_of
from ui.text.cells import read_cell

MOST_DRAWN = 2000
"""With more points than this, charts draw a sample and points cannot be dragged."""
MOST_LEFT_OUT = 200
MEASURED = frozenset({"penguins", "co2", "anscombe"})
"""The built-in data sets that somebody measured or published."""


class Awaited(NamedTuple):
    """Points that an address refers to but does not hold."""

    fingerprint: str
    pick: Pick


@dataclass(frozen=True)
class Points(Columns):
    awaited: Awaited | None = None
    """Set while the rows are missing. The sheet is then empty."""

    def __post_init__(self) -> None:
        pick = self.pick
        if not 1 <= len(pick.x) <= MAX_WEIGHTS:
            raise InputError(f"Choose at least one column as x, and at most {MAX_WEIGHTS}.")
        super().__post_init__()
        if len({*pick.x, pick.y}) <= len(pick.x):
            raise InputError("No column can be an input twice, or both an input and y.")
        if len(pick.left_out) > MOST_LEFT_OUT:
            raise InputError(f"At most {MOST_LEFT_OUT} points can be left out. Remove or filter the others.")
        self._check_columns()

    def _check_columns(self) -> None:
        pick = self.pick
        charge(len(self) * (0.01 + 0.003 * len(pick.columns)))
        if self.rule and (pick.sigma is not None or pick.totals is not None):
            raise InputError("A rule for error bars does not go with a column of them, or with totals.")
        if self.rule and self.rule.form.factor is None and pick.x_sigma is not None:
            raise InputError("Weights have no size to set against errors in x. Give y error bars instead.")
        read = (at for own in pick.computed for at in own.reads)
        for at in (*pick.x, pick.sigma, pick.x_sigma, pick.totals, *read):
            if at is not None and self.column(at).labels:
                raise InputError(f"{self.column(at).name} holds text, and numbers or dates are needed.")
        for at in pick.columns:
            self.column(at).check_size()
        if pick.kept and not len(self.rows) and len(self.sheet) and not self.kept_labels:
            raise InputError("The filter leaves no rows. Keep at least one of its values.")
        _ = pick.x_range and self.outside  # Refuses a range that cannot be read.
        if len(self._class_codes) > 2:
            raise InputError(
                f"{self.names[-1]} has {len(self._class_codes)} values, and a y of text needs two. "
                "Filter the rows by it first, and keep two."
            )
        if len(self._group_values) > MAX_GROUPS:
            raise InputError(f"That makes {len(self._group_values):,} groups; the limit is {MAX_GROUPS}.")

    @classmethod
    def of(
        cls, table: ArrayLike, names: Sequence[str] = ("x", "y"), dates: Sequence[bool] = (), **source: Any
    ) -> "Points":
        """From rows of inputs and then y. `dates` marks the inputs, and `source` goes to the Sheet."""
        values = np.array(table, dtype=np.float64)
        if values.ndim != 2 or values.shape[1] != len(names) or not 2 <= len(names) <= MAX_WEIGHTS + 1:
            raise InputError(f"Points need a y and 1 to {MAX_WEIGHTS} inputs, each with a name.")
        if len(dates) not in (0, len(names) - 1):
            raise InputError("Each input must be marked as a date or not.")
        columns = (Column(name, values[:, at], any(dates[at : at + 1])) for at, name in enumerate(names))
        return cls(Sheet(tuple(columns), **source), Pick.plain(len(names)))

    @property
    def kept_labels(self) -> list[str]:
        labels = () if self.pick.filter is None else self.column(self.pick.filter).labels
        return [label for at, label in enumerate(labels) if at in self.pick.kept]

    @lazy
    def table(self) -> Array:
        """A row for each point: its inputs, then y. A blank cell is NaN, and a y of text is 0 or 1.

        A count out of a total is given as its share.
        """
        table = np.array([self.values(at) for at in (*self.pick.x, self.pick.y)]).T
        if self.classes:
            known = ~np.isnan(table[:, -1])
            table[known, -1] = np.searchsorted(self._class_codes, table[known, -1])
        if (totals := self.totals) is not None:
            table[:, -1] /= np.where(totals > 0, totals, 1)  # The fit refuses any other total.
        table.flags.writeable = False
        return table

    @lazy
    def names(self) -> tuple[str, ...]:
        *inputs, y = (self.column(at).name for at in (*self.pick.x, self.pick.y))
        return *inputs, y if self.pick.totals is None else f"{y} / {self.column(self.pick.totals).name}"

    @lazy
    def dates(self) -> tuple[bool, ...]:
        """For each input, whether it counts days since 1970-01-01."""
        return tuple(self.column(at).date for at in self.pick.x)

    @property
    def inputs(self) -> int:
        return len(self.pick.x)

    @property
    def preset(self) -> str | Sample | None:
        return self.sheet.preset

    @property
    def uploaded(self) -> bool:
        return self.sheet.uploaded

    @property
    def real(self) -> bool:
        """Whether these are measurements, which a stray click must not change."""
        return self.uploaded or self.preset in MEASURED

    @lazy
    def rule(self) -> ErrorRule | None:
        kind = self.pick.rule
        return ErrorRule(kind, read_cell(self.pick.rule_size) if kind in SIZED else 1.0) if kind else None

    @property
    def sigma(self) -> Array | None:
        return None if self.pick.sigma is None else self.values(self.pick.sigma)

    @property
    def x_sigma(self) -> Array | None:
        return None if self.pick.x_sigma is None else self.values(self.pick.x_sigma)

    def bars(self, rows: Indices) -> Array | None:
        """Those of y that are drawn. Weights have no size, and so none."""
        if self.rule and self.rule.form.factor:
            return self.rule.bars(self.table[rows, 0], self.table[rows, -1])
        return None if self.sigma is None else self.sigma[rows]

    @property
    def totals(self) -> Array | None:
        return None if self.pick.totals is None else self.values(self.pick.totals)

    def _distinct(self, at: int) -> Array:
        values = self.values(at)
        return np.unique(values[~np.isnan(values)])

    @lazy
    def _class_codes(self) -> Array:
        labels = self.column(self.pick.y).labels
        if len(labels) <= 2:
            return np.arange(float(len(labels)))
        if self.pick.filter == self.pick.y and self.pick.kept:
            return np.unique(np.clip(np.array(self.pick.kept, dtype=np.float64), 0, len(labels) - 1))
        return self._distinct(self.pick.y)

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels that 0 and 1 stand for, if y is text."""
        return tuple(map(self.column(self.pick.y).text, self._class_codes))

    @lazy
    def _group_values(self) -> Array:
        return np.empty(0) if self.pick.group is None else self._distinct(self.pick.group)

    @lazy
    def group_names(self) -> tuple[str, ...]:
        at = self.pick.group
        return () if at is None else tuple(map(self.column(at).text, self._group_values))

    @lazy
    def groups(self) -> Indices | None:
        """Each point's place in `group_names`, or −1 for a blank."""
        if self.pick.group is None:
            return None
        values = self.values(self.pick.group)
        return np.where(np.isnan(values), -1, np.searchsorted(self._group_values, values))

    @lazy
    def blank(self) -> Flags:
        """Whether each point lacks a cell that the fit needs."""
        return np.asarray(np.any([np.isnan(self.values(at)) for at in self.pick.columns], axis=0))

    @lazy
    def blank_rows(self) -> Indices:
        return np.flatnonzero(self.blank)

    @lazy
    def left_out(self) -> Flags:
        return np.isin(self.rows, self.pick.left_out)

    @lazy
    def usable(self) -> Indices:
        """The points that a fit may use."""
        return self._all_but(self.blank | self.left_out | self.outside)

    @lazy
    def inside(self) -> Indices:
        """The complete points within the range of x, whether or not they are left out."""
        return self._all_but(self.blank | self.outside)

    def _all_but(self, unwanted: Flags) -> Indices:
        """Where that is every row, a large sheet's numbers are shared."""
        is_whole = len(unwanted) == len(self.sheet) and not unwanted.any()
        return self.sheet.every_row if is_whole else np.flatnonzero(~unwanted)

    @lazy
    def fingerprint(self) -> str:
        """A hash of the complete rows, by which an address without them recognizes the same table."""
        if self.awaited:
            return self.awaited.fingerprint
        complete = self.table[~self.blank] if len(self.blank_rows) else self.table
        return digest_of((self.names, self.dates), np.ascontiguousarray(complete.T, dtype="<f8").tobytes())

    def picked(self, **changes: Any) -> "Points":
        return Points(self.sheet, replace(self.pick, **changes))

    def with_cells(
        self,
        row: int,
        column: int,
        cells: Sequence[Sequence[float]],
        new_rows: Mapping[int, float] | None = None,
    ) -> "Points":
        """A block written from (row, column) on, across `pick.listed`. The sheet grows to take it.

        `new_rows` has the values that added rows get in the sheet's other columns.
        """
        pick, width = self.pick, max(map(len, cells), default=0)
        if not (0 <= row <= len(self) and column >= 0):
            raise InputError("That cell is no longer in the table.")
        if column + width > len(pick.listed):
            raise InputError(f"That is {width} columns, and there is room for {len(pick.listed) - column}.")
        added, filler = max(row + len(cells) - len(self), 0), dict(new_rows or {})
        if pick.filter is not None and (pick.kept or (pick.keep and len(self))):
            filler[pick.filter] = pick.kept[0] if pick.kept else self.values(pick.filter)[-1]
        appended = (len(self.sheet) + np.arange(added)) * pick.width + int(filler.get(SOURCE, 0))
        written = pick.listed[column : column + width]
        changed = {
            at: np.append(old.values, np.full(added, filler.get(at, np.nan)))
            for at, old in enumerate(self.sheet.columns)
            if added or at in written or (STACKED in written and at in pick.stacked)
        }
        for cell, values in zip(np.append(self.rows[row : row + len(cells)], appended), cells, strict=True):
            sheet_row, source = divmod(cell, pick.width)
            for at, value in zip(written, values, strict=False):
                if is_typed(at):
                    own = changed[pick.stacked[source] if at == STACKED else at]
                    own[sheet_row] = self._class_code(value) if at == pick.y else value
        columns = [
            replace(old, values=changed[at]) if at in changed else old
            for at, old in enumerate(self.sheet.columns)
        ]
        return Points(self.sheet.edited(columns), pick)

    def _class_code(self, y: float) -> float:
        if not self.classes or np.isnan(y):
            return y
        return float(self._class_codes[-1 if y >= 0.5 else 0])

    def with_point(self, row: int, at: Sequence[float]) -> "Points":
        """A point moved or, one past the last, added with its nearest neighbour's other cells."""
        inherited = {}
        if row == len(self) and len(self.usable) and at:
            nearest = self.usable[np.abs(self.table[self.usable, 0] - at[0]).argmin()]
            inherited = {c: float(self.values(c)[nearest]) for c in self.pick.listed[self.inputs + 1 :]}
        if self.pick.totals is not None and len(at) == self.inputs + 1 and 0 <= row <= len(self):
            totals = np.append(self.values(self.pick.totals), inherited.setdefault(self.pick.totals, 1.0))
            at = (*at[:-1], float(np.round(at[-1] * totals[row])))
        return self.with_cells(row, 0, [at], inherited)

    def with_names(self, column: int, names: Sequence[str]) -> "Points":
        """The columns from `column` on, renamed."""
        renamed = dict(zip(self.pick.listed[column:], names, strict=False))
        columns = [
            replace(old, name=renamed[at][:MAX_NAME]) if at in renamed else old
            for at, old in enumerate(self.sheet.columns)
        ]
        return Points(self.sheet.edited(columns), self.pick)

    def without(self, row: int) -> "Points":
        """A replicate leaves a blank cell, unless it is the last in its row."""
        if not 0 <= row < len(self):
            return self
        if len(gone := self.gone_with(row)):
            return self._without(gone, self.sheet.ids.replaced(int(self.sheet_rows[row])))
        blanked = self.with_cells(row, self.pick.listed.index(STACKED), [[np.nan]])
        return blanked.picked(left_out=tuple(at for at in self.pick.left_out if at != self.rows[row]))

    def gone_with(self, row: int | None) -> Indices:
        """The rows that are no longer counted once this point is removed or, for None, all of them."""
        own, width = self.sheet_rows if row is None else self.sheet_rows[row : row + 1], self.pick.width
        if row is not None and width > 1 and (self.sheet_rows == own).sum() > 1:
            return own[:0]
        return np.ravel(np.unique(own)[:, None] * width + np.arange(width))

    def cleared(self) -> "Points":
        """Without any point. Rows that a filter hides stay in the sheet."""
        return self._without(self.gone_with(None))

    def _without(self, gone: Indices, ids: RowIds | None = None) -> "Points":
        rows = gone[:: self.pick.width] // self.pick.width
        columns = [replace(old, values=np.delete(old.values, rows)) for old in self.sheet.columns]
        pick = replace(self.pick, left_out=after_removing(self.pick.left_out, gone))
        return Points(self.sheet.edited(columns, ids), pick)

    def with_id(self, row: int, new: int) -> "Points":
        sheet_row, source = divmod(int(self.rows[row]), self.pick.width)
        ids = self.sheet.ids.replaced(sheet_row, self.sheet_id(new, source))
        return replace(self, sheet=replace(self.sheet, inherited_ids=ids))


def after_removing(rows: tuple[int, ...], gone: Indices) -> tuple[int, ...]:
    """The same rows of a sheet, once the sorted rows `gone` are no longer in it."""
    stay = np.setdiff1d(np.array(rows, dtype=np.intp), gone)
    return tuple((stay - np.searchsorted(gone, stay)).tolist())


def sampled(sample: Sample) -> Points:
    return Points.of(np.column_stack(sample.points()), preset=sample)


NO_POINTS = Points.of(np.empty((0, 2)))


def awaiting(awaited: Awaited) -> Points:
    return replace(NO_POINTS, awaited=awaited)


def found_in(sheet: Sheet, awaited: Awaited) -> Points | None:
    try:
        points = Points(sheet, awaited.pick)
    except InputError:
        return None
    return points if points.fingerprint == awaited.fingerprint else None
