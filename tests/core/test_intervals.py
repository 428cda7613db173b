"""Profile intervals against SciPy and derivations, the error bar of a new point, and how a fit prints."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special, stats

import core
from benchmarks.coverage import CASES, HIGHEST, LOWEST
from core import InputError, Model, Regression
from core.budget import Budget
from core.inference.diagnostics import least_signal

HILL = "E0 + (Emax - E0)/(1 + (EC50/x)^hill)"
DOSES = np.repeat(np.geomspace(0.01, 100, 8), 3)
T = np.linspace(0, 10, 12)


def noisy(mean, sd, seed=0):
    return np.random.default_rng(seed).normal(mean, sd)


def coverage_of(name, runs):
    return next(case for case in CASES if case.name.startswith(name)).coverage(runs)


def rise_at(misses, start, fit):
    """F for refitting `misses` from `start`."""
    sse = 2 * optimize.least_squares(misses, start, xtol=1e-14, ftol=1e-14).cost
    return (sse - fit.sse) / (1 if fit.noise_is_known else fit.sse / fit.freedom)


@pytest.mark.parametrize(("absolute", "level"), [(False, 0.95), (False, 0.8), (True, 0.95)])
def test_each_end_raises_the_refitted_error_as_far_as_f_allows(absolute, level):
    def hill(e0, ec50, emax, slope):
        return e0 + (emax - e0) / (1 + (ec50 / DOSES) ** slope)

    sigma = 4 + np.log10(DOSES)
    y = noisy(hill(0, 3, 100, 1), sigma)
    fit = Model(DOSES, y, HILL, sigma=sigma, absolute=absolute).solve()
    allowed = stats.chi2.ppf(level, 1) if absolute else stats.f.ppf(level, 1, 20)
    for at, ends in enumerate(fit.intervals(level)):
        for end in ends:

            def misses(rest, at=at, end=end):
                return (hill(*np.insert(rest, at, end)) - y) / sigma

            assert rise_at(misses, np.delete(fit.coefficients, at), fit) == approx(allowed, rel=1e-5)


def test_a_derived_value_has_the_interval_that_it_would_have_as_a_parameter():
    y = noisy(100 / (1 + 3 / DOSES), 6)
    fit = Model(DOSES, y, HILL).solve()
    other = Model(DOSES, y, "E0 + Span/(1 + (EC90/x)^hill/9)").solve([0, 27, 100, 1])
    for name in ("Span", "EC90"):
        assert fit[name][2:] == approx(other[name][2:], rel=1e-5)
    assert fit["log EC50"][-2:] == approx(np.log10(fit["EC50"][-2:]), rel=1e-5)
    assert fit.derive("1/EC50")[-2:] == approx(1 / np.array(fit["EC50"][:-3:-1]), rel=1e-5)


@pytest.mark.parametrize(("height", "ends_at"), [(0.97, 7), (0.6, 3)])
def test_an_interval_spans_a_rival_minimum_only_if_f_allows_it(height, ends_at):
    x = np.linspace(0, 10, 41)
    y = np.exp(-((x - 3) ** 2)) + height * np.exp(-((x - 7) ** 2))
    fit = Model(x, y, "A*exp(-(x - m)^2)").solve()
    high = fit["m"].high
    assert ends_at < high < ends_at + 0.5
    rise = rise_at(lambda a: a * np.exp(-((x - high) ** 2)) - y, [1], fit)
    assert rise == approx(stats.f.ppf(0.95, 1, 39), rel=1e-4)


def test_a_curved_valley_is_followed_over_many_decades():
    x = np.linspace(290, 330, 7)
    y = noisy(1e9 * np.exp(-6000 / x), 1.0)
    direct, logged = (Model(x, y, text).solve() for text in ("A*exp(-B/x)", "exp(a - B/x)"))
    assert direct["A"].high > 100 * direct["A"].low > 0
    assert np.log(direct["A"][-2:]) == approx(logged["a"][-2:], rel=1e-5)


def test_a_curve_that_need_not_level_off_has_no_upper_limit():
    x = np.arange(1.0, 9)
    y = noisy(20 * x / (30 + x), 0.3, seed=1)
    fit = Model(x, y, "Vmax*x/(Km + x)").solve()
    line = Regression(x, y, intercept=False).solve()  # The limit of a large Km.
    assert (line.sse - fit.sse) / (fit.sse / 6) < stats.f.ppf(0.95, 1, 6)
    assert fit["Km"].high == fit["Vmax"].high == math.inf and 0 < fit["Km"].low < fit["Km"].value
    assert "no upper limit" in repr(fit)


def test_a_slope_does_not_jump_across_zero_to_the_mirror_image_of_the_fit():
    y = noisy(100 / (1 + 90 / DOSES), 6, seed=5)
    fit = Model(DOSES, y, HILL).solve()
    slope = fit["hill"]
    assert slope.value < 2 * slope.error and slope.low > 0

    def misses(p):  # The refit runs to a power law, the limit of a large EC50.
        return p[0] + p[1] * DOSES**slope.low - y

    assert rise_at(misses, [0, 1], fit) == approx(stats.f.ppf(0.95, 1, 20), rel=1e-5)


def test_a_negative_km_does_not_rule_out_a_large_one():
    x = np.arange(1.0, 9)
    y = noisy(20 * x / (40 + x), 0.4, seed=0)
    y += 0.012 * x**2 - 0.06 * x  # Which bends it the wrong way.
    fit = Model(x, y, "Vmax*x/(Km + x)").solve()
    assert fit["Km"].value < 0 and rise_at(lambda v: v * x / (500 + x) - y, [100], fit) < stats.f.ppf(
        0.95, 1, 6
    )
    assert fit.intervals().tolist() == [[-math.inf, math.inf]] * 2
    bent = Model(x, noisy(5 * x / (12 - x), 0.1), "Vmax*x/(Km + x)").solve()
    assert -13 < bent["Km"].low < bent["Km"].high < -11


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("seed", [5, 14, 32])
def test_a_width_stays_on_its_side_of_zero(seed, side):
    x = np.linspace(0, 10, 14)
    y = noisy(np.exp(-((x - 4) ** 2) / 1.28), 0.3, seed)
    fit = Model(x, y, "A*exp(-(x - m)^2/(2*s^2)) + C", start={"s": side}).solve()
    near, far = (side * np.array(fit["s"][-2:]))[::side]
    assert not near < 0 and far > 0.8 and fit.is_approximate()


@pytest.mark.parametrize("seed", [8, 16])
def test_a_rival_wave_does_not_pull_in_the_mirrored_frequency(seed):
    x = np.linspace(0, 10, 14)
    y = noisy(np.sin(1.5 * x + 0.3), 0.7, seed)
    usual, mirrored = (Model(x, y, "A*sin(w*x + p) + C", start={"w": w}).solve()["w"] for w in (1.5, -1.5))
    assert 0 <= usual.low < usual.value - 4 * usual.error  # It does span a rival.
    assert mirrored.value + 4 * mirrored.error < mirrored.high <= 0
    assert mirrored.low == approx(-usual.high, rel=1e-4)


def test_a_fit_is_approximate_where_its_faintest_part_is_within_three_critical_values_of_nothing():
    x, said = np.linspace(0, 10, 40), []
    for height in (0.2, 0.3, 0.45, 0.6, 2):
        y = noisy(50 + 9 * x + height * np.exp(-((x - 4) ** 2)), 0.1)
        fit = Model(x, y, "a + b*x + A*exp(-(x - m)^2)").solve({"a": 50, "b": 9, "A": height, "m": 4})
        held = Regression(np.column_stack([x, np.exp(-((x - fit["m"].value) ** 2))]), y).solve()
        signal = held.t_values[2] * held.residual_sd / fit.residual_sd
        assert least_signal(fit, fit.triangle / fit.residual_sd) == approx(signal)
        said.append(fit.is_approximate())
        assert said[-1] == (signal < 3 * stats.t.ppf(0.975, 36))
    assert said[0] and not said[-1]


@pytest.mark.parametrize(
    ("name", "runs", "called"), [("Km far", 40, True), ("Sine, noise of 70%", 12, False)]
)
def test_weak_data_is_covered_or_called_approximate(name, runs, called):
    shares, promised, _ = coverage_of(name, runs)
    assert promised[0] == called and (shares[:2].min() >= 0.9 or not called)


def test_bounds_hold_in_every_refit():
    y = noisy(5 * np.exp(-T / 4) + 1, 0.3)
    fit = Model(T, y, "A*exp(-x/tau) + C", bounds={"C": (-0.1, None)}).solve()
    assert fit["C"].value > -0.1 and fit["C"].low == -0.1
    top = fit["tau"].high
    rise = rise_at(lambda a: a * np.exp(-T / top) - 0.1 - y, [5], fit)
    assert rise == approx(stats.f.ppf(0.95, 1, 9), rel=1e-5)


def test_a_fixed_parameter_and_an_exact_fit_have_no_width():
    fit = Model(T, noisy(5 * np.exp(-T / 4), 0.2), "A*exp(-x/tau) + C", fixed={"C": 0.1}).solve()
    assert fit["C"][2:] == (0.1, 0, 0.1, 0.1)
    assert fit.derive("tau + C").high == approx(fit["tau"].high + 0.1)
    assert Model(T, 5 * np.exp(-T / 4), "A*exp(-x/tau)").solve()["tau"][-2:] == approx((4, 4))


@pytest.mark.parametrize("loss", [core.Squared(), core.Huber(), core.Absolute()], ids=str)
def test_a_straight_formula_has_the_intervals_of_a_basis(loss):
    x = np.linspace(2000, 2020, 31)
    y = noisy(x / 4, 1)
    theirs = Regression(x, y, loss=loss).solve().intervals()
    assert Model(x, y, "a + b*x", loss=loss).solve().intervals() == approx(theirs, rel=1e-3)


@pytest.mark.parametrize("kind", ["counts", "totals"])
def test_counts_have_the_likelihood_ratio_interval(kind):
    rng, share = np.random.default_rng(0), 0.9 * np.exp(-T / 4)
    if kind == "counts":
        y = rng.poisson(20 * share)
        fit = Model(T, y, "A*exp(-x/tau)", loss=core.Poisson()).solve()
    else:
        y = rng.binomial(20, share * 0.8)
        fit = Model(T, y, "A*exp(-x/tau)", loss=core.Logistic(), totals=np.full(12, 20)).solve()

    def cost(a, tau):
        mean = a * np.exp(-T / tau)
        return (
            -2
            * (stats.poisson.logpmf(y, mean) if kind == "counts" else stats.binom.logpmf(y, 20, mean)).sum()
        )

    for end in fit["tau"][-2:]:
        span = (0.01, 99 if kind == "counts" else 0.999)
        refit = optimize.minimize_scalar(cost, bounds=span, args=(end,), options={"xatol": 1e-9})
        assert refit.fun - cost(*fit.coefficients) == approx(stats.chi2.ppf(0.95, 1), rel=1e-5)


def test_a_sample_of_many_rows_gives_the_same_intervals_for_a_narrow_peak():
    x = np.linspace(0, 100, 20_000)
    y = noisy(5 * np.exp(-(((x - 40) / 0.05) ** 2)) + 1, 0.5)
    fit = Model(x, y, "A*exp(-((x - m)/s)^2) + C").solve([5, 1, 40, 0.05])
    for some, every in zip(fit.quantities(), fit.quantities(budget=Budget()), strict=True):
        assert some[-2:] == approx(every[-2:], abs=0.15 * every.error)


def test_an_end_that_there_is_no_time_for_is_not_guessed():
    fit = Model(DOSES, noisy(100 / (1 + 3 / DOSES), 6), HILL).solve()
    assert np.isnan([each[-2:] for each in fit.quantities(budget=Budget(100))]).all()


def test_a_ratio_on_a_basis_has_fiellers_interval():
    fit = Regression(T, noisy(T - 4, 2)).solve()
    (root,) = fit.inverse(0, measured=False)
    assert fit.derive("-intercept/slope")[-2:] == approx((root.low, root.high), rel=1e-6)
    assert fit["x"][2:] == approx((fit.coefficients[1], fit.standard_errors[1], *fit.intervals()[1]))
    flat = Regression(T, noisy(0.05 * T, 1, seed=3)).solve()
    assert flat["x"].low < 0 < flat["x"].value
    # Two rays, of which one alone would rule out every negative value.
    assert flat.derive("1/x")[-2:] == flat.derive("-intercept/x + 1/x")[-2:] == (-math.inf, math.inf)
    assert flat.derive("1/x^2")[-2:] == approx((1 / flat["x"].high ** 2, math.inf), rel=1e-4)


def test_an_ld50_is_the_same_derived_or_read_from_the_curve():
    x = np.linspace(-3, 3, 80)
    y = np.random.default_rng(0).random(80) < special.expit(2 * x - 1)
    fit = Regression(x, y, loss=core.Logistic()).solve()
    (half,) = fit.inverse(0.5)
    assert fit.derive("-intercept/x")[-2:] == approx((half.low, half.high), rel=1e-6)


def test_a_power_in_a_label_may_be_typed_with_a_caret():
    fit = Regression([0, 1, 2, 3, 4], [0, 1, 4, 9, 17], core.Polynomial(2)).solve()
    assert fit.derive("2*`x^2`").value == approx(2 * fit.coefficients[2])


def test_a_label_that_is_a_formula_is_quoted():
    fit = Regression(T, noisy((T - 4) ** 2, 1), core.Polynomial(2)).solve()
    square = fit.labels[2]
    assert fit.derive(f"-x/(2*`{square}`)").value == approx(-fit["x"].value / 2 / fit[square].value)
    with pytest.raises(InputError, match="backticks"):
        fit.derive(f"-x/(2*{square})")
    with pytest.raises(InputError, match="no coefficient called Km"):
        fit["Km"]
    assert list(fit) == list(fit.labels) and "x" in fit and "Km" not in fit


@pytest.mark.parametrize(
    "bar",
    [lambda x: 0.1 * x**2, lambda x: 1 + x, lambda x: np.where(x > 6, 3, 0.5), lambda x: 0 * x + 2],
    ids=["a share of y", "growing with x", "two instruments", "even"],
)
def test_a_new_point_has_the_error_bar_of_its_place(bar):
    x, new = np.linspace(1, 10, 30), np.array([1.5, 4, 9.5, 11])
    fit = Regression(x, noisy(x**2, bar(x)), core.Polynomial(2), sigma=bar(x)).solve()
    assert fit.margins(new)[1] == approx(fit.margins(new, sigma=bar(new))[1], rel=0.15)
    (found,) = fit.inverse(90)
    assert [fit.bands(found.low)[1][1], fit.bands(found.high)[1][0]] == approx([90, 90])


def test_intervals_cover_the_truth_where_bars_grow_with_y():
    shares, promised, _ = coverage_of("Line, bars of 10% of y", 150)
    assert all(promised) and shares.min() > 0.9 and LOWEST < shares[-1] < HIGHEST


def test_a_fit_prints_as_a_table_and_its_names_stay_text():
    table = pd.DataFrame({"<b>dose</b>": T})
    fit = Regression(table, noisy(2 * T, 1)).solve()
    title, head, _, row = repr(fit).splitlines()
    name, value, error, low, _, high = row.split()
    assert "12 points" in title and "95% interval" in head and name == "<b>dose</b>"
    assert [float(text) for text in (value, error, low, high)] == approx(fit[name][2:], rel=5e-3)
    assert "<th>&lt;b&gt;dose&lt;/b&gt;</th>" in fit._repr_html_() and value in fit._repr_html_()
    assert "No standard errors: a penalty" in repr(Regression(T, T, ridge=1).solve())


def test_a_run_prints_as_one_line():
    run = core.descend(Regression(T, 2 * T), core.Adam())
    assert repr(run) == f"<Run of Adam: converged after {run.steps} steps, loss {run.losses[-1]:.6g}>"
