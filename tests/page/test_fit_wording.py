"""What the Fit view says of awkward tables must be what its table and its picture bear out."""

import re

import numpy as np
import pytest
from scipy.optimize import curve_fit

from core import Polynomial, Terms
from core.numerics.arrays import grid_of
from core.surface import beside_a_break
from tests.page.fit_view import BILLS, layers, opened, shown, words
from tests.stage import blocks, grid, send
from ui.exports.figure import figure_spec
from ui.scene.examples import EXAMPLES
from ui.scene.points import Points
from ui.scene.scene import Scene

X = np.arange(1.0, 9)
Y = np.array([2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1])
LONG = "Concentration of albumin in the standard (µg/mL)", "Absorbance at 595 nm after blanking"


def points(*columns, names=("x", "y"), dates=None):
    return Points.of(np.column_stack(columns), names, dates or (False,) * (len(columns) - 1))


def pasted(text, **values):
    session = opened(Scene())
    return session, send(session, {"type": "paste", "text": text}, {"type": "set", "values": values})


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.replace("−", "-"))]


def test_long_names_give_way_to_letters_that_are_explained():
    show = shown(Scene(points(X, Y, names=LONG), basis=Polynomial(2)))
    equation = show["answer"]["equation"]
    assert re.fullmatch(r"y = \S+ \+ \S+ x [+−] \S+ x²", equation)
    assert np.abs(numbers(equation)) == pytest.approx(np.abs(np.polyfit(X, Y, 2)[::-1]), rel=1e-4)
    assert list(grid(show)) == ["intercept", "x", "x²"]
    assert f"x is {LONG[0]}. y is {LONG[1]}." in words(show["details"])


def test_a_headline_says_where_it_is_cut_and_leaves_names_as_they_are():
    assert "…" in shown(Scene(BILLS, basis=Polynomial(20)))["answer"]["equation"]
    equation = shown(Scene(points(X, Y, names=("a-b*c", "x-ray"))))["answer"]["equation"]
    assert equation.startswith("x-ray = ") and equation.endswith(" a-b*c")


def test_the_headline_of_a_loosely_known_formula_redraws_its_curve():
    show = shown(Scene(points(X, Y), kind="model", model="a*(1-exp(-b*x))"))
    (a, b), (line,) = numbers(show["answer"]["legend"]), layers(show, "line")
    assert a * (1 - np.exp(-b * line["x"])) == pytest.approx(line["y"], abs=0.01)


def test_a_row_has_one_power_of_ten_and_nothing_underflows_to_zero():
    value, interval, error = grid(shown(Scene(points(X * 1e-7, Y))))["x"].values()
    assert (value, error, interval) == ("1.998e7", "0.028e7", "1.930e7 to 2.066e7")
    dated = points(19_800 + X, np.exp(0.1 * Y), dates=(True,))
    assert list(grid(shown(Scene(dated, log_y=True)))) == ["intercept", "x"]


def test_a_dose_response_with_a_control_is_suggested_on_its_log_axis_and_agrees_with_scipy():
    x, y = np.array([0, 1, 3, 10, 30, 100, 300, 1000, 10_000.0]), [1, 2, 5, 11, 27, 55, 80, 94, 101]
    session = opened(Scene(points(x, y)), log_across=True, suggest=True)
    across = numbers(
        dict(blocks(send(session, {"type": "rank"}), "suggestions")[0]["cards"][0]["picture"])[
            "dots"
        ].replace("h0", "")
    )[::2]
    assert across == pytest.approx(4 + 22 * np.log10(x[1:]), abs=0.06)
    show = send(
        session,
        {"type": "curve", "name": "dose-response"},
        {"type": "set", "values": {"view.panel": "result"}},
    )
    best, spread = curve_fit(lambda x, a, b, c, h: a + (b - a) * x**h / (x**h + c**h), x, y, [0, 100, 90, 1])
    assert [float(grid(show)["EC50"][column]) for column in ("Value", "Std. error")] == pytest.approx(
        [best[2], spread[2, 2] ** 0.5], abs=0.05
    )
    assert "Span = Emax - E0." in words(show["details"])


