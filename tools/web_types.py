"""Writes the TypeScript types of gestures and chart layers from their dataclasses in Python."""

import json
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import ui.session.gestures  # noqa: F401 (they register themselves)
from ui.session.gesture import GESTURES, Gesture, field_types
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
    if origin is UnionType:
        return f"({' | '.join(map(_type, inner))})"
    if origin is list:
        return f"{_type(inner[0])}[]"
    if origin is dict:
        return f"Record<string, {_type(inner[1])}>"
    if isinstance(hint, type) and is_dataclass(hint):
        return f"{{ {_fields(hint)} }}"
    return _PLAIN.get(hint, "any")


def _fields(kind: type, but: Any = ()) -> str:
    types = field_types(kind).items()
    return " ".join(
        f"{name}{'' if needed else '?'}: {_type(hint)};" for name, (hint, needed) in types if name not in but
    )


def main() -> None:
    shared = field_types(Gesture)
    gestures = [
        f"  | {{ type: {json.dumps(key)}; {_fields(kind, shared)} }}" for key, kind in GESTURES.items()
    ]
    lines = [f"type Gesture = {{ {_fields(Gesture)} }} & (", *gestures, ");"]
    (WEB / "types" / "generated.d.ts").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
