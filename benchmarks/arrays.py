"""Speed and memory on large arrays, each beside its baseline."""

import io
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import odrpack
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import core
from benchmarks.results import Result, faster, race, within
from core.numerics.arrays import Array
from ui.tables import read_table

_ROWS, _INPUTS, _STEPS = 1_000_000, 10, 1000
_STEP_SIZE = 0.003
"""Too small to arrive within the steps, so that every one of them is taken."""


def _exact_fit(x: Array, y: Array) -> Result:
    ours, theirs = core.Regression(x, y).solve(), LinearRegression().fit(x, y)
    np.testing.assert_allclose(ours.coefficients, [theirs.intercept_, *theirs.coef_], rtol=1e-9)
    times = race(_fitting(x, y), lambda: LinearRegression().fit(x, y), rounds=5)
    return faster(f"Exact fit of {_ROWS:,} rows x {_INPUTS} inputs", 2, "scikit-learn", *times)


def _fitting(x: Array, y: Array) -> Callable[[], core.Fit]:
    return lambda: core.Regression(x, y).solve()


def _huber(x: Array, y: Array) -> Result:
    wild = y + 30 * (np.arange(_ROWS) % 20 == 0)
    return _beside_statsmodels("Huber", core.Huber(), x, wild, "RLM", lambda m: sm.RLM(wild, m).fit())


def _logistic(x: Array, y: Array) -> Result:
    classes = np.where(y > np.median(y), 1.0, 0.0)
    return _beside_statsmodels(
        "logistic", core.Logistic(), x, classes, "Logit", lambda m: sm.Logit(classes, m).fit(disp=False)
    )


def _poisson(x: Array, y: Array) -> Result:
    counts = 1.0 * np.random.default_rng(1).poisson(np.exp(y / 6))
    return _beside_statsmodels(
        "Poisson", core.Poisson(), x, counts, "Poisson", lambda m: sm.Poisson(counts, m).fit(disp=False)
    )


def _errors_in_x() -> list[Result]:
    """We are given no start. odrpack needs one: ones, as curve_fit assumes, and then a good one."""
    rng, rows = np.random.default_rng(0), _ROWS // 10
    true, dx, dy = np.linspace(0, 10, rows), rng.uniform(0.05, 0.15, rows), rng.uniform(0.15, 0.45, rows)
    x, y = rng.normal(true, dx), rng.normal(20 * np.exp(-true / 3) + 2, dy)

    def ours() -> tuple[Array, Array]:
        fit = core.Model(x, y, "A*exp(-x/tau) + C", sigma=dy, x_sigma=dx).solve()
        return fit.coefficients, fit.standard_errors

    def theirs(*start: float) -> tuple[Array, Array]:
        found = odrpack.odr_fit(
            lambda t, b: b[0] * np.exp(-t / b[2]) + b[1],
            x,
            y,
            np.array(start),
            weight_x=dx**-2,
            weight_y=dy**-2,
        )
        return found.beta, found.sd_beta

    np.testing.assert_allclose(ours(), theirs(1.0, 1.0, 1.0), rtol=1e-4)
    own, blind, guided = race(ours, lambda: theirs(1.0, 1.0, 1.0), lambda: theirs(16, 3, 2.4), rounds=3)
    what = f"Errors in x on {rows:,} rows of a decay"
    return [
        faster(f"{what}, with no guess", 10, "odrpack started from ones", own, blind),
        faster(f"{what}, with no guess", 2, "odrpack from a good start", own, guided),
    ]


def _beside_statsmodels(
    what: str, loss: core.Loss, x: Array, y: Array, name: str, theirs: Callable[[Array], Any]
) -> Result:
    """Both sides work out standard errors too."""
    matrix, found = sm.add_constant(x), {}

    def fit_ours() -> None:
        fit = core.Regression(x, y, loss=loss).solve()
        found["ours"] = fit.coefficients, fit.standard_errors

    def fit_theirs() -> None:
        fit = theirs(matrix)
        found["theirs"] = fit.params, fit.bse

    times = race(fit_ours, fit_theirs, rounds=2)
    np.testing.assert_allclose(found["ours"], found["theirs"], rtol=1e-5)
    return faster(f"Exact {what} fit of {_ROWS:,} rows x {_INPUTS} inputs", 2, f"statsmodels' {name}", *times)


def _descent(x: Array, y: Array) -> Result:
    def ours() -> core.Run:
        problem = core.Regression(x, y, standardize=False)
        return core.descend(problem, core.GradientDescent(_STEP_SIZE), steps=_STEPS)

    matrix, w = np.column_stack([np.ones(len(y)), x]), np.zeros(_INPUTS + 1)

    def textbook() -> None:
        for _ in range(_STEPS):
            w[:] -= _STEP_SIZE * (matrix.T @ (matrix @ w - y)) / len(y)

    times = race(ours, rounds=5) + race(textbook, rounds=1)
    np.testing.assert_allclose(ours().path[_STEPS], w, rtol=1e-9)
    return faster(f"{_STEPS:,} full-batch steps, set-up included", 100, "the textbook loop", *times)


def _growth(x: Array, y: Array) -> Result:
    tenth = _ROWS // 10
    small = _fitting(x[:tenth], y[:tenth])
    # Ten in a row last about as long as one large fit, so a busy machine interrupts both alike.
    large, ten_small = race(_fitting(x, y), lambda: [small() for _ in range(10)], rounds=7)
    return within(f"Exact fit, from {tenth:,} to {_ROWS:,} rows", 12, "the time", large, ten_small / 10)


def _memory(x: Array, y: Array) -> Result:
    tracemalloc.start()
    _fitting(x, y)()
    extra, data = tracemalloc.get_traced_memory()[1], x.nbytes + y.nbytes
    tracemalloc.stop()
    measured = f"{extra / data:.2f}x ({extra / 1e6:.0f} MB against {data / 1e6:.0f} MB)"
    return "The fit's extra memory", "at most 2x the data", measured, extra <= 2 * data


def _reading(what: str, seconds: float, frame: pd.DataFrame, **style: str) -> Result:
    text, dates = frame.to_csv(index=False, **style).encode(), list(frame.select_dtypes("datetime"))

    def peer() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(text), parse_dates=dates, **style)

    pd.testing.assert_frame_equal(pd.DataFrame(read_table(text, "t.csv").columns), peer(), check_dtype=False)
    ours, theirs = race(lambda: read_table(text, "t.csv"), peer, rounds=3)
    measured = f"{ours:.2f} s, {ours / theirs:.1f}x `pandas.read_csv`"
    return f"Reading {_ROWS:,} rows of CSV, {what}", f"at most {seconds} s", measured, ours <= seconds


def _readings(x: Array, y: Array) -> list[Result]:
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y}).round(6)
    dated = frame.assign(a=pd.date_range("2001-01-01", periods=len(y), freq="7min"))
    return [
        _reading("clean", 1, frame),
        _reading("with decimal commas", 3, frame, sep=";", decimal=","),
        _reading("with dates", 3, dated, date_format="%d/%m/%Y %H:%M"),
    ]


def measure() -> list[Result]:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(_ROWS, _INPUTS))
    y = 3 + x @ rng.normal(size=_INPUTS) + rng.normal(size=_ROWS)
    checks = (_exact_fit, _huber, _logistic, _poisson, _descent, _growth, _memory)
    return [*(check(x, y) for check in checks), *_errors_in_x(), *_readings(x, y)]
