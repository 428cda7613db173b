"""The frequencies at which to try a wave, in cycles over the range of its input."""

import numpy as np

from ...numerics.arrays import Array

_SCANNED = 120
"""Up to so many cycles every frequency is tried. Beyond, only those that stand out in the spectrum."""
_MOST_BINS = 2**18
_JITTER, _ON_THE_GRID = 0.12, 0.95
"""x is evenly spaced if the second share of its gaps are whole steps, to within the first share of a step."""


def sampling_limit(x: Array) -> float:
    """The Nyquist frequency of evenly spaced x. Uneven x can tell far higher frequencies apart."""
    gaps = np.diff(np.unique(x))
    if not len(gaps):
        return 1.0
    steps = gaps / np.quantile(gaps, 0.25, method="lower")
    if np.mean(np.abs(steps - np.rint(steps)) < _JITTER) > _ON_THE_GRID and steps.min() > 0.5:
        return max(float(np.rint(steps).sum()) / 2, 1.0)
    return float(max(2 * len(gaps), min(4 * len(gaps), _SCANNED)))


def strongest(x: Array, y: Array, limit: float, beyond: int = _SCANNED) -> Array:
    """The highest peaks in the spectrum of y, by default beyond the frequencies that are all tried anyway."""
    return _peaks(x, y, limit, beyond)[0][:8]


def _peaks(x: Array, y: Array, limit: float, beyond: int) -> tuple[Array, Array]:
    """Their frequencies and amplitudes, highest first, from a periodogram with four samples a cycle."""
    if limit <= beyond or not np.ptp(x):
        return np.zeros(0), np.zeros(0)
    bins = min(2 ** int(np.ceil(np.log2(8 * limit))), _MOST_BINS)
    places = np.rint((x - x.min()) / np.ptp(x) * bins).astype(np.intp)
    power = np.abs(np.fft.rfft(np.bincount(places, y - y.mean()), 4 * bins))[: int(4 * limit) + 2]
    peaks = np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:])) + 1
    peaks = peaks[peaks > 4 * beyond - 4]
    peaks = peaks[np.argsort(-power[peaks], kind="stable")]
    return peaks / 4, power[peaks]


def sidebands(x: Array, y: Array, limit: float) -> tuple[Array, Array]:
    """Likely frequencies of a carrier, and of a wave that modulates its amplitude or its phase.

    Together they show in the spectrum at carrier ± k·modulation, and the carrier itself may be missing.
    """
    peaks, heights = _peaks(x, y, limit, beyond=0)
    if len(peaks):  # Uneven x leak power to all frequencies.
        peaks = np.sort(
            peaks[heights >= np.clip(2.5 * np.median(heights), heights[0] / 4, heights[0] / 2)][:16]
        )
    if len(peaks) < 2:
        return peaks, peaks
    middles, gaps = (peaks[1:] + peaks[:-1]) / 2, np.diff(peaks)
    about_centre = np.concatenate([peaks, middles, (peaks + peaks[::-1]) / 2, (peaks + peaks[::-1]) / 2])
    return about_centre, np.concatenate([gaps, gaps / 2])


def scan(limit: float, peaks: Array, share: float, count: int, rng: np.random.Generator) -> Array:
    """`count` frequencies in random order: a `share` beside the `peaks`, some slow, the rest even."""
    slow, near = count // 6, int(count * share) if len(peaks) else 0
    even = count - slow - near
    comb = (np.arange(even) + rng.random(even)) / even * min(limit, _SCANNED)
    slowest = np.exp(rng.uniform(np.log(0.05), np.log(min(limit, 12)), slow))
    beside = np.resize(peaks, near) + rng.uniform(-0.2, 0.2, near)
    return rng.permutation(np.concatenate([comb, slowest, beside]))
