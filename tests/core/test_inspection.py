import pytest
from pytest import approx

import core
from core import GradientDescent, InputError, Regression, descend, inspection
from core.inspection import Replay, inspect_step, written_rule


def test_rules_are_written_in_symbols():
    assert written_rule(core.Adam())[-1] == "w ← w − η·m̂ / (√ŝ + ε)"


def test_a_step_shows_old_values_on_the_right_and_new_ones_as_results():
    problem = Regression([1], [4], intercept=False, standardize=False)
    assert inspect_step(descend(problem, core.Momentum(0.25, 0.5)), 1).lines == [
        ("w", "[1]"),
        ("g, the gradient", "[−3]"),
        ("v ← β·v − η·g", "0.5·[1] − 0.25·[−3] = [1.25]"),
        ("w ← w + v", "[1] + [1.25] = [2.25]"),
    ]


def test_the_batch_shown_is_the_one_that_made_the_move(valley):
    run = descend(valley, GradientDescent(0.01), steps=8, batch_size=2, seed=7)
    for at in range(8):
        step = inspect_step(run, at)
        assert len(step.rows) == 2
        assert step.gradient == approx(valley.gradient(run.path[at], step.rows))
        assert run.path[at + 1] == approx(run.path[at] - 0.01 * step.gradient)


def test_the_last_step_of_a_diverged_run_can_be_shown(valley):
    run = descend(valley, GradientDescent(1e300))
    assert "nan" not in str(inspect_step(run, run.steps).lines)


@pytest.mark.parametrize("step", [-1, 4])
def test_a_step_outside_the_run_is_refused(valley, step):
    with pytest.raises(InputError, match="from 0 to 3"):
        inspect_step(descend(valley, steps=3), step)


@pytest.mark.parametrize("most_kept", [10**6, 1000])
def test_a_replay_gives_the_same_steps_in_any_order(valley, monkeypatch, most_kept):
    monkeypatch.setattr(inspection, "_MOST_KEPT", most_kept)
    run = descend(valley, core.Adam(), steps=40, batch_size=2)
    replay = Replay(run)
    for at in (30, 31, 29, 3, 39, 0, 32):
        kept, fresh = replay.step(at), inspect_step(run, at)
        assert kept.lines == fresh.lines and list(kept.rows) == list(fresh.rows)
        assert kept.lines[-1][1].endswith("= [{:.4g}, {:.4g}]".format(*run.path[at + 1]).replace("-", "−"))


def test_a_replay_takes_each_step_only_once(valley):
    replay, taken = Replay(descend(valley, GradientDescent(1e-4), steps=500)), []
    for at in (400, 401, 399, 10, 402):
        replay.step(at, taken.append)
    assert len(taken) == 403
