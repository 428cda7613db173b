"""What rows with the same inputs say about the noise, whatever the model."""

from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Array, Indices
from ..numerics.distributions import f_tail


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
