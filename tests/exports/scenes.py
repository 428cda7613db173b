"""Points with every kind of column, for the tests of exports."""

import numpy as np

from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.sheet import Column, Sheet


def measured(names=("dose", "response", "error", "batch", "outcome"), labels=("A", "B", "C"), **pick):
    """A decay, then its error bars, a group with an offset, and a class."""
    rng = np.random.default_rng(1)
    x, group, sigma = np.linspace(0.2, 8, 36), np.arange(36) % 3, rng.uniform(0.1, 0.4, 36)
    y = 6 * np.exp(-x / 2) + 1.5 + 0.4 * group + rng.normal(0, sigma)
    outcome = x + rng.normal(0, 2, 36) > 4
    columns = (
        Column(names[0], x),
        Column(names[1], y),
        Column(names[2], sigma),
        Column(names[3], group, labels=labels),
        Column(names[4], outcome, labels=labels[:2]),
    )
    return Points(Sheet(columns), Pick(**pick))


TWO_CLASSES = measured(y=4)
