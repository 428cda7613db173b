"""Gestures about the page as a whole: history, dialogs, downloads, and moving through a lesson."""

from ui.experiment.experiment import Experiment
from ui.exports.catalogue import export
from ui.lessons.lesson import Place
from ui.lessons.lesson_link import gallery_lesson
from ui.scene.scene import Scene
from ui.session.address import open_address
from ui.session.dialogs import OPEN_DIALOG, ShareRequest
from ui.session.gesture import gesture
from ui.session.lessons import open_lesson
from ui.session.session import Session


@gesture("undo")
def undo(session: Session) -> None:
    session.undo()


@gesture("redo")
def redo(session: Session) -> None:
    session.redo()


gesture("address")(open_address)


@gesture("release", quiet=True)
def release(session: Session) -> None:
    """Ends a drag. It changes nothing, but its `dragging` is false, so rough work is redone in full."""


@gesture("drawer", quiet=True)
def set_drawer(session: Session, open: bool) -> None:
    """Whether the stage draws the sidebar's controls itself, and so needs their description."""
    session.opened["drawer"] = open


@gesture("dialog")
def set_dialog(session: Session, name: str) -> None:
    """An empty name closes it."""
    session.opened[OPEN_DIALOG] = name, session.visits


def _paused(scene: Scene, step: int | None) -> Scene:
    return scene.viewed(pause=step if Experiment(scene).mode == "descent" else None)


@gesture("share")
def open_share(session: Session, base: str, pause: int | None = None, rows: bool = False) -> None:
    session.opened["share"] = ShareRequest(base, _paused(session.scene, pause).view.pause, rows)


@gesture("unshare", quiet=True)
def close_share(session: Session) -> None:
    session.opened.pop("share", None)


@gesture("exports")
def set_exports(session: Session, open: bool) -> None:
    session.opened["export"] = open


@gesture("download")
def download(session: Session, kind: str, pause: int | None = None) -> None:
    """`pause` is the step at which a scene file or an offline page opens."""
    # Later pieces are made during later replies, whose progress is not this one's.
    session.outbox.add(*export(Experiment(_paused(session.scene, pause), session.memo), kind))


@gesture("lesson")
def open_gallery_lesson(session: Session, name: str) -> None:
    open_lesson(session, Place(gallery_lesson(name), 0, name))


@gesture("beat")
def go_to_beat(session: Session, beat: int) -> None:
    if place := session.place:
        beat = min(max(beat, 0), len(place.lesson.beats) - 1)
        session.open(place.lesson.beats[beat].scene, place._replace(beat=beat))


@gesture("leave")
def leave_lesson(session: Session) -> None:
    if session.place:
        session.open(session.own_scene)
