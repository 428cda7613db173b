"""The course of lessons and the examples, as cards. They are the same for every visitor."""

from collections.abc import Callable
from functools import cache

from ui.lessons import COVERS, LESSONS, sections
from ui.lessons.lesson import Lesson
from ui.scene.examples import SECTIONS
from ui.show.controls import card, dialog, holder
from ui.show.figures.chart import Spec
from ui.show.pictures import picture_of
from ui.show.thumbnails import Picture


def _cover(name: str, lesson: Lesson) -> Picture:
    beat = lesson.beats[COVERS.get(name, 0)]
    return picture_of(
        beat.scene, "surface" if "surface" in beat.about or beat.scene.points.inputs > 1 else "fit"
    )


def _lessons() -> Spec:
    numbers = {name: str(number) for number, name in enumerate(LESSONS, 1)}

    def lesson_card(name: str) -> Spec:
        lesson, gesture = LESSONS[name], {"type": "lesson", "name": name}
        return card(lesson.title, gesture, lesson.summary, _cover(name, lesson), badge=numbers[name])

    parts = [holder("gallery", title, list(map(lesson_card, names))) for title, names in sections().items()]
    own = card("Make a lesson", {"type": "edit_lesson"}, "Your own scenes and words, sent as a link.")
    lead = "A short course. Each lesson takes a few minutes, and leads to the next."
    return dialog("Lessons", [*parts, holder("gallery", "For teachers", [own])], lead)


@cache
def _examples() -> Spec:
    parts = [
        holder(
            "gallery",
            title,
            [
                card(
                    name,
                    {"type": "set", "values": {"example": name}},
                    idea,
                    picture_of(scene, "surface" if scene.start else "fit"),
                )
                for name, (idea, scene) in examples.items()
            ],
        )
        for title, examples in SECTIONS.items()
    ]
    return dialog("Examples", parts, "Open one and change anything. Undo brings back what you had.")


GALLERIES: dict[str, Callable[[], Spec]] = {"lessons": _lessons, "examples": _examples}
