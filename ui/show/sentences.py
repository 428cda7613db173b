"""Weights, runners and remarks in plain words."""

from core import Fit, Problem, Run
from core.descent import Plan
from core.optimizers.oracle import SCHEDULES
from core.sweeps import observed_regime
from ui.experiment.experiment import Experiment
from ui.text.writing import capitalized, listed, number


def weight_name(problem: Problem, at: int) -> str:
    return (problem.model.weight_names if problem.model else problem.labels)[at]


def goal_word(problem: Problem) -> str:
    return "peak" if problem.sign < 0 else "minimum"


def runner_names(runs: list[Run]) -> list[str]:
    """Each runner is named by what tells it from the others."""
    plans = [run.plan for run in runs]
    regimes = list(map(observed_regime, runs)) if len({plan.step_size for plan in plans}) > 1 else []
    names = []
    for at, plan in enumerate(plans):
        twins = [_traits(other) for other in plans if other.optimizer.key == plan.optimizer.key]
        parts = [
            words
            for trait, words in _traits(plan).items()
            if len({twin[trait] for twin in twins}) > 1 or (len(twins) == 1 and trait in _unusual(plan))
        ]
        if len(twins) < len(plans) or not parts:
            parts.insert(0, plan.optimizer.name)
        elif regimes and all(regimes) and len(parts) == 1:
            parts.insert(0, regimes[at])
        names.append(capitalized(", ".join(parts)))
    return names


def _traits(plan: Plan) -> dict[str, str]:
    optimizer, schedule = plan.optimizer, SCHEDULES[plan.schedule][0].lower()
    traits = {
        "batch": f"batch {plan.batch_size:,}" if plan.batch_size else "full batch",
        "schedule": "constant step" if plan.schedule == "constant" else schedule,
    }
    for name, spec in optimizer.settings().items():
        traits[name] = f"{spec.label.lower()} {number(getattr(optimizer, name), 5 if spec.high <= 1 else 3)}"
    return traits


def _unusual(plan: Plan) -> set[str]:
    """What is worth saying of a runner that is the only one of its kind."""
    unusual = {"batch": plan.batch_size is not None, "schedule": plan.schedule != "constant"}
    return {trait for trait, holds in unusual.items() if holds}


def remarks(experiment: Experiment) -> list[str]:
    """What the user should know about how the points were used."""
    scene, problem, found = experiment.scene, experiment.problem, []
    if problem.model is None:
        return []
    if any(scene.points.dates):
        found.append("Dates count as days since 1970-01-01.")
    if problem.minimum is None:
        return found
    fit = problem.solve()
    held = getattr(fit, "fixed", {})  # One with a group's name only stands in for a group that has no rows.
    if fixed := [f"{name} = {number(value, 6)}" for name, value in held.items() if "[" not in name]:
        found.append(f"Held fixed: {listed(fixed)}.")
    if fit.redundant and problem.model.basis:
        found.append(_redundancy(fit, scene.points.names[-1], "ridge" in scene.penalties))
    return [*found, *fit.warnings]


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
