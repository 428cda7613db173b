"""The static site, built and then served as plain files under a path."""

import io
import shutil
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import core
from tests import harness
from tests.browser.test_your_data import from_a_csv_to_km
from tests.driver import Visitor, until
from tests.firefox import STAGE
from tests.stage import Page
from ui import links
from ui.lessons import LESSONS
from ui.scene.examples import EXAMPLES, FIRST_VISIT
from ui.scene.scene import Runner, Scene

LINKS = [
    "data=two-goods&steps=40&runner=sgd&runner2=momentum&runner3=adam&runner4=bfgs&runner5=annealing&v=1",
    "data=sample&sample.shape=fast-wave&kind=model&box=-1_3_0_4&start=0.3_1.6&v=1",
    "data=co2&basis=polynomial&basis.degree=3&lasso=0.01&test=0.3&runner=nesterov&v=2",
    "data=penguins&loss=huber&pick.group=2&grouping=offset&v=2",
    "data=sample&sample.shape=growth&kind=model&model=A*exp(k*x)%2BC&runner=lm&v=2",
    "kind=landscape&runner=gd&runner2=newton&v=1",
    "lesson=momentum&beat=3",
]


def path_of(data):
    return pd.read_csv(io.BytesIO(data))


def exported(visitor, name):
    if not visitor.page.get_by_role("dialog").is_visible():
        visitor.press("Export")
    data = visitor.download(name).path().read_bytes()
    visitor.page.keyboard.press("Escape")
    return data


def test_it_plays_before_python_has_come_and_keeps_the_edits_made_meanwhile(newcomer, site):
    visitor, page, held = newcomer, newcomer.page, []
    visitor.context.route("**/first.bin", lambda route: held.append(route))
    page.emulate_media(reduced_motion="no-preference")
    page.goto(site)
    page.wait_for_function(f"{STAGE}?.dataset.step >= 2")
    page.emulate_media(reduced_motion="reduce")
    expect(page.get_by_test_id("progress")).to_contain_text("Loading Python")
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Our week").click()
    expect(page.get_by_test_id("lesson")).to_contain_text("It takes 100 steps.")
    page.get_by_role("button", name="Controls").click()
    page.get_by_role("combobox", name="Optimizer").select_option("BFGS")
    until(lambda: page.title() and held)  # Playwright hands over a route only during a call.
    held[0].continue_()
    page.wait_for_url("**/#lesson=week-3*runner=bfgs*")
    expect(visitor.settle().page.get_by_test_id("verdict")).to_contain_text("minimum")
    expect(page.get_by_test_id("progress")).to_be_hidden()

    # One start of Python serves the rest, since each takes seconds.
    for link in LINKS:
        visitor.ask_for(query=link)
        served = Page(link)
        served.send({"type": "download", "kind": "path"})
        ours, theirs = path_of(exported(visitor.settle(), "Path (CSV)")), path_of(*served.saved.values())
        # Rounding differs between the two, which can move the step at which a run is judged to arrive.
        assert len(ours) == pytest.approx(len(theirs), abs=2 * int(ours["runner"].max())), link
        both = ours.merge(theirs, on=["runner", "step"])
        for name in ours.select_dtypes(float).columns.drop("cost", errors="ignore"):
            scale = np.abs(theirs[name]).max()
            assert both[f"{name}_x"].to_numpy() == pytest.approx(
                both[f"{name}_y"].to_numpy(), abs=1e-6 * scale
            ), link

    visitor.press("Leave the lesson").press("Your data")
    page.get_by_role("textbox", name="paste cells").fill("hours\tmark\n1\t3\n2\t5\n3\t7\n4\t9")
    expect(visitor.press("Use this table").stage).to_have_attribute("data-points", "4")
    assert "hours" not in page.url
    assert b"hours" in exported(visitor.press("Descent"), "numpy script")
    visitor.choose_file("t.csv", b"x,y\n1,2\n")
    expect(visitor.stage).to_have_attribute("data-points", "1")
    scene = links.scene_to_file(replace(EXAMPLES["Two goods"], steps=12))
    visitor.choose_file("s.fitscape", scene)
    page.wait_for_url("**steps=12*")
    assert len(exported(visitor, "Offline page (HTML)")) > 4_000_000  # Its 3D chart needs plotly.


