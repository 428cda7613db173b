import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from core import GradientDescent
from tests import harness
from tests.csv_files import csv_of
from ui.lessons import LESSONS
from ui.scene import edits
from ui.scene.examples import FIRST_VISIT
from ui.scene.scene import Runner

RACE = edits.with_another_runner(FIRST_VISIT).viewed(pause=7)
SECRET = "wage,spend\n1731,25\n2042,45\n3097,65\n"


def copied(visitor, what="Link"):
    expect(visitor.page.get_by_text(f"{what} copied.")).to_be_visible()
    return visitor.settle().page.evaluate("navigator.clipboard.readText()")


def test_the_address_follows_a_drag(show):
    visitor = show(reduced_motion="no-preference")
    first = visitor.text("exact")
    visitor.drag(visitor.pixel("fit-view", 3, 55), visitor.pixel("fit-view", 2.5, 90)).rest()
    dragged, address = visitor.text("exact"), visitor.page.url
    assert dragged != first
    assert visitor.show().text("exact") == first
    assert visitor.show(query=urlsplit(address).query).text("exact") == dragged


def test_the_clipboard_holds_what_the_dialog_says(show, visit):
    visitor = show(RACE).press("One step forward").press("Share")
    page = visitor.page
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()
    expect(page.get_by_label("Open paused at step 8")).to_be_checked()
    student = visit(url=copied(visitor), reduced_motion="no-preference")
    assert (student.step, student.text("equation")) == (8, visitor.text("equation"))

    page.get_by_role("textbox", name="Title").fill("Mine")
    expect(page.get_by_text("Link copied.")).to_have_count(0)
    visitor.press("Copy snippet")
    assert re.match("<iframe.*title=Mine", copied(visitor, "Snippet"))

    for goal, close in (
        ("41", lambda: visitor.press("Close")),
        ("42", lambda: page.keyboard.press("Escape")),
    ):
        visitor.press("Copy link").page.get_by_role("textbox", name="Steps allowed").fill(goal)
        close()
        expect(page.locator(".fs-copied")).to_have_text("Link copied.")
        assert f"goal={goal}" in page.evaluate("navigator.clipboard.readText()")
        visitor.settle().press("Share")


def test_copying_works_without_the_clipboard_api_as_over_plain_http(show):
    visitor = show()
    visitor.page.evaluate("void Object.defineProperty(navigator, 'clipboard', { configurable: true })")
    visitor.press("Share").press("Copy snippet")
    expect(visitor.page.get_by_text("Snippet copied.")).to_be_visible()
    visitor.page.evaluate("delete navigator.clipboard")
    assert copied(visitor, "Snippet") == visitor.page.get_by_label("Snippet").input_value()


def test_the_embed_snippet_shows_only_the_stage_and_links_are_right_under_a_base_path(new_visitor):
    with harness.server("--server.baseUrlPath=class/fit") as (root, _):
        visitor = new_visitor(root + "class/fit/").open(RACE).press("Share")
        assert urlsplit(copied(visitor)).path == "/class/fit/"
        snippet = visitor.page.get_by_label("Snippet").input_value()
        visitor.page.goto(root + "class/fit/_stcore/health")
        visitor.page.evaluate("(snippet) => { document.body.innerHTML = snippet; }", snippet)
        frame = visitor.page.frame_locator("iframe")
        expect(frame.get_by_test_id("stage")).to_have_attribute("data-points", "6")
        expect(frame.get_by_test_id("stSidebar")).to_have_count(0)


def test_uploaded_rows_enter_a_link_only_on_request(show, visit):
    visitor = show().upload("pay.csv", SECRET)
    assert "wage" not in visitor.page.url and "1731" not in visitor.page.url
    stranger = visit(url=visitor.page.url)
    assert "does not hold its points" in stranger.text("fault")
    assert stranger.stage.get_attribute("data-points") == "0"

    visitor.press("Share")
    expect(visitor.page.get_by_text("Link copied, without your data.")).to_be_visible()
    assert "?rows=" in visitor.page.get_by_role("textbox", name="Link").input_value()
    visitor.press("Copy a link that holds my data (3 rows)")
    stranger.show(query=urlsplit(copied(visitor)).query)
    assert stranger.text("best-fit") == visitor.text("best-fit") != ""
    assert "wage" not in visitor.page.url


def test_too_many_points_for_a_link_travel_in_a_scene_file(show, visit):
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    visitor = show().upload("many.csv", csv_of("xy", x, 2 * x + noise)).press("Share")
    expect(visitor.page.get_by_text("Send the scene file instead")).to_be_visible()
    file = visitor.download("Scene file")
    student = visit().upload(file.suggested_filename, file.path().read_bytes())
    assert student.stage.get_attribute("data-points") == "3000"
    assert student.text("best-fit") == visitor.text("best-fit") != ""


def test_a_broken_link_gets_a_message_and_a_working_page(visit):
    visitor = visit(query="steps=-4&v=1")
    assert "Steps" in visitor.text("notice")
    assert visitor.press("Race 5 sizes").text("notice") == ""


def test_a_challenge_travels_in_a_link_and_is_judged(show, visit):
    slow = replace(FIRST_VISIT, standardize=True, runners=(Runner(GradientDescent(0.01)),))
    teacher = show(slow).press("Share").type("Steps allowed", "3")
    expect(
        teacher.page.get_by_text("It can be solved: the best step size that was tried takes 1 step.")
    ).to_be_visible()
    student = visit(url=copied(teacher))
    assert "in 3 steps by changing only the step size" in student.text("challenge")
    assert "Not yet" in student.text("challenge")
    assert "Solved in 1 step" in student.type("Step size, typed", str(1 / 6)).text("challenge")
    student.choose("Optimizer", "Newton's method")
    assert student.text("challenge") == "" and "challenge is over" in student.text("notice")


def test_a_lesson_asks_plays_explains_and_gives_the_points_back(show):
    visitor = show(reduced_motion="no-preference").upload("pay.csv", SECRET)
    own, name, lesson = visitor.text("best-fit"), "zigzag", LESSONS["zigzag"]
    visitor.page.get_by_role("button", name="Lessons").click()
    visitor.press(lesson.title)
    expect(visitor.page.get_by_test_id("lesson")).to_contain_text(f"1 of {len(lesson.beats)}")
    assert visitor.rest().page.url.endswith(f"?lesson={name}")
    beat = next(at for at, beat in enumerate(lesson.beats) if beat.question)
    for _ in range(beat):
        visitor.press("Next")
    question = lesson.beats[beat].question
    assert visitor.rest().step == 0
    expect(visitor.page.get_by_test_id("verdict")).to_be_hidden()
    visitor.press(question.choices[question.answer])
    expect(visitor.page.get_by_test_id("lesson")).to_contain_text("Right.")
    expect(visitor.stage).not_to_have_attribute("data-step", "0")

    visitor.page.reload()
    visitor.rest().press("Leave the lesson")
    assert visitor.stage.get_attribute("data-points") == "3" and visitor.text("best-fit") == own
