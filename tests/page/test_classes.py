"""Losses on the page, through `reply`."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import core
from core.settings import setting
from tests.stage import page_of, traces
from ui.experiment.experiment import Experiment
from ui.scene.data_sets import built_in
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.show.figures.fit_parts import drawing_at


def test_over_one_input_the_height_of_a_click_chooses_between_the_two_values_of_y():
    page = page_of(Scene(Points.of([[1, -1], [2, 5], [3, -1], [4, 5]]), loss=core.Logistic()))
    page.send({"type": "point", "row": 4, "at": [5, 0.8]}, {"type": "point", "row": 1, "at": [2, 0.3]})
    assert list(page.session.scene.points.table[:, 1]) == [-1, -1, -1, 5, 5]
    assert [list(each["y"]) for each in traces(page.show, "points")] == [[0, 0, 0], [1, 1]]


@pytest.mark.parametrize("mode", ["descent", "fit"])
def test_in_the_plane_clicks_build_both_classes_from_an_empty_chart(mode):
    page = page_of(Scene(built_in("ring"), loss=core.Logistic()).viewed(mode=mode))
    page.send({"type": "clear"})
    for row, (adding, at) in enumerate([("first", [1, 1]), ("second", [5, 1]), ("second", [1, 5])]):
        page.set("view.adding", adding)
        page.send({"type": "point", "row": row, "at": at})
    page.send({"type": "point", "row": 0, "at": [2, 1]})
    assert page.session.scene.points.table.tolist() == [[2, 1, 0], [5, 1, 1], [1, 5, 1]]
    assert "separated" in str(page.show)
    page.set("ridge", 0.01)
    best = next(layer for layer in traces(page.show, "boundary") if layer["meta"].get("answer"))
    fit = page.session.experiment().fit
    odds = fit.predict([best["x"][3], best["y"][70]])
    assert best["z"].ravel().reshape(len(best["y"]), -1)[70, 3] == pytest.approx(
        np.log(odds / (1 - odds)), rel=1e-4
    )


def test_a_users_loss_needs_no_other_edit(monkeypatch):
    monkeypatch.setitem(core.LOSSES, "soft", None)  # So that it is taken out again.

    @dataclass(frozen=True)
    class Soft(core.Loss):
        key, name, idea = "soft", "Soft", "A rounded corner."
        size: float = setting(1.0, "Size", "Of the corner.", low=0.01, high=100)

        def value(self, output, y):
            return np.hypot(self.size, output - y)

        def slope(self, output, y):
            return (output - y) / self.value(output, y)

        def curvature(self, output, y):
            return self.size**2 / self.value(output, y) ** 3

    scene = Scene(built_in("outliers"), loss=Soft(2), steps=1000)
    page = page_of(scene)
    assert page.session.scene.loss == Soft(2)
    assert page.show["runners"][0]["outcome"] == "converged"
    assert "fault" not in page_of(replace(scene, ridge=0.1).viewed(mode="fit")).show


def test_a_formula_for_the_probability_has_the_boundary_of_the_same_basis():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 2))
    scene = Scene(Points.of(np.column_stack([x, x @ [1, 2] > rng.logistic(size=60)]), ("u", "v", "y")))
    scene = replace(scene, loss=core.Logistic(), model="1/(1 + exp(-a - b*u - c*v))", steps=3000)
    drawn = []
    for kind in "basis", "model":
        experiment = Experiment(replace(scene, kind=kind))
        drawing = drawing_at(experiment, x, linked=False)
        drawn.append(drawing.values_for(experiment.problem.minimum))
        for mode in "fit", "descent":
            assert "fault" not in page_of(replace(scene, kind=kind).viewed(mode=mode)).show
    assert drawing["link"] == "logit" and drawn[1] == pytest.approx(drawn[0], abs=1e-6)
