"""The exported script's model: a matrix of basis functions or a formula, and its coefficients."""

import re
from collections.abc import Sequence
from typing import cast

import numpy as np

from core import Linear, Problem, Terms
from core.formula import Node
from core.models.basis import BasisModel
from core.models.formula import FormulaModel
from core.models.layers import Layers
from core.models.predictor import Predictor
from core.numerics.nearest import nearest_points
from core.solvers.design import Design
from core.solvers.orthogonal import y_bars
from ui.exports.source import Copier, Instance, attributes_used

_LONGEST_PART = 100


def model_lines(problem: Problem, user: str, copier: Copier) -> list[str]:
    """The definitions of `phi`, or of the formula's functions that the source `user` calls for."""
    model, data, lines = problem.require_model(), problem.data, []
    stretch, _ = problem.row_loss.row_factors(data.root_weights)
    if data.root_weights is not None:
        lines.append("weight = (sigma.min() / sigma) ** 2" if data.totals is None else "weight = totals")
        lines.append("weight = weight / weight.mean()")
    if model.basis is not None:
        found, more = _basis_matrix(cast(BasisModel, model), copier)
        lines += more
    elif isinstance(model, Layers):
        wanted = ["standardize", *attributes_used(user, "layers")]
        summary = "The network. Each layer's matrix has a row for each unit: its weights, then its bias."
        found = [copier.as_class(Instance("layers", "Layers", model), wanted, summary, inline=False)]
        lines += ["layers = Layers()", "z = layers.standardize(inputs)"]
    else:
        formula = cast(FormulaModel, model)
        count = len(data.input_names) + formula.groups
        weights, columns = [f"w{at}" for at in range(model.size)], [f"x{at}" for at in range(count)]
        called = user if data.x_sigma is None else "formula() first_derivatives()"
        found = formula_functions(formula.node, weights, columns, called, copier)
        lines.append(
            "# The formula's weights w0, w1, ... are those in `labels`, and x0, x1, ... are the inputs."
        )
        if formula.groups:
            lines.append("inputs = np.column_stack([inputs, group[:, None] == range(len(groups))])")
    if data.x_sigma is not None:
        return [*found, "\n".join(lines), *distance_lines(problem, lines, copier)]
    if stretch is not None:
        lines += ["stretch = np.sqrt(weight)  # A miss is measured in its own error bars.", "y = y * stretch"]
        lines += ["phi = phi * stretch[:, None]"] if model.basis else []
    return [*found, "\n".join(lines)]


def _basis_matrix(model: BasisModel, copier: Copier) -> tuple[list[str], list[str]]:
    design, basis = model.design, model.features.basis
    definitions, lines, columns = [], ["# A column for each weight."], "*columns"
    if isinstance(basis, Terms):
        lines += _typed_terms(basis, copier)
    elif isinstance(basis, Linear):
        columns = "inputs"
    else:
        instance = Instance("basis", type(basis).__name__, basis)
        definitions.append(copier.as_class(instance, ["columns"], basis.idea, inline=False))
        lines += _expanded(model)
    if design.data.group_labels:
        lines.append(f"offsets = group[:, None] == range({design.first}, len(groups))")
        columns += ", offsets"
    lines.append(f"phi = np.column_stack([{'np.ones(len(y)), ' * design.first}{columns}])")
    return definitions, lines + _standardized(design) if model.standardized else lines


def _typed_terms(basis: Terms, copier: Copier) -> list[str]:
    nodes = [node for _, node in basis.terms]
    need_helpers(nodes, copier)
    spellings = {name: f"inputs[:, {int(name[1:] or 1) - 1}]" for node in nodes for name in node.variables}
    return [
        f"terms = [{', '.join(node.as_numpy(spellings) for node in nodes)}]",
        "columns = [np.broadcast_to(term, len(y)) for term in terms]",
    ]


def _expands_about_mean(model: BasisModel) -> bool:
    return model.standardized and model.intercept and model.features.degree > 1


def _expanded(model: BasisModel) -> list[str]:
    span, lines, source = model.features.span, [], "inputs"
    if _expands_about_mean(model):
        source = "z"
        lines = [
            "centre, scale = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0), inputs.std(axis=0), 1)",
            "z = (inputs - centre) / scale  # Standardized before the powers are taken.",
        ]
    lines.append(f"basis = {type(model.basis).__name__}()")
    if span.ranges == span.extremes and model.design.data.x_sigma is None:  # Errors in x move the inputs.
        return [*lines, f"columns = [c for x in {source}.T for c in basis.columns(x, x.min(), x.max())]"]
    return [
        *lines,
        f"ranges = {span.ranges}  # Of the inputs, and widened where one is constant.",
        f"columns = [c for x, ends in zip({source}.T, ranges) for c in basis.columns(x, *ends)]",
    ]


def _standardized(design: Design) -> list[str]:
    constant = np.flatnonzero(design.constant).tolist()
    guard = [f"spread[{constant}] = 1  # These columns do not vary."] if constant else []
    over_rows = "axis=0" if design.data.root_weights is None else "axis=0, weights=weight"
    if not design.first:
        measure = f"spread = np.sqrt(np.average(phi**2, {over_rows}))  # Centring would add an intercept."
        return [measure, *guard, "phi = phi / spread"]
    return [
        f"mean = np.average(phi[:, 1:], {over_rows})",
        f"spread = np.sqrt(np.average((phi[:, 1:] - mean) ** 2, {over_rows}))",
        *guard,
        "phi[:, 1:] = (phi[:, 1:] - mean) / spread",
    ]


