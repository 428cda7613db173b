"""A scene as a typed formula, fitted to its points."""

from core import InputError, Model
from ui.experiment.workbench import Workbench

SPLITS = False
MAX_MODEL_ROWS = 20_000


def problem(bench: Workbench) -> Model:
    scene, rows = bench.scene, bench.rows
    if len(rows.train) > MAX_MODEL_ROWS:
        raise InputError(f"A nonlinear formula can be fitted to at most {MAX_MODEL_ROWS:,} points.")
    recipe = scene.model, scene.box or (-5, 5, -5, 5), scene.average

    def fresh() -> Model:
        x, y = rows.training()
        return Model(x, y, *recipe)

    return bench.memo.get("problem", (rows, recipe), fresh)
