"""Formulas in columns, a formula's left side, and the lack-of-fit test."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import core
from core.formula.columns import computed, left_formula

RNG = np.random.default_rng(0)
A, B = RNG.uniform(1, 5, (2, 9))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("(a - b)/max(a)", (A - B) / A.max()),
        ("max(a, b) - MIN(a*b)", np.maximum(A, B) - (A * B).min()),
        ("(a - mean(a))/sd(a)", stats.zscore(A, ddof=1)),
        (
            "2max(a - median(a), 0)/sum(abs(b - first(b)))",
            2 * np.maximum(A - np.median(A), 0) / abs(B - B[0]).sum(),
        ),
    ],
)
def test_summaries(text, wanted):
    assert computed(text, {"a": A, "b": B}, {}, 9)[0] == pytest.approx(wanted)


def test_bars_are_carried_as_the_derivatives_say():
    _, sigma = computed("a^2/b", {"a": A, "b": B}, {"a": 0.01 * A, "b": 0.03 * B}, 9)
    assert sigma == pytest.approx(A**2 / B * np.hypot(0.02, 0.03))


def test_blanks_and_undefined_values_stay_blank():
    a = np.array([np.nan, -1, 0, 1, 4])
    assert computed("ln(a)/max(a)", {"a": a}, {}, 5)[0] == pytest.approx(
        [np.nan, np.nan, np.nan, 0, np.log(4) / 4], nan_ok=True
    )
    assert np.isnan(computed("a > 0", {"a": a}, {}, 5)[0][0])


@pytest.mark.parametrize(
    "text",
    ["y = a*x", "f(x) = a*x", "f(x, a) = a*x", "gamma(x) = a*x", "if(x = 1, a, b)", "a*(x >= 1)", "=a*x"],
)
def test_a_mere_name_is_no_left_side(text):
    assert left_formula(text, {"x"}) == ""


def test_a_left_side_is_fitted_with_its_bars():
    x, y, sigma = A, np.exp(0.5 * A + 0.05 * B), 0.1 * B
    fit = core.Model(x, y, "ln(y) = a + b*x", sigma=sigma).solve()
    peer = sm.WLS(np.log(y), sm.add_constant(x), (y / sigma) ** 2).fit()
    assert fit.coefficients == pytest.approx(peer.params) and fit.standard_errors == pytest.approx(peer.bse)
    assert core.Model(x, np.sqrt(4 * x), "T^2 = k*x").solve()["k"].value == pytest.approx(4)


@pytest.mark.parametrize(
    ("formula", "words"),
    [("y - c = a*x", "on the right"), ("logit(y) = a*x", "known functions"), ("ln(-y) = a*x", "row 1")],
)
def test_a_left_side_that_cannot_be_computed_is_refused(formula, words):
    with pytest.raises(core.InputError, match=words):
        core.Model(A, B, formula)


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
    for problem in (core.Regression(x, y, **more), core.Model(x, y, "a + b*x", **more)):
        found = problem.solve().lack_of_fit
        assert (found.f_value, found.p_value) == pytest.approx((f, p))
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
    fit = core.Regression(x, y).solve()
    assert words in fit.why_not("lack_of_fit") and np.isnan(fit.lack_of_fit.p_value)
