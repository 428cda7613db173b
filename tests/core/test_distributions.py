import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from core.numerics.distributions import chi_squared_tail, critical_t, f_tail, normal_quantiles, t_tails

FREEDOMS = [1, 2, 3, 7, 30, 390, 1999, 2001, 10**6]
TAILS = [1 - 1e-6, 0.9, 0.5, 0.3, 0.05, 1e-4, 1e-12, 1e-60, 1e-140]


@pytest.mark.parametrize("freedom", [*FREEDOMS, 4, 29, 2000, math.inf])
def test_t_agrees_with_scipy_far_into_the_tails(freedom):
    for t in (0, 1e-9, 0.3, 1, 1.7, 2.5, 8, 35):
        assert t_tails(-t, freedom) == approx(2 * stats.t.sf(t, freedom), rel=1e-9, abs=0)
    for level in (0.01, 0.1, 0.5, 0.95, 0.999, 0.9999, 1 - 1e-12):
        assert critical_t(level, freedom) == approx(stats.t.isf((1 - level) / 2, freedom), rel=1e-9)


@pytest.mark.parametrize("below", FREEDOMS)
@pytest.mark.parametrize("above", [1, 2, 5, 63])
def test_f_agrees_with_scipy(above, below):
    for f in (1e-8, 0.2, 0.9, 1, 1.1, 3, 9, 20):
        assert f_tail(f, above, below) == approx(stats.f.sf(f, above, below), rel=1e-9, abs=0)


@pytest.mark.parametrize("freedom", FREEDOMS)
def test_chi_squared_agrees_with_scipy(freedom):
    for value in stats.chi2.isf(TAILS, freedom):
        assert chi_squared_tail(value, freedom) == approx(stats.chi2.sf(value, freedom), rel=1e-8, abs=0)


def test_the_ends():
    assert (
        [f_tail(f, 2, 5) for f in (0, math.inf)] == [chi_squared_tail(v, 3) for v in (0, math.inf)] == [1, 0]
    )
    assert t_tails(1e200, 4) == 0 and math.isnan(t_tails(math.nan, 4))
    shares = np.array([1e-300, 0.01, 0.5, 0.9])
    assert normal_quantiles(shares) == approx(stats.norm.ppf(shares), rel=1e-13)
