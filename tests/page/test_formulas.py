"""Formulas on the page: choosing one, what is known of its parameters, and dragging its points."""

import numpy as np
import pytest
from pytest import approx

import core
from core.models import specification
from tests.csv_files import csv_of
from tests.stage import Page, uploaded
from ui.scene.view import DESCENT_TABS, FIT_TABS
from ui.show.sidebar.model import model_controls


@pytest.fixture
def page():
    time = np.linspace(0, 10, 25)
    counts = 90 * np.exp(-time / 1.5) + 10 + np.random.default_rng(0).normal(0, 1, 25)
    return uploaded(csv_of(["time (s)", "counts"], time, counts))


def test_a_suggested_curve_is_taken_with_one_click_and_undone(page):
    before, first = page.session.scene, page.send({"type": "rank"})["bestCurves"][0]["cards"][0]
    assert first["label"] == "Exponential decay" and not first["chosen"]
    page.send(first["gesture"])
    assert page.show["bestCurves"][0]["cards"][0]["chosen"] and "Half-life" in str(page.show["details"])
    page.send({"type": "undo"})
    assert page.session.scene.same_experiment(before)


def test_the_sidebar_says_how_the_names_were_read(page):
    page.set("model", "N0*exp(-k*time)")
    assert "Input: time is time (s)\\nParameters: k, N0" in str(model_controls(page.session.scene))


def test_every_tab_works_with_a_fixed_and_a_bounded_parameter_and_a_reload_keeps_them(page):
    page.set("model", "A*exp(-x/tau) + C + b*x")
    page.send({"type": "typed", "field": "parameter.b.fixed", "text": "0"})
    page.send({"type": "typed", "field": "parameter.C.low", "text": "12"})
    page.reload()
    experiment = page.session.experiment()
    assert experiment.fit.coefficients[1:3] == approx([0, 12]) and experiment.run.outcome == "converged"
    for mode, tabs in (("descent", DESCENT_TABS), ("fit", FIT_TABS)):
        for tab in tabs:
            assert not page.send({"type": "set", "values": {"view.mode": mode, "view.panel": tab}})["notice"]
            assert "C lies on its bound" in str(page.show["warnings" if mode == "fit" else "remarks"])


def test_a_drag_refines_the_last_fit_and_the_release_searches(page, monkeypatch):
    page.set("model", "A*exp(-x/tau)")
    page.set("view.editing", True)
    held, searches, search = page.session.experiment(), [], specification.searched
    start, box = held.start, held.problem.geometry.box
    monkeypatch.setattr(specification, "searched", lambda *given: searches.append(given) or search(*given))
    for height in (70, 90, 110):
        page.send({"type": "point", "row": 3, "at": [1.25, height], "drag": "one", "dragging": True})
    moved = page.session.experiment()
    assert not searches and moved.start == start and np.array_equal(moved.problem.geometry.box, box)
    fresh = core.Model(moved.problem.x, moved.problem.y, "A*exp(-x/tau)").solve()
    assert moved.fit.coefficients == approx(fresh.coefficients, rel=1e-6)
    page.send({"type": "point", "row": 3, "at": [1.25, 110], "drag": "one"})
    assert len(searches) == 2 and page.session.experiment().start != start


def test_the_fit_follows_a_dragged_threshold(page):
    page.send({"type": "set", "values": {"model": "A*exp(-x/tau)", "loss": "huber", "loss.delta": 5}})
    page.send({"type": "set", "values": {"loss.delta": 2}, "drag": "one", "dragging": True})
    assert page.session.experiment().fit.loss.delta == 2


@pytest.mark.parametrize("mode", ["fit", "descent"])
def test_a_formula_in_doubt_is_settled_with_one_click(page, mode):
    show = page.send({"type": "set", "values": {"view.mode": mode, "model": "ab^time"}})
    assert "may be a product" in show["fault"]
    assert "fault" not in page.send(show["readings"][0]["gesture"])
    assert page.session.experiment().fit.labels == ("a", "b")


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("a*LOG(x)", "a*ln(x)"),
        ("ab^x", "a^x"),
        ("Top*x+top", "A*x+a"),
        ("a*x+X", "a*x+b"),
        ("Logistic", "a"),
        ("a*x+b&parameter.b.fixed=5&parameter.b.high=1", "a*x+b&parameter.b.fixed=5"),
    ],
)
def test_a_released_link_keeps_the_reading_that_it_had(formula, right):
    link = "x=1_2_3_4&y=2_5_7_16&kind=model&view.mode=fit&model={}&v={}"
    old, new = (Page(link.format(text.replace("+", "%2B"), v)) for text, v in ((formula, 2), (right, 3)))
    assert old.session.experiment().fit.coefficients == approx(new.session.experiment().fit.coefficients)


def test_a_fixed_value_outlasts_a_typo_but_not_a_new_formula(page):
    page.set("model", "A*exp(-x/tau) + C")
    page.set("parameter.tau.fixed", 2)
    for typo in ("A*exp(-x/tua) + C", "A*exp(-x/"):
        page.set("model", typo)
        page.set("model", "A*exp(-x/tau) + C")
        assert page.session.experiment().fit.fixed == {"tau": 2}
    page.set("model", "Michaelis-Menten")
    assert (page.session.scene.model, page.session.scene.parameters) == ("Vmax*x/(Km + x)", ())


def test_a_fixed_value_outside_its_bounds_is_refused(page):
    page.set("model", "A*exp(-x/tau) + C")
    page.set("parameter.C.high", 5)
    assert "outside its bounds" in page.set("parameter.C.fixed", 7)["notice"]
    assert page.session.scene.parameters[0].fixed is None
