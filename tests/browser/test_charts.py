"""What plotly brings to a chart, beside the editing of points."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect

from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.points import Points
from ui.scene.scene import Scene

MARKERS = """(view) => [...view.querySelectorAll(".scatterlayer .trace")]
  .filter((trace) => trace.__data__[0].trace.customdata)
  .flatMap((trace) => [...trace.querySelectorAll(".point")])
  .map((point) => point.getBoundingClientRect())
  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""
FRAMES_ASKED = """async () => {
  const [ask, count] = [requestAnimationFrame, { asked: 0 }];
  for (let frame = 0; frame < 5; frame++) await new Promise(ask);
  window.requestAnimationFrame = (then) => (count.asked++, ask(then));
  for (let frame = 0; frame < 10; frame++) await new Promise(ask);
  window.requestAnimationFrame = ask;
  return count.asked;
}"""


def markers(visitor):
    return np.array(visitor.page.get_by_test_id("fit-view").evaluate(MARKERS))


def test_zoom_pan_autoscale_and_the_legend_add_no_point(show):
    visitor = show(FIRST_VISIT.viewed(mode="fit"))
    view, whole = visitor.page.get_by_test_id("fit-view"), visitor.ticks("fit-view")
    visitor.drag(visitor.pixel("fit-view", 1.5, 95), visitor.pixel("fit-view", 4.5, 30)).settle()
    box = visitor.frame("fit-view")
    assert visitor.pixel("fit-view", 1.5, 95) == pytest.approx((box["x"], box["y"]), abs=6)

    x, y = visitor.pixel("fit-view", 3, 80)
    view.locator(".modebar-btn[data-val=pan]").click()
    visitor.settle().drag((x, y), (x + 60, y + 20)).settle()
    assert visitor.pixel("fit-view", 3, 80) == pytest.approx((x + 60, y + 20), abs=3)
    view.locator(".modebar-btn[data-val=auto]").click()
    assert visitor.settle().ticks("fit-view") == whole

    for lines in (0, 1):
        view.locator(".legendtoggle").first.click()
        expect(view.locator(".scatterlayer .js-line")).to_have_count(lines)
    assert visitor.settle().stage.get_attribute("data-points") == "6"


def test_dates_and_names_read_as_they_were_given_in_any_time_zone(show):
    days, names = 19_723 + np.arange(5.0), ("day", "<b>$a$ %{x}</b>")
    points = Points.of(np.column_stack([days, [1, 2, 3.1, 4, 5]]), names, dates=[True])
    visitor = show(Scene(points).viewed(mode="fit"))
    assert visitor.page.evaluate("new Date(0).getTimezoneOffset()") == 8 * 60
    visitor.page.mouse.move(*markers(visitor)[1])
    expect(visitor.page.locator(".hovertext")).to_have_text(f"Row 2day: Jan 2, 2024{names[1]}: 2")
    expect(visitor.page.locator(".ytitle")).to_have_text(names[1])


def test_contours_stay_while_a_run_plays_which_costs_nothing_out_of_sight_or_once_ended(show):
    visitor = show(EXAMPLES["Landscape: Two hills"].viewed(pause=0))
    page = visitor.page
    with visitor.at_speed(index=0):
        visitor.press("One step forward").press("Play")
        assert page.locator(".contourlevel path").count() > 10
        assert page.evaluate(FRAMES_ASKED) > 0
        visitor.stage.evaluate("(stage) => { stage.style.marginTop = '200vh'; }")
        assert page.evaluate(FRAMES_ASKED) == 0
        visitor.stage.evaluate("(stage) => { stage.style.marginTop = ''; }")
        assert page.evaluate(FRAMES_ASKED) > 0
        assert visitor.to_end().page.evaluate(FRAMES_ASKED) == 0


def test_after_any_walk_every_point_is_inside_the_axes(show):
    visitor, choose = show(FIRST_VISIT.viewed(mode="fit")), random.Random(0)
    page = visitor.page

    def somewhere():
        box = visitor.frame("fit-view")
        return box["x"] + choose.uniform(0.1, 0.9) * box["width"], box["y"] + choose.uniform(0.1, 0.9) * box[
            "height"
        ]

    def another_table():
        rows = "".join(f"{choose.uniform(-90, 90)},{choose.uniform(-900, 900)}\n" for _ in range(5))
        visitor.upload(f"{choose.random()}.csv", f"x,y\n{rows}")

    def with_keys(keys):
        page.locator("[data-testid=fit-view] .fs-area").evaluate("(area) => document.activeElement.blur()")
        page.keyboard.press(keys)

    moves = {
        "add": lambda: page.mouse.click(*somewhere()),
        "drag": lambda: visitor.drag(choose.choice(markers(visitor)), somewhere()),
        "table": another_table,
        "undo": lambda: with_keys("Control+z"),
        "redo": lambda: with_keys("Control+Shift+z"),
    }
    walk = ["add", "table", "undo", "drag", "redo", "undo", "undo", *choose.choices(list(moves), k=10)]
    for at, name in enumerate(walk):
        moves[name]()
        box, places = visitor.settle().frame("fit-view"), markers(visitor)
        assert len(places) == int(visitor.stage.get_attribute("data-points"))
        if not page.get_by_role("button", name="Reset zoom").is_visible():
            shares = (places - [box["x"], box["y"]]) / [box["width"], box["height"]]
            assert np.abs(shares - 0.5).max() < 0.51, walk[: at + 1]
