"""The rows that a model is fitted to, with all that is known about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .error_rules import ErrorRule, smallest_size
from .errors import InputError
from .formula import plain_names
from .lazy import lazy
from .numerics.arrays import LARGEST, Array, Indices, distinct_rows, numbers, points

MOST_GROUPS = 64


@dataclass(frozen=True, eq=False)
class Groups:
    """Which group each row is in."""

    codes: Indices
    """Each row's place in `labels`."""
    labels: tuple[object, ...]
    name: str = "group"

    @classmethod
    def of(cls, groups: "Groups | ArrayLike") -> "Groups":
        """From a number or a text for each row. The groups are put in sorted order."""
        if isinstance(groups, Groups):
            return groups
        try:
            given = np.asarray(groups)
            labels, codes = np.unique(given, return_inverse=True)
            usable = given.ndim == 1 and all(label is not None and label == label for label in labels)
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise InputError("groups must hold a number, or else a text, for each row, with none missing.")
        if len(labels) > MOST_GROUPS:
            raise InputError(f"There are {len(labels):,} groups; the limit is {MOST_GROUPS}.")
        return cls(codes, tuple(labels.tolist()))


@dataclass(frozen=True, eq=False)
class Data:
    """`of` checks a caller's arrays. `data[rows]` takes some rows, with everything that belongs to them."""

    x: Array
    """Shape (rows, inputs). With groups, one more column holds each row's place in `group_labels`."""
    y: Array
    """As it is fitted: 0 or 1 for `classes`, a share of `totals`, or a logarithm if `logged`."""
    names: tuple[str, ...]
    """One for each column of x."""
    sigma: Array | None = None
    """Each row's error bar."""
    absolute: bool = False
    """Whether `sigma` is the noise's true size, and not only in proportion to it."""
    totals: Array | None = None
    """The trials, or the exposure, behind each row's count."""
    group_labels: tuple[object, ...] = ()
    classes: tuple[object, ...] = ()
    """The values that a y of 0 and of 1 stand for."""
    logged: bool = False
    x_sigma: Array | None = None
    """The error bars of the first input."""
    rule: ErrorRule | None = None
    """What `sigma` comes from, if it was not given row by row."""
    titles: tuple[object, object] = (None, None)
    """The names that a single x and y came with, as a pandas Series does. They are for a chart's axes."""

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        names: Sequence[str] | None = None,
        *,
        sigma: ArrayLike | ErrorRule | None = None,
        x_sigma: ArrayLike | None = None,
        absolute: bool = False,
        totals: ArrayLike | None = None,
        groups: Groups | ArrayLike | None = None,
        classes: bool = False,
    ) -> "Data":
        """With `classes`, y may be text."""
        titles = getattr(x, "name", None), getattr(y, "name", None)
        y, texts = _numbered(y) if classes else (y, ())
        x, y = points(x, y)
        rows, inputs = x.shape
        if names is None:
            names = plain_names(inputs)
        names = (names,) if isinstance(names, str) else tuple(map(str, names))
        if len(names) != inputs:
            raise InputError(f"There are {inputs} inputs but {len(names)} names.")
        if sigma is not None and totals is not None:
            raise InputError("Totals already say how sure each row is, so they do not go with error bars.")
        rule, across = sigma if isinstance(sigma, ErrorRule) else None, None
        if isinstance(sigma, ErrorRule):  # A first guess, until there is a curve.
            if sigma.form.along == "x" and not x[:, 0].all():
                raise InputError(
                    f"{sigma.form.name} are infinite at x = 0. Leave that row out, or weight by y."
                )
            sigma = sigma.bars(x[:, 0], y, smallest_size(y))
        bars = None if sigma is None else error_bars(sigma, rows)
        if x_sigma is not None:  # Beside an error in y, an x may be exact.
            across = _positive(x_sigma, rows, "x_sigma", "An error bar", or_zero=bars is not None)
        counts = None if totals is None else _positive(totals, rows, "totals", "A total")
        labels: tuple[object, ...] = ()
        if groups is not None:
            groups = Groups.of(groups)
            if len(groups.codes) != rows:
                raise InputError(f"x has {rows} rows but groups has {len(groups.codes)}.")
            x, names, labels = np.column_stack([x, groups.codes]), (*names, groups.name), groups.labels
        y = y if counts is None else y / counts
        return cls(x, y, names, bars, bool(absolute), counts, labels, texts, False, across, rule, titles)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Indices) -> "Data":
        taken: dict[str, Any] = {name: values[rows] for name, values in self.columns.items()}
        return replace(self, **taken)

    @property
    def columns(self) -> dict[str, Array]:
        """The fields that have an entry for each row."""
        return {name: each for name in _PER_ROW if (each := getattr(self, name)) is not None}

    def with_y(self, y: Array) -> "Data":
        return replace(self, y=y)

    def in_logarithms(self) -> "Data":
        """For a fit to ln y, whose error bar is σ / y."""
        sigma = None if self.sigma is None else self.sigma / self.y
        return replace(self, y=np.log(self.y), sigma=sigma, logged=True)

    @np.errstate(over="ignore")
    def as_measured(self, fitted: Array) -> Array:
        """From values like `y` to the user's units."""
        return np.exp(fitted) if self.logged else fitted

    @np.errstate(all="ignore")
    def as_fitted(self, y: Array, sigma: Array | float = np.nan) -> tuple[Array, Array]:
        """The reverse, with their error bars. A y that has no logarithm lies far below every curve."""
        return (np.where(y > 0, np.log(y), -1e99), sigma / y) if self.logged else (y, np.asarray(sigma))

    @property
    def has_bars(self) -> bool:
        return self.sigma is not None or self.x_sigma is not None

    def bars_by_rule(self, x: Array, fitted: Array) -> Array:
        """Those of rows at which the curve has these values."""
        assert self.rule is not None
        y, least = self.as_measured(fitted), smallest_size(self.as_measured(self.y)) / 1000
        return self.as_fitted(y, self.rule.bars(x[:, 0], y, least))[1]

    @property
    def input_names(self) -> tuple[str, ...]:
        """Without that of the groups."""
        return self.names[:-1] if self.group_labels else self.names

    @lazy
    def root_weights(self) -> Array | None:
        """1/σ or √total, scaled so that the squares average 1. Equal error bars then change nothing."""
        if self.totals is not None:
            return np.sqrt(self.totals / self.mean_total)
        return None if self.sigma is None else _root_weights_of(self.sigma)

    @property
    def weights(self) -> Array:
        """Each row's, with a mean of 1."""
        return self.weighted(np.ones(len(self))) ** 2

    @lazy
    def unit(self) -> float:
        """The error bar of a row whose weight is 1."""
        roots = self.root_weights
        return 1.0 if self.sigma is None or roots is None else float(self.sigma[0] * roots[0])

    @lazy
    def mean_total(self) -> float:
        """How many observations a row of weight 1 stands for."""
        return 1.0 if self.totals is None else float(self.totals.mean())

    @lazy
    def replicate_sets(self) -> Indices:
        """A number from 0 up that rows share if their inputs and their group are the same."""
        return np.arange(len(self)) if np.diff(np.sort(self.x[:, 0])).all() else distinct_rows(self.x)

    def weighted(self, values: Array) -> Array:
        """Each row's value times its root weight."""
        return values if self.root_weights is None else values * self.root_weights


