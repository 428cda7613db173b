"""The fit view: a curve for one input, a plane for two, predicted against actual for more."""

from typing import Any

import numpy as np

from core import Model, Regression
from core.equation import equation, term_values
from core.formula import Node
from core.nonlinear.survey import grid_of
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment, Rows
from ui.scene.points import MOST_DRAWN
from ui.show.controls import control
from ui.show.figures.chart import ANSWER, Chart, Spec, axis, flat, line, mark, padded, shape, solid

_CURVE_POINTS = 201
_MESH_SIDE = 9


def fit_chart(experiment: Experiment, solved: bool = True) -> Chart:
    """Unsolved, it shows the points alone, so that they can still be mended."""
    scene, rows = experiment.scene, experiment.rows
    problem = experiment.problem if solved else None
    if not isinstance(problem, Regression | Model):
        ranges = _ranges(rows, 0)
        return _flat_chart(experiment, ranges, [_points_layer(rows)], [], [])
    view, inputs = scene.view, scene.points.inputs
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
    return experiment.memo.get("fit chart", key, lambda: draw(experiment, problem))  # type: ignore[arg-type]


def _ranges(rows: Rows, column: int) -> tuple[tuple[float, float], tuple[float, float]]:
    drawn = rows.points.table[rows.drawn]
    return padded(drawn[:, column], 0.1), padded(drawn[:, -1], 0.15)


def _points_layer(rows: Rows) -> Spec:
    drawn = rows.points.table[rows.drawn]
    return {
        "type": "points",
        "x": drawn[:, 0],
        "y": drawn[:, -1],
        "rows": rows.drawn.astype(np.int32),
        "test": np.isin(rows.drawn, rows.test).astype(np.uint8) if len(rows.test) else None,
        "total": len(rows.points),
    }


def _sample_caption(rows: Rows, drawn: int) -> str:
    used = len(rows.train) + len(rows.test)
    if drawn == used:
        return ""
    fitted = "every training row" if len(rows.test) else "them all"
    return f"A random sample of {drawn:,} of the {used:,} points is drawn; the fit uses {fitted}."


def _predictor(problem: Regression | Model, x: Array) -> Spec:
    """What the browser needs to draw the model's values at `x` for any weights."""
    if isinstance(problem, Regression):
        return {"columns": list(problem.basis_matrix(x).T)}
    return {"formula": _tree(problem.derivatives.node), "names": problem.labels, "x": x.ravel()}


def _tree(node: Node) -> Any:
    return [node.symbol, *map(_tree, node.parts)] if node.parts else node.symbol


def _exact(problem: Regression | Model, x: Array) -> Array | None:
    if isinstance(problem, Regression):
        return problem.solve().predict(x, check=False)
    return None if problem.minimum is None else problem.predict(problem.minimum, x)


def _flat_chart(
    experiment: Experiment,
    ranges: tuple[Any, Any],
    layers: list[Spec],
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
        legend + [("hollow", "test point")] * bool(len(rows.test)),
        _sample_caption(rows, len(rows.drawn)),
        options,
        hint=hint,
        gesture={"type": "points"} if editable else None,
        dates=points.dates[0],
    )


