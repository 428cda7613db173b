"""A lesson as a `.fitscape` file: a title line, then the packed lesson."""

from core import InputError
from ui.lessons.lesson import Lesson
from ui.lessons.packing import pack_lesson, unpack_lesson
from ui.links.packing import MAX_CELLS
from ui.links.scene_file import check_size

_TITLE = b"Fitscape lesson\n"


def is_lesson_file(data: bytes) -> bool:
    return data.startswith(_TITLE)


def lesson_to_file(lesson: Lesson) -> bytes:
    """An unfinished draft can be saved too."""
    try:
        data = _TITLE + pack_lesson(lesson, MAX_CELLS)
        check_size(data)
    except InputError as error:
        raise InputError(f"This lesson cannot be saved. {error}") from None
    return data


def draft_from_file(data: bytes) -> Lesson:
    try:
        check_size(data)
        if not is_lesson_file(data):
            raise InputError("It is not a Fitscape lesson.")
        return unpack_lesson(data[len(_TITLE) :], MAX_CELLS)
    except InputError as error:
        raise InputError(f"This lesson file cannot be opened. {error}") from None


def lesson_from_file(data: bytes) -> Lesson:
    """Refuses a lesson that is unfinished."""
    lesson = draft_from_file(data)
    if lesson.unfinished:
        raise InputError(f"This lesson file cannot be opened. {lesson.unfinished}")
    return lesson
