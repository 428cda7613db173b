"""What a kind of problem is built from."""

from collections.abc import Callable
from dataclasses import dataclass

from core.numerics.arrays import Progress
from ui.experiment.memo import Memo
from ui.experiment.rows import Split
from ui.scene.scene import Scene

Reporter = Callable[[str], Progress]
"""Given what is being worked on, returns the function to tell how far that has got."""


@dataclass(frozen=True, eq=False)
class Workbench:
    scene: Scene
    rows: Split
    memo: Memo
    report: Reporter
    dragging: bool
    most_work: float
    """For the exact minimum."""
