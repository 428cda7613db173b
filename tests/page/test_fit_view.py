import random
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit

from core import Absolute, Gaussian, Polynomial, Terms
from tests.page.fit_view import BILLS, layers, opened, shown, words
from tests.stage import exported, grid, send
from ui.experiment.experiment import Experiment
from ui.scene.data_sets import built_in
from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Sheet
from ui.show.results import results

WAVE = Terms("x, x^2, sin(2*pi*x/365.25), cos(2*pi*x/365.25)")


def measured(x, y, sigma):
    columns = Column("x", x), Column("y", y), Column("sd", sigma)
    return Points(Sheet(columns), Pick((0,), 1, sigma=2))


def assert_agrees(result, reference):
    ours = [[each.value, each.error, each.low, each.high, each.p] for each in result.coefficients]
    theirs = np.column_stack([reference.params, reference.bse, reference.conf_int(), reference.pvalues])
    assert np.array(ours) == pytest.approx(theirs, rel=1e-7)
    figures = {figure.key: figure.value for figure in result.figures}
    wanted = reference.rsquared, reference.rsquared_adj, reference.fvalue, reference.aic
    assert [figures[key] for key in ("r_squared", "adjusted_r_squared", "f_value", "aic")] == pytest.approx(
        wanted
    )


def test_the_fit_view_runs_no_descent_and_has_its_own_tabs(monkeypatch):
    monkeypatch.setattr(Experiment, "runs", property(lambda _: pytest.fail("A descent was run.")))
    show = shown(Scene(), panel="sweep")
    assert [chart["id"] for chart in show["charts"]] == ["fit"] and not show["runners"]
    assert show["details"]["open"] == "result" and "sweep" not in dict(show["details"]["tabs"])
    assert show["answer"]["equation"] == "y = −0.47619 + 20.257 x"


def test_groups_reverse_the_slope_of_the_penguins_bills():
    (x, y), groups = BILLS.table.T, BILLS.groups
    (pooled,), (offset,), separate = (
        results(Experiment(Scene(BILLS, grouping=way))).fits for way in ("pooled", "offset", "separate")
    )
    assert_agrees(pooled, sm.OLS(y, sm.add_constant(x)).fit())
    assert_agrees(offset, sm.OLS(y, np.column_stack([x**0, x, groups == 1, groups == 2])).fit())
    for at, fit in enumerate(separate):
        assert_agrees(fit, sm.OLS(y[groups == at], sm.add_constant(x[groups == at])).fit())
    assert pooled.coefficients[1].high < 0 < min(fit.coefficients[1].low for fit in [offset, *separate])


def test_a_group_that_cannot_be_fitted_leaves_the_others():
    x = np.array([1.0, 2, 3, 4, -1, -2])
    kinds = Column("kind", np.array([0.0, 0, 0, 0, 1, 1]), labels=("good", "bad"))
    points = Points(Sheet((Column("x", x), Column("y", x + 5), kinds)), Pick(group=2))
    show = shown(Scene(points, Terms("ln(x)"), grouping="separate"))
    assert list(grid(show)["b₁"]) == ["good"]
    assert "bad has no fit" in words(show["details"])


def test_a_fit_to_ln_y_is_shown_in_the_original_units_and_names_what_it_drops():
    x = np.arange(8.0)
    y = 3 * np.exp(0.5 * x + np.random.default_rng(0).normal(0, 0.05, 8))
    y[2] = 0
    scene, used = Scene(measured(x, y, 0.1 + y / 20), log_y=True), y > 0
    reference = sm.WLS(
        np.log(y[used]), sm.add_constant(x[used]), weights=(y / (0.1 + y / 20))[used] ** 2
    ).fit()
    assert_agrees(results(Experiment(scene)).fits[0], reference)
    show, (a, b) = shown(scene, predict=(4.5,), inverse=(30,), log_up=True), reference.params
    assert show["answer"]["equation"] == f"y = {np.exp(a):.5g} exp({b:.5g} x)"
    (line,) = layers(show, "line")
    assert line["y"] == pytest.approx(np.exp(a + b * line["x"]))
    marks = [mark["at"] for mark in layers(show, "mark")]
    assert np.array(marks) == pytest.approx(
        np.array([[4.5, np.exp(a + 4.5 * b)], [(np.log(30) - a) / b, 30]])
    )
    assert "no logarithm: row 3" in " ".join(show["conditions"])
    assert "1 point with y ≤ 0" in show["charts"][0]["caption"]
    assert layers(show, "points")[-1]["rows"].tolist() == np.flatnonzero(~used).tolist()