def coefficient_lines(model: Predictor) -> list[str]:
    """They turn the last standardized weights into `coefficients`."""
    if model.basis is None:
        return [f"coefficients = path[-1] * {np.diag(model.to_user).tolist()}"]
    if not model.intercept:
        return ["coefficients = path[-1] / spread"]
    lines = ["slopes = path[-1, 1:] / spread", "intercept = path[-1, 0] - mean @ slopes"]
    if _expands_about_mean(basis_model := cast(BasisModel, model)):
        powers = f"slopes[:{basis_model.features.terms - 1}].reshape(len(centre), -1)"
        lines += [
            f"for powers, c, s in zip({powers}, centre, scale):  # From z back to x.",
            "    in_x = np.zeros(len(powers) + 1)",
            "    for k, slope in enumerate(powers, 1):",
            "        in_x[: k + 1] += slope * np.polynomial.polynomial.polypow([-c / s, 1 / s], k)",
            "    intercept, powers[:] = intercept + in_x[0], in_x[1:]",
        ]
    return [*lines, "coefficients = np.append(intercept, slopes)"]


def formula_functions(
    node: Node, weights: Sequence[str], inputs: Sequence[str], user: str, copier: Copier
) -> list[str]:
    """Those that the source `user` calls for. No name in them may be one that a visitor chose."""
    functions = []
    for order, name in enumerate(("formula", "first_derivatives", "second_derivatives")):
        if not re.search(rf"\b{name}[(,]", user):
            continue
        nodes = [node]
        for _ in range(order):
            nodes = [each.derivative(weight) for each in nodes for weight in weights]
        need_helpers(nodes, copier)
        functions.append("\n    ".join([f"def {name}({', '.join([*weights, *inputs])}):", *_body(nodes)]))
    return functions


def need_helpers(nodes: Sequence[Node], copier: Copier) -> None:
    """Copies the functions that these formulas call and numpy lacks."""
    for node in nodes:
        for name, function in node.helpers.items():
            copier.need(name, function)


def _body(nodes: list[Node]) -> list[str]:
    """A long part gets a name, since derivatives repeat their parts very many times."""
    short: dict[Node, Node] = {}
    names: dict[str, str] = {}
    for node in (part for whole in nodes for part in whole.nodes):
        if node in short:
            continue
        short[node] = Node(node.symbol, tuple(short[part] for part in node.parts))
        if len(text := short[node].as_numpy()) > _LONGEST_PART:
            short[node] = Node(names.setdefault(text, f"part{len(names) + 1}"))
    results = [short[node].as_numpy() for node in nodes]
    if len(", ".join(results)) > _LONGEST_PART:
        returned = ["return [", *(f"    {result}," for result in results), "]"]
    else:
        returned = [f"return [{', '.join(results)}]"]
    return [*(f"{name} = {text}" for text, name in names.items()), *returned]


_FOR_EACH_ROW = ("z =", "terms =", "columns =", "offsets =", "phi =", "phi[:, 1:] =")
"""The lines of a basis that make its columns. The others measure the inputs, once and for all."""

_DISTANCES = '''def distances(w, rows):
    """Minus each row's distance from the curve, in error bars, and its slope in each weight."""
    rows = np.arange(len(y))[rows]

    def moved(at, u):
        return np.column_stack([inputs[at, 0] + u * x_sigma[at], inputs[at, 1:]])

    def miss(some, places):
        at, u = np.tile(rows[some], len(places)), places.ravel()
        return ((y[at] - {value}) / y_sigma[at]).reshape(places.shape)

    with np.errstate(all="ignore"):
        u, distance, stretch = nearest_points(miss, np.zeros(len(rows)))
        slopes = {slopes}
    return -distance, np.nan_to_num(slopes / (stretch * y_sigma[rows]))'''


def distance_lines(problem: Problem, basis_lines: list[str], copier: Copier) -> list[str]:
    """`basis_lines` are those that made `phi`, if the model is a basis."""
    data, model = problem.data, problem.require_model()
    copier.need(nearest_points.__name__, nearest_points)
    bars = "y_sigma = sigma"
    if data.sigma is None and data.x_sigma is not None:
        bars = f"y_sigma = {float(y_bars(data)[0] / data.x_sigma[0])!r} * x_sigma  # y is as good as exact."
    head = f"{bars}\ntarget = np.zeros(len(y))  # What each distance should be."
    if model.basis is None:
        slopes = "np.array(np.broadcast_arrays(u, *first_derivatives(*w, *moved(rows, u).T))[1:])"
        return [head, _DISTANCES.format(value="formula(*w, *moved(at, u).T)[0]", slopes=slopes)]
    body = [
        line.replace("len(y)", "len(inputs)").replace("group[:,", "group[rows,")
        for line in basis_lines
        if line.startswith(_FOR_EACH_ROW)
    ]
    function = "\n    ".join(["def phi_at(inputs, rows):", *body, "return phi"])
    parts = {"value": "phi_at(moved(at, u), at) @ w", "slopes": "phi_at(moved(rows, u), rows).T"}
    return [head, function, _DISTANCES.format(**parts)]
