"""The parts of the exported script that turn the points into `inputs`, `y` and the basis matrix `phi`."""

from collections.abc import Iterable

import numpy as np

from core import Linear, Regression, Terms
from core.formula import Node
from ui.experiment.experiment import Experiment
from ui.exports.source import Copier
from ui.exports.tables import POINTS_FILE, as_dates

_INLINE_CELLS = 120


def formulas(nodes: Iterable[Node]) -> str:
    return ", ".join(node.as_numpy() for node in nodes)


def read_points(experiment: Experiment, copier: Copier) -> str:
    points, rows = experiment.scene.points, experiment.rows
    lines = [f"names = {list(points.names)!r}"]
    if any(points.dates):
        lines.append("# Dates count as days since 1970-01-01.")
    if len(rows.test):
        lines.append(f"# Only the training rows. Another {len(rows.test):,} are held out for testing.")
    if len(rows.train) * len(points.names) <= _INLINE_CELLS:
        lines += ["points = np.array([", *(f"    {row}," for row in points.table[rows.train].tolist()), "])"]
    else:
        copier.imports.add("import csv")
        lines += _read_file(experiment)
    return "\n".join([*lines, "inputs, y = points[:, :-1], points[:, -1]"])


def _read_file(experiment: Experiment) -> list[str]:
    points, split = experiment.scene.points, len(experiment.rows.test)
    kept = 'row[:-1] for row in list(csv.reader(file))[1:] if row[-1] == "train"'
    lines = [
        "# Export the points from the same scene, and put them in the folder that you run this in.",
        f'with open("{POINTS_FILE}", encoding="utf-8-sig", newline="") as file:',
        f"    rows = [{kept if split else 'row for row in list(csv.reader(file))[1:] if all(row)'}]",
    ]
    dates = [at for at in np.flatnonzero(points.dates) if as_dates(points.table[:, at]) is not None]
    if dates:
        lines += ['epoch, day = np.datetime64("1970-01-01"), np.timedelta64(1, "D")', "for row in rows:"]
        lines += [f"    row[{at}] = (np.datetime64(row[{at}]) - epoch) / day" for at in dates]
    return [*lines, "points = np.array(rows, dtype=float)"]


def basis_matrix(problem: Regression, copier: Copier) -> list[str]:
    basis, first = problem.design.features.basis, problem.design.first
    ones = "np.ones(len(y)), " * first
    definitions = []
    if isinstance(basis, Linear):
        lines = [f"phi = np.column_stack([{ones}inputs])"]
    elif isinstance(basis, Terms):
        lines = _typed_terms(basis, ones)
    else:
        definitions.append(copier.as_class(basis, "columns", basis.idea))
        lines = [*_expanded(problem), f"phi = np.column_stack([{ones}*columns])"]
    if problem.standardize:
        lines += _standardized(problem)
    return [*definitions, "\n".join(["# A column for each weight.", *lines])]


def _typed_terms(basis: Terms, ones: str) -> list[str]:
    nodes = [node for _, node in basis.terms]
    used = sorted({name for node in nodes for name in node.variables})
    return [
        *(f"{name} = inputs[:, {int(name[1:] or 1) - 1}]" for name in used),
        f"terms = [{formulas(nodes)}]",
        f"phi = np.column_stack([{ones}*(np.broadcast_to(term, len(y)) for term in terms)])",
    ]


def _expands_about_mean(problem: Regression) -> bool:
    return problem.standardize and bool(problem.design.first) and problem.design.features.degree > 1


def _expanded(problem: Regression) -> list[str]:
    features = problem.design.features
    span, lines, source = features.span, [], "inputs"
    if _expands_about_mean(problem):
        source = "z"
        lines = [
            "centre, scale = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0), inputs.std(axis=0), 1)",
            "z = (inputs - centre) / scale  # Standardized before the powers are taken.",
        ]
    lines.append(f"basis = {type(features.basis).__name__}()")
    if span.ranges == span.extremes:
        return [*lines, f"columns = [c for x in {source}.T for c in basis.columns(x, x.min(), x.max())]"]
    return [
        *lines,
        f"ranges = {span.ranges}  # Widened where an input is constant.",
        f"columns = [c for x, ends in zip({source}.T, ranges) for c in basis.columns(x, *ends)]",
    ]


def _standardized(problem: Regression) -> list[str]:
    design = problem.design
    constant = np.flatnonzero(design.constant).tolist()
    guard = [f"spread[{constant}] = 1  # These columns do not vary."] if constant else []
    if design.first:
        measure = "mean, spread = phi[:, 1:].mean(axis=0), phi[:, 1:].std(axis=0)"
        return [measure, *guard, "phi[:, 1:] = (phi[:, 1:] - mean) / spread"]
    measure = "spread = np.sqrt((phi**2).mean(axis=0))  # Centring would add an intercept."
    return [measure, *guard, "phi = phi / spread"]


def coefficients(problem: Regression) -> list[str]:
    """Lines that turn the last weights into `coefficients`, in the user's units."""
    if not problem.design.first:
        return ["coefficients = path[-1] / spread"]
    lines = ["slopes = path[-1, 1:] / spread", "intercept = path[-1, 0] - mean @ slopes"]
    if _expands_about_mean(problem):
        lines += [
            "for powers, c, s in zip(slopes.reshape(len(centre), -1), centre, scale):  # From z back to x.",
            "    in_x = np.zeros(len(powers) + 1)",
            "    for k, slope in enumerate(powers, 1):",
            "        in_x[: k + 1] += slope * np.polynomial.polynomial.polypow([-c / s, 1 / s], k)",
            "    intercept, powers[:] = intercept + in_x[0], in_x[1:]",
        ]
    return [*lines, "coefficients = np.append(intercept, slopes)"]
