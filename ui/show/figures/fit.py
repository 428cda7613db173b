"""The fit chart: a curve for one input, a surface for two, predicted against actual for more."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core import InputError
from core.numerics.arrays import Array
from core.numerics.tracing import Curves
from ui.experiment.curves import (
    BestCurve,
    best_curves,
    interval_name,
    problem_curves,
    too_large_to_drag,
)
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of, in_a_plane
from ui.scene.pick import is_typed
from ui.scene.points import MOST_DRAWN
from ui.show.controls import control
from ui.show.figures import fit_curves
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.classes import boundaries, with_classes
from ui.show.figures.diagnostics import LEAVE_OUT
from ui.show.figures.fit_parts import (
    Legend,
    dated,
    numbering,
    points_layer,
    points_legend,
    residuals_layer,
    sample_caption,
)
from ui.show.figures.fit_planes import plane_chart, versus_chart
from ui.show.figures.layers import FEW_POINTS, Layer, Line
from ui.show.figures.network import network_of, room_for_units, units_under
from ui.show.figures.overlays import (
    fresh_curves,
    pinned_curves,
    true_curve,
    with_means,
    with_peaks,
    with_range,
)
from ui.show.figures.window import Window, log_axes, unplaced, window_for

_MOST_POOLED_AGAIN = 20_000
_FURTHEST_UNKNOWN = 10
"""In ranges of the standards. Making room for one further out would shrink them to a dot."""
_NOWHERE = np.empty((2, 0))


def _pooled_curve(experiment: Experiment, traced: Callable[..., Line]) -> tuple[list[Layer], Legend]:
    """Beside the groups' own curves, the one that ignores them. It may even slope the other way."""
    scene = experiment.scene
    if experiment.grouping == "pooled" or len(scene.points) > _MOST_POOLED_AGAIN:
        return [], []
    if not best_curves(experiment)[0].fit.linear:  # A formula would need another search.
        return [], []
    try:
        pooled = problem_curves(experiment.beside("pooled", replace(scene, grouping="pooled")))
    except InputError:  # One group is at fault, and the results name it.
        return [], []
    lines: list[Layer] = [traced(curve.values, colour="muted", dash="dash", width=1.6) for curve in pooled]
    return lines, [("exact", "pooled")] if lines else []


def fit_chart(experiment: Experiment, solved: bool = True) -> Chart:
    """With the runners in the Descent view. Unsolved, it has only the points, which can then be mended."""
    chart, classes = _chart(experiment, solved), classes_of(experiment.scene)
    points = experiment.scene.points
    chart = replace(chart, numbering=numbering(points, experiment.rows.shown), groups=points.group_names)
    chart = with_peaks(chart, experiment) if solved else chart
    if classes is None or not (solved or experiment.scene.points.inputs <= 2):
        return with_means(with_range(chart, experiment), experiment)
    return with_range(with_classes(chart, experiment, classes), experiment)


def _chart(experiment: Experiment, solved: bool) -> Chart:
    scene, view = experiment.scene, experiment.scene.view
    running = view.mode == "descent"
    if not solved:
        return _flat_chart(experiment, window_for(experiment, _NOWHERE, _editable(experiment)), [], [], [])
    curves = problem_curves(experiment) if running else best_curves(experiment)
    if scene.points.inputs == 1:
        return _curve_chart(experiment, curves, running)
    if in_a_plane(experiment.scene):
        window = window_for(experiment, _NOWHERE, _editable(experiment))
        return _flat_chart(experiment, window, *boundaries(experiment, curves, window, running), [])
    draw = plane_chart if scene.points.inputs == 2 and not view.versus else versus_chart
    runs = running and (experiment.problem, len(scene.runners), view.focus)
    key = curves, runs, view.residuals, view.versus
    return experiment.memo.get("fit chart", key, lambda: draw(experiment, curves, running))


def _can_be_edited(experiment: Experiment) -> bool:
    points = experiment.scene.points
    is_flat = points.inputs == 1 or in_a_plane(experiment.scene)
    return is_flat and len(points) <= MOST_DRAWN and all(map(is_typed, (*points.pick.x, points.pick.y)))


def _editable(experiment: Experiment) -> bool:
    return _can_be_edited(experiment) and (experiment.scene.view.editing or not experiment.scene.points.real)


