"""NIST's nonlinear least-squares sets, with their certified answers."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import core
from core.formula import plain_names, read_formula
from core.numerics.arrays import Array

USUAL_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "reference" / "nist-nonlinear"


@dataclass(frozen=True)
class NonlinearSet:
    name: str
    x: Array
    y: Array
    certified: dict[str, Any]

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
