"""A parsed formula: its value, its derivatives and its numpy spelling."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..budget import charge
from ..lazy import lazy
from ..numerics import special
from ..numerics.arrays import OVERFLOW
from .program import Program, Values, parts_first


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
    def _program(self) -> Program:
        return Program([self])

    @lazy
    def variables(self) -> frozenset[str]:
        return frozenset(n.symbol for n in self.nodes if isinstance(n.symbol, str) and not n.parts)

    def derivative(self, name: str) -> "Node":
        slopes: dict[Node, Node] = {}
        for node in self.nodes:
            inner = [slopes[part] for part in node.parts]
            if any(slope.symbol != 0 for slope in inner):
                slopes[node] = node._chain_rule(*inner)
            else:
                slopes[node] = ONE if node.symbol == name and not node.parts else ZERO
        return slopes[self]

    def _chain_rule(self, *slopes: "Node") -> "Node":
        """This node's derivative, from those of its parts."""
        if self.symbol == "if":  # The branch not taken may have no value, so it is not multiplied by 0.
            return call("if", self.parts[0], *slopes[1:])
        if self.symbol not in _OPERATORS:
            partials = FUNCTIONS[str(self.symbol)].partials(*self.parts)
            return sum((partial * slope for partial, slope in zip(partials, slopes, strict=True)), ZERO)
        (u, v), (du, dv) = self.parts, slopes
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
        """A formula for the rounding error of this one, in units of ε: e(f) = |f| + Σ |∂f/∂u|·e(u)."""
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
            elif node.symbol in _OPERATORS:
                new[node] = _OPERATORS[str(node.symbol)](*parts)
            else:
                new[node] = call(str(node.symbol), *parts)
        return new[self]

    @lazy
    def nodes(self) -> list["Node"]:
        """Every node of this formula once, each after its parts."""
        return parts_first([self])

    @property
    def is_call(self) -> bool:
        return bool(self.parts) and self.symbol not in _OPERATORS

    @property
    def operation(self) -> tuple[Callable[..., Any], float, float]:
        """What makes its value from those of its parts, and the work of one value and of a call."""
        if function := FUNCTIONS.get(str(self.symbol)):
            return _exp if self.symbol == "exp" else function.apply, function.work, function.overhead
        if self.symbol == "^":
            return operator.pow if self.parts[1].symbol == 2 else _power, 0.006, 1
        return _OPERATORS[str(self.symbol)], 0.0008, 1

    @property
    def helpers(self) -> dict[str, Callable[..., Any]]:
        """The functions, by name, that `as_numpy` calls and numpy lacks."""
        called = (FUNCTIONS[str(node.symbol)].apply for node in self.nodes if node.is_call)
        return {each.__name__: each for each in called if getattr(special, each.__name__, None) is each}

    def as_numpy(self, spellings: Mapping[str, str] | None = None) -> str:
        """Python source for the formula. Give `spellings` for variables that a user has named."""
        texts: dict[Node, str] = {}
        for node in self.nodes:
            parts = [texts[part] for part in node.parts]
            if not parts:
                texts[node] = (spellings or {}).get(str(node.symbol), str(node.symbol))
            elif node.is_call:
                texts[node] = FUNCTIONS[str(node.symbol)].as_numpy(parts)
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
            elif symbol in COMPARISONS:
                texts[node] = f"({parts[0]} {symbol} {parts[1]})"
            elif node.is_call:
                texts[node] = f"{symbol}({', '.join(parts)})"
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


_FEW = 100
ZERO, ONE, TWO = Node(0.0), Node(1.0), Node(2.0)

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


# Near the ends of the range of numbers, these two take ten or twenty times as long. One value stands for all.


