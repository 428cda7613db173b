"""Error bars and group offsets on a basis."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import core
from core import InputError, Regression


def measured(rows):
    rng = np.random.default_rng(0)
    x, sigma, codes = rng.uniform(0, 9, rows), rng.uniform(0.1, 2, rows), rng.integers(3, size=rows)
    y = 1 + 2 * x - 0.3 * x**2 + 4 * codes + sigma * rng.normal(size=rows)
    return x, y, sigma, np.array(["a", "b", "c"])[codes]


@pytest.mark.parametrize("rows", [40, 20_000])
@pytest.mark.parametrize("intercept", [True, False])
def test_they_match_weighted_least_squares(rows, intercept):
    x, y, sigma, groups = measured(rows)
    problem = Regression(x, y, core.Polynomial(2), intercept, sigma=sigma, groups=groups)
    columns = [x**0, x, x**2] if intercept else [x, x**2, groups == "a"]
    matrix = np.column_stack([*columns, groups == "b", groups == "c"])
    fit, theirs = problem.solve(), sm.WLS(y, matrix, sigma**-2).fit()
    assert fit.coefficients == pytest.approx(theirs.params, rel=1e-10)
    assert fit.standard_errors == pytest.approx(theirs.bse, rel=1e-9)
    assert fit.chi_squared == pytest.approx(theirs.ssr)
    assert fit.predict(x, groups=groups) == pytest.approx(theirs.fittedvalues)
    assert problem.coefficients(core.descend(problem, core.Newton()).path[-1]) == pytest.approx(theirs.params)
    known = problem.with_loss(absolute=True).solve().standard_errors
    assert known == pytest.approx(theirs.bse / theirs.scale**0.5)
    assert problem.labels[-1] == "[group = c]"


def test_error_bars_keep_the_digits(rational_fit):
    x = np.arange(1990.0, 2020)
    y, doubled = np.sin(x), np.arange(30) % 3 == 0
    copies = np.where(doubled, 4, 1)  # Half the error bar counts as four rows.
    exact = rational_fit(np.repeat(x, copies), np.repeat(y, copies), 5)
    found = Regression(x, y, core.Polynomial(5), sigma=np.where(doubled, 0.15, 0.3)).solve().coefficients
    assert max(abs(Fraction(value) / truth - 1) for value, truth in zip(found, exact, strict=True)) < 1e-14


@pytest.mark.parametrize("loss", [core.Squared(), core.Absolute(), core.Huber()], ids=str)
def test_equal_error_bars_change_nothing(loss):
    x, y, *_ = measured(31)
    plain, barred = (Regression(x, y, ridge=0.1, sigma=sigma, loss=loss).minimum for sigma in (None, 1e-20))
    assert barred == pytest.approx(plain)


@pytest.mark.parametrize("loss", [core.Squared(), core.Absolute(), core.Huber()], ids=str)
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_penalised_fit_does_not_depend_on_which_group_comes_first_or_is_absent(loss, penalty):
    x, y, sigma, groups = measured(45)
    renamed = np.where(groups == "a", "z", groups)
    one, other = (
        Regression(x, y, sigma=sigma, groups=g, loss=loss, **{penalty: 0.1}) for g in (groups, renamed)
    )
    assert one.solve().fitted == pytest.approx(other.solve().fitted)
    kept = groups != "a"
    fewer = [each.with_data(each.data[kept]).solve().fitted for each in (one, other)]
    assert fewer[0] == pytest.approx(fewer[1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sigma": [1, 0, 1]}, "Row 2 of sigma is 0"),
        ({"sigma": [1, 1, -2]}, "Row 3 of sigma"),
        ({"sigma": [1, np.nan, 1]}, "missing"),
        ({"sigma": [1, 1]}, "needs 3 numbers"),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"groups": [1, np.nan, 2]}, "none missing"),
        ({"groups": ["a", None, "b"]}, "none missing"),
        ({"loss": "huber"}, "must be a value"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Regression([1, 2, 3], [1, 2, 4], **options)


def test_a_large_batch_for_a_stack_of_runs_takes_little_memory():
    problem = Regression(*measured(100_000)[:2])
    stack = np.random.default_rng(0).normal(size=(200, 2))
    tracemalloc.start()
    found = problem.gradient(stack, np.arange(100_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == pytest.approx(problem.gradient(stack))
    assert peak < 40e6
