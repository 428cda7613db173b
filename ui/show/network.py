"""What the Descent view says of a network, in place of an equation and a distance from the minimum."""

from dataclasses import replace

import numpy as np

from core import GradientDescent, Run, training
from core.budget import Budget
from core.models.layers import ACTIVATIONS, Layers
from core.numerics.arrays import Array
from core.objectives.base import Curvature
from core.surface import point_work
from ui.experiment.experiment import Experiment
from ui.scene.scene import Scene
from ui.show.controls import button, setting
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.network import curvature_chart
from ui.show.sliders import slider
from ui.text.writing import counted

_MOST_SENT = 130_000
"""Numbers, for all the runners. The charts take 7 a step, and the weights of some steps take the rest."""
_MOST_SCORED = 1000


def described(model: Layers) -> Spec:
    """It stands where the equation does."""
    units = counted(model.hidden[0], f"{ACTIVATIONS[model.activation].name} unit")
    words = f"{counted(len(model.hidden), 'hidden layer')} of {units}: {model.size:,} weights"
    empty: Spec = {"terms": [], "matrix": [], "negligible": [], "exact": None}
    return empty | {"left": words, "named": True, "digits": 3, "legend": ""}


def runner_parts(experiment: Experiment, at: int) -> Spec:
    """A runner's weights and scores, at as many of its steps as can be sent."""
    run, dragging = experiment.runs[at], experiment.dragging
    problem, holdout, runners = experiment.problem, experiment.holdout, len(experiment.runs)

    def parts() -> Spec:
        room = (_MOST_SENT // runners - 7 * run.steps) // problem.size
        kept = training.some_steps(run.steps, 2 if dragging else room)
        each = point_work(problem) * len(experiment.scene.points) / problem.rows * runners
        most = Budget.of("surface").count(each, 2, 2 if dragging else _MOST_SCORED + 1)
        scored = training.some_steps(run.steps, most)
        train, test = (
            None if data is None else _single(training.scores(problem, run.path[scored], data))
            for data in (problem.data, holdout.data if holdout else None)
        )
        scores = {"steps": scored.astype(np.int32), "classes": bool(problem.classes)}
        return {
            "weights": list(_single(run.path[kept]).T),
            "kept": kept.astype(np.int32),
            "scores": scores | {"training": train, "test": test},
            "distance": "not known",
        }

    return experiment.memo.drafted(("network runner", at), (run, holdout, runners), parts, dragging)


def _single(values: Array) -> Array:
    return np.asarray(np.clip(values, -1e38, 1e38), np.float32)


def dead_units(experiment: Experiment, model: Layers) -> list[str]:
    if ACTIVATIONS[model.activation].bounded:
        return []
    dead = int(model.silent(experiment.run.path[-1], experiment.problem.x).sum())
    said = f"At the end, {dead} of the {sum(model.hidden)} units {'is' if dead == 1 else 'are'} dead"
    return [f"{said}: 0 at every training point, with no slope to learn from."] if dead else []


def network_sliders(experiment: Experiment, model: Layers) -> list[Spec]:
    """Ridge is in the units of the loss, so its ends follow the spread of y."""
    scene, specs, loss = experiment.scene, Scene.settings(), experiment.problem.row_loss
    found = [
        slider(name, specs[name], getattr(scene, name), (specs[name].low, specs[name].high))
        for name in ("layers", "units")
    ]
    size = 1.0 if loss.link else 2 * float(loss.value(np.array(model.spread), np.array(0.0)))
    size = min(max(size, 1e-200), 1e99)
    return [*found, slider("ridge", specs["ridge"], scene.ridge, (1e-6 * size, size), log=True, zero=True)]


def curvature_by_step(experiment: Experiment) -> list[Spec | Chart]:
    run, plain = experiment.run, button("Use gradient descent", setting("runner", GradientDescent.key))
    offer = [] if run.plan.optimizer.stable_limit(Curvature(1, 1)) else [plain]
    return [replace(curvature_chart(experiment), caption=_on_the_limit(run), switches=offer)]


def _on_the_limit(run: Run) -> str:
    """What to look for. Which of the two happens is left to the chart."""
    plan, optimizer = run.plan, run.plan.optimizer
    if plan.step_size is None:
        return f"{optimizer.name} has no step size η, so no limit 2/η applies."
    if (limit := optimizer.stable_limit(Curvature(1, 1))) is None:
        return (
            "Plain descent overshoots where the curvature is above 2/η. "
            f"{optimizer.name} rescales its steps, so that limit does not bind it."
        )
    bound = "2/η" if limit == 2 else f"{limit:.3g}/η, with this momentum"
    rule = f"A step of size η overshoots where the curvature is above {bound}."
    if plan.batch_size:
        return f"{rule} That is for all the rows: a batch may be steeper."
    return f"{rule} Training often raises the curvature to that limit and then rides it (Cohen et al., 2021)."
