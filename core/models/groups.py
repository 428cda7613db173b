"""Groups in a model. Its last input is a row's group, which it reads as one indicator for each group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from ..budget import charge
from ..formula import Node
from ..lazy import lazy
from ..numerics.arrays import Array, Flags, Indices
from .curve import Curve
from .predictor import Predictor

GROUP = "#"
"""The input that holds each row's group."""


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


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedCurve(Curve):
    """A curve with separate parameters, worked out as one group's curve with each row's own values."""

    own: Curve
    places: Indices
    """Shape (groups, parameters of `own`): where each stands among the values and then the `constants`."""
    constants: Array
    """The parameters that are fixed in some groups only."""

    @lazy
    def shared(self) -> Flags:
        """For each parameter of `own`."""
        return np.asarray((self.places == self.places[0]).all(axis=0))

    @lazy
    def linear(self) -> tuple[str, ...]:
        places = self.places[:, np.isin(self.own.names, self.own.linear)].ravel().tolist()
        return tuple(name for at, name in enumerate(self.names) if at in places)

    @lazy
    def pairs(self) -> list[tuple[int, int]]:
        return sorted(
            {(j, k) for own in self.places.tolist() for j in own for k in own if k <= j < len(self.names)}
        )

    @lazy
    def block(self) -> int:
        return min(self.own.block, 500_000 // len(self.names))

    def work(self, values: float) -> float:
        return self.own.work(values) + 20 + values * len(self.names) * (1 / 300 + len(self.names) / 20_000)

    def _variables(self, values: Array, inputs: Mapping[str, Array]) -> dict[str, Array]:
        charge(10 + values.size / values.shape[-1] * len(inputs[GROUP]) * np.sum(~self.shared) / 300)
        if len(self.constants):
            values = np.concatenate([values, np.tile(self.constants, (*values.shape[:-1], 1))], axis=-1)
        return dict(inputs) | {
            name: values[..., places[:1] if shared else places[inputs[GROUP]]]
            for name, places, shared in zip(self.own.names, self.places.T, self.shared, strict=True)
        }

    def at(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        fitted = self.own.node.evaluate(self._variables(values, inputs))
        return np.broadcast_to(fitted, (*values.shape[:-1], count))

    def own_slopes(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        """As `with_slopes`, but only in each row's own parameters."""
        return self.own.table(self._variables(values, inputs), (*values.shape[:-1], count))

    def with_slopes(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        own, size = self.own_slopes(values, inputs, count), 1 + len(self.names)
        out = np.zeros((*values.shape[:-1], size + len(self.constants), count))
        charge(20 + out.size / 1000 + own.size / 200)
        out[..., 0, :] = own[..., 0, :]
        out[..., 1 + self.places[np.asarray(inputs[GROUP], np.intp)].T, np.arange(count)] = own[..., 1:, :]
        return out[..., :size, :]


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
