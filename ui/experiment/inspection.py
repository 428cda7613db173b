"""The step that is being looked into, shared by the panel that writes it out and the charts that draw it."""

from core.inspection import Replay, Step
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment


def inspectable_steps(experiment: Experiment) -> int:
    return budget_for(experiment, "replay").count(experiment.run.plan.effort, least=1)


def inspected(experiment: Experiment) -> tuple[int, Step] | None:
    view, run = experiment.scene.view, experiment.run
    step = view.pause
    if view.panel != "rule" or step is None or step >= min(run.steps, inspectable_steps(experiment)):
        return None
    replay = experiment.memo.get("replay", run, lambda: Replay(run))
    return step, experiment.memo.get(
        "step", (run, step), lambda: replay.step(step, experiment.report("Replaying"))
    )
