"""Errors in x against odrpack and derivations, and errors by rule against statsmodels."""

import json
from dataclasses import replace

import numpy as np
import odrpack
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize

import core
from core.inference.candidate import Candidate
from core.inference.cross_validation import cross_validate
from core.inference.nesting import nested_test
from core.numerics.nearest import nearest_points
from core.solvers.orthogonal import ROUGH
from core.validation import Holdout

CURVES = {
    "line": (core.Linear(), lambda x, b: b[0] + b[1] * x, [1, 2]),
    "cubic": (core.Polynomial(3), lambda x, b: np.polyval(b[::-1], x), [1, 2, -0.3, 0.03]),
    "terms": (core.Terms("ln(x), x"), lambda x, b: b[0] + b[1] * np.log(x) + b[2] * x, [1, 4, 0.5]),
    "decay": ("A*exp(-x/tau) + C", lambda x, b: b[0] * np.exp(-x / b[2]) + b[1], [20, 2, 3]),
    "peak": ("A*exp(-((x - m)/s)^2)", lambda x, b: b[0] * np.exp(-(((x - b[1]) / b[2]) ** 2)), [9, 5, 2]),
}


def measured(name, seed, count=25):
    (_, curve, truth), rng = CURVES[name], np.random.default_rng(seed)
    x, dx, dy = np.linspace(1, 9, count), rng.uniform(0.05, 0.2, count), rng.uniform(0.1, 0.4, count)
    return rng.normal(x, dx), rng.normal(curve(x, truth), dy), dx, dy


def problem_of(name, x, y, **known):
    model = CURVES[name][0]
    return (core.Model if isinstance(model, str) else core.Regression)(x, y, model, **known)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CURVES)
def test_values_and_errors_are_odrpacks(name, seed):
    (x, y, dx, dy), (_, curve, truth) = measured(name, seed), CURVES[name]
    fit = problem_of(name, x, y, sigma=dy, x_sigma=dx).solve()
    close = {"sstol": 1e-15, "partol": 1e-15, "maxit": 500, "diff_scheme": "central"}
    peer = odrpack.odr_fit(curve, x, y, np.array(truth, float), weight_x=dx**-2, weight_y=dy**-2, **close)
    np.testing.assert_allclose((fit.coefficients - peer.beta) / peer.sd_beta, 0, atol=1e-4)
    np.testing.assert_allclose(fit.standard_errors, peer.sd_beta, rtol=1e-4)
    np.testing.assert_allclose(fit.true_x[:, 0], peer.xplusd, atol=1e-4)
    assert fit.chi_squared == pytest.approx(peer.sum_square, rel=1e-8)
    assert fit.leverage.sum() == pytest.approx(fit.rank)
    known = problem_of(name, x, y, sigma=dy, x_sigma=dx, absolute=True).solve()
    np.testing.assert_allclose(known.standard_errors**2, peer.cov_beta.diagonal(), rtol=2e-4)


def test_the_reference_table(reference):
    x, y, dx, dy = np.loadtxt(reference / "lab/errors-in-x.csv", delimiter=",", skiprows=1).T
    cases = json.loads((reference / "lab/index.json").read_text())
    right = next(case for case in cases if case["file"] == "errors-in-x.csv")["right"]
    fit = core.Regression(x, y, sigma=dy, x_sigma=dx).solve()
    for at, name in enumerate(["intercept", "slope"]):
        assert fit.coefficients[at] == pytest.approx(right[name]["value"], rel=1e-3)
        assert fit.standard_errors[at] == pytest.approx(right[name]["se"], rel=1e-3)


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (2e4, 1), (1.7e9, 1e4), (0, 1e-12)])
def test_equal_bars_give_demings_line_in_any_units(shift, scale):
    x, y, _, _ = measured("line", 0)
    (xx, xy), (_, yy), ratio = *np.cov(x, y), (0.3 / 0.2) ** 2
    slope = (yy - ratio * xx + np.sqrt((yy - ratio * xx) ** 2 + 4 * ratio * xy**2)) / (2 * xy)
    fit = core.Regression(shift + scale * x, y, sigma=0.3, x_sigma=0.2 * scale).solve()
    assert fit.coefficients[1] * scale == pytest.approx(slope, rel=1e-7)
    assert not fit.no_errors_because


def test_errors_in_x_alone_fit_x_to_y():
    x, y, dx, _ = measured("line", 1)
    line, turned = core.Regression(x, y, x_sigma=dx).solve(), core.Regression(y, x, sigma=dx).solve()
    np.testing.assert_allclose(line.derive("1/slope")[-4:], turned.derive("slope")[-4:], rtol=1e-5)
    y = 20 * np.exp(-np.linspace(1, 9, len(x)) / 2)
    decay = core.Model(x, y, "A*exp(-x/tau)", x_sigma=dx).solve()
    turned = core.Model(y, x, "tau*ln(A/x)", sigma=dx).solve()
    np.testing.assert_allclose(decay["tau"][-4:], turned["tau"][-4:], rtol=1e-5)


