"""A sum of peaks on a baseline. It is only a formula, with words and derived values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..formula import Formula, Node, read_formula
from ..formula.structure import terms
from ..numerics.arrays import Array
from ..settings import Configurable, setting

MOST_PEAKS = 8


class Shape(NamedTuple):
    """In each text, # stands for the peak's number. A width is the full width at half height."""

    name: str
    term: str
    derived: dict[str, str]


SHAPES = {
    "gaussian": Shape(
        "Gaussian",
        "height#*exp(-ln(16)*((x - place#)/width#)^2)",
        {"area#": "height#*abs(width#)*sqrt(pi/ln(16))"},
    ),
    "lorentzian": Shape(
        "Lorentzian", "height#/(1 + 4*((x - place#)/width#)^2)", {"area#": "height#*abs(width#)*pi/2"}
    ),
    # Its width is within 0.02% (Olivero and Longbothum, 1977).
    "voigt": Shape(
        "Voigt",
        "area#*voigt(x - place#, sigma, gamma#)",
        {
            "width#": "1.0692*abs(gamma#) + sqrt(0.8664*gamma#^2 + ln(256)*sigma^2)",
            "height#": "area#*voigt(0, sigma, gamma#)",
        },
    ),
}
_BASELINES = {"none": "", "level": " + b0", "line": " + b0 + b1*x", "parabola": " + b0 + b1*x + b2*x^2"}


@dataclass(frozen=True)
class Peaks(Configurable):
    """`Model` takes it in place of a formula."""

    count: int = setting(1, "Peaks", "How many there are.", low=1, high=MOST_PEAKS)
    shape: str = setting(
        "gaussian",
        "Shape",
        "A Lorentzian has long tails. Voigt peaks are Lorentzians, all blurred by one Gaussian.",
        choices={key: shape.name for key, shape in SHAPES.items()},
    )
    baseline: str = setting(
        "level", "Baseline", "What the peaks stand on.", choices={key: key.title() for key in _BASELINES}
    )

    def _numbered(self, text: str) -> list[str]:
        return [text.replace("#", str(at + 1)) for at in range(self.count)]

    @property
    def name(self) -> str:
        return f"{self.count} {SHAPES[self.shape].name} peak{'s' * (self.count > 1)}"

    @property
    def formula(self) -> str:
        return " + ".join(self._numbered(SHAPES[self.shape].term)) + _BASELINES[self.baseline]

    @property
    def derived(self) -> dict[str, str]:
        return {
            name: text
            for pair in SHAPES[self.shape].derived.items()
            for name, text in zip(*map(self._numbered, pair), strict=True)
        }

    @property
    def places(self) -> list[str]:
        """The parameter that says where each is."""
        return self._numbered("place#")

    @property
    def widths(self) -> list[str]:
        """The parameter that widens each."""
        return self._numbered("gamma#" if self.shape == "voigt" else "width#")

    @np.errstate(all="ignore")
    def each(self, values: Mapping[str, float], x: Array) -> Array:
        """Shape (peaks, places): each peak by itself, with no baseline."""
        return np.array(
            [term.evaluate({**values, "x": x}) for term, _ in terms(_node_of(self))[: self.count]]
        )


def peaks_of(formula: Formula) -> Peaks | None:
    """The peaks that this formula is, however it is spaced or its input is called."""
    names = set(formula.parameters)
    count = len(names & {*Peaks(MOST_PEAKS).places})
    if not count or len(formula.inputs) != 1:
        return None
    baseline = [*_BASELINES][len(names & {"b0", "b1", "b2"})]
    text = formula.typed.replaced(dict.fromkeys(formula.inputs, Node("x"))).as_text()
    alike = (Peaks(count, shape, baseline) for shape in SHAPES)
    return next((each for each in alike if _text_of(each) == text), None)


@cache
def _node_of(peaks: Peaks) -> Node:
    return read_formula(peaks.formula).node


@cache
def _text_of(peaks: Peaks) -> str:
    return _node_of(peaks).as_text()
