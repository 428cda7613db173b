"""A formula in a table's columns, such as (signal - blank)/max(signal), and the error bars that it has."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..budget import charge
from ..data import Data, error_bars
from ..errors import InputError
from ..numerics.arrays import BLOCK_ROWS, LARGEST, Array, blocks
from .names import input_spellings, plain_names
from .notation import plain
from .parser import CONSTANTS, Token, parse, tokens
from .program import Program
from .tree import Node

SUMMARIES: dict[str, Callable[[Array], Any]] = {
    "min": np.min,
    "max": np.max,
    "mean": np.mean,
    "average": np.mean,
    "median": np.median,
    "sum": np.sum,
    "sd": lambda values: np.std(values, ddof=1) if len(values) > 1 else np.nan,
    "first": lambda values: values[0],
}
"""Called with one column, each gives one number. Blanks are passed over."""

_SIDES = re.compile(r"\s*([^=~]*[^=~<>!\s])\s*(?:=(?!=)|~)\s*(.*)", re.DOTALL)


def column_tokens(text: str) -> list[Token]:
    """The names in a formula of `plain` notation that are not called as a summary."""
    found = tokens(text)
    return [
        token
        for token, after in zip(found, [*found[1:], found[-1]], strict=True)
        if token.kind == "name" and not (token.text.lower() in SUMMARIES and after.text == "(")
    ]


@np.errstate(all="ignore")
def computed(
    text: str, columns: Mapping[str, Array], bars: Mapping[str, Array], rows: int
) -> tuple[Array, Array]:
    """The formula's value in each row, NaN where it has none, and its error bar √Σ(∂f/∂c · σ_c)².

    The columns' `bars` are taken to be independent, and a summary to be exact.
    """
    values, text = dict(columns), plain(text)

    def evaluated(formula: str) -> Array:
        node = parse(formula, values.keys())
        found = _in_blocks(node, values, rows)
        blank = np.any([np.isnan(np.broadcast_to(values[n], rows)) for n in node.variables], axis=0)
        return np.where((np.abs(found) <= LARGEST) & ~blank, found, np.nan)

    while call := _last_summary(text):
        start, opening, end = call
        inner, name = evaluated(text[opening + 1 : end]), f"summary_{len(values)}"
        known = inner[~np.isnan(inner)]
        values[name] = np.array(
            SUMMARIES[text[start:opening].strip().lower()](known) if len(known) else np.nan
        )
        text = f"{text[:start]} {name} {text[end + 1 :]}"
    node, sigma = parse(text, values.keys()), np.zeros(rows)
    for name in bars.keys() & node.variables:
        sigma = np.hypot(sigma, _in_blocks(node.derivative(name), values, rows) * bars[name])
    result = evaluated(text)
    return result, np.where(np.isnan(result) | ~(sigma <= LARGEST), np.nan, sigma)


def _in_blocks(node: Node, values: Mapping[str, Array], rows: int) -> Array:
    """A long formula holds dozens of results at a time."""
    whole, found = {name: np.broadcast_to(values[name], rows) for name in node.variables}, np.empty(rows)
    for at in blocks(rows, 4 * BLOCK_ROWS):
        found[at] = node.evaluate({name: column[at] for name, column in whole.items()})
    return found


def computing_work(text: str, names: Collection[str], bars: Collection[str]) -> float:
    """Roughly the microseconds that `computed` takes for each row."""
    text, passes = plain(text), 1
    while call := _last_summary(text):
        text, passes = f"{text[: call[0]]} abs{text[call[1] :]}", passes + 1
    node = parse(text, names)
    return 0.03 * passes + Program([node, *map(node.derivative, bars)]).work(1e6) / 1e6


def _last_summary(text: str) -> tuple[int, int, int] | None:
    """Where its name and its two brackets stand. The last one holds no other. min(a, b) is none."""
    charge(2 * len(text))
    found = tokens(text)
    for at in range(len(found) - 2, -1, -1):
        if found[at].text.lower() not in SUMMARIES or found[at + 1].text != "(":
            continue
        depth = 0
        for token in found[at + 1 :]:
            depth += (token.text == "(") - (token.text == ")")
            if not depth:
                return found[at].position, found[at + 1].position, token.position
            if depth == 1 and token.text == ",":
                break
    return None


def sides(text: str) -> tuple[str, str]:
    """What stands before and after "=" or "~". The first is empty if there is no such sign."""
    found = _SIDES.fullmatch(text := plain(text))
    if found and found[1].count("(") == found[1].count(")"):
        return found[1], found[2]
    return "", text.strip().removeprefix("=")


def left_formula(text: str, inputs: Collection[str], outputs: Collection[str] = ("y",)) -> str:
    """A model's left side, if it is a formula such as ln(y) or T^2, and not just a name such as y or f(x)."""
    left = sides(text)[0]
    if not left or len(found := tokens(left)) == 1:
        return ""
    if not re.fullmatch(r"\w+\s*\([\w, ]*\)", left):
        return left
    names = {each.text for each in found[1:] if each.kind == "name"} - set(inputs)
    return left if (names if found[0].kind == "function" else names & set(outputs)) else ""


def with_left_side(data: Data, left: str) -> Data:
    """With y and its error bars put through `left`, whose one name besides the inputs stands for y."""
    names = data.input_names
    places = {name: at for at, name in enumerate(plain_names(len(names)))} | input_spellings(names)
    own = {token.text for token in column_tokens(left)} - places.keys() - CONSTANTS.keys()
    if len(own) != 1:
        raise InputError(
            f"The left side, {left}, can hold one name for y, the inputs, numbers and known functions. "
            "Parameters belong on the right."
        )
    if data.classes or data.totals is not None:
        raise InputError(f"The left side, {left}, needs a y of amounts, and not of classes or totals.")
    name, inputs = own.pop(), {name: data.x[:, at] for name, at in places.items()}
    y, bars = computed(
        left, inputs | {name: data.y}, {} if data.sigma is None else {name: data.sigma}, len(data)
    )
    if np.isnan(y).any():
        raise InputError(f"The left side, {left}, has no value in row {np.isnan(y).argmax() + 1}.")
    sigma = None if data.sigma is None else error_bars(bars, len(y))
    return replace(data, y=y, sigma=sigma, titles=(data.titles[0], left))
