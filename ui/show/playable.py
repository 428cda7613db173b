"""The charts, runs and equation of an experiment."""

import math
from dataclasses import replace

import numpy as np

from core import Outcome, Problem
from core.equation import Equation
from core.surface import live_weights
from ui.experiment.experiment import Experiment
from ui.show import network, sentences
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.moving import Arrow, Tangent, Trail
from ui.show.figures.network import diagram_chart, network_of
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart
from ui.show.fit_letters import left_side, short_terms
from ui.show.formulas import formulas
from ui.show.verdicts import prizes, verdict_on
from ui.text.numbers import number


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
