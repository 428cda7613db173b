"""The claims of least-squares, two-inputs and bases."""

from dataclasses import replace

import numpy as np
import pytest

from core import Outcome
from ui.experiment.experiment import Experiment

GRID = np.linspace(0.2, 5.9, 58)


def curve(played):
    return played.problem.model.matrix(GRID[:, None]) @ played.run.path[-1]


def pull(played, row):
    """How the exact curve moves when one point is raised by 1."""
    points = played.scene.points
    raised = points.with_cells(row, 1, [[points.table[row, 1] + 1]])
    after = Experiment(replace(played.scene, points=raised)).problem.solve()
    return after.predict(GRID) - played.problem.solve().predict(GRID)


def test_the_squares_shrink_to_the_least(beat):
    played = beat("least-squares", 1)
    assert played.scene.view.residuals == "squares"
    assert (np.diff(played.run.losses) < 0).all()
    assert played.run.outcome == Outcome.CONVERGED


def test_slopes_19_20_and_21(beat):
    tried = [beat("least-squares", number) for number in (2, 3, 4)]
    assert [played.start for played in tried] == [(19,), (20,), (21,)]
    errors = [played.problem.squared_error(played.run.path[-1]) for played in tried]
    assert errors == pytest.approx([154, 85, 126])
    assert [2 * played.run.losses[-1] for played in tried] == pytest.approx(errors)
    assert "is 154." in tried[0].text
    assert "from 154 to 85. At 21 it is back up to 126" in tried[1].text
    assert tried[1].answer == "Make it grow"
    assert "bottom at 20.1." in tried[2].text


def test_the_prediction_at_6(beat):
    played = beat("least-squares", 5)
    assert played.scene.view.predict == (6,)
    assert "121.07 euros for 6 kilos" in played.text


def test_the_plane_looks_right_while_every_weight_is_off(beat):
    first, played = beat("two-inputs", 1), beat("two-inputs", 2)
    assert first.scene.same_experiment(played.scene)
    assert first.run.losses[-1] < first.run.losses[0] / 1000
    reached, best = played.run.path[-1], played.problem.minimum
    table = played.scene.points.table
    assert played.problem.model.matrix(table[:, :2]) @ reached == pytest.approx(table[:, 2], rel=0.05)
    assert reached == pytest.approx([1.7218815, 4.24881047, 5.28838946])
    assert (np.abs(reached / best - 1) > 0.01).all()
    assert played.answer == "None"
    assert reached[0] > 0 > best[0]
    assert (reached[1:] < best[1:]).all()
    assert "1.72, 4.25 and 5.29, but the best are −0.311, 4.47 and 5.5" in played.text


def test_the_weights_creep_home_under_a_still_plane(beat):
    played = beat("two-inputs", 3)
    path, problem = played.run.path, played.problem
    assert problem.distance(path[2000]) > 0.5
    assert path[-1] == pytest.approx(problem.minimum, abs=0.01)
    bills = problem.model.matrix(played.scene.points.table[:, :2])
    assert bills @ path[100] == pytest.approx(bills @ path[-1], rel=0.05)


def test_standardized_goods_arrive(beat):
    played = beat("two-inputs", 4)
    assert played.run.outcome == Outcome.CONVERGED
    assert played.problem.coefficients(played.run.path[-1]) == pytest.approx(
        [-0.310713, 4.466311, 5.504605], abs=1e-3
    )


def test_one_curve_two_bases_two_descents(beat):
    powers, legendre = beat("bases", 1), beat("bases", 2)
    assert powers.scene.basis.degree == 5
    assert curve(powers) == pytest.approx(curve(legendre), abs=1e-4)
    assert powers.run.plan.step_size == legendre.run.plan.step_size
    assert powers.run.steps > 100 * legendre.run.steps
    assert legendre.answer == "Far fewer"
    assert legendre.problem.curvature.elongation < 2 < 20 < powers.problem.curvature.elongation


@pytest.mark.parametrize(
    ("number", "basis"), list(enumerate(["polynomial", "legendre", "gaussian", "sigmoid", "fourier"], 1))
)
def test_each_basis_builds_the_wave(number, basis, beat):
    played = beat("bases", number)
    assert played.scene.basis.key == basis
    assert played.scene.view.parts
    assert played.run.outcome == Outcome.CONVERGED
    assert np.sqrt(np.mean((curve(played) - 2 * np.sin(GRID)) ** 2)) < 0.25


@pytest.mark.parametrize(("row", "far"), [(0, GRID > 5), (29, GRID < 1)])
def test_bumps_are_local_and_waves_are_not(row, far, beat):
    bumps, waves = (np.abs(pull(beat("bases", number), row)) for number in (3, 5))
    assert bumps[far].max() < 0.02 * bumps.max()
    assert waves[far].max() > 0.1 * waves.max()
