"""All of a Scene but its points, as query parameters."""

from core import BASES, OPTIMIZERS, InputError
from ui.links import version
from ui.links.spelling import Query, read_choice, read_settings, spell_settings
from ui.scene.points import Points
from ui.scene.scene import MAX_RUNNERS, Runner, Scene, View

_RUNNERS = ("runner", *(f"runner{place}" for place in range(2, MAX_RUNNERS + 1)))
_ONE_TOO_MANY = f"runner{MAX_RUNNERS + 1}"


def choice_names() -> set[str]:
    """Every parameter that can appear here."""
    basis = {name for kind in BASES.values() for name in kind.settings()}
    runner = {name for kind in OPTIMIZERS.values() for name in kind.settings()} | set(Runner.settings())
    groups = {"basis": basis, "view": set(View.settings())} | dict.fromkeys(_RUNNERS, runner)
    dotted = {f"{group}.{name}" for group, names in groups.items() for name in names}
    return {*Scene.settings(), "basis", *_RUNNERS, _ONE_TOO_MANY, *dotted}


def spell_choices(scene: Scene) -> dict[str, str]:
    basis = scene.basis
    query = {} if basis.key == version.BASIS else {"basis": basis.key}
    query |= spell_settings(basis, "basis.", version.BASES.get(basis.key, {}))
    query |= spell_settings(scene, "", version.SCENE)
    for name, runner in zip(_RUNNERS, scene.runners, strict=False):
        optimizer = runner.optimizer
        if len(scene.runners) > 1 or optimizer.key != version.OPTIMIZER:
            query[name] = optimizer.key
        query |= spell_settings(optimizer, f"{name}.", version.OPTIMIZERS.get(optimizer.key, {}))
        query |= spell_settings(runner, f"{name}.", version.RUNNER)
    return query | spell_settings(scene.view, "view.", version.VIEW)


def read_choices(query: Query, points: Points) -> Scene:
    if _ONE_TOO_MANY in query:
        raise InputError(f"A race has at most {MAX_RUNNERS} runners.")
    basis = read_choice("basis", query.get("basis", version.BASIS), BASES)
    groups = {name.partition(".")[0] for name in query}
    return Scene(
        points,
        basis(**read_settings(basis, query, "basis.", version.BASES.get(basis.key, {}))),
        tuple(_read_runner(query, name) for name in _RUNNERS if name == _RUNNERS[0] or name in groups),
        View(**read_settings(View, query, "view.", version.VIEW)),
        **read_settings(Scene, query, "", version.SCENE),
    )


def _read_runner(query: Query, name: str) -> Runner:
    kind = read_choice(name, query.get(name, version.OPTIMIZER), OPTIMIZERS)
    optimizer = kind(**read_settings(kind, query, f"{name}.", version.OPTIMIZERS.get(kind.key, {})))
    return Runner(optimizer, **read_settings(Runner, query, f"{name}.", version.RUNNER))
