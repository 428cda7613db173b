"""One server for each worker. A script error or a traceback fails the test that caused it."""

import pytest

from tests import harness
from tests.driver import Visitor

# Playback keeps a core busy, so a run is shown whole unless a test asks for motion.
STILL = {"reduced_motion": "reduce"}
TIDY = """() => {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  document.querySelector(".fs-with-drawer [aria-label='Close the controls']")?.click();
  document.querySelector(".fs-presenting [aria-label='Presenter mode']")?.click();
  document.querySelector("[data-testid=stage] [aria-label=Pause]")?.click();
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
    """Loads the page for a new visitor. A `script` runs before the page's own."""
    visitors = []

    def open_page(scene=None, query="", url=None, script="", **options):
        visitors.append(visitor := Visitor(browser, address, **STILL | options))
        visitor.page.add_init_script(script)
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

    Its size, media and modes are put back afterwards. Undo, a draft and the browser's storage pass on to the
    next test, so one that depends on them, or on a first load, needs `visit`.
    """
    used, failed = set(), request.session.testsfailed

    def show_scene(scene=None, query="", phone=False, **media):
        used.add(phone)
        if is_new := phone not in open_pages:
            open_pages[phone] = Visitor(browser, address, **STILL | (harness.TOUCH if phone else {}))
        visitor = open_pages[phone]
        visitor.page.emulate_media(**media)
        return visitor.open(scene, query).rest() if is_new else visitor.show(scene, query)

    yield show_scene
    found = [fault for phone in used for fault in faults(open_pages[phone])]
    for phone in used:
        if found or request.session.testsfailed > failed:
            open_pages.pop(phone).context.close()
        else:
            page = open_pages[phone].page
            page.mouse.move(0, 0)
            page.evaluate(TIDY)
            page.emulate_media(color_scheme="light", **STILL)
            page.set_viewport_size(harness.PHONE if phone else harness.DESKTOP)
    assert found == []
