"""What each loss takes the noise to be, and so how uncertain the weights are, and what to warn of.

Their covariance is s²(rᵀr)⁻¹, with r from `information` and s from `error_scale`.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..data import Data
from ..numerics.arrays import BLOCK_ROWS, EPS, Array, blocks, finite, length
from ..numerics.distributions import chi_squared_tail, critical_t, normal_quantiles
from ..solvers.reduction import triangle_by_cholesky, triangle_by_householder

if TYPE_CHECKING:
    from .estimate import Estimate
    from .fit_statistics import FitStatistics

_TIED = (
    "Other coefficients have exactly the same absolute error, so this fit is one of many. "
    "Squared error would choose one."
)
_FEW_TO_SPARE, _FEW_EVENTS = 18, 10
"""Rows beyond the rank for a robust loss, and events for each coefficient: see docs/accuracy.md."""
_ROUGH = 0.45
"""A rule's bar above this share of the curve, as for counts below 5, is itself too uncertain."""


def robust_spread(residuals: Array) -> float:
    """The median size of the residuals, scaled so that on normal noise it is their standard deviation."""
    return float(np.median(np.abs(residuals))) / 0.6744897501960817


@np.errstate(all="ignore")
def jacobian_triangle(fit: "Estimate", x: Array, factors: Array) -> Array:
    """The R of the Jacobian at `x`, with each row times its factor."""

    def pieces() -> Iterator[Array]:
        return (fit.model.slopes(fit.working, x[rows]).T * factors[rows] for rows in blocks(len(x)))

    if len(x) > BLOCK_ROWS and (quick := triangle_by_cholesky(pieces())) is not None:
        return quick
    return triangle_by_householder(map(finite, pieces()), fit.size)


class Noise:
    """Noise that adds to the curve, of unknown size and shape. It suits any smooth loss of the residual."""

    is_additive = True
    """Whether a point is the curve plus noise, so that a new one has a band, symmetric about the curve."""
    is_robust = True
    """Whether the loss keeps a far point from pulling in proportion to its distance."""

    def is_known(self, data: Data) -> bool:
        """Whether its size need not be measured from the residuals."""
        return False

    def no_likelihood_because(self, data: Data) -> str:
        return "this loss has no likelihood"

    def log_likelihood(self, fit: "Estimate") -> float:
        return math.nan

    def row_factors(self, fit: "Estimate") -> Array | None:
        """One over the noise that each row is expected to have, up to a common scale. None is 1."""
        return None if fit.sigma is None else 1 / fit.sigma

    def of_measurements(self, fit: "Estimate", outputs: Array, y: Array) -> Array | float:
        """On the link's scale, the noise of a measurement that came out as each y, over `scatter`."""
        return 1.0

    def residual_name(self, data: Data) -> str:
        """Of `scaled_residuals`."""
        return "residual / error bar" if data.has_bars else "residual"

    def information(self, fit: "Estimate") -> Array:
        """The R of the Jacobian, with each row times its factor."""
        return fit.triangle

    def scaled_residuals(self, fit: "Estimate") -> Array:
        """Each over the noise that its row is expected to have."""
        return fit.nearest.distances if fit.nearest else fit.in_sigmas(fit.residuals)

    def scatter(self, fit: "Estimate") -> float:
        """The standard deviation of the noise in `scaled_residuals`."""
        return 1.0 if fit.noise_is_known else self._measured(fit) if fit.freedom > 0 else math.nan

    def _measured(self, fit: "Estimate") -> float:
        return robust_spread(self.scaled_residuals(fit))

    def error_scale(self, fit: "Estimate") -> float:
        """√(Σψ² / (n − k)) / mean ψ′, with Huber's correction for few rows. NaN if that cannot be had."""
        misses, zero = fit.data.weighted(fit.residuals), np.zeros(1)
        slopes, curvatures = fit.loss.slope(misses, zero), fit.loss.curvature(misses, zero)
        mean = float(curvatures.mean())
        if not mean:
            return math.nan
        correction = 1 + fit.rank / fit.rows * float(curvatures.var()) / mean**2
        return correction * float(length(slopes)) / math.sqrt(fit.freedom) / mean / fit.data.unit

    def is_approximate(self, fit: "Estimate", statistic: str) -> bool:
        return statistic == "inverse" or fit.freedom < _FEW_TO_SPARE

    def warning(self, fit: "FitStatistics") -> str:
        """What a reader of the coefficients must know, if anything."""
        return ""


