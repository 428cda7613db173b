from dataclasses import replace

import pytest
from playwright.sync_api import expect

import core
from tests.harness import PHONE
from ui.scene.examples import FIRST_VISIT
from ui.scene.scene import Runner, Scene

RACE = replace(FIRST_VISIT, runners=(Runner(core.Momentum(0.01)), Runner(core.Newton())))


def test_the_status_tells_now_from_the_end_and_sliders_refit_as_they_move(show):
    visitor = show(RACE.viewed(pause=9, formulas=True))
    page = visitor.page
    expect(page.get_by_text("At step 9", exact=True)).to_be_visible()
    assert "Will converge" in visitor.text("verdict") and visitor.text("equation") != visitor.text("exact")
    assert "Converged" in visitor.to_end().text("verdict") and visitor.text("equation") == visitor.text(
        "exact"
    )
    assert page.get_by_test_id("formulas").locator("mfrac").first.bounding_box()["height"] > 25

    page.get_by_role("slider", name="Momentum β").scroll_into_view_if_needed()
    step, momentum = (
        page.get_by_role("slider", name=name).bounding_box() for name in ("Step size", "Momentum β")
    )
    assert momentum["x"] == step["x"] and 0 < momentum["y"] - step["y"] < 100
    before, y = visitor.text("verdict"), momentum["y"] + momentum["height"] / 2
    visitor.drag(*((momentum["x"] + share * momentum["width"], y) for share in (0.9, 0.5)), release=False)
    assert visitor.text("verdict") != before
    assert float(page.get_by_label("Momentum β, typed").input_value()) == pytest.approx(0.5, abs=0.03)
    page.mouse.up()
    assert visitor.settle().press("Undo").text("verdict") == before

    visitor.show(Scene(basis=core.Polynomial(7), steps=20))
    page.get_by_role("slider", name="Degree").press("ArrowRight")
    assert visitor.settle().text("exact").endswith("+ …")
    assert "…" not in visitor.press("all 9").text("exact")
    assert "…" in visitor.press("fewer").text("exact")


def test_ctrl_z_in_the_table_takes_back_the_cell_and_the_fit(show):
    visitor = show(FIRST_VISIT.viewed(panel="points"))
    fit, cells = visitor.text("exact"), visitor.cells()
    cell = visitor.page.get_by_label(f"{FIRST_VISIT.points.names[-1]}, row 2")
    cell.fill("500")
    cell.press("Enter")
    assert visitor.settle().text("exact") != fit
    visitor.page.keyboard.press("ControlOrMeta+z")
    assert (visitor.settle().text("exact"), visitor.cells()) == (fit, cells)


def test_a_presenter_needs_only_space_home_and_a_remote(visit):
    visitor = visit(query="lesson=step-size&beat=3").press("Presenter mode")
    page, lesson = visitor.page, visitor.page.get_by_test_id("lesson")
    expect(page.locator(".fs-winner")).to_be_visible()
    for last_pressed in ("Presenter mode", "Next"):
        page.get_by_role("button", name=last_pressed).focus()
        page.keyboard.press("Home")
        assert visitor.settle().step == 0
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
        assert visitor.settle().stage.bounding_box()["x"] == 0 and "3 of" in lesson.text_content()
    for key, words in [("PageUp", "Predict"), ("PageDown", "diverges"), ("PageDown", "3 of")]:
        page.keyboard.press(key)
        expect(lesson).to_contain_text(words)

    help_box = visitor.press("Help and terms").page.get_by_role("dialog").bounding_box()
    edge = help_box["x"] + help_box["width"] - 0.5
    visitor.drag((edge, help_box["y"] + 40), (edge, help_box["y"] + 200))
    expect(page.get_by_role("dialog")).to_be_visible()


def test_an_embed_fits_its_frame_with_the_control_that_it_needs(visit):
    visitor = visit(query="embed=true&lesson=step-size&beat=3", viewport={"width": 750, "height": 500})
    for beat in (3, 4, 5):
        visitor.show(query=f"embed=true&lesson=step-size&beat={beat}")
        assert visitor.stage.evaluate("(stage) => stage.scrollHeight <= stage.clientHeight")
        for part in [
            *visitor.page.locator(".fs-area").all(),
            visitor.page.get_by_role("slider", name="Step size"),
        ]:
            expect(part).to_be_in_viewport(ratio=0.99)
    assert not {"best", "limit", "Auto", "Race"} & set(
        visitor.page.locator(".fs-step-size").inner_text().split()
    )


def test_a_phone_says_tap_and_shows_the_winner(show):
    page = show(RACE, phone=True).page
    expect(page.get_by_text("Tap or drag to set the start.")).to_be_attached()
    box = page.get_by_text("fewest steps").bounding_box()
    assert box["x"] + box["width"] <= PHONE["width"]
    assert page.locator(".fs-stage [inputmode=decimal]").count() == 0
