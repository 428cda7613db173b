"""Whether a fit can be redone at each move of a drag."""

from core import InputError, Squared
from core.numerics.arrays import BLOCK_ROWS
from ui.scene.scene import Scene

_DRAG_EFFORT = {"fit": 27_000, "descent": 21_000}
"""Roughly the microseconds that refitting, and drawing the new curves, may take. Runs need some too."""
_OF_ROWS = {"points", "basis"}
_OF_LOSS = {"loss", "ridge", "lasso"}


def keeps_up(shown: Scene, new: Scene) -> bool:
    """For a drag from the scene that is `shown`. If not, that stays on show until the drag ends."""
    changed, points = new.differs_in(shown), new.points
    if not (new.uses_points and changed & (_OF_ROWS | _OF_LOSS)):
        return True
    apart = new.grouping == "separate" and new.view.mode == "fit"
    curves = max(len(points.group_names), 1) if apart else 1
    # A point belongs to one group, and the others keep their fits.
    fits, rows = (1, len(points) // curves) if changed == {"points"} else (curves, len(points))
    try:
        return _refit_effort(new, fits, rows, bool(changed & _OF_ROWS)) <= _DRAG_EFFORT[new.view.mode]
    except InputError:  # The refusal is quick.
        return True


def _refit_effort(scene: Scene, fits: int, rows: int, reducing: bool) -> float:
    if scene.kind != "basis":  # A formula is only refined, for as long as a drag allows.
        offsets = len(scene.points.group_names) if scene.grouping == "offset" else 0
        return 4000 * fits + 1500 * offsets + rows
    names = scene.points.names[:-1]
    weights = len(scene.basis.on_inputs(names).all_labels(names)) + 1
    cells = weights * (min(rows, BLOCK_ROWS) + rows / 10)
    effort = fits * (1200 + 5 * weights**2) + (0.24 * cells if reducing else 0)
    if isinstance(scene.loss, Squared):
        return effort
    effort += fits * 1500 + cells * (0.3 + weights / 300)
    # With many weights Newton's method takes many steps, however few the rows.
    return effort + fits * weights**2 * ((10 if scene.loss.corner else 52) + (8 if scene.lasso else 0))
