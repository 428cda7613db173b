"""The static site starts, or says why; and what it shows meanwhile. Few of these wait for Python."""

import gzip
import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from core.samples import Sample
from tests import harness
from tests.stage import Page
from ui import links
from ui.lessons.lesson import Beat, Lesson
from ui.lessons.lesson_link import lesson_to_query
from ui.scene.points import Points
from ui.scene.scene import Scene

TYPED = "x=0_1_2_3&y=1731_3_4_8&x.name=hours&title=%3Cb%3EMine&v=2"
WASM = "**/pyodide.asm.wasm.bin"


def test_each_failure_gives_its_cause_and_a_retry_keeps_the_edits(visitor, site, folder):
    page, context, progress = visitor.page, visitor.context, visitor.page.get_by_test_id("progress")
    (wasm,) = (file.read_bytes() for file in folder.glob("runtime-*/pyodide.asm.wasm.bin"))
    # As long as the real one, and a sound archive, but of something else.
    other = gzip.compress(bytes(100))
    other = other[:3] + b"\x08" + other[4:10] + b"n" * (len(wasm) - len(other) - 1) + b"\0" + other[10:]
    failures = [
        ("**/worker.js", lambda route: route.abort(), "worker.js failed. Check the connection"),
        (WASM, lambda route: route.fulfill(status=403), "refused pyodide.asm.wasm.bin (HTTP 403)"),
        (WASM, lambda route: route.fulfill(body=wasm[:100_000]), "was cut short"),
        (WASM, lambda route: route.fulfill(body=other), "could not run its WebAssembly"),
        ("**/first.bin", lambda route: route.abort(), "first.bin failed"),
    ]
    for at, (pattern, answer, cause) in enumerate(failures):
        context.route(pattern, answer)
        if at:
            page.get_by_role("button", name="Try again").click()
        else:
            page.goto(site)
            page.get_by_role("combobox", name="Optimizer").select_option("BFGS")
        expect(progress).to_contain_text(cause)
        context.unroute(pattern)
    # A wrong type does no harm.
    context.route(WASM, lambda route: route.fulfill(body=wasm, content_type="text/plain"))
    page.get_by_role("button", name="Try again").click()
    page.wait_for_url(re.compile("#.*runner=bfgs"))
    expect(progress).to_be_hidden()


