"""The surface view: the loss over the weights, with each runner's path on it."""

import numpy as np

from core import Landscape, Objective, Outcome, Regression, surface
from core.by_hand import at_least_twice_the_loss
from core.nonlinear.surveyed import Terrain
from core.numerics.arrays import Array
from core.surface import Plane
from core.sweeps import basins
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec, axis, flat, line, mark, padded, shape, solid, trail
from ui.show.sentences import goal_word, weight_name

_BASIN_COLOURS = 8


def shown_plane(experiment: Experiment, hold: bool = False) -> Plane:
    """The cut on show. With `hold` it stays as it was, so that it does not turn under a dragged start."""
    problem, view = experiment.problem, experiment.scene.view

    def cut() -> Plane:
        if not isinstance(problem, Regression) or problem.size <= 2:
            return surface.weight_plane(problem)
        if view.plane == "pair":
            return surface.weight_plane(problem, _pair(experiment))
        if view.plane == "curvature":
            return surface.curvature_plane(problem)
        return surface.path_plane(problem, _staying(experiment) or [np.array([experiment.start])])

    key = problem, view.plane, view.across, view.up
    latest: list[Plane] = experiment.memo.get("plane", key, list)
    if not (hold and latest):
        latest[:] = [cut()]
    return latest[0]


def _pair(experiment: Experiment) -> tuple[int, int]:
    view, size = experiment.scene.view, experiment.problem.size
    across, up = view.across % size, view.up % size
    return across, up if up != across else (up + 1) % size


def _staying(experiment: Experiment) -> list[Array]:
    return [run.path for run in experiment.runs if run.outcome != Outcome.DIVERGED]


def _sign(problem: Objective) -> float:
    """A landscape that is climbed is drawn the right way up."""
    return problem.sign if isinstance(problem, Landscape) else 1.0


def surface_chart(experiment: Experiment, hold: bool = False) -> Chart:
    scene, problem, view = experiment.scene, experiment.problem, experiment.scene.view
    plane, start = shown_plane(experiment, hold), np.array(experiment.start)
    if isinstance(problem, Regression):
        start = at_least_twice_the_loss(problem, start) if view.panel == "hand" else start
        window = surface.bowl_window(problem, plane, start, _staying(experiment))
    else:
        assert isinstance(problem, Terrain)
        window = problem.box
    titles, caption = _names(experiment)
    axes = [axis(title, ends) for title, ends in zip(titles, window, strict=True)]
    height = "f(x, y)" if isinstance(problem, Landscape) else "loss"
    raised = problem.size == 1 or view.relief
    options = [control(scene, "view.relief")] * (problem.size > 1)
    layers = _layers(experiment, plane, raised)
    if raised:
        traces, ends = _relief(problem, plane, window, start)
        layout = (
            flat(axes[0], axis(height, ends))
            if problem.size == 1
            else solid(axes[0], axes[1], axis(height, ends))
        )
    else:
        bowl = experiment.regression
        # Stretched axes would make a round bowl look like a valley.
        round_bowl = bowl is not None and bowl.curvature.condition_number < 2
        equal = view.equal or round_bowl
        traces = [] if bowl else [_contours(experiment, plane, window)]
        layers += _rings(bowl, plane, window, equal) if bowl else []
        layout = flat(axes[0], axes[1] | ({"scaleanchor": "x"} if equal else {}))
        options += [control(scene, "view.equal")] * (not round_bowl)
    three = "scene" in layout
    if isinstance(problem, Terrain) and not three:
        options.append(control(scene, "view.basins"))
        if view.basins:
            traces.insert(0, _basin_map(experiment, problem, layout["yaxis"]["range"]))
            caption = f"Each colour leads this runner to one {goal_word(problem)}; blank leads to none."
    if problem.size > 2:
        names = {at: weight_name(problem, at) for at in range(problem.size)}
        pair = dict(zip(("across", "up"), _pair(experiment), strict=True)) if view.plane == "pair" else {}
        options += [
            control(scene, "view.plane"),
            *(control(scene, f"view.{name}", names) | {"value": at} for name, at in pair.items()),
        ]
    has_local = any(layer.get("shape") == "local" for layer in layers)
    hint = "Drag to turn it." if three else "Click or drag to set the start."
    return Chart(
        "surface",
        "Landscape" if isinstance(problem, Landscape) else "Loss surface",
        traces,
        layout,
        layers,
        [("start", "start"), ("minimum", goal_word(problem)), *[("local", "local")] * has_local],
        caption,
        options,
        hint=hint,
        gesture=None if three else {"type": "start"},
    )


def _names(experiment: Experiment) -> tuple[list[str], str]:
    """The axes' titles, and a caption that owns up to what the picture leaves out."""
    problem, plane = experiment.problem, experiment.scene.view.plane
    scaled = " (standardized)" if isinstance(problem, Regression) and problem.standardize else ""
    projection = "The path is a projection; a dashed ring shows how far off the cut it is."
    if problem.size <= 2:
        sketched = isinstance(problem, Terrain) and problem.sketch is not problem
        note = "The surface is drawn from a sample of the points; the runs use them all." * sketched
        return [weight_name(problem, at) + scaled for at in range(problem.size)], note
    if plane == "pair":
        return [
            weight_name(problem, at) + scaled for at in _pair(experiment)
        ], f"The other weights are held at the minimum. {projection}"
    titles = (
        ["flattest direction", "steepest direction"]
        if plane == "curvature"
        else ["first direction", "second direction"]
    )
    return titles, f"A 2D cut through {problem.size} weights, with the rest held at the minimum. {projection}"


