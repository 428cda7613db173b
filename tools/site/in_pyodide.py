"""Runs in Pyodide, under Node. It finds the modules that each stage of a visit imports, and compiles them.

Compiling is most of what a start would otherwise wait for, and only the same Python can do it beforehand.
"""

import importlib
import marshal
import pickle
import pkgutil
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from ui.worker.bundles import FOLDER

_LINKS = [
    "",
    "data=penguins&pick.group=2&loss=huber&view.mode=fit&view.panel=check",
    "data=sample&kind=model&model=A*sin(w*x)&runner=sgd",
    "data=co2&basis=polynomial&test=0.3&view.mode=fit&view.panel=overfitting",
]
_UNCHECKED_HASH = b"\1" + bytes(11)
"""The rest of a .pyc file's header: see PEP 552."""


def _import_all(package: str, but: tuple[str, ...]) -> None:
    for found in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if found.name not in but:
            importlib.import_module(f"{package}.{found.name}")


def _boot() -> None:
    """Pyodide's own start, which is over."""


def _first() -> None:
    from urllib.parse import parse_qsl

    from ui.session.reply import reply
    from ui.session.session import Session

    for link in _LINKS:
        address = {"type": "address", "query": dict(parse_qsl(f"{link}&v=2")), "number": 1}
        reply(Session(), {"sender": "", "gestures": [address, {"type": "drawer", "open": True, "number": 2}]})
    importlib.import_module("ui.worker.host")
    for name in ("numpy.fft", "numpy.ma", "numpy.polynomial", "_ast_unparse", "_pylong", "_strptime"):
        importlib.import_module(name)


def _sharing() -> None:
    importlib.import_module("segno")


def _tables() -> None:
    importlib.import_module("ui.tables").read_table(b"day;y\n1.5.2020;2,5\n2.5.2020;3\n", "")
    _import_all("encodings", but=("mbcs", "oem", "_win_cp_codecs"))


def _workbooks() -> None:
    importlib.import_module("ui.tables.sheet_export")


def _compiled(path: str, source: bytes) -> bytes:
    # The project's docstrings are shown and exported. Those of libraries are most of their size.
    code = compile(source, FOLDER / path, "exec", optimize=0 if path.startswith(("core/", "ui/")) else 2)
    return MAGIC_NUMBER + _UNCHECKED_HASH + marshal.dumps(code)


def record() -> bytes:
    """A pickle of the files that each stage is first to import, with their bytecode (None for a .so)."""
    stdlib = zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip")))
    stages: dict[str, dict[str, bytes | None]] = {}
    seen = {__file__}
    for stage in (_boot, _first, _sharing, _tables, _workbooks):
        stage()
        files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())} - seen
        seen |= files
        found = stages[stage.__name__[1:]] = {}
        for file in map(Path, sorted(files)):
            if file.is_relative_to(FOLDER):
                path, source = str(file.relative_to(FOLDER)), file.read_bytes()
            elif file.is_relative_to(str(stdlib.filename)):
                path = str(file.relative_to(str(stdlib.filename)))
                source = stdlib.read(path)
            else:
                continue
            found[path] = _compiled(path, source) if file.suffix == ".py" else None
    return pickle.dumps(stages)
