"""Cross-validation, tests between nested models, and bias and variance."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, signal, stats
from sklearn.linear_model import ElasticNet, LinearRegression, QuantileRegressor, Ridge

import core
from core import InputError, Model, Polynomial, Regression
from core.budget import Budget
from core.inference.bias_variance import fit_afresh, fresh_samples
from core.inference.candidate import Candidate
from core.inference.cross_validation import Folds, choose, cross_validate, deal
from core.inference.nesting import nested_test
from core.inference.variants import sweep_errors
from core.samples import Sample

X, Y = Sample("growth", 60).points()
SIGMA = 1 + X / 3
POWERS = np.column_stack([X, X**2, X**3])
GROUPS = np.arange(60) % 3


def held_out(predict_from):
    """Each row's miss when its fold is held out."""
    dealt, misses = deal(60, 10, seed=0), np.empty(60)
    for fold in range(10):
        misses[dealt == fold] = (Y - predict_from(dealt != fold))[dealt == fold]
    return misses, dealt


@pytest.mark.parametrize(
    ("settings", "theirs"),
    [
        ({}, LinearRegression()),
        ({"ridge": 0.3}, Ridge(0.3 * 54)),
        ({"ridge": 3, "average": False}, Ridge(3)),
        ({"ridge": 0.1, "lasso": 0.1}, ElasticNet(0.2, tol=1e-12, max_iter=10**6)),
    ],
)
def test_triangles_give_what_refitting_gives(settings, theirs):
    misses, dealt = held_out(lambda rows: theirs.fit(POWERS[rows], Y[rows]).predict(POWERS))
    found = cross_validate(Regression(X, Y, Polynomial(3), standardize=False, **settings))
    assert found.error == approx(np.mean(misses**2) ** 0.5)
    assert 2 * found.standard_error == approx(stats.sem(np.bincount(dealt, misses**2) / 6))


def test_error_bars_weight_both_the_fits_and_the_error():
    misses, _ = held_out(lambda rows: np.polyval(np.polyfit(X[rows], Y[rows], 2, w=1 / SIGMA[rows]), X))
    found = cross_validate(Regression(X, Y + 1e9, Polynomial(2), sigma=SIGMA))
    assert found.error == approx(np.average(misses**2, weights=SIGMA**-2) ** 0.5)


def test_a_robust_loss_is_scored_by_absolute_error():
    median = QuantileRegressor(alpha=0)
    misses, _ = held_out(lambda rows: median.fit(POWERS[rows], Y[rows]).predict(POWERS))
    assert cross_validate(Regression(X, Y, Polynomial(3), loss=core.Absolute())).error == approx(
        abs(misses).mean()
    )


def test_a_formula_is_refitted_for_each_fold():
    def growth(x, a, b):
        return a * np.exp(b * x)

    misses, _ = held_out(lambda rows: growth(X, *optimize.curve_fit(growth, X[rows], Y[rows], (0.2, 0.5))[0]))
    assert cross_validate(Model(X, Y, "a*exp(b*x)")).error == approx(np.mean(misses**2) ** 0.5, rel=1e-5)


def separately(make):
    places = tuple(np.flatnonzero(group == GROUPS) for group in range(3))
    return Candidate(tuple(make(X[at], Y[at]) for at in places), places)


def test_separate_groups_are_judged_as_one_model():
    ones = np.eye(3)[GROUPS]
    columns, lines = np.hstack([ones, ones * X[:, None]]), separately(Regression)
    theirs, offsets = sm.OLS(Y, columns).fit(), sm.OLS(Y, np.column_stack([ones, X])).fit()
    misses, _ = held_out(lambda rows: sm.OLS(Y[rows], columns[rows]).fit().predict(columns))
    assert (lines.fit.aic, Folds(lines).validate().error) == approx((theirs.aic, np.mean(misses**2) ** 0.5))
    found = nested_test(Candidate.of(Regression(X, Y, groups=GROUPS)), lines)
    assert (found.value, found.p_value) == approx(theirs.compare_f_test(offsets)[:2])


def test_every_seed_chooses_a_parabola_for_fuel_economy(reference):
    cars = pd.read_csv(reference / "files" / "Auto.csv", na_values="?").dropna()
    fits = [Candidate.of(Regression(cars.horsepower, cars.mpg, Polynomial(degree))) for degree in range(13)]
    choices = [choose([Folds(fit, seed=seed).validate() for fit in fits]) for seed in range(12)]
    assert {chosen for _, chosen in choices} == {2}


def test_rounding_does_not_choose_a_larger_model():
    found = [cross_validate(Regression(X, 1 + X / 3, Polynomial(degree))) for degree in range(8)]
    assert choose(found)[1] == 1


def test_too_few_points_are_named():
    with pytest.raises(InputError, match="too few are left"):
        cross_validate(Regression(X[:5], Y[:5], Polynomial(4)))


def fitted(model, y=Y, **more):
    make = Model if isinstance(model, str) else Regression
    return Candidate.of(make(X, y, model, **more))


@pytest.mark.parametrize("larger", [Polynomial(3), core.Legendre(3), "a + b*x + c*x^2 + d*x^3"])
def test_the_f_test_agrees_with_statsmodels_however_the_model_is_written(larger):
    line, cubic = (sm.WLS(Y, sm.add_constant(POWERS[:, :count]), SIGMA**-2).fit() for count in (1, 3))
    found = nested_test(fitted(core.Linear(), sigma=SIGMA), fitted(larger, sigma=SIGMA))
    assert (found.value, found.p_value, found.freedom[0]) == approx(
        cubic.compare_f_test(line), abs=0, rel=1e-7
    )


