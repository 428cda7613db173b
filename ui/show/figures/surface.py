"""The surface view: the loss over the weights, with each runner's path on it."""

from dataclasses import replace
from functools import partial

import numpy as np

from core import InputError, Outcome, Run, surface
from core.numerics.arrays import Array
from core.surface import Plane, at_least_twice_the_loss, live_weights
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.show.controls import control
from ui.show.figures import penalty, regions
from ui.show.figures.backdrop import Backdrop, compact, shows_creases
from ui.show.figures.chart import Chart, Spec, axis, flat, solid
from ui.show.figures.layers import Layer, Mark
from ui.show.figures.moving import Arrow, Tangent, Trail
from ui.show.figures.network import network_of, path_surface_chart
from ui.show.sentences import goal_word, weight_name


def _runs(experiment: Experiment) -> list[Run]:
    """None from a start where the loss is undefined. The surface is still drawn, to choose another on."""
    problem, start = experiment.problem, experiment.start

    @np.errstate(all="ignore")
    def is_defined() -> bool:
        return bool(abs(problem.loss(np.array(start))) < 1e290)

    return experiment.runs if experiment.memo.get("start is defined", (problem, start), is_defined) else []


def _undiverged_paths(experiment: Experiment) -> list[Array]:
    return [run.path for run in _runs(experiment) if run.outcome != Outcome.DIVERGED]


def shown_plane(experiment: Experiment) -> Plane:
    """The cut that was last drawn, which is the one that a click on the chart refers to."""
    problem, view = experiment.problem, experiment.scene.view

    def cut() -> Plane:
        if problem.size <= 2:
            return surface.weight_plane(problem, live_weights(problem))
        if view.plane == "pair":
            return surface.weight_plane(problem, _pair(experiment))
        if view.plane == "curvature":
            return surface.curvature_plane(problem)
        return surface.path_plane(problem, _undiverged_paths(experiment) or [np.array([experiment.start])])

    return experiment.memo.get("shown plane", (problem, view.plane, view.across, view.up), cut)


def _pair(experiment: Experiment) -> tuple[int, int]:
    view, size = experiment.scene.view, experiment.problem.size
    across, up = view.across % size, view.up % size
    return across, up if up != across else (up + 1) % size


def _window(experiment: Experiment, plane: Plane) -> Array:
    """During a drag the axes hold still, so the backdrop under them need not be drawn and sent again."""
    if not experiment.dragging:
        experiment.memo.forget("surface window")
    return experiment.memo.get(
        "surface window", (experiment.problem, plane), lambda: _fitting_window(experiment, plane)
    )


def _fitting_window(experiment: Experiment, plane: Plane) -> Array:
    problem, start = experiment.problem, np.array(experiment.start)
    if experiment.scene.view.panel == "hand" and problem.geometry.box is None and _runs(experiment):
        start = at_least_twice_the_loss(problem, start)
    window = surface.window_onto(problem, plane, start, _undiverged_paths(experiment))
    return penalty.with_room(experiment, plane, window) if penalty.is_pictured(experiment) else window


