"""The surface view: the loss over the weights, with each runner's path on it."""

from dataclasses import replace

import numpy as np

from core import Outcome, Problem, surface
from core.by_hand import at_least_twice_the_loss
from core.numerics.arrays import Array
from core.surface import Plane
from core.sweeps import basins
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec, axis, flat, line, padded, solid
from ui.show.figures.layers import Arrow, Layer, Mark, Shape, Trail
from ui.show.sentences import goal_word, weight_name

_BASIN_COLOURS = 8


def shown_plane(experiment: Experiment) -> Plane:
    """The cut that was last drawn, which is the one that a click on the chart refers to."""
    problem, view = experiment.problem, experiment.scene.view

    def cut() -> Plane:
        if problem.size <= 2:
            return surface.weight_plane(problem)
        if view.plane == "pair":
            return surface.weight_plane(problem, _pair(experiment))
        if view.plane == "curvature":
            return surface.curvature_plane(problem)
        return surface.path_plane(problem, _staying(experiment) or [np.array([experiment.start])])

    return experiment.memo.get("shown plane", (problem, view.plane, view.across, view.up), cut)


def _pair(experiment: Experiment) -> tuple[int, int]:
    view, size = experiment.scene.view, experiment.problem.size
    across, up = view.across % size, view.up % size
    return across, up if up != across else (up + 1) % size


def _staying(experiment: Experiment) -> list[Array]:
    return [run.path for run in experiment.runs if run.outcome != Outcome.DIVERGED]


def surface_chart(experiment: Experiment) -> Chart:
    scene, problem, view = experiment.scene, experiment.problem, experiment.scene.view
    geometry, start = problem.geometry, np.array(experiment.start)
    if not experiment.dragging:  # The cut follows the runs, but must not turn under a dragged start.
        experiment.memo.forget("shown plane")
    plane = shown_plane(experiment)
    if view.panel == "hand" and geometry.box is None:
        start = at_least_twice_the_loss(problem, start)
    window = surface.window_onto(problem, plane, start, _staying(experiment))
    titles, caption = _names(experiment)
    axes = [axis(title, ends) for title, ends in zip(titles, window, strict=True)]
    height = "loss" if problem.model else "f(x, y)"
    raised = problem.size == 1 or view.relief
    options = [control(scene, "view.relief")] if problem.size > 1 else []
    layers = _layers(experiment, plane, raised)
    if raised:
        traces, ends = _relief(problem, plane, window, start)
        layout = (
            flat(axes[0], axis(height, ends))
            if problem.size == 1
            else solid(axes[0], axes[1], axis(height, ends))
        )
    else:
        bowl = geometry.curvature
        # Stretched axes would make a round bowl look like a valley.
        round_bowl = bowl is not None and bowl.condition_number < 2
        equal = view.equal or round_bowl
        traces = [] if bowl else [_contours(experiment, plane, window)]
        layers += _rings(problem, plane, window, equal) if bowl else []
        layout = flat(axes[0], axes[1] | ({"scaleanchor": "x"} if equal else {}))
        if not round_bowl:
            options.append(control(scene, "view.equal"))
    three = "scene" in layout
    if geometry.box is not None and not three:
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
    legend = [("start", "start"), ("minimum", goal_word(problem))]
    if not all(map(geometry.is_best, geometry.marked)):
        legend.append(("local", "local"))
    hint = "Drag to turn it." if three else "Click or drag to set the start."
    return Chart(
        "surface",
        "Loss surface" if problem.model else "Landscape",
        traces,
        layout,
        layers,
        legend,
        caption,
        options,
        hint=hint,
        gesture=None if three else {"type": "start"},
    )


def _names(experiment: Experiment) -> tuple[list[str], str]:
    """The axes' titles, and a caption that owns up to what the picture leaves out."""
    problem, plane = experiment.problem, experiment.scene.view.plane
    scaled = " (standardized)" if problem.model and problem.model.standardized else ""
    projection = "The path is a projection; a dashed ring shows how far off the cut it is."
    if problem.size <= 2:
        sampled = "The surface is drawn from a sample of the points; the runs use them all."
        note = "" if problem.sketch is problem else sampled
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


def _rings(problem: Problem, plane: Plane, window: Array, equal: bool) -> list[Layer]:
    if equal:  # Then the view is wider than the window in one direction.
        window = window.mean(axis=1, keepdims=True) + np.ptp(window, axis=1).max() * np.array([-0.5, 0.5])
    rings = surface.contour_rings(problem, plane, window)[1]
    return [Shape(ring[:, 0], ring[:, 1], fill="ring", stroke="contour") for ring in rings]


def _contours(experiment: Experiment, plane: Plane, window: Array) -> Spec:
    key = experiment.problem, plane.origin.tobytes(), plane.axes.tobytes(), window.tobytes()
    places, losses = experiment.memo.get(
        "heights", key, lambda: surface.heights(experiment.problem, plane, window, 71)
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
    problem: Problem, plane: Plane, window: Array, start: Array
) -> tuple[list[Spec], tuple[float, float]]:
    """The loss as a height, and a range for it that is not swamped by the far corners."""
    places, losses = surface.heights(problem, plane, window, 301 if problem.size == 1 else 51)
    lowest = np.nanmin(losses) if problem.minimum is None else min(np.nanmin(losses), problem.floor)
    first = problem.loss(start)
    top = max(first + 0.3 * (first - lowest), np.nanquantile(losses, 0.5 if problem.geometry.convex else 0.9))
    heights, ends = problem.sign * losses, padded(problem.sign * np.array([lowest, top]), 0.04)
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
            "reversescale": problem.sign < 0,
            "showscale": False,
            "contours": {"z": rings, "x": {"highlight": False}, "y": {"highlight": False}},
            "lighting": {"ambient": 0.9, "diffuse": 0.25, "specular": 0},
        }
    ], ends


def _basin_map(experiment: Experiment, problem: Problem, heights: list[float]) -> Spec:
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


def _layers(experiment: Experiment, plane: Plane, raised: bool) -> list[Layer]:
    problem, geometry = experiment.problem, experiment.problem.geometry

    def place(w: Array) -> Array:
        return np.append(plane.project(w), problem.sign * problem.loss(w)) if raised else plane.project(w)

    layers: list[Layer] = []
    for at, run in enumerate(experiment.runs):
        heights = [problem.sign * run.losses] if raised else []
        trail = Trail(
            at, [*plane.project(run.path).T, *heights], dots=True, wild=run.outcome == Outcome.DIVERGED
        )
        if problem.size > 2:
            away = problem.distance(run.path) if at == experiment.scene.view.focus else None
            trail = replace(
                trail, gap=plane.gap(run.path), arrived=run.outcome == Outcome.CONVERGED, away=away
            )
        layers.append(trail)
    layers += [
        Mark("minimum" if geometry.is_best(w) else "local", place(w).tolist()) for w in geometry.marked
    ]
    if found := inspected(experiment):
        step, detail = found
        here, there = map(place, experiment.run.path[step : step + 2])
        downhill = np.append(-plane.axes @ detail.gradient, [0.0] if raised else [])
        layers += [Arrow(step, here, "−gradient", toward=downhill), Arrow(step, here, "move", to=there)]
    return [*layers, Mark("start", place(np.array(experiment.start)).tolist())]
