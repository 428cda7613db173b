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
  const canvas = area.closest("figure").querySelector("canvas.fs-overlay");
  const [box, pictures] = [canvas.getBoundingClientRect(), []];
  const frame = () => new Promise(requestAnimationFrame);
  new MutationObserver(() => pictures.push([performance.now(), Number(stage.dataset.take)]))
    .observe(stage, { attributeFilter: ["data-take"] });
  const ink = (at) => canvas.getContext("2d").getImageData(x - box.left, at - box.top, 1, 1).data[3];
  const began = await frame();
  let [moves, followed, ended] = [0, 0, began];
  while ((ended = performance.now()) < began + 1000 * seconds) {
    const at = y - 40 - ((17 * moves++) % 150);
    const move = { pointerId: 1, clientX: x, clientY: at, bubbles: true };
    area.dispatchEvent(new PointerEvent("pointermove", move));
    await frame();
    if (looking && ink(at) === 255) followed++;
  }
  while (stage.hasAttribute("data-waiting")) await frame();
  await frame();
  return { moves, followed, began, ended, pictures };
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
