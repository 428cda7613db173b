"""Tells a challenge's maker whether it is worth sending."""

from core import InputError, Outcome
from core.diagnosis import has_corners
from ui.experiment.challenge_search import Search, search, steps_to_solve
from ui.experiment.experiment import Experiment
from ui.scene.scene import Runner
from ui.show.controls import text
from ui.show.figures.chart import Spec
from ui.text.writing import cell_text, counted

_CHANGED = {"step": "step size", "start": "start", "runner": "optimizer"}


def challenge_check(experiment: Experiment, names_solution: bool = False) -> Spec | None:
    """A text whose tone is "good" if the challenge is unsolved and has a solution.

    Only the editor of one's own beat names that solution: a student can open Share, or copy a lesson.
    """
    goal = experiment.scene.goal
    if goal is None:
        return None
    try:
        if obstacle := _obstacle(experiment, goal):
            return text(obstacle, "bad")
        return _verdict(experiment, goal, search(experiment), names_solution)
    except InputError as error:
        return text(f"It cannot be solved, since there is no run. {error}", "bad")


def _obstacle(experiment: Experiment, goal: int) -> str:
    scene, runs = experiment.scene, experiment.runs
    changed = _CHANGED[scene.may_change]
    fewest = min(filter(None, map(steps_to_solve, runs)), default=None)
    if fewest and fewest <= goal:
        fewer = "Allow fewer steps, or choose" if fewest > 1 else "Choose"
        return f"It is already solved, in {counted(fewest, 'step')}. {fewer} a worse {changed}."
    if experiment.problem.minimum is None:
        return "It cannot be solved: this loss has no minimum to reach."
    if not scene.steps:
        return "It cannot be solved: Steps is 0, so no run takes a step."
    if scene.may_change != "start" and any(
        run.outcome == Outcome.CONVERGED and not run.steps for run in runs
    ):
        return "It cannot be solved: the start is on the minimum, so there is nowhere to go. Move the start."
    if scene.may_change == "step" and not any(run.plan.step_size for run in runs):
        return f"It cannot be solved: {runs[0].plan.optimizer.name} has no step size to change."
    return ""


def _verdict(experiment: Experiment, goal: int, found: Search, names_solution: bool) -> Spec:
    scene = experiment.scene
    changed = _CHANGED[scene.may_change]
    if not found.steps:
        return text("It is not solved yet. Runs this long cannot be tried out for you, so try it yourself.")
    if found.best is None:
        reason = _why_none_arrives(experiment, found)
        return text(
            f"It seems that it cannot be solved: no {changed} that was tried gets there. {reason}", "bad"
        )
    fewest = min(filter(None, found.steps))
    takes = f"takes {counted(fewest, 'step')}"
    if fewest > goal:
        words = (
            f"It seems that it cannot be solved: the best {changed} that was tried {takes}. Allow that many."
        )
        return text(words, "bad")
    if scene.may_change == "start":
        solving = sum(steps is not None and steps <= goal for steps in found.steps)
        return text(
            f"It can be solved: {solving} of {len(found.steps)} tries from other starts do it.", "good"
        )
    best = (
        _described(found.best, scene.may_change) if names_solution else f"the best {changed} that was tried"
    )
    return text(f"It can be solved: {best} {takes}.", "good")


def _described(best: Runner, may_change: str) -> str:
    chosen = getattr(best.optimizer, "step_size", None)
    size = f"a step size of {cell_text(chosen)}" if chosen else ""
    if may_change == "step":
        return size
    return f"{best.optimizer.name} with {size}" if size else best.optimizer.name


def _why_none_arrives(experiment: Experiment, found: Search) -> str:
    scene, run = experiment.scene, experiment.run
    if found.diverged == len(found.steps):
        return "Every run diverges: choose a smaller step size."
    if run.outcome in (Outcome.LOCAL_MINIMUM, Outcome.SADDLE) and scene.may_change != "start":
        return f"From this start the run ends at a {run.outcome.value}: move the start."
    if run.plan.batch_size and scene.may_change != "runner":
        return "Mini-batches keep a run from settling: use all rows in each step."
    if has_corners(run.plan.problem) and run.plan.step_size and run.plan.schedule == "constant":
        return "A fixed step hops about the corner of this loss for ever: choose another loss."
    return "The runs are still on their way when they stop: raise Steps, or make the problem easier."
