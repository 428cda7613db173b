"""A scene's fit and its pinned fits, in the form in which they are checked and compared."""

from dataclasses import dataclass, replace

import numpy as np

from core.budget import ALLOWED, Budget
from core.inference.candidate import Candidate
from core.inference.cross_validation import FOLDS, Folds, Validation
from core.inference.refits import affordable_rows, reducible
from core.inference.scores import Score
from core.numerics.arrays import Indices
from ui.experiment.budgets import budget_for
from ui.experiment.curves import first_solved, solved_groups
from ui.experiment.experiment import Experiment
from ui.scene.scene import MAX_PINS


@dataclass(frozen=True, eq=False)
class Judged:
    candidate: Candidate
    points: Indices
    """Each of its rows' place among the scene's points."""


def judged(experiment: Experiment) -> Judged:
    """The same object until the fit changes."""
    parts = [part for _, part in solved_groups(experiment)[0]]
    problems = tuple(part.problem for part in parts)

    def join() -> Judged:
        if len(parts) == 1:
            return Judged(Candidate.of(problems[0]), parts[0].rows.train)
        points = np.sort(np.concatenate([part.rows.train for part in parts]))
        places = tuple(np.searchsorted(points, part.rows.train) for part in parts)
        return Judged(Candidate(problems, places), points)

    return experiment.memo.get("judged", problems, join)


def varied_penalty(experiment: Experiment) -> str:
    """The penalty that the charts vary, or "" for the size of the basis."""
    chosen, sized = experiment.scene.view.penalty, experiment.scene.basis.size_setting
    return chosen if chosen != "none" else "" if sized else "ridge"


def all_but_the_varied(experiment: Experiment) -> object:
    """Changes with whatever a sweep depends on, and so not with what it varies."""
    scene, penalty = experiment.scene, varied_penalty(experiment)
    model = scene.as_pin().choices
    if penalty:
        model = replace(model, **{penalty: 0.0})  # type: ignore[arg-type]
    elif name := scene.basis.size_setting:
        model = replace(model, basis=replace(scene.basis, **{name: max(getattr(scene.basis, name), 10)}))
    return experiment.rows, penalty, model, scene.seed


def refits_quickly(experiment: Experiment) -> bool:
    """Whether it can be fitted several more times at every step of a drag."""
    problem = first_solved(experiment).problem
    plain = reducible(problem) and not experiment.scene.lasso and experiment.grouping != "separate"
    return plain and Budget.of("drag").covers(0.75 * problem.rows * problem.size)


def can_vary(experiment: Experiment) -> bool:
    """Whether the model has a size or a penalty."""
    return "ridge" in first_solved(experiment).problem.loss_settings


def validation_rows(experiment: Experiment) -> int:
    """How many rows one cross-validation of it can afford, leaving as much for each pin."""
    budget, size = budget_for(experiment, "refits"), first_solved(experiment).problem.size
    return affordable_rows(judged(experiment).candidate, FOLDS * MAX_PINS, size, budget)


def cross_validated(
    experiment: Experiment, score: Score, rows: int | None = None, work: float = ALLOWED["refits"]
) -> tuple[Validation, int]:
    """With the number of rows that were used. Equal rows are dealt into equal folds."""
    candidate, seed = judged(experiment).candidate, experiment.scene.seed
    used = min(rows or validation_rows(experiment), candidate.rows)
    found = experiment.memo.get(
        "cross-validated",
        (candidate, score, used, seed, work),
        lambda: Folds(candidate.thinned(used), seed=seed, score=score).validate(Budget(work)),
    )
    return found, used
