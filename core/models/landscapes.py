"""A bare landscape: a typed height over x and y, with no points behind it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..formula import Node, parse
from ..formula.names import without_left_side
from ..geometry.grid_survey import USUAL_BOX, GridSurvey
from ..geometry.surveyed import SurveyedGeometry
from ..numerics.arrays import Array, Indices
from ..objectives.base import Objective
from ..problem import Problem
from .derivatives import Derivatives

_AXES = ("x", "y")


@dataclass(frozen=True)
class Sight:
    """A landscape worth a visit."""

    formula: str
    box: tuple[float, ...]
    start: tuple[float, ...]
    ascend: bool = False


LANDSCAPES = {
    "Himmelblau": Sight("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-5, 5, -5, 5), (-0.5, -0.5)),
    "Rosenbrock": Sight("(1 - x)^2 + 100 (y - x^2)^2", (-2, 2, -1, 3), (-1.2, 1)),
    "Saddle": Sight("x^2 - y^2 + y^4/4", (-2.2, 2.2, -2.2, 2.2), (-2, 0)),
    "Two hills": Sight(
        "2 exp(-(x - 1)^2 - (y - 1)^2) + exp(-(x + 1)^2 - (y + 1)^2)", (-3, 3, -3, 3), (0.2, -1.4), True
    ),
}


class Height(Objective):
    bounded = False

    def __init__(self, formula: str, node: Node) -> None:
        self.formula, self.labels, self.rows, self.size, self.l1 = formula, _AXES, 1, 2, np.zeros(2)
        self.derivatives = Derivatives(node, _AXES)

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        operations = len(self.derivatives.programs[1].operations) + 1
        return 8 + operations * (0.15 if points == 1 else 0.8 + points / 700)

    @np.errstate(all="ignore")
    def _evaluate(self, order: int, w: Array) -> Array:
        return self.derivatives.evaluate(order, w)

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
    """A height f(x, y) to descend or, with `ascend`, to climb. Then the loss is −f."""

    objective: Height
    geometry: SurveyedGeometry

    def __init__(self, formula: str, box: ArrayLike = USUAL_BOX, ascend: bool = False) -> None:
        self.formula, self.sign = without_left_side(formula), -1.0 if ascend else 1.0
        node = parse(self.formula, _AXES)
        if not node.variables:
            raise InputError("A landscape needs x or y in its formula.")
        height = Height(self.formula, -node if ascend else node)
        super().__init__(None, height, SurveyedGeometry(GridSurvey(height, box)))
