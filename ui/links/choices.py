"""All of a Scene but its points, as query parameters."""

from dataclasses import replace

from core import BASES, OPTIMIZERS, InputError
from core.losses import LOSSES
from ui.links import version
from ui.links.picks import read_places, spell_pick
from ui.links.spelling import Query, read_choice, read_settings, spell_numbers, spell_settings
from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.scene import MAX_PINS, MODEL_FIELDS, Parameter, Pin, Runner, Scene
from ui.scene.view import MAX_RUNNERS, View

_RUNNERS = ("runner", *(f"runner{place}" for place in range(2, MAX_RUNNERS + 1)))
_PINS = tuple(f"pin{place}" for place in range(1, MAX_PINS + 1))
_ONE_TOO_MANY = f"runner{MAX_RUNNERS + 1}"
OPEN_GROUPS = ("parameter.", *(f"{pin}." for pin in _PINS))
"""Any parameter that starts with one of these belongs here."""


def choice_names() -> set[str]:
    """Every other parameter that can appear here."""
    basis, loss, runner = (
        {name for kind in kinds.values() for name in kind.settings()} for kinds in (BASES, LOSSES, OPTIMIZERS)
    )
    groups = {"basis": basis, "loss": loss, "view": set(View.settings())}
    groups |= dict.fromkeys(_RUNNERS, runner | set(Runner.settings()))
    dotted = {f"{group}.{name}" for group, names in groups.items() for name in names}
    return {*Scene.settings(), "basis", "loss", *_RUNNERS, _ONE_TOO_MANY, *dotted}


def spell_scene(scene: Scene, usual: Pick | None = None) -> dict[str, str]:
    """All but its sheet. The version comes last, so that a link that is cut off loses it."""
    return spell_pick(scene.points, usual) | spell_choices(scene) | {"v": version.VERSION}


def spell_choices(scene: Scene) -> dict[str, str]:
    basis, loss = scene.basis, scene.loss
    query = {} if basis.key == version.BASIS else {"basis": basis.key}
    query |= spell_settings(basis, "basis.", version.BASES.get(basis.key, {}))
    query |= {} if loss.key == version.LOSS else {"loss": loss.key}
    query |= spell_settings(loss, "loss.", version.LOSSES.get(loss.key, {}))
    query |= spell_settings(scene, "", version.SCENE)
    for parameter in scene.parameters:
        query |= spell_settings(parameter, f"parameter.{parameter.name}.", version.PARAMETER)
    for name, runner in zip(_RUNNERS, scene.runners, strict=False):
        optimizer = runner.optimizer
        if len(scene.runners) > 1 or optimizer.key != version.OPTIMIZER:
            query[name] = optimizer.key
        query |= spell_settings(optimizer, f"{name}.", version.OPTIMIZERS.get(optimizer.key, {}))
        query |= spell_settings(runner, f"{name}.", version.RUNNER)
    for name, pin in zip(_PINS, scene.pins, strict=False):
        spelled = {"x": spell_numbers(pin.x)} | spell_choices(pin.choices)
        spelled |= {"left_out": spell_numbers(pin.left_out)} if pin.left_out else {}
        spelled |= {} if pin.group is None else {"group": str(pin.group)}
        query |= {f"{name}.{key}": text for key, text in spelled.items()}
    return query | spell_settings(scene.view, "view.", version.VIEW)


def read_choices(query: Query, points: Points) -> Scene:
    if _ONE_TOO_MANY in query:
        raise InputError(f"A race has at most {MAX_RUNNERS} runners.")
    basis = read_choice("basis", query.get("basis", version.BASIS), BASES)
    loss = read_choice("loss", query.get("loss", version.LOSS), LOSSES)
    groups = {name.partition(".")[0] for name in query}
    parameters = sorted({name.rpartition(".")[0] for name in _under(query, "parameter.")})
    return Scene(
        points,
        basis(**read_settings(basis, query, "basis.", version.BASES.get(basis.key, {}))),
        tuple(_read_runner(query, name) for name in _RUNNERS if name == _RUNNERS[0] or name in groups),
        View(**read_settings(View, query, "view.", version.VIEW)),
        loss(**read_settings(loss, query, "loss.", version.LOSSES.get(loss.key, {}))),
        tuple(
            Parameter(name, **read_settings(Parameter, query, f"parameter.{name}.", version.PARAMETER))
            for name in parameters
        ),
        tuple(_read_pin(_under(query, f"{name}."), points) for name in _PINS if name in groups),
        **read_settings(Scene, query, "", version.SCENE),
    )


def _under(query: Query, prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): text for name, text in query.items() if name.startswith(prefix)}


def _read_runner(query: Query, name: str) -> Runner:
    kind = read_choice(name, query.get(name, version.OPTIMIZER), OPTIMIZERS)
    optimizer = kind(**read_settings(kind, query, f"{name}.", version.OPTIMIZERS.get(kind.key, {})))
    return Runner(optimizer, **read_settings(Runner, query, f"{name}.", version.RUNNER))


def _read_pin(query: Query, points: Points) -> Pin:
    own = {name: text for name, text in query.items() if not name.startswith("pin")}
    x = read_places("x", query["x"]) if "x" in query else points.pick.x
    left_out = read_places("left_out", query.get("left_out", ""))
    choices = read_choices(own, points)
    # A pin that names no column of its own has the scene's groups.
    group = (points.awaited.pick if points.awaited else points.pick).group
    group = next(iter(read_places("group", query.get("group", ""))), group)
    if choices.grouping == "pooled" or group is None:
        choices, group = replace(choices, grouping="pooled"), None
    if not points.awaited:
        points.picked(x=x, left_out=left_out, group=group)  # Refuses columns that the table lacks.
    return Pin(Scene(**{name: getattr(choices, name) for name in MODEL_FIELDS}), x, left_out, group)
