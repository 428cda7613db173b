"""The `f` of the exported script: a plain stand-in for the Oracle, with only what the walk asks of it."""

import textwrap
from collections.abc import Callable
from itertools import count
from typing import Any

from core import InputError, Landscape, Model, Regression
from core.descent import Plan
from core.formula import Node
from core.optimizers.line_search import first_minimum, parabola_minimum
from core.optimizers.schedules import SCHEDULES
from ui.exports.script_data import formulas
from ui.exports.source import Copier, attributes_used, class_source

_Methods = dict[str, list[str]]
"""The lines of each method, by its signature."""

_HELPERS: list[Callable[..., Any]] = [count, first_minimum, parabola_minimum]
_HELPERS += [share for _, share in SCHEDULES.values()]
_LONGEST_METHOD = 10_000


def loss_class(plan: Plan, wanted: list[str], copier: Copier) -> str:
    """`wanted` names the members that are used from outside."""
    problem = plan.problem
    if isinstance(problem, Regression):
        values, methods = _regression(plan, problem)
    elif isinstance(problem, Model):
        values, methods = {}, _model(plan, problem) | _without_a_bowl(plan)
    else:
        assert isinstance(problem, Landscape)
        values, methods = {}, _landscape(problem) | _without_a_bowl(plan)
    values["rng"] = f"np.random.default_rng({plan.seed})"
    sources = {name: f"{name} = {value}" for name, value in values.items()} | {
        signature.partition("(")[0]: f"def {signature}:\n" + textwrap.indent("\n".join(lines), "    ")
        for signature, lines in (methods | _rates(plan)).items()
    }
    wanted = list(wanted)
    for name in wanted:
        wanted += [used for used in attributes_used(sources.get(name, ""), "self") if used not in wanted]
    kept = {name: source for name, source in sources.items() if name in wanted}
    if any(len(source) > _LONGEST_METHOD for source in kept.values()):
        raise InputError("This formula's derivatives are too long to write out. Make it simpler.")
    for helper in _HELPERS:
        if any(f" {helper.__name__}(" in source for source in kept.values()):
            copier.need(helper.__name__, helper)
    settings = "\n".join(kept.pop(name) for name in values if name in kept)
    return class_source("Loss", "What the optimizer may ask about the loss.", [settings, *kept.values()])


def _rates(plan: Plan) -> _Methods:
    share = SCHEDULES[plan.schedule][1].__name__
    factor = "" if plan.schedule == "constant" else f" * {share}(t, {max(plan.steps, 1)})"
    return {"rates(self, step_size)": [f"return (step_size{factor} for t in count())"]}


def _regression(plan: Plan, problem: Regression) -> tuple[dict[str, str], _Methods]:
    rows = "[self.batch]" * bool(plan.batch_size)
    mean, batch_mean = (" / len(y)", " / len(r)") if problem.average else ("", "")
    # A summed batch carries its share of the penalty.
    share = "len(self.batch) / len(y) * " * bool(rows and not problem.average)
    each = "np.ones(phi.shape[1])" if not problem.design.first else "(np.arange(phi.shape[1]) > 0)"
    note = "  # Not on the intercept." * problem.design.first
    ridge, lasso = bool(problem.ridge), bool(problem.lasso)
    values = {"ridge": f"{problem.ridge!r} * {each}{note}", "lasso": f"{problem.lasso!r} * {each}{note}"}
    penalty = " + self.ridge @ w**2 / 2" * ridge + " + self.lasso @ np.abs(w)" * lasso
    corners = f" + {share}self.lasso * np.sign(w)" * (lasso and not plan.optimizer.handles_lasso)
    shrink = [f"pull = step_size * {share}self.lasso", "return w - np.clip(w, -pull, pull)"]
    slope = f"(phi @ w - y) @ (phi @ d){mean}" + " + (self.ridge * w) @ d" * ridge
    bend = f"np.sum((phi @ d) ** 2){mean}" + " + self.ridge @ d**2" * ridge
    lowest = "parabola_minimum(slope, bend, w, d, self.lasso)" if lasso else "-slope / bend"
    return values, {
        "loss(self, w)": ["r = phi @ w - y", f"return r @ r / 2{mean}{penalty}"],
        "gradient(self, w)": [
            f"r = phi{rows} @ w - y{rows}",
            f"return r @ phi{rows}{batch_mean}" + f" + {share}self.ridge * w" * ridge + corners,
        ],
        "hessian(self, w)": [f"return phi.T @ phi{mean}" + " + np.diag(self.ridge)" * ridge],
        "shrink(self, w, step_size)": shrink if lasso else ["return w"],
        "line_search(self, w, d)": [
            f"slope = {slope}",
            f"bend = {bend}",
            f"return {lowest} if bend > 0 else 0.0",
        ],
    }


