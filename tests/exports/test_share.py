import html
import re
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from core import Adam, GradientDescent, Newton
from core.losses import Logistic
from tests.stage import Page, chart, send
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.session.session import Session, Setup

SHARE = {"type": "share", "base": "http://127.0.0.1/"}
SLOW = replace(FIRST_VISIT, standardize=True, runners=(Runner(GradientDescent(0.01)),))
SEPARABLE = Scene(Points.of([[0, 0], [1, 0], [2, 1], [3, 1]]), loss=Logistic())


def opened(link):
    return Page(urlsplit(link).query)


def test_the_step_the_zoom_and_the_words_travel_in_a_link_and_in_a_file():
    page = Page()
    page.send(
        {"type": "set", "values": {"view.zoom": [1, 3, 0, 50], "title": "A & B", "note": "<i>Look</i>"}}
    )
    share = page.send(SHARE | {"pause": 8})["share"]
    page.send({"type": "download", "kind": "scene", "pause": 8})
    by_file = Page()
    by_file.upload("a-b.fitscape", page.saved["a-b.fitscape"])
    for student in opened(share["link"]), by_file:
        scene = student.session.scene
        assert (student.show["cue"], scene.view.zoom) == (8, (1, 3, 0, 50))
        assert (scene.title, scene.note) == ("A & B", "<i>Look</i>")
    assert page.session.scene.view.pause is None


def test_the_surfaces_zoom_travels_and_does_not_outlive_its_loss():
    def zoom(show):
        return chart(show, "surface")["zoom"]["ranges"]

    page = Page()
    page.set("view.surface_zoom", [-5, 5, 15, 25])
    page.set("runner.step_size", 0.01)
    assert zoom(opened(page.send(SHARE)["share"]["link"]).show) == [[-5, 5], [15, 25]]
    assert zoom(page.set("standardize", True)) is None


def test_a_published_site_gets_the_link_and_the_snippet():
    share = send(Session(setup=Setup(site="https://example.org/fit/")), SHARE)["share"]
    assert share["link"].startswith("https://example.org/fit/#")
    source = html.unescape(re.search('src="(.*?)"', share["snippet"])[1])
    assert source == share["link"].replace("#", "?embed=true#")


def test_an_uploaded_table_is_shared_without_its_rows_unless_they_are_asked_for():
    table, teacher = b"hours,wage\n1,1731\n2,1850\n3,2044\n4,2100\n", Page()
    teacher.upload("pay.csv", table)
    teacher.set("steps", 17)
    bare, full = (teacher.send(SHARE | {"rows": rows})["share"] for rows in (False, True))
    assert bare["withoutData"] and "holds my data (4 rows)" in bare["offer"]
    assert not any(secret in bare["link"] + bare["snippet"] for secret in ("wage", "1731", "points="))
    student = opened(bare["link"])
    assert student.show["points"] == 0
    assert student.upload("pay.csv", table)["points"] == 4 and student.session.scene.steps == 17
    assert not full["withoutData"] and "without my data" in full["offer"]
    assert opened(full["link"]).show["points"] == 4


@pytest.mark.parametrize("link", ["data=sine&title=Why%3F&v=2", "lesson=zigzag", "lesson=momentum&beat=3"])
@pytest.mark.parametrize("stuck", [".", ")", ").", "],", "%3E", "%E2%80%9D"])
def test_a_link_opens_with_the_end_of_a_sentence_stuck_to_it(link, stuck):
    clean, copied = Page(link), Page(link + stuck)
    assert not copied.show["notice"]
    assert (copied.session.now, copied.address) == (clean.session.now, clean.address)


def test_a_challenge_can_be_sent_as_a_file():
    teacher, student = Page(), Page("goal=9&may_change=start&v=2")
    teacher.session.open(replace(SLOW, goal=3))
    teacher.send({"type": "download", "kind": "scene"})
    (name,) = teacher.saved
    assert (
        "3 steps by changing only the step size"
        in student.upload(name, teacher.saved[name])["challenge"]["task"]
    )


def check(scene, **changes):
    return send(Session(replace(scene, **changes)), SHARE)["share"]["check"]


@pytest.mark.parametrize(
    ("scene", "goal", "may_change", "words"),
    [
        (FIRST_VISIT, 300, "step", "already solved"),
        (FIRST_VISIT, 300, "start", "already solved"),
        (FIRST_VISIT, 300, "runner", "already solved"),
        (FIRST_VISIT, 5, "step", "cannot be solved: the best step size that was tried takes"),
        (FIRST_VISIT, 5, "start", "cannot be solved: the best start that was tried takes"),
        (replace(FIRST_VISIT, runners=(Runner(GradientDescent(1)),)), 50, "start", "Every run diverges"),
        (replace(FIRST_VISIT, steps=0), 5, "runner", "Steps is 0"),
        (replace(FIRST_VISIT, start=(-10 / 21, 709 / 35)), 5, "step", "start is on the minimum"),
        (Scene(kind="landscape", runners=(Runner(Newton()),)), 1, "step", "has no step size"),
        (Scene(kind="landscape", start=(0, 0)), 1, "runner", "cannot be solved: the best optimizer"),
        (SEPARABLE, 5, "runner", "no minimum"),
        (Scene(FIRST_VISIT.points.cleared()), 5, "step", "there is no run"),
    ],
)
def test_the_maker_is_told_why_a_challenge_is_no_good(scene, goal, may_change, words):
    found = check(scene, goal=goal, may_change=may_change)
    assert found["tone"] == "bad" and words in found["text"]


@pytest.mark.parametrize(("scene", "goal"), [(SLOW, 1), (replace(SLOW, runners=(Runner(Adam(1e-3)),)), 250)])
def test_the_lesson_editor_names_a_step_size_that_solves_it_and_share_does_not(scene, goal):
    made = send(Session(replace(scene, goal=goal)), {"type": "edit_lesson"}, {"type": "add_beat", "id": 1})
    told = made["draft"]["beat"]["check"]["text"]
    size = re.search(r"It can be solved: a step size of (\S+) takes", told)[1]
    shared = check(scene, goal=goal)["text"]
    assert re.fullmatch(r"It can be solved: the best step size that was tried takes \d+ steps?\.", shared)
    session = Session(replace(scene, goal=goal))
    assert send(session, {"type": "typed", "field": "runner.step_size", "text": size})["challenge"]["solved"]


def test_starts_and_optimizers_are_tried_too():
    assert "takes 1 step" in check(FIRST_VISIT, goal=2, may_change="runner")["text"]
    hills = Scene(kind="landscape", runners=(Runner(Newton()),), start=(-0.3, -0.9))
    assert re.search(r"can be solved: \d+ of \d+ tries", check(hills, goal=4, may_change="start")["text"])
