"""Keeps a race worth watching after an edit."""

from contextlib import suppress
from dataclasses import replace

from core import InputError
from core.optimizers import Stepped
from core.sweeps import step_ladder
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.scene import Scene


def still_racing(old: Scene, new: Scene) -> Scene:
    """Automatic step sizes make twins of runners that differed only in those. Such a race gets new ones."""
    if new.runners == old.runners or new.runners != tuple(runner.automatic() for runner in old.runners):
        return new
    runners = tuple(dict.fromkeys(new.runners))
    new = replace(new, runners=runners).viewed(focus=runners.index(new.runner))
    if len(runners) == 1 < len(old.runners) and isinstance(new.runner.optimizer, Stepped):
        with suppress(InputError):
            return edits.with_step_sizes(new, step_ladder(Experiment(replace(new, steps=0)).run.plan))
    return new
