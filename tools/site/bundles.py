"""Sorts the site's Python into what a first answer needs, and bundles that are fetched later."""

import io
import json
import lzma
import pickle
import subprocess
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from tools.site.files import ROOT, Files, cached, gzipped, zipped
from tools.site.runtime import PYODIDE, about_pyodide
from ui.worker.bundles import INDEX

_RECORD = """
import { readFileSync, writeFileSync } from "node:fs";
// Node would quote the line that threw, which is a megabyte long.
process.on("uncaughtException", (error) => process.exit(console.error(error.message) ?? 1));
const [loader, from, to] = process.argv.slice(1);
const python = await (await import(loader)).loadPyodide();
const extractDir = python.runPython("import site; site.getsitepackages()[0]");
python.unpackArchive(new Uint8Array(readFileSync(from)), "zip", { extractDir });
writeFileSync(to, python.pyimport("in_pyodide").record().toJs());
"""
_OURS = ("core/", "ui/", "gallery/")
_LATER = {
    "ui/tables/": "tables",
    "python_calamine/": "workbooks",
    "plotly/": "plotly",
    "ui/web/": "plotly",  # Python reads both only to export the offline page.
    "numpy/": "numpy",
}
"""Where the files go that no stage imported. All other modules go in "rest"."""

Stages = dict[str, dict[str, bytes | None]]


def bundles(stdlib: Files, packages: Files) -> Files:
    """By name. Pyodide boots from "stdlib", so that is gzipped. Python unpacks the others, from xz."""
    stages = _stages(packages)
    tag = "".join(about_pyodide()["python"].split(".")[:2])
    sorted_files: dict[str, Files] = defaultdict(dict)
    index = {}
    # A package is found in one place only, so those that Pyodide boots with stay whole in its archive.
    booted = {path.partition("/")[0] for path in stages["boot"]} & {path.partition("/")[0] for path in stdlib}
    for path, data in (stdlib | packages).items():
        stage = next((name for name, imported in stages.items() if path in imported), None)
        usual = "first" if path.startswith(_OURS) else "rest"
        bundle = next((name for start, name in _LATER.items() if path.startswith(start)), usual)
        bundle = bundle if path.startswith(_OURS) or not stage else stage.replace("boot", "first")
        files = sorted_files["stdlib" if bundle == "first" and path.partition("/")[0] in booted else bundle]
        folder, slash, name = path.rpartition("/")
        if not (code := stage and stages[stage][path]):
            files[path] = data
        elif path.startswith(_OURS):  # Its source is shown and exported.
            files |= {path: data, f"{folder}{slash}__pycache__/{name[:-3]}.cpython-{tag}.pyc": code}
        else:
            files[f"{path}c"] = code
        if bundle != "first" and path.endswith((".py", ".so")):
            index[path.split(".")[0].removesuffix("/__init__").replace("/", ".")] = bundle
    sorted_files["first"][INDEX] = json.dumps(index, sort_keys=True).encode()
    boot = gzipped(zipped(sorted_files.pop("stdlib")))
    return {"stdlib": boot} | {name: _packed(files) for name, files in sorted_files.items()}


def _packed(files: Files) -> bytes:
    """A zip in up to three xz streams: libraries, the app, the gallery. One that is unchanged is cached."""

    def stream_of(path: str) -> int:
        return 2 if path.startswith("gallery/") else path.startswith((*_OURS, INDEX))

    archive = zipped(files, lambda path: (stream_of(path), path))
    with ZipFile(io.BytesIO(archive)) as listed:
        starts = {stream_of(each.filename): each.header_offset for each in reversed(listed.infolist())}
        # The zip's directory, which follows its files, changes with the gallery.
        cuts = sorted(({2: listed.start_dir} | starts).values())
    return b"".join(_xz(archive[start:end]) for start, end in pairwise([*cuts, len(archive)]))


def _xz(data: bytes) -> bytes:
    return cached("xz", {"": data}, lambda: lzma.compress(data, preset=6))


def _stages(packages: Files) -> Stages:
    files = packages | {"in_pyodide.py": (ROOT / "tools" / "site" / "in_pyodide.py").read_bytes()}

    def record() -> bytes:
        with TemporaryDirectory() as folder:
            given, made = Path(folder, "packages.zip"), Path(folder, "stages")
            given.write_bytes(zipped(files))
            arguments = [(PYODIDE / "pyodide.mjs").as_uri(), str(given), str(made)]
            subprocess.run(["node", "--input-type=module", "--eval", _RECORD, *arguments], check=True)
            return made.read_bytes()

    modules = {path: data for path, data in files.items() if path.endswith(".py")}
    stages: Stages = pickle.loads(
        cached("stages", modules | {"": json.dumps(about_pyodide()).encode()}, record)
    )
    return stages
