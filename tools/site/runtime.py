"""Python for the browser, and the libraries that go with it. None of this is kept in the repository."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from tools.site.files import ROOT, Files, zipped
from ui.show.web_files import plotly_file

_NODE_MODULES = ROOT / "node_modules"
_WHEELS = ROOT / ".cache" / "wheels"
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_PINNED = {"numpy": "2.6.0", "segno": "1.6.6"}
_NOTICE = """This site carries the following, unchanged except that numpy's tests are left out.

Pyodide {pyodide}: Mozilla Public License 2.0 (MPL-2.0.txt). Its source is at https://github.com/pyodide/pyodide
Python {python} and its standard library: Python Software Foundation License (Python-2.0.1.txt)
numpy {numpy}: BSD 3-Clause, and the licences of its parts (numpy/)
segno {segno}: BSD 3-Clause (segno/)
plotly.js, from plotly {plotly}: MIT (plotly/)
"""


def runtime_files() -> Files:
    """By their paths in the runtime's folder."""
    pyodide = _NODE_MODULES / "pyodide"
    files = {name: (pyodide / name).read_bytes() for name in _PYODIDE}
    about = json.loads(files["pyodide-lock.json"])["info"]
    libraries = {
        "plotly/__init__.py": b"",
        f"plotly/package_data/{plotly_file().name}": plotly_file().read_bytes(),
    }
    for name, version in _PINNED.items():
        with ZipFile(_wheel(name, version, about)) as wheel:
            for path in wheel.namelist():
                if path.endswith(("/", ".pyi", ".h", ".a")) or "/tests/" in path:
                    continue
                if ".dist-info/" in path and "licen" in path.lower():
                    files[f"licences/{name}/{path.split('.dist-info/')[1].removeprefix('licenses/')}"] = (
                        wheel.read(path)
                    )
                libraries[path] = wheel.read(path)
    plotly = distribution("plotly")
    for file in plotly.files or ():
        if ".dist-info" in str(file) and file.name.startswith("LICENSE"):
            files[f"licences/plotly/{file.name}"] = file.read_binary()
    for licence in ("MPL-2.0", "Python-2.0.1"):
        spdx = json.loads((_NODE_MODULES / "spdx-license-list" / "licenses" / f"{licence}.json").read_bytes())
        files[f"licences/{licence}.txt"] = spdx["licenseText"].encode()
    version = json.loads((pyodide / "package.json").read_bytes())["version"]
    notice = _NOTICE.format(pyodide=version, python=about["python"], plotly=plotly.version, **_PINNED)
    return files | {
        "licences/NOTICE.txt": notice.encode(),
        "libraries.zip": zipped(libraries),
        plotly_file().name: plotly_file().read_bytes(),
    }


def _wheel(name: str, version: str, about: dict[str, str]) -> Path:
    folder = _WHEELS / about["abi_version"]
    if not any(folder.glob(f"{name}-{version}-*.whl")):
        platform = [
            f"--platform=pyemscripten_{about['abi_version']}_wasm32",
            f"--python-version={about['python']}",
        ]
        command = ["download", "--quiet", "--no-deps", "--only-binary=:all:", *platform, f"--dest={folder}"]
        subprocess.run([sys.executable, "-m", "pip", *command, f"{name}=={version}"], check=True)
    return next(folder.glob(f"{name}-{version}-*.whl"))