def _exp(u: Any) -> Any:
    values = np.exp(u)
    if values.size > _FEW and (one := values.item(values.size // 3)) < 1 / OVERFLOW:
        charge(values.size * (0.1 if one else 0.012))
    return values


def _power(u: Any, v: Any) -> Any:
    values = u**v
    if getattr(values, "size", 1) > _FEW:
        one, base = abs(values.item(values.size // 3)), u.item(u.size // 3) if np.ndim(u) else u
        if one > OVERFLOW or (base and one < 1 / OVERFLOW) or (base < 0 and one == one):
            charge(values.size / 10)
    return values


def combine(symbol: str, left: Node, right: Node) -> Node:
    """`left symbol right`, worked out at once if both are numbers and the result is finite."""
    node = Node(symbol, (left, right))
    if isinstance(left.symbol, str) or isinstance(right.symbol, str):
        return node
    with np.errstate(all="ignore"):
        value = float(_OPERATORS[symbol](np.float64(left.symbol), np.float64(right.symbol)))
    return Node(value) if np.isfinite(value) else node


def call(name: str, *arguments: Node) -> Node:
    if name == "if" and arguments[1].symbol == arguments[2].symbol == 0:
        return ZERO
    return Node(name, arguments)


class Function(NamedTuple):
    apply: Callable[..., Any]
    partials: Callable[..., Sequence[Node]]
    """Its derivative in each of its arguments, from them."""
    work: float = 0.006
    """Roughly the microseconds that one value takes."""
    source: str = ""
    """How Python writes it, if not as a call of `apply`."""
    overhead: float = 1
    """The microseconds for a call. A special function is a series, each term of which is a call to numpy."""

    @property
    def arity(self) -> int:
        return self.partials.__code__.co_argcount

    def as_numpy(self, arguments: Sequence[str]) -> str:
        module = "np." if isinstance(self.apply, np.ufunc) else ""
        return self.source.format(*arguments) or f"{module}{self.apply.__name__}({', '.join(arguments)})"


def _comparison(sign: str, holds: Callable[[Any, Any], Any]) -> Function:
    source = f"np.where({{}} {sign} {{}}, 1.0, 0.0)"
    return Function(lambda u, v: holds(u, v).astype(np.float64), lambda u, v: [ZERO, ZERO], 0.002, source)


def _voigt_partials(name: str, x: Node, sigma: Node, width: Node) -> list[Node]:
    """W = V + iL has ∂W/∂x = (i/π − (x + iγ)W)/σ² and ∂W/∂γ = i·∂W/∂x, and is homogeneous of degree −1."""
    v, dispersion = call("voigt", x, sigma, width), call("voigt_dispersion", x, sigma, width)
    v_x = (call("abs", width) * dispersion - x * v) / sigma**TWO
    l_x = (Node(1 / np.pi) - x * dispersion - call("abs", width) * v) / sigma**TWO
    own, by_x, by_width = (v, v_x, -l_x) if name == "voigt" else (dispersion, l_x, v_x)
    by_width *= call("sign", width)
    return [by_x, -(own + x * by_x + width * by_width) / sigma, by_width]


def _bell(u: Node) -> Node:
    return Node(float(2 / np.sqrt(np.pi))) * call("exp", -(u**TWO))


COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
TYPED = {
    "sin": Function(np.sin, lambda u: [call("cos", u)], 0.025),
    "cos": Function(np.cos, lambda u: [-call("sin", u)], 0.025),
    "tan": Function(np.tan, lambda u: [ONE / call("cos", u) ** TWO], 0.015),
    "asin": Function(np.arcsin, lambda u: [ONE / call("sqrt", ONE - u**TWO)]),
    "acos": Function(np.arccos, lambda u: [-ONE / call("sqrt", ONE - u**TWO)]),
    "atan": Function(np.arctan, lambda u: [ONE / (ONE + u**TWO)]),
    "sinh": Function(np.sinh, lambda u: [call("cosh", u)]),
    "cosh": Function(np.cosh, lambda u: [call("sinh", u)]),
    "tanh": Function(np.tanh, lambda u: [ONE - call("tanh", u) ** TWO]),
    "exp": Function(np.exp, lambda u: [call("exp", u)]),
    "log": Function(np.log, lambda u: [ONE / u]),
    "ln": Function(np.log, lambda u: [ONE / u]),
    "log2": Function(np.log2, lambda u: [Node(float(1 / np.log(2))) / u]),
    "log10": Function(np.log10, lambda u: [Node(float(1 / np.log(10))) / u]),
    "sqrt": Function(np.sqrt, lambda u: [Node(0.5) / call("sqrt", u)]),
    "abs": Function(np.abs, lambda u: [call("sign", u)]),
    "sign": Function(np.sign, lambda u: [ZERO]),
    "min": Function(np.minimum, lambda u, v: [call("<=", u, v), call(">", u, v)], 0.002),
    "max": Function(np.maximum, lambda u, v: [call(">=", u, v), call("<", u, v)], 0.002),
    "if": Function(np.where, lambda test, u, v: [], 0.003, "np.where({}, {}, {})"),
    "erf": Function(special.erf, lambda u: [_bell(u)], 0.125, overhead=18),
    "erfc": Function(special.erfc, lambda u: [-_bell(u)], 0.125, overhead=18),
    "gamma": Function(special.gamma, lambda u: [call("gamma", u) * call("digamma", u)], 0.15, overhead=40),
    "voigt": Function(special.voigt, lambda x, s, g: _voigt_partials("voigt", x, s, g), 0.125, overhead=105),
}
"""The functions that can be typed."""
FUNCTIONS = TYPED | {sign: _comparison(sign, holds) for sign, holds in COMPARISONS.items()}
FUNCTIONS |= {
    # log, but 0 at 0, so that a*x^b has a slope in b at a point with x = 0.
    "log0": Function(
        lambda u: np.log(np.where(u == 0, 1, u)),
        lambda u: [ONE / u],
        0.006,
        "np.log(np.where({0} == 0, 1, {0}))",
    ),
    "digamma": Function(special.digamma, lambda u: [call("trigamma", u)], 0.07, overhead=70),
    # No third derivative is taken.
    "trigamma": Function(special.trigamma, lambda u: [Node(np.nan)], 0.1, overhead=70),
    "voigt_dispersion": Function(
        special.voigt_dispersion, lambda x, s, g: _voigt_partials("", x, s, g), 0.125, overhead=105
    ),
}
