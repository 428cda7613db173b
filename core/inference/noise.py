"""What each loss takes the noise to be, and so how uncertain the weights are.

Their covariance is scale² (rᵀr)⁻¹, with r from `information` and the scale from `error_scale`.
"""

import math

import numpy as np

from ..losses import robust_spread
from ..models.predictor import Predictor
from ..numerics.arrays import Array, blocks, finite, length, triangle_of
from ..numerics.distributions import critical_t
from .estimate import Estimate


@np.errstate(all="ignore")
def jacobian_triangle(model: Predictor, w: Array, x: Array, factors: Array | None) -> Array:
    """The R of the Jacobian, with each row times its factor."""
    pieces = [np.zeros((len(w), len(w)))]
    for rows in blocks(len(x)):
        slopes = finite(model.slopes(w, x[rows]))
        pieces.append(triangle_of(slopes if factors is None else slopes * factors[rows, None]))
    return triangle_of(np.vstack(pieces))


def row_factors(fit: Estimate) -> Array | None:
    """One over the noise that each row is expected to have, up to a common scale. None is 1."""
    if fit.loss.of_residual:
        return None if fit.sigma is None else 1 / fit.sigma
    return _trusted(fit, np.sqrt(fit.loss.curvature(fit.outputs, fit.y)))


def information(fit: Estimate) -> Array:
    if fit.loss.of_residual:
        return fit.triangle
    return jacobian_triangle(fit.model, fit.working, fit.x, row_factors(fit))


@np.errstate(all="ignore")
def scaled_residuals(fit: Estimate) -> Array:
    """Each over the noise that its row is expected to have. For classes, these are Pearson's."""
    if fit.loss.of_residual:
        return fit.in_sigmas(fit.residuals)
    slope, curvature = fit.loss.slope(fit.outputs, fit.y), fit.loss.curvature(fit.outputs, fit.y)
    return _trusted(fit, np.where(slope == 0, 0, -slope / np.sqrt(curvature)))


def scatter(fit: Estimate) -> float:
    """The standard deviation of the noise in `scaled_residuals`."""
    if fit.noise_is_known or not fit.loss.of_residual:
        return 1.0
    if fit.freedom <= 0:
        return math.nan
    if fit.loss.quadratic:
        return math.sqrt(fit.sse / fit.freedom)
    sizes = np.abs(scaled_residuals(fit))
    # A cornered loss puts the curve through as many points as it has weights. Those say nothing of noise.
    return robust_spread(np.sort(sizes)[fit.rank :] if fit.loss.cornered else sizes)


def error_scale(fit: Estimate) -> float:
    """NaN where the residuals cannot give it."""
    if fit.loss.quadratic or not fit.loss.of_residual:
        return scatter(fit)
    misses = _trusted(fit, fit.residuals)
    return (_median_scale(misses, fit) if fit.loss.cornered else _sandwich_scale(misses, fit)) / fit.unit


def log_likelihood(fit: Estimate) -> float:
    """Of normal noise for squared error, of Laplace's for absolute error, and of chance for classes."""
    rows = fit.rows
    if not fit.loss.of_residual:
        return -float(fit.loss.value(fit.outputs, fit.y).sum())
    bars = 0.0 if fit.sigma is None else float(np.log(fit.sigma).sum())
    if fit.noise_is_known:
        return -(fit.sse + rows * math.log(2 * math.pi)) / 2 - bars
    if fit.loss.quadratic:
        return -rows / 2 * (math.log(2 * math.pi * fit.sse / rows) + 1) - bars
    return -rows * (math.log(2 * float(np.abs(scaled_residuals(fit)).mean())) + 1) - bars


def _trusted(fit: Estimate, values: Array) -> Array:
    return values if fit.trust is None else values * fit.trust


def _sandwich_scale(misses: Array, fit: Estimate) -> float:
    """For any smooth loss of the residual: Huber's first estimate, with his correction for few rows."""
    zero = np.zeros(1)
    slopes, curvatures = fit.loss.slope(misses, zero), fit.loss.curvature(misses, zero)
    mean = float(curvatures.mean())
    if not mean:
        return math.nan
    correction = 1 + fit.rank / fit.rows * float(curvatures.var()) / mean**2
    return correction * float(length(slopes)) / math.sqrt(fit.freedom) / mean


def _median_scale(misses: Array, fit: Estimate) -> float:
    """1 / (2 · the residuals' density at 0), by Epanechnikov's kernel and Hall and Sheather's width."""
    share = (1.5 / (2 * math.pi) * critical_t(0.95, math.inf) ** 2 / fit.rows) ** (1 / 3)
    low, high = np.percentile(misses, [25, 75])
    spread = min(float(_trusted(fit, fit.y).std()), float(high - low) / 1.34)
    if share >= 0.5 or spread <= 1e-12 * float(np.abs(fit.y).max()):
        return math.nan
    width = 2 * critical_t(2 * share, math.inf) * spread
    density = 0.75 * float(np.maximum(1 - (misses / width) ** 2, 0).mean()) / width
    return 0.5 / density if density else math.nan
