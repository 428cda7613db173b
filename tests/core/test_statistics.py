"""Every statistic of a fit, against statsmodels or SciPy."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, stats
from statsmodels.tools.eval_measures import aicc

import core
from core import InputError, Model, Polynomial, Regression
from core.inference.diagnostics import normal_scores
from core.inference.validity import _RULES


@pytest.fixture
def noisy():
    rng = np.random.default_rng(1)
    x, sigma = rng.uniform(1, 9, (60, 2)), rng.uniform(0.5, 3, 60)
    return x, 3 + x @ [2, -0.1] + sigma * rng.standard_normal(60), sigma


def same_coefficients(fit, theirs, rel=1e-9):
    assert fit.coefficients == approx(theirs.params, rel=rel)
    assert fit.covariance == approx(theirs.cov_params(), rel=rel)
    assert fit.t_values == approx(theirs.tvalues, rel=rel)
    assert fit.p_values == approx(theirs.pvalues, rel=1000 * rel, abs=0)
    assert fit.intervals(0.9) == approx(theirs.conf_int(0.1), rel=10 * rel)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("bars", [False, True])
def test_least_squares_agrees_with_statsmodels(noisy, intercept, bars):
    x, y, sigma = noisy
    fit = Regression(x, y, intercept=intercept, sigma=sigma if bars else None).solve()
    sigma, columns = sigma if bars else np.ones(len(y)), sm.add_constant(x) if intercept else x
    theirs = sm.WLS(y, columns, sigma**-2).fit()
    same_coefficients(fit, theirs)
    assert (fit.r_squared, fit.adjusted_r_squared) == approx((theirs.rsquared, theirs.rsquared_adj))
    assert (fit.f_value, fit.f_p_value) == approx((theirs.fvalue, theirs.f_pvalue), abs=0, rel=1e-8)
    assert (fit.aic, fit.aicc) == approx((theirs.aic, aicc(theirs.llf, len(y), fit.rank)))
    assert fit.rmse == approx(np.average(theirs.resid**2, weights=sigma**-2) ** 0.5)
    assert fit.residuals == approx(theirs.resid)
    pull = sm.OLS(y / sigma, columns / sigma[:, None]).fit().get_influence()
    assert fit.leverage == approx(pull.hat_matrix_diag)
    assert fit.standardized_residuals == approx(pull.resid_studentized_internal)
    assert fit.cooks_distance == approx(pull.cooks_distance[0])
    predicted = theirs.get_prediction(columns[:5], weights=sigma[:5] ** -2)
    curve, point = fit.bands(x[:5], sigma=sigma[:5] if bars else None)
    assert approx(predicted.conf_int()) == curve.T and approx(predicted.conf_int(obs=True)) == point.T


def decay(x, a, c, tau):
    return a * np.exp(-x / tau) + c


@pytest.mark.parametrize("absolute", [False, True])
def test_a_formula_with_error_bars_agrees_with_scipy(noisy, absolute):
    x, sigma = noisy[0][:, 0], noisy[2] / 20
    y = decay(x, 5, 1, 2.5) + 1.3 * sigma * np.random.default_rng(2).standard_normal(len(x))
    fit = Model(x, y, "a*exp(-x/tau) + c", sigma=sigma, absolute=absolute).solve()
    best, covariance = optimize.curve_fit(decay, x, y, fit.coefficients, sigma, absolute_sigma=absolute)
    assert fit.covariance == approx(covariance, rel=1e-5)
    chi = np.sum(((y - decay(x, *best)) / sigma) ** 2)
    assert (fit.chi_squared, fit.chi_squared_p_value) == approx((chi, stats.chi2.sf(chi, 57)))
    noise = sigma if absolute else sigma * (chi / 60) ** 0.5
    assert fit.aic == approx(6 - 2 * stats.norm.logpdf(y, decay(x, *best), noise).sum())
    assert fit.p_values == approx(2 * stats.t.sf(fit.t_values, np.inf if absolute else 57), abs=0, rel=1e-8)
    assert fit.error_of([1, 1, 0]) == approx(covariance[:2, :2].sum() ** 0.5, rel=1e-5)
    assert fit.leverage.sum() == approx(3) and "flat line" in fit.why_not("f_value")


def test_huber_agrees_with_rlm(noisy):
    x, y, _ = noisy
    fit = Regression(x, y, loss=core.Huber()).solve()
    theirs = sm.RLM(y, sm.add_constant(x)).fit(conv="coefs", tol=1e-13)
    assert fit.covariance == approx(theirs.cov_params(), rel=1e-5)


def test_absolute_error_agrees_with_quantile_regression(noisy):
    x, y, _ = noisy
    fit = Regression(x, y, loss=core.Absolute()).solve()
    same_coefficients(fit, sm.QuantReg(y, sm.add_constant(x)).fit(vcov="iid", p_tol=1e-10), rel=1e-4)
    spread = np.abs(fit.residuals).mean()
    assert fit.log_likelihood == approx(stats.laplace.logpdf(fit.residuals, scale=spread).sum())


def test_classes_agree_with_a_binomial_model(noisy):
    x, y = noisy[0], (noisy[1] > 12) * 1.0
    fit = Regression(x, y, loss=core.Logistic()).solve()
    theirs = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-14)
    same_coefficients(fit, theirs, rel=1e-6)
    assert (fit.aic, fit.log_loss) == approx((theirs.aic, -theirs.llf / 60))
    assert fit.accuracy == np.mean((theirs.fittedvalues > 0.5) == y)
    assert fit.odds_ratios == approx(np.exp(theirs.params))
    assert fit.leverage == approx(theirs.get_influence().hat_matrix_diag, rel=1e-5)
    assert fit.cooks_distance == approx(theirs.get_influence().cooks_distance[0], rel=1e-5)
    assert approx(theirs.get_prediction().conf_int(), rel=1e-5) == fit.bands(x)[0].T


def test_groups_agree_with_dummy_columns(noisy):
    x, groups = noisy[0][:, 0], np.array(list("abc") * 20)
    y = noisy[1] + 4 * (groups == "b")
    fit = Regression(x, y, groups=groups).solve()
    theirs = sm.OLS(y, np.column_stack([x, *(groups == name for name in "abc")]).astype(float)).fit()
    assert (fit.aic, fit.f_value) == approx((theirs.aic, theirs.fvalue))
    assert fit.cooks_distance == approx(theirs.get_influence().cooks_distance[0])
    assert approx(theirs.get_prediction().conf_int(obs=True)) == fit.bands(x, groups=groups)[1].T
    assert fit.inverse(fit.predict(4, groups="b"), group="b")[0].x == approx(4)
    with pytest.raises(InputError, match="no group d"):
        fit.predict(1, groups="d")


def test_leverage_needs_no_unique_coefficients(noisy):
    x, y, _ = noisy
    twice = Regression(np.column_stack([x, 1e6 * x.sum(axis=1)]), y).solve()
    assert twice.cooks_distance == approx(Regression(x, y).solve().cooks_distance)


def test_normal_scores_are_bloms():
    theirs = sm.ProbPlot(np.arange(9.0), a=3 / 8).theoretical_quantiles
    assert normal_scores(np.arange(9), 9) == approx(theirs)


@pytest.mark.parametrize("loss", [core.Squared(), core.Absolute(), core.Huber(), core.Logistic()], ids=str)
@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("rows", [2, 3, 4, 30])
@pytest.mark.parametrize("shape", ["noise", "line", "flat"])
def test_a_figure_is_a_number_unless_there_is_a_reason(loss, ridge, rows, shape):
    x = np.arange(rows, dtype=float)
    y = {"noise": np.sin(5 * x), "line": 0.1 * x + 0.3, "flat": 0 * x + 0.1}[shape]
    try:
        fit = Regression(
            x, y > 0 if loss.gives_probability else y, ridge=ridge, loss=loss, sigma=1 + x
        ).solve()
    except InputError:
        assert loss.gives_probability
        return
    for name in _RULES.keys() - {"inverse", "sse"}:
        value = getattr(fit, name)
        value = value.p_value if name == "lack_of_fit" else value
        if callable(value):
            value = value() if name == "intervals" else value([1.5])[0]
        assert np.isnan(value).all() == bool(fit.why_not(name)), name


def test_a_line_read_backwards_has_fiellers_interval(noisy):
    x, y = noisy[0][:, 0], noisy[1]
    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    (a, b), v, t = theirs.params, theirs.cov_params(), stats.t.ppf(0.975, 58)
    for measured, target in ((True, 11), (False, 11), (True, 90)):
        spread = v[0, 0] + theirs.scale * measured
        ends = np.roots(
            [
                b**2 - t**2 * v[1, 1],
                2 * (b * (a - target) - t**2 * v[0, 1]),
                (a - target) ** 2 - t**2 * spread,
            ]
        )
        (found,) = Regression(x, y).solve().inverse(target, measured=measured)
        assert (found.x, found.low, found.high) == approx(((target - a) / b, *np.sort(ends)), rel=1e-10)
        assert found.extrapolated == (target == 90)


def test_a_curve_may_reach_y_twice_never_or_only_across_a_pole():
    x = np.linspace(-3, 3, 20)
    parabola = Regression(x, x**2, Polynomial(2)).solve()
    assert [found.x for found in parabola.inverse(4)] == approx([-2, 2])
    assert parabola.inverse(-1) == []
    assert Regression(x, 1 / (x - 0.01), core.Terms("1/(x - 0.01)"), intercept=False).solve().inverse(0) == []
    assert Regression(x, 0 * x + 2).solve().inverse(2) == []


def test_a_slope_that_may_be_zero_puts_no_bound_on_x():
    x = np.arange(12.0)
    (found,) = Regression(x, np.sin(5 * x)).solve().inverse(0)
    assert (found.low, found.high) == (-math.inf, math.inf)


def test_x_is_found_in_any_decade():
    x = np.geomspace(1e-9, 1, 30)
    fit = Regression(x, np.log(x), core.Terms("ln(x)")).solve()
    assert fit.inverse(math.log(3e-8))[0].x == approx(3e-8, rel=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_lack_of_fit_is_the_f_test_against_a_mean_for_each_x(seed):
    rng = np.random.default_rng(seed)
    x, groups = rng.integers(0, 6, 40).astype(float), rng.integers(0, 1 + seed % 2, 40)
    sigma = rng.uniform(0.5, 2, 40) if seed % 3 else np.ones(40)
    y = x + 0.1 * x**2 + groups + sigma * rng.standard_normal(40)
    line = sm.add_constant(np.column_stack([x, groups]) if seed % 2 else x)
    means = (x + 10 * groups)[:, None] == np.unique(x + 10 * groups)
    small, large = (sm.WLS(y, each.astype(float), sigma**-2.0).fit() for each in (line, means))
    f, p, extra = large.compare_f_test(small)
    more = {"sigma": sigma} | ({"groups": groups} if seed % 2 else {})
    for problem in (Regression(x, y, **more), Model(x, y, "a + b*x", **more)):
        found = problem.solve().lack_of_fit
        assert (found.f_value, found.p_value) == approx((f, p))
        assert found.freedom == (extra, large.df_resid)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([1, 2, 3], [1, 3, 2], "repeated"),
        ([1, 1, 2, 2], [1, 2, 3, 5], "each different x"),
        ([1, 1, 2, 3], [1, 1, 5, 2], "alike"),
    ],
)
def test_lack_of_fit_needs_replicates(x, y, words):
    fit = Regression(x, y).solve()
    assert words in fit.why_not("lack_of_fit") and np.isnan(fit.lack_of_fit.p_value)
