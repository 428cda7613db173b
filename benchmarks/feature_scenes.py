"""A scene for every feature, made from the declarations, so that a new one cannot escape the benchmark."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from core import BASES, LANDSCAPES, OPTIMIZERS, Adam, Legendre, Logistic, Peaks, Polynomial
from core.error_rules import RULES
from core.losses import LOSSES, Loss
from core.models.named_curves import NAMED_CURVES
from core.models.peaks import MOST_PEAKS, SHAPES
from core.samples import Sample
from core.settings import Configurable
from ui.experiment.kinds import KINDS
from ui.scene.pick import STACKED, Computed, Pick, computed_place
from ui.scene.points import Points, sampled
from ui.scene.scene import MAX_PINS, Parameter, Runner, Scene
from ui.scene.sheet import MAX_GROUPS, MAX_POINTS, Column, Sheet
from ui.scene.view import DESCENT_TABS, FIT_TABS, MAX_RUNNERS, DescentView, FitView

_VIEWS = {"fit": (FitView, FIT_TABS), "descent": (DescentView, DESCENT_TABS)}
_SHOWN_IN = {"penalty": "overfitting", "code": "rule"}
"""The tab that a setting of the view needs."""
LIVE_WEIGHTS = 20
"""With no more than this, every drag is to refit as it goes."""
_LARGE = 20
"""Where the slider of a basis's size ends."""
_Y, _CLASS, _ERROR, _GROUP, _COUNT, _TOTAL, _X_ERROR, _FEW_GROUPS, _STANDARDS, _REPEAT = range(3, 13)


class Case(NamedTuple):
    group: str
    name: str
    scene: Scene


@cache
def _sheet(rows: int, seed: int, curve: str = "") -> Sheet:
    """Three inputs, a y with outliers, and a column for every other role. Some standards have no x."""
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
        Column("count", 1.0 * rng.binomial(20, np.clip(0.1 + 0.8 * height, 0, 1))),
        Column("total", np.full(rows, 20.0)),
        Column("x error", rng.uniform(0.02, 0.1, rows)),
        Column("arm", np.arange(rows) % 3.0, labels=("a", "b", "c")),
        Column("standard", np.where((np.arange(rows) % 3 == 2) & (np.arange(rows) < 288), np.nan, x[0])),
        Column("repeat", 40 * (height + error * rng.standard_normal(rows))),
    )
    return Sheet(columns)


def _switches(owner: type[Configurable]) -> Iterator[tuple[str, Any]]:
    """Each choice other than the default."""
    for name, spec in owner.settings().items():
        for value in spec.choices or ([True, False] if spec.kind is bool else []):
            if value != (spec.default or False):
                yield name, value


def _modes(scene: Scene) -> list[str]:
    return list(_VIEWS) if scene.kind in ("basis", "model") else ["descent"]


def _in_each_view(group: str, name: str, scene: Scene) -> Iterator[Case]:
    for mode in _modes(scene):
        yield Case(group, f"{name}, {mode}", scene.viewed(mode=mode))


