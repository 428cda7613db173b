import numpy as np
import pytest
from playwright.sync_api import expect

from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Scene

WITH_TABLE = FIRST_VISIT.viewed(panel="points", pause=0)
FIRST_CELL = f"{FIRST_VISIT.points.names[0]}, row 1"
PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def table(visitor):
    return np.array(visitor.cells(), dtype=float)


def exact_line(visitor):
    words = visitor.text("exact").replace("−", "-").split()
    return float(words[2]), float(words[3] + words[4])


def test_points_are_added_moved_and_removed_and_each_is_one_undo(show):
    visitor = show(WITH_TABLE)
    visitor.page.mouse.click(*visitor.pixel("fit-view", 1, 80))
    expect(visitor.stage).to_have_attribute("data-points", "7")
    assert table(visitor.settle())[-1] == pytest.approx([1, 80], rel=0.03)
    added = visitor.text("exact")

    axes = visitor.ticks("fit-view")
    visitor.drag(visitor.pixel("fit-view", 3, 55), visitor.pixel("fit-view", 4.5, 20), release=False)
    rows = table(visitor)
    assert rows[3] == pytest.approx([4.5, 20], rel=0.05), "the table follows before the point is let go"
    assert exact_line(visitor) == pytest.approx(np.polyfit(*rows.T, 1)[::-1], rel=1e-4)
    assert visitor.ticks("fit-view") == axes
    visitor.page.mouse.up()

    visitor.settle().page.mouse.dblclick(*visitor.pixel("fit-view", 0, 0))
    expect(visitor.stage).to_have_attribute("data-points", "6")
    assert np.array_equal(table(visitor.settle()), rows[1:])

    assert visitor.press("Undo").press("Undo").text("exact") == added
    assert np.array_equal(table(visitor.press("Undo")), FIRST_VISIT.points.table)
    assert visitor.press("Redo").text("exact") == added


def test_points_drawn_on_an_empty_chart_stay_where_they_were_put(show):
    visitor = show(WITH_TABLE)
    visitor.page.get_by_role("button", name="Clear all").dispatch_event("click")  # A press would scroll.
    visitor.rest()
    wanted = [(2, 2), (4, 5), (6, 4), (8, 8)]
    for place in [visitor.pixel("fit-view", *point) for point in wanted]:
        visitor.page.mouse.click(*place)
        visitor.rest()
    assert table(visitor) == pytest.approx(np.array(wanted), abs=0.3)


def test_clicks_faster_than_the_server_all_count(show):
    visitor = show(WITH_TABLE)
    for place in [visitor.pixel("fit-view", x, 100 - 5 * x) for x in (0, 0.6, 1.2, 1.8, 2.4)]:
        visitor.page.mouse.click(*place)
    expect(visitor.stage).to_have_attribute("data-points", "11")


def test_a_gesture_sent_before_the_sidebar_has_caught_up_undoes_nothing(show):
    visitor = show(FIRST_VISIT.viewed(pause=0))
    # Some of these clicks go out while the sidebar still shows the old values.
    visitor.page.get_by_role("button", name="Standardize x").evaluate(
        """async (cure) => {
          const stage = cure.closest("[data-testid=stage]");
          cure.click();
          for (let tries = 0; tries < 20; tries++) {
            await new Promise(requestAnimationFrame);
            stage.querySelector("[name='Race 5 sizes']").click();
          }
        }"""
    )
    with visitor.rest().unfolded("Standardize, loss and more") as page:
        expect(page.get_by_role("switch", name="Standardize")).to_be_checked()
    assert len(visitor.press("Explore").press("Points").cells()) == 6


def test_the_surface_sets_the_start(show):
    visitor = show(FIRST_VISIT.viewed(pause=0))
    visitor.page.mouse.click(*visitor.pixel("surface-view", 20, 25))
    words = visitor.settle().press("Go to the start").text("equation").split()
    assert (float(words[2]), float(words[4])) == pytest.approx((20, 25), abs=0.4)


def test_the_step_size_refits_while_it_is_dragged(show):
    visitor = show()
    box = visitor.page.get_by_role("slider", name="Step size").bounding_box()
    middle = box["y"] + box["height"] / 2
    visitor.drag((box["x"] + 0.8 * box["width"], middle), (box["x"] + box["width"], middle), release=False)
    assert visitor.text("verdict").startswith("Diverged")
    visitor.page.mouse.move(box["x"] + 0.1 * box["width"], middle)
    expect(visitor.page.get_by_test_id("verdict")).to_contain_text("Unfinished")
    visitor.page.mouse.up()
    assert visitor.settle().press("Undo").text("verdict").startswith("Converged")
    visitor.type("Step size, typed", "fast")
    assert "fast" in visitor.text("notice") and visitor.text("verdict").startswith("Converged")


