"""The wheel, built and installed beside the test's own dependencies."""

import os
import subprocess
import sys

import psutil
import pytest

from tests.harness import ROOT, free_port, listening


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", folder / "site", wheel
    )
    return folder / "site"


@pytest.fixture
def elsewhere(site, tmp_path):
    """Options for a process that sees the installed copy and not the checkout."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("STREAMLIT_")}
    return {"cwd": tmp_path, "env": inherited | {"PYTHONPATH": str(site)}}


def test_it_installs_one_package(site):
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"fitscape", "bin"}


def test_it_holds_every_file_of_the_app(site):
    needed = [
        ROOT / "app.py",
        ROOT / ".streamlit/config.toml",
        *ROOT.glob("core/**/*"),
        *ROOT.glob("ui/**/*"),
    ]
    needed = [path.relative_to(ROOT) for path in needed if path.is_file() and "__pycache__" not in path.parts]
    needed = [path for path in needed if path.name != "generated.d.ts"]  # `make lint` writes it for itself.
    assert {".js", ".css", ".csv"} <= {path.suffix for path in needed}
    assert not [path for path in needed if not (site / "fitscape" / path).is_file()]


def test_the_core_is_a_library(elsewhere):
    program = "from fitscape import core; print(core.Regression([0, 1, 2], [1, 3, 5]).solve().predict(10))"
    assert float(python("-c", program, **elsewhere)) == pytest.approx(21)


def test_the_command_serves_the_page_on_loopback(site, elsewhere, new_visitor):
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true", "--server.baseUrlPath=class"]
    flags.append("--browser.gatherUsageStats=false")
    command = [sys.executable, site / "bin" / "fitscape", *flags]
    with listening(command, port, log=None, **elsewhere) as (url, process):
        connections = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}
        visitor = new_visitor(f"{url}class/").open(query="data=penguins&v=1")
        assert visitor.stage.get_attribute("data-points") == "342"


def test_the_command_finds_its_configuration(site, elsewhere):
    program = """
from streamlit import config
from streamlit.web import bootstrap
from fitscape.ui.server.launch import main
bootstrap.run = lambda *_, **__: print(*map(config.get_option, ["server.maxUploadSize", "server.address"]))
main()
"""
    assert python("-c", program, "--server.address=127.0.0.2", **elsewhere).split() == ["100", "127.0.0.2"]
