import pytest

from tests import harness
from tests.driver import Visitor


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def address(server_log):
    with server_log.open("w") as log, harness.server(log=log) as (url, _):
        yield url


@pytest.fixture
def visit(browser, address, server_log):
    """Opens the page for a new visitor. Any script error or traceback fails the test."""
    visitors, logged = [], len(server_log.read_text())

    def open_page(scene=None, query="", **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1].open(scene, query)

    yield open_page
    faults = [(v.errors, v.page.get_by_test_id("stException").all_text_contents()) for v in visitors]
    for visitor in visitors:
        visitor.context.close()
    assert faults == [([], [])] * len(visitors)
    assert "Traceback" not in server_log.read_text()[logged:]