def test_a_browser_that_cannot_run_it_is_told_so(visitor, site):
    page = visitor.page
    page.add_init_script("delete window.WebAssembly; delete URL.canParse")
    page.goto(site)
    expect(page.get_by_test_id("progress")).to_contain_text("WebAssembly turned off")
    expect(page.get_by_role("alert").filter(has_text="Safari 17.2")).to_be_visible()
    page.route("**/stage.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("could not start")


def test_a_link_shows_its_title_and_its_points_while_it_waits(visitor, site):
    page = visitor.page
    visitor.context.route(WASM, lambda route: None)
    exact = Scene(Points.of(np.column_stack(Sample(count=60).points())), title="Exact")
    short = replace(exact, points=Points.of(np.round(exact.points.table, 2)), title="Short")
    lesson = Lesson("Sent", "", (Beat(short, "One."), Beat(exact, "Two.")))
    cases = {
        TYPED: "<b>Mine",
        urlencode(links.to_query(exact)): "Exact",
        urlencode(links.to_query(short)): "Short",
        urlencode(lesson_to_query(lesson) | {"beat": 2}): "Sent",
        "data=penguins&pick.x=3&pick.filter=2&pick.kept=1&title=Birds&v=2": "Birds",
        "lesson=week-3&beat=1": "Our week",
    }
    for link, title in cases.items():
        page.goto(f"{site}#{link}")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        if "week-3" not in link:
            dots = re.findall(
                r"M(\S+) (\S+?)h", page.get_by_test_id("preview").locator("path").get_attribute("d")
            )
            drawn, table = np.array(dots, float) * [1, -1], Page(link).session.scene.points.table
            shares = [(each - each.min(0)) / np.ptp(each, axis=0) for each in (drawn, table)]
            assert shares[0] == pytest.approx(shares[1], abs=1e-3)
        assert not page.locator("input:visible, select:visible, button:visible").count()
    page.goto(f"{site}#data=spirals&v=3")
    expect(page.get_by_test_id("preview")).to_have_text("north against east")
    paths = page.get_by_test_id("preview").locator("path").all()
    assert [path.get_attribute("d").count("M") for path in paths] == [200, 200]
    # All but the file that is held back has come, and what waits for it.
    expect(page.get_by_test_id("progress")).to_contain_text(
        re.compile(r"Loading Python… 1\.\d of [78]\.\d MB")
    )


def test_a_lesson_that_is_opened_while_it_waits_shows_its_own_settings(visitor, site):
    page = visitor.page
    visitor.context.route(WASM, lambda route: None)
    page.goto(site)
    expect(page.locator(".fs-drawer")).to_contain_text("Prices")
    expect(page.get_by_label("Step size, typed")).to_have_value(re.compile(r"\d"))
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Our week").click()
    expect(page.get_by_test_id("lesson")).to_contain_text("It takes 100 steps.")
    page.get_by_role("button", name="Controls").click()
    expect(page.locator(".fs-drawer")).to_contain_text("Two goods")


def test_the_first_screen_has_at_most_thirty_controls_and_fetches_no_gallery(visitor, site):
    page, asked = visitor.page, []
    visitor.context.route(WASM, lambda route: None)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site)
    expect(page.get_by_role("button", name="Help for Optimizer")).to_be_visible()
    controls = visitor.controls()
    assert {"Your data", "Lessons", "Examples"} <= set(controls)
    assert len(set(controls)) == len(controls) <= 30, controls
    assert not any("galleries/" in url for url in asked)
    page.get_by_role("button", name="Examples").click()
    expect(page.get_by_role("button", name="Prices", exact=True)).to_be_focused()


def test_an_embed_starts_python_only_in_sight_or_when_touched(visitor, site, folder):
    page, asking = visitor.page, []
    visitor.context.route("**/worker.js", lambda route: asking.append(route.request.frame.name))
    frames = "".join(
        f'<iframe name="{at}" src="week 3/?embed=true" height="500"></iframe><p style="height:200vh"></p>'
        for at in range(4)
    )
    (folder.parent / "course.html").write_text(f"<!doctype html>{frames}")
    with page.expect_request("**/worker.js"):
        page.goto(f"{site}../course.html")
    with page.expect_request("**/worker.js"):
        page.locator("[name='2']").scroll_into_view_if_needed()
    with page.expect_request("**/worker.js"):
        page.frame("3").locator("body").dispatch_event("pointerdown")
    page.frame("1").wait_for_selector(".fs-middle", state="attached")
    assert asking == ["0", "2", "3"]


def test_what_floats_stays_on_a_phones_screen_and_no_box_makes_it_zoom(new_visitor, site):
    page = (visitor := new_visitor(**harness.TOUCH)).page
    visitor.context.route(WASM, lambda route: None)
    page.goto(site)
    # As before Safari 18.4.
    page.add_style_tag(content=".fs-stage { contain: layout; min-height: 300vh; }")
    page.get_by_role("button", name="Controls").click()
    expect(page.get_by_role("combobox", name="Optimizer")).to_be_attached()
    page.get_by_test_id("notice").evaluate("(notice) => notice.append('A notice')")
    for floating in (".fs-drawer", ".fs-notice", ".fs-progress"):
        expect(page.locator(floating)).to_be_in_viewport(ratio=0.99)
    sizes = "(boxes) => boxes.map((box) => parseFloat(getComputedStyle(box).fontSize))"
    assert min(page.locator("input, select, textarea").evaluate_all(sizes)) >= 16
