"""Correct digits on NIST's least-squares sets, beside other libraries, and the coverage of intervals.

`python -m benchmarks.accuracy [folder]` rewrites the tables in docs/accuracy.md.
"""

import argparse
import platform
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import OLS

from benchmarks import coverage
from benchmarks.nist import REFERENCE, LinearSet, NonlinearSet, digits, linear_sets, nonlinear_sets
from core.numerics.arrays import Array

_PAGE = Path(__file__).resolve().parents[1] / "docs" / "accuracy.md"
_NONLINEAR_DIGITS = 11


def _scikit_learn(data: LinearSet) -> Array:
    model = LinearRegression(fit_intercept=data.certified["intercept"]).fit(data.powers, data.y)
    return np.append(model.intercept_, model.coef_) if data.certified["intercept"] else np.array(model.coef_)


_SOLVERS: dict[str, Callable[[LinearSet], Any]] = {
    "Fitscape": lambda data: data.fit().coefficients,
    "numpy `lstsq`": lambda data: np.linalg.lstsq(data.matrix, data.y, rcond=None)[0],
    "scikit-learn": _scikit_learn,
    "statsmodels (QR)": lambda data: OLS(data.y, data.matrix).fit(method="qr").params,
}


def linear_table(folder: Path) -> str:
    rows = [["Set", *_SOLVERS, "Fitscape: standard errors", "Fitscape: R²"]]
    for data in linear_sets(folder):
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
    for data in nonlinear_sets(folder):
        right, starts = data.certified["coefficients"], data.certified["starts"]
        fits = [data.model().solve(start) for start in (None, *starts)]
        scores = [digits(fit.coefficients, right) for fit in fits]
        scores.append(min(digits(fit.standard_errors, data.certified["standard_errors"]) for fit in fits))
        scores += [_curve_fit_digits(data, start) for start in ([1.0] * len(right), *starts)]
        rows.append([data.name, *(f"{min(score, _NONLINEAR_DIGITS):.1f}" for score in scores)])
    return _written(rows, "numpy", "scipy")


def coverage_table(runs: int) -> str:
    rows = [["Case", "Rows", "Fits", *coverage.KINDS]]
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
    rows = [rows[0], ["---", *["---:"] * (len(rows[0]) - 1)], *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nMeasured on {machine} with {versions}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = REFERENCE / "nist"
    parser.add_argument(
        "folder", nargs="?", type=Path, default=usual, help="holds the sets and certified.json"
    )
    parser.add_argument("--runs", type=int, default=1000, help="simulated data sets for each case")
    arguments = parser.parse_args()
    given = arguments.folder
    folder = next((place for place in (given, given / "nist") if (place / "certified.json").is_file()), None)
    if folder is None:
        sys.exit(f"There is no certified.json in {given}. docs/accuracy.md says what the folder must hold.")
    _put("table", linear_table(folder))
    if (beside := folder.parent / "nist-nonlinear").is_dir():
        _put("nonlinear table", nonlinear_table(beside))
    _put("coverage table", coverage_table(arguments.runs))


def _put(name: str, measured: str) -> None:
    place = re.compile(f"(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)", re.DOTALL)
    _PAGE.write_text(place.sub(lambda _: measured, _PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    print(measured)


if __name__ == "__main__":
    main()
