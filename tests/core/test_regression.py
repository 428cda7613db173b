"""The loss, the exact fit and its statistics, against their definitions and against other libraries."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import ElasticNet, Lasso, Ridge
from statsmodels.regression.linear_model import OLS

from core import InputError, Linear, Polynomial, Regression, descend

both = [True, False]


@pytest.mark.parametrize("rows", [20, 9000])
@pytest.mark.parametrize("average", both)
@pytest.mark.parametrize("standardize", both)
@pytest.mark.parametrize("intercept", both)
def test_the_loss_follows_its_definition(cloud, differences, intercept, standardize, average, rows):
    x, y = cloud(2, rows)
    problem = Regression(x, y, Polynomial(2), intercept, standardize, average, ridge=0.3, lasso=0.2)
    w = np.random.default_rng(0).normal(size=problem.size)
    columns = np.column_stack([np.ones(rows)] * intercept + [v**k for v in x.T for k in (1, 2)])
    miss, slopes = columns @ problem.coefficients(w) - y, w[int(intercept) :]
    expected = miss @ miss / 2 / (rows if average else 1) + 0.15 * slopes @ slopes + 0.2 * abs(slopes).sum()
    assert problem.loss(w) == approx(expected, rel=1e-11)
    assert problem.floor == approx(problem.loss(problem.minimum), rel=1e-11)
    assert problem.excess(w) == approx(expected - problem.floor, rel=1e-9)
    assert problem.gradient(w) + problem.l1 * np.sign(w) == approx(differences(problem.loss, w), rel=1e-5)
    assert problem.hessian(w) == approx(differences(problem.gradient, w, 1e-2), rel=1e-6, abs=1e-6)
    assert problem.weights(problem.coefficients(w)) == approx(w)


@pytest.mark.parametrize("rows", [12, 90_000])
@pytest.mark.parametrize("average", both)
def test_batches_add_up_to_the_whole_gradient(cloud, average, rows):
    problem, w = Regression(*cloud(2, rows), average=average, ridge=2), np.array([1.0, -2, 3])
    parts = [problem.gradient(w, batch) for batch in np.split(np.arange(rows), 3)]
    assert sum(parts) / (3 if average else 1) == approx(problem.gradient(w))


def test_standardizing_comes_before_and_after_the_powers():
    years = np.arange(2000.0, 2020) ** 1.01
    columns = Regression(years, np.sin(years), Polynomial(3)).model.matrix(years)
    assert columns[:, 1:] == approx(stats.zscore(stats.zscore(years)[:, None] ** [1, 2, 3]))


def test_curvature_is_that_of_the_hessian(cloud):
    problem = Regression(*cloud(), standardize=False)
    low, *_, high = np.linalg.eigvalsh(problem.hessian(problem.minimum))
    found = problem.curvature
    assert (found.condition_number, found.max_stable_step) == approx((high / low, 2 / high))
    assert (found.best_step, found.elongation) == approx((2 / (low + high), (high / low) ** 0.5))


@pytest.mark.parametrize("level", [0.95, 0.6])
@pytest.mark.parametrize("rows", [6, 6000])
@pytest.mark.parametrize("intercept", both)
def test_statistics_match_statsmodels(cloud, intercept, rows, level):
    (x, y), new = cloud(rows=rows), cloud(rows=5, seed=1)[0] * 2
    fit = Regression(x, y, intercept=intercept).solve()
    theirs = OLS(y, np.column_stack([np.ones(rows)] * intercept + [x])).fit()
    assert fit.coefficients == approx(theirs.params, rel=1e-9)
    assert fit.standard_errors == approx(theirs.bse, rel=1e-9)
    assert fit.intervals(level) == approx(theirs.conf_int(1 - level), rel=1e-8)
    assert (fit.sse, fit.r_squared) == approx((theirs.ssr, theirs.rsquared))
    assert fit.rmse == approx(np.mean(theirs.resid**2) ** 0.5)
    bands = theirs.get_prediction(np.column_stack([np.ones(5)] * intercept + [new]))
    for margin, for_a_point in zip(fit.margins(new, level), (False, True), strict=True):
        assert fit.predict(new) + margin == approx(bands.conf_int(for_a_point, 1 - level)[:, 1], rel=1e-8)


@pytest.mark.parametrize("rows", [40, 5])
@pytest.mark.parametrize("strength", [0.01, 0.4, 50])
@pytest.mark.parametrize("intercept", both)
def test_penalties_match_scikit_learn(cloud, intercept, strength, rows):
    x, y = cloud(6, rows)
    exact = {"fit_intercept": intercept, "tol": 1e-13, "max_iter": 10**6}
    pairs = [
        ({"ridge": strength, "average": False}, Ridge(strength, fit_intercept=intercept)),
        ({"lasso": strength}, Lasso(strength, **exact)),
        ({"lasso": strength / 2, "ridge": strength / 2}, ElasticNet(strength, **exact)),
    ]
    for settings, theirs in pairs:
        theirs.fit(x, y)
        fit = Regression(x, y, intercept=intercept, standardize=False, **settings).solve()
        assert fit.coefficients == approx([theirs.intercept_] * intercept + list(theirs.coef_), abs=1e-7)
        assert list(fit.coefficients[-6:] == 0) == list(theirs.coef_ == 0)
        assert np.isnan(fit.standard_errors).all() and "penalty" in fit.no_errors_because


def test_a_standardized_penalty_ignores_the_units_of_x(cloud):
    x, y = cloud()
    other = x * [1e-9, 1, 1e6] + [0, 2020, 1e9]
    fitted = [Regression(v, y, ridge=0.1, lasso=0.1).solve().predict(v) for v in (x, other)]
    assert fitted[0] == approx(fitted[1])


def test_predictions_keep_the_shape_of_x_and_mark_extrapolation(prices, cloud):
    line, plane = Regression(*prices).solve(), Regression(*cloud(2)).solve()
    assert [np.shape(line.predict(x)) for x in (1, [1, 2], [[1], [2]], [])] == [(), (2,), (2,), (0,)]
    assert [np.shape(plane.predict(x)) for x in ([1, 2], [[1, 2]])] == [(), (1,)]
    assert list(line.extrapolates([-0.1, 0, 5, 6])) == [True, False, False, True]


def test_a_problem_does_not_change_with_the_callers_arrays(prices):
    x, y = prices
    problem = Regression(x, y)
    x[:], y[:] = 1, 2
    assert problem.solve().coefficients == approx([-10 / 21, 709 / 35])


def test_reading_the_rows_reports_progress(cloud):
    shares = []
    Regression(*cloud(rows=3 * 4096), progress=shares.append)
    assert shares == approx([1 / 3, 2 / 3, 1])


def test_pandas_tables_and_their_column_names_are_accepted(cloud):
    x, y = cloud(2)
    frame = pd.DataFrame(x, columns=["a", "b"])
    problem = Regression(frame, pd.DataFrame(y), names=frame.columns)
    assert problem.labels == ("intercept", "a", "b")
    assert problem.minimum == approx(Regression(x, y).minimum)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Regression([], []), "no points"),
        (lambda: Regression([1, 2], [1]), "x has 2 rows but y has 1"),
        (lambda: Regression([1, 2, np.nan, 3], [2, 4, 5, 6]), "Row 3 of x is missing"),
        (lambda: Regression([1, None], [1, 2]), "Row 2 of x is missing"),
        (lambda: Regression(np.ma.array([1, 2], mask=[0, 1]), [1, 2]), "Row 2 of x is missing"),
        (lambda: Regression([1, 2], [np.inf, 2]), "Row 1 of y"),
        (lambda: Regression([1, 1e200], [1, 2]), "larger than"),
        (lambda: Regression(["a", "b"], [1, 2]), "only numbers"),
        (lambda: Regression([1j, 2], [1, 2]), "only numbers"),
        (lambda: Regression([[1, 2], [3]], [1, 2]), "equal length"),
        (lambda: Regression([1, 2], [[1, 2], [3, 4]]), "list of numbers"),
        (lambda: Regression([1, 2], [1, 2], Linear), "must be a value"),
        (lambda: Regression([1, 2], [1, 2], ridge=-1), "Ridge must be"),
        (lambda: Regression([1, 2], [1, 2], lasso=np.nan), "Lasso must be"),
        (lambda: Regression([1, 2], [1, 2], names=["a", "b"]), "2 names"),
        (lambda: Regression([1, 2], [1, 2], Polynomial(0), intercept=False), "no weights"),
        (lambda: Regression(np.eye(64), np.ones(64)), "65 weights; the limit is 64"),
        (lambda: Regression([1e-90, 2e-90], [1, 2], Polynomial(9), ridge=1).solve(), "In these units"),
        (lambda: descend(Regression([1e60, 2e60], [1, 2], Polynomial(3), standardize=False)), "Standardize"),
        (lambda: Regression([1, 2], [1, 2]).coefficients([1, 2, 3]), "2 weights"),
        (lambda: Regression([1, 2], [1, 2]).weights(["a", "b"]), "must be numbers"),
        (lambda: Regression([1, 2], [1, 2]).solve().predict([[1, 2]]), "1 x value"),
        (lambda: Regression([1, 2], [1, 2]).solve().intervals(95), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(("degree", "noise"), [(1, 1e-9), (5, 1.0), (8, 1e-3), (11, 1.0)])
def test_many_rows_keep_the_digits_of_a_few(rational_fit, degree, noise):
    x = 1990 + np.linspace(0, 9, 41)
    y = 3 * x + noise * np.sin(x)
    found = Regression(np.tile(x, 2000), np.tile(y, 2000), Polynomial(degree)).solve().coefficients
    assert found == pytest.approx([float(value) for value in rational_fit(x, y, degree)], rel=1e-13, abs=0)
