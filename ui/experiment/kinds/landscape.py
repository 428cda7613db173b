"""A scene as a bare landscape."""

from core import Landscape
from ui.experiment.workbench import Workbench


def problem(bench: Workbench) -> Landscape:
    key = bench.scene.landscape, bench.scene.box, bench.scene.ascend
    return bench.memo.get("problem", key, lambda: Landscape(*key))
