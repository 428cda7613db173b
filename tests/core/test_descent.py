"""The loop: its verdicts, batches, schedules and costs."""

from itertools import islice

import numpy as np
import pytest
from pytest import approx

import core
from core import GradientDescent, InputError, Regression, descend
from core.descent import follow, plan
from core.optimizers.oracle import batches


def test_a_run_stops_at_the_first_step_that_stays_at_the_minimum(valley):
    run = descend(valley)
    assert list(valley.geometry.arrived(run.path[-2:])) == [False, True]
    assert descend(valley, steps=run.steps).outcome == "converged"
    assert descend(valley, steps=run.steps - 1).outcome == "unfinished"


def test_no_steps_are_needed_from_the_minimum_and_none_may_be_allowed(valley):
    there, stuck = descend(valley, start=valley.minimum), descend(valley, steps=0)
    assert (there.outcome, there.steps, stuck.outcome, stuck.steps) == ("converged", 0, "unfinished", 0)


def test_passing_through_the_minimum_is_not_arriving():
    problem = Regression([1], [4], intercept=False)
    run = descend(problem, core.Momentum(1.0))
    assert run.path[1] == approx(problem.minimum)
    assert run.outcome == "converged" and run.steps > 50


def test_a_good_fit_far_along_a_flat_valley_is_not_converged():
    x = np.column_stack([np.arange(9.0), np.arange(9.0) + 1e-7 * np.sin(np.arange(9))])
    problem = Regression(x, x @ [5, -3])
    run = descend(problem)
    assert run.losses[-1] < 1e-12 * run.losses[0]
    assert run.outcome == "unfinished"


def test_a_large_offset_in_y_does_not_hide_a_wrong_slope(prices):
    problem = Regression(prices[0], prices[1] + 1e9)
    assert problem.coefficients(descend(problem).path[-1])[1] == approx(709 / 35, rel=1e-5)


def test_just_above_the_limit_a_short_run_has_diverged(valley):
    limit = valley.curvature.max_stable_step
    outcomes = [descend(valley, GradientDescent(limit * k), steps=5).outcome for k in (1, 1.0001)]
    assert outcomes == ["unfinished", "diverged"]


@pytest.mark.parametrize("step", [0.5, 1e10, 1e300])
@pytest.mark.parametrize("settings", [{}, {"batch_size": 2}, {"schedule": "1/t"}])
def test_a_diverging_run_stops_with_finite_numbers(valley, step, settings):
    run = descend(valley, GradientDescent(step), **settings)
    assert run.outcome == "diverged" and run.steps < 100
    assert np.isfinite(run.path).all() and np.isfinite(run.losses).all()
    assert len(run.path) == len(run.losses) == len(run.costs)


def test_slow_growth_under_lasso_is_divergence(valley):
    problem = valley.with_loss(lasso=1)
    assert descend(problem, GradientDescent(0.035), steps=60).outcome == "diverged"


def test_a_huge_first_step_that_is_recovered_from_is_not_divergence(prices):
    run = descend(Regression(prices[0], prices[1] * 1e-10), core.Adam(0.1), steps=3000)
    assert run.losses.max() > 1e12 * run.losses[0]
    assert run.outcome in ("converged", "unfinished")


def test_hopping_across_lassos_corner_is_not_divergence(prices):
    problem = Regression(prices[0], prices[1] * 1e-10, lasso=1e3)
    assert descend(problem, core.Momentum(), steps=200).outcome == "cornered"


def test_an_epoch_visits_every_row_once_in_a_fresh_order():
    drawn = list(islice(batches(10, 4, np.random.default_rng(0)), 6))
    first, second = np.concatenate(drawn[:3]), np.concatenate(drawn[3:])
    assert [len(batch) for batch in drawn] == [4, 4, 2] * 2
    assert sorted(first) == sorted(second) == list(range(10))
    assert list(first) != list(second)


def test_the_seed_decides_the_batches(valley):
    paths = [descend(valley, batch_size=2, steps=9, seed=seed).path for seed in (1, 2)]
    assert not np.array_equal(*paths)


