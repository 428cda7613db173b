"""Choosing a curve by its name."""

from dataclasses import dataclass

from ui.scene.curves import with_curve
from ui.scene.scene import Scene
from ui.session.gesture import Gesture
from ui.session.session import Session


@dataclass(frozen=True)
class TakeCurve(Gesture):
    key = "curve"
    name: str

    def edited(self, session: Session) -> Scene:
        return with_curve(session.scene, self.name)
