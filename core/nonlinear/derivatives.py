"""A typed formula with its derivatives, and the loss that is worked out from them."""

import math
import re
from abc import abstractmethod
from typing import Any

import numpy as np

from ..formula import Node, Program
from ..numerics.arrays import Array, Indices
from ..objective import Objective

_LEFT_SIDE = re.compile(r"^ *([yz]|f *\([xy, ]*\)) *= *")


def right_side(formula: str) -> str:
    """Without a "y =" or "f(x, y) =" in front."""
    return _LEFT_SIDE.sub("", formula)


class Derivatives:
    """A formula with its first and second derivatives in some of its variables."""

    def __init__(self, node: Node, names: tuple[str, ...]) -> None:
        self.node, self.names = node, names
        self.slopes = [node.derivative(name) for name in names]
        bends = [slope.derivative(name) for slope in self.slopes for name in names]
        self.programs = [Program([node, *others]) for others in ([], self.slopes, bends)]

    def evaluate(self, order: int, w: Array, /, **columns: Array) -> Array:
        """The value, then the derivatives of this order. Shape (results, points of w, [rows of columns])."""
        shape = w.shape[:-1] + (next(iter(columns.values())).shape if columns else ())
        weights = w if w.ndim == 1 else np.moveaxis(w[..., None, :] if columns else w, -1, 0)
        results = self.programs[order](columns | {name: weights[j] for j, name in enumerate(self.names)})
        out = np.empty((len(results), *shape))
        for j, result in enumerate(results):
            out[j] = result
        if order and math.isnan(out.sum()):
            # Where the formula has a value, 0·∞ in a derivative stands for 0, as in sqrt(a*x) at x = 0.
            out[1:] = np.where(np.isnan(out[0]), np.nan, np.where(np.isnan(out[1:]), 0, out[1:]))
        return out


class TypedLoss(Objective):
    def __init__(self, formula: str, labels: tuple[str, ...], rows: int) -> None:
        self.formula, self.labels, self.rows = formula, labels, rows
        self.size, self.l1 = len(labels), np.zeros(len(labels))

    @abstractmethod
    def _evaluate(self, order: int, w: Array, rows: Indices | None = None) -> Array:
        """The loss, then its derivatives of this order. Shape (results, points of w)."""

    def loss(self, w: Array) -> Any:
        return self._evaluate(0, w)[0]

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        slopes = self._evaluate(1, w, rows)[1:]
        return slopes if w.ndim == 1 else np.moveaxis(slopes, 0, -1)

    def hessian(self, w: Array) -> Array:
        bends = self._evaluate(2, w)[1:]
        return (bends if w.ndim == 1 else np.moveaxis(bends, 0, -1)).reshape(*w.shape, self.size)

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        results = self._evaluate(1, w)
        return float(results[0]), float(results[1:] @ d)
