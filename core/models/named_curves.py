"""Curves that have names. Defining one here puts it in the gallery, the suggestions and the shared tests.

The search knows nothing of them: each is only a formula, with words and derived values.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

import numpy as np

from ..formula import AmbiguousFormula, Formula, Node, read_formula
from ..formula.notation import without_left_side
from ..formula.parser import Reading
from ..lazy import lazy
from ..numerics.arrays import Array
from .peaks import Peaks, peaks_of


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
    within: str = ""
    """The parameter that places its peak, corner or middle. To be suggested, that is among the points."""
    rarity: int = 0
    """Of curves that fit alike with as many parameters, the one with the lowest is suggested."""

    @lazy
    def parsed(self) -> Formula:
        return read_formula(self.formula)

    def written(self, inputs: int) -> str:
        """Its formula, in the first of so many inputs."""
        return self.formula if inputs == 1 else self.parsed.node.as_text({"x": "x1"})

    def suits(self, labels: Sequence[str], values: Array) -> bool:
        """Whether a fit with these parameters deserves the name."""
        return all(
            v > 0 for name, v in zip(labels, values, strict=True) if name.split("[")[0] in self.positive
        )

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
        {"A": 1, "n": 2}, {"Factor when x doubles": "2^n"}, rarity=1,
    ),
    "logarithm": NamedCurve(
        "Logarithm", "a + b*ln(x)", "Gains the same amount whenever x doubles.",
        {"a": 0, "b": 1}, {"Gain when x doubles": "b*ln(2)"}, rarity=1,
    ),
    "logistic": NamedCurve(
        "Logistic", "L/(1 + exp(-k*(x - x0)))", "Growth that levels off at L, and is halfway there at x0.",
        {"L": 1, "k": 1.1, "x0": 5}, {"Steepest slope": "L*k/4", "Width from 10% to 90%": "ln(81)/abs(k)"},
    ),
    "gompertz": NamedCurve(
        "Gompertz", "L*exp(-exp(-k*(x - x0)))", "Growth that starts abruptly and levels off slowly at L.",
        {"L": 1, "k": 0.6, "x0": 3}, {"Steepest slope": "L*k/e", "Halfway at": "x0 - ln(ln(2))/k"}, rarity=1,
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
    "log-dose-response": NamedCurve(
        "Dose-response on log dose", "E0 + (Emax - E0)/(1 + 10^(hill*(logEC50 - x)))",
        "The dose-response curve where x is already the dose's logarithm to base 10.",
        {"E0": 0, "Emax": 1, "hill": 0.55, "logEC50": 5},
        {"EC50": "10^logEC50", "EC90": "10^logEC50*9^(1/hill)", "Span": "Emax - E0"}, within="logEC50",
    ),
    "gaussian": NamedCurve(
        "Gaussian peak", "A*exp(-(x - mu)^2/(2*sigma^2)) + C",
        "A bell of height A at mu, on a level background.",
        {"A": 1, "mu": 5, "sigma": 1.1, "C": 0},
        {"Width at half height": "sqrt(8*ln(2))*abs(sigma)", "Area": "A*abs(sigma)*sqrt(2*pi)"}, within="mu",
    ),
    "lorentzian": NamedCurve(
        "Lorentzian peak", "A/(1 + ((x - x0)/gamma)^2) + C",
        "A peak with long tails, as of a resonance, on a level background.",
        {"A": 1, "x0": 5, "gamma": 0.6, "C": 0},
        {"Width at half height": "2*abs(gamma)", "Area": "pi*A*abs(gamma)"}, within="x0", rarity=1,
    ),
    "sine": NamedCurve(
        "Sine", "A*sin(omega*x + phi) + C", "A steady wave about C.",
        {"A": 1, "omega": 1.6, "phi": 0, "C": 0},
        {"Period": "2*pi/abs(omega)", "Frequency": "abs(omega)/(2*pi)"}, rarity=1,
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
        {"A": 1, "Ea": 170}, {"ln A": "ln(A)"}, ("Ea",), rarity=2,
    ),
    "absorption": NamedCurve(
        "Absorption and elimination", "A*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))",
        "A drug's level after a dose by mouth: absorbed at the rate ka, and eliminated at the slower ke.",
        {"A": 1, "ka": 1.4, "ke": 0.25},
        {"Half-life": "ln(2)/ke", "Peak at": "ln(ka/ke)/(ka - ke)", "Peak": "A*(ke/ka)^(ke/(ka - ke))",
         "Area": "A/ke"},
        ("ka", "ke"), rarity=1,
    ),
    "plateau": NamedCurve(
        "Line with a plateau", "a + b*min(x, x0)", "A straight line up to x0, and level from there on.",
        {"a": 0, "b": 1, "x0": 4.5}, {"Plateau": "a + b*x0"}, within="x0", rarity=2,
    ),
    "two-lines": NamedCurve(
        "Two joined lines", "y0 + b1*min(x - x0, 0) + b2*max(x - x0, 0)",
        "The slope changes from b1 to b2 at the point (x0, y0).",
        {"b1": 0.15, "b2": 1, "x0": 5.5, "y0": 1}, {"Change of slope": "b2 - b1"}, within="x0", rarity=2,
    ),
}  # fmt: skip


def _of_peaks(peaks: Peaks) -> NamedCurve:
    return NamedCurve(
        peaks.name, peaks.formula, "Each width is the full width at half height.", {}, peaks.derived
    )


def _letters(name: str) -> str:
    return re.sub(r"[\s–-]", "", name.lower())


_BY_NAME = {_letters(name): curve for key, curve in NAMED_CURVES.items() for name in (key, curve.name)}


def spelled_out(text: str | Peaks, inputs: int = 1) -> str:
    """The formula of the curve that `text` names, such as "Logistic", or else `text` itself."""
    if isinstance(text, Peaks):
        return _of_peaks(text).written(inputs)
    curve = _BY_NAME.get(_letters(text)) if isinstance(text, str) else None
    return curve.written(inputs) if curve else text


def read_model(text: str | Peaks, names: Sequence[str] = ("x",)) -> Formula:
    """A formula or a curve's name. A lone word that names no curve is not simply taken for a constant."""
    word = without_left_side(text := spelled_out(text, len(names))).strip()
    if re.fullmatch(r"[A-Za-z]{3,}", word) and word not in names:
        close = dict.fromkeys(
            _BY_NAME[name].name for name in get_close_matches(word.lower(), _BY_NAME, 3, 0.6)
        )
        raise AmbiguousFormula(
            f"No curve is called “{word}”",
            *(Reading(f"“{name}”", spelled_out(name, len(names))) for name in close),
            Reading("a constant", f"[{word}]"),
        )
    return read_formula(text, names)


def named_curve(formula: Formula) -> NamedCurve | None:
    """The named curve that this formula is, however it is spaced, centred, or its input is called."""
    if len(formula.inputs) != 1:
        return None
    if peaks := peaks_of(formula):
        return _of_peaks(peaks)
    node = formula.typed.replaced(dict.fromkeys(formula.inputs, Node("x")))
    alike = (curve for curve in NAMED_CURVES.values() if curve.parsed.parameters == formula.parameters)
    return next((curve for curve in alike if curve.parsed.node.as_text() == node.as_text()), None)