def _log_sigmas(data: Data) -> float:
    return 0.0 if data.sigma is None else float(np.log(data.sigma).sum())


class NormalNoise(Noise):
    is_robust = False

    def is_known(self, data: Data) -> bool:
        return data.absolute and data.has_bars

    def no_likelihood_because(self, data: Data) -> str:
        return ""

    def log_likelihood(self, fit: "Estimate") -> float:
        if fit.noise_is_known:
            return -(fit.sse + fit.rows * math.log(2 * math.pi)) / 2 - _log_sigmas(fit.data)
        return -fit.rows / 2 * (math.log(2 * math.pi * fit.sse / fit.rows) + 1) - _log_sigmas(fit.data)

    def _measured(self, fit: "Estimate") -> float:
        return math.sqrt(fit.sse / fit.freedom)

    def error_scale(self, fit: "Estimate") -> float:
        return self.scatter(fit)

    def is_approximate(self, fit: "Estimate", statistic: str) -> bool:
        data = fit.data
        if not (statistic == "bands" and data.rule and data.rule.form.along == "y"):
            return False
        curve = data.as_measured(fit.fitted)
        rough = data.as_fitted(curve, _ROUGH * np.abs(curve))[1]
        return bool((self.scatter(fit) * np.asarray(data.sigma) > rough).any())


class LaplaceNoise(Noise):
    """For a loss with a corner, whose curve has a share `below` of the points under it."""

    def __init__(self, below: float = 0.5) -> None:
        self.below = below

    def no_likelihood_because(self, data: Data) -> str:
        return "" if 0 < self.below < 1 else "A loss that costs nothing on one side has no likelihood."

    def log_likelihood(self, fit: "Estimate") -> float:
        """Of the asymmetric Laplace distribution."""
        misses, below = self.scaled_residuals(fit), self.below
        size = float(np.mean(misses * (below - (misses < 0)))) / (below * (1 - below))
        return -fit.rows * (math.log(size) + 1) - _log_sigmas(fit.data)

    def _measured(self, fit: "Estimate") -> float:
        # The curve passes through as many points as it has weights. Those say nothing of noise.
        return robust_spread(np.sort(np.abs(self.scaled_residuals(fit)))[fit.rank :])

    def error_scale(self, fit: "Estimate") -> float:
        """√(τ(1 − τ)) / the misses' density at 0, by Epanechnikov's kernel at Hall and Sheather's width."""
        misses, below = fit.data.weighted(fit.residuals), self.below
        if not 0 < below < 1:
            return math.nan
        z = float(normal_quantiles(np.array([below]))[0])
        shape = 1.5 * math.exp(-z * z) / (2 * math.pi) / (2 * z * z + 1)
        share = (shape * critical_t(0.95, math.inf) ** 2 / fit.rows) ** (1 / 3)
        low, high = np.percentile(misses, [25, 75])
        spread = min(float(fit.data.weighted(fit.y).std()), float(high - low) / 1.34)
        if share >= min(below, 1 - below) or spread <= 1e-12 * float(np.abs(fit.y).max()):
            return math.nan
        width = float(np.ptp(normal_quantiles(below + np.array([-share, share])))) * spread
        density = 0.75 * float(np.maximum(1 - (misses / width) ** 2, 0).mean()) / width
        return math.sqrt(below * (1 - below)) / density / fit.data.unit if density else math.nan

    def is_approximate(self, fit: "Estimate", statistic: str) -> bool:
        return True

    def warning(self, fit: "FitStatistics") -> str:
        if fit.penalised or fit.fault or fit.rank < fit.size:  # That is said elsewhere.
            return ""
        roots = fit.data.weighted(np.ones(fit.rows))
        met = np.abs(fit.residuals) <= 1e-9 * np.ptp(fit.y) + 64 * EPS * np.abs(fit.y)
        signs = (np.where(met, 0, np.sign(fit.residuals)) + (2 * self.below - 1)) * roots
        pull = sum(signs[at] @ finite(fit.model.slopes(fit.working, fit.x[at])) for at in blocks(fit.rows))
        corners = finite(fit.model.slopes(fit.working, fit.x[met])) * roots[met, None]
        whiten = np.linalg.pinv(fit.triangle, rcond=0)
        return _TIED if _has_ties(corners @ whiten, pull @ whiten) else ""


