from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.optimize import curve_fit

from ui.scene.data_sets import built_in
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.show.web_files import script, style_sheet

PENGUINS = Scene(built_in("penguins")).viewed(mode="fit")
AREA = "[data-testid=fit-view] .fs-area"
OVERFLOW = """() => [...document.querySelectorAll(".fs-views, .fs-details, .fs-panel")].map((part) =>
  Math.max(part.getBoundingClientRect().bottom - innerHeight, part.scrollHeight - part.clientHeight))"""


def overflow(visitor, tab):
    """How far the tab runs out of sight. The charts never do."""
    visitor.page.locator(".fs-tabs button", has_text=tab).click()
    views, details, scrolled = visitor.settle().page.evaluate(OVERFLOW)
    assert views <= 1, tab
    return max(details, scrolled)


def test_both_views_show_one_scene_and_its_tabs_are_in_sight(show):
    visitor = show()
    for view in ("Fit", "Descent"):
        for tab in visitor.press(view).page.locator(".fs-tabs button").all_text_contents():
            assert overflow(visitor, tab) <= 1, tab

    visitor.press("Fit").drag(
        visitor.pixel("fit-view", 3, 55), visitor.pixel("fit-view", 3, 90), release=False
    )
    moved = visitor.text("best-fit")
    visitor.page.mouse.up()
    slope = np.polyfit(range(6), [0, 17, 45, 90, 85, 99], 1)[0]
    assert float(moved.split()[4]) == pytest.approx(slope, abs=0.05)
    assert visitor.press("Descent").text("exact") == moved


def test_an_answer_never_stands_beside_another_question(show):
    visitor = show(Scene().viewed(mode="fit")).type("x =", "6.0")
    answer, box = visitor.page.get_by_text("y = 121.0667"), visitor.page.get_by_role("textbox", name="x =")
    expect(answer).to_be_visible()
    expect(answer).to_contain_text("extrapolation")
    visitor.page.keyboard.type("z")
    expect(answer).to_be_hidden()
    box.press("Enter")
    expect(visitor.settle().page.get_by_test_id("notice")).to_contain_text("6z")
    expect(answer).to_be_hidden()
    expect(box).to_have_value("6z")


def test_measured_points_are_named_but_locked_and_a_zoom_survives_a_reload(show):
    visitor = show(PENGUINS)
    before, place = visitor.text("best-fit"), visitor.pixel("fit-view", 221, 6300)
    visitor.page.mouse.move(*place)
    heaviest = PENGUINS.points.table[:, 1].argmax()
    expect(visitor.page.locator(".hovertext")).to_contain_text(f"Row {heaviest + 1}")
    visitor.page.mouse.click(*visitor.pixel("fit-view", 180, 6000))
    assert visitor.drag(place, visitor.pixel("fit-view", 180, 6000)).text("best-fit") == before

    whole, zoomed = visitor.ticks("fit-view"), visitor.press("Zoom in").rest().ticks("fit-view")
    visitor.page.reload()
    assert visitor.settle().ticks("fit-view") == zoomed != whole
    visitor.press("Reset zoom").page.get_by_test_id("fit-view").get_by_label("Edit points").check()
    visitor.settle().page.mouse.click(*visitor.pixel("fit-view", 180, 6000))
    expect(visitor.stage).to_have_attribute("data-points", str(len(PENGUINS.points) + 1))


def test_no_swipe_and_no_tap_that_closes_the_sidebar_edits(show):
    visitor = show(PENGUINS.viewed(editing=True), phone=True)
    before = visitor.text("best-fit")
    visitor.page.get_by_role("button", name="Controls").tap()
    expect(visitor.settle().page.locator(".fs-drawer")).to_be_in_viewport(ratio=0.99)
    visitor.page.get_by_role("button", name="Close the controls").tap()
    assert visitor.rest().text("best-fit") == before
    assert visitor.touch(visitor.pixel("fit-view", 195, 3800), [-20, -60]).text("best-fit") == before
    assert visitor.stage.evaluate("(stage) => stage.scrollWidth <= stage.clientWidth")


def test_a_swipe_from_one_of_few_points_scrolls_and_a_finger_that_rests_drags(show):
    visitor = show(Scene().viewed(mode="fit"), phone=True)
    before = visitor.text("best-fit")
    assert visitor.touch(visitor.pixel("fit-view", 3, 55), [25, 50], rest=0.03).text("best-fit") == before
    assert visitor.touch(visitor.pixel("fit-view", 3, 55), [25, 50], rest=0.2).text("best-fit") != before


