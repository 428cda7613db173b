"""What the table adds to the fit chart: a range of x, and replicates as their means."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.inference.diagnostics import mean_and_sd
from core.numerics.arrays import Indices, distinct_rows
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of
from ui.scene.scene import Scene
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit_parts import points_layer
from ui.show.figures.layers import Guide, Layer, Line, PointsLayer
from ui.text.spans import read_spans

_MOST_MEANS = 500
_FEWEST_FOR_A_RANGE = 5


@dataclass(frozen=True, eq=False)
class Outside:
    """Points outside the range of x."""

    points: PointsLayer
    type: Literal["outside"] = "outside"

    def traces(self) -> list[Spec]:
        faint = {"opacity": 0.22, "legendgroup": "outside", "meta": {}, "hoverinfo": "x+y"}
        return [trace | faint for trace in self.points.traces()]


@dataclass(frozen=True, eq=False)
class Means:
    """Each stands for several rows, so none can be picked up."""

    points: PointsLayer
    type: Literal["means"] = "means"

    def traces(self) -> list[Spec]:
        return [trace | {"meta": {}, "hoverinfo": "x+y"} for trace in self.points.traces()]


def with_range(chart: Chart, experiment: Experiment) -> Chart:
    scene, points = experiment.scene, experiment.scene.points
    if points.inputs > 1 or points.pick.ranged != points.pick.x[0]:
        return chart
    x = points.table[experiment.rows.shown, 0]
    is_offered = experiment.mode == "fit" and len(x) >= _FEWEST_FOR_A_RANGE
    if is_offered:
        chart = replace(chart, controls=[*chart.controls, control(scene, "view.ranging")])
    is_dragged = is_offered and scene.view.ranging
    if not len(x) or not (points.pick.x_range or is_dragged):
        return chart
    spans = read_spans(points.pick.x_range, points.dates[0]) if points.pick.x_range else [(-np.inf, np.inf)]
    whole = min(low for low, _ in spans), max(high for _, high in spans)
    ends = [end for span in spans for end in span if np.isfinite(end)]
    if is_dragged:
        ends = [
            float(end if np.isfinite(end) else last)
            for end, last in zip(whole, (x.min(), x.max()), strict=True)
        ]
        hint = "Drag across the points to fit, or drag either end."
        chart = replace(chart, gesture={"type": "range", "ends": ends}, hint=hint)
    outside = points_layer(experiment.rows, np.setdiff1d(experiment.rows.shown, experiment.rows.in_range))
    layers: list[Layer] = [Guide("x", end) for end in ends]
    layers += [Outside(outside)] if len(outside.x) else []
    for layer in chart.layers:
        if isinstance(layer, Line) and layer.answer and not layer.within and len(outside.x):
            layers.append(replace(layer, width=1.4, alpha=0.45))
            layer = replace(layer, within=whole)
        layers.append(layer)
    named = [("outside", "outside the range")] if len(outside.x) else []
    return replace(chart, layers=layers, legend=chart.legend + named)


def with_means(chart: Chart, experiment: Experiment) -> Chart:
    """Only the picture changes: the fit goes on using every point."""
    scene, points, rows = experiment.scene, experiment.scene.points, experiment.rows
    if points.inputs > 1 or experiment.mode != "fit" or classes_of(scene):
        return chart
    shown = scene.view.replicates
    fitted = experiment.memo.get("means", (rows, points.pick.group, shown), lambda: _means(scene, rows.train))
    if fitted is None:
        return chart
    chart = replace(chart, controls=[*chart.controls, control(scene, "view.replicates")])
    if shown == "each":
        return chart
    swaps: dict[str, Layer] = {"points": Means(fitted)}
    if outside := _means(scene, np.flatnonzero(points.outside & ~(points.blank | points.left_out))):
        swaps["outside"] = Outside(outside)
    layers = [swaps.get(layer.type, layer) for layer in chart.layers]
    caption = f"Each mark is a mean ± {shown.upper()}. The fit uses every point."
    chart = replace(chart, layers=layers, caption=caption)
    return (
        chart if chart.gesture and chart.gesture["type"] == "range" else replace(chart, gesture=None, hint="")
    )


def _means(scene: Scene, used: Indices) -> PointsLayer | None:
    """None unless most of these points have a replicate."""
    points = scene.points
    x, y = points.table[used, 0], points.table[used, -1]
    if not len(x) or len(np.unique(x[: 2 * _MOST_MEANS])) > _MOST_MEANS:
        return None
    groups = None if points.groups is None else points.groups[used]
    sets = distinct_rows(x[:, None] if groups is None else np.column_stack([groups, x]))
    _, first, counts = np.unique(sets, return_index=True, return_counts=True)
    if len(counts) > _MOST_MEANS or 2 * (counts > 1).sum() < len(counts):
        return None
    mean, sd, sem = mean_and_sd(sets, y)
    return PointsLayer(
        x[first],
        mean,
        np.arange(len(first), dtype=np.int32),
        group=None if groups is None else groups[first].astype(np.uint8),
        sigma=np.nan_to_num(sd if scene.view.replicates == "sd" else sem),
    )
