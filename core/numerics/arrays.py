"""Array types, and the checks that turn a caller's numbers into them."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..budget import charge
from ..errors import InputError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Progress = Callable[[float], None]
"""Called now and then with the share of the work that is done. It may raise to stop the work."""

EPS = float(np.finfo(np.float64).eps)
LARGEST = 1e100
"""Squares of such numbers, summed over many rows, still fit a double."""
OVERFLOW = 1e290
"""A loss or a weight this large counts as undefined: a little more arithmetic would make it infinite."""
BLOCK_ROWS = 4096
"""Rows handled at a time: enough to hide Python's overhead, few enough to stay in the cache."""


def no_progress(_: float) -> None:
    pass


def numbers(values: ArrayLike, name: str) -> Array:
    """`values` as finite floats that the caller can no longer change."""
    is_time = False
    try:
        given = np.asarray(values)
        if np.ma.is_masked(values):
            given = np.where(np.ma.getmask(values), np.nan, given)
        is_time = given.dtype.kind in "mM" or isinstance(next(given.flat, None), date | timedelta)
        if is_time or given.dtype.kind == "c":
            raise TypeError
        array = given.astype(np.float64, copy=given.flags.writeable)
    except (TypeError, ValueError, OverflowError):
        how = "so count its dates or times in a unit, such as days" if is_time else "in rows of equal length"
        raise InputError(f"{name} must hold only numbers, {how}.") from None
    flat = array.ravel(order="K")
    with np.errstate(all="ignore"):
        if not flat @ flat <= LARGEST**2:  # One fast pass clears all ordinary data.
            _name_bad_value(np.atleast_1d(array), name)
    array.flags.writeable = False
    return array


def _name_bad_value(array: Array, name: str) -> None:
    bad = np.argwhere(~(np.abs(array) <= LARGEST))
    if len(bad):
        value = array[tuple(bad[0])]
        fault = f"is larger than {LARGEST:g}" if np.isfinite(value) else "is missing or infinite"
        raise InputError(f"Row {bad[0][0] + 1} of {name} {fault}.")


def points(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Inputs as (rows, inputs) and targets as (rows,)."""
    inputs, targets = numbers(x, "x"), numbers(y, "y")
    if inputs.ndim == 1:
        inputs = inputs[:, None]
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    if inputs.ndim != 2 or targets.ndim != 1:
        raise InputError("x must be a list or a table of numbers, and y a list of numbers.")
    if len(inputs) != len(targets):
        raise InputError(f"x has {len(inputs)} rows but y has {len(targets)}.")
    if not inputs.size:
        raise InputError("There are no points to fit.")
    return inputs, targets


def new_inputs(x: ArrayLike, inputs: int) -> tuple[Array, tuple[int, ...]]:
    """Places to predict at as (rows, inputs), and the shape that the predictions should have."""
    array = numbers(x, "x")
    if inputs == 1 and array.ndim <= 1:
        return array.reshape(-1, 1), array.shape
    if array.ndim not in (1, 2) or array.shape[-1] != inputs:
        raise InputError(f"Each point needs {inputs} x value{'s' if inputs > 1 else ''}, as in the fit.")
    return array.reshape(-1, inputs), array.shape[:-1]


def blocks(count: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


def finite(values: Array) -> Array:
    """`values` with 0 in place of whatever is not a finite number."""
    return np.where(np.isfinite(values), values, 0)


def triangle_of(matrix: Array) -> Array:
    """The R of a QR factorization."""
    charge(20 + (work := matrix.size * (0.008 + matrix.shape[-1] / 4000)))
    triangle = np.asarray(np.linalg.qr(matrix, mode="r"))
    if work > 200 and np.any(triangle[np.abs(triangle) < 1e-150]):  # Their squares underflow, which is slow.
        charge(5 * work)
    return triangle


def length(vectors: Array, axis: int = -1) -> Array:
    """Euclidean length that neither overflows nor underflows."""
    if (size := np.size(vectors)) > 4 * BLOCK_ROWS:  # Squares are twenty times as quick, where they will do.
        charge(size / 500)
        with np.errstate(all="ignore"):
            along = np.moveaxis(vectors, axis, -1)
            roots: Array = np.sqrt(np.vecdot(along, along))
        if roots.min() > 1 / LARGEST and roots.max() < LARGEST:
            return roots
    charge(3 + size / 40)
    lengths: Array = np.hypot.reduce(vectors, axis=axis, initial=0.0)
    return lengths


def column_lengths(matrix: Array) -> Array:
    """To divide by: 1 for a column of zeros."""
    lengths = length(matrix, axis=0)
    return np.where(lengths > 0, lengths, 1)


def grid_of(box: Array, side: int) -> Array:
    """Points over a box of (low, high) rows. With two weights, rows of the grid follow the second."""
    return np.stack(np.meshgrid(*(np.linspace(low, high, side) for low, high in box)), axis=-1)


def distinct_rows(x: Array) -> Indices:
    """Each row's place among the distinct rows, in sorted order."""
    places = np.zeros(len(x), dtype=np.intp)
    for at, column in enumerate(x.T):
        charge(20 + len(x) / 10)
        codes = _ranks(column)
        levels = int(codes.max(initial=-1)) + 1
        places = _ranks(places * levels + codes) if at else codes
        if levels == len(x):  # No further column can change the order.
            break
    return places


def _ranks(values: NDArray[Any]) -> Indices:
    """The inverse that `np.unique` gives, in half the memory."""
    order, rises = np.argsort(values), np.zeros(len(values), np.bool_)
    rises[1:] = np.diff(values[order]) != 0
    ranks = np.empty(len(values), np.intp)
    ranks[order] = np.cumsum(rises)
    return ranks


def is_dilution_series(doses: Array) -> bool:
    """Whether they rise or fall by a steady factor, or in round steps as 1, 3, 10 do. One may be a blank."""
    doses = doses[doses != 0]
    if not (4 <= len(doses) <= 48 and doses.min() > 0):
        return False
    steps = np.diff(np.log(doses)) * np.sign(doses[-1] - doses[0])
    is_round = all(float(f"{dose:.2g}") == dose and f"{dose:.1e}"[2] in "05" for dose in doses.tolist())
    return bool(steps.min() > 0.4 and np.ptp(steps) <= (1.5 if is_round else 0.1) * steps.min())