def test_a_batch_of_all_rows_is_a_full_step(valley):
    assert np.array_equal(descend(valley, batch_size=99).path, descend(valley).path)


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ("constant", [1, 1, 1]),
        ("1/t", [1, 1 / 2, 1 / 6]),
        ("step", [1, 1 / 2, 1 / 32]),
        ("cosine", [1, 0.9755283, 1 / 2]),
    ],
)
def test_schedules(valley, schedule, shares):
    path = descend(valley, GradientDescent(1e-4), steps=100, schedule=schedule).path
    rates = -np.diff(path[:, 1]) / valley.gradient(path[:-1])[:, 1]
    assert rates[[0, 10, 50]] / 1e-4 == approx(shares)


def test_cost_is_counted_in_passes_over_the_rows(valley):
    assert list(descend(valley, steps=3).costs) == [0, 1, 2, 3]
    assert descend(valley, steps=3, batch_size=2).costs == approx([0, 1 / 3, 2 / 3, 1])


def test_full_steps_never_read_the_rows_again(cloud):
    problem = Regression(*cloud(rows=5000))
    problem.objective.matrix = problem.objective.y = problem.design.data = None
    assert descend(problem).outcome == "converged"


def test_limits_are_claimed_only_where_theory_gives_them(valley, waves):
    curvature = valley.curvature
    plain, heavy = plan(valley, GradientDescent()), plan(valley, core.Momentum())
    assert (plain.stable_limit, plain.best_step) == (curvature.max_stable_step, curvature.best_step)
    assert (heavy.stable_limit, heavy.best_step) == (approx(1.9 * curvature.max_stable_step), None)
    others = [
        plan(valley, core.Adam()),
        plan(valley, core.Newton()),
        plan(valley, GradientDescent(), batch_size=2),
        plan(valley, GradientDescent(), schedule="cosine"),
        plan(valley.with_loss(lasso=1), GradientDescent()),
        plan(waves, GradientDescent()),
    ]
    assert {(other.stable_limit, other.best_step) for other in others} == {(None, None)}


def test_effort_grows_with_what_a_step_touches(cloud):
    small, large = Regression(*cloud(rows=50)), Regression(*cloud(rows=100_000))
    plain = plan(small, GradientDescent()).effort
    assert plan(large, GradientDescent()).effort == plain
    assert plan(large, GradientDescent(), batch_size=5000).effort > 10 * plain
    assert plan(small, core.Newton()).effort > 3 * plain
    few, many = (core.Model(*cloud(1, rows), "a*x") for rows in (10, 20_000))
    assert plan(many, GradientDescent()).effort > 10 * plan(few, GradientDescent()).effort


def test_progress_is_reported_and_can_stop_a_run(valley):
    long, shares = plan(valley, GradientDescent(1e-9), steps=600), []
    follow(long, shares.append)
    assert shares == sorted(shares) and len(shares) > 3 and shares[-1] == 1

    def stop(_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        follow(long, stop)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"problem": [1, 2]}, "must be a Regression"),
        ({"optimizer": core.Adam}, "must be a value"),
        ({"start": [1]}, "needs 2 weights"),
        ({"start": [1, np.nan]}, "missing"),
        ({"steps": -1}, "Steps"),
        ({"steps": 1.5}, "Steps"),
        ({"batch_size": 0}, "Batch size"),
        ({"seed": -1}, "Seed"),
        ({"schedule": "fast"}, "one of constant"),
    ],
)
def test_bad_arguments_are_named(valley, settings, message):
    with pytest.raises(InputError, match=message):
        descend(**{"problem": valley} | settings)


@pytest.mark.parametrize("loss", [core.Squared(), core.Poisson()])
def test_a_formula_that_is_flat_at_zeros_starts_where_descent_can_move(loss):
    x = np.linspace(0.5, 5, 12)
    run = core.descend(core.Model(x, np.round(30 * np.exp(-x / 2)), "A*exp(-x/tau)", loss=loss), core.BFGS())
    assert run.path[-1] == pytest.approx(run.plan.problem.solve().coefficients, rel=1e-3)
