import numpy as np
import pytest
from pytest import approx

import core
from core import GradientDescent, InputError, Regression, descend, sweeps
from core.budget import Budget
from core.descent import plan
from core.geometry.basins import basin_colours


def as_swept(run):
    return {"converged": run.steps, "diverged": np.inf}.get(run.outcome, np.nan)


def test_the_ladder_has_one_step_of_each_regime(valley):
    steps = sweeps.step_ladder(plan(valley, GradientDescent()))
    runs = [descend(valley, GradientDescent(step), steps=500) for step in steps]
    assert [sweeps.regime(run.plan) for run in runs] == ["crawl", "smooth", "zigzag", "edge", "diverge"]
    assert [runs[at].outcome for at in (0, 2, 3, 4)] == ["unfinished", "converged", "unfinished", "diverged"]
    assert (np.diff(runs[1].path[:5, 1]) > 0).all()
    assert list(np.sign(np.diff(runs[2].path[:5, 1]))) == [1, -1, 1, -1]


def test_without_theory_the_ladder_surrounds_the_usual_step(valley):
    adam = plan(valley, core.Adam())
    low, high = sweeps.step_range(adam)
    ladder = sweeps.step_ladder(adam)
    assert low < ladder[0] < adam.step_size == sweeps.usual_step(adam) < ladder[-1] < high
    assert sweeps.regime(adam) == ""


@pytest.mark.parametrize("kind", [GradientDescent, core.Nesterov, core.AdaGrad, core.Adam])
def test_a_sweep_agrees_with_single_runs(valley, sight, kind):
    for problem, start in [(valley, None), sight("Himmelblau")]:
        base = plan(problem, kind(), start, steps=400)
        steps = np.geomspace(*sweeps.step_range(base), 7)
        single = [as_swept(descend(problem, kind(step), start, 400)) for step in steps]
        assert np.isfinite(single).any()
        assert sweeps.steps_to_converge(base, {"step_size": steps}) == approx(single, nan_ok=True)


def test_a_sweep_with_batches_agrees_with_single_runs():
    problem, steps = Regression([1, 2, 3, 4], [3, 5, 7, 9]), np.array([0.001, 0.1, 0.4, 5])
    single = [as_swept(descend(problem, GradientDescent(step), batch_size=1)) for step in steps]
    swept = sweeps.steps_to_converge(plan(problem, GradientDescent(), batch_size=1), {"step_size": steps})
    assert swept == approx(single, nan_ok=True)


def test_the_momentum_map_uses_each_momentums_own_limit(valley):
    steps = np.full(3, 1.5001 * valley.curvature.max_stable_step)
    settings = {"step_size": steps, "momentum": np.array([0.1, 0.5, 0.8])}
    found = sweeps.steps_to_converge(plan(valley, core.Momentum(), steps=300), settings)
    assert list(found) == [np.inf, np.inf, descend(valley, core.Momentum(steps[0], 0.8)).steps]


def test_theory_predicts_the_measured_steps(valley):
    base = plan(valley, GradientDescent(), steps=3000)
    steps = base.stable_limit * np.array([0.2, 0.5, 0.9, 0.99, 1.1])
    measured = sweeps.steps_to_converge(base, {"step_size": steps})
    assert sweeps.steps_in_theory(valley, base.start, steps) == approx(measured, rel=0.05)


def test_a_sweep_takes_only_the_steps_that_it_can_afford(valley):
    long = plan(valley, GradientDescent(), steps=10**7)
    few, many = (sweeps.affordable_steps(long, runs, Budget.of("sweep")) for runs in (1000, 10))
    assert 100 < few < many < 10**5


def test_sweeps_need_the_setting_that_they_vary(valley):
    with pytest.raises(InputError, match="no step size"):
        sweeps.step_ladder(plan(valley, core.Newton()))
    with pytest.raises(InputError, match="no setting called momentum"):
        sweeps.steps_to_converge(plan(valley, GradientDescent()), {"momentum": np.ones(2)})


def agreement(base, starts, found):
    """The share of some of the map's starts from which a whole run ends where the map says."""
    problem, chosen = base.problem, np.random.default_rng(0).choice(found.size, 16, replace=False)
    ends = np.array([descend(problem, base.optimizer, starts.reshape(-1, 2)[at]).path[-1] for at in chosen])
    gaps = np.linalg.norm(ends[:, None] - problem.geometry.minima, axis=2)
    return np.mean(np.where(gaps.min(axis=1) < 0.3, gaps.argmin(axis=1), -1) == found.ravel()[chosen])


@pytest.mark.parametrize("kind", [GradientDescent, core.Momentum, core.Newton])
def test_basins_agree_with_whole_runs(sight, kind):
    problem, start = sight("Himmelblau")
    base = plan(problem, kind(), start)
    starts, found = sweeps.basins(base, problem)
    assert set(found.ravel()) == {0, 1, 2, 3}
    assert agreement(base, starts, found) == 1


@pytest.mark.parametrize(("kind", "side"), [(GradientDescent, 50), (core.BFGS, 20)])
def test_a_models_basin_map_is_informative(waves, kind, side):
    base = plan(waves, kind(), [1, 1])
    starts, found = sweeps.basins(base, waves)
    assert len(found) >= side and (found < 0).mean() < 0.2
    assert agreement(base, starts, found) > 0.8


def test_starts_that_diverge_or_are_undefined_belong_to_no_basin():
    problem = core.Landscape("x - log(x) + y^2")
    starts, found = sweeps.basins(plan(problem, GradientDescent(0.1), [1, 1], steps=100), problem)
    assert np.array_equal(found == 0, starts[..., 0] > 0)
    assert (sweeps.basins(plan(problem, GradientDescent(1.5), [1, 1], steps=100), problem)[1] < 0).all()


@pytest.mark.parametrize("kind", [GradientDescent, core.BFGS])
def test_basins_with_one_weight(kind):
    problem = core.Model([1], [4], "a^2 x")
    starts, found = sweeps.basins(plan(problem, kind(), 1, steps=100), problem)
    near = np.abs(starts[:, 0]) < 3
    assert problem.geometry.minima[found[near], 0] == approx(2 * np.sign(starts[near, 0]))


@pytest.mark.parametrize("kind", [GradientDescent, core.Momentum, core.Newton])
def test_a_start_that_converges_outside_the_box_has_a_basin(kind):
    problem = core.Landscape(core.LANDSCAPES["Himmelblau"].formula, core.LANDSCAPES["Rosenbrock"].box)
    base = plan(problem, kind(), [-1.2, 1], 300)
    starts, found = sweeps.basins(base, problem)
    reached = {}
    for at in np.random.default_rng(0).choice(found.size, 30, replace=False):
        run = descend(problem, base.optimizer, starts.reshape(-1, 2)[at], 300)
        if run.outcome == "converged":
            reached.setdefault(tuple(run.path[-1].round(2)), set()).add(found.ravel()[at])
    rows = [row for each in reached.values() for row in each]
    assert len(reached) >= 3 and min(rows) >= 0 and len(set(rows)) == len(rows) == len(reached)


def test_no_other_basin_has_the_best_ones_colour_or_its_neighbours():
    rows = np.random.default_rng(0).permutation(np.arange(-1, 35)).reshape(6, 6)
    colours = basin_colours(rows, np.arange(35) == 0, 8)
    assert (colours == colours[rows == 0]).sum() == 1 and np.array_equal(colours < 0, rows < 0)
    assert np.diff(colours, axis=0).all() and np.diff(colours, axis=1).all()
