"""What a lesson is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from ui.experiment.experiment import Experiment
from ui.scene.scene import Scene

Text = str | Callable[[Experiment], str]
"""Words, or a function that writes them with numbers from the beat's own run."""


@dataclass(frozen=True)
class Question:
    """The scene waits at its start until the student has made a prediction."""

    prompt: str
    choices: tuple[str, ...]
    answer: int


@dataclass(frozen=True)
class Beat:
    scene: Scene
    text: Text
    """Two or three sentences. After a question, they are the explanation."""
    question: Question | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    beats: tuple[Beat, ...]
