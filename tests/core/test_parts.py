"""What is written once against a problem's parts, on a basis and on a formula alike."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

import core
from core.validation import Holdout

X = np.linspace(0.2, 3, 25)
Y = 2 * np.exp(-0.8 * X) + np.random.default_rng(0).normal(0, 0.03, 25)
MAKERS = {
    "basis": lambda x, y: core.Regression(x, y, core.Polynomial(2)),
    "formula": lambda x, y: core.Model(x, y, "a*exp(b*x)"),
}


@pytest.fixture(params=MAKERS)
def problem(request):
    return MAKERS[request.param](X, Y)


def test_the_jacobian_matches_differences_for_a_stack_of_weights(problem):
    stack, model = np.random.default_rng(1).normal(size=(3, problem.size)), problem.model
    nudges = 1e-6 * np.eye(problem.size)
    slopes = [(model.predict(stack + h, X) - model.predict(stack - h, X)) / 2e-6 for h in nudges]
    assert model.jacobian(stack, X) == approx(np.stack(slopes, axis=-1), rel=1e-6, abs=1e-8)


def test_the_loss_is_the_mean_of_the_rows_losses(problem):
    w = problem.minimum + 0.1
    assert problem.loss(w) == approx(problem.row_loss.value(problem.predict(w, X), Y).mean())
    assert problem.squared_error(w) == approx(2 * len(Y) * problem.loss(w))


def test_held_out_errors_are_those_of_the_predictions(problem):
    path = problem.minimum + np.outer([0, 0.1, 0.5], np.ones(problem.size))
    direct = np.sqrt(((problem.predict(path, X + 1) - Y) ** 2).mean(axis=1))
    assert Holdout(problem, X + 1, Y).rmse(problem, path) == approx(direct)


def test_a_formulas_fit_agrees_with_scipy():
    fit = MAKERS["formula"](X, Y).solve()
    best, covariance = curve_fit(lambda x, a, b: a * np.exp(b * x), X, Y, [1, -1])
    assert fit.coefficients == approx(best, rel=1e-6)
    assert fit.standard_errors == approx(np.sqrt(np.diag(covariance)), rel=1e-4)


def test_a_landscape_has_no_model_and_says_so():
    landscape = core.Landscape("x^2 + y^2")
    assert landscape.model is None and landscape.geometry.curvature is None
    with pytest.raises(core.InputError, match="no points"):
        landscape.solve()
