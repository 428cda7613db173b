"""A teacher makes a lesson and a student takes it."""

from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import pytest

from tests.driver import in_sight
from tests.harness import DESKTOP, PHONE
from ui.lessons import LESSONS
from ui.lessons.lesson_link import lesson_to_query

WORDS = "<b>Bold</b> **not**, in "


def test_a_teacher_makes_a_lesson_and_a_student_takes_it(visit, show):
    teacher = visit(query="steps=7&v=2")
    page = teacher.page
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Make a lesson").click()
    page.get_by_label("Title of the lesson").fill("Seven steps")
    teacher.to_end().press("Add this scene")
    page.keyboard.type(WORDS)
    page.get_by_label("Quote the run").select_option("{steps}")
    page.keyboard.type(".")
    teacher.press("Add a prediction")
    for label, text in {"Question": "How many?", "Choice 1": "Six", "Choice 2": "Seven"}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Choice 2 is right").check()
    teacher.press("Add a challenge")
    assert all(in_sight(page.get_by_test_id(view), DESKTOP) for view in ("fit-view", "surface-view"))

    page.reload()
    page.get_by_test_id("lesson-editor").wait_for()
    assert page.get_by_label("Text of the beat").input_value() == WORDS + "{steps}."
    teacher.press("Send…")
    page.get_by_text("Link copied.").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.get_by_label("Link to the lesson").input_value()
    assert teacher.download("Lesson file").suggested_filename == "seven-steps.fitscape"

    student = show(query=urlsplit(link).query, reduced_motion="no-preference")
    assert student.page.get_by_text("From the sender").is_visible()
    assert student.step == 0
    assert "Bold" not in student.text("lesson")
    assert not student.page.get_by_text("Not yet").is_visible()
    assert f"Right. {WORDS}7 steps." in student.press("Seven").text("lesson")


def test_a_drag_leaves_the_focus_alone_and_reopening_asks_again(show):
    student = show(query="lesson=zigzag&beat=2").press("No, it still zigzags")
    page = student.page
    page.evaluate("addEventListener('focusin', ({target}) => window.focusTaken ||= target.name === 'next')")
    student.drag(student.pixel("surface-view", 30, 10), student.pixel("surface-view", 20, 25))
    assert page.get_by_role("button", name="Restore").is_visible()
    assert not page.evaluate("window.focusTaken")
    assert "Right." in student.press("Back").press("Next").text("lesson")
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="The zigzag").click()
    page.get_by_text("1 of 5").wait_for()
    assert "Predict:" in student.press("Next").text("lesson")


def test_the_fit_view_holds_back_its_answer_until_the_prediction(show):
    student = show(query="lesson=overfitting&beat=3")
    results = student.page.get_by_text("Test RMSE")
    curves = student.page.locator("[data-testid=fit-view] .scatterlayer .js-line")
    assert not results.is_visible() and not curves.count()
    student.page.keyboard.press("PageDown")
    results.wait_for()
    curves.first.wait_for(state="attached")


@pytest.mark.parametrize("name", ["least-squares", "step-size"])
def test_a_phone_shows_what_a_beat_speaks_of(show, name):
    student = show(query=f"lesson={name}", phone=True)
    parts = {"sliders": "input[type=range][aria-label*=Step][aria-label*=size]", "tab": ".fs-tabs"}
    for beat in LESSONS[name].beats:
        if beat.question:
            student.press(beat.question.choices[0])
        assert "lick" not in student.text("lesson")
        for part in beat.about:
            shown = student.page.locator(parts.get(part, f"[data-testid={part}-view]")).first
            assert in_sight(shown, PHONE), (beat.text, part)
        student.page.locator("[name=next]").click()
        student.settle()


def test_a_copy_can_be_edited_only_once_every_prediction_is_made(show):
    lesson = replace(LESSONS["zigzag"], beats=LESSONS["zigzag"].beats[1:3])
    student = show(query=urlencode(lesson_to_query(lesson))).press("Next")
    copy = student.page.get_by_role("button", name="Edit a copy")
    assert "2 of 2" in student.text("lesson") and not copy.is_visible()
    student.press("Back").press("No, it still zigzags").press("Next")
    assert copy.is_visible()
