"""What a gesture is, and how one is read from a message. Its handler's signature gives the checks."""

import base64
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from core import InputError
from ui.scene.scene import Scene
from ui.session.session import Session

T = TypeVar("T")
Fields = dict[str, tuple[Any, bool]]
"""Each field's type, and whether it must be given."""
_Act = TypeVar("_Act", bound=Callable[..., Scene | None])


class Handler(NamedTuple):
    act: Callable[..., Scene | None]
    takes_scene: bool
    fields: Fields
    quiet: bool
    undoable: bool


HANDLERS: dict[str, Handler] = {}
"""By the `type` of their gestures."""


def gesture(key: str, quiet: bool = False, undoable: bool = False) -> Callable[[_Act], _Act]:
    """Registers a function of the Scene or the Session, and then of what the message holds.

    A Scene that it returns takes the place of the one on show. A `quiet` gesture leaves a notice standing,
    since the person asked for nothing new. An `undoable` one is a step to undo even if only the view changes.
    """

    def register(act: _Act) -> _Act:
        (_, (subject, _)), *fields = field_types(act).items()
        HANDLERS[key] = Handler(act, subject is Scene, dict(fields), quiet, undoable)
        return act

    return register


@dataclass(frozen=True)
class Gesture:
    """A user's action: the `values` for its handler, and then what any gesture may say."""

    type: str
    values: dict[str, Any]
    number: int = 0
    drag: str = ""
    """The name of the drag that it is part of."""
    dragging: bool = False
    whole: bool = False
    """Whether the new run is shown whole, instead of being played."""
    take: int | None = None
    """The run that the page showed. If that has been replaced since, the gesture is dropped."""
    boxed: bool = False
    """Whether it comes from a control that shows a refusal beside itself."""

    @property
    def quiet(self) -> bool:
        return HANDLERS[self.type].quiet

    def apply(self, session: Session) -> None:
        handler = HANDLERS[self.type]
        if scene := handler.act(session.scene if handler.takes_scene else session, **self.values):
            session.edit(scene, self.drag, "end" if self.whole else "play", handler.undoable)

    def attempted(self) -> tuple[str, str | None]:
        """The field of the control that it came from, and the text that was typed there."""
        if self.type == "typed":
            return self.values["field"], self.values["text"]
        return next(iter(self.values["values"]), "") if self.type == "set" else self.type, None


@cache
def field_types(made: Callable[..., Any]) -> Fields:
    """Of a dataclass or a function. `**more: Unpack[T]` stands for the fields of T, all optional."""
    hints, fields = get_type_hints(made), Fields()
    for name, each in inspect.signature(made).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            fields |= {key: (hint, False) for key, hint in get_type_hints(*get_args(hints[name])).items()}
        else:
            fields[name] = hints[name], each.default is each.empty
    return fields


COMMON = {name: field for name, field in field_types(Gesture).items() if name not in ("type", "values")}


def read_gesture(sent: Mapping[str, Any]) -> Gesture:
    key = sent.get("type")
    if not isinstance(key, str) or key not in HANDLERS:
        raise InputError(f"The page sent an unknown gesture, “{str(key)[:40]}”. Reload it.")
    own = HANDLERS[key].fields
    found = _checked(f"“{key}” gesture", COMMON | own | {"type": (str, True)}, sent)
    values, common = ({name: found[name] for name in found.keys() & names} for names in (own, COMMON))
    return Gesture(key, values, **common)


def read_as(kind: Callable[..., T], sent: Mapping[str, Any]) -> T:
    return kind(**_checked(kind.__name__, field_types(kind), sent))


def _checked(what: str, fields: Fields, sent: Mapping[str, Any]) -> dict[str, Any]:
    found = {}
    for name in sent.keys() | {name for name, (_, needed) in fields.items() if needed}:
        try:
            found[name] = _as(fields[name][0], sent[name])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise InputError(
                f"The page sent a {what} whose “{name[:40]}” is unknown, missing or wrong."
            ) from None
    return found


def _as(hint: Any, value: Any) -> Any:
    origin, inner = get_origin(hint), get_args(hint)
    if hint is Any:
        return value
    if origin is UnionType:
        return None if value is None else _as(inner[0], value)
    if origin is list and isinstance(value, list | tuple):
        return [_as(inner[0], item) for item in value]
    if origin is dict and isinstance(value, dict):
        return {_as(str, name): _as(inner[1], item) for name, item in value.items()}
    if hint is bytes and isinstance(value, str):  # A page sends base64.
        return base64.b64decode(value)
    if hint is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if hint is not float and type(value) is hint:
        return value
    raise TypeError
