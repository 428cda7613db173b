"""Writes the TypeScript types of gestures and chart layers from their declarations in Python."""

import json
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

import ui.session.gestures  # noqa: F401 (they register themselves, and import every chart)
from ui.session.gesture import COMMON, HANDLERS, Fields, field_types
from ui.show.figures.layers import Layer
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


def main() -> None:
    layers: list[Any] = Layer.__subclasses__()
    lines = [
        f"type Gesture = {{ {_fields(COMMON, True)} }} & (",
        *(
            f"  | {{ type: {json.dumps(key)}; {_fields(handler.fields, True)} }}"
            for key, handler in HANDLERS.items()
        ),
        ");",
        "interface Layers {",
        *(f"  {kind.type}: {{ {_fields(field_types(kind), False)} }};" for kind in layers),
        "}",
    ]
    (WEB / "types" / "generated.d.ts").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
