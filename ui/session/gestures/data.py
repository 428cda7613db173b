"""Gestures that bring other data: a file, a paste, the generator, an empty chart, or the visitor's own again."""

from dataclasses import dataclass

from core import InputError
from core.samples import Sample
from ui import links
from ui.scene import edits
from ui.scene.points import NO_POINTS, sampled
from ui.scene.scene import Scene, View
from ui.session.address import open_scene_file
from ui.session.gesture import Gesture
from ui.session.session import Session
from ui.session.uploads import PASTED, picked_as_before, read_points


@dataclass(frozen=True)
class File(Gesture):
    key = "file"
    name: str
    data: bytes

    def apply(self, session: Session) -> None:
        try:
            if self.name.lower().endswith(links.SCENE_SUFFIX):
                open_scene_file(session, self.data)
            else:
                session.use(read_points(session, self.name, self.data, {}))
        except InputError as error:
            cause = str(error).removeprefix(f"Cannot read “{self.name}”. ")
            raise InputError(f"{self.name} was not opened. {cause}") from None


@dataclass(frozen=True)
class PasteTable(Gesture):
    key = "paste"
    text: str

    def apply(self, session: Session) -> None:
        session.use(read_points(session, PASTED, self.text.encode("utf-8", "replace"), {}))

    def attempted(self) -> tuple[str, None]:
        return File.key, None


@dataclass(frozen=True)
class Answer(Gesture):
    """Reads the file again, with what it left open settled another way."""

    key = "answer"
    answers: dict[str, str]

    def apply(self, session: Session) -> None:
        scene = session.scene
        reading = scene.points.sheet.reading
        if not (reading and reading.data):
            raise InputError("The file is no longer here. Upload it again.")
        points = read_points(session, reading.name, reading.data, dict(reading.answers) | self.answers)
        points = picked_as_before(points, scene.points)
        if not session.claim(points):
            session.edit(edits.with_columns(scene, points))
        if reading.edited:
            session.notice = "The file was read again, without your edits to it. Undo brings them back."


@dataclass(frozen=True)
class Generate(Gesture):
    key = "generate"

    def apply(self, session: Session) -> None:
        session.use(sampled(Sample()))


@dataclass(frozen=True)
class EmptyChart(Gesture):
    key = "empty"

    def apply(self, session: Session) -> None:
        session.open(Scene(NO_POINTS, view=View(mode=session.scene.view.mode)))


@dataclass(frozen=True)
class MyTable(Gesture):
    key = "my table"

    def apply(self, session: Session) -> None:
        if session.now.my_table:
            session.open(session.now.my_table)


@dataclass(frozen=True)
class Swap(Gesture):
    key = "swap"

    def edited(self, session: Session) -> Scene:
        return edits.swapped(session.scene)
