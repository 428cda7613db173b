import numpy as np
import pytest
from pytest import approx

import core
from core import Regression, descend, surface


@pytest.fixture
def run(cloud):
    return descend(Regression(*cloud(4), standardize=False), steps=50)


def planes(run):
    problem = run.plan.problem
    return [
        surface.weight_plane(problem, (3, 1)),
        surface.curvature_plane(problem),
        surface.path_plane(problem, [run.path]),
    ]


def test_every_plane_is_a_true_cut_through_the_minimum(run):
    problem, w, place = run.plan.problem, run.path[3], np.array([1.0, 2.0])
    for plane in planes(run):
        assert plane.axes @ plane.axes.T == approx(np.eye(2))
        assert plane.gap(problem.minimum) == approx(0)
        assert plane.project(plane.lift(place)) == approx(place)
        assert plane.project(plane.slide(w, place)) == approx(place)
        assert plane.gap(plane.slide(w, place)) == approx(plane.gap(w))


def test_the_curvature_plane_holds_the_extremes(run):
    problem = run.plan.problem
    axes, curvature = surface.curvature_plane(problem).axes, problem.curvature
    bends = axes @ problem.hessian(problem.minimum) @ axes.T
    assert bends == approx(np.diag([curvature.flattest, curvature.steepest]), abs=1e-9)


def test_the_path_plane_holds_most_of_the_path(run):
    assert np.argmin([np.square(plane.gap(run.path)).sum() for plane in planes(run)]) == 2


@pytest.mark.parametrize("start", [[0, 0], [40, 20], [-10 / 21, 709 / 35]])
def test_the_window_holds_a_stable_path_and_keeps_still(valley, start):
    plane, start = surface.weight_plane(valley), np.array(start, dtype=float)
    window = surface.bowl_window(valley, plane, start, [])
    for step in (0.001, 0.02, 0.0335):
        path = descend(valley, core.GradientDescent(step), start).path
        assert ((window[:, 0] < path) & (path < window[:, 1])).all()
        assert surface.bowl_window(valley, plane, start, [path]) == approx(window, abs=0.02 * np.ptp(window))


def test_a_diverging_path_does_not_take_the_window_with_it(valley):
    plane, path = surface.weight_plane(valley), descend(valley, core.GradientDescent(1)).path
    calm, wild = (surface.bowl_window(valley, plane, path[0], paths) for paths in ([], [path]))
    assert np.ptp(wild) < 5 * np.ptp(calm)


@pytest.mark.parametrize("penalty", [{}, {"ridge": 1}, {"lasso": 0.5}])
def test_contour_rings_lie_at_their_levels(cloud, penalty):
    problem = Regression(*cloud(), **penalty)
    plane = surface.weight_plane(problem, (1, 2))
    levels, rings = surface.contour_rings(problem, plane, surface.bowl_window(problem, plane, np.ones(4), []))
    assert problem.loss(plane.lift(rings)) / levels[:, None] == approx(1, rel=1e-4)
    assert rings[:, 0] == approx(rings[:, -1])


@pytest.mark.parametrize(
    ("x", "y"), [([1], [2]), ([0, 0], [1, 2]), ([1, 2], [0, 0]), ([1e9, 1e9 + 1], [1, 2])]
)
@pytest.mark.parametrize("standardize", [True, False])
def test_degenerate_bowls_can_be_drawn(x, y, standardize):
    problem = Regression(x, y, standardize=standardize)
    plane = surface.weight_plane(problem)
    window = surface.bowl_window(problem, plane, np.zeros(2), [])
    assert (window[:, 0] < window[:, 1]).all()
    assert np.isfinite(surface.contour_rings(problem, plane, window)[1]).all()
    assert np.isfinite(surface.heights(problem, plane, window, 5)[1]).all()


def test_heights_are_blank_where_a_formula_is_undefined():
    problem = core.Landscape("log(x) + y")
    places, losses = surface.heights(problem, surface.weight_plane(problem), problem.geometry.box, 11)
    assert np.array_equal(np.isnan(losses), places[..., 0] <= 0)
    assert losses[0, -1] == approx(np.log(5) - 5)


def test_even_levels_keep_the_order_and_open_up_the_floor():
    levels = surface.even_levels(np.linspace(0, 1, 101) ** 4)
    assert (levels[0], levels[-1]) == (0, 1) and (np.diff(levels) > 0).all()
    assert levels[50] > 0.5


def test_the_rings_of_absolute_error_lie_at_their_levels_and_its_creases_go_through_points(prices):
    (x, y), problem = prices, core.Regression(*prices, standardize=False, loss=core.Absolute())
    plane = surface.weight_plane(problem)
    window = surface.window_onto(problem, plane, np.array([40.0, 0]), [])
    levels, rings = surface.contour_rings(problem, plane, window)
    losses = np.abs(rings[..., :1] + rings[..., 1:] * x - y).mean(axis=-1)
    assert (losses - problem.floor) / (levels - problem.floor)[:, None] == approx(1, rel=0.01)
    ends = np.array(surface.creases(problem, plane, window))
    assert ends[..., 0] + ends[..., 1] * x[:, None] == approx(np.column_stack([y, y]))
