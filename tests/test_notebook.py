"""`plot` gives the page's charts as plotly's own figures."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import core
from tests.harness import ROOT
from ui import plot

X = np.linspace(0, 5, 12)
Y = 3 * np.exp(-X / 2) + 0.05 * np.sin(7 * X)
PLANE = np.column_stack([X, np.cos(3 * X)])
CLASSES = np.where(np.sin(5 * X) > 0, "yes", "no")
PROBLEMS = {
    "a formula with error bars": lambda: core.Model(X, Y, "A*exp(-x/tau)", sigma=np.full(12, 0.1)),
    "groups": lambda: core.Regression(X, Y, groups=["a", "b"] * 6),
    "two inputs": lambda: core.Regression(PLANE, Y),
    "three inputs": lambda: core.Regression(np.column_stack([PLANE, X**2]), Y),
    "classes": lambda: core.Regression(X, CLASSES, loss=core.Logistic()),
    "classes in a plane": lambda: core.Regression(PLANE, CLASSES, loss=core.Logistic()),
    "counts": lambda: core.Regression(X, np.round(10 * Y), loss=core.Poisson()),
    "one weight": lambda: core.Regression(X, Y, intercept=False),
}


def test_a_fit_has_its_points_its_curve_and_its_bands():
    figure = plot(core.Regression(X, Y, core.Polynomial(2), names=["<i>t</i>"]).solve())
    (points,) = [trace for trace in figure.data if trace.mode == "markers"]
    (curve,) = [trace for trace in figure.data if trace.name == "best fit"]
    assert np.array_equal([points.x, points.y], [X, Y])
    np.testing.assert_allclose(curve.y, np.polyval(np.polyfit(X, Y, 2), curve.x), atol=1e-9)
    assert sum(trace.fill == "toself" for trace in figure.data) == 2
    assert "<" not in figure.layout.xaxis.title.text and not figure.frames


def test_each_frame_has_every_run_at_its_step():
    problem = core.Regression(X, Y, standardize=False)
    runs = [core.descend(problem, each, steps=300) for each in (core.GradientDescent(), core.Adam())]
    figure = plot(runs)
    assert [step.label for step in figure.layout.sliders[0].steps] == [frame.name for frame in figure.frames]
    assert figure.layout.updatemenus[0].buttons[0].label == "Play"
    assert int(figure.frames[-1].name) == max(run.steps for run in runs)
    frame = figure.frames[7]
    on = [figure.data[at].xaxis for at in frame.traces]
    curves, paths, losses = (
        [moved for moved, axis in zip(frame.data, on, strict=True) if axis == name]
        for name in ("x", "x2", "x3")
    )
    for run, curve, path, loss in zip(runs, curves, paths[::2], losses[::2], strict=True):
        np.testing.assert_allclose(curve.y, run.path[7, 0] + run.path[7, 1] * curve.x, atol=1e-12)
        np.testing.assert_allclose(np.column_stack([path.x, path.y]), run.path[:8], atol=1e-12)
        np.testing.assert_allclose(loss.y, run.losses[:8])


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_kind_of_problem_is_drawn(name):
    problem = PROBLEMS[name]()
    assert len(plot(problem.solve()).data) > 1
    figure = plot(core.descend(problem, steps=3))
    assert figure.frames[0].data != figure.frames[-1].data
    assert '"$' not in figure.to_json()


def test_a_landscape_has_no_fit_chart():
    figure = plot(core.descend(core.Landscape("sin(x) + y^2"), steps=3))
    assert [note.text for note in figure.layout.annotations] == ["Landscape", "Still to go"]


def test_what_cannot_be_drawn_is_named():
    one, other = (core.descend(core.Regression(X, Y), steps=2) for _ in range(2))
    for shown, words in [([], "takes a fit"), (one.plan.problem, "solve"), ([one, other], "same problem")]:
        with pytest.raises(core.InputError, match=words):
            plot(shown)


def test_once_installed_it_loads_late_and_leaves_a_programs_own_modules_alone(tmp_path):
    (tmp_path / "fitscape").mkdir()
    for name in ("core", "ui"):
        (tmp_path / "fitscape" / name).symlink_to(ROOT / name)
    (tmp_path / "core.py").write_text("MINE = True")
    program = """
import sys, core as mine, fitscape.ui
assert "numpy" not in sys.modules
from fitscape import core
from fitscape.ui import plot
assert plot(core.descend(core.Model([0, 1, 2, 3], [1, 3, 5, 8], "a*x + b"), steps=2)).frames
assert sys.modules["core"] is mine and "ui" not in sys.modules and "streamlit" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize("steps", [5, 900])
def test_the_loss_chart_spans_the_callers_own_run(steps):
    problem = core.Regression([1, 2, 3, 4], [2, 3, 5, 6])
    run = core.descend(problem, core.GradientDescent(1e-4), steps=steps)
    assert steps <= plot(run).layout.xaxis3.range[1] < 1.1 * steps


def test_a_network_has_its_units_under_its_curve():
    run = core.descend(core.Network(X, Y, hidden=(3,)), core.Adam(), steps=30)
    (units,) = [trace for trace in plot(run).data if trace.name == "units"]
    x, y = (np.reshape(each, (3, -1))[:, :-1] for each in (units.x, units.y))
    for (slope, bias), across, drawn in zip(run.path[-1, :6].reshape(3, 2), x, y, strict=True):
        own = np.tanh(slope * (across - X.mean()) / X.std() + bias)
        assert np.corrcoef(own, drawn)[0, 1] == pytest.approx(1) and drawn.max() < Y.min()


def test_the_axes_take_the_names_of_series():
    x, y = pd.Series(X, name="time (s)"), pd.Series(Y, name="volts")
    for formula, up in {"A*exp(-x/tau)": "volts", "1/y = a*x": "1/y"}.items():
        layout = plot(core.Model(x, y, formula).solve()).layout
        assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("time (s)", up)


def test_a_networks_last_frame_has_its_trained_curve():
    x = np.linspace(0, 6, 20)
    run = core.descend(core.Network(x, np.sin(x)), core.Adam(), steps=30)
    _units, curve, *_ = plot(run).frames[-1].data
    assert curve.y == pytest.approx(run.plan.problem.predict(run.path[-1], curve.x))
