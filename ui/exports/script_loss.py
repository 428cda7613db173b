"""The exported script's `objective`, put together from a problem's parts."""

from typing import Any, cast

import numpy as np

from core import Problem
from core.data import root_weights_of
from core.losses import LINKS
from core.models import landscapes
from core.numerics.arrays import Array
from core.objectives.summed_loss import SummedLoss
from ui.exports.plain_losses import Height, SumOverRows
from ui.exports.script_formulas import MEMBERS, formula_functions
from ui.exports.script_model import model_parts
from ui.exports.source import Code, Copier, attributes_used


def objective_parts(problem: Problem, wanted: list[str], copier: Copier) -> list[str]:
    """Definitions that end in an `objective` with the `wanted` members."""
    objective, model = problem.objective, problem.model
    given: dict[str, Any] = {"rows": objective.rows, "l1": objective.l1, "quadratic": objective.quadratic}
    if model is None:
        summary = (
            "The landscape, upside down so that descent climbs." if problem.sign < 0 else "The landscape."
        )
        made = copier.as_class(Height, wanted, summary, given | MEMBERS)
        node = cast(landscapes.Height, objective).node
        return [*formula_functions(node, objective.labels, [], made, copier), made, "objective = Height()"]

    row_loss, bars = problem.row_loss, []
    given |= _settings(problem) | {"model": Code("model"), "row_loss": Code("row_loss"), "y": Code("y")}
    made = copier.as_class(SumOverRows, wanted, "The loss on all the rows, or on a batch of them.", given)
    if problem.data.sigma is not None:
        copier.need("root_weights_of", root_weights_of)
        bars = ["stretch = root_weights_of(sigma)", "weight = stretch**2"]
    asked = attributes_used("\n".join([made, *copier.helpers.values()]), "(?:row_)?loss")
    definitions, name = model_parts(problem, attributes_used(made, "model"), copier)
    made_parts = [f"model, row_loss = {name}(), {type(row_loss).__name__}()", *bars]
    loss_class = copier.as_class(row_loss, asked, row_loss.idea, {"predict": LINKS[row_loss.link].inverse})
    return [*definitions, loss_class, "\n".join(made_parts), made, "objective = SumOverRows()"]


def _bounds(problem: Problem) -> list[Array]:
    return [problem.objective.confined(np.full(problem.size, end)) for end in (-np.inf, np.inf)]


def is_bounded(problem: Problem) -> bool:
    return bool(np.isfinite(_bounds(problem)).any())


def _settings(problem: Problem) -> dict[str, Any]:
    objective = problem.objective
    ridge = problem.loss_settings.get("ridge", 0) * problem.require_model().penalised
    low, high = _bounds(problem)
    stretch, weight = problem.row_loss.row_factors(problem.data.root_weights)
    settings = {
        "rows": Code("len(y)"),
        "average": problem.average,
        "curved": problem.require_model().basis is None,
        "ridge": ridge,
        "has_ridge": bool(ridge.any()),
        "has_lasso": bool(objective.l1.any()),
        "low": low,
        "high": high,
        "lasso": problem.penalty.lasso,
        "has_bounds": is_bounded(problem),
        "stretch": Code("stretch"),
        "stretched": stretch is not None,
        "weight": Code("weight"),
        "weighted": weight is not None,
    }
    if objective.l1.any() and not objective.quadratic:  # A bowl's line search finds lasso's corners itself.
        settings["loss_and_slope"] = SummedLoss.loss_and_slope
    return settings
