"""Looks for a solution to a challenge, by trying out what it lets one change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core import OPTIMIZERS, InputError, Outcome, Run
from core.budget import ALLOWED
from core.descent import Plan, follow, plan
from core.numerics.arrays import Array
from core.sweeps import step_range, steps_to_converge, usual_step
from ui.experiment.experiment import Experiment
from ui.scene.scene import Runner

_PLANNING = 2000
"""The work of a try before its first step."""
_STARTS = 60
_SIZES = 60
_PATIENCE = 300
"""A try may go on this long, whatever the challenge allows, to learn how many steps would do."""

_Try = tuple[Runner, Array]


@dataclass(frozen=True)
class Search:
    steps: list[int | None]
    """For each try, the steps that it took to the minimum, if it got there."""
    best: Runner | None
    diverged: int


def steps_to_solve(run: Run) -> int | None:
    """A start that is put on the minimum has not got anywhere."""
    return run.steps if run.outcome == Outcome.CONVERGED and run.steps else None


def search(experiment: Experiment) -> Search:
    """It depends on the steps allowed only where they are many, so that typing another number is quick."""
    scene = experiment.scene
    patience = min(scene.steps, max(scene.goal or 0, _PATIENCE))
    key = experiment.problem, experiment.start, scene.runners, scene.steps, scene.seed, scene.may_change
    return experiment.memo.get("challenge search", (key, patience), lambda: _search(experiment, patience))


def _search(experiment: Experiment, patience: int) -> Search:
    scene, progress = experiment.scene, experiment.report("Trying the challenge")
    runs: list[tuple[Runner, Run]] = []
    left = ALLOWED["challenge"]
    for runner, start in _TRIES[scene.may_change](experiment, patience):
        try:
            planned = _plan(experiment, runner, start, patience)
        except InputError:  # The loss has no value there, or the optimizer does not suit it.
            continue
        if planned.effort * planned.steps > left:
            continue
        runs.append((runner, run := follow(planned)))
        left -= _PLANNING + run.work
        progress(1 - left / ALLOWED["challenge"])
    steps = [steps_to_solve(run) for _, run in runs]
    best = runs[steps.index(min(filter(None, steps)))][0] if any(steps) else None
    return Search(steps, best, sum(run.outcome == Outcome.DIVERGED for _, run in runs))


def _plan(experiment: Experiment, runner: Runner, start: Array, patience: int) -> Plan:
    scene = experiment.scene
    steps = patience if runner.schedule == "constant" else scene.steps  # A schedule is tied to the steps.
    return plan(experiment.problem, runner.optimizer, start, steps, runner.batch, scene.seed, runner.schedule)


def _step_sizes(experiment: Experiment, patience: int) -> Iterator[_Try]:
    """Rounded as a person would type them. Only the first runner with a step size gets a sweep."""
    runners = zip(experiment.scene.runners, experiment.runs, strict=True)
    stepped = {runner.tuned(step_size=None): run.plan for runner, run in runners if run.plan.step_size}
    for place, (runner, now) in enumerate(stepped.items()):
        sizes = [now.best_step or usual_step(now)]
        if place == 0:
            sizes += _quickest_sizes(_plan(experiment, runner, now.start, patience))
        typed = [*(f"{size:.4g}" for size in sizes), f"{sizes[0]:.9g}"]
        yield from ((runner.tuned(step_size=float(size)), now.start) for size in dict.fromkeys(typed))


def _quickest_sizes(planned: Plan) -> list[float]:
    def ranked(sizes: Array) -> Array:
        steps = steps_to_converge(planned, {"step_size": sizes})
        return sizes[np.argsort(np.where(np.isfinite(steps), steps, np.inf), kind="stable")]

    low, high = step_range(planned)
    coarse, gap = ranked(np.geomspace(low, high, _SIZES)), (high / low) ** (1 / _SIZES)
    fine = ranked(np.geomspace(coarse[0] / gap, coarse[0] * gap, _SIZES))
    return [*fine[:3].tolist(), *coarse[:8].tolist()]


def _starts(experiment: Experiment, patience: int) -> Iterator[_Try]:
    """In the surveyed range or, with none, as far from the minimum as the present start or nearer."""
    problem, rng = experiment.problem, np.random.default_rng(0)
    box, minimum = problem.geometry.box, problem.minimum
    assert minimum is not None
    if box is None:
        reach = np.abs(np.array(experiment.start) - minimum).max() or np.abs(minimum).max() or 1.0
        box = np.column_stack([minimum - reach, minimum + reach])
    starts = rng.uniform(box[:, 0], box[:, 1], (_STARTS, problem.size))
    # Some are drawn in toward the minimum, as near as a click could come.
    starts[::6] = minimum + (starts[::6] - minimum) * np.geomspace(0.005, 0.5, len(starts[::6]))[:, None]
    for start in starts:
        yield from ((runner, start) for runner in experiment.scene.runners)


def _optimizers(experiment: Experiment, patience: int) -> Iterator[_Try]:
    start = np.array(experiment.start)
    # Those that do the most in a step come first, since they tend to need the fewest.
    for kind in sorted(OPTIMIZERS.values(), key=lambda kind: -kind.overhead):
        yield Runner(kind()), start
    yield from _step_sizes(experiment, patience)


_TRIES: dict[str, Callable[[Experiment, int], Iterator[_Try]]] = {
    "step": _step_sizes,
    "start": _starts,
    "runner": _optimizers,
}
