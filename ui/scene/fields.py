"""A Scene's settings by their paths, such as "steps", "view.relief", "basis.degree" or "runner.step_size"."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core import InputError, Peaks
from core.samples import Sample
from core.settings import Configurable, Setting
from ui.scene import edits, table_edits
from ui.scene.curves import peaks_in, with_peaks
from ui.scene.points import sampled
from ui.scene.scene import Parameter, Scene

_CHOOSERS: dict[str, Callable[[Scene, Any], Scene]] = {
    "kind": edits.with_kind,
    "basis": edits.with_basis,
    "model": table_edits.with_equation,
    "loss": edits.with_loss,
    "runner": edits.with_optimizer,
}
TYPED_PICKS: dict[str, Callable[[Scene, str], Scene]] = {
    "pick.keep": table_edits.with_keep,
    "pick.x_range": table_edits.with_range,
    "pick.computed": table_edits.with_computed,
    "pick.sigma": table_edits.with_rule,
    "pick.rule_size": table_edits.with_rule_size,
}
_NOT_HERE = "That setting does not apply here."


def _owner(scene: Scene, field: str) -> tuple[Configurable, str]:
    group, _, name = field.rpartition(".")
    found: list[object] = []
    if group.startswith("parameter."):
        wanted = group.removeprefix("parameter.")
        found = [*(known for known in scene.parameters if known.name == wanted), Parameter(wanted)]
    elif group == "runner":
        found = [scene.runner, scene.runner.optimizer]
    elif group == "peaks":
        found = [peaks_in(scene)]
    elif group == "sample":
        found = [scene.points.preset]
    elif group in ("view", "basis", "loss"):
        found = [getattr(scene, group)]
    elif not group:
        found = [scene]
    for owner in found:
        if isinstance(owner, Configurable) and name in owner.settings():
            return owner, name
    raise InputError(_NOT_HERE)


def declaration(scene: Scene, field: str) -> Setting:
    owner, name = _owner(scene, field)
    return owner.settings()[name]


def value_of(scene: Scene, field: str) -> Any:
    return getattr(*_owner(scene, field))


def with_field(scene: Scene, field: str, value: Any) -> Scene:
    if field in _CHOOSERS:
        return _CHOOSERS[field](scene, value)
    if field in TYPED_PICKS and isinstance(value, str):
        return TYPED_PICKS[field](scene, value)
    if field.startswith("pick."):
        return _with_pick(scene, field.removeprefix("pick."), value)
    owner, name = _owner(scene, field)
    change, group = {name: owner.settings()[name].check(value)}, field.partition(".")[0]
    if isinstance(owner, Parameter):
        return edits.with_parameter(scene, owner.name, **change)
    if isinstance(owner, Peaks):
        return with_peaks(scene, replace(owner, **change))
    if isinstance(owner, Sample):
        return replace(scene, points=sampled(replace(owner, **change)))
    if group == "view":
        return scene.viewed(**change)
    if group == "runner":
        return scene.with_runner(scene.runner.tuned(**change))
    return edits.changed(scene, **(change if owner is scene else {group: replace(owner, **change)}))


def _with_pick(scene: Scene, name: str, value: Any) -> Scene:
    places = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if not all(type(place) is int for place in places):
        raise InputError(_NOT_HERE)
    if name == "stacked":
        return table_edits.with_y_columns(scene, tuple(places))
    if name == "uncomputed" and places:
        return table_edits.without_computed(scene, places[0])
    if name in ("x", "kept", "left_out"):
        return edits.with_pick(scene, **{name: tuple(places)})
    if name in ("sigma", "x_sigma", "group", "filter", "totals") or (name == "y" and places):
        return edits.with_pick(scene, **{name: places[0] if places else None})
    raise InputError(_NOT_HERE)
