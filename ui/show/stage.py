"""All that the stage shows of an experiment."""

import numpy as np

from core import InputError, Outcome
from core.sweeps import regime, step_range
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.scene.scene import Scene
from ui.show import sentences
from ui.show.advice import advise
from ui.show.figures.chart import Spec
from ui.show.figures.fit import fit_chart
from ui.show.playable import playable
from ui.text.counts import counted
from ui.text.numbers import number


def stage_show(experiment: Experiment, *_: bool, advised: bool = True) -> Spec:
    """It has a "fault" if the scene cannot be run."""
    scene = experiment.scene
    try:
        show = playable(experiment)
        advice = advise(experiment) if advised else None
        show |= {
            "advice": advice and {"sentence": advice.sentence, "button": advice.button},
            "stepSize": _step_size(experiment),
            "batch": _batch(experiment),
            "challenge": _challenge(experiment),
        }
    except InputError as error:
        charts = [fit_chart(experiment, solved=False)] if scene.uses_points else []
        show = {"points": 0, "charts": charts, "runners": [], "focus": 0, "remarks": [], "fault": str(error)}
    return show


def _step_size(experiment: Experiment) -> Spec | None:
    plan = experiment.run.plan
    if plan.step_size is None:
        return None
    low, high = step_range(plan)
    marks = {"best": plan.best_step, "limit": plan.stable_limit}
    return {
        "value": plan.step_size,
        "low": low,
        "high": high,
        "regime": regime(plan),
        "automatic": getattr(experiment.scene.runner.optimizer, "step_size", None) is None,
        "marks": [{"name": name, "at": at, "text": number(at, 4)} for name, at in marks.items() if at],
        "help": plan.optimizer.settings()["step_size"].help,
    }


def _batch(experiment: Experiment) -> Spec | None:
    """The drawn rows that the inspected step used."""
    found, rows = inspected(experiment), experiment.rows
    if not found or found[1].rows is None:
        return None
    return {"step": found[0], "rows": np.intersect1d(rows.train[found[1].rows], rows.drawn).astype(np.int32)}


def _challenge(experiment: Experiment) -> Spec | None:
    scene = experiment.scene
    if scene.goal is None:
        return None
    allowed = (Scene.settings()["may_change"].choices or {})[scene.may_change]
    # A start that is put on the minimum has not got anywhere.
    arrivals = [run.steps for run in experiment.runs if run.outcome == Outcome.CONVERGED and run.steps]
    problem = experiment.problem
    goal = "the minimum" if problem.geometry.convex else f"the best {sentences.goal_word(problem)}"
    solved = bool(arrivals) and min(arrivals) <= scene.goal
    status = "Not yet: it does not get there."
    if arrivals:
        fewest = counted(min(arrivals), "step")
        status = f"Solved in {fewest}!" if solved else f"Not yet: it takes {fewest}."
    return {
        "task": f"Reach {goal} in {counted(scene.goal, 'step')} by changing only {allowed}.",
        "solved": solved,
        "status": status,
    }