def test_an_exact_x_changes_nothing_and_bounds_and_groups_hold():
    x, y, dx, dy = measured("decay", 0)
    exact, plain = (problem_of("decay", x, y, sigma=dy, x_sigma=bars).solve() for bars in (0, None))
    np.testing.assert_allclose(exact.intervals(), plain.intervals(), rtol=1e-6)
    held = problem_of("decay", x, y, sigma=dy, x_sigma=dx, bounds={"tau": (0, 2)}).solve()
    fixed = problem_of("decay", x, y, sigma=dy, x_sigma=dx, fixed={"tau": 2}).solve()
    np.testing.assert_allclose(held.coefficients, fixed.coefficients, rtol=1e-7)
    assert "tau" in held.no_errors_because
    odd = np.arange(len(x)) % 2
    both = problem_of("decay", x, y, sigma=dy, x_sigma=dx, groups=odd, shared=[]).solve()
    one = problem_of("decay", x[::2], y[::2], sigma=dy[::2], x_sigma=dx[::2]).solve()
    assert both["tau[0]"].value == pytest.approx(one["tau"].value, rel=1e-6)


@pytest.mark.parametrize("name", ["line", "decay"])
def test_descent_is_on_the_orthogonal_loss(name):
    x, y, dx, dy = measured(name, 0)
    problem = problem_of(name, x, y, sigma=dy, x_sigma=dx, standardize=True)
    fit, w = problem.solve(), problem.minimum * 1.05
    assert problem.floor == pytest.approx(fit.chi_squared / 2 / len(x))
    steps = 1e-5 * np.eye(len(w))
    slopes = (problem.loss(w + steps) - problem.loss(w - steps)) / 2e-5
    np.testing.assert_allclose(problem.gradient(w), slopes, rtol=1e-5)
    bends = (problem.gradient(w + steps) - problem.gradient(w - steps)) / 2e-5
    np.testing.assert_allclose(problem.hessian(w), bends, rtol=1e-3, atol=1e-3)
    run = core.descend(problem, core.BFGS())
    assert run.outcome == core.Outcome.CONVERGED
    np.testing.assert_allclose(problem.coefficients(run.path[-1]), fit.coefficients, rtol=1e-4)
    assert Holdout(problem, x, y, dy, x_sigma=dx).loss(problem, w) == pytest.approx(problem.loss(w))
    assert 0.2 < cross_validate(problem, folds=3).error < 1


@pytest.mark.parametrize(
    ("known", "cause"),
    [
        ({"x_sigma": -1, "sigma": 1}, "Row 1 of x_sigma"),
        ({"x_sigma": 0}, "above 0"),
        ({"x_sigma": [1, 2]}, "x_sigma needs 5"),
        ({"x_sigma": 1, "ridge": 1}, "no penalty"),
        ({"x_sigma": 1, "loss": core.Huber()}, "squared error"),
        ({"x_sigma": 1, "basis": core.Polynomial(0)}, "through every y"),
        ({"sigma": core.ErrorRule("1/x")}, "x = 0"),
    ],
)
def test_refusals_name_the_cause(known, cause):
    with pytest.raises(core.InputError, match=cause):
        core.Regression(range(5), [1, 3, 4, 8, 9], **known).solve()


@pytest.mark.parametrize(("kind", "family"), [("1/y", "Poisson"), ("sqrt", "Poisson"), ("1/y^2", "Gamma")])
@pytest.mark.filterwarnings("ignore:The Identity link")
def test_rules_in_y_use_the_curve_as_a_generalized_linear_model_does(kind, family):
    x = np.linspace(1, 9, 20)
    y, links = np.random.default_rng(0).poisson(5 + 6 * x), sm.families.links
    for problem, link in (
        (core.Regression(x, y, sigma=core.ErrorRule(kind)), links.Identity()),
        (core.Model(x, y, "exp(a + b*x)", sigma=core.ErrorRule(kind)), links.Log()),
    ):
        peer = sm.GLM(y, sm.add_constant(x), getattr(sm.families, family)(link)).fit(scale="X2", tol=1e-14)
        np.testing.assert_allclose(problem.solve().coefficients, peer.params, rtol=1e-6)
        np.testing.assert_allclose(problem.solve().standard_errors, peer.bse, rtol=1e-5)
        np.testing.assert_allclose(problem.gradient(problem.minimum), 0, atol=1e-6)


def test_weights_from_the_curve_keep_the_total_count_that_measured_weights_lose():
    x = np.linspace(0, 10, 200)
    y = np.random.default_rng(0).poisson(30 * np.exp(-x / 3))
    fit = core.Model(x, y, "A*exp(-x/tau)", sigma=core.ErrorRule("sqrt")).solve()
    assert fit.fitted.sum() == pytest.approx(y.sum(), rel=1e-7)
    assert core.Model(x, y, "A*exp(-x/tau)", sigma=np.sqrt(y.clip(1))).solve().fitted.sum() < 0.93 * y.sum()