def test_a_click_on_the_step_size_chart_sets_the_step(show):
    visitor = show(FIRST_VISIT.viewed(panel="sweep"))
    visitor.page.get_by_test_id("sweep-view").scroll_into_view_if_needed()
    across, up = visitor.ticks("sweep-view")
    visitor.page.mouse.click(dict(map(tuple, across))[0.001], up[0][1] - 3)
    assert float(visitor.settle().page.get_by_label("Step size, typed").input_value()) == pytest.approx(
        0.001, rel=0.03
    )


def test_quick_edits_in_the_table_both_stay(show):
    visitor = show(Scene(Points.of(np.array([[1, 2], [2, 4], [3, 6]]))).viewed(panel="points"))
    for label, text in [("y, row 1", "3"), ("y, row 3", "9")]:
        visitor.page.get_by_label(label).fill(text)
        visitor.page.keyboard.press("Enter")
    assert visitor.settle().text("exact") == "y = −0.66667 + 3 x"
    assert visitor.cells() == [["1", "3"], ["2", "4"], ["3", "9"]]


def test_rows_typed_one_after_another_into_an_empty_table(show):
    visitor = show(WITH_TABLE).press("Clear all")
    assert "no points" in visitor.text("fault")
    visitor.page.get_by_label(FIRST_CELL).click()
    for digit in "132537":
        visitor.page.keyboard.press(digit)
        visitor.page.keyboard.press("Tab")
    assert visitor.settle().text("exact") == "y = 1 + 2 x"


def test_a_paste_from_a_spreadsheet_and_bad_cells(show):
    visitor = show(WITH_TABLE).press("Clear all")
    visitor.page.get_by_label(FIRST_CELL).evaluate(PASTE, "t\tv\r\n1\t2\r\n2\t4\r\n5\tNA\r\n3\t6\r\n")
    assert visitor.settle().text("exact") == "v = 2 t"
    expect(visitor.page.get_by_text("Left out for a blank cell: row 3.")).to_be_visible()
    visitor.type("v, row 1", "two")
    assert "two" in visitor.text("notice")
    assert visitor.cells() == [["1", "2"], ["2", "4"], ["5", ""], ["3", "6"]]


def test_weights_by_hand_give_the_known_errors(show):
    visitor = show(EXAMPLES["Prices through the origin"]).press("Explore").press("By hand")
    for slope, error in [(19, 154), (20, 85), (21, 126)]:
        visitor.type("slope, typed", str(slope))
        expect(visitor.page.get_by_text(f"Squared error: {error}.")).to_be_visible()
        assert visitor.text("equation") == f"y = {slope} x"


def test_the_keyboard_plays_steps_and_edits(visit):
    visitor = visit(WITH_TABLE)  # A shared page would keep the point that was chosen last.
    keys = visitor.page.keyboard
    keys.press("ArrowRight")
    assert visitor.settle().step == 1
    keys.press("Space")
    expect(visitor.page.get_by_role("button", name="Pause")).to_be_visible()

    visitor.page.locator("[data-testid=fit-view] .fs-area").focus()
    for key in ["n", "Shift+ArrowUp", "a"]:
        keys.press(key)
    rows = table(visitor.settle())
    assert len(rows) == 7 and rows[1, 0] == 1 and rows[1, 1] > 25
    keys.press("Delete")
    expect(visitor.stage).to_have_attribute("data-points", "6")

    visitor.page.locator("[data-testid=surface-view] .fs-area").focus()
    keys.press("Shift+ArrowLeft")
    visitor.settle()
    keys.press("Home")
    assert 25 < float(visitor.settle().text("equation").split()[2]) < 39
    keys.press("Control+z")
    assert visitor.settle().press("Go to the start").text("equation") == "y = 40"


def test_on_a_phone_nothing_overflows_and_a_finger_edits(show):
    visitor = show(FIRST_VISIT.viewed(pause=0), phone=True)
    assert visitor.stage.evaluate(
        "(stage) => stage.scrollWidth <= stage.clientWidth && stage.clientWidth > 360"
    )
    for view in ["fit-view", "surface-view"]:
        expect(visitor.page.get_by_test_id(view)).to_be_in_viewport(ratio=1)
    visitor.page.touchscreen.tap(*visitor.pixel("fit-view", 1, 80))
    expect(visitor.stage).to_have_attribute("data-points", "7")

    before = visitor.settle().text("exact")
    assert visitor.touch(visitor.pixel("fit-view", 3, 55), [20, 45], rest=0.15).text("exact") != before
    assert visitor.stage.get_attribute("data-points") == "7"


def test_a_drag_ends_when_its_chart_goes(show):
    visitor = show(WITH_TABLE)
    x, y = visitor.pixel("fit-view", *FIRST_VISIT.points.table[2])
    visitor.drag((x, y), (x, y - 20), release=False).show(Scene(kind="landscape"))
    expect(visitor.page.get_by_test_id("fit-view")).to_have_count(0)
    visitor.page.mouse.up()
    # During a drag, the account of the run keeps a fixed height.
    assert visitor.settle().page.locator(".fs-status").evaluate("(status) => status.style.height") == ""
