"""The fit view: a curve for one input, a plane for two, predicted against actual for more."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import Problem
from core.equation import equation, term_values
from core.numerics.arrays import Array
from core.numerics.grids import grid_of
from ui.experiment.experiment import Experiment
from ui.experiment.rows import Rows
from ui.scene.points import MOST_DRAWN
from ui.show.controls import control
from ui.show.figures.chart import ANSWER, Chart, Spec, axis, flat, line, padded, solid
from ui.show.figures.layers import Curve, Layer, Mark, Mesh, Parts, PointsLayer, Residuals, Shape, Versus
from ui.show.sentences import fit_name

_CURVE_POINTS = 201
_MESH_SIDE = 9


def fit_chart(experiment: Experiment, solved: bool = True) -> Chart:
    """Unsolved, it shows the points alone, so that they can still be mended."""
    scene, rows = experiment.scene, experiment.rows
    if not solved:
        ranges = _ranges(rows, 0)
        return _flat_chart(experiment, ranges, [_points_layer(rows)], [], [])
    problem, view, inputs = experiment.problem, scene.view, scene.points.inputs
    draw = _curve if inputs == 1 else _plane if inputs == 2 and not view.versus else _versus
    key = (
        problem,
        len(scene.runners),
        view.focus,
        view.residuals,
        view.parts,
        view.bands,
        view.versus,
        view.predict,
    )
    return experiment.memo.get("fit chart", key, lambda: draw(experiment, problem))


def _ranges(rows: Rows, column: int) -> tuple[tuple[float, float], tuple[float, float]]:
    drawn = rows.points.table[rows.drawn]
    return padded(drawn[:, column], 0.1), padded(drawn[:, -1], 0.15)


def _points_layer(rows: Rows) -> PointsLayer:
    drawn = rows.points.table[rows.drawn]
    test = np.isin(rows.drawn, rows.test).astype(np.uint8) if len(rows.test) else None
    return PointsLayer(drawn[:, 0], drawn[:, -1], rows.drawn.astype(np.int32), len(rows.points), test)


def _sample_caption(rows: Rows, drawn: int) -> str:
    used = len(rows.train) + len(rows.test)
    if drawn == used:
        return ""
    fitted = "every training row" if len(rows.test) else "them all"
    return f"A random sample of {drawn:,} of the {used:,} points is drawn; the fit uses {fitted}."


def _flat_chart(
    experiment: Experiment,
    ranges: tuple[Any, Any],
    layers: list[Layer],
    legend: list[tuple[str, str]],
    options: list[Spec],
) -> Chart:
    points, rows = experiment.scene.points, experiment.rows
    editable = points.inputs == 1 and len(points) <= MOST_DRAWN
    hint = "Click to add a point, drag to move it, double-click to remove it." if editable else ""
    return Chart(
        "fit",
        "Fit",
        [],
        flat(axis(points.names[0], ranges[0]), axis(points.names[-1], ranges[1])),
        layers,
        [*legend, ("hollow", "test point")] if len(rows.test) else legend,
        _sample_caption(rows, len(rows.drawn)),
        options,
        hint=hint,
        gesture={"type": "points"} if editable else None,
        dates=points.dates[0],
    )


def _curve(experiment: Experiment, problem: Problem) -> Chart:
    scene, rows, view = experiment.scene, experiment.rows, experiment.scene.view
    model, fit = problem.require_model(), None if problem.minimum is None else problem.solve()
    drawn = scene.points.table[rows.drawn]
    across, up = _ranges(rows, 0)
    layers: list[Layer] = []
    legend, fields = [("runner", "this step")], ["residuals", "parts"] if model.basis else ["residuals"]
    if fit and view.predict and len(view.predict) == 1:
        at = view.predict[0]
        if abs(value := float(fit.predict(at, check=False))) < 1e100:
            across, up = padded(np.append(drawn[:, 0], at), 0.1), padded(np.append(drawn[:, -1], value), 0.15)
            layers.append(
                Mark("prediction", [at, value], "extrapolated" if fit.extrapolates(at) else "prediction")
            )
    # The curve runs on past the axes, which hold still while points are dragged outward.
    x = np.linspace(*padded(np.array(across), 0.25), _CURVE_POINTS + 8 * problem.size)
    if fit:
        exact = _within_reach(fit.predict(x, check=False), up)
        if not fit.no_errors_because:
            fields.append("bands")
        if view.bands and "bands" in fields:
            defined = np.isfinite(exact)
            inside, centre = x[defined], exact[defined]
            for margin in fit.margins(inside):
                edges = _within_reach(np.concatenate([centre + margin, (centre - margin)[::-1]]), up)
                layers.append(Shape(np.concatenate([inside, inside[::-1]]), edges, fill="band"))
            legend.append(("band", "95% bands"))
        layers.append(Shape(x, exact, stroke="muted", dashed=True, name=ANSWER))
        legend.append(("exact", fit_name(problem)))
    if view.parts and model.basis and (written := equation(problem)).exact is not None:
        layers.append(Parts(view.focus, x, list(term_values(problem, written, x).T)))
        legend.append(("part", "terms"))
        terms = term_values(problem, written, drawn[:, 0]) * written.exact
        span = up[1] - up[0]
        up = padded(np.clip(np.append(terms, up), min(up[0], 0) - span, max(up[1], 0) + span), 0.02)
    if view.residuals != "none":
        squares = view.residuals == "squares"
        layers.append(Residuals(view.focus, drawn[:, 0], drawn[:, -1], model.drawing(drawn[:, 0]), squares))
    curve = model.drawing(x)
    layers += [Curve(at, x, curve) for at in range(len(scene.runners))]
    options = [control(scene, f"view.{name}") for name in fields]
    return _flat_chart(experiment, (across, up), [*layers, _points_layer(rows)], legend, options)


def _within_reach(values: Array, ends: tuple[float, float]) -> Array:
    """Far outside the view, a curve's values only trouble the renderer."""
    room = 50 * (ends[1] - ends[0])
    return np.clip(values, ends[0] - room, ends[1] + room)


