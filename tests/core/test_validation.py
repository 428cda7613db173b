import numpy as np
import pytest
from pytest import approx

import core
from core import InputError, Polynomial, Regression
from core.inference.scores import score_for
from core.samples import Sample
from core.validation import Holdout, errors_by_size, penalty_path, split_rows


@pytest.fixture
def halves():
    return Sample("wave", 14).points(), Sample("wave", 200, seed=1).points()


def rmse(problem, x, y):
    return np.mean(np.square(problem.solve().predict(x) - y)) ** 0.5


@pytest.mark.parametrize(
    ("rows", "share", "held"), [(100, 0.25, 25), (100, 0, 0), (5, 0.01, 1), (3, 1, 2), (1, 0.5, 0)]
)
def test_a_split_uses_every_row_once_and_leaves_some_to_train(rows, share, held):
    train, test = split_rows(rows, share, seed=3)
    assert len(test) == held and sorted([*train, *test]) == list(range(rows))
    assert np.array_equal(test, split_rows(rows, share, seed=3)[1])


def test_the_seed_changes_the_split():
    assert not np.array_equal(split_rows(100, 0.5, 0)[1], split_rows(100, 0.5, 1)[1])


@pytest.mark.parametrize("kind", core.BASES.values())
@pytest.mark.parametrize("rows", [1, 5000])
def test_test_rows_use_what_the_training_rows_taught(halves, kind, rows):
    problem, (x, y) = Regression(*halves[0], kind(), ridge=0.01), Sample("line", rows).points()
    holdout = Holdout(problem, x + 2, y)
    assert holdout.rmse(problem, problem.minimum) == approx(rmse(problem, x + 2, y))


@pytest.mark.parametrize("average", [True, False])
def test_test_loss_is_on_the_scale_of_the_training_loss(halves, average):
    x, y = halves[0]
    problem = Regression(x, y, Polynomial(2), average=average)
    path = core.descend(problem, steps=5).path
    assert Holdout(problem, np.tile(x, 3), np.tile(y, 3)).loss(problem, path) == approx(problem.loss(path))


def test_larger_models_train_better_and_then_test_worse(halves):
    problem = Regression(*halves[0], Polynomial(3))
    sizes, errors = errors_by_size(problem, Holdout(problem, *halves[1]))
    assert list(sizes) == list(range(13))
    assert errors[3] == approx([rmse(problem, *half) for half in halves])
    assert (np.diff(errors[:, 0]) <= 0).all()
    assert 3 <= errors[:, 1].argmin() <= 8


def test_sizes_stop_at_the_limit_on_weights(cloud):
    sizes, errors = errors_by_size(Regression(*cloud(10), Polynomial(2)), None)
    assert sizes[-1] == 6 and np.isnan(errors[:, 1]).all()


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_a_penalty_path_runs_from_the_plain_fit_to_the_mean(cloud, kind):
    problem, test = Regression(*cloud()), cloud(rows=9)
    strengths, weights, errors = penalty_path(problem, kind, Holdout(problem, *test))
    assert weights[0] == approx(problem.minimum, abs=1e-3)
    assert weights[-1, 1:] == approx(0, abs=0.02 if kind == "ridge" else 0)
    assert (np.diff(errors[:, 0]) > -1e-12).all()
    assert errors[30, 1] == approx(rmse(problem.with_loss(**{kind: strengths[30]}), *test))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda problem: split_rows(10, -0.1, 0), "test share"),
        (lambda problem: split_rows(10, 0.5, -1), "Seed"),
        (lambda problem: Holdout(problem, [[1, 2]], [1]), "1 x value"),
        (lambda problem: errors_by_size(problem, None), "no size"),
        (lambda problem: penalty_path(problem, "both", None), "ridge or lasso"),
    ],
)
def test_bad_arguments_are_named(valley, call, message):
    with pytest.raises(InputError, match=message):
        call(valley)


def test_samples_are_seeded_and_scatter_as_asked():
    x, y = Sample("line", 5000, noise=2, seed=4).points()
    fit = Regression(x, y).solve()
    assert (*fit.coefficients, fit.residual_sd) == approx((1, 0.5, 2), abs=0.1)
    assert np.array_equal(y, Sample("line", 5000, noise=2, seed=4).points()[1])


@pytest.mark.parametrize("loss", [core.Squared(), core.Absolute(), core.Huber(0.2), core.Logistic()], ids=str)
def test_the_training_rows_as_a_test_give_the_training_figures(halves, loss):
    x, y = halves[1]
    y, sigma = np.where(y > 0, 5, 2) if loss.gives_probability else y, 1 + x
    problem = Regression(x, y, sigma=sigma, groups=np.arange(200) % 2, loss=loss)
    holdout, path = Holdout(problem, problem.x, y, sigma), core.descend(problem, steps=5).path
    assert holdout.loss(problem, path) == approx(problem.loss(path))
    assert holdout.error_of(problem.solve()) == approx(score_for([loss]).of(problem.solve()))
