"""Sets of files, held in memory until the site is written."""

import gzip
import hashlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache"
_MOST_CACHED = 40

Files = dict[str, bytes]
"""By path."""


def zipped(files: Files, order: Callable[[str], Any] = str) -> bytes:
    """Not compressed, since the whole compresses better. The same files always give the same bytes."""
    made = io.BytesIO()
    with ZipFile(made, "w") as archive:
        for path in sorted(files, key=order):
            archive.writestr(ZipInfo(path), files[path])
    return made.getvalue()


def version_of(files: Files) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.encode() + hashlib.sha256(files[path]).digest())
    return digest.hexdigest()[:10]


def cached(work: str, inputs: Files, make: Callable[[], bytes]) -> bytes:
    """Keeps the slow steps' results, which most builds share with the one before."""
    file = CACHE / "site" / f"{work}-{version_of(inputs)}"
    if file.exists():
        file.touch()
        return file.read_bytes()
    data, unfinished = make(), file.with_suffix(f".{os.getpid()}")
    file.parent.mkdir(parents=True, exist_ok=True)
    for old in sorted(file.parent.iterdir(), key=os.path.getmtime)[:-_MOST_CACHED]:
        old.unlink(missing_ok=True)
    unfinished.write_bytes(data)
    unfinished.replace(file)
    return data


def gzipped(data: bytes) -> bytes:
    return cached("gzip", {"": data}, lambda: gzip.compress(data, mtime=0))
