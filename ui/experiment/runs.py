"""How much work the runs of a scene may take."""

import math
from dataclasses import replace

from core import InputError, Problem, Run
from core.descent import Plan, follow, plan
from core.numerics.arrays import Progress
from ui.scene.scene import Runner, Scene

_RUN_EFFORT = 3e6
"""Roughly the microseconds that the runs of one scene may take together."""
_DRAG_EFFORT = 15_000
"""And at each move of a drag."""
_RUN_NUMBERS = 1_000_000
"""The weights that the paths of one scene may hold together."""
_LONG_SEARCH = 40
"""The passes over the data that one line search may take on a formula."""


def _effort_left(problem: Problem) -> float:
    """Where a loss has to read every row, finding its minimum has taken some of the time."""
    return _RUN_EFFORT - min(problem.objective.search_work, _RUN_EFFORT / 2)


def _longest_step(asked: Plan) -> float:
    """A run can be ended only between steps. Those on a bowl are all quick enough."""
    objective = asked.problem.objective
    if objective.quadratic:
        return 0.0
    unforeseen = asked.optimizer.evaluations >= 4 and not objective.search_work
    return max(asked.effort, _LONG_SEARCH * objective.effort) if unforeseen else asked.effort


def affordable_plan(scene: Scene, problem: Problem, start: tuple[float, ...], runner: Runner) -> Plan:
    """A run that would take more than its share of the work gets fewer steps than the scene asks for."""
    asked = plan(problem, runner.optimizer, start, scene.steps, runner.batch, scene.seed, runner.schedule)
    affordable = min(_effort_left(problem) / asked.effort, _RUN_NUMBERS / problem.size) / len(scene.runners)
    if _longest_step(asked) * len(scene.runners) > 1.5 * _RUN_EFFORT:
        raise InputError(
            f"On so many rows, one step of {asked.optimizer.name} takes too long. "
            "Use a smaller model, fewer runners, or a method with cheaper steps."
        )
    return replace(asked, steps=min(scene.steps, max(int(affordable), 1)))


def run_of(planned: Plan, scene: Scene, dragging: bool, progress: Progress) -> Run:
    """During a drag, only as much of its beginning as keeps up with the pointer."""
    effort = (_DRAG_EFFORT if dragging else _effort_left(planned.problem)) / len(scene.runners)
    most = max(int(effort / planned.effort), 2) if dragging else None
    return follow(planned, progress, most, most_passes(planned, effort))


def most_passes(planned: Plan, effort: float) -> float:
    """What a line search takes can only be guessed, so its passes over the data are counted too."""
    objective = planned.problem.objective
    if objective.quadratic or planned.step_size is not None:
        return math.inf
    return max(effort / objective.effort * 0.7, 1.5 * planned.optimizer.evaluations * effort / planned.effort)
