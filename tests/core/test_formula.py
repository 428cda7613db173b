import math
import re

import numpy as np
import pytest
from pytest import approx
from scipy import special

from core import InputError, Landscape, descend
from core.formula import FormulaError, parse, parse_list
from core.formula.parser import MAX_DEPTH, MAX_TOKENS
from core.formula.tree import TYPED

AT = {"x": np.float64(3), "y": np.float64(2)}
POINT = np.array([0.6, 0.7])
AT_THE_LIMITS = {
    "products": "*".join("xy" * (MAX_TOKENS // 4)),
    "quotients": "/".join("xy" * (MAX_TOKENS // 4)),
    "differences": "-".join("xy" * (MAX_TOKENS // 4)),
    "powers": "^".join("xy" * (MAX_DEPTH // 2)),
    "calls": "x*atan(y/" * (MAX_DEPTH - 1) + "x" + ")" * (MAX_DEPTH - 1),
}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2", 9),
        ("x**2", 9),
        ("X²", 9),
        ("-x^2", -9),
        ("(-2)^y", 4),
        ("y^x^y", 512),
        ("(y^x)^y", 64),
        ("y^-1", 0.5),
        ("2x + 1", 7),
        ("2x^2", 18),
        ("(x + 1)(x − 1)", 8),
        ("x y", 6),
        ("x - y - 1", 0),
        ("x - (y - 1)", 2),
        ("12 / x / y", 2),
        ("12 ÷ (x × y)", 2),
        ("1.5e1 + .5", 15.5),
        ("3 sin(pi / y)", 3),
        ("ln(e) + log10(100) + log2(8)", 6),
        ("2e", 2 * math.e),
    ],
)
def test_formulas_read_as_people_type_them_and_as_numpy(text, value):
    node = parse(text, "xy")
    assert node.evaluate(AT) == approx(value)
    assert eval(node.as_numpy(), {"np": np, **AT}) == approx(value)


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("x +", 3, "Expected a number"),
        ("x + * y", 4, "Expected a number"),
        ("2 * (x + 1", 4, "never closed"),
        ("x)", 1, "Unexpected"),
        ("x + foo(y)", 4, "Unknown function"),
        ("x + min(y)", 4, "takes 2 values"),
        ("xy", 0, "write x*y"),
        ("sin x", 4, "with brackets"),
        ("1/2x", 3, "what is divided"),
        ("e^2x", 3, "where the power ends"),
        ("x.real", 1, "Unexpected"),
        ("x[0]", 1, "Unexpected"),
        ("log0(x)", 0, "Unknown function"),
        ("1e999", 0, "too large"),
        ("(" * 40 + "x" + ")" * 40, MAX_DEPTH, "nested"),
        ("-" * 40 + "x", MAX_DEPTH, "nested"),
    ],
)
def test_errors_point_at_the_place(text, position, message):
    with pytest.raises(FormulaError, match=re.escape(message)) as error:
        parse(text, "xy")
    assert error.value.position == position


@pytest.mark.parametrize(("text", "message"), [(" ", "empty"), ("x+" * 150 + "x", "at most"), (None, "text")])
def test_what_is_no_formula_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, "xy")


def test_lists_keep_each_formula_as_typed():
    assert [text for text, _ in parse_list(" x ,sin(2x); x^2,", "x")] == ["x", "sin(2x)", "x^2"]


def test_any_typing_gives_a_formula_or_an_input_error():
    rng, pieces = np.random.default_rng(0), [*"xy2.+-*/^() e²,", "sin(", "9^9", "0"]
    read = 0
    for _ in range(2000):
        try:
            node = parse("".join(rng.choice(pieces, rng.integers(1, 7))), "xy")
        except InputError:
            continue
        with np.errstate(all="ignore"):
            assert isinstance(node.derivative("x").evaluate(AT), np.floating)
        read += 1
    assert read > 100


@pytest.mark.parametrize(
    "formula",
    [f"y*{name}(x*y)" for name, function in TYPED.items() if function.arity == 1]
    + [
        "voigt(x - y, x*y, y)",
        "voigt(x, -y, -x)",
        "gamma(x - 3*y)",
        "min(x^2, y)*max(x, y^3)",
        "if(x < y, x^3*y, ln(-x))",
    ]
    + ["x^y", "(x-2)^3/y", "2^(x y) - x/(x+y)"],
)
def test_derivatives_match_finite_differences(differences, formula):
    problem = Landscape(formula)
    assert problem.gradient(POINT) == approx(differences(problem.loss, POINT), abs=1e-7)
    assert problem.hessian(POINT) == approx(differences(problem.gradient, POINT), abs=1e-7)


@pytest.mark.parametrize("formula", AT_THE_LIMITS.values(), ids=AT_THE_LIMITS)
def test_formulas_at_the_limits_still_work(differences, formula):
    problem, w = Landscape(formula, box=(0.9, 1.1, 0.9, 1.1)), np.array([0.99, 1.02])
    assert problem.gradient(w) == approx(differences(problem.loss, w), rel=1e-5)
    assert problem.hessian(w) == approx(differences(problem.gradient, w), rel=1e-4, abs=1e-6)
    assert len(problem.objective.programs[2].operations) < 20 * MAX_TOKENS
    slopes = [eval(node.as_numpy(), {"np": np, "x": w[0], "y": w[1]}) for node in problem.objective.slopes]
    assert slopes == approx(problem.gradient(w))
    losses = descend(problem, start=w, steps=3).losses
    assert losses[-1] < losses[0]


@np.errstate(all="ignore")
def test_special_functions_agree_with_scipy():
    x = np.random.default_rng(0).normal(size=200) * np.geomspace(0.01, 20, 200)
    at = {"x": x, "y": np.abs(x[::-1])}
    gamma = parse("ln(abs(gamma(x)))", "x").derivative("x")
    for node, right in [
        (parse("erf(x)", "x"), special.erf(x)),
        (parse("erfc(x/2)", "x"), special.erfc(x / 2)),
        (parse("factorial(x)", "x"), special.gamma(x + 1)),
        (gamma, special.digamma(x)),
        (parse("voigt(x, y, 0.3)", "xy"), special.voigt_profile(x, at["y"], 0.3)),
        (parse("voigt(x, 0, y)", "xy"), special.voigt_profile(x, 0, at["y"])),
    ]:
        assert node.evaluate(at) == approx(right, rel=1e-11, abs=0)
    ends = parse("gamma(x)", "x").evaluate({"x": np.array([0, -3, 200, np.nan, -np.inf])})
    assert not np.isfinite(ends).any()
