"""Seeded visits that ask for as much as a link can, drawn from the declarations of the settings."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np

from core import BASES, LANDSCAPES, OPTIMIZERS, InputError, Peaks
from core.formula import MAX_PARAMETERS
from core.losses import LOSSES
from core.models.named_curves import NAMED_CURVES, read_model
from core.optimizers import Stepped
from tests.limits.extreme_points import COUNTS, extreme_table
from tests.limits.long_formulas import long_formula, with_x_as
from ui import links
from ui.lessons.lesson import MAX_BEATS, Beat, Lesson
from ui.lessons.lesson_link import lesson_to_query
from ui.lessons.placeholders import PLACEHOLDERS
from ui.links.choices import spell_choices
from ui.links.version import VERSION
from ui.scene.scene import MAX_PINS, Parameter, Pin, Runner, Scene, View
from ui.scene.view import DESCENT_TABS, FIT_TABS, MAX_RUNNERS, MAX_STEPS

_MILLION = "data=sample&sample.count=1000000"
_WAVES = "%2B".join(f"{a}*sin({b}*x)*exp(-x/{c})" for a, b, c in ["abc", "dfg", "hjk", "mnp"] * 3)
_REPEATS = "%2B".join(["sin(a*x)*exp(b*x)"] * 16)
KNOWN = {
    "a sweep of huge batches": {
        "link": f"{_MILLION}&runner=momentum&runner.batch=999999&view.panel=sweep&v=1"
    },
    "a long formula of two parameters": {
        "link": f"data=sample&sample.count=20000&kind=model&model={_REPEATS}&v=1"
    },
    "a long formula": {"link": f"data=sample&sample.count=20000&kind=model&model={_WAVES}&v=2"},
}


def _formula(rng):
    if (chance := rng.random()) < 0.4:
        return rng.choice([*(curve.formula for curve in NAMED_CURVES.values()), "a*sin(b*x)", "a*x"])
    if chance < 0.6:
        return replace(_at_its_limits(rng, Peaks), **_switches(rng, Peaks)).formula
    names = [f"p{at}" for at in range(rng.choice([1, 2, 2, 5, 12, MAX_PARAMETERS]))]
    return long_formula(rng, names, "++*")


def _landscape(rng):
    return rng.choice([rng.choice(list(LANDSCAPES.values())).formula, long_formula(rng, "y", "++*")])


def _switches(rng, owner):
    """Any choice of each, and the usual one half of the time."""
    return {
        name: rng.choice(list(spec.choices or [False, True]))
        for name, spec in owner.settings().items()
        if (spec.choices or spec.kind is bool) and rng.random() < 0.5
    }


def _at_its_limits(rng, kind):
    """Counts are mostly at their largest, and other numbers now and then at either end."""
    chosen = {}
    for name, spec in kind.settings().items():
        if spec.kind is int:
            chosen[name] = int(rng.choice([spec.high, spec.high, spec.high // 6 + 1, spec.default]))
        elif spec.kind is float and rng.random() < 0.25:
            chosen[name] = float(np.clip(rng.choice([1e-9, 1e-3, 0.9, 1e6]), spec.low, spec.high))
        elif spec.kind is str and not spec.choices:
            chosen[name] = long_formula(rng, range(1, 64), rng.choice([",", ",+*"]))
    return kind(**chosen)


def _runner(rng, rows):
    optimizer = _at_its_limits(rng, rng.choice(list(OPTIMIZERS.values())))
    if not isinstance(optimizer, Stepped):
        return Runner(optimizer)
    batch = rng.choice([None, None, None, 1, 1000, rows // 20 + 1, max(rows - 1, 1)])
    return Runner(optimizer, batch, **_switches(rng, Runner))


def _suits(loss, y):
    if y in ("classes", "successes"):
        return loss.gives_probability
    return not loss.gives_probability and bool(loss.link) == (y == "counts")


def _parameters(rng, names):
    """Some are shared by the groups, and now and then all have bounds or a start."""
    shared = rng.sample(names, min(rng.choice([0, 1, 1, len(names) - 1]), len(names)))
    known = rng.choice([{}, {}, {}, {"low": 0.0}, {"start": 1.0}])
    return tuple(Parameter(name, shared=name in shared, **known) for name in names if known or name in shared)


def _model(rng, table, kinds):
    """Of the largest sizes, most are ones that are just allowed, since a refusal costs nothing."""
    basis, formula = _at_its_limits(rng, rng.choice(list(BASES.values()))), _formula(rng)
    names, inputs = list(read_model(formula, ["x"]).parameters), len(table.x)
    if basis.size_setting and rng.random() < 0.9:
        allowed = (int(basis.settings()[basis.size_setting].high) - 1) // inputs
        allowed = rng.choice([allowed, allowed // 2]) if table.grouped else allowed
        basis = replace(
            basis, **{basis.size_setting: max(min(getattr(basis, basis.size_setting), allowed), 1)}
        )
    if inputs > 1:
        texts = {name: getattr(basis, name) for name, spec in basis.settings().items() if spec.kind is str}
        basis = replace(basis, **{name: with_x_as(text, "x1", "x2") for name, text in texts.items()})
        formula = with_x_as(formula, "x1", "x2")
    losses = [loss for loss in LOSSES.values() if _suits(loss(), table.y)]
    kind = rng.choice(kinds)
    sizes = {name: int(Scene.settings()[name].high) for name in ("layers", "units") if rng.random() < 0.8}
    return _switches(rng, Scene) | {
        "kind": kind,
        "loss": _at_its_limits(rng, rng.choice([losses[0], *losses])),
        "ridge": rng.choice([0, 0, 0, 1e-9, 1]),
        "lasso": rng.choice([0, 0, 0, 1e-9, 1e-3]),
        "log_y": rng.random() < 0.05,
        "grouping": rng.choice(["pooled", "offset", "separate", "separate"]),
        **{
            "basis": {"basis": basis},
            "model": {"model": formula, "parameters": _parameters(rng, names)},
            "network": sizes,
        }[kind],
    }


def _view(rng, table, model):
    """With lists to read off the curve, and values to work out, as long as they may be."""
    mode = rng.choice(["fit", "fit", "descent"]) if model["kind"] != "network" else "descent"
    view = _switches(rng, View) | {"mode": mode, "pause": rng.choice([None, 0, 150, MAX_STEPS - 1])}
    view["panel"] = rng.choice([*FIT_TABS, "result", "compare"] if mode == "fit" else list(DESCENT_TABS))
    longest, inputs = int(View.settings()["predict"].high), len(table.x)
    view["predict"] = rng.choice([None, None, (1e6,) * inputs, tuple(range(longest // inputs * inputs))])
    view["inverse"] = rng.choice([None, None, (0.5,), tuple(at / 100 for at in range(longest))])
    names = (
        read_model(model["model"], ["x1", "x2"][:inputs] if inputs > 1 else ["x"]).parameters
        if "model" in model
        else ["b1"]
    )
    derived = "; ".join(f"{at}*{rng.choice(names)}/exp({rng.choice(names)})" for at in range(1, 9))
    return View(**view, derived=rng.choice([None, derived]), same=rng.choice(["", names[0]]))


def _scene(rng, table):
    """On the usual points, since a link names its own apart from its choices."""
    fitted = ["basis", "model"]
    model = _model(rng, table, fitted * 2 + ["network"] * (table.rows <= 20_000))
    pins = [Scene(**_model(rng, table, fitted)) for _ in range(rng.choice([0, MAX_PINS]))]
    group = int(table.query["pick.group"]) if table.grouped else None
    scene = Scene(
        runners=tuple(_runner(rng, table.rows) for _ in range(rng.choice([1, MAX_RUNNERS]))),
        view=_view(rng, table, model),
        pins=tuple(
            Pin(pin, table.x, rng.choice([(), (at % table.rows,)]), group) for at, pin in enumerate(pins)
        ),
        steps=rng.choice([300, MAX_STEPS, MAX_STEPS]),
        test=rng.choice([0, 0, 0.01, 0.5, 0.9]),
        goal=rng.choice([None] * 9 + [MAX_STEPS]),
        **model,
    )
    if scene.view.mode == "descent" and rng.random() < 0.1:
        return replace(scene, kind="landscape", landscape=_landscape(rng))
    return scene


def _link(rng, counts):
    table = extreme_table(rng, counts)
    return table.query | spell_choices(_scene(rng, table)) | {"v": VERSION}


def _lesson(rng, counts):
    """Its words ask for every figure, and it has as many beats as a link holds."""
    names = rng.sample(sorted(PLACEHOLDERS), len(PLACEHOLDERS))
    text = " ".join(f"{{{name}}}" for name in names)[:800].rpartition(" ")[0]
    beats = [Beat(links.from_query(_link(rng, counts)), text) for _ in range(2)]
    query = lesson_to_query(Lesson("Heavy", "", tuple(beats * (MAX_BEATS // 2))))
    return query and query | rng.choice([{}, _link(rng, counts)])  # A student's own changes.


def _snapshot(rng, counts):
    """What a page hands back after a reload: many moments, each with other points."""
    scenes = []
    while len(scenes) < 33:
        with suppress(InputError):
            scenes += [query for query in [_link(rng, counts)] if "data" in query]
    moments = [
        {"scene": rng.choice(scenes), "own": rng.choice(scenes), "mine": rng.choice(scenes), "edited": True}
        | dict.fromkeys(["place", "draft", "drafting"])
        for _ in range(11)
    ]
    return json.dumps({"moments": moments, "beats": {}, "address": {}, "take": 1})


def visit(seed, counts=COUNTS):
    """A link, and at times the snapshot that comes with it."""
    rng = random.Random(seed)
    while True:
        try:
            query = _lesson(rng, counts) if seed % 10 == 9 else _link(rng, counts)
            snapshot = {"link": "", "snapshot": _snapshot(rng, counts)} if seed % 50 == 48 else {}
        except InputError:
            continue
        if query and len(urlencode(query, safe=",")) <= links.MAX_LINK:
            return {"link": urlencode(query, safe=",")} | snapshot
