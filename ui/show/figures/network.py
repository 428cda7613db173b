"""The charts of a network: its diagram, its units under the curve, its loss surface and its curvature."""

import numpy as np

from core import Outcome, training
from core.models.layers import ACTIVATIONS, Layers
from core.numerics.arrays import Array, grid_of
from core.surface import Plane
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of
from ui.show.controls import button, control, setting
from ui.show.figures.backdrop import Backdrop
from ui.show.figures.chart import Chart, Spec, axis, flat, log_range, padded, solid
from ui.show.figures.fit_parts import drawing_at
from ui.show.figures.layers import Layer, Line, Mark
from ui.show.figures.moving import Drawing, Trail
from ui.show.figures.traces import NOWHERE, dots, line, scatter, stroke
from ui.show.figures.window import Window

_TILE_SIDE, _TILE_PLACES = 24, 48
"""The places along a side of a unit's picture: over two inputs, and over one."""
_SURFACE_SIDE = 29
_PRODUCTS_IN_A_FRAME = 700_000


class Diagram(Layer):
    """The network of the runner in focus. web/charts/network.js paints it."""

    predictor: Drawing
    side: int
    """Of the grid that `predictor` is for, or 0 over one input."""
    names: list[str]
    """Of the inputs, and then of the output."""
    fitted: Drawing | None
    """For the training points, where a unit can be dead."""

    def traces(self) -> list[Spec]:
        return [scatter("markers", meta=vars(self))]


class Units(Layer):
    """The basis that the runner in focus has learnt so far, in a strip under its curve."""

    x: Array
    predictor: Drawing
    pointing: bool = False
    """Whether it is for the unit that is pointed at alone."""

    def traces(self) -> list[Spec]:
        look = stroke("$ink", width=2.4) if self.pointing else stroke("$part", width=1.2)
        meta = vars(self) | {"motion": "units"}
        return [scatter("lines", line=look, legendgroup="" if self.pointing else "units", meta=meta)]


def network_of(experiment: Experiment) -> Layers | None:
    return model if isinstance(model := experiment.problem.model, Layers) else None


def boundary_side(experiment: Experiment) -> int:
    """The places along a side of the boundary's grid. In each frame, every weight is used at every place."""
    weights = experiment.problem.size * len(experiment.scene.runners)
    return int(np.clip((_PRODUCTS_IN_A_FRAME / weights) ** 0.5, 39, 49))


def units_under(experiment: Experiment, window: Window) -> list[Layer]:
    x = (np.geomspace if window.logs[0] else np.linspace)(*(window.zoom or (window.across,))[0], 121)
    drawing = drawing_at(experiment, x[:, None])
    return [Units(x, drawing), Units(x, drawing, pointing=True)]


def room_for_units(experiment: Experiment) -> Array:
    """A place below the points."""
    drawn = experiment.scene.points.table[experiment.rows.drawn]
    y = np.array([0.0, 1.0]) if classes_of(experiment.scene) else drawn[:, -1]
    return np.array([[drawn[0, 0]], [y.min() - 0.32 * np.ptp(y)]])


def diagram_chart(experiment: Experiment, model: Layers) -> Chart:
    scene, points, rows = experiment.scene, experiment.scene.points, experiment.rows
    box = np.array([padded(x) for x in points.table[rows.drawn, :-1].T[:2]])
    side = _TILE_SIDE if points.inputs > 1 else 0
    grid = grid_of(box, side or _TILE_PLACES).reshape(-1, len(box))
    places = np.column_stack([grid, np.tile(model.centre[2:], (len(grid), 1))])
    can_die = not ACTIVATIONS[model.activation].bounded
    trained = points.table[np.intersect1d(rows.train, rows.drawn), :-1]
    diagram = Diagram(
        drawing_at(experiment, places),
        side,
        list(points.names),
        drawing_at(experiment, trained) if can_die and len(trained) else None,
    )
    keys = [line(NOWHERE, NOWHERE, f"$group{at}", width=3) | {"legendgroup": f"sign{at}"} for at in (0, 1)]
    keys.append(dots(NOWHERE, NOWHERE, "$bad", "x-thin-open", 7))
    caption = "Pictures are over {} and {}; other inputs are at their means.".format(*points.names)
    redraw = setting("draw", (scene.draw + 1) % 2**32)
    return Chart(
        "network",
        "Network",
        keys,
        flat(*(axis(name, (0, 1)) | {"visible": False, "fixedrange": True} for name in ("layers", "units"))),
        [diagram],
        [("sign1", "positive"), ("sign0", "negative"), *([("cross", "dead")] if can_die else [])],
        caption if points.inputs > 2 else "",
        gesture={"type": "unit", "local": True},
        hint="Squares are units, and lines weights. Point at a unit to see it large.",
        switches=[button("New weights", redraw, "Start again from other random weights.")],
    )


