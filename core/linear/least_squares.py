"""The least-squares coefficients to the last digit: refined in double precision pairs, converted exactly."""

from fractions import Fraction

import numpy as np

from ..bases import Linear, Polynomial, Terms
from ..errors import InputError
from ..numerics import double_double
from ..numerics.arrays import BLOCK_ROWS, EPS, Array, blocks, length
from .design import Design

TOO_LARGE = "In these units the coefficients are too large for a computer's numbers."
_MOST_PASSES = 4


def exact_fit(design: Design) -> tuple[Array, Array, float]:
    """Coefficients in the user's units, working weights and the squared error."""
    if design.rank < design.size:
        working = design.least_squares
        return _to_user(design, (working, 0 * working)), working, design.squared_error(working)
    triangle = design.triangle
    weights = double_double.two_sum(triangle.guess, design.correction)
    weights = _add(weights, triangle.level * np.eye(design.size)[0])
    coefficients, squared_error = _to_user(design, weights), triangle.rest**2
    if _needs_refining(design, coefficients):
        weights, squared_error = _refine(design, weights)
        coefficients = _to_user(design, weights)
        # What is left of a true zero lies below even the pairs' precision.
        coefficients[np.abs(coefficients) < 1e-27 * _spread_to_user(design, weights[0])] = 0
        if squared_error**0.5 < 1e-24 * design.total:
            squared_error = 0.0
    return coefficients, weights[0], squared_error


def _add(weights: double_double.Pair, change: Array) -> double_double.Pair:
    high, low = double_double.two_sum(weights[0], change)
    return double_double.two_sum(high, low + weights[1])


def _to_user(design: Design, weights: double_double.Pair) -> Array:
    exact = [Fraction(high) + Fraction(low) for high, low in zip(*weights, strict=True)]
    totals = [Fraction(0)] * design.size
    for (row, column), entry in design.features.exact_to_user.items():
        totals[row] += entry * exact[column]
    try:
        return np.array([float(total) for total in totals])
    except OverflowError:
        raise InputError(TOO_LARGE) from None


def _spread_to_user(design: Design, working: Array) -> Array:
    """How far each coefficient could move if any working weight moved as far as the largest of `working`."""
    return np.asarray(np.abs(design.features.to_user).sum(axis=1) * np.abs(working).max())


def _condition(design: Design) -> float:
    r = design.triangle.r
    return float(np.linalg.cond(r / length(r, axis=0)))


def _needs_refining(design: Design, coefficients: Array) -> bool:
    """Whether the usual bound on rounding in least squares leaves a coefficient short of its digits."""
    triangle, condition = design.triangle, _condition(design)
    if design.rows <= BLOCK_ROWS:
        return True  # On so few rows, refining costs little more than asking.
    if not isinstance(design.features.basis, Linear | Polynomial | Terms):
        return False  # Their columns are rounded already, by as much as refining would win back.
    reach = length(design.features.to_user @ np.linalg.inv(triangle.r))
    # What the sample's guess left to be corrected went through sums of products, which square the condition.
    at_stake = triangle.rest + 2 * condition * length(triangle.z) + design.total / 8
    error = EPS / 2 * condition * at_stake * reach
    short = error > 1e-13 * np.abs(coefficients)
    if condition < (30 if design.features.degree == 1 else 10):
        # A coefficient lost in the data's own noise, or in the rounding of y, has no thirteen digits to keep.
        noise = triangle.rest / design.rows**0.5 + EPS * design.total
        short &= np.abs(coefficients) > 5 * noise * reach
    return bool(short.any() or 8 * EPS < triangle.rest / (design.total or 1) < 1e-5)


def _refine(design: Design, weights: double_double.Pair) -> tuple[double_double.Pair, float]:
    """Iterative refinement with the corrected semi-normal equations (Björck)."""
    r, gain = design.triangle.r, 16 * EPS * _condition(design) ** 2
    squared_error, last = design.triangle.rest**2, np.inf
    for _ in range(_MOST_PASSES):
        pull, squares = _pull_of_residuals(design, weights)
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


def _pull_of_residuals(design: Design, weights: double_double.Pair) -> tuple[Array, float]:
    """Φᵀr and rᵀr for the residuals r, with no rounding worth the name before the last addition."""
    pull: double_double.Pair = np.zeros(design.size), np.zeros(design.size)
    squares = 0.0
    for rows in blocks(design.rows, max(16384 // design.size, 256)):
        columns = design.features.precise_columns(design.x[rows])
        fitted = double_double.total(
            double_double.multiply(columns, (weights[0][:, None], weights[1][:, None])), axis=0
        )
        high, low = double_double.two_sum(design.y[rows], -fitted[0])
        residuals = double_double.two_sum(high, low - fitted[1])
        pulls = residuals
        if design.trust is not None:
            trust = design.trust[rows], np.zeros(1)
            residuals = double_double.multiply(residuals, trust)
            pulls = double_double.multiply(residuals, trust)
        part = double_double.total(double_double.multiply(columns, pulls), axis=1)
        pull = _add((pull[0], pull[1] + part[1]), part[0])
        squares += float(residuals[0] @ residuals[0])
    return pull[0], squares
