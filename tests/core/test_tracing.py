import numpy as np
import pytest

from core.numerics.tracing import PIXELS, Scale, trace

CASES = {
    "line": (lambda x: 3 * x - 1, Scale(0, 5), Scale(-2, 15)),
    "wave of 140 years": (lambda x: 0.1 * x + 3 * np.sin(2 * np.pi * x), Scale(1960, 2100), Scale(190, 220)),
    "wave that fits the grid": (lambda x: np.sin(2 * np.pi * x), Scale(0, 256), Scale(-20, 20)),
    "narrow peak": (lambda x: np.exp(-(((x - 0.3141) / 4e-4) ** 2)), Scale(0, 1), Scale(0, 1)),
    "zoomed far in": (np.sin, Scale(1.5707, 1.5709), Scale(1 - 1e-8, 1)),
    "dose-response": (lambda x: 1 / (1 + 1e-7 / x), Scale(1e-12, 1, log=True), Scale(0, 1)),
    "decay on a log axis": (lambda x: np.exp(-x) + 1e-6, Scale(0, 30), Scale(1e-7, 1, log=True)),
}


@pytest.mark.parametrize(("curve", "across", "up"), CASES.values(), ids=CASES)
def test_the_lines_are_the_function_to_a_pixel(curve, across, up):
    x, (y,) = trace(curve, across, up)
    fine = np.linspace(0, 1, 200_001)
    drawn = np.interp(fine, across.share(x), up.share(y))
    slope = np.gradient(drawn, fine)
    distance = np.abs(drawn - up.share(curve(across.at(fine)))) / np.hypot(1, slope)
    assert distance.max() * PIXELS < 1


def test_plain_curves_take_few_places():
    assert len(trace(*CASES["line"])[0]) == 2
    assert len(trace(np.square, Scale(-1, 1), Scale(0, 1))[0]) < 120


@pytest.mark.parametrize(
    ("curve", "breaks"),
    [
        (lambda x: 1 / (x - 0.7), [0.7]),
        (lambda x: 1 / x, [0]),
        (lambda x: 1e-3 / (x - 0.7), [0.7]),
        (np.tan, np.pi * np.array([-1.5, -0.5, 0.5, 1.5])),
        (lambda x: np.sign(x - 1.234), [1.234]),
        (np.cbrt, []),
        (lambda x: np.tanh(1e5 * (x - 1)), []),
    ],
)
def test_the_line_breaks_at_poles_and_jumps_and_nowhere_else(curve, breaks):
    x, (y, smooth) = trace(lambda x: np.array([curve(x), x]), Scale(-5, 5), Scale(-8, 8))
    assert np.unique(x[np.isnan(y)].round(6)) == pytest.approx(breaks, abs=1e-6)
    assert np.isfinite(smooth).all()


def test_a_curve_runs_to_the_edge_of_where_it_is_defined():
    x, (y,) = trace(lambda x: np.sqrt(x - 0.3), Scale(0, 1), Scale(0, 1))
    assert y[np.isfinite(y)][0] < 0.1 / PIXELS and x[np.isfinite(y)][0] == pytest.approx(0.3)


def test_a_wave_finer_than_the_pixels_fills_them_within_the_limit():
    x, (y,) = trace(lambda x: np.sin(1e5 * x), Scale(0, 1), Scale(-1.2, 1.2), most=4000)
    assert len(x) <= 4000 and np.isfinite(y).all()
    columns = np.minimum((x * 500).astype(int), 499)
    assert min(np.ptp(y[columns == at]) for at in range(500)) > 1.6
