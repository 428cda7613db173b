"""Errors in x, errors by rule and confidence regions, through the page's one door."""

import numpy as np
import pytest

import core
from tests.csv_files import csv_of
from tests.stage import chart, grid, script_variables, setting, traces, uploaded
from ui.experiment.experiment import Experiment
from ui.show.sidebar.data import data_controls
from ui.tables import read_table

_TRUE = np.linspace(1, 9, 14)
DX, DY = np.linspace(0.1, 0.3, 14), np.linspace(0.5, 0.2, 14)
X, Y = np.random.default_rng(0).normal([_TRUE, 20 * np.exp(-_TRUE / 4)], [DX, DY])
DECAY = "A*exp(-x/tau)"
WITH_BARS = csv_of(["x", "y", "dx", "dy"], X, Y, DX, DY)


def fit_on(page):
    return Experiment(page.session.scene).fit


def bars(show):
    return traces(show, "points")[0]


@pytest.mark.parametrize(
    ("head", "across", "up"),
    [
        ("x,y,dx,dy", "dx", "dy"),
        ("x,y,xerr,yerr", "xerr", "yerr"),
        ("time,mass,time error,mass error", "time error", "mass error"),
        ("time,mass,N,SD", None, "SD"),
        ("x,y,dx,other", "dx", None),
    ],
)
def test_errors_in_x_are_recognised(head, across, up):
    table = read_table(csv_of(head.split(","), _TRUE, Y, DX, DY), "t.csv")
    assert (table.x_sigma, table.sigma) == (across, up)


def test_they_are_fitted_drawn_said_and_kept_by_a_reload():
    page, right = uploaded(WITH_BARS), core.Regression(X, Y, sigma=DY, x_sigma=DX).solve()
    page.reload()
    np.testing.assert_allclose(fit_on(page).coefficients, right.coefficients)
    np.testing.assert_allclose(bars(page.show)["error_x"]["array"], DX, rtol=1e-6)
    assert any("nearest point" in line for line in page.show["conditions"])
    assert "…" not in str(grid(page.show))
    page.send({"type": "swap"})
    assert 1 / fit_on(page).coefficients[1] == pytest.approx(right.coefficients[1])
    assert any("are not used" in line for line in page.set("loss", "huber")["conditions"])
    assert fit_on(page).nearest is None


def test_a_rule_is_chosen_sized_and_kept_by_a_reload():
    page = uploaded(csv_of("xy", X, Y + 20))
    page.set("view.mode", "fit")
    page.set("pick.sigma", "percent")
    assert not fit_on(page).noise_is_known
    page.send({"type": "typed", "field": "pick.rule_size", "text": "8 %"})
    page.reload()
    fit = fit_on(page)
    np.testing.assert_allclose(fit.sigma, 0.08 * fit.fitted, rtol=1e-7)
    assert fit.noise_is_known
    assert "8% of y" in page.show["conditions"][0]
    np.testing.assert_allclose(bars(page.show)["error_y"]["array"], 0.08 * fit.y, rtol=1e-6)
    page.send({"type": "typed", "field": "pick.rule_size", "text": "-1"})
    assert page.session.scene.points.rule == core.ErrorRule("percent", 8)
    assert "error_y" not in bars(page.set("pick.sigma", "1/x^2"))
    assert not fit_on(page).noise_is_known
    assert "'absolute'" not in str(data_controls(page.session.scene, False, False))
    page.set("pick.sigma", None)
    assert fit_on(page).sigma is None


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pick.sigma": None, "runner": "bfgs"},
        {"basis": "polynomial", "runner": "newton"},
        {"basis": "gaussian", "runner": "sgd"},
        {"model": DECAY, "runner": "lm", "pick.sigma": "percent"},
        {"pick.x_sigma": None, "pick.sigma": "1/y", "log_y": True},
    ],
)
def test_descent_and_its_script_follow_the_same_loss(settings):
    page = uploaded(WITH_BARS, setting({**settings, "steps": 6, "view.mode": "descent"}))
    experiment = page.session.experiment()
    fit = experiment.fit
    assert not page.show["notice"]
    assert experiment.problem.floor == pytest.approx(
        fit.sse / (2 * len(X)) * (1 if fit.nearest else fit.data.unit**2)
    )
    np.testing.assert_allclose(
        script_variables(experiment)["path"], experiment.run.path, rtol=1e-4, atol=1e-6
    )


@pytest.mark.parametrize("settings", [{"test": 0.3}, {"model": DECAY, "pick.sigma": "sqrt"}])
def test_every_tab_opens(settings):
    page = uploaded(WITH_BARS, setting({**settings, "view.formulas": True, "steps": 20}))
    for mode in ("fit", "descent"):
        for tab, _ in page.set("view.mode", mode)["details"]["tabs"]:
            assert page.set("view.panel", tab)["details"]["open"] == tab
    assert "ρ" in str(page.show["formulas"])


def test_regions_are_for_the_chosen_pair_and_follow_a_dragged_point():
    page = uploaded(csv_of("xy", X, Y))
    for field, value in {"model": f"{DECAY} + C", "view.editing": True, "view.regions": True}.items():
        page.set(field, value)
    page.set("view.region_across", 2)
    before = chart(page.set("view.region_up", 0), "regions")
    assert [axis["title"]["text"] for axis in (before["layout"]["xaxis"], before["layout"]["yaxis"])] == [
        "tau",
        "A",
    ]
    page.send({"type": "download", "kind": "regions"})
    (lines,) = (file.decode().splitlines() for file in page.saved.values())
    assert lines[0] == "level,outline,tau,A"
    outer = [line.split(",")[2:] for line in lines if line.startswith("0.95,region")]
    np.testing.assert_allclose(np.array(outer, float)[:, 1], before["traces"][0]["y"][:-1], rtol=1e-6)
    after = chart(
        page.send(
            {"type": "point", "row": 0, "at": [float(X[0]), float(Y[0] + 2)], "drag": "a", "dragging": True}
        ),
        "regions",
    )
    assert after["layout"] == before["layout"]
    rise = fit_on(page)["A"].value - before["traces"][-1]["y"][0]
    assert rise > 0.5
    assert after["traces"][0]["y"].mean() - before["traces"][0]["y"].mean() == pytest.approx(rise, rel=0.3)
