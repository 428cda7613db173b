"""The fit chart for two classes: their points, and in the plane of two inputs the boundary between them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.models.groups import in_each_group
from core.numerics.arrays import Array
from ui.experiment.curves import BestCurve, places_asked
from ui.experiment.experiment import Experiment
from ui.scene.classes import Classes, classes_of, in_a_plane
from ui.show.controls import control
from ui.show.figures.chart import Chart, flat
from ui.show.figures.fit_parts import Legend, colour_of, drawing_at
from ui.show.figures.layers import Layer, Mark, PointsLayer
from ui.show.figures.moving import Boundary, Residuals, Versus
from ui.show.figures.network import boundary_side, network_of
from ui.show.figures.window import Window

_MOST_CELLS = 40_000
"""Of the numbers that are sent for the runners' boundaries."""
_SIDES = 17, 65
"""The fewest and the most places along a side of their grid."""
_STILL_SIDE = 97


def with_classes(chart: Chart, experiment: Experiment, classes: Classes) -> Chart:
    """A chart that was made for amounts, with the classes at 0 and 1, by their names, and in colour."""
    scene, points = experiment.scene, experiment.scene.points
    in_plane = in_a_plane(scene)
    coloured = in_plane or points.groups is None

    def as_class(y: Array) -> Array:
        return np.where(y == classes.values[1], 1.0, 0.0)

    def redrawn(layer: Layer) -> Layer:
        if isinstance(layer, Residuals):
            return replace(layer, y=as_class(layer.y))
        if isinstance(layer, Versus):
            return replace(layer, x=as_class(layer.x) + _sideways(layer.rows))
        if not isinstance(layer, PointsLayer):
            return layer
        y = as_class(points.table[layer.rows, -1])
        placed = replace(
            layer, sigma=None, x_sigma=None, group=y.astype(np.uint8) if coloured else layer.group
        )
        if in_plane:
            return replace(placed, y=points.table[layer.rows, 1])
        return replace(placed, y=y) if points.inputs == 1 else replace(placed, x=y + _sideways(layer.rows))

    layers, legend = [redrawn(layer) for layer in chart.layers], chart.legend
    if coloured and any(isinstance(layer, PointsLayer) for layer in layers):
        legend = [entry for entry in legend if not entry[0].startswith("group")]
        legend += [(f"group{at}", name) for at, name in enumerate(classes.names)]
    probability = {"title": {"text": outcome_name(experiment)}}
    x_axis, y_axis = chart.layout["xaxis"], chart.layout["yaxis"]
    if in_plane:
        y_axis = y_axis | {"title": {"text": points.names[1]}}
    elif points.inputs == 1:
        y_axis = y_axis | probability | {"tickvals": [0, 0.5, 1], "ticktext": ["0", "0.5", "1"]}
    else:
        y_axis = y_axis | probability | {"range": [-0.08, 1.08]}
        x_axis = x_axis | {"range": [-0.5, 1.5], "tickvals": [0, 1], "ticktext": list(classes.names)}
        chart = replace(chart, traces=[], caption="A good fit is low on the left, and high on the right.")
        legend = [entry for entry in legend if entry[0] != "exact"]
    if in_plane and chart.gesture:
        offer = {"first": f"+ {classes.names[0]}", "second": f"+ {classes.names[1]}"}
        chart = replace(
            chart,
            switches=[control(scene, "view.adding", offer, kind="segments", bare=True), *chart.switches],
        )
    groups = classes.names if coloured else chart.groups
    return replace(chart, layers=layers, legend=legend, layout=flat(x_axis, y_axis), groups=groups)


def _sideways(rows: NDArray[np.int32]) -> Array:
    """Spreads the points of a class into a strip, so that they do not hide one another."""
    return np.asarray((rows * (5**0.5 - 1) / 2 % 1 - 0.5) / 2)


def class_name(experiment: Experiment, classes: Classes) -> str:
    """What the model gives the probability of."""
    points = experiment.scene.points
    return classes.names[1] if points.classes else f"({points.names[-1]} = {classes.names[1]})"


def outcome_name(experiment: Experiment) -> str:
    classes, y = classes_of(experiment.scene), experiment.scene.points.names[-1]
    return f"probability of {class_name(experiment, classes)}" if classes else y


def boundaries(
    experiment: Experiment, curves: list[BestCurve], window: Window, running: bool
) -> tuple[list[Layer], Legend]:
    layers: list[Layer] = []
    legend: Legend = []
    if running:
        scene = experiment.scene
        key = experiment.problem, window, len(scene.runners), scene.view.focus
        layers += experiment.memo.get("boundaries", key, lambda: _of_runners(experiment, window))
        legend.append(("runner", "this step"))
    if curves:
        key_best = curves, window, running
        layers = [
            *experiment.memo.get("best boundaries", key_best, lambda: _of_best(curves, window, running)),
            *layers,
        ]
    if curves and running:
        legend.append(("exact", "best fit"))
    elif curves and curves[0].group is None:
        legend.append(("line ink solid", "even odds"))
    elif curves:
        legend += [(f"line {colour_of(curve)} solid", curve.name) for curve in curves]
    for at in places_asked(experiment).tolist() if curves else []:
        layers.append(
            Mark("prediction", at, "extrapolated" if curves[0].fit.extrapolates(at) else "prediction")
        )
    return layers, legend


def _grid(window: Window, side: int) -> tuple[Array, Array, Array]:
    """Its places across and up, evenly spaced on the screen, and every pair of them, row by row."""
    x, y = (
        (np.geomspace if log else np.linspace)(*ends, side)
        for ends, log in zip(window.reach, window.logs, strict=True)
    )
    return x, y, np.column_stack([np.tile(x, side), np.repeat(y, side)])


def _of_best(curves: list[BestCurve], window: Window, running: bool) -> list[Boundary]:
    x, y, places = _grid(window, int(_STILL_SIDE / len(curves) ** 0.25))
    found = []
    for curve in curves:
        outputs, _ = curve.fit.loss.linked(curve.fit.model.predict(curve.fit.working, curve.inputs(places)))
        colour = "muted" if running else "ink" if curve.group is None else colour_of(curve)
        line = Boundary(x, y, colour=colour, dashed=running, shaded=len(curves) == 1 and not running)
        found.append(replace(line, fitted=np.clip(outputs, -1e30, 1e30).astype(np.float32)))
    return found


def _of_runners(experiment: Experiment, window: Window) -> list[Boundary]:
    problem, scene = experiment.problem, experiment.scene
    groups = len(problem.group_labels)
    side = int(np.clip((_MOST_CELLS / problem.size / (groups or 1)) ** 0.5, *_SIDES))
    x, y, places = _grid(window, boundary_side(experiment) if network_of(experiment) else side)
    found = []
    for inputs in in_each_group(places, groups):
        drawing = drawing_at(experiment, inputs, linked=False)
        found += [
            Boundary(x, y, at, drawing, shaded=not groups and at == scene.view.focus)
            for at in range(len(scene.runners))
        ]
    return found