_PER_ROW = ("x", "y", "sigma", "x_sigma", "totals")


def error_bars(sigma: ArrayLike, rows: int) -> Array:
    return _positive(sigma, rows, "sigma", "An error bar")


def _root_weights_of(sigma: Array) -> Array:
    """1/σ over its root mean square."""
    roots: Array = sigma.min() / sigma
    return roots / float(np.sqrt(np.mean(roots**2)))


def _numbered(y: ArrayLike) -> tuple[ArrayLike, tuple[object, ...]]:
    """A y of text as each row's place among its sorted values, and those values. Numbers stay as they are."""
    given = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if given.dtype.kind not in "OU" or not all(isinstance(value, str) for value in given.flat):
        return y, ()
    texts, places = np.unique(given.astype(str), return_inverse=True)
    return places.reshape(given.shape), tuple(texts.tolist())


def _positive(given: ArrayLike, rows: int, name: str, each: str, or_zero: bool = False) -> Array:
    """A caller's number for each row, or one for all, checked."""
    values = numbers(given, name)
    values = np.full(rows, values) if values.ndim == 0 else values
    if values.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has {rows} rows, so {name} needs {rows} numbers, or just one.")
    values = values.reshape(rows)
    if (faulty := values < (0 if or_zero else 1 / LARGEST)).any():
        row = int(faulty.argmax())
        raise InputError(
            f"Row {row + 1} of {name} is {values[row]:g}. {each} must be above 0, and at least 1e-100."
        )
    return values
