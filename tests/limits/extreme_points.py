"""Seeded points that are as costly as a link can make them, with every role that a column can have."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from core.error_rules import RULES, SIZED
from core.samples import Sample
from tests.limits.long_formulas import long_formula, with_x_as
from ui.links.rows import MAX_CELLS, spell_rows
from ui.links.spelling import spell_numbers
from ui.scene.pick import MAX_COMPUTED, ROW_NUMBER, SOURCE, STACKED, Computed, computed_place, variable
from ui.scene.points import Points
from ui.scene.sheet import MAX_GROUPS, MAX_POINTS, Column, Sheet

COUNTS = [2, 30, 400, 2000, 10_000, 20_000, 100_000, 300_000, MAX_POINTS, MAX_POINTS, MAX_POINTS]
_TOTAL = 5


class Table(NamedTuple):
    query: dict[str, str]
    rows: int
    x: tuple[int, ...]
    y: str
    """What y is: "numbers", "classes", "counts" or "successes"."""
    grouped: bool


def _steps(name, ends):
    """A whole number: how many of the ends the column is past."""
    return "+".join(f"({name}>{end:g})" for end in ends)


def _roles(rng, y, place):
    """`place` gives the column for a role."""
    pick = {"totals": place("totals")} if y == "successes" else {}
    if rng.random() < 0.45:
        pick["group"] = place("group")
    if y == "numbers" and (chance := rng.random()) < 0.2:
        pick["sigma"] = place("sigma")
    elif y == "numbers" and chance < 0.4:
        pick["rule"] = rng.choice(list(RULES))
        pick |= {"rule_size": "5"} if pick["rule"] in SIZED else {}
    is_weighted = "rule" in pick and RULES[pick["rule"]].factor is None
    if y == "numbers" and not is_weighted and rng.random() < (0.4 if {"sigma", "rule"} & {*pick} else 0.05):
        pick["x_sigma"] = place("x_sigma")
    if rng.random() < 0.12:
        pick["x_range"] = rng.choice(
            ["1 to 5", "!= 3", ", ".join(f"{at / 4}-{at / 4 + 0.2}" for at in range(9))]
        )
    return pick


def _sample(rng, counts, y):
    """Computed columns give a million rows their groups, error bars and counts."""
    rows, computed = rng.choice(counts), []

    def compute(formula, bars=()):
        computed.append(Computed(f"v{len(computed)}", formula, bars))
        return computed_place(len(computed) - 1)

    groups = rng.choice([2, MAX_GROUPS, MAX_GROUPS])
    formulas = {
        "classes": "c1>1",
        "counts": _steps("c1", range(-2, 3)),
        "successes": _steps("c1", range(-2, 3)),
        "totals": f"{_TOTAL}+0*c0",
        "group": _steps("sin(999*c_1)", np.linspace(-1, 1, groups + 1)[1:-1].round(2)),
        "sigma": "0.2+c0/10",
        "x_sigma": rng.choice(["0.02+c0/100", "1+c0"]),
    }
    pick = {"y": 1 if y == "numbers" else compute(formulas[y])}
    pick |= _roles(rng, y, lambda role: compute(formulas[role]))
    x = rng.choice([(0,)] * 5 + [(0, ROW_NUMBER)])
    if y == "numbers" and rng.random() < 0.12:  # A chain of them, which may carry error bars along.
        for _ in range(rng.choice([1, MAX_COMPUTED - len(computed)])):
            bars = ((pick["y"], pick["sigma"]),) if "sigma" in pick else ()
            formula = with_x_as(
                long_formula(rng, range(1, 9), "++*"), *rng.choice([["x"], ["x", "median(c0)"]])
            )
            pick["y"] = compute(f"tanh({with_x_as(formula, variable(pick['y']))})", bars)
            pick |= {"sigma": pick["y"] - 1} if bars else {}
    query = {"data": "sample", "sample.count": str(rows), "sample.seed": str(rng.randrange(1000))}
    query["sample.shape"] = rng.choice(list(Sample.settings()["shape"].choices))
    query["sample.noise"] = rng.choice(["0", "0.3", "0.3", "10"])
    return (
        query,
        rows,
        x,
        pick | ({"computed": json.dumps(computed, separators=(",", ":"))} if computed else {}),
    )


@cache
def _packed_table(inputs, kind, replicates, unknowns):
    """Repeats pack well, so a link holds as many cells as it may. An unknown is a row with no x."""
    rows = MAX_CELLS // (inputs + replicates + 4)
    period = min(rows, 1200 // (inputs + replicates))
    rng = np.random.default_rng(inputs)
    x = rng.integers(1, 200, (inputs, period)) / 20
    y = (np.sin(x[0]) + rng.normal(size=(replicates, period))).round(1)
    y = y if kind == "numbers" else y > 0 if kind == "classes" else np.clip((y + 2).round(), 0, _TOTAL)
    x[0, : unknowns * period // 2] = np.nan
    at = np.arange(period)
    columns = {f"x{place + 1}": values for place, values in enumerate(x)}
    columns |= {f"y{place + 1}": values for place, values in enumerate(y)}
    columns |= {
        "sigma": 1 + at % 2,
        "x_sigma": 0.1 + 0 * at,
        "group": at % MAX_GROUPS,
        "totals": _TOTAL + 0 * at,
    }
    sheet = Sheet(tuple(Column(name, np.resize(values, rows) * 1.0) for name, values in columns.items()))
    return spell_rows(Points(sheet, Points.of([[0, 0]]).pick)), rows, list(columns)


def _packed(rng, y):
    inputs = rng.choice([1, 1, 1, 2, 8, 32, 50])
    replicates = rng.choice([1, 1, 3, MAX_GROUPS, 100]) if inputs == 1 else 1
    query, rows, names = _packed_table(inputs, y, replicates, inputs == 1 and rng.random() < 0.4)
    pick = {"y": inputs} | _roles(rng, y, names.index)
    if replicates > 1:
        pick |= {"y": STACKED, "stacked": spell_numbers(range(inputs, inputs + replicates))}
        pick |= {"group": SOURCE} if "group" in pick and replicates <= MAX_GROUPS else {}
    return query, rows * replicates, tuple(range(inputs)), pick


def extreme_table(rng, counts):
    y = rng.choice(["numbers"] * 7 + ["classes", "counts", "successes"])
    query, rows, x, pick = _sample(rng, counts, y) if rng.random() < 0.72 else _packed(rng, y)
    pick = {f"pick.{name}": str(value) for name, value in (pick | {"x": spell_numbers(x)}).items()}
    return Table(query | pick, rows, x, y, "pick.group" in pick)
