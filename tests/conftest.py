from pathlib import Path

import pytest

from tests import harness
from tests.firefox import firefox
from tests.webkit import webkit

SLOWEST_FIRST = ("site", "browser", "hosting", "test_install.py", "limits")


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


@pytest.fixture(autouse=True)
def no_fault_of_ours(caplog):
    """`reply` logs an unexpected error and carries on, which would hide it from a test."""
    yield
    faults = [record for record in caplog.get_records("call") if record.name == "fitscape"]
    if faults:
        raise faults[0].exc_info[1]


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
    with harness.chromium() as started:
        yield started


@pytest.fixture(params=["Firefox", "WebKit"])
def other_browser(request, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) if request.param == "Firefox" else webkit() as started:
        yield started
