from dataclasses import dataclass
from functools import cache

import pytest

from ui.experiment.experiment import Experiment
from ui.lessons import LESSONS
from ui.lessons.placeholders import filled


@dataclass(frozen=True)
class Played:
    """A beat as the student meets it: its experiment, its words, and the choice that is marked right."""

    shown: Experiment
    text: str
    answer: str | None

    def __getattr__(self, name):
        return getattr(self.shown, name)


@pytest.fixture(scope="session")
def beat():
    """Plays a beat by its lesson's name and its number from 1, as in a link."""

    @cache
    def play(name, number):
        written = LESSONS[name].beats[number - 1]
        shown, question = Experiment(written.scene), written.question
        text, faults = filled(written.text, shown)
        assert not faults
        return Played(shown, text, question and question.choices[question.answer])

    return play
