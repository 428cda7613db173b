"""Which names in a model's formula are its inputs, which are its parameters, and which are slips."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..errors import InputError
from .notation import plain as plain_notation
from .notation import without_left_side
from .parser import (
    CONSTANTS,
    NAME,
    RESERVED,
    AmbiguousFormula,
    FormulaError,
    Reading,
    Token,
    parse,
    parse_list,
    respelled,
    tokens,
    unknown_function,
)
from .tree import Node

MAX_PARAMETERS = 32

_LETTER = r"[^\W\d_][0-9₀-₉]*"
_GREEK = ("alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "sigma", "tau", "phi", "omega", "pi")
_FACTOR = "|".join([_LETTER, *_GREEK])


@dataclass(frozen=True)
class Formula:
    """A model's formula. The variables of `node` are the inputs and the parameters, named as typed."""

    text: str
    node: Node
    inputs: dict[str, int]
    """The column of x that each input stands for."""
    parameters: tuple[str, ...]
    """In alphabetical order."""
    typed: Node
    """The same as `node`, unless the formula has been rewritten."""


def input_spellings(names: Sequence[str]) -> dict[str, int]:
    """The ways to type each column's name: "bill length (mm)" is bill_length_mm or bill_length."""
    spellings: dict[str, int] = {}
    without_units = [re.split(r"[(\[,/]", name)[0] for name in names]
    for forms in (names, without_units):
        typed = ["_".join(re.findall(r"\w+", name)) for name in forms]
        for column, name in enumerate(typed):
            if typed.count(name) == 1 and re.fullmatch(NAME, name) and not re.fullmatch(RESERVED, name):
                spellings.setdefault(name, column)
    return spellings


def plain_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{column + 1}" for column in range(count)]


def own_names(x: object, count: int, formula: str) -> list[str]:
    """The names that the columns of a pandas table bring, unless the formula calls them x, or x1, x2, …."""
    plain = plain_names(count)
    own = list(getattr(x, "columns", [getattr(x, "name", None)]))
    is_plain = any(token.text in (*plain, "x1") for token in tokens(without_left_side(formula)))
    return own if not is_plain and len(own) == count and all(isinstance(n, str) for n in own) else plain


def read_terms(text: str, names: Sequence[str]) -> list[tuple[str, Node]]:
    """Formulas with commas between, in the `plain_names` of the inputs. Without `names`, any name passes."""
    found = tokens(plain_notation(text))
    if not names:
        called = {
            name.text
            for name, after in pairwise(found)
            if after.text == "(" and not re.fullmatch(_LETTER, name.text)
        }
        return parse_list(
            text,
            dict.fromkeys(["x", *(t.text for t in found if t.kind == "name" and t.text not in called)], "x"),
        )
    plain = plain_names(len(names))
    columns = {name: at for at, name in enumerate(plain)} | {"x1": 0}
    # Terms that make sense without the columns' names mean the same whatever those are.
    if not {t.text.lower() for t in found if t.kind == "name"} <= {*columns, *CONSTANTS}:
        columns |= input_spellings(names)
    for token in found:
        if (
            re.fullmatch(r"x\d*", token.text.lower())
            and not {token.text, token.text.lower()} & columns.keys()
        ):
            inputs = "the one input is x" if len(names) == 1 else f"the inputs are x1 to x{len(names)}"
            raise InputError(f"The terms use {token.text}, but {inputs}.")
    return parse_list(text, {name: plain[at] for name, at in columns.items()})


def read_formula(text: str, names: Sequence[str] = ("x",)) -> Formula:
    """`names` are those of the columns of x. Every other name in the formula is a parameter."""
    text = without_left_side(text)
    found = tokens(text)
    typed = {t.text for t in found if t.kind == "name"}
    inputs = _inputs(typed, names)
    literal = {t.text for t in found if t.literal}
    constants = {name for name in typed - inputs.keys() - literal if _is_constant(name, found)}

    def meaning(token: Token) -> Node:
        if token.text in constants:
            return Node(CONSTANTS[token.text.lower()])
        if token.text not in inputs and token.text not in literal:
            if slip := _slip(token, found, [*inputs], names):
                raise FormulaError(slip, text, token.position)
            _check_unambiguous(token, text, found, [*inputs], names)
        return Node(token.text)

    node = parse(text, meaning)
    parameters = tuple(sorted(node.variables - inputs.keys(), key=_alphabetical))
    if not 1 <= len(parameters) <= MAX_PARAMETERS:
        raise InputError(
            f"A model needs 1 to {MAX_PARAMETERS} parameters, such as a and b; this has {len(parameters)}."
        )
    if not inputs and len(parameters) > 1:
        raise InputError(f"None of {', '.join(parameters)} is an input. {_how_to_call(names)}.")
    return Formula(text, node, inputs, parameters, node)


def _alphabetical(name: str) -> tuple[list[str], str]:
    """b2 comes before b10, and A just before a."""
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())], name


def _inputs(typed: set[str], names: Sequence[str]) -> dict[str, int]:
    """Each column goes by one name. So beside x, a column called T leaves T free to be a parameter."""
    by_name = input_spellings(names)
    numbered = {f"x{column + 1}": column for column in range(len(names))}
    plain = {"x": 0} if len(names) == 1 else {}
    inputs: dict[str, int] = {}
    positions = {name: column for name, column in (plain or numbered).items() if name not in by_name}
    for name, column in [*positions.items(), *by_name.items(), *numbered.items()]:
        if name in typed and name not in inputs and column not in inputs.values():
            inputs[name] = column
    if inputs:
        return inputs
    # With no input as it is spelled, one in other letter case will do, and so will t for time.
    folded = {name.lower(): column for name, column in (numbered | by_name | plain).items()}
    inputs = {name: folded[name.lower()] for name in sorted(typed) if name.lower() in folded}
    return {"t": 0} if not inputs and plain and "t" in typed else inputs


