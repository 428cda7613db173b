"""A scene as a regression on a basis."""

from core import InputError, Regression
from core.models.groups import Groups
from ui.experiment.workbench import Workbench

SPLITS = True
_MOST_CELLS = 12_000_000
"""Rows times weights, for a loss that has to read them all at each step."""
_MOST_WORK = 4e6
"""Roughly the microseconds that finding the minimum of such a loss may take."""


def problem(bench: Workbench) -> Regression:
    scene, rows, points = bench.scene, bench.rows, bench.scene.points

    def reduce() -> Regression:
        x, y = rows.training()
        codes, groups = rows.groups(rows.train), None
        if codes is not None and points.pick.group is not None:
            groups = Groups(codes, points.group_names, points.column(points.pick.group).name)
        return Regression(
            x,
            y,
            scene.basis,
            scene.intercept,
            names=points.names[:-1],
            progress=bench.report(f"Fitting {len(y):,} rows"),
            sigma=rows.sigma(rows.train),
            groups=groups,
            most_work=_MOST_WORK,
        )

    reduced = bench.memo.get("reduced", (rows, scene.basis, scene.intercept), reduce)
    if not scene.loss.quadratic and reduced.rows * reduced.size > _MOST_CELLS:
        raise InputError(
            f"On {reduced.rows:,} rows, this loss is limited to {_MOST_CELLS // reduced.rows} weights. "
            "Use fewer terms, or squared error."
        )
    # An automatic threshold and the unpenalised fit outlast a change of penalty.
    suited = bench.memo.get("suited", (reduced, scene.loss), lambda: reduced.with_loss(loss=scene.loss))
    settings = {
        name: getattr(scene, name) for name in ("standardize", "average", "ridge", "lasso", "absolute")
    }
    return bench.memo.get("problem", (suited, settings), lambda: suited.with_loss(**settings))
