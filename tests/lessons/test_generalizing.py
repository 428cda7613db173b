"""The claims of overfitting, regularization and the three cures."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core import Legendre
from core.inference.candidate import Candidate
from core.inference.posterior import ridge_by_evidence
from core.inference.variants import sweep_errors
from tests.stage import Page
from ui.experiment.experiment import Experiment
from ui.experiment.fresh_samples import fresh_fits
from ui.scene.points import Points


def errors(played):
    """The training and the test error of the best fit, from the points themselves."""
    tables = ((data.x, data.y) for data in map(played.rows.data, (played.rows.train, played.rows.test)))
    found = [
        np.sqrt(np.mean((played.problem.model.matrix(x) @ played.problem.minimum - y) ** 2))
        for x, y in tables
    ]
    assert f" {found[1]:.3g}" in played.text
    return found


def swing(played):
    x = played.scene.points.table[:, 0]
    return np.ptp(played.problem.solve().predict(np.linspace(x.min(), x.max(), 200)))


def test_the_test_error_falls_and_then_jumps(beat):
    played = [beat("overfitting", number) for number in (1, 2, 3)]
    assert [each.problem.size - 1 for each in played] == [1, 3, 9]
    train, test = zip(*map(errors, played), strict=True)
    assert train[0] > train[1] > train[2]
    assert all(f" {error:.3g}" in each.text for error, each in zip(train, played, strict=True))
    assert test[0] > test[1] < test[2] / 3
    assert played[2].answer == "Training falls, test rises"
    assert swing(played[2]) > 1.5 * swing(played[1])


def test_no_test_point_needs_extrapolation(beat):
    played = beat("overfitting", 3)
    assert not played.problem.solve().extrapolates(played.holdout.data.x).any()


def test_the_test_error_is_lowest_at_degree_3(beat):
    played = beat("overfitting", 4)
    found = sweep_errors(Candidate.of(played.problem), "", played.holdout.error_of, 0)
    assert (np.diff(found.train) < 1e-9).all()
    assert found.settings[np.argmin(found.test)] == 3
    assert re.search(
        r"Cross-validation chooses degree [34]\b", str(Page("lesson=overfitting&beat=4").show["details"])
    )


def test_degree_9_has_variance_and_degree_1_has_bias(beat):
    played = beat("overfitting", 5)
    assert played.scene.basis.degree == 9
    free, stiff = fresh_fits(played.shown), fresh_fits(Experiment(replace(played.scene, basis=Legendre(1))))
    assert free.variance > 10 * free.bias_squared
    assert stiff.bias_squared > 10 * stiff.variance
    assert free.variance > 3 * stiff.variance


def test_ridge_tames_the_curve_and_then_flattens_it(beat):
    wild, tamed, flat = (beat("regularization", number) for number in (1, 2, 3))
    assert wild.scene.basis.degree == 9
    assert errors(tamed)[0] > errors(wild)[0]
    assert errors(tamed)[1] < min(errors(wild)[1], errors(flat)[1]) / 2
    assert tamed.answer == "It falls"
    sizes = [np.linalg.norm(each.problem.minimum[1:]) for each in (wild, tamed, flat)]
    assert sizes == sorted(sizes, reverse=True)
    assert swing(wild) > 1.5 * swing(tamed) > 5 * swing(flat)
    assert flat.problem.minimum.all()


def test_lasso_drops_terms(beat):
    played = beat("regularization", 4)
    dropped = np.count_nonzero(played.problem.minimum == 0)
    assert dropped >= 3
    assert f"sets {dropped} of the {played.problem.size - 1} terms" in played.text
    assert played.answer == "They become exactly zero"
    assert errors(played)[1] < errors(beat("regularization", 1))[1] / 2


def test_some_strength_of_lasso_keeps_two_terms(beat):
    played = beat("regularization", 5)
    found = sweep_errors(Candidate.of(played.problem), played.scene.view.penalty, played.holdout.error_of, 0)
    kept = np.count_nonzero(np.array(found.weights)[:, 1:], axis=1)
    assert 2 in kept
    assert kept[[0, -1]] == pytest.approx([9, 0])


def along_the_run(played):
    """The training and the test error at each step, and the size of the penalised weights."""
    tables, path = map(played.rows.data, (played.rows.train, played.rows.test)), played.run.path
    train, test = (
        np.sqrt(np.mean((path @ played.problem.model.matrix(data.x).T - data.y) ** 2, axis=1))
        for data in tables
    )
    assert f" {test[-1]:.3g}" in played.text
    return train, test, np.linalg.norm(path[:, 1:], axis=1)


def test_the_test_loss_turns_up_as_the_weights_grow_and_stopping_early_spares_that(beat):
    whole, stopped = beat("cures", 1), beat("cures", 2)
    train, test, sizes = along_the_run(whole)
    assert not whole.run.path[0].any() and (np.diff(train) < 0).all()
    assert min(test[0], test[-1]) > 1.9 * test.min()
    assert whole.answer == "It falls, then rises"
    assert stopped.run.steps == test.argmin()
    assert along_the_run(stopped)[2][-1] < 0.9 * sizes[-1]


def test_ridge_ends_at_much_the_same_curve_as_stopping_early(beat):
    whole, stopped, ridge = (beat("cures", number) for number in (1, 2, 3))
    x = np.linspace(0.1, 5.8, 100)
    wild, early, tamed = (each.problem.predict(each.run.path[-1], x) for each in (whole, stopped, ridge))
    assert np.std(tamed - early) < np.std(wild - early) / 5
    assert ridge.run.path[-1] == pytest.approx(ridge.problem.minimum, abs=1e-3)
    assert along_the_run(ridge)[2][-1] < 0.9 * along_the_run(whole)[2][-1]


def test_the_most_probable_curve_is_ridges_at_the_strength_of_the_evidence(beat):
    played, x = beat("cures", 4), np.linspace(0.1, 5.8, 9)
    ridge = beat("cures", 3).problem
    curves = played.fit.posterior.draws(x, 20_000)
    assert np.median(curves, axis=0) == pytest.approx(ridge.predict(ridge.minimum, x), abs=0.02)
    assert played.answer == "The one that ridge found"
    low, high = played.fit.posterior.bands(x)[0]
    assert np.mean((low < curves) & (curves < high)) == pytest.approx(0.95, abs=0.005)
    assert ridge_by_evidence(played.problem) == pytest.approx(played.scene.ridge, abs=5e-4)


def test_the_curves_fan_out_in_the_gap_until_points_are_added(beat):
    played = beat("cures", 5)
    gap, among = played.fit.posterior.draws([3.1, 1.0]).std(axis=0)
    assert gap > 3 * among and np.abs(played.fit.coefficients).max() < 2
    added = Points.of([*played.scene.points.table.tolist(), [2.6, 1.0], [3.1, 0.1], [3.6, -0.9]])
    assert Experiment(replace(played.scene, points=added)).fit.posterior.draws(3.1).std() < gap / 2
