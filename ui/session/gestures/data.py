"""Gestures that bring other data: a file, a paste, the generator, an empty chart, or the visitor's own."""

import math

from core import InputError
from core.samples import Sample
from ui import links
from ui.lessons.lesson import Place
from ui.lessons.lesson_file import draft_from_file, is_lesson_file
from ui.scene import edits
from ui.scene.carry_over import with_column_name
from ui.scene.points import NO_POINTS, sampled
from ui.scene.scene import Scene
from ui.scene.source import FIRST, HEADER, LAST
from ui.scene.view import View
from ui.session.gesture import gesture
from ui.session.lessons import adopt_draft, open_lesson
from ui.session.session import Session, Setup
from ui.session.uploads import FILE_LINES, PASTED, picked_as_before, read_or_show_lines, refused_file

_PIECES = "pieces of a file"


@gesture("file")
def take_file(session: Session, name: str, data: bytes, at: int = 0, size: int = 0) -> None:
    """A file, or the piece of it that starts `at` so many bytes."""
    is_scene, end = name.lower().endswith(links.SCENE_SUFFIX), at + len(data)
    most = max(session.setup.most_file_bytes, Setup().most_file_bytes if is_scene else 0)
    pieces = [*(session.opened.get(_PIECES, ()) if at else ()), data]
    try:
        if (size := max(size, end)) > most:
            raise InputError(
                f"It has {math.ceil(size / 1e6)} MB. Files of up to {most / 1e6:g} MB are read here."
            )
        if sum(map(len, pieces)) != end:
            raise InputError("The connection was lost on the way. Choose it again.")
        if end < size:
            session.opened[_PIECES] = pieces
            return
        if is_scene:
            _open_scene_file(session, b"".join(pieces))
        else:
            session.use(read_or_show_lines(session, name, b"".join(pieces), {}))
    except InputError as error:
        session.opened.pop(_PIECES, None)
        raise InputError(f"{name} was not opened. {error}") from None
    session.opened.pop(_PIECES, None)  # Only now, since a host may interrupt the reading and repeat it.


def _open_scene_file(session: Session, data: bytes) -> None:
    """A `.fitscape` file holds a scene or a lesson. A lesson that is unfinished opens in the editor."""
    if not is_lesson_file(data):
        session.open(links.scene_from_file(data))
    elif (lesson := draft_from_file(data)).unfinished:
        adopt_draft(session, lesson)
    else:
        open_lesson(session, Place(lesson))


@gesture("paste")
def paste_table(session: Session, text: str) -> None:
    session.use(read_or_show_lines(session, PASTED, text.encode("utf-8", "replace"), {}))


@gesture("answer")
def read_again(session: Session, answers: dict[str, str], refused: bool = False) -> None:
    """With what the file left open settled another way: the one on show, or the one just `refused`."""
    scene = session.scene
    own = scene.points.sheet.reading
    reading = refused_file(session) if refused else own
    if not (reading and reading.data):
        raise InputError("The file is no longer here. Upload it again.")
    stale = (HEADER, FIRST, LAST) if "sheet" in answers else ()
    answers = {key: answer for key, answer in reading.answers if key not in stale} | answers
    points = read_or_show_lines(session, reading.name, reading.data, answers)
    if not (own and own.data == reading.data):
        session.use(points)
        return
    points = picked_as_before(points, scene.points)
    if not session.claim(points):
        session.edit(edits.with_columns(scene, points))
    if own.edited:
        session.notice = "The file was read again, without your edits to it. Undo brings them back."


@gesture("file lines")
def show_file_lines(session: Session, open: bool) -> Scene:
    """Shows the file's own lines in the Points tab, or the points again."""
    session.opened[FILE_LINES] = open
    return session.scene.viewed(panel="points")


@gesture("generate")
def generate(session: Session) -> None:
    session.use(sampled(Sample()))


@gesture("empty")
def open_empty_chart(session: Session) -> None:
    session.open(Scene(NO_POINTS, view=View(mode=session.scene.view.mode)))


@gesture("my table")
def open_my_table(session: Session) -> None:
    if session.now.my_table:
        session.open(session.now.my_table)


gesture("swap")(edits.swapped)
gesture("rename")(with_column_name)
