"""What a gesture is, and how one is read from a message. Its fields' types are all that the checks need."""

import base64
import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, replace
from functools import cache
from types import UnionType
from typing import Any, ClassVar, TypeVar, dataclass_transform, get_args, get_origin, get_type_hints

from core import InputError
from ui.scene.scene import Scene
from ui.session.session import Session

GESTURES: dict[str, type["Gesture"]] = {}
"""Every gesture by its key, which is its `type` in a message."""

T = TypeVar("T")


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Gesture:
    """A user's action. Each subclass is made a dataclass of what its message holds.

    It defines `edited` if it only changes the scene, and otherwise `apply`.
    """

    key: ClassVar[str]
    quiet: ClassVar[bool] = False
    """Whether it leaves a notice standing, since the person did not ask for anything new."""
    undoable: ClassVar[bool] = False
    """Whether it is a step to undo even if it changes only the view."""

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

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        if hasattr(cls, "key"):
            GESTURES[cls.key] = cls

    def edited(self, session: Session) -> Scene:
        raise NotImplementedError

    def apply(self, session: Session) -> None:
        self._commit(session, self.edited(session))

    def _commit(self, session: Session, scene: Scene) -> None:
        session.edit(scene, self.drag, "end" if self.whole else "play", self.undoable)

    def attempted(self) -> tuple[str, str | None]:
        """The field of the control that it came from, and the text that was typed there."""
        return self.key, None


class RowGesture(Gesture):
    """About one row. The page names it by `id`, since rows may move before the gesture arrives."""

    row: int = -1
    """Its place among the points now, which is all that `edited` reads. An `id` overrides it."""
    id: int | None = None
    adds: bool = False
    """Whether an unknown id is a new row."""
    columns: list[int] | None = None
    """The picked columns that the page showed."""
    writes: ClassVar[bool] = True
    """Whether it has values for those columns, so that the person must be told if it is dropped."""

    def apply(self, session: Session) -> None:
        points = session.scene.points
        if self.id is None and self.row < 0:
            raise InputError("The page sent an edit with neither an “id” nor a “row”.")
        if self.writes and self.columns not in (None, list(points.pick.listed)):
            raise InputError("Other columns were chosen before that edit arrived, so it was not made.")
        row = self.row if self.id is None else points.row_with(self.id)
        if row is not None:
            scene = replace(self, row=row).edited(session)
        elif not self.writes:
            return
        elif self.id is not None and self.adds and points.sheet.ids.row_of(self.id) is None:
            scene = replace(self, row=len(points)).edited(session)
            if len(scene.points) > len(points):
                scene = replace(scene, points=scene.points.with_id(len(points), self.id))
        else:
            raise InputError("That row is no longer among the points, so the edit was not made.")
        self._commit(session, scene)


def read_gesture(sent: Mapping[str, Any]) -> Gesture:
    key = sent.get("type")
    if not isinstance(key, str) or key not in GESTURES:
        raise InputError(f"The page sent an unknown gesture, “{str(key)[:40]}”. Reload it.")
    return read_as(GESTURES[key], {name: value for name, value in sent.items() if name != "type"})


@cache
def field_types(kind: type) -> dict[str, tuple[Any, bool]]:
    """Each field's type, and whether it must be given."""
    hints = get_type_hints(kind)
    return {
        each.name: (hints[each.name], each.default is MISSING and each.default_factory is MISSING)
        for each in fields(kind)
    }


def read_as(kind: type[T], sent: Mapping[str, Any]) -> T:
    types, found = field_types(kind), {}  # type: ignore[arg-type]
    for name in sent.keys() | {name for name, (_, needed) in types.items() if needed}:
        try:
            found[name] = _as(types[name][0], sent[name])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise InputError(
                f"The page sent a {kind.__name__} whose “{name[:40]}” is unknown, missing or wrong."
            ) from None
    return kind(**found)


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
