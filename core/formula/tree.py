"""A parsed formula: its value, its derivatives and its numpy spelling."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..lazy import lazy

Values = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Node:
    """A number, a variable, or an operator or function applied to `parts`.

    Derivatives share parts with their formula and can be very deep, so nothing here recurses.
    """

    symbol: str | float
    parts: tuple["Node", ...] = field(default=(), repr=False)

    def evaluate(self, values: Values) -> Any:
        """The formula's value, where its variables are numpy numbers or arrays."""
        return self._program(values)[0]

    @lazy
    def _program(self) -> "Program":
        return Program([self])

    @lazy
    def variables(self) -> frozenset[str]:
        return frozenset(self._program.variables)

    def derivative(self, name: str) -> "Node":
        slopes: dict[Node, Node] = {}
        for node in self.nodes:
            inner = [slopes[part] for part in node.parts]
            if any(slope.symbol != 0 for slope in inner):
                slopes[node] = node._chain_rule(*inner)
            else:
                slopes[node] = ONE if node.symbol == name and not node.parts else ZERO
        return slopes[self]

    def _chain_rule(self, du: "Node", dv: "Node | None" = None) -> "Node":
        if dv is None:
            return FUNCTIONS[str(self.symbol)][1](self.parts[0]) * du
        u, v = self.parts
        match self.symbol:
            case "+":
                return du + dv
            case "-":
                return du - dv
            case "*":
                return du * v + u * dv
            case "/":
                return (du - self * dv) / v
        # Without an exponent that varies there is no logarithm, so negative bases stay defined.
        return v * u ** (v - ONE) * du + self * call("log0", u) * dv

    def rounding(self) -> "Node":
        """A formula for how far rounding may have moved this one's value, in units of the last place of 1."""
        bounds: dict[Node, Node] = {}
        for node in self.nodes:
            bounds[node] = call("abs", node) if node.parts else ZERO
            for at, part in enumerate(node.parts):
                if part.parts:
                    slope = node._chain_rule(
                        *(ONE if other == at else ZERO for other in range(len(node.parts)))
                    )
                    bounds[node] += call("abs", slope) * bounds[part]
        return bounds[self]

    def replaced(self, swaps: Mapping[Any, "Node"]) -> "Node":
        """This formula with other formulas in place of some variables (by name) or some of its nodes."""
        new: dict[Node, Node] = {}
        for node in self.nodes:
            parts = tuple(new[part] for part in node.parts)
            if node in swaps:
                new[node] = swaps[node]
            elif not parts:
                new[node] = swaps.get(node.symbol, node) if isinstance(node.symbol, str) else node
            elif parts == node.parts:
                new[node] = node
            else:
                new[node] = _OPERATORS[str(node.symbol)](*parts) if parts[1:] else Node(node.symbol, parts)
        return new[self]

    @lazy
    def nodes(self) -> list["Node"]:
        """Every node of this formula once, each after its parts."""
        return _parts_first([self])

    def as_numpy(self, spellings: Mapping[str, str] | None = None) -> str:
        """Python source for the formula. Give `spellings` for variables that a user has named."""
        texts: dict[Node, str] = {}
        for node in self.nodes:
            parts = [texts[part] for part in node.parts]
            if not parts:
                texts[node] = (spellings or {}).get(str(node.symbol), str(node.symbol))
            elif node.symbol == "log0":
                texts[node] = f"np.log(np.where({parts[0]} == 0, 1, {parts[0]}))"
            elif len(parts) == 1:
                texts[node] = f"np.{FUNCTIONS[str(node.symbol)][0].__name__}({parts[0]})"
            else:
                texts[node] = f" {'**' if node.symbol == '^' else node.symbol} ".join(node._bracketed(*parts))
        return texts[self]

    def as_text(self, spellings: Mapping[str, str] | None = None) -> str:
        """The formula as a person would type it."""
        texts: dict[Node, str] = {}
        for node in self.nodes:
            symbol, parts = node.symbol, [texts[part] for part in node.parts]
            if not isinstance(symbol, str):
                texts[node] = {np.pi: "pi", np.e: "e"}.get(symbol, repr(symbol).removesuffix(".0"))
            elif not parts:
                texts[node] = (spellings or {}).get(symbol, symbol)
            elif len(parts) == 1:
                texts[node] = f"{symbol}({parts[0]})"
            elif symbol == "*" and node.parts[0].symbol == -1:
                texts[node] = f"-{node._bracketed(*parts)[1]}"
            else:
                texts[node] = (f" {symbol} " if symbol in "+-" else symbol).join(node._bracketed(*parts))
        return texts[self]

    def _bracketed(self, first: str, second: str) -> tuple[str, str]:
        # Python refuses brackets that nest 200 deep, so only those that matter are written.
        own, (left, right) = self._binding, (part._binding for part in self.parts)
        return (
            f"({first})" if left < own + (self.symbol == "^") else first,
            f"({second})" if right <= own else second,
        )

    @property
    def _binding(self) -> int:
        """How tightly this node holds together when it is written out."""
        if isinstance(self.symbol, str):
            return {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}.get(self.symbol, 4)
        return 2 if np.signbit(self.symbol) else 4

    # The operators drop zeros and ones, which keeps derivatives short.
    def __add__(self, other: "Node") -> "Node":
        return other if self.symbol == 0 else self if other.symbol == 0 else combine("+", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self if other.symbol == 0 else combine("-", self, other)

    def __mul__(self, other: "Node") -> "Node":
        if 0 in (self.symbol, other.symbol):
            return ZERO
        return other if self.symbol == 1 else self if other.symbol == 1 else combine("*", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return self if self.symbol == 0 or other.symbol == 1 else combine("/", self, other)

    def __pow__(self, other: "Node") -> "Node":
        return ONE if other.symbol == 0 else self if other.symbol == 1 else combine("^", self, other)

    def __neg__(self) -> "Node":
        return combine("*", Node(-1.0), self)


ZERO, ONE, TWO = Node(0.0), Node(1.0), Node(2.0)

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


def _parts_first(roots: Sequence[Node]) -> list[Node]:
    """Every node under `roots` once, each after its parts."""
    done: dict[Node, None] = {}
    waiting = list(roots)
    while waiting:
        if missing := [part for part in waiting[-1].parts if part not in done]:
            waiting += missing
        else:
            done[waiting.pop()] = None
    return list(done)


class Program:
    """Several formulas as one list of operations, in which whatever they share is worked out once."""

    def __init__(self, formulas: Sequence[Node]) -> None:
        self.variables: dict[str, int] = {}
        self.operations: list[tuple[int, Callable[..., Any], int, int | None]] = []
        self._slots: list[Any] = []
        by_content: dict[tuple[Any, ...], int] = {}
        slot_of: dict[Node, int] = {}
        for node in _parts_first(formulas):
            symbol, parts = node.symbol, [slot_of[part] for part in node.parts]
            slot = slot_of[node] = by_content.setdefault((symbol, *parts), len(self._slots))
            if slot < len(self._slots):
                continue
            self._slots.append(None)
            if not isinstance(symbol, str):
                self._slots[slot] = np.float64(symbol)
            elif not parts:
                self.variables[symbol] = slot
            elif len(parts) == 1:
                self.operations.append((slot, FUNCTIONS[symbol][0], parts[0], None))
            else:
                self.operations.append((slot, _OPERATORS[symbol], parts[0], parts[1]))
        self.results = [slot_of[formula] for formula in formulas]
        self._reuse_slots()

    def _reuse_slots(self) -> None:
        """A result takes the place of one that is no longer needed, so that the arrays stay in the cache."""
        last_use = {part: at for at, (_, _, *parts) in enumerate(self.operations) for part in parts}
        moved: dict[int | None, int] = {}
        spare: list[int] = []
        for at, (slot, function, first, second) in enumerate(self.operations):
            done = {part for part in (first, second) if last_use[part] == at and part not in self.results}
            spare += [moved[part] for part in done if part in moved]
            moved[slot] = spare.pop() if spare else slot
            self.operations[at] = moved[slot], function, moved.get(first, first), moved.get(second, second)
        self.results = [moved.get(slot, slot) for slot in self.results]

    def work(self, values: float) -> float:
        """Roughly the microseconds that a call takes, where the variables hold so many values."""
        return len(self.operations) + values * self._work_per_value

    @lazy
    def _work_per_value(self) -> float:
        costs: dict[Any, float] = dict.fromkeys(
            [operator.add, operator.sub, operator.mul, operator.truediv], 0.0008
        )
        costs |= {np.sin: 0.025, np.cos: 0.025}
        return sum(costs.get(function, 0.006) for _, function, _, _ in self.operations)

    def __call__(self, values: Values) -> list[Any]:
        slots = self._slots.copy()
        for name, slot in self.variables.items():
            slots[slot] = values[name]
        for slot, function, first, second in self.operations:
            slots[slot] = function(slots[first]) if second is None else function(slots[first], slots[second])
        return [slots[slot] for slot in self.results]


def combine(symbol: str, left: Node, right: Node) -> Node:
    """`left symbol right`, worked out at once if both are numbers and the result is finite."""
    node = Node(symbol, (left, right))
    if isinstance(left.symbol, str) or isinstance(right.symbol, str):
        return node
    with np.errstate(all="ignore"):
        value = float(node.evaluate({}))
    return Node(value) if np.isfinite(value) else node


def call(name: str, argument: Node) -> Node:
    return Node(name, (argument,))


FUNCTIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Node], Node]]] = {
    "sin": (np.sin, lambda u: call("cos", u)),
    "cos": (np.cos, lambda u: -call("sin", u)),
    "tan": (np.tan, lambda u: ONE / call("cos", u) ** TWO),
    "asin": (np.arcsin, lambda u: ONE / call("sqrt", ONE - u**TWO)),
    "acos": (np.arccos, lambda u: -ONE / call("sqrt", ONE - u**TWO)),
    "atan": (np.arctan, lambda u: ONE / (ONE + u**TWO)),
    "sinh": (np.sinh, lambda u: call("cosh", u)),
    "cosh": (np.cosh, lambda u: call("sinh", u)),
    "tanh": (np.tanh, lambda u: ONE - call("tanh", u) ** TWO),
    "exp": (np.exp, lambda u: call("exp", u)),
    "log": (np.log, lambda u: ONE / u),
    "ln": (np.log, lambda u: ONE / u),
    "log2": (np.log2, lambda u: Node(float(1 / np.log(2))) / u),
    "log10": (np.log10, lambda u: Node(float(1 / np.log(10))) / u),
    "sqrt": (np.sqrt, lambda u: Node(0.5) / call("sqrt", u)),
    "abs": (np.abs, lambda u: call("sign", u)),
    "sign": (np.sign, lambda u: ZERO),
    # Not for typing: log, but 0 at 0, so that a*x^b has a slope in b at a point with x = 0.
    "log0": (lambda u: np.log(np.where(u == 0, 1, u)), lambda u: ONE / u),
}
"""Each function with its derivative."""
