"""The model of a typed formula: its predictions and their slopes."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..formula import Node
from ..numerics.arrays import Array
from ..predictor import Predictor
from .derivatives import Derivatives


class FormulaModel(Predictor):
    """`labels` are the formula's parameters, and `names` its inputs."""

    def __init__(self, node: Node, labels: tuple[str, ...], names: tuple[str, ...]) -> None:
        self.labels, self.names = labels, names
        self.derivatives = Derivatives(node, labels)

    def _evaluate(self, order: int, w: Array, inputs: Array, check: bool) -> Array:
        results = self.derivatives.evaluate(order, w, **dict(zip(self.names, inputs.T, strict=True)))
        if check and not np.all(fine := np.isfinite(results[0])):
            place = ", ".join(f"{value:.10g}" for value in inputs[np.argwhere(~fine)[0, -1]])
            raise InputError(f"The formula is undefined or too large at x = {place}.")
        return results

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return np.asarray(self._evaluate(0, w, inputs, check)[0])

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return np.moveaxis(self._evaluate(1, w, inputs, check)[1:], 0, -1)

    def drawing(self, x: Array) -> dict[str, Any]:
        return {"formula": _tree(self.derivatives.node), "names": self.labels, "x": x.ravel()}


def _tree(node: Node) -> Any:
    return [node.symbol, *map(_tree, node.parts)] if node.parts else node.symbol
