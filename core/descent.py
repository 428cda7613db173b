"""The one loop that runs every optimizer, and judges how the run ended."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .budget import Budget, charge, work_done
from .errors import InputError
from .lazy import lazy
from .numerics.arrays import OVERFLOW, Array, Flags, Progress, finite, no_progress, numbers
from .objectives.base import Curvature, Outcome
from .optimizers import GradientDescent, Optimizer, Stepped
from .optimizers.oracle import SCHEDULES, Oracle, batches
from .problem import Problem
from .settings import Setting

STEPS = Setting(
    1000, "Steps", "The most updates that a run may take. It stops early at the minimum.", int, 0, 10_000_000
)
SEED = Setting(0, "Seed", "Fixes everything random, so that a run can be repeated.", int, 0, 2**32 - 1)
BATCH_SIZE = Setting(
    None, "Batch size", "How many rows each step looks at. Blank: all of them.", int, 1, 10**9
)
SCHEDULE = Setting(
    "constant",
    "Schedule",
    "How the step size shrinks as the run goes on.",
    str,
    choices={key: name for key, (name, _) in SCHEDULES.items()},
)
_STRETCH = 256
"""The most steps that are taken before they are judged."""
_BETWEEN_REPORTS = 100_000
"""The most work between two reports of progress."""


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that decides a run, checked and with no setting left open."""

    problem: Problem
    optimizer: Optimizer
    start: Array
    steps: int
    batch_size: int | None
    """None where a step uses every row."""
    schedule: str
    seed: int

    def oracle(self) -> Oracle:
        scales = self.problem.geometry.scales(self.start, None)
        proximal = self.optimizer.handles_lasso
        return Oracle(self.problem.objective, scales, proximal, self.schedule, self.steps, self.seed)

    def drive(self, oracle: Oracle, walk: Iterator[Array]) -> Iterator[Array]:
        """`walk`, with the next batch put before it at each step."""
        if self.batch_size is None:
            return walk
        return (next(walk) for oracle.batch in batches(self.problem.rows, self.batch_size, oracle.rng))

    @property
    def effort(self) -> float:
        """Roughly the microseconds that `follow` takes for each step, judging it included."""
        objective, optimizer = self.problem.objective, self.optimizer
        stretch = int(min(max(_STRETCH * _BETWEEN_REPORTS / 2 / objective.work(_STRETCH), 4), _STRETCH))
        judging = 2 * objective.work(stretch) / stretch
        searching = objective.search_work if optimizer.searches_line else 0
        asking = optimizer.evaluations * objective.work(1, self.batch_size)
        return self.overhead + asking + searching + judging

    @property
    def overhead(self) -> float:
        """The optimizer's own part. Without a matrix, a network's hundreds of weights hardly slow it."""
        size = self.problem.objective.size
        size = size if self.optimizer.keeps_matrix else min(size, 64)
        return self.optimizer.overhead * (1 + size**2 / 2000)

    @property
    def stable_limit(self) -> float | None:
        """The step size above which this run must diverge, where theory can say."""
        return self.optimizer.stable_limit(bowl) if (bowl := self._plain_bowl) else None

    @property
    def best_step(self) -> float | None:
        """The step size at which this run converges fastest, where theory can say."""
        return self.optimizer.best_step(bowl) if (bowl := self._plain_bowl) else None

    @property
    def _plain_bowl(self) -> Curvature | None:
        """The curvature, if the run is one that theory covers: constant, full steps on a smooth bowl."""
        curvature = self.problem.geometry.curvature
        if curvature is None or self.problem.l1.any() or not curvature.steepest:
            return None
        return curvature if self.batch_size is None and self.schedule == "constant" else None

    @property
    def step_size(self) -> float | None:
        return self.optimizer.step_size if isinstance(self.optimizer, Stepped) else None

    @property
    def stay(self) -> int:
        """Passing through the minimum is not arriving: the next step, or epoch of batches, must stay."""
        return 1 if self.batch_size is None else min(-(-self.problem.rows // self.batch_size), 200)

    @property
    def can_blow_up(self) -> bool:
        """False on a convex loss where the moves are bounded, so that no step size throws a run out."""
        problem = self.problem
        if not problem.geometry.convex:
            return True
        steepens = problem.row_loss.steepens or bool(problem.penalty.ridge)
        return steepens and self.optimizer.stable_limit(Curvature(1, 1)) is not None

    def escaped(self, w: Array, losses: Array) -> Flags:
        """Whether each of a stack of points is so far out that the run should stop."""
        if self.can_blow_up:
            return self.problem.geometry.escaped(w, losses, self.start)
        return np.asarray(~(losses < OVERFLOW))


@dataclass(frozen=True, eq=False)
class Run:
    plan: Plan
    path: Array
    """Shape (steps taken + 1, weights). Row 0 is the start."""
    losses: Array
    """On all training rows, at each row of the path."""
    costs: Array
    """Passes over the data spent to reach each row of the path."""
    outcome: Outcome
    cut_short: bool = False
    """Whether only the first of the plan's steps were taken, so that its end is not known."""
    work: float = 0.0
    """What its steps took."""

    def __repr__(self) -> str:
        steps = f"{self.steps:,} {'step' if self.steps == 1 else 'steps'}"
        return (
            f"<Run of {self.plan.optimizer.name}: {self.outcome} after {steps}, loss {self.losses[-1]:.6g}>"
        )

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @lazy
    def excess(self) -> Array:
        """The losses above the lowest known. On a bowl, worked out afresh to keep their digits."""
        return self.plan.problem.geometry.excess_along(self.path, self.losses)


@np.errstate(all="ignore")
def _default_start(problem: Problem) -> Array:
    """Zeros, unless a formula has no value or no slope there, or has too many parameters to get far."""
    zeros = np.zeros(problem.size)
    if problem.size > 2 or not np.isfinite(problem.loss(zeros)):
        return problem.geometry.usual_start
    is_stuck = problem.model and not problem.geometry.convex and not finite(problem.gradient(zeros)).any()
    return problem.geometry.usual_start if is_stuck else zeros


def whole_start(problem: Problem, start: Array) -> Array:
    """A landscape in x alone needs no y."""
    live = problem.geometry.live
    if start.shape == (problem.size,):
        return start
    if start.shape != (count := live.sum(),):
        raise InputError(f"The start needs {count} {'weights' if count > 1 else 'weight'}, not {start.size}.")
    return np.where(live, start, problem.geometry.usual_start)


def plan(
    problem: Problem,
    optimizer: Optimizer,
    start: ArrayLike | None = None,
    steps: int = STEPS.default,
    batch_size: int | None = None,
    seed: int = 0,
    schedule: str = "constant",
) -> Plan:
    """Check the arguments of `descend` and fill in what they leave open, without taking a step."""
    if not isinstance(problem, Problem):
        raise InputError("The problem must be a Regression, a Model, a Network or a Landscape.")
    if not isinstance(optimizer, Optimizer):
        raise InputError("The optimizer must be a value such as GradientDescent() or Adam(step_size=0.1).")
    first = _default_start(problem) if start is None else np.atleast_1d(numbers(start, "the start"))
    first = whole_start(problem, first)
    batch_size, schedule = BATCH_SIZE.check(batch_size) or optimizer.usual_batch, SCHEDULE.check(schedule)
    if batch_size is not None and batch_size >= problem.rows:
        batch_size = None
    if not isinstance(optimizer, Stepped) and (batch_size or schedule != "constant"):
        raise InputError(
            f"{optimizer.name} has no step size, so it takes neither mini-batches nor a schedule."
        )
    with np.errstate(all="ignore"):
        if not abs(problem.loss(first)) < OVERFLOW:
            _ = problem.floor  # Raises a better message if no other start would do either.
            raise InputError(f"{problem.objective.undefined_at(first)} Choose another start.")
        suited = optimizer.suited(problem.geometry.scales(first, batch_size))
    return Plan(problem, suited, first, STEPS.check(steps), batch_size, schedule, SEED.check(seed))


def descend(
    problem: Problem,
    optimizer: Optimizer = GradientDescent(),  # noqa: B008 (frozen)
    start: ArrayLike | None = None,
    steps: int = STEPS.default,
    batch_size: int | None = None,
    seed: int = 0,
    schedule: str = "constant",
) -> Run:
    """Run `optimizer` from `start` until it arrives, diverges or has taken `steps` steps."""
    return follow(plan(problem, optimizer, start, steps, batch_size, seed, schedule))


@np.errstate(all="ignore")
def follow(
    plan: Plan, progress: Progress = no_progress, most: int | None = None, most_work: float = np.inf
) -> Run:
    """Steps are taken in growing stretches and judged together, which is far quicker than one by one.

    With `most`, it gives only the beginning of the same run. Once its steps have taken `most_work` it takes
    no more, as if the plan, or else `most`, had ended there.
    """
    steps = plan.steps if most is None else min(plan.steps, most)
    problem, oracle = plan.problem, plan.oracle()
    walk = plan.drive(oracle, plan.optimizer.walk(oracle, plan.start))
    longest = int(min(_STRETCH, _BETWEEN_REPORTS / plan.effort))
    # On a bowl, judging a stretch takes as long as dozens of cheap steps.
    shortest = int(max(4, 600 / plan.effort)) if problem.objective.quadratic else 4
    paths, costs = [plan.start[None]], [0.0]
    losses, arrivals, stay = [problem.loss(paths[0])], problem.geometry.arrived(paths[0]), plan.stay
    taken, end, outcome = 0, steps, None
    # A bowl's few numbers are charged for here, since that would take as long as their arithmetic.
    each = plan.effort if problem.objective.quadratic and plan.batch_size is None else plan.overhead
    budget = Budget(most_work)
    while taken < steps and outcome is None:
        stretch = np.empty((min(steps - taken, max(shortest, min(taken // 2, longest))), problem.size))
        deadline = work_done() + budget.left / 3  # Judging steps can take twice as long as making them.
        charge(100 + each * len(stretch))
        for row in range(len(stretch)):
            stretch[row] = next(walk)
            costs.append(oracle.passes)
            if work_done() >= deadline:
                stretch, steps = stretch[: row + 1], taken + row + 1
                plan = replace(plan, steps=steps) if most is None and plan.schedule == "constant" else plan
                break
        stretch = problem.objective.confined(stretch)
        paths.append(stretch)
        losses.append(problem.loss(stretch))
        arrivals = np.concatenate([arrivals[-stay:], problem.geometry.arrived(stretch)])
        lost = np.flatnonzero(plan.escaped(stretch, losses[-1]))
        if (settled := _first_stay(arrivals, stay)) is not None:
            end = taken + len(stretch) + 1 - len(arrivals) + settled
            outcome = problem.geometry.verdict(np.concatenate(paths)[end], arrived=True)
        elif len(lost):
            loss, w = losses[-1][lost[0]], stretch[lost[0]]
            outcome = _lost(problem, np.concatenate(paths)[taken + lost[0]], w, loss)
            end = taken + int(lost[0]) + int(abs(loss) < 1e300 and np.abs(w).max() < 1e150)
        taken += len(stretch)
        progress(taken / steps)
    path, loss_path = np.concatenate(paths)[: end + 1], np.concatenate(losses)[: end + 1]
    cut_short = outcome is None and steps < plan.steps
    outcome = outcome or _out_of_steps(plan, path[-1], loss_path, bool(arrivals[-1]))
    if outcome == Outcome.SADDLE:
        # Only now is it known that the run did not slip off. The steps spent sitting there show nothing.
        end = problem.geometry.rests_from(path)
    kept = slice(end + 1)
    return Run(plan, path[kept], loss_path[kept], np.array(costs[kept]), outcome, cut_short, budget.spent)


def _lost(problem: Problem, before: Array, after: Array, loss: float) -> Outcome:
    """Tells a step off the edge of a formula's domain from one that left the range of numbers."""
    if problem.geometry.convex:
        # With no minimum, a search can follow the loss down until the numbers give out.
        ran_out = problem.minimum is None and not np.isfinite(loss)
        return Outcome.UNFINISHED if ran_out else Outcome.DIVERGED
    if abs(problem.loss(before)) < 1e-200 and problem.minimum is None:  # As a network's log loss can be.
        return Outcome.UNFINISHED
    no_value = np.isnan(loss) and np.abs(after).max() < 1e100
    return (
        Outcome.UNDEFINED if no_value or not np.isfinite(problem.gradient(before)).all() else Outcome.DIVERGED
    )


def _first_stay(arrivals: Flags, stay: int) -> int | None:
    """The first place from which `stay` more arrivals follow."""
    if len(arrivals) <= stay or not arrivals.any():
        return None
    stays = np.convolve(arrivals, np.ones(stay + 1), "valid") > stay
    return int(stays.argmax()) if stays.any() else None


def _out_of_steps(plan: Plan, w: Array, losses: Array, arrived: bool) -> Outcome:
    problem = plan.problem
    if arrived or not problem.geometry.convex or len(losses) == 1:
        return problem.geometry.verdict(w, arrived and (plan.batch_size is None or len(losses) > 1))
    if plan.stable_limit and plan.step_size:
        # Just above the limit the growth is too slow to see in a short run, but it never stops.
        return Outcome.DIVERGED if plan.step_size > plan.stable_limit * (1 + 1e-12) else Outcome.UNFINISHED
    if plan.can_blow_up and plan.schedule == "constant":
        early, late = np.array_split(losses, 2)
        if losses[-1] > 10 * problem.geometry.ceiling(plan.start) and late.max() > 3 * early.max():
            return Outcome.DIVERGED
    return Outcome.CORNERED if _cornered(plan, w, losses) else Outcome.UNFINISHED


def _cornered(plan: Plan, w: Array, losses: Array) -> bool:
    """Whether the minimum is on a corner of lasso, or a search has jammed on one on its way there."""
    problem = plan.problem
    if plan.optimizer.handles_lasso or not problem.l1.any():
        return False
    jammed = plan.step_size is None and len(losses) > 50 and losses[-25] - losses[-1] < 1e-12 * losses[-1]
    corners = (problem.minimum == 0) | (jammed & (np.abs(w) <= problem.geometry.tolerances[1]))
    # A weight that nothing pulls on rests at zero under any optimizer.
    return bool(np.any(corners & (problem.l1 > 0) & ((w != 0) | (problem.gradient(w) != 0))))
