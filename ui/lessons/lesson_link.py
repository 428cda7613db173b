"""A place in a lesson as the query parameters of a link."""

import zlib
from urllib.parse import urlencode

from core import InputError
from ui.lessons import LESSONS
from ui.lessons.lesson import Lesson, Place
from ui.lessons.lesson_file import DAMAGED, LONGEST_HEADER, pack_lesson, unpack_lesson
from ui.links import MAX_LINK, MAX_QUERY
from ui.links.rows import MAX_CELLS
from ui.links.spelling import Query, read_bytes, refusing, spell_bytes

WHOLE = "lesson_data"
"""The parameter that holds a whole lesson, as `lesson` holds the name of one in the gallery."""
_MOST_CELLS = 4_000_000
"""Only generated samples and repeats could come near this in a link."""


def lesson_to_query(lesson: Lesson, with_rows: bool = False) -> dict[str, str] | None:
    """None if it is unfinished, holds private rows that were not asked for, or is too long for a link."""
    written = (beat.scene.points for beat in lesson.beats if beat.scene.points.preset is None)
    too_many = any(len(points) * len(points.pick.columns) > MAX_CELLS for points in written)
    if lesson.unfinished or (lesson.uploaded and not with_rows) or too_many:
        return None
    try:
        packed = zlib.compress(pack_lesson(lesson, _MOST_CELLS), 9)
    except InputError:
        return None
    query = {WHOLE: spell_bytes(packed)}
    return query if len(urlencode(query)) <= MAX_QUERY else None


def lesson_from_query(query: Query) -> Lesson:
    text = query[WHOLE]
    with refusing("This lesson cannot be opened."):
        if len(text) > MAX_LINK:
            raise InputError(f"It is longer than {MAX_LINK:,} characters. Ask for a lesson file instead.")
        lesson = unpack_lesson(_inflated(text), _MOST_CELLS)
        if lesson.unfinished:
            raise InputError(lesson.unfinished)
    return lesson


def _inflated(text: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(read_bytes(text), LONGEST_HEADER)
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if not inflater.eof or inflater.unused_data:
        raise InputError(DAMAGED)
    return data


def gallery_lesson(name: str) -> Lesson:
    if name not in LESSONS:
        raise InputError(f"There is no lesson with that name. The lessons are {', '.join(LESSONS)}.")
    return LESSONS[name]


def place_to_query(place: Place, with_rows: bool = False) -> dict[str, str] | None:
    """None if no link can hold its lesson."""
    lesson = (
        {"lesson": place.name} if place.name else lesson_to_query(place.lesson, with_rows or place.linked)
    )
    return lesson and lesson | ({"beat": str(place.beat + 1)} if place.beat else {})


def place_from_query(query: Query) -> Place | None:
    """At the lesson's first beat: see `read_beat`. None if the link has no lesson."""
    if WHOLE in query:
        return Place(lesson_from_query(query), linked=True)
    return Place(gallery_lesson(query["lesson"]), 0, query["lesson"]) if "lesson" in query else None


def read_beat(query: Query, lesson: Lesson) -> int:
    """The link's beat, from 0. It is read separately, so a wrong one still opens the lesson."""
    beats = [str(at + 1) for at in range(len(lesson.beats))]
    beat = query.get("beat", "1").lstrip("0")
    if beat not in beats:
        raise InputError(
            f"The link asks for a beat that this lesson lacks: beat must be from 1 to {len(beats)}. "
            "This is the first."
        )
    return beats.index(beat)
