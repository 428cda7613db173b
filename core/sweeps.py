"""Many runs at once: over step sizes, over momentum, and over starts."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from .budget import Budget, charge
from .descent import Plan, Run
from .errors import InputError
from .geometry.basins import basin_rows
from .numerics.arrays import OVERFLOW, Array, Indices, Progress, blocks, grid_of, length, no_progress
from .objectives.base import Outcome
from .optimizers import Stepped
from .problem import Problem
from .surface import live_weights

_CHECK_EVERY = 16
_OBSERVED_STEPS = 20
_SORTING_STEPS = 100
"""Enough steps for most runs to have chosen their basin."""
_MOST_CELLS = 4_000_000
"""The runs of a stack times the rows of their batch, which all stand in memory together."""
_FEWEST_STEPS = 10
_LADDER = (0.02, 0.35, 0.9, 0.995, 1.04)
"""As shares of the stability limit: a crawl, a glide, a zigzag, the edge, and divergence."""


def axis_errors(problem: Problem, w: Array) -> Array:
    """How far a point, or each of a stack, is from the minimum along each axis, steepest first."""
    if problem.minimum is None:
        raise InputError("With no minimum there is no error to measure.")
    curvatures, directions = problem.geometry.axes
    return (w - problem.minimum) @ directions[: len(curvatures)].T


def step_factors(problem: Problem, step_size: float) -> Array:
    """What one step of plain descent multiplies each of those errors by: 1 − ηλ."""
    return np.asarray(1 - step_size * problem.geometry.axes[0])


def step_ladder(plan: Plan) -> list[float]:
    """Five step sizes from too small to too large."""
    if plan.stable_limit:
        return [share * plan.stable_limit for share in _LADDER]
    return [factor * usual_step(plan) for factor in (0.03, 0.3, 1, 4, 20)]


def regime(plan: Plan) -> str:
    """What a step of this size does to plain descent from its start, in a word. Empty for other runs."""
    if not (plan.best_step and plan.stable_limit and plan.step_size):
        return ""
    if plan.step_size > plan.stable_limit:
        return "diverge"
    if at_the_edge(plan):
        return "edge"
    if crawls(plan):
        return "crawl"
    # Each axis's share of the miss in the fitted values. It zigzags if the fourth step still swings it.
    misses = np.abs(axis_errors(plan.problem, plan.start)) * np.sqrt(plan.problem.geometry.axes[0])
    swings = misses * np.maximum(-step_factors(plan.problem, plan.step_size), 0) ** 3
    return "zigzag" if swings.max() > 0.03 * length(misses) else "smooth"


def observed_regime(run: Run) -> str:
    """The same word for any run without batches, read off its path where there is no theory."""
    if run.plan.step_size is None or run.plan.batch_size or not run.steps:
        return ""
    if word := regime(run.plan):
        return word
    if run.outcome == Outcome.DIVERGED:
        return "diverge"
    moves = np.diff(run.path[:_OBSERVED_STEPS], axis=0)
    if len(moves) > 3 and np.mean(np.sum(moves[1:] * moves[:-1], axis=1) < 0) > 0.5:
        return "zigzag"
    if np.diff(run.losses).max() > 0.01 * (run.losses[0] - run.losses.min()):
        return "overshoot"
    return "crawl" if crawls(run.plan) and run.outcome != Outcome.CONVERGED else "smooth"


def crawls(plan: Plan) -> bool:
    return plan.step_size is not None and plan.step_size < usual_step(plan) / 4


def at_the_edge(plan: Plan) -> bool:
    """Whether the step is so near its limit that the overshoots hardly shrink."""
    if not (plan.stable_limit and plan.step_size):
        return False
    return plan.step_size > max(0.98 * plan.stable_limit, 1.001 * (plan.best_step or 0))


def usual_step(plan: Plan) -> float:
    """The step size that the optimizer would choose for itself."""
    if not isinstance(plan.optimizer, Stepped):
        raise InputError(f"{plan.optimizer.name} has no step size.")
    scales = plan.problem.geometry.scales(plan.start, plan.batch_size)
    return min(max(plan.optimizer.suggest(scales)["step_size"], 1 / OVERFLOW), OVERFLOW)


def step_range(plan: Plan) -> tuple[float, float]:
    """The step sizes worth trying."""
    if plan.stable_limit:
        return plan.stable_limit / 300, plan.stable_limit * 2
    return usual_step(plan) / 100, usual_step(plan) * 50


def _with_columns(plan: Plan, settings: dict[str, Array]) -> Plan:
    """A plan for a stack of runs. Each setting becomes a column of values, which skips the usual checks."""
    optimizer = copy.copy(plan.optimizer)
    if unknown := settings.keys() - optimizer.settings().keys():
        raise InputError(f"{optimizer.name} has no setting called {min(unknown)}.")
    vars(optimizer).update({name: np.asarray(values)[:, None] for name, values in settings.items()})
    return replace(plan, optimizer=optimizer)


def _stretches(plan: Plan, starts: Array, steps: int, progress: Progress) -> Iterator[Array]:
    """One walk from a stack of starts, a few steps at a time. Each has the shape (steps, runs, weights)."""
    oracle = plan.oracle()
    walk = plan.drive(oracle, plan.optimizer.walk(oracle, starts))
    for some in blocks(steps, _CHECK_EVERY):
        charge((some.stop - some.start) * _own_work(plan, len(starts)))
        yield np.array(list(islice(walk, some.stop - some.start)))
        progress(some.stop / steps)


def _own_work(plan: Plan, runs: int) -> float:
    """Of a step, apart from the loss."""
    own = 2 * plan.optimizer.overhead + runs * (0.02 + plan.problem.size / 100)
    return own + (plan.batch_size or 0) / 50


def _step_work(plan: Plan, runs: int) -> float:
    return _own_work(plan, runs) + plan.problem.objective.work(runs, plan.batch_size)


def _check_room(plan: Plan, runs: int, steps: int, budget: Budget) -> None:
    """Refuses a stack of runs that would take too much memory, or too long for even so many steps."""
    if runs * (plan.batch_size or 0) > _MOST_CELLS:
        raise InputError(
            f"Trying {runs:,} runs at once takes batches of at most {_MOST_CELLS // runs:,} rows."
        )
    if _step_work(plan, runs) * min(steps, plan.steps) > 2 * budget.total:
        raise InputError(
            f"Trying {runs:,} runs on {plan.batch_size or plan.problem.rows:,} rows a step is too much work."
        )


def affordable_steps(plan: Plan, runs: int, budget: Budget) -> int:
    """How many of the plan's steps `steps_to_converge` takes with this many runs."""
    problem = plan.problem
    each = problem.geometry.judging_work
    judging = problem.objective.work(runs * _CHECK_EVERY) / _CHECK_EVERY + runs * each
    return budget.count(_step_work(plan, runs) + judging, 1, plan.steps)


