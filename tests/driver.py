"""Uses the page as a person would, through Playwright."""

import io
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.harness import DESKTOP
from ui import links

# Only a failure waits this long, so a busy machine fails nothing.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)

# Streamlit's page seems at rest before a run has begun, and between a fragment's run and the whole page's.
# Its protobuf messages tell: field 11 of one that is sent asks for a run; of one that is received, field 4
# begins a run and field 6 ends it, with the value 2 if another is to follow.
WATCH_RUNS = """window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    if (!this.url.endsWith("_stcore/stream")) return;
    this.addEventListener("message", ({ data }) => {
      const bytes = new Uint8Array(data);
      let at = 0;
      const varint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
      while (at < bytes.length) {
        const [tag, value] = [varint(), varint()];
        if (tag >> 3 === 4) window.scriptRuns = true;
        if (tag >> 3 === 6) window.scriptRuns = value === 2;
        if ((tag & 7) === 2) at += value;
      }
    });
  }
  send(data) {
    if (data[0] >> 3 === 11) window.scriptRuns = true;
    super.send(data);
  }
}"""
AT_REST = """() => !window.scriptRuns && !document.querySelector(
  "[data-testid=stApp]:not([data-test-script-state=notRunning]), [data-testid=stSkeleton]")"""

# One call, since each of Playwright's costs more than the frames that this waits for.
SETTLED = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector("[data-testid=stage][data-step]:not([data-waiting])"))
    await new Promise((done) => setTimeout(done, 10)); // A frame costs ten times as much.
  await frame();
  do await frame();
  while (document.querySelector(".fs-plotly[data-drawing]"));
  return true;
}"""
HOLD = """() => {
  const [{ send }, held] = [WebSocket.prototype, []];
  WebSocket.prototype.send = function (data) { held.push([this, data]); };
  return () => {
    WebSocket.prototype.send = send;
    for (const [socket, data] of held) socket.send(data);
  };
}"""

# Reads the ticks that plotly has drawn, so it shares nothing with the stage's own projection.
TICKS = """(view) => ["x", "y"].map((axis) => {
  const box = view.querySelector(".main-svg").getBoundingClientRect();
  return [...view.querySelectorAll(`.${axis}tick text`)].map((label) => {
    const [x, y] = label.getAttribute("transform").match(/translate\\(([^)]*)\\)/)[1].split(",").map(Number);
    const value = Number(label.textContent.replace("−", "-").replaceAll(",", ""));
    return [value, axis === "x" ? box.left + x : box.top + y];
  });
})"""

# What can be seen and pressed, typed in or dragged. A label stands for the box that it hides or holds.
CONTROLS = """() => {
  const all = [...document.querySelectorAll(
    "button, input, select, textarea, summary, a[href], [role=button], [role=combobox], [role=slider]")];
  const seen = all.map((each) => each.closest("[data-testid=stSelectbox] [role=group]")
    ?? (each.type === "checkbox" ? each.closest("label") : each)).filter((each) => {
    const { width, height, top, left } = each.getBoundingClientRect();
    const shown = each.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return shown && width > 4 && height > 4 && top < innerHeight && left >= 0;
  });
  const name = (each) => each.ariaLabel || each.innerText || each.querySelector("[aria-label]")?.ariaLabel;
  return [...new Set(seen)].map(name);
}"""


def until(condition):
    """Polls for what no event announces, and gives the first true value."""
    deadline = time.monotonic() + 2 * PATIENCE / 1000
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.1)
    return value


def query_of(scene, query):
    return urlencode(links.to_query(scene, with_rows=True)) if scene else query


def place_on(ticks, x, y):
    lines = (np.polyfit(*np.array(axis).T, 1) for axis in ticks)
    return tuple(float(np.polyval(line, value)) for line, value in zip(lines, (x, y), strict=True))


def in_sight(part, viewport):
    box = part.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= viewport["height"]


def as_file(name, data):
    return {
        "name": name,
        "mimeType": "text/plain",
        "buffer": data if isinstance(data, bytes) else data.encode(),
    }


class Visitor:
    def __init__(self, browser, address, viewport=DESKTOP, reduced_motion=None, color_scheme=None, **device):
        clipboard = ["clipboard-read", "clipboard-write"]
        self.address, self.browser = address, browser
        self.context = browser.new_context(permissions=clipboard, **device)
        self.page = self.context.new_page()
        self.page.set_viewport_size(viewport)
        self.page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        self.page.set_default_timeout(PATIENCE)
        self.page.add_init_script(WATCH_RUNS)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.stage = self.page.get_by_test_id("stage")

    def faults(self):
        """Errors of scripts, and the tracebacks that Streamlit shows."""
        return self.errors + self.page.get_by_test_id("stException").all_text_contents()

    def leave(self):
        """Of a visitor whose browser is `Profiles`: their context can serve the next."""
        if not self.page.is_closed():
            self.errors = self.faults()
            self.browser.take_back(self.context)

    def open(self, scene=None, query=""):
        return self.go(f"{self.address}?{query_of(scene, query)}".removesuffix("?"))

    def ask_for(self, scene=None, query=""):
        """Goes to an address as Back and Forward do, which loads nothing."""
        go = "(url) => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')); }"
        self.page.evaluate(go, f"?{query_of(scene, query)}")
        return self

    def show(self, scene=None, query=""):
        """As `open`, in the page that is there."""
        return self.ask_for(scene, query).rest()

    def go(self, url):
        self.page.goto(url)
        return self.settle()

    def settle(self):
        """Waits until every gesture has been answered and drawn."""
        self.page.wait_for_function(SETTLED)
        return self

    def rest(self):
        """Waits for the sidebar to catch up as well."""
        self.settle().page.wait_for_function(AT_REST, polling=10)
        return self.settle()

    @contextmanager
    def unanswered(self):
        """Holds back all that the page sends."""
        release = self.page.evaluate_handle(HOLD)
        yield self.page
        release.evaluate("(release) => release()")
        self.settle()

    @contextmanager
    def unfolded(self, title):
        """Opens a fold of the sidebar, and closes it again for the next test."""
        self.page.get_by_text(title).click()
        yield self.page
        self.page.get_by_text(title).click()

    @contextmanager
    def at_speed(self, **speed):
        box = self.page.get_by_label("Speed")
        usual = box.input_value()
        box.focus()  # It shows only then.
        box.select_option(**speed)
        yield
        box.select_option(usual, force=True)

    def text(self, test_id):
        return self.page.get_by_test_id(test_id).text_content()

    @property
    def step(self):
        return int(self.stage.get_attribute("data-step"))

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.focus()  # Some show only on hover or focus.
        button.click()
        return self.settle()

    def to_end(self):
        self.page.get_by_label("Step on show").press("End")
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")
        return self.rest()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.rest()

    def example(self, name):
        return self.press("Examples").press(name)

    def model(self, name):
        self.page.locator("button:visible", has_text="Change the model").click()
        self.settle().page.locator("dialog[open] section:not(.fs-suggestions)").get_by_role(
            "button", name=name, exact=True
        ).click()
        return self.rest()

    def paste(self, text):
        """On the page itself, and in no box."""
        self.page.evaluate(
            "(text) => (document.activeElement.blur(), navigator.clipboard.writeText(text))", text
        )
        self.page.keyboard.press("ControlOrMeta+v")
        return self.rest()

    def choose_file(self, name, data):
        """Unlike `upload`, it waits for nothing to come of it."""
        self.press("Your data").page.set_input_files("input[type=file]", as_file(name, data))

    def upload(self, name, data):
        take = self.stage.get_attribute("data-take")
        if not self.page.locator("dialog[open] input[type=file]").count():
            self.page.locator("button[name='Your data']").dispatch_event("click")
        self.page.set_input_files("input[type=file]", as_file(name, data))
        self.page.wait_for_selector(f"[data-testid=stage]:not([data-take='{take}']), .fs-notice:not(:empty)")
        return self.rest()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name, exact=True).click()
        return download.value

    def controls(self):
        return self.page.evaluate(CONTROLS)

    def ticks(self, view):
        return self.page.get_by_test_id(view).evaluate(TICKS)

    def frame(self, view):
        """The box within a chart's axes."""
        return self.page.get_by_test_id(view).locator(".nsewdrag").bounding_box()

    def pixel(self, view, x, y):
        """Where on the page a chart with linear axes has (x, y)."""
        return place_on(self.ticks(view), x, y)

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        if release:
            self.page.mouse.up()
        return self.settle()

    def touch(self, start, drops, rest=0.03):
        """A finger lands, rests and is drawn down. Events carry their own times, so load changes nothing."""
        finger, (x, y), now = self.context.new_cdp_session(self.page), start, time.time()
        events = [("Start", 0, 0), *(("Move", drop, rest + 0.02 * at) for at, drop in enumerate(drops))]
        for kind, drop, after in events:
            event = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y + drop}]}
            finger.send("Input.dispatchTouchEvent", event | {"timestamp": now + after})
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.settle()

    def picture(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot(scale="css"))).convert("RGB"), dtype=int)

    def cells(self):
        """The points table's rows, without the empty one at the end."""
        rows = "(rows) => rows.map((row) => [...row.querySelectorAll('input')].map((cell) => cell.value))"
        return self.page.locator("[data-testid=points-table] tbody tr:not(.fs-new)").evaluate_all(rows)