def path_surface_chart(experiment: Experiment) -> Chart:
    """A cut through the end of the first run that does not diverge."""
    scene, runs = experiment.scene, experiment.runs
    paths = [run.path for run in runs if run.outcome != Outcome.DIVERGED] or [runs[0].path[:2]]
    plane, share = experiment.memo.get("principal plane", runs, lambda: training.principal_plane(paths))
    backdrop, raised = Backdrop(experiment, plane, _around(plane, paths), _SURFACE_SIDE), scene.view.relief
    layers: list[Layer] = []
    for at, run in enumerate(runs):
        places = np.clip(plane.project(run.path), -1e30, 1e30).astype(np.float32)
        layers.append(
            Trail(at, [*places.T, *[run.losses] * raised], dots=True, wild=run.outcome == Outcome.DIVERGED)
        )
    layers.append(Mark("start", [*plane.project(runs[0].path[0]), *[runs[0].losses[0]] * raised]))
    axes = [axis(f"{nth} direction", ends) for nth, ends in zip(("1st", "2nd"), backdrop.window, strict=True)]
    if raised:
        traces, heights = backdrop.relief(runs[0].path[0])
        layout = solid(axes[0], axes[1], axis("loss", heights))
    else:
        traces, layout = backdrop.contours(shaded=True), flat(*axes)
    caption = f"This cut holds {np.floor(100 * share + 1e-9):.0f}% of the path{'s' * (len(paths) > 1)}."
    if experiment.problem.sketch is not experiment.problem:
        caption += " It is drawn from a sample of the points."
    return Chart(
        "surface", "Loss surface", traces, layout, layers, [], caption, [control(scene, "view.relief")]
    )


def _around(plane: Plane, paths: list[Array]) -> Array:
    places = plane.project(np.concatenate(paths))
    low, high = places.min(axis=0), places.max(axis=0)
    room = 0.22 * np.maximum(high - low, 0.4 * (high - low).max() or 4)
    return np.column_stack([low - room, high + room])


def curvature_chart(experiment: Experiment) -> Chart:
    run, budget = experiment.run, budget_for(experiment, "sweep")
    allowed = budget.share(0.05) if experiment.dragging else budget
    steps, curvatures = experiment.memo.drafted(
        "curvature by step",
        (run, budget.total),
        lambda: training.curvature_by_step(run, allowed, experiment.report("Measuring the curvature")),
        experiment.dragging,
    )
    every = np.interp(np.arange(run.steps + 1), steps, curvatures)
    layers: list[Layer] = [Trail(experiment.scene.view.focus, [None, every])]
    legend, seen = [("runner", "largest curvature")], curvatures
    if (limit := training.stable_curvature(run, steps)) is not None:
        layers.insert(0, Line(steps.astype(float), limit, "ink", "dash", 1.6))
        legend.append(
            ("line ink dash", "2/η" if np.isclose(limit[0] * run.plan.step_size, 2) else "its limit")
        )
        seen = np.append(np.minimum(seen, 30 * max(limit[0], seen[0])), limit[0] * np.array([1, 1.2]))
    last = max(run.steps, 1)
    layout = flat(axis("step", (-0.02 * last, 1.03 * last)), axis("curvature", log_range(seen, 4), log=True))
    return Chart("axes", "Curvature", [], layout, layers, legend)
