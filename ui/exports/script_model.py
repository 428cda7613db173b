"""The exported script's `model`: a matrix of basis functions or a formula, and its coefficients."""

from typing import cast

import numpy as np

from core import Problem, Terms
from core.models.basis import BasisModel
from core.models.formula import FormulaModel
from core.models.predictor import Predictor
from core.solvers.design import Design
from ui.exports.plain_losses import Formula, SumOfTerms
from ui.exports.script_formulas import MEMBERS, formula_functions, need_helpers
from ui.exports.source import Code, Copier


def model_parts(problem: Problem, wanted: list[str], copier: Copier) -> tuple[list[str], str]:
    """The definitions of a model with the `wanted` methods, and the name of its class."""
    model = problem.require_model()
    if model.basis is None:
        return _formula(
            cast(FormulaModel, model), bool(problem.group_labels), wanted, copier
        ), Formula.__name__
    summary = "The model: each term times its weight."
    made = copier.as_class(SumOfTerms, wanted, summary, {"phi": Code("phi")})
    return [*_basis_matrix(cast(BasisModel, model), copier), made], SumOfTerms.__name__


def _formula(model: FormulaModel, grouped: bool, wanted: list[str], copier: Copier) -> list[str]:
    count = len(model.names) + max(model.groups - 1, 0)
    inputs = Code("np.column_stack([inputs, group[:, None] == range(len(groups))])" if grouped else "inputs")
    summary = "The model. Its weights w0, w1, ... are those in `labels`, and x0, x1, ... are the inputs."
    made = copier.as_class(Formula, wanted, summary, MEMBERS | {"inputs": inputs})
    weights, columns = [f"w{at}" for at in range(model.size)], [f"x{at}" for at in range(count)]
    return [*formula_functions(model.node, weights, columns, made, copier), made]


def _basis_matrix(model: BasisModel, copier: Copier) -> list[str]:
    design = model.design
    basis, definitions = design.features.basis, []
    if isinstance(basis, Terms):
        lines = _typed_terms(basis, design, copier)
    else:
        definitions.append(copier.as_class(basis, ["columns"], basis.idea))
        lines = _expanded(model)
    if design.data.group_labels:
        lines.append(
            f"columns += [1.0 * (group == k) for k in range({design.first}, len(groups))]  # Offsets."
        )
    lines.append(
        "phi = np.column_stack([np.ones(len(y)), *columns])"
        if design.first
        else "phi = np.column_stack(columns)"
    )
    if model.standardized:
        lines += _standardized(design)
    return [*definitions, "\n".join(["# A column for each weight.", *lines])]


def _typed_terms(basis: Terms, design: Design, copier: Copier) -> list[str]:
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
    if span.ranges == span.extremes:
        return [*lines, f"columns = [c for x in {source}.T for c in basis.columns(x, x.min(), x.max())]"]
    return [
        *lines,
        f"ranges = {span.ranges}  # Widened where an input is constant.",
        f"columns = [c for x, ends in zip({source}.T, ranges) for c in basis.columns(x, *ends)]",
    ]


def _standardized(design: Design) -> list[str]:
    constant = np.flatnonzero(design.constant).tolist()
    guard = [f"spread[{constant}] = 1  # These columns do not vary."] if constant else []
    over_rows = "axis=0" if design.data.sigma is None else "axis=0, weights=(sigma.min() / sigma) ** 2"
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
