"""A formula as a curve with free parameters: its values and slopes, its waves and its breakpoints."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..formula import Node, Program
from ..formula.program import stacked
from ..formula.structure import is_linear, linear_parameters, switches, without
from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Indices, blocks, finite, length
from .rows import Rows

PERIODS = {"sin": 2 * np.pi, "cos": 2 * np.pi, "tan": np.pi}


def named(names: Sequence[str], values: Array) -> dict[str, Any]:
    """One point or a stack of them, by name, ready to be combined with columns of rows."""
    if values.ndim == 1:
        return dict(zip(names, values, strict=True))
    return {name: values[..., j, None] for j, name in enumerate(names)}


@dataclass(frozen=True)
class Phase:
    """A parameter that only shifts one wave, as φ in sin(ω·x + φ)."""

    name: str
    wave: Node
    rate: Node
    """The angle that one unit of the parameter adds."""


@dataclass(frozen=True)
class Breakpoint:
    """A parameter that places a corner or a jump, as c in min(x, c)."""

    name: str
    along: str
    """The input."""
    value: Node
    """The value that puts it at that input."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Values of the parameters are arrays in the order of `names`: one point, or a stack with them last."""

    node: Node
    names: tuple[str, ...]
    low: Array
    high: Array
    origins: Mapping[str, float] = field(default_factory=dict)
    """If the formula has been centred, where each input is measured from."""

    @lazy
    def inputs(self) -> frozenset[str]:
        return self.node.variables - set(self.names)

    @lazy
    def slopes(self) -> list[Node]:
        return [self.node.derivative(name) for name in self.names]

    @lazy
    def linear(self) -> tuple[str, ...]:
        """Parameters that it is linear in, all at once."""
        return linear_parameters(self.node, self.names)

    @lazy
    def pairs(self) -> list[tuple[int, int]]:
        """The parameters that may have a second derivative in common, on or below the diagonal."""
        return [(j, k) for j in range(len(self.names)) for k in range(j + 1)]

    @lazy
    def program(self) -> Program:
        return Program([self.node, *self.slopes])

    @lazy
    def second_derivatives(self) -> tuple[Indices, Program]:
        """For each pair of parameters, the place of their second derivative among a program's results."""
        places, found = np.zeros((len(self.names),) * 2, np.intp), [Node(0.0)]
        for j, k in self.pairs:
            if (node := self.slopes[j].derivative(self.names[k])).symbol != 0:
                places[j, k] = places[k, j] = len(found)
                found.append(node)
        return places, Program(found)

    @lazy
    def block(self) -> int:
        """How many values to work out at a time. At worst, every operation keeps its result to the end."""
        return min(8192, 2_000_000 // (len(self.program.operations) + 1))

    def work(self, values: float) -> float:
        """Roughly the microseconds that so many values take, with their slopes."""
        return self.program.work(values) + values * len(self.names) / 300

    def variables(self, values: Array, inputs: Mapping[str, Array]) -> dict[str, Array]:
        return {**inputs, **named(self.names, values)}

    def at(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        """The curve at `count` rows of inputs."""
        fitted, shape = self.node.evaluate(self.variables(values, inputs)), (*values.shape[:-1], count)
        return fitted if np.shape(fitted) == shape else np.broadcast_to(fitted, shape)

    def over(self, values: Array, rows: Rows, slopes: bool = False) -> Array:
        """The curve, or its slopes, at any number of rows."""
        parts = (rows[at] for at in blocks(len(rows), self.block))
        if slopes:
            return np.hstack([self.with_slopes(values, part.inputs, len(part))[1:] for part in parts])
        return np.hstack([self.at(values, part.inputs, len(part)) for part in parts])

    def residuals(self, values: Array, rows: Rows) -> Array:
        """y − f, weighted."""
        return rows.weighted(rows.y - self.over(values, rows))

    @lazy
    def _rounding(self) -> Node:
        return self.node.rounding()

    def rounding_in_sse(self, values: Array, rows: Rows, sse: Any) -> Any:
        """How far rounding may have lowered `sse`: δ(2√sse + δ), where δ bounds that of the fitted values.

        Where huge terms cancel, their rounding errors can themselves be fitted to the noise.
        """
        some = rows[:: len(rows) // 32 + 1]
        bounds = finite(self._rounding.evaluate(self.variables(values, some.inputs)) * np.ones(len(some)))
        noise = EPS * length(some.weighted(bounds)) * np.sqrt(len(rows) / len(some))
        return noise * (2 * np.sqrt(sse) + noise)

    def hinted(self, hints: Mapping[str, float]) -> Array:
        """Values by name as an array, with NaN for those that are not given."""
        return np.array([hints.get(name, np.nan) for name in self.names])

    def with_slopes(self, values: Array, inputs: Mapping[str, Array], count: int) -> Array:
        """The curve, then its slope in each parameter. Shape ([points], 1 + parameters, rows)."""
        return self.table(self.variables(values, inputs), (*values.shape[:-1], count))

    def table(self, variables: Mapping[str, Array], shape: tuple[int, ...]) -> Array:
        out = stacked(self.program(variables), shape)
        if math.isnan(out.sum()):
            # Where the formula has a value, 0·∞ in a derivative stands for 0, as in sqrt(a*x) at x = 0.
            out[np.isnan(out) & ~np.isnan(out[..., :1, :])] = 0
        return out

    @lazy
    def is_bounded(self) -> bool:
        return bool(np.isfinite([self.low, self.high]).any())

    @lazy
    def sized_by_bounds(self) -> list[str]:
        """The parameters whose bounds say more than their sign."""
        signs = np.isin(self.low, [-np.inf, 0]) & np.isin(self.high, [0, np.inf])
        return [name for name, only_sign in zip(self.names, signs, strict=True) if not only_sign]

    def within(self, low: Array, high: Array) -> "Curve":
        """With other bounds, and all that has been derived from its formula so far."""
        other = replace(self, low=low, high=high)
        derived = vars(self).keys() - vars(other).keys() - {"is_bounded", "sized_by_bounds"}
        vars(other).update({name: vars(self)[name] for name in derived})
        return other

    def clipped(self, values: Array) -> Array:
        return np.clip(values, self.low, self.high)

    def holds(self, values: Array) -> Any:
        """Whether the values are within their bounds."""
        return ((values >= self.low) & (values <= self.high)).all(axis=-1)

    @lazy
    def waves(self) -> list[Node]:
        """The sines, cosines and tangents whose angle depends on an input and on a parameter."""
        found = [node for node in self.node.nodes if node.symbol in PERIODS and node.parts]
        return [wave for wave in found if wave.variables & self.inputs and wave.variables - self.inputs]

    @lazy
    def phases(self) -> list[Phase]:
        found: dict[Node, Phase] = {}
        for wave in self.waves:
            angle, elsewhere = wave.parts[0], self.node.replaced({wave: Node(2.0)}).variables
            for name in sorted(wave.variables - self.inputs - elsewhere):
                rate = angle.derivative(name)
                if is_linear(angle, [name]) and not rate.variables & self.inputs:
                    found.setdefault(wave, Phase(name, wave, rate))
        return list(found.values())

    @lazy
    def breakpoints(self) -> list[Breakpoint]:
        found: dict[str, Breakpoint] = {}
        for switch in switches(self.node):
            along = switch.variables & self.inputs
            linear = [name for name in self.names if name in switch.variables and is_linear(switch, [name])]
            if len(along) == 1 and linear:
                name = min(linear, key=lambda name: len(switch.derivative(name).variables))
                value = -without(switch, [name]) / switch.derivative(name)
                found.setdefault(name, Breakpoint(name, min(along), value))
        return list(found.values())

    def cycles(self, values: Array, ends: Mapping[str, Array]) -> Array:
        """How often each wave repeats between the two `ends` of the inputs. Shape ([points], waves)."""
        angles = [wave.parts[0].evaluate(self.variables(values, ends)) for wave in self.waves]
        periods = np.array([PERIODS[str(wave.symbol)] for wave in self.waves])
        return np.asarray(np.abs(np.diff(stacked(angles, (*values.shape[:-1], 2)))[..., 0]) / periods)
