"""What holds for every loss in the registry, and for one that a user defines."""

from dataclasses import dataclass

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.stats import laplace_asymmetric

import core
from core.optimizers import Stepped


@dataclass(frozen=True)
class Pinball(core.Loss):
    """Without a key, it stays out of the registry."""

    def value(self, output, y):
        return self.slope(output, y) * (output - y)

    def slope(self, output, y):
        return np.where(output > y, 0.2, -0.8)

    def curvature(self, output, y):
        return np.zeros_like(output - y)


@dataclass(frozen=True)
class Poisson(core.Loss):
    def value(self, output, y):
        return np.exp(output) - y * output

    def slope(self, output, y):
        return np.exp(output) - y

    def curvature(self, output, y):
        return np.exp(output) + 0 * y


every_loss = pytest.mark.parametrize("loss", [kind() for kind in core.LOSSES.values()], ids=core.LOSSES)


def points_for(loss, rows=60, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 2)) + 1
    y = 1 + x @ [1.0, -2.0] + rng.standard_t(3, rows)
    if loss.gives_probability:
        return x, (y > 0) * 1.0
    return x, np.maximum(y + 2, 0).round() if loss.link else y


@every_loss
def test_slope_and_curvature_are_the_derivatives(loss):
    loss, h = loss.suited(1), 1e-6
    output, y = np.random.default_rng(0).normal(0, 2, (3, 40)), np.arange(40.0) % 2
    for function, derivative in (loss.value, loss.slope), (loss.slope, loss.curvature):
        change = (function(output + h, y) - function(output - h, y)) / (2 * h)
        assert derivative(output, y) == pytest.approx(change, abs=1e-7)
    assert loss.curvature(output, y).min() >= 0


@every_loss
def test_scripts_can_copy_it(loss, needs_of):
    for method in "value", "slope", "curvature":
        assert needs_of(getattr(type(loss), method)) <= {"numpy"}


@every_loss
@pytest.mark.parametrize("average", [True, False])
def test_gradient_hessian_and_batches_agree_with_the_loss(loss, average, differences):
    x, y = points_for(loss)
    options = {"sigma": 1 + np.arange(60) % 3, "groups": np.arange(60) % 2, "ridge": 0.3}
    problem = core.Regression(x, y, loss=loss, average=average, **options)
    stack = np.random.default_rng(1).normal(size=(3, problem.size))
    w = stack[0]
    assert problem.gradient(w) == pytest.approx(differences(problem.loss, w), abs=1e-6)
    assert problem.hessian(w) == pytest.approx(differences(problem.gradient, w), abs=1e-6)
    assert problem.loss(stack) == pytest.approx([problem.loss(each) for each in stack])
    thirds = [problem.gradient(stack, np.arange(at, 60, 3)) for at in range(3)]
    assert (np.mean if average else np.sum)(thirds, axis=0) == pytest.approx(problem.gradient(stack))


@every_loss
@pytest.mark.parametrize(
    "penalty", [{}, {"ridge": 0.1}, {"lasso": 0.1}, {"ridge": 0.1, "lasso": 0.02}], ids=str
)
def test_nothing_is_lower_than_the_minimum(loss, penalty):
    x, y = points_for(loss)
    problem = core.Regression(x, y, core.Polynomial(2), loss=loss, sigma=1 + np.arange(60) % 3, **penalty)
    assert problem.loss(problem.minimum) == pytest.approx(problem.floor, rel=1e-12)
    assert minimize(problem.loss, np.zeros(5), method="Powell").fun >= problem.floor * (1 - 1e-12)
    moves = np.random.default_rng(0).normal(size=(500, 5)) * np.geomspace(1e-6, 1, 500)[:, None]
    assert problem.loss(problem.minimum + moves).min() >= problem.floor * (1 - 1e-13)
    assert problem.solve().coefficients == pytest.approx(problem.coefficients(problem.minimum))


@every_loss
@pytest.mark.parametrize("optimizer", core.OPTIMIZERS.values(), ids=core.OPTIMIZERS)
def test_every_optimizer_gets_most_of_the_way_with_its_defaults(loss, optimizer):
    run = core.descend(core.Regression(*points_for(loss), loss=loss), optimizer(), steps=300)
    assert run.outcome != "diverged"
    assert run.excess[-20:].min() < 0.1 * run.excess[0]
    if run.outcome == "converged":
        assert run.path[-1] == pytest.approx(run.plan.problem.minimum, abs=1e-4)


@pytest.mark.parametrize("loss", [core.Absolute(), core.Huber()], ids=str)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_fit_and_the_run_do_not_depend_on_the_units_of_y(loss, unit):
    x, y = points_for(loss)
    plain, scaled = (core.Regression(x, y * factor, loss=loss) for factor in (1, unit))
    assert scaled.solve().coefficients / unit == pytest.approx(plain.solve().coefficients, rel=1e-8)
    assert core.descend(scaled, steps=15).path / unit == pytest.approx(core.descend(plain, steps=15).path)


