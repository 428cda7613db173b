"""Random initial guesses of a formula's parameters, at the sizes at which they matter for these rows.

Each guess picks two rows, "here" and "there", and passes a target down the formula's tree: the argument of
exp should change by about 1 between them, what is taken from x should be near x here, and a term should be
about as large as the one it is added to. So no unit is assumed. The odds and ranges below only weight the
draws; `make bench FLAGS=formulas` measures how often they lead to the best fit.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...budget import charge
from ...formula import Node
from ...formula.structure import factors, terms
from ...formula.tree import COMPARISONS
from ...models.curve import PERIODS
from ...models.rows import Rows
from ...numerics.arrays import Array, Indices
from .projection import Projection

HERE, THERE = 0, 1
Cycles = Callable[[Node, str, int], Array]


class Target(NamedTuple):
    """What a part of the formula should come to, in each guess. None leaves it open."""

    level: Array | None = None
    change: Array | None = None
    """From here to there."""
    exact: bool = False
    """Whether the change is a frequency, which must be kept to."""


def draw(
    projection: Projection,
    rows: Rows,
    count: int,
    rng: np.random.Generator,
    misses: Array,
    cycles: Cycles,
    given: Mapping[str, Array],
) -> Array:
    """Guesses of the nonlinear parameters that are not `given`. Rows with large `misses` get more of them.

    The rows are in order. `cycles(wave, input, count)` gives frequencies for a wave along that input.
    """
    charge(1000)
    bounds = zip(projection.low, projection.high, strict=True)
    squares = np.nan_to_num((misses / np.abs(misses).max()) ** 2, nan=1.0)
    chances = np.cumsum(0.5 / len(rows) + 0.5 * squares / squares.sum())
    drawn = {name: values[:, None] for name, values in given.items()}
    guesser = _Guesser(
        rows, count, rng, cycles, dict(zip(projection.nonlinear, bounds, strict=True)), chances, drawn
    )
    for column in filter(guesser.is_open, projection.columns):
        guesser.probes = guesser.new_probes()
        guesser.fill(column, Target())
    if guesser.is_open(projection.offset):
        guesser.probes = guesser.new_probes()
        guesser.fill(projection.offset, Target(rows.y[guesser.probes[:, THERE]]))
    for name in projection.nonlinear:
        guesser.fill(Node(name), Target())
    return np.hstack([guesser.values[name] for name in projection.nonlinear])


@dataclass
class _Guesser:
    rows: Rows
    count: int
    rng: np.random.Generator
    cycles: Cycles
    bounds: dict[str, tuple[float, float]]
    chances: Array
    """Cumulative: of each row, to be "here"."""
    values: dict[str, Array]
    probes: Indices = field(init=False)

    def new_probes(self) -> Indices:
        size, count = len(self.rows), self.count
        here = np.minimum(np.searchsorted(self.chances, self.rng.random(count)), size - 1)
        gap = (self.between(1, max(size / 2, 1.5)) * self.signs()).astype(np.intp)
        close = np.where((here + gap < 0) | (here + gap >= size), here - gap, here + gap) % size
        there = np.where(self.chance(0.4), close, self.rng.integers(size, size=count))
        far_end = np.where(here < size / 2, size - 1, 0)
        there = np.where(self.rows.along[there] == self.rows.along[here], far_end, there)
        return np.column_stack([here, there, np.zeros_like(here), np.full_like(here, size - 1)])

    def chance(self, share: float) -> Array:
        return np.asarray(self.rng.random(self.count) < share)

    def signs(self, positive: float = 0.5) -> Array:
        return np.where(self.chance(positive), 1.0, -1.0)

    def between(self, low: float, high: float) -> Array:
        """Evenly spread on a logarithmic scale."""
        return np.exp(self.rng.uniform(np.log(low), np.log(high), self.count))

    def pure_numbers(self) -> Array:
        return np.where(self.chance(0.8), self.between(0.25, 5), self.between(0.01, 100)) * self.signs(0.7)

    def is_open(self, node: Node) -> bool:
        return any(name not in self.values and name not in self.rows.inputs for name in node.variables)

    def varies(self, node: Node) -> bool:
        return not node.variables.isdisjoint(self.rows.inputs)

    def probed(self, node: Node) -> Array:
        """A part whose parameters have all been drawn: here, there, and at the first and last rows."""
        inputs = {name: x[self.probes] for name, x in self.rows.inputs.items() if name in node.variables}
        return np.broadcast_to(node.evaluate(self.values | inputs), self.probes.shape)

    def fill(self, node: Node, target: Target) -> None:
        if not self.is_open(node):
            return
        if not node.parts:
            self.parameter(str(node.symbol), target)
        elif node.symbol in ("+", "-"):
            self.sum(node, target)
        elif node.symbol in ("*", "/"):
            self.product(node, target)
        elif node.symbol == "^":
            self.power(node.parts[0], node.parts[1], target)
        elif node.symbol == "sqrt":
            self.power(node.parts[0], Node(0.5), target)
        elif node.symbol in ("min", "max", *COMPARISONS):
            self.crossing(node, Target() if node.symbol in COMPARISONS else target)
        elif node.symbol == "if":
            for part, own in zip(node.parts, (Target(), target, target), strict=True):
                self.fill(part, own)
        elif node.symbol == "voigt":
            self.peak(*node.parts)
        else:
            self.function(node, target)

    def parameter(self, name: str, target: Target) -> None:
        values, (low, high) = self.pure_numbers(), self.bounds[name]
        if target.level is not None:
            values = np.where(np.isfinite(target.level), target.level, values)
        if np.isfinite(high - low):
            inside = low + (high - low) * np.where(
                self.chance(0.7), self.rng.random(self.count), self.between(1e-4, 1)
            )
        else:
            inside = low + np.abs(values) if np.isfinite(low) else high - np.abs(values)
        self.values[name] = np.where((values >= low) & (values <= high), values, inside)[:, None]

    def sum(self, node: Node, target: Target) -> None:
        total, varied = None, False
        for term, sign in sorted(
            terms(node), key=lambda t: (self.is_open(t[0]), not self.varies(t[0]), _has_wave(t[0]))
        ):
            if self.is_open(term):
                own = (
                    self.for_term(term, total, varied, target)
                    if self.varies(term)
                    else self.for_constant(total, varied, target)
                )
                level, change = (None if part is None else sign * part for part in own[:2])
                self.fill(term, Target(level, change, own.exact))
            total = sign * self.probed(term) + (0 if total is None else total)
            varied = varied or self.varies(term)

    def for_term(self, term: Node, total: Array | None, varied: bool, target: Target) -> Target:
        if target.exact and varied and _has_wave(term):  # It modulates a phase, by up to a few radians.
            return Target(self.between(0.3, 8) * self.signs())
        if target.change is not None:
            return (
                target._replace(change=target.change * self.between(0.03, 1) * self.signs())
                if varied
                else target
            )
        if total is None:
            return target if target.level is not None else Target(self.pure_numbers())
        level = total[:, THERE] * self.between(0.05, 20) * self.signs(0.75)
        if target.level is not None:
            level = np.where(self.chance(0.5), target.level - total[:, THERE], level)
        return Target(level)

    def for_constant(self, total: Array | None, varied: bool, target: Target) -> Target:
        if total is None:
            return target
        if target.change is not None and target.level is not None:
            return Target(target.level - total[:, HERE])
        level = total[:, THERE] * self.between(0.03, 30) * self.signs(0.9 if varied else 0.5)
        if varied:
            here, there, first, last = total.T
            among = here + (there - here) * self.rng.normal(0, 0.15, self.count)
            reach = (last - first) * self.between(1e-3, 10)
            beyond = np.where(self.chance(0.6), first - reach, last + reach)
            level = np.where(self.chance(0.55), -among, np.where(self.chance(0.45), -beyond, level))
        if target.level is not None:
            level = np.where(self.chance(0.4), target.level - total[:, THERE], level)
        return Target(level)

    def product(self, node: Node, target: Target) -> None:
        """The factor that is most nearly a bare parameter goes last, and makes up the target."""

        def turn(factor: tuple[Node, int]) -> tuple[bool, bool, bool]:
            return self.is_open(factor[0]), not self.varies(factor[0]), len(factor[0].parts) != 1

        waiting, rest, varied = sorted(factors(node), key=turn), np.ones(self.probes.shape), False
        while len(waiting) > 1:
            factor, power = waiting.pop(0)
            self.fill(factor, Target())
            rest, varied = rest * self.probed(factor) ** power, varied or self.varies(factor)
            waiting.sort(key=turn)
        last, power = waiting[0]
        if target.change is None or not self.varies(node):
            own = Target(None if target.level is None else (target.level / rest[:, THERE]) ** power)
        elif not self.varies(last):
            step = rest[:, THERE] - rest[:, HERE]
            if not target.exact:
                step = np.where(self.chance(0.75), step, rest[:, THERE])
            own = Target((target.change / step) ** power)
        elif power == 1 and not varied and target.level is not None:
            own = Target(target.level / rest[:, HERE], target.change / rest[:, HERE], target.exact)
        else:
            own = Target((target.change / rest[:, THERE]) ** power)
        self.fill(last, own)

    def power(self, base: Node, exponent: Node, target: Target) -> None:
        if self.varies(exponent) and not self.is_open(base):
            self.function(Node("exp", (exponent * Node("log", (base,)),)), target)
            return
        self.fill(exponent, Target(self.pure_numbers()))
        powers = self.probed(exponent)
        if self.varies(exponent) and not self.varies(base):
            level = np.exp(self.between(0.1, 10) * self.signs() / (powers[:, THERE] - powers[:, HERE]))
        elif (size := target.level if target.change is None else target.change) is not None:
            level = np.abs(size) ** (1 / powers[:, THERE])
            level = np.where(powers[:, THERE] % 2 == 1, np.sign(size) * level, level)
        else:
            level = None
        self.fill(base, Target(level))

    def crossing(self, node: Node, target: Target) -> None:
        """The two sides of a comparison, a min or a max should be equal at some row."""
        first, second = sorted(node.parts, key=lambda side: (self.is_open(side), not self.varies(side)))
        outer = self.probes
        if target.level is None:
            self.probes = self.new_probes()
        self.fill(first, target)
        here, there = self.probed(first)[:, :2].T
        self.fill(second, Target(there + (here - there) * self.rng.uniform(0, 0.3, self.count)))
        self.probes = outer

    def peak(self, distance: Node, *widths: Node) -> None:
        """The distance from a peak should be near 0 here, and its widths like the distance there."""
        self.fill(distance, Target())
        here, there = self.probed(distance)[:, :2].T
        for width in widths:
            self.fill(width, Target(np.abs(there - here) * self.between(0.05, 1)))

    def function(self, node: Node, target: Target) -> None:
        name, argument = str(node.symbol), node.parts[0]
        outer, size = self.probes, target.level if target.change is None else target.change
        if size is None:
            self.probes = self.new_probes()
        if name in ("abs", "sign"):
            own = target
        elif name.startswith(("log", "ln")):
            own = Target(
                self.between(0.3, 3) if self.varies(argument) and len(terms(argument)) == 1 else None
            )
            if size is not None and not self.varies(argument):
                own = Target({"log10": 10, "log2": 2}.get(name, np.e) ** size)
        elif name in ("asin", "acos"):
            own = Target(self.rng.uniform(-1, 1, self.count))
        elif name == "gamma":
            own = Target(self.between(0.5, 10))
        elif name in PERIODS:
            own = self.for_angle(node)
        else:
            level = (
                np.log(np.abs(size))
                if name == "exp" and size is not None
                else self.rng.normal(0, 0.5, self.count)
            )
            own = Target(level, self.between(0.1, 8) * self.signs() if self.varies(argument) else None)
        self.fill(argument, own)
        self.probes = outer

    def for_angle(self, wave: Node) -> Target:
        level, period = self.rng.uniform(-np.pi, np.pi, self.count), PERIODS[str(wave.symbol)]
        if not self.varies(wave):
            return Target(level)
        name = min(wave.variables & self.rows.inputs.keys())
        x, self.probes = self.rows.inputs[name], self.probes.copy()
        here = x[self.probes[:, HERE]]
        self.probes[:, THERE] = np.where(here - x.min() < x.max() - here, x.argmax(), x.argmin())
        if wave.symbol == "tan":
            self.probes[:, THERE] = self.new_probes()[:, HERE]
        share = (x[self.probes[:, THERE]] - here) / np.ptp(x)
        change = period * self.cycles(wave, name, self.count) * share
        if wave.symbol == "tan":
            # A pole must fall between the right two rows, so the angles at both probes are read off y.
            centred = self.rows.y - np.median(self.rows.y)
            angles = np.arctan(centred[self.probes[:, :2]].T / np.median(np.abs(centred))) * self.signs()
            read, turn = self.chance(0.7), angles[THERE] - angles[HERE]
            level = np.where(read, angles[HERE], level)
            change = np.where(read, turn + period * np.rint((change - turn) / period), change)
        return Target(level, change, exact=True)


def _has_wave(node: Node) -> bool:
    return any(part.is_call and part.symbol in PERIODS for part in node.nodes)
