"""What a lesson is made of: checked, frozen data, whether it is built in or was made in the page."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from core import InputError
from ui.scene.scene import Scene

MAX_BEATS = 30
MAX_CHOICES = 5
LONGEST = {"title": 80, "summary": 160, "text": 800, "prompt": 300, "choice": 80}
"""The most characters in each kind of text."""

PARTS = {
    "fit": "the fit",
    "surface": "the surface",
    "loss": "the loss chart",
    "sliders": "the sliders",
    "tab": "the open tab",
}
"""What a beat may speak of. A narrow screen puts those parts right under its text."""
MOST_PARTS = 2


def _check_text(kind: str, text: object) -> None:
    if not isinstance(text, str) or len(text) > LONGEST[kind]:
        raise InputError(f"A lesson's {kind} must be text of at most {LONGEST[kind]} characters.")
    if any("\ud800" <= letter <= "\udfff" for letter in text):
        raise InputError(f"A lesson's {kind} holds half of a character. Type its last symbol again.")


@dataclass(frozen=True)
class Question:
    """The scene waits at its start until the student has made a prediction."""

    prompt: str
    choices: tuple[str, ...]
    answer: int | None
    """None until its author has marked one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "choices", tuple(self.choices))
        _check_text("prompt", self.prompt)
        if not 2 <= len(self.choices) <= MAX_CHOICES:
            raise InputError(f"A prediction has 2 to {MAX_CHOICES} choices.")
        for choice in self.choices:
            _check_text("choice", choice)
        if self.answer is not None and not (
            type(self.answer) is int and 0 <= self.answer < len(self.choices)
        ):
            raise InputError("A prediction's answer must be one of its choices.")


@dataclass(frozen=True)
class Beat:
    scene: Scene
    text: str = ""
    """Plain text with placeholders such as {steps}. After a question, it is the explanation."""
    question: Question | None = None
    about: tuple[str, ...] = ()
    """Keys of PARTS."""
    id: int = field(default=0, compare=False)
    """In a draft, what gestures call it, since beats may move before one arrives."""
    copied: bool = field(default=False, compare=False)
    """In a draft, whether it is another lesson's. A student can copy one, so its solution is not told."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "about", tuple(self.about))
        _check_text("text", self.text)
        # A beat has its own words, and so no caption.
        object.__setattr__(self, "scene", replace(self.scene.without_hidden_points(), title="", note=""))
        if len(self.about) > MOST_PARTS or not all(part in PARTS for part in self.about):
            raise InputError(f"A beat is about at most {MOST_PARTS} of these: {', '.join(PARTS)}.")

    @property
    def open_scene(self) -> Scene:
        """The scene without its challenge, so that the author may change anything."""
        return replace(self.scene, goal=None)

    def retaken(self, scene: Scene) -> "Beat":
        """With another scene. Its challenge stays, unless that scene brings its own."""
        if scene.goal is None:
            scene = replace(scene, goal=self.scene.goal, may_change=self.scene.may_change)
        return replace(self, scene=scene)

    @property
    def unfinished(self) -> str:
        """What its author has yet to write, if anything."""
        if self.scene.points.awaited:
            return "Its points are missing. Upload them, and use that scene."
        if self.question is None:
            return ""
        choices = [choice.strip() for choice in self.question.choices]
        if not self.question.prompt.strip():
            return "The prediction needs a question."
        if not all(choices):
            return "A choice is blank. Fill it in or remove it."
        if len(set(choices)) < len(choices):
            return "Two choices are the same."
        return "Mark the right choice." if self.question.answer is None else ""


@dataclass(frozen=True)
class Lesson:
    """A draft is a Lesson too, so it may have no beats yet."""

    title: str = ""
    summary: str = ""
    beats: tuple[Beat, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "beats", tuple(self.beats))
        _check_text("title", self.title)
        _check_text("summary", self.summary)
        if len(self.beats) > MAX_BEATS:
            raise InputError(f"A lesson has at most {MAX_BEATS} beats.")

    @property
    def uploaded(self) -> bool:
        """Whether it holds rows that are private."""
        return any(beat.scene.points.uploaded for beat in self.beats)

    @property
    def unfinished(self) -> str:
        """Why it is not ready for students, if it is not."""
        for number, beat in enumerate(self.beats, 1):
            if beat.unfinished:
                return f"Beat {number} is unfinished. {beat.unfinished}"
        return "" if self.beats else "It has no beats yet."

    def beat(self, at: int) -> Beat:
        if not 0 <= at < len(self.beats):
            raise InputError(f"There is no beat {at + 1}: this lesson has {len(self.beats)}.")
        return self.beats[at]

    def index(self, beat_id: int) -> int:
        for at, beat in enumerate(self.beats):
            if beat.id == beat_id:
                return at
        raise InputError("That beat is no longer in the lesson, so the edit was not made.")

    def with_ids(self, ids: Iterable[int], copied: Container[int]) -> "Lesson":
        """`copied` holds the places of the beats that came from another lesson."""
        beats = enumerate(zip(self.beats, ids, strict=False))
        return replace(self, beats=tuple(replace(beat, id=n, copied=at in copied) for at, (beat, n) in beats))

    def with_beat(self, at: int, beat: Beat) -> "Lesson":
        return self.without(at).inserted(at, beat)

    def inserted(self, at: int, beat: Beat) -> "Lesson":
        return replace(self, beats=(*self.beats[:at], beat, *self.beats[at:]))

    def without(self, at: int) -> "Lesson":
        self.beat(at)
        return replace(self, beats=(*self.beats[:at], *self.beats[at + 1 :]))


class Place(NamedTuple):
    """Where a visitor is in a lesson."""

    lesson: Lesson
    beat: int = 0
    name: str = ""
    """Its key in LESSONS. Empty for a lesson that somebody sent."""
    linked: bool = False
    """Whether it came in a link. Its uploaded rows are then in the address already, and stay there."""

    @property
    def written(self) -> Beat:
        return self.lesson.beat(self.beat)
