"""Absolute, Huber and logistic fits against linear programming, SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import least_squares, linprog
from sklearn.linear_model import LogisticRegression

import core
from core import Absolute, Huber, InputError, Logistic, Regression
from tests.arrays import assert_within


def scatter(rows, inputs=2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    return x, 1 + x @ rng.normal(size=inputs) + rng.standard_t(2, rows)


def least_absolute(matrix, y):
    """By the dual linear programme."""
    return -linprog(-y, A_eq=matrix.T, b_eq=np.zeros(matrix.shape[1]), bounds=(-1, 1)).fun


@pytest.mark.parametrize("seed", range(24))
def test_absolute_error_matches_linear_programming(seed):
    rows = [4, 9, 40, 6000][seed % 4]
    x, y = scatter(rows, 1 + seed % 5, seed)
    if seed % 3 == 0:  # Whole numbers put many rows on one vertex.
        x, y = x.round(), y.round()
    lasso = 0.7 * (seed % 2)
    problem = Regression(x, y, standardize=False, average=False, lasso=lasso, loss=Absolute())
    matrix = np.vstack([np.column_stack([np.ones(rows), x]), lasso * np.eye(problem.size)[1:]])
    best = least_absolute(matrix, np.pad(y, (0, x.shape[1])))
    assert problem.loss(problem.solve().coefficients) == pytest.approx(best, rel=1e-10, abs=1e-10)


def test_absolute_error_passes_through_as_many_points_as_it_has_weights():
    x, y = scatter(50_000, 3)
    fit = Regression(x, y, loss=Absolute()).solve()
    held = np.abs(fit.residuals) < 1e-13
    matrix = sm.add_constant(x)
    assert held.sum() == 4
    assert np.abs(np.linalg.solve(matrix[held].T, np.sign(fit.residuals[~held]) @ matrix[~held])).max() <= 1


@pytest.mark.parametrize("outlier", [50, 1e6, 1e15])
@pytest.mark.parametrize("rows", [9, 50_000])
def test_an_outlier_of_any_size_leaves_an_exact_line_alone(outlier, rows):
    x = np.arange(rows, dtype=float)
    y = 2 * x + 1 + outlier * (x == 3)
    assert_within(Regression(x, y, loss=Absolute()).solve().predict(x), 2 * x + 1, 1e-6 * rows)
    # Under Huber's loss the outlier pulls by the threshold, and the other rows answer as in least squares.
    huber, others = Regression(x, y, loss=Huber()), np.column_stack([x**0, x])[x != 3]
    pulled = [1, 2] + min(huber.row_loss.delta, outlier) * np.linalg.solve(others.T @ others, [1, 3])
    assert_within(huber.solve().predict(x), pulled[0] + pulled[1] * x, 1e-6 * rows)
    assert 0.01 < huber.row_loss.delta / np.std(2 * x) < 0.05


@pytest.mark.parametrize("rows", [30, 500, 50_000])
def test_automatic_huber_matches_rlm(rows):
    x, y = scatter(rows)
    problem, theirs = (
        Regression(x, y, loss=Huber()),
        sm.RLM(y, sm.add_constant(x)).fit(tol=1e-12, conv="coefs"),
    )
    assert problem.solve().coefficients == pytest.approx(theirs.params, rel=1e-7)
    assert problem.solve().standard_errors == pytest.approx(theirs.bse, rel=1e-6)
    assert problem.row_loss.delta == pytest.approx(1.345 * theirs.scale, rel=1e-7)


@pytest.mark.parametrize("delta", [0.05, 1, 1000])
def test_huber_measures_each_residual_in_its_own_error_bars(delta):
    x, y = scatter(80)
    sigma, matrix = np.random.default_rng(1).uniform(0.2, 3, 80), sm.add_constant(x)
    typical = np.mean(sigma**-2) ** -0.5
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
    theirs = least_squares(
        lambda w: (matrix @ w - y) / sigma, np.zeros(3), loss="huber", f_scale=delta / typical, **tight
    )
    assert Regression(x, y, sigma=sigma, loss=Huber(delta)).solve().coefficients == pytest.approx(
        theirs.x, abs=1e-6
    )


def test_a_tiny_threshold_gives_absolute_error():
    x, y = scatter(200, 4)
    tiny, absolute = (Regression(x, y, loss=loss).solve().coefficients for loss in (Huber(1e-9), Absolute()))
    assert tiny == pytest.approx(absolute, abs=1e-7)


@pytest.mark.parametrize("loss", [Absolute(), Huber(), Logistic()], ids=str)
def test_repeated_columns_and_far_origins_change_no_prediction(loss):
    x, y = scatter(101, 1)
    x, y = np.round(x * 64), (y > 1) * 1.0 if loss.gives_probability else np.round(y * 64)
    expected = Regression(x, y, core.Polynomial(3), loss=loss).solve().predict(x)
    far = Regression(x + 2e9, y + 1e9, core.Polynomial(3), loss=loss).solve().predict(x + 2e9)
    assert far - (0 if loss.gives_probability else 1e9) == pytest.approx(expected, abs=1e-5)
    twice = np.column_stack([x, 2 * x, x**2, x**3, 0 * x + 7])
    fit = Regression(twice, y, loss=loss).solve()
    assert fit.predict(twice) == pytest.approx(expected, abs=1e-6)
    assert fit.coefficients[1] == pytest.approx(2 * fit.coefficients[2])


@pytest.mark.parametrize("rows", [40, 50_000])
@pytest.mark.parametrize("classes", [(0, 1), (-1, 1), (3, 7.5)])
def test_logistic_matches_logit(rows, classes):
    x, y = scatter(rows)
    theirs = sm.Logit(y > 1, sm.add_constant(x)).fit(disp=0, tol=1e-13)
    fit = Regression(x, np.where(y > 1, classes[1], classes[0]), loss=Logistic()).solve()
    assert fit.coefficients == pytest.approx(theirs.params, rel=1e-10)
    assert fit.standard_errors == pytest.approx(theirs.bse, rel=1e-8)


def test_logistic_takes_text():
    x, names = [1, 2, 3, 4, 5], ["fail", "pass", "fail", "pass", "pass"]
    problem = Regression(x, names, loss=Logistic())
    assert problem.classes == ("fail", "pass")
    assert problem.minimum == pytest.approx(Regression(x, [0, 1, 0, 1, 1], loss=Logistic()).minimum)
    assert list(problem.targets(["pass", "fail"])) == [1, 0]


def test_ridge_on_classes_matches_scikit_learn():
    x, y = scatter(60)
    theirs = LogisticRegression(C=1 / 2.5, tol=1e-12).fit(x, y > 1)
    fit = Regression(x, y > 1, standardize=False, average=False, ridge=2.5, loss=Logistic()).solve()
    assert fit.coefficients == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-6)


@pytest.mark.parametrize("seed", range(60))
def test_there_is_no_minimum_exactly_when_linear_programming_separates_the_classes(seed):
    x, y = scatter([6, 12, 25][seed % 3], 1 + seed % 4, seed)
    x, y = x.round() if seed % 2 else x, y > np.median(y)
    signed = np.column_stack([np.ones(len(y)), x]) * np.where(y, 1, -1)[:, None]
    separable = linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-7
    problem = Regression(x, y, loss=Logistic())
    assert (problem.minimum is None) == separable
    assert problem.with_loss(ridge=1e-6).minimum is not None
    assert problem.with_loss(lasso=1e-6).minimum is not None


@pytest.mark.parametrize(("x", "floor"), [([1, 2, 3, 4], 0), ([1, 2, 2, 4], np.log(2) / 2)])
def test_separable_classes_have_no_fit_and_no_run_arrives(x, floor):
    problem = Regression(x, [0, 0, 1, 1], loss=Logistic())
    with pytest.raises(InputError, match="can be separated"):
        problem.solve()
    assert problem.floor == pytest.approx(floor, abs=1e-9)
    for optimizer in core.OPTIMIZERS.values():
        assert core.descend(problem, optimizer(), steps=60).outcome != "converged"


@pytest.mark.parametrize(
    ("y", "message"), [([0, 1, 2], "has 3"), ([1, 1, 1], "all of one"), (["a", "b", "c"], "has 3")]
)
def test_logistic_refuses_anything_but_two_classes(y, message):
    with pytest.raises(InputError, match=message):
        Regression([1, 2, 3], y, loss=Logistic())


@pytest.mark.parametrize("penalty", [{"ridge": 0.1}, {"lasso": 1e9}], ids=str)
def test_no_penalty_holds_the_offset_of_a_group_that_has_one_class(penalty):
    x, groups = [1, 2, 3, 4, 5], list("aaabb")
    pure, mixed = (
        Regression(x, [0, 1, 0, 1, last], groups=groups, loss=Logistic(), **penalty) for last in (1, 0)
    )
    assert "only one class" in pure.geometry.no_minimum_because
    assert mixed.minimum is not None


@pytest.mark.parametrize("seed", range(30))
def test_a_tie_in_absolute_error_is_mentioned_just_where_a_linear_program_finds_one(seed):
    rng = np.random.default_rng(seed)
    x, y = np.arange(10) % 4, rng.integers(0, 5, 10)
    fit = Regression(x, y, loss=Absolute()).solve()
    columns, least = np.column_stack([np.ones(10), x]), np.abs(fit.residuals).sum()
    rows = np.block([[columns, -np.eye(10)], [-columns, -np.eye(10)], [np.zeros(2), np.ones(10)]])
    reach = [
        linprog(way * np.eye(12)[at], rows, [*y, *-y, least + 1e-9], bounds=(None, None)).x[at]
        for at in (0, 1)
        for way in (1, -1)
    ]
    assert bool(fit.warnings) == (np.diff(np.reshape(reach, (2, 2))).max() > 1e-4)