@pytest.mark.parametrize("loss", [core.Huber(), core.Logistic()], ids=str)
@pytest.mark.parametrize("optimizer", [core.GradientDescent, core.Momentum, core.Newton, core.BFGS])
def test_descent_arrives_on_a_smooth_loss(loss, optimizer):
    run = core.descend(core.Regression(*points_for(loss), loss=loss), optimizer(), steps=3000)
    assert run.outcome == "converged"
    assert issubclass(optimizer, Stepped) or run.steps < 30


def test_a_fixed_step_hops_about_the_corner_and_a_shrinking_one_closes_in():
    problem = core.Regression(*points_for(core.Absolute(), 15), loss=core.Absolute())
    fixed, shrinking = (core.descend(problem, steps=3000, schedule=name) for name in ("constant", "cosine"))
    assert fixed.outcome != "converged"
    assert fixed.excess[-100:].mean() > 0.5 * fixed.excess[2000:2100].mean()
    assert shrinking.excess[-1] < fixed.excess[-100:].mean() / 100


def test_any_point_of_a_flat_bottom_counts_as_the_minimum():
    for loss in core.Absolute(), core.Huber(0.1):
        problem = core.Regression([0, 0, 0, 0], [1, 2, 5, 9], core.Polynomial(0), loss=loss)
        assert list(problem.geometry.arrived(np.array([[1.9], [2.5], [4.5], [5.1]]))) == [0, 1, 1, 0]
    assert "just as well" in problem.solve().no_errors_because


def test_a_users_cornered_loss_is_solved_exactly():
    x, y = points_for(Pinball(), 101)
    theirs = sm.QuantReg(y, sm.add_constant(x)).fit(0.8, p_tol=1e-10).params
    assert core.Regression(x, y, loss=Pinball()).solve().coefficients == pytest.approx(theirs, abs=1e-5)


def test_a_users_quantile_has_its_own_statistics_and_not_the_medians():
    x, y = points_for(Pinball(), 101)
    fit = core.Regression(x, y, loss=Pinball()).solve()
    theirs = sm.QuantReg(y, sm.add_constant(x)).fit(0.8, vcov="iid", p_tol=1e-10)
    assert fit.standard_errors == pytest.approx(theirs.bse, rel=1e-4)
    kappa = np.sqrt(0.8 / 0.2)
    best = minimize(lambda s: -laplace_asymmetric.logpdf(fit.residuals, kappa, scale=np.exp(s)).sum(), 0)
    assert fit.log_likelihood == pytest.approx(-best.fun)
    assert not fit.warnings
    # Four fifths of ten points lie below anything from 8 to 9. Of nine points, only 8 will do.
    level = (core.Regression([0] * n, range(1, n + 1), core.Polynomial(0), loss=Pinball()) for n in (10, 9))
    assert [bool(problem.solve().warnings) for problem in level] == [True, False]


def test_a_users_quantile_is_fitted_on_a_formula_too():
    x, y = points_for(Pinball(), 101)
    theirs = sm.QuantReg(y, sm.add_constant(x)).fit(0.8, p_tol=1e-10)
    fit = core.Model(x, y, "a + b*x1 + c*x2", loss=Pinball()).solve()
    assert fit.coefficients == pytest.approx(theirs.params, rel=1e-4)


def test_a_loss_that_is_flat_on_one_side_gives_no_errors_and_says_so():
    class Hinge(Pinball):
        def slope(self, output, y):
            return np.where(output > y, 0.0, -1.0)

    fit = core.Regression(*points_for(Pinball(), 101), loss=Hinge()).solve()
    assert fit.no_errors_because and np.isnan([*fit.standard_errors, fit.log_likelihood]).all()


def test_a_users_smooth_loss_is_solved_exactly_and_descends():
    x = np.linspace(0, 3, 50)
    y = np.random.default_rng(0).poisson(np.exp(1 + x))
    problem, theirs = core.Regression(x, y, loss=Poisson()), sm.Poisson(y, sm.add_constant(x)).fit(disp=0)
    assert problem.solve().coefficients == pytest.approx(theirs.params, rel=1e-9)
    assert problem.solve().standard_errors == pytest.approx(theirs.bse, rel=1e-6)
    assert core.descend(problem, steps=5000).outcome == "converged"


@every_loss
def test_a_sketch_of_many_rows_has_the_true_minimum(loss):
    problem = core.Regression(*points_for(loss, 20_000), loss=loss)
    w = problem.minimum + np.random.default_rng(0).normal(0, 0.5, (20, 3))
    assert problem.sketch.loss(problem.minimum) == pytest.approx(problem.floor)
    assert problem.sketch.loss(w) - problem.floor == pytest.approx(problem.excess(w), rel=0.35)
