"""All that the Descent view shows of an experiment, above its tabs."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError
from core.sweeps import regime, step_range
from ui.experiment.challenge_search import steps_to_solve
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Scene
from ui.show.advice import advise
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.network import network_of
from ui.show.figures.surface import surface_chart
from ui.show.network import network_sliders
from ui.show.playable import playable
from ui.show.sentences import goal_word
from ui.show.sliders import model_sliders, runner_sliders
from ui.text.counts import counted
from ui.text.numbers import number


def descent_show(experiment: Experiment, advised: bool = True) -> Spec:
    """It has a "fault" if the scene cannot be run."""
    try:
        show = playable(experiment)
        advice = advise(experiment) if advised else None
        return show | {
            "charts": [_within_challenge(chart, experiment.scene) for chart in show["charts"]],
            "advice": advice and {"sentence": advice.sentence, "button": advice.button},
            "stepSize": _step_size(experiment),
            "sliders": descent_sliders(experiment),
            "batch": _batch(experiment),
            "challenge": challenge(experiment),
        }
    except InputError as error:
        charts = [fit_chart(experiment, solved=False)] if experiment.scene.uses_points else []
        with suppress(InputError):  # If only the start is at fault, another can be chosen on the surface.
            charts.append(surface_chart(experiment))
        return {"points": 0, "charts": charts, "runners": [], "focus": 0, "remarks": [], "fault": str(error)}


def _within_challenge(chart: Chart, scene: Scene) -> Chart:
    """A stray tap on a chart must not end a challenge."""
    allowed = {"type": "start"} if scene.may_change == "start" else None
    if scene.goal is None or chart.gesture in (None, allowed):
        return chart
    return replace(chart, gesture=None, hint="", switches=[])


def _step_size(experiment: Experiment) -> Spec | None:
    scene, plan = experiment.scene, experiment.run.plan
    if plan.step_size is None or not scene.steps or (scene.goal and scene.may_change == "start"):
        return None
    low, high = step_range(plan)
    marks = {} if scene.goal else {"best": plan.best_step, "limit": plan.stable_limit}
    return {
        "value": plan.step_size,
        "low": low,
        "high": high,
        "regime": regime(plan),
        "automatic": scene.runner.tuned(step_size=None) == scene.runner,
        "unaided": bool(scene.goal),
        "marks": [{"name": name, "at": at, "text": number(at, 4)} for name, at in marks.items() if at],
        "help": plan.optimizer.settings()["step_size"].help,
    }


def descent_sliders(experiment: Experiment) -> list[Spec]:
    """In a challenge, only those that it lets one change."""
    scene = experiment.scene
    if scene.goal:
        return runner_sliders(experiment) if scene.may_change == "runner" else []
    if layers := network_of(experiment):
        batch = [each for each in runner_sliders(experiment) if each["field"] == "runner.batch"]
        return network_sliders(experiment, layers) + batch
    found = runner_sliders(experiment) + model_sliders(experiment, penalties=_may_overfit(experiment))
    wanted = [each for each in found if each["field"] != "lasso" or scene.lasso]
    return sorted(wanted, key=lambda each: each["automatic"])


def _may_overfit(experiment: Experiment) -> bool:
    """Then ridge has a slider even while it is off, unless the fit that finds its ends would be slow."""
    scene = experiment.scene
    free = scene.basis.size_setting is not None or scene.loss.gives_probability
    return free and len(scene.points) <= MOST_DRAWN


def _batch(experiment: Experiment) -> Spec | None:
    """The drawn rows that the inspected step used."""
    found, rows = inspected(experiment), experiment.rows
    if not found or found[1].rows is None:
        return None
    return {"step": found[0], "rows": np.intersect1d(rows.train[found[1].rows], rows.drawn).astype(np.int32)}


def challenge(experiment: Experiment) -> Spec | None:
    scene, problem = experiment.scene, experiment.problem
    if scene.goal is None:
        return None
    arrivals = [
        (run.steps, scene.may_change == "step" and runner.tuned(step_size=None) == runner)
        for run, runner in zip(experiment.runs, scene.runners, strict=True)
        if steps_to_solve(run)
    ]
    solved = [steps for steps, automatic in arrivals if steps <= scene.goal and not automatic]
    if solved:
        status = f"Solved in {counted(min(solved), 'step')}!"
    elif not arrivals:
        status = (
            "Not yet." if any(run.cut_short for run in experiment.runs) else "Not yet: it does not get there."
        )
    elif (fewest := min(arrivals)[0]) > scene.goal:
        status = f"Not yet: it takes {counted(fewest, 'step')}."
    else:
        status = "Not yet: choose the step size yourself."
    allowed = (Scene.settings()["may_change"].choices or {})[scene.may_change]
    goal = "the minimum" if problem.geometry.convex else f"the best {goal_word(problem)}"
    return {
        "task": f"Reach {goal} in {counted(scene.goal, 'step')} by changing only {allowed}.",
        "solved": bool(solved),
        "status": status,
    }
