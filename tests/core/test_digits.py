"""The exact fit against certified values and against arithmetic with no rounding."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.nist import digits, linear_sets
from core import Linear, Polynomial, Regression
from core.numerics.arrays import BLOCK_ROWS

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]
STEPS = np.arange(30.0)
AWKWARD = {
    "years": (1990 + STEPS, 5),
    "timestamps": (1.7e9 + 3600.25 * STEPS, 3),
    "milliseconds": (1.7e12 + STEPS, 1),
    "tiny units": (1e-9 * (STEPS + 1), 4),
    "huge units": (1e12 * (STEPS + 1), 4),
    "high degree": (-9 + STEPS / 5.1, 10),
    "inputs that nearly repeat": (np.column_stack([STEPS, STEPS + 1e-5 * np.sin(STEPS), 1950 + STEPS**2]), 1),
}


@pytest.fixture(params=NIST)
def nist(request, reference):
    return next(data for data in linear_sets(reference / "nist") if data.name == request.param)


def test_nist(nist):
    fit, certified = nist.fit(), nist.certified
    assert digits(fit.coefficients, certified["coefficients"]) >= 13
    assert digits(fit.standard_errors, certified["standard_errors"]) >= 9
    assert digits([fit.residual_sd], [certified["residual_sd"]]) >= 9
    assert digits([fit.r_squared], [certified["r_squared"]]) >= 12


@pytest.mark.parametrize("blocks", [1, 7])
def test_nist_with_rows_tiled_past_a_block(nist, blocks):
    fit = nist.fit(copies=blocks * BLOCK_ROWS // len(nist.y) + 1)
    assert digits(fit.coefficients, nist.certified["coefficients"]) >= 13
    assert digits([fit.r_squared], [nist.certified["r_squared"]]) >= 12


def test_digits_are_counted_at_the_worst_value():
    assert digits([1.0, 2.002, 1e-5], ["1", "2", "0"]) == approx(3)
    assert digits([500.0], ["1"]) == 0


@pytest.mark.parametrize("copies", [1, 150])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_inputs_match_exact_rationals(rational_fit, kind, intercept, copies):
    x, degree = AWKWARD[kind]
    y = 100 + np.sqrt(STEPS) + np.random.default_rng(1).normal(size=len(x))
    basis = Polynomial(degree) if degree > 1 else Linear()
    fit = Regression(np.concatenate([x] * copies), np.tile(y, copies), basis, intercept).solve()
    assert digits(fit.coefficients, rational_fit(x, y, degree, intercept)) >= 13


@pytest.mark.parametrize("seed", range(20))
def test_random_units_match_exact_rationals(rational_fit, cloud, seed):
    rng = np.random.default_rng(seed)
    x, y = cloud(inputs=3, rows=12, seed=seed)
    x = (x + 10.0 ** rng.integers(0, 8, 3)) * 10.0 ** rng.integers(-12, 12, 3)
    y = (y + 10.0 ** rng.integers(0, 8)) * 10.0 ** rng.integers(-12, 12)
    assert digits(Regression(x, y).solve().coefficients, rational_fit(x, y)) >= 14


@pytest.mark.parametrize("noise", [0, 1e-8, 1])
def test_many_distinct_rows_match_exact_rationals(rational_fit, cloud, noise):
    x, y = cloud(inputs=2, rows=BLOCK_ROWS + 100, noise=noise)
    assert digits(Regression(x, y).solve().coefficients, rational_fit(x, y)) >= 13


def test_a_perfect_fit_gives_exact_zeros():
    fit = Regression(STEPS, 3 * STEPS**2, Polynomial(4)).solve()
    assert list(fit.coefficients) == [0, 0, 3, 0, 0]
    assert fit.r_squared == 1
