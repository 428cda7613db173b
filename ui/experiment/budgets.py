"""One budget for a scene: its fit spends first, then its runs, and each other job gets part of the rest."""

from core.budget import Budget, Job
from ui.experiment.experiment import Experiment


def budget_for(experiment: Experiment, job: Job) -> Budget:
    """It depends on the scene alone, never on what is cached. Results are keyed by its `total`."""
    budget = Budget.of("scene")
    if experiment.mode == "descent":
        budget.spend(sum(run.steps * run.plan.effort for run in experiment.runs))
    return budget.allot(job)
