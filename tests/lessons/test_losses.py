"""The claims of outliers and classification."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog

from core import Outcome
from ui.experiment.experiment import Experiment


def columns(played):
    table = played.scene.points.table
    return sm.add_constant(table[:, :-1]), table[:, -1]


def slope_with_outlier_at(played, y):
    points = played.scene.points.with_cells(10, 1, [[y]])
    return Experiment(replace(played.scene, points=points)).fit.coefficients[1]


def late_hop(run):
    return np.linalg.norm(np.diff(run.path[-11:], axis=0), axis=1).mean()


def test_one_point_takes_over_half_of_the_slope(beat):
    clean, spoilt = beat("outliers", 1), beat("outliers", 2)
    assert len(clean.scene.points) == 12
    assert np.polyfit([0, 1], clean.scene.points.preset.truth(np.arange(2)), 1)[0] == pytest.approx(0.5)
    assert (clean.scene.points.table != spoilt.scene.points.table).sum() == 1
    before, after = (np.polyfit(*each.scene.points.table.T, 1)[0] for each in (clean, spoilt))
    assert before == pytest.approx(0.5, abs=0.06)
    assert 0 < after < 0.25
    assert f"slope of {before:.3g}," in clean.text
    assert f"falls to {after:.3g}." in spoilt.text
    assert spoilt.answer == "It loses over half"
    assert spoilt.run.outcome == Outcome.CONVERGED


def test_absolute_error_does_not_care_how_far_off_the_outlier_is(beat):
    played = beat("outliers", 3)
    x, y = columns(played)
    slope = sm.QuantReg(y, x).fit().params[1]
    assert slope == pytest.approx(0.5, abs=0.02)
    assert f"back at {slope:.3g}." in played.text
    assert [slope_with_outlier_at(played, y) for y in (-4, -1000)] == pytest.approx([slope] * 2, rel=1e-4)


def test_a_fixed_step_hops_about_the_corner(beat):
    played = beat("outliers", 4)
    long = replace(played.scene, steps=5000)
    large = played.run.plan.step_size
    runs = [
        Experiment(long.with_runner(long.runner.tuned(step_size=size))).run for size in (large, large / 10)
    ]
    assert {run.outcome for run in (*runs, played.run)} == {Outcome.UNFINISHED}
    assert late_hop(runs[0]) > late_hop(played.run) / 2
    assert late_hop(runs[0]) / 100 < late_hop(runs[1]) < late_hop(runs[0]) / 3
    assert played.problem.distance(played.run.path[-1]) < played.problem.distance(played.run.path[0]) / 4
    assert played.answer == "No, it keeps hopping"


def test_huber_settles_and_resists(beat):
    played = beat("outliers", 5)
    assert played.run.outcome == Outcome.CONVERGED
    x, y = columns(played)
    assert played.fit.coefficients == pytest.approx(sm.RLM(y, x).fit().params, rel=0.02)
    assert slope_with_outlier_at(played, -1000) == pytest.approx(0.5, abs=0.05)


def test_the_s_curve_gives_the_probability_of_chinstrap(beat):
    first, played = beat("classification", 1), beat("classification", 2)
    assert played.scene.points.classes == ("Adelie", "Chinstrap")
    assert first.run.outcome == Outcome.CONVERGED
    x, y = columns(played)
    model = sm.Logit(y, x).fit(disp=0)
    short, long = model.predict([[1, 40], [1, 48]])
    assert f"of {short:.2g}, and one of 48 mm gives {long:.2g}." in played.text
    wrong = (model.predict(x) > 0.5) != y
    assert f"right for {100 * (1 - wrong.mean()):.3g}%" in played.text
    assert x[y == 1, 1].min() <= x[wrong, 1].min() < x[wrong, 1].max() <= x[y == 0, 1].max()


def test_the_boundary_is_a_straight_line(beat):
    played = beat("classification", 3)
    assert played.scene.points.names[:2] == ("bill length (mm)", "bill depth (mm)")
    x, y = columns(played)
    c = sm.Logit(y, x).fit(disp=0).params
    depth = np.linspace(15, 21, 5)
    assert played.fit.predict(np.column_stack([-(c[0] + c[2] * depth) / c[1], depth])) == pytest.approx(0.5)
    assert f"{100 * np.mean((x @ c > 0) == y):.3g}% of the penguins" in played.text
    reached = played.problem.coefficients(played.run.path[-1])
    assert ((x @ reached > 0) == (x @ c > 0)).all()
    assert played.answer == "A straight line"


def test_separable_classes_have_no_minimum(beat):
    played = beat("classification", 4)
    assert played.scene.points.classes == ("Adelie", "Gentoo")
    x, y = columns(played)
    signed = x * (2 * y - 1)[:, None]
    assert linprog(np.zeros(3), -signed, -np.ones(len(y)), bounds=(None, None)).success
    assert (signed @ played.problem.coefficients(played.run.path[-1]) > 0).all()
    assert played.run.steps == played.scene.steps
    assert (np.diff(np.linalg.norm(played.run.path[50:], axis=1)) > 0).all()
    assert played.answer == "Keep growing"


def test_ridge_brings_the_minimum_back_and_makes_the_model_less_sure(beat):
    played = beat("classification", 5)
    assert played.run.outcome == Outcome.CONVERGED
    x = played.scene.points.table[:, :2]
    fits = (Experiment(replace(played.scene, ridge=played.scene.ridge * more)).fit for more in (1, 10, 100))
    assert (np.diff([np.abs(fit.predict(x) - 0.5).mean() for fit in fits]) < 0).all()
