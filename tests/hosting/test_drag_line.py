"""The moves of a drag take a line of their own, and nothing is lost when that line fails."""

import gzip
import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.harness import server
from ui.server.component import PLOTLY_PATH
from ui.server.drag_line import PATH
from ui.show.web_files import plotly_file


@pytest.fixture(scope="module")
def url():
    with server("--server.baseUrlPath=class", "--server.scriptHealthCheckEnabled=true") as (address, _):
        # As on Community Cloud, the script's first run is for a health check, with no visitor.
        with build_opener(ProxyHandler({})).open(f"{address}class/_stcore/script-health-check") as health:
            assert health.read() == b"ok"
        yield f"{address}class/"


def drag_a_point(visitor, answered):
    """Returns how many pictures came before the release."""
    page, takes = visitor.page, set()
    x, y = visitor.pixel("fit-view", 2, 45)
    page.mouse.move(x, y)
    page.mouse.down()
    for move in range(1, 16):
        page.mouse.move(x, y - 6 * move)
        if answered:
            visitor.settle()
        takes.add(visitor.stage.get_attribute("data-take"))
    page.mouse.up()
    visitor.rest()
    return len(takes)


def test_a_drag_ends_the_same_on_the_line_without_it_and_on_a_dead_one(new_visitor, url):
    ends, answers = set(), []
    for way in ("open", "refused", "dead"):
        page = (visitor := new_visitor(url)).page
        if way == "open":
            page.on("websocket", lambda line: PATH in line.url and line.on("framereceived", answers.append))
        else:
            page.route_web_socket(f"**/{PATH}", lambda line, way=way: way == "refused" and line.close())
        first = visitor.open().type("Step size, typed", "0.002").page.url
        pictures = drag_a_point(visitor, answered=way != "dead")
        assert pictures > 1 or way == "dead"
        assert page.url != first
        ends.add(page.url)
        assert visitor.press("Undo").rest().page.url == first
        visitor.leave()
    assert answers
    assert len(ends) == 1


@pytest.mark.parametrize("text", [json.dumps({"sender": "a", "session": "0" * 32}), "[]", "{", b"\0"])
def test_the_line_answers_only_a_known_session(url, text):
    address = url.replace("http", "ws") + PATH
    with connect(address, proxy=None) as line, pytest.raises(ConnectionClosed):
        line.send(text)
        line.recv(timeout=20)


def test_plotly_is_compressed_only_once_and_only_for_those_who_ask(new_visitor, url):
    new_visitor(url).open()

    def fetched(encoding):
        request = Request(url + PLOTLY_PATH, headers={"Accept-Encoding": encoding})
        with build_opener(ProxyHandler({})).open(request) as answer:
            return answer.read()

    whole, zipped = plotly_file().read_bytes(), fetched("gzip")
    assert fetched("identity") == gzip.decompress(zipped) == whole
    assert zipped[4:8] == fetched("gzip")[4:8] != bytes(4)  # When it was compressed. Streamlit's has no time.
