"""A scene as a regression on a basis."""

from core import Regression
from ui.experiment.workbench import Workbench

SPLITS = True


def problem(bench: Workbench) -> Regression:
    scene, rows = bench.scene, bench.rows

    def reduce() -> Regression:
        x, y = rows.training()
        progress = bench.report(f"Fitting {len(y):,} rows")
        return Regression(
            x, y, scene.basis, scene.intercept, names=scene.points.names[:-1], progress=progress
        )

    reduced = bench.memo.get("reduced", (rows, scene.basis, scene.intercept), reduce)
    loss = {name: getattr(scene, name) for name in ("standardize", "average", "ridge", "lasso")}
    return bench.memo.get("problem", (reduced, loss), lambda: reduced.with_loss(**loss))
