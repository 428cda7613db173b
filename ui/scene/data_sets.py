"""The built-in data sets. Links count their columns, so a new column goes last and none changes."""

import csv
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from core.numerics.arrays import Array
from core.samples import Sample
from ui.scene.pick import Pick
from ui.scene.points import Points, sampled
from ui.scene.sheet import Column, Sheet


def _two_classes(count: int, noise: float, place: Callable[[Array, Array], Array]) -> Callable[[], Points]:
    """`place` gives east + i·north, from a share of the way along a class and from that class, −1 or 1."""

    def points() -> Points:
        second = (np.arange(count) % 2).astype(np.float64)
        at = place((np.arange(count) // 2 + 0.5) / (count // 2), 2 * second - 1)
        scatter = noise * np.random.RandomState(count).standard_normal((2, count))
        x: Array = (np.array([at.real, at.imag]) + scatter).round(2) + 0.0
        columns = Column("east", x[0]), Column("north", x[1]), Column("class", second, labels=("A", "B"))
        return Points(Sheet(columns), Pick.plain(3))

    return points


def _xor(along: Array, side: Array) -> Array:
    up, half = np.arange(len(along)) // 2 * (5**0.5 - 1) / 2 % 1, np.sign(along - 0.5)
    return np.asarray(half * (0.7 + 4.1 * (2 * along % 1) + 1j * side * (0.7 + 4.1 * up)))


def _rings(along: Array, side: Array) -> Array:
    """One class is a disc and a ring, and the other lies between them."""
    radius = np.where(side > 0, 2.8, np.where(along < 0.25, 2.4 * np.sqrt(along), 4.8))
    return np.asarray(radius * np.exp(1j * np.pi * (3 - 5**0.5) * (np.arange(len(along)) // 2)))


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


def _from_file(file: str, **names: str) -> Callable[[], Points]:
    """`names` has the title of each of its columns that is used, in order."""

    def column(name: str, cells: list[str]) -> Column:
        if name == "date":
            return Column(name, np.array(cells, "datetime64[D]").astype(np.float64), date=True)
        if cells[0][0].isdigit():
            return Column(name, np.array([*map(float, cells)]))
        labels, codes = np.unique(cells, return_inverse=True)
        return Column(name, codes.astype(np.float64), labels=tuple(labels.tolist()))

    def points() -> Points:
        rows = [*csv.DictReader((Path(__file__).parent / "datasets" / file).read_text("utf-8").splitlines())]
        return Points(
            Sheet(tuple(column(name, [row[key] for row in rows]) for key, name in names.items())), Pick()
        )

    return points


def _named(make: Callable[[], Points], *names: str) -> Callable[[], Points]:
    """The same numbers under other names. The plain ones stay, since links show them."""

    def named() -> Points:
        points = make()
        columns = (replace(each, name=name) for each, name in zip(points.sheet.columns, names, strict=True))
        return Points(Sheet(tuple(columns)), points.pick)

    return named


def _simulated(
    names: tuple[str, str], x: ArrayLike, curve: Callable[[Array], Array], noise: float, decimals: int
) -> Callable[[], Points]:
    """Readings of a known curve with normal noise, from the generator whose stream numpy has frozen."""

    def readings() -> Points:
        at = np.asarray(x, float)
        y = curve(at) + noise * np.random.RandomState(len(at)).standard_normal(len(at))
        return Points.of(np.column_stack([at, y.round(decimals)]), names)

    return readings


LABORATORY: dict[str, Callable[[], Points]] = {
    "enzyme": _simulated(
        ("substrate (mM)", "rate (µM/min)"),
        np.repeat([0.5, 1, 2, 4, 6, 10, 15, 20], 3),
        lambda s: 48 * s / (2.5 + s),
        noise=1.4,
        decimals=1,
    ),
    "dose": _simulated(
        ("dose (nM)", "response (%)"),
        np.repeat([0.3, 1, 3, 10, 30, 100, 300, 1000, 3000], 3),
        lambda dose: 4 + 92 / (1 + (35 / dose) ** 1.2),
        noise=3.5,
        decimals=1,
    ),
    "cooling": _simulated(
        ("time (min)", "temperature (°C)"),
        np.arange(0, 61, 3),
        lambda t: 21 + 64 * np.exp(-t / 18),
        noise=0.9,
        decimals=1,
    ),
    "culture": _simulated(
        ("time (h)", "optical density"),
        np.arange(1, 12.5, 0.5),
        lambda t: 1.3 / (1 + np.exp(-0.9 * (t - 5.5))),
        noise=0.02,
        decimals=3,
    ),
    "peak": _simulated(
        ("wavelength (nm)", "absorbance"),
        np.arange(440, 601, 4),
        lambda at: 0.08 + 0.75 * np.exp(-((at - 520) ** 2) / (2 * 18**2)),
        noise=0.02,
        decimals=3,
    ),
    "spring": _simulated(
        ("time (s)", "position (cm)"),
        np.arange(60) / 10,
        lambda t: 8 * np.exp(-t / 2.5) * np.cos(4.2 * t),
        noise=0.3,
        decimals=2,
    ),
}

PUZZLES: dict[str, Callable[[], Points]] = {
    "wiggle": _simulated(
        ("time", "signal"),
        np.linspace(0, 10, 60).round(2),
        lambda t: 0.12 * t + 2 * np.exp(-(((t - 7) / 1.7) ** 2)) * np.sin(2.6 * (t - 7)),
        noise=0.08,
        decimals=2,
    ),
    "xor": _two_classes(240, 0.1, _xor),
    "rings": _two_classes(400, 0.2, _rings),
    "moons": _two_classes(
        200, 0.35, lambda along, side: side * (3 * np.exp(1j * np.pi * along) - 1.5 - 0.75j)
    ),
    "spirals": _two_classes(
        400, 0.1, lambda along, side: side * (0.6 + 4.6 * along) * np.exp(3.5j * np.pi * along)
    ),
}
"""Points that no straight line fits or parts, for a network to learn."""

DATA_SETS: dict[str, Callable[[], Points]] = {
    "prices": _prices,
    "two-goods": _two_goods,
    "sine": _sine,
    "penguins": _from_file(
        "penguins.csv",
        flipper_length_mm="flipper length (mm)",
        body_mass_g="body mass (g)",
        species="species",
        bill_length_mm="bill length (mm)",
        bill_depth_mm="bill depth (mm)",
    ),
    "co2": _from_file("co2.csv", date="date", co2_ppm="CO₂ (ppm)"),
    "anscombe": _from_file("anscombe.csv", x="x", y="y", set="set"),
    "outliers": _line_with_outliers,
    "ring": _ring,
    "coffee": _named(_prices, "coffee beans bought (kilos)", "price paid for them (euros)"),
    "fruit": _named(_two_goods, "apples", "pears", "bill"),
    "bishop": _named(_sine, "input", "target"),
    "seedling": _named(_line_with_outliers, "day", "height (cm)"),
    "town": _named(_ring, "east (km)", "north (km)", "zone"),
    "signal": _named(lambda: sampled(Sample("fast-wave")), "time (s)", "voltage (V)"),
    **LABORATORY,
    **PUZZLES,
}

CREDITS: dict[object, str] = {
    **dict.fromkeys(["sine", "bishop"], "Points made to give the weights in Bishop (2006), table 1.1."),
    **dict.fromkeys(LABORATORY, "Simulated readings."),
    "penguins": "Data: Gorman and Palmer Station LTER (CC0).",
    "co2": "Data: Keeling and Whorf, Scripps (public domain).",
    "anscombe": "Data: Anscombe (1973). All four sets have the same line and the same R².",
}


def true_curve_of(points: Points) -> Callable[[Array], Array] | None:
    """The noisy sine is known by any two of its points, so that edits, links and files keep its curve."""
    own = built_in("sine").table
    if points.inputs != 1 or (points.table[: 10 * len(own), None] == own).all(axis=2).sum() < 2:
        return None
    return lambda x: np.sin(2 * np.pi * x)


@cache
def built_in(name: str) -> Points:
    points = DATA_SETS[name]()
    return replace(points, sheet=replace(points.sheet, preset=name))
