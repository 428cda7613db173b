"""Which rows of a scene's points are fitted, tested and drawn."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core import ErrorRule, InputError
from core.budget import charge
from core.data import Data, Groups
from core.lazy import lazy
from core.numerics.arrays import Array, Indices
from core.validation import split_rows
from ui.scene.points import MOST_DRAWN, Points
from ui.text.writing import row_numbers

_GROUPS_EFFORT = 2
"""All the groups together get the work of this many fits."""


@dataclass(frozen=True, eq=False)
class Split:
    """The complete rows of a table, split for training and testing."""

    points: Points
    train: Indices
    test: Indices
    log_y: bool = False
    """Whether what is fitted is ln y."""
    grouped: bool = False
    """Whether one fit tells the groups apart."""
    effort: float = 1.0
    """The share of the usual work that a search on these rows may take."""
    rule: ErrorRule | None = None
    """That of the points, if the model can follow it."""
    x_errors: bool = False
    """Whether the fit takes account of errors in x."""
    of_all: int = 0
    """If these are one group's rows, how many are fitted in all the groups."""

    @property
    def all_fitted(self) -> int:
        return self.of_all or len(self.train)

    def data(self, rows: Indices) -> Data:
        """These rows, as they are fitted."""
        points, groups = self.points, None
        charge(100 + len(rows) * len(points.pick.columns) / 40)
        chosen = points.table if len(rows) == len(points) else points.table[rows]
        chosen.flags.writeable = False  # Which spares the core a copy.
        if (codes := self.groups(rows)) is not None and points.pick.group is not None:
            groups = Groups(codes, points.group_names, points.column(points.pick.group).name)
        sigma = self.rule if points.sigma is None else points.sigma[rows]
        x_sigma = points.x_sigma[rows] if self.x_errors and points.x_sigma is not None else None
        totals = None if points.totals is None else points.totals[rows]
        y = chosen[:, -1] if totals is None else points.values(points.pick.y)[rows]
        data = Data.of(
            chosen[:, :-1], y, points.names[:-1], sigma=sigma, x_sigma=x_sigma, totals=totals, groups=groups
        )
        return data.in_logarithms() if self.log_y else data

    @property
    def y_name(self) -> str:
        """Of what is fitted."""
        return f"ln({self.points.names[-1]})" if self.log_y else self.points.names[-1]

    def groups(self, rows: Indices) -> Indices | None:
        """Each row's group, if the fit is to tell them apart."""
        return self.points.groups[rows] if self.grouped and self.points.groups is not None else None

    def inputs(self, rows: Indices) -> Array:
        """As the model takes them, which may be with each row's group."""
        x, groups = self.points.table[rows, :-1], self.groups(rows)
        return x if groups is None else np.column_stack([x, groups])

    def of_group(self, group: int) -> "Split":
        charge(len(self.points) / 150)
        member = np.asarray(self.points.groups) == group
        train, test = self.train[member[self.train]], self.test[member[self.test]]
        effort = min(_GROUPS_EFFORT / len(self.points.group_names), 1)
        return replace(self, train=train, test=test, effort=effort, of_all=len(self.train))

    def holds_the_same(self, other: "Split") -> bool:
        """Whether these and the `other` rows fit and test alike, whatever else is in their tables."""

        def contents(rows: Split) -> list[Any]:
            used, points = np.append(rows.train, rows.test), rows.points
            return [
                rows.log_y,
                points.names,
                rows.train,
                used,
                *(points.values(at)[used] for at in points.pick.columns),
            ]

        return all(map(np.array_equal, contents(self), contents(other)))

    @lazy
    def without_logarithm(self) -> Indices:
        """The rows that a fit to ln y cannot use."""
        usable = self.points.usable
        return usable[self.points.table[usable, -1] <= 0] if self.log_y else usable[:0]

    def training(self) -> Data:
        """The rows to fit. Raises InputError if there are none."""
        if self.points.awaited:
            raise InputError(
                "This address does not hold its points: they were kept out of it for privacy or length. "
                "Upload the same file, or ask for a link with the data or a scene file."
            )
        if not len(self.train) and len(self.without_logarithm):
            raise InputError("A fit to ln y needs a y above zero, and there is none. Turn off “Fit to ln y”.")
        if not len(self.points.inside) and self.points.outside.any():
            raise InputError("No point lies in the range of x. Widen it, or clear it.")
        if not len(self.train) and self.points.left_out.any():
            raise InputError("Every point is left out. Put some back.")
        if not len(self.train):
            raise InputError(
                "There are no points yet. Click the chart to add some, type them in, or upload a file."
            )
        self._check_positive(self.points.pick.sigma, "An error bar", "Error bars")
        self._check_positive(self.points.pick.totals, "A total", "Totals")
        if self.x_errors:  # Beside an error in y, an x may be exact.
            has_y_bars = bool(self.rule) or self.points.sigma is not None
            self._check_positive(self.points.pick.x_sigma, "An error bar", "x error bars", has_y_bars)
        return self.data(self.train)

    def _check_positive(self, at: int | None, what: str, control: str, or_zero: bool = False) -> None:
        """Here, where a row still has the number that the table gives it."""
        if at is None:
            return
        points, used = self.points, np.append(self.train, self.test)
        is_faulty = np.less if or_zero else np.less_equal
        if len(faulty := np.sort(used[is_faulty(points.values(at)[used], 0)])):
            raise InputError(
                f"{what} must be above 0, and “{points.column(at).name}” is not in "
                f"{row_numbers(points.rows[faulty])}. Mend that or leave it out under Points, "
                f"or set {control} to None."
            )

    @lazy
    def shown(self) -> Indices:
        """The rows that charts draw: all of them, or a fixed random sample with any that were left out."""
        every = np.flatnonzero(~self.points.blank)
        if len(every) <= MOST_DRAWN:
            return every
        inside, rng = self.points.inside, np.random.default_rng(0)
        # However narrow a range of x is, it gets up to half of the sample.
        count = min(len(inside), max(MOST_DRAWN // 2, MOST_DRAWN * len(inside) // len(every)))
        sample = rng.choice(inside, count, replace=False)
        if count < MOST_DRAWN:
            outside = every[self.points.outside[every]]
            sample = np.append(sample, rng.choice(outside, min(MOST_DRAWN - count, len(outside)), False))
        return np.union1d(sample, every[self.points.left_out[every]])

    @lazy
    def in_range(self) -> Indices:
        """Those of them that lie within the range of x."""
        return self.shown[~self.points.outside[self.shown]]

    @lazy
    def drawn(self) -> Indices:
        """Those of them that are fitted or tested."""
        rows = self.in_range
        used = ~self.points.left_out[rows]
        return rows[used & (self.points.table[rows, -1] > 0)] if self.log_y else rows[used]


def split(points: Points, test_share: float, seed: int, log_y: bool = False, grouped: bool = False) -> Split:
    usable = points.usable
    if log_y:
        usable = usable[points.table[usable, -1] > 0]
    if not (test_share and len(usable)):
        return Split(points, usable, usable[:0], log_y, grouped)
    train, test = split_rows(len(usable), test_share, seed)
    return Split(points, usable[train], usable[test], log_y, grouped)
