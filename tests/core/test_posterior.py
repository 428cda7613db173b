"""Ridge as a prior, its picture on the loss surface, and stopping early."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import BayesianRidge

import core
from core import Regression
from core.budget import Budget
from core.inference.posterior import ridge_by_evidence
from core.penalty_picture import best_weights_by_strength, touching_contours
from core.surface import weight_plane
from core.validation import Holdout, best_step, stopped_early

RAW = {"standardize": False, "average": False}


def table(rows=25, inputs=4, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(rows, 1))
    return x, x @ rng.normal(size=inputs) + rng.normal(size=rows)


@pytest.mark.parametrize("seed", range(3))
def test_the_evidence_and_the_posterior_are_scikit_learns(seed):
    x, y = table(seed=seed)
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    peer = BayesianRidge(fit_intercept=False, tol=1e-13, max_iter=5000, **flat).fit(x, y)
    ridge = ridge_by_evidence(Regression(x, y, intercept=False, **RAW))
    assert ridge == approx(peer.lambda_ / peer.alpha_, rel=1e-5)
    posterior = Regression(x, y, intercept=False, ridge=ridge, **RAW).solve().posterior
    assert posterior.coefficients == approx(peer.coef_, rel=1e-5)
    assert posterior.covariance == approx(peer.sigma_, rel=1e-4)
    point = posterior.margins(x[:3])[1] / stats.t.ppf(0.975, len(y))
    assert point == approx(peer.predict(x[:3], return_std=True)[1], rel=1e-5)


@pytest.mark.parametrize("absolute", [False, True])
def test_with_an_intercept_bars_and_scaling_it_follows_the_derivation(absolute):
    x, y = table(12)
    sigma = np.linspace(0.5, 2, 12)
    problem = Regression(x, y + 50, sigma=sigma, absolute=absolute, ridge=0.3)
    columns = problem.model.matrix(x) / sigma[:, None]

    def derived(ridge):
        strength = ridge * np.sum(sigma**-2)
        precision = columns.T @ columns + strength * np.diag([0, 1, 1, 1, 1])
        w = np.linalg.solve(precision, columns.T @ ((y + 50) / sigma))
        total = np.sum((columns @ w - (y + 50) / sigma) ** 2) + strength * w[1:] @ w[1:]
        cost = (total if absolute else 11 * np.log(total)) + np.linalg.slogdet(precision)[1]
        return w, np.linalg.inv(precision) * (1 if absolute else total / 11), cost - 4 * np.log(strength)

    w, covariance, _ = derived(0.3)
    assert problem.minimum == approx(w)
    at, critical = problem.model.matrix(x[:2]), stats.t.ppf(0.975, np.inf if absolute else 11)
    margins = problem.solve().posterior.margins(x[:2])[0]
    assert margins == approx(critical * np.sqrt(np.diag(at @ covariance @ at.T)))
    best = ridge_by_evidence(problem)
    assert derived(best)[2] < min(derived(best * 1.001)[2], derived(best / 1.001)[2])


def test_counts_out_of_totals_get_laplaces_approximation():
    x, totals = np.arange(6.0), np.array([10, 20, 30, 10, 20, 30])
    problem = Regression(x, [1, 4, 12, 6, 15, 28], totals=totals, loss=core.Logistic(), ridge=2.0, **RAW)
    posterior = problem.solve().posterior
    assert posterior.covariance == approx(np.linalg.inv(problem.hessian(problem.minimum)))
    assert posterior.is_approximate("bands")


def test_only_ridge_under_a_smooth_likelihood_has_a_posterior():
    x, y = table()
    for settings in ({}, {"lasso": 0.1, "ridge": 0.1}, {"ridge": 0.1, "loss": core.Huber()}):
        assert Regression(x, y, **settings).solve().posterior is None
    fit = Regression(x, y, ridge=0.1).solve()
    assert np.isnan([fit.standard_errors[0], fit.posterior.aic, fit.posterior.p_values[0]]).all()
    assert repr(fit.posterior).startswith("Posterior of a fit to 25 points")


def test_drawn_curves_fall_in_the_band_even_with_more_weights_than_points():
    x, at = np.linspace(0, 1, 5), [0.1, 0.6]
    posterior = Regression(x, np.sin(6 * x), core.Gaussian(9), ridge=0.01).solve().posterior
    low, high = posterior.bands(at)[0]
    curves = posterior.draws(at, 20_000)
    assert ((low < curves) & (curves < high)).mean(axis=0) == approx([0.95, 0.95], abs=0.006)


def test_the_evidence_may_have_no_peak():
    x = np.arange(-3.0, 4)
    assert ridge_by_evidence(Regression(x, 2 * x + 1)) == 0
    assert ridge_by_evidence(Regression(x, x**2)) == np.inf
    with pytest.raises(core.InputError, match="too few"):
        ridge_by_evidence(Regression([0, 1], [1, 2]))


@pytest.mark.parametrize(("kind", "norm"), [("ridge", 2), ("lasso", 1)])
def test_the_circle_or_diamond_touches_the_datas_contour_at_the_minimum(kind, norm):
    x, y = table(inputs=2, seed=1)
    problem = Regression(x, y, intercept=False, **RAW, **{kind: 8.0})
    best, window = problem.minimum, np.array([[-2.0, 2], [-2, 2]])
    data, shape = touching_contours(problem, weight_plane(problem), window)
    size = np.linalg.norm(best, norm)
    assert np.linalg.norm(shape, norm, axis=1) == approx(size, rel=1e-3)
    assert np.abs(shape).max(axis=0) == approx([size, size], rel=0.01)
    assert ((data @ x.T - y) ** 2).sum(axis=1) == approx(np.sum((x @ best - y) ** 2), rel=1e-3)
    assert np.linalg.norm(data, norm, axis=1).min() == approx(size, rel=0.02)
    _, path = best_weights_by_strength(problem, kind, Budget())
    assert path[0] == approx(np.linalg.lstsq(x, y)[0])
    assert path[-1] == approx([0, 0], abs=0.02)


def test_a_run_stopped_early_is_the_beginning_of_the_same_run():
    x, y = table(40, 15, seed=1)
    y = y + 2 * np.random.default_rng(0).normal(size=40)
    problem = Regression(x[:18], y[:18])
    run = core.descend(problem, steps=400, schedule="cosine")
    tested = Holdout(problem, x[18:], y[18:]).loss(problem, run.path)
    stopped = stopped_early(run, tested)
    misses = ((problem.predict(run.path, x[18:]) - y[18:]) ** 2).sum(axis=1)
    assert 0 < stopped.steps == misses.argmin() < run.steps
    assert np.array_equal(stopped.path, run.path[: stopped.steps + 1])
    assert best_step(np.array([3.0, 2.0, 1.0])) is None
    assert best_step(np.array([3.0, 2.0, np.nan])) == 1
