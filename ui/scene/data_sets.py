"""The built-in data sets. Links count their columns, so a new column goes last and none changes."""

import csv
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from ui.scene.points import Pick, Points
from ui.scene.sheet import Column, Sheet


def _line_with_outliers() -> Points:
    x = np.arange(15.0)
    y = 2 + 0.8 * x + 0.7 * np.sin(2.4 * x**2 + 1)
    y[[11, 13]] = 1.5, 0.5
    return Points.of(np.column_stack([x, y.round(1)]))


def _ring() -> Points:
    """One class around another, with a few strays of each."""
    at = np.arange(56.0)
    radius, angle = 3 * np.sqrt((at + 0.5) / len(at)), at * np.pi * (3 - 5**0.5)
    outer = radius + 0.55 * np.sin(1.7 * at**2) > 1.9
    columns = (
        Column("x1", (5 + 1.4 * radius * np.cos(angle)).round(2)),
        Column("x2", (4 + radius * np.sin(angle)).round(2)),
        Column("class", outer.astype(np.float64), labels=("inner", "outer")),
    )
    return Points(Sheet(columns), Pick.plain(3))


def _prices() -> Points:
    return Points.of(list(enumerate([0, 17, 45, 55, 85, 99])))


def _two_goods() -> Points:
    rows = [(2, 3, 25), (8, 1, 41), (7, 4, 53), (5, 6, 55), (4, 3, 34), (2, 9, 58), (1, 7, 43)]
    return Points.of(rows, ("x1", "x2", "y"))


def _sine() -> Points:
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
    return Points.of([[at / 9, value] for at, value in enumerate(y)])


def _rows(file: str) -> list[dict[str, str]]:
    return list(csv.DictReader((Path(__file__).parent / "datasets" / file).read_text("utf-8").splitlines()))


def _numbers(name: str, rows: list[dict[str, str]], key: str) -> Column:
    return Column(name, np.array([float(row[key]) for row in rows]))


def _labels(name: str, rows: list[dict[str, str]]) -> Column:
    labels, codes = np.unique([row[name] for row in rows], return_inverse=True)
    return Column(name, codes.astype(np.float64), labels=tuple(labels.tolist()))


def _penguins() -> Points:
    rows = _rows("penguins.csv")
    columns = (
        _numbers("flipper length (mm)", rows, "flipper_length_mm"),
        _numbers("body mass (g)", rows, "body_mass_g"),
        _labels("species", rows),
        _numbers("bill length (mm)", rows, "bill_length_mm"),
        _numbers("bill depth (mm)", rows, "bill_depth_mm"),
    )
    return Points(Sheet(columns), Pick())


def _co2() -> Points:
    days = [(date.fromisoformat(row["date"]) - date(1970, 1, 1), row["co2_ppm"]) for row in _rows("co2.csv")]
    return Points.of([[day.days, float(level)] for day, level in days], ("date", "CO₂ (ppm)"), (True,))


def _anscombe() -> Points:
    rows = _rows("anscombe.csv")
    columns = _numbers("x", rows, "x"), _numbers("y", rows, "y"), _labels("set", rows)
    return Points(Sheet(columns), Pick())


DATA_SETS: dict[str, Callable[[], Points]] = {
    "prices": _prices,
    "two-goods": _two_goods,
    "sine": _sine,
    "penguins": _penguins,
    "co2": _co2,
    "anscombe": _anscombe,
    "outliers": _line_with_outliers,
    "ring": _ring,
}

CREDITS: dict[object, str] = {
    "sine": "Points made to give the weights in Bishop (2006), table 1.1.",
    "penguins": "Data: Gorman and Palmer Station LTER (CC0).",
    "co2": "Data: Keeling and Whorf, Scripps (public domain).",
    "anscombe": "Data: Anscombe (1973). All four sets have the same line and the same R².",
}


@cache
def built_in(name: str) -> Points:
    points = DATA_SETS[name]()
    return replace(points, sheet=replace(points.sheet, preset=name))
