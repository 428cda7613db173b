"""A scene as a typed formula, fitted to its points."""

from dataclasses import replace
from typing import Any

from core import InputError, Squared
from core.budget import Budget
from core.formula import Formula
from core.models.formula_problem import FormulaProblem, FormulaSolver
from core.models.named_curves import read_model
from core.models.specification import specify
from ui.experiment.workbench import Workbench
from ui.scene.points import MOST_DRAWN
from ui.scene.scene import Scene

SPLITS = True


def problem(bench: Workbench) -> FormulaProblem:
    scene, rows, memo = bench.scene, bench.rows, bench.memo
    key = (
        scene.model,
        scene.parameters,
        scene.loss.key,
        scene.absolute,
        scene.points.names,
        rows.log_y,
        rows.offsets,
    )
    # The last problem outlives its rows only where they are few enough to be dragged.
    last: dict[object, FormulaProblem] = (
        memo.latest("last formula", None, dict, stale=bench.dragging)
        if len(scene.points) <= MOST_DRAWN
        else memo.get("last large formula", None, dict)
    )

    def fitted() -> FormulaProblem:
        model = _unsolved(bench)
        if bench.dragging:
            model = model.following(last[key].warm_start if key in last else None)
        bench.report(f"Fitting {model.rows:,} rows")(0.0)
        model.solve()
        return model

    solved = memo.drafted("solved", (rows, key, scene.loss), fitted, bench.dragging)
    settings = {"standardize": scene.standardize, "average": scene.average}
    model = memo.get(
        "problem", (solved, settings, scene.box), lambda: solved.with_loss(**settings).within(scene.box)
    )
    last.clear()
    last[key] = model
    return model


def _unsolved(bench: Workbench) -> FormulaProblem:
    scene, rows = bench.scene, bench.rows
    data = scene.loss.read(replace(rows.training(), absolute=scene.absolute))
    formula = read_model(scene.model, data.input_names)
    spec = specify(formula, data, scene.loss, **_known(scene, formula))
    model = FormulaProblem(FormulaSolver(data, spec, Budget.of("search").share(rows.effort)))
    passes = 3 if isinstance(scene.loss, Squared) else 7.5  # At the least, over all the rows.
    most = Budget.of("search").count(passes * model.spec.curve.work(1e6) / 1e6)
    if model.rows > most:
        raise InputError(
            f"A formula this long can be fitted to at most {round(most, -3):,} points. "
            "Shorten it, use squared error, or filter the rows."
        )
    return model


def _known(scene: Scene, formula: Formula) -> dict[str, Any]:
    """What is set for a name that the formula no longer has is passed over."""
    known = [parameter for parameter in scene.parameters if parameter.name in formula.parameters]
    return {
        "fixed": {each.name: each.fixed for each in known if each.fixed is not None},
        "bounds": {each.name: (each.low, each.high) for each in known},
        "start": {each.name: each.start for each in known},
    }
