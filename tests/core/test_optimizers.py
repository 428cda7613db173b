"""What holds for every optimizer, so a new one is tested as soon as it is defined."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

from core import OPTIMIZERS, InputError, Landscape, Regression, descend
from core.descent import plan
from core.inspection import Replay, written_rule
from core.optimizers import Stepped


@pytest.fixture(params=OPTIMIZERS)
def optimizer(request):
    return OPTIMIZERS[request.param]()


def test_it_describes_itself(optimizer):
    assert optimizer.name and optimizer.idea and optimizer.rule and optimizer.source
    for name, spec in optimizer.settings().items():
        assert spec.label and spec.help and spec.low < spec.high
        for bad in (-1, np.nan, np.inf, "1"):
            with pytest.raises(InputError, match=spec.label):
                replace(optimizer, **{name: bad})


def test_its_walk_needs_only_numpy_and_plain_helpers(optimizer, needs_of):
    assert needs_of(type(optimizer).walk) <= {"numpy", "itertools"}


@pytest.mark.parametrize("unit", [1e-5, 1e6])
@pytest.mark.parametrize("weights", range(1, 7))
def test_defaults_reach_the_minimum(optimizer, cloud, weights, unit):
    # Single rows at a constant step settle only where the rows agree, and take an epoch for one step's work.
    single = optimizer.usual_batch is not None
    x, y = cloud(max(weights - 1, 1), noise=0 if single else 1, seed=weights)
    problem = Regression(x, (y - (weights == 1)) * unit, intercept=weights > 1)
    run = descend(problem, optimizer, steps=4000 if single else 1000)
    assert run.outcome == "converged"
    assert run.path[-1] == approx(problem.minimum, abs=1e-5 * np.abs(problem.minimum).max())
    assert run.losses == approx(problem.loss(run.path))
    assert run.costs[0] == 0 and (np.diff(run.costs) > 0).all()


def test_a_singular_hessian_does_no_harm(optimizer):
    t = np.arange(6.0)
    x = np.column_stack([t, 2 * t, 0 * t])
    problem = Regression(x, 1 + t)
    run = descend(problem, optimizer, start=[1, 2, -1, 5])
    assert run.outcome == "converged"
    assert problem.model.matrix(x) @ run.path[-1] == approx(1 + t, abs=1e-4)


@pytest.mark.parametrize(("name", "start"), [("Himmelblau", [-0.5, -0.5]), ("Saddle", [-2, 0.1])])
def test_from_an_indefinite_hessian_it_ends_where_scipy_does(optimizer, sight, name, start):
    problem, _ = sight(name)
    assert np.linalg.eigvalsh(problem.hessian(np.array(start)))[0] < 0
    run = descend(problem, optimizer, start)
    assert run.outcome == "converged"
    assert run.path[-1] == approx(minimize(problem.loss, run.path[-1] + 0.1, tol=1e-10).x, abs=1e-5)


def test_it_keeps_finite_numbers_on_a_slope_with_no_bottom(optimizer):
    run = descend(Landscape("x^2 - y^2"), optimizer, [1, 1], steps=150)
    assert run.outcome in ("diverged", "unfinished")
    assert np.isfinite(run.path).all() and np.isfinite(run.losses).all()


def test_it_stays_finite_from_the_minimum(optimizer):
    start = plan(Regression([1, 2, 3], [0, 0, 0]), optimizer)
    walk = optimizer.suited(start.problem.geometry.scales(start.start, None)).walk(
        start.oracle(), start.start
    )
    assert np.isfinite([next(walk) for _ in range(20)]).all()


def test_lasso_gives_exact_zeros_or_says_that_it_cannot(optimizer, cloud):
    problem = Regression(*cloud(4), lasso=0.5)
    zeros = problem.minimum == 0
    run = descend(problem, optimizer, np.ones(5), steps=300, batch_size=problem.rows)
    assert zeros.any()
    if optimizer.handles_lasso:
        assert run.outcome == "converged" and not run.path[-1, zeros].any()
    else:
        assert run.outcome == "cornered" or run.path[-1] == approx(problem.minimum, abs=1e-5)


def test_a_run_repeats_exactly(optimizer, valley):
    first, second = (descend(valley, optimizer, steps=30, seed=5) for _ in range(2))
    assert np.array_equal(first.path, second.path)


def test_batches_and_schedules_are_taken_or_refused(optimizer, cloud):
    problem = Regression(*cloud(2))
    if isinstance(optimizer, Stepped):
        run = descend(problem, optimizer, steps=600, batch_size=8, schedule="cosine")
        assert problem.excess(run.path[-1]) < problem.excess(run.path[0]) / 100
    else:
        for settings in ({"batch_size": 8}, {"schedule": "cosine"}):
            with pytest.raises(InputError, match="no step size"):
                descend(problem, optimizer, **settings)


def test_a_step_can_be_shown_in_numbers(optimizer, valley):
    run = descend(valley, optimizer, steps=3)
    lines = dict(Replay(run).step(run.steps - 1).lines)
    moved = next(numbers for line, numbers in lines.items() if line.startswith("w ←"))
    assert set(written_rule(optimizer)) <= lines.keys()
    assert moved.replace("−", "-").endswith("[{:.4g}, {:.4g}]".format(*run.path[-1]))
