"""Seeded laboratory curves and spectra, in all sorts of units, with their true parameters."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from core import Model
from core.formula import read_formula
from core.models.peaks import MOST_PEAKS, SHAPES, Peaks
from core.numerics.arrays import Array


class Case(NamedTuple):
    formula: str
    x: Array
    y: Array
    truth: dict[str, float]


class Design:
    """One experiment's x and units. Its methods draw parameters that suit them."""

    def __init__(self, rng: np.random.Generator, far: bool, decades: bool) -> None:
        self.rng = rng
        self.count = int(self.size(25, 400) if rng.random() < 0.9 else self.size(400, 5000))
        self.span, self.height = self.size(1e-6, 1e6), self.size(1e-6, 1e6)
        self.first = float(rng.choice([0, 0.05 * self.span]))
        if far and rng.random() < 0.5:
            years, days, seconds = (1950, self.size(30, 70)), (19_800, self.size(60, 2000)), (1.7e9, 86_400)
            self.first, self.span = [years, days, seconds, (-self.span / 2, self.span)][rng.integers(4)]
        shares = np.linspace(0, 1, self.count) if rng.random() < 0.6 else np.sort(rng.random(self.count))
        self.x = self.span * 1e-4 ** (1 - shares) if decades else self.first + self.span * shares

    def size(self, low: float, high: float) -> float:
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def sign(self) -> float:
        return float(self.rng.choice([-1, 1]))

    def tall(self) -> float:
        return self.height * self.size(0.4, 2.5)

    def base(self) -> float:
        return self.height * self.sign() * self.size(0.05, 20)

    def place(self, low: float = 0.15, high: float = 0.85) -> float:
        return self.first + self.span * self.rng.uniform(low, high)

    def long(self, low: float, high: float) -> float:
        return self.span * self.size(low, high)

    def narrow(self, high: float = 0.2) -> float:
        return self.long(min(1.2 / self.count, high), high)

    def rate(self, low: float, high: float) -> float:
        return self.size(low, high) / self.span

    def wave(self, most: float = 50) -> float:
        """An angular frequency."""
        return 2 * np.pi * self.rng.uniform(0.7, min(most, 0.45 * self.count)) / self.span

    def phase(self) -> float:
        return self.rng.uniform(-np.pi, np.pi)


Truth = Callable[[Design], tuple[float, ...]]
"""Draws a formula's parameters, in alphabetical order."""

