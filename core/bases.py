"""Bases: the functions φ that a model y = w · φ(x) adds up. Defining one here puts it on the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from .budget import charge
from .formula import MAX_LENGTH, Node, plain_names, read_terms
from .formula.program import Program, stacked
from .lazy import lazy
from .numerics.arrays import Array
from .settings import Configurable, Setting, declared, setting

MAX_WEIGHTS = 64
BASES: dict[str, type["Basis"]] = {}
"""Every basis by its key, in the order of the picker."""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DEGREE = Setting(3, "Degree", "The highest power of x. More can bend more.", int, 0, MAX_WEIGHTS - 1)
_COUNT = Setting(5, "Count", "How many are spread evenly over the data.", int, 1, MAX_WEIGHTS)
_WIDTH = Setting(1.0, "Width", "The width s, as a multiple of the gap between centres.", float, 0.01, 100)


class Span:
    """The range of each input in the training rows, which is all that a basis learns from them."""

    def __init__(self, x: Array) -> None:
        self._x = x

    @lazy
    def extremes(self) -> list[tuple[float, float]]:
        return [(float(column.min()), float(column.max())) for column in self._x.T]

    @lazy
    def ranges(self) -> list[tuple[float, float]]:
        """The extremes, moved apart where an input is constant."""
        return [
            (low, high) if low < high else (low - (abs(low) or 1), high + (abs(low) or 1))
            for low, high in self.extremes
        ]


@dataclass(frozen=True)
class Basis(Configurable):
    """With several inputs, each gets its own columns, and the model adds them all up."""

    key: ClassVar[str]
    name: ClassVar[str]
    idea: ClassVar[str]
    size_setting: ClassVar[str | None] = None
    """The setting that makes the model larger, if there is one."""
    work: ClassVar[float] = 0.007
    """Roughly the microseconds that one value of a column takes."""

    def __init_subclass__(cls) -> None:
        BASES[cls.key] = cls

    def columns(self, x: Array, low: float, high: float) -> list[Array] | Array:
        """φ₁(x), φ₂(x), … for one input whose training values run from `low` to `high`."""
        raise NotImplementedError

    def labels(self, x: str) -> list[str]:
        """A short name for each column of the input called `x`."""
        raise NotImplementedError

    def legend(self, x: str, low: float, high: float) -> str:
        """What the labels stand for, with the numbers needed to draw them."""
        return ""

    def on_inputs(self, names: Sequence[str]) -> "Basis":
        """This basis, for inputs that have these names."""
        return self

    def expand(self, x: Array, span: Span) -> Array:
        """All the columns for inputs of shape (rows, inputs)."""
        charge(15 * x.shape[1])
        found = [self.columns(values, *ends) for values, ends in zip(x.T, span.ranges, strict=True)]
        return np.concatenate([np.reshape(each, (len(each), len(x))) for each in found]).T

    def all_labels(self, names: Sequence[str]) -> list[str]:
        return [label for name in names for label in self.labels(name)]


@dataclass(frozen=True)
class Linear(Basis):
    key, name = "linear", "Linear"
    idea = "A straight line, or a flat plane over several inputs."
    work = 0.0

    def columns(self, x: Array, low: float, high: float) -> list[Array]:
        return [x]

    def labels(self, x: str) -> list[str]:
        return [x]

    def expand(self, x: Array, span: Span) -> Array:
        return x  # No copy, and no pass over the rows for their span.


@dataclass(frozen=True)
class Polynomial(Basis):
    key, name, size_setting = "polynomial", "Polynomial", "degree"
    idea = "Powers of x. They look much alike, which makes a narrow valley."
    work = 0.0
    degree: int = declared(_DEGREE)

    def columns(self, x: Array, low: float, high: float) -> list[Array]:
        return [x**j for j in range(1, self.degree + 1)]

    def labels(self, x: str) -> list[str]:
        base = x if x.isalnum() else f"({x})"
        return [x if j == 1 else base + str(j).translate(_RAISED) for j in range(1, self.degree + 1)]


@dataclass(frozen=True)
class Legendre(Basis):
    key, name, size_setting = "legendre", "Legendre", "degree"
    idea = "The same curves as a polynomial, from parts that look nothing alike."
    degree: int = declared(_DEGREE)

    def columns(self, x: Array, low: float, high: float) -> list[Array]:
        charge(4 * self.degree)
        t = 2 * (x - low) / (high - low) - 1
        p = [np.ones_like(t), t]
        for j in range(1, self.degree):
            p.append(((2 * j + 1) * t * p[j] - j * p[j - 1]) / (j + 1))
        return p[1 : self.degree + 1]

    def labels(self, x: str) -> list[str]:
        return [f"P{j}({x})" for j in range(1, self.degree + 1)]

    def legend(self, x: str, low: float, high: float) -> str:
        return (
            f"Pj({x}) is Legendre polynomial j, with {x} from {low:.15g} to {high:.15g} mapped onto −1 to 1"
        )


def spread_centres(count: int, low: float, high: float) -> tuple[Array, float]:
    """Evenly spaced centres, and the gap between them."""
    if count == 1:
        return np.array([(low + high) / 2]), (high - low) / 2
    return np.linspace(low, high, count), (high - low) / (count - 1)


def without_tail(values: Array) -> Array:
    """0 where a curve of height 1 has faded below rounding, or a far tail would get an astronomic weight."""
    return np.where(values < np.finfo(float).eps, 0, values)


def _describe_centres(count: int, width: float, low: float, high: float) -> str:
    centres, gap = spread_centres(count, low, high)
    return f"μ evenly from {centres[0]:.15g} to {centres[-1]:.15g}, s = {width * gap:.10g}"


@dataclass(frozen=True)
class Gaussian(Basis):
    key, name, size_setting = "gaussian", "Gaussian", "count"
    idea = "Bumps. Each one shapes the curve only near its own centre."
    count: int = declared(_COUNT)
    width: float = declared(_WIDTH, default=0.7)

    def columns(self, x: Array, low: float, high: float) -> Array:
        centres, gap = spread_centres(self.count, low, high)
        u = (x - centres[:, None]) / (self.width * gap)
        return without_tail(np.exp(-np.minimum(u**2 / 2, 40)))  # exp is slow where it underflows.

    def labels(self, x: str) -> list[str]:
        return [f"G{j}({x})" for j in range(1, self.count + 1)]

    def legend(self, x: str, low: float, high: float) -> str:
        return f"Gj({x}) = exp(−({x} − μj)² / 2s²), {_describe_centres(self.count, self.width, low, high)}"


@dataclass(frozen=True)
class Sigmoid(Basis):
    key, name, size_setting = "sigmoid", "Sigmoid", "count"
    idea = "Smooth steps, like the hidden units of a small neural network."
    count: int = declared(_COUNT)
    width: float = declared(_WIDTH, default=0.2)

    def columns(self, x: Array, low: float, high: float) -> Array:
        centres, gap = spread_centres(self.count, low, high)
        u = (x - centres[:, None]) / (2 * self.width * gap)
        return without_tail(1 / (1 + np.exp(np.clip(-u, -40, 40))))  # σ(u), kept from overflowing.

    def labels(self, x: str) -> list[str]:
        return [f"S{j}({x})" for j in range(1, self.count + 1)]

    def legend(self, x: str, low: float, high: float) -> str:
        centres = _describe_centres(self.count, self.width, low, high)
        return f"Sj({x}) = 1 / (1 + exp(−({x} − μj) / 2s)), {centres}"


@dataclass(frozen=True)
class Fourier(Basis):
    key, name, size_setting = "fourier", "Fourier", "harmonics"
    idea = "Waves: cosines and sines that repeat once, twice, … in a period."
    work = 0.02
    harmonics: int = setting(2, "Harmonics", "How many pairs of waves.", low=1, high=MAX_WEIGHTS // 2)
    period: float | None = setting(
        None,
        "Period",
        "The length of x after which the curve repeats. Blank: 1.25 times the data's range.",
        float,
        low=1e-100,
    )

    def columns(self, x: Array, low: float, high: float) -> Array:
        period = self.period or 1.25 * (high - low)
        angles = np.outer(np.arange(1, self.harmonics + 1), 2 * np.pi * np.fmod(x, period) / period)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1).reshape(2 * self.harmonics, len(x))

    def labels(self, x: str) -> list[str]:
        return [
            f"{wave}({j if j > 1 else ''}ω·{x})"
            for j in range(1, self.harmonics + 1)
            for wave in ("cos", "sin")
        ]

    def legend(self, x: str, low: float, high: float) -> str:
        return f"ω·{x} = 2π·{x} / {self.period or 1.25 * (high - low):.15g}"


@dataclass(frozen=True)
class Terms(Basis):
    key, name = "terms", "Your own terms"
    idea = "Any functions of x that you type, each with a weight of its own."
    work = 0.0  # The program charges for itself.
    formulas: str = setting(
        "x, sin(x)",
        "Terms",
        "Formulas with commas between, in x (or x1, x2, …) or in your columns' names.",
        high=MAX_LENGTH,
    )
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Those of the inputs, once they are known."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.terms  # A faulty formula is refused at once.

    def on_inputs(self, names: Sequence[str]) -> "Terms":
        return replace(self, names=tuple(names))

    @lazy
    def terms(self) -> list[tuple[str, Node]]:
        """Each term as typed and as parsed, where the inputs are x, or x1, x2, …, whatever was typed."""
        return read_terms(self.formulas, self.names)

    @lazy
    def program(self) -> Program:
        return Program([node for _, node in self.terms])

    def expand(self, x: Array, span: Span) -> Array:
        values = dict(zip(plain_names(x.shape[1]), x.T, strict=True))
        named = self if self.names else self.on_inputs(list(values))
        return stacked(named.program(values), (len(x),)).T

    def all_labels(self, names: Sequence[str]) -> list[str]:
        return [
            f"({text})" if node.symbol in ("+", "-") or not text[0].isalpha() else text
            for text, node in self.terms
        ]
