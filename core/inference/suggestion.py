"""Which curve suits some points: the named curves and the low polynomials, all fitted and ranked by AICc."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Polynomial
from ..errors import InputError
from ..fit import Fit
from ..losses import error_bars
from ..models.formula_problem import Model
from ..models.named_curves import NAMED_CURVES
from ..models.regression import Regression
from ..numerics.arrays import Array, Progress, no_progress, points

POLYNOMIALS = {"line": ("Straight line", 1), "parabola": ("Parabola", 2), "cubic": ("Cubic", 3)}
"""The name and degree of each, by its key."""
MOST_ROWS = 5000
_BUDGET = 200_000


class Candidate(NamedTuple):
    key: str
    """In NAMED_CURVES or POLYNOMIALS."""
    name: str
    fit: Fit | None
    objection: str = ""
    """Why it is not ranked, in a few words."""
    behind: float = math.nan
    """How much higher its AICc is than the best one's."""


def suggest(
    x: ArrayLike,
    y: ArrayLike,
    sigma: ArrayLike | None = None,
    absolute: bool = False,
    logged: bool = False,
    progress: Progress = no_progress,
) -> list[Candidate]:
    """The best first, and last those that cannot be ranked. Of more than MOST_ROWS rows, a sample is used."""
    inputs, targets = points(x, y)
    if inputs.shape[1] != 1:
        raise InputError("Curves are suggested for one input at a time.")
    count = len(targets)
    kept = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_ROWS), replace=False))
    inputs, targets = inputs[kept], targets[kept]
    bars = None if sigma is None else error_bars(sigma, count)[kept]
    found = []
    for key in (keys := [*POLYNOMIALS, *NAMED_CURVES]):
        found.append(_tried(key, inputs, targets, bars, absolute, logged))
        progress(len(found) / len(keys))
    scores = [_score(each.fit) if each.fit and not each.objection else math.inf for each in found]
    ranked = sorted(zip(scores, found, strict=True), key=lambda pair: round(pair[0], 6))
    return [
        each if each.objection else each._replace(behind=max(score - min(scores), 0))
        for score, each in ranked
    ]


def _tried(key: str, x: Array, y: Array, sigma: Array | None, absolute: bool, logged: bool) -> Candidate:
    curve = NAMED_CURVES.get(key)
    name, size = (curve.name, len(curve.example)) if curve else (POLYNOMIALS[key][0], POLYNOMIALS[key][1] + 1)
    if len(y) < size + 2:
        return Candidate(key, name, None, f"needs {size + 2} points")
    try:
        if curve is None:
            line = Regression(x, y, Polynomial(size - 1), sigma=sigma, absolute=absolute).solve()
            return Candidate(key, name, line, "needs more different x" if line.rank < size else "")
        model = Model(x, y, curve.formula, sigma=sigma, absolute=absolute, logged=logged, budget=_BUDGET)
        fit = model.solve()
    except InputError:
        return Candidate(key, name, None, "no value at some points")
    if not fit.is_minimum or fit.rank < size:
        return Candidate(key, name, fit, "no definite best fit")
    if curve.peak and not x.min() <= fit.coefficients[fit.labels.index(curve.peak)] <= x.max():
        return Candidate(key, name, fit, "no peak among the points")
    suits = curve.suits(fit.labels, fit.coefficients)
    return Candidate(key, name, fit, "" if suits else "bends the other way")


def _score(fit: Fit) -> float:
    """AICc. Curves that pass through every point all miss by rounding alone, so then the simplest wins."""
    size, rounding = fit.rank, (1e-12 * float(np.linalg.norm(fit.in_sigmas(fit.y)))) ** 2 + 1e-300
    misfit = fit.sse if fit.noise_is_known else fit.rows * math.log(max(fit.sse, rounding))
    return misfit + 2 * size + 2 * size * (size + 1) / (fit.freedom - 1)
