"""How a Scene becomes a problem, for each `scene.kind`. Everything after that asks the problem's parts."""

from collections.abc import Callable
from dataclasses import dataclass

from core import Problem
from ui.experiment.kinds import basis, formula, landscape
from ui.experiment.workbench import Workbench


@dataclass(frozen=True)
class Kind:
    problem: Callable[[Workbench], Problem]
    """It gives the same object until something that it depends on changes: later work is keyed by it."""
    splits: bool
    """Whether the scene's test share is kept out of the fit."""


KINDS = {
    "basis": Kind(basis.problem, basis.SPLITS),
    "model": Kind(formula.problem, formula.SPLITS),
    "landscape": Kind(landscape.problem, splits=False),
}
