"""The shipped configuration, in front of stand-ins for the replicas."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ui.links import MAX_BYTES, MAX_LINK


class Replica(BaseHTTPRequestHandler):
    """Says who it is and how much it was sent."""

    def do_PUT(self):
        size = len(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response(200)
        self.send_header("Replica", self.server.server_port)
        self.send_header("Received", size + len(self.path))
        self.end_headers()
        self.wfile.write(bytes(MAX_BYTES // 5 * ("/media/" in self.path)))

    do_GET = do_PUT

    def log_message(self, *_):
        pass


def stop(server):
    server.shutdown()
    server.server_close()


@pytest.fixture
def replicas():
    servers = [HTTPServer(("127.0.0.1", 0), Replica) for _ in range(2)]
    for server in servers:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield {server.server_port: server for server in servers}
    for server in servers:
        stop(server)


@pytest.fixture
def nginx(start_nginx, replicas):
    return start_nginx(replicas)


def ask(nginx, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", nginx.port, timeout=30)
    connection.request("PUT" if body else "GET", path, body, headers)
    response = connection.getresponse()
    response.size = len(response.read())
    connection.close()
    return response


def test_visitors_from_one_address_are_spread_and_each_stays_put(nginx, replicas):
    used = set()
    for _ in range(30):
        cookie = ask(nginx, "/fitscape/").headers["Set-Cookie"].partition(";")[0]
        answers = [ask(nginx, f"/fitscape/{path}", Cookie=cookie) for path in ("", "a", "b?c")]
        assert not any(answer.headers["Set-Cookie"] for answer in answers)
        (replica,) = {int(answer.headers["Replica"]) for answer in answers}
        used.add(replica)
    assert used == replicas.keys()


def test_a_visitor_without_cookies_stays_put_too(nginx):
    assert len({ask(nginx, f"/fitscape/{n}").headers["Replica"] for n in range(20)}) == 1


def test_the_longest_link_arrives_whole_and_is_never_logged(nginx, replicas):
    link = "/fitscape/?points=PRIVATE".ljust(MAX_LINK, "A")
    referer = {"Referer": nginx.url + link, "Cookie": "other=" + "c" * 4000}
    first = ask(nginx, link, **referer)
    assert first.headers["Received"] == str(MAX_LINK)
    stop(replicas[int(first.headers["Replica"])])
    assert ask(nginx, link, **referer).status == 200
    assert ask(nginx, link * 3).status == 414
    assert ask(nginx, "/fitscape?points=PRIVATE").headers["Location"] == "/fitscape/?points=PRIVATE"
    assert "502, 200" in nginx.logs()
    assert "PRIVATE" not in nginx.logs()


def test_downloads_need_no_temporary_file(nginx):
    assert ask(nginx, "/fitscape/media/PRIVATE.csv").size == MAX_BYTES // 5
    assert "GET /fitscape/media/ 200" in nginx.logs()
    assert "PRIVATE" not in nginx.logs()