@np.errstate(all="ignore")
def steps_to_converge(
    plan: Plan, settings: dict[str, Array], progress: Progress = no_progress, budget: Budget | None = None
) -> Array:
    """Steps to a minimum, measured for each of the settings' values: inf if diverged, NaN if unfinished."""
    problem, runs = plan.problem, len(next(iter(settings.values())))
    budget = budget or Budget.of("sweep")
    _check_room(plan, runs, _FEWEST_STEPS, budget)
    stack, starts = _with_columns(plan, settings), np.tile(plan.start, (runs, 1))
    steps, running = np.full(runs, np.nan), np.arange(runs)
    # The step from which each run has been at a minimum.
    since = np.where(problem.geometry.arrived(starts), 0, np.nan)
    taken = 0
    for stretch in _stretches(stack, starts, affordable_steps(plan, runs, budget), progress):
        w = stretch[:, running]
        charge(len(w) * (15 + len(running) * problem.geometry.judging_work))
        for there in problem.geometry.arrived(w.reshape(-1, problem.size)).reshape(len(w), -1):
            taken += 1
            stayed = taken - since[running] > plan.stay
            since[running] = np.where(there | stayed, np.fmin(since[running], taken), np.nan)
        settled = running[taken - since[running] >= plan.stay]
        steps[running[plan.escaped(w[-1], problem.loss(w[-1]))]] = np.inf
        steps[settled] = since[settled]
        running = np.flatnonzero(np.isnan(steps))
        if not len(running):
            break
    steps[running] = since[running]
    if stack.stable_limit is not None:
        too_large = np.broadcast_to(np.asarray(stack.step_size) > stack.stable_limit, (runs, 1))[:, 0]
        steps[np.isnan(steps) & too_large] = np.inf
    return steps


@np.errstate(all="ignore")
def steps_in_theory(problem: Problem, start: Array, step_sizes: Array) -> Array:
    """For plain descent. Along an axis of curvature λ, each step multiplies the error by 1 − step·λ."""
    if problem.geometry.curvature is None or problem.minimum is None:
        raise InputError("Theory counts the steps only in a bowl.")
    curvatures, axes = problem.geometry.axes
    axes = axes[: len(curvatures)]
    fitted, each = problem.geometry.tolerances
    allowed = np.minimum(fitted / np.sqrt(curvatures), (each / np.abs(axes)).min(axis=1))
    to_lose = np.log(np.maximum(np.abs(axis_errors(problem, start)) / allowed, 1))
    shrinks = np.outer(step_sizes, curvatures)
    rates = -np.where(shrinks < 1, np.log1p(-shrinks), np.log(shrinks - 1))
    steps = np.where(rates > 0, to_lose / rates, np.inf).max(axis=1, initial=1)
    return np.asarray(steps)


