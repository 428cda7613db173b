"""The step that is being looked into, shared by the panel that writes it out and the charts that draw it."""

from core import Run
from core.inspection import Replay, Step
from ui.experiment.experiment import Experiment

_REPLAY_EFFORT = 1.5e6
"""Roughly the microseconds that taking a run's steps again may take."""


def inspectable_steps(run: Run) -> int:
    return max(int(_REPLAY_EFFORT / run.plan.effort), 1)


def inspected(experiment: Experiment) -> tuple[int, Step] | None:
    view, run = experiment.scene.view, experiment.run
    step = view.pause
    if view.panel != "rule" or step is None or step >= min(run.steps, inspectable_steps(run)):
        return None
    replay = experiment.memo.get("replay", run, lambda: Replay(run))
    return step, experiment.memo.get(
        "step", (run, step), lambda: replay.step(step, experiment.report("Replaying"))
    )
