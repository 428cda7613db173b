"""A show as bytes: JSON, followed by its arrays in binary. web/common/wire.js reads it.

The JSON is [sizes, [names, show]]. An array stands as its place in `names`, and `sizes` lists those that
follow. A reply adds its own number and that of an earlier one, and then holds only what differs from that.
"""

import hashlib
import json
import struct
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from ui.show.figures.chart import Chart, Spec

_KEPT_REPLIES = 8
_PLAIN = {str, bool, int, float, type(None)}
_Encoder = partial(json.JSONEncoder, separators=(",", ":"), allow_nan=False, check_circular=False)


def encode(show: Spec) -> bytes:
    arrays = _Arrays()
    text = _Encoder(default=arrays.describe).encode(show)
    return _packed(arrays.data, f"[{_json(arrays.names)},{text}]")


class Wire:
    """One page's replies. A host may lose some, so each builds on the last one that the page says it has."""

    def __init__(self) -> None:
        self.seen = 0
        self._count = 0
        self._sent: dict[int, list[Any]] = {}

    def encode(self, show: Spec) -> bytes:
        arrays, base = _Arrays(), self._sent.get(self.seen)
        body = [arrays.names, _in_parts(show, _Encoder(default=arrays.describe).encode)]
        self._count += 1
        self._sent[self._count] = body
        oldest = max(min(self.seen, self._count), self._count - _KEPT_REPLIES + 1)
        self._sent = {number: sent for number, sent in self._sent.items() if number >= oldest}
        if base is None:
            return _packed(arrays.data, f"{_json(body)},{self._count}")
        known = set(base[0])
        new = {name: data for name, data in arrays.data.items() if name not in known}
        return _packed(new, f"{_json(_changes(base, body))},{self._count},{self.seen}")


@cache
def _type_of(dtype: np.dtype[Any]) -> tuple[str, np.dtype[Any]]:
    """Its name, and the same type in the browser's byte order."""
    return dtype.type.__name__, dtype.newbyteorder("<")


class _Arrays:
    """An array is named by its content, so a show holds it once and the browser can spot a change."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.data: dict[str, bytes] = {}
        self._seen: dict[int, tuple[Any, Spec]] = {}  # It holds each array, so that no other takes its id.

    def describe(self, value: Any) -> Any:
        if found := self._seen.get(id(value)):
            return found[1]
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if not isinstance(value, np.ndarray):
            if isinstance(value, Chart):
                return value.described()
            return value.item() if isinstance(value, np.generic) else vars(value)
        kind, little = _type_of(value.dtype)
        data = (value if value.dtype == little else value.astype(little)).tobytes()
        named = {"$": len(self.names), "dtype": kind}
        if value.ndim == 2:
            named["width"] = value.shape[1]
        self.names.append(name := hashlib.sha256(data).hexdigest()[:12])
        self.data[name], self._seen[id(value)] = data, (value, named)
        return named


def _in_parts(whole: Spec | Chart, write: Callable[[Any], str]) -> Spec:
    """Each trace, and each other part, as the bytes of its JSON, which are small and quick to compare."""
    parts = whole.described() if isinstance(whole, Chart) else dict(whole)
    for key, part in parts.items():
        if key == "charts":
            parts[key] = [_in_parts(chart, write) for chart in part]
        elif key == "traces":
            parts[key] = [write(trace).encode() for trace in part]
        elif type(part) not in _PLAIN:
            parts[key] = write(part).encode()
    return parts


def _read(part: bytes) -> Any:
    return json.loads(part.decode())


_json = _Encoder(default=_read).encode


def _packed(arrays: dict[str, bytes], body: str) -> bytes:
    header = f"[{_json([[name, len(data)] for name, data in arrays.items()])},{body}]".encode()
    return b"".join([struct.pack("<I", len(header)), header, *arrays.values()])


def _changes(old: Any, new: Any) -> Any:
    """[value] replaces, [] removes, and an object holds the changes to some of the parts."""
    if type(old) is type(new) is bytes:
        old, new = _read(old), _read(new)
    if type(old) is type(new) is dict:
        changed = {
            key: _changes(old.get(key), part) for key, part in new.items() if old.get(key, ...) != part
        }
        return changed | {key: [] for key in old if key not in new}
    if type(old) is type(new) is list and len(old) == len(new):
        return {at: _changes(old[at], part) for at, part in enumerate(new) if old[at] != part}
    return [new]
