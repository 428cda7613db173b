"""The lesson editor: a draft, and the beat of it that is being written."""

from itertools import combinations

from ui.lessons import LESSONS
from ui.lessons.lesson import LONGEST, MAX_CHOICES, MOST_PARTS, PARTS, Beat, Lesson
from ui.lessons.wording import Wording
from ui.scene.scene import Scene
from ui.show.challenge_check import challenge_check
from ui.show.figures.chart import Spec

_LABEL_LENGTH = 80
_SCENE = Scene.settings()


def editor_show(draft: Lesson, chosen: int, wording: Wording) -> Spec:
    return {
        "title": draft.title,
        "summary": draft.summary,
        "beats": [beat.text[:_LABEL_LENGTH] for beat in draft.beats],
        "beat": _beat_show(chosen, draft.beat(chosen), wording) if chosen >= 0 else None,
        "gallery": [(name, lesson.title) for name, lesson in LESSONS.items()],
        "parts": _part_choices(),
        "longest": LONGEST | {"sceneTitle": _SCENE["title"].high, "sceneNote": _SCENE["note"].high},
        "mostChoices": MAX_CHOICES,
    }


def _part_choices() -> list[tuple[str, str]]:
    sets = [parts for count in range(1, MOST_PARTS + 1) for parts in combinations(PARTS, count)]
    named = [(" ".join(parts), " and ".join(PARTS[part] for part in parts)) for parts in sets]
    return [("", "First on a phone…"), *((key, f"On a phone: {words}") for key, words in named)]


def _beat_show(at: int, beat: Beat, wording: Wording) -> Spec:
    scene, (text, faults) = beat.scene, wording.text(at, beat)
    descends = scene.view.mode == "descent"
    return {
        "at": at,
        "text": beat.text,
        "filled": text if text != beat.text else "",
        "faults": faults,
        "question": beat.question,
        "about": " ".join(part for part in PARTS if part in beat.about),
        "goal": scene.goal,
        "mayChange": scene.may_change,
        "changes": list((_SCENE["may_change"].choices or {}).items()) if descends else None,
        "check": wording.memo.get("check", scene, lambda: challenge_check(wording.experiment(beat))),
        "onShow": beat.retaken(wording.on_show.scene.viewed(pause=scene.view.pause)) == beat,
        "placeholders": wording.offers(beat),
    }
