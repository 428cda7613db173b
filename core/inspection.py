"""One step of a run, replayed and written out with its numbers."""

import re
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from .descent import Run
from .errors import InputError
from .numerics.arrays import Array, Indices, Progress, no_progress
from .optimizers import Optimizer

_SYMBOLS = {
    "eta": "η",
    "beta": "β",
    "beta1": "β₁",
    "beta2": "β₂",
    "rho": "ρ",
    "epsilon": "ε",
    "m_hat": "m̂",
    "s_hat": "ŝ",
}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_FUNCTIONS = {"min", "exp"}
_MOST_KEPT = 3_000_000
"""Roughly how many numbers a replay keeps of the steps behind it."""

_Memory = dict[str, Any]


@dataclass(frozen=True)
class Step:
    lines: list[tuple[str, str]]
    """Each line of the rule, and the same in this step's numbers."""
    gradient: Array
    """At the step's start, on its batch."""
    rows: Indices | None


def written_rule(optimizer: Optimizer) -> list[str]:
    return [_NAME.sub(lambda name: _SYMBOLS.get(name[0], name[0]), line) for line in optimizer.rule]


class Replay:
    """Takes a run's steps again, as far as it is asked, and keeps what the optimizer held after each."""

    def __init__(self, run: Run) -> None:
        self.run, plan = run, run.plan
        self._names = {"g", *_NAME.findall(" ".join(plan.optimizer.rule))}
        each = (plan.batch_size or 0) + 6 * (plan.problem.size + 20)
        self._kept: deque[tuple[_Memory, Indices | None]] = deque(maxlen=max(_MOST_KEPT // each, 2))
        self._rewind()

    def _rewind(self) -> None:
        plan = self.run.plan
        self._oracle, self._taken = plan.oracle(), 0
        self._walk = cast(Generator[Array, None, None], plan.optimizer.walk(self._oracle, plan.start))
        self._driven = plan.drive(self._oracle, self._walk)
        self._kept.clear()
        self._keep()

    def _keep(self) -> None:
        # Reading the paused generator's variables spares every optimizer the code to report them.
        held = cast(Any, self._walk).gi_frame.f_locals
        memory = {name: _noted(held[name]) for name in self._names if name in held}
        self._kept.append((memory, self._oracle.batch))

    @np.errstate(all="ignore")
    def step(self, step: int, progress: Progress = no_progress) -> Step:
        """The update that leads from row `step` of the path to the next."""
        run = self.run
        if not 0 <= step <= run.steps:
            raise InputError(f"The step must be from 0 to {run.steps}.")
        if step <= self._taken - len(self._kept):
            self._rewind()
        while self._taken <= step:
            next(self._driven)
            self._taken += 1
            self._keep()
            progress(self._taken / (step + 1))
        (before, _), (after, rows) = (self._kept[at - self._taken - 1] for at in (step, step + 1))
        asker, settings = run.plan.oracle(), vars(run.plan.optimizer)
        asker.batch = rows
        return Step(
            _lines(run, step, settings | before, settings | after), asker.gradient(run.path[step]), rows
        )


def inspect_step(run: Run, step: int, progress: Progress = no_progress) -> Step:
    """The update that leads from row `step` of the path to the next. For several steps, keep a `Replay`."""
    return Replay(run).step(step, progress)


def _noted(value: Any) -> Any:
    """A matrix is never written out, so its corner is enough to keep."""
    return value[:1, :1].copy() if isinstance(value, np.ndarray) and value.ndim == 2 else value


def _lines(run: Run, step: int, before: _Memory, after: _Memory) -> list[tuple[str, str]]:
    plan = run.plan
    assigned = [line.partition(" ← ")[0] for line in plan.optimizer.rule]
    lines = [("w", _written(run.path[step]))]
    if "g" in after and "g" not in assigned:
        lines.append(("g, the gradient", _written(after["g"])))
    for at, (line, shown) in enumerate(zip(plan.optimizer.rule, written_rule(plan.optimizer), strict=True)):
        # What this line or a later one assigns still has its old value here. Memory starts at zero.
        values = after | {name: before.get(name, 0) for name in assigned[at:]}
        lines.append((shown, _in_numbers(line, values, after)))
    if plan.problem.l1.any() and plan.optimizer.handles_lasso and plan.step_size:
        lines.append(("lasso's pull toward 0 is included", ""))
    return lines


def _in_numbers(line: str, values: dict[str, Any], after: dict[str, Any]) -> str:
    name, _, expression = line.partition(" ← ")
    if name not in after or np.ndim(after[name]) > 1:
        return ""
    names = set(_NAME.findall(expression)) - _FUNCTIONS
    if not all(used in values and np.ndim(values[used]) < 2 for used in names):
        return _written(after[name])
    filled = _NAME.sub(
        lambda used: _written(values[used[0]], inside=True) if used[0] in names else used[0], expression
    )
    return f"{filled} = {_written(after[name])}"


def _written(value: Any, inside: bool = False) -> str:
    if np.ndim(value):
        return f"[{', '.join(_written(item) for item in value[:4])}{', …' if len(value) > 4 else ''}]"
    text = f"{value + 0:.4g}".replace("-", "−") if np.isfinite(value) else "∞"
    return f"({text})" if inside and value < 0 else text
