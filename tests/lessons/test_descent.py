"""The claims of step-size, zigzag and scaling."""

from dataclasses import replace

import numpy as np
import pytest

from core import Outcome
from ui.experiment.experiment import Experiment


def with_step(played, size):
    return Experiment(played.scene.with_runner(played.scene.runner.tuned(step_size=size))).run


def turns(run):
    """The cosine of the angle between each move and the next."""
    moves = np.diff(run.path, axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    return (moves[1:] * moves[:-1]).sum(axis=1)


def sides(run):
    """Which wall of the valley each point of the path is on."""
    problem = run.plan.problem
    steepest = np.linalg.eigh(problem.hessian(problem.minimum))[1][:, -1]
    return np.sign((run.path - problem.minimum) @ steepest)


def crosses_at_every_step(run):
    return (np.diff(sides(run)) != 0).all()


def test_a_modest_step_slides_to_the_bottom(beat):
    played = beat("step-size", 1)
    assert played.run.outcome == Outcome.CONVERGED
    assert len(set(sides(played.run))) == 1
    assert f"of {played.run.plan.step_size} it reaches the bottom in {played.run.steps} steps" in played.text


def test_the_limit_is_two_over_the_curvature(beat):
    played = beat("step-size", 2)
    assert played.run.plan.step_size == 0.0368 > 7 * beat("step-size", 1).run.plan.step_size
    assert played.run.outcome == Outcome.DIVERGED
    assert crosses_at_every_step(played.run)
    assert (np.diff(played.run.losses) > 0).all()
    assert played.answer == "Climb out of the bowl"
    assert "is 55. Any step size above 2 divided by that, 0.0364," in played.text
    below, above = (with_step(played, share * 2 / 55).losses for share in (0.999, 1.001))
    assert below[-1] < below[0] == above[0] < above[-1]


def test_crawl_glide_zigzag_and_divergence(beat):
    played = beat("step-size", 3)
    crawl, glide, zigzag, wild = played.runs
    left = [played.problem.distance(run.path[-1]) for run in played.runs]
    assert left[2] < left[1] < left[0] < left[3]
    assert left[0] > 0.9 * played.problem.distance(crawl.path[0])
    assert (turns(glide) > 0).all()
    assert crosses_at_every_step(zigzag)
    assert wild.outcome == Outcome.DIVERGED
    assert zigzag.plan.step_size < played.problem.curvature.max_stable_step < wild.plan.step_size
    assert "limit, 0.0338." in played.text


def test_larger_is_faster_until_just_short_of_the_limit(beat):
    played = beat("step-size", 4)
    assert "about 0.0328, just short of the limit of 0.0338" in played.text
    steps = [with_step(played, size).steps for size in (0.005, 0.015, 0.03, 0.0328, 0.0335)]
    assert steps[0] > steps[1] > steps[2] > steps[3] < steps[4]


def test_one_step_can_land_almost_on_the_bottom(beat):
    played = beat("step-size", 5)
    assert with_step(played, 0.018).path[1] == pytest.approx(played.problem.minimum, rel=0.01)


def test_the_zigzag_zigzags(beat):
    played = beat("zigzag", 1)
    assert crosses_at_every_step(played.run)
    assert (turns(played.run)[:20] < -0.5).all()
    assert "5.8 times longer" in played.text


def test_a_line_search_turns_at_right_angles(beat):
    played = beat("zigzag", 2)
    assert played.scene.view.equal
    assert turns(played.run) == pytest.approx(0, abs=1e-5)
    assert crosses_at_every_step(played.run)
    assert played.run.outcome == Outcome.CONVERGED
    assert played.run.steps > 100
    assert played.answer == "No, it still zigzags"


def test_the_stairs_shrink_by_a_constant_share(beat):
    played = beat("zigzag", 3)
    strides = np.linalg.norm(np.diff(played.run.path, axis=0), axis=1)
    assert (strides[2:] < strides[:-2]).all()
    assert f"step 20 is {strides[19]:.2g} " in played.text
    left = played.problem.excess(played.run.path)
    assert left[1:] / left[:-1] == pytest.approx(left[1] / left[0], rel=1e-3)
    assert played.scene.view.above


def test_the_hint_leads_straight_to_the_star(beat):
    played = beat("zigzag", 4)
    best = played.problem.minimum
    up_the_wall = np.linalg.eigh(played.problem.hessian(best))[1][:, -1]
    assert Experiment(replace(played.scene, start=tuple(best + 10 * up_the_wall))).run.steps == 1


def test_standardizing_rounds_the_valley_and_keeps_the_line(beat):
    raw, scaled = beat("scaling", 1), beat("scaling", 2)
    assert raw.scene.points == scaled.scene.points
    assert (raw.scene.points.table[:, 0] >= 0).all()
    assert raw.problem.hessian(raw.problem.minimum)[0, 1] > 0
    for step in (0, -1):
        before, after = (each.problem.coefficients(each.run.path[step]) for each in (raw, scaled))
        assert before == pytest.approx(after, abs=1e-3)
    assert scaled.answer == "The same line"
    assert scaled.problem.curvature.elongation == pytest.approx(1)
    assert turns(scaled.run) == pytest.approx(1)
    assert raw.run.steps > 10 * scaled.run.steps


def test_unscaled_penguins_stall_on_a_flat_loss_curve(beat):
    raw, scaled = beat("scaling", 3), beat("scaling", 4)
    assert raw.scene.points.table[:, 0] == pytest.approx(200, rel=0.16)
    assert raw.run.steps == 1000
    assert raw.run.losses[-1] == pytest.approx(raw.run.losses[20], rel=1e-3)
    assert raw.problem.distance(raw.run.path[-1]) > 0.99 * raw.problem.distance(raw.run.path[0])
    assert raw.answer == "Nowhere near"
    assert with_step(raw, 1.01 * raw.problem.curvature.max_stable_step).outcome == Outcome.DIVERGED
    assert scaled.scene.points == raw.scene.points
    assert scaled.run.outcome == Outcome.CONVERGED
    assert scaled.run.steps < 50
    assert with_step(scaled, 1).steps == 1


def test_the_steep_axis_flips_while_the_flat_one_creeps(beat):
    played = beat("zigzag", 5)
    halved = with_step(played, 0.016)
    flat = np.linalg.eigh(played.problem.hessian(played.problem.minimum))[1][:, 0]
    along, slower = ((run.path[:60] - played.problem.minimum) @ flat for run in (played.run, halved))
    assert crosses_at_every_step(played.run)
    assert (along[1:] / along[:-1] > 0.9).all()
    assert len(set(sides(halved)[:8])) == 1
    assert (np.abs(slower[1:]) > np.abs(along[1:])).all()
