"""Unknowns: the rows that have a y and no x, and the column that names them."""

import re

import numpy as np

from core.numerics.arrays import Indices
from ui.scene.pick import is_typed, sources
from ui.scene.points import Points
from ui.scene.scene import Scene

_NAMING = re.compile(
    r"(?:sample|specimen|patient|subject)?[ _]?(?:name|id|label|no\.?|number|#)?", re.IGNORECASE
)


def unknown_rows(scene: Scene) -> Indices:
    """There are none where x cannot be read from y: with several inputs, or with two classes."""
    points = scene.points
    are_classes = points.classes or (scene.loss.gives_probability and points.totals is None)
    if not len(blank := points.blank_rows) or points.inputs > 1 or are_classes:
        return blank[:0]
    # A computed x may also lack a value where nothing is blank, as the logarithm of a dose of 0 does.
    typed = [at for at in sources(points.pick.x, points.pick.computed) if is_typed(at)]
    no_x = np.isnan([points.table[blank, 0], *(points.values(at)[blank] for at in typed)])
    has_y = ~np.isnan(points.table[blank, -1])
    return np.asarray(blank[no_x[0] & no_x[1:].any(axis=0) & has_y & ~points.left_out[blank]])


def naming_column(points: Points, rows: Indices) -> int | None:
    """Of the spare columns, one that is headed as names or else the text that best tells the rows apart."""
    ranked, used = [], {*sources(points.pick.columns, points.pick.computed), *points.pick.stacked}
    for at, column in enumerate(points.sheet.columns if len(rows) else ()):
        is_headed = bool(_NAMING.fullmatch(column.name))
        if at not in used and (column.labels or is_headed):
            values = points.values(at)[rows]
            if (distinct := len(np.unique(values[~np.isnan(values)]))) >= min(len(rows), 2):
                ranked.append((not is_headed, -distinct, at))
    return min(ranked)[-1] if ranked else None


def names_of(points: Points, rows: Indices) -> list[str]:
    """One that has no name goes by its row."""
    at = naming_column(points, rows)
    names = [""] * len(rows) if at is None else map(points.column(at).text, points.values(at)[rows].tolist())
    return [
        name or f"Row {row + 1}" for name, row in zip(names, points.sheet_rows[rows].tolist(), strict=True)
    ]
