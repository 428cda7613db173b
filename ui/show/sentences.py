"""Runners and outcomes in plain words."""

import math

from core import Fit, Outcome, Problem, Run
from core.optimizers.schedules import SCHEDULES
from core.sweeps import regime
from ui.experiment.experiment import Experiment
from ui.text.counts import counted, listed, row_numbers
from ui.text.numbers import number


def weight_name(problem: Problem, at: int) -> str:
    return (problem.model.weight_names if problem.model else problem.labels)[at]


def goal_word(problem: Problem) -> str:
    return "peak" if problem.sign < 0 else "minimum"


def fit_name(problem: Problem) -> str:
    return "exact fit" if problem.geometry.convex else "best fit found"


def runner_names(runs: list[Run]) -> list[str]:
    """Each runner's name, with whatever tells it from others of its kind."""
    kinds = [run.plan.optimizer.key for run in runs]
    names = []
    for run in runs:
        plan = run.plan
        twins = [other.plan for other in runs if other.plan.optimizer.key == plan.optimizer.key]
        own_name = f"{plan.optimizer.name.lower()} "
        parts = [
            f"{spec.label.lower()} {number(getattr(plan.optimizer, name))}".removeprefix(own_name)
            for name, spec in plan.optimizer.settings().items()
            if name != "epsilon" and len({getattr(twin.optimizer, name) for twin in twins}) > 1
        ]
        if plan.batch_size:
            parts.append(f"batch {plan.batch_size:,}")
        if plan.schedule != "constant":
            parts.append(SCHEDULES[plan.schedule][0].lower())
        alone = kinds.count(plan.optimizer.key) == 1
        names.append(", ".join([(not alone and regime(plan).capitalize()) or plan.optimizer.name, *parts]))
    return names


def above_limit(step: float, limit: float) -> str:
    digits = next(
        (d for d in range(3 if 1e-4 <= limit < 1e3 else 4, 17) if number(step, d) != number(limit, d)), 17
    )
    return f"step {number(step, max(digits, 6))} is above this data's limit of {number(limit, digits)}"


def verdict(run: Run, steps_asked: int) -> str:
    """One sentence on what happened."""
    plan, problem = run.plan, run.plan.problem
    steps, goal = counted(run.steps, "step"), goal_word(problem)
    match run.outcome:
        case Outcome.CONVERGED:
            where = "the minimum" if problem.geometry.convex else f"a {goal} as good as any found"
            return (
                f"Converged: reached {where} in {steps}."
                if run.steps
                else f"Converged: the start is already at {where}."
            )
        case Outcome.DIVERGED if plan.step_size and plan.stable_limit and plan.step_size > plan.stable_limit:
            return f"Diverged: {above_limit(plan.step_size, plan.stable_limit)}."
        case Outcome.DIVERGED:
            return f"Diverged: the weights ran away within {counted(max(run.steps, 1), 'step')}."
        case Outcome.LOCAL_MINIMUM:
            return f"Stuck at a local {goal} after {steps}: a better one lies elsewhere."
        case Outcome.SADDLE:
            return f"Stuck on a saddle: the ground is level here, but it is no {goal}."
        case Outcome.UNDEFINED:
            return f"Stopped after {steps}: the next one lands where the formula is undefined."
        case Outcome.CORNERED:
            return f"Cannot settle: {plan.optimizer.name} does not handle lasso's corner at zero."
    if not run.steps:
        return "No steps taken: this is the start."
    distance = float(problem.distance(run.path[-1]))
    way = (
        f"the weights are still {number(distance, 2)} from the {goal}"
        if math.isfinite(distance)
        else f"no {goal} is in sight"
    )
    cut = ", the most that one scene may work" if plan.steps < steps_asked else ""
    return f"Unfinished after {steps}{cut}: {way}."


def remarks(experiment: Experiment) -> list[str]:
    """What the user should know about how the points were used."""
    scene, problem, found = experiment.scene, experiment.problem, []
    if problem.model is None:
        return []
    if len(blank := scene.points.blank_rows):
        found.append(f"Left out for a blank cell: {row_numbers(blank)}.")
    settings = problem.loss_settings
    if penalties := [f"{name} {number(settings[name])}" for name in ("ridge", "lasso") if settings.get(name)]:
        found.append(f"The loss and the exact fit include a penalty: {listed(penalties)}.")
    if held := len(experiment.rows.test):
        found.append(f"Fitted to {counted(problem.rows, 'point')}, with {held:,} kept back for testing.")
    if any(scene.points.dates):
        found.append("Dates count as days since 1970-01-01.")
    if problem.minimum is not None and (fit := problem.solve()).redundant:
        found.append(_redundancy(fit, scene.points.names[-1], bool(settings.get("ridge"))))
    return found


def _redundancy(fit: Fit, y_name: str, ridge: bool) -> str:
    rank, terms = f"rank {fit.rank} of {fit.size}", listed(list(fit.redundant))
    if fit.model.intercept and fit.rank == 1:
        cause = "There is only one point" if fit.rows == 1 else f"{terms} never varies"
        return f"{cause}, so no slope can be told ({rank}). The fit is the mean of {y_name}."
    if fit.rows < fit.size:
        cause = f"There are more weights ({fit.size}) than points ({fit.rows})"
    elif len(fit.redundant) == 1:
        cause = f"{terms} never varies"
    else:
        cause = f"{terms} repeat one another on these points"
    if ridge:
        return f"{cause} ({rank}); the ridge penalty picks one fit."
    return f"{cause}, so the coefficients are not unique ({rank}). One of the best fits is shown."