def surface_chart(experiment: Experiment) -> Chart:
    if network_of(experiment):
        return path_surface_chart(experiment)
    scene, problem, view = experiment.scene, experiment.problem, experiment.scene.view
    if not experiment.dragging:  # The cut follows the runs, but must not turn under a dragged start.
        experiment.memo.forget("shown plane")
    plane, geometry, running = shown_plane(experiment), problem.geometry, bool(_runs(experiment))
    backdrop = Backdrop(experiment, plane, _window(experiment, plane))
    axes = [axis(title, ends) for title, ends in zip(_axis_titles(experiment), backdrop.window, strict=True)]
    is_curve = len(axes) == 1
    is_solid = view.relief and running and not is_curve
    # The map would show where to start, which a challenge may be asking.
    mappable = geometry.box is not None and running and not is_solid and not scene.goal
    options = [] if is_curve else ["relief"]
    layers = _layers(experiment, plane, backdrop.window, raised=is_curve or is_solid)
    legend, touching = [("start", "start")], ""
    if is_curve or is_solid:
        traces, ends = backdrop.relief(np.array(experiment.start))
        height = axis("loss" if problem.model else f"f({', '.join(_axis_titles(experiment))})", ends)
        layout = flat(axes[0], height) if is_curve else solid(axes[0], axes[1], height)
    else:
        # Stretched axes would make a round bowl look like a valley.
        is_round = geometry.curvature is not None and geometry.curvature.condition_number < 2
        is_round |= penalty.is_pictured(experiment) and penalty.has_whole_shape(experiment, plane)
        equal = view.equal or is_round
        layout = flat(axes[0], axes[1] | ({"scaleanchor": "x"} if equal else {}))
        if equal and geometry.box is None:  # Then the view is wider than the window in one direction.
            middle, side = backdrop.window.mean(axis=1, keepdims=True), np.ptp(backdrop.window, axis=1).max()
            backdrop = replace(backdrop, window=middle + side * np.array([-0.5, 0.5]))
        if geometry.convex and problem.minimum is not None:
            traces, under = [], backdrop.rings()
        else:
            traces, under = backdrop.contours(shaded=not (mappable and view.basins)), []
        if penalty.is_pictured(experiment):
            shapes, named, touching = penalty.penalty_layers(experiment, plane, backdrop.window)
            under, legend = [*under, *shapes], [*named, *legend]
        options += ["penalty_shape"] if penalty.can_picture(experiment) else []
        if regions.suits_the_surface(experiment):
            options.append("regions")
            rings, named = regions.on_the_surface(experiment) if view.regions else ([], [])
            under, legend = [*under, *rings], [*legend, *named]
        layers = [*under, *([backdrop.arrows()] if view.arrows else []), *layers]
        options += ["arrows"] if is_round else ["equal", "arrows"]
    caption = f"{touching} {_caption(experiment, is_solid)}".strip()
    if mappable and view.basins:
        try:
            basin_map, caption = backdrop.basin_map(layout["yaxis"]["range"])
            traces = [basin_map, *traces]
        except InputError as error:
            caption = f"There is no basin map. {error}"
    options += ["basins"] if mappable else []
    if any(best := [bool(geometry.is_best(w)) for w in geometry.marked]):
        legend.append(("minimum", goal_word(problem)))
    if not all(best):
        legend.append(("local", "local"))
    return Chart(
        "surface",
        "Loss surface" if problem.model else "Landscape",
        traces,
        layout,
        layers,
        legend,
        caption,
        [*(control(scene, f"view.{name}") for name in options), *_cut_controls(experiment)],
        hint="Drag to turn it." if is_solid else "Click or drag to set the start.",
        gesture=None if is_solid else {"type": "start"},
        zoom={"field": "view.surface_zoom", "ranges": _zoomed(view.surface_zoom)},
    )


def _zoomed(ends: tuple[float, ...] | None) -> list[list[float]] | None:
    ranges = [list(ends[:2]), list(ends[2:])] if ends else []
    return ranges if ranges and all(high - low > 1e-12 * abs(high) for low, high in ranges) else None


def _cut_controls(experiment: Experiment) -> list[Spec]:
    scene, problem = experiment.scene, experiment.problem
    if problem.size <= 2:
        return []
    names = {at: weight_name(problem, at) for at in range(problem.size)}
    pair = zip(("across", "up"), _pair(experiment), strict=True) if scene.view.plane == "pair" else ()
    return [
        control(scene, "view.plane"),
        *(control(scene, f"view.{name}", names, value=at) for name, at in pair),
    ]


def _axis_titles(experiment: Experiment) -> list[str]:
    problem, plane = experiment.problem, experiment.scene.view.plane
    if problem.size <= 2 or plane == "pair":
        scaled = " (standardized)" if problem.model and problem.model.standardized else ""
        shown = live_weights(problem) if problem.size <= 2 else _pair(experiment)
        return [weight_name(problem, at) + scaled for at in shown]
    if plane == "curvature":
        return ["flattest direction", "steepest direction"]
    return ["first direction", "second direction"]


