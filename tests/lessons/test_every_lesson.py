"""What holds for all the lessons."""

import re
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from tests.harness import ROOT
from tests.stage import Page, scene_at, send
from ui import links
from ui.lessons import LESSONS
from ui.session.session import Session

BEATS = [(name, at + 1) for name, lesson in LESSONS.items() for at in range(len(lesson.beats))]
SOLUTIONS = {
    ("step-size", 5): ("runner.step_size", 0.018),
    ("zigzag", 4): ("start", [-4, 8]),
    ("momentum", 5): ("runner.step_size", 0.04),
    ("local-minima", 5): ("start", [0.5, 0]),
}


def test_the_names_that_links_use():
    assert list(LESSONS) == [
        "least-squares",
        "step-size",
        "zigzag",
        "scaling",
        "two-inputs",
        "stochastic",
        "momentum",
        "second-order",
        "error-bars",
        "bases",
        "overfitting",
        "regularization",
        "cures",
        "local-minima",
        "formula",
        "outliers",
        "classification",
        "networks",
        "depth",
    ]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_short_asks_and_ends_with_an_invitation(name, beat):
    lesson = LESSONS[name]
    assert 3 <= len(lesson.beats) <= 5
    assert len(lesson.title.split()) <= 3
    assert len(lesson.summary) <= 45
    questions = [each.question for each in lesson.beats if each.question]
    assert questions
    for question in questions:
        assert 2 <= len(set(question.choices)) == len(question.choices) <= 3
        assert 0 <= question.answer < len(question.choices)
    assert re.search(r"\b(Drag|Click|Try|Switch|Open|Raise)\b", beat(name, len(lesson.beats)).text)


def test_the_right_answer_moves_about():
    places = [each.question.answer for lesson in LESSONS.values() for each in lesson.beats if each.question]
    assert all(0 < places.count(place) <= len(places) / 2 for place in range(3))


@pytest.mark.parametrize(("name", "number"), BEATS)
def test_a_beat_is_shown_whole(name, number, beat):
    played, session = beat(name, number), Session()
    session.memo = played.memo.branch()  # It has the runs already.
    show = send(session, {"type": "address", "query": {"lesson": name, "beat": str(number)}})
    assert "fault" not in show
    assert played.scene.view.panel in ("none", show["details"]["open"])
    assert show["lesson"]["about"]
    assert all(run.plan.steps == played.scene.steps for run in played.runs), "A run was cut short."
    assert show["lesson"]["text"] == played.text
    assert len(played.text) <= 260
    assert 2 <= len(re.findall(r"[.?](?: |$)", played.text)) <= 3
    assert not re.search(r"\bnan\b|undefined|∞|[{}*_`]|  ", played.text)


@pytest.mark.parametrize(("name", "number"), BEATS)
def test_a_beat_survives_a_link(name, number):
    scene = LESSONS[name].beats[number - 1].scene
    assert scene_at(urlencode(links.to_query(scene))) == scene


@pytest.mark.parametrize(
    "place", [place for place in BEATS if LESSONS[place[0]].beats[place[1] - 1].scene.goal]
)
def test_a_challenge_starts_unsolved_and_can_be_solved_within_its_rule(place):
    page = Page("lesson={}&beat={}".format(*place))
    assert not page.show["challenge"]["solved"]
    assert page.set(*SOLUTIONS[place])["challenge"]["solved"]


def test_importing_the_lessons_fits_nothing():
    script = (
        "import core, core.descent\n"
        "core.Regression.__init__ = core.Model.__init__ = core.Landscape.__init__ = None\n"
        "import ui.lessons"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_the_manual_links_every_lesson_by_its_title():
    manual = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    rows = re.findall(r"^\| \[(.+?)\]\(http://127\.0\.0\.1:8501/\?lesson=([\w-]+)\)", manual, re.MULTILINE)
    assert rows == [(lesson.title, name) for name, lesson in LESSONS.items()]
