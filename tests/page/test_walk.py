"""A seeded walk through the page's changes: no traceback, no NaN on show and no lost points."""

import json
import os
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import core
from core.losses import LOSSES
from core.samples import Sample
from tests.stage import send, setting
from ui import links
from ui.scene.examples import EXAMPLES
from ui.scene.points import Points, sampled
from ui.scene.scene import Scene, View
from ui.session.session import Session

FORMULAS = {
    "basis.formulas": ["log(x)", "1/x, sqrt(x)", "x1*x2, x1", "exp(x), x^9", "x, 2x", "0", "sin("],
    "model": ["a*exp(b*x)", "a*x", "log(a*x)", "a/(x-b)", "abs(a-x)", "x", "a*b*x"],
    "landscape": ["x+y", "x^2-y^2", "log(x)+y^2", "abs(x)+abs(y)", "x^2", "sqrt(-1-x^2)", "1/(x*y)"],
}
VALUES = {
    "ridge": [0, 0, 1e-9, 1, 1e9],
    "lasso": [0, 0, 1e-9, 0.1, 1e9],
    "test": [0, 0.3, 0.9],
    "steps": [0, 1, 7, 60],
    "seed": [0, 1],
    "runner.step_size": [None, 1e-30, 0.01, 1, 1e30],
    "runner.batch": [None, 1, 4],
    "runner.schedule": ["constant", "1/t", "cosine"],
    "basis.degree": [0, 1, 2, 9, 20],
    "basis.count": [1, 12],
    "basis.width": [0.01, 30],
    "basis.period": [None, 1],
    "view.pause": [None, 0, 3],
    "view.predict": [None, [1e9], [2], [1, 1]],
    "view.across": [0, 5],
    "view.up": [0, 2],
    "view.focus": [0, 1, 5],
    **FORMULAS,
}
for prefix, owner in [("", Scene), ("view.", View)]:
    for name, spec in owner.settings().items():
        if spec.choices or spec.kind is bool:
            VALUES[prefix + name] = list(spec.choices or [False, True])
VALUES["kind"] += ["basis"] * 4


def odd_points(rng):
    numbers = np.random.default_rng(rng.randrange(2**32))
    rows, inputs = rng.choice([0, 1, 2, 3, 9, 40]), rng.choice([1, 1, 1, 2, 4])
    table = numbers.normal(size=(rows, inputs + 1)).round(rng.choice([0, 3]))
    table = table * numbers.choice([0, 1e-12, 1, 1, 1, 1e9], inputs + 1) + numbers.choice(
        [0, 0, 2020, 1.7e9], inputs + 1
    )
    table[numbers.random(table.shape) < 0.03] = np.nan
    return Points.of(table, (*(f"x{at + 1}" for at in range(inputs)), "y"), (rng.random() < 0.2,) * inputs)


def change_of_data(rng, session):
    """Makes it, or gives the gesture that does."""
    match rng.randrange(4):
        case 0:
            session.open(replace(rng.choice(list(EXAMPLES.values())), steps=40))
        case 1:
            session.use(sampled(Sample(count=rng.choice([1, 8, 30]), noise=rng.choice([0, 1]))))
        case 2:
            session.use(odd_points(rng))
        case 3:
            row = rng.randrange(len(session.scene.points) + 1)
            return rng.choice([{"type": "remove", "row": row}, {"type": "point", "row": row, "at": [3, 4]}])
    return None


def other_gesture(rng):
    match rng.randrange(9):
        case 0:
            return setting({"basis": rng.choice(list(core.BASES))})
        case 1:
            return setting({"runner": rng.choice(list(core.OPTIMIZERS))})
        case 2:
            made = [{"type": kind} for kind in ("cure", "ladder", "alone", "alone", "best")]
            made.append({"type": "start", "at": [rng.gauss(0, 3), rng.gauss(0, 3)]})
            return rng.choice([*made, {"type": "hand", "weight": 0, "text": "2"}])
        case 3:
            return setting({"view.panel": rng.choice(VALUES["view.panel"])})
        case 4:
            return setting({"loss": rng.choice([*LOSSES, *["squared"] * 3])})
        case _:
            field = rng.choice(list(VALUES))
            return setting({field: rng.choice(VALUES[field])})


@pytest.mark.parametrize("seed", range(int(os.environ.get("FITSCAPE_WALKS", 4))))
def test_a_random_walk(seed):
    rng, session, drawn = random.Random(seed), Session(), 0
    for _ in range(100):
        points, of_data = session.scene.points, rng.random() < 0.15
        gesture = change_of_data(rng, session) if of_data else other_gesture(rng)
        print(links.to_query(session.scene), gesture)  # Shown on a failure, to open the scene that caused it.
        show = send(session, *filter(None, [gesture]), {"type": "drawer", "open": True})
        if of_data:
            assert session.scene.points == points or session.past[-1].scene.points == points
        else:
            assert session.scene.points is points
        text = json.dumps(
            show | {"snapshot": None, "address": None}, default=lambda _: "", ensure_ascii=False
        )
        assert not re.search(r"\b(nan|NaN|inf)\b", text)
        for runner in show["runners"]:
            assert np.isfinite(runner["weights"]).all() and np.isfinite(runner["losses"]).all()
        for chart in show["charts"]:
            assert all(
                axis["range"][0] < axis["range"][1]
                for name, axis in chart["layout"].get("scene", chart["layout"]).items()
                if name.endswith("axis")
            )
        drawn += "fault" not in show
    assert drawn > 15