def test_a_formula_with_error_bars_agrees_with_scipy():
    x, sigma = np.linspace(0, 8, 15), np.linspace(0.05, 0.2, 15)
    y = 5 * np.exp(-x / 2) + np.random.default_rng(1).normal(0, sigma)
    scene = Scene(measured(x, y, sigma), kind="model", model="A*exp(-x/tau)", absolute=True)
    (fit,) = results(Experiment(scene)).fits
    best, covariance = curve_fit(lambda x, a, tau: a * np.exp(-x / tau), x, y, (5, 2), sigma, True)
    assert [each.value for each in fit.coefficients] == pytest.approx(best, rel=1e-6)
    assert [each.error for each in fit.coefficients] == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-4)
    chi_squared = (((best[0] * np.exp(-x / best[1]) - y) / sigma) ** 2).sum()
    assert {figure.key: figure.value for figure in fit.figures}["chi_squared"] == pytest.approx(chi_squared)


def test_figures_that_do_not_hold_are_left_out_with_the_reason():
    show = shown(Scene(ridge=1), statistics=True)
    assert list(grid(show)["intercept"]) == ["Value"]
    assert list(grid(show, "Quality of the fit")) == ["R²", "RMSE", "Points"]
    assert "No Adjusted R², F or AIC: a penalty" in words(show["details"])


def test_values_and_intervals_lead_and_the_tests_are_one_step_away():
    session = opened(Scene())
    show, (x, y) = send(session), Scene().points.table.T
    (_, slope), reference = grid(show).values(), sm.OLS(y, sm.add_constant(x)).fit()
    assert list(slope) == ["Value", "95% interval", "Std. error"]
    assert [each["title"] for each in show["details"]["blocks"] if each["type"] == "grid"] == ["Values"]
    show = send(session, {"type": "set", "values": {show["details"]["blocks"][-1]["field"]: True}})
    _, slope = grid(show, "Tests").values()
    assert float(slope["t"]) == pytest.approx(reference.tvalues[1], abs=0.1)
    assert float(grid(show, "Quality of the fit")["AIC"]["Value"]) == pytest.approx(reference.aic, abs=0.1)


@pytest.mark.parametrize("count", [3, 12])
def test_groups_stand_side_by_side_under_one_formula(count):
    x, group = np.tile(np.arange(1.0, 9), count), np.repeat(np.arange(count), 8)
    y = np.random.default_rng(0).normal(10 * x / (1 + group / 4 + x), 0.02)
    columns = Column("x", x), Column("y", y), Column("g", group, labels=tuple("abcdefghijkl"[:count]))
    scene = Scene(Points(Sheet(columns), Pick(group=2)), grouping="separate")
    assert shown(scene)["answer"]["equation"] == "y = b₀ + b₁ x"
    show = shown(replace(scene, kind="model", model="Vmax*x/(Km + x)"), statistics=True)
    assert "mfrac" in str(show["answer"]["math"])
    for at, name in enumerate(columns[2].labels):
        value, interval = (grid(show)["Km"][name] if count == 3 else grid(show)[name]["Km"]).split("\n")
        best, _ = curve_fit(lambda x, top, half: top * x / (half + x), x[group == at], y[group == at])
        low, high = map(float, interval.split(" to "))
        assert float(value) == pytest.approx(best[1], abs=0.002) and low < best[1] < high


@pytest.mark.parametrize("log_across", [False, True])
@pytest.mark.parametrize("log_y", [False, True])
def test_a_straight_line_is_drawn_as_a_curve_where_a_logarithm_bends_it(log_y, log_across):
    x, y = np.array([1.0, 3, 10, 30, 100]), np.array([2.0, 3, 4, 9, 60])
    scene = Scene(Points.of(np.column_stack([x, y])), log_y=log_y)
    (line,) = layers(shown(scene, mode="fit", log_across=log_across, log_up=False), "line")
    true = np.polyval(np.polyfit(x, np.log(y) if log_y else y, 1), x)
    across = np.log if log_across else np.asarray
    drawn = np.interp(across(x), across(line["x"]), line["y"])
    assert drawn == pytest.approx(np.exp(true) if log_y else true, abs=0.1)


