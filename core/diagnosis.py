"""Why a run went badly, if it did."""

from enum import Enum, auto

import numpy as np

from .descent import Run
from .numerics.arrays import length
from .objectives.base import Outcome
from .problem import Problem
from .sweeps import at_the_edge, crawls, usual_step

_NARROW = 4
"""A valley this many times longer than wide is worth a remark."""
_SLOW = 60


class Fault(Enum):
    STEP_TOO_LARGE = auto()
    STEP_TOO_SMALL = auto()
    UNSCALED = auto()
    """The valley is narrow, and standardizing would widen it."""
    NARROW = auto()
    """The valley is narrow because the terms are alike."""
    NOISE_FLOOR = auto()
    JITTER = auto()
    """A step that does not shrink with the slope keeps the run hopping about the minimum."""
    CORNER = auto()
    """The minimum is on a corner of lasso, which the optimizer cannot stop at."""
    CREASE = auto()
    """A search has jammed on a crease of the loss, short of the minimum."""
    NO_MINIMUM = auto()
    """The loss falls for ever, as it does for classes that a boundary parts exactly."""
    TOO_FEW_STEPS = auto()


@np.errstate(all="ignore")
def diagnose(run: Run) -> Fault | None:
    plan, problem, step = run.plan, run.plan.problem, run.plan.step_size
    if run.outcome == Outcome.CORNERED:
        return Fault.CORNER
    if run.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED):
        return Fault.STEP_TOO_LARGE if step and step > 1.01 * usual_step(plan) else None
    unfinished = run.outcome == Outcome.UNFINISHED
    if not (unfinished or (run.outcome == Outcome.CONVERGED and run.steps > _SLOW)) or not run.steps:
        return None
    if problem.geometry.convex and problem.minimum is None:
        return Fault.NO_MINIMUM
    if has_settled(run):
        return None
    if is_jammed(run):
        return Fault.CREASE
    if step and unfinished and (fault := _overshooting(run, step)):
        return fault
    elongation, in_a_bowl = problem.geometry.elongation, problem.geometry.curvature is not None
    # In a valley that no step size could cross in time, a larger step is no cure.
    hopeless = in_a_bowl and unfinished and elongation > _NARROW and elongation**2 > plan.steps
    if crawls(plan) and not hopeless:
        return Fault.STEP_TOO_SMALL
    if elongation > _NARROW:
        if _standardizing_helps(problem):
            return Fault.UNSCALED
        # Beyond a bowl the valley is known only at the minimum, so it takes more to blame it.
        too_long = elongation**2 > run.steps / 20 if in_a_bowl else step and elongation**2 > run.steps / 5
        if unfinished and too_long:
            return Fault.NARROW
    if step and unfinished and not plan.stable_limit and plan.schedule == "constant" and hops(run):
        return Fault.NOISE_FLOOR if plan.batch_size else Fault.JITTER
    return Fault.TOO_FEW_STEPS if unfinished else None


@np.errstate(all="ignore")
def has_settled(run: Run) -> bool:
    """Whether a run that would hop about for ever has been brought near the minimum by a shrinking step."""
    plan, problem = run.plan, run.plan.problem
    if run.outcome != Outcome.UNFINISHED or plan.schedule == "constant" or run.steps < 16:
        return False
    if not (plan.batch_size or problem.geometry.curvature is None):
        return False
    first, last = run.excess[[0, -1]]
    # A low loss is not enough: along a flat valley it looks right while the weights are far off.
    far, near = problem.distance(run.path[[0, -1]])
    return bool(last < max(0.05 * abs(problem.floor), 1e-4 * first) and last < first and near < 0.1 * far)


def has_corners(problem: Problem) -> bool:
    return problem.model is not None and bool(problem.row_loss.corner)


def is_jammed(run: Run) -> bool:
    """Whether a method with no step size has stopped going down, where the loss has creases."""
    problem, losses = run.plan.problem, run.losses
    if run.outcome != Outcome.UNFINISHED or run.plan.step_size or not has_corners(problem):
        return False
    return bool(run.steps > 50 and np.ptp(losses[-25:]) < 1e-9 * losses[-1])


def _standardizing_helps(problem: Problem) -> bool:
    """With a penalty it would also change the fit, which acts on the weights as they are scaled."""
    settings = problem.loss_settings
    if settings.get("standardize", True) or settings.get("ridge") or settings.get("lasso"):
        return False
    return problem.standardized_elongation < problem.geometry.elongation / 2


def _overshooting(run: Run, step: float) -> Fault | None:
    plan = run.plan
    if plan.stable_limit:
        return Fault.STEP_TOO_LARGE if at_the_edge(plan) else None
    times_usual = step / usual_step(plan)
    if times_usual > 2 and np.median(run.losses[run.steps // 2 + 1 :]) > run.losses[0]:
        return Fault.STEP_TOO_LARGE
    at_a_floor = _going_nowhere(run, 2) or (has_corners(plan.problem) and _going_nowhere(run, 6))
    if plan.schedule != "constant" or not (at_a_floor or (times_usual > 2 and hops(run))):
        return None
    if plan.batch_size:
        return Fault.NOISE_FLOOR
    return Fault.STEP_TOO_LARGE if times_usual > (2 if plan.can_blow_up else 10) else Fault.JITTER


def hops(run: Run) -> bool:
    """Whether the last quarter of the run goes back and forth with no less vigour, or ends higher up."""
    if run.steps < 32:
        return False
    late = run.path[-(run.steps // 4) - 1 :]
    moves = length(np.diff(late, axis=0))
    net, (earlier, later) = length(late[-1] - late[0]), np.array_split(moves, 2)
    before, after = np.array_split(run.losses[-len(moves) :], 2)
    steady = net < 0.1 * moves.sum() and later.mean() > 0.7 * earlier.mean()
    return bool(steady or (net < 0.5 * moves.sum() and after.mean() > before.mean()))


def _going_nowhere(run: Run, parts: int) -> bool:
    """Whether the last of so many parts of the run wanders about the minimum without getting lower."""
    if run.steps < 8 * parts:
        return False
    first = run.steps * (parts - 1) // parts
    late = run.path[first:]
    problem = run.plan.problem
    third, fourth = np.array_split(run.excess[first:], 2)
    moves, middle = length(np.diff(late, axis=0)), late.mean(axis=0)
    # If it hops about a place that is not the minimum, the hopping is not what holds it up.
    if has_corners(problem):
        if problem.distance(middle) > 10 * moves.mean():
            return False
    elif problem.geometry.convex and problem.excess(middle) > np.mean(fourth) / 2:
        return False
    wandering = length(late[-1] - late[0]) < 0.25 * moves.sum()
    return bool(wandering and np.median(fourth) > 0.3 * np.median(third))
