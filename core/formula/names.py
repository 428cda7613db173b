"""Which names in a model's formula are its inputs, which are its parameters, and which are slips."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..errors import InputError
from .parser import CONSTANTS, NAME, TYPED_FUNCTIONS, FormulaError, Token, parse, parse_list, tokens
from .tree import Node

MAX_PARAMETERS = 12

_LEFT_SIDE = re.compile(rf"^\s*{NAME}\s*(\([\w, ]*\)\s*)?=\s*")
_LETTER = r"[^\W\d_][0-9₀-₉]*"
_GREEK = ("alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "sigma", "tau", "phi", "omega", "pi")
_FUNCTION = f"(?i:{'|'.join(sorted(TYPED_FUNCTIONS, key=len, reverse=True))})"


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


def without_left_side(text: str) -> str:
    """What follows "y =" or "f(x) =", if the text starts so."""
    return _LEFT_SIDE.sub("", text) if isinstance(text, str) else text


def input_spellings(names: Sequence[str]) -> dict[str, int]:
    """The ways to type each column's name: "bill length (mm)" is bill_length_mm or bill_length."""
    spellings: dict[str, int] = {}
    without_units = [re.split(r"[(\[,/]", name)[0] for name in names]
    for forms in (names, without_units):
        typed = ["_".join(re.findall(r"\w+", name)) for name in forms]
        for column, name in enumerate(typed):
            if typed.count(name) == 1 and re.fullmatch(NAME, name) and name.lower() not in TYPED_FUNCTIONS:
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
    found = tokens(text)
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
    if not {t.text.lower() for t in found if t.kind == "name"} <= {*columns, *CONSTANTS, *TYPED_FUNCTIONS}:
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
    typed = {t.text for t in found if t.kind == "name" and t.text.lower() not in TYPED_FUNCTIONS}
    inputs = _inputs(typed, names)
    constants = {name for name in typed - inputs.keys() if _is_constant(name, found)}

    def meaning(token: Token) -> Node:
        if token.text in constants:
            return Node(CONSTANTS[token.text.lower()])
        if token.text not in inputs and (slip := _slip(token, found, [*inputs], names)):
            raise FormulaError(slip, text, token.position)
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


def _slip(token: Token, found: list[Token], inputs: list[str], names: Sequence[str]) -> str:
    """What is wrong with taking this name as a parameter, if anything."""
    name, texts = token.text, ["", *(other.text for other in found), "", ""]
    variable = "|".join(map(re.escape, ["x", *(inputs or input_spellings(names))]))
    if name == "y":
        return "“y” is what the formula gives, so it cannot be part of it"
    if name == "x":
        return f"“x” is unclear here. {_how_to_call(names)}"
    if texts[found.index(token) + 2] == "(" and not re.fullmatch(_LETTER, name):
        if joined := re.fullmatch(f"(.+?)({_FUNCTION})", name):
            return f"Write {joined[1]}*{joined[2]}(…) for a product"
        return f"Unknown function “{name}” (for a product write {name}*(…))"
    if call := re.fullmatch(rf"({_LETTER})??({_FUNCTION})(\d*|{_LETTER})({variable})", name):
        factor, argument = f"{call[1]}*" if call[1] else "", "*".join(filter(None, call.groups()[2:]))
        return f"Write {factor}{call[2]}({argument}) with brackets"
    after = "".join(texts[found.index(token) + 2 :])
    if re.fullmatch(f"{_LETTER}e", name) and re.match(rf"\^(?:[-(]|(?:{variable})\b)", after):
        return f"For a product write {name[:-1]}*e (a parameter could be called {name[:-1]}_e)"
    # Δx is a width. So is dx beside x0, and whatever divides a distance from x.
    square, own = r"(?:\^2|²)?", re.escape(name)
    distance = rf"\((?:{variable})[-+]{NAME}\){square}/(?:{own}\b|\(2\*?{own}{square}\))"
    if name.startswith("Δ") or (name == "dx" and "x0" in texts) or re.search(distance, "".join(texts)):
        return ""
    factors = "|".join([_LETTER, *_GREEK, *(re.escape(t.text) for t in found if t.kind == "name")])
    product = re.fullmatch(f"({factors})({variable})[0-9]?", name)
    # x0 and xc are places, where they are taken from x or divide it.
    is_place = name == "x0" or any(
        texts[at - 1] in ("-", "/")
        or texts[at + 1 : at + 3] == ["-", "x"]
        or texts[at - 2 : at] == ["x", "+"]
        for at, text in enumerate(texts)
        if text == name
    )
    if re.fullmatch(r"x\d+", name) and name != "x0" and not (is_place and "x" in inputs):
        return f"There is no input “{name}” (for a power write x^{name[1:]}). {_how_to_call(names)}"
    if not product and not is_place:
        product = re.fullmatch(r"(x)([^\W\d_])", name)
    if product:
        first, second = product[1], name[len(product[1]) :]
        return f"For a product write {first}*{second} (a parameter could be called {first}_{second})"
    return ""
