"""Groups whose parameters are each shared or separate."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

import core
from core import InputError, Model
from core.budget import Budget
from core.models.curve import Curve

RATE = "Vmax*x/(Km + x)"


def enzymes(groups, seed=0):
    rng = np.random.default_rng(seed)
    x, codes = np.tile([0.5, 1, 2, 4, 8, 16], groups), np.repeat(np.arange(groups), 6)
    tops = rng.uniform(20, 200, groups)
    return x, tops[codes] * x / (2 + x) + rng.normal(0, 1, len(x)), codes, tops


@pytest.mark.parametrize("groups", [1, 2, 24])
def test_it_agrees_with_scipy(groups):
    x, y, codes, tops = enzymes(groups)
    fit = Model(x, y, RATE, groups=codes, shared=["Km"], sigma=1 + x).solve()
    best, covariance = curve_fit(
        lambda x, km, *tops: np.array(tops)[codes] * x / (km + x), x, y, [2, *tops], 1 + x, ftol=1e-14
    )
    assert fit.labels == ("Km", *(f"Vmax[{k}]" for k in range(groups)))
    assert fit.coefficients == approx(best, rel=1e-6)
    assert fit.standard_errors == approx(np.sqrt(np.diag(covariance)), rel=1e-4)
    assert fit.predict(3, groups=groups - 1) == approx(best[-1] * 3 / (best[0] + 3), rel=1e-6)
    assert fit["Km"].low < fit["Km"].value < fit["Km"].high and not fit.warnings


@pytest.mark.parametrize("seed", range(3))
def test_peaks_that_lie_apart_need_no_start(seed):
    rng = np.random.default_rng(seed)
    x, codes = np.tile(np.linspace(0, 100, 60), 6), np.repeat(np.arange(6), 60)
    centres, heights = rng.uniform(10, 90, 6), 10 ** rng.uniform(0, 1.5, 6)
    y = heights[codes] * np.exp(-((x - centres[codes]) ** 2) / 18) + rng.normal(0, 0.02, 360)
    fit = Model(x, y, "A*exp(-(x - m)^2/(2*s^2))", groups=codes, shared="s").solve()
    assert fit.coefficients == approx([*heights, *centres, 3], rel=0.05)


def test_sharing_nothing_is_fitting_apart_and_sharing_all_is_pooling():
    x, y, codes, _ = enzymes(3)
    apart = np.array([Model(x[codes == k], y[codes == k], RATE).solve().coefficients for k in range(3)])
    assert Model(x, y, RATE, groups=codes, shared=[]).solve().coefficients == approx(apart.T.ravel())
    pooled = Model(x, y, RATE, groups=codes, shared=["Km", "Vmax"]).solve()
    assert pooled.coefficients == approx(Model(x, y, RATE).solve().coefficients)


def test_fixed_values_and_bounds_go_for_one_group_or_all():
    x, y, codes, _ = enzymes(2)
    options = {"groups": np.array(["plain", "treated"])[codes], "shared": []}
    fit = Model(x, y, RATE, fixed={"Vmax[plain]": 100}, bounds={"Km": (None, 1)}, **options).solve()
    assert (fit["Vmax[plain]"].value, fit["Km[treated]"].value) == (100, 1)
    one = Model(x, y, RATE, bounds={"Km[treated]": (None, 1)}, **options).solve()
    assert np.isnan([one["Km[plain]"].high, one["Km[treated]"].high]).tolist() == [False, True]
    assert Model(x, y, RATE, fixed={"Km": 2}, **options).labels == ("Km", "Vmax[plain]", "Vmax[treated]")
    started = Model(x, y, RATE, **options).solve({"Km": 1, "Vmax": 50})
    assert started.coefficients == approx(Model(x, y, RATE, **options).solve().coefficients)


@pytest.mark.parametrize("loss", [core.Huber(), core.Absolute(), core.Poisson()], ids=str)
def test_other_losses_reach_their_minimum(loss):
    x, y, codes, _ = enzymes(3)
    model = Model(x, y.round(), RATE, groups=codes, shared=["Km"], loss=loss)
    moves = np.random.default_rng(0).normal(size=(300, 4)) * np.geomspace(1e-5, 0.1, 300)[:, None]
    assert model.loss(model.minimum * (1 + moves)).min() >= model.floor * (1 - 1e-10)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shared": ["Km"]}, "needs groups"),
        ({"shared": ["K"], "groups": np.arange(150) % 2}, "shared names K"),
        ({"shared": 3, "groups": np.arange(150) % 2}, "list"),
        ({"shared": ["Km"], "groups": np.arange(150) // 6}, "limit is 24"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        Model(*enzymes(25)[:2], RATE, **options)


def test_the_laboratory_file(reference):
    x, y, kind = np.loadtxt(reference / "lab/shared-km.csv", str, delimiter=",", skiprows=1).T
    fit = Model(x.astype(float), y.astype(float), RATE, groups=kind, shared=["Km"]).solve()
    assert fit.coefficients == approx([1.979665847, 59.90044181, 99.67367686], rel=1e-6)
    assert fit.standard_errors == approx([0.04329478, 0.55280268, 0.71513391], rel=1e-5)


def test_a_named_curves_derived_values_come_for_each_group():
    x, codes = np.tile(np.arange(8.0), 2), np.repeat([0, 1], 8)
    y = 9 * np.exp(-x / (2 + codes)) + 1 + np.random.default_rng(0).normal(0, 0.01, 16)
    fit = Model(x, y, "A*exp(-x/tau) + C", groups=np.array(["a", "b c"])[codes], shared=["A", "C"]).solve()
    assert [fit[f"Half-life[{group}]"].value for group in ("a", "b c")] == approx(np.log([4, 8]), rel=0.02)


def test_whether_a_parameter_is_the_same_is_the_extra_sum_of_squares_test():
    x, y, codes, tops = enzymes(3)
    apart = sum(Model(x[codes == k], y[codes == k], RATE).solve().sse for k in range(3))
    misses = curve_fit(
        lambda x, km, *v: np.array(v)[codes] * x / (km + x), x, y, [2, *tops], full_output=True
    )
    f = (np.sum(misses[2]["fvec"] ** 2) - apart) / 2 / (apart / 12)
    model = Model(x, y, RATE, groups=codes, shared=["Km"])
    test = core.shared_test(model, "Km")
    assert (test.value, *test.freedom, test.p_value) == approx((f, 2, 12, stats.f.sf(f, 2, 12)), rel=1e-5)
    assert core.shared_test(Model(x, y, RATE, groups=codes, shared=["Km", "Vmax"]), "Vmax").p_value < 1e-9
    with pytest.raises(InputError, match="Vmax is not a free parameter that groups share"):
        core.shared_test(model, "Vmax")


@pytest.mark.parametrize("options", [{"x_sigma": 0.05, "sigma": 1}, {"loss": core.Poisson()}], ids=str)
def test_the_test_goes_with_errors_in_x_and_with_counts(options):
    x, y, codes, _ = enzymes(3)
    model = Model(x, y.round(), RATE, groups=codes, shared=["Km", "Vmax"], **options)
    assert core.shared_test(model, "Vmax").p_value < 1e-6


def test_24_groups_have_every_profile_interval():
    rng, codes = np.random.default_rng(0), np.repeat(np.arange(24), 8)
    x, halves = np.tile(np.geomspace(0.01, 100, 8), 24), 10 ** rng.uniform(-1, 1, 24)
    y = rng.normal(100 / (1 + halves[codes] / x), 3)
    options = {"groups": codes, "shared": ["Emax"]}
    fit = Model(x, y, "Dose-response", fixed={"E0[3]": 0}, **options).solve()
    found = fit.quantities(budget=Budget.of("intervals").share(4))
    assert len(found) == 73 + 72 and np.isfinite([each[-2:] for each in found]).all()
    # By its definition, holding a parameter at an end raises the squared error by t²s².
    for name in ("Emax", "EC50[7]"):
        held = Model(x, y, "Dose-response", fixed={"E0[3]": 0, name: fit[name].high}, **options).solve()
        assert (held.sse / fit.sse - 1) * fit.freedom == approx(fit.critical_value() ** 2, rel=1e-4)


def test_slopes_by_rows_are_those_of_the_whole_formula():
    x, y, codes, _ = enzymes(3)
    model = Model(x, y, RATE, groups=codes, shared=[], fixed={"Km[1]": 2})
    curve, inputs = model.spec.curve, model.solver.rows.inputs
    values = np.random.default_rng(0).uniform(1, 5, (2, 5))
    assert curve.with_slopes(values, inputs, 18) == approx(Curve.with_slopes(curve, values, inputs, 18))
