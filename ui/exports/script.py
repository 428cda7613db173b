"""A numpy script that repeats the run of the runner in focus."""

from core import Problem, Regression, Run
from core.optimizers.schedules import batches
from ui.experiment.experiment import Experiment
from ui.exports import script_data
from ui.exports.script_loss import loss_class
from ui.exports.source import Copier, attributes_used


def numpy_script(experiment: Experiment) -> str:
    """It leaves the weights at every step in `path`."""
    run, problem, copier = experiment.run, experiment.problem, Copier()
    regression = problem if isinstance(problem, Regression) else None
    optimizer = run.plan.optimizer
    data = [script_data.read_points(experiment, copier)] if problem.model else []
    if regression:
        data += script_data.basis_matrix(regression, copier)
    walker = copier.as_class(optimizer, "walk", optimizer.idea)
    driver = _drive(run, copier)
    loss = loss_class(run.plan, attributes_used(f"{walker}\n{driver}\nf.loss", "f"), copier)
    imports = "\n".join(sorted(copier.imports, key=lambda line: (line.startswith("from"), line)))
    title = f'"""{optimizer.name}: a run from Fitscape, in plain numpy."""'
    head = "\n\n".join(filter(None, [title, imports, "import numpy as np"]))
    parts = [
        head,
        *copier.helpers.values(),
        *data,
        loss,
        walker,
        f"{driver}\n\n{_report(problem, regression)}",
    ]
    return "\n\n\n".join(parts) + "\n"


def _drive(run: Run, copier: Copier) -> str:
    plan = run.plan
    lines = [
        "f = Loss()",
        f"path = [np.array({plan.start.tolist()})]",
        f"walk = {type(plan.optimizer).__name__}().walk(f, path[0])",
    ]
    loop = [f"for _ in range({run.steps}):  # Where the run ended: {run.outcome}."]
    if plan.batch_size:
        copier.need(batches.__name__, batches)
        lines.append(f"order = batches(len(y), {plan.batch_size}, f.rng)")
        loop.append("    f.batch = next(order)")
    return "\n".join([*lines, *loop, "    path.append(next(walk))", "path = np.array(path)"])


def _report(problem: Problem, regression: Regression | None) -> str:
    lines = [
        f"labels = {list(problem.labels)!r}",
        'print("loss:", f.loss(path[-1]))',
        'print("weights:", ascii(dict(zip(labels, path[-1].tolist()))))',
    ]
    if regression and regression.standardize:
        lines += ["", "# From standardized weights back to the data's own units."]
        lines += script_data.coefficients(regression)
        lines.append('print("coefficients:", ascii(dict(zip(labels, coefficients.tolist()))))')
    return "\n".join(lines)
