"""A formula's best fit is found with no start, and written as a person would write it."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import voigt_profile

from benchmarks import laboratory
from benchmarks.nist import nonlinear_sets
from core import Model
from core.formula import AmbiguousFormula
from core.inference.suggestion import suggest
from core.models.named_curves import NAMED_CURVES
from core.solvers.search.projection import Projection

X = np.linspace(0, 10, 41)
NOISE = np.random.default_rng(0).normal(size=41)


def fitted(formula, y, x=X, **more):
    fit = Model(x, y, formula, **more).solve()
    return dict(zip(fit.labels, fit.coefficients, strict=True))


def test_every_nist_set_to_its_certified_digits(reference):
    for data in nonlinear_sets(reference / "nist-nonlinear"):
        right, errors = (np.array(data.certified[key], float) for key in ("coefficients", "standard_errors"))
        for start in (None, *data.certified["starts"]):
            fit = data.model().solve(start)
            assert data.is_reached(fit.sse) and fit.is_minimum, data.name
            assert fit.coefficients == approx(right, rel=1e-10, abs=0), data.name
            assert data.name == "Lanczos1" or fit.standard_errors == approx(errors, rel=1e-9, abs=0), (
                data.name
            )


def test_the_cases_that_trouble_other_tools(reference):
    for case in json.loads((reference / "formula-cases.json").read_text(encoding="utf-8")):
        fit = Model(case["x"], case["y"], case["formula"], sigma=case.get("sigma")).solve()
        found = dict(zip(fit.labels, fit.coefficients, strict=True))
        found |= {"sse": fit.sse, "standard_errors": fit.standard_errors}
        found["value_at_first_date"] = fit.predict(case["x"][0])
        for name in found.keys() & case["right"].keys():
            assert found[name] == approx(case["right"][name], rel=1e-6, abs=0), case["name"]


@pytest.mark.parametrize("kind", range(len(laboratory.KINDS)), ids=list(laboratory.KINDS))
def test_laboratory_curves_are_fitted_as_well_as_from_their_true_values(kind):
    for repeat in range(2):
        case = laboratory.case(kind + repeat * len(laboratory.KINDS))
        assert laboratory.is_reached(case, Model(case.x, case.y, case.formula).solve().sse)


@pytest.mark.parametrize(("across", "up"), [(1, 1), (1e-9, 1e12), (3e7, 1e-15)])
def test_the_fit_does_not_depend_on_units(across, up):
    formula, y = "A*exp(-x/tau)*sin(w*x + phi) + C", 2 * np.exp(-X / 4) * np.sin(3 * X + 1) + 0.05 * NOISE
    plain, scaled = Model(X, y, formula).solve(), Model(X * across, y * up, formula).solve()
    units = np.array([up, up, 1, across, 1 / across])
    assert scaled.coefficients / units == approx(plain.coefficients, rel=1e-9)
    assert scaled.standard_errors / units == approx(plain.standard_errors, rel=1e-8)
    assert np.array_equal(plain.coefficients, Model(X, y, formula).solve().coefficients)


@pytest.mark.parametrize("frequency", range(1, 21))
def test_a_wave_gets_its_lowest_frequency(frequency):
    x = np.linspace(0, 6, 50)
    assert fitted("a*sin(b*x)", 2 * np.sin(frequency * x), x) == approx({"a": 2, "b": frequency})


@pytest.mark.parametrize(
    ("formula", "y", "natural"),
    [
        ("A*sin(w*x + p)", -2 * np.sin(3 * X + 1), {"A": 2, "w": 3, "p": 1 - np.pi}),
        ("A*cos(w*(x - x0))", np.cos(-2 * (X - 7)), {"A": 1, "w": 2, "x0": 7 - 2 * np.pi}),
        ("A/s*exp(-((x - m)/s)^2)", np.exp(-((X - 4) ** 2) / 4), {"A": 2, "m": 4, "s": 2}),
        ("A*(exp(-a*x) - exp(-b*x))", np.exp(-X / 2) - np.exp(-2 * X), {"A": 1, "a": 0.5, "b": 2}),
        ("A*exp(-x/s) + B*exp(-x/u)", np.exp(-X / 5) + 3 * np.exp(-X), {"A": 3, "B": 1, "s": 1, "u": 5}),
    ],
)
def test_of_equal_fits_the_natural_one_is_given(formula, y, natural):
    assert fitted(formula, y) == approx(natural)


def test_bounds_and_starts_choose_among_equal_fits():
    formula, y, alias = "A*sin(w*x + p)", -2 * np.sin(3 * X + 1), 3 + 8 * np.pi
    assert fitted(formula, y, bounds={"A": (None, 0)}) == approx({"A": -2, "p": 1, "w": 3})
    assert fitted(formula, y, bounds={"p": (0, 7)})["p"] == approx(1 + np.pi)
    assert fitted(formula, y, bounds={"w": (26, 30)})["w"] == approx(alias)
    assert fitted(formula, y, start={"w": 28.1})["w"] == approx(alias)


@pytest.mark.parametrize(
    ("formula", "written"), [("a*exp(b*x)", "a*exp(b*(x - 19800))"), ("a*b^x", "a*b^(x - 19800)")]
)
def test_growth_on_dates_is_measured_from_a_nearby_date(formula, written):
    fit = Model(19_800 + X, 20 * np.exp(0.2 * X), formula).solve()
    assert fit.formula == written and written in fit.warnings[0]
    assert [fit.coefficients[0], fit.predict(19_815)] == approx([20, 20 * np.exp(3)])


def test_a_narrow_peak_and_a_fast_wave_are_found_among_many_rows():
    rng, x = np.random.default_rng(0), np.linspace(0, 10, 100_000)
    noise = rng.normal(0, 0.1, len(x))
    peak = fitted("A*exp(-((x - m)/s)^2) + c", np.exp(-(((x - 3.3) / 0.005) ** 2)) + noise, x)
    assert peak == approx({"A": 1, "c": 0, "m": 3.3, "s": 0.005}, abs=0.001, rel=0.03)
    assert fitted("A*sin(w*x + p)", np.sin(700 * x + 1) + noise, x) == approx(
        {"A": 1, "p": 1, "w": 700}, abs=0.01
    )


def test_several_inputs_go_by_their_names():
    x = np.random.default_rng(0).uniform(1, 10, (60, 2))
    y = 9 * x[:, 0] / (2 * (1 + x[:, 1] / 3) + x[:, 0])
    assert fitted("V*S/(K*(1 + I/Ki) + S)", y, x, names=["S", "I"]) == approx({"K": 2, "Ki": 3, "V": 9})


@pytest.mark.parametrize("key", NAMED_CURVES)
def test_a_named_curve_is_recovered_from_its_own_shape(key):
    curve, x = NAMED_CURVES[key], np.linspace(0.1, 10, 41)
    assert fitted(curve.formula, curve.shape(41), x) == approx(dict(curve.example), abs=1e-7)


@pytest.mark.parametrize("key", ["gompertz", "lorentzian", "damped-sine"])
def test_a_curve_is_suggested_for_its_own_shape(key):
    assert suggest(np.linspace(0.1, 10, 41), NAMED_CURVES[key].shape(41) + 0.003 * NOISE)[0].key == key


def test_suggestions_are_ranked_by_aicc():
    ranked = suggest(X, 3 * X / (2 + X) + 0.02 * NOISE)
    fair = [each for each in ranked if not each.objection]
    assert ranked[: len(fair)] == fair and fair[0].key == "michaelis-menten"
    plain = [each for each in fair if each.key in ("line", "cubic", "decay", "rise")]
    assert [each.behind for each in plain] == approx(
        [each.fit.aicc - fair[0].fit.aicc for each in plain], abs=1e-5
    )
    assert "no value" in next(each.objection for each in ranked if each.key == "logarithm")
    assert suggest(X, 1 + 2 * X)[0].key == "line"


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("seed", range(4))
def test_a_parameter_with_two_parts_to_play_is_found_in_any_unit(unit, seed):
    y = unit * (1 / (1 + (0.3 + seed) * X) + 0.002 * np.random.default_rng(seed).normal(size=41))
    assert fitted("c/(1 + k*c*x)", y) == approx({"c": unit, "k": (0.3 + seed) / unit}, rel=0.05, abs=0)


@pytest.mark.parametrize("seed", range(4))
def test_waves_that_multiply_are_found(seed):
    x, rng = np.linspace(0, 1, 500), np.random.default_rng(seed)
    slow, fast = rng.uniform(6, 20), rng.uniform(80, 250)
    y = np.cos(slow * x + 0.3) * np.sin(fast * x - 2) + 0.01 * rng.normal(size=500)
    found = fitted("A*cos(u*x + p)*sin(v*x + q)", y, x)
    assert sorted([found["u"], found["v"]]) == approx([slow, fast], rel=0.01)


def test_peaks_are_numbered_from_the_left_however_they_are_written():
    y = 1 / ((X - 3) ** 2 + 1) + 0.25 / ((X - 7) ** 2 + 0.25)
    found = fitted("A*u^2/((x - m1)^2 + u^2) + B*v^2/((x - m2)^2 + v^2)", y)
    assert found == approx({"A": 1, "B": 1, "m1": 3, "m2": 7, "u": 1, "v": 0.5})


def test_a_squared_wave_has_a_positive_amplitude():
    assert fitted("I*cos(x - p)^2 + B", 4 * np.cos(X - 1.4) ** 2 + 1) == approx({"I": 4, "p": 1.4, "B": 1})


def test_a_phase_that_is_a_date_lies_by_the_dates():
    found = fitted("A*cos(2*pi*(x - t0)/P)", 3 * np.cos(2 * np.pi * (X - 1) / 4), X + 20_000)
    assert found == approx({"A": 3, "P": 4, "t0": 20_001})


def test_the_columns_of_a_pandas_table_are_called_by_their_names():
    table = pd.DataFrame({"t": X, "b": NOISE})
    y = 3 * np.exp(-X / 2) + 5 * NOISE
    assert fitted("A*exp(-t/tau) + c*b", y, table) == approx({"A": 3, "c": 5, "tau": 2})
    assert fitted("A*exp(-x1/tau) + b*x2", y, table) == approx({"A": 3, "b": 5, "tau": 2})
    assert fitted("c*b", 2 * NOISE, table["b"]) == approx({"c": 2})
    assert Model(table, y, "A*exp(-t/tau) + c*b").solve().predict(table[["b", "t"]]) == approx(y)


def test_a_fit_with_a_fixed_parameter_converts_to_weights():
    model = Model(X, 3 * np.exp(-X / 2) + 1, "A*exp(-x/tau) + C", fixed={"C": 1})
    assert model.weights(model.solve().coefficients) == approx([3, 2])


@pytest.mark.parametrize(("first", "unit"), [(1900, 10), (19_000, 30), (2000, 1), (1.7e9, 3600)])
@pytest.mark.parametrize("formula", ["L/(1 + A*exp(-k*x))", "L*exp(-A*exp(-k*x))", "L/(1 + exp(-k*x)/A)"])
def test_growth_to_a_limit_is_fitted_on_dates_as_it_is_from_zero(formula, first, unit):
    y = 1 / (1 + np.exp(5 - X)) + 0.01 * NOISE
    plain, model = Model(X, y, formula).solve(), Model(first + unit * X, y, formula)
    fit = model.solve()
    assert fit.is_minimum and fit.fitted == approx(plain.fitted, abs=1e-7)
    if fit.formula == formula:
        assert model.solve(fit.coefficients).coefficients == approx(fit.coefficients, rel=1e-4)


def test_a_peak_on_pure_growth_runs_off_to_infinity():
    fit = Model(X, np.exp(0.3 * X), "A*exp(-(x - m)^2/s^2)").solve()
    assert not fit.is_minimum and "infinity" in fit.warnings[0]


def test_two_constants_that_add_up_are_both_named():
    assert "cannot tell b and c apart" in Model(X, X + NOISE, "a*x + b + c").solve().warnings[0]


def is_as_good_as_the_truth(formula, x, clean, noise):
    fit = Model(x, clean + noise, formula).solve()
    return fit.sse <= noise @ noise and not any("pattern" in words for words in fit.warnings)


@pytest.mark.parametrize("place", [0.6, 4.37, 9.1])
def test_a_peak_a_few_rows_wide_is_found_among_many(place):
    x, noise = np.linspace(0, 10, 50_000), np.random.default_rng(0).normal(size=50_000)
    peak = 20 * np.exp(-(((x - place) / 3e-4) ** 2))
    assert is_as_good_as_the_truth("A*exp(-((x - m)/s)^2) + c", x, peak, noise)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("formula", "shape"),
    [
        (
            "A*sin(w*x + m*sin(v*x) + p)",
            lambda x, u: np.sin((8 + 20 * u) * x + 3 * np.sin((3 - 2 * u) * x) + 1),
        ),
        ("A*tan(w*x + p) + c", lambda x, u: np.tan((0.5 + 3 * u) * x + 1)),
        ("c + h*(a < x < b)", lambda x, u: 1.0 * (abs(x - 2 - 6 * u) < 0.4)),
        ("min(a + b*x, c)", lambda x, u: np.minimum(x, 2 + 6 * u)),
        ("A*voigt(x - m, s, g) + c", lambda x, u: voigt_profile(x - 2 - 6 * u, 0.2, 0.1)),
    ],
)
def test_modulated_waves_poles_jumps_and_corners_are_found(formula, shape, seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(0, 10, 400)) if seed else np.linspace(0, 10, 400)
    assert is_as_good_as_the_truth(formula, x, shape(x, rng.random()), rng.normal(0, 0.05, 400))


def test_a_jump_among_many_rows_is_put_in_the_very_best_gap():
    x = np.arange(60_000.0)
    y = (x > 41_234.5) + np.random.default_rng(0).normal(0, 0.5, len(x))
    left = np.cumsum(y - y.mean())[:-1]
    fit = Model(x, y, "if(x < x0, a, b)").solve()
    assert fit["x0"].value == np.argmax(left**2 / x[1:] / (len(x) - x[1:])) + 0.5
    assert "x0 can lie anywhere between two" in fit.warnings[0]


def test_a_pattern_in_the_residuals_is_said_and_noise_is_not_taken_for_one():
    rng, x = np.random.default_rng(0), np.linspace(0, 10, 5000)

    def said(y, x=x):
        return " ".join(Model(x, y, "a + b*x").solve().warnings)

    noise = rng.normal(size=5000)
    assert "pattern all along x" in said(2 * np.sin(3 * x) + noise)
    assert "pattern near x = 7.00" in said(20 * np.exp(-(((x - 7.003) / 0.004) ** 2)) + noise)
    assert "pattern near x = " in said((abs(x - 3) < 0.2) + noise)
    for _ in range(5):
        noise = rng.normal(size=5000)
        spike, counts = 100 * (np.arange(5000) == 99), rng.poisson(0.02 + x / 100)
        assert not any(map(said, [noise + spike, noise * np.exp(x), rng.standard_t(3, 5000), counts]))
        assert not said(np.sort(noise.reshape(-1, 50)).ravel(), x // 0.100001)


def test_a_best_value_of_0_is_no_fault():
    x = np.arange(-2.0, 3)
    for formula, y, right in [
        ("m*x + b", 3 * x, [0, 3]),
        ("a + b*x", x**2, [2, 0]),
        ("a*(x + b)", x, [1, 0]),
    ]:
        fit = Model(x, y, formula).solve()
        assert fit.coefficients == approx(right) and fit.is_minimum and not fit.warnings


@pytest.mark.parametrize(
    "formula",
    [
        "exp(lKe + lKa - lCl)*(exp(-exp(lKe)*x) - exp(-exp(lKa)*x))/(exp(lKa) - exp(lKe))",
        "100*ka/(V*(ka - ke))*(exp(-ke*x) - exp(-ka*x))",
        "Absorption and elimination",
    ],
)
def test_symmetric_rates_come_in_the_same_order_in_every_sample(formula):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        y = np.exp(-rng.uniform(0.1, 0.3) * X) - np.exp(-rng.uniform(1, 3) * X) + rng.normal(0, 0.01, 41)
        found = {name[-2:].lower(): value for name, value in fitted(formula, y).items()}
        assert found["ka"] > found["ke"]


def test_a_limit_applies_to_the_parameter_as_it_is_shown():
    years, y = 2010 + X, 3.3 * np.exp(0.5 * X) + 0.01 * NOISE
    free = fitted("A*exp(k*x)", y, years)
    assert free == approx({"A": 3.3, "k": 0.5}, rel=1e-3)
    assert fitted("A*exp(k*x)", y, years, bounds={"A": (None, 10)}) == approx(free)
    for limit in ({"bounds": {"A": (1, 3)}}, {"fixed": {"A": 3}}):
        assert fitted("A*exp(k*x)", y, years, **limit) == approx(fitted("A*exp(k*x)", y, fixed={"A": 3}))
    limit = {"bounds": {"C": (1, 2)}}
    assert fitted("A*exp(k*x) + C", y, years, **limit) == approx(fitted("A*exp(k*x) + C", y, **limit))
    slow = np.exp(0.1 * X) + 0.01 * NOISE  # Its A, about 1e-87, is shown as it was typed.
    assert fitted("A*exp(k*x)", slow, years, bounds={"A": (None, 10)}) == fitted("A*exp(k*x)", slow, years)


@pytest.mark.parametrize("seed", range(2))
def test_the_usual_curve_is_suggested_among_those_that_fit_alike(seed):
    noise, doses = np.random.default_rng(seed).normal(size=21), np.linspace(-9, -4, 21)
    assert suggest(X[:21], noise)[0].key == "constant"
    assert suggest(2000 + np.arange(21), np.exp(0.15 * np.arange(21)) + 0.1 * noise)[0].key == "growth"
    assert suggest(doses, 100 / (1 + 10 ** (-6.7 - doses)) + 3 * noise)[0].key == "log-dose-response"
    micromolar = suggest(doses + 6, 100 / (1 + 10 ** (-6.7 - doses)) + 3 * noise, x_name="log[drug]")
    assert micromolar[0].key == "log-dose-response"


def test_the_laboratory_tables_give_their_known_values_in_every_spelling(reference):
    index = json.loads((reference / "lab" / "index.json").read_text(encoding="utf-8"))
    for case in index:
        if case["file"] in ("plateau.csv", "edge.csv", "poisson-histogram.csv", "growth.csv"):
            x, y = np.loadtxt(reference / "lab" / case["file"], delimiter=",", skiprows=1).T
            for formula in case["typed"]:
                try:
                    fit = Model(x, y, formula).solve()
                except AmbiguousFormula as error:
                    fit = Model(x, y, error.readings[0].formula).solve()
                for name in fit.labels:
                    right, found = case["right"][name], {"value": fit[name].value, "se": fit[name].error}
                    assert (found if isinstance(right, dict) else found["value"]) == approx(right, rel=1e-4)


def test_a_formula_of_eight_peaks_is_fitted_from_no_start():
    rng, x = np.random.default_rng(0), np.linspace(400, 500, 300)
    formula = " + ".join(f"A{k}*exp(-(x - mu{k})^2/(2*sigma{k}^2))" for k in range(1, 9)) + " + b*x + C"
    peaks = [
        rng.uniform(0.5, 3) * np.exp(-(((x - at) / rng.uniform(1, 3)) ** 2)) for at in range(410, 498, 11)
    ]
    assert is_as_good_as_the_truth(formula, x, sum(peaks), rng.normal(0, 0.05, 300))


@pytest.mark.parametrize(("shift", "level", "unit"), [(0, 0, 1), (2000, 0, 1), (0, 1e9, 1), (0, 0, 1e-90)])
def test_guesses_are_ranked_by_their_squared_errors_in_any_units(shift, level, unit):
    x, y = (X + shift) * unit, level + np.sin(X) + NOISE
    model = Model(x, y, "a + b*x + c*x^2 + d*sin(w*x)")
    rates = np.geomspace(0.3, 3, 9) / unit
    columns = (np.column_stack([X**0, X, X**2, np.sin(w * x)]) for w in rates)
    expected = [np.linalg.lstsq(each, y - level)[1][0] for each in columns]
    with np.errstate(all="ignore"):
        found = Projection(model.spec.curve).screened(rates[:, None], model.solver.rows)
    assert found == approx(expected, rel=1e-4)
