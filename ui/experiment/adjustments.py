"""What follows from an edit, where it takes a worked-out scene to tell."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError
from core.optimizers import Stepped
from core.sweeps import step_ladder
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.scene import Scene


def adjusted(shown: Experiment, new: Scene) -> Scene:
    old = shown.scene
    edited = new.differs_in(old) - {"runners", "start", "box", "view", "goal"}
    with suppress(InputError):  # The stage will say why.
        if edited == {"standardize"} and new.start is None:
            new = from_the_same_start(shown, Experiment(new, shown.memo.branch()))
        elif edited in ({"landscape"}, {"ascend"}) and not new.uses_points:
            new = _with_a_minimum_in_view(new, shown)
    return still_racing(shown, new)


def from_the_same_start(old: Experiment, new: Experiment) -> Scene:
    """Standardizing changes the weights' units. The curve that a run starts from stays, and its range."""
    if old.scene.start is None and not (old.problem.formula and old.mode == "descent"):
        return replace(new.scene, box=old.scene.box)  # Zeros are the same curve in any units.
    start = new.problem.weights(old.problem.coefficients(np.array(old.start)))
    return replace(new.scene, start=tuple(start.tolist()), box=old.scene.box)


def _with_a_minimum_in_view(new: Scene, shown: Experiment) -> Scene:
    """The range and start of the last landscape stay, unless they are of no use on this one."""
    automatic = Experiment(replace(new, box=None), shown.memo.branch()).problem.geometry
    live = automatic.live

    def for_live(values: tuple[float, ...] | None, each: int) -> tuple[float, ...] | None:
        rows = np.reshape(values if values and not len(values) % each else (), (-1, each))
        rows = rows[live] if len(rows) == len(live) else rows
        return tuple(rows.ravel().tolist()) if len(rows) == live.sum() else None

    new = replace(new, start=for_live(new.start, 1), box=for_live(new.box, 2))
    if not len(automatic.marked):
        return new
    with suppress(InputError):  # It has no value in that range.
        if new.box and len(Experiment(new, shown.memo).problem.geometry.marked):
            return new
    assert automatic.box is not None
    low, high = automatic.box[live].T
    inside = new.start and np.all((low <= new.start) & (new.start <= high))
    return replace(new, box=None, start=new.start if inside else None)


def still_racing(shown: Experiment, new: Scene) -> Scene:
    """Automatic step sizes make twins of runners that differed only in those. Such a race gets new ones."""
    old = shown.scene
    if new.runners == old.runners or new.runners != tuple(runner.automatic() for runner in old.runners):
        return new
    runners = tuple(dict.fromkeys(new.runners))
    new = replace(new, runners=runners).viewed(focus=runners.index(new.runner))
    if len(runners) == 1 < len(old.runners) and isinstance(new.runner.optimizer, Stepped):
        with suppress(InputError):
            plan = Experiment(new, shown.memo, shown.report).plan_for(new.runner)
            return edits.with_step_sizes(new, step_ladder(plan))
    return new
