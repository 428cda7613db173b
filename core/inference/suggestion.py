"""Which curve suits some points: the named curves and the low polynomials, all fitted and ranked."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Polynomial
from ..budget import Budget, all_or_nothing
from ..data import error_bars
from ..errors import InputError
from ..fit import Fit
from ..models.formula_problem import Model
from ..models.named_curves import NAMED_CURVES
from ..models.regression import Regression
from ..numerics.arrays import Array, Progress, no_progress, points
from ..solvers.search.frequencies import sampling_limit

POLYNOMIALS = {
    "constant": ("Constant", 0),
    "line": ("Straight line", 1),
    "parabola": ("Parabola", 2),
    "cubic": ("Cubic", 3),
}
"""The name and degree of each, by its key."""
MOST_ROWS = 5000
ALIKE = 4
"""Curves whose scores are this close fit alike: a wrong one leads by more in at most 1 sample of 40."""


class Suggestion(NamedTuple):
    key: str
    """In NAMED_CURVES or POLYNOMIALS."""
    name: str
    fit: Fit | None
    objection: str = ""
    """Why it is not ranked, in a few words."""
    behind: float = math.nan
    """How much higher its score is than the lowest."""


def suggest(
    x: ArrayLike,
    y: ArrayLike,
    sigma: ArrayLike | None = None,
    absolute: bool = False,
    logged: bool = False,
    progress: Progress = no_progress,
    budget: Budget | None = None,
    x_name: str = "",
) -> list[Suggestion]:
    """First the simplest and most usual of the curves that fit alike, then the rest by their scores.

    Those that cannot be ranked come last. Of more than MOST_ROWS rows, a sample is used.
    An x that is never above 0, or whose name starts with "log", is taken for the logarithm of a dose.
    """
    inputs, targets = points(x, y)
    if inputs.shape[1] != 1:
        raise InputError("Curves are suggested for one input at a time.")
    count = len(targets)
    kept = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_ROWS), replace=False))
    inputs, targets = inputs[kept], targets[kept]
    bars = None if sigma is None else error_bars(sigma, count)[kept]
    found, each_curve = [], (budget or Budget.of("suggestions")).share(1 / len(NAMED_CURVES))
    on_log_doses = inputs.max() <= 0 or re.match(r"(?i)log(?![a-z])|log(dose|conc)", x_name)
    for key in (keys := [*POLYNOMIALS, *NAMED_CURVES]):
        if on_log_doses and key in ("logistic", "gompertz"):
            found.append(Suggestion(key, NAMED_CURVES[key].name, None, "is for growth, not for log doses"))
        else:
            with all_or_nothing():
                found.append(_tried(key, inputs, targets, bars, absolute, logged, each_curve))
        progress(len(found) / len(keys))
    fits = {each.key: each.fit for each in found if each.fit and not each.objection}
    scores = {key: _score(fit) + _cost_of_searching(key, fit, inputs) for key, fit in fits.items()}
    lowest = min(scores.values(), default=0)
    behind = {key: round(score - lowest, 6) for key, score in scores.items()}
    # On few points AICc itself leans toward the simpler curve, and that counts toward the margin.
    leaning = max((_correction(fit) for key, fit in fits.items() if not behind[key]), default=0)
    alike = [
        key
        for key, fit in fits.items()
        if not behind[key] or behind[key] + max(leaning - _correction(fit), 0) < ALIKE
    ]
    first = min(alike, key=lambda key: (_complexity(key, fits[key]), behind[key]), default="")
    if dose := re.search(r"(?i)\b(dose)|\bconc", x_name):  # A concentration may be a substrate or a standard.
        as_usual = ("constant", "line", *(() if dose[1] else ("parabola", "michaelis-menten")))
        key = "log-dose-response" if on_log_doses else "dose-response"
        margin = ALIKE * (2 if dose[1] else 1)  # Its special cases, with two parameters fewer, lead by 4.
        first = key if first not in as_usual and behind.get(key, math.inf) < margin else first
    ranked = sorted(found, key=lambda each: (each.key != first, behind.get(each.key, math.inf)))
    return [each._replace(behind=behind.get(each.key, math.nan)) for each in ranked]


def _complexity(key: str, fit: Fit) -> float:
    """Its parameters, and a little more if it is unusual."""
    curve = NAMED_CURVES.get(key)
    return fit.rank + 0.4 * (curve.rarity if curve else 2 * (fit.rank > 2))


def _cost_of_searching(key: str, fit: Fit, x: Array) -> float:
    """The best of m tries at pure noise gains about 2 ln m in AICc (the look-elsewhere effect).

    A wave is tried at every frequency, and a peak or a corner at every x. A curve so steep that it follows
    only the two or three rows at one end is charged as a peak.
    """
    curve = NAMED_CURVES.get(key)
    if curve and "omega" in curve.example:
        return 2 * math.log(2 * sampling_limit(x[:, 0]))
    squares = np.sort((fit.fitted - np.median(fit.fitted)) ** 2)
    is_spike = len(x) > 12 and fit.r_squared < 0.6 and squares[-3:].sum() > 0.7 * squares.sum()
    return 2 * math.log(len(np.unique(x))) if curve and (curve.within in ("mu", "x0") or is_spike) else 0


def _tried(
    key: str, x: Array, y: Array, sigma: Array | None, absolute: bool, logged: bool, budget: Budget
) -> Suggestion:
    curve = NAMED_CURVES.get(key)
    name, size = (curve.name, len(curve.example)) if curve else (POLYNOMIALS[key][0], POLYNOMIALS[key][1] + 1)
    if len(y) < (least := max(size, 2) + 2):
        return Suggestion(key, name, None, f"needs {least} points")
    try:
        if curve is None:
            line = Regression(x, y, Polynomial(size - 1), sigma=sigma, absolute=absolute).solve()
            return Suggestion(key, name, line, "needs more different x" if line.rank < size else "")
        model = Model(x, y, curve.formula, sigma=sigma, absolute=absolute, logged=logged, budget=budget)
        fit = model.solve()
    except InputError:
        return Suggestion(key, name, None, "no value at some points")
    if not fit.is_minimum or fit.rank < size:
        return Suggestion(key, name, fit, "no definite best fit")
    values = dict(zip(fit.labels, fit.coefficients, strict=True))
    if curve.within and not x.min() <= values[curve.within] <= x.max():
        return Suggestion(key, name, fit, "turns outside the points")
    if abs(values.get("omega", math.inf)) * np.ptp(x) < 1.5 * math.pi:
        return Suggestion(key, name, fit, "too little of a cycle")
    suits = curve.suits(fit.labels, fit.coefficients)
    return Suggestion(key, name, fit, "" if suits else "bends the other way")


def _score(fit: Fit) -> float:
    """AICc. Curves that pass through every point all miss by rounding alone, so then the simplest wins."""
    size, rounding = fit.rank, (1e-12 * float(np.linalg.norm(fit.in_sigmas(fit.y)))) ** 2 + 1e-300
    misfit = fit.sse if fit.noise_is_known else fit.rows * math.log(max(fit.sse, rounding))
    return misfit + 2 * size + _correction(fit)


def _correction(fit: Fit) -> float:
    """AICc − AIC = 2k(k + 1)/(n − k − 1)."""
    return 2 * fit.rank * (fit.rank + 1) / (fit.freedom - 1)
