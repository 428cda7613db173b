"""Tries out a change to a scene, to learn whether it helps the runner in focus."""

from dataclasses import replace

from core import InputError, Outcome, Run
from core.budget import Budget, work_left
from core.descent import follow
from ui.experiment.budgets import budget_for, expected_work
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Scene
from ui.scene.view import View

_SOLVING = 100
"""Roughly how many gradients it takes to find the minimum of a changed problem."""
_AT_REST = (Outcome.CONVERGED, Outcome.LOCAL_MINIMUM)
_LOST = (Outcome.DIVERGED, Outcome.UNDEFINED)


class CureSearch:
    """A change that there is no work left to try counts as no help."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.left = experiment, budget_for(experiment, "cures").total
        self._memo, self._has_tried = experiment.memo.branch(), False
        self._memo.forget("cured problems")  # Or each would hold on to those before it.

    def prepared(self, scene: Scene) -> Experiment | None:
        """The experiment of a changed scene, if its problem can be afforded."""
        old, problem = self.experiment.scene, self.experiment.problem
        work = 0.0
        if changed := scene.differs_in(old) - {"runners", "steps", "view"}:
            work += _SOLVING * problem.objective.effort
        if scene.basis != old.basis:
            work += expected_work(scene, problem.rows)
        if work > self.left or work >= work_left():
            return None
        self.left -= work
        return Experiment(scene, self._memo_for(changed - {"start", "box"}))

    def _memo_for(self, changed: set[str]) -> Memo:
        """A changed problem is kept for the next search, if it is small."""
        memo = self.experiment.memo
        if not changed or len(self.experiment.scene.points) > MOST_DRAWN:
            return self._memo
        memo = memo.get("cured problems", self.experiment.problem, Memo)
        return memo.get(frozenset(changed), None, self._memo.branch)

    def helps(self, scene: Scene) -> bool:
        # Many edits, as of the step size, leave the first cure what it was.
        tried = self._memo if self._has_tried else self.experiment.memo
        self._has_tried = True
        key = self.experiment.problem, replace(scene, view=View(focus=scene.view.focus)), self.left
        run, self.left = tried.get("trial", key, lambda: (self._run(scene), self.left))
        return run is not None and not run.cut_short and is_better(run, self.experiment.run)

    def _run(self, scene: Scene) -> Run | None:
        try:
            if (trial := self.prepared(scene)) is None:
                return None
            plan = trial.plan_for(scene.runner)
            run = follow(plan, most=Budget(self.left).count(plan.effort), most_work=self.left)
        except InputError:
            return None
        self.left = max(self.left - run.work, 0)
        return run


def is_better(new: Run, old: Run) -> bool:
    """Whether it gets there, or gets there much sooner, or at least ends much nearer."""
    if old.outcome == Outcome.CONVERGED:
        return new.outcome == Outcome.CONVERGED and new.steps < 0.7 * old.steps
    if new.outcome == Outcome.CONVERGED or new.outcome in _LOST:
        return new.outcome == Outcome.CONVERGED
    if old.outcome in _LOST:
        return bool(new.losses[-1] < new.losses[0])
    if new.outcome in _AT_REST and new.excess[-1] <= old.excess[-1]:
        return True
    now, before = (_share_left(run) for run in (new, old))
    lower, nearer = new.excess[-1] < old.excess[-1] / 2, now < before / 2
    return bool((lower and not now > 1.2 * before) or (nearer and new.excess[-1] <= old.excess[-1]))


def _share_left(run: Run) -> float:
    """Of the way from the start to the minimum. Unlike a distance, it can be compared between scalings."""
    first, last = (float(run.plan.problem.distance(run.path[at])) for at in (0, -1))
    return last / first if first else last
