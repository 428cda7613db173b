"""Correct digits on NIST's least-squares sets, beside other libraries, and the coverage of intervals.

`python -m benchmarks.accuracy [folder]` rewrites the tables in docs/accuracy.md.
"""

import argparse
import json
import platform
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib.metadata import version
from math import log10
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import OLS

import core
from benchmarks import coverage
from benchmarks.nonlinear_sets import NonlinearSet, nonlinear_sets
from core.numerics.arrays import Array

_ROOT = Path(__file__).resolve().parents[1]
_PAGE = _ROOT / "docs" / "accuracy.md"
_CERTIFIED_DIGITS, _NONLINEAR_DIGITS = 15, 11


@dataclass(frozen=True)
class NistSet:
    name: str
    x: Array
    y: Array
    certified: dict[str, Any]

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


def nist_sets(folder: Path) -> Iterator[NistSet]:
    for name, certified in json.loads((folder / "certified.json").read_text(encoding="utf-8")).items():
        table = np.loadtxt(folder / certified["file"], delimiter=",", skiprows=1)
        yield NistSet(name, table[:, 1:], table[:, 0], certified)


def digits(found: Sequence[float] | Array, right: Sequence[str | Fraction]) -> float:
    """The fewest correct digits among the values. Where the right value is 0, the error is absolute."""
    worst = max(
        abs(Fraction(value) - Fraction(truth)) / (abs(Fraction(truth)) or 1)
        for value, truth in zip(found, right, strict=True)
    )
    return min(max(0.0, -log10(worst)), _CERTIFIED_DIGITS) if worst else _CERTIFIED_DIGITS


def _scikit_learn(data: NistSet) -> Array:
    model = LinearRegression(fit_intercept=data.certified["intercept"]).fit(data.powers, data.y)
    return np.append(model.intercept_, model.coef_) if data.certified["intercept"] else np.array(model.coef_)


_SOLVERS: dict[str, Callable[[NistSet], Any]] = {
    "Fitscape": lambda data: data.fit().coefficients,
    "numpy `lstsq`": lambda data: np.linalg.lstsq(data.matrix, data.y, rcond=None)[0],
    "scikit-learn": _scikit_learn,
    "statsmodels (QR)": lambda data: OLS(data.y, data.matrix).fit(method="qr").params,
}


def table(folder: Path) -> str:
    rows = [["Set", *_SOLVERS, "Fitscape: standard errors", "Fitscape: R²"]]
    rows.append(["---", *["---:"] * (len(rows[0]) - 1)])
    for data in nist_sets(folder):
        with warnings.catch_warnings(action="ignore"):  # The other libraries warn of the hard sets.
            scores = [digits(solve(data), data.certified["coefficients"]) for solve in _SOLVERS.values()]
        fit = data.fit()
        scores.append(digits(fit.standard_errors, data.certified["standard_errors"]))
        scores.append(digits([fit.r_squared], [data.certified["r_squared"]]))
        rows.append([data.name, *(f"{score:.1f}" for score in scores)])
    return _written(rows, "numpy", "scikit-learn", "statsmodels")


def _curve_fit_digits(data: NonlinearSet, start: Sequence[float]) -> float:
    try:
        with warnings.catch_warnings(action="ignore"):
            return digits(curve_fit(data.curve(), data.x, data.y, start)[0], data.certified["coefficients"])
    except RuntimeError:  # It gave up.
        return 0.0


def nonlinear_table(folder: Path) -> str:
    whence = ["no start", "far start", "near start"]
    rows = [
        [
            "Set",
            *(f"Fitscape: {w}" for w in whence),
            "Fitscape: standard errors",
            *(f"`curve_fit`: {w}" for w in whence),
        ]
    ]
    rows.append(["---", *["---:"] * (len(rows[0]) - 1)])
    for data in nonlinear_sets(folder):
        right, starts = data.certified["coefficients"], data.certified["starts"]
        fits = [data.model().solve(start) for start in (None, *starts)]
        scores = [digits(fit.coefficients, right) for fit in fits]
        scores.append(min(digits(fit.standard_errors, data.certified["standard_errors"]) for fit in fits))
        scores += [_curve_fit_digits(data, start) for start in ([1.0] * len(right), *starts)]
        rows.append([data.name, *(f"{min(score, _NONLINEAR_DIGITS):.1f}" for score in scores)])
    return _written(rows, "numpy", "scipy")


def coverage_table(runs: int) -> str:
    rows = [["Case", "Rows", "Fits", *coverage.KINDS], ["---", *["---:"] * (2 + len(coverage.KINDS))]]
    for case in coverage.CASES:
        shares, promised, fits = case.coverage(runs)
        rows.append([case.name, str(len(case.x)), f"{fits:,}", *map(_share, shares, promised)])
    return _written(rows, "numpy")


def _share(share: float, promised: bool) -> str:
    """In brackets if the page does not call it 95%, and in bold if it does but should not."""
    if np.isnan(share):
        return ""
    text, holds = f"{100 * share:.1f}", coverage.LOWEST <= share <= coverage.HIGHEST
    return f"({text})" if not promised else text if holds else f"**{text}**"


def _written(rows: list[list[str]], *packages: str) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    machine = f"{platform.machine()} {platform.system()}"
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nMeasured on {machine} with {versions}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = _ROOT.parent / "shared" / "reference" / "nist"
    parser.add_argument(
        "folder", nargs="?", type=Path, default=usual, help="holds the sets and certified.json"
    )
    parser.add_argument("--runs", type=int, default=1000, help="simulated data sets for each case")
    arguments = parser.parse_args()
    given = arguments.folder
    folder = next((place for place in (given, given / "nist") if (place / "certified.json").is_file()), None)
    if folder is None:
        sys.exit(f"There is no certified.json in {given}. docs/accuracy.md says what the folder must hold.")
    _put("table", table(folder))
    if (beside := folder.parent / "nist-nonlinear").is_dir():
        _put("nonlinear table", nonlinear_table(beside))
    _put("coverage table", coverage_table(arguments.runs))


def _put(name: str, measured: str) -> None:
    place = re.compile(f"(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)", re.DOTALL)
    _PAGE.write_text(place.sub(lambda _: measured, _PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    print(measured)


if __name__ == "__main__":
    main()
