"""Each claim of the lessons on networks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import argrelmax

import core
from ui.experiment.experiment import Experiment


def error(shown):
    return np.sqrt(
        np.mean((shown.problem.predict(shown.run.path[-1], shown.problem.x) - shown.problem.y) ** 2)
    )


def right(shown, w=None):
    test = shown.holdout.data
    return np.mean((shown.problem.predict(shown.run.path[-1] if w is None else w, test.x) > 0) == test.y)


def from_each_start(scene, starts=8):
    return np.array([right(Experiment(replace(scene, draw=draw))) for draw in range(starts)])


def test_steps_that_move_go_to_the_slopes_and_fit_far_better(beat):
    fixed, learnt = beat("networks", 1), beat("networks", 2)
    x = learnt.problem.x
    assert fixed.scene.basis.count == learnt.scene.units == 8
    assert (
        np.abs(fixed.fit.residuals[x[:, 0] > 5]).mean() > 3 * np.abs(fixed.fit.residuals[x[:, 0] < 4]).mean()
    )
    assert error(learnt) < fixed.fit.rmse / 4
    assert f"{error(learnt):.3g}" in learnt.text
    first, last = (learnt.run.path[at][:16].reshape(8, 2) for at in (0, -1))
    before, after = (x.mean() - x.std() * each[:, 1] / each[:, 0] for each in (first, last))
    fine = np.linspace(4, 10, 601)
    steepness = np.abs(np.gradient(np.exp(-(((fine - 7) / 1.7) ** 2)) * np.sin(2.6 * (fine - 7))))
    slopes = fine[argrelmax(steepness)[0]][:, None]
    assert len(slopes) == 5
    assert np.abs(slopes - after).min(axis=1).max() < 0.2 < np.abs(slopes - before).min(axis=1).mean()
    assert np.median(np.abs(last[:, 0])) > 1.5 * np.median(np.abs(first[:, 0]))
    assert learnt.answer == "To the slopes of the wiggles"


def test_hinges_add_up_to_straight_pieces(beat):
    shown = beat("networks", 3)
    bends = np.diff(shown.problem.predict(shown.run.path[-1], np.linspace(0, 10, 2000)), 2)
    assert 4 < np.sum(np.abs(bends) > 1e-10) <= 2 * shown.scene.units
    assert error(shown) < beat("networks", 1).fit.rmse / 2


def test_the_curvature_rises_to_the_limit_and_stays(beat):
    shown = beat("networks", 4)
    run, limit = shown.run, 2 / shown.run.plan.step_size
    top = np.array([np.linalg.eigvalsh(shown.problem.hessian(w))[-1] for w in run.path[::200]])
    assert top[0] < limit / 2
    assert top[3:] == pytest.approx(limit, rel=0.2)
    assert (np.diff(run.losses) > 0).sum() > 20
    assert run.losses[-1] < run.losses[0] / 20
    assert shown.answer == "It rises to 2/η and stays"


def test_three_units_are_too_few_from_any_start(beat):
    scene = beat("networks", 5).scene
    errors = [error(Experiment(replace(scene, draw=draw))) for draw in range(5)]
    assert min(errors) > 2 * error(beat("networks", 2))


def test_a_second_layer_bends_the_edges_and_learns_the_spirals(beat):
    shallow, deep = beat("depth", 1), beat("depth", 2)
    assert right(shallow) < 0.9
    assert from_each_start(shallow.scene, 4).max() < 0.97
    assert right(deep) >= 0.97
    assert f"{100 * right(shallow):.3g}%" in shallow.text
    # Along a straight edge, the input of a unit is a plane over the two inputs.
    z = deep.problem.objective.inputs
    first, second, _ = deep.problem.model.matrices(deep.run.path[-1])
    inner = second[:, :-1] @ np.tanh(first @ z)
    off_a_plane = np.linalg.lstsq(z.T, inner.T)[1] / inner.var(axis=1) / z.shape[1]
    assert np.median(off_a_plane) > 0.3
    assert deep.answer == "Bent shapes"


def test_the_start_decides_for_a_narrow_network_whatever_the_rounding(beat):
    lucky, unlucky = beat("depth", 3), beat("depth", 4)
    assert lucky.scene.differs_in(unlucky.scene) == {"draw"}
    assert lucky.scene.layers * lucky.scene.units == beat("depth", 1).scene.units
    for nudge in (0, 1e-13):
        good, bad = (
            core.descend(each.problem, core.Adam(), np.add(each.start, nudge), steps=500)
            for each in (lucky, unlucky)
        )
        assert right(lucky, good.path[-1]) >= 0.96
        assert right(unlucky, bad.path[-1]) < 0.85
        assert bad.losses[-1] > max(10 * good.losses[-1], 0.8 * bad.losses[-100])
    assert unlucky.answer == "It may end much worse"


def test_nearly_every_start_succeeds_with_units_to_spare(beat):
    assert np.sum(from_each_start(beat("depth", 5).scene) >= 0.97) >= 7
