"""Charts that check a fit row by row. A click on a point leaves it out."""

from dataclasses import dataclass, replace

import numpy as np

from core.inference.diagnostics import normal_scores
from core.numerics.arrays import Array, Indices, finite
from ui.experiment.experiment import Experiment
from ui.experiment.judging import Judged
from ui.show.figures.chart import Chart, Spec, axis, flat, padded
from ui.show.figures.fit_parts import numbering
from ui.show.figures.layers import Guide, Layer, PointsLayer
from ui.show.figures.traces import line

_MOST_EXTREME = 25
"""Of a table that is drawn as a sample, this many extreme rows are drawn too, for each chart."""
LEAVE_OUT = {"type": "row", "send": "leave-out"}
INFLUENTIAL = 1.0
"""The Cook's distance above which a row is commonly taken to be influential."""


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """An entry for each row that was fitted."""

    points: Indices
    fitted: Array
    residuals: Array
    standardized: Array
    leverage: Array
    cooks: Array
    drawn: Indices
    rounding: float
    """A residual below this is not worth magnifying."""


def diagnostics(experiment: Experiment, judged: Judged) -> Diagnostics:
    each, fit = judged.candidate.each_row, judged.candidate.fit
    residuals = each(
        lambda part: part.residuals if part.data.classes else part.loss.noise.scaled_residuals(part)
    )
    standardized = each(lambda part: part.standardized_residuals)
    leverage, cooks = each(lambda part: part.leverage), each(lambda part: part.cooks_distance)
    if fit.penalised and residuals.std():  # Without leverage, this is as near as they can be brought.
        standardized = residuals / residuals.std()
    drawn = np.flatnonzero(np.isin(judged.points, experiment.rows.drawn))
    if len(drawn) < fit.rows > _MOST_EXTREME:
        extremes = (
            np.argpartition(-np.abs(finite(sizes)), _MOST_EXTREME) for sizes in (residuals, leverage, cooks)
        )
        drawn = np.unique(np.concatenate([drawn, *(order[:_MOST_EXTREME] for order in extremes)]))
    rounding = 1e-12 * float(np.abs(fit.in_sigmas(fit.y)).max())
    fitted = each(lambda part: part.fitted)
    return Diagnostics(judged.points, fitted, residuals, standardized, leverage, cooks, drawn, rounding)


def diagnostic_charts(experiment: Experiment, judged: Judged, found: Diagnostics) -> list[Chart]:
    fit, points = judged.candidate.fit, experiment.scene.points
    groups = points.groups

    def chart(name: str, title: str, at: Indices, x: Array, y: Array, layout: Spec, *guides: Layer) -> Chart:
        rows = found.points[at]
        group = None if groups is None else groups[rows].astype(np.uint8)
        marks = PointsLayer(x, y, rows.astype(np.int32), group=group, size=7 if len(at) < 100 else 3.5)
        chart = Chart(name, title, [], layout, [*guides, marks], gesture=LEAVE_OUT)
        return replace(chart, numbering=numbering(points, rows), groups=points.group_names)

    def by_row(name: str, title: str, values: Array, limit: Guide) -> Chart:
        at = found.drawn[np.isfinite(values[found.drawn])]
        numbers, top = points.rows[found.points[at]].astype(np.float64) + 1, float(values[at].max())
        guides = [limit] if limit.at < 3 * top else []  # From further off it would flatten the points.
        # A guide has its name above it.
        heights = padded(np.array([0, max([top, *(1.12 * guide.at for guide in guides)])]))
        layout = flat(axis("row", padded(numbers)), axis(name, heights))
        return chart(name, title, at, numbers, values[at], layout, *guides)

    at = found.drawn
    reach = max(float(np.abs(found.residuals[at]).max()), found.rounding)
    across = f"fitted {'ln y' if fit.data.logged else fit.loss.link_function.mean}"
    up = fit.loss.noise.residual_name(fit.data)
    layout = flat(axis(across, padded(found.fitted[at])), axis(up, padded(np.array([-reach, reach]))))
    charts = [
        chart("residuals", "Residuals", at, found.fitted[at], found.residuals[at], layout, Guide("y", 0))
    ]
    known = np.isfinite(found.standardized)
    if fit.loss.noise.is_additive and known[at].any():
        ranks = np.empty(fit.rows)
        ranks[np.argsort(found.standardized)] = np.arange(fit.rows)
        at = at[known[at]]
        expected, seen = normal_scores(ranks[at], int(known.sum())), found.standardized[at]
        ends = padded(expected)
        layout = flat(axis("normal noise", ends), axis("standardized", padded(np.append(seen, expected))))
        charts.append(chart("quantiles", "Normal Q-Q", at, expected, seen, layout))
        charts[-1].traces.insert(0, line(np.array(ends), np.array(ends), "$muted", "dot", 1.2))
    measures = [
        ("leverage", "Leverage", found.leverage, Guide("y", 2 * fit.rank / fit.rows, "twice the mean")),
        ("influence", "Cook's distance", found.cooks, Guide("y", INFLUENTIAL, "influential")),
    ]
    return charts + [by_row(*each) for each in measures if np.isfinite(each[2][found.drawn]).any()]
