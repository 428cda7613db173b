"""What a class has to see is in sight, and reads as it should."""

from dataclasses import replace

import core
from tests.driver import in_sight
from tests.harness import DESKTOP, PHONE, TOUCH
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Runner, Scene

OVERLAPS = """(buttons) => {
  const boxes = buttons.map((each) => each.getBoundingClientRect()).filter(({ width }) => width);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((one) => boxes.some((other) => one !== other && meet(one, other))).length;
}"""


def overlaps(visitor):
    bar = ".fs-transport :is(button, select, input), [data-testid=stHeader] button"
    return visitor.page.locator(bar).evaluate_all(OVERLAPS)


def test_on_a_laptop_and_a_projector(show):
    lecturer = show(replace(EXAMPLES["Bishop's noisy sine"], loss=core.Absolute()))
    page = lecturer.page
    assert in_sight(page.locator(".fs-tabs"), DESKTOP)

    lecturer.show(replace(FIRST_VISIT, runners=(Runner(core.Adam()),)).viewed(formulas=True))
    assert page.locator(".fs-formulas").get_by_text("√").bounding_box()["width"] > 4
    lecturer.press("Presenter mode").press("Controls")
    style = page.add_style_tag(content="[data-testid=stHeader] { display: none; }")
    assert overlaps(lecturer) == 0
    assert page.get_by_label("Step on show").bounding_box()["width"] > 80
    style.evaluate("(style) => style.remove()")

    lecturer.press("Controls").press("Presenter mode")
    lecturer.show(Scene(kind="landscape", landscape="log(x) + y^2", start=(-1, 1)))
    assert page.get_by_test_id("surface-view").bounding_box()["width"] > 600


def test_on_a_small_phone(visit):
    small = PHONE | {"width": 360}
    student = visit(query="lesson=momentum", **TOUCH | {"viewport": small})
    page = student.page
    assert overlaps(student) == 0
    assert in_sight(page.get_by_role("button", name="2. Momentum"), small)

    student.show(replace(FIRST_VISIT, goal=10, title="Week 3", note="Find a better step. " * 8))
    assert in_sight(page.get_by_test_id("surface-view"), small)
    assert in_sight(page.locator(".fs-step input[type=range]"), small)
    student.press("Controls")
    above_the_drawer = {"height": page.locator(".fs-drawer").bounding_box()["y"] + 1}
    assert in_sight(page.get_by_test_id("surface-view"), above_the_drawer)

    # The second weight is the larger, and their names crowd each other.
    student.press("Close the controls").show(query="lesson=two-inputs&beat=3").to_end()
    labels = page.locator("[data-testid=weights-view] .textpoint text")
    labelled = {label.text_content(): label.bounding_box()["y"] for label in labels.all()}
    assert labelled["weight of pears"] < labelled["weight of apples"] < labelled["intercept"]


BOXES = """(areas) => areas.map((area) => {
  const { x, y, width, height } = area.getBoundingClientRect();
  return [x, y - area.closest(".fs-stage").getBoundingClientRect().y, width, height].map(Math.round);
})"""
IN_SIGHT = "(all) => all.filter((each) => each.getBoundingClientRect().width > 0).length"


def boxes(visitor):
    return visitor.page.locator(".fs-views .fs-area").evaluate_all(BOXES)


def test_the_charts_keep_their_boxes_whatever_opens_wraps_or_is_dragged(show):
    visitor = show(FIRST_VISIT.viewed(pause=3))
    page, first = visitor.page, boxes(visitor)
    assert min(height for *_, height in first) >= 380
    for name in (
        "Formulas",
        "Explore",
        "Curvature",
        "By hand",
        "Points",
        "Outcome",
        "Options for Loss surface",
    ):
        assert boxes(visitor.press(name)) == first, name
    visitor.drag(visitor.pixel("fit-view", 2, 45), visitor.pixel("fit-view", 2, 90), release=False)
    assert boxes(visitor) == first
    page.mouse.up()
    assert boxes(visitor.settle().press("Race 5 sizes").press("On one surface")) == first
    assert boxes(visitor.show(Scene(basis=core.Polynomial(7), steps=20)).press("all 8")) == first
    assert boxes(visitor.press("fewer")) == first

    fitted = boxes(visitor.show(FIRST_VISIT.viewed(mode="fit")))
    long = Scene(basis=core.Polynomial(7), loss=core.Absolute(), ridge=0.1).viewed(mode="fit")
    assert boxes(visitor.show(long)) == fitted


def test_the_first_screen_has_13_controls_an_open_tab_and_the_formulas_a_click_away(show):
    visitor = show().to_end()
    page = visitor.page
    page.evaluate("document.activeElement.blur()")
    controls = ":is(.fs-switch, .fs-player, .fs-body) :is(button, input, select, summary):not(.modebar *)"
    assert page.locator(controls).evaluate_all(IN_SIGHT) <= 13
    assert page.locator(".fs-tabs [aria-expanded=true]").all_text_contents() == ["Outcome"]
    formulas = visitor.press("Formulas").page.get_by_test_id("formulas").filter(visible=True)
    assert formulas.locator("small").all_text_contents() == ["Model", "Loss", "Gradient", "Update rule"]
    assert in_sight(formulas, DESKTOP)


def test_five_step_sizes_play_side_by_side(show):
    visitor = show().press("Race 5 sizes").to_end()
    cells = visitor.page.locator(".fs-views [data-testid^=surface]")
    names = [title.split()[1] for title in cells.locator("h2").all_text_contents()]
    assert names == ["Crawl,", "Smooth,", "Zigzag,", "Edge,", "Diverge,"]
    rows = visitor.page.get_by_role("table", name="Scoreboard").locator("tbody tr").all_text_contents()
    assert [row.split()[1] for row in rows] == names
    assert "diverged" in rows[4] and "converged" in rows[2]
    frames = [frame.bounding_box() for frame in cells.locator(".nsewdrag").all()]
    assert len({(round(frame["width"]), round(frame["height"])) for frame in frames}) == 1
    at_the_end = [cell.locator(".scatterlayer").inner_html() for cell in cells.all()]
    visitor.press("Go to the start")
    assert not set(at_the_end) & {cell.locator(".scatterlayer").inner_html() for cell in cells.all()}
    assert visitor.press("End race").stage.get_attribute("data-runners") == "1"


def test_a_race_on_a_phone_upright_and_on_its_side(show):
    student = show(phone=True)
    page = student.page
    assert "hold it and then drag" in student.text("fit-view")
    assert page.get_by_label("Speed").evaluate("(box) => box.getBoundingClientRect().right <= innerWidth")
    student.press("Race 5 sizes")
    for name in ("End race", "On one surface", "Remove runner 5"):
        box = page.get_by_role("button", name=name).bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"] and box["height"] >= 30
    for width in (844, 667):
        page.set_viewport_size({"width": width, "height": 375})
        scrub = student.settle().page.get_by_label("Step on show")
        page.get_by_test_id("loss-view").scroll_into_view_if_needed()
        assert in_sight(scrub, {"height": 375}) and overlaps(student) == 0
        box = scrub.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert box["width"] > 110 and 140 <= student.settle().step <= 160
