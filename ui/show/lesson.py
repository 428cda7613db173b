"""What stands above the charts: a lesson's beat, a single scene's caption, or the lesson editor."""

from itertools import combinations

from ui.lessons import LESSONS
from ui.lessons.lesson import LONGEST, MAX_CHOICES, MOST_PARTS, PARTS, Beat, Lesson, Place
from ui.lessons.placeholders import Wording
from ui.scene.scene import Scene
from ui.show.challenge_check import challenge_check
from ui.show.figures.chart import Spec

_SCENE = Scene.settings()


def beat_show(place: Place, wording: Wording, draft: Lesson | None, openings: int) -> Spec:
    lesson, beat = place.lesson, place.written
    author = "gallery"
    if not place.name:
        author = "you" if lesson == draft else "sender"
    names = list(LESSONS)
    number = names.index(place.name) + 1 if place.name in LESSONS else 0
    following = names[number] if 0 < number < len(names) else None
    return {
        "number": number,
        "following": following and {"name": following, "title": LESSONS[following].title},
        "name": place.name,
        "opening": f"{openings} {lesson.title}",
        "author": author,
        "title": lesson.title or "Lesson",
        "beat": place.beat,
        "beats": len(lesson.beats),
        "text": wording.text(place.beat, beat).text,
        "question": beat.question,
        "predictions": [at for at, each in enumerate(lesson.beats) if each.question],
        "pause": beat.scene.view.pause,
        "about": beat.about,
        "edited": not wording.on_show.scene.same_experiment(beat.scene),
    }


def caption_show(scene: Scene) -> Spec | None:
    return {"title": scene.title, "note": scene.note} if scene.title or scene.note else None


def editor_show(draft: Lesson, chosen: int, wording: Wording) -> Spec:
    return {
        "title": draft.title,
        "summary": draft.summary,
        "beats": list(map(_fields, draft.beats)),
        "beat": _chosen_beat(chosen, draft.beat(chosen), wording) if chosen >= 0 else None,
        "gallery": [(name, lesson.title) for name, lesson in LESSONS.items()],
        "parts": _part_choices(),
        "longest": LONGEST | {"sceneTitle": _SCENE["title"].high, "sceneNote": _SCENE["note"].high},
        "changes": list((_SCENE["may_change"].choices or {}).items()),
        "mostChoices": MAX_CHOICES,
    }


def _part_choices() -> list[tuple[str, str]]:
    sets = [parts for count in range(1, MOST_PARTS + 1) for parts in combinations(PARTS, count)]
    named = [(" ".join(parts), " and ".join(PARTS[part] for part in parts)) for parts in sets]
    return [("", "First on a phone…"), *((key, f"On a phone: {words}") for key, words in named)]


def _fields(beat: Beat) -> Spec:
    """Of every beat, so that the page can turn to one without waiting for an answer."""
    return {
        "id": beat.id,
        "text": beat.text,
        "question": beat.question,
        "about": " ".join(part for part in PARTS if part in beat.about),
        "goal": beat.scene.goal,
        "mayChange": beat.scene.may_change,
        "descends": beat.scene.view.mode == "descent",
    }


def _chosen_beat(at: int, beat: Beat, wording: Wording) -> Spec:
    text, faults = wording.text(at, beat)
    return {
        "at": at,
        "filled": text if text != beat.text else "",
        "faults": faults,
        "check": beat_check(at, beat, wording),
        "onShow": is_on_show(beat, wording.on_show.scene),
        "placeholders": wording.offers(beat),
    }


def beat_check(at: int, beat: Beat, wording: Wording) -> Spec | None:
    if beat.scene.goal is None:
        return None
    return wording.memo.get(
        ("check", at),
        (beat.scene, beat.copied),
        lambda: challenge_check(wording.experiment(beat), names_solution=not beat.copied),
    )


def is_on_show(beat: Beat, scene: Scene) -> bool:
    return beat.retaken(scene.viewed(pause=beat.scene.view.pause)) == beat
