"""Times taken inside the browser. Every page here sets `data-take` in the frame that paints a new picture."""

from collections.abc import Callable
from statistics import median
from typing import Any

from tests import harness

_CHANGES = 41
_WATCH = """(async () => {
  const take = () => document.querySelector("[data-testid=stage]")?.dataset.take;
  const before = take();
  const drawn = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("No new picture came.")), 60_000);
    const changes = new MutationObserver(() => take() !== before && done(changes.disconnect()));
    changes.observe(document, { subtree: true, childList: true, attributeFilter: ["data-take"] });
  });
  const began = await %s;
  await drawn;
  return (performance.now() - began) / 1000;
})()"""
_NEXT_EVENT = (
    "new Promise((done) => addEventListener('%s', (e) => done(e.timeStamp), { capture: true, once: true }))"
)
FRAME_RATE = """async (seconds) => {
  const began = await new Promise(requestAnimationFrame);
  const playing = () => document.querySelector(".fs-play")?.ariaLabel === "Pause";
  let [frames, now] = [0, began];
  for (; now - began < 1000 * seconds || playing(); frames++) now = await new Promise(requestAnimationFrame);
  return (1000 * frames) / (now - began);
}"""
# The button is really down; only the moves are made here, so that there is exactly one in each frame.
SWEEP = """async ([x, y, seconds, looking]) => {
  const [stage, area] = [document.querySelector("[data-testid=stage]"), document.elementFromPoint(x, y)];
  const [figure, pictures] = [area.closest("figure"), []];
  const frame = () => new Promise(requestAnimationFrame);
  new MutationObserver(() => pictures.push([performance.now(), Number(stage.dataset.take)]))
    .observe(stage, { attributeFilter: ["data-take"] });
  const isAt = (point, at) => {
    const box = point.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - at) < 1.5;
  };
  const held = () => [...figure.querySelectorAll(".scatterlayer .point:only-child")];
  const began = await frame();
  let [moves, followed, ended] = [0, 0, began];
  while ((ended = performance.now()) < began + 1000 * seconds) {
    const at = y - 10 - ((17 * moves++) % 150); // Within the chart, at whose edge a point stops.
    const move = { pointerId: 1, clientX: x, clientY: at, bubbles: true };
    area.dispatchEvent(new PointerEvent("pointermove", move));
    await frame();
    // The stage asked for this frame first, so it has drawn by now.
    if (looking && held().some((point) => isAt(point, at))) followed++;
  }
  while (stage.hasAttribute("data-waiting")) await frame();
  await frame();
  return { moves, followed, began, ended, pictures };
}"""
# Why paths over a 3D chart are painted on a canvas.
MOVING_IN_3D = """async (plot) => {
  const path = (steps) => Object.fromEntries([..."xyz"].map((axis) => [axis, [...Array(steps).keys()]]));
  await Plotly.addTraces(plot, Array.from({ length: 6 }, () => ({ type: "scatter3d", ...path(2) })));
  const began = await new Promise(requestAnimationFrame);
  for (let steps = 3; steps < 33; steps++) {
    const { x, y, z } = path(steps);
    await Plotly.restyle(plot, { x: [x], y: [y], z: [z] }, [-1, -2, -3, -4, -5, -6]);
    await new Promise(requestAnimationFrame);
  }
  return 30_000 / (performance.now() - began);
}"""


def answer_time(page: Any, event: str, act: Callable[[int], None], pause: float = 0.05) -> float:
    """The median seconds from an input event to the frame that paints its picture."""
    times = []
    for change in range(_CHANGES):
        page.evaluate(f"() => {{ window.watched = {_WATCH % (_NEXT_EVENT % event)}; }}")
        act(change)
        times.append(page.evaluate("window.watched"))
        # Uneven pauses, so that the events fall anywhere within a frame.
        page.wait_for_timeout(1000 * pause + 7 * change % 17)
    return median(times[5:])


def first_picture(browser: Any, address: str) -> float:
    """Seconds for a visitor with an empty cache."""
    with browser.new_context(viewport=harness.DESKTOP) as context:
        context.add_init_script(f"window.watched = {_WATCH % 0}")
        page = context.new_page()
        page.goto(address, wait_until="commit")
        seconds: float = page.evaluate("window.watched")
        return seconds
