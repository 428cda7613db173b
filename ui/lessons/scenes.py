"""The scenes that several lessons start from."""

from dataclasses import replace

from core import Optimizer
from ui.scene.examples import FIRST_VISIT
from ui.scene.scene import Runner, Scene

VALLEY = FIRST_VISIT
"""The prices with an intercept and a slope, unscaled."""
BOWL = replace(VALLEY, intercept=False, start=(10,))
"""The prices with a slope alone, so that the loss is a curve."""


def run_by(scene: Scene, *optimizers: Optimizer) -> Scene:
    return replace(scene, runners=tuple(map(Runner, optimizers)))
