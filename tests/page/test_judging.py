"""The tabs that check, compare and cross-validate a fit, as the page gets them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

import core
from core.samples import Sample
from tests.stage import blocks, chart, number, page_of, traces
from ui.scene.examples import EXAMPLES
from ui.scene.pick import Pick
from ui.scene.points import Points, sampled
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Sheet


def page_on(scene, panel):
    return page_of(scene.viewed(mode="fit", panel=panel))


def words(page):
    texts = [f"{block['text']} {block['detail']}" for block in blocks(page.show, "actions")]
    return " ".join(texts + [block["text"] for block in blocks(page.show, "text")]).replace(
        "\N{NO-BREAK SPACE}", " "
    )


def press(page, label):
    page.send(
        next(each for each in blocks(page.show, "actions")[0]["buttons"] if each["label"] == label)["gesture"]
    )


def figures(page):
    rows = blocks(page.show, "comparison")[0]["rows"]
    return [[number(cell.split()[0]) for cell in row["cells"]] for row in rows]


def test_the_influential_point_is_named_left_out_compared_and_put_back():
    scene = EXAMPLES["Anscombe's quartet: III"]
    (x, y), page = scene.points.table.T, page_on(scene, "check")
    cooks = sm.OLS(y, sm.add_constant(x)).fit().get_influence().cooks_distance[0]
    assert chart(page.show, "influence")["traces"][-2]["y"] == approx(cooks)
    assert "Row 25 is influential" in words(page)
    press(page, "Leave out row 25")
    assert 2 not in chart(page.show, "residuals")["traces"][-2]["meta"]["rows"]
    press(page, "Compare with all rows")
    page.reload()
    slopes = [np.polyfit(line["x"], line["y"], 1)[0] for line in traces(page.show, "line")]
    assert slopes == approx([np.polyfit(x, y, 1)[0], np.polyfit(np.delete(x, 2), np.delete(y, 2), 1)[0]])
    assert "they come from different rows" in words(page) and "F(" not in words(page)
    page.send({"type": "leave-out", "row": 2})
    assert [row["label"] for row in blocks(page.show, "comparison")[0]["rows"]] == ["A"]


def test_a_row_that_alone_decides_the_slope_is_named():
    assert "rests on row 41 alone" in words(page_on(EXAMPLES["Anscombe's quartet: IV"], "check"))


def test_a_simpler_fit_that_predicts_as_well_is_named():
    x = np.linspace(-1, 1, 60)
    y = x + 0.25 * x**2 + np.random.default_rng(0).normal(0, 0.2, 60)
    page = page_on(Scene(Points.of(np.column_stack([x, y]))), "compare")
    page.send({"type": "pin"}, {"type": "set", "values": {"basis": "polynomial", "basis.degree": 2}})
    assert "A is simpler" in words(page)


def test_a_parabola_beats_a_line_for_fuel_economy(reference):
    cars = pd.read_csv(reference / "files" / "Auto.csv", na_values="?").dropna()
    page = page_on(Scene(Points.of(cars[["horsepower", "mpg"]].to_numpy())), "compare")
    press(page, "Pin this fit")
    page.send({"type": "set", "values": {"basis": "polynomial", "basis.degree": 2}})
    line, parabola = (sm.OLS(cars.mpg, np.vander(cars.horsepower, count)).fit() for count in (2, 3))
    assert [row[2] for row in figures(page)] == approx([line.aic, parabola.aic], abs=0.05)
    assert "The fit on show is best" in words(page)
    assert f"F(1, 389) = {parabola.compare_f_test(line)[0]:.0f}" in words(page)
    page.send({"type": "pin"}, {"type": "set", "values": {"basis.degree": 5}})
    assert "B has the lowest cross-validated error" in words(page)
    page.set("view.panel", "overfitting")
    for seed in range(3):
        page.set("seed", seed)
        assert "chooses degree 2." in words(page)


def test_pins_are_limited_shown_removed_and_undone():
    page = page_on(Scene(sampled(Sample()), core.Polynomial()), "compare")
    for degree in range(1, 6):
        page.set("basis.degree", degree)
        page.send({"type": "pin"}, {"type": "pin"})
    assert "At most 4" in str(page.show["notice"]) and len(traces(page.show, "line")) == 5
    first, second = (row["pin"] for row in blocks(page.show, "comparison")[0]["rows"][:2])
    page.send({"type": "use-pin", "id": second}, *[{"type": "unpin", "id": first}] * 2)
    assert page.session.scene.basis.degree == 2 and [row[0] for row in figures(page)] == [3, 4, 5]
    page.send({"type": "undo"})
    assert [row[0] for row in figures(page)] == [2, 3, 4, 5]


def test_a_fit_to_the_logarithm_is_drawn_in_the_units_of_y_and_not_ranked():
    scene = Scene(sampled(Sample("growth", noise=0.02)), log_y=True)
    page = page_on(replace(scene, log_y=False, pins=(scene.as_pin(),)), "compare")
    x, y = scene.points.table.T
    drawn = traces(page.show, "line")[0]
    assert drawn["y"] == approx(np.exp(np.polyval(np.polyfit(x, np.log(y), 1), drawn["x"])))
    assert "units of ln y" in words(page) and not any(blocks(page.show, "comparison")[0]["rows"][0]["lowest"])


def test_every_degree_is_tried_so_the_choice_is_the_true_one():
    x = np.linspace(-1, 1, 300)
    y = np.polynomial.legendre.legval(x, [0] * 17 + [1]) + 0.01 * np.random.default_rng(0).standard_normal(
        300
    )
    page = page_on(Scene(Points.of(np.column_stack([x, y])), core.Legendre(30)), "overfitting")
    assert list(chart(page.show, "sizes")["traces"][0]["x"]) == list(range(33))
    press(page, "Use degree 17")
    assert page.session.scene.basis.degree == 17


@pytest.mark.parametrize("penalty", ["none", "ridge"])
def test_a_freer_model_trades_bias_for_variance(penalty):
    page = page_on(Scene(sampled(Sample()), core.Legendre(9)).viewed(penalty=penalty), "variance")
    bias, variance, _ = (
        trace["y"][:: 1 if penalty == "none" else -1] for trace in chart(page.show, "trade-off")["traces"][:3]
    )
    assert bias[0] > 30 * bias[-1] and variance[-1] > 5 * variance[0]
    fresh, mean, truth, _ = traces(page.show, "line")
    assert np.isnan(fresh["x"]).sum() == 19 and truth["y"] == approx(2 * np.sin(truth["x"]))
    assert np.interp([1, 3, 5], mean["x"], mean["y"]) == approx(2 * np.sin([1, 3, 5]), abs=0.1)


@pytest.mark.parametrize("panel", ["compare", "overfitting"])
def test_slow_figures_wait_for_the_end_of_a_drag(panel):
    scene = Scene(sampled(Sample()), core.Polynomial())
    page = page_on(replace(scene, pins=(replace(scene, basis=core.Linear()).as_pin(),)), panel)
    before, move = words(page), {"type": "point", "row": 3, "at": [0.7, 9], "drag": "a"}
    page.send(move | {"dragging": True})
    assert words(page) == before
    page.send(move)
    assert before != words(page) == words(page_on(page.session.scene, panel))


def awkward_scene(rng):
    rows = int(rng.choice([1, 2, 3, 5, 12, 40]))
    x, classes = rng.uniform(1, 5, rows).round(rng.choice([0, 3])), rng.random() < 0.2
    y = (
        (rng.random(rows) < 0.5) * 1.0
        if classes
        else np.exp(x / 3) + rng.choice([0, 1]) * rng.standard_normal(rows)
    )
    values = x, y, rng.uniform(0.5, 2, rows), rng.integers(0, 3, rows), rng.standard_normal(rows)
    sheet = Sheet(tuple(Column(name, column) for name, column in zip("xysgz", values, strict=True)))

    def one(*choices):
        return choices[rng.integers(len(choices))]

    points = Points(sheet, Pick(one((0,), (0,), (0, 4)), 1, one(None, 2), one(None, 3)))
    points = one(points, points, sampled(Sample(count=rows, noise=one(0, 0.3))))

    def model():
        return Scene(
            points.picked(left_out=one((), (), (0,))),
            one(core.Linear(), core.Polynomial(2), core.Gaussian(3)),
            loss=one(core.Squared(), core.Logistic())
            if classes
            else one(core.Squared(), core.Squared(), core.Absolute(), core.Huber()),
            grouping=one("pooled", "offset", "separate"),
            log_y=one(False, False, True),
            **one(
                {},
                {},
                {"ridge": 0.1},
                {"lasso": 0.1},
                {"intercept": False},
                {"kind": "model", "model": "a*exp(b*x)"},
            ),
        )

    scene = replace(
        model(), pins=(model().as_pin(), model().as_pin()), test=one(0, 0.3), absolute=one(False, True)
    )
    return scene.viewed(penalty=one("none", "none", "ridge", "lasso"))


@pytest.mark.parametrize("seed", range(10))
def test_every_tab_says_something_sound_about_any_fit(seed):
    page = page_on(awkward_scene(np.random.default_rng(seed)), "check")
    for panel in ("check", "compare", "overfitting", "variance"):
        page.set("view.panel", panel)
        if page.show["details"]["open"] == panel:
            shown = words(page) + str(blocks(page.show, "comparison"))
            assert words(page) and not any(
                word in shown for word in ("nan", "= undefined", "is undefined.", "∞")
            )


def test_a_pin_that_cannot_be_fitted_gives_its_reason_beside_the_others():
    scene = Scene(basis=core.Terms("ln(x)"))
    page = page_on(replace(scene, basis=core.Linear(), pins=(scene.as_pin(),)), "compare")
    assert "A: The term ln(x) is undefined" in words(page)
    assert [row["cells"][0] for row in blocks(page.show, "comparison")[0]["rows"]] == ["–", "2"]
