"""How much work the runs of a scene may take."""

from dataclasses import replace

from core import InputError, Problem, Run
from core.budget import ALLOWED, Budget, columns_work
from core.descent import Plan, follow, plan
from core.numerics.arrays import Progress
from ui.scene.scene import Runner, Scene

_RUN_NUMBERS = 1_000_000
"""The weights that the paths of one scene may hold together."""
_ENDLESS_STEPS = 12_000
"""Of all the runners together, where none can arrive, as on a network. It keeps a reply under 1 MB."""
_MOST_IN_A_MATRIX = 256
"""Weights, for a method that keeps a number for each pair of them. Only a network can have more."""
_OVERDRAFT = 1.2
"""A run is stopped once it has taken this many times what was planned."""
_DRAWING, _DRAWING_PASSES = 1e6, 5
"""Work, and passes over the rows, that are kept back from the runs to choose their start and draw them."""
_LONG_SEARCH = 40
"""The passes over the data that one line search may take on a formula."""


def after_fitting(scene: Scene, problem: Problem) -> float:
    """The work that is left. Rows that are kept back for testing have their columns made too."""
    held_out = len(scene.points) - problem.rows if scene.uses_points and scene.test else 0
    left = ALLOWED["scene"] - problem.work - problem.earlier_work - columns_work(problem.size, held_out)
    if any(runner.batch or runner.optimizer.usual_batch for runner in scene.runners):
        left -= columns_work(problem.size, problem.rows)  # A step for batches suits the steepest row.
    return left


def _runs_budget(scene: Scene, problem: Problem) -> Budget:
    """Where a loss has to read every row, measuring its valley takes about as long as a line search."""
    usual = ALLOWED["runs"] - min(problem.objective.search_work, ALLOWED["runs"] / 2)
    return Budget(min(usual, max(after_fitting(scene, problem), ALLOWED["runs"] / 8)))


def _longest_step(asked: Plan) -> float:
    """A run can be ended only between steps. Those on a bowl are all quick enough."""
    objective = asked.problem.objective
    if objective.quadratic:
        return 0.0
    unforeseen = asked.optimizer.searches_line and not objective.search_work
    return max(asked.effort, _LONG_SEARCH * objective.effort) if unforeseen else asked.effort


def affordable_plan(scene: Scene, problem: Problem, start: tuple[float, ...], runner: Runner) -> Plan:
    """A run that would take more than its share of the work gets fewer steps than the scene asks for."""
    if runner.optimizer.keeps_matrix and problem.size > _MOST_IN_A_MATRIX:
        raise InputError(
            f"{runner.optimizer.name} suits at most {_MOST_IN_A_MATRIX} weights, and this network has "
            f"{problem.size}. Use fewer units, or a method such as Adam."
        )
    asked = plan(problem, runner.optimizer, start, scene.steps, runner.batch, scene.seed, runner.schedule)
    runners = len(scene.runners)
    if _longest_step(asked) * runners > 1.5 * ALLOWED["runs"]:
        raise InputError(
            f"On so many rows, one step of {asked.optimizer.name} takes too long. "
            "Use a smaller model, fewer runners, or a method with cheaper steps."
        )
    most = _RUN_NUMBERS / problem.size / runners
    most = most if problem.geometry.can_arrive else min(most, _ENDLESS_STEPS / runners)
    return replace(
        asked, steps=min(scene.steps, _runs_budget(scene, problem).count(asked.effort * runners, 1, most))
    )


def run_of(planned: Plan, scene: Scene, drag: Budget | None, progress: Progress) -> Run:
    """During a drag, only as much of its beginning as keeps up with the pointer."""
    # The beginning of a network's run says little, so its curve follows the pointer late but whole.
    share = 0.4 if planned.problem.geometry.can_arrive else 8
    whole = drag.share(share) if drag else _runs_budget(scene, planned.problem)
    budget = whole.share(1 / len(scene.runners))
    has_slow_search = planned.optimizer.searches_line and planned.effort > ALLOWED["drag"]
    most = budget.count(planned.effort, least=0 if has_slow_search else 1) if drag else None
    most_work, objective = _OVERDRAFT * whole.total, planned.problem.objective
    if not (drag or objective.quadratic):
        left = after_fitting(scene, planned.problem) - _DRAWING - _DRAWING_PASSES * objective.effort
        most_work = min(most_work, max(left, ALLOWED["runs"] / 8))
    return follow(planned, progress, most, most_work / len(scene.runners))