FROM_ZERO: dict[str, Truth] = {
    "A*exp(-x/tau) + C": lambda d: (d.tall() * d.sign(), d.base(), d.long(0.05, 1)),
    "a*exp(-k1*x) + b*exp(-k2*x) + c": lambda d: (d.tall(), d.tall(), d.base(), d.rate(1, 4), d.rate(10, 30)),
    "a*(exp(-k1*x) - exp(-k2*x))": lambda d: (d.tall(), d.rate(1, 4), d.rate(8, 30)),
    "a*exp(-(x/tau)^beta)": lambda d: (d.tall(), d.size(0.4, 3), d.long(0.1, 0.6)),
    "a*(1 - exp(-k*x))^n": lambda d: (d.tall(), d.rate(2, 10), d.size(0.7, 5)),
    "a*x^b + c": lambda d: (d.tall() / d.span ** (power := d.size(0.3, 4)), power, d.base()),
    "a*log(x + b) + c": lambda d: (d.tall(), d.long(0.01, 0.5), d.base()),
    "Vmax*x/(Km + x)": lambda d: (d.long(0.02, 1), d.tall()),
    "V*x/(K + x + x^2/Ki)": lambda d: (d.long(0.03, 0.2), d.long(0.2, 1), d.tall()),
    "x/(a + b*x)": lambda d: (d.long(0.05, 1) / d.height, 1 / d.tall()),
    "K/(1 + b*exp(-r*x))": lambda d: (d.size(5, 500), d.tall(), d.rate(7, 20)),
    "a*exp(-b*exp(-c*x))": lambda d: (d.tall(), d.size(2, 30), d.rate(4, 15)),
    "a*exp(-b/(x + c))": lambda d: (d.tall(), d.long(1, 6), d.long(0.3, 1)),
    "a*sin(b*x)": lambda d: (d.tall(), d.wave()),
    "A*exp(-g*x)*cos(w*x + p) + c": lambda d: (d.tall(), d.base(), d.rate(0.5, 6), d.phase(), d.wave()),
    "a*sin(k*x + p)^2 + c": lambda d: (d.tall(), d.base(), d.wave() / 2, d.phase()),
    "a/sqrt((w^2 - x^2)^2 + (g*x)^2)": lambda d: (d.tall() * d.span**2, d.narrow(), d.place(0.3)),
    "a*exp(-(x - m)^2/s^2) + b*exp(-k*x)": lambda d: (
        d.tall(),
        d.tall(),
        d.rate(1, 5),
        d.place(),
        d.narrow(),
    ),
}
ANYWHERE: dict[str, Truth] = {
    "a*exp(b*x)": lambda d: (
        d.tall() * np.exp(-(k := d.sign() * min(d.rate(0.5, 6), 400 / (abs(d.first) + d.span))) * d.first),
        k,
    ),
    "L/(1 + exp(-k*(x - x0))) + c": lambda d: (d.base(), d.sign() / d.narrow(0.15), d.tall(), d.place()),
    "a*exp(-exp(-k*(x - m)))": lambda d: (d.tall(), d.rate(5, 30), d.place(0.2, 0.6)),
    "a*tanh((x - m)/w) + c": lambda d: (d.tall(), d.base(), d.place(), d.narrow()),
    "a*abs(x - m) + c": lambda d: (d.tall() / d.span, d.base(), d.place()),
    "A*exp(-(x - mu)^2/(2*s^2)) + c": lambda d: (d.tall() * d.sign(), d.base(), d.place(), d.narrow()),
    "A/(1 + ((x - m)/g)^2) + c": lambda d: (d.tall(), d.base(), d.narrow(), d.place()),
    "a*exp(-((x - m1)/s1)^2) + b*exp(-((x - m2)/s2)^2) + c": lambda d: (
        *(d.tall(), d.tall(), d.base(), d.place(0.2, 0.5), d.place(0.5, 0.8)),
        *(d.narrow(0.15), d.narrow(0.15)),
    ),
    "a/(1 + ((x - m1)/w)^2) + b/(1 + ((x - m2)/w)^2) + c/(1 + ((x - m3)/w)^2)": lambda d: (
        *(d.tall(), d.tall(), d.tall(), d.place(0.1, 0.3), d.place(0.4, 0.6), d.place(0.7, 0.9)),
        d.narrow(0.06),
    ),
    "A*(q + (x - m)/g)^2/(1 + ((x - m)/g)^2)": lambda d: (
        d.tall(),
        d.narrow(0.1),
        d.place(),
        d.sign() * d.size(0.5, 4),
    ),
    "A*sin(w*x + phi) + c": lambda d: (d.tall(), d.base(), d.phase(), d.wave()),
    "A*cos(2*pi*(x - x0)/T) + b*x + c": lambda d: (
        d.tall(),
        d.tall() / d.span,
        d.base(),
        2 * np.pi / d.wave(),
        d.place(),
    ),
    "a*sin(u*x + p) + b*sin(v*x + q)": lambda d: (
        d.tall(),
        d.tall(),
        d.phase(),
        d.phase(),
        d.wave(),
        d.wave(),
    ),
    "A*exp(-((x - m)/s)^2)*cos(w*x + p)": lambda d: (
        d.tall(),
        d.place(0.3, 0.7),
        d.phase(),
        d.long(0.15, 0.3),
        d.wave(25),
    ),
}
OVER_DECADES: dict[str, Truth] = {
    "lo + (hi - lo)/(1 + (EC50/x)^n)": lambda d: (
        d.long(2e-3, 0.1),
        d.tall(),
        0.1 * d.tall(),
        d.sign() * d.size(0.6, 4),
    ),
    "a*x^n/(K^n + x^n)": lambda d: (d.tall(), d.long(2e-3, 0.1), d.size(0.6, 4)),
    "a*x/(K1 + x) + b*x/(K2 + x)": lambda d: (d.tall(), d.tall(), d.long(5e-4, 3e-3), d.long(0.05, 0.3)),
    "a*exp(-(log(x) - mu)^2/(2*s^2))": lambda d: (d.tall(), np.log(d.long(2e-3, 0.1)), d.size(0.4, 1.5)),
    "G/sqrt(1 + (x/f)^2)": lambda d: (d.long(1e-3, 0.2), d.tall()),
}
KINDS = FROM_ZERO | ANYWHERE | OVER_DECADES