def test_a_dose_response_is_pasted_suggested_read_and_mended(show):
    doses = np.array([0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000.0])
    responses = [1.2, 2.5, 4.9, 11, 27, 55, 80, 94, 97, 101]
    table = "".join(f"{dose}\t{response}\t3\n" for dose, response in zip(doses, responses, strict=True))
    visitor = show().paste(f"Dose\tResponse\tSD\n{table}")
    assert max(visitor.page.evaluate(OVERFLOW)) <= 1
    page = visitor.press("Dose-response").page
    page.get_by_label("Log x").check()
    row = visitor.rest().press("Results").page.get_by_role("row").filter(has_text="EC50").first
    best, _ = curve_fit(
        lambda x, a, b, c, h: a + (b - a) * x**h / (x**h + c**h), doses, responses, [0, 100, 90, 1]
    )
    assert float(row.get_by_role("cell").first.text_content()) == pytest.approx(best[2], abs=0.05)
    assert max(page.evaluate(OVERFLOW)) <= 1
    expect(page.get_by_text("Parameters: E0, EC50, Emax, hill")).to_be_visible()
    assert "The product b × x" in visitor.type("y =", "a*x^2 + bx + c").text("answer")
    expect(page.get_by_label("Edit points").locator("visible=true")).to_have_count(1)
    assert "EC50" in visitor.press("Undo").text("best-fit")


def test_a_chart_stays_under_the_pointer_while_a_card_above_it_goes(show):
    visitor = show(Scene(title="A caption").viewed(pause=0))
    box = visitor.page.locator(AREA).bounding_box()
    visitor.drag(visitor.pixel("fit-view", 3, 55), visitor.pixel("fit-view", 3, 95), release=False)
    visitor.page.get_by_test_id("caption").evaluate("(card) => card.replaceChildren()")
    expect(visitor.page.get_by_test_id("caption")).to_be_hidden()
    assert visitor.page.locator(AREA).bounding_box() == pytest.approx(box, abs=0.2)
    visitor.page.mouse.up()
    assert float(visitor.settle().press("Explore").press("Points").cells()[3][1]) == pytest.approx(95, abs=1)


def test_a_runners_pole_is_not_drawn_as_a_line(show):
    x = np.array([0, 1, 2, 4, 5, 6.0])
    scene = Scene(
        Points.of(np.column_stack([x, 1 / (x - 3)])), kind="model", model="1/(x-b)", standardize=False
    )
    visitor = show(replace(scene, start=(3.4567,)).viewed(pause=0))
    (left, top), (right, bottom) = visitor.pixel("fit-view", 3.2, 0.3), visitor.pixel("fit-view", 3.7, -0.3)
    red, _, blue = visitor.picture()[int(top) : int(bottom), int(left) : int(right)].T
    assert (red - blue).max() < 40
    x, y = map(round, visitor.pixel("fit-view", 5.4567, 0.5))
    red, _, blue = visitor.picture()[y, x]
    assert red - blue > 100


def test_a_dragged_point_or_start_follows_the_pointer_before_python_answers(show):
    visitor = show(FIRST_VISIT.viewed(pause=0))
    with visitor.unanswered() as page:
        # The start is a ring, so its ink lies a little to the side.
        for view, start, end, aside in [
            ("fit-view", (3, 55), (1, 90), 0),
            ("surface-view", (40, 0), (20, 25), 7),
        ]:
            x, y = map(round, visitor.pixel(view, *end))
            page.mouse.move(*visitor.pixel(view, *start))
            page.mouse.down()
            page.mouse.move(x, y, steps=3)
            page.evaluate("new Promise(requestAnimationFrame)")
            assert visitor.picture()[y, x + aside].max() < 110
            page.mouse.up()


def test_a_formula_in_doubt_is_settled_by_a_click_and_its_warning_stays_in_sight(show):
    visitor = show(query="x=1_2_3_4_5&y=2_4_8_16_32&kind=model&model=c*ab%5Ex&view.mode=fit&v=3")
    visitor.press("The product a × b")
    for tab in ("Check", "Results"):
        visitor.page.locator(".fs-tabs button", has_text=tab).click()
        expect(visitor.settle().page.get_by_test_id("warnings")).to_contain_text("cannot tell a and c apart")


WARNING_GOES = """() => {
  const stage = new (%s.Stage)(document.body, () => new Promise(() => {}), null);
  const heightWith = (warnings, dragging) => {
    stage.dragging = dragging;
    stage.present({ ...stage.show, take: 0, mode: "fit", warnings });
    return document.querySelector("[data-testid=warnings]").offsetHeight;
  };
  return [heightWith(["In doubt."], false), heightWith([], true), heightWith([], false)];
}"""


def test_a_warning_that_goes_during_a_drag_keeps_its_room_until_the_release(browser):
    page = browser.new_page()
    page.add_style_tag(content=style_sheet())
    before, during, after = page.evaluate(WARNING_GOES % script("stage/stage.js"))
    page.close()
    assert before == during > after == 0
