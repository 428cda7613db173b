"""The claims of overfitting and regularization."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core import Legendre
from core.inference.candidate import Candidate
from core.inference.variants import sweep_errors
from tests.stage import Page
from ui.experiment.experiment import Experiment
from ui.experiment.fresh_samples import fresh_fits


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
