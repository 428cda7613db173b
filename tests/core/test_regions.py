"""Joint confidence regions, against a search over a grid, SciPy's refits and simulation."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import least_squares

import core
from benchmarks.coverage import inside
from core.inference.regions import confidence_regions

CURVES = {
    "a*x/(b + x)": (lambda x, a, b: a * x / (b + x), (10, 2), (0.2, 4), 0.3),
    "a*exp(b*x)": (lambda x, a, b: a * np.exp(b * x), (1, 0.4), (5, 10), 3),
    "a*exp(-x/b)": (lambda x, a, b: a * np.exp(-x / b), (10, 2), (0, 8), 1),
    "a*x^b": (lambda x, a, b: a * x**b, (0.1, 2), (10, 30), 6),
}


def measured(formula, seed):
    curve, truth, span, noise = CURVES[formula]
    x = np.linspace(*span, 10)
    return x, np.random.default_rng(seed).normal(curve(x, *truth), noise)


@pytest.mark.parametrize("high", [False, True])
@pytest.mark.parametrize("seed", [2, 3])
@pytest.mark.parametrize("formula", CURVES)
def test_a_region_holds_the_pairs_whose_squared_error_passes_the_f_test(formula, seed, high):
    x, y = measured(formula, seed)
    fit = core.Model(x, y, formula).solve()
    top = fit["b"].value + 2 * fit["b"].error if high else np.inf
    fit = core.Model(x, y, formula, bounds={"b": (None, top)}).solve(fit.coefficients)
    places = (
        fit.coefficients
        + np.random.default_rng(0).normal(size=(4000, 2)) @ np.linalg.cholesky(9 * fit.covariance).T
    )
    with np.errstate(all="ignore"):
        rises = ((CURVES[formula][0](x, *places.T[..., None]) - y) ** 2).sum(axis=1) / fit.sse * 8 - 8
    for region in confidence_regions(fit, "a", "b"):
        truly = (rises < 2 * stats.f.ppf(region.level, 2, 8)) & (places[:, 1] < top)
        assert (inside(region.outline, places) != truly).sum() < 0.03 * truly.sum()


def test_the_other_parameters_are_refitted():
    x = np.linspace(0, 10, 9)
    y = np.random.default_rng(3).normal(20 * np.exp(-x / 3) + 2)
    fit = core.Model(x, y, "A*exp(-x/tau) + C", sigma=1, absolute=True).solve()
    for region in confidence_regions(fit, "tau", "A"):
        for tau, a in region.outline[::10]:
            best = least_squares(np.add, [0.0], args=(a * np.exp(-x / tau) - y,))
            assert 2 * best.cost - fit.sse == pytest.approx(stats.chi2.ppf(region.level, 2), rel=1e-3)


def test_a_basis_has_the_ellipse_itself_and_counts_have_their_likelihood():
    x = np.linspace(0, 3, 12)
    y = np.random.default_rng(0).poisson(np.exp(0.5 * x))
    line = core.Regression(x, y).solve()
    *_, region = confidence_regions(line, "intercept", "x")
    moves = region.outline - line.coefficients
    np.testing.assert_allclose(
        np.vecdot(moves @ np.linalg.inv(line.covariance), moves), 2 * stats.f.ppf(0.95, 2, 10)
    )
    counts = core.Regression(x, y, loss=core.Poisson()).solve()
    a, b = confidence_regions(counts, "intercept", "x")[-1].outline.T[..., None]
    fallen = counts.log_likelihood - stats.poisson.logpmf(y, np.exp(a + b * x)).sum(axis=1)
    np.testing.assert_allclose(2 * fallen, stats.chi2.ppf(0.95, 2), rtol=1e-3)


def test_with_errors_in_x_it_follows_the_orthogonal_distances():
    x, y = np.random.default_rng(0).normal([np.arange(12), 2 * np.arange(12)], 1)
    fit = core.Regression(x, y, sigma=1, x_sigma=1, absolute=True).solve()
    a, b = confidence_regions(fit, "intercept", "x")[-1].outline.T[..., None]
    rises = ((y - a - b * x) ** 2 / (1 + b**2)).sum(axis=1) - fit.sse
    np.testing.assert_allclose(rises, stats.chi2.ppf(0.95, 2), rtol=1e-3)


def test_a_region_without_an_end_says_so_and_refusals_name_the_cause():
    x = np.linspace(0.1, 1, 6)
    fit = core.Model(x, [0.9, 3.3, 3.6, 6.1, 6.2, 8.1], "V*x/(K + x)").solve()
    assert not confidence_regions(fit, "V", "K")[-1].is_closed
    with pytest.raises(core.InputError, match="two of the fitted coefficients: K, V"):
        confidence_regions(fit, "V", "V")
    with pytest.raises(core.InputError, match="no more points"):
        confidence_regions(core.Regression([0, 1], [0, 2]).solve(), "intercept", "x")