def test_other_rules_are_the_bars_that_they_say():
    x, y, dx, _ = measured("line", 0)
    for rule, bars in (("constant", 0.4), 0.4), (("1/x",), x**0.5), (("1/x^2",), x):
        ruled, given = (
            core.Regression(x, y, sigma=each, absolute=True).solve() for each in (core.ErrorRule(*rule), bars)
        )
        np.testing.assert_allclose(ruled.covariance, given.covariance)
    fit = core.Regression(x, y, sigma=core.ErrorRule("percent", 5), x_sigma=dx).solve()
    np.testing.assert_allclose(fit.data.sigma, 0.05 * fit.fitted, rtol=1e-7)


def test_an_f_test_holds_both_fits_to_the_larger_ones_weights():
    x, y, _, _ = measured("cubic", 0)
    line, cubic = (core.Regression(x, y, core.Polynomial(n), sigma=core.ErrorRule("1/y^2")) for n in (1, 3))
    few, many = core.Regression(x, y, sigma=cubic.data.sigma).solve(), cubic.solve()
    expected = (few.sse / many.sse - 1) * many.freedom / 2
    assert nested_test(Candidate.of(line), Candidate.of(cubic)).value == pytest.approx(expected)


def test_the_nearest_point_may_be_on_the_other_flank_of_a_wave():
    rng, true = np.random.default_rng(0), np.linspace(0, 30, 60)
    x, y = rng.normal(true, 0.4), rng.normal(5 * np.sin(true), 0.05)
    fit = core.Model(x, y, "A*sin(w*x + p)", sigma=0.05, x_sigma=0.4).solve()
    u = np.linspace(-5, 5, 20_001)
    costs = ((y[:, None] - fit.predict((x[:, None] + 0.4 * u).ravel()).reshape(60, -1)) / 0.05) ** 2 + u**2
    np.testing.assert_allclose(fit.nearest.distances**2, costs.min(axis=1), atol=1e-3)


@pytest.mark.parametrize(
    "curve",
    [lambda x: 5 * x / (0.1 + x), lambda x: 5 * np.abs(x - 1), lambda x: 9 * np.exp(-((4 * x - 4) ** 2))],
)
def test_nearest_points_beside_a_pole_a_corner_and_a_peak(curve):
    rng = np.random.default_rng(0)
    true = rng.uniform(0.1, 2, 100)
    x, y = np.abs(rng.normal(true, 0.3)), rng.normal(curve(true), 0.2)

    def miss(rows, u):
        return (y[rows] - curve(x[rows] + 0.3 * u)) / 0.2

    u = np.linspace(-5, 5, 40_001)[:, None]
    least = (miss(slice(None), u) ** 2 + u**2).min(axis=0)
    place, distance, _ = nearest_points(miss, np.zeros(100))
    np.testing.assert_allclose(distance**2, miss(slice(None), place) ** 2 + place**2, atol=1e-5)
    # Across a corner, the other arm may be nearer than the one that Newton's method settles on.
    assert np.isclose(distance**2, least, atol=2e-3).mean() > 0.9


@pytest.mark.parametrize("basis", [core.Polynomial(3), core.Legendre(12)])
def test_the_rough_distances_of_a_drag_are_near_the_exact_ones(basis):
    rng, true = np.random.default_rng(0), np.linspace(0, 6, 200)
    x, y = rng.normal(true, 0.1), rng.normal(5 * np.sin(true), 0.2)
    problem = core.Regression(x, y, basis, sigma=np.full(200, 0.2), x_sigma=np.full(200, 0.1))
    exact, stack = problem.objective.distances, np.outer([1, 0.8], problem.minimum)
    for w in (stack, stack[0]):
        rough = replace(exact, tolerance=ROUGH).nearest(w)
        np.testing.assert_allclose(rough.distances, exact.nearest(w).distances, atol=0.05)


def test_a_point_may_be_nearest_to_the_end_of_the_curve():
    x, y = np.array([0.05, 0.5, 1, 2, 3, 4, 5, 6]), np.array([-1.5, 2.2, 2.9, 4.3, 5.1, 6.1, 6.6, 7.4])

    def total(p):  # Each true x is the square of an unknown.
        return np.sum(((y - p[0] * p[2:] ** (2 * p[1])) / 0.3) ** 2 + ((x - p[2:] ** 2) / 0.1) ** 2)

    direct = minimize(total, np.r_[3, 0.5, x**0.5], bounds=[(0, 9), (0.1, 2), *[(0, 9)] * 8], tol=1e-14)
    fit = core.Model(x, y, "a*x^b", sigma=np.full(8, 0.3), x_sigma=np.full(8, 0.1)).solve()
    np.testing.assert_allclose(fit.coefficients, direct.x[:2], rtol=1e-4)
    assert fit.sse == pytest.approx(direct.fun, rel=1e-4)
