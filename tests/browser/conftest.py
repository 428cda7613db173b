"""One server for each worker. A script error or a traceback fails the test that caused it."""

import pytest

from tests import harness
from tests.driver import Visitor

# Playback keeps a core busy, so a run is shown whole unless a test asks for motion.
STILL = {"reduced_motion": "reduce"}
TIDY = """() => {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  document.activeElement.blur();
  for (const each of document.querySelectorAll("*")) if (each.scrollTop) each.scrollTop = 0;
}"""


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def address(server_log):
    with server_log.open("w") as log, harness.server(log=log) as (url, _):
        yield url


@pytest.fixture
def no_traceback(address, server_log):
    logged = len(server_log.read_text())
    yield
    assert "Traceback" not in server_log.read_text()[logged:]


def faults(visitor):
    return visitor.errors + visitor.page.get_by_test_id("stException").all_text_contents()


@pytest.fixture
def visit(browser, address, no_traceback):
    """Loads the page for a new visitor."""
    visitors = []

    def open_page(scene=None, query="", url=None, **options):
        visitors.append(visitor := Visitor(browser, address, **STILL | options))
        return visitor.go(url) if url else visitor.open(scene, query)

    yield open_page
    found = [fault for visitor in visitors for fault in faults(visitor)]
    for visitor in visitors:
        visitor.context.close()
    assert found == []


@pytest.fixture(scope="session")
def open_pages():
    """By whether it is a phone's."""
    return {}


@pytest.fixture
def show(browser, address, open_pages, no_traceback, request):
    """Shows a scene in a page that tests share, for a fraction of a load's cost.

    Undo, a draft, the browser's storage and what was done to the page itself (its size, its folds, presenter
    mode) pass on to the next test. One that changes or depends on them needs `visit`.
    """
    used, failed = set(), request.session.testsfailed

    def show_scene(scene=None, query="", phone=False):
        used.add(phone)
        if visitor := open_pages.get(phone):
            return visitor.show(scene, query)
        open_pages[phone] = visitor = Visitor(browser, address, **STILL | (harness.TOUCH if phone else {}))
        return visitor.open(scene, query).rest()

    yield show_scene
    found = [fault for phone in used for fault in faults(open_pages[phone])]
    for phone in used:
        if found or request.session.testsfailed > failed:
            open_pages.pop(phone).context.close()
        else:
            open_pages[phone].page.mouse.move(0, 0)
            open_pages[phone].page.evaluate(TIDY)
    assert found == []
