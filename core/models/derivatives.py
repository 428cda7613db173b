"""A landscape's formula with its derivatives."""

import math

import numpy as np

from ..formula import Node, Program
from ..numerics.arrays import Array


class Derivatives:
    """A formula with its first and second derivatives in some of its variables."""

    def __init__(self, node: Node, names: tuple[str, ...]) -> None:
        self.node, self.names = node, names
        self.slopes = [node.derivative(name) for name in names]
        bends = [slope.derivative(name) for slope in self.slopes for name in names]
        self.programs = [Program([node, *others]) for others in ([], self.slopes, bends)]

    def evaluate(self, order: int, w: Array) -> Array:
        """The value, then the derivatives of this order. Shape (results, points of w)."""
        weights = w if w.ndim == 1 else np.moveaxis(w, -1, 0)
        results = self.programs[order]({name: weights[j] for j, name in enumerate(self.names)})
        out = np.empty((len(results), *w.shape[:-1]))
        for j, result in enumerate(results):
            out[j] = result
        if order and math.isnan(out.sum()):
            # Where the formula has a value, 0·∞ in a derivative stands for 0.
            out[1:] = np.where(np.isnan(out[0]), np.nan, np.where(np.isnan(out[1:]), 0, out[1:]))
        return out
