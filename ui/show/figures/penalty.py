"""A penalty on the loss surface: its shape against the data's contour, and the best weights by strength."""

from dataclasses import replace

import numpy as np

from core.budget import Budget
from core.numerics.arrays import Array
from core.penalty_picture import best_weights_by_strength, has_picture, touching_contours
from core.surface import Plane, point_work
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.show.figures.fit_parts import Legend
from ui.show.figures.layers import Layer, Line, Shape


def can_picture(experiment: Experiment) -> bool:
    problem = experiment.problem
    return problem.size > 1 and has_picture(problem) and not experiment.scene.view.relief


def is_pictured(experiment: Experiment) -> bool:
    return experiment.scene.view.penalty_shape and can_picture(experiment)


def _kind(experiment: Experiment) -> str:
    return "lasso" if experiment.problem.penalty.lasso else "ridge"


def _path(experiment: Experiment) -> Array:
    """It passes through the minimum on show. Only that place changes with the strength."""
    problem, kind, budget = experiment.problem, _kind(experiment), budget_for(experiment, "surface")
    stale = experiment.dragging and not (problem.objective.quadratic and problem.size <= 4)
    budget = Budget(0) if stale else budget  # With none from before the drag, the path waits for its end.
    key = problem.require_model().identity, kind, problem.loss_settings | {kind: None}, budget.total
    strengths, path = experiment.memo.latest(
        ("best weights", problem.size),
        key,
        lambda: best_weights_by_strength(problem, kind, budget),
        stale,
    )
    at = np.searchsorted(strengths, getattr(problem.penalty, kind))
    return np.insert(path, at, problem.geometry.centre, axis=0)


def has_whole_shape(experiment: Experiment, plane: Plane) -> bool:
    """Whether both axes are penalised weights, so that the shape is a circle or a diamond."""
    on_axes = np.abs(plane.axes) @ experiment.problem.require_model().penalised
    return np.count_nonzero(plane.axes) == 2 and bool(on_axes.all())


def with_room(experiment: Experiment, plane: Plane, window: Array) -> Array:
    """The window, grown to take in the path and the shape unless they are far larger."""
    places, width = plane.project(_path(experiment)), np.ptp(window, axis=1).max()
    if has_whole_shape(experiment, plane):
        best = np.abs(plane.project(experiment.problem.geometry.centre))
        reach = np.linalg.norm(best, 1 if _kind(experiment) == "lasso" else 2)
        places = np.vstack([places, [reach, reach], [-reach, -reach]])
    margin = 0.08 * np.ptp(places, axis=0)
    low = np.clip(places.min(axis=0) - margin, window[:, 0] - 3 * width, window[:, 0])
    high = np.clip(places.max(axis=0) + margin, window[:, 1], window[:, 1] + 3 * width)
    return np.column_stack([low, high])


def penalty_layers(experiment: Experiment, plane: Plane, window: Array) -> tuple[list[Layer], Legend, str]:
    """With their legend and a caption."""
    problem, kind = experiment.problem, _kind(experiment)
    budget = experiment.drag_budget.share(0.2) if experiment.dragging else budget_for(experiment, "surface")
    rays = budget.count(16 * point_work(problem.sketch), 32 if experiment.dragging else 48, 160)
    key = problem, plane.origin.tobytes(), plane.axes.tobytes(), window.tobytes(), rays
    data, shape = experiment.memo.get(
        "touching", key, lambda: touching_contours(problem, plane, window, rays)
    )
    path, edge = plane.project(_path(experiment)), Line(shape[:, 0], shape[:, 1], "good", width=2)
    name = "penalty" if problem.penalty.ridge and problem.penalty.lasso else kind
    layers: list[Layer] = [
        Shape(edge.x, edge.y, fill="good/0.13"),
        edge,
        replace(edge, x=data[:, 0], y=data[:, 1], colour="accent"),
    ]
    legend = [("line good solid", name), ("line accent solid", "data alone")]
    caption = "The minimum is where the data’s contour touches the penalty’s."
    if len(path) > 1:
        layers.append(Line(path[:, 0], path[:, 1], "ink", "dot", 1.6))
        legend.append(("line ink dot", f"best, by {kind}"))
    if problem.size == 2 and not has_whole_shape(experiment, plane):
        caption += " Only one weight is penalised, so that is a strip."
    return layers, legend, caption
