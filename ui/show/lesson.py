"""A lesson's beat, and a single scene's caption, as the banner shows them."""

from ui.lessons.lesson import Lesson, Place
from ui.lessons.wording import Wording
from ui.scene.scene import Scene
from ui.show.figures.chart import Spec


def beat_show(place: Place, wording: Wording, draft: Lesson | None, openings: int) -> Spec:
    lesson, beat = place.lesson, place.written
    author = "gallery"
    if not place.name:
        author = "you" if lesson == draft else "sender"
    return {
        "name": place.name,
        "opening": f"{openings} {lesson.title}",
        "author": author,
        "title": lesson.title or "Lesson",
        "beat": place.beat,
        "beats": len(lesson.beats),
        "text": wording.text(place.beat, beat).text,
        "question": beat.question,
        "pause": beat.scene.view.pause,
        "about": beat.about,
        "edited": not wording.on_show.scene.same_experiment(beat.scene),
    }


def caption_show(scene: Scene) -> Spec | None:
    return {"title": scene.title, "note": scene.note} if scene.title or scene.note else None
