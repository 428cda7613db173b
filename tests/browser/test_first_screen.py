"""What a newcomer meets: the masthead, the course and the examples."""

from playwright.sync_api import expect

from tests.harness import TOUCH
from ui.lessons import LESSONS

WAYS_IN = ["Your data", "Lessons", "Examples"]


def test_the_first_screen_has_at_most_thirty_controls_and_is_still_under_reduced_motion(visit):
    visitor = visit(reduced_motion="reduce").rest()
    controls = visitor.controls()
    assert {*WAYS_IN, "Race another optimizer", "Step size, typed"} <= set(controls)
    assert len(set(controls)) == len(controls) <= 30, controls
    expect(visitor.page.get_by_role("heading", name="Fitscape")).to_have_count(1)
    expect(visitor.page.get_by_text("Fit a curve to data")).to_be_in_viewport()

    expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert visitor.text("equation") == "y = −0.47619 + 20.257 x"
    expect(visitor.page.get_by_text("Gradient descent starts from y = 40")).to_be_attached()


def test_a_phone_has_the_name_and_the_ways_in_first_and_one_panel_of_controls(visit):
    visitor = visit(**TOUCH).rest()
    page = visitor.page
    expect(page.get_by_role("heading", name="Fitscape")).to_be_in_viewport(ratio=1)
    assert set(WAYS_IN) <= set(visitor.controls())
    visitor.press("Controls").rest()
    expect(page.get_by_role("combobox", name="Optimizer")).to_have_count(1)
    expect(
        page.locator("[data-testid=stSidebar]:visible, [data-testid=stExpandSidebarButton]:visible")
    ).to_have_count(0)
    page.get_by_role("button", name="Help for Optimizer").tap()
    expect(page.get_by_role("tooltip")).to_contain_text("downhill")


def test_a_lesson_leads_to_the_next_and_stays_finished(visit):
    visitor = visit().press("Lessons").press("Least squares")
    page = visitor.page
    for _ in LESSONS["least-squares"].beats[1:]:
        visitor.press("Next")
    assert "Lesson 2Step size1 of" in visitor.press("Next: Step size").text("lesson")
    page.reload()
    visitor.settle().press("Lessons")
    expect(page.locator(".fs-choice:has(.fs-finished)")).to_have_attribute("name", "Least squares")
    expect(page.get_by_role("button", name="Step size", exact=True).last).to_be_focused()


def test_the_sidebar_steps_back_during_a_lesson_until_it_is_asked_for(show):
    visitor = show(query="lesson=zigzag")
    sidebar = visitor.page.get_by_test_id("stSidebar")
    expect(sidebar).to_be_hidden()
    assert "runner=adam" in visitor.press("Controls").choose("Optimizer", "Adam").page.url
    expect(visitor.page.locator(".fs-drawer")).to_be_hidden()
    visitor.press("Controls")
    expect(sidebar).to_be_hidden()
    visitor.press("Leave the lesson")
    expect(sidebar).to_be_visible()


def test_an_example_opens_as_pictured_and_a_presenter_can_reach_another(show):
    visitor = show().example("Enzyme kinetics")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    assert "Km" in visitor.text("answer")
    visitor.press("Presenter mode").press("Controls").example("Prices")
    expect(visitor.stage).to_have_attribute("data-mode", "descent")
    expect(visitor.page.get_by_test_id("fit-view")).to_contain_text("coffee beans bought")