def case(seed: int) -> Case:
    formula = [*KINDS][seed % len(KINDS)]
    design = Design(np.random.default_rng(seed), formula in ANYWHERE, formula in OVER_DECADES)
    read = read_formula(formula)
    truth = dict(zip(read.parameters, map(np.float64, KINDS[formula](design)), strict=True))
    with np.errstate(all="ignore"):
        clean = read.node.evaluate(truth | {"x": design.x})
    noise = design.size(0.002, 0.08) * np.ptp(clean) * design.rng.normal(size=design.count)
    return Case(formula, design.x, clean + noise, truth)


def spectrum(seed: int) -> Case:
    """Neighbours lie at least their mean width apart, and the lowest peak is 5 to 100 times the noise."""
    rng = np.random.default_rng(seed)

    def sizes(low: float, high: float, count: int = 1) -> Array:
        return np.exp(rng.uniform(np.log(low), np.log(high), count))

    count, baselines = seed % MOST_PEAKS + 1, ["none", "level", "line", "parabola"]
    peaks = Peaks(count, [*SHAPES][seed % len(SHAPES)], baselines[rng.integers(4)])
    (unit,), (tall,) = sizes(1e-3, 1e3), sizes(1e-3, 1e5)
    widths, heights = unit * sizes(1, 4, count), tall * sizes(1, 10, count)
    beside = np.r_[2 * widths[0], (widths[1:] + widths[:-1]) / 2, 2 * widths[-1]]
    *places, span = np.cumsum(beside * sizes(1, 6, count + 1))
    first = span * rng.choice([0, 0.3, 5, -0.5])
    x = first + np.linspace(0, span, int(span / widths.min() * sizes(6, 30)[0]))
    truth = {"sigma": 0.25 * widths.min()}
    for at, (place, width, height) in enumerate(zip(places, widths, heights, strict=True), 1):
        own = {"place": first + place, "width": width, "height": height}
        own |= {"gamma": 0.4 * width, "area": 1.5 * height * width}
        truth |= {f"{name}{at}": value for name, value in own.items()}
    read = read_formula(peaks.formula)
    terms = sum(name in read.parameters for name in ("b0", "b1", "b2"))
    baseline = np.polynomial.Polynomial(tall * rng.normal(0, [10, 3, 3])[: terms or 1], x[[0, -1]]).convert()
    truth |= {f"b{power}": value for power, value in enumerate(baseline.coef)}
    truth = {name: truth[name] for name in read.parameters}
    noise = heights.min() * sizes(0.01, 0.2) * rng.normal(size=len(x))
    return Case(peaks.formula, x, read.node.evaluate(truth | {"x": x}) + noise, truth)


@np.errstate(all="ignore")
def error_from_truth(case: Case) -> float:
    """The squared error that SciPy reaches when it is given the true parameters to start from."""
    node, truth = read_formula(case.formula).node, np.array([*case.truth.values()])

    def misses(shares: Array) -> Array:
        fitted = node.evaluate(dict(zip(case.truth, shares * truth, strict=True)) | {"x": case.x})
        return np.nan_to_num((fitted - case.y) / np.ptp(case.y), nan=1e10, posinf=1e10, neginf=-1e10)

    return float(2 * least_squares(misses, np.ones(len(truth)), method="lm").cost * np.ptp(case.y) ** 2)


def is_reached(case: Case, error: float) -> bool:
    return error <= error_from_truth(case) * (1 + 1e-6)


def share_reached(cases: list[Case]) -> float:
    """Of fits with no start."""
    return sum(is_reached(c, Model(c.x, c.y, c.formula).solve().sse) for c in cases) / len(cases)
