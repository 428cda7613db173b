"""A lesson as bytes: a line of JSON with its words and settings, then each sheet of points once.

A `.fitscape` file has a title line before them.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from core import InputError
from ui.lessons.lesson import MAX_BEATS, Beat, Lesson, Question
from ui.links import check_size
from ui.links.choices import read_choices, spell_choices
from ui.links.migrations import migrated
from ui.links.packing import MAX_CELLS, pack_sheet, unpack_sheet
from ui.links.picks import only_what_is_used, read_points, spell_pick
from ui.links.spelling import refusing
from ui.links.version import VERSION, check_version
from ui.scene.columns import WorkedOut
from ui.scene.scene import Scene
from ui.scene.sheet import Sheet

LONGEST_HEADER = 2**20
DAMAGED = "It is damaged or cut off."
_TITLE = b"Fitscape lesson\n"


def pack_lesson(lesson: Lesson, most_cells: int) -> bytes:
    """Only the columns and rows that its beats use go in."""
    sheets: dict[Sheet, int] = {}
    computed: dict[object, WorkedOut] = {}
    beats = []
    for number, beat in enumerate(lesson.beats, 1):
        if beat.scene.points.awaited:
            raise InputError(f"Beat {number} has lost its points.")
        scene = only_what_is_used(beat.scene)
        sheet = sheets.setdefault(scene.points.sheet, len(sheets))
        # A beat's own sheet may be equal to another's and yet not the same, so its pick tells them apart.
        computed.setdefault((sheet, scene.points.pick.computed, len(scene.points)), scene.points.worked_out)
        _check_cells(sheets, most_cells, computed.values())
        settings = spell_pick(scene.points) | spell_choices(scene)
        beats.append(spell_beat_words(beat) | {"scene": settings, "sheet": sheet})
    packed = [pack_sheet(sheet) for sheet in sheets]
    header = {"v": VERSION, "title": lesson.title, "summary": lesson.summary, "beats": beats}
    line = json.dumps(header | {"sizes": [*map(len, packed)]}, ensure_ascii=False, separators=(",", ":"))
    return b"".join([line.encode(), b"\n", *packed])


def unpack_lesson(data: bytes, most_cells: int) -> Lesson:
    """The bytes are untrusted. Nothing is fitted here."""
    try:
        end = data.index(b"\n", 0, LONGEST_HEADER)
        header = json.loads(data[:end])
        check_version(header["v"])
        if max(len(header["beats"]), len(header["sizes"])) > MAX_BEATS:
            raise InputError(f"A lesson has at most {MAX_BEATS} beats.")
        sheets = _unpack_sheets(data, end + 1, header["sizes"], most_cells)
        beats: list[Beat] = []
        for beat in header["beats"]:
            beats.append(read_beat_words(beat, _read_scene(beat, sheets, header["v"])))
            _check_cells(sheets, most_cells, {each.scene.points.worked_out for each in beats})
        return Lesson(header["title"], header["summary"], tuple(beats))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(DAMAGED) from None


def spell_beat_words(beat: Beat) -> dict[str, Any]:
    """All of a beat but its scene."""
    spelled: dict[str, Any] = {"text": beat.text}
    if beat.question:
        spelled["question"] = asdict(beat.question)
    if beat.about:
        spelled["about"] = beat.about
    return spelled


def read_beat_words(spelled: Any, scene: Scene) -> Beat:
    question = Question(**spelled["question"]) if "question" in spelled else None
    return Beat(scene, spelled["text"], question, spelled.get("about", ()))


def _unpack_sheets(data: bytes, at: int, sizes: list[int], most_cells: int) -> list[Sheet]:
    if at + sum(sizes) != len(data):
        raise InputError(DAMAGED)
    sheets: list[Sheet] = []
    for size in sizes:
        sheets.append(unpack_sheet(data[at : at + size], most_cells - _cells(sheets)))
        _check_cells(sheets, most_cells)  # A generated sample takes no room until it is made.
        at += size
    return sheets


def _read_scene(beat: Any, sheets: list[Sheet], version: str) -> Scene:
    if not all(isinstance(text, str) for text in beat["scene"].values()):
        raise InputError(DAMAGED)
    settings = migrated(beat["scene"] | {"v": version})
    return read_choices(settings, read_points(settings, sheets[beat["sheet"]]))


def _cells(sheets: Iterable[Sheet]) -> int:
    return sum(len(sheet) * len(sheet.columns) for sheet in sheets)


def _check_cells(sheets: Iterable[Sheet], most: int, computed: Iterable[WorkedOut] = ()) -> None:
    if max(_cells(sheets), sum(each.cells for each in computed)) > most:
        raise InputError(f"Its points have more than {most:,} cells in all. Use fewer rows or inputs.")


def is_lesson_file(data: bytes) -> bool:
    return data.startswith(_TITLE)


def lesson_to_file(lesson: Lesson) -> bytes:
    """An unfinished draft can be saved too."""
    with refusing("This lesson cannot be saved."):
        data = _TITLE + pack_lesson(lesson, MAX_CELLS)
        check_size(data)
    return data


def draft_from_file(data: bytes) -> Lesson:
    with refusing("This lesson file cannot be opened."):
        check_size(data)
        if not is_lesson_file(data):
            raise InputError("It is not a Fitscape lesson.")
        return unpack_lesson(data[len(_TITLE) :], MAX_CELLS)


def lesson_from_file(data: bytes) -> Lesson:
    """Refuses a lesson that is unfinished."""
    lesson = draft_from_file(data)
    if lesson.unfinished:
        raise InputError(f"This lesson file cannot be opened. {lesson.unfinished}")
    return lesson
