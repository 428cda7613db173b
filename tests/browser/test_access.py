import json

import pytest
from playwright.sync_api import expect

from tests.harness import DESKTOP, PHONE, ROOT, require
from ui.scene import edits
from ui.scene.examples import FIRST_VISIT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
RACE = edits.with_step_sizes(FIRST_VISIT, [0.001, 0.03, 0.04]).viewed(pause=9)


def serious_faults(visitor):
    options = {"resultTypes": ["violations"], "selectors": False}
    report = visitor.page.evaluate(
        f"axe.run('[data-testid=stage], .fs-brand, .fs-section', {json.dumps(options)})"
    )
    assert report["passes"]
    serious = [fault for fault in report["violations"] if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"][:150]) for fault in serious for node in fault["nodes"]]


@pytest.mark.parametrize(("colours", "viewport"), [("light", DESKTOP), ("dark", DESKTOP), ("light", PHONE)])
def test_axe_finds_no_serious_fault(visit, colours, viewport):
    require(AXE.exists(), "axe-core is missing: run `npm install`")
    visitor = visit(RACE, color_scheme=colours, viewport=viewport)
    visitor.page.add_script_tag(path=AXE)
    assert visitor.stage.get_attribute("data-theme") == colours
    assert serious_faults(visitor) == []
    for tab in visitor.page.locator(".fs-tabs button").all_text_contents():
        assert serious_faults(visitor.press(tab)) == [], tab
    visitor.press("Options for Fit")
    assert serious_faults(visitor) == []
    for dialog in ["Help and terms", "Share", "Your data", "Lessons", "Examples"]:
        assert serious_faults(visitor.press(dialog)) == [], dialog
        visitor.press("Close")
    assert serious_faults(visitor.show(query="lesson=step-size&beat=5")) == []
    assert serious_faults(visitor.press("Controls").rest()) == []
    assert serious_faults(visitor.press("Lessons")) == []


def test_presenter_mode_fills_the_screen_with_larger_type(show):
    visitor = show(RACE).press("Presenter mode").rest()
    assert visitor.stage.bounding_box() == {"x": 0, "y": 0, **DESKTOP}
    size = "(label) => Number.parseFloat(getComputedStyle(label).fontSize)"
    assert visitor.page.locator("[data-testid=fit-view] .xtitle").first.evaluate(size) > 17
    assert visitor.stage.evaluate("(stage) => stage.scrollHeight <= stage.clientHeight")
    visitor.page.keyboard.press("Escape")
    assert visitor.rest().stage.bounding_box()["x"] > 200


def test_the_charts_follow_a_change_of_theme(show):
    visitor = show(FIRST_VISIT.viewed(pause=3))
    visitor.page.emulate_media(color_scheme="dark")
    expect(visitor.page.locator("[data-testid=fit-view] .xtitle").first).to_have_css(
        "fill", "rgb(230, 235, 241)"
    )


def focused(visitor):
    return visitor.page.evaluate("document.activeElement.name || document.activeElement.ariaLabel")


def keys(visitor, *pressed):
    for key in pressed:
        visitor.page.keyboard.press(key)
        visitor.settle()
    return focused(visitor)


def test_the_first_lesson_is_two_tabs_away_and_the_focus_is_never_lost(visit):
    visitor = visit().rest()
    assert keys(visitor, "Tab", "Tab") == "Lessons"
    assert keys(visitor, "Enter") == "Least squares"
    assert keys(visitor, "Escape") == "Lessons"
    assert keys(visitor, "Enter", "Enter", "Tab") == "next"
    assert keys(visitor, "Enter") == "next" and "2 of 5" in visitor.text("lesson")
    assert keys(visitor, "Shift+Tab", "Enter", "Tab") == "next" and "1 of 5" in visitor.text("lesson")
    assert keys(visitor, "Tab", "Tab", "Enter", "Tab") == "Your data"


def test_the_keyboard_switches_a_legends_entry_off_and_on(show):
    visitor = show(FIRST_VISIT.viewed(pause=3))
    lines = visitor.page.locator("[data-testid=fit-view] .scatterlayer .js-line")
    drawn = lines.count()
    visitor.page.locator("[data-testid=fit-view] .fs-area").focus()
    keys(visitor, "Tab", "Tab", "Space")
    expect(visitor.page.get_by_role("checkbox", name="best fit")).not_to_be_checked()
    expect(lines).to_have_count(drawn - 1)
    keys(visitor, "Space")
    expect(lines).to_have_count(drawn)


def test_the_controls_take_the_focus_on_a_narrow_screen_and_give_it_back(show):
    visitor = show(phone=True).press("Controls")
    assert keys(visitor, "Tab") == "Close the controls"
    assert keys(visitor, "Escape") == "Controls"
    expect(visitor.page.locator(".fs-drawer")).to_be_hidden()
