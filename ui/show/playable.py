"""The charts, runs and equation of an experiment."""

import math

import numpy as np

from core import Landscape, Model, Objective, Outcome, Regression
from core.equation import equation
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.show import sentences
from ui.show.figures.chart import Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart
from ui.text.numbers import number


def playable(experiment: Experiment, hold: bool = False) -> Spec:
    """What it takes to play the run, here or in an exported page. Raises InputError if there is no run."""
    scene, problem, runs = experiment.scene, experiment.problem, experiment.runs
    landscape = isinstance(problem, Landscape)
    sign = problem.sign if isinstance(problem, Landscape) else 1
    runners = [
        {
            "name": name,
            "steps": run.steps,
            "outcome": run.outcome.value,
            "verdict": sentences.verdict(run, scene.steps),
            "cost": number(run.costs[-1]),
            "distance": _distance(float(problem.distance(run.path[-1]))),
            "exact": run.outcome == Outcome.CONVERGED and _is_the_minimum(problem, run.path[-1]),
            "weights": list(run.path.T),
            "losses": sign * run.losses,
        }
        for run, name in zip(runs, sentences.runner_names(runs), strict=True)
    ]
    best = None if problem.minimum is None else sign * problem.floor
    if experiment.regression and best is not None and best < 1e-26 * problem.loss(np.zeros(problem.size)):
        best = 0.0  # All rounding.
    return {
        "points": 0 if landscape else problem.rows,
        "charts": [
            *([] if landscape else [fit_chart(experiment)]),
            surface_chart(experiment, hold),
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


def _is_the_minimum(problem: Objective, arrived: Array) -> bool:
    """Whether a point that has arrived is at the very minimum on show, and not at another that is as good."""
    if isinstance(problem, Regression):
        return not problem.free.size
    return problem.minimum is not None and math.isclose(
        math.dist(arrived, problem.minimum), problem.distance(arrived)
    )


def _distance(distance: float) -> str:
    return "no minimum found" if math.isnan(distance) else number(distance, 2)


def _equation(experiment: Experiment) -> Spec:
    problem, name = experiment.problem, experiment.scene.points.names[-1]
    if experiment.regression:
        written = vars(equation(experiment.regression))
        return {"left": name} | {key: value for key, value in written.items() if key != "to_working"}
    assert isinstance(problem, Model | Landscape)
    left = f"{name if isinstance(problem, Model) else 'f(x, y)'} = {problem.formula}"
    return {
        "left": left,
        "named": True,
        "terms": problem.labels,
        "matrix": np.eye(problem.size),
        "exact": problem.minimum,
        "digits": 5,
        "negligible": 1e-6 * problem.widths,
        "legend": "",
    }
