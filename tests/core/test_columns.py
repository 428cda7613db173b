"""Formulas in columns, and a formula's left side."""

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
