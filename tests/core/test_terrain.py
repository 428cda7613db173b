"""Landscapes and nonlinear models: their minima, and the verdicts on them."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

import core
from core import GradientDescent, InputError, Landscape, Model, descend
from core.samples import Sample

HIMMELBLAU = [(-3.779310, -3.283186), (-2.805118, 3.131313), (3, 2), (3.584428, -1.848127)]


@pytest.mark.parametrize(
    ("name", "minima"),
    [("Himmelblau", HIMMELBLAU), ("Rosenbrock", [(1, 1)]), ("Saddle", [(0, -(2**0.5)), (0, 2**0.5)])],
)
def test_the_known_minima_are_found(sight, name, minima):
    problem, _ = sight(name)
    assert np.array(sorted(problem.geometry.minima.round(9).tolist())) == approx(np.array(minima), abs=1e-6)
    assert problem.distance(np.array(minima, dtype=float)) == approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "minimum"),
    [
        ("abs(x - 1.01) + abs(y)", [1.01, 0]),
        ("abs(x - y) + 0.1 abs(x + y - 1)", [0.5, 0.5]),
        ("sqrt(x^2 + y^2)", [0, 0]),
        ("x^4 + y^4", [0, 0]),
        ("x - log(x) + y^2", [1, 0]),
        ("(x - 1e8)^2 + y^2", [1e8, 0]),
        ("1e9 + x^2 + y^2", [0, 0]),
        ("1e-20 (x^2 + 3y^2)", [0, 0]),
    ],
)
def test_awkward_minima_are_found(formula, minimum):
    assert Landscape(formula).geometry.minima == approx(np.array([minimum]), abs=1e-5)


@pytest.mark.parametrize("formula", ["x", "x^3 + y^2", "exp(x) + y^2", "log((x - 0.01)^2 + y^2)", "sign(x)"])
@pytest.mark.parametrize("optimizer", [GradientDescent(), core.Newton(), core.BFGS()])
def test_slopes_ledges_poles_and_plateaus_are_not_minima(formula, optimizer):
    problem = Landscape(formula)
    assert problem.minimum is None
    assert descend(problem, optimizer, [1.3, 2], steps=480).outcome not in ("converged", "local minimum")


def test_ascent_tells_the_lower_peak_from_the_highest(sight):
    problem, start = sight("Two hills")
    low, high = descend(problem, start=start), descend(problem, start=[0.5, 0.2])
    assert (low.outcome, high.outcome) == ("local minimum", "converged")
    assert problem.sign * np.array([low.losses[-1], high.losses[-1]]) == approx([1, 2], abs=1e-3)


def test_a_run_ends_when_it_comes_to_rest_on_a_saddle(sight):
    problem, start = sight("Saddle")
    run = descend(problem, start=start)
    assert run.outcome == "saddle" and run.steps < 100
    assert run.path[-1] == approx([0, 0], abs=1e-6)


def test_a_run_that_slips_off_a_saddle_late_is_not_stopped_there(sight):
    assert descend(sight("Saddle")[0], start=[-2, 1e-40]).outcome == "converged"


@pytest.mark.parametrize("start", [[1, 1], [0, 1]])
def test_a_step_off_the_domain_is_undefined_and_not_diverged(start):
    run = descend(Landscape("sqrt(x) + y^2"), GradientDescent(0.3), start)
    assert run.outcome == "undefined"
    assert np.isfinite(run.losses).all()


def test_a_step_that_is_too_large_diverges(sight, cloud):
    for problem in (sight("Rosenbrock")[0], Model(*cloud(1), "a*x + b")):
        assert descend(problem, GradientDescent(2.0), [-1, 2]).outcome == "diverged"


@pytest.mark.parametrize("average", [True, False])
@pytest.mark.parametrize("rows", [9, 9000])
def test_a_models_loss_follows_its_definition(differences, average, rows):
    x, y = Sample("growth", rows).points()
    problem, w = Model(x, y, "k*exp(r*x)", average=average), np.array([0.3, 0.4])
    assert problem.labels == ("k", "r")
    assert problem.predict(w, x) == approx(0.3 * np.exp(0.4 * x))
    assert problem.loss(w) == approx(
        np.square(problem.predict(w, x) - y).sum() / 2 / (rows if average else 1)
    )
    assert problem.gradient(w) == approx(differences(problem.loss, w), rel=1e-6)
    assert problem.hessian(w) == approx(differences(problem.gradient, w), rel=1e-6)
    assert problem.hessian(np.array([[w, 2 * w]]))[0, 1] == approx(problem.hessian(2 * w))
    parts = [problem.gradient(w, batch) for batch in np.split(np.arange(rows), 3)]
    assert sum(parts) / (3 if average else 1) == approx(problem.gradient(w))


@pytest.mark.parametrize(
    ("shape", "rows", "formula", "curve", "guess"),
    [
        ("fast-wave", 30, "a*sin(b*x)", lambda x, a, b: a * np.sin(b * x), [2, 2]),
        ("fast-wave", 3000, "a*sin(b*x)", lambda x, a, b: a * np.sin(b * x), [2, 2]),
        ("growth", 30, "a*exp(b*x)", lambda x, a, b: a * np.exp(b * x), [0.2, 0.5]),
        ("wave", 30, "2 sin(w*x)", lambda x, w: 2 * np.sin(w * x), [1]),
    ],
)
def test_a_models_best_minimum_matches_scipy(shape, rows, formula, curve, guess):
    x, y = Sample(shape, rows).points()
    assert Model(x, y, formula).minimum == approx(curve_fit(curve, x, y, guess, ftol=1e-14)[0], rel=1e-5)


def test_the_start_decides_where_default_descent_ends(waves):
    outcomes = [descend(waves, start=start).outcome for start in ([1, 1], [1, 1.9], [0, 0])]
    assert outcomes == ["local minimum", "converged", "saddle"]


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_model_converges_whatever_the_units_of_y(prices, unit):
    run = descend(Model(prices[0], prices[1] * unit, "a + b*x"), steps=2000)
    assert run.outcome == "converged"
    assert run.path[-1] / unit == approx([-10 / 21, 709 / 35], abs=2e-3)


@pytest.mark.parametrize("formula", ["a*x^b", "sqrt(a*x)", "(x/a)^b"])
def test_a_point_at_zero_does_not_spoil_the_slopes(formula):
    problem = Model(np.arange(6), 2 * np.arange(6) ** 0.5, formula)
    run = descend(problem, core.BFGS(), np.ones(problem.size))
    assert run.outcome == "converged" and run.losses[-1] < 1e-9


@pytest.mark.parametrize("seed", range(24))
def test_default_settings_never_diverge_on_a_model(seed):
    rng = np.random.default_rng(seed)
    x, y = Sample("growth", [1, 12][seed % 2], seed=seed).points()
    formula = ["a*exp(b*x)", "a + x^b", "a*tanh(b*x)"][seed % 3]
    problem = Model(x, y * rng.choice([1e-5, 1, 1e6]), formula, average=rng.random() < 0.5)
    optimizer = list(core.OPTIMIZERS.values())[seed % len(core.OPTIMIZERS)]()
    assert descend(problem, optimizer, rng.uniform(-2, 2, 2), steps=60).outcome not in (
        "diverged",
        "undefined",
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Landscape("3"), "needs x or y"),
        (lambda: Landscape("x", box=(1, 0, 0, 1)), "a low and a higher value"),
        (lambda: Landscape("sqrt(-1 - x^2)").geometry.minima, "no value anywhere"),
        (lambda: descend(Landscape("log(x) + y"), start=[-1, 2]), "undefined .* at x = -1, y = 2"),
        (lambda: Model([1], [1], "x^2"), "this has 0"),
        (lambda: Model([[1, 2]], [1], "a*x"), "x1 to x2"),
        (lambda: Model([1], [1], "a*x").predict([1, 2], 1), "1 weight"),
        (lambda: descend(Model([5, 2], [1, 1], "log(x - a)"), start=3), "at x = 2 when a = 3"),
    ],
)
def test_bad_formulas_say_where(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("seed", range(12))
def test_the_tip_of_a_cone_does_not_set_the_step(seed):
    a, b = np.random.default_rng(seed).uniform(-4, 4, 2).round(seed % 3)
    cone = Landscape(f"sqrt((x - ({a}))^2 + {[1, 2, 10, 1][seed % 4]}*(y - ({b}))^2)")
    run = descend(cone, start=[1.5, 1], steps=300)
    assert run.plan.step_size > 0.005 and run.losses[-20:].max() < 0.5 * run.losses[0]


@pytest.mark.parametrize(("formula", "period"), [("sin(20x)", np.pi / 10), ("abs(sin(3y))", np.pi / 3)])
def test_every_minimum_of_a_landscape_in_one_variable_is_marked(formula, period):
    geometry = Landscape(formula).geometry
    found = np.sort(geometry.marked[:, geometry.live].ravel())
    assert np.diff(found) == approx(period, abs=1e-5) and np.ptp(found) > 10 - 2 * period