def _plane(experiment: Experiment, problem: Problem) -> Chart:
    scene, rows, names = experiment.scene, experiment.rows, experiment.scene.points.names
    drawn = scene.points.table[rows.drawn]
    box = np.array([padded(drawn[:, at], 0.05) for at in (0, 1)])
    side = _MESH_SIDE if problem.size <= 3 else 2 * _MESH_SIDE
    grid = grid_of(box, side).reshape(-1, 2)
    up, model = padded(drawn[:, -1], 0.3), problem.require_model()
    best = (
        np.full(len(grid), np.nan) if problem.minimum is None else problem.solve().predict(grid, check=False)
    )
    exact = {
        "type": "surface",
        "x": grid[:side, 0],
        "y": grid[::side, 1],
        "z": best.reshape(side, side),
        "colorscale": [[0, "$muted"], [1, "$muted"]],
        "opacity": 0.25,
        "name": ANSWER,
        "showscale": False,
    }
    mesh = model.drawing(grid)
    layers: list[Layer] = [Mesh(at, grid[:, 0], grid[:, 1], side, mesh) for at in range(len(scene.runners))]
    if scene.view.residuals != "none":
        below = model.drawing(drawn[:, :2])
        layers.append(Residuals(scene.view.focus, drawn[:, 0], drawn[:, 1], below, z=drawn[:, 2]))
    layers.append(replace(_points_layer(rows), y=drawn[:, 1], z=drawn[:, 2]))
    titles = [
        f"{name} (days since 1970)" if is_date else name
        for name, is_date in zip(names, scene.points.dates, strict=False)
    ]
    return Chart(
        "fit",
        "Fit",
        [exact],
        solid(axis(titles[0], box[0]), axis(titles[1], box[1]), axis(names[2], up)),
        layers,
        [("runner", "this step"), ("band", fit_name(problem))],
        _sample_caption(rows, len(drawn)),
        [
            control(scene, "view.residuals", {"none": "Hidden", "lines": "Lines"}),
            control(scene, "view.versus"),
        ],
        hint="Drag to turn it.",
    )


def _versus(experiment: Experiment, problem: Problem) -> Chart:
    scene, rows, name = experiment.scene, experiment.rows, experiment.scene.points.names[-1]
    shown = rows.drawn[:: -(-len(rows.drawn) // 400)]  # Every one of these moves in every frame.
    drawn = scene.points.table[shown]
    ends = padded(drawn[:, -1], 0.12)
    predictor = problem.require_model().drawing(drawn[:, :-1])
    return Chart(
        "fit",
        "Fit",
        [line(ends, ends, "$muted", "dash", 1.8)],
        flat(axis(f"actual {name}", ends), axis(f"predicted {name}", ends)),
        [Versus(scene.view.focus, drawn[:, -1], shown.astype(np.int32), predictor)],
        [("dot", "this step"), ("exact", "perfect")],
        _sample_caption(rows, len(shown)) or "A point on the dashed line is predicted exactly.",
        [control(scene, "view.versus")] if scene.points.inputs == 2 else [],
    )
