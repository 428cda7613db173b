"""One step of a run, replayed and written out with its numbers."""

import re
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


@dataclass(frozen=True)
class Step:
    lines: list[tuple[str, str]]
    """Each line of the rule, and the same in this step's numbers."""
    gradient: Array
    """At the step's start, on its batch."""
    rows: Indices | None


def written_rule(optimizer: Optimizer) -> list[str]:
    return [_NAME.sub(lambda name: _SYMBOLS.get(name[0], name[0]), line) for line in optimizer.rule]


@np.errstate(all="ignore")
def inspect_step(run: Run, step: int, progress: Progress = no_progress) -> Step:
    """The update that leads from row `step` of the path to the next."""
    if not 0 <= step <= run.steps:
        raise InputError(f"The step must be from 0 to {run.steps}.")
    plan, oracle = run.plan, run.plan.oracle()
    walk = cast(Generator[Array, None, None], plan.optimizer.walk(oracle, plan.start))
    driven = plan.drive(oracle, walk)

    def memory() -> dict[str, Any]:
        # Reading the paused generator's variables spares every optimizer the code to report them.
        return vars(plan.optimizer) | dict(cast(Any, walk).gi_frame.f_locals)

    for taken in range(step):
        next(driven)
        progress(taken / step)
    before = memory()
    next(driven)
    after = memory()
    gradient = oracle.gradient(run.path[step])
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
    return Step(lines, gradient, oracle.batch)


def _in_numbers(line: str, values: dict[str, Any], after: dict[str, Any]) -> str:
    name, _, expression = line.partition(" ← ")
    if name not in after:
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
        return f"[{', '.join(_written(item) for item in value[:4])}{', …' * (len(value) > 4)}]"
    text = f"{value + 0:.4g}".replace("-", "−") if np.isfinite(value) else "∞"
    return f"({text})" if inside and value < 0 else text
