"""What a class has to see is in sight, and reads as it should."""

from dataclasses import replace

import core
from tests.browser.test_lessons import in_sight
from tests.harness import DESKTOP, PHONE
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Runner, Scene

TOUCH = {"has_touch": True, "is_mobile": True}
OVERLAPS = """(buttons) => {
  const boxes = buttons.map((each) => each.getBoundingClientRect()).filter(({ width }) => width);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((one) => boxes.some((other) => one !== other && meet(one, other))).length;
}"""


def overlaps(visitor):
    bar = ".fs-transport :is(button, select, input), [data-testid=stHeader] button"
    return visitor.page.locator(bar).evaluate_all(OVERLAPS)


def test_on_a_laptop_and_a_projector(visit):
    lecturer = visit(replace(EXAMPLES["Bishop's noisy sine"], loss=core.Absolute()))
    page = lecturer.page
    assert in_sight(page.locator(".fs-tabs"), DESKTOP)

    lecturer.open(replace(FIRST_VISIT, runners=(Runner(core.Adam()),)).viewed(formulas=True))
    assert page.locator(".fs-formulas").get_by_text("√").bounding_box()["width"] > 4
    lecturer.press("Presenter mode").press("Controls")
    page.add_style_tag(content="[data-testid=stHeader] { display: none; }")
    assert overlaps(lecturer) == 0
    assert page.get_by_label("Step on show").bounding_box()["width"] > 80

    lecturer.open(Scene(kind="landscape", landscape="log(x) + y^2", start=(-1, 1)))
    assert page.get_by_test_id("surface-view").bounding_box()["width"] > 600


def test_on_a_small_phone(visit):
    small = PHONE | {"width": 360}
    student = visit(query="lesson=momentum", viewport=small, **TOUCH)
    page = student.page
    assert overlaps(student) == 0
    assert in_sight(page.get_by_role("button", name="2. Momentum"), small)

    student.open(replace(FIRST_VISIT, goal=10, title="Week 3", note="Find a better step. " * 8))
    assert in_sight(page.get_by_test_id("surface-view"), small)
    assert in_sight(page.locator(".fs-step input[type=range]"), small)
    student.press("Controls")
    above_the_drawer = {"height": page.locator(".fs-drawer").bounding_box()["y"] + 1}
    assert in_sight(page.get_by_test_id("surface-view"), above_the_drawer)

    # The second weight is the larger, and their names crowd each other.
    student.open(query="lesson=two-inputs&beat=3").to_end()
    labels = page.locator("[data-testid=weights-view] .textpoint text")
    labelled = {label.text_content(): label.bounding_box()["y"] for label in labels.all()}
    assert labelled["weight of x2"] < labelled["weight of x1"] < labelled["intercept"]
