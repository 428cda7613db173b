"""Opens a workbook in a Python of its own, which one that expands without bound may bring down."""

import pickle
import runpy
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ui.worker.bundles import Bundles


def exporter() -> Any:
    """The reader's `exported`, without the rest of the reader, which would import numpy."""
    tables = find_spec("ui.tables")
    assert tables and tables.origin
    return runpy.run_path(str(Path(tables.origin).with_name("sheet_export.py")))["exported"]


def export(job: Any, install: Callable[[str], None]) -> bytes:
    """`job` is a JavaScript buffer. It and the result are pickles: see `Host._export_apart`."""
    Bundles(install)
    return pickle.dumps(exporter()(*pickle.loads(job.to_bytes())))