def _flat_chart(
    experiment: Experiment, window: Window, layers: list[Layer], legend: Legend, options: list[Spec]
) -> Chart:
    scene, points, rows = experiment.scene, experiment.scene.points, experiment.rows
    editable, dots = _editable(experiment), points_layer(rows)
    offered = zip(("view.log_across", "view.log_up"), log_axes(experiment)[1], strict=True)
    logs = [control(scene, field) for field, offer in offered if offer]
    dates = dated(points)
    layout = window.layout(
        (points.names[0], points.names[-1]), (dates[0], dates[1 if in_a_plane(scene) else -1])
    )
    hint = "Click to add a point, drag to move it, double-click to remove it." if editable else ""
    gesture = {"type": "points"} if editable else None
    if experiment.mode == "fit" and scene.view.panel == "check" and not editable:
        gesture, hint = LEAVE_OUT, "Click a point to leave it out, or to put it back."
    # A cloud of points would hide the curves, and a few must lie on top to be picked up.
    beneath = [layer for layer in layers if layer.type == "band"]
    above = [layer for layer in layers if layer.type != "band"]
    return Chart(
        "fit",
        "Fit",
        [],
        layout,
        [*beneath, dots, *above] if len(dots.x) > FEW_POINTS else [*beneath, *above, dots],
        legend + points_legend(rows),
        f"{sample_caption(rows, len(rows.drawn))} {unplaced(experiment, window)}".strip(),
        logs + options,
        hint=hint,
        gesture=gesture,
        switches=[control(scene, "view.editing")] if points.real and _can_be_edited(experiment) else [],
        zoom={"field": "view.zoom", "ranges": window.zoom and window.ranges(window.zoom)},
        reach=window.ranges(window.reach) if layers and not window.zoom else None,
    )


def _curve_chart(experiment: Experiment, curves: list[BestCurve], running: bool) -> Chart:
    scene, view = experiment.scene, experiment.scene.view
    marks, has_terms = fit_curves.reading_marks(experiment, curves), fit_curves.has_terms(curves)
    has_bands = any(not curve.judged.no_errors_because for curve in curves)
    terms = view.parts and has_terms
    also = np.array([mark.at for mark in marks]).reshape(-1, 2).T
    if unknown := None if running else fit_curves.unknown_marks(experiment, curves):
        x = scene.points.table[experiment.rows.drawn, 0]
        is_near = np.abs(unknown.x - x.mean()) <= _FURTHEST_UNKNOWN * np.ptp(x)
        also = np.hstack([also, [unknown.x[is_near], unknown.y[is_near]]])
    if terms:
        also = np.hstack([also, _terms_reach(experiment)])
    if learns := running and network_of(experiment):
        also = np.hstack([also, room_for_units(experiment)])
    window = window_for(experiment, also, _editable(experiment))
    pooled = "ink" if scene.points.group_names else "accent"  # The accent is the first group's colour.
    layers: list[Layer] = []
    legend: Legend = [("runner", "this step")] if running else []

    def kept(slot: str, make: Callable[[], Sequence[Layer]], *also: object) -> Sequence[Layer]:
        return experiment.memo.drafted(slot, (curves, window, running, also), make, window.rough)

    if curves and running:
        legend.append(("exact", "best fit"))
    elif curves and curves[0].group is None:
        legend.append((f"line {pooled} solid", "best fit"))
    bands_name = f"{interval_name(curves, 'inverse')} bands"
    if view.bands and has_bands:
        if not too_large_to_drag(experiment, curves):
            layers += kept("bands", lambda: fit_curves.bands(curves, window))
        legend.append(("band", bands_name))
    if terms:
        legend.append(("part", "terms"))
    if learns:
        layers += units_under(experiment, window)
        legend.append(("units", "units"))
    if terms and not running:
        layers += kept("term lines", lambda: fit_curves.term_lines(experiment, window))
    if view.residuals != "none":
        layers.append(residuals_layer(experiment, curves, running))

    def traced(function: Curves, **style: Any) -> Line:
        x, each = window.trace(function)  # Several curves make one line, with a break after each.
        x, each = np.append(x, np.nan), np.pad(each, ((0, 0), (0, 1)), constant_values=np.nan)
        return Line(np.tile(x, len(each))[:-1], each.ravel()[:-1], **style)

    if view.bands and has_bands and len(curves) == 1 and curves[0].fit.posterior and not running:
        if not too_large_to_drag(experiment, curves):
            layers += kept("draws", lambda: [traced(curves[0].draws, colour="muted", width=1, alpha=0.55)])
        legend.append(("line muted solid", "sampled curves"))
    for addition in [true_curve] if running else [true_curve, _pooled_curve, pinned_curves, fresh_curves]:
        more, named = addition(experiment, traced)
        layers, legend = layers + more, legend + named
    layers += kept("best lines", lambda: fit_curves.best_lines(curves, window, not running, pooled), pooled)
    if running:
        runners = experiment.problem, len(scene.runners), terms and view.focus + 1
        layers += kept("curves", lambda: fit_curves.runner_curves(experiment, curves, window, terms), runners)
    options = [control(scene, "view.bands", label=bands_name)] if has_bands else []
    options += [control(scene, "view.parts")] if has_terms else []
    options.append(control(scene, "view.residuals"))
    if unknown:
        layers, legend = [*layers, unknown], [*legend, (unknown.type, "unknowns")]
    return _flat_chart(experiment, window, [*layers, *marks], legend, options)


def _terms_reach(experiment: Experiment) -> Array:
    """Two places that bring the terms into view, unless that would flatten the points."""
    drawn = experiment.scene.points.table[experiment.rows.drawn]
    terms, span = fit_curves.term_heights(experiment, drawn[:, 0]), np.ptp(drawn[:, -1])
    low, high = min(drawn[:, -1].min(), 0) - span, max(drawn[:, -1].max(), 0) + span
    return np.array([drawn[[0, 0], 0], np.clip([terms.min(), terms.max()], low, high)])
