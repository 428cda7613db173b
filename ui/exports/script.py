"""A numpy script that repeats the run of the runner in focus, from the same functions."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from core import Problem, Run
from core.numerics.arrays import blocks
from core.optimizers.oracle import batches
from ui.experiment.experiment import Experiment
from ui.exports.csv_file import number_cells, rows_at_once
from ui.exports.markup import one_line
from ui.exports.script_loss import definitions, is_bounded, objective_of
from ui.exports.script_model import coefficient_lines
from ui.exports.source import Code, Copier, Instance, attributes_used
from ui.show.conditions import conditions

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
    points = chain(_point_lines(experiment), ["\n\n"]) if problem.model else []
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


def _point_lines(experiment: Experiment) -> Iterator[str]:
    """They define `inputs`, `y` and any groups, bars and totals. Names go through `repr`, to stay text."""
    points, rows, problem = experiment.scene.points, experiment.rows, experiment.problem
    count, pick = points.inputs, points.pick
    columns = {"y": (pick.y, problem.y if problem.classes else points.values(pick.y)[rows.train])}
    if pick.group is not None and problem.group_labels:
        columns["group"] = pick.group, problem.x[:, -1]
    if pick.sigma is not None:
        columns["sigma"] = pick.sigma, points.values(pick.sigma)[rows.train]
    if rows.x_errors and pick.x_sigma is not None:
        columns["x_sigma"] = pick.x_sigma, points.values(pick.x_sigma)[rows.train]
    if pick.totals is not None:
        columns["totals"] = pick.totals, points.values(pick.totals)[rows.train]
    names = [*points.names[:-1], *(points.column(at).name for at, _ in columns.values())]
    table = [*problem.x.T[:count], *(values for _, values in columns.values())]
    by_rule = problem.data.sigma if rows.rule else None
    if by_rule is not None:
        names, table = [*names, "error bars by the rule, on the best curve"], [*table, by_rule]

    before = [f"names = {names!r}", *_remarks(experiment), 'points = np.loadtxt("""\\']
    after = ['""".splitlines(), ndmin=2)', f"inputs = points[:, :{count}]"]
    after += [f"{name} = points[:, {at}]" for at, name in enumerate(columns, count)]
    if by_rule is not None:
        after.append("sigma = points[:, -1]")
    if rows.log_y and "sigma" in columns:
        after.append("sigma = sigma / y  # The error bars of ln y.")
    if "totals" in columns:
        after.append("y = y / totals")
    if rows.log_y:
        after.append("y = np.log(y)")

    def body(some: slice) -> list[str]:
        return list(map(" ".join, zip(*(number_cells(np.asarray(c[some])) for c in table), strict=True)))

    bodies = map(body, blocks(problem.rows, rows_at_once(len(table))))
    return ("\n".join(lines) + "\n" for lines in chain([before], bodies, [after]))


def _remarks(experiment: Experiment) -> Iterator[str]:
    points, problem = experiment.scene.points, experiment.problem
    if problem.classes:
        yield f"classes = {list(points.classes or problem.classes)!r}  # What y = 0 and y = 1 stand for."
    if problem.group_labels:
        yield f"groups = {list(points.group_names)!r}  # Numbered from 0."
    if any(points.dates):
        yield "# Dates count as days since 1970-01-01."
    yield from (f"# {one_line(sentence)}" for sentence in conditions(experiment))
