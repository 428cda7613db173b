import random

import pytest

import core
from core.formula import parse
from core.inspection import written_rule
from ui.show.typeset import typeset, typeset_formula

_FORMS = {"mfrac": "{%s over %s}", "msup": "{%s^%s}", "msub": "%s_%s", "mpadded": "{%s}", "mover": "%s%s"}
_FORMS["munder"] = _FORMS["msub"]


def flat(tree):
    if isinstance(tree, str):
        return tree.strip()
    parts = tuple(map(flat, tree[1:]))
    return _FORMS[tree[0]] % parts if tree[0] in _FORMS else "".join(parts)


@pytest.mark.parametrize(
    ("line", "laid_out"),
    [
        ("w ← w − η·g / (√s + ε)", "w←w−{η·g over √{s}+ε}"),
        ("m / (1 − β₁^t)", "{m over 1−{β_1^t}}"),
        ("d ← −H⁻¹g", "d←−{H^−1}g"),
        ("Σᵢ (ŷᵢ − yᵢ)² / 2", "∑_i{{(ŷ_i−y_i)^2} over 2}"),
        ("A*exp(-x/tau) + C", "A·exp(−{x over tau})+C"),
        ("a/b*c - a/b/c", "{a over b}·c−{{a over b} over c}"),
        ("2**-x^2 + 1e-3 * x ^ 2", "{2^−{x^2}}+1e-3·{x^2}"),
        ("sqrt(1 + x)/|a - b|", "{√{1+x} over |a−b|}"),
    ],
)
def test_bars_roots_and_powers_hold_what_they_should(line, laid_out):
    assert flat(typeset(line)) == laid_out


def test_any_text_is_set_with_known_tags_and_keeps_its_letters():
    def tags(tree):
        return {tree[0]}.union(*(tags(part) for part in tree[1:] if not isinstance(part, str)))

    rng = random.Random(0)
    lines = [line for kind in core.OPTIMIZERS.values() for line in written_rule(kind())]
    lines += ["".join(rng.choices("ab1 ()|/^*-+√Σ²ᵢ<>,", k=rng.randrange(20))) for _ in range(2000)]
    for line in lines:
        tree = typeset(line)
        assert tags(tree) <= {*_FORMS, "mrow", "mi", "mn", "mo", "mtext"}
        assert flat(tree).count("b") == line.count("b")


@pytest.mark.parametrize(
    ("formula", "laid_out"),
    [
        ("a/(1 + (b/x)^c)", "{a over 1+{(b/x)^c}}"),
        ("a/(1 + exp((b - x)/(2*c)))", "{a over 1+exp((b−x)/(2·c))}"),
        ("a/(1 + b/(c/x) + sin(x)/c)", "{a over 1+b/(c/x)+sin(x)/c}"),
    ],
)
def test_a_fraction_within_another_gets_a_slash_and_its_brackets(formula, laid_out):
    assert flat(typeset_formula("y", parse(formula, "xabc"))) == f"y={laid_out}"


def test_a_multiple_of_pi_is_shown_as_one():
    shown = repr(typeset_formula("y", parse("20*pi*sqrt(x) + 1/3", "x")))
    assert "'20'" in shown
    assert "62.8" not in shown
    assert "'0.333333'" in shown
