"""Debian's Firefox, which Playwright cannot drive, through the standard WebDriver BiDi protocol."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from websockets.exceptions import InvalidHandshake
from websockets.sync.client import connect

from tests import harness
from tests.driver import TICKS, place_on, until

STAGE = "document.querySelector('[data-testid=stage]')"

_THRIFTY = {
    "javascript.options.wasm_optimizingjit": False,  # It would compile all of Python a second time.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "layout.frame_rate": 15,
}


class Tab:
    """What the tests do in any browser that can `navigate`, `evaluate` and `perform` actions."""

    def open(self, url):
        self.navigate(url)
        self.wait(f"{STAGE}?.dataset.step")

    def value(self, expression):
        return json.loads(self.evaluate(f"JSON.stringify(({expression}) ?? null)"))

    def wait(self, expression):
        try:
            until(lambda: self.value(expression))
        except AssertionError:
            pytest.fail(f"Never true: {expression}. The page says: {self.value('document.body.innerText')}")

    def pause(self):
        """Playback keeps a core busy."""
        self.value("document.querySelector('button[aria-label=Pause]')?.click()")

    def pixel(self, view, x, y):
        return place_on(self.value(f"({TICKS})(document.querySelector('[data-testid={view}]'))"), x, y)

    def stroke(self, *places):
        first, *rest = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 50} for x, y in places
        )
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.perform([{"type": "pointer", "id": "mouse", "actions": actions}])


class Firefox(Tab):
    def __init__(self, socket):
        self.socket, self.ids = socket, count(1)
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport=harness.DESKTOP)

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv(120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def navigate(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, source):
        reply = self.call(
            "script.evaluate", expression=source, target={"context": self.tab}, awaitPromise=False
        )
        return reply["result"]["value"]

    def perform(self, actions):
        self.call("input.performActions", context=self.tab, actions=actions)


@contextmanager
def firefox(profile):
    program, port = shutil.which("firefox-esr") or shutil.which("firefox"), harness.free_port()
    harness.require(program, "needs Firefox: apt-get install firefox-esr")
    settings = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _THRIFTY.items())
    (profile / "user.js").write_text("\n".join(settings))
    command = [program, "--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]

    def session():
        with suppress(InvalidHandshake):  # The port opens a moment before the protocol is served on it.
            return connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None, open_timeout=60)

    with harness.listening(command, port, stop=subprocess.Popen.terminate), until(session) as socket:
        yield Firefox(socket)
