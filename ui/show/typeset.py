"""A line of plain mathematics, such as an update rule, as a tree that web/stage/equations.js draws.

A tree is a MathML tag followed by its children, or by its text. Only the layout is worked out here: what
stands over a bar, under a root or in a power. Words stay words, so any text can be set.
"""

import math
import re
from typing import Any

from core.formula import Node

Tree = list[Any]

_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼ", "0123456789ij")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", "0123456789−T")
_LETTER = r"(?:(?![₀-₉ᵢⱼ⁰¹²³⁴-⁹ᵀΣ])[^\W\d_]|\u0302)"
_TOKEN = re.compile(
    rf"(?P<lowered>[₀-₉ᵢⱼ]+)|(?P<raised>[⁰¹²³⁴-⁹⁻ᵀ]+)|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    rf"|(?P<name>{_LETTER}(?:{_LETTER}|[0-9_'])*)|(?P<space>\s+)|(?P<sign>\*\*|[<>!]=|<>|.)"
)
_SIGNS = {"-": "−", "*": "·", "**": "^", "[": "(", "]": ")", "<=": "≤", ">=": "≥", "!=": "≠", "<>": "≠"}
_CALLS = {"gamma": "Γ"}
_CLOSERS = {"(": ")", "|": "|"}
_GAP = ["mtext", "\u00a0"]


def typeset(line: str) -> Tree:
    tokens = [(found.lastgroup or "", _SIGNS.get(found[0], found[0])) for found in _TOKEN.finditer(line)]
    return _row(tokens[::-1], "")


def typeset_formula(left: str, node: Node) -> Tree:
    """A parsed formula, as it was understood. `left` stays whole, whatever signs it holds."""
    text = re.sub(r"(?<![\w.])(?=[\d.]{16})\d+\.\d+(?![\w.])", _shortened, node.as_text())
    return ["mrow", ["mtext", left], ["mo", "="], _unstacked(typeset(text))]


def _shortened(found: re.Match[str]) -> str:
    """The parser works out 20*pi or 1/3 at once. It is shown as a multiple of pi again, or in six digits."""
    value, before, after = float(found[0]), found.string[: found.start()], found.string[found.end() :]
    for name, unit in ("pi", math.pi), ("pi^2", math.pi**2):
        if len(times := f"{value / unit:.14g}") < 6:
            text = name if times == "1" else f"{times}*{name}"
            return f"({text})" if before.endswith(("/", "^", "-")) or after.startswith("^") else text
    return f"{value:.6g}"


def _unstacked(tree: Tree, nested: bool = False) -> Tree:
    """A fraction within another is written with a slash, so that the formula is two lines tall."""
    inner = nested or tree[0] == "mfrac"
    parts = [_unstacked(part, inner) if isinstance(part, list) else part for part in tree[1:]]
    if nested and tree[0] == "mfrac":
        return ["mrow", _bracketed(parts[0]), ["mtext", "/"], _bracketed(parts[1])]
    return [tree[0], *parts]


def _bracketed(tree: Tree) -> Tree:
    """Unless it is one thing, such as a name, a power or a call."""
    if tree[0] != "mrow":
        return tree
    if len(tree) == 2:
        return _bracketed(tree[1])
    is_call = len(tree) == 3 and tree[1][0] == "mi" and _bare(tree[2]) is not tree[2]
    return tree if is_call else ["mrow", ["mo", "("], tree, ["mo", ")"]]


def _row(tokens: list[tuple[str, str]], closer: str) -> Tree:
    """Up to `closer`, which is left to the caller. The next token is the last of the list."""
    done: list[Tree] = []
    product: list[Tree] = []
    while tokens and tokens[-1][1] != closer:
        kind, text = tokens[-1]
        if kind == "space":
            tokens.pop()
            follows = tokens[-1] if tokens and product else ("sign", "=")
            if follows[0] == "name" or (follows[1] not in "=+−" and _is_word(product[-1])):
                product.append(_GAP)
        elif text == "/" and product:
            tokens.pop()
            above = [part for part in product if part is not _GAP or product[-1] is not _GAP]
            top = _bare(above[0]) if len(above) == 1 else ["mrow", *above]
            product = [["mfrac", top, _bare(_factor(tokens))]]
        elif text == "·":
            product.append(["mo", tokens.pop()[1]])
        elif text == "Σ":
            done += [*product, _sum(tokens)]
            product = []
        elif kind == "sign" and text not in "(|√∇∂":
            done += [*product, ["mo", tokens.pop()[1]]]
            product = []
        else:
            product.append(_factor(tokens))
    return ["mrow", *done, *product]


def _sum(tokens: list[tuple[str, str]]) -> Tree:
    tokens.pop()
    if tokens and tokens[-1][0] == "lowered":
        return ["munder", ["mo", "∑"], _script(tokens.pop()[1].translate(_LOWERED))]
    return ["mo", "∑"]


def _factor(tokens: list[tuple[str, str]]) -> Tree:
    """One thing with its indices and powers."""
    while tokens and tokens[-1][0] == "space":
        tokens.pop()
    if not tokens:
        return ["mrow"]
    base = _atom(tokens)
    while tokens:
        kind = tokens[-1][0]
        if kind == "lowered":
            base = ["msub", base, _script(tokens.pop()[1].translate(_LOWERED))]
        elif kind == "raised":
            base = ["msup", base, _script(tokens.pop()[1].translate(_RAISED))]
        elif [each[1] for each in tokens[-2:] if each[0] != "space"][-1:] == ["^"]:
            while tokens.pop()[1] != "^":
                pass
            base = ["msup", base, _bare(_factor(tokens))]
        else:
            break
    return base


def _atom(tokens: list[tuple[str, str]]) -> Tree:
    kind, text = tokens.pop()
    if text in _CLOSERS:
        inside = _row(tokens, _CLOSERS[text])
        del tokens[-1:]
        return ["mrow", ["mo", text], inside, ["mo", _CLOSERS[text]]]
    if text == "√":
        return _root(_factor(tokens))
    if text in "−+∇∂":
        return ["mrow", ["mo", text], _factor(tokens)]
    if kind == "name" and tokens and tokens[-1][1] == "(":
        argument = _atom(tokens)
        return _root(argument) if text == "sqrt" else ["mrow", ["mi", _CALLS.get(text, text)], argument]
    if text.endswith("\u0302") and len(text) == 2:
        return ["mover", ["mi", text[0]], ["mo", "ˆ"]]
    return [{"name": "mi", "number": "mn"}.get(kind, "mo"), text]


def _root(inside: Tree) -> Tree:
    """The page's style draws its bar. With no mathematical font, Chromium leaves out the sign of an msqrt."""
    return ["mrow", ["mtext", "√"], ["mpadded", _bare(inside)]]


def _script(text: str) -> Tree:
    return ["mi" if text.isalpha() else "mn", text]


def _is_word(tree: Tree) -> bool:
    return tree[0] == "mi" and len(tree[1]) > 1


def _bare(tree: Tree) -> Tree:
    """Without the brackets that a bar, a root or a power makes needless."""
    return tree[2] if tree[:2] == ["mrow", ["mo", "("]] and len(tree) == 4 else tree