@pytest.mark.parametrize("mode", ["fit", "descent"])
@pytest.mark.parametrize("view", [{}, {"predict": (47482.0,)}, {"zoom": (10_000, 10_900, 355, 375)}])
def test_the_yearly_wave_is_drawn_to_a_pixel(mode, view):
    points = built_in("co2")
    show = shown(Scene(points, WAVE), mode=mode, **view)
    chart = show["charts"][0]
    across, up = chart["zoom"]["ranges"] or [chart["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]

    def columns(x):
        turn = 2 * np.pi * x / 365.25
        return np.column_stack([x**0, x / 1e4, (x / 1e4) ** 2, np.sin(turn), np.cos(turn)])

    x = np.linspace(*across, 50_000)
    true = columns(x) @ np.linalg.lstsq(columns(points.table[:, 0]), points.table[:, 1])[0]
    drawn = [(line["x"], line["y"]) for line in layers(show, "line")]
    best = Experiment(Scene(points, WAVE)).problem.minimum
    drawn += [(curve["x"], best @ np.array(curve["predictor"]["columns"])) for curve in layers(show, "curve")]
    assert len(drawn) == (2 if mode == "descent" else 1)
    for curve in drawn:
        assert np.abs(np.interp(x, *curve) - true).max() < np.ptp(up) / 600


def test_no_line_band_or_term_crosses_a_pole():
    x = np.array([-3, -2, -1, -0.5, 0.7, 1, 2, 3.5])
    scene = Scene(Points.of(np.column_stack([x, 2 / x + np.sin(9 * x) / 9])), Terms("1/x"))
    fit, descent = (shown(scene, mode=mode, bands=True, parts=True) for mode in ("fit", "descent"))
    drawn = [(line["x"], line["y"]) for line in layers(fit, "line")[1:]]  # The first is the constant term.
    drawn += [
        (band["x"][: len(band["x"]) // 2], band["y"][: len(band["y"]) // 2]) for band in layers(fit, "band")
    ]
    drawn += [(layer["x"], layer["x"]) for kind in ("curve", "parts") for layer in layers(descent, kind)]
    assert len(drawn) == 6
    for x, y in drawn:
        assert not ((x[:-1] < 0) & (x[1:] > 0) & np.isfinite(y[:-1] + y[1:])).any()


def test_measured_data_is_locked_and_a_zoom_goes_with_it():
    session = opened(Scene(built_in("penguins")))
    chart = send(session, {"type": "set", "values": {"view.zoom": [180, 200, 3000, 4000]}})["charts"][0]
    assert chart["gesture"] is None and chart["zoom"]["ranges"] == [[180, 200], [3000, 4000]]
    chart = send(session, {"type": "set", "values": {"view.editing": True, "pick.y": 4}})["charts"][0]
    assert chart["gesture"] == {"type": "points"} and chart["zoom"]["ranges"] is None


def test_a_refused_y_takes_the_old_answer_with_it():
    session = opened(Scene())
    assert "x = 2.49" in words(send(session, {"type": "inverse", "texts": ["50"]})["details"])
    show = send(session, {"type": "inverse", "texts": ["fifty"]})
    assert "fifty" in show["notice"] and "x = " not in words(show["details"])


def any_points(choose):
    numbers = np.random.default_rng(choose.randrange(1000))
    count, scale = choose.choice([1, 2, 3, 12, 90]), choose.choice([1e-9, 1, 1, 1e12])
    x = choose.choice([numbers.normal(size=count), np.geomspace(1e-3, 1e3, count), np.ones(count)])
    y = scale * choose.choice([np.abs(x) + numbers.normal(size=count), np.zeros(count), 2 + x * x])
    groups = Column("<b>kind", numbers.integers(3, size=count).astype(float), labels=("a", "b", "c"))
    others = Column("sd", scale * numbers.uniform(0.5, 2, count)), Column("z", numbers.normal(size=count))
    sheet = Sheet((Column("x", x), Column("y", y), groups, *others))
    inputs, left_out = choose.choice([(0,), (0,), (0,), (0, 4)]), choose.choice([(), (0,)])
    return Points(
        sheet, Pick(inputs, 1, choose.choice([None, 3]), choose.choice([None, 2]), left_out=left_out)
    )


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_features_gives_a_fit_or_a_reason(seed):
    choose = random.Random(seed)
    points = any_points(choose)
    scene = Scene(
        points, log_y=choose.random() < 0.3, grouping=choose.choice(["pooled", "offset", "separate"])
    )
    models = [{}, {"basis": Polynomial(3)}, {"basis": Gaussian(5)}, {"basis": Terms("1/x, sqrt(x)")}]
    scene = replace(
        scene,
        steps=20,
        test=choose.choice([0, 0, 0.3]),
        **choose.choice([*models, {"kind": "model", "model": "a*exp(b*x)"}]),
    )
    view = {
        name: choose.random() < 0.5
        for name in ("bands", "parts", "log_across", "log_up", "all_digits", "versus", "statistics")
    }
    view["zoom"] = choose.choice(
        [None, None, (1, 1 + 1e-9, -1e90, 1e90), (5, 1, 0, 0), (1e-80, 1e80, 1e-5, 1)]
    )
    view |= {
        "predict": choose.choice([None, (0.0,), (1e90,)]),
        "inverse": choose.choice([None, (0,), (2.5, 1)]),
    }
    session = opened(scene, residuals=choose.choice(["none", "squares"]), **view)
    send(
        session,
        {"type": "set", "values": {"loss": choose.choice(["squared", "squared", "huber", "absolute"])}},
    )
    for mode in ("fit", "descent"):
        show = send(session, {"type": "set", "values": {"view.mode": mode}})
        assert show["charts"] and (show.get("fault") or show.get("answer") or show["runners"])
        layout = show["charts"][0]["layout"]
        for axis in (part for name, part in layout.get("scene", layout).items() if name.endswith("axis")):
            assert axis["range"][0] < axis["range"][1]


def test_an_interval_with_no_upper_limit_says_so_on_the_page_and_in_the_csv():
    x = np.arange(1.0, 9)
    y = np.random.default_rng(1).normal(20 * x / (30 + x), 0.3)
    scene = Scene(Points.of(np.column_stack([x, y])), kind="model", model="Vmax*x/(Km + x)")
    interval = grid(shown(scene))["Km"]["95% interval"]
    low = Experiment(scene).fit["Km"].low
    assert interval.endswith(", no upper limit")
    assert float(interval.split()[1].rstrip(",")) == pytest.approx(low, rel=0.05)
    lines = exported(Experiment(scene), "results").splitlines()
    assert any(line.startswith("Km,") and f"{low!r},," in line and "no upper limit" in line for line in lines)


def test_absolute_error_names_its_tie_its_test_error_and_no_95_percent():
    table = [(x, y) for x in range(3) for y in (1 + x, 2 + x, 6 + 2 * x, 7 + 2 * x)]
    scene = Scene(Points.of(np.array(table, dtype=float)), loss=Absolute())
    show = shown(scene, predict=(1.0,), inverse=(4.0,))
    assert "Approx. interval" in grid(show)["x"] and "95% interval" not in words(show["details"])
    assert "one of many" in str(show)
    figures = results(Experiment(replace(scene, test=0.3))).fits[0].figures
    assert figures[-1].name == "Test mean absolute error"


def test_a_figures_rounded_parameters_redraw_its_curve():
    x = np.linspace(20, 30, 12)
    y = np.random.default_rng(0).normal(np.exp(0.5 * (x - 20)), 8)
    scene = Scene(Points.of(np.column_stack([x, y])), kind="model", model="A*exp(k*x)")
    a, k = (float(each.redrawing()) for each in results(Experiment(scene)).fits[0].coefficients)
    assert a * np.exp(k * x) == pytest.approx(Experiment(scene).fit.fitted, abs=0.004 * np.ptp(y))