@np.errstate(all="ignore")
def _has_ties(corners: Array, pull: Array) -> bool:
    """Whether absolute error stays level along some d from its minimum: Σ|corners · d| = pull · d.

    `corners` are the slopes of the rows that the fit meets, and `pull` is Σ sign(residual) · slopes over the
    others. Reweighted least squares finds the least Σ|corners · d| at pull · d = 1, between two bounds.
    """
    if len(corners) < len(pull) or not pull.any():
        return False
    weights = np.ones(len(corners))
    for _ in range(min(300, 10**8 // (corners.size * len(pull)))):
        d = np.linalg.lstsq(corners.T * weights @ corners, pull)[0]
        rises = np.abs(corners @ d)
        if rises.sum() < (1 + 1e-5) * (pull @ d):
            return True
        if not (weights * rises).max() > 1 - 1e-7:  # The corners can balance the pull with some to spare.
            break
        weights = 1 / np.maximum(rises / rises.max(), 1e-10)
    return False


class DispersedNoise(Noise):
    """For a loss with a link: the variance is φ·V(μ), and rᵀr is Fisher's information at φ = 1.

    The dispersion φ is measured, as Pearson's χ² / (n − k) (Wedderburn, 1974).
    """

    is_additive = is_robust = False

    def of_measurements(self, fit: "Estimate", outputs: Array, y: Array) -> Array:
        return 1 / np.sqrt(fit.loss.family.irls_weights(outputs, y))

    def residual_name(self, data: Data) -> str:
        return "residual" if data.classes else "Pearson residual"

    def row_factors(self, fit: "Estimate") -> Array:
        return fit.data.weighted(np.sqrt(fit.loss.irls_weights(fit.outputs, fit.y) * fit.data.mean_total))

    def information(self, fit: "Estimate") -> Array:
        return jacobian_triangle(fit, fit.x, self.row_factors(fit))

    @np.errstate(all="ignore")
    def scaled_residuals(self, fit: "Estimate") -> Array:
        """Pearson's."""
        slope, weights = fit.loss.slope(fit.outputs, fit.y), fit.loss.irls_weights(fit.outputs, fit.y)
        return fit.data.weighted(np.where(slope == 0, 0, -slope / np.sqrt(weights / fit.data.mean_total)))

    def _measured(self, fit: "Estimate") -> float:
        return float(length(self.scaled_residuals(fit))) / math.sqrt(fit.freedom)

    def error_scale(self, fit: "Estimate") -> float:
        return self.scatter(fit)


class KnownNoise(DispersedNoise):
    """With φ = 1, as for classes and counts."""

    def is_known(self, data: Data) -> bool:
        return True

    def no_likelihood_because(self, data: Data) -> str:
        return "" if data.sigma is None else "classes or counts with error bars have no likelihood"

    def log_likelihood(self, fit: "Estimate") -> float:
        totals = np.ones(fit.rows) if fit.data.totals is None else fit.data.totals
        constant = fit.loss.family.log_constant(fit.y, totals)
        return float(np.sum(constant - totals * fit.loss.value(fit.outputs, fit.y)))

    def is_approximate(self, fit: "Estimate", statistic: str) -> bool:
        share = float(np.average(fit.y, weights=fit.data.totals))
        rarer = min(share, fit.loss.link_function.high - share)
        return rarer * fit.rows * fit.data.mean_total < _FEW_EVENTS * fit.rank

    def warning(self, fit: "FitStatistics") -> str:
        excess = fit.dispersion
        if not (excess > 1.5 and chi_squared_tail(excess * fit.freedom, fit.freedom) < 0.001):
            return ""
        return (
            f"The counts scatter about the curve {math.sqrt(excess):.3g} times as much as chance alone would "
            "make them. The errors are too small by about that factor, or the model misses something."
        )
