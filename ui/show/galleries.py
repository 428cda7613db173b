"""The course of lessons and the examples, as cards. They are the same for every visitor."""

from collections.abc import Callable

from ui.lessons import COVERS, LESSONS, sections
from ui.lessons.lesson import Lesson
from ui.scene.examples import EXAMPLES, IDEAS, SECTIONS
from ui.show.controls import card, dialog, holder
from ui.show.figures.chart import Spec
from ui.show.pictures import picture_of
from ui.show.thumbnails import Picture


def _cover(name: str, lesson: Lesson) -> Picture:
    beat, part = COVERS.get(name, (0, "surface" if "surface" in lesson.beats[0].about else "fit"))
    return picture_of(lesson.beats[beat].scene, part)


def _lessons() -> Spec:
    numbers = {name: str(number) for number, name in enumerate(LESSONS, 1)}

    def lesson_card(name: str) -> Spec:
        lesson, gesture = LESSONS[name], {"type": "lesson", "name": name}
        return card(lesson.title, gesture, lesson.summary, _cover(name, lesson), badge=numbers[name])

    parts = [holder("gallery", title, list(map(lesson_card, names))) for title, names in sections().items()]
    own = card("Make a lesson", {"type": "edit_lesson"}, "Your own scenes and words, sent as a link.")
    lead = "A short course. Each lesson takes a few minutes, and leads to the next."
    return dialog("Lessons", [*parts, holder("gallery", "For teachers", [own])], lead)


def _example_card(name: str) -> Spec:
    scene, gesture = EXAMPLES[name], {"type": "set", "values": {"example": name}}
    return card(name, gesture, IDEAS[name], picture_of(scene, "surface" if scene.start else "fit"))


def _examples() -> Spec:
    parts = [holder("gallery", title, list(map(_example_card, names))) for title, names in SECTIONS.items()]
    return dialog("Examples", parts, "Open one and change anything. Undo brings back what you had.")


GALLERIES: dict[str, Callable[[], Spec]] = {"lessons": _lessons, "examples": _examples}
