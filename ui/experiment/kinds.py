"""How a Scene becomes a problem, for each `scene.kind`. Everything after that asks the problem's parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from core import InputError, Landscape, Problem
from core.budget import Budget
from core.data import Data
from core.formula import Formula
from core.models.basis import BasisModel
from core.models.error_bars import Hurry, with_error_bars
from core.models.formula_problem import FormulaProblem, FormulaSolver
from core.models.named_curves import read_model
from core.models.network import NetworkProblem
from core.models.regression import BasisProblem
from core.models.specification import specify
from core.numerics.arrays import Progress
from core.objectives.base import NO_PENALTY, Penalty
from core.solvers.design import Design
from ui.experiment.limits import check_basis, check_formula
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

    check_basis(scene, rows)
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
    plain = context.memo.get("problem", (suited, settings), lambda: suited.with_loss(**settings))
    return _with_error_bars(context, plain)


def _last(context: Context, slot: str) -> dict[object, Any]:
    """Holds the last problem, which outlives its rows only where they are few enough to be dragged."""
    if len(context.scene.points) <= MOST_DRAWN:
        return context.memo.latest(slot, None, dict, stale=context.dragging)
    return context.memo.get((slot, "large"), None, dict)


def _with_error_bars(context: Context, plain: Problem) -> Problem:
    if plain.data.rule is None and plain.data.x_sigma is None:
        return plain
    last, key = _last(context, "last with error bars"), plain.data.names

    def settled() -> Problem:
        hurry = Hurry.after(last.get(key)) if context.dragging else None
        problem = with_error_bars(plain, 0.75 * context.most_work, hurry)
        problem.solve()
        return problem

    problem = context.memo.drafted("with error bars", plain, settled, context.dragging)
    last.clear()
    last[key] = problem
    return problem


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
    last: dict[object, FormulaProblem] = _last(context, "last formula")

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
    problem = _with_error_bars(context, model)
    last.clear()
    last[key] = problem if isinstance(problem, FormulaProblem) else model
    return problem


def _unsolved(context: Context) -> FormulaProblem:
    scene, rows = context.scene, context.rows
    data = scene.loss.read(replace(rows.training(), absolute=scene.absolute))
    formula = read_model(scene.model, data.input_names)
    spec = specify(formula, data, scene.loss, **_known(scene, formula, data))
    model = FormulaProblem(FormulaSolver(data, spec, Budget.of("search").share(rows.effort)))
    check_formula(scene, rows, model)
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
