"""Data that leaves the fit open or strains the numbers, under every kind of loss."""

import numpy as np
import pytest
from pytest import approx

from core import BASES, OPTIMIZERS, Gaussian, Linear, Newton, Polynomial, Regression, Sigmoid, descend
from core.optimizers import Stepped

T = np.arange(8.0)
WIGGLE = np.sin(3 * T) + T / 2
CASES = {
    "one point": ([2.0], [3.0], Linear(), 1),
    "one point, many weights": ([2.0], [3.0], Polynomial(4), 1),
    "repeated x": ([0.1] * 8, WIGGLE, Polynomial(2), 1),
    "x all zero": (0 * T, WIGGLE, Linear(), 1),
    "two values of x": (2020.1 + 0.3 * (T % 2), WIGGLE, Polynomial(3), 2),
    "constant y": (T, [0.1] * 8, Polynomial(2), 3),
    "y all zero": (T, 0 * T, Linear(), 2),
    "more weights than points": (T[:3], WIGGLE[:3], Polynomial(6), 3),
    "duplicate columns": (np.column_stack([T, T, T**2]), WIGGLE, Linear(), 3),
    "a rounded copy": (np.column_stack([T / 7, T / 7 * 1.8 + 32]), WIGGLE, Linear(), 2),
    "a zero column and a copy": (np.column_stack([0 * T, T, 2 * T]), WIGGLE, Linear(), 2),
    "timestamps": (1.7e9 + 60 * T, WIGGLE, Linear(), 2),
    "tiny units": (1e-12 * T, 1e-9 * WIGGLE, Polynomial(2), 3),
}
cases = pytest.mark.parametrize(("x", "y", "basis", "rank"), CASES.values(), ids=CASES)


@cases
def test_the_rank_is_found_and_newton_still_arrives(x, y, basis, rank):
    problem = Regression(x, y, basis)
    fit, run = problem.solve(), descend(problem, Newton())
    assert fit.rank == rank
    assert bool(fit.no_errors_because) == bool(np.isnan(fit.standard_errors).all()) == (rank < problem.size)
    assert run.outcome == "converged"
    assert problem.model.matrix(x) @ run.path[-1] == approx(fit.predict(x), abs=1e-5 * np.abs(y).max())


@cases
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_nothing_near_the_exact_fit_is_lower(x, y, basis, rank, intercept, standardize):
    rng, bare = np.random.default_rng(0), Regression(x, y, basis, intercept, standardize)
    for penalty in ({}, {"ridge": 0.1}, {"lasso": 0.1}, {"ridge": 1e-6, "lasso": 1e-6}):
        problem = bare.with_loss(**penalty)
        fit, w, scale = problem.solve(), problem.minimum, np.square(y).sum()
        assert np.isfinite(fit.coefficients).all()
        assert fit.sse == approx(np.square(fit.predict(x) - y).sum(), abs=1e-9 * scale)
        reach = (problem.loss(0 * w) / np.maximum(np.diag(problem.hessian(w)), 1e-30)) ** 0.5
        nearby = w + reach * rng.normal(size=(200, len(w))) * np.geomspace(1e-4, 1, 200)[:, None]
        assert problem.loss(nearby).min() >= problem.floor - 1e-6 * scale


def test_a_huge_constant_input_is_left_out():
    fit = Regression(np.column_stack([T, 0 * T + 1e60]), 1 + T**2, Polynomial(4)).solve()
    assert (fit.rank, fit.predict([9, 1e60])) == (5, approx(82))


def test_equal_columns_share_their_weight_equally():
    fit = Regression(np.column_stack([T, T]), 1 + 4 * T).solve()
    assert fit.coefficients == approx([1, 2, 2])


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("basis", [Sigmoid(36, width=1), Gaussian(30, width=2)])
def test_columns_that_are_only_nearly_dependent_do_not_spoil_the_fit(basis, seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 40))
    problem = Regression(x, y, basis, intercept=False)
    assert problem.floor <= 1.001 * descend(problem, steps=200).losses[-1]


def test_a_power_that_varies_only_by_rounding_is_not_blown_up():
    x = [2020.1, 2023.7]
    assert abs(Regression(x, [1, 2], Polynomial(3), ridge=1).solve().predict(2022) - 1.5) < 0.5


@pytest.mark.parametrize("seed", range(150))
def test_default_settings_never_diverge_and_converged_is_true(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    rows = pick(1, 2, 7, 30)
    x = rng.normal(size=rows).round(pick(0, 9))
    y = (x + rng.standard_cauchy(rows) + pick(0, 1e6)) * pick(1e-30, 1e-5, 1, 1e6, 1e30)
    x = (x + pick(0, 2020)) * pick(1e-9, 1, 1e6)
    switches = [pick(True, False) for _ in range(3)]
    problem = Regression(x, y, pick(*BASES.values())(), *switches, pick(0, 0, 1), pick(0, 0, 1))
    optimizer = list(OPTIMIZERS.values())[seed % len(OPTIMIZERS)]()
    batch_size = pick(None, 1, 4) if isinstance(optimizer, Stepped) else None
    run = descend(problem, optimizer, steps=100, batch_size=batch_size, seed=seed)
    assert run.outcome in ("converged", "unfinished", "cornered")
    assert np.isfinite(run.losses).all()
    if run.outcome == "converged":
        assert run.losses[-1] - problem.floor <= 1e-6 * run.losses[0]