def _is_constant(name: str, found: list[Token]) -> bool:
    if name != "e":
        return name.lower() in ("pi", "π")
    # In a + b*x + c*x^2 + d*x^3 + e*x^4 it is the next letter.
    texts = [token.text for token in found]
    return "d" not in texts or ("e", "^") in pairwise(texts)


def _how_to_call(names: Sequence[str]) -> str:
    spellings = {column: name for name, column in input_spellings(names).items()}
    if len(names) == 1:
        return f"Call the input {' or '.join(dict.fromkeys(['x', *spellings.values()]))}"
    return f"Call the inputs x1 to x{len(names)}, or by their columns' names"


def _input_pattern(inputs: list[str], names: Sequence[str]) -> str:
    return "|".join(map(re.escape, ["x", *(inputs or input_spellings(names))]))


def _is_place(name: str, texts: list[str]) -> bool:
    """x0 and xc are places, where they are taken from x or divide it."""
    texts = ["", "", *texts]
    return name == "x0" or any(
        texts[at - 1] in ("-", "/", "<", "<=", ">", ">=", ",")
        or texts[at + 1 : at + 3] in (["-", "x"], [",", "x"], ["<", "x"], ["<=", "x"])
        or texts[at - 2 : at] == ["x", "+"]
        for at, text in enumerate(texts)
        if text == name
    )


def _slip(token: Token, found: list[Token], inputs: list[str], names: Sequence[str]) -> str:
    """Why this name cannot be a parameter, if it cannot."""
    name, texts = token.text, [*(other.text for other in found), ""]
    if name == "y":
        return "“y” is what the formula gives, so it cannot be part of it"
    if name == "x":
        return f"“x” is unclear here. {_how_to_call(names)}"
    if texts[found.index(token) + 1] == "(" and not re.fullmatch(_LETTER, name):
        joined = re.fullmatch(f"(.+?)({RESERVED})", name)
        if joined and re.fullmatch(rf"{_FACTOR}|[A-Z]\w*", joined[1]) and not re.fullmatch("a...h", name):
            return f"Write {joined[1]}*{joined[2]}(…) for a product"
        if name in _GREEK or texts.count(name) > sum(pair == (name, "(") for pair in pairwise(texts)):
            return f"Write {name}*(…) for a product"
        return unknown_function(name)
    if call := re.fullmatch(
        rf"({_LETTER})??({RESERVED})(\d*|{_LETTER})({_input_pattern(inputs, names)})", name
    ):
        factor, argument = f"{call[1]}*" if call[1] else "", "*".join(filter(None, call.groups()[2:]))
        return f"Write {factor}{call[2]}({argument}) with brackets"
    if re.fullmatch(r"x\d+", name) and name != "x0" and not (_is_place(name, texts) and "x" in inputs):
        return f"There is no input “{name}” (for a power write x^{name[1:]}). {_how_to_call(names)}"
    return ""


def _check_unambiguous(
    token: Token, text: str, found: list[Token], inputs: list[str], names: Sequence[str]
) -> None:
    """Asks about a parameter that may be a product, or another name in the wrong letter case."""
    name, own = token.text, [other for other in found if other.text == token.text]
    literal = respelled(text, own, f"[{name}]")
    if first := _first_factor(token, found, _input_pattern(inputs, names)):
        product = f"{first}*{name.removeprefix(first)}"
        raise AmbiguousFormula(
            f"“{name}” may be a product or one name",
            Reading(f"the product {first} × {name.removeprefix(first)}", respelled(text, own, product)),
            Reading(f"one parameter called {name}", literal),
        )
    # A and a, or K1 and k1, are usual as two parameters. X is not usual beside x.
    if re.fullmatch(_LETTER, name) and name != "X":
        return
    twins = [other for other in found if other.text.lower() == name.lower() and other.kind == "name"]
    others = [other.text for other in twins if other.text != name]
    if others and not any(other.literal for other in twins):
        usual = others[0] if others[0] in inputs or len(others) > len(own) else name
        raise AmbiguousFormula(
            f"“{name}” and “{others[0]}” differ only in letter case",
            Reading("one name", respelled(text, twins, usual)),
            Reading("two names", literal),
        )


def _first_factor(token: Token, found: list[Token], variable: str) -> str:
    """The a of ax, ae^x or ab^x, if this name looks like such a product. `variable` matches any input."""
    name, texts = token.text, [other.text for other in found]
    after = texts[found.index(token) + 1 :]
    if re.fullmatch(f"{_LETTER}e", name) and re.match(rf"\^(?:[-(]|(?:{variable})\b)", "".join(after)):
        return name[:-1]
    # Δx is a width. So is dx beside x0, and whatever divides a distance from x.
    square, own = r"(?:\^2|²)?", re.escape(name)
    distance = rf"\((?:{variable})[-+]{NAME}\){square}/(?:{own}\b|\(2\*?{own}{square}\))"
    if name.startswith("Δ") or (name == "dx" and "x0" in texts) or re.search(distance, "".join(texts)):
        return ""
    factors = "|".join([_FACTOR, *(re.escape(t.text) for t in found if t.kind == "name")])
    product = re.fullmatch(f"({factors})({variable})[0-9]?", name)
    if not product and not _is_place(name, texts):
        product = re.fullmatch(r"(x)([^\W\d_])", name)
    if not product and re.match(rf"\^ (?:- )?(?:\( [^)]*)?\b(?:{variable})\b", " ".join(after)):
        product = re.fullmatch(f"({_LETTER})({_LETTER})", name)
    return product[1] if product else ""
