"""The network, against finite differences and a forward pass written apart."""

import numpy as np
import pytest

import core
from core import training
from core.budget import Budget
from core.optimizers import OPTIMIZERS

RNG = np.random.default_rng(0)
X = RNG.normal([5, -200], [2, 30], (40, 2))
Y = np.sin(X[:, 0]) + X[:, 1] / 50
TARGETS = {"logistic": 1.0 * (np.median(Y) < Y), "poisson": RNG.poisson(3, 40)}


def spirals(count, seed):
    turn, side = np.arange(count) // 2 / (count / 2), np.arange(count) % 2
    angle, rng = 3.5 * np.pi * turn + np.pi * side, np.random.default_rng(seed)
    x = (0.4 + 5 * turn[:, None]) * np.c_[np.sin(angle), np.cos(angle)] + rng.uniform(-0.1, 0.1, (count, 2))
    order = rng.permutation(count)
    return x[order], side[order]


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize("loss", core.LOSSES)
@pytest.mark.parametrize("hidden", [(3,), (4, 2, 3)])
def test_backpropagation_agrees_with_finite_differences(differences, activation, loss, hidden):
    sigma = None if loss in TARGETS else 1 + np.arange(40) / 20
    net = core.Network(X, TARGETS.get(loss, Y), hidden, activation, core.LOSSES[loss](), 0.1, sigma=sigma)
    w = np.random.default_rng(1).normal(0, 0.7, net.size)
    assert net.gradient(w) == pytest.approx(differences(net.loss, w), abs=1e-6)
    assert net.hessian(w) == pytest.approx(differences(net.gradient, w), abs=1e-5)
    jacobian = differences(lambda w: net.predict(w, X), w).T
    assert net.model.jacobian(w, X) == pytest.approx(jacobian, abs=1e-6)
    stack = np.array([w, w / 2])
    assert net.gradient(stack)[1] == pytest.approx(net.gradient(w / 2))
    if loss == "squared":
        jacobian = jacobian * net.data.root_weights[:, None]
        expected = jacobian.T @ jacobian / 40 + 0.1 * np.diag(net.model.penalised)
        assert net.objective.gauss_newton(w) == pytest.approx(expected, abs=1e-6)


def test_the_loss_is_that_of_the_textbook_network():
    net = core.Network(X, Y, (3,), ridge=0.2)
    w = np.random.default_rng(1).normal(size=13)
    first, last = w[:9].reshape(3, 3), w[9:]
    units = np.tanh((X - X.mean(axis=0)) / X.std(axis=0) @ first[:, :2].T + first[:, 2])
    fitted = Y.mean() + Y.std() * (units @ last[:3] + last[3])
    assert net.predict(w, X) == pytest.approx(fitted)
    penalty = 0.1 * (np.sum(first[:, :2] ** 2) + np.sum(last[:3] ** 2))
    assert net.loss(w) == pytest.approx(np.mean((fitted - Y) ** 2) / 2 + penalty)


def test_batches_and_blocks_add_up_and_a_run_keeps_its_true_losses():
    x = np.random.default_rng(1).normal(size=2500)
    net = core.Network(x, np.sin(x), (4,))
    w = net.geometry.usual_start
    halves = [net.gradient(w, np.arange(at, 2500, 2)) for at in (0, 1)]
    assert np.mean(halves, axis=0) == pytest.approx(net.gradient(w))
    run = core.descend(small := core.Network(X, Y), core.Adam(), steps=30)
    assert run.losses == pytest.approx([np.mean((small.predict(w, X) - Y) ** 2) / 2 for w in run.path])


@pytest.mark.parametrize("key", OPTIMIZERS)
def test_every_optimizer_goes_downhill_and_claims_no_minimum(key):
    run = core.descend(core.Network(X, Y, (3,)), OPTIMIZERS[key](), steps=150)
    assert run.losses[-1] < 0.8 * run.losses[0]
    assert run.outcome == core.Outcome.UNFINISHED


def test_the_start_comes_from_the_seed_and_never_from_y_and_units_do_not_matter():
    def run(x=X, y=Y, seed=0):
        return core.descend(core.Network(x, y, seed=seed), core.Adam(), steps=20).path

    assert np.array_equal(run()[0], run(y=Y[::-1])[0])
    assert not np.allclose(run()[0], run(seed=1)[0])
    assert run(1e6 * X + 1e7, 1e-5 * Y) == pytest.approx(run(), abs=1e-4)


def test_a_step_that_is_too_large_diverges():
    assert core.descend(core.Network(X, Y), core.GradientDescent(50)).outcome == core.Outcome.DIVERGED


def test_a_loss_that_falls_until_the_numbers_give_out_has_not_diverged():
    x = np.random.default_rng(0).uniform(-1, 1, (30, 2))
    for seed in range(4):
        net = core.Network(x, x[:, 0] > 0, (3,), loss=core.Logistic(), seed=seed)
        run = core.descend(net, core.BFGS(), steps=120)
        assert (run.outcome, run.losses[-1] < 1e-20) == (core.Outcome.UNFINISHED, True)


@pytest.mark.parametrize("hidden", [(8, 8), (12, 12)], ids=["the library's", "the page's"])
def test_two_spirals_are_told_apart_by_the_usual_network(hidden):
    right = []
    for seed in range(10):
        x, y = spirals(500, seed)
        net = core.Network(x[:350], y[:350], hidden, loss=core.Logistic(), seed=seed)
        w = core.descend(net, core.Adam(), steps=500).path[-1]
        right.append(np.mean((net.predict(w, x[350:]) > 0) == y[350:]))
    assert sorted(right)[1] >= 0.97


def test_plain_descent_rides_the_edge_of_stability():
    x = np.linspace(-1, 1, 30)
    net = core.Network(x, np.sin(9 * x), (6, 6))
    run = core.descend(net, core.GradientDescent(0.25), steps=1500)
    steps, curvatures = training.curvature_by_step(run, Budget(1e5))
    exact = [np.linalg.eigvalsh(net.hessian(w))[-1] for w in run.path[steps]]
    assert curvatures == pytest.approx(exact, rel=1e-3)
    assert training.stable_curvature(run, steps) == pytest.approx(8)
    assert curvatures[0] < 6
    assert np.median(curvatures[-10:]) == pytest.approx(8, rel=0.1)


def test_the_plane_holds_the_share_that_it_says():
    path = core.descend(core.Network(X, Y), core.Adam(), steps=100).path
    plane, share = training.principal_plane([path])
    powers = np.linalg.svd(path - path[-1], compute_uv=False) ** 2
    assert share == pytest.approx(powers[:2].sum() / powers.sum())
    assert plane.lift(np.zeros(2)) == pytest.approx(path[-1])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": ()}, "Hidden layers"),
        ({"hidden": (2, 2, 2, 2)}, "from 1 to 3"),
        ({"hidden": (17,)}, "from 1 to 16"),
        ({"hidden": "8"}, "Units"),
        ({"activation": "step"}, "tanh, relu, sigmoid"),
        ({"ridge": -1}, "Ridge"),
        ({"loss": core.Logistic()}, "two values"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(core.InputError, match=message):
        core.Network(X, Y, **settings)


def test_one_point_or_a_constant_column_is_no_trouble():
    for x, y in (([3], [2]), (np.c_[X[:, 0], np.full(40, 0.1)], Y), (X, np.zeros(40))):
        run = core.descend(core.Network(x, y), core.Adam(), steps=200)
        assert run.losses[-1] <= run.losses[0]
