"""Timing jobs beside one another."""

import time
from collections.abc import Callable

import numpy as np


def race(*jobs: Callable[[], object], rounds: int) -> list[float]:
    """Each job's best time in seconds. They take turns, so that a busy spell slows them alike."""
    times = np.empty((rounds, len(jobs)))
    for round_, at in np.ndindex(times.shape):
        began = time.perf_counter()
        jobs[at]()
        times[round_, at] = time.perf_counter() - began
    return [float(best) for best in times.min(axis=0)]
