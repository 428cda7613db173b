"""The real app on two replicas behind nginx, under a base path, in a real browser."""

import os
import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.harness import server

NAME = "PrivateDose"


@dataclass
class Replica:
    process: Popen
    log: Path
    temporary: Path


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    """By port. Each has a log and a folder for temporary files of its own. The last test kills one."""
    tmp_path = tmp_path_factory.mktemp("replicas")
    with ExitStack() as stack:
        found = {}
        for name in "ab":
            log, temporary = tmp_path / f"{name}.log", tmp_path / name
            temporary.mkdir()
            env = os.environ | {"TMPDIR": str(temporary), "STREAMLIT_SERVER_COOKIE_SECRET": "for this test"}
            started = server("--server.baseUrlPath=fitscape", log=stack.enter_context(log.open("w")), env=env)
            url, process = stack.enter_context(started)
            found[urlsplit(url).port] = Replica(process, log, temporary)
        yield found


@pytest.fixture(scope="module")
def nginx(start_nginx, replicas):
    return start_nginx(replicas)


@pytest.fixture
def visit(new_visitor):
    def open_page(url, cookies=()):
        visitor = new_visitor()
        visitor.context.add_cookies(cookies)
        return visitor.go(url)

    return open_page


def shows_points(visitor, count):
    expect(visitor.stage).to_have_attribute("data-points", str(count))


def upload(visitor, rows, name=NAME):
    text = f"{name},Effect\n" + "".join(f"{n % 97}.25,{n % 97 + n * n % 7}.5\n" for n in range(rows))
    shows_points(visitor.upload(f"{name}.csv", text).press("Descent"), rows)


def exported_path(visitor):
    return visitor.press("Export").download("Path (CSV)").path().read_text()


def served_by(nginx, route):
    """The port of the replica that last answered for a route."""
    return int(re.findall(rf"{route} \d+ \d+ .*:(\d+) ", nginx.logs())[-1])


def test_an_upload_reaches_no_other_visitor_no_disk_and_no_log(nginx, replicas, visit):
    # Both get the same cookie, which puts them on the same replica.
    together = [{"name": "fitscape", "value": "same", "url": nginx.url}]
    one, other = visit(nginx.url, together), visit(nginx.url, together)
    if psutil.LINUX:  # There a temporary file has no name to find, so writing a large one is made to fail.
        for replica in replicas.values():
            psutil.Process(replica.process.pid).rlimit(psutil.RLIMIT_FSIZE, (500_000, 500_000))
    upload(one, 200_000)  # Over 2 MB.
    shows_points(other, 6)
    upload(other, 11, "Height")
    shows_points(one, 200_000)
    assert NAME not in other.page.content()
    assert NAME in one.page.content()
    other.leave()

    nosy = visit(one.page.url, together)
    expect(nosy.page.get_by_text("does not hold its points")).to_be_visible()
    shows_points(nosy, 0)
    assert NAME not in one.page.url + nosy.page.content()

    assert not [file for replica in replicas.values() for file in replica.temporary.iterdir()]
    logs = nginx.logs() + "".join(replica.log.read_text() for replica in replicas.values())
    assert "GET /fitscape/ 200" in logs
    assert NAME not in logs and "96.25" not in logs


def test_a_link_with_data_outlives_the_replica_that_made_it(nginx, replicas, visit):
    teacher = visit(nginx.url)
    upload(teacher, 1500)
    dialog = teacher.press("Share").page.get_by_role("dialog")
    dialog.get_by_role("button", name="holds my data").click()
    teacher.settle()
    link = dialog.get_by_role("textbox", name="Link").input_value()
    teacher.page.keyboard.press("Escape")
    path = exported_path(teacher)
    assert link.startswith(f"{nginx.url}?points=")
    assert "?rows=" in teacher.page.url

    first = served_by(nginx, "/fitscape/")
    replicas[first].process.kill()
    replicas[first].process.wait()
    student = visit(link)
    shows_points(student, 1500)
    assert exported_path(student) == path
    assert NAME in path and path.count("\n") > 5
    assert served_by(nginx, "/fitscape/") != first

    teacher.page.reload()
    shows_points(teacher, 1500)
    assert urlsplit(link).query[:40] not in nginx.logs()
