"""The fit chart for several inputs: a surface over two, and predicted against actual for any number."""

from dataclasses import replace

import numpy as np

from core.numerics.arrays import Array, Flags, grid_of
from core.surface import beside_a_break
from ui.experiment.curves import BestCurve, curve_values
from ui.experiment.experiment import Experiment
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec, axis, flat, padded, solid
from ui.show.figures.fit_parts import (
    colour_of,
    dated,
    drawing_at,
    points_layer,
    points_legend,
    residuals_layer,
    runner_drawings,
    sample_caption,
)
from ui.show.figures.layers import Layer
from ui.show.figures.moving import Mesh, Versus
from ui.show.figures.traces import line

_MESH_SIDE = 9
_MOST_MOVING = 400
"""Of points that move in every frame."""


def plane_chart(experiment: Experiment, curves: list[BestCurve], running: bool) -> Chart:
    scene, rows, points = experiment.scene, experiment.rows, experiment.scene.points
    shown = points.table[rows.in_range]
    box = np.array([padded(shown[:, at], 0.05) for at in (0, 1)])
    is_flat = bool(curves) and curves[0].fit.linear and curves[0].fit.size <= 3 and not rows.log_y
    side = _MESH_SIDE if is_flat else 2 * _MESH_SIDE
    fine = side if is_flat else 60
    grid, smooth = grid_of(box, side).reshape(-1, 2), grid_of(box, fine).reshape(-1, 2)

    heights = padded(shown[:, -1], 0.3)

    def gaps(curve: BestCurve, places: Array, side: int) -> Flags:
        return beside_a_break(curve.values, places.reshape(side, side, 2), (heights[1] - heights[0]) / 50)

    def surface(curve: BestCurve) -> Spec:
        colour = "$muted" if running else f"${colour_of(curve)}"
        return {
            "type": "surface",
            "x": smooth[:fine, 0],
            "y": smooth[::fine, 1],
            "z": np.where(gaps(curve, smooth, fine), np.nan, curve.values(smooth).reshape(fine, fine)),
            "colorscale": [[0, colour], [1, colour]],
            "opacity": 0.25 if running else 0.4,
            "meta": {"answer": True},
            "legendgroup": "band",
            "hoverinfo": "x+y+z",
            "showscale": False,
        }

    layers: list[Layer] = []
    legend = [("band", "best fit")]
    if running:
        legend = [("runner", "this step"), ("band", "best fit")]
        across = grid[:, 0]
        if curves and curves[0].fit.linear:  # Then a pole is a term's, and stays put whatever the weights.
            across = np.where(gaps(curves[0], grid, side).ravel(), np.nan, across)
        for mesh in runner_drawings(experiment, curves, grid):
            layers += [Mesh(at, across, grid[:, 1], side, mesh) for at in range(len(scene.runners))]
    if scene.view.residuals != "none":
        layers.append(residuals_layer(experiment, curves, running))
    layers.append(replace(points_layer(rows), y=shown[:, 1], z=shown[:, 2]))
    ends = zip(points.names, (*box, heights), dated(points), strict=False)
    return Chart(
        "fit",
        "Fit",
        [surface(curve) for curve in curves],
        solid(*(axis(name, each, date=date) for name, each, date in ends)),
        layers,
        legend + points_legend(rows),
        sample_caption(rows, len(rows.drawn)),
        [
            control(scene, "view.residuals", {"none": "Hidden", "lines": "Lines"}),
            control(scene, "view.versus"),
        ],
        hint="Drag to turn it.",
    )


def versus_chart(experiment: Experiment, curves: list[BestCurve], running: bool) -> Chart:
    scene, rows, name = experiment.scene, experiment.rows, experiment.scene.points.names[-1]
    shown = rows.drawn[:: -(-len(rows.drawn) // _MOST_MOVING)] if running else rows.in_range
    actual = scene.points.table[shown, -1]
    layer: Layer
    if running:
        layer = Versus(
            scene.view.focus,
            actual,
            shown.astype(np.int32),
            drawing_at(experiment, experiment.rows.inputs(shown)),
        )
        ends, legend = padded(actual, 0.12), [("dot", "this step")]
    else:
        fitted = curve_values(curves, experiment, shown)
        layer = replace(points_layer(rows, shown), x=actual, y=fitted, sigma=None, x_sigma=None)
        ends, legend = padded(np.append(actual, fitted[np.abs(fitted) < 1e100])), points_legend(rows)
    return Chart(
        "fit",
        "Fit",
        [line(ends, ends, "$muted", "dash", 1.8)],
        flat(
            *(
                axis(f"{which} {name}", ends, date=dated(scene.points)[-1])
                for which in ("actual", "predicted")
            )
        ),
        [layer],
        [*legend, ("exact", "perfect")],
        sample_caption(rows, len(shown)) or "A point on the dashed line is predicted exactly.",
        [control(scene, "view.versus")] if scene.points.inputs == 2 else [],
    )
