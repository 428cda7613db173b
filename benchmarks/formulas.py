"""Fits of formulas with no start, beside SciPy."""

import time
import warnings
from collections.abc import Callable
from functools import partial

import lmfit
import numpy as np
from scipy.optimize import curve_fit, differential_evolution, least_squares

import core
from benchmarks import laboratory
from benchmarks.nist import REFERENCE, NonlinearSet, nonlinear_sets
from benchmarks.results import Result, faster, race
from core.budget import Budget
from core.numerics.arrays import Array

_ROWS, _CURVES = 1_000_000, 720


def _timed(job: Callable[[], float]) -> tuple[float, float]:
    began = time.perf_counter()
    return job(), time.perf_counter() - began


def _searched(data: NonlinearSet) -> float:
    return data.model().solve().sse


def _evolved(data: NonlinearSet) -> float:
    """It is told far more than we are: each parameter's sign, and its size to within a factor of ten.

    A generation is worked out as one array, and the winner is polished by least squares.
    """
    curve = data.curve()

    def errors(population: Array) -> Array:
        misses = curve(data.x, *population[..., None]) - data.y
        return np.nan_to_num((misses**2).sum(axis=-1), nan=1e300, posinf=1e300)

    bounds = [sorted((0, 10 * float(answer))) for answer in data.certified["coefficients"]]
    tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-14)
    with warnings.catch_warnings(action="ignore"):
        best = differential_evolution(
            errors, bounds, maxiter=300, seed=0, polish=False, vectorized=True, updating="deferred"
        )
        polished = least_squares(lambda at: curve(data.x, *at) - data.y, best.x, x_scale="jac", **tight)
    return float(2 * polished.cost)


def _nist() -> Result:
    what, folder = "NIST's 27 nonlinear sets with no start", REFERENCE / "nist-nonlinear"
    if not folder.is_dir():
        return what, "none", "not measured: the sets are not here (see accuracy.md)", False
    found, seconds = np.zeros(2, dtype=int), np.zeros(2)
    for data in nonlinear_sets(folder):
        for at, solve in enumerate((_searched, _evolved)):
            error, took = _timed(partial(solve, data))
            found[at] += data.is_reached(error)
            seconds[at] += took
    _, target, measured, met = faster(what, 3, "polished `differential_evolution`", *seconds)
    return (
        what,
        f"all found, {target}",
        f"{found[0]} found against {found[1]}, {measured}",
        met and found[0] == 27,
    )


def _many_rows() -> list[Result]:
    """Both sides work out standard errors too."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, _ROWS)
    y, start = 3 * np.exp(-x / 2) + 1 + rng.normal(0, 0.1, _ROWS), [2.7, 1.1, 2.2]

    def ours(start: list[float] | None) -> tuple[Array, Array]:
        fit = core.Model(x, y, "A*exp(-x/tau) + C").solve(start)
        return fit.coefficients, fit.standard_errors

    def theirs() -> Array:
        return np.asarray(curve_fit(lambda x, A, C, tau: A * np.exp(-x / tau) + C, x, y, start)[0])

    np.testing.assert_allclose([ours(None)[0], ours(start)[0]], [theirs()] * 2, rtol=1e-6)
    searching, started, baseline = race(partial(ours, None), partial(ours, start), theirs, rounds=5)
    what, theirs_is = f"A formula of 3 parameters on {_ROWS:,} rows", "`curve_fit` from a good start"
    return [
        faster(f"{what}, with no start", 1, theirs_is, searching, baseline),
        faster(f"{what}, from that start", 2, theirs_is, started, baseline),
    ]


def _profile_intervals() -> Result:
    """Each side starts from its own finished fit. Ours also finds the intervals of three derived values."""
    x = np.repeat(np.geomspace(0.01, 100, 8), 3)
    y = np.random.default_rng(0).normal(100 / (1 + 1 / x), 5)
    fit = core.Model(x, y, "E0 + (Emax - E0)/(1 + (EC50/x)^hill)").solve()

    def misses(parameters: lmfit.Parameters) -> Array:
        e0, ec50, emax, hill = (each.value for each in parameters.values())
        return e0 + (emax - e0) / (1 + (ec50 / x) ** hill) - y

    minimizer = lmfit.Minimizer(misses, lmfit.create_params(E0=1, EC50=1, Emax=100, hill=1))
    result = minimizer.minimize()

    def ours() -> Array:
        return np.array([each[-2:] for each in fit.quantities(budget=Budget.of("intervals"))[:4]])

    def theirs() -> Array:
        found = lmfit.conf_interval(minimizer, result, sigmas=[0.95])
        return np.array([(low, high) for (_, low), _, (_, high) in found.values()])

    np.testing.assert_allclose(ours(), theirs(), rtol=2e-3)
    what = "Profile intervals of a dose-response curve's 4 parameters"
    return faster(what, 3, "lmfit's `conf_interval`", *race(ours, theirs, rounds=5))


def _laboratory() -> Result:
    share = laboratory.share_reached([*map(laboratory.case, range(_CURVES))])
    what = f"{_CURVES} laboratory curves of {len(laboratory.KINDS)} kinds, with no start"
    return what, "99% as good as SciPy from the true values", f"{share:.1%}", share >= 0.99


def measure() -> list[Result]:
    return [_nist(), *_many_rows(), _profile_intervals(), _laboratory()]
