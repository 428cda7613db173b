"""Fetches the modules that a first answer does not need, when they are first imported.

tools/site/bundles.py sorts them into bundles. This module imports nothing else of the project, since the
Python that opens a workbook has no use for numpy.
"""

import json
import site
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

FOLDER = Path(site.getsitepackages()[0])
"""Where every bundle is unpacked."""
INDEX = "bundles.json"
"""The bundle of each module that comes later."""


class Bundles:
    """An import finder."""

    def __init__(self, install: Callable[[str], None]) -> None:
        """`install` downloads and unpacks the bundle of that name, or raises."""
        self._install = install
        self._index: dict[str, str] = json.loads((FOLDER / INDEX).read_bytes())
        self._installed: set[str] = set()
        self.after_import: dict[str, Callable[[ModuleType], None]] = {}
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if (bundle := self._index.get(name)) is None:
            return None
        if bundle not in self._installed:
            self._install(bundle)
            self._installed.add(bundle)
        # Not in its package's own path, which may lead into the standard library's archive.
        folder = str(FOLDER.joinpath(*name.split(".")[:-1]))
        sys.path_importer_cache.pop(folder, None)  # It may have been listed before the bundle came.
        spec = PathFinder.find_spec(name, [folder])
        if spec and (adjust := self.after_import.get(name)):
            loader: Any = spec.loader
            execute = loader.exec_module
            loader.exec_module = lambda module: (execute(module), adjust(module))
        return spec
