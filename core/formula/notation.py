"""Formulas as they are copied from a spreadsheet, R, numpy, MATLAB or Desmos, rewritten in plain notation."""

import re

from ..errors import InputError

MAX_LENGTH = 600
MAX_DEPTH = 16

_LEFT_SIDE = re.compile(r"^\s*(?:[^\W\d]\w*\s*(?:\([\w, ]*\)\s*)?)?(?:=(?!=)|~)\s*")
_MODULE = r"\b(?:np|numpy|math|Math|(?:scipy\.)?special)\."
_REWRITES = (
    (rf"{_MODULE}log\b", "ln"),
    (rf"{_MODULE}(?=[A-Za-z])", ""),
    (r"(?<![0-9])\.(?=[*/^])|(?<=[^\W\d][0-9])\.(?=[*/^])", ""),
    (r"\b(?i:pi)\(\s*\)", "pi"),
)
_LATEX_TOKEN = re.compile(r"\\(?:left|right)\||\\(?:operatorname|mathrm)\{\w+\}|\\[A-Za-z]+|\\.|[0-9.]+|\S")
_LATEX_SIGNS = {"cdot": "*", "times": "*", "div": "/", "sim": " ~ ", "le": "<=", "ge": ">=", "ne": "!="}
_LATEX_SIGNS |= {"leq": "<=", "geq": ">=", "neq": "!="}
_LATEX_CALLS = re.compile(r"(?:arc)?(?:sin|cos|tan)h?|exp|ln|log\d*|min|max|erfc?|abs|sign|Gamma")
_CLOSERS = {"(": ")", "{": "}", "[": "]", r"\left|": r"\right|"}


def plain(text: str) -> str:
    """`a.*np.exp(b.*x)` and `ae^{bx}` become `a*exp(b*x)` and `a*e^(b*x)`."""
    if not isinstance(text, str):
        raise InputError("A formula must be text.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH} characters; this has {len(text):,}.")
    if "\\" in text or "{" in text:
        found = _LATEX_TOKEN.findall(text.strip("$ "))
        text = _latex([t for t in reversed(found) if not re.fullmatch(r"\\(left|right|[ ,;:!])", t)], "", 0)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def without_left_side(text: str) -> str:
    """In plain notation, what follows "y =", "f(x) =", "y ~" or "=", if the text starts so."""
    return _LEFT_SIDE.sub("", plain(text))


def _latex(tokens: list[str], closer: str, depth: int) -> str:
    """Up to `closer`. The next token is the last. Each letter is a name, so neighbours are multiplied."""
    text, after_factor = "", False
    while tokens and tokens[-1] != closer:
        sign = _LATEX_SIGNS.get(tokens[-1][1:], tokens[-1])
        if is_factor := sign[0].isalnum() or sign[0] in "\\.([{":
            text += "*" * after_factor + _latex_factor(tokens, depth + 1)
        else:
            tokens.pop()
            # The left side is passed over, so f(x) there is no product.
            text = f"{text.replace('*(', '(')} = " if sign == "=" and not depth else text + sign
        after_factor = is_factor or sign == "!"
    if closer and not tokens:
        raise InputError(f"The formula lacks a closing {closer}.")
    del tokens[-1:]
    return text


def _latex_factor(tokens: list[str], depth: int) -> str:
    """One thing with its index and power, or a function with its argument."""
    text = _latex_atom(tokens, depth)
    if tokens[-1:] == ["_"]:
        tokens.pop()
        index = re.sub(r"\W", "", _latex_atom(tokens, depth))
        text += index if index.isdigit() else f"_{index}"
    power = ""
    if tokens[-1:] == ["^"]:
        tokens.pop()
        power = f"^{_latex_atom(tokens, depth)}"
    if not _LATEX_CALLS.fullmatch(text):
        return text + power
    if power == "^(-1)":
        text, power = f"arc{text}", ""
    if tokens[-1:] == ["("]:
        argument = _latex(tokens, _CLOSERS[tokens.pop()], depth)
    else:
        argument = _latex_factor(tokens, depth + 1)
        while tokens and tokens[-1][0].isalnum():
            argument += f"*{_latex_factor(tokens, depth + 1)}"
    # \log has base 10 in Desmos and base e in most papers. As LOG, it is asked about.
    return f"{'LOG' if text == 'log' else text}({argument}){power}"


def _latex_atom(tokens: list[str], depth: int) -> str:
    if not tokens:
        raise InputError("The formula ends too soon.")
    if depth > 2 * MAX_DEPTH:
        raise InputError(f"The formula is nested more than {MAX_DEPTH} deep.")
    token = tokens.pop()
    if token in _CLOSERS:
        inside = _latex(tokens, _CLOSERS[token], depth)
        if token == r"\left|":
            return f"abs({inside})"
        return inside if token == "{" and re.fullmatch(r"[\w.]+", inside) else f"({inside})"
    if token in (r"\frac", r"\dfrac"):
        return f"({_latex_atom(tokens, depth + 1)}/{_latex_atom(tokens, depth + 1)})"
    if token == r"\sqrt":
        root = _latex_atom(tokens, depth + 1) if tokens[-1:] == ["["] else ""
        inside = _latex_atom(tokens, depth + 1)
        return f"({inside}^(1/{root}))" if root else f"sqrt{inside if inside[:1] == '(' else f'({inside})'}"
    if token.startswith("\\") and not token[1:2].isalpha():
        raise InputError(f"“{token}” cannot be read. For a curve in pieces write if(x < c, …, …).")
    return re.sub(r"^\\(\w+\{)?|\}$", "", token)
