"""Python for the browser, and the libraries that go with it. None of this is kept in the repository."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from tools.site.files import CACHE, ROOT, Files, gzipped
from ui.show.web_files import plotly_file

PYODIDE = ROOT / "node_modules" / "pyodide"
FONT = ROOT / "node_modules" / "@fontsource-variable" / "source-sans-3"
"""The face that Streamlit has, so that both hosts look the same."""
_SCRIPTS = ("greek", "latin-ext", "latin")
CORE = {"loader": "pyodide.mjs", "glue": "pyodide.asm.mjs", "wasm": "pyodide.asm.wasm"}
_PINNED = {"numpy": "2.6.0", "segno": "1.6.6", "python_calamine": "0.12.0"}
_NOTICE = """This site carries the following, in part as bytecode, and without numpy's tests.

Pyodide {pyodide}: Mozilla Public License 2.0 (MPL-2.0.txt). Its source is at https://github.com/pyodide/pyodide
Python {python} and its standard library: Python Software Foundation License (Python-2.0.1.txt)
numpy {numpy}: BSD 3-Clause, and the licences of its parts (numpy/)
segno {segno}: BSD 3-Clause (segno/)
python-calamine {python_calamine}: MIT (python_calamine/)
plotly.js, from plotly {plotly}: MIT (plotly/)
Source Sans 3, by Adobe: SIL Open Font License 1.1 (OFL-1.1.txt)
"""


def about_pyodide() -> dict[str, str]:
    """The heading of its lock file."""
    about: dict[str, str] = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    return about


def stdlib_files() -> Files:
    with ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        return {path: archive.read(path) for path in archive.namelist() if not path.endswith("/")}


def library_files() -> tuple[Files, Files]:
    """What Python imports, and the licences of that."""
    libraries = {"plotly/__init__.py": b"", "plotly/package_data/plotly.min.js": plotly_file().read_bytes()}
    licences = {}
    for name in _PINNED:
        with ZipFile(wheel_of(name)) as wheel:
            for path in wheel.namelist():
                _, in_info, inner = path.partition(".dist-info/")
                if path.endswith(("/", ".pyi", ".h", ".a")) or "/tests/" in path:
                    continue
                if not in_info:
                    libraries[path] = wheel.read(path)
                elif "licen" in inner.lower():
                    licences[f"licences/{name}/{inner.removeprefix('licenses/')}"] = wheel.read(path)
    return libraries, licences


def runtime_files() -> Files:
    """By their paths in the runtime's folder. No host takes a .bin file for one that it should unpack."""
    files = {"plotly.min.js": plotly_file().read_bytes()}
    for name in CORE.values():
        files[f"{name}.bin"] = gzipped((PYODIDE / name).read_bytes())
    for script in _SCRIPTS:
        files[f"{script}.woff2"] = (FONT / "files" / f"source-sans-3-{script}-wght-normal.woff2").read_bytes()
    files["licences/OFL-1.1.txt"] = (FONT / "LICENSE").read_bytes()
    plotly = distribution("plotly")
    for file in plotly.files or ():
        if ".dist-info" in str(file) and file.name.startswith("LICENSE"):
            files[f"licences/plotly/{file.name}"] = file.read_binary()
    for licence in ("MPL-2.0", "Python-2.0.1"):
        spdx = json.loads(
            (PYODIDE.parent / "spdx-license-list" / "licenses" / f"{licence}.json").read_bytes()
        )
        files[f"licences/{licence}.txt"] = spdx["licenseText"].encode()
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    notice = _NOTICE.format(
        pyodide=version, python=about_pyodide()["python"], plotly=plotly.version, **_PINNED
    )
    return files | {"licences/NOTICE.txt": notice.encode()}


def font_faces(folder: str) -> str:
    """A browser fetches only those whose letters are on the page."""
    ranges = json.loads((FONT / "unicode.json").read_bytes())
    return "\n".join(
        f'@font-face {{ font-family: "Source Sans"; font-weight: 200 900; font-display: swap; '
        f"src: url({folder}{script}.woff2); unicode-range: {ranges[script]}; }}"
        for script in _SCRIPTS
    )


def wheel_of(name: str) -> Path:
    version, about = _PINNED[name], about_pyodide()
    folder = CACHE / "wheels" / about["abi_version"]
    if not any(folder.glob(f"{name}-{version}-*.whl")):
        platform = [
            f"--platform=pyemscripten_{about['abi_version']}_wasm32",
            f"--python-version={about['python']}",
        ]
        command = ["download", "--quiet", "--no-deps", "--only-binary=:all:", *platform, f"--dest={folder}"]
        subprocess.run([sys.executable, "-m", "pip", *command, f"{name}=={version}"], check=True)
    return next(folder.glob(f"{name}-{version}-*.whl"))
