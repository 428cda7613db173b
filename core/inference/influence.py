"""How much each row matters to a fit, and whether the residuals look like normal noise."""

import numpy as np

from ..numerics.arrays import Array, blocks, finite, length
from ..numerics.distributions import normal_quantiles
from .estimate import Estimate

_ALONE = 1 - 1e-10
"""A row with more leverage than this sets its own fitted value, so its residual is only rounding."""


@np.errstate(all="ignore")
def leverages(fit: Estimate, triangle: Array, factors: Array | None) -> Array:
    """The diagonal of the hat matrix, for a `triangle` of the Jacobian's rows times their `factors`."""
    sizes = length(triangle, axis=0)
    sizes = np.where(sizes > 0, sizes, 1)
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


def normal_scores(ranks: Array, count: int) -> Array:
    """Where the values of these ranks, from 0, are expected in a sorted normal sample (Blom, 1958)."""
    return normal_quantiles((ranks + 5 / 8) / (count + 1 / 4))
