"""Edits to single points, from the chart or the table."""

from dataclasses import dataclass, replace

from ui.scene import edits
from ui.scene.classes import cells_of_click
from ui.scene.scene import Scene
from ui.session.gesture import Gesture, RowGesture
from ui.session.session import Session


@dataclass(frozen=True)
class Point(RowGesture):
    key = "point"
    at: list[float]

    def edited(self, session: Session) -> Scene:
        scene = session.scene
        return replace(
            scene, points=scene.points.with_point(self.row, cells_of_click(scene, self.row, self.at))
        )


@dataclass(frozen=True)
class Remove(RowGesture):
    key, writes = "remove", False

    def edited(self, session: Session) -> Scene:
        return edits.without_point(session.scene, self.row)


@dataclass(frozen=True)
class Clear(Gesture):
    key = "clear"

    def edited(self, session: Session) -> Scene:
        return edits.cleared(session.scene)
