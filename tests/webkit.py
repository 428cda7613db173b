"""WebKit, the engine of Safari, as Debian builds it, through the classic WebDriver protocol."""

import json
import os
import shutil
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

from tests import harness
from tests.firefox import Tab


class WebKit(Tab):
    def __init__(self, port, program):
        self.port, self.session = port, "/session"
        options = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]}}
        self.session += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]
        self.call("/window/rect", width=1366, height=850)

    def call(self, path, **params):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("POST", self.session + path, json.dumps(params))
        reply = connection.getresponse()
        value = json.load(reply)["value"]
        connection.close()
        assert reply.status == 200, value
        return value

    def navigate(self, url):
        self.call("/url", url=url)

    def evaluate(self, source):
        return self.call("/execute/sync", script=f"return {source}", args=[])

    def perform(self, actions):
        self.call("/actions", actions=actions)


@contextmanager
def webkit():
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    how = "needs WebKit: apt-get install webkit2gtk-driver xvfb xauth dbus-x11"
    harness.require(program and shutil.which("WebKitWebDriver") and shutil.which("xvfb-run"), how)
    port = harness.free_port()
    command = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", "--host=127.0.0.1"]
    # With no graphics card, and for so short a visit, these only cost time.
    env = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "JSC_useFTLJIT": "0", "JSC_useOMGJIT": "0"}
    with harness.listening([*command, f"--port={port}"], port, stop=_stop_children, env=env):
        yield WebKit(port, program)


def _stop_children(process):
    """xvfb-run passes no signal on to the screen, the driver and the browser that it has started."""
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.terminate()
