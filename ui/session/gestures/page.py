"""Gestures about the page as a whole: history, the end of a drag, and the drawer of controls."""

from dataclasses import dataclass

from ui.session.address import open_address
from ui.session.gesture import Gesture
from ui.session.session import Session


@dataclass(frozen=True)
class Undo(Gesture):
    key = "undo"

    def apply(self, session: Session) -> None:
        session.undo()


@dataclass(frozen=True)
class Redo(Gesture):
    key = "redo"

    def apply(self, session: Session) -> None:
        session.redo()


@dataclass(frozen=True)
class Address(Gesture):
    """The page was opened at this address, or went to it by Back or Forward."""

    key = "address"
    query: dict[str, str]

    def apply(self, session: Session) -> None:
        open_address(session, self.query)


@dataclass(frozen=True)
class Release(Gesture):
    """It is not `dragging`, which is all that it has to say."""

    key, quiet = "release", True

    def apply(self, session: Session) -> None:
        pass


@dataclass(frozen=True)
class Drawer(Gesture):
    """Whether the stage draws the sidebar's controls itself, and so needs their description."""

    key, quiet = "drawer", True
    open: bool

    def apply(self, session: Session) -> None:
        session.opened["drawer"] = self.open
