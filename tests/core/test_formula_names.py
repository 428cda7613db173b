"""Which names in a formula are inputs, which are parameters, and which are slips."""

import re

import numpy as np
import pytest
from pytest import approx

from core import InputError, Model, Regression, Terms
from core.formula import AmbiguousFormula, parse, read_formula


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
        ("min + (max - min)/(1 + (x/gamma)^2)", ["x"], {"x": 0}, "gamma max min"),
        ("Vmax*[S]/(Km + [S])", ["S"], {"S": 0}, "Km Vmax"),
        ("K1*x + k1 + if(x < x1, xc, 0)*min(x, xc)", ["x"], {"x": 0}, "K1 k1 x1 xc"),
        ("Re^n*x + Te^2", ["x"], {"x": 0}, "n Re Te"),
    ],
)
def test_names_are_read_as_people_mean_them(text, columns, inputs, parameters):
    formula = read_formula(text, columns)
    assert (formula.inputs, formula.parameters) == (inputs, tuple(parameters.split()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*x^2 + bx + c", "write a*x^2 + b*x + c"),
        ("a*x^2 + dx", "+ d*x"),
        ("(x - a)/(bx + c)", "/(b*x + c)"),
        ("(x - a)/(bx^2 + c*x)", "/(b*x^2"),
        ("Ae^(-k*x)", "write A*e"),
        ("ae^x + b", "write a*e"),
        ("a*x^2 + xb", "+ x*b"),
        ("a*exp(-kt)", "exp(-k*t)"),
        ("a*sin(omegax)", "sin(omega*x)"),
        ("a*sinx", "Write sin(x)"),
        ("a*cos2x", "Write cos(2*x)"),
        ("aexp(x)", "Write a*exp(…)"),
        ("a*x2 + b*x", "write x^2"),
        ("a*besselj(x)", "Unknown function “besselj” (use sin"),
        ("a*sqr(x)", "did you mean sqrt?"),
        ("a*asinh(x)", "Unknown function"),
        ("a*arcsinh(x)", "Unknown function"),
        ("Vmax(1 - x/Vmax)", "Write Vmax*(…)"),
        ("a*x + y", "what the formula gives"),
        ("V*S/(K + S)", "Call the input x or t"),
        ("+".join(f"b{j}*x^{j}" for j in range(33)), "this has 33"),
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


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("y = ab^x", "a*b^x", "[ab]^x"),
        ("y1 ~ ab^(x1/2)", "a*b^(x1/2)", "[ab]^(x1/2)"),
        (
            "x^Hillslope/(x^HillSlope + K^HillSlope)",
            "x^HillSlope/(x^HillSlope + K^HillSlope)",
            "x^[Hillslope]/(x^HillSlope + K^HillSlope)",
        ),
        ("a*X + b*x", "a*x + b*x", "a*[X] + b*x"),
        ("a*LOG(x)", "a*log10(x)", "a*ln(x)"),
        ("10^(a - log(x))", "10^(a - log10(x))", "10^(a - ln(x))"),
        (r"a\log x", "a*log10(x)", "a*ln(x)"),
    ],
)
def test_a_reading_in_doubt_is_asked_about_and_each_answer_settles_it(text, first, second):
    with pytest.raises(AmbiguousFormula) as error:
        read_formula(text)
    assert [reading.formula for reading in error.value.readings] == [first, second]
    for answer in (first, second):
        assert answer in str(error.value) and read_formula(answer).text == answer


@pytest.mark.parametrize(
    ("copied", "meant"),
    [
        ("=a*EXP(b*x)*PI()", "a*exp(b*x)*pi"),
        ("y ~ a*POWER(b;x) + LOG(x, 2)", "a*b^x + log2(x)"),
        ("a*np.exp(b*x) + numpy.log(x) + math.pow(10, np.pi)", "a*exp(b*x) + ln(x) + 10^pi"),
        ("a.*x.^2./b + 2.*x", "a*x^2/b + 2*x"),
        ("IF(x=2, a, b) + ifelse(x <> 2, a, 0) + np.where(x >= 3, b, 0)", "a"),
        ("a*(1 < x <= 2) + b*(0 < x < 1) + max(a, b, x)", "a + x"),
        ("a^x/x! + factorial(3)", "a^x/2 + 6"),
        (r"y_{1}\sim ab^{x_{1}}", "a*b^x"),
        (r"f\left(x\right)=\frac{a}{1+e^{-b\left(x-3\right)}}", "a/(1 + exp(-b*(x - 3)))"),
        (
            r"y=a\sin^{2}\left(2\pi bx\right)+\sqrt{x}\cdot\left|b-x\right|",
            "a*sin(2*pi*b*x)^2 + sqrt(x)*abs(b - x)",
        ),
        (r"\frac{ax^{2}}{2b}+\sqrt[3]{x}-\log_{10}x+\ln bx", "a*x^2/(2*b) + x^(1/3) - log10(x) + ln(b*x)"),
        (r"\operatorname{erf}\left(\frac{x}{a}\right)^{b}", "erf(x/a)^b"),
    ],
)
def test_a_formula_is_read_as_it_is_copied_from_another_tool(copied, meant):
    at = dict(zip(["a", "b", "x", "x1"], np.array([1.3, 0.7, 2, 2]), strict=True))
    assert read_formula(copied).node.evaluate(at) == approx(read_formula(meant).node.evaluate(at))


def test_any_latex_gives_a_formula_or_an_input_error():
    rng = np.random.default_rng(0)
    pieces = [*"{}{}()[]^_ax2=-,\\", r"\frac", r"\sqrt", r"\sin", r"\left|", r"\right|", r"\{", r"\left"]
    texts = ["".join(rng.choice(pieces, rng.integers(1, 8))) for _ in range(2000)]
    read = 0
    for text in [*texts, "{" * 500, r"\sin" * 140, r"\frac" * 110]:
        try:
            read += bool(read_formula(text).parameters)
        except InputError:
            continue
    assert read > 10


def test_a_model_takes_a_curve_by_its_name_and_asks_about_a_name_that_it_lacks():
    x = np.linspace(0, 10, 20)
    y = 3 / (1 + np.exp(4 - x))
    assert Model(x, y, "Logistic").solve().coefficients == approx([1, 3, 4])
    assert Model(x, y, "michaelis menten").labels == ("Km", "Vmax")
    with pytest.raises(AmbiguousFormula, match=r"“Logistic” write L/.*a constant write \[Logistc\]"):
        Model(x, y, "Logistc")
