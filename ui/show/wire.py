"""A show as bytes: JSON, followed by its arrays in binary. web/wire.js reads it."""

import hashlib
import json
import struct
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from ui.show.figures.chart import Spec


def encode(show: Spec) -> bytes:
    """An array is named by its content, so a show holds it once and the browser can spot a change."""
    blobs: dict[str, bytes] = {}

    def describe(value: Any) -> Any:
        if is_dataclass(value):
            return vars(value)
        if isinstance(value, np.generic):
            return value.item()
        array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value
        data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
        name = hashlib.sha256(data).hexdigest()[:12]
        blobs[name] = data
        return {
            "$": name,
            "dtype": array.dtype.name,
            **({"width": array.shape[1]} if array.ndim == 2 else {}),
        }

    body = json.dumps(show, default=describe, separators=(",", ":"), allow_nan=False)
    header = f"[{json.dumps([[name, len(data)] for name, data in blobs.items()])},{body}]".encode()
    return b"".join([struct.pack("<I", len(header)), header, *blobs.values()])
