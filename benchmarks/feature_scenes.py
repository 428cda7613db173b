"""A scene for every feature, made from the declarations, so that a new one cannot escape the benchmark."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from core import BASES, LANDSCAPES, OPTIMIZERS, Polynomial
from core.losses import LOSSES, Loss
from core.models.named_curves import NAMED_CURVES
from core.samples import Sample
from core.settings import Configurable
from ui.experiment.kinds import KINDS
from ui.scene.descent_view import DESCENT_TABS, MAX_RUNNERS, DescentView
from ui.scene.fit_view import FIT_TABS, FitView
from ui.scene.pick import Pick
from ui.scene.points import Points, sampled
from ui.scene.scene import MAX_PINS, Runner, Scene
from ui.scene.sheet import MAX_GROUPS, Column, Sheet

_VIEWS = {"fit": (FitView, FIT_TABS), "descent": (DescentView, DESCENT_TABS)}
_SHOWN_IN = {"penalty": "overfitting", "code": "rule"}
"""The tab that a setting of the view needs."""
_LARGE = 20
"""Where the slider of a basis's size ends."""
_Y, _CLASS, _ERROR, _GROUP = 3, 4, 5, 6


class Case(NamedTuple):
    group: str
    name: str
    scene: Scene


@cache
def _sheet(rows: int, seed: int, curve: str = "") -> Sheet:
    """Three inputs, a y with outliers, two classes, error bars and as many groups as suit the rows."""
    rng = np.random.default_rng([rows, seed])
    groups = min(rows // 8, MAX_GROUPS)
    x, group = rng.uniform(0.1, 10, (3, rows)), np.arange(rows) % groups
    shape = NAMED_CURVES[curve].shape() if curve else np.sqrt(np.arange(81.0))
    height = np.interp(x[0], np.linspace(0.1, 10, len(shape)), shape / np.ptp(shape))
    error = rng.uniform(0.02, 0.06, rows)
    columns = (
        *(Column(f"x{at + 1}", values) for at, values in enumerate(x)),
        Column("y", 40 * (height + error * rng.standard_t(4, rows))),
        Column("class", 1.0 * (height + 0.3 * rng.logistic(size=rows) > 0.6), labels=("no", "yes")),
        Column("error", 40 * error),
        Column("site", 1.0 * group, labels=tuple(ascii_uppercase[:groups])),
    )
    return Sheet(columns)


def _switches(owner: type[Configurable]) -> Iterator[tuple[str, Any]]:
    """Each choice other than the default."""
    for name, spec in owner.settings().items():
        for value in spec.choices or ([True, False] if spec.kind is bool else []):
            if value != (spec.default or False):
                yield name, value


def _in_each_view(group: str, name: str, scene: Scene) -> Iterator[Case]:
    for mode in _VIEWS if scene.uses_points else ["descent"]:
        yield Case(group, f"{name}, {mode}", scene.viewed(mode=mode))


def _tabs(name: str, scene: Scene) -> Iterator[Case]:
    for mode, (_, tabs) in _VIEWS.items():
        for panel, label in tabs.items():
            if scene.uses_points or mode == "descent":
                shown = scene.viewed(mode=mode, panel=panel, pause=scene.steps // 20)
                yield Case("tab", f"{label}, {name}, {mode}", shown)


def _view_settings(name: str, scene: Scene) -> Iterator[Case]:
    for mode, (view, _) in _VIEWS.items():
        for setting, value in _switches(view):
            if scene.uses_points or mode == "descent":
                shown = scene.viewed(mode=mode, panel=_SHOWN_IN.get(setting, "none"), **{setting: value})
                yield Case("view", f"{setting}={value}, {name}", shown)


def cases(rows: int, seed: int = 0, crossed: bool = True) -> Iterator[Case]:
    """If `crossed`, tabs and switches come with every loss, and switches also with two inputs."""
    sheet = _sheet(rows, seed)

    def scene_of(loss: Loss | None = None, inputs: int = 1, **choices: Any) -> Scene:
        loss = loss or Scene().loss
        pick = Pick(tuple(range(inputs)), _CLASS if loss.link else _Y)
        usual = {"basis": Polynomial(3), "model": "a*x^b"} if inputs == 1 else {}
        return Scene(Points(sheet, pick), loss=loss, **usual | choices)

    for kind in KINDS:
        plain = scene_of(kind=kind)
        for loss in (each() for each in LOSSES.values()):
            scene, name = scene_of(loss, kind=kind), f"{kind}, {loss.key}"
            if scene == plain or scene.uses_points:
                yield from _in_each_view("loss", name, scene)
            if scene == plain or (crossed and scene.uses_points):
                yield from _tabs(name, scene)
                yield from _view_settings(name, scene)
            if kind == "basis":
                yield from _in_each_view("loss", f"{name}, 2 inputs", scene_of(loss, 2))
        for key, optimizer in OPTIMIZERS.items() if crossed or kind == "basis" else ():
            runner = Runner(optimizer(), optimizer.usual_batch)
            yield Case("optimizer", f"{key}, {kind}", replace(plain, runners=(runner,)))
        race = tuple(Runner(each()) for each in list(OPTIMIZERS.values())[::2][:MAX_RUNNERS])
        yield Case("optimizer", f"a race, {kind}", replace(plain, runners=race))
        if plain.uses_points:
            yield from _options(kind, plain)
    if crossed:
        yield from _view_settings("2 inputs", scene_of(inputs=2))
    yield from _in_each_view("model", "3 inputs", scene_of(inputs=3))
    yield from _tabs("a sample", replace(scene_of(), points=sampled(Sample(count=rows, seed=seed))))
    for key, basis in BASES.items():
        large = basis(**{basis.size_setting: _LARGE} if basis.size_setting else {})
        for loss in LOSSES.values() if crossed else [type(Scene().loss)]:
            yield from _in_each_view("model", f"{key}, {loss.key}", scene_of(loss(), basis=large))
    for key, curve in NAMED_CURVES.items():
        points = Points(_sheet.__wrapped__(rows, seed, key), Pick((0,), _Y))
        yield from _in_each_view("model", key, Scene(points, kind="model", model=curve.formula))
    for name, sight in LANDSCAPES.items() if crossed else ():
        scene = Scene(kind="landscape", landscape=sight.formula, ascend=sight.ascend)
        yield Case("model", name, scene)


def _options(kind: str, plain: Scene) -> Iterator[Case]:
    """What the sidebar adds to a model."""
    grouped = replace(plain, points=plain.points.picked(group=_GROUP))
    others = {"error bars": replace(plain, points=plain.points.picked(sigma=_ERROR))}
    others |= {f"{name}=0.2": replace(plain, **{name: 0.2}) for name in ("test", "ridge", "lasso")}
    for name, value in _switches(Scene):
        if name not in ("kind", "may_change", "ascend"):
            others[f"{name}={value}"] = replace(grouped if name == "grouping" else plain, **{name: value})
    for loss in (each() for each in LOSSES.values() if each().noise.limits_pull):
        others[f"separate groups, {loss.key}"] = replace(grouped, grouping="separate", loss=loss)
        others[f"lasso, {loss.key}"] = replace(plain, lasso=0.02, loss=loss)
    for name, scene in others.items():
        yield from _in_each_view("option", f"{name}, {kind}", scene)
    pins = tuple(
        replace(plain, basis=Polynomial(at), model=f"a*x^b + {at}").as_pin() for at in range(MAX_PINS)
    )
    yield Case("option", f"pins, {kind}", replace(plain, pins=pins).viewed(mode="fit", panel="compare"))
