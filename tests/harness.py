"""Starts the app and a browser on loopback, for the tests, the benchmarks and the README's animation."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
DESKTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",  # WebGL, for 3D, on a machine with no graphics card.
]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_for_port(port, process):
    for _ in range(3000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        if process.poll() is not None:
            break
        time.sleep(0.02)
    raise RuntimeError(f"The server did not start on port {port}.")


@contextmanager
def listening(command, port, log=subprocess.DEVNULL, stop=subprocess.Popen.kill, **options):
    """Runs a program, and yields its address and process once it has opened its port."""
    process = subprocess.Popen(command, stdout=log, stderr=log, **options)
    try:
        _wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}/", process
    finally:
        stop(process)
        process.wait()


def server(*flags, script=ROOT / "app.py", log=subprocess.DEVNULL, env=None, port=None):
    """A Streamlit server, as `listening` gives it."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.address=127.0.0.1"]
    command += [f"--server.port={port}", "--server.headless=true", "--browser.gatherUsageStats=false", *flags]
    return listening(command, port, log, cwd=Path(script).parent, env=env)


def server_of(source, folder, *flags, **options):
    """As `server`, for a page that a test has written. It runs in `folder`, and can import the project."""
    (script := folder / "page.py").write_text(source)
    return server(*flags, script=script, env=os.environ | {"PYTHONPATH": str(ROOT)}, **options)


def build_site(folder, *flags):
    command = [sys.executable, "-m", "tools.site", "--to", folder, *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@contextmanager
def static_server(folder, port=None):
    """Yields the address of a plain server for a folder's files."""
    port = port or free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, str(port)]
    with listening(command, port) as (address, _):
        yield address


def find_nginx():
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    require(program, "needs nginx: install it (apt-get install nginx)")
    return program


class StaticHost(NamedTuple):
    url: str
    log: Path

    def requests(self):
        """The path and the Referer of each."""
        return re.findall(r'"GET (\S+) [^"]*" \d+ \d+ "([^"]*)"', self.log.read_text())


@contextmanager
def stock_nginx(folder, workplace):
    """Serves a folder under the installed nginx.conf and its types. Only its user, files and sites change."""
    program, port = find_nginx(), free_port()
    text = Path("/etc/nginx/nginx.conf").read_text().replace("/var/log/nginx/", "").replace("/run/", "")
    text = re.sub(r"(?m)^\s*(user |include .*/(conf\.d|modules-enabled)/).*", "", text)
    spool = "".join(
        f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    site = f"{spool} server {{ listen 127.0.0.1:{port}; root {folder}; }}"
    text, replaced = re.subn(r"include .*/sites-enabled/.*", site, text)
    require(replaced, "needs nginx as Debian installs it")
    (workplace / "nginx.conf").write_text(f"daemon off; master_process off;\n{text}")
    with listening([program, "-p", workplace, "-c", "nginx.conf"], port, log=None) as (address, _):
        yield StaticHost(address, workplace / "access.log")


def find_chromium():
    # The headless shell opens a page in two thirds of the whole browser's time.
    usual = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"
    names = [os.environ.get("FITSCAPE_CHROMIUM"), *usual]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*_QUIET, *flags])
        try:
            yield browser
        finally:
            browser.close()


def require(present, how_to_get_it):
    """Skips a test that lacks a program, except in CI, where that is a failure."""
    import pytest

    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(how_to_get_it)
