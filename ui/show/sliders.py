"""Live sliders, made from the declarations of the numbers that they set."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import Problem
from core.budget import Budget
from core.inference.candidate import Candidate
from core.inference.refits import affordable_rows
from core.inference.variants import penalty_range
from core.settings import Configurable, Setting
from ui.experiment.experiment import Experiment
from ui.scene.scene import Runner, Scene
from ui.show.figures.chart import Spec

_MOST_NOTCHED = 20
"""A count's slider ends here, so that each value is easy to hit. More can be typed."""
_AROUND = 100
"""An open-ended number slides this many times below and above its usual value."""


def slider(field: str, spec: Setting, value: float, ends: tuple[float, float], **scale: bool) -> Spec:
    """`scale` may hold log, zero, nearOne and automatic: see web/types/show.d.ts."""
    return {
        "field": field,
        "label": spec.label,
        "help": spec.help,
        "value": float(value),
        "low": float(ends[0]),
        "high": float(ends[1]),
        "whole": spec.kind is int,
        "log": False,
        "automatic": False,
    } | scale


def declared_sliders(prefix: str, chosen: Configurable, usual: dict[str, Any]) -> list[Spec]:
    """One for each number of `chosen`. Of those that may be left blank, only the ones in `usual`."""
    found = []
    for name, spec in chosen.settings().items():
        field, value, middle = prefix + name, getattr(chosen, name), usual.get(name, spec.default)
        if spec.kind not in (int, float) or middle is None:
            continue
        if spec.kind is int:
            high = spec.high if value > _MOST_NOTCHED else min(spec.high, _MOST_NOTCHED)
            found.append(slider(field, spec, value, (spec.low, high)))
        elif spec.high <= 1:
            found.append(slider(field, spec, value, (spec.low, spec.high), nearOne=spec.high > 0.999))
        else:
            ends = max(middle / _AROUND, spec.low), min(middle * _AROUND, spec.high)
            shown = middle if value is None else value
            found.append(slider(field, spec, shown, ends, log=True, automatic=value is None))
    return [each for each in found if 0 <= each["low"] < each["high"]]


def model_sliders(experiment: Experiment, penalties: bool = False) -> list[Spec]:
    """For the basis and the loss. A penalty that is off has one only with `penalties`."""
    scene, problem = experiment.scene, experiment.problem
    if problem.model is None:
        return []
    found = declared_sliders("basis.", scene.basis, {}) if problem.model.basis else []
    for each in declared_sliders(
        "loss.", scene.loss, {name: _usual_miss(problem) for name in scene.loss.settings()}
    ):
        found.append(each | {"value": float(getattr(problem.row_loss, each["field"].removeprefix("loss.")))})
    for kind in ("ridge", "lasso"):
        if kind in problem.loss_settings and (getattr(scene, kind) or penalties):
            spec, ends = Scene.settings()[kind], _penalty_ends(experiment, kind)
            found.append(slider(kind, spec, getattr(scene, kind), ends, log=True, zero=penalties))
    return found


def _usual_miss(problem: Problem) -> float:
    return float(np.std(problem.y[:: problem.rows // 1000 + 1])) / 10 or 1.0


def _penalty_ends(experiment: Experiment, kind: str) -> tuple[float, float]:
    """They take a fit to find, and do not depend on the penalty that is set."""
    problem = experiment.problem
    unpenalised = {
        name: value for name, value in problem.loss_settings.items() if name not in ("ridge", "lasso")
    }
    key = problem.require_model().identity, unpenalised
    return experiment.memo.latest(
        ("penalty range", kind), key, lambda: _from_a_sample(problem, kind), experiment.dragging
    )


def _from_a_sample(problem: Problem, kind: str) -> tuple[float, float]:
    """Where that fit would have to read very many rows, some of them will do for a slider's ends."""
    if problem.objective.quadratic:
        return penalty_range(problem, kind)
    whole = Candidate.of(problem)
    some = whole.thinned(affordable_rows(whole, 8, problem.size, Budget.of("refits"))).parts[0]
    low, high = penalty_range(some, kind)
    scale = 1 if problem.average else problem.rows / some.rows
    return low * scale, high * scale


def runner_sliders(experiment: Experiment) -> list[Spec]:
    """For the runner in focus, apart from its step size, which has a control of its own."""
    runner, plan = experiment.scene.runner, experiment.run.plan
    with np.errstate(all="ignore"):
        scales = plan.problem.geometry.scales(plan.start, plan.batch_size)
        usual = replace(runner.optimizer, **dict.fromkeys(runner.optimizer.suggest(scales))).suited(scales)
    middles = {name: getattr(usual, name) for name, spec in usual.settings().items() if spec.default is None}
    found = declared_sliders("runner.", runner.optimizer, middles | {"step_size": None})
    for each in found:
        each["value"] = float(getattr(plan.optimizer, each["field"].removeprefix("runner.")))
    rows = plan.problem.rows
    if (runner.batch or plan.batch_size) and rows > 1:
        batch = slider("runner.batch", Runner.settings()["batch"], plan.batch_size or rows, (1, rows))
        found.append(batch | {"log": rows > _MOST_NOTCHED})
    return sorted(found, key=lambda each: each["automatic"])
