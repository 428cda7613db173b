"""How a Scene becomes a problem, for each `scene.kind`. Everything after that asks the problem's parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from core import InputError, Landscape, Problem
from core.budget import Budget
from core.data import Data
from core.formula import Formula
from core.models.basis import BasisModel
from core.models.error_bars import with_error_bars
from core.models.formula_problem import FormulaProblem, FormulaSolver
from core.models.named_curves import read_model
from core.models.network import NetworkProblem
from core.models.regression import BasisProblem
from core.models.specification import specify
from core.numerics.arrays import Progress
from core.objectives.base import NO_PENALTY, Penalty
from core.solvers.design import Design
from ui.experiment.memo import Memo
from ui.experiment.rows import Split
from ui.scene.curves import known_parameters, shared_names
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Scene

_MOST_CELLS = 12_000_000
"""Rows times weights, for a loss that has to read them all at each step."""
_MOST_NETWORK_ROWS = 10_000
Reporter = Callable[[str], Progress]
"""Given what is being worked on, returns the function to tell how far that has got."""


@dataclass(frozen=True, eq=False)
class Context:
    """What a problem is built from."""

    scene: Scene
    rows: Split
    memo: Memo
    report: Reporter
    dragging: bool
    most_work: float
    """For the exact minimum."""


def _basis(context: Context) -> Problem:
    scene, rows = context.scene, context.rows

    def reduce() -> Design:
        data = rows.training()
        return Design(data, scene.basis, scene.intercept, context.report(f"Fitting {len(data):,} rows"))

    def unpenalised() -> BasisProblem:
        data, model = scene.loss.read(design.data), BasisModel(design, standardized=True)
        return BasisProblem(data, model, scene.loss, NO_PENALTY, most_work=context.most_work)

    design = context.memo.get("reduced", (rows, scene.basis, scene.intercept), reduce)
    if not scene.loss.least_squares and design.rows * design.size > _MOST_CELLS:
        raise InputError(
            f"On {design.rows:,} rows, this loss is limited to {_MOST_CELLS // design.rows} weights. "
            "Use fewer terms, or squared error."
        )
    # An automatic threshold and the unpenalised fit outlast a change of penalty.
    suited = context.memo.get("suited", (design, scene.loss), unpenalised)
    settings = {
        name: getattr(scene, name) for name in ("standardize", "average", "ridge", "lasso", "absolute")
    }
    return context.memo.get(
        "problem", (suited, settings), lambda: with_error_bars(suited.with_loss(**settings))
    )


def _formula(context: Context) -> Problem:
    scene, rows, memo = context.scene, context.rows, context.memo
    key = (
        scene.model,
        scene.parameters,
        scene.loss.key,
        scene.absolute,
        scene.points.names,
        rows.log_y,
        rows.grouped and (scene.grouping, scene.points.group_names),
    )
    # The last problem outlives its rows only where they are few enough to be dragged.
    last: dict[object, FormulaProblem] = (
        memo.latest("last formula", None, dict, stale=context.dragging)
        if len(scene.points) <= MOST_DRAWN
        else memo.get("last large formula", None, dict)
    )

    def fitted() -> FormulaProblem:
        model = _unsolved(context)
        if context.dragging:
            model = model.following(last[key].warm_start if key in last else None)
        context.report(f"Fitting {model.rows:,} rows")(0.0)
        model.solve()
        return model

    solved = memo.drafted("solved", (rows, key, scene.loss), fitted, context.dragging)
    settings = {"standardize": scene.standardize, "average": scene.average}
    model = memo.get(
        "problem", (solved, settings, scene.box), lambda: solved.with_loss(**settings).within(scene.box)
    )
    last.clear()
    last[key] = model
    return memo.get("with error bars", model, lambda: with_error_bars(model))


def _unsolved(context: Context) -> FormulaProblem:
    scene, rows = context.scene, context.rows
    data = scene.loss.read(replace(rows.training(), absolute=scene.absolute))
    formula = read_model(scene.model, data.input_names)
    spec = specify(formula, data, scene.loss, **_known(scene, formula, data))
    model = FormulaProblem(FormulaSolver(data, spec, Budget.of("search").share(rows.effort)))
    passes = 3 if scene.loss.least_squares else 7.5  # At the least, over all the rows.
    most = Budget.of("search").count(passes * model.spec.curve.work(1e6) / 1e6)
    if model.rows > most:
        raise InputError(
            f"A formula this long can be fitted to at most {round(most, -3):,} points. "
            "Shorten it, use squared error, or filter the rows."
        )
    return model


def _known(scene: Scene, formula: Formula, data: Data) -> dict[str, Any]:
    known = known_parameters(scene)
    fixed = {each.name: each.fixed for each in known if each.fixed is not None}
    shared = shared_names(scene) if data.group_labels else []
    if shared:  # A group with no rows to fit would leave its own parameters, and so every error, undefined.
        empty = [label for at, label in enumerate(data.group_labels) if at not in data.x[:, -1]]
        limits = {each.name: each.high if each.low is None else each.low for each in known}
        for name in {*formula.parameters} - {*shared, *fixed}:
            fixed |= {
                f"{name}[{label}]": 1.0 if (end := limits.get(name)) is None else end for label in empty
            }
    return {
        "fixed": fixed,
        "shared": shared or None,
        "bounds": {each.name: (each.low, each.high) for each in known},
        "start": {each.name: each.start for each in known},
    }


def _network(context: Context) -> NetworkProblem:
    scene, rows = context.scene, context.rows
    if (count := len(rows.train) + len(rows.test)) > _MOST_NETWORK_ROWS:
        raise InputError(
            f"A network is limited to {_MOST_NETWORK_ROWS:,} points here, and these are {count:,}. "
            "Filter the rows, or choose another model."
        )
    parts = (scene.units,) * scene.layers, scene.activation, scene.loss, Penalty(scene.ridge), scene.draw
    return context.memo.get(
        "problem", (rows, parts), lambda: NetworkProblem(scene.loss.read(rows.training()), *parts)
    )


def _landscape(context: Context) -> Landscape:
    key = context.scene.landscape, context.scene.box, context.scene.ascend
    return context.memo.get("problem", key, lambda: Landscape(*key))


KINDS: dict[str, Callable[[Context], Problem]] = {
    "basis": _basis,
    "model": _formula,
    "network": _network,
    "landscape": _landscape,
}
"""Each gives the same object until something that it depends on changes: later work is keyed by it."""
