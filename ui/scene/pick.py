"""The pick of a sheet's columns and rows. A column that is worked out from others has a negative place."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from core.lazy import lazy

ROW_NUMBER = -1
"""Counts the sheet's rows from 1."""
STACKED = -2
"""Several y columns as one, so that each of their cells is a point."""
SOURCE = -3
"""Which of the stacked columns a point is from."""
FAMILY = -4
"""Which set of replicates it is from, where the stacked columns' names make several."""
_FIRST_COMPUTED = -10
"""From here down come each computed column and its error bars."""
MAX_COMPUTED = 12
MAX_STACKED = 384

_VARIABLE = re.compile(r"\bc(_?)(\d+)\b")


def variable(at: int) -> str:
    """What a stored formula calls a column, so that no renaming can break it."""
    return f"c{at}".replace("-", "_")


def _place(found: re.Match[str]) -> int:
    return -int(found[2]) if found[1] else int(found[2])


class Computed(NamedTuple):
    name: str
    formula: str
    """In the `variable` of each column that it reads."""
    bars: tuple[tuple[int, int], ...] = ()
    """Those of them that have error bars, each with the column that holds these."""
    typed: str = ""
    """The formula as it was typed, if that is not its name."""

    @property
    def reads(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(map(_place, _VARIABLE.finditer(self.formula))))

    def moved(self, place: Callable[[int], int]) -> "Computed":
        formula = _VARIABLE.sub(lambda found: variable(place(_place(found))), self.formula)
        return self._replace(formula=formula, bars=tuple((place(at), place(bar)) for at, bar in self.bars))


@dataclass(frozen=True)
class Pick:
    """Columns and rows, by their places in the sheet."""

    x: tuple[int, ...] = (0,)
    y: int = 1
    sigma: int | None = None
    group: int | None = None
    filter: int | None = None
    kept: tuple[int, ...] = ()
    """The labels of the text column `filter` whose rows are used. Empty for all rows."""
    left_out: tuple[int, ...] = ()
    """Rows that are drawn but not fitted."""
    x_sigma: int | None = None
    """The error bars of the first input."""
    totals: int | None = None
    """What y is a count out of."""
    keep: str = ""
    """The numbers or dates of the column `filter` whose rows are used, as typed."""
    x_range: str = ""
    """The values of x that are fitted, as typed. Other points are drawn faintly."""
    range_of: int | None = None
    """The input that the range was set for, so that a pinned fit of other inputs has the same rows."""
    stacked: tuple[int, ...] = ()
    """The columns that make up STACKED."""
    computed: tuple[Computed, ...] = ()
    rule: str = ""
    """What the error bars of y follow, where no column holds them: one of `core.error_rules.RULES`."""
    rule_size: str = ""
    """Of a constant or a percentage."""

    ROLES: ClassVar = ("sigma", "group", "filter", "x_sigma", "totals", "range_of")
    """The fields that hold the place of one column, or None."""

    @classmethod
    def plain(cls, columns: int) -> "Pick":
        """The last column against all the others."""
        return cls(tuple(range(columns - 1)), columns - 1)

    @property
    def columns(self) -> tuple[int, ...]:
        """Those that a point is made of: its inputs, y, and any uncertainty, group and total."""
        more = self.sigma, self.x_sigma, self.group, self.totals
        return (*self.x, self.y, *(at for at in more if at is not None))

    @property
    def places(self) -> tuple[int, ...]:
        """Every column that has a role."""
        return (*self.x, self.y, *(at for role in self.ROLES if (at := getattr(self, role)) is not None))

    @lazy
    def listed(self) -> tuple[int, ...]:
        """Those in the table of points: the `columns`, what they are computed from, and which is stacked."""
        more = sources(self.columns, self.computed)[len(set(self.columns)) :]
        return (*self.columns, *more, *([SOURCE] if self.width > 1 and self.group != SOURCE else []))

    @lazy
    def width(self) -> int:
        """The points in each row of the sheet."""
        return len(self.stacked) if STACKED in sources((*self.x, self.y), self.computed) else 1

    @property
    def ranged(self) -> int:
        return self.x[0] if self.range_of is None else self.range_of

    @property
    def bars(self) -> dict[int, int | None]:
        """For each column whose error bars are known, the column that holds them."""
        carried = [
            (computed_place(at), computed_place(at) - 1) for at, own in enumerate(self.computed) if own.bars
        ]
        known = [*(pair for own in self.computed for pair in own.bars), *carried]
        return dict(known) | {self.x[0]: self.x_sigma, self.y: self.sigma}

    def moved(self, place: Callable[[int], int]) -> "Pick":
        """For columns that have these new places."""
        roles: dict[str, Any] = {r: place(at) for r in self.ROLES if (at := getattr(self, r)) is not None}
        x, stacked = (tuple(map(place, places)) for places in (self.x, self.stacked))
        computed = tuple(each.moved(place) for each in self.computed)
        return replace(self, x=x, y=place(self.y), stacked=stacked, computed=computed, **roles)


def is_typed(at: int) -> bool:
    """Whether a value can be written to this column."""
    return at >= 0 or at == STACKED


def computed_place(index: int) -> int:
    """Its error bars are one place lower."""
    return _FIRST_COMPUTED - 2 * index


def computed_index(at: int) -> int | None:
    """Of the computed column whose values or error bars are at this place."""
    return (_FIRST_COMPUTED - at) // 2 if at <= _FIRST_COMPUTED else None


def is_carried(at: int) -> bool:
    """Whether this place holds a computed column's error bars."""
    return at < _FIRST_COMPUTED and at % 2 == 1


def sources(places: Iterable[int], computed: Sequence[Computed]) -> tuple[int, ...]:
    """These places, and then all that they are computed from."""
    found = list(dict.fromkeys(places))
    for at in found:
        if (index := computed_index(at)) is not None and index < len(computed):
            own = computed[index]
            more = (*own.reads, *(bar for _, bar in own.bars))
            found += [each for each in dict.fromkeys(more) if each not in found]
    return tuple(found)
