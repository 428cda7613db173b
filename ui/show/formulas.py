"""The model, the loss, its gradient and the update rule of the run on show, as lines of mathematics."""

import re

from core.inspection import written_rule
from core.models.layers import Layers
from core.models.predictor import Predictor
from ui.experiment.experiment import Experiment
from ui.show.figures.chart import Spec
from ui.show.typeset import typeset
from ui.text.writing import number

Lines = tuple[str, list[str]]
"""A title, and the lines under it."""


def formulas(experiment: Experiment) -> list[Spec]:
    return [
        {"title": title, "lines": list(map(typeset, lines))} for title, lines in formula_lines(experiment)
    ]


def formula_lines(experiment: Experiment) -> list[Lines]:
    problem, plan = experiment.problem, experiment.run.plan
    rule = written_rule(plan.optimizer)
    if plan.step_size and plan.optimizer.handles_lasso and problem.l1.any():
        rule.append("then pull w toward 0")
    update = ("Update rule", rule)
    if problem.model is None:
        minus = "−" if problem.sign < 0 else ""
        return [
            ("Height", [f"f = {problem.formula}"]),
            ("Gradient", [f"g = {minus}(∂f / ∂x, ∂f / ∂y)"]),
            update,
        ]
    return [
        _model(experiment, problem.model),
        _loss(experiment),
        _gradient(experiment, problem.model),
        update,
    ]


def _input(model: Predictor) -> str:
    """The one thing that a weight multiplies, if the model is a straight line."""
    if model.basis and model.labels[int(model.intercept) :] == model.names[:1]:
        return "z" if model.standardized else "x"
    return ""


def _model(experiment: Experiment, model: Predictor) -> Lines:
    title = "Model of ln y" if experiment.rows.log_y else "Model"
    if isinstance(model, Layers):
        below = ["z", *(f"a{'₁₂₃'[at]}" for at in range(len(model.hidden)))]
        sums = [f"W{n}·{a} + b{n}" for n, a in zip("₁₂₃₄", below, strict=False)]
        lines = [f"{a} = {model.activation}({z})" for a, z in zip(below[1:], sums, strict=False)]
        output = f"{number(model.offset)} + {number(model.spread)}·({sums[-1]})".replace(",", "")
        return f"{title}; z is x standardized", [*lines, f"ŷ = {output}"]
    if model.basis is None:
        return title, [
            f"ŷ = {experiment.scene.loss.link_function.written.format(experiment.problem.formula)}"
        ]
    constant = "w₀ + " if model.intercept else ""
    if x := _input(model):
        return f"{title}; z is x standardized" if model.standardized else title, [f"ŷ = {constant}w₁·{x}"]
    terms = "standardized terms" if model.standardized else "terms"
    return f"{title}; φ are the {terms}", [f"ŷ = {constant}Σⱼ wⱼ·φⱼ(x)"]


def _for_each_row(experiment: Experiment, written: str, is_slope: bool = False) -> str:
    """A loss's own formula, for row i. Error bars enter as in `Loss.row_factors`."""
    text = re.sub(r"(?<!\w)([ŷypcμ])(?!\w)", r"\1ᵢ", written)
    if experiment.problem.data.root_weights is None:
        return text
    if experiment.problem.row_loss.link:
        return text if "=" in text else f"tᵢ²·{text}"
    text = text.replace("ŷᵢ − yᵢ", "tᵢ·ŷᵢ − tᵢ·yᵢ")
    return f"tᵢ·{text}" if is_slope else text


def _penalties(experiment: Experiment) -> dict[str, str]:
    return {name: number(strength) for name, strength in experiment.scene.penalties.items()}


def _loss(experiment: Experiment) -> Lines:
    problem, penalties = experiment.problem, _penalties(experiment)
    if experiment.rows.x_errors:
        up = "" if problem.data.sigma is None else "((ŷ(u) − yᵢ)/σyᵢ)² + "
        where = "ŷ(u) = yᵢ" if problem.data.sigma is None else "that is least"
        return f"Loss; ρ is the distance to the curve, at the u where {where}", [
            f"L = {'1 / n ' if problem.average else ''}Σᵢ ρᵢ²/2",
            f"ρᵢ² = {up}((u − xᵢ)/σxᵢ)²",
        ]
    cost = _for_each_row(experiment, problem.row_loss.family.written)
    parts = [f"{'1 / n ' if problem.average else ''}Σᵢ {cost}"]
    if ridge := penalties.get("ridge"):
        parts.append(f"{ridge} / 2 Σⱼ wⱼ²")
    if lasso := penalties.get("lasso"):
        parts.append(f"{lasso} Σⱼ |wⱼ|")
    lines = [f"L = {' + '.join(parts)}"]
    if where := problem.row_loss.family.written_where:
        lines.append(_for_each_row(experiment, where))
    if problem.data.root_weights is None:
        return "Loss", lines
    return "Loss; t is 1/σ, scaled" if problem.data.totals is None else "Loss; t² is the total, scaled", lines


def _gradient(experiment: Experiment, model: Predictor) -> Lines:
    problem, plan, penalties = experiment.problem, experiment.run.plan, _penalties(experiment)
    slopes = "∇ŷᵢ"
    if x := _input(model):
        slopes = f"(1, {x}ᵢ)" if model.intercept else f"{x}ᵢ"
    slope = _for_each_row(experiment, problem.row_loss.family.written_slope, is_slope=True)
    count = str(plan.batch_size) if plan.batch_size else "n"
    each = "ρᵢ·∇ρᵢ" if experiment.rows.x_errors else f"{slope}·{slopes}"
    parts = [f"{f'1 / {count} ' if problem.average else ''}Σᵢ {each}"]
    share = f"{count} / n·" if plan.batch_size and not problem.average else ""
    penalised = "(0, w₁, …)" if model.intercept else "w"
    if ridge := penalties.get("ridge"):
        parts.append(f"{share}{ridge}·{penalised}")
    if (lasso := penalties.get("lasso")) and not plan.optimizer.handles_lasso:
        parts.append(f"{share}{lasso}·sign{penalised if model.intercept else '(w)'}")
    return "Gradient, over a batch" if plan.batch_size else "Gradient", [f"g = {' + '.join(parts)}"]
