"""Pinning fits to compare them."""

from dataclasses import replace

from core import InputError
from ui.scene import edits
from ui.scene.scene import Scene
from ui.session.gesture import Gesture
from ui.session.session import Session


def _with_pin(scene: Scene, source: Scene) -> Scene:
    pin = source.as_pin()
    return scene if pin in scene.pins else replace(scene, pins=(*scene.pins, pin))


class PinFit(Gesture):
    key = "pin"
    all_rows: bool = False
    """Pins the fit as it would be with no point left out, and opens the comparison."""

    def edited(self, session: Session) -> Scene:
        scene = session.scene
        if not scene.uses_points:
            raise InputError("A landscape has no fit to pin.")
        if self.all_rows:
            return _with_pin(scene, edits.with_pick(scene, left_out=())).viewed(panel="compare")
        return _with_pin(scene, scene)


class Unpin(Gesture):
    key = "unpin"
    id: str

    def edited(self, session: Session) -> Scene:
        return replace(session.scene, pins=tuple(pin for pin in session.scene.pins if pin.id != self.id))


class UsePin(Gesture):
    key = "use-pin"
    id: str

    def edited(self, session: Session) -> Scene:
        scene = session.scene
        if self.id not in (ids := [pin.id for pin in scene.pins]):
            return scene
        chosen = scene.pinned(ids.index(self.id))
        view = (
            scene.view
            if chosen.points.pick.x == scene.points.pick.x
            else edits.with_columns(scene, chosen.points).view
        )
        return replace(
            chosen, pins=scene.pins, view=view, runners=tuple(each.automatic() for each in scene.runners)
        )
