"""A scene as a regression on a basis."""

from core import InputError, Squared
from core.losses import NO_PENALTY
from core.models.basis import BasisModel
from core.models.regression import BasisProblem
from core.solvers.design import Design
from ui.experiment.workbench import Workbench

SPLITS = True
_MOST_CELLS = 12_000_000
"""Rows times weights, for a loss that has to read them all at each step."""


def problem(bench: Workbench) -> BasisProblem:
    scene, rows = bench.scene, bench.rows

    def reduce() -> Design:
        data = rows.training()
        return Design(data, scene.basis, scene.intercept, bench.report(f"Fitting {len(data):,} rows"))

    def unpenalised() -> BasisProblem:
        data, model = scene.loss.read(design.data), BasisModel(design, standardized=True)
        return BasisProblem(data, model, scene.loss, NO_PENALTY, most_work=bench.most_work)

    design = bench.memo.get("reduced", (rows, scene.basis, scene.intercept), reduce)
    if not isinstance(scene.loss, Squared) and design.rows * design.size > _MOST_CELLS:
        raise InputError(
            f"On {design.rows:,} rows, this loss is limited to {_MOST_CELLS // design.rows} weights. "
            "Use fewer terms, or squared error."
        )
    # An automatic threshold and the unpenalised fit outlast a change of penalty.
    suited = bench.memo.get("suited", (design, scene.loss), unpenalised)
    settings = {
        name: getattr(scene, name) for name in ("standardize", "average", "ridge", "lasso", "absolute")
    }
    return bench.memo.get("problem", (suited, settings), lambda: suited.with_loss(**settings))
