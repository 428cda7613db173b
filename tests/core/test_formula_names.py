"""Which names in a formula are inputs, which are parameters, and which are slips."""

import re

import numpy as np
import pytest
from pytest import approx

from core import InputError, Regression, Terms
from core.formula import parse, read_formula


@pytest.mark.parametrize(
    ("text", "columns", "inputs", "parameters"),
    [
        ("A*exp(-a*x)", ["x"], {"x": 0}, "A a"),
        ("Y = Vmax*X/(Km + X)", ["x"], {"X": 0}, "Km Vmax"),
        ("f(t) = N₀*EXP(-t/τ)", ["x"], {"t": 0}, "N₀ τ"),
        ("b10 + b2*x + k_1", ["x"], {"x": 0}, "b2 b10 k_1"),
        ("a*exp(-(x - x1)^2) + b*exp(-(x - x2)^2)", ["x"], {"x": 0}, "a b x1 x2"),
        ("a*(x - xc)^2 + ymax + x0", ["x"], {"x": 0}, "a x0 xc ymax"),
        ("a + b*x + c*x^2 + d*x^3 + e*x^4", ["x"], {"x": 0}, "a b c d e"),
        ("d*e^(-E/x) + 2π", ["x"], {"x": 0}, "d E"),
        ("10^(logEC50 - x)", ["x"], {"x": 0}, "logEC50"),
        ("a*time^b", ["time (s)"], {"time": 0}, "a b"),
        ("a*bill_length + b*x2", ["bill length", "mass"], {"bill_length": 0, "x2": 1}, "a b"),
        ("a*x + b*y", ["y", "x"], {"y": 0, "x": 1}, "a b"),
        ("exp(-x/T)*Km", ["T"], {"x": 0}, "Km T"),
        ("Vmax*x/(Km + x)", ["m"], {"x": 0}, "Km Vmax"),
        ("A2 + (A1 - A2)/(1 + exp((x - x0)/dx))", ["x"], {"x": 0}, "A1 A2 dx x0"),
        ("exp(-(x - m)^2/(2*sx^2)) + Δx", ["x"], {"x": 0}, "m sx Δx"),
        ("Re^n*x + Te^2", ["x"], {"x": 0}, "n Re Te"),
    ],
)
def test_names_are_read_as_people_mean_them(text, columns, inputs, parameters):
    formula = read_formula(text, columns)
    assert (formula.inputs, formula.parameters) == (inputs, tuple(parameters.split()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*x^2 + bx + c", "write b*x"),
        ("a*x^2 + dx", "write d*x"),
        ("(x - a)/(bx + c)", "write b*x"),
        ("(x - a)/(bx^2 + c*x)", "write b*x"),
        ("Ae^(-k*x)", "write A*e"),
        ("ae^x + b", "write a*e"),
        ("a*x^2 + xb", "write x*b"),
        ("a*exp(-kt)", "write k*t"),
        ("a*sin(omegax)", "write omega*x"),
        ("a*sinx", "Write sin(x)"),
        ("a*cos2x", "Write cos(2*x)"),
        ("aexp(x)", "Write a*exp(…)"),
        ("a*x2 + b*x", "write x^2"),
        ("a*erf(x)", "Unknown function"),
        ("a*x + y", "what the formula gives"),
        ("V*S/(K + S)", "Call the input x or t"),
        ("+".join(f"b{j}*x^{j}" for j in range(13)), "this has 13"),
    ],
)
def test_a_slip_is_never_a_silent_new_parameter(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_formula(text, ["t"])


@pytest.mark.parametrize(
    "text", ["-x^2 - -y", "(-x)^2/(x*y)", "x^-y - (y - x)", "2^(x^y)/-(x + y)", "(x^y)^x*1e-7"]
)
def test_a_formula_written_out_reads_back_the_same(text):
    node, at = parse(text, "xy"), {"x": np.float64(1.5), "y": np.float64(2)}
    assert parse(node.as_text(), "xy").evaluate(at) == node.evaluate(at)


def test_typed_terms_take_the_columns_names():
    x = np.random.default_rng(0).uniform(1, 2, (20, 2))
    y, names = 1 + 2 * x[:, 0] ** 2 + 3 * x[:, 0] * x[:, 1], ["age", "body mass (g)"]
    for terms in ("age^2, age*body_mass", "X1^2, AGE*x2"):
        assert Regression(x, y, Terms(terms), names=names).solve().coefficients == approx([1, 2, 3])
    for terms, message in (("height", "Unknown name"), ("sinage", r"sin\(age\)")):
        with pytest.raises(InputError, match=message):
            Regression(x, y, Terms(terms), names=names)


def test_terms_in_x1_x2_and_e_mean_the_same_whatever_the_columns_are_called():
    x = np.random.default_rng(0).uniform(1, 2, (20, 2))
    for names in (["x2", "x1"], ["e", "pi"]):
        fit = Regression(x, 1 + 2 * np.exp(x[:, 0]), Terms("e^x1"), names=names).solve()
        assert fit.coefficients == approx([1, 2])
