"""Curves that have names. Defining one here puts it in the gallery, the suggestions and the shared tests.

The search knows nothing of them: each is only a formula, with words and derived values.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..formula import Formula, Node, read_formula
from ..lazy import lazy
from ..numerics.arrays import Array


@dataclass(frozen=True)
class NamedCurve:
    name: str
    formula: str
    idea: str
    example: Mapping[str, float]
    """Parameters that show its shape for x from 0 to 10."""
    derived: Mapping[str, str] = field(default_factory=dict)
    """Formulas in the parameters, by name."""
    positive: tuple[str, ...] = ()
    """The parameters that are above 0 in any fit that deserves the name."""
    peak: str = ""
    """The parameter that places its peak. A curve whose peak is not among the points is not suggested."""

    @lazy
    def parsed(self) -> Formula:
        return read_formula(self.formula)

    def suits(self, labels: Sequence[str], values: Array) -> bool:
        """Whether a fit with these parameters deserves the name."""
        return all(values[labels.index(name)] > 0 for name in self.positive)

    def shape(self, count: int = 81) -> Array:
        """The example's heights at even steps."""
        values = {name: np.float64(value) for name, value in self.example.items()}
        return np.asarray(self.parsed.node.evaluate(values | {"x": np.linspace(0.1, 10, count)}))


NAMED_CURVES = {
    "growth": NamedCurve(
        "Exponential growth", "A*exp(k*x)", "Grows by the same factor in every equal step.",
        {"A": 1, "k": 0.35}, {"Doubling time": "ln(2)/k"}, ("k",),
    ),
    "fading": NamedCurve(
        "Decay to zero", "A*exp(-x/tau)", "Loses the same share in every equal step.",
        {"A": 1, "tau": 2.5}, {"Half-life": "tau*ln(2)", "Rate": "1/tau"}, ("tau",),
    ),
    "decay": NamedCurve(
        "Exponential decay", "A*exp(-x/tau) + C",
        "Closes the same share of its gap to C in each step.",
        {"A": 1, "tau": 2, "C": 0}, {"Half-life": "tau*ln(2)", "Rate": "1/tau"}, ("tau",),
    ),
    "two-decays": NamedCurve(
        "Two exponentials", "A1*exp(-x/tau1) + A2*exp(-x/tau2) + C", "A fast decay and a slow one together.",
        {"A1": 1.3, "tau1": 0.4, "A2": 1, "tau2": 9, "C": 0},
        {"Half-life 1": "tau1*ln(2)", "Half-life 2": "tau2*ln(2)"}, ("tau1", "tau2"),
    ),
    "power": NamedCurve(
        "Power law", "A*x^n", "A straight line when both axes are logarithmic.",
        {"A": 1, "n": 2}, {"Factor when x doubles": "2^n"},
    ),
    "logarithm": NamedCurve(
        "Logarithm", "a + b*ln(x)", "Gains the same amount whenever x doubles.",
        {"a": 0, "b": 1}, {"Gain when x doubles": "b*ln(2)"},
    ),
    "logistic": NamedCurve(
        "Logistic", "L/(1 + exp(-k*(x - x0)))", "Growth that levels off at L, and is halfway there at x0.",
        {"L": 1, "k": 1.1, "x0": 5}, {"Steepest slope": "L*k/4", "Width from 10% to 90%": "ln(81)/abs(k)"},
    ),
    "gompertz": NamedCurve(
        "Gompertz", "L*exp(-exp(-k*(x - x0)))", "Growth that starts abruptly and levels off slowly at L.",
        {"L": 1, "k": 0.6, "x0": 3}, {"Steepest slope": "L*k/e", "Halfway at": "x0 - ln(ln(2))/k"},
    ),
    "michaelis-menten": NamedCurve(
        "Michaelis-Menten", "Vmax*x/(Km + x)", "Saturates at Vmax, and is halfway there at Km.",
        {"Vmax": 1, "Km": 1.2}, {"Slope at 0": "Vmax/Km"}, ("Km",),
    ),
    "dose-response": NamedCurve(
        "Dose-response", "E0 + (Emax - E0)/(1 + (EC50/x)^hill)",
        "Four parameters: from E0 with no dose to Emax with a large one, and halfway at EC50.",
        {"E0": 0, "Emax": 1, "EC50": 4, "hill": 4},
        {"log EC50": "log10(EC50)", "EC90": "EC50*9^(1/hill)", "Span": "Emax - E0"}, ("EC50",),
    ),
    "gaussian": NamedCurve(
        "Gaussian peak", "A*exp(-(x - mu)^2/(2*sigma^2)) + C",
        "A bell of height A at mu, on a level background.",
        {"A": 1, "mu": 5, "sigma": 1.1, "C": 0},
        {"Width at half height": "sqrt(8*ln(2))*abs(sigma)", "Area": "A*abs(sigma)*sqrt(2*pi)"}, peak="mu",
    ),
    "lorentzian": NamedCurve(
        "Lorentzian peak", "A/(1 + ((x - x0)/gamma)^2) + C",
        "A peak with long tails, as of a resonance, on a level background.",
        {"A": 1, "x0": 5, "gamma": 0.6, "C": 0},
        {"Width at half height": "2*abs(gamma)", "Area": "pi*A*abs(gamma)"}, peak="x0",
    ),
    "sine": NamedCurve(
        "Sine", "A*sin(omega*x + phi) + C", "A steady wave about C.",
        {"A": 1, "omega": 1.6, "phi": 0, "C": 0},
        {"Period": "2*pi/abs(omega)", "Frequency": "abs(omega)/(2*pi)"},
    ),
    "damped-sine": NamedCurve(
        "Damped sine", "A*exp(-x/tau)*sin(omega*x + phi) + C", "A wave that dies away, as of a pendulum.",
        {"A": 1, "tau": 4, "omega": 2.6, "phi": 0.5, "C": 0},
        {"Period": "2*pi/abs(omega)", "Half-life": "tau*ln(2)", "Quality factor": "abs(omega)*tau/2"},
        ("tau",),
    ),
    "rise": NamedCurve(
        "Rise to a limit", "A*(1 - exp(-x/tau))", "From 0 toward A, as a capacitor charges.",
        {"A": 1, "tau": 2}, {"Halfway at": "tau*ln(2)", "Slope at 0": "A/tau"}, ("tau",),
    ),
    "arrhenius": NamedCurve(
        "Arrhenius", "A*exp(-Ea/(8.314462618*x))", "A rate at the temperature x in kelvin, with Ea in J/mol.",
        {"A": 1, "Ea": 170}, {"ln A": "ln(A)"}, ("Ea",),
    ),
}  # fmt: skip


def named_curve(formula: Formula) -> NamedCurve | None:
    """The named curve that this formula is, however it is spaced, centred, or its input is called."""
    if len(formula.inputs) != 1:
        return None
    node = formula.typed.replaced(dict.fromkeys(formula.inputs, Node("x")))
    alike = (curve for curve in NAMED_CURVES.values() if curve.parsed.parameters == formula.parameters)
    return next((curve for curve in alike if curve.parsed.node.as_text() == node.as_text()), None)
