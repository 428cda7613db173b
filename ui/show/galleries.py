"""The ways in: one's own data, the lessons and the examples. They are the same for every visitor."""

from collections.abc import Callable

import numpy as np

from core.samples import Sample
from ui.lessons import COVERS, LESSONS, sections
from ui.lessons.lesson import Lesson
from ui.scene.examples import EXAMPLES, IDEAS, SECTIONS
from ui.show.controls import Picture, card, dialog, holder, setting
from ui.show.figures.chart import Spec
from ui.show.thumbnails import dots, picture_of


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
    scene = EXAMPLES[name]
    picture = picture_of(scene, "surface" if scene.start or scene.ridge or scene.lasso else "fit")
    return card(name, setting("example", name), IDEAS[name], picture)


def _examples() -> Spec:
    parts = [holder("gallery", title, list(map(_example_card, names))) for title, names in SECTIONS.items()]
    return dialog("Examples", parts, "Open one and change anything. Undo brings back what you had.")


def your_data(most_file_bytes: int) -> Spec:
    kinds = f"CSV, text, Excel or a scene file, up to {most_file_bytes / 1e6:g} MB"
    bring = [
        {"type": "upload", "label": "Choose a file", "help": kinds},
        {"type": "paste", "label": "Or paste cells from a spreadsheet, or any table as text"},
    ]
    few, noisy = dots(np.array([0.0, 1, 2.2, 3]), np.array([0.0, 1.5, 1.7, 3])), dots(*Sample().points())
    make = [
        card("Draw points", {"type": "empty"}, "An empty chart, to click on or type into.", [("dots", few)]),
        card(
            "Generate points", {"type": "generate"}, "Noise around a curve of your choice.", [("dots", noisy)]
        ),
    ]
    lead = "You can also drop a file, or paste a table, anywhere on the page."
    return dialog("Your data", [holder("row", "", bring), holder("gallery", "No table at hand?", make)], lead)


GALLERIES: dict[str, Callable[[], Spec]] = {"lessons": _lessons, "examples": _examples}
