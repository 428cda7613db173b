import gc
import logging
import os
from logging.handlers import BufferingHandler
from pathlib import Path

import pytest

from tests import harness
from tests.driver import Visitor
from tests.profiles import Profiles

SLOWEST_FIRST = ("site", "browser", "hosting", "test_install.py", "limits")
THRIFTY_CHROMIUM = [
    "--renderer-process-limit=1",  # For each context: see Profiles.
    # No page lives long enough to repay the best compilers, or needs its memory given back.
    "--js-flags=--no-turbofan --liftoff-only --no-flush-bytecode --no-memory-reducer"
    " --min-semi-space-size=32 --initial-old-space-size=256",
    "--webgl-antialiasing-mode=none",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Quick tests come last, so that workers end together. A file, or the site, keeps to one worker."""

    def parts(item):
        return item.path.relative_to(Path(__file__).parent).parts

    rank = {name: at for at, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: rank.get(parts(item)[0], len(rank)))
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group("site" if parts(item)[0] == "site" else "/".join(parts(item)))
        )


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test in a browser often waits."""
    return os.cpu_count() + 1


def pytest_configure():
    gc.set_threshold(20_000)


def pytest_collection_finish():
    """The libraries and the tests last until the end, so the garbage collector need not keep walking them."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """`reply` logs an unexpected error and carries on, which would hide it from a test."""
    log, faults = logging.getLogger("fitscape"), BufferingHandler(capacity=10**6)
    log.addHandler(faults)
    try:
        return (yield)
    finally:
        log.removeHandler(faults)
        if faults.buffer:
            raise faults.buffer[0].exc_info[1]


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data with known answers, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the reference data (../shared/reference) is not here")
    return folder


@pytest.fixture(scope="session")
def browser():
    how = "needs Chromium: install it (apt-get install chromium), or set FITSCAPE_CHROMIUM to its path"
    harness.require(harness.find_chromium(), how)
    with harness.chromium(*THRIFTY_CHROMIUM) as started:
        yield started


@pytest.fixture(scope="session")
def profiles(browser):
    return Profiles(browser)


@pytest.fixture
def new_visitor(profiles):
    """Makes a visitor with empty storage, who has opened nothing yet and must meet no error.

    Playback keeps a core busy, so a run is shown whole unless a test asks for motion.
    """
    visitors = []

    def make(address="", reduced_motion="reduce", **options):
        visitors.append(Visitor(profiles, address, reduced_motion=reduced_motion, **options))
        return visitors[-1]

    yield make
    for visitor in reversed(visitors):
        visitor.leave()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(server_log):
    with server_log.open("w") as log, harness.server(log=log) as (url, _):
        yield url


@pytest.fixture
def address(server, server_log):
    """Of the worker's own server. A traceback there fails the test that caused it."""
    logged = len(server_log.read_text())
    yield server
    assert "Traceback" not in server_log.read_text()[logged:]
