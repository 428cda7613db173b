"""Recursive descent over formulas as people type them: x^2, x², 2x, 3 sin(x), −x."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import partial, reduce
from typing import NamedTuple, NoReturn

from ..errors import InputError
from .notation import MAX_DEPTH, plain
from .tree import COMPARISONS, ONE, TYPED, Node, call, combine

MAX_TOKENS = 300

CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
_SYNONYMS = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "power": "pow", "fact": "factorial"}
_SYNONYMS |= {"ifelse": "if", "where": "if", "minimum": "min", "pmin": "min", "maximum": "max", "pmax": "max"}
_SYNONYMS |= {"voigt_profile": "voigt"}
_SHORTHANDS: dict[tuple[str, int], Callable[..., Node]] = {
    ("pow", 2): partial(combine, "^"),
    ("factorial", 1): lambda u: call("gamma", u + ONE),
    ("log", 2): lambda u, base: call("ln", u) / call("ln", base),
}
"""What is written out in other functions, by its name and its number of arguments."""
_CALLABLE = {*TYPED, *_SYNONYMS, *(name for name, _ in _SHORTHANDS)}
RESERVED = "(?i:(?:a|arc)?(?:sin|cos|tan)|sinh|cosh|tanh|exp|log10|log2|log|ln|sqrt|abs|sign)"
"""These always name functions. The others, such as gamma and max, do so only before a bracket."""
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", ";": ","}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="}
_POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans(_POWERS, "0123456789")
NAME = rf"[^\W\d_π{_POWERS}][^\Wπ{_POWERS}]*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME}|π|(?<!\w)\[{NAME}\])|(?P<raised>[{_POWERS}]+)|(?P<mark>\*\*|[<>=!]=|<>|\S)"
)


class FormulaError(InputError):
    """A fault at `position`, counted from 0, in a formula."""

    def __init__(self, fault: str, text: str, position: int) -> None:
        super().__init__(f"{fault} at character {position + 1}: {text[:position]}▸{text[position:]}")
        self.position = position


class Reading(NamedTuple):
    meaning: str
    formula: str
    """The whole formula, rewritten so that it can mean only that."""


class AmbiguousFormula(InputError):
    """A formula that can be read in more than one way."""

    def __init__(self, doubt: str, *readings: Reading) -> None:
        ways = " ".join(f"For {meaning} write {formula}." for meaning, formula in readings)
        super().__init__(f"{doubt}. {ways}")
        self.doubt, self.readings = doubt, readings


class Token(NamedTuple):
    kind: str
    text: str
    position: int
    literal: bool = False
    """Whether it is a name in square brackets, which is never taken for a slip."""


Meaning = Callable[[Token], Node]
"""What a name that is not a function stands for. It raises FormulaError if it stands for nothing."""
Variables = Collection[str] | Mapping[str, str]
"""The names that may be used or, as a mapping, the variable that each of them stands for."""


def tokens(text: str) -> list[Token]:
    """Of a formula in `plain` notation."""
    found = []
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", _SPELLINGS.get(match[0], match[0])
        is_called = word.lower() in _CALLABLE and text[match.end() :].lstrip().startswith("(")
        literal = kind == "name" and word.startswith("[")
        kind = "function" if is_called or re.fullmatch(RESERVED, word) else kind
        found.append(Token(kind, word[1:-1] if literal else word, match.start(), literal))
    if not found:
        raise InputError("The formula is empty.")
    if len(found) > MAX_TOKENS:
        raise InputError(f"A formula can have at most {MAX_TOKENS} names, numbers and signs in all.")
    return found


def respelled(text: str, chosen: Sequence[Token], word: str) -> str:
    """`text` with `word` in place of each of the `chosen` tokens."""
    for token in reversed(chosen):
        text = text[: token.position] + word + text[token.position + len(token.text) + 2 * token.literal :]
    return text


def unknown_function(name: str) -> str:
    known = [*TYPED, *dict.fromkeys(name for name, _ in _SHORTHANDS if name not in TYPED)]
    close = get_close_matches(name.lower(), known, 1, 0.7)
    return (
        f"Unknown function “{name}” ({f'did you mean {close[0]}?' if close else 'use ' + ', '.join(known)})"
    )


def parse(text: str, variables: Variables | Meaning) -> Node:
    parser = _Parser(text, variables)
    node = parser.comparison()
    parser.finish()
    return node


def parse_list(text: str, variables: Variables | Meaning) -> list[tuple[str, Node]]:
    """Formulas with commas between them, each with the text that it was typed as."""
    parser = _Parser(text, variables)
    formulas = []
    while True:
        start = parser.next.position
        node = parser.comparison()
        formulas.append((parser.text[start : parser.next.position].strip(), node))
        if not parser.take(",") or parser.next.kind == "end":
            parser.finish()
            return formulas


def _among(text: str, variables: Variables) -> Meaning:
    """Where all names are known beforehand, letter case matters only if it tells two of them apart."""
    known = dict(variables) if isinstance(variables, Mapping) else {name: name for name in variables}
    folded = {name.lower(): variable for name, variable in reversed(known.items())}

    def meaning(token: Token) -> Node:
        name = token.text.lower()
        if token.text in known:
            return Node(known[token.text])
        if name in CONSTANTS:
            return Node(CONSTANTS[name])
        if name in folded:
            return Node(folded[name])
        if call := re.fullmatch(f"({RESERVED})({'|'.join(map(re.escape, folded))})", name):
            hint = f"write {call[1]}({call[2]}) with brackets"
        elif text[token.position + len(name) :].lstrip().startswith("("):
            raise FormulaError(unknown_function(token.text), text, token.position)
        elif len(name) == 2 and all(letter in folded for letter in name):
            hint = f"for a product write {'*'.join(token.text)}"
        else:
            listed = [*known][:3] + (["…"] if len(known) > 3 else [])
            hint = f"use {', '.join([*listed, 'pi', 'e', *TYPED])}"
        raise FormulaError(f"Unknown name “{token.text}” ({hint})", text, token.position)

    return meaning


class _Parser:
    def __init__(self, text: str, variables: Variables | Meaning) -> None:
        self.text, self.depth = plain(text), 0
        self.tokens = [Token("end", "", len(self.text)), *reversed(tokens(self.text))]
        self.meaning = variables if callable(variables) else _among(self.text, variables)

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def take(self, *marks: str) -> str:
        return self.tokens.pop().text if self.next.kind == "mark" and self.next.text in marks else ""

    def fail(self, fault: str, token: Token | None = None) -> NoReturn:
        raise FormulaError(fault, self.text, (token or self.next).position)

    def finish(self) -> None:
        if self.next.kind != "end":
            self.fail(f"Unexpected “{self.next.text}”")

    def comparison(self, *more: str) -> Node:
        """1 where it holds and 0 elsewhere. a < x < b is both of its comparisons at once."""
        left, tests = self.sum(), []
        while mark := self.take(*COMPARISONS, *more):
            tests.append(call(mark if mark in COMPARISONS else "==", left, left := self.sum()))
        return reduce(partial(combine, "*"), tests) if tests else left

    def sum(self) -> Node:
        node = self.product()
        while mark := self.take("+", "-"):
            node = combine(mark, node, self.product())
        return node

    def product(self) -> Node:
        node, mark = self.signed(), "*"
        while True:
            if self.next.kind in ("name", "function") or self.next.text == "(":
                if mark == "/":  # 1/2x is x/2 to some people and 1/(2x) to others.
                    self.fail("Add brackets or * to show what is divided")
                node = combine("*", node, self.signed())
            elif mark := self.take("*", "/"):
                node = combine(mark, node, self.signed())
            else:
                return node

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"The formula is nested more than {MAX_DEPTH} deep")
        mark = self.take("+", "-")
        node = self.power() if not mark else self.signed() if mark == "+" else -self.signed()
        self.depth -= 1
        return node

    def power(self) -> Node:
        node = self.atom()
        if self.take("!"):
            node = _SHORTHANDS["factorial", 1](node)
        if self.next.kind == "raised":
            return combine("^", node, Node(float(self.tokens.pop().text.translate(_RAISED))))
        if not self.take("^"):
            return node
        node = combine("^", node, self.signed())
        if self.next.kind in ("name", "function") and self.text[self.next.position - 1].isdigit():
            self.fail("Add brackets or * to show where the power ends")  # e^2x
        return node

    def atom(self) -> Node:
        token = self.next
        if self.take("("):
            return self.closed(token, self.comparison())
        if token.kind not in ("number", "name", "function"):
            self.fail("Expected a number, a name or “(”")
        self.tokens.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                self.fail("This number is too large", token)
            return Node(float(token.text))
        return self.function(token) if token.kind == "function" else self.meaning(token)

    def function(self, token: Token) -> Node:
        name, opening = _SYNONYMS.get(token.text.lower(), token.text.lower()), self.next
        if not self.take("("):
            self.fail(f"Write {token.text}(…) with brackets")
        arguments = [self.comparison("=")]  # A spreadsheet's IF tests with one =.
        while self.take(","):
            arguments.append(self.comparison())
        self.closed(opening, arguments[0])
        if shorthand := _SHORTHANDS.get((name, len(arguments))):
            return shorthand(*arguments)
        if name in ("min", "max") and len(arguments) > 1:
            return reduce(partial(call, name), arguments)
        arity = TYPED[name].arity if name in TYPED else next(n for own, n in _SHORTHANDS if own == name)
        if len(arguments) != arity:
            self.fail(f"{token.text}(…) takes {'one value' if arity == 1 else f'{arity} values'}", token)
        if name == "log" and (token.text != name or re.search(r"(?<![\w.])10\s*(\^|\*\*)", self.text)):
            alike = [other for other in tokens(self.text) if other.text == token.text]
            raise AmbiguousFormula(
                f"{token.text} has base 10 in Excel, Prism and Desmos, and base e in most other places",
                Reading("base 10", respelled(self.text, alike, "log10")),
                Reading("base e", respelled(self.text, alike, "ln")),
            )
        return call(name, *arguments)

    def closed(self, opening: Token, node: Node) -> Node:
        if self.next.kind == "end":
            self.fail("This bracket is never closed", opening)
        if not self.take(")"):
            self.fail(f"Unexpected “{self.next.text}”")
        return node
