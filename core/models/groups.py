"""Groups in a model. Its last input is a row's group, which it reads as one indicator for each group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from ..formula import Node
from ..numerics.arrays import Array
from .predictor import Predictor


def indicators(x: Array, count: int) -> Array:
    """Shape (groups, rows): 1 where the row is in that group, and otherwise 0."""
    return np.asarray(x[:, -1] == np.arange(count)[:, None]).view(np.int8)


def indicator_names(count: int) -> list[str]:
    """As inputs of a formula. No name that a user types looks like these."""
    return [f"#{group}" for group in range(count)]


def in_each_group(x: Array, count: int) -> list[Array]:
    """The places `x` as a model takes them: once for each of its `count` groups, or as they are for none."""
    return [np.column_stack([x, np.full(len(x), group)]) for group in range(count)] or [x]


@dataclass(frozen=True)
class Grouped:
    """How a formula differs between groups. A separate parameter p stands for Σₖ p[k]·1(group k).

    Parameters that are not `separate` are shared. With `offsets`, each group but the first adds a constant.
    """

    name: str = ""
    labels: tuple[object, ...] = ()
    separate: tuple[str, ...] = ()
    offsets: bool = False

    def copies(self, parameter: str) -> list[str]:
        """Its name in each group or, if it is shared, its one name."""
        return (
            [f"{parameter}[{label}]" for label in self.labels] if parameter in self.separate else [parameter]
        )

    @property
    def offset_names(self) -> list[str]:
        return [f"{self.name} = {label}" for label in self.labels[1:]] if self.offsets else []

    def parameters(self, own: Sequence[str]) -> tuple[str, ...]:
        """All of them, for a formula that has these of its `own`."""
        return (*(copy for parameter in own for copy in self.copies(parameter)), *self.offset_names)

    def wrapped(self, node: Node) -> Node:
        flags = [Node(name) for name in indicator_names(len(self.labels))]

        def terms(names: list[str], among: list[Node]) -> list[Node]:
            return [Node(name) * flag for name, flag in zip(names, among, strict=False)]

        node = node.replaced({name: reduce(add, terms(self.copies(name), flags)) for name in self.separate})
        return reduce(add, terms(self.offset_names, flags[1:]), node)


class Separate(Predictor):
    """Any models side by side, one for each group, with no weight in common."""

    def __init__(self, models: Sequence[Predictor]) -> None:
        self.models, self.basis, self.names = models, models[0].basis, (*models[0].names, "group")
        self.labels = tuple(label for model in models for label in model.labels)
        ends = np.cumsum([model.size for model in models])
        self.spans = [slice(end - model.size, end) for model, end in zip(models, ends, strict=True)]

    def _parts(self, inputs: Array) -> Iterator[tuple[Predictor, slice, Any]]:
        return zip(self.models, self.spans, indicators(inputs, len(self.models)) > 0, strict=True)

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        values = np.empty((*w.shape[:-1], len(inputs)))
        for model, span, rows in self._parts(inputs):
            values[..., rows] = model.values(w[..., span], inputs[rows, :-1], check)
        return values

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        slopes = np.zeros((*w.shape[:-1], len(inputs), self.size))
        for model, span, rows in self._parts(inputs):
            slopes[..., rows, span] = model.slopes(w[..., span], inputs[rows, :-1], check)
        return slopes

    def drawing(self, x: Array) -> dict[str, Any]:
        raise NotImplementedError("Each group's curve is drawn from its own model.")
