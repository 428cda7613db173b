"""The full page in Chromium, beside the baseline app. Times are taken inside the browser."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

import core
from benchmarks.results import Result, faster, within
from core.samples import Sample
from tests import harness
from tests.driver import Visitor
from ui.scene.points import sampled
from ui.scene.scene import Runner, Scene

_CHANGES = 11
_SCENE = Scene(
    sampled(Sample("line")),
    standardize=False,
    steps=200,
    runners=(
        Runner(core.GradientDescent(0.05)),
        Runner(core.Momentum(0.05, 0.5)),
        Runner(core.Momentum(0.05)),
    ),
)
# What tells that a new picture has been drawn: ours says so itself; the baseline's title is drawn last.
_OUR_PICTURE = "document.querySelector('[data-testid=stage]')?.dataset.take"
_THEIR_PICTURE = "document.querySelector('.gtitle')?.textContent"
_WATCH = """(async () => {{
  const before = {picture};
  const drawn = new Promise((done) => {{
    const changes = new MutationObserver(() => ({picture}) !== before && done(changes.disconnect()));
    changes.observe(document, {{ subtree: true, childList: true, attributes: true, characterData: true }});
  }});
  const began = await {start};
  await drawn;
  await new Promise(requestAnimationFrame);  // By which time it has been painted.
  return (performance.now() - began) / 1000;
}})()"""
_NEXT_EVENT = """new Promise((done) =>
  addEventListener("{}", (event) => done(event.timeStamp), {{ capture: true, once: true }}))"""
_FRAME_RATE = """async (seconds) => {
  const began = await new Promise(requestAnimationFrame);
  const playing = () => document.querySelector(".fs-play").ariaLabel === "Pause";
  let [frames, now] = [0, began];
  for (; now - began < 1000 * seconds || (document.querySelector(".fs-play") && playing()); frames++) {
    now = await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (now - began);
}"""


def _changes(
    page: Any, picture: str, event: str, act: Callable[[int], None], pause: float
) -> tuple[float, float]:
    """The median seconds from an input event to the painted picture, and the median bytes sent for it."""
    start = _NEXT_EVENT.format(event)
    network, received, times, sizes = page.context.new_cdp_session(page), [], [], []
    network.send("Network.enable")
    network.on(
        "Network.webSocketFrameReceived",
        lambda frame: received.append(len(frame["response"]["payloadData"]) * 3 / 4),
    )
    for change in range(2 * _CHANGES):
        if change == _CHANGES // 2:  # Counting bytes slows the browser, so the times are taken without it.
            network.detach()
        received.clear()
        page.evaluate(f"() => {{ window.watched = {_WATCH.format(picture=picture, start=start)}; }}")
        act(change)
        times.append(page.evaluate("window.watched"))
        page.wait_for_timeout(1000 * pause)
        sizes.append(sum(received))
    return median(times[_CHANGES // 2 :]), median(sizes[: _CHANGES // 2])


def _baseline_slider(page: Any) -> tuple[float, float]:
    track = page.get_by_test_id("stSlider").bounding_box()
    thumb = page.get_by_test_id("stSliderThumbValue").bounding_box()
    y = thumb["y"] + thumb["height"] + 6
    return _changes(
        page,
        _THEIR_PICTURE,
        "pointerup",
        lambda change: page.mouse.click(track["x"] + track["width"] * (0.05 + (0.37 * change) % 0.9), y),
        0.5,
    )


def _dragging(visitor: Visitor, grip: tuple[float, float], way: tuple[float, float]) -> tuple[float, float]:
    mouse = visitor.page.mouse
    mouse.move(*grip)
    mouse.down()
    mouse.move(grip[0] + 3 * way[0], grip[1] + 3 * way[1])
    visitor.rest()
    measured = _changes(
        visitor.page,
        _OUR_PICTURE,
        "pointermove",
        lambda change: mouse.move(grip[0] + (change + 4) * way[0], grip[1] + (change + 4) * way[1]),
        0.05,
    )
    mouse.up()
    return measured


def _dragging_the_step_size(visitor: Visitor) -> tuple[float, float]:
    track = visitor.rest().page.get_by_role("slider", name="Step size").bounding_box()
    return _dragging(visitor, (track["x"] + 0.45 * track["width"], track["y"] + track["height"] / 2), (3, 0))


def _first_picture(browser: Any, address: str, picture: str) -> float:
    """Seconds for a visitor with an empty cache."""
    context = browser.new_context(viewport=harness.DESKTOP)
    context.add_init_script(f"window.watched = {_WATCH.format(picture=picture, start=0)}")
    page = context.new_page()
    page.goto(address, wait_until="commit")
    seconds: float = page.evaluate("window.watched")
    context.close()
    return seconds


def _against_baseline(browser: Any, ours: str, theirs: str) -> Iterator[Result]:
    visits = [
        (_first_picture(browser, ours, _OUR_PICTURE), _first_picture(browser, theirs, _THEIR_PICTURE))
        for _ in range(6)
    ]
    baseline = Visitor(browser, theirs)
    baseline.page.goto(theirs)
    baseline.page.wait_for_function(_THEIR_PICTURE)
    slow, heavy = _baseline_slider(baseline.page)
    baseline.context.close()

    visitor = Visitor(browser, ours).open(_SCENE).to_end()
    point = _dragging(visitor, visitor.pixel("fit-view", *_SCENE.points.table[20]), (0, 3))
    step = _dragging_the_step_size(visitor)
    more_steps = visitor.rest().page.get_by_test_id("stNumberInputStepUp").first
    sidebar = _changes(visitor.page, _OUR_PICTURE, "pointerup", lambda _: more_steps.click(), 0.5)
    visitor.context.close()

    yield faster("Dragging a point, to the refitted picture", 10, "the baseline's slider", point[0], slow)
    yield faster(
        "Dragging the step size, to the refitted picture", 10, "the baseline's slider", step[0], slow
    )
    yield faster("A sidebar change, to the picture", 4, "the baseline's slider", sidebar[0], slow)
    sent = max(point[1], step[1], sidebar[1])
    measured = f"{heavy / sent:.0f}x fewer ({sent / 1000:,.0f} KB against {heavy / 1000:,.0f} KB)"
    yield (
        "Bytes sent per change, the most of those three",
        "20x fewer than the baseline",
        measured,
        heavy / sent >= 20,
    )
    # The first pair of visits only warms the servers up.
    yield within(
        "First visit, to a moving picture",
        1,
        "the baseline's first picture",
        *map(median, zip(*visits[1:], strict=True)),
    )


def _playback(browser: Any, address: str) -> Iterator[Result]:
    blank = browser.new_page()
    idle = blank.evaluate(_FRAME_RATE, 3)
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
    for relief in (False, True):
        for steps in (200, 20_000):
            visitor = Visitor(browser, address).open(
                replace(plain, runners=runners, steps=steps).viewed(relief=relief, pause=0)
            )
            visitor.rest().page.wait_for_timeout(1000)
            rate = visitor.press("Play").page.evaluate(_FRAME_RATE, 1)
            assert visitor.step == steps
            visitor.context.close()
            what = f"Playback of six runners, {'3D' if relief else '2D'}, {steps:,} steps"
            yield (
                what,
                "90% of an idle page's frame rate",
                f"{rate / idle:.0%} ({rate:.0f} against {idle:.0f} a second)",
                rate >= 0.9 * idle,
            )


def _many_rows(browser: Any, address: str) -> Result:
    times = []
    for rows in (1_000_000, 100):
        table = pd.DataFrame(np.column_stack(Sample("line", rows).points()), columns=["x", "y"])
        visitor = Visitor(browser, address).open().upload("rows.csv", table.to_csv(index=False)).to_end()
        assert visitor.stage.get_attribute("data-points") == str(rows)
        time.sleep(3)  # The browser is putting the rows away against a reload.
        times.append(_dragging_the_step_size(visitor)[0])
        visitor.context.close()
    return within("Changing the step size with 1,000,000 rows loaded", 1.5, "the time with 100 rows", *times)


def measure() -> Iterator[Result]:
    with harness.server() as (ours, _), harness.chromium() as browser:
        with harness.server(script=Path(__file__).parent / "baseline" / "app.py") as (theirs, _):
            yield from _against_baseline(browser, ours, theirs)
        yield from _playback(browser, ours)
        yield _many_rows(browser, ours)
