"""Seeded visits that ask for as much as a link can, drawn from the declarations of the settings."""

import json
import random
import re
from dataclasses import replace
from functools import cache
from itertools import cycle
from urllib.parse import urlencode

import numpy as np

from core import BASES, LANDSCAPES, OPTIMIZERS, InputError
from core.formula.parser import MAX_TOKENS
from core.losses import LOSSES
from core.models.named_curves import NAMED_CURVES
from core.optimizers import Stepped
from core.samples import Sample
from ui import links
from ui.lessons.lesson import MAX_BEATS, Beat, Lesson
from ui.lessons.lesson_link import lesson_to_query
from ui.lessons.placeholders import PLACEHOLDERS
from ui.links.choices import spell_choices
from ui.links.rows import MAX_CELLS, spell_rows
from ui.links.version import VERSION
from ui.scene.descent_view import DESCENT_TABS, MAX_RUNNERS, MAX_STEPS
from ui.scene.fit_view import FIT_TABS
from ui.scene.points import Points
from ui.scene.scene import MAX_PINS, Runner, Scene, View
from ui.scene.sheet import MAX_GROUPS, MAX_POINTS

COUNTS = [2, 30, 400, 2000, 10_000, 20_000, 100_000, 300_000, MAX_POINTS, MAX_POINTS, MAX_POINTS]
_PIECES = [
    "sin({}*x)",
    "exp(-{}*x)",
    "x^{}",
    "tanh(x-{})",
    "1/(x-{})",
    "abs(x-{})",
    "exp(-(x-{})^2)",
    "tan({}*x)",
]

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


def _long(rng, names, joint):
    """As long as a formula may be."""
    text, pieces = "", rng.sample(_PIECES, rng.choice([1, 3, 8]))
    for at in range(MAX_TOKENS):
        longer = (
            text + (rng.choice(joint) if text else "") + rng.choice(pieces).format(names[at % len(names)])
        )
        if len(longer) > MAX_TOKENS:
            break
        text = longer
    return text


def _formula(rng):
    if rng.random() < 0.5:
        return rng.choice([*(curve.formula for curve in NAMED_CURVES.values()), "a*sin(b*x)", "a*x"])
    return _long(rng, "abcdfghjkmnp"[: rng.choice([1, 2, 2, 5, 12])], "++*")


def _in_two_inputs(text):
    names = cycle(["x1", "x2"])
    renamed = re.sub(r"\bx\b", lambda _: next(names), text)
    return renamed if len(renamed) <= MAX_TOKENS else re.sub(r"\)[^)]*$", ")", renamed[:MAX_TOKENS])


def _landscape(rng):
    return rng.choice([rng.choice(list(LANDSCAPES.values())).formula, _long(rng, "y", "++*")])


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
            chosen[name] = _long(rng, range(1, 64), rng.choice([",", ",+*"]))
    return kind(**chosen)


