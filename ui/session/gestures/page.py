"""Gestures about the page as a whole: history, moving through a lesson, the end of a drag, and the drawer."""

from ui.lessons.lesson import Place
from ui.lessons.lesson_link import gallery_lesson
from ui.session.address import open_address
from ui.session.dialogs import OPEN_DIALOG
from ui.session.gesture import Gesture
from ui.session.lessons import open_lesson
from ui.session.session import Session


class Undo(Gesture):
    key = "undo"

    def apply(self, session: Session) -> None:
        session.undo()


class Redo(Gesture):
    key = "redo"

    def apply(self, session: Session) -> None:
        session.redo()


class Address(Gesture):
    """The page was opened at this address, or went to it by Back or Forward."""

    key = "address"
    query: dict[str, str]

    def apply(self, session: Session) -> None:
        open_address(session, self.query)


class Release(Gesture):
    """Ends a drag. It changes nothing, but its `dragging` is false, so rough work is redone in full."""

    key, quiet = "release", True

    def apply(self, session: Session) -> None:
        pass


class Drawer(Gesture):
    """Whether the stage draws the sidebar's controls itself, and so needs their description."""

    key, quiet = "drawer", True
    open: bool

    def apply(self, session: Session) -> None:
        session.opened["drawer"] = self.open


class OpenDialog(Gesture):
    """An empty name closes it."""

    key = "dialog"
    name: str

    def apply(self, session: Session) -> None:
        session.opened[OPEN_DIALOG] = self.name, session.visits


class OpenLesson(Gesture):
    key = "lesson"
    name: str

    def apply(self, session: Session) -> None:
        open_lesson(session, Place(gallery_lesson(self.name), 0, self.name))


class GoToBeat(Gesture):
    key = "beat"
    beat: int

    def apply(self, session: Session) -> None:
        if place := session.place:
            beat = min(max(self.beat, 0), len(place.lesson.beats) - 1)
            session.open(place.lesson.beats[beat].scene, place._replace(beat=beat))


class LeaveLesson(Gesture):
    key = "leave"

    def apply(self, session: Session) -> None:
        if session.place:
            session.open(session.own_scene)
