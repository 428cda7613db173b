"""Timing jobs beside one another, and rows of the table of results."""

import time
from collections.abc import Callable

import numpy as np

Result = tuple[str, str, str, bool]
"""What was measured, the target, the measurement, and whether the target is met."""


def race(*jobs: Callable[[], object], rounds: int) -> list[float]:
    """Each job's best time in seconds. They take turns, so that a busy spell slows them alike."""
    times = np.empty((rounds, len(jobs)))
    for round_, at in np.ndindex(times.shape):
        began = time.perf_counter()
        jobs[at]()
        times[round_, at] = time.perf_counter() - began
    return [float(best) for best in times.min(axis=0)]


def _times(ours: float, theirs: float) -> str:
    return f"({ours * 1000:,.0f} ms against {theirs * 1000:,.0f} ms)"


def faster(what: str, factor: float, baseline: str, ours: float, theirs: float) -> Result:
    measured = f"{theirs / ours:.1f}x faster {_times(ours, theirs)}"
    return what, f"{factor}x faster than {baseline}", measured, theirs / ours >= factor


def within(what: str, factor: float, baseline: str, ours: float, theirs: float) -> Result:
    measured = f"{ours / theirs:.2f}x {_times(ours, theirs)}"
    return what, f"at most {factor}x {baseline}", measured, ours / theirs <= factor


def playback(what: str, share: float, rate: float, idle: float) -> Result:
    """`share` is the target, or 0 for none."""
    target = f"{share:.0%} of an idle page's frame rate" if share else "none"
    return what, target, f"{rate / idle:.0%} ({rate:.0f} against {idle:.0f} a second)", rate >= share * idle
