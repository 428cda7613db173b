"""A scene as a bare landscape."""

from core import Landscape
from core.geometry.grid_survey import USUAL_BOX
from ui.experiment.workbench import Workbench


def problem(bench: Workbench) -> Landscape:
    recipe = bench.scene.landscape, bench.scene.box or USUAL_BOX, bench.scene.ascend
    return bench.memo.get("problem", recipe, lambda: Landscape(*recipe))
