"""The exported script's `objective`: the core's sum over rows and loss, on a model in plain numpy."""

import inspect
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from core import Loss, Problem
from core.link_functions import LINKS
from core.models import landscapes
from core.models.layers import Layers
from core.numerics.arrays import Array, Indices, finite
from core.objectives.base import Objective
from core.objectives.network_loss import NetworkLoss
from core.objectives.orthogonal_loss import OrthogonalLoss
from core.objectives.summed_loss import RowIndex, SummedLoss
from ui.exports.script_model import formula_functions, model_lines
from ui.exports.source import Alias, Copier, Instance, attributes_used

_Function = Callable[..., list[Any]]
"""It gives a formula's value, or all its first or second derivatives."""
_FORMULAS = {name: Alias(name) for name in ("formula", "first_derivatives", "second_derivatives")}


class _Terms(SummedLoss):
    """What the sum needs of a model, for one point of weights and all the rows at once."""

    phi: Array

    def total(self, part: Callable[[Array, RowIndex], Any], w: Array, batch: Indices | None = None) -> Any:
        rows = slice(None) if batch is None else batch
        if self.average:
            return part(w, rows) / len(self.y[rows])
        return part(w, rows) * self.row_weight

    def chained(self, jacobian: Array, slopes: Array) -> Array:
        return jacobian @ slopes

    def output(self, w: Array, rows: RowIndex) -> Array:
        return self.phi[rows] @ w

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        return self.phi[rows] @ w, self.phi[rows].T


class _Formula(_Terms):
    formula: _Function
    first_derivatives: _Function
    second_derivatives: _Function
    inputs: Array
    stretch: Array | None

    def output(self, w: Array, rows: RowIndex) -> Any:
        return self.on_rows(self.formula, w, rows)[0]

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        return self.output(w, rows), finite(self.on_rows(self.first_derivatives, w, rows))

    def second_order(self, w: Array, rows: RowIndex, slopes: Array) -> Array:
        return finite(self.on_rows(self.second_derivatives, w, rows)).reshape(len(w), len(w), -1) @ slopes

    def on_rows(self, function: _Function, w: Array, rows: RowIndex) -> Array:
        x = self.inputs[rows].T
        results = np.array(np.broadcast_arrays(x[0], *function(*self.confined(w), *x))[1:])
        if self.stretch is not None:
            results = results * self.stretch[rows]
        return results


class _Distances(_Terms):
    distances: Callable[[Array, RowIndex], tuple[Array, Array]]
    summed_curvatures = OrthogonalLoss.summed_curvatures

    def output(self, w: Array, rows: RowIndex) -> Array:
        return self.distances(self.confined(w), rows)[0]

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Array]:
        return self.distances(self.confined(w), rows)


class _Network(NetworkLoss):
    def total(self, part: Callable[[Array, RowIndex], Any], w: Array, batch: Indices | None = None) -> Any:
        """Rounded as on the page, since a network's run can magnify the last digit."""
        rows = slice(None) if batch is None else batch
        return part(w, rows) * (1 / len(self.y[rows]))

    def output(self, w: Array, rows: RowIndex) -> Array:
        return self.forward(w, rows)[0]

    def linearised(self, w: Array, rows: RowIndex) -> tuple[Array, Any]:
        output, kept = self.forward(w, rows)
        return output, (kept, rows)


class _Height(Objective):
    formula: _Function
    first_derivatives: _Function
    second_derivatives: _Function

    def loss(self, w: Array) -> Any:
        return self.formula(*w)[0]

    def gradient(self, w: Array, rows: Indices | None = None) -> Any:
        return np.nan_to_num(self.first_derivatives(*w))  # 0 times infinity stands for 0.

    def hessian(self, w: Array) -> Array:
        return np.reshape(self.second_derivatives(*w), (len(w), len(w)))


def objective_of(problem: Problem) -> Instance:
    objective, model = problem.objective, problem.model
    kind: type = _Height if model is None else _Terms if model.basis else _Formula
    kind = _Network if isinstance(model, Layers) else kind
    kind = _Distances if isinstance(objective, OrthogonalLoss) else kind
    given: dict[str, Any] = dict(inspect.getmembers(kind, inspect.isfunction)) | _FORMULAS
    if model is not None:
        stretch, weight = problem.row_loss.row_factors(problem.data.root_weights)
        given |= {name: Alias(name) for name in ("phi", "inputs", "y")} | {
            "row_loss": _loss(problem.row_loss, "row_loss"),
            "rows": Alias("len(y)"),
            "row_weight": Alias("1.0" if problem.data.totals is None else "totals.mean()"),
            "stretch": None if stretch is None else Alias("stretch"),
            "weight": None if weight is None else Alias("weight"),
        }
    if kind is _Distances:
        given |= {"distances": Alias("distances"), "y": Alias("target"), "stretch": None, "weight": None}
    if isinstance(model, Layers):
        given |= {"layers": Alias("layers"), "inputs": Alias("z")}
    return Instance("objective", "Objective", objective, given)


def _loss(loss: Loss, variable: str) -> Instance:
    given: dict[str, Any] = {} if loss.family is loss else {"inner": _loss(loss.family, "family")}
    if type(loss).predict is Loss.predict:
        inverse = LINKS[loss.link].inverse
        given["predict"] = inverse if inspect.isfunction(inverse) else Alias(f"np.{inverse.__name__}")
    return Instance(variable, type(loss).__name__, loss, given)


def definitions(problem: Problem, objective: Instance, user: str, copier: Copier) -> list[str]:
    """All that the source `user` needs of the objective, in the order in which it must be defined."""
    summary = "The loss on all the rows, or on a batch of them."
    if problem.model is None:
        summary = (
            "The landscape, upside down so that descent climbs." if problem.sign < 0 else "The landscape."
        )
    found: list[str] = []
    instance: Instance | None = objective
    while instance:
        variable = "(?:problem|objective)" if instance is objective else instance.text
        if wanted := attributes_used(user, variable):
            made = copier.as_class(instance, wanted, getattr(instance.owner, "idea", summary))
            found, user = [made, f"{instance.text} = {instance.title}()", *found], f"{user}\n{made}"
        instance = instance.given.get("row_loss") or instance.given.get("inner")
    if problem.model is None:
        height = cast(landscapes.Height, problem.objective)
        return [*formula_functions(height.node, height.labels, [], user, copier), *found]
    return [*model_lines(problem, user, copier), *found]


def is_bounded(problem: Problem) -> bool:
    return problem.model is not None and problem.model.limits is not None
