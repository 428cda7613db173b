"""Reading many x from many y, and formulas in the coefficients."""

import lmfit
import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

import core
from core import Model, Regression

X = np.array([0.0, 5, 10, 20, 40, 80])
NOISE = np.random.default_rng(0).normal(size=6)
Y = 0.05 + 0.02 * X + 0.02 * NOISE


@pytest.mark.parametrize("repeats", [1, 3])
def test_an_unknowns_interval_ends_where_statsmodels_band_meets_its_y(repeats):
    peer, asked = sm.OLS(Y, sm.add_constant(X)).fit(), [-0.2, 0.4, 1.1, 2.0]
    found = Regression(X, Y).solve().unknowns(asked, repeats=repeats)
    assert [each.flag for each in found] == ["below the standards", "", "", "above the standards"]
    for y, each in zip(asked, found, strict=True):
        at = peer.get_prediction(sm.add_constant([each.low, each.x, each.high]))
        margin = stats.t.ppf(0.975, 4) * np.sqrt(at.se_mean**2 + peer.scale / repeats)
        assert at.predicted_mean + margin * [1, 0, -1] == approx(y)


def test_a_samples_own_error_bar_and_a_counts_own_noise_are_used():
    sigma = 0.01 + X / 1000
    peer = sm.WLS(Y, sm.add_constant(X), sigma**-2).fit()
    (found,) = Regression(X, Y, sigma=sigma).solve().unknowns([0.9], sigma=[0.2])
    assert peer.get_prediction([[1, found.low]], weights=0.2**-2).conf_int(obs=True)[0, 1] == approx(0.9)
    counts = np.array([9, 14, 13, 22, 50, 240])
    peer = sm.GLM(counts, sm.add_constant(X), sm.families.Poisson()).fit()
    found, none = Regression(X, counts, loss=core.Poisson()).solve().unknowns([60, 0])
    at = np.array([1, found.low])
    assert at @ peer.params + 1.959964 * np.sqrt(at @ peer.cov_params() @ at + 1 / 60) == approx(np.log(60))
    assert none.flag == "below the standards, and off the curve"


def test_another_branch_of_the_formula_is_no_answer():
    fit = Model(X, 2 * X / (10 + X) + 0.01 * NOISE, "V*x/(K + x)").solve()
    assert fit.inverse(2.5)[0].x < 0
    (found,) = fit.unknowns([2.5])
    assert np.isnan(found.x)
    assert found.flag == "above the standards, and off the curve"
    hill = Regression(X, X * (80 - X), core.Polynomial(2)).solve()
    assert hill.unknowns([700])[0].flag == "the curve has this y more than once"


def test_a_list_gives_what_each_y_gives_alone():
    fit, asked = Regression(X, np.sin(X / 15) + 0.05 * NOISE, core.Polynomial(3)).solve(), [0.5, 9, -0.3]
    for together, y in zip(fit.inverses(asked), asked, strict=True):
        assert [(e.x, e.low, e.high) for e in together] == [
            approx((e.x, e.low, e.high)) for e in fit.inverse(y)
        ]


@pytest.mark.parametrize("bad", [{"y": []}, {"y": [1, 2], "repeats": [1]}, {"y": [1], "repeats": 0}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(core.InputError, match=r"no y|repeats"):
        Regression(X, Y).solve().unknowns(**bad)


def test_a_pendulums_g_is_lmfits_when_g_is_fitted_itself():
    length = np.linspace(0.2, 1.2, 6)
    square = 4 * np.pi**2 / 9.81 * length + 0.05 * NOISE
    peer = lmfit.Model(lambda x, g, c: c + 4 * np.pi**2 / g * x).fit(square, x=length, g=9, c=0.01)
    ends = peer.conf_interval(sigmas=[0.95])["g"]
    g, twice = Regression(length, square).solve().derive_all({"g": "4*pi^2/slope", "twice": "g + 4*pi^2/b1"})
    assert (g.value, g.error) == approx((peer.params["g"].value, peer.params["g"].stderr), rel=1e-4)
    assert (g.low, g.high) == approx((ends[0][1], ends[2][1]), rel=1e-4)
    assert twice[2:] == approx([2 * each for each in g[2:]])
