"""The x of each sample that has only a y, read off its group's curve."""

import math
from dataclasses import dataclass

import numpy as np

from core.data import Data
from core.inference.inverse import Unknown
from core.numerics.arrays import Indices
from ui.experiment.curves import BestCurve
from ui.experiment.experiment import Experiment
from ui.scene.points import Points
from ui.scene.unknowns import names_of, unknown_rows

MOST_UNKNOWNS = 2000
"""Rows. More than a few plates' worth are missing values rather than samples."""
_NO_CURVE = Unknown(math.nan, math.nan, math.nan, "its group has no curve")


@dataclass(frozen=True)
class UnknownSample:
    name: str
    group: str
    y: float
    count: int
    """How many measurements y is the mean of."""
    found: Unknown


def unknowns(experiment: Experiment, curves: list[BestCurve]) -> list[UnknownSample]:
    """In the order of the table. Very many wait for the end of a drag."""
    rows = unknown_rows(experiment.scene)[:MOST_UNKNOWNS]
    if not (len(rows) and curves):
        return []
    key, slow = (curves, experiment.scene.view.averaged), experiment.dragging and len(rows) > 50
    return experiment.memo.latest("unknowns", key, lambda: _read(experiment, curves, rows), slow)


def _read(experiment: Experiment, curves: list[BestCurve], rows: Indices) -> list[UnknownSample]:
    """Replicates side by side are one sample. So are rows of one name, if that is asked for."""
    points, by_name = experiment.scene.points, experiment.scene.view.averaged
    apart = points.groups is not None and curves[0].group is not None
    groups = points.groups[rows].tolist() if points.groups is not None and apart else [None] * len(rows)
    members: dict[tuple[str, int | None, int], list[int]] = {}
    for row, name, group in zip(rows.tolist(), names_of(points, rows), groups, strict=True):
        members.setdefault((name, group, 0 if by_name else points.sheet_rows[row]), []).append(row)
    named: dict[int | None, str] = dict(enumerate(points.group_names))
    data = curves[0].fit.data
    y, repeats, sigma = np.array([_mean(points, data, own) for own in members.values()]).T
    found = [_NO_CURVE] * len(members)
    for curve in (each for each in curves if each.label not in each.judged.undetermined):
        mine = np.array([group == curve.group for _, group, _ in members])
        for barred in (False, True):
            if len(at := np.flatnonzero(mine & ((sigma > 0) == barred))):
                bars = sigma[at] if barred else None
                read = curve.judged.unknowns(y[at], group=curve.label, repeats=repeats[at], sigma=bars)
                for place, answer in zip(at, read, strict=True):
                    found[place] = answer
    shown = data.as_measured(y)
    return [
        UnknownSample(name, named.get(group, ""), mean, len(own), x)
        for ((name, group, _), own), mean, x in zip(members.items(), shown.tolist(), found, strict=True)
    ]


@np.errstate(all="ignore")
def _mean(points: Points, data: Data, rows: list[int]) -> tuple[float, float, float]:
    """Their y as it is fitted, how many measurements that rests on, and the error bar of one, or NaN."""
    y, sigma = data.as_fitted(points.table[rows, -1], np.nan if points.sigma is None else points.sigma[rows])
    weights = np.ones(len(rows)) if points.totals is None else np.fmax(points.totals[rows], 1)
    return float(np.average(y, weights=weights)), float(weights.sum()), float(np.sqrt(np.mean(sigma**2)))
