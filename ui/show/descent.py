"""All that the Descent view shows of an experiment, above its tabs."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError, Outcome, Problem
from core.equation import Equation
from core.surface import live_weights
from core.sweeps import regime, step_range
from ui.experiment.challenge_search import steps_to_solve
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Scene
from ui.show import network, sentences
from ui.show.advice import advise
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.moving import Arrow, Tangent, Trail
from ui.show.figures.network import diagram_chart, network_of
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart
from ui.show.fit_names import left_side, short_terms
from ui.show.formulas import formulas
from ui.show.network import network_sliders
from ui.show.sentences import goal_word
from ui.show.sliders import model_sliders, runner_sliders
from ui.show.verdicts import prizes, verdict_on
from ui.text.writing import counted, number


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


def playable(experiment: Experiment) -> Spec:
    """What it takes to play the run, here or in an exported page. Raises InputError if there is no run."""
    scene, problem, runs = experiment.scene, experiment.problem, experiment.runs
    geometry, landscape, sign = problem.geometry, problem.model is None, problem.sign
    layers = network_of(experiment)
    written = None if layers else experiment.equation
    runners = [
        {
            "name": name,
            "steps": run.steps,
            "outcome": run.outcome.value,
            **verdict_on(run, written, scene.steps, tell_limit=not scene.goal)._asdict(),
            "wins": wins,
            "cost": number(run.costs[-1]),
            "distance": _distance(float(problem.distance(run.path[-1]))),
            "exact": run.outcome == Outcome.CONVERGED and geometry.is_the_minimum(run.path[-1]),
            # A drag shows one end of the run or the other, and nothing between.
            "weights": list((run.path[[0, -1]] if experiment.dragging else run.path).T),
            "losses": sign * run.losses,
        }
        | (network.runner_parts(experiment, at) if layers else {})
        for at, (run, name, wins) in enumerate(
            zip(runs, sentences.runner_names(runs), prizes(runs), strict=True)
        )
    ]
    goal = sentences.goal_word(problem)
    best = None if problem.minimum is None else sign * problem.floor
    if landscape and problem.minimum is not None:  # There may be lower ground that is no minimum.
        best = sign * float(problem.loss(problem.minimum))
    if geometry.convex and best is not None and best < 1e-26 * problem.loss(np.zeros(problem.size)):
        best = 0.0  # All rounding.
    return {
        "points": 0 if landscape else problem.rows,
        **_charts(experiment),
        "runners": runners,
        "focus": scene.view.focus,
        "equation": _equation(experiment, written) if written else layers and network.described(layers),
        "loss": {
            "name": "height" if landscape else "loss",
            "goal": goal,
            "bestName": f"Best {goal}" if landscape else "Best fit" if _is_sure(problem) else "Best found",
            "noBest": "There is none." if geometry.convex else "Not known." if layers else "None was found.",
            "cost": "evaluations" if landscape else "passes over the data",
            "best": best,
        },
        "formulas": formulas(experiment) if scene.view.formulas else None,
        "remarks": sentences.remarks(experiment) + (network.dead_units(experiment, layers) if layers else []),
    }


def _charts(experiment: Experiment) -> Spec:
    scene, surface = experiment.scene, surface_chart(experiment)
    loss = [loss_chart(experiment)] if scene.steps else []
    if not _can_stand_apart(experiment):
        apart = None
    elif not scene.view.apart:
        apart = {"on": False, "key": ""}
    else:
        charts = [
            replace(chart, hint="", legend=[]) for chart in (*_small_multiples(experiment, surface), *loss)
        ]
        return {"charts": charts, "apart": {"on": True, "key": _key_to(surface)}}
    diagram = [diagram_chart(experiment, layers)] if (layers := network_of(experiment)) else []
    return {
        "charts": [*([fit_chart(experiment)] if scene.uses_points else []), *diagram, surface, *loss],
        "apart": apart,
    }


def _distance(distance: float) -> str:
    return "no minimum" if math.isnan(distance) else number(distance, 2)


def _is_sure(problem: Problem) -> bool:
    """False where the search for a formula's fit gave up, or the best fit lies at infinity."""
    return problem.minimum is None or getattr(problem.solve(), "is_minimum", True)


def _equation(experiment: Experiment, written: Equation) -> Spec:
    problem = experiment.problem
    left = left_side(experiment, written.named) if problem.model else "f(x, y)"
    shown = {key: value for key, value in vars(written).items() if key != "to_working"}
    names = experiment.scene.points.names
    if problem.model and (short := short_terms(problem.model, names)):
        shown["terms"] = [short.get(term, term) for term in written.terms]
        shown["legend"] = written.legend.replace(names[0], "x")
    if len(live := live_weights(problem)) < problem.size:
        left = f"f({problem.labels[live[0]]})"
        shown |= {
            key: shown[key][live] for key in ("matrix", "exact", "negligible") if shown[key] is not None
        }
        shown["terms"] = [problem.labels[at] for at in live]
    return shown | {"left": f"{left} = {problem.formula}" if written.named else left}


def _can_stand_apart(experiment: Experiment) -> bool:
    """A 3D view and a basin map are each one picture."""
    scene = experiment.scene
    return len(scene.runners) > 1 and scene.steps > 0 and not (scene.view.relief or scene.view.basins)


def _small_multiples(experiment: Experiment, surface: Chart) -> list[Chart]:
    """The same surface for each runner, with that runner's path alone."""
    charts = []
    for runner, title in enumerate(sentences.runner_names(experiment.runs)):
        in_focus = runner == experiment.scene.view.focus
        layers = [
            replace(layer, style=0, away=None) if isinstance(layer, Trail) else layer
            for layer in surface.layers
            if getattr(layer, "runner", runner) == runner
            and (in_focus or not isinstance(layer, Arrow | Tangent))
        ]
        name = f"{surface.id}{runner + 1}" if runner else surface.id
        charts.append(replace(surface, id=name, title=f"{runner + 1}. {title}", layers=layers))
    return [replace(chart, small=True, caption="") for chart in charts]


def _key_to(surface: Chart) -> str:
    """What the multiples have no room to say."""
    across, up = (surface.layout[name]["title"]["text"] for name in ("xaxis", "yaxis"))
    key = f"Each runner has the same {surface.title.lower()}, with {across} across and {up} up."
    return f"{key} {surface.caption}".strip()
