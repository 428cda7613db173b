"""NIST's least-squares sets, linear and nonlinear, with their certified answers."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log10
from pathlib import Path
from typing import Any

import numpy as np

import core
from core.formula import plain_names, read_formula
from core.numerics.arrays import Array

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"
_CERTIFIED_DIGITS = 15


@dataclass(frozen=True)
class _Set:
    name: str
    x: Array
    y: Array
    certified: dict[str, Any]


class LinearSet(_Set):
    @property
    def powers(self) -> Array:
        """The model's columns, without the intercept."""
        return np.hstack([self.x**k for k in range(1, self.certified["degree"] + 1)])

    @property
    def matrix(self) -> Array:
        ones = np.ones((len(self.y), int(self.certified["intercept"])))
        return np.hstack([ones, self.powers])

    def fit(self, copies: int = 1) -> core.Fit:
        """Copies of the rows leave the coefficients as they are."""
        degree = self.certified["degree"]
        basis = core.Polynomial(degree) if degree > 1 else core.Linear()
        x, y = np.tile(self.x, (copies, 1)), np.tile(self.y, copies)
        return core.Regression(x, y, basis, self.certified["intercept"]).solve()


def linear_sets(folder: Path) -> Iterator[LinearSet]:
    for name, certified in json.loads((folder / "certified.json").read_text(encoding="utf-8")).items():
        table = np.loadtxt(folder / certified["file"], delimiter=",", skiprows=1)
        yield LinearSet(name, table[:, 1:], table[:, 0], certified)


class NonlinearSet(_Set):
    def model(self) -> core.Model:
        return core.Model(self.x, self.y, self.certified["formula"])

    def curve(self) -> Callable[..., Array]:
        """The formula as a plain numpy function of x and the parameters, as SciPy takes it."""
        formula = read_formula(self.certified["formula"], plain_names(self.x.shape[1]))
        source = formula.node.as_numpy({name: f"x[:, {at}]" for name, at in formula.inputs.items()})
        curve: Callable[..., Array] = eval(f"lambda x, {', '.join(formula.parameters)}: {source}", {"np": np})
        return curve

    def is_reached(self, error: float) -> bool:
        """Lanczos1's certified error is the rounding of its y, so that much is allowed for."""
        return error <= float(self.certified["sse"]) * (1 + 1e-6) + 1e-26 * float(self.y @ self.y)


def nonlinear_sets(folder: Path) -> Iterator[NonlinearSet]:
    for name, certified in json.loads((folder / "certified.json").read_text(encoding="utf-8")).items():
        table = np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1)
        y = table[:, 0] if certified["response"] == "y" else np.log(table[:, 0])
        yield NonlinearSet(name, table[:, 1:], y, certified)


def digits(found: Sequence[float] | Array, right: Sequence[str | Fraction]) -> float:
    """The fewest correct digits among the values. Where the right value is 0, the error is absolute."""
    worst = max(
        abs(Fraction(value) - Fraction(truth)) / (abs(Fraction(truth)) or 1)
        for value, truth in zip(found, right, strict=True)
    )
    return min(max(0.0, -log10(worst)), _CERTIFIED_DIGITS) if worst else _CERTIFIED_DIGITS
