"""The charts, runs and equation of an experiment."""

import math

import numpy as np

from core import Outcome
from core.equation import equation
from ui.experiment.experiment import Experiment
from ui.show import sentences
from ui.show.figures.chart import Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart
from ui.text.numbers import number


def playable(experiment: Experiment) -> Spec:
    """What it takes to play the run, here or in an exported page. Raises InputError if there is no run."""
    scene, problem, runs = experiment.scene, experiment.problem, experiment.runs
    geometry, landscape, sign = problem.geometry, problem.model is None, problem.sign
    runners = [
        {
            "name": name,
            "steps": run.steps,
            "outcome": run.outcome.value,
            "verdict": sentences.verdict(run, scene.steps),
            "cost": number(run.costs[-1]),
            "distance": _distance(float(problem.distance(run.path[-1]))),
            "exact": run.outcome == Outcome.CONVERGED and geometry.is_the_minimum(run.path[-1]),
            "weights": list(run.path.T),
            "losses": sign * run.losses,
        }
        for run, name in zip(runs, sentences.runner_names(runs), strict=True)
    ]
    best = None if problem.minimum is None else sign * problem.floor
    if geometry.convex and best is not None and best < 1e-26 * problem.loss(np.zeros(problem.size)):
        best = 0.0  # All rounding.
    return {
        "points": 0 if landscape else problem.rows,
        "charts": [
            *([] if landscape else [fit_chart(experiment)]),
            surface_chart(experiment),
            loss_chart(experiment),
        ],
        "runners": runners,
        "focus": scene.view.focus,
        "equation": experiment.memo.get("equation", problem, lambda: _equation(experiment)),
        "loss": {
            "name": "Height" if landscape else "Loss",
            "goal": sentences.goal_word(problem),
            "best": best,
        },
        "remarks": sentences.remarks(experiment),
    }


def _distance(distance: float) -> str:
    return "no minimum found" if math.isnan(distance) else number(distance, 2)


def _equation(experiment: Experiment) -> Spec:
    problem, name = experiment.problem, experiment.scene.points.names[-1]
    written = equation(problem)
    left = name if problem.model else "f(x, y)"
    shown = {key: value for key, value in vars(written).items() if key != "to_working"}
    return shown | {"left": f"{left} = {problem.formula}" if written.named else left}
