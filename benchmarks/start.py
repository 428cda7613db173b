"""What the static site takes to start: time, bytes and memory."""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.results import Result, within
from tests import harness
from tests.relay import relay
from tools.site.runtime import PYODIDE, wheel_of

_LINK = "#data=penguins&basis=polynomial&basis.degree=2&v=3"
_ANSWERED = "[data-testid=stage][data-points='342']"
_WATCH = f"""window.answered = new Promise((done) => {{
  const look = () => document.querySelector("{_ANSWERED}") && done(performance.now() / 1000);
  new MutationObserver(look).observe(document, {{ subtree: true, attributeFilter: ["data-points"] }});
}});
navigator.serviceWorker.register = async () => {{}};"""
"""The offline copy is made after the first answer, and would be counted with it."""


def _first_answer(browser: Any, address: str) -> float:
    with browser.new_context(viewport=harness.DESKTOP) as context:
        context.add_init_script(_WATCH)
        page = context.new_page()
        page.goto(address, wait_until="commit")
        seconds: float = page.evaluate("window.answered")
        return seconds


def _times(browser: Any, what: str, host: str) -> Result:
    visits = [
        [_first_answer(browser, host + page) for page in (f"site/{_LINK}", "numpy.html")] for _ in range(3)
    ]
    what = f"Static: a link's first answer{what}"
    return within(what, 1.25, "bare Pyodide importing numpy", *map(median, zip(*visits, strict=True)))


def _bytes(browser: Any, host: harness.StaticHost, folder: Path) -> Result:
    before = len(host.requests())
    _first_answer(browser, f"{host.url}site/index.html{_LINK}")
    files = [(folder / path[1:]).read_bytes() for path, _ in host.requests()[before:]]
    size, plain = (
        sum(min(len(data), len(pack(data))) for data in files) / 1e6 for pack in (gzip.compress, bytes)
    )
    measured = f"{size:.1f} MB; {plain:.1f} MB from a host that compresses nothing"
    return "Static: bytes before the first answer", "at most 10 MB compressed", measured, size <= 10


def _megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def _embeds(browser: Any, host: str, folder: Path) -> Result:
    frame = (
        f'<iframe src="site/?embed=true{_LINK}" width="99%" height="500"></iframe><p style="height:99vh"></p>'
    )
    (folder / "course.html").write_text("<!doctype html>" + 4 * frame)
    with browser.new_context(viewport=harness.DESKTOP) as context:
        page, grown = context.new_page(), []
        idle = _megabytes()
        page.goto(f"{host}course.html")
        for embed in page.locator("iframe").all():
            embed.scroll_into_view_if_needed()
            embed.content_frame.locator(_ANSWERED).wait_for(timeout=120_000)
            grown.append((len(page.workers), _megabytes() - idle))
    (pythons, first), (_, last) = grown[0], grown[-1]
    measured = f"{pythons} Python, {first:.0f} MB; {last:.0f} MB once all four have been seen"
    return "Static: four embeds on a page, one in sight", "one Python", measured, pythons == 1


def measure() -> Iterator[Result]:
    with TemporaryDirectory() as name, harness.chromium() as browser:
        folder = Path(name)
        harness.build_site(folder / "site").check_returncode()
        shutil.copytree(PYODIDE, folder / "pyodide")
        shutil.copy(wheel_of("numpy"), folder / "numpy.whl")
        shutil.copy(Path(__file__).parent / "floors" / "numpy.html", folder)
        with harness.stock_nginx(folder, folder) as host:
            yield _bytes(browser, host, folder)
            yield _embeds(browser, host.url, folder)
        # The floor does not start behind nginx, which has no type for .mjs.
        with harness.static_server(folder) as plain:
            yield _times(browser, "", plain)
            with relay(plain, bits_a_second=20e6) as line:
                yield _times(browser, " at 20 Mbit/s", line.url)
