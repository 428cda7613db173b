"""Trial values for a formula's parameters, drawn at the sizes at which they matter for these rows.

Each guess picks two rows, here and there, and walks down the formula's tree asking what would make each part
interesting: the argument of exp should change by about 1 between the two rows, what is taken from x should be
near x here, a term should be about as large as the one it is added to. So no unit is ever assumed.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...formula import Node
from ...formula.structure import factors, terms
from ...models.curve import WAVES
from ...numerics.arrays import Array, Indices
from .projection import Projection
from .rows import Rows

HERE, THERE, FIRST, LAST = range(4)


class Wish(NamedTuple):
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
    cycles: Callable[[str, int], Array],
    given: Mapping[str, Array],
) -> Array:
    """Guesses of the nonlinear parameters that are not `given`. Rows with large `misses` get more of them.

    The rows are in order. `cycles(input, count)` gives frequencies for a wave along that input.
    """
    walk = _Walk(projection, rows, count, rng, misses, cycles)
    walk.values |= {name: values[:, None] for name, values in given.items()}
    for column in projection.columns:
        walk.probes = walk.new_probes()
        walk.fill(column, Wish())
    walk.probes = walk.new_probes()
    walk.fill(projection.offset, Wish(rows.y[walk.probes[:, THERE]]))
    for name in projection.nonlinear:
        walk.fill(Node(name), Wish())
    return np.hstack([walk.values[name] for name in projection.nonlinear])


class _Walk:
    def __init__(
        self,
        projection: Projection,
        rows: Rows,
        count: int,
        rng: np.random.Generator,
        misses: Array,
        cycles: Callable[[str, int], Array],
    ) -> None:
        self.rows, self.count, self.rng, self.cycles = rows, count, rng, cycles
        self.bounds = dict(
            zip(projection.nonlinear, zip(projection.low, projection.high, strict=True), strict=True)
        )
        self.values: dict[str, Array] = {}
        squares = np.nan_to_num((misses / np.abs(misses).max()) ** 2, nan=1.0)
        self.chances = np.cumsum(0.5 / len(rows) + 0.5 * squares / squares.sum())
        self.probes: Indices = np.zeros((count, 4), np.intp)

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

    def fill(self, node: Node, wish: Wish) -> None:
        if not self.is_open(node):
            return
        if not node.parts:
            self.parameter(str(node.symbol), wish)
        elif node.symbol in ("+", "-"):
            self.sum(node, wish)
        elif node.symbol in ("*", "/"):
            self.product(node, wish)
        elif node.symbol == "^":
            self.power(node.parts[0], node.parts[1], wish)
        elif node.symbol == "sqrt":
            self.power(node.parts[0], Node(0.5), wish)
        else:
            self.function(str(node.symbol), node.parts[0], wish)

    def parameter(self, name: str, wish: Wish) -> None:
        values, (low, high) = self.pure_numbers(), self.bounds[name]
        if wish.level is not None:
            values = np.where(np.isfinite(wish.level), wish.level, values)
        if np.isfinite(high - low):
            inside = low + (high - low) * np.where(
                self.chance(0.7), self.rng.random(self.count), self.between(1e-4, 1)
            )
        else:
            inside = low + np.abs(values) if np.isfinite(low) else high - np.abs(values)
        self.values[name] = np.where((values >= low) & (values <= high), values, inside)[:, None]

    def sum(self, node: Node, wish: Wish) -> None:
        total, varied = None, False
        for term, sign in sorted(terms(node), key=lambda t: (self.is_open(t[0]), not self.varies(t[0]))):
            if self.is_open(term):
                own = (
                    self.for_term(total, varied, wish)
                    if self.varies(term)
                    else self.for_constant(total, varied, wish)
                )
                level, change = (None if part is None else sign * part for part in own[:2])
                self.fill(term, Wish(level, change, own.exact))
            total = sign * self.probed(term) + (0 if total is None else total)
            varied = varied or self.varies(term)

    def for_term(self, total: Array | None, varied: bool, wish: Wish) -> Wish:
        if wish.change is not None:
            return (
                wish._replace(change=wish.change * self.between(0.03, 1) * self.signs()) if varied else wish
            )
        if total is None:
            return wish if wish.level is not None else Wish(self.pure_numbers())
        level = total[:, THERE] * self.between(0.05, 20) * self.signs(0.75)
        if wish.level is not None:
            level = np.where(self.chance(0.5), wish.level - total[:, THERE], level)
        return Wish(level)

    def for_constant(self, total: Array | None, varied: bool, wish: Wish) -> Wish:
        if total is None:
            return wish
        if wish.change is not None and wish.level is not None:
            return Wish(wish.level - total[:, HERE])
        level = total[:, THERE] * self.between(0.03, 30) * self.signs(0.9 if varied else 0.5)
        if varied:
            here, there, first, last = total.T
            among = here + (there - here) * self.rng.normal(0, 0.15, self.count)
            reach = (last - first) * self.between(1e-3, 10)
            beyond = np.where(self.chance(0.6), first - reach, last + reach)
            level = np.where(self.chance(0.55), -among, np.where(self.chance(0.45), -beyond, level))
        if wish.level is not None:
            level = np.where(self.chance(0.4), wish.level - total[:, THERE], level)
        return Wish(level)

    def product(self, node: Node, wish: Wish) -> None:
        """The factor that is most nearly a bare parameter goes last, and makes the product what is wished."""

        def turn(factor: tuple[Node, int]) -> tuple[bool, bool, bool]:
            return self.is_open(factor[0]), not self.varies(factor[0]), len(factor[0].parts) != 1

        waiting, rest, varied = sorted(factors(node), key=turn), np.ones(self.probes.shape), False
        while len(waiting) > 1:
            factor, power = waiting.pop(0)
            self.fill(factor, Wish())
            rest, varied = rest * self.probed(factor) ** power, varied or self.varies(factor)
            waiting.sort(key=turn)
        last, power = waiting[0]
        if wish.change is None or not self.varies(node):
            own = Wish(None if wish.level is None else (wish.level / rest[:, THERE]) ** power)
        elif not self.varies(last):
            step = rest[:, THERE] - rest[:, HERE]
            if not wish.exact:
                step = np.where(self.chance(0.75), step, rest[:, THERE])
            own = Wish((wish.change / step) ** power)
        elif power == 1 and not varied and wish.level is not None:
            own = Wish(wish.level / rest[:, HERE], wish.change / rest[:, HERE], wish.exact)
        else:
            own = Wish((wish.change / rest[:, THERE]) ** power)
        self.fill(last, own)

    def power(self, base: Node, exponent: Node, wish: Wish) -> None:
        if self.varies(exponent) and not self.is_open(base):
            self.function("exp", exponent * Node("log", (base,)), wish)
            return
        self.fill(exponent, Wish(self.pure_numbers()))
        powers = self.probed(exponent)
        if self.varies(exponent) and not self.varies(base):
            level = np.exp(self.between(0.1, 10) * self.signs() / (powers[:, THERE] - powers[:, HERE]))
        elif (size := wish.level if wish.change is None else wish.change) is not None:
            level = np.abs(size) ** (1 / powers[:, THERE])
            level = np.where(powers[:, THERE] % 2 == 1, np.sign(size) * level, level)
        else:
            level = None
        self.fill(base, Wish(level))

    def function(self, name: str, argument: Node, wish: Wish) -> None:
        outer, size = self.probes, wish.level if wish.change is None else wish.change
        if size is None:
            self.probes = self.new_probes()
        if name in ("abs", "sign"):
            own = wish
        elif name.startswith(("log", "ln")):
            own = Wish(self.between(0.3, 3) if self.varies(argument) and len(terms(argument)) == 1 else None)
            if size is not None and not self.varies(argument):
                own = Wish({"log10": 10, "log2": 2}.get(name, np.e) ** size)
        elif name in ("asin", "acos"):
            own = Wish(self.rng.uniform(-1, 1, self.count))
        elif name in WAVES:
            own = self.for_angle(argument)
        else:
            level = (
                np.log(np.abs(size))
                if name == "exp" and size is not None
                else self.rng.normal(0, 0.5, self.count)
            )
            own = Wish(level, self.between(0.1, 8) * self.signs() if self.varies(argument) else None)
        self.fill(argument, own)
        self.probes = outer

    def for_angle(self, angle: Node) -> Wish:
        level = self.rng.uniform(-np.pi, np.pi, self.count)
        if not self.varies(angle):
            return Wish(level)
        name = min(angle.variables & self.rows.inputs.keys())
        x, self.probes = self.rows.inputs[name], self.probes.copy()
        here = x[self.probes[:, HERE]]
        self.probes[:, THERE] = np.where(here - x.min() < x.max() - here, x.argmax(), x.argmin())
        share = (x[self.probes[:, THERE]] - here) / np.ptp(x)
        return Wish(level, 2 * np.pi * self.cycles(name, self.count) * share, exact=True)
