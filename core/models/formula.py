"""The model of a typed formula: its predictions and their slopes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..budget import charge
from ..data import Data
from ..errors import InputError
from ..formula import Node
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices, blocks
from .curve import Curve
from .groups import GROUP, GroupedCurve, indicator_names, indicators
from .predictor import Predictor


class FormulaModel(Predictor):
    """The weights are the free parameters, each divided by its entry in `scales` if there are any.

    `columns` says which column of x each input of the formula is.
    """

    def __init__(
        self, curve: Curve, columns: Mapping[str, int], data: Data, scales: Array | None = None
    ) -> None:
        self.curve, self.columns, self.labels, self.names = curve, columns, curve.names, data.names
        self.groups = len(data.group_labels)
        self.standardized = scales is not None
        self.scales = np.ones(len(curve.names)) if scales is None else scales
        self.limits = np.array([curve.low, curve.high]) / self.scales if curve.is_bounded else None

    @property
    def identity(self) -> object:
        return self.curve

    @lazy
    def multiples(self) -> Flags:
        return np.isin(self.labels, self.curve.linear)

    @lazy
    def to_user(self) -> Array:
        return np.diag(self.scales)

    def parameters(self, w: Array) -> Array:
        """What the weights stand for. Beyond a bound, the bound."""
        values = w * self.scales if self.standardized else w
        return np.clip(values, self.curve.low, self.curve.high) if self.curve.is_bounded else values

    def _evaluate(self, w: Array, inputs: Array, check: bool, slopes: bool) -> Array:
        work, values = self.curve.with_slopes if slopes else self.curve.at, self.parameters(w)
        parts = (
            inputs[at]
            for at in blocks(max(len(inputs), 1), max(self.curve.block * w.shape[-1] // w.size, 16))
        )
        results = np.concatenate(
            [work(values, named_inputs(x, self.columns, self.groups), len(x)) for x in parts],
            axis=-1,
        )
        charge(12 + results.size / 500 + len(inputs) * self.groups / 1000)
        if check and not np.all(fine := np.isfinite(results[..., 0, :] if slopes else results)):
            place = ", ".join(f"{value:.10g}" for value in inputs[np.argwhere(~fine)[0, -1]])
            raise InputError(f"The formula is undefined or too large at x = {place}.")
        return results

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return self._evaluate(w, inputs, check, slopes=False)

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return np.asarray(self._evaluate(w, inputs, check, slopes=True)[..., 1:, :].mT * self.scales)

    def paired(self, w: Array, points: Indices, inputs: Array, slopes: bool = False) -> Array:
        curve, values, places = self.curve, self.parameters(w), np.arange(self.size)[None]
        own = {name: x[:, None] for name, x in named_inputs(inputs, self.columns, self.groups).items()}
        if isinstance(curve, GroupedCurve):  # A row reads only its own group's parameters.
            values = np.column_stack([values, np.tile(curve.constants, (len(values), 1))])
            places = curve.places[inputs[:, -1].astype(np.intp)]
            curve = curve.own
        each = values[points[:, None], places]
        if not slopes:
            return curve.at(each, own, 1)[:, 0]
        found = np.zeros((len(inputs), values.shape[1]))
        found[np.arange(len(inputs))[:, None], places] = curve.with_slopes(each, own, 1)[:, 1:, 0]
        return np.asarray(found[:, : self.size] * self.scales)

    @lazy
    def node(self) -> Node:
        """The formula in its weights w0, w1, … and its columns x0, x1, …, with no name that a user chose.

        The groups' indicators come last among the columns.
        """
        weights = {name: Node(float(self.scales[j])) * Node(f"w{j}") for j, name in enumerate(self.labels)}
        flags = {name: at for at, name in enumerate(indicator_names(self.groups), len(self.names) - 1)}
        inputs = {name: Node(f"x{at}") for name, at in {**self.columns, **flags}.items()}
        return self.curve.node.replaced(weights | inputs)

    def drawing(self, x: Array) -> dict[str, Any]:
        """The browser calls the first column x. Any others come with it, as `others`."""
        x = x.reshape(len(x), -1)
        first, *others = [*x.T[:-1], *1.0 * indicators(x, self.groups)] if self.groups else x.T
        return {
            "formula": _tree(self.node.replaced({"x0": Node("x")})),
            "names": [f"w{j}" for j in range(self.size)],
            "x": first,
            "others": others,
        }


def named_inputs(x: Array, columns: Mapping[str, int], groups: int) -> dict[str, Array]:
    inputs = {name: np.ascontiguousarray(x[:, at]) for name, at in columns.items()}
    if groups:
        inputs |= dict(zip(indicator_names(groups), indicators(x, groups), strict=True))
        inputs[GROUP] = x[:, -1].astype(np.intp)
    return inputs


def _tree(node: Node) -> Any:
    return [node.symbol, *map(_tree, node.parts)] if node.parts else node.symbol
