"""The least-squares coefficients to the last digit: refined in double precision pairs, converted exactly."""

import numpy as np

from ..bases import Linear, Polynomial, Terms
from ..errors import InputError
from ..numerics.arrays import BLOCK_ROWS, EPS, Array, Flags, blocks, length
from ..numerics.extended import Dyadic, Pair, exact_sum, multiply, pair_sum, two_sum
from .design import Design
from .reduction import condition_of

TOO_LARGE = "In these units the coefficients are too large for a computer's numbers."
_MOST_PASSES = 4


def exact_fit(design: Design) -> tuple[Array, Array, float]:
    """Coefficients in the user's units, working weights and the squared error."""
    if design.rank < design.size:
        working = design.least_squares
        return _to_user(design, (working, 0 * working)), working, design.squared_error(working)
    triangle = design.triangle
    weights = two_sum(triangle.guess, design.correction)
    weights = _add(weights, triangle.level * np.eye(design.size)[0])
    coefficients, squared_error = _to_user(design, weights), triangle.rest**2
    if _needs_refining(design, coefficients):
        sliced = _slices_will_do(design, weights[0], coefficients)
        weights, squared_error = _refine(design, weights, sliced)
        coefficients = _to_user(design, weights)
        # What is left of a true zero lies below even the pairs' precision.
        grain = 1e-21 if sliced else 1e-27
        coefficients[np.abs(coefficients) < grain * _spread_to_user(design, weights[0])] = 0
        if squared_error**0.5 < 1000 * grain * design.total:
            squared_error = 0.0
    return coefficients, weights[0], squared_error


def _add(weights: Pair, change: Array) -> Pair:
    high, low = two_sum(weights[0], change)
    return two_sum(high, low + weights[1])


def _to_user(design: Design, weights: Pair) -> Array:
    exact = [exact_sum([Dyadic.of(high), Dyadic.of(low)]) for high, low in zip(*weights, strict=True)]
    terms: list[list[Dyadic]] = [[] for _ in exact]
    for (row, column), entry in design.features.exact_to_user.items():
        terms[row].append(entry.times(exact[column]))
    coefficients = np.array([exact_sum(each).rounded() for each in terms])
    if not np.isfinite(coefficients).all():
        raise InputError(TOO_LARGE)
    return coefficients


def _spread_to_user(design: Design, working: Array) -> Array:
    """How far each coefficient could move if any working weight moved as far as the largest of `working`."""
    return np.asarray(np.abs(design.features.to_user).sum(axis=1) * np.abs(working).max())


def _reach(design: Design) -> Array:
    """How far each coefficient can move when y moves by a length of 1."""
    return length(design.features.to_user @ np.linalg.inv(design.triangle.r))


def _above_noise(design: Design, coefficients: Array) -> Flags:
    """A coefficient lost in the data's own noise, or in the rounding of y, has no thirteen digits to keep."""
    noise = design.triangle.rest / design.rows**0.5 + EPS * design.total
    return np.asarray(np.abs(coefficients) > 5 * noise * _reach(design))


def _needs_refining(design: Design, coefficients: Array) -> bool:
    """Whether the usual bound on rounding in least squares leaves a coefficient short of its digits."""
    triangle, condition = design.triangle, condition_of(design.triangle.r)
    if design.rows <= BLOCK_ROWS:
        return True  # On so few rows, refining costs little more than asking.
    if not isinstance(design.features.basis, Linear | Polynomial | Terms):
        return False  # Their columns are rounded already, by as much as refining would win back.
    # What the sample's guess left to be corrected went through sums of products, which square the condition.
    at_stake = triangle.rest + 2 * condition * length(triangle.z) + design.total / 8
    error = EPS / 2 * condition * at_stake * _reach(design)
    short = error > 1e-13 * np.abs(coefficients)
    if condition < (30 if design.features.degree == 1 else 10):
        short &= _above_noise(design, coefficients)
    return bool(short.any() or 8 * EPS < triangle.rest / (design.total or 1) < 1e-5)


