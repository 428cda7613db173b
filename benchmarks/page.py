"""The page in Chromium, served and static, beside the least that such a page could take (floors/)."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import core
from benchmarks.results import Result, playback, within
from benchmarks.watching import FRAME_RATE, MOVING_IN_3D, SWEEP, answer_time, first_picture
from core.samples import Sample
from tests import harness
from tests.driver import Visitor
from tests.relay import relay
from ui.scene.examples import FIRST_VISIT
from ui.scene.points import sampled
from ui.scene.scene import Runner, Scene
from ui.show.web_files import plotly_file

_FLOORS = Path(__file__).parent / "floors"
_POINT = (2, 45)
"""One of the first screen's."""


def _dragging(page: Any, grip: tuple[float, float], way: tuple[float, float]) -> float:
    def move(change: int) -> None:
        page.mouse.move(grip[0] + (change + 6) * way[0], grip[1] + (change + 6) * way[1])

    page.mouse.move(*grip)
    page.mouse.down()
    move(-1)
    page.wait_for_timeout(500)
    seconds = answer_time(page, "pointermove", move)
    page.mouse.up()
    return seconds


def _dragging_a_point(visitor: Visitor) -> float:
    return _dragging(visitor.page, visitor.pixel("fit-view", *_POINT), (0, -2))


def _dragging_the_step_size(visitor: Visitor) -> float:
    track = visitor.settle().page.get_by_role("slider", name="Step size").bounding_box()
    return _dragging(
        visitor.page, (track["x"] + 0.2 * track["width"], track["y"] + track["height"] / 2), (4, 0)
    )


def _first_visits(browser: Any, what: str, limit: float, floor: str, ours: str, theirs: str) -> Result:
    visits = [(first_picture(browser, ours), first_picture(browser, theirs)) for _ in range(8)]
    # The first pair only warms the servers up.
    return within(what, limit, floor, *map(median, zip(*visits[1:], strict=True)))


def _served(browser: Any, ours: str, bare: str, charted: str) -> Iterator[Result]:
    with browser.new_context(viewport=harness.DESKTOP) as context:
        page = context.new_page()
        page.goto(bare)
        box = page.locator("[data-take]").bounding_box()
        echo = _dragging(page, (box["x"] + 50, box["y"] + 50), (0, 2))
    visitor = Visitor(browser, ours)
    with visitor.context:
        floor = "the bare component's echo"
        point = _dragging_a_point(visitor.open().to_end())
        yield within("Served: dragging a point, to the refitted picture", 1.75, floor, point, echo)
        yield within("Served: dragging the step size", 1.75, floor, _dragging_the_step_size(visitor), echo)
        with visitor.rest().unfolded("Steps, batches and start") as page:
            more_steps = page.get_by_test_id("stNumberInputStepUp").locator("visible=true").first
            sidebar = answer_time(page, "pointerup", lambda _: more_steps.click(), 0.3)
        yield "Served: a change in the sidebar, to the picture", "none", f"{1000 * sidebar:.0f} ms", True
    floor = "a bare component that loads plotly and draws one chart"
    yield _first_visits(browser, "Served: first visit, to a moving picture", 1.25, floor, ours, charted)


def _following(browser: Any, address: str) -> Iterator[Result]:
    for scene in (Scene(), _crowd()):
        with (visitor := Visitor(browser, address)).context:
            table = scene.points.table
            lowest = table[np.argsort(table[:, 1])[1]]
            grip = visitor.open(scene.viewed(pause=0)).pixel("fit-view", *lowest)
            visitor.page.mouse.move(*grip)
            visitor.page.mouse.down()
            watched = visitor.page.evaluate(SWEEP, [*grip, 2, True])
        rate = 1000 * watched["moves"] / (watched["ended"] - watched["began"])
        yield (
            f"Among {len(table):,} points, the dragged one is under the pointer",
            "in the next frame",
            f"in {watched['followed']} of {watched['moves']} frames, at {rate:.0f} a second",
            watched["followed"] == watched["moves"],
        )


def _crowd() -> Scene:
    return Scene(sampled(Sample("line", 2000)), standardize=False)


def _far_away(browser: Any, address: str) -> Iterator[Result]:
    with relay(address, round_trip=0.1) as line, (visitor := Visitor(browser, line.url)).context:
        page, grip = visitor.page, visitor.open().to_end().pixel("fit-view", *_POINT)
        page.mouse.move(*grip)
        page.mouse.down()
        short, long, watched = (
            page.evaluate(SWEEP, [*grip, *how]) for how in ((1, False), (5, False), (2, True))
        )
        page.mouse.up()
    share = f"in {watched['followed']} of {watched['moves']} frames"
    yield (
        "100 ms round trip: the dragged point is under the pointer",
        "in the next frame",
        share,
        watched["followed"] == watched["moves"],
    )
    takes = [take for _, take in long["pictures"]]
    rate = 1000 * sum(at <= long["ended"] for at, _ in long["pictures"]) / (long["ended"] - long["began"])
    early, late = (sweep["pictures"][-1][0] - sweep["ended"] for sweep in (short, long))
    in_order = takes == sorted(takes)
    yield (
        "100 ms round trip: new pictures during a drag",
        "20 a second, in order, with no growing lag",
        f"{rate:.0f} a second, {'in' if in_order else 'out of'} order; "
        f"{early:.0f} ms behind after 1 s, {late:.0f} after 5",
        rate >= 20 and in_order and late < early + 50,
    )