def test_a_csv_gives_km_with_its_interval(started):
    from_a_csv_to_km(started.show())


def test_long_work_gives_way_to_the_next_edit(started):
    visitor = started
    slow = Scene(basis=core.Legendre(30), runners=(Runner(core.Adam(1e-9), batch=2),), steps=20_000)
    page = visitor.settle().page
    # The page itself chooses another scene at the first sign of work, which a test could be too late for.
    visitor.stage.evaluate(
        """(stage) => {
          window.panels = new Set();
          new MutationObserver(() => panels.add(stage.dataset.panel)).observe(stage, { attributes: true });
          const progress = stage.querySelector("[data-testid=progress]");
          new MutationObserver((_, watch) => {
            if (progress.hidden) return;
            watch.disconnect();
            stage.querySelector("[name='Palmer penguins']").click();
          }).observe(progress, { attributes: true });
        }"""
    )
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("button", name="Palmer penguins").wait_for()
    visitor.ask_for(slow.viewed(panel="sweep"))
    expect(visitor.stage).to_have_attribute("data-points", "342")
    assert "sweep" not in page.evaluate("[...window.panels]")


def test_a_later_visit_works_offline_and_a_new_build_replaces_the_old(browser, folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    caches = "caches.keys()"
    with harness.static_server(tmp_path) as url:
        visitor = Visitor(browser, url, reduced_motion="reduce")
        visitor.page.set_default_timeout(120_000)
        page = visitor.open(replace(FIRST_VISIT, steps=11)).page
        page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'")
        (old,) = page.evaluate(caches)
    with visitor.context:
        visitor.open(query="data=penguins&view.relief=1&v=2")
        expect(visitor.stage).to_have_attribute("data-points", "342")
        expect(page.locator(".gl-container canvas").first).to_be_attached()
        assert harness.build_site(tmp_path).returncode == 0
        with harness.static_server(tmp_path, urlsplit(url).port):
            visitor.open().page.get_by_role("button", name="Lessons").click()
            expect(page.get_by_role("button", name=LESSONS["zigzag"].title)).to_be_visible()
            expect(page.get_by_role("button", name="Our week")).to_have_count(0)
            until(lambda: old not in page.evaluate(caches))
            assert len(page.evaluate(caches)) == 1


def test_it_carries_its_licences_and_will_not_overwrite_other_files(folder, tmp_path):
    (licences,) = folder.glob("runtime-*/licences")
    assert {
        "NOTICE.txt",
        "MPL-2.0.txt",
        "OFL-1.1.txt",
        "Python-2.0.1.txt",
        "numpy",
        "segno",
        "python_calamine",
        "plotly",
    } == {path.name for path in licences.iterdir()}
    (tmp_path / "thesis.txt").write_text("mine")
    assert "left alone" in harness.build_site(tmp_path).stderr and (tmp_path / "thesis.txt").exists()


def test_a_lesson_made_on_the_site_survives_a_reload_and_opens_from_its_link_and_file(visitor):
    page = visitor.open().page
    page.get_by_role("button", name="Lessons").click()
    visitor.press("Make a lesson").press("Add this scene")
    page.get_by_label("Text of the beat").fill("It takes {steps}.")
    expect(page.get_by_text("Students read: It takes 247 steps.")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Text of the beat")).to_have_value("It takes {steps}.")
    visitor.press("Send…")
    link, file = page.get_by_label("Link to the lesson").input_value(), visitor.download("Lesson file")
    assert "It takes 247 steps." in visitor.go(link).text("lesson")
    visitor.press("Leave the lesson")
    visitor.choose_file("a.fitscape", file.path().read_bytes())
    expect(page.get_by_test_id("lesson")).to_contain_text("It takes 247 steps.")
