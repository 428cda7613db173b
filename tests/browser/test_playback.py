from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from tests.driver import until
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Runner

ORANGE, MAGENTA = (213, 94, 0), (255, 0, 255)
VIEWS = ["fit-view", "surface-view", "loss-view"]


def matching(picture, colour, slack=40):
    return np.abs(picture - colour).max(axis=-1) < slack


def shows(visitor, view, places, colour=ORANGE):
    """Whether the colour is within a pixel or two of each place."""
    found = matching(visitor.picture(), colour, 70)
    pixels = [map(round, visitor.pixel(view, *place)) for place in places]
    return all(found[y - 1 : y + 2, x - 1 : x + 2].any() for x, y in pixels)


def test_a_first_visit_plays_at_once_fits_the_screen_and_asks_no_other_host(new_visitor, address):
    visitor, hosts = new_visitor(address, reduced_motion="no-preference"), set()
    visitor.page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    visitor.open()
    visitor.page.wait_for_function("document.querySelector('[data-testid=stage]').dataset.step >= 3")
    box = visitor.stage.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 768
    for view in VIEWS:
        expect(visitor.page.get_by_test_id(view)).to_be_in_viewport(ratio=1)
    assert visitor.stage.get_attribute("data-points") == "6"
    assert visitor.text("exact") == "y = −0.47619 + 20.257 x"
    assert hosts - {""} == {urlsplit(address).netloc}


def test_the_transport_moves_one_clock_without_the_server(show):
    visitor = show(FIRST_VISIT.viewed(pause=5))
    run, axes = Experiment(FIRST_VISIT).run, [visitor.ticks(view) for view in VIEWS]
    visitor.context.set_offline(True)
    assert visitor.step == 5
    assert visitor.press("One step forward").step == 6
    assert visitor.text("loss").startswith(f"loss {run.losses[6]:.6g}")
    assert visitor.text("equation") == "y = {:.5g} + {:.5g} x".format(*run.path[6])
    assert visitor.press("One step back").press("One step back").step == 4
    assert visitor.to_end().step == run.steps
    assert visitor.press("Go to the start").step == 0
    with visitor.at_speed(label="4×"):
        visitor.press("Play")
        expect(visitor.stage).to_have_attribute("data-step", str(run.steps))
    assert [visitor.ticks(view) for view in VIEWS] == axes
    visitor.context.set_offline(False)


def test_the_path_and_the_curve_stay_aligned_through_resize_and_zoom(show):
    visitor = show(FIRST_VISIT.viewed(pause=12))
    path = Experiment(FIRST_VISIT).run.path
    curve = [(x, path[12] @ [1, x]) for x in (0.5, 2.6, 4.4)]
    assert shows(visitor, "surface-view", path[1:13]) and shows(visitor, "fit-view", curve)
    assert not shows(visitor, "surface-view", path[20:21]), "the path has grown only as far as the clock"

    visitor.page.set_viewport_size({"width": 1700, "height": 900})
    assert shows(visitor.rest(), "surface-view", path[1:13]) and shows(visitor, "fit-view", curve)

    before, unzoomed = visitor.ticks("surface-view"), visitor.page.url
    visitor.page.mouse.move(*visitor.pixel("surface-view", *path[10]))
    visitor.page.keyboard.down("Control")
    for _ in range(2):
        visitor.page.mouse.wheel(0, -100)
    visitor.page.keyboard.up("Control")
    visitor.page.wait_for_url(lambda url: url != unzoomed)
    assert visitor.rest().ticks("surface-view") != before
    assert shows(visitor, "surface-view", path[8:13])