def _static(browser: Any) -> Iterator[Result]:
    with TemporaryDirectory() as folder, harness.static_server(folder) as host:
        harness.build_site(Path(folder) / "site").check_returncode()
        for file in (_FLOORS / "chart.html", plotly_file()):
            shutil.copy(file, folder)
        with (visitor := Visitor(browser, f"{host}site/")).context:
            began = time.perf_counter()
            visitor.open()
            ready = time.perf_counter() - began
            visitor.to_end().page.wait_for_function("navigator.serviceWorker.controller")
            frame = 1 / visitor.page.evaluate(FRAME_RATE, 1)
            yield within(
                "Static: dragging a point, to the refitted picture",
                1.5,
                "a frame",
                _dragging_a_point(visitor),
                frame,
            )
        yield "Static: until Python answers, on loopback", "none", f"{ready:.1f} s", True
        floor = "a page that loads plotly and draws one chart"
        with relay(host, bits_a_second=20e6) as line:
            for what, at in (("", host), (" at 20 Mbit/s", line.url)):
                what = f"Static: first visit{what}, to a moving picture"
                yield _first_visits(browser, what, 1.15, floor, f"{at}site/", f"{at}chart.html")


def _playback(browser: Any, address: str) -> Iterator[Result]:
    blank = browser.new_page()
    idle = blank.evaluate(FRAME_RATE, 3)
    blank.close()
    # None of these arrives early: they crawl, zigzag at the very edge, or are kept moving by their batches.
    plain = Scene(sampled(Sample("line")), standardize=False)
    limit = core.Regression(*plain.points.table.T, standardize=False).curvature.max_stable_step
    optimizers = [
        core.GradientDescent(1e-4),
        core.GradientDescent(0.9999 * limit),
        core.Momentum(1e-4, 0.999),
        core.RMSProp(0.003),
    ]
    runners = (
        *map(Runner, optimizers),
        Runner(core.GradientDescent(0.01), batch=5),
        Runner(core.Adam(0.01), batch=10),
    )
    race = replace(plain, runners=runners, steps=20_000)
    for what, scene, share in [
        ("of the first screen", FIRST_VISIT, 0.9),
        ("over 2,000 points", _crowd(), 0.85),
        ("of six runners of 20,000 steps", race, 0.7),
        ("of the same in 3D", race.viewed(relief=True), 0.7),
    ]:
        with (visitor := Visitor(browser, address)).context:
            page = visitor.open(scene.viewed(pause=0)).rest().page
            page.wait_for_timeout(1000)
            rate = visitor.press("Play").page.evaluate(FRAME_RATE, 1)
            yield playback(f"Playback {what}", share, rate, idle)
            if scene.view.relief:
                rate = page.locator("[data-testid=surface-view] .fs-plotly").evaluate(MOVING_IN_3D)
                yield playback("Six short paths in 3D, moved by plotly itself", 0, rate, idle)


def _many_rows(browser: Any, address: str) -> Result:
    times = []
    for rows in (1_000_000, 100):
        table = pd.DataFrame(np.column_stack(Sample("line", rows).points()), columns=["x", "y"])
        visitor = Visitor(browser, address).open().upload("rows.csv", table.to_csv(index=False))
        visitor.press("Descent").to_end()
        assert visitor.stage.get_attribute("data-points") == str(rows)
        time.sleep(3)  # The browser is putting the rows away against a reload.
        times.append(_dragging_the_step_size(visitor))
        visitor.context.close()
    return within("Changing the step size with 1,000,000 rows loaded", 1.5, "the time with 100 rows", *times)


def measure() -> Iterator[Result]:
    with harness.chromium() as browser:
        with harness.server() as (ours, _):
            # It gets the app's settings, so that it is as quick as Streamlit can be.
            quick = "--runner.postScriptGC=false"
            with (
                harness.server(quick, script=_FLOORS / "echo.py") as (bare, _),
                harness.server(quick, script=_FLOORS / "chart.py") as (charted, _),
            ):
                yield from _served(browser, ours, bare, charted)
            yield from _following(browser, ours)
            yield from _far_away(browser, ours)
            yield from _playback(browser, ours)
            yield _many_rows(browser, ours)
        yield from _static(browser)
