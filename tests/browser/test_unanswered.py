"""Edits that are made before Python has answered earlier ones, and what a closed tab leaves behind."""

import pytest

from ui.lessons.lesson import Beat, Lesson, Question
from ui.lessons.lesson_link import WHOLE, lesson_to_query
from ui.scene.scene import Scene

POINTS = "x=1_2_3_4_5&y=10_20_30_40_50&view.mode=fit&view.panel=points&v=3"
STORED = """async () => {
  const done = (request) => new Promise((give) => { request.onsuccess = () => give(request.result); });
  const texts = [];
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    for (const store of database.objectStoreNames)
      for (const bytes of await done(database.transaction(store).objectStore(store).getAll()))
        texts.push(new TextDecoder().decode(bytes));
    database.close();
  }
  return texts;
}"""
NAMES = "name,hours,mark\nAdaeze,1,3\nBjorn,2,5\nChen,3,8\nDmitri,4,8\n"


def test_edits_after_a_removal_land_on_their_own_rows(show):
    visitor = show(query=POINTS)
    with visitor.unanswered() as page:
        page.get_by_label("Remove row 1").dblclick()
        page.get_by_label("Remove row 3").click()
        page.get_by_label("y, row 4").fill("44")
        page.get_by_label("x, row 6").fill("6")
        page.get_by_label("y, row 6").fill("60")
        page.get_by_label("Fit row 5").click()
        start, end = visitor.pixel("fit-view", 2, 20), visitor.pixel("fit-view", 2, 35)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=3)
        page.mouse.up()
    first, *rest = visitor.cells()
    assert float(first[1]) == pytest.approx(35, abs=1) and rest == [["4", "44"], ["5", "50"], ["6", "60"]]
    assert visitor.text("conditions") == "Left out of the fit: row 3."
    visitor.page.get_by_label("Remove row 1").dblclick(delay=150)
    assert visitor.settle().cells() == rest


def test_typing_goes_to_the_beat_just_chosen_and_a_draft_is_not_closed_unasked(visit):
    teacher = visit()
    page = teacher.page
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Make a lesson").click()
    page.get_by_test_id("lesson-editor").wait_for()
    words = page.get_by_label("Text of the beat")
    with teacher.settle().unanswered():
        for text in ("One", "Two"):
            page.get_by_role("button", name="Add this scene").click()
            page.keyboard.type(text)
        page.get_by_role("button", name="Beat 1").click()
        words.press("End")
        page.keyboard.type(" more")
        page.get_by_role("button", name="Add a prediction").click()
        page.get_by_label("Add a choice").click()
        for label, text in {"Question": "?", "Choice 1": "a", "Choice 2": "b", "Choice 3": "c"}.items():
            page.get_by_label(label, exact=True).fill(text)
    marked = page.locator("[name='right answer']:checked")
    assert (words.input_value(), marked.count()) == ("One more", 0)
    page.get_by_label("Choice 2 is right").check()
    assert not teacher.press("Remove choice 2").page.locator("[name='right answer']:checked").count()
    page.get_by_label("Choice 2 is right").check()
    teacher.press("Beat 2")
    assert words.input_value() == "Two"

    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    asked.value.dismiss()
    teacher.press("Share").page.get_by_text("Link copied.").wait_for()
    assert WHOLE in page.evaluate("navigator.clipboard.readText()")


def test_a_beat_pauses_after_its_prediction(show):
    beat = Beat(Scene().viewed(pause=3), "Here.", Question("Where?", ("Near", "Far"), 0))
    student = show(
        query=f"{WHOLE}={lesson_to_query(Lesson(beats=(beat,)))[WHOLE]}", reduced_motion="no-preference"
    )
    assert (student.step, student.press("Near").step) == (0, 3)


@pytest.mark.parametrize("secure", [True, False])
def test_an_upload_outlives_a_reload_but_nothing_readable_outlives_its_tab(visit, secure):
    visitor = visit(script="" if secure else "delete Crypto.prototype.subtle")
    page = visitor.page
    visitor.rest().upload("marks.csv", NAMES)
    page.reload()
    page.wait_for_selector("[data-testid=stage][data-points='4']")
    other = visitor.context.new_page()
    other.goto(visitor.address + "_stcore/health")
    stored = other.evaluate(STORED)
    assert len(stored) == secure and not any("Bjorn" in text or "marks" in text for text in stored)
    assert "Bjorn" not in other.evaluate("JSON.stringify([localStorage, sessionStorage])")
