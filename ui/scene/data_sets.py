"""The built-in data sets. Links name them, so their numbers must never change."""

import csv
from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from ui.scene.points import Points

_Table = tuple[list[list[float]], tuple[str, ...]]


def _prices() -> _Table:
    return [[x, y] for x, y in enumerate([0, 17, 45, 55, 85, 99])], ("x", "y")


def _two_goods() -> _Table:
    rows = [(2, 3, 25), (8, 1, 41), (7, 4, 53), (5, 6, 55), (4, 3, 34), (2, 9, 58), (1, 7, 43)]
    return [list(row) for row in rows], ("x1", "x2", "y")


def _sine() -> _Table:
    # The cubic of table 1.1 in Bishop's Pattern Recognition and Machine Learning, plus noise of our own
    # that no cubic can fit, so the weights come out as in the book.
    y = [
        0.500365,
        0.626487,
        0.911277,
        0.848962,
        0.671651,
        -0.061364,
        -0.622391,
        -0.895648,
        -0.38459,
        0.282751,
    ]
    return [[at / 9, value] for at, value in enumerate(y)], ("x", "y")


def _rows(file: str) -> list[dict[str, str]]:
    return list(csv.DictReader((Path(__file__).parent / "datasets" / file).read_text("utf-8").splitlines()))


def _penguins() -> _Table:
    rows = [[float(row["flipper_length_mm"]), float(row["body_mass_g"])] for row in _rows("penguins.csv")]
    return rows, ("flipper length (mm)", "body mass (g)")


def _co2() -> _Table:
    days = [(date.fromisoformat(row["date"]) - date(1970, 1, 1), row["co2_ppm"]) for row in _rows("co2.csv")]
    return [[day.days, float(level)] for day, level in days], ("date", "CO₂ (ppm)")


DATA_SETS: dict[str, Callable[[], _Table]] = {
    "prices": _prices,
    "two-goods": _two_goods,
    "sine": _sine,
    "penguins": _penguins,
    "co2": _co2,
}

CREDITS: dict[object, str] = {
    "sine": "Points made to give the weights in Bishop (2006), table 1.1.",
    "penguins": "Data: Gorman and Palmer Station LTER (CC0).",
    "co2": "Data: Keeling and Whorf, Scripps (public domain).",
}


@cache
def built_in(name: str) -> Points:
    rows, names = DATA_SETS[name]()
    return Points(np.array(rows), names, tuple(column == "date" for column in names[:-1]), recipe=name)
