"""Made-up points that show what a loss is for. They come from formulas, so they are the same everywhere."""

import numpy as np

from ui.scene.points import Pick, Points
from ui.scene.sheet import Column, Sheet


def line_with_outliers() -> Points:
    x = np.arange(15.0)
    y = 2 + 0.8 * x + 0.7 * np.sin(2.4 * x**2 + 1)
    y[[11, 13]] = 1.5, 0.5
    return Points.of(np.column_stack([x, y.round(1)]))


def ring() -> Points:
    """One class around another, with a few strays of each."""
    at = np.arange(56.0)
    radius, angle = 3 * np.sqrt((at + 0.5) / len(at)), at * np.pi * (3 - 5**0.5)
    outer = radius + 0.55 * np.sin(1.7 * at**2) > 1.9
    columns = (
        Column("x1", (5 + 1.4 * radius * np.cos(angle)).round(2)),
        Column("x2", (4 + radius * np.sin(angle)).round(2)),
        Column("class", outer.astype(np.float64), labels=("inner", "outer")),
    )
    return Points(Sheet(columns), Pick.plain(3))
