"""Regression diagnostics: how much each row matters, and what residuals and replicates say of the noise."""

from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Array, Indices, blocks, column_lengths, finite, length, triangle_of
from ..numerics.distributions import f_tail, normal_quantiles
from .estimate import Estimate

_ALONE = 1 - 1e-10
"""A row with more leverage than this sets its own fitted value, so its residual is only rounding."""
_MOST_SLOPES = 50_000
"""`least_signal` needs only ratios of slopes, which a sample of the rows gives."""


@np.errstate(all="ignore")
def leverages(fit: Estimate, triangle: Array, factors: Array | None) -> Array:
    """The diagonal of the hat matrix, for a `triangle` of the Jacobian's rows times their `factors`."""
    sizes = column_lengths(triangle)
    _, values, directions = np.linalg.svd(triangle / sizes)
    whiten = finite(directions[: fit.rank].T / values[: fit.rank]) / sizes[:, None]
    hat = np.empty(fit.rows)
    for rows in blocks(fit.rows):
        white = finite(fit.model.slopes(fit.working, fit.true_x[rows])) @ whiten
        if factors is not None:
            white *= factors[rows, None]
        hat[rows] = np.einsum("ij,ij->i", white, white)
    return np.minimum(hat, 1)


@np.errstate(all="ignore")
def standardized(residuals: Array, leverage: Array) -> Array:
    """Residuals of unit noise, enlarged by as much as each row has pulled the curve toward itself."""
    return np.where(leverage < _ALONE, residuals / np.sqrt(1 - leverage), np.nan)


@np.errstate(all="ignore")
def cooks_distances(standardized_residuals: Array, leverage: Array, rank: int) -> Array:
    return standardized_residuals**2 * leverage / (1 - leverage) / rank


@np.errstate(all="ignore")
def least_signal(fit: Estimate, triangle: Array) -> float:
    """How far the faintest part of a formula stands out of the noise, in standard errors.

    In A·g(x, θ), θ means nothing at A = 0 (Davies, 1977). For each θ, this is how far the multiples must
    move to bring ∂f/∂θ to 0, with every θ held. `triangle` is the root of the inverse covariance.
    """
    multiples = fit.model.multiples
    if multiples.all() or not multiples.any():
        return np.inf
    moves = np.zeros((1 + multiples.sum(), fit.size))  # None, and then one standard error along each axis.
    moves[1:, multiples] = np.linalg.pinv(triangle_of(triangle[:, multiples]), rcond=0).T
    rows = np.linspace(0, fit.rows - 1, min(fit.rows, max(_MOST_SLOPES // moves.size, 64))).astype(np.intp)
    judged = ~multiples & [label not in fit.undetermined_labels for label in fit.model.labels]
    slopes = finite(fit.model.slopes(fit.working + moves, fit.true_x[rows])[..., judged])
    shares = finite(((slopes[1:] - slopes[0]) * slopes[0]).sum(axis=1) / (slopes[0] ** 2).sum(axis=0))
    return float(1 / length(shares, axis=0).max(initial=0))


def normal_scores(ranks: Array, count: int) -> Array:
    """Where the values of these ranks, from 0, are expected in a sorted normal sample (Blom, 1958)."""
    return normal_quantiles((ranks + 5 / 8) / (count + 1 / 4))


class LackOfFit(NamedTuple):
    """Whether the curve misses the replicates' means by more than their scatter explains."""

    f_value: float
    freedom: tuple[int, int]
    p_value: float


def set_means(sets: Indices, values: Array, weights: Array | None = None) -> Array:
    weights = np.ones(len(sets)) if weights is None else weights
    return np.asarray(np.bincount(sets, weights * values) / np.bincount(sets, weights))


@np.errstate(all="ignore")
def mean_and_sd(sets: Indices, y: Array) -> tuple[Array, Array, Array]:
    """Each set's mean, standard deviation and standard error. The last two are NaN for a lone row."""
    means, counts = set_means(sets, y), np.bincount(sets)
    sd = np.sqrt(np.bincount(sets, (y - means[sets]) ** 2) / (counts - 1))
    return means, sd, sd / np.sqrt(counts)


def lack_of_fit(sets: Indices, residuals: Array, weights: Array, rank: int) -> LackOfFit:
    """F = (Σ w·r̄² / (m − k)) / (Σ w·(r − r̄)² / (n − m)), for n rows in m sets, whose mean residuals are r̄."""
    means, count = set_means(sets, residuals, weights)[sets], int(sets.max()) + 1
    above, below = count - rank, len(sets) - count
    f = float((weights @ means**2 / above) / (weights @ (residuals - means) ** 2 / below))
    return LackOfFit(f, (above, below), f_tail(f, above, below))