def test_in_3d_the_runner_sits_where_plotly_puts_that_point_and_the_camera_stays(visit):
    scene = FIRST_VISIT.viewed(pause=0, relief=True)
    visitor, run = visit(scene), Experiment(scene).run
    view = visitor.page.get_by_test_id("surface-view")
    box = view.locator(".fs-area").bounding_box()
    inside = np.s_[
        int(box["y"]) : int(box["y"] + box["height"]), int(box["x"]) : int(box["x"] + box["width"])
    ]

    def centre(colour):
        return np.argwhere(matching(visitor.rest().picture()[inside], colour)).mean(axis=0)

    first = centre(ORANGE)
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.drag(middle, (middle[0] - 50, middle[1] + 20))
    until(lambda: (centre(ORANGE) == centre(ORANGE)).all())  # The camera glides to a stop.
    turned = centre(ORANGE)
    assert np.linalg.norm(turned - first) > 15

    visitor.type("Step size, typed", "0.02").press("Go to the start")
    assert centre(ORANGE) == pytest.approx(turned, abs=1.5)
    visitor.choose("Optimizer", "Newton's method").press("Go to the start")
    assert centre(ORANGE) == pytest.approx(turned, abs=1.5)

    probe = """(view, [x, y, z]) => {
      view.querySelector(".fs-overlay").style.opacity = 0;
      const plot = view.querySelector(".fs-plotly");
      const marker = { color: "#f0f", size: 4 };
      const dot = { type: "scatter3d", mode: "markers", x: [x], y: [y], z: [z], marker, showlegend: false };
      return Plotly.deleteTraces(plot, 0).then(() => Plotly.addTraces(plot, dot)).then(() => null);
    }"""
    view.evaluate(probe, [*run.path[0], run.losses[0]])
    assert centre(MAGENTA) == pytest.approx(turned, abs=2)


def test_a_diverging_run_keeps_its_axes_and_layers_and_is_marked_at_the_edge(show):
    scene = replace(FIRST_VISIT, runners=(Runner(core.GradientDescent(0.04)),)).viewed(pause=0)
    visitor = show(scene)
    axes = [visitor.ticks(view) for view in VIEWS]
    visitor.to_end()
    assert visitor.text("verdict") == "Diverged: step 0.04 is above this data's limit of 0.0338."
    assert [visitor.ticks(view) for view in VIEWS] == axes
    assert shows(visitor, "fit-view", scene.points.table, colour=(27, 36, 48))
    x, y = map(round, visitor.pixel("surface-view", -6, 24))
    assert matching(visitor.picture()[y - 9 : y + 9, x - 9 : x + 9], (180, 212, 236), 30).any(), (
        "the valley is shaded"
    )
    # The loss left through the top long before the last step, so only the mark can be in that corner.
    box = visitor.page.locator("[data-testid=loss-view] .nsewdrag").bounding_box()
    right, top = int(box["x"] + box["width"]), int(box["y"])
    assert matching(visitor.picture()[top : top + 30, right - 40 : right], ORANGE).sum() > 20
    assert "NaN" not in visitor.stage.text_content()


def test_the_sidebar_follows_a_cure_and_its_undo(show):
    visitor = show().press("Standardize x").rest()
    with visitor.unfolded("Standardize, loss and more"):
        expect(visitor.page.get_by_role("switch", name="Standardize")).to_be_checked()
        visitor.press("Undo").rest()
        expect(visitor.page.get_by_role("switch", name="Standardize")).not_to_be_checked()


def test_the_paused_step_is_written_out_and_its_batch_is_lit(show):
    scene = edits.with_optimizer(FIRST_VISIT, "sgd").viewed(pause=2)
    visitor = show(scene).press("Formulas").press("One step forward")
    expect(visitor.page.get_by_text("From step 3 to 4")).to_be_visible()
    expect(visitor.page.get_by_text("This batch, lit among the points: row")).to_be_visible()
    path = Experiment(scene).run.path
    assert "= [{:.4g}, {:.4g}]".format(*path[4]) in visitor.stage.text_content()
    visitor.page.get_by_label("Show the code").check()
    expect(visitor.page.locator(".fs-stage pre")).to_contain_text("w = w - eta * g")


@pytest.mark.parametrize("name", ["Two goods", "Mauna Loa CO₂", "A wave to tune", "Landscape: Two hills"])
def test_every_tab_of_an_example_draws(show, name):
    visitor = show(EXAMPLES[name])
    parts = visitor.press("Explore").page.locator(".fs-parts button").all_text_contents()
    for tab in [*parts, "Formulas"]:
        visitor.press(tab)
        expect(visitor.page.locator(".fs-panel > *").first).to_be_visible()
        assert not {"NaN", "undefined", "null"} & set(visitor.stage.inner_text().split())
