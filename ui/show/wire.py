"""A show as bytes: JSON, followed by its arrays in binary. web/common/wire.js reads it.

The JSON is [sizes, body], where an array stands as its name and `sizes` lists those that follow. A reply adds
its own number and that of an earlier one; its body then holds only what differs from that.
"""

import hashlib
import json
import struct
from functools import cache
from typing import Any

import numpy as np

from ui.show.figures.chart import Chart, Spec

_KEPT_REPLIES = 8


def encode(show: Spec) -> bytes:
    body, arrays = _taken_apart(show)
    return _packed(arrays, body)


class Wire:
    """One page's replies. A host may lose some, so each builds on the last one that the page says it has."""

    def __init__(self) -> None:
        self.seen = 0
        self._count = 0
        self._sent: dict[int, tuple[Any, frozenset[str]]] = {}

    def encode(self, show: Spec) -> bytes:
        text, arrays = _taken_apart(show)
        body, base = json.loads(text), self._sent.get(self.seen)
        self._count += 1
        self._sent[self._count] = body, frozenset(arrays)
        oldest = max(min(self.seen, self._count), self._count - _KEPT_REPLIES + 1)
        self._sent = {number: sent for number, sent in self._sent.items() if number >= oldest}
        if base is None:
            return _packed(arrays, f"{text},{self._count}")
        new = {name: data for name, data in arrays.items() if name not in base[1]}
        return _packed(new, f"{_json(_changes(base[0], body))},{self._count},{self.seen}")


def _json(value: Any, **options: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False, **options)


@cache
def _type_of(dtype: np.dtype[Any]) -> tuple[str, np.dtype[Any]]:
    """Its name, and the same type in the browser's byte order."""
    return dtype.type.__name__, dtype.newbyteorder("<")


def _taken_apart(show: Spec) -> tuple[str, dict[str, bytes]]:
    """An array is named by its content, so a show holds it once and the browser can spot a change."""
    arrays: dict[str, bytes] = {}
    seen: dict[int, tuple[Any, Spec]] = {}  # It holds each array, so that no other takes its id.

    def describe(value: Any) -> Any:
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if not isinstance(value, np.ndarray):
            if isinstance(value, Chart):
                return value.described()
            return value.item() if isinstance(value, np.generic) else vars(value)
        if id(value) not in seen:
            kind, little = _type_of(value.dtype)
            data = (value if value.dtype == little else value.astype(little)).tobytes()
            name = hashlib.sha256(data).hexdigest()[:12]
            arrays[name], named = data, {"$": name, "dtype": kind}
            seen[id(value)] = value, named | {"width": value.shape[1]} if value.ndim == 2 else named
        return seen[id(value)][1]

    return _json(show, default=describe), arrays


def _packed(arrays: dict[str, bytes], body: str) -> bytes:
    header = f"[{_json([[name, len(data)] for name, data in arrays.items()])},{body}]".encode()
    return b"".join([struct.pack("<I", len(header)), header, *arrays.values()])


def _changes(old: Any, new: Any) -> Any:
    """[value] replaces, [] removes, and an object holds the changes to some of the parts."""
    if type(old) is type(new) is dict:
        changed = {
            key: _changes(old.get(key), part) for key, part in new.items() if old.get(key, ...) != part
        }
        return changed | {key: [] for key in old if key not in new}
    if type(old) is type(new) is list and len(old) == len(new):
        return {at: _changes(old[at], part) for at, part in enumerate(new) if old[at] != part}
    return [new]