@np.errstate(all="ignore")
def basins(
    plan: Plan, problem: Problem, progress: Progress = no_progress, budget: Budget | None = None
) -> tuple[Array, Indices]:
    """A grid of starts, and for each the row of `geometry.minima` that its run is bound for, or −1.

    A run is followed for as long as the work allows. If it is then still on its way down, it counts for the
    minimum downhill from it. Minima that the survey missed are numbered on from those that it found.
    """
    box = problem.geometry.box
    if box is None:
        raise InputError("Only a loss that was surveyed on a grid has a map of basins.")
    if plan.batch_size is None:
        plan = replace(plan, problem=problem.sketch)
    explore = _ends_together if isinstance(plan.optimizer, Stepped) else _ends_in_turn
    starts, ends = explore(plan, problem, box, progress, budget or Budget.of("sweep"))
    return starts, basin_rows(problem, box, problem.objective.confined(ends)).reshape(starts.shape[:-1])


def _starts(plan: Plan, box: Array, count: float) -> Array:
    """About `count` starts. An even side keeps them off the ridges that run through the box's middle."""
    live = live_weights(plan.problem)
    side = min(count ** (1 / len(live)), 64 if len(live) == 2 else 256)
    grid = grid_of(box[live], max(2 * int(side / 2), 4))
    starts = np.tile(plan.start, (*grid.shape[:-1], 1))
    starts[..., live] = grid
    return starts


def _ends_together(
    plan: Plan, problem: Problem, box: Array, progress: Progress, budget: Budget
) -> tuple[Array, Array]:
    work_per_run = (_step_work(plan, 1001) - _step_work(plan, 1)) / 1000
    count = budget.total / work_per_run / np.clip(plan.steps, 1, _SORTING_STEPS)
    starts = _starts(plan, box, min(count, _MOST_CELLS / (plan.batch_size or 1)))
    flat = starts.reshape(-1, problem.size)
    _check_room(plan, len(flat), _SORTING_STEPS, budget)
    steps = budget.count(_step_work(plan, len(flat)), _SORTING_STEPS, plan.steps)
    last = flat[None]
    for stretch in _stretches(plan, flat, steps, progress):
        last = np.concatenate([last[-2:], stretch])
    ends, losses = last[-1], problem.sketch.loss(last[-3:])
    # A run that bounces from wall to wall is bound for nowhere. Small hops, or those of batches, are noise.
    falling = (np.diff(losses, axis=0) <= 0).all(axis=0)
    calm = length(np.ptp(last[-3:], axis=0) / np.ptp(box, axis=1)) < (0.05 if plan.batch_size else 0.01)
    bound = (falling | calm) & np.isfinite(losses[-1] + problem.sketch.loss(flat))
    return starts, np.where(bound[:, None], ends, np.nan)


def _ends_in_turn(
    plan: Plan, problem: Problem, box: Array, progress: Progress, budget: Budget
) -> tuple[Array, Array]:
    optimizer, oracle = plan.optimizer, plan.oracle()
    # Methods that ask little in a step often stand still for a while before they move on.
    patience, nearby = max(int(18 / optimizer.evaluations), 2), 0.005 * np.ptp(box, axis=1)
    taken = 0

    def end_from(start: Array) -> Array:
        nonlocal taken
        if not np.isfinite(plan.problem.loss(start)):
            return np.full(problem.size, np.nan)
        oracle.rng = np.random.default_rng(plan.seed)
        w, anchor, still, last_pass = start, start, 0, oracle.passes + 2 * _SORTING_STEPS
        for w in islice(optimizer.walk(oracle, start), plan.steps):
            anchor, still = (anchor, still + 1) if (np.abs(w - anchor) < nearby).all() else (w, 0)
            taken += 1
            charge(optimizer.overhead + 10)
            if still == patience or oracle.passes > last_pass:
                break
        return w

    probes = box[:, 0] + np.ptp(box, axis=1) * np.random.default_rng(0).random((16, problem.size))
    for start in probes:
        end_from(start)
    work = (1.4 * oracle.passes + taken) * plan.problem.objective.effort + taken * (optimizer.overhead + 10)
    starts = _starts(plan, box, 1.3 * budget.total / (work / len(probes) + 60))
    ends = starts.reshape(-1, problem.size).copy()
    for at, start in enumerate(ends):
        ends[at] = end_from(start.copy())
        progress((at + 1) / len(ends))
    return starts, ends
