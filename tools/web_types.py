"""Writes the TypeScript types of gestures and chart layers from their declarations in Python."""

import json
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

import ui.session.gestures  # noqa: F401 (they register themselves)
from ui.session.gesture import COMMON, HANDLERS, Fields, field_types
from ui.show import figures
from ui.show.web_files import WEB

_PLAIN: dict[Any, str] = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    bytes: "string",
    NoneType: "null",
}


def _type(hint: Any) -> str:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (UnionType, Union):
        return f"({' | '.join(map(_type, inner))})"
    if origin is Literal:
        return f"({' | '.join(map(json.dumps, inner))})"
    if origin in (list, tuple, Sequence):
        return f"{_type(inner[0])}[]"
    if origin is dict:
        return f"Record<string, {_type(inner[1])}>"
    if origin is np.ndarray:
        return f"{np.dtype(get_args(inner[1])[0]).name.capitalize()}Array"
    return _PLAIN.get(hint, "any")


def _fields(fields: Fields, optional: bool) -> str:
    """`optional` lets fields with a default be left out, as the browser may when it is the sender."""
    return " ".join(
        f"{name}{'?' if optional and not needed else ''}: {_type(hint)};"
        for name, (hint, needed) in fields.items()
    )


def _layers() -> Iterator[type]:
    for found in pkgutil.iter_modules(figures.__path__):
        module = import_module(f"{figures.__name__}.{found.name}")
        for kind in vars(module).values():
            declared = isinstance(kind, type) and is_dataclass(kind) and kind.__module__ == module.__name__
            if declared and get_origin(field_types(kind).get("type", [None])[0]) is Literal:
                yield kind


def main() -> None:
    lines = [
        f"type Gesture = {{ {_fields(COMMON, True)} }} & (",
        *(
            f"  | {{ type: {json.dumps(key)}; {_fields(handler.fields, True)} }}"
            for key, handler in HANDLERS.items()
        ),
        ");",
        "interface Layers {",
        *(f"  {vars(kind)['type']}: {{ {_fields(field_types(kind), False)} }};" for kind in _layers()),
        "}",
    ]
    (WEB / "types" / "generated.d.ts").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