def _runner(rng, rows):
    optimizer = _at_its_limits(rng, rng.choice(list(OPTIMIZERS.values())))
    if not isinstance(optimizer, Stepped):
        return Runner(optimizer)
    batch = rng.choice([None, None, None, 1, 1000, rows // 20 + 1, max(rows - 1, 1)])
    return Runner(optimizer, batch, **_switches(rng, Runner))


def _model(rng, classes, inputs):
    """Of the largest sizes, most are ones that are just allowed, since a refusal costs nothing."""
    basis, formula = _at_its_limits(rng, rng.choice(list(BASES.values()))), _formula(rng)
    if basis.size_setting and rng.random() < 0.9:
        allowed = (int(basis.settings()[basis.size_setting].high) - 1) // inputs
        basis = replace(
            basis, **{basis.size_setting: max(min(getattr(basis, basis.size_setting), allowed), 1)}
        )
    if inputs > 1:
        texts = {name: getattr(basis, name) for name, spec in basis.settings().items() if spec.kind is str}
        basis = replace(basis, **{name: _in_two_inputs(text) for name, text in texts.items()})
        formula = _in_two_inputs(formula)
    losses = [loss for loss in LOSSES.values() if loss().gives_probability == classes]
    return _switches(rng, Scene) | {
        "kind": "basis" if classes else rng.choice(["basis", "basis", "model"]),
        "basis": basis,
        "model": formula,
        "loss": _at_its_limits(rng, rng.choice([losses[0], *losses])),
        "ridge": rng.choice([0, 0, 0, 1e-9, 1]),
        "lasso": rng.choice([0, 0, 1e-9, 1e-3]),
    }


def _scene(rng, rows, classes=False, x=(0,)):
    """On the usual points, since a link names its own apart from its choices."""
    mode = rng.choice(["fit", "descent"])
    view = _switches(rng, View) | {"mode": mode, "pause": rng.choice([None, 0, 150, MAX_STEPS - 1])}
    view["panel"] = rng.choice(list(FIT_TABS if mode == "fit" else DESCENT_TABS))
    view["predict"] = rng.choice([None, None, (1e6,) * len(x)])
    view["inverse"] = rng.choice([None, None, (0.5,)])
    pins = [Scene(**_model(rng, classes, len(x))).as_pin() for _ in range(rng.choice([0, MAX_PINS]))]
    scene = Scene(
        runners=tuple(_runner(rng, rows) for _ in range(rng.choice([1, MAX_RUNNERS]))),
        view=View(**view),
        pins=tuple(replace(pin, x=x, left_out=rng.choice([(), (at % rows,)])) for at, pin in enumerate(pins)),
        steps=rng.choice([300, MAX_STEPS, MAX_STEPS]),
        test=rng.choice([0, 0, 0.01, 0.5, 0.9]),
        goal=rng.choice([None] * 9 + [MAX_STEPS]),
        **_model(rng, classes, len(x)),
    )
    if mode == "descent" and rng.random() < 0.15:
        return replace(scene, kind="landscape", landscape=_landscape(rng))
    return scene


@cache
def _packed_table(inputs, classes):
    """Repeats pack well, so a link holds as many cells as it may. After y come error bars and groups."""
    rows = MAX_CELLS // (inputs + 3)
    period = min(rows, 1500 // inputs)
    rng = np.random.default_rng(inputs)
    x = rng.integers(1, 200, (period, inputs)) / 20
    y = (np.sin(x[:, 0]) + rng.normal(size=period)).round(1)
    table = np.column_stack(
        [x, y > 0 if classes else y, 1 + np.arange(period) % 2, np.arange(period) % MAX_GROUPS]
    )
    names = [*(f"x{at + 1}" for at in range(inputs)), "y", "sd", "site"]
    return spell_rows(Points.of(np.resize(table, (rows, inputs + 3)), names)), rows


def _link(rng, counts):
    if rng.random() < 0.75:
        rows = rng.choice(counts)
        points = {"data": "sample", "sample.count": str(rows), "sample.seed": str(rng.randrange(1000))}
        points["sample.shape"] = rng.choice(list(Sample.settings()["shape"].choices))
        points["sample.noise"] = rng.choice(["0", "0.3", "0.3", "10"])
        classes = rng.random() < 0.15
        if classes:
            points |= {"sample.shape": "step", "sample.noise": "0"}
        elif points["sample.shape"] == "step" and rng.random() < 0.5:
            points |= {"sample.noise": "0", "pick.group": "1"}
        elif rng.random() < 0.1:
            points["pick.sigma"] = "0"
        x = rng.choice([(0,)] * 5 + [(0, -1)])
    else:
        inputs, classes = rng.choice([1, 1, 2, 8, 50]), rng.random() < 0.3
        points, rows = _packed_table(inputs, classes)
        x, points = tuple(range(inputs)), points | {"pick.y": str(inputs), "pick.group": str(inputs + 2)}
        points |= rng.choice([{}, {"pick.sigma": str(inputs + 1)}])
    choices = spell_choices(_scene(rng, rows, classes, x))
    return points | {"pick.x": ",".join(map(str, x))} | choices | {"v": VERSION}


def _lesson(rng, counts):
    """Its words ask for every figure, and it has as many beats as a link holds."""
    names = rng.sample(sorted(PLACEHOLDERS), len(PLACEHOLDERS))
    text = " ".join(f"{{{name}}}" for name in names)[:800].rpartition(" ")[0]
    beats = [Beat(links.from_query(_link(rng, counts)), text) for _ in range(2)]
    query = lesson_to_query(Lesson("Heavy", "", tuple(beats * (MAX_BEATS // 2))))
    return query and query | rng.choice([{}, _link(rng, counts)])  # A student's own changes.


def _snapshot(rng, counts):
    """What a page hands back after a reload: many moments, each with other points."""
    scenes = [query for query in (_link(rng, counts) for _ in range(60)) if "data" in query]
    scenes = [{"pick.y": "1"} | query for query in scenes]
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
