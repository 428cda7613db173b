"""Step schedules, and the order in which mini-batches visit the rows."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..numerics.arrays import Indices


def constant(t: int, steps: int) -> float:
    return 1.0


def inverse(t: int, steps: int) -> float:
    return 1 / (1 + t / math.sqrt(steps))


def staircase(t: int, steps: int) -> float:
    return 0.5 ** (10 * t // steps)


def cosine(t: int, steps: int) -> float:
    return (1 + math.cos(math.pi * t / steps)) / 2


SCHEDULES: dict[str, tuple[str, Callable[[int, int], float]]] = {
    "constant": ("Constant", constant),
    "1/t": ("1/t", inverse),
    "step": ("Step decay", staircase),
    "cosine": ("Cosine", cosine),
}
"""By key: a name, and the share of the step size that is used at step t (from 0) of `steps`."""


def batches(rows: int, batch_size: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Each epoch is a fresh permutation, so it visits every row once."""
    while True:
        order = rng.permutation(rows)
        for first in range(0, rows, batch_size):
            yield order[first : first + batch_size]
