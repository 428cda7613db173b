"""One build of the site, served under a path by nginx as Debian installs it."""

from contextlib import contextmanager

import pytest

from tests import harness
from tests.driver import Visitor
from ui.lessons.lesson import Beat, Lesson
from ui.lessons.lesson_file import lesson_to_file
from ui.scene.examples import EXAMPLES


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    harness.require((harness.ROOT / "node_modules" / "pyodide").is_dir(), "needs Pyodide: npm install")
    built, lessons = (
        tmp_path_factory.mktemp("host") / "courses" / "week 3",
        tmp_path_factory.mktemp("lessons"),
    )
    ours = Lesson("Our week", "From the teacher.", (Beat(EXAMPLES["Two goods"], "It takes {steps}."),))
    (lessons / "Week 3.fitscape").write_bytes(lesson_to_file(ours))
    done = harness.build_site(built, "--lessons", lessons)
    assert done.returncode == 0, done.stderr
    return built


@pytest.fixture(scope="session")
def host(folder, tmp_path_factory):
    with harness.stock_nginx(folder.parents[1], tmp_path_factory.mktemp("nginx")) as started:
        yield started


@pytest.fixture(scope="session")
def site(host):
    return f"{host.url}courses/week%203/"


@contextmanager
def watched(visitor):
    """They must meet no script error and ask no other host."""
    asked = []

    def note(request):
        asked.append(request.url)

    visitor.context.on("request", note)
    yield visitor
    visitor.context.remove_listener("request", note)
    assert not visitor.errors
    assert all(url.startswith("http://127.0.0.1:") for url in asked if url.startswith("http"))


@pytest.fixture
def visitor(new_visitor, site):
    """With no service worker, which would go on filling its cache after that was wiped."""
    with watched(new_visitor(site, service_workers="block")) as made:
        yield made


@pytest.fixture
def newcomer(browser, site):
    """A visitor with nothing in any cache, and a service worker."""
    with (made := Visitor(browser, site, reduced_motion="reduce")).context, watched(made):
        yield made


@pytest.fixture(scope="module")
def started(profiles, site):
    """A visitor that tests share, with Python running, since a start takes seconds."""
    with watched(Visitor(profiles, site, reduced_motion="reduce", service_workers="block")) as made:
        made.open().page.wait_for_selector("[data-testid=stage]:not([data-loading])")
        yield made
    made.leave()
