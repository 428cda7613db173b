"""Coefficients and formulas in them, each with its error and interval, and how they are printed."""

import html
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..budget import charge
from ..errors import InputError
from ..formula import MAX_LENGTH, Node, Program, parse
from ..models.predictor import Predictor
from ..numerics.arrays import Array, Indices

NOT_DETERMINED = "not determined"
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


class Quantity(NamedTuple):
    name: str
    formula: str
    value: float
    """NaN if it belongs to a group that is not determined."""
    error: float
    low: float
    high: float
    """The ends of its interval. One that does not exist is infinite."""


def aliases_of(model: Predictor) -> dict[str, str]:
    """A basis's labels by their other names: "slope", and b0 for the intercept, then b1, b2, …"""
    numbered = {f"b{at}": label for at, label in enumerate(model.labels, not model.intercept)}
    typed = {
        re.sub("[⁰¹²³⁴-⁹]+", lambda power: f"^{power[0].translate(_DIGITS)}", e): e
        for e in model.labels
        if not e.isascii()
    }
    return typed | numbered | dict(zip(model.weight_names, model.labels, strict=True))


def read_derived(
    formulas: Mapping[str, str], labels: Sequence[str], aliases: Mapping[str, str], given: Mapping[str, str]
) -> list[Node]:
    """Formulas in the labels, by name. Each may use those before it, and those that are `given`.

    A label that is not a name goes in `backticks`.
    """
    known = {**aliases, **{label: label for label in labels}}
    variables = {name: label for name, label in known.items() if name.isidentifier()}
    earlier: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:
        text = found[0].strip("`")
        if text in earlier and text not in known:
            return f"({earlier[text]})"
        if text not in known:
            raise InputError(f"There is no coefficient called {text}. This fit has {', '.join(labels)}.")
        if text == found[0] and not text.endswith("]"):
            raise InputError(f"For the coefficient of {text}, write `{text}` in backticks.")
        variables[name := f"c{labels.index(known[text])}_"] = known[text]
        return f"({name})"

    def written_out(name: str, formula: str) -> str:
        if not isinstance(formula, str):
            raise InputError("A formula must be text.")
        others = [each for each in {*known, *earlier} - variables.keys() if each in formula]
        others.sort(key=len, reverse=True)
        charge(300 + 100 * len(others) + len(known) / 5)
        pattern = "|".join(["`[^`]*`", *(rf"(?<!\w){re.escape(each)}(?![\w[])" for each in others)])
        text = re.sub(pattern, stand_in, formula)
        if name != formula and len(text) <= MAX_LENGTH:
            earlier[name] = text
        return text

    for name, formula in given.items():
        written_out(name, formula)
    return [parse(written_out(name, formula), variables) for name, formula in formulas.items()]


class CoefficientFunctions:
    """The coefficients c(w) = c(ŵ) + `to_user` (w − ŵ), and after them some formulas in c, by position."""

    def __init__(
        self, labels: Sequence[str], coefficients: Array, working: Array, to_user: Array, nodes: list[Node]
    ) -> None:
        self.labels, self.to_user, self.count = labels, to_user, len(labels) + len(nodes)
        self.coefficients, self.working = coefficients, working
        self.scaled = bool((np.count_nonzero(to_user, axis=1) <= 1).all())
        self.constants = coefficients * ~to_user.any(axis=1)
        self.used = [[at for at, label in enumerate(labels) if label in node.variables] for node in nodes]
        self.programs = [
            Program([node, *(node.derivative(labels[at]) for at in used)])
            for node, used in zip(nodes, self.used, strict=True)
        ]

    def __call__(self, w: Array, which: Indices) -> tuple[Array, Array]:
        size, each = len(self.labels), np.arange(len(w))
        if self.scaled:  # Then a coefficient keeps its digits however near to 0 it comes.
            values = w @ self.to_user.T + self.constants
        else:
            values = (w - self.working) @ self.to_user.T + self.coefficients
        own = np.minimum(which, size - 1)
        value, gradient = values[each, own], self.to_user[own]
        for at in set(which[which >= size].tolist()):
            rows, used = np.flatnonzero(which == at), self.used[at - size]
            value[rows], *slopes = self.programs[at - size]({self.labels[j]: values[rows, j] for j in used})
            gradient[rows] = sum(s[..., None] * self.to_user[j] for j, s in zip(used, slopes, strict=True))
        return value, gradient


def decimals_for(error: float) -> int | None:
    """The decimal place of the error's second digit: 2 for 0.34, and −1 for 340. None if it sets no limit."""
    if not 0 < error < math.inf:
        return None
    return 1 - int(f"{error:.1e}".partition("e")[2])


def interval_text(low: str, high: str, ends: tuple[float, float]) -> str:
    """`low` and `high` are the `ends` as they should be written. One that was not found becomes …."""
    low, high = ("…" if math.isnan(end) else text for text, end in zip((low, high), ends, strict=True))
    if ends == (-math.inf, math.inf):
        return "no limits"
    if ends[1] == math.inf:
        return f"above {low}, no upper limit"
    return f"below {high}, no lower limit" if ends[0] == -math.inf else f"{low} to {high}"


def table_of(quantities: Sequence[Quantity], approximate: bool) -> list[list[str]]:
    """With a header. Numbers have six digits, or more if the error justifies them."""
    rows = [["", "value", "std. error", "approx. interval" if approximate else "95% interval"]]
    for name, _, value, error, low, high in quantities:
        digits = min(max((decimals_for(error) or 0) + 2 - (decimals_for(abs(value)) or 0), 6), 15)
        value_, low_, high_ = (f"{number:.{digits}g}" for number in (value, low, high))
        sure = ["", ""] if math.isnan(error) else [f"{error:.3g}", interval_text(low_, high_, (low, high))]
        rows.append([name, NOT_DETERMINED if math.isnan(value) else value_, *sure])
    return rows if any(row[2] for row in rows[1:]) else [row[:2] for row in rows]


def as_text(title: str, rows: list[list[str]], notes: Sequence[str]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    ]
    return "\n".join([title, *lines, *notes])


def as_html(title: str, rows: list[list[str]], notes: Sequence[str]) -> str:
    head, *body = ([html.escape(cell) for cell in row] for row in rows)
    lines = [f"<tr><th>{name}</th><td>{'</td><td>'.join(cells)}</td></tr>" for name, *cells in body]
    return (
        f"<table><caption>{html.escape(title)}</caption><thead><tr><th>{'</th><th>'.join(head)}</th></tr>"
        f"</thead><tbody>{''.join(lines)}</tbody></table>"
    ) + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
