"""What every form of the fit chart has: its points, their legend, and a word on which are drawn."""

from dataclasses import replace

import numpy as np

from core.models.groups import in_each_group
from core.numerics.arrays import Array, Indices
from ui.experiment.curves import BestCurve, curve_values
from ui.experiment.experiment import Experiment
from ui.experiment.rows import Split
from ui.scene.points import Points
from ui.show.figures.layers import PointsLayer
from ui.show.figures.moving import Drawing, Residuals

Legend = list[tuple[str, str]]


def points_layer(rows: Split, shown: Indices | None = None) -> PointsLayer:
    """The first input against y."""
    points, shown = rows.points, rows.in_range if shown is None else shown
    table, out = points.table[shown], ~(np.isin(shown, rows.drawn) | points.outside[shown])
    layer = PointsLayer(table[:, 0], table[:, -1], shown.astype(np.int32))
    return replace(
        layer,
        test=np.isin(shown, rows.test).astype(np.uint8) if len(rows.test) else None,
        group=None if points.groups is None else points.groups[shown].astype(np.uint8),
        out=out.astype(np.uint8) if out.any() else None,
        sigma=points.bars(shown),
        x_sigma=None if points.x_sigma is None else points.x_sigma[shown],
    )


def dated(points: Points) -> list[bool]:
    """Whether each input holds dates, and then whether y does."""
    return [points.column(at).date for at in (*points.pick.x, points.pick.y)]


def numbering(points: Points, shown: Indices) -> list[Indices] | None:
    """What a chart needs to name its points as the table does."""
    if len(points) == len(points.sheet) * points.pick.width:
        return None
    return [shown.astype(np.int32), points.rows[shown].astype(np.int32)]


def points_legend(rows: Split) -> Legend:
    legend = [(f"group{at}", name) for at, name in enumerate(rows.points.group_names)]
    if len(rows.test):
        legend.append(("hollow", "test point"))
    if len(rows.drawn) < len(rows.in_range):
        legend.append(("out", "left out"))
    return legend


def sample_caption(rows: Split, drawn: int) -> str:
    used = len(rows.train) + len(rows.test)
    if drawn >= used:
        return ""
    fitted = "every training row" if len(rows.test) else "them all"
    return f"A random sample of {drawn:,} of the {used:,} points is drawn; the fit uses {fitted}."


def colour_of(curve: BestCurve) -> str:
    return "accent" if curve.group is None else f"group{curve.group % 7}"


def drawing_at(experiment: Experiment, inputs: Array, linked: bool = True) -> Drawing:
    """What the chart shows: y if `linked`, and otherwise the log-odds."""
    model, loss = experiment.problem.require_model(), experiment.problem.row_loss
    link, shown = experiment.link.name, experiment.link.inverse
    if not linked:
        link, shown = "identity" if loss.family is loss else "logit", lambda outputs: loss.linked(outputs)[0]
    drawing = Drawing(model.drawing(inputs) | ({} if link == "identity" else {"link": link}))
    drawing.values_for = lambda w: shown(model.predict(w, inputs))
    return drawing


def runner_drawings(experiment: Experiment, curves: list[BestCurve], x: Array) -> list[Drawing]:
    """One for each group that has a curve or, with no best fit, for every group."""
    each = [curve.inputs(x) for curve in curves] or in_each_group(x, len(experiment.problem.group_labels))
    return [drawing_at(experiment, inputs) for inputs in each]


def residuals_layer(experiment: Experiment, curves: list[BestCurve], running: bool) -> Residuals:
    """Over one input or two: to the runner in focus, or else to the best fit."""
    view, rows = experiment.scene.view, experiment.rows.drawn
    x, y, *z = experiment.scene.points.table[rows].T
    lines = Residuals(view.focus, x, y, None, view.residuals == "squares" and not z, z[0] if z else None)
    if running:
        return replace(lines, predictor=drawing_at(experiment, experiment.rows.inputs(rows)))
    return replace(lines, fitted=curve_values(curves, experiment, rows), colour="accent")
