"""A numpy script that repeats the run of the runner in focus, from the same functions."""

from collections.abc import Iterator
from itertools import chain

from core import Problem, Run
from core.optimizers.oracle import batches
from ui.experiment.experiment import Experiment
from ui.exports.inlining import Instance
from ui.exports.script_data import point_lines
from ui.exports.script_loss import definitions, is_bounded, objective_of
from ui.exports.script_model import coefficient_lines
from ui.exports.source import Code, Copier, attributes_used

_GAP = "\n\n\n"


def numpy_script(experiment: Experiment) -> Iterator[bytes]:
    """It leaves the weights at every step in `path`."""
    run, problem, copier = experiment.run, experiment.problem, Copier()
    optimizer = run.plan.optimizer
    walker = copier.as_class(
        Instance("", type(optimizer).__name__, optimizer), ["walk"], optimizer.idea, False
    )
    ending, objective = f"{_drive(run, copier)}\n\n{_report(problem)}", objective_of(problem)
    given: dict[str, object] = {"_problem": objective, "rng": Code(f"np.random.default_rng({run.plan.seed})")}
    given["batch"] = Code("None") if run.plan.batch_size else None
    asked = attributes_used("\n".join([walker, ending, *copier.helpers.values()]), "f")
    oracle = copier.as_class(
        Instance("f", "Oracle", run.plan.oracle(), given), asked, "What the optimizer may ask about the loss."
    )
    parts = definitions(problem, objective, f"{oracle}\n{ending}", copier)
    imports = "\n".join(sorted(copier.imports, key=lambda line: (line.startswith("from"), line)))
    title = f'"""{optimizer.name}: a run from Fitscape, in plain numpy."""'
    head = "\n\n".join(filter(None, [title, imports, "import numpy as np"]))
    before = _GAP.join([head, *copier.helpers.values(), walker]) + _GAP
    after = _GAP.join([*parts, oracle, ending]) + "\n"
    points = chain(point_lines(experiment), ["\n\n"]) if problem.model else []
    return map(str.encode, chain([before], points, [after]))


def _drive(run: Run, copier: Copier) -> str:
    plan = run.plan
    lines = [
        "f = Oracle()",
        f"path = [np.array({plan.start.tolist()})]",
        f"walk = {type(plan.optimizer).__name__}().walk(f, path[0])",
    ]
    loop = [f"for _ in range({run.steps}):  # Where the run ended: {run.outcome}."]
    if plan.batch_size:
        copier.need(batches.__name__, batches)
        lines.append(f"order = batches(len(y), {plan.batch_size}, f.rng)")
        loop.append("    f.batch = next(order)")
    gathered = "objective.confined(np.array(path))" if is_bounded(plan.problem) else "np.array(path)"
    return "\n".join([*lines, *loop, "    path.append(next(walk))", f"path = {gathered}"])


def _report(problem: Problem) -> str:
    lines = [
        f"labels = {list(problem.objective.labels)!r}",
        'print("loss:", f.loss(path[-1]))',
        'print("weights:", ascii(dict(zip(labels, path[-1].tolist()))))',
    ]
    if problem.model and problem.model.standardized:
        lines += ["", "# From standardized weights back to the data's own units."]
        lines += coefficient_lines(problem.model)
        lines.append('print("coefficients:", ascii(dict(zip(labels, coefficients.tolist()))))')
    return "\n".join(lines)
