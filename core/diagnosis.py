"""Why a run went badly, if it did."""

from enum import Enum, auto

import numpy as np

from .descent import Run
from .numerics.arrays import length
from .objective import Outcome
from .problem import Problem
from .sweeps import usual_step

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
    if step and unfinished and (fault := _overshooting(run, step)):
        return fault
    elongation, in_a_bowl = problem.geometry.elongation, problem.geometry.curvature is not None
    # In a valley that no step size could cross in time, a larger step is no cure.
    hopeless = in_a_bowl and unfinished and elongation > _NARROW and elongation**2 > plan.steps
    if step and step < usual_step(plan) / 4 and not hopeless:
        return Fault.STEP_TOO_SMALL
    if elongation > _NARROW:
        if _standardizing_helps(problem):
            return Fault.UNSCALED
        # Beyond a bowl the valley is known only at the minimum, so it takes more to blame it.
        too_long = elongation**2 > run.steps / 20 if in_a_bowl else step and elongation**2 > run.steps / 5
        if unfinished and too_long:
            return Fault.NARROW
    # Batches with a shrinking step come near the minimum, and nearer is not to be had.
    first, last = run.excess[[0, -1]]
    near_enough = plan.batch_size and plan.schedule != "constant" and last < first / 100
    return Fault.TOO_FEW_STEPS if unfinished and not near_enough else None


def _standardizing_helps(problem: Problem) -> bool:
    if problem.loss_settings.get("standardize", True):
        return False
    return problem.with_loss(standardize=True).geometry.elongation < problem.geometry.elongation / 2


def _overshooting(run: Run, step: float) -> Fault | None:
    plan = run.plan
    if plan.stable_limit:
        at_edge = step > max(0.97 * plan.stable_limit, 1.001 * (plan.best_step or 0))
        return Fault.STEP_TOO_LARGE if at_edge else None
    large = step > 2 * usual_step(plan)
    if large and run.losses[run.steps // 2 + 1 :].min() > run.losses[0]:
        return Fault.STEP_TOO_LARGE
    if plan.schedule != "constant" or not _going_nowhere(run):
        return None
    if plan.batch_size:
        return Fault.NOISE_FLOOR
    return Fault.STEP_TOO_LARGE if large and plan.can_blow_up else Fault.JITTER


def _going_nowhere(run: Run) -> bool:
    """Whether the second half of the run wanders about without getting lower."""
    if run.steps < 16:
        return False
    late = run.path[run.steps // 2 :]
    problem = run.plan.problem
    third, fourth = np.array_split(run.excess[run.steps // 2 :], 2)
    if problem.geometry.convex and problem.excess(late.mean(axis=0)) > np.mean(fourth) / 2:
        return False  # It hops about a place that is not the minimum, so the hopping is not what holds it up.
    wandering = length(late[-1] - late[0]) < 0.25 * length(np.diff(late, axis=0)).sum()
    return bool(wandering and np.median(fourth) > 0.3 * np.median(third))
