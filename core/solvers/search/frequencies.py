"""The frequencies at which to try a wave, in cycles over the range of its input."""

import numpy as np

from ...numerics.arrays import Array

_SCANNED = 120
"""Up to so many cycles every frequency is tried. Beyond, only those that stand out in the spectrum."""
_MOST_BINS = 2**18


def sampling_limit(x: Array) -> float:
    """The most cycles that these places can tell from fewer. Uneven places can tell far more than even."""
    gaps = np.diff(np.unique(x))
    if not len(gaps):
        return 1.0
    steps = gaps / np.quantile(gaps, 0.25, method="lower")
    if np.mean(np.abs(steps - np.rint(steps)) < 0.12) > 0.95 and steps.min() > 0.5:
        return max(float(np.rint(steps).sum()) / 2, 1.0)
    return float(max(2 * len(gaps), min(4 * len(gaps), _SCANNED)))


def strongest(x: Array, y: Array, limit: float, count: int = 8, beyond: int = _SCANNED) -> Array:
    """The highest peaks in the spectrum of y, by default beyond the frequencies that are all tried anyway."""
    if limit <= beyond or not np.ptp(x):
        return np.zeros(0)
    bins = min(2 ** int(np.ceil(np.log2(8 * limit))), _MOST_BINS)
    places = np.rint((x - x.min()) / np.ptp(x) * bins).astype(np.intp)
    power = np.abs(np.fft.rfft(np.bincount(places, y - y.mean()), 4 * bins))[: int(4 * limit) + 2]
    peaks = np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:])) + 1
    peaks = peaks[peaks > 4 * beyond - 4]
    return np.asarray(peaks[np.argsort(-power[peaks], kind="stable")[:count]] / 4)


def beating(x: Array, y: Array, limit: float) -> Array:
    """Two waves that multiply show in the spectrum as the sum and the difference of their frequencies."""
    peaks = strongest(x, y, limit, 2, beyond=0)
    return np.array([peaks.mean(), np.ptp(peaks) / 2]) if len(peaks) else peaks


def scan(limit: float, peaks: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` frequencies in random order: an even comb, some slow ones, and some beside the `peaks`."""
    slow, near = count // 6, count // 5 if len(peaks) else 0
    even = count - slow - near
    comb = (np.arange(even) + rng.random(even)) / even * min(limit, _SCANNED)
    slowest = np.exp(rng.uniform(np.log(0.05), np.log(min(limit, 12)), slow))
    beside = np.resize(peaks, near) + rng.uniform(-0.2, 0.2, near)
    return rng.permutation(np.concatenate([comb, slowest, beside]))
