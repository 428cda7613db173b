"""How a run ends, in words that claim no more than the run bears out."""

import math
from typing import NamedTuple

import numpy as np

from core import Outcome, Run
from core.diagnosis import has_settled, is_jammed
from core.equation import Equation
from ui.show.sentences import goal_word
from ui.text.writing import counted, number


class Verdict(NamedTuple):
    """The last step shows `ending` and `verdict`. Earlier ones show `prospect` and `forecast`."""

    tone: str
    ending: str
    prospect: str
    verdict: str
    forecast: str


def _said(tone: str, ending: str, prospect: str, rest: str) -> Verdict:
    return Verdict(tone, ending, prospect, ending.capitalize() + rest, prospect.capitalize() + rest)


def verdict_on(run: Run, written: Equation | None, steps_asked: int, tell_limit: bool = True) -> Verdict:
    """A network has no equation to be `written`."""
    plan, problem = run.plan, run.plan.problem
    steps, goal = counted(run.steps, "step"), goal_word(problem)
    step, limit = plan.step_size, plan.stable_limit
    if run.outcome == Outcome.DIVERGED and step and limit and step > limit:
        why = above_limit(step, limit) if tell_limit else "the step is too large"
        return _said("bad", "diverged", "will diverge", f": {why}.")
    if run.cut_short:
        return _said("plain", "under way", "under way", f" after {steps}: the rest follows when you let go.")
    match run.outcome:
        case Outcome.CONVERGED:
            where = "the minimum" if problem.geometry.convex else f"a {goal} as good as any found"
            if not run.steps:
                return _said("good", "converged", "converged", f": the start is already at {where}.")
            said = _said("good", "converged", "will converge", f": it reaches {where} in {steps}.")
            return said._replace(verdict=f"Converged: reached {where} in {steps}.")
        case Outcome.DIVERGED:
            within = counted(max(run.steps, 1), "step")
            return _said("bad", "diverged", "will diverge", f": the weights run away within {within}.")
        case Outcome.LOCAL_MINIMUM:
            if problem.minimum is None:
                rest = f" at a {goal} after {steps}: whether there is a better one is not known."
                return _said("plain", "stopped", "will stop", rest)
            other = "a better one lies elsewhere"
            if not problem.geometry.is_best(problem.minimum):
                other = f"the ground is {'higher' if problem.sign < 0 else 'lower'} elsewhere"
            return _said("plain", "stuck", "will stick", f" at a local {goal} after {steps}: {other}.")
        case Outcome.SADDLE:
            rest = f" on a saddle: the ground is level there, but it is no {goal}."
            return _said("plain", "stuck", "will stick", rest)
        case Outcome.UNDEFINED:
            rest = f" after {steps}: the next one lands where the formula is undefined."
            return _said("bad", "stopped", "will stop", rest)
        case Outcome.STOPPED_EARLY:
            rest = f" after {steps}, where the test loss is lowest."
            return _said("good", "stopped early", "will stop early", rest)
        case Outcome.CORNERED:
            rest = f": {plan.optimizer.name} does not handle lasso's corner at zero."
            return _said("plain", "cannot settle", "will not settle", rest)
    if not run.steps:
        return _said("plain", "no steps taken", "no steps taken", ": this is the start.")
    cut = ", the most that one scene may work" if run.plan.steps < steps_asked else ""
    return _unfinished(run, written, cut) if written else _trained(run, cut)


def _trained(run: Run, cut: str) -> Verdict:
    """With no minimum to compare with, only the losses are told."""
    first, last = (number(loss, 3) for loss in run.losses[[0, -1]])
    rest = f" {counted(run.steps, 'step')}{cut}: the loss goes from {first} to {last}."
    if run.losses[-1] >= run.losses[0]:
        return _said("bad", "no better", "will be no better", f" after{rest}")
    return _said("plain", "trained", "will train", f" for{rest}")


def _unfinished(run: Run, written: Equation, cut: str) -> Verdict:
    problem, steps = run.plan.problem, counted(run.steps, "step")
    if problem.geometry.convex and problem.minimum is None:
        return _said("plain", "no minimum", "no minimum", f": {problem.geometry.no_minimum_because}.")
    if _every_digit_is_right(run, written):
        return _said(
            "good", "all but converged", "will all but converge", f" in {steps}: every digit shown is right."
        )
    goal, distance = goal_word(problem), float(problem.distance(run.path[-1]))
    if has_settled(run):
        rest = f" near the {goal} in {steps}: {_nearness(run, distance)}."
        return _said("good", "settled", "will settle", rest)
    way = f"the weights are still {number(distance, 2)} from the {goal}"
    if not math.isfinite(distance):
        first, last = (number(loss) for loss in run.losses[[0, -1]])
        way = f"the loss has gone from {first} to {last}" if problem.model else f"no {goal} is in sight"
    if is_jammed(run):
        return _said("plain", "stuck", "will stick", f" on a crease of the loss: {way}.")
    if distance < 1e-3 * float(problem.distance(run.path[0])) and run.excess[-1] < 1e-6 * run.excess[0]:
        return _said("plain", "nearly there", "will be nearly there", f" after {steps}{cut}: {way}.")
    said = _said("plain", "unfinished", "will not finish", f" in {steps}{cut}: {way}.")
    return said._replace(verdict=f"Unfinished after {steps}{cut}: {way}.")


def _nearness(run: Run, distance: float) -> str:
    lowest, excess = run.plan.problem.floor, float(run.excess[-1])
    if run.plan.problem.model and 0 < excess < 0.05 * lowest:
        return f"the loss is {number(100 * excess / lowest, 2)}% above the lowest"
    return f"the weights are {number(distance, 2)} from it"


@np.errstate(all="ignore")
def _every_digit_is_right(run: Run, written: Equation) -> bool:
    """Whether the last step's equation reads the same as the best fit's."""
    if written.exact is None:
        return False
    reached, best = (
        [number(value, written.digits) for value in np.where(np.abs(each) < written.negligible, 0, each)]
        for each in (written.matrix @ run.path[-1], written.exact)
    )
    return reached == best


def above_limit(step: float, limit: float) -> str:
    digits = next(
        (d for d in range(3 if 1e-4 <= limit < 1e3 else 4, 17) if number(step, d) != number(limit, d)), 17
    )
    return f"step {number(step, max(digits, 6))} is above this data's limit of {number(limit, digits)}"


def prizes(runs: list[Run]) -> list[list[str]]:
    """What each runner wins. If none arrives, the one that gets lowest is marked instead."""
    arrived = [run for run in runs if run.outcome == Outcome.CONVERGED]
    if len(runs) < 2 or any(run.cut_short for run in runs):
        return [[] for _ in runs]
    if arrived:
        scores = {
            "fewest steps": {run: float(run.steps) for run in arrived},
            "least cost": {run: round(float(run.costs[-1]), 6) for run in arrived},
        }
    else:
        name = "lowest loss" if runs[0].plan.problem.model else "best height"
        scores = {name: {run: float(run.losses[-1]) for run in runs if run.losses[-1] < run.losses[0]}}
    return [
        [prize for prize, score in scores.items() if run in score and score[run] == min(score.values())]
        for run in runs
    ]