def _caption(experiment: Experiment, is_solid: bool) -> str:
    """Owns up to what the picture leaves out."""
    problem, notes = experiment.problem, []
    if problem.size > 2:
        weights = "weights" if problem.model and problem.model.basis else "parameters"
        through = "" if problem.minimum is None else " and the best fit"
        if experiment.scene.view.plane == "pair":
            notes.append(
                f"The other {weights} are held {'still' if problem.minimum is None else 'at the best fit'}."
            )
        else:
            notes.append(f"A flat cut through {problem.size} {weights}{through}.")
        if is_solid:
            notes.append("The path is a projection, at its true loss.")
        else:
            notes.append("The path is a projection; a dashed ring shows how far off the cut it is.")
    elif shows_creases(problem) and problem.size == 2 and not is_solid:
        notes.append("Each straight line is a crease, where the fit goes through a point.")
    if problem.sketch is not problem:
        notes.append("The surface is drawn from a sample of the points; the runs use them all.")
    return " ".join(notes)


@np.errstate(all="ignore")
def _layers(experiment: Experiment, plane: Plane, window: Array, raised: bool) -> list[Layer]:
    problem, geometry, runs = experiment.problem, experiment.problem.geometry, _runs(experiment)

    def place(w: Array) -> Array:
        height = np.nan_to_num(problem.sign * problem.loss(w), posinf=0, neginf=0) if raised else []
        return np.append(plane.project(w), height)

    cut = plane.origin.tobytes(), plane.axes.tobytes(), raised, experiment.scene.view.focus
    layers: list[Layer] = [
        experiment.memo.get(("trail", at), (run, cut), partial(_trail, experiment, at, plane, raised))
        for at, run in enumerate(runs)
    ]
    if runs and len(plane.axes) == 1:
        layers.append(_tangent(experiment, plane, 0.01 * float(np.ptp(window))))
    # A landscape that leaves a weight out has the same minimum at every value of it.
    marked = geometry.marked
    if len(marked) > 1:
        rounded = np.round(plane.project(marked) / np.ptp(window, axis=1), 4)
        marked = marked[np.unique(rounded, axis=0, return_index=True)[1]]
    layers += [Mark("minimum" if geometry.is_best(w) else "local", place(w).tolist()) for w in marked]
    if runs and (found := inspected(experiment)):
        step, detail = found
        here, there = map(place, experiment.run.path[step : step + 2])
        downhill = np.append(-plane.axes @ detail.gradient, [0.0] if raised else [])
        layers += [Arrow(step, here, "−gradient", toward=downhill), Arrow(step, here, "move", to=there)]
    return [*layers, Mark("start", place(np.array(experiment.start)).tolist())]


def _trail(experiment: Experiment, at: int, plane: Plane, raised: bool) -> Trail:
    problem, run = experiment.problem, experiment.runs[at]
    heights = [problem.sign * run.losses] if raised else []
    places = compact(plane.project(run.path)) if experiment.dragging else plane.project(run.path)
    trail = Trail(at, [*places.T, *heights], dots=True, wild=run.outcome == Outcome.DIVERGED)
    if problem.size <= 2:
        return trail
    told = at == experiment.scene.view.focus and problem.minimum is not None
    away = compact(problem.distance(run.path)) if told else None
    return replace(
        trail, gap=compact(plane.gap(run.path)), arrived=run.outcome == Outcome.CONVERGED, away=away
    )


def _tangent(experiment: Experiment, plane: Plane, reach: float) -> Tangent:
    problem, run = experiment.problem, experiment.run

    def slopes() -> Array:
        gradients = problem.sketch.gradient(run.path) + problem.l1 * np.sign(run.path)
        return np.asarray(problem.sign * gradients @ plane.axes[0])

    x, y = plane.project(run.path)[:, 0], problem.sign * run.losses
    return Tangent(x, y, experiment.memo.get("slopes", run, slopes), reach)
