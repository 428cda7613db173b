"""A bare landscape: a typed height over x and y, with no points behind it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..budget import charge
from ..errors import InputError
from ..formula import Node, Program, parse
from ..formula.notation import without_left_side
from ..geometry.nonconvex import NonConvex
from ..geometry.survey import checked_box
from ..numerics.arrays import Array, Flags, Indices, numbers
from ..objectives.base import Objective
from ..problem import Problem

_AXES = ("x", "y")
USUAL_BOX = (-5.0, 5.0, -5.0, 5.0)


@dataclass(frozen=True)
class NamedLandscape:
    formula: str
    box: tuple[float, ...]
    start: tuple[float, ...]
    ascend: bool = False


LANDSCAPES = {
    "Himmelblau": NamedLandscape("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-5, 5, -5, 5), (-0.5, -0.5)),
    "Rosenbrock": NamedLandscape("(1 - x)^2 + 100 (y - x^2)^2", (-2, 2, -1, 3), (-1.2, 1)),
    "Saddle": NamedLandscape("x^2 - y^2 + y^4/4", (-2.2, 2.2, -2.2, 2.2), (-2, 0)),
    "Two hills": NamedLandscape(
        "2 exp(-(x - 1)^2 - (y - 1)^2) + exp(-(x + 1)^2 - (y + 1)^2)", (-3, 3, -3, 3), (0.2, -1.4), True
    ),
}


class Height(Objective):
    bounded = False

    def __init__(self, formula: str, node: Node) -> None:
        self.formula, self.labels, self.rows, self.size, self.l1 = formula, _AXES, 1, 2, np.zeros(2)
        self.node, self.slopes = node, [node.derivative(name) for name in _AXES]
        second = [slope.derivative(name) for slope in self.slopes for name in _AXES]
        self.programs = [Program([node, *others]) for others in ([], self.slopes, second)]

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        operations = len(self.programs[1].operations) + 1
        return 8 + operations * (0.15 if points == 1 else 0.8 + points / 700)

    @np.errstate(all="ignore")
    def _evaluate(self, order: int, w: Array) -> Array:
        """The height, then its derivatives of this order. Shape (results, points of w)."""
        x, y = w if w.ndim == 1 else np.moveaxis(w, -1, 0)
        results = self.programs[order]({"x": x, "y": y})
        charge(8 + w.size / 100)
        out = np.empty((len(results), *w.shape[:-1]))
        for j, result in enumerate(results):
            out[j] = result
        if order and math.isnan(out.sum()):
            # Where the formula has a value, 0·∞ in a derivative stands for 0.
            out[1:] = np.where(np.isnan(out[0]), np.nan, np.where(np.isnan(out[1:]), 0, out[1:]))
        return out

    def loss(self, w: Array) -> Any:
        return self._evaluate(0, w)[0]

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        slopes = self._evaluate(1, w)[1:]
        return slopes if w.ndim == 1 else np.moveaxis(slopes, 0, -1)

    def hessian(self, w: Array) -> Array:
        bends = self._evaluate(2, w)[1:]
        return (bends if w.ndim == 1 else np.moveaxis(bends, 0, -1)).reshape(*w.shape, self.size)

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        results = self._evaluate(1, w)
        return float(results[0]), float(results[1:] @ d)

    def undefined_at(self, w: Array) -> str:
        return f"{self.formula} is undefined or too large at {self.written(w)}."


class Landscape(Problem):
    """A height f(x, y) to descend or, with `ascend`, to climb. Then the loss is −f.

    A `box` of None is the usual one, moved if need be so that it holds a minimum.
    """

    objective: Height
    geometry: NonConvex

    def __init__(self, formula: str, box: ArrayLike | None = USUAL_BOX, ascend: bool = False) -> None:
        self.formula, self.sign = without_left_side(formula), -1.0 if ascend else 1.0
        node = parse(self.formula, _AXES)
        if not node.variables:
            raise InputError("A landscape needs x or y in its formula.")
        height = Height(self.formula, -node if ascend else node)
        live = np.isin(_AXES, list(node.variables))
        if box is None:
            geometry = _around_a_minimum(height, live)
        else:
            if (ends := numbers(box, "the range")).size != 4:  # In x alone, y needs no range.
                ends = np.resize(checked_box(ends, tuple(sorted(node.variables))), 4)
            geometry = NonConvex(height, ends, live=live)
        super().__init__(None, None)
        self.objective, self.geometry = height, geometry


@np.errstate(all="ignore")
def _around_a_minimum(height: Height, live: Flags) -> NonConvex:
    box = np.reshape(USUAL_BOX, (2, 2))
    usual = NonConvex(height, box, live=live)
    steps = np.vstack([np.eye(2)[live], -np.eye(2)[live]]) / 10
    for geometry in (usual, NonConvex(height, 10 * box, live=live)):
        with suppress(InputError):  # It has no value there.
            if geometry is usual and len(usual.marked):
                break
            best = geometry.minimum
            # Far out, a slope that has died away passes for a minimum.
            if best is not None and (height.loss(best + steps) > height.loss(best)).all():
                middle = np.where(np.abs(best) > 4, best.round(), 0)[:, None]
                return NonConvex(height, middle + box * np.maximum(1, 1e-8 * np.abs(middle)), live=live)
    return usual
