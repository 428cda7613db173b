"""The claims of error-bars."""

from dataclasses import replace

import numpy as np
import pytest

from core import Regression
from core.inference.regions import confidence_regions
from ui.experiment.experiment import Experiment
from ui.lessons.uncertainty import BARS, LOADS


def test_error_bars_bring_the_slope_toward_the_truth(beat):
    plain, weighted = beat("error-bars", 1), beat("error-bars", 2)
    y = plain.fit.y
    assert (np.abs(y - 10 - 2 * LOADS) < 1.5 * BARS).all()
    assert plain.fit["load"].value == pytest.approx(np.polyfit(LOADS, y, 1)[0])
    assert weighted.fit["load"].value == pytest.approx(np.polyfit(LOADS, y, 1, w=1 / BARS)[0])
    assert plain.fit["load"].value > 2.3 > 2.1 > weighted.fit["load"].value > 2
    assert weighted.answer == "Fall toward 2"
    assert round(BARS[-1] / BARS[0]) == 8
    assert (weighted.fit.residuals[-2:] > 0).all()


def test_it_is_the_intervals_that_hold_the_truth_95_times_in_100(beat):
    played, rng = beat("error-bars", 3), np.random.default_rng(0)
    assert played.fit["load"].low < 2 < played.fit["load"].high
    held, within, banded, new = [], [], [], []
    for _ in range(400):
        first, second = rng.normal(10 + 2 * LOADS, BARS, (2, 8))
        fit = Regression(LOADS, first, sigma=BARS, absolute=True).solve()
        (low, high), (inner, outer) = fit.intervals()[1], fit.bands(LOADS, sigma=BARS)
        held.append([low < 2 < high, inner[0, 3] < 18 < inner[1, 3]])
        within.append(low < np.polyfit(LOADS, second, 1, w=1 / BARS)[0] < high)
        banded.append(((inner[0] < first) & (first < inner[1])).all())
        new.append((outer[0] < second) & (second < outer[1]))
    assert [*np.mean(held, axis=0), np.mean(new)] == pytest.approx([0.95] * 3, abs=0.025)
    assert np.mean(within) < 0.88
    assert np.mean(banded) < 0.1
    assert played.answer == "The new interval holds the true slope"


def test_the_region_is_a_tilted_contour_of_the_loss_that_descent_walks_down(beat):
    played = beat("error-bars", 4)
    outline = confidence_regions(played.fit, "intercept", "load")[-1].outline
    assert np.corrcoef(outline.T)[0, 1] < -0.8
    losses = played.problem.loss(played.problem.weights(outline))
    assert losses == pytest.approx(losses[0])
    assert losses[0] > played.problem.floor


def test_a_formulas_region_is_lopsided_and_shrinks_as_the_curve_levels_off(beat):
    played = beat("error-bars", 5)
    fit = played.fit
    region = confidence_regions(fit, "Km", "Vmax")[-1]
    assert fit.fitted.max() < 0.7 * fit["Vmax"].value
    assert (
        region.outline.max(axis=0) - fit.coefficients > 1.5 * (region.ellipse.max(axis=0) - fit.coefficients)
    ).all()
    assert all(
        fit[name].high - fit[name].value > 1.3 * (fit[name].value - fit[name].low) for name in fit.labels
    )
    lower = Experiment(replace(played.scene, points=played.scene.points.with_point(7, (4, 5.2)))).fit
    after = confidence_regions(lower, "Km", "Vmax")[-1]
    assert (np.ptp(after.outline, axis=0) < np.ptp(region.outline, axis=0)).all()
