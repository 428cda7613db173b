"""A formula's Fit: its statistics beside SciPy's, what is known beforehand, and what it says is amiss."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit, least_squares, minimize

import core
from benchmarks import laboratory
from core import InputError, Model, descend
from core.budget import Budget
from core.equation import equation
from core.models.named_curves import NAMED_CURVES
from core.samples import Sample

X = np.linspace(0, 10, 41)
NOISE = np.random.default_rng(0).normal(size=41)
Y = 3 * np.exp(-X / 2) - 0.5 + 0.05 * NOISE
SIGMA = np.linspace(0.03, 0.1, 41)
DECAY = "A*exp(-x/tau) + C"
TIGHT = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}


def decay(x, A, C, tau):
    return A * np.exp(-x / tau) + C


@pytest.mark.parametrize(("sigma", "absolute"), [(None, False), (SIGMA, False), (SIGMA, True)])
def test_coefficients_and_covariance_match_scipy(sigma, absolute):
    fit = Model(X, Y, DECAY, sigma=sigma, absolute=absolute).solve()
    best, covariance = curve_fit(decay, X, Y, [3, 0, 2], sigma, absolute, **TIGHT)
    assert fit.coefficients == approx(best, rel=1e-7)
    assert fit.covariance == approx(covariance, rel=1e-5)
    assert fit.sse == approx(np.sum(((decay(X, *best) - Y) / (1 if sigma is None else sigma)) ** 2))
    assert fit.warnings == ()
    half_life = fit.derived[0]
    assert [half_life.value, half_life.error] == approx(
        np.log(2) * np.array([best[2], covariance[2, 2] ** 0.5]), rel=1e-5
    )


def test_a_fixed_parameter_keeps_its_place_and_has_no_error():
    model = Model(X, Y, DECAY, fixed={"C": -0.4})
    fit, (best, covariance) = (
        model.solve(),
        curve_fit(lambda x, A, tau: decay(x, A, -0.4, tau), X, Y, **TIGHT),
    )
    assert model.labels == fit.labels == ("A", "C", "tau") and model.size == 2
    assert fit.coefficients == approx(np.insert(best, 1, -0.4))
    assert fit.standard_errors == approx(np.insert(np.sqrt(covariance.diagonal()), 1, 0), rel=1e-5)
    assert equation(model).terms == ["A", "tau"]


@pytest.mark.parametrize(("name", "ends"), [("C", (0, np.inf)), ("tau", (0.1, 1)), ("A", (1, 2))])
def test_a_fit_on_a_bound_matches_scipy_and_descent_stops_there(name, ends):
    model = Model(X, Y, DECAY, bounds={name: ends}, standardize=True)
    limits = np.array([ends if label == name else (-np.inf, np.inf) for label in model.labels]).T
    best = least_squares(lambda p: decay(X, *p) - Y, [1.5, 0.1, 0.5], bounds=limits, **TIGHT).x
    fit = model.solve()
    assert fit.coefficients == approx(best, abs=1e-6)
    assert f"{name} lies on its bound" in fit.warnings[0] and np.isnan(fit.standard_errors).all()
    for optimizer in (core.GradientDescent(), core.LevenbergMarquardt()):
        run = descend(model, optimizer, model.geometry.usual_start)
        assert run.outcome == "converged" and model.coefficients(run.path[-1]) == approx(best, abs=1e-4)


def test_robust_losses_match_scipy_and_pass_over_an_outlier():
    y = np.exp(-((X - 3) ** 2)) + 0.02 * NOISE + 6 * (X == 7.5)

    def misses(p):
        return p[0] * np.exp(-(((X - p[1]) / p[2]) ** 2)) - y

    formula = "a*exp(-((x - m)/s)^2)"
    huber = least_squares(misses, [1, 3, 1], loss="huber", f_scale=0.03, **TIGHT).x
    assert Model(X, y, formula, loss=core.Huber(0.03)).solve().coefficients == approx(huber, rel=1e-6)
    automatic = Model(X, y, formula, loss=core.Huber()).solve()
    assert automatic.loss.delta == approx(1.345 * np.median(np.abs(automatic.residuals)) / 0.67449, rel=1e-4)
    least = minimize(lambda p: np.abs(misses(p)).sum(), huber, method="Nelder-Mead", tol=1e-12).fun
    assert np.abs(Model(X, y, formula, loss=core.Absolute()).solve().residuals).sum() <= least * (1 + 1e-9)


def test_a_fit_to_logarithms_and_offsets_for_groups():
    groups = np.arange(41) % 2
    ln_y = 0.3 * X + groups + 0.05 * NOISE
    line = np.linalg.lstsq(np.column_stack([X**0, X, groups]), ln_y)[0]
    fit = Model(X, ln_y, "a*exp(b*x)", logged=True, groups=groups).solve()
    assert fit.coefficients == approx([np.exp(line[0]), *line[1:]])
    assert fit.predict(2, groups=1) == approx(line @ [1, 2, 1])


@pytest.mark.parametrize(
    ("formula", "y", "words", "is_minimum"),
    [
        ("a*b*x", 2 * X + NOISE, "cannot tell a and b apart", True),
        ("a*exp(b*x + c) + d", Y, "cannot tell a and c apart", True),
        ("V*x/(K + x)", 2 * X, "infinity: the error keeps falling as K and V", False),
        ("a*exp(-b*x) + c", 2 * X + 1, "infinity", False),
        ("a/(1 + exp(-k*(x - m)))", 1.0 * (X > 5.1), "infinity: the error keeps falling as k", False),
        (
            "a*exp(-(x - m)^2)",
            np.exp(-((X - 2) ** 2)) + np.exp(-((X - 8) ** 2)) + 0.01 * NOISE,
            "nearly as good",
            True,
        ),
    ],
)
def test_what_is_amiss_is_said(formula, y, words, is_minimum):
    fit = Model(X, y, formula).solve()
    assert words in fit.warnings[0] and fit.is_minimum == is_minimum
    assert bool(fit.no_errors_because) == ("nearly" not in words)


@pytest.mark.parametrize("factor", ["a*b", "a/b", "a*b^2"])
def test_a_factor_that_the_data_cannot_tell_from_another_is_1(factor):
    y = 3 * np.tanh(X / 4) + 0.1 * NOISE
    plain, fit = (Model(X, y, f"{each}*erf(x/c)").solve() for each in ("a", factor))
    assert fit.coefficients == approx([plain["a"].value, 1, plain["c"].value], rel=1e-4)
    assert "cannot tell a and b apart" in fit.no_errors_because


def test_a_search_that_runs_out_of_work_says_so():
    fit = Model(X, Y, "a*sin(u*x + p) + b*sin(v*x + q)", budget=Budget(1)).solve()
    assert not fit.is_minimum and fit.warnings


def test_rounding_is_not_fitted_to_the_noise():
    x, y = Sample("growth").points()
    fit = Model(x, y, NAMED_CURVES["dose-response"].formula).solve()
    limit = curve_fit(lambda x, a, b, n: a + b * x**n, x, y)[0]
    assert not fit.is_minimum
    assert fit.fitted == approx(limit[0] + limit[1] * x ** limit[2], abs=1e-3)


def test_a_start_chooses_a_minimum_and_hears_of_a_better_one():
    model = Model(X, np.exp(-((X - 2) ** 2)) + 0.5 * np.exp(-((X - 8) ** 2)), "a*exp(-(x - m)^2)")
    fit = model.solve([1, 7.5])
    assert fit.coefficients == approx([0.5, 8], abs=1e-4) and "better fit: a = 1, m = 2" in fit.warnings[0]
    assert model.solve([1, 1000]).coefficients == approx([1, 2], abs=1e-4)


def test_other_points_are_fitted_from_the_last_fit():
    model = Model(X, Y, DECAY, sigma=SIGMA)
    again = model.with_data(model.data[::2]).solve()
    assert again.coefficients == approx(curve_fit(decay, X[::2], Y[::2], sigma=SIGMA[::2], **TIGHT)[0])


@pytest.mark.parametrize("box", [None, (-5, 5, -5, 5)])
def test_a_small_parameter_is_not_taken_for_zero(box):
    written = equation(Model(X, 2 + 3e-7 * X, "a + b*x", box))
    assert written.exact == approx([2, 3e-7], rel=1e-6) and (written.negligible < 1e-10).all()


@pytest.mark.parametrize("loss", [core.Squared(), core.Huber(0.5)])
def test_the_scaled_and_weighted_loss_has_its_derivatives(differences, loss):
    model = Model(X, Y, DECAY, sigma=SIGMA, loss=loss, standardize=True)
    w = model.minimum * [1.3, 0.8, 1.1]
    assert model.gradient(w) == approx(differences(model.loss, w), rel=1e-6)
    assert model.hessian(w) == approx(differences(model.gradient, w), rel=1e-5)


@pytest.mark.parametrize("key", NAMED_CURVES)
def test_the_default_run_starts_visibly_away_and_arrives(key):
    curve, x = NAMED_CURVES[key], np.linspace(0.1, 10, 41)
    y = 1e3 * (curve.shape(41) + 0.02 * np.ptp(curve.shape(41)) * NOISE)
    model = Model(x * 1e-2, y, curve.formula, standardize=True)
    start, fit = model.geometry.usual_start, model.solve()
    assert np.linalg.norm(model.predict(start, model.x) - fit.fitted) > 0.1 * np.linalg.norm(y - y.mean())
    for optimizer in (core.GradientDescent(), core.GaussNewton(), core.LevenbergMarquardt()):
        run = descend(model, optimizer, start, steps=300)
        assert run.outcome == "converged"
        assert model.coefficients(run.path[-1]) == approx(
            fit.coefficients, abs=1e-2 * fit.standard_errors.max()
        )


def test_a_gauss_newton_step_is_the_fit_of_the_linearised_model():
    case = laboratory.case(0)
    model = Model(case.x, case.y, case.formula, standardize=True)
    start = model.minimum * 1.01
    slopes, misses = model.model.jacobian(start, case.x), case.y - model.predict(start, case.x)
    moves = [
        descend(model, each, start, steps=1).path[1] - start
        for each in (core.GaussNewton(), core.LevenbergMarquardt(2))
    ]
    assert moves[0] == approx(np.linalg.lstsq(slopes, misses)[0])
    gram = slopes.T @ slopes
    assert moves[1] == approx(np.linalg.solve(gram + 2 * np.diag(gram.diagonal()), misses @ slopes))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"fixed": {"B": 1}}, "names B, but the formula has only A, C and tau"),
        ({"fixed": {"A": 1, "C": 1, "tau": 1}}, "nothing to fit"),
        ({"fixed": {"A": np.nan}}, "must be a number"),
        ({"fixed": {"A": 5}, "bounds": {"A": (0, 1)}}, "outside its bounds"),
        ({"bounds": {"A": (2, 1)}}, "above its upper"),
        ({"bounds": {"A": 1}}, "a pair"),
        ({"start": [1, 2]}, "a value for each of"),
        ({"sigma": 0 * SIGMA}, "Row 1 of sigma"),
        ({"loss": core.Logistic()}, "two values"),
    ],
)
def test_bad_arguments_are_named(more, message):
    with pytest.raises(InputError, match=message):
        Model(X, Y, DECAY, **more)


def test_a_point_where_the_formula_has_no_value_is_named():
    with pytest.raises(InputError, match="no value at x = 0"):
        Model(X, Y, "a*log(b*x)").solve()


@pytest.mark.parametrize("formula", ["A*exp(-x/tau)", "A*exp(-x/tau) + C"])
def test_descent_needs_no_start_where_zeros_will_not_do(formula):
    x = np.arange(8.0)
    model = Model(x, 90 * np.exp(-x / 2), formula)
    assert core.descend(model, core.LevenbergMarquardt()).outcome == "converged"
    assert model.loss([0] * (model.size - 1) + [1]) == approx(np.mean(model.y**2) / 2)


def test_dates_are_refused_with_the_cure():
    with pytest.raises(core.InputError, match="such as days"):
        Model(np.arange(3).astype("datetime64[D]"), [1, 2, 4], "a*x")


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("outlier", [100, 1e4])
@pytest.mark.parametrize("count", [10, 30])
def test_an_outlier_beside_an_exact_line_does_not_set_hubers_threshold(offset, outlier, count):
    x = np.arange(float(count))
    fit = Model(x, 2 * x + offset + outlier * (x == x[-1]), "a + b*x", loss=core.Huber()).solve()
    assert fit.loss.delta == approx(1.345 * 0.025 * count / 2, rel=0.01)
    assert fit["b"].value == approx(2, rel=0.01)
