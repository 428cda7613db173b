"""Moving through a lesson."""

from dataclasses import dataclass

from ui.lessons.lesson import Place
from ui.lessons.lesson_link import gallery_lesson
from ui.session.address import open_lesson
from ui.session.gesture import Gesture
from ui.session.session import Session


@dataclass(frozen=True)
class OpenLesson(Gesture):
    key = "lesson"
    name: str

    def apply(self, session: Session) -> None:
        open_lesson(session, Place(gallery_lesson(self.name), 0, self.name))


@dataclass(frozen=True)
class GoToBeat(Gesture):
    key = "beat"
    beat: int

    def apply(self, session: Session) -> None:
        if place := session.place:
            beat = min(max(self.beat, 0), len(place.lesson.beats) - 1)
            session.open(place.lesson.beats[beat].scene, place._replace(beat=beat))


@dataclass(frozen=True)
class LeaveLesson(Gesture):
    key = "leave"

    def apply(self, session: Session) -> None:
        if session.place:
            session.open(session.own_scene)
