"""The claims of formula."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from core import Outcome


def test_descent_crawls_along_a_bent_valley(beat):
    played = beat("formula", 1)
    assert played.start[1] == 0
    assert played.run.outcome == Outcome.UNFINISHED
    assert played.run.losses[-1] > 10 * played.problem.floor
    x, y = played.scene.points.table.T
    floor = [np.exp(k * x) @ y / np.sum(np.exp(2 * k * x)) for k in (0.1, 0.3, 0.5)]
    assert floor[1] < 0.85 * (floor[0] + floor[2]) / 2


def test_gauss_newton_jumps_to_the_fit_of_the_linear_pretence(beat):
    played = beat("formula", 2)
    assert played.start == beat("formula", 1).start
    x, y = played.scene.points.table.T
    slope, intercept = np.polyfit(x, y, 1)  # At k = 0 the pretence is A + A₀·k·x.
    jump = np.array([intercept, slope / played.start[0]]) - played.start
    moved = played.run.path[1] - played.start
    assert moved / np.linalg.norm(moved) == pytest.approx(jump / np.linalg.norm(jump))
    assert (played.run.path[:, 0] > 0).all()
    assert played.run.outcome == Outcome.CONVERGED
    assert 5 < played.run.steps < 15
    assert played.answer == "About ten"


def test_from_a_nearby_start_it_turns_the_curve_upside_down(beat):
    played, before = beat("formula", 3), beat("formula", 2)
    assert np.abs(np.subtract(played.start, before.start)).max() <= 0.5
    assert played.run.path[1, 0] < 0
    assert played.run.outcome == Outcome.CONVERGED
    assert played.run.steps > 2 * before.run.steps
    assert played.answer.startswith("No")


def test_the_brake_makes_short_steps_first_and_wins(beat):
    played = beat("formula", 4)
    bold, braked = played.runs
    assert played.start == beat("formula", 3).start
    assert braked.outcome == Outcome.CONVERGED
    assert braked.steps < bold.steps / 2
    first = [np.linalg.norm(run.path[1] - run.path[0]) for run in played.runs]
    assert first[1] < first[0] / 3
    assert (braked.path[:, 0] > 0).all()


def test_the_fit_view_needs_no_start(beat):
    played = beat("formula", 5)
    assert (played.scene.start, played.scene.view.mode) == (None, "fit")
    (a, k), _ = curve_fit(lambda x, a, k: a * np.exp(k * x), *played.scene.points.table.T, p0=(0.2, 0.5))
    assert f"A = {a:.3g} and k = {k:.3g}." in played.text
