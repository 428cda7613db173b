"""Poisson loss and counts out of totals, on a basis and on a formula, against statsmodels and SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, special, stats

import core
from core import InputError, Logistic, Model, Poisson, Regression
from core.diagnosis import Fault, diagnose
from core.inference.candidate import Candidate
from core.inference.cross_validation import cross_validate
from core.inference.nesting import nested_test

RNG = np.random.default_rng(0)
X = np.linspace(0, 9, 40)
TOTALS = RNG.integers(3, 30, 40)
COUNTS = RNG.poisson(20 * np.exp(-0.45 * X))
RATES = RNG.poisson(TOTALS * np.exp(0.5 - 0.3 * X))
SUCCESSES = RNG.binomial(TOTALS, 1 / (1 + np.exp(3 - 0.8 * X)))
PHI = sm.add_constant(X)
CASES = {
    "counts": (COUNTS, {"loss": Poisson()}, "exp(a + b*x)", sm.GLM(COUNTS, PHI, sm.families.Poisson())),
    "rates": (
        RATES,
        {"loss": Poisson(), "totals": TOTALS},
        "exp(a + b*x)",
        sm.GLM(RATES, PHI, sm.families.Poisson(), exposure=TOTALS),
    ),
    "successes": (
        SUCCESSES,
        {"loss": Logistic(), "totals": TOTALS},
        "1/(1 + exp(-a - b*x))",
        sm.GLM(np.column_stack([SUCCESSES, TOTALS - SUCCESSES]), PHI, sm.families.Binomial()),
    ),
}


@pytest.mark.parametrize("kind", ["basis", "formula"])
@pytest.mark.parametrize("case", CASES)
def test_every_statistic_is_that_of_a_glm(case, kind):
    y, options, formula, glm = CASES[case]
    problem = Regression(X, y, **options) if kind == "basis" else Model(X, y, formula, **options)
    fit, peer = problem.solve(), glm.fit(tol=1e-14)
    assert fit.coefficients == approx(peer.params, rel=1e-8)
    assert fit.covariance == approx(peer.cov_params(), rel=1e-6)
    assert (fit.deviance, fit.aic) == approx((peer.deviance, peer.aic), rel=1e-9)
    assert fit.dispersion == approx(peer.pearson_chi2 / peer.df_resid)
    assert fit.leverage == approx(peer.get_hat_matrix_diag(), rel=1e-5)
    assert (fit.statistic_name, fit.warnings) == ("z", ())
    places = np.array([1.0, 4.0, 12.0])
    band = peer.get_prediction(sm.add_constant(places)).conf_int().T
    assert fit.bands(places)[0] == approx(band, rel=1e-6)
    (found,) = fit.inverse(height := fit.predict(4.0))
    edges = peer.get_prediction(sm.add_constant([found.low, found.high])).conf_int()
    assert found.x == approx(4) and np.abs(edges / height - 1).min(axis=1) == approx(0, abs=1e-6)
    slope = np.array([1, 4]) / peer.params[1]
    assert fit.error_of_x(4) == approx(np.sqrt(slope @ peer.cov_params() @ slope), rel=1e-5)
    assert core.descend(problem, core.Newton()).outcome == "converged"
    assert core.descend(problem, core.LevenbergMarquardt()).outcome == "converged"


def test_totals_are_the_same_as_a_row_for_each_trial():
    x = np.repeat(X, TOTALS)
    y = np.concatenate([np.arange(n) < k for k, n in zip(SUCCESSES, TOTALS, strict=True)])
    for options in {}, {"ridge": 0.1}, {"lasso": 5, "average": False}:
        short = Regression(X, SUCCESSES, loss=Logistic(), totals=TOTALS, **options)
        long = Regression(x, y, loss=Logistic(), **options)
        assert short.solve().coefficients == approx(long.solve().coefficients)
        assert short.loss([0.3, 1]) == approx(long.loss([0.3, 1]))
        assert (short.solve().accuracy, short.solve().log_loss) == approx(
            (long.solve().accuracy, long.solve().log_loss)
        )


def test_figures_of_counts_are_in_the_units_of_the_counts():
    fit = Regression(X, COUNTS, loss=Poisson()).solve()
    misses = COUNTS - fit.predict(X)
    assert fit.r_squared == approx(1 - misses @ misses / (COUNTS.var() * 40))
    assert (fit.rmse, fit.mean_absolute_error) == approx((np.sqrt(np.mean(misses**2)), np.abs(misses).mean()))
    assert "scatter" in Regression(X, 20 * COUNTS, loss=Poisson()).solve().warnings[0]


@pytest.mark.parametrize("scale", [1e-6, 1e6, 1e12])
def test_the_size_of_the_counts_moves_only_the_intercept(scale):
    plain = Regression(X, COUNTS, loss=Poisson()).solve().coefficients
    assert Regression(X, scale * COUNTS, loss=Poisson()).solve().coefficients == approx(
        plain + np.array([np.log(scale), 0]), rel=1e-8
    )
    found = Model(X, scale * COUNTS, "A*exp(b*x)", loss=Poisson()).solve()
    assert found.is_minimum and found.coefficients == approx([scale * np.exp(plain[0]), plain[1]], rel=1e-7)


SHAPES = {
    "A*exp(-x/tau) + C": (lambda a, c, tau: a * np.exp(-X / tau) + c, [25, 0.4, 1.2]),
    "A*exp(-(x - m)^2/(2*s^2))": (lambda a, m, s: a * np.exp(-((X - m) ** 2) / (2 * s * s)), [12, 6, 0.5]),
    "a + b*x": (lambda a, b: a + b * X, [0.3, 0.5]),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("formula", SHAPES)
def test_no_mean_count_is_more_likely_however_many_bins_are_empty(formula, seed):
    curve, truth = SHAPES[formula]
    y = np.random.default_rng(seed).poisson(curve(*truth))
    fit = Model(X, y, formula, loss=Poisson()).solve()

    def cost(values):
        mean = curve(*values)
        return (mean - special.xlogy(y, mean)).sum() if mean.min() >= 0 else 1e9

    peer = optimize.minimize(cost, truth, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-11})
    assert cost(fit.coefficients) <= peer.fun + 1e-6
    assert fit.log_likelihood == approx(stats.poisson.logpmf(y, curve(*fit.coefficients)).sum())


def test_a_stray_count_far_out_in_a_tail():
    curve, truth = SHAPES[formula := "A*exp(-(x - m)^2/(2*s^2))"]
    y = np.round(100 * curve(*truth) / 12) + (X == 0)
    centre = np.average(X, weights=y)
    found = Model(X, y, formula, loss=Poisson()).solve().coefficients
    assert found[1:] == approx([centre, np.sqrt(np.average((X - centre) ** 2, weights=y))], rel=1e-4)


def test_a_mean_that_is_held_at_zero_is_said_to_be():
    fit = Model(np.arange(6), [0, 0, 0, 5, 9, 14], "a + b*x", loss=Poisson()).solve()
    assert fit.coefficients == approx([0, 28 / 15], abs=1e-5)
    assert "reaches 0 at x = 0" in fit.no_errors_because


@pytest.mark.parametrize("seed", [1, 11])
def test_a_probability_that_touches_1_still_has_a_lowest_loss(seed):
    x = np.linspace(0, 9, 30)
    y = np.random.default_rng(seed).random(30) < 0.3 + 0.1 * x
    problem = Model(x, y, "a + b*x", loss=Logistic(), standardize=True)
    p = np.minimum(problem.solve().predict(x), 1)
    assert p.max() == approx(1)
    assert problem.floor == approx(-np.log(np.where(y, p, 1 - p)).mean())


def test_a_formula_gives_the_probability_of_a_class():
    y = np.where(np.random.default_rng(1).random(40) < 1 / (1 + np.exp(3 - 0.8 * X)), "yes", "no")
    line, fit = (
        Regression(X, y, loss=Logistic()).solve(),
        Model(X, y, "1/(1+exp(-a-b*x))", loss=Logistic()).solve(),
    )
    assert fit.coefficients == approx(line.coefficients, rel=1e-7)
    assert (fit.accuracy, fit.log_loss) == approx((line.accuracy, line.log_loss))


def test_models_of_counts_are_compared_by_their_deviance():
    line, curve = (Regression(X, COUNTS, core.Polynomial(degree), loss=Poisson()) for degree in (1, 2))
    decay, lifted = (Model(X, COUNTS, text, loss=Poisson()) for text in ("A*exp(b*x)", "A*exp(b*x) + C"))
    for small, large in (line, curve), (decay, curve), (decay, lifted):
        test = nested_test(Candidate.of(small), Candidate.of(large))
        assert test.value == approx(small.solve().deviance - large.solve().deviance, abs=1e-9)
    assert cross_validate(decay).error == approx(cross_validate(line).error, rel=1e-6)
    assert cross_validate(line).score.name == "mean deviance"


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1, -2, 3, 4], {"loss": Poisson()}, "0 or more, but this y has -2"),
        ([0, 0, 0, 0], {"loss": Poisson()}, "all 0"),
        ([0, 0, 3, 4], {"loss": Poisson(), "groups": list("aabb")}, "all 0"),
        ([1, 2, 3, 9], {"loss": Logistic(), "totals": 5}, "not 9 out of 5"),
        ([0.1, 0.2, 0.6, 0.9], {"loss": Logistic(), "totals": 10}, "whole count"),
        ([0, 0, 2, 5], {"loss": Logistic(), "totals": 5}, "separated"),
        ([1, 2, 3, 4], {"loss": Logistic(), "totals": [5, 5, 0, 5]}, "Row 3 of totals"),
        ([1, 2, 3, 4], {"totals": 5}, "logistic or Poisson"),
        ([1, 2, 3, 4], {"loss": Logistic(), "totals": 5, "sigma": 1}, "error bars"),
    ],
)
def test_what_cannot_be_fitted_is_named(y, options, cause):
    with pytest.raises(InputError, match=cause):
        Regression([1, 2, 3, 4], y, **options).solve()


def test_the_laboratory_files(reference):
    dose, total, dead = np.loadtxt(reference / "lab/dead-of-total.csv", delimiter=",", skiprows=1).T
    fit = Regression(dose, dead, core.Terms("ln(x)"), loss=Logistic(), totals=total).solve()
    assert fit.standard_errors == approx([0.6334664, 0.4316476], rel=1e-5)
    assert fit.inverse(0.5)[0].x == approx(4.04975118)
    hill = Model(dose, dead, "1/(1 + (LD50/x)^h)", loss=Logistic(), totals=total).solve()
    assert (hill["LD50"].value, hill["h"].value) == approx((4.04975118, 2.17946375))


@pytest.mark.parametrize("times", [3, 5, 20])
def test_a_step_that_overshoots_a_count_model_is_called_too_large(times):
    x = np.linspace(0, 5, 30)
    problem = core.Regression(x, np.random.default_rng(0).poisson(np.exp(1 + x / 2)), loss=core.Poisson())
    run = core.descend(problem, core.GradientDescent(times * core.descend(problem).plan.step_size))
    assert diagnose(run) == Fault.STEP_TOO_LARGE


def test_a_mean_count_past_the_largest_double_is_infinite_without_a_warning():
    fit = core.Regression([0, 1, 2, 3], [1, 3, 8, 20], loss=core.Poisson()).solve()
    assert fit.predict(1e6) == np.inf