def test_a_line_is_offered_a_degree_and_not_a_penalty():
    x = np.linspace(-1, 1, 60)
    session = opened(Scene(points(x, x**2 + 0.05 * np.sin(97 * x))), panel="overfitting")
    (use,) = blocks(send(session), "actions")[0]["buttons"]
    send(session, use["gesture"])
    assert session.scene.basis == Polynomial(2) and not session.scene.ridge


def test_under_a_filter_rows_are_numbered_as_the_table_has_them():
    session = opened(EXAMPLES["Anscombe's quartet: III"], panel="points")
    listed = blocks(send(session), "points")[0]
    row = listed["sheetRows"][[cells[1] for cells in listed["rows"]].index("12.74")]
    show = send(session, {"type": "set", "values": {"view.panel": "check"}})
    assert f"Row {row + 1} is influential" in blocks(show, "actions")[0]["text"]
    assert (
        next(each["customdata"][each["rows"] == 2][0] for each in layers(show, "points") if 2 in each["rows"])
        == row + 1
    )
    show = send(session, {"type": "leave-out", "row": 2}, {"type": "set", "values": {"view.panel": "result"}})
    assert f"Left out of the fit: row {row + 1}." in show["conditions"]


def test_an_error_bar_of_zero_is_named_by_its_column_and_row():
    session, show = pasted("x,y,sd\n1,,1\n1,2,0.1\n2,3,0\n3,5,0.2\n4,5.5,.1", **{"pick.sigma": 2})
    assert "“sd”" in show["fault"] and "row 3" in show["fault"]
    assert "fault" not in send(session, {"type": "leave-out", "row": 2})


def test_a_probability_can_be_typed_as_a_percentage():
    session, _ = pasted("hours,result\n1,no\n2,no\n3,yes\n4,no\n5,yes\n6,yes", **{"view.panel": "result"})
    show = send(session, {"type": "inverse", "texts": ["50%"]})
    assert "hours = 3.5" in words(show["details"]) and show["answer"]["equation"].startswith("log-odds")


def test_a_pooled_curve_does_not_take_a_groups_colour():
    assert [line["line"]["color"] for line in layers(shown(Scene(BILLS)), "line")] == ["$ink"]


def test_a_surface_is_open_at_a_pole_and_nowhere_else():
    u, v = np.random.default_rng(1).uniform(-2, 2, (2, 60))
    scene = Scene(points(u, v, v + 1 / (u - 0.3), names=("u", "v", "w")), basis=Terms("v, 1/(u-0.3)"))
    surface, *_ = shown(scene)["charts"][0]["traces"]
    gaps = np.isnan(surface["z"])
    assert gaps.sum(axis=1).tolist() == [1] * len(gaps)
    assert np.flatnonzero(gaps[0]) == np.abs(surface["x"] - 0.3).argmin()
    grid = grid_of(np.array([[-1.0, 1], [-1, 1]]), 20).reshape(20, 20, 2)
    assert not beside_a_break(lambda at: np.tanh(500 * at[:, 0]) + at[:, 1] ** 2, grid, 0.02).any()


def test_a_figure_says_what_its_pinned_curves_are():
    session = opened(Scene(), panel="compare")
    send(session, {"type": "pin"}, {"type": "curve", "name": "power"})
    assert "Curve A: Linear." in figure_spec(session.experiment())["notes"]


def test_a_named_curve_that_bends_the_wrong_way_says_so():
    for power, warned in [(1.2, True), (0.7, False)]:
        show = send(opened(Scene(points(X, X**power))), {"type": "curve", "name": "michaelis-menten"})
        assert ("bend the other way" in str(show)) == warned


@pytest.mark.parametrize(("unit", "offset", "written"), [(1, 0, "0"), (1e-20, 2, "2e-20")])
def test_a_parameter_that_is_only_rounding_is_zero_and_a_small_one_is_not(unit, offset, written):
    x = np.arange(2.0, 11)
    scene = Scene(points(x, (3 * x + offset) * unit), kind="model", model="m*x+b")
    b = grid(send(opened(scene), {"type": "set", "values": {"view.panel": "result"}}))["b"]
    assert numbers(b["Value"]) == numbers(written)
    assert numbers(b["95% interval"]) == numbers(written) * 2