def _refine(design: Design, weights: Pair, sliced: bool) -> tuple[Pair, float]:
    """Iterative refinement with the corrected semi-normal equations (Björck)."""
    r, gain = design.triangle.r, 16 * EPS * condition_of(design.triangle.r) ** 2
    squared_error, last = design.triangle.rest**2, np.inf
    for _ in range(_MOST_PASSES):
        pull, squares = _pull_of_residuals(design, weights, sliced)
        explained = np.linalg.solve(r.T, pull).astype(np.float64)
        if not length(explained) < last:
            break
        change = np.linalg.solve(r, explained).astype(np.float64)
        last = float(length(explained))
        weights, squared_error = _add(weights, change), max(squares - last**2, 0.0)
        error_left = gain * _spread_to_user(design, change)
        if (
            np.all(error_left <= EPS * np.abs(design.features.to_user @ weights[0]))
            and last**2 <= squares / 2
        ):
            break
    return weights, squared_error


def _slices_will_do(design: Design, working: Array, coefficients: Array) -> bool:
    """Whether sums with 21 digits will do, which are several times quicker than those with 32."""
    if design.rows <= 16 * BLOCK_ROWS or condition_of(design.triangle.r) > 1000:
        return False
    slight = np.abs(coefficients) < 1e-9 * _spread_to_user(design, working)
    return not np.any(slight & _above_noise(design, coefficients))


def _pull_of_residuals(design: Design, weights: Pair, sliced: bool) -> tuple[Array, float]:
    """Φᵀr and rᵀr for the residuals r, with no rounding worth the name before the last addition."""
    pull: Pair = np.zeros(design.size), np.zeros(design.size)
    squares = 0.0
    for rows in blocks(design.rows, min(max(24576 // design.size, 256), 8192)):
        columns = design.features.precise_columns(design.data.x[rows])
        # A far row would leave the others of its block too few bits in the slice.
        products = _Sliced(columns) if sliced and np.abs(columns[0]).max() <= 8 else _Paired(columns)
        fitted = products.fitted(weights)
        high, low = two_sum(design.data.y[rows], -fitted[0])
        pulls = residuals = two_sum(high, low - fitted[1])
        if design.data.root_weights is not None:
            roots = design.data.root_weights[rows], np.zeros(1)
            residuals = multiply(residuals, roots)
            pulls = multiply(residuals, roots)
        part = products.pull(pulls)
        pull = _add((pull[0], pull[1] + part[1]), part[0])
        squares += float(residuals[0] @ residuals[0])
    return pull[0], squares


class _Paired:
    """Products with a block of columns, number by number."""

    def __init__(self, columns: Pair) -> None:
        self.columns = columns

    def fitted(self, weights: Pair) -> Pair:
        each = multiply(self.columns, (weights[0][:, None], weights[1][:, None]))
        return pair_sum(each, axis=0)

    def pull(self, residuals: Pair) -> Pair:
        return pair_sum(multiply(self.columns, residuals), axis=1)


class _Sliced:
    """The same by matrix products. The leading bits of both sides multiply and add up with no rounding
    (Ozaki, Ogita, Oishi and Rump, 2012), and what rounds in the rest is small."""

    def __init__(self, columns: Pair) -> None:
        self.coarse, self.fine = _slices(columns, 22, 8)

    def fitted(self, weights: Pair) -> Pair:
        coarse, fine = _slices(weights, 24, np.abs(weights[0]).max())
        return coarse @ self.coarse, fine @ self.coarse + weights[0] @ self.fine

    def pull(self, residuals: Pair) -> Pair:
        coarse, fine = _slices(residuals, 18, np.abs(residuals[0]).max())
        return self.coarse @ coarse, self.coarse @ fine + self.fine @ residuals[0]


def _slices(values: Pair, bits: int, largest: float) -> Pair:
    """The values rounded to a common grid with so many `bits` up to the `largest`, and what is left."""
    shift = np.ldexp(1.5, np.frexp(largest)[1] + 52 - bits)
    coarse = values[0] + shift
    coarse -= shift
    fine = values[0] - coarse
    fine += values[1]
    return coarse, fine
