"""Sums of peaks, against lmfit's models and SciPy from the true values."""

import lmfit
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit
from scipy.special import voigt_profile

import core
from benchmarks.laboratory import is_reached, spectrum
from core import InputError, Model, Peaks
from core.budget import Budget
from core.formula import read_formula
from core.models.peaks import SHAPES, peaks_of

X = np.linspace(400, 700, 301)
PLACES, AREAS, SIGMAS = [450, 520, 545, 640], [300, 900, 500, 200], [5, 8, 7, 4]


def four(kind=lmfit.models.GaussianModel):
    """lmfit's model at the true values, and a noisy spectrum of it."""
    model = lmfit.models.LinearModel()
    given = model.make_params(slope=0.01, intercept=2)
    for at, (center, amplitude, sigma) in enumerate(zip(PLACES, AREAS, SIGMAS, strict=True), 1):
        model += (peak := kind(prefix=f"p{at}_"))
        given.update(peak.make_params(center=center, amplitude=amplitude, sigma=sigma))
        if kind is lmfit.models.VoigtModel:
            given[f"p{at}_gamma"].set(value=sigma, vary=True, expr="")
            given[f"p{at}_sigma"].set(value=4, expr="p1_sigma" if at > 1 else None)
    return model, given, np.random.default_rng(0).normal(model.eval(given, x=X), 0.3)


@pytest.mark.parametrize("shape", SHAPES)
def test_places_widths_and_areas_agree_with_lmfit(shape):
    model, given, y = four(getattr(lmfit.models, f"{shape.title()}Model"))
    theirs, fit = model.fit(y, given, x=X).params, Model(X, y, Peaks(4, shape, "line")).solve()
    for at in range(1, 5):
        for name, other in {
            "place": "center",
            "width": "fwhm",
            "area": "amplitude",
            "height": "height",
        }.items():
            ours, same = fit[f"{name}{at}"], theirs[f"p{at}_{other}"]
            assert ours.value == approx(same.value, rel=1e-4) and ours.low < ours.value < ours.high
            assert (shape, name) == ("voigt", "height") or ours.error == approx(same.stderr, rel=2e-3)
    assert not fit.warnings


@pytest.mark.parametrize("seed", range(100, 108))
def test_no_start_is_needed(seed):
    case = spectrum(seed)
    assert is_reached(case, Model(case.x, case.y, case.formula).solve().sse)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("baseline", ["none", "level", "line", "parabola"])
def test_a_formula_is_known_for_the_peaks_that_it_is(shape, baseline):
    peaks = Peaks(8, shape, baseline)
    assert peaks_of(read_formula(peaks.formula.replace(" ", ""))) == peaks
    assert peaks_of(read_formula(peaks.formula + " + 1")) is None


def test_a_peak_stays_by_the_place_that_it_starts_at():
    y = four()[2]
    assert Model(X, y, Peaks(1), start={"place1": 642}).solve()["place1"].value == approx(640, abs=1)
    assert Model(X, y, Peaks(1)).solve()["place1"].value == approx(530, abs=10)


def test_dips_limits_losses_and_groups():
    y = four()[2]
    places = [f"place{at}" for at in range(1, 5)]
    for options in ({}, {"fixed": {"width1": 11.8}}, {"loss": core.Huber()}, {"sigma": 1 + y / 50}):
        fit = Model(X, 100 - y, Peaks(4, baseline="line"), **options).solve()
        assert [fit[name].value for name in places] == approx(PLACES, abs=0.5), options
    both = Model(
        [*X, *X], [*y, *2 * y], Peaks(4, baseline="line"), groups=np.arange(602) // 301, shared=places
    )
    assert both.solve()["area2[1]"].value == approx(1800, rel=0.03)


@pytest.mark.parametrize("x", [[1], [1, 1, 1], [1, 2, 3]])
def test_too_few_points_get_a_warning(x):
    assert Model(x, np.arange(len(x)) % 2, Peaks(2)).solve().no_errors_because


def test_more_than_eight_are_refused():
    with pytest.raises(InputError, match="8"):
        Peaks(9)


def test_voigt_peaks_on_gaussian_data_reach_the_minimum_and_have_intervals():
    x = np.linspace(0, 30, 150)

    def curve(x, area1, area2, b0, gamma1, gamma2, place1, place2, sigma):
        return (
            area1 * voigt_profile(x - place1, sigma, gamma1)
            + area2 * voigt_profile(x - place2, sigma, gamma2)
            + b0
        )

    y = np.random.default_rng(0).normal(
        curve(x, 50, 0, 1, 0, 0, 9, 0, 1) + curve(x, 0, 80, 0, 0, 0, 0, 20, 1.5), 0.2
    )
    fit = Model(x, y, Peaks(2, "voigt")).solve()
    best = curve_fit(curve, x, y, [50, 80, 1, 0.1, 0.1, 9, 20, 1], bounds=(0, np.inf))[0]
    assert np.abs(fit.coefficients) == approx(best, abs=1e-3)
    assert np.isfinite([each[2:] for each in fit.quantities(budget=Budget.of("intervals"))]).all()
    assert fit["width1"].low == approx(np.sqrt(np.log(256)) * fit["sigma"].low, rel=2e-3)