def _curve(experiment: Experiment, problem: Regression | Model) -> Chart:
    scene, rows, view = experiment.scene, experiment.rows, experiment.scene.view
    drawn = scene.points.table[rows.drawn]
    across, up = _ranges(rows, 0)
    layers, legend = [], [("runner", "this step")]
    if (
        view.predict
        and len(view.predict) == 1
        and (value := _exact(problem, np.array(view.predict))) is not None
        and abs(value[0]) < 1e100
    ):
        seen = drawn[:, 0].min(), drawn[:, 0].max()
        across, up = padded(np.append(seen, view.predict), 0.1), padded(np.append(drawn[:, -1], value), 0.15)
        outside = (
            problem.solve().extrapolates(view.predict[0])
            if isinstance(problem, Regression)
            else not seen[0] <= view.predict[0] <= seen[1]
        )
        layers.append(
            mark("prediction", [view.predict[0], value[0]], "extrapolated" if outside else "prediction")
        )
    # The curve runs on past the axes, which hold still while points are dragged outward.
    x = np.linspace(*padded(np.array(across), 0.25), _CURVE_POINTS + 8 * problem.size)
    exact = _exact(problem, x)
    has_bands = isinstance(problem, Regression) and not problem.solve().no_errors_because
    if exact is not None:
        exact = _within_reach(exact, up)
        if view.bands and has_bands and isinstance(problem, Regression):
            defined = np.isfinite(exact)
            inside, centre = x[defined], exact[defined]
            for margin in problem.solve().margins(inside):
                edges = _within_reach(np.concatenate([centre + margin, (centre - margin)[::-1]]), up)
                layers.append(shape(np.concatenate([inside, inside[::-1]]), edges, fill="band"))
            legend.append(("band", "95% bands"))
        layers.append(shape(x, exact, stroke="muted", dashed=True, name=ANSWER))
        legend.append(("exact", "exact fit" if problem.quadratic else "best fit found"))
    curve = {"x": x, "predictor": _predictor(problem, x)}
    if view.parts and isinstance(problem, Regression):
        written = equation(problem)
        layers.append(
            {"type": "parts", "runner": view.focus, "x": x, "terms": list(term_values(problem, written, x).T)}
        )
        legend.append(("part", "terms"))
        terms = term_values(problem, written, drawn[:, 0]) * written.exact
        span = up[1] - up[0]
        up = padded(np.clip(np.append(terms, up), min(up[0], 0) - span, max(up[1], 0) + span), 0.02)
    if view.residuals != "none":
        predictor = _predictor(problem, drawn[:, 0])
        layers.append(
            {
                "type": "residuals",
                "runner": view.focus,
                "squares": view.residuals == "squares",
                "x": drawn[:, 0],
                "y": drawn[:, -1],
                "predictor": predictor,
            }
        )
    layers += [{"type": "curve", "runner": at, **curve} for at in range(len(scene.runners))]
    fields = ["residuals", *["parts"] * problem.quadratic, *["bands"] * has_bands]
    options = [control(scene, f"view.{name}") for name in fields]
    return _flat_chart(experiment, (across, up), [*layers, _points_layer(rows)], legend, options)


def _within_reach(values: Array, ends: tuple[float, float]) -> Array:
    """Far outside the view, a curve's values only trouble the renderer."""
    room = 50 * (ends[1] - ends[0])
    return np.clip(values, ends[0] - room, ends[1] + room)


def _plane(experiment: Experiment, problem: Regression) -> Chart:
    scene, rows, names = experiment.scene, experiment.rows, experiment.scene.points.names
    drawn = scene.points.table[rows.drawn]
    box = np.array([padded(drawn[:, at], 0.05) for at in (0, 1)])
    side = _MESH_SIDE if problem.size <= 3 else 2 * _MESH_SIDE
    grid = grid_of(box, side).reshape(-1, 2)
    up = padded(drawn[:, -1], 0.3)
    exact = {
        "type": "surface",
        "x": grid[:side, 0],
        "y": grid[::side, 1],
        "z": problem.solve().predict(grid, check=False).reshape(side, side),
        "colorscale": [[0, "$muted"], [1, "$muted"]],
        "opacity": 0.25,
        "name": ANSWER,
        "showscale": False,
    }
    mesh = {
        "type": "mesh",
        "x": grid[:, 0],
        "y": grid[:, 1],
        "side": side,
        "predictor": _predictor(problem, grid),
    }
    layers = [mesh | {"runner": at} for at in range(len(scene.runners))]
    if scene.view.residuals != "none":
        places = {
            "x": drawn[:, 0],
            "y": drawn[:, 1],
            "z": drawn[:, 2],
            "predictor": _predictor(problem, drawn[:, :2]),
        }
        layers.append({"type": "residuals", "runner": scene.view.focus, "squares": False, **places})
    layers.append(_points_layer(rows) | {"y": drawn[:, 1], "z": drawn[:, 2]})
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
        [("runner", "this step"), ("band", "exact fit")],
        _sample_caption(rows, len(drawn)),
        [
            control(scene, "view.residuals", {"none": "Hidden", "lines": "Lines"}),
            control(scene, "view.versus"),
        ],
        hint="Drag to turn it.",
    )


def _versus(experiment: Experiment, problem: Regression) -> Chart:
    scene, rows, name = experiment.scene, experiment.rows, experiment.scene.points.names[-1]
    shown = rows.drawn[:: -(-len(rows.drawn) // 400)]  # Every one of these moves in every frame.
    drawn = scene.points.table[shown]
    ends = padded(drawn[:, -1], 0.12)
    layer = {
        "type": "versus",
        "x": drawn[:, -1],
        "rows": shown.astype(np.int32),
        "predictor": _predictor(problem, drawn[:, :-1]),
    }
    return Chart(
        "fit",
        "Fit",
        [line(ends, ends, "$muted", "dash", 1.8)],
        flat(axis(f"actual {name}", ends), axis(f"predicted {name}", ends)),
        [layer | {"runner": scene.view.focus}],
        [("dot", "this step"), ("exact", "perfect")],
        _sample_caption(rows, len(shown)) or "A point on the dashed line is predicted exactly.",
        [control(scene, "view.versus")] * (scene.points.inputs == 2),
    )
