"""A lesson's beat, as the banner shows it."""

from functools import cache

from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.lessons.placeholders import filled
from ui.scene.scene import Scene
from ui.show.figures.chart import Spec


@cache  # There are few beats, and their texts hold nothing of a visitor's.
def _beat_text(lesson: str, at: int) -> str:
    beat = LESSONS[lesson].beats[at]
    return filled(beat.text, Experiment(beat.scene)).text


def lesson_show(place: tuple[str, int] | None, scene: Scene) -> Spec | None:
    if place is None:
        return None
    name, at = place
    lesson = LESSONS[name]
    beat = lesson.beats[at]
    return {
        "name": name,
        "title": lesson.title,
        "beat": at,
        "beats": len(lesson.beats),
        "text": _beat_text(name, at),
        "question": beat.question,
        "edited": not scene.same_experiment(beat.scene),
    }
