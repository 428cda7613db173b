import pytest

from tests import harness
from tests.driver import Visitor

USUAL = {"reduced_motion": "reduce", "color_scheme": "light"}
TIDY = """() => {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  document.querySelector(".fs-with-drawer [aria-label='Close the controls']")?.click();
  document.querySelector(".fs-presenting [aria-label='Presenter mode']")?.click();
  document.querySelector("[data-testid=stage] [aria-label=Pause]")?.click();
  document.activeElement.blur();
  for (const each of document.querySelectorAll("*")) if (each.scrollTop) each.scrollTop = 0;
}"""


@pytest.fixture
def visit(address, new_visitor):
    """Loads the page for a new visitor. A `script` runs before the page's own."""

    def open_page(scene=None, query="", url=None, script="", **options):
        visitor = new_visitor(address, **options)
        visitor.page.add_init_script(script)
        return visitor.go(url) if url else visitor.open(scene, query)

    return open_page


@pytest.fixture(scope="session")
def open_pages():
    """By whether it is a phone's."""
    return {}


@pytest.fixture
def show(browser, address, open_pages, request):
    """Shows a scene in a page that tests share, for a fraction of a load's cost.

    Its size, media and modes are put back afterwards. Undo, a draft and the browser's storage pass on to the
    next test, so one that depends on them, or on a first load, needs `visit`.
    """
    used, failed = set(), request.session.testsfailed

    def show_scene(scene=None, query="", phone=False, **media):
        used.add(phone)
        if is_new := phone not in open_pages:
            device = harness.TOUCH if phone else {"timezone_id": "America/Los_Angeles"}
            open_pages[phone] = Visitor(browser, address, **USUAL, **device)
        visitor = open_pages[phone]
        visitor.page.emulate_media(**media)
        return visitor.open(scene, query).rest() if is_new else visitor.show(scene, query)

    yield show_scene
    found = [fault for phone in used for fault in open_pages[phone].faults()]
    for phone in used:
        if found or request.session.testsfailed > failed:
            open_pages.pop(phone).context.close()
        else:
            page = open_pages[phone].page
            page.mouse.move(0, 0)
            page.evaluate(TIDY)
            page.emulate_media(**USUAL)
            page.set_viewport_size(harness.PHONE if phone else harness.DESKTOP)
    assert found == []
