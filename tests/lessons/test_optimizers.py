"""The claims of stochastic, momentum and second-order."""

import numpy as np
import pytest

from core import Outcome
from core.optimizers.oracle import SCHEDULES
from ui.experiment.experiment import Experiment


def offsets(run):
    """How far the path is from the minimum: along the valley, and across it."""
    problem = run.plan.problem
    return ((run.path - problem.minimum) @ np.linalg.eigh(problem.hessian(problem.minimum))[1]).T


def crossings(offset):
    """Passes from one side to the other that are wide enough to see."""
    return np.count_nonzero(np.diff(np.sign(offset[np.abs(offset) > 0.5])))


def late_excess(run, first):
    return run.plan.problem.excess(run.path[first : first + 100]).mean()


def test_single_points_stagger_downhill(beat):
    played = beat("stochastic", 1)
    assert (played.problem.rows, played.run.plan.batch_size) == (20, 1)
    assert (np.diff(played.run.losses) > 0).any()
    assert played.run.losses[-1] < played.run.losses[0] / 20


def test_cheap_steps_win_the_first_pass(beat):
    played = beat("stochastic", 2)
    assert [run.plan.batch_size for run in played.runs] == [None, 5, 1]
    steps = [int(np.argmin(np.abs(run.costs - 1))) for run in played.runs]
    assert steps == [1, 4, 20]
    full, some, one = (run.losses[step] for run, step in zip(played.runs, steps, strict=True))
    assert one < some < full
    assert f"{full:.3g}, {some:.3g} and {one:.3g}." in played.text
    assert played.answer == "1 point"
    assert played.scene.view.count == "cost"


def test_a_constant_step_stays_on_the_noise_floor(beat):
    played = beat("stochastic", 3)
    assert played.run.steps == 10 * beat("stochastic", 2).run.steps
    assert played.run.outcome == Outcome.UNFINISHED
    assert 0.5 < late_excess(played.run, 300) / late_excess(played.run, 100) < 2
    assert played.answer == "No, it keeps moving"


def test_decay_sinks_through_the_floor(beat):
    steady, decayed = beat("stochastic", 4).runs
    share = SCHEDULES[decayed.plan.schedule][1]
    assert [share(step, decayed.plan.steps) for step in (39, 40, 79, 80)] == [1, 0.5, 0.5, 0.25]
    assert late_excess(decayed, 300) < late_excess(steady, 300) / 50


def test_a_larger_batch_lowers_the_floor(beat):
    played = beat("stochastic", 4)
    assert played.scene.runner.schedule == "constant", "the sliders are those of the runner on the floor"
    larger = Experiment(played.scene.with_runner(played.scene.runner.tuned(batch=10))).run
    assert late_excess(larger, 300) < late_excess(played.run, 300) / 2


def test_momentum_sways_but_gathers_speed(beat):
    plain, ball = beat("momentum", 1).runs
    assert plain.plan.step_size == ball.plan.step_size
    assert ball.plan.optimizer.momentum == 0.8
    assert plain.outcome == ball.outcome == Outcome.CONVERGED
    assert ball.steps < plain.steps / 5
    along, across = offsets(ball)
    assert crossings(across) >= 2
    assert (np.diff(np.abs(np.diff(along[:7]))) > 0).all()


def test_too_much_momentum_overshoots(beat):
    played = beat("momentum", 2)
    light, heavy = played.runs
    assert [run.plan.optimizer.momentum for run in played.runs] == [0.8, 0.95]
    assert crossings(offsets(heavy)[0]) >= 3
    assert heavy.outcome == Outcome.CONVERGED
    assert heavy.steps > 2 * light.steps
    assert played.answer == "Later"


def test_nesterov_brakes(beat):
    ball, nesterov = beat("momentum", 3).runs
    assert ball.plan.optimizer.momentum == nesterov.plan.optimizer.momentum == 0.9
    assert 3 * crossings(offsets(nesterov)[1]) <= crossings(offsets(ball)[1])
    assert nesterov.outcome == Outcome.CONVERGED
    assert nesterov.steps < ball.steps


def test_adam_sets_both_weights_off_at_one_pace(beat):
    played = beat("momentum", 4)
    path = played.run.path
    gentle, steep = np.abs(played.problem.gradient(path[0]))
    assert steep > 5 * gentle
    assert np.abs(path[1] - path[0]) == pytest.approx(played.run.plan.step_size)
    assert crossings(offsets(played.run)[0]) >= 1
    assert played.run.outcome == Outcome.CONVERGED


def test_momentum_can_pass_the_plain_limit(beat):
    played = beat("momentum", 5)
    assert played.run.plan.optimizer.momentum == 0.6
    beyond = played.scene.runner.tuned(step_size=1.3 * played.problem.curvature.max_stable_step)
    assert Experiment(played.scene.with_runner(beyond)).run.outcome == Outcome.CONVERGED


def test_newton_lands_in_one_step(beat):
    played = beat("second-order", 1)
    plain, newton = played.runs
    assert plain.outcome == newton.outcome == Outcome.CONVERGED
    assert (newton.steps, played.answer) == (1, "One")
    assert plain.steps > 100


def test_conjugate_gradient_takes_a_step_for_each_weight(beat):
    played = beat("second-order", 2)
    steepest, conjugate = played.runs
    assert steepest.outcome == conjugate.outcome == Outcome.CONVERGED
    assert conjugate.steps == played.problem.size < steepest.steps / 10


def test_newtons_one_step_costs_nearly_as_much_as_four(beat):
    played = beat("second-order", 3)
    newton, *others = played.runs
    assert played.problem.size == 4
    assert all(run.outcome == Outcome.CONVERGED for run in played.runs)
    assert [run.steps for run in played.runs] == [1, 4, 4]
    assert all(0.75 < newton.costs[-1] / run.costs[-1] < 1 for run in others)
    assert played.answer == "Nearly as much"
    with_two_weights = beat("second-order", 1).runs[1]
    assert newton.costs[-1] - with_two_weights.costs[-1] == 2


def test_a_bent_valley_takes_even_newton_many_steps(beat):
    played = beat("second-order", 4)
    newton, bfgs, plain = played.runs
    assert newton.outcome == bfgs.outcome == Outcome.CONVERGED
    assert newton.steps > 10
    assert played.problem.distance(plain.path[-1]) > 1
