"""The page carries on by itself after a cut, a forgotten session and a restart."""

import itertools
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.driver import until
from tests.harness import ROOT, server, server_of
from tests.relay import relay

TABLE = "hours,mark\n1,3\n2,5\n3,8\n4,8\n"
WATCH_FOR_A_COMPLAINT = """() => new MutationObserver(() => {
  window.complained ||= Boolean(document.querySelector("[data-testid=stDialog]"));
}).observe(document.body, { childList: true, subtree: true })"""
# The app, which also leaves a mark when a visitor's session has been freed.
MARKING = f"""
import runpy
import weakref
from pathlib import Path

import streamlit as st

runpy.run_path({str(ROOT / "app.py")!r})
weakref.finalize(st.session_state.visitor, Path("freed").touch)
"""


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


def step_size(visitor):
    return visitor.page.get_by_role("textbox", name="Step size, typed")


def type_step(visitor, text):
    step_size(visitor).fill(text)
    step_size(visitor).press("Enter")


@pytest.mark.parametrize("fast_reruns", ["false", "true"])
def test_a_lesson_goes_on_after_a_cut_that_outlasts_its_session(visitor, fast_reruns, tmp_path):
    shutil.copytree(ROOT / ".streamlit", tmp_path / ".streamlit")
    flags = "--server.disconnectedSessionTTL=1", f"--runner.fastReruns={fast_reruns}"
    with server_of(MARKING, tmp_path, *flags) as (url, _), relay(url) as line:
        page = visitor.go(line.url).upload("marks.csv", TABLE).page
        page.get_by_role("button", name="Lessons").click()
        page.get_by_role("button", name="The zigzag").click()
        expect(page.get_by_test_id("lesson")).to_contain_text("1 of")
        visitor.rest()
        page.evaluate(WATCH_FOR_A_COMPLAINT)
        line.cut()
        expect(page.get_by_test_id("offline")).to_contain_text("Offline")
        until((tmp_path / "freed").exists)
        page.wait_for_function("window.complained")  # Streamlit has given up waiting quietly.
        type_step(visitor, "0.01")
        line.mend()
        expect(page.get_by_test_id("offline")).to_be_hidden()
        page.wait_for_url("**/?lesson=zigzag*step_size=0.01*")
        visitor.rest().press("Next")
        expect(page.get_by_test_id("lesson")).to_contain_text("2 of")
        visitor.press("Leave the lesson")
        expect(visitor.stage).to_have_attribute("data-points", "4")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("marks.csv")


def test_an_upload_and_its_undo_outlive_a_restart(visitor):
    with server() as (url, _):
        page = (
            visitor.go(url).upload("marks.csv", TABLE).press("Descent").type("Step size, typed", "0.2").page
        )
    expect(page.get_by_test_id("offline")).to_contain_text("Offline")
    type_step(visitor, "0.3")
    with server(port=urlsplit(url).port):
        page.wait_for_url("**/?rows=*step_size=0.3*")
        expect(visitor.rest().stage).to_have_attribute("data-points", "4")
        expect(step_size(visitor.press("Undo"))).to_have_value("0.2")
        assert "polynomial" in visitor.model("Polynomial").page.url
        assert visitor.stage.get_attribute("data-points") == "4"


def test_only_another_scene_adds_to_the_history_and_quick_backs_end_at_the_right_address(visitor, address):
    with relay(address, round_trip=0.3) as line:
        page = visitor.go(line.url).page
        entries = page.evaluate("history.length")
        for step in ("0.01", "0.02", "0.03"):
            visitor.type("Step size, typed", step)
        first = page.url
        assert "step_size=0.03" in first and page.evaluate("history.length") == entries
        for example, query in (("Two goods", "fruit"), ("Palmer penguins", "penguins")):
            visitor.example(example).page.wait_for_url(f"**/?data={query}*")
        assert page.evaluate("history.length") == entries + 2
        page.evaluate("addEventListener('popstate', () => history.back(), { once: true }), history.back()")
        expect(visitor.stage).to_have_attribute("data-points", "6")
        assert visitor.rest().page.url == first

        visitor.go(f"{line.url}?embed=true&data=sine&v=1")
        entries = page.evaluate("history.length")
        visitor.type("Step size, typed", "0.01").page.wait_for_url("**/?embed=true&data=sine*step_size=0.01*")
        assert page.evaluate("history.length") == entries


def test_one_failed_fetch_of_plotly_is_not_kept(visitor, address):
    failures = itertools.cycle([{"status": 502}, {"status": 200, "body": "<p>Sign in to this network</p>"}])
    visitor.page.route("**/plotly.min.js*", lambda route: route.fulfill(**next(failures)))
    surface = visitor.go(f"{address}?view.relief=1&v=1").page.get_by_test_id("surface-view")
    expect(surface).to_contain_text("did not load")
    visitor.page.unroute("**/plotly.min.js*")
    visitor.type("Step size, typed", "0.01")
    expect(surface.locator(".gl-container canvas").first).to_be_attached()
