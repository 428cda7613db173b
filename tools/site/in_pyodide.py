"""Runs in Pyodide, under Node. It finds the modules that each stage of a visit imports, and compiles them.

Compiling is most of what a start would otherwise wait for, and only the same Python can do it beforehand.
"""

import importlib
import marshal
import pickle
import pkgutil
import sys
import zipfile
import zipimport
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any

from ui.worker.bundles import FOLDER

_LINKS = [
    "",
    "data=penguins&pick.group=2&loss=huber&view.mode=fit&view.panel=check",
    "data=sample&kind=model&model=A*sin(w*x)&runner=sgd",
    "data=co2&basis=polynomial&test=0.3&view.mode=fit&view.panel=overfitting",
]
_PYC_HEADER = MAGIC_NUMBER + b"\1" + bytes(11)
"""With a hash that is not checked: see PEP 552."""
_STDLIB = next(path for path in sys.path if path.endswith(".zip"))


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


@cache
def _code(path: str, source: bytes) -> CodeType:
    # The project's docstrings are shown and exported. Those of libraries are most of their size.
    ours = path.startswith(("core/", "ui/"))
    return compile(source, FOLDER / path, "exec", dont_inherit=True, optimize=0 if ours else 2)


def _relative(file: str) -> str | None:
    """Its path among the packages, or in the standard library."""
    return next(
        (file.removeprefix(root) for root in (f"{FOLDER}/", f"{_STDLIB}/") if file.startswith(root)), None
    )


def _compile_once(source: Any, file: str, *more: Any, **options: Any) -> Any:
    """Imports use the code that is shipped, where they would compile it again, and from a zip twice."""
    if isinstance(source, bytes) and (path := _relative(file)):
        return _code(path, source)
    return compile(source, file, *more, **options)


def record() -> bytes:
    """A pickle of the files that each stage is first to import, with their bytecode (None for a .so)."""
    for importer in (zipimport, sys.modules["_frozen_importlib_external"]):
        vars(importer)["compile"] = _compile_once
    stdlib = zipfile.ZipFile(_STDLIB)
    stages: dict[str, dict[str, bytes | None]] = {}
    seen = {__file__}
    for stage in (_boot, _first, _sharing, _tables, _workbooks):
        stage()
        files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())} - seen
        seen |= files
        found = stages[stage.__name__[1:]] = {}
        for file in sorted(files):
            if path := _relative(file):
                source = stdlib.read(path) if file.startswith(_STDLIB) else Path(file).read_bytes()
                found[path] = (
                    _PYC_HEADER + marshal.dumps(_code(path, source)) if file.endswith(".py") else None
                )
    return pickle.dumps(stages)
