"""What a fit has left in its residuals: a narrow feature that it missed, or plain structure."""

import numpy as np

from ...models.rows import Rows
from ...numerics.arrays import Array, Indices

_NARROW = 1 / 100
"""A feature is narrow if it covers at most this share of the rows."""
_MARGIN = 1.2
"""The largest of n standard normal values is about √(2 ln n). A feature stands out by this much more."""
_BEYOND_CHANCE = 6
"""In standard deviations. Noise gets there about once in 500 million tries."""
_STANDS_OUT, _STANDS_OUT_LOCALLY = 3.5, 4.5
"""The same for the runs test and for three misses in a row; and for those against the steps beside them."""
_CORRELATED = 0.3
"""Between neighbours. On many rows, a correlation below this can be sure and yet not matter."""
_ROUNDING = 1e-7
"""Residuals below this share of the spread of y are too small for their pattern to matter."""


def _window_sums(values: Array, width: int) -> Array:
    """Of windows that overlap by half."""
    totals = np.cumsum(np.append(0, values))[:: max(width // 2, 1)]
    return np.asarray(totals[min(width, 2) :] - totals[: -min(width, 2)])


def _widths(least: int, most: float) -> list[int]:
    return [2**k for k in range(least.bit_length() - 1, int(most).bit_length())]


def narrow_features(rows: Rows, fitted: Array) -> tuple[Indices, Rows]:
    """A few hundred rows on which to search again, and the rows of the worst miss, if any stands out.

    The scan statistic of a window of w residuals is |Σr| / (s√w). The rows are those around the highest
    three, an even sample, and those where the fit is steepest, which keep any narrow feature that it has.
    """
    order = np.argsort(rows.along)
    misses, count = rows.weighted(rows.y - fitted)[order], len(rows)
    least = (np.sqrt(2 * np.log(count)) + _MARGIN) * max(misses.std(), _ROUNDING * rows.spread / count**0.5)
    kept, worst = [np.linspace(0, count - 1, 96).astype(np.intp)], order[:0]
    for _ in range(3):
        scans = {w: np.abs(_window_sums(misses, w)) / np.sqrt(w) for w in _widths(1, _NARROW * count)}
        width = max(scans, key=lambda w: scans[w].max())
        if not scans[width].max() > least:
            break
        first = int(scans[width].argmax()) * max(width // 2, 1)
        worst = worst if len(worst) else order[first : first + width]
        low, high = max(first - 3 * width - 8, 0), min(first + 4 * width + 8, count)
        kept.append(np.linspace(low, high - 1, 40).astype(np.intp))
        misses[low:high] = 0
    if len(worst):
        kept.append(np.argpartition(-np.abs(np.diff(fitted[order])), 40)[:40])
    return order[np.unique(np.concatenate(kept))], rows[worst]


def structure(rows: Rows, fitted: Array) -> str:
    """Where the residuals are plainly not noise, as a phrase. Empty if they may be.

    No test here takes one outlier, skewed noise or noise of varying size for structure.
    """
    residuals = rows.weighted(rows.y - fitted)
    if not np.linalg.norm(residuals) > _ROUNDING * rows.spread:
        return ""
    for name, x in rows.inputs.items():
        if name[0] == "#":  # The groups are in no order.
            continue
        # Replicates count as one, since their order means nothing.
        places, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
        r = np.bincount(codes, residuals - residuals.mean()) / np.sqrt(counts)
        if len(r) < 16:
            continue
        if _is_autocorrelated(r):
            return f"all along {name}"
        if (at := _run_of_misses(r)) is not None:
            return f"near {name} = {places[at]:.{max(4, len(str(len(r))) + 1)}g}"
    return ""


def _is_autocorrelated(r: Array) -> bool:
    """Whether neighbours are correlated, and agree in sign far more often than by chance."""
    above = r > np.median(r)
    excess = 2 * np.sum(above[1:] == above[:-1]) - (len(r) - 1)  # The runs test of Wald and Wolfowitz.
    return bool(r[1:] @ r[:-1] > _CORRELATED * (r @ r) and excess > _STANDS_OUT * np.sqrt(len(r)))


def _run_of_misses(r: Array) -> int | None:
    """The middle of three large misses on one side, or of a long stretch that is off on average."""
    lowest = np.minimum(np.minimum(r[:-2], r[1:-1]), r[2:])
    highest = np.maximum(np.maximum(r[:-2], r[1:-1]), r[2:])
    runs = np.maximum(lowest, -highest)
    at = int(runs.argmax()) + 1
    steps = np.append(np.diff(r[max(at - 100, 0) : max(at - 4, 0)]), np.diff(r[at + 5 : at + 100]))
    if runs.max() > max(_STANDS_OUT_LOCALLY * steps.std(), _STANDS_OUT * r.std()):
        return at
    for width in _widths(64, len(r) / 2):
        sizes = np.sqrt(np.maximum(_window_sums(r**2, width), width * r.var()))
        scan = np.abs(_window_sums(r, width)) / sizes
        if scan.max() > _BEYOND_CHANCE:
            return (int(scan.argmax()) + 1) * width // 2
    return None