def _tabs(name: str, scene: Scene) -> Iterator[Case]:
    for mode, (_, tabs) in _VIEWS.items():
        for panel, label in tabs.items():
            if mode in _modes(scene):
                shown = scene.viewed(mode=mode, panel=panel, pause=scene.steps // 20)
                yield Case("tab", f"{label}, {name}, {mode}", shown)


def _view_settings(name: str, scene: Scene) -> Iterator[Case]:
    for mode, (view, _) in _VIEWS.items():
        for setting, value in _switches(view):
            if mode in _modes(scene):
                shown = scene.viewed(mode=mode, panel=_SHOWN_IN.get(setting, "none"), **{setting: value})
                yield Case("view", f"{setting}={value}, {name}", shown)


def cases(rows: int, seed: int = 0, crossed: bool = True) -> Iterator[Case]:
    """If `crossed`, tabs and switches come with every loss, and switches also with two inputs."""
    sheet = _sheet(rows, seed)

    def scene_of(loss: Loss | None = None, inputs: int = 1, **choices: Any) -> Scene:
        loss = loss or Scene().loss
        pick = Pick(tuple(range(inputs)), _CLASS if loss.gives_probability else _COUNT if loss.link else _Y)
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
        if kind == "network":
            yield from _networks(plain, scene_of(Logistic(), 2, kind=kind))
        elif plain.uses_points:
            yield from _options(kind, plain)
            yield from _laboratory(kind, plain)
    yield from _peaks(rows, seed)
    if crossed:
        yield from _view_settings("2 inputs", scene_of(inputs=2))
    yield from _in_each_view("model", "3 inputs", scene_of(inputs=3))
    yield from _tabs("a sample", replace(scene_of(), points=sampled(Sample(count=rows, seed=seed))))
    for key, basis in BASES.items():
        large = basis(**{basis.size_setting: _LARGE} if basis.size_setting else {})
        for loss in LOSSES.values() if crossed else [type(Scene().loss)]:
            yield from _in_each_view("model", f"{key}, {loss.key}", scene_of(loss(), basis=large))
    for loss in LOSSES.values() if crossed else ():
        yield from _largest_live(scene_of(loss(), basis=Legendre(LIVE_WEIGHTS - 1)))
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
        if name not in ("kind", "may_change", "ascend", "activation"):
            others[f"{name}={value}"] = replace(grouped if name == "grouping" else plain, **{name: value})
    for loss in (each() for each in LOSSES.values() if each().noise.is_robust):
        others[f"separate groups, {loss.key}"] = replace(grouped, grouping="separate", loss=loss)
        others[f"lasso, {loss.key}"] = replace(plain, lasso=0.02, loss=loss)
    for name, scene in others.items():
        yield from _in_each_view("option", f"{name}, {kind}", scene)
    pins = tuple(
        replace(plain, basis=Polynomial(at), model=f"a*x^b + {at}").as_pin() for at in range(MAX_PINS)
    )
    yield Case("option", f"pins, {kind}", replace(plain, pins=pins).viewed(mode="fit", panel="compare"))


def _largest_live(plain: Scene) -> Iterator[Case]:
    """With as many weights as a drag is sure to refit."""
    others = {"no penalty": plain} | {name: replace(plain, **{name: 0.02}) for name in ("ridge", "lasso")}
    if plain.loss.least_squares:
        others["errors in x"] = replace(plain, points=plain.points.picked(sigma=_ERROR, x_sigma=_X_ERROR))
    for name, scene in others.items():
        yield from _in_each_view("model", f"{LIVE_WEIGHTS} weights, {plain.loss.key}, {name}", scene)


def _networks(curve: Scene, classes: Scene) -> Iterator[Case]:
    largest = {name: Scene.settings()[name].high for name in ("layers", "units")}
    for name, scene in {"a curve": curve, "two inputs": classes}.items():
        scene = replace(scene, runners=(Runner(Adam()),))
        changes = [{}, largest, {"test": 0.2, "stop_early": True}, {"ridge": 0.01}]
        changes += [{setting: value} for setting, value in _switches(Scene) if setting == "activation"]
        for change in changes:
            yield Case("option", f"network, {name}, {change}", replace(scene, **change))


def _laboratory(kind: str, plain: Scene) -> Iterator[Case]:
    """The other roles of columns, and what is read off a fit."""
    ratio = Computed("ratio", "c3/max(c3)", ((_Y, _ERROR),))
    picks: dict[str, dict[str, Any]] = {
        "errors in x": {"sigma": _ERROR, "x_sigma": _X_ERROR},
        "a computed y": {"computed": (ratio,), "y": computed_place(0), "sigma": computed_place(0) - 1},
        "a range": {"x_range": "2 to 9"},
        "unknowns": {"x": (_STANDARDS,)},
        **{f"the rule {rule}": {"rule": rule, "rule_size": "5"} for rule in RULES},
    }
    if 2 * len(plain.points) <= MAX_POINTS:
        picks["replicates"] = {"y": STACKED, "stacked": (_Y, _REPEAT)}
    scenes = {name: replace(plain, points=plain.points.picked(**pick)) for name, pick in picks.items()}
    counted = plain.points.picked(y=_COUNT, totals=_TOTAL)
    scenes["totals"] = replace(plain, points=counted, loss=Logistic(), model="1/(1 + exp(a - b*x))")
    if kind == "model":
        for name, group in {"3 groups": _FEW_GROUPS, "many groups": _GROUP}.items():
            apart = replace(plain, points=plain.points.picked(group=group), grouping="separate")
            scenes[f"shared, {name}"] = replace(apart, parameters=(Parameter("b", shared=True),))
            scenes[f"the same in {name}"] = apart.viewed(same="b")
    else:
        line = replace(plain, basis=Polynomial(1))
        scenes |= {f"the shape of {name}": replace(line, **{name: 0.2}) for name in ("ridge", "lasso")}
        scenes["posterior"] = replace(plain, ridge=0.2).viewed(bands=True)
    for name, scene in scenes.items():
        yield from _in_each_view("laboratory", f"{name}, {kind}", scene)
    readings: dict[str, Any] = {
        "derived": "g = 1/b1; 2*g" if kind == "basis" else "g = a/b; 2*g",
        "predict": tuple(np.linspace(1, 9, 96)),
        "inverse": tuple(np.linspace(10, 35, 96)),
    }
    for name, value in readings.items():
        yield Case("laboratory", f"{name}, {kind}", plain.viewed(mode="fit", **{name: value}))


def _peaks(rows: int, seed: int) -> Iterator[Case]:
    rng = np.random.default_rng([rows, seed])
    x = np.linspace(0.1, 10, rows)
    for count in (1, 3, 6, MOST_PEAKS):
        places = np.linspace(0, 10, count + 2)[1:-1] + rng.uniform(-0.2, 0.2, count)
        y = sum(rng.uniform(5, 20) * np.exp(-(((x - place) * count / 1.5) ** 2)) for place in places)
        points = Points.of(np.column_stack([x, 2 + y + 0.3 * rng.standard_normal(rows)]))
        for shape in SHAPES if count in (3, MOST_PEAKS) else ["gaussian"]:
            if 5 * count < rows:
                scene = Scene(points, kind="model", model=Peaks(count, shape).formula)
                yield from _in_each_view("peaks", f"{count} {shape}", scene)