def _rings(problem: Regression, plane: Plane, window: Array, equal: bool) -> list[Spec]:
    if equal:  # Then the view is wider than the window in one direction.
        window = window.mean(axis=1, keepdims=True) + np.ptp(window, axis=1).max() * np.array([-0.5, 0.5])
    rings = surface.contour_rings(problem, plane, window)[1]
    return [shape(ring[:, 0], ring[:, 1], fill="ring", stroke="contour") for ring in rings]


def _contours(experiment: Experiment, plane: Plane, window: Array) -> Spec:
    places, losses = experiment.memo.get(
        "heights", experiment.problem, lambda: surface.heights(experiment.problem, plane, window, 71)
    )
    shading = "none" if experiment.scene.view.basins else "fill"
    return {
        "type": "contour",
        "x": places[0, :, 0],
        "y": places[:, 0, 1],
        "z": surface.even_levels(losses).astype(np.float32),
        "contours": {"start": 0.04, "end": 0.97, "size": 0.08, "coloring": shading},
        "autocontour": False,
        "showscale": False,
        "colorscale": [[0, "$valley"], [1, "$paper"]],
        "line": {"color": "$contour", "width": 0.8},
    }


def _relief(
    problem: Objective, plane: Plane, window: Array, start: Array
) -> tuple[list[Spec], tuple[float, float]]:
    """The loss as a height, and a range for it that is not swamped by the far corners."""
    places, losses = surface.heights(problem, plane, window, 301 if problem.size == 1 else 51)
    lowest = np.nanmin(losses) if problem.minimum is None else min(np.nanmin(losses), problem.floor)
    first = problem.loss(start)
    top = max(first + 0.3 * (first - lowest), np.nanquantile(losses, 0.5 if problem.quadratic else 0.9))
    heights, ends = _sign(problem) * losses, padded(_sign(problem) * np.array([lowest, top]), 0.04)
    if problem.size == 1:
        return [line(places[:, 0], heights, "$valley", width=3)], ends
    scale = [[0, "$valley"], [1, "$upland"]]
    rings = {
        "show": True,
        "color": "$contour",
        "highlight": False,
        "start": ends[0],
        "end": ends[1],
        "size": (ends[1] - ends[0]) / 12,
    }
    return [
        {
            "type": "surface",
            "x": places[0, :, 0],
            "y": places[:, 0, 1],
            "z": heights,
            "cmin": ends[0],
            "cmax": ends[1],
            "colorscale": scale,
            "reversescale": _sign(problem) < 0,
            "showscale": False,
            "contours": {"z": rings, "x": {"highlight": False}, "y": {"highlight": False}},
            "lighting": {"ambient": 0.9, "diffuse": 0.25, "specular": 0},
        }
    ], ends


def _basin_map(experiment: Experiment, problem: Terrain, heights: list[float]) -> Spec:
    plan, runner = experiment.run.plan, experiment.scene.runner
    key = problem, plan.optimizer, runner, plan.steps, plan.seed
    starts, reached = experiment.memo.get(
        "basins", key, lambda: basins(plan, problem, experiment.report("Mapping the basins"))
    )
    colours = np.where(reached < 0, np.nan, reached % _BASIN_COLOURS).astype(np.float32)
    grid = (
        {"x": starts[:, 0], "y": heights, "z": colours[None]}
        if problem.size == 1
        else {"x": starts[0, :, 0], "y": starts[:, 0, 1], "z": colours}
    )
    scale = [[(at + end) / _BASIN_COLOURS, f"$basin{at}"] for at in range(_BASIN_COLOURS) for end in (0, 1)]
    return {
        "type": "heatmap",
        **grid,
        "zmin": -0.5,
        "zmax": _BASIN_COLOURS - 0.5,
        "colorscale": scale,
        "showscale": False,
    }


def _layers(experiment: Experiment, plane: Plane, raised: bool) -> list[Spec]:
    problem, start = experiment.problem, np.array(experiment.start)

    def place(w: Array) -> Array:
        return np.append(plane.project(w), [_sign(problem) * problem.loss(w)] * raised)

    layers = []
    for at, run in enumerate(experiment.runs):
        coordinates = [*plane.project(run.path).T, *[_sign(problem) * run.losses] * raised]
        off = (
            {"gap": plane.gap(run.path), "arrived": run.outcome == Outcome.CONVERGED}
            if problem.size > 2
            else {}
        )
        if off and at == experiment.scene.view.focus:
            off["away"] = problem.distance(run.path)
        layers.append(trail(at, *coordinates, dots=True, wild=run.outcome == Outcome.DIVERGED, **off))
    if isinstance(problem, Terrain):
        layers += [
            mark("minimum" if problem.is_best(w) else "local", place(w))
            for w in problem.minima[problem.inside(problem.minima)]
        ]
    elif problem.minimum is not None:
        layers.append(mark("minimum", place(problem.minimum)))
    if found := inspected(experiment):
        step, detail = found
        here, there = experiment.run.path[step : step + 2]
        arrow = {"type": "arrow", "step": step, "from": place(here)}
        downhill = np.append(-plane.axes @ detail.gradient, [0.0] * raised)
        layers += [
            arrow | {"toward": downhill, "label": "−gradient"},
            arrow | {"to": place(there), "label": "move"},
        ]
    return [*layers, mark("start", place(start))]