def _derivatives(nodes: list[Node], problem: Model | Landscape) -> list[Node]:
    return [node.derivative(name) for node in nodes for name in problem.labels]


def _model(plan: Plan, problem: Model) -> _Methods:
    curve, slopes = problem.model.derivatives.node, problem.model.derivatives.slopes
    arguments, rows = f"(self, x, {', '.join(problem.labels)})", "[self.batch]" * bool(plan.batch_size)
    mean = " / len(r)" * problem.average

    def on_every_row(nodes: list[Node]) -> list[str]:
        return [f"each = [{formulas(nodes)}]", "return np.nan_to_num(np.broadcast_arrays(x, *each)[1:])"]

    return {
        f"curve{arguments}": [f"return {curve.as_numpy()}"],
        f"slopes{arguments}": on_every_row(slopes),
        f"bends{arguments}": on_every_row(_derivatives(slopes, problem)),
        "loss(self, w)": [
            "r = self.curve(inputs[:, 0], *w) - y",
            f"return np.inf if np.isnan(r).any() else r @ r / 2{mean}",
        ],
        "gradient(self, w)": [
            f"x = inputs[:, 0]{rows}",
            f"r = self.curve(x, *w) - y{rows}",
            f"return self.slopes(x, *w) @ r{mean}",
        ],
        "hessian(self, w)": [
            "x = inputs[:, 0]",
            "r, slopes = self.curve(x, *w) - y, self.slopes(x, *w)",
            f"hessian = (slopes @ slopes.T + (self.bends(x, *w) @ r).reshape(len(w), -1)){mean}",
            "return np.nan_to_num(hessian, posinf=0, neginf=0)",
        ],
    }


def _landscape(problem: Landscape) -> _Methods:
    height, slopes = problem.objective.derivatives.node, problem.objective.derivatives.slopes
    bends = _derivatives(slopes, problem)
    note = "  # Upside down, so that descent climbs." * (problem.sign < 0)
    return {
        "loss(self, w)": [
            "x, y = w",
            f"height = {height.as_numpy()}{note}",
            "return np.inf if np.isnan(height) else height",
        ],
        "gradient(self, w)": ["x, y = w", f"return np.nan_to_num([{formulas(slopes)}])"],
        "hessian(self, w)": [
            "x, y = w",
            f"hessian = [[{formulas(bends[:2])}], [{formulas(bends[2:])}]]",
            "return np.nan_to_num(hessian, posinf=0, neginf=0)",
        ],
    }


def _without_a_bowl(plan: Plan) -> _Methods:
    return {
        "shrink(self, w, step_size)": ["return w"],
        "line_search(self, w, d)": [
            "size = np.hypot.reduce(d, initial=0.0)",
            "if not 0 < size < np.inf:",
            "    return 0.0",
            "d = d / size",
            "",
            "def along(t):",
            "    return float(self.loss(w + t * d)), float(self.gradient(w + t * d) @ d)",
            "",
            "loss, slope = along(0)",
            "bend = d @ self.hessian(w) @ d",
            f"reach = {plan.problem.geometry.scales(plan.start, None).reach!r}  # The longest first try.",
            "guess = min(abs(slope) / bend if bend > 0 else np.inf, reach)",
            "grain = 16 * np.finfo(float).eps * np.abs(w) @ np.abs(d)",
            "return first_minimum(along, loss, slope, guess, grain) / size",
        ],
    }