def test_classes_have_a_likelihood_ratio_test():
    y = (np.sin(40 * X) + Y > 1) * 1.0
    few, many = (sm.Logit(y, sm.add_constant(POWERS[:, :count])).fit(disp=0) for count in (1, 2))
    found = nested_test(*(fitted(Polynomial(degree), y, loss=core.Logistic()) for degree in (1, 2)))
    assert found.p_value == approx(stats.chi2.sf(2 * (many.llf - few.llf), 1))


def test_a_formula_is_nested_in_one_with_a_further_term_and_in_itself_for_each_group():
    small = fitted("a*exp(b*x)")
    assert nested_test(small, fitted("c + k*2^(x/t)")).freedom == (1, 57)
    assert nested_test(small, separately(lambda x, y: Model(x, y, "a*exp(b*x)"))).freedom == (4, 54)


@pytest.mark.parametrize(
    ("small", "large", "more", "reason"),
    [
        (core.Linear(), core.Gaussian(6), {}, "special case"),
        (core.Linear(), "a*exp(b*x) + c*sqrt(x)", {}, "special case"),
        ("a*exp(b*x)", Polynomial(5), {}, "special case"),
        (core.Linear(), Polynomial(2), {"y": 2 * Y}, "different points"),
        (core.Linear(), Polynomial(2), {"ridge": 0.01}, "penalty"),
        (core.Linear(), Polynomial(2), {"loss": core.Huber()}, "squared error"),
        (core.Linear(), Polynomial(1), {}, "equally many"),
    ],
)
def test_there_is_no_test_where_it_does_not_hold(small, large, more, reason):
    with pytest.raises(InputError, match=reason):
        nested_test(fitted(small), fitted(large, **more))


def test_bias_and_variance_are_as_theory_has_them():
    wave = Sample("wave", 200)
    x, places = wave.points()[0], np.linspace(0, 6, 500)
    samples = np.vstack([fresh_samples(wave.truth(x), 0.3, seed) for seed in range(20)])
    for degree in (1, 3, 7):
        found = fit_afresh(Regression(*wave.points(), Polynomial(degree)), wave.truth, samples)
        bias = np.polyval(np.polyfit(x, wave.truth(x), degree), places) - wave.truth(places)
        assert found.variance == approx(0.3**2 * (degree + 1) / 200, rel=0.15)
        assert found.bias_squared == approx(np.mean(bias**2), rel=0.08, abs=3e-5)
        assert found.curves(places)[5] == approx(np.polyval(np.polyfit(x, samples[5], degree), places))


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_triangles_agree_with_refits_under_offsets_error_bars_and_a_penalty(penalty):
    def refitted(rows):
        return Regression(
            X[rows],
            Y[rows],
            Polynomial(2),
            standardize=False,
            sigma=SIGMA[rows],
            groups=GROUPS[rows],
            **{penalty: 0.2},
        )

    misses, _ = held_out(lambda rows: refitted(rows).solve().predict(X, groups=GROUPS))
    assert cross_validate(refitted(slice(None))).error == approx(
        np.average(misses**2, weights=SIGMA**-2) ** 0.5
    )


def chosen_degree(x, y):
    found = sweep_errors(Candidate.of(Regression(x, y, Polynomial(2))), "", None, seed=0)
    return found.settings[found.chosen], found.validations[found.chosen]


def test_replicates_are_held_out_together():
    x, rng = np.repeat(np.arange(8.0), 3), np.random.default_rng(0)
    samples = x + np.repeat(rng.normal(0, 0.7, (9, 8)), 3, axis=1) + rng.normal(0, 0.05, (9, 24))
    assert [chosen_degree(x, y)[0] for y in samples].count(1) >= 7
    misses = [
        (samples[0] - np.polyval(np.polyfit(x[x != at], samples[0][x != at], 1), x))[x == at]
        for at in range(8)
    ]
    found = cross_validate(Regression(x, samples[0]))
    assert (found.error, found.folds, found.replicates) == (
        approx(np.mean(np.square(misses)) ** 0.5),
        8,
        True,
    )
    with pytest.raises(InputError, match="too few are left"):
        cross_validate(Regression(x, samples[0], Polynomial(7)))


def test_refits_stop_when_the_budget_is_spent():
    with pytest.raises(InputError, match="too long"):
        Folds(Candidate.of(Regression(X, Y, loss=core.Huber()))).validate(Budget(1))


def test_two_values_of_x_are_dealt_by_row():
    assert cross_validate(Regression(X > 3, Y)).folds == 10


@pytest.mark.parametrize("degree", [1, 2])
def test_autocorrelated_noise_is_not_taken_for_a_curve(degree):
    rng = np.random.default_rng(0)
    x, shuffled = np.linspace(-4, 6, 100), rng.permutation(100)
    noises = signal.lfilter([0.45], [1, -0.9], rng.standard_normal((7, 100)))
    degrees, found = zip(
        *(chosen_degree(x[shuffled], (x**degree + noise)[shuffled]) for noise in noises), strict=True
    )
    assert degrees.count(degree) >= 5 and max(degrees) <= 3 and all(each.blocked for each in found)


def test_a_fast_wave_that_the_model_explains_is_not_taken_for_noise():
    x = np.linspace(0, 10, 200)
    y = np.sin(8 * x) + np.random.default_rng(0).normal(0, 0.1, 200)
    assert not cross_validate(Model(x, y, "a*sin(b*x)")).blocked
