"""Sets of files, held in memory until the site is written."""

import hashlib
import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

ROOT = Path(__file__).resolve().parents[2]

Files = dict[str, bytes]
"""By path."""


def zipped(files: Files) -> bytes:
    """The same files give the same bytes, whenever they are zipped."""
    made = io.BytesIO()
    with ZipFile(made, "w") as archive:
        for path in sorted(files):
            archive.writestr(ZipInfo(path), files[path], ZIP_DEFLATED)
    return made.getvalue()


def version_of(files: Files) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.encode() + hashlib.sha256(files[path]).digest())
    return digest.hexdigest()[:10]
