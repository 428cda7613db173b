"""Formulas that are as long as they may be."""

import re
from itertools import cycle

from core.formula.parser import MAX_TOKENS

_PIECES = [
    "sin({}*x)",
    "exp(-{}*x)",
    "x^{}",
    "tanh(x-{})",
    "1/(x-{})",
    "abs(x-{})",
    "exp(-(x-{})^2)",
    "tan({}*x)",
    "erf({}*x)",
    "gamma(x/{})",
    "voigt(x,1,{})",
    "max(x,{})",
]


def long_formula(rng, names, joint):
    text, pieces = "", rng.sample(_PIECES, rng.choice([1, 3, 8]))
    for at in range(MAX_TOKENS):
        longer = (
            text + (rng.choice(joint) if text else "") + rng.choice(pieces).format(names[at % len(names)])
        )
        if len(longer) > MAX_TOKENS:
            break
        text = longer
    return text


def with_x_as(text, *names):
    """Each x takes the next of the names. The formula may grow by a few characters, and by no token."""
    turns = cycle(names)
    return re.sub(r"\bx\b", lambda _: next(turns), text)
