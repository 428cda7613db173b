"""What is added to the fit chart: pinned and fresh fits, peaks, a range of x, and replicates' means."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from core import InputError
from core.inference.bias_variance import SAMPLES
from core.inference.diagnostics import mean_and_sd
from core.models.formula_fit import FormulaFit
from core.models.peaks import MOST_PEAKS, Peaks
from core.numerics.arrays import Array, Indices, distinct_rows
from ui.experiment.budgets import past_the_limit, pinned
from ui.experiment.comparison import LETTERS
from ui.experiment.curves import BestCurve, best_curves
from ui.experiment.experiment import Experiment
from ui.experiment.fresh_samples import fresh_fits, generator_of
from ui.experiment.judging import refits_quickly
from ui.scene.classes import classes_of
from ui.scene.curves import peaks_in
from ui.scene.data_sets import true_curve_of
from ui.scene.scene import Scene
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit_parts import colour_of, points_layer
from ui.show.figures.layers import Band, Guide, Layer, Line, PointsLayer, with_label
from ui.show.figures.traces import scatter
from ui.text.cells import read_spans

Overlay = tuple[list[Any], list[tuple[str, str]]]
"""Layers, and their entries in the legend."""

PIN_STYLES = (("runner0", "dash"), ("runner2", "dot"), ("runner3", "dashdot"), ("runner4", "longdash"))
_MOST_SHADED_PEAKS = 32
_MOST_MEANS = 500
_FEWEST_FOR_A_RANGE = 5


def pin_is_drawn(experiment: Experiment, pin: Experiment) -> bool:
    return pin.scene.points.pick.x == experiment.scene.points.pick.x


def true_curve(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    """The curve that a built-in data set was made from, if there is one."""
    if (truth := true_curve_of(experiment.scene.points)) is None:
        return [], []
    return [sampled(truth, colour="good", dash="dash", width=1.8)], [("line good dash", "true curve")]


def pinned_curves(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    if experiment.scene.view.panel != "compare" or not experiment.scene.pins:
        return [], []

    def draw() -> tuple[Overlay, bool]:
        layers, legend, quick = [], [], True
        pins = pinned(experiment)
        passed_over = [experiment, *past_the_limit(experiment, pins)]
        for letter, (colour, dash), pin in zip(LETTERS, PIN_STYLES, pins, strict=False):
            if pin not in passed_over and pin_is_drawn(experiment, pin):
                with suppress(InputError):  # The tab gives the reason.
                    layers += [
                        sampled(curve.values, colour=colour, dash=dash, width=2.2)
                        for curve in best_curves(pin)
                    ]
                    legend.append((f"line {colour} {dash}", letter))
                    quick = quick and refits_quickly(pin)
        return (layers, legend), quick

    return _while_quick(experiment, "pinned curves", draw)


def fresh_curves(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    sample = generator_of(experiment)
    if experiment.scene.view.panel != "variance" or sample is None:
        return [], []

    def draw() -> tuple[Overlay, bool]:
        layers, legend = [], [("line good dash", "true curve")]
        with suppress(InputError):  # The tab gives the reason.
            curves = fresh_fits(experiment).curves
            layers.append(sampled(curves, colour="muted", width=1, alpha=0.4))
            layers.append(sampled(lambda x: curves(x).mean(axis=0), colour="runner0", width=2.5))
            legend += [("line muted solid", f"{SAMPLES} fresh fits"), ("line runner0 solid", "their mean")]
        layers.append(sampled(sample.truth, colour="good", dash="dash", width=2.5))
        return (layers, legend), refits_quickly(experiment)

    return _while_quick(experiment, "fresh curves", draw)


def _while_quick(experiment: Experiment, slot: str, draw: Callable[[], tuple[Overlay, bool]]) -> Overlay:
    """Curves follow a drag if `draw` last found them quick to fit. Otherwise they wait for its end."""
    overlay, quick = experiment.memo.latest(slot, object(), draw, experiment.dragging)
    if experiment.dragging and quick:
        overlay, _ = experiment.memo.latest(slot, object(), draw, stale=False)
    return overlay


class PeakNumber(Layer):
    at: tuple[float, float]
    label: str

    def traces(self) -> list[Spec]:
        trace = scatter("markers", *np.array(self.at)[:, None], marker={"size": 14, "opacity": 0})
        more = {"textposition": "top center", "cliponaxis": False, "meta": {"answer": True}}
        return [with_label(trace, self.label) | more]


def with_peaks(chart: Chart, experiment: Experiment) -> Chart:
    """Each peak is shaded on its baseline and numbered. A click adds another."""
    scene, peaks = experiment.scene, peaks_in(experiment.scene)
    if peaks is None or experiment.mode != "fit" or scene.points.inputs > 1:
        return chart
    curves = best_curves(experiment)
    if peaks.count * len(curves) <= _MOST_SHADED_PEAKS:
        drawn = [layer for curve in curves for layer in _shaded_peaks(peaks, curve)]
        numbers = [layer for layer in drawn if isinstance(layer, PeakNumber)]
        chart = replace(
            chart, layers=[*(each for each in drawn if each not in numbers), *chart.layers, *numbers]
        )
    if chart.gesture == {"type": "points"} and not scene.points.real:  # They are otherwise always editable.
        chart = replace(chart, switches=[control(scene, "view.editing")])
        chart = chart if scene.view.editing else replace(chart, gesture=None, hint="")
    if chart.gesture or peaks.count == MOST_PEAKS:
        return chart
    return replace(chart, gesture={"type": "peak"}, hint="Click where a peak is missing to add it.")


def _shaded_peaks(peaks: Peaks, curve: BestCurve) -> list[Layer]:
    fit = curve.fit
    assert isinstance(fit, FormulaFit)
    if fit.data.logged and fit.group_labels:  # An offset then multiplies the peaks.
        return []
    values, (low, high) = fit.values_in(curve.label), fit.extremes[:, 0]
    places, widths = (np.array([values[name] for name in names]) for names in (peaks.places, peaks.widths))
    near = places[:, None] + widths[:, None] * np.linspace(-3, 3, 61)
    x: Array = np.unique(np.clip(np.append(np.linspace(low, high, 200), near), low, high))
    each = peaks.each(values, x)
    baseline = curve.values(x) - each.sum(axis=0)
    layers: list[Layer] = [Line(x, baseline, "muted", "dot", 1.4, answer=True)]
    for at, peak in enumerate(each):
        colour = f"group{at % 7}" if curve.group is None else colour_of(curve)
        layers.append(Band(x, baseline, baseline + peak, colour, 0.25, answer=True, group=curve.group))
        if curve.group is None and low <= places[at] <= high:
            top = max(float(curve.values(places[at])), float(np.interp(places[at], x, baseline)))
            layers.append(PeakNumber((float(places[at]), top), str(at + 1)))
    return layers


class Outside(Layer):
    """Points outside the range of x."""

    points: PointsLayer

    def traces(self) -> list[Spec]:
        faint = {"opacity": 0.22, "legendgroup": "outside", "meta": {}, "hoverinfo": "x+y"}
        return [trace | faint for trace in self.points.traces()]


class Means(Layer):
    """Each stands for several rows, so none can be picked up."""

    points: PointsLayer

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
