"""Points that no straight line fits or parts, for a network to learn."""

from collections.abc import Callable

import numpy as np

from core.numerics.arrays import Array
from ui.scene.pick import Pick
from ui.scene.points import Points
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


def _wiggle() -> Points:
    x = np.linspace(0, 10, 60).round(2)
    y = 0.12 * x + 2 * np.exp(-(((x - 7) / 1.7) ** 2)) * np.sin(2.6 * (x - 7))
    noise = 0.08 * np.random.RandomState(len(x)).standard_normal(len(x))
    return Points.of(np.column_stack([x, (y + noise).round(2)]), ("time", "signal"))


PUZZLES: dict[str, Callable[[], Points]] = {
    "wiggle": _wiggle,
    "xor": _two_classes(240, 0.1, _xor),
    "rings": _two_classes(400, 0.2, _rings),
    "moons": _two_classes(
        200, 0.35, lambda along, side: side * (3 * np.exp(1j * np.pi * along) - 1.5 - 0.75j)
    ),
    "spirals": _two_classes(
        400, 0.1, lambda along, side: side * (0.6 + 4.6 * along) * np.exp(3.5j * np.pi * along)
    ),
}
