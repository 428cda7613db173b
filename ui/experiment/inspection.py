"""The step that is being looked into, shared by the panel that writes it out and the charts that draw it."""

from core.inspection import Replay, Step
from ui.experiment.experiment import Experiment


def inspected(experiment: Experiment) -> tuple[int, Step] | None:
    view, run = experiment.scene.view, experiment.run
    step = view.pause
    if view.panel != "rule" or step is None or step >= run.steps:
        return None
    replay = experiment.memo.get("replay", run, lambda: Replay(run))
    return step, experiment.memo.get(
        "step", (run, step), lambda: replay.step(step, experiment.report("Replaying"))
    )
