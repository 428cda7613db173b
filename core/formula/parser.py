"""Recursive descent over formulas as people type them: x^2, x², 2x, 3 sin(x), −x."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, NoReturn

from ..errors import InputError
from .tree import FUNCTIONS, Node, call, combine

MAX_LENGTH = 300
MAX_DEPTH = 16

CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
TYPED_FUNCTIONS = {name: name for name in FUNCTIONS if name != "log0"}
TYPED_FUNCTIONS |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", ";": ","}
_POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans(_POWERS, "0123456789")
NAME = rf"[^\W\d_π{_POWERS}][^\Wπ{_POWERS}]*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME}|π)|(?P<raised>[{_POWERS}]+)|(?P<mark>\*\*|\S)"
)


class FormulaError(InputError):
    """A fault at `position`, counted from 0, in a formula."""

    def __init__(self, fault: str, text: str, position: int) -> None:
        super().__init__(f"{fault} at character {position + 1}: {text[:position]}▸{text[position:]}")
        self.position = position


class Token(NamedTuple):
    kind: str
    text: str
    position: int


Meaning = Callable[[Token], Node]
"""What a name that is not a function stands for. It raises FormulaError if it stands for nothing."""
Variables = Collection[str] | Mapping[str, str]
"""The names that may be used or, as a mapping, the variable that each of them stands for."""


def tokens(text: str) -> list[Token]:
    if not isinstance(text, str):
        raise InputError("A formula must be text.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH} characters; this has {len(text):,}.")
    if not text.strip():
        raise InputError("The formula is empty.")
    return [Token(m.lastgroup or "", _SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(text)]


def parse(text: str, variables: Variables | Meaning) -> Node:
    parser = _Parser(text, variables if callable(variables) else _among(text, variables))
    node = parser.sum()
    parser.finish()
    return node


def parse_list(text: str, variables: Variables | Meaning) -> list[tuple[str, Node]]:
    """Formulas with commas between them, each with the text that it was typed as."""
    parser = _Parser(text, variables if callable(variables) else _among(text, variables))
    formulas = []
    while True:
        start = parser.next.position
        node = parser.sum()
        formulas.append((text[start : parser.next.position].strip(), node))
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
        if call := re.fullmatch(f"({'|'.join(TYPED_FUNCTIONS)})({'|'.join(map(re.escape, folded))})", name):
            hint = f"write {call[1]}({call[2]}) with brackets"
        elif len(name) == 2 and all(letter in folded for letter in name):
            hint = f"for a product write {'*'.join(token.text)}"
        else:
            listed = [*known][:3] + (["…"] if len(known) > 3 else [])
            hint = f"use {', '.join([*listed, 'pi', 'e', *dict.fromkeys(TYPED_FUNCTIONS.values())])}"
        raise FormulaError(f"Unknown name “{token.text}” ({hint})", text, token.position)

    return meaning


class _Parser:
    def __init__(self, text: str, meaning: Meaning) -> None:
        self.tokens = [*reversed(tokens(text))]
        self.tokens.insert(0, Token("end", "", len(text)))
        self.text, self.meaning, self.depth = text, meaning, 0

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

    def sum(self) -> Node:
        node = self.product()
        while mark := self.take("+", "-"):
            node = combine(mark, node, self.product())
        return node

    def product(self) -> Node:
        node, mark = self.signed(), "*"
        while True:
            if self.next.kind == "name" or self.next.text == "(":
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
        if self.next.kind == "raised":
            return combine("^", node, Node(float(self.tokens.pop().text.translate(_RAISED))))
        if not self.take("^"):
            return node
        node = combine("^", node, self.signed())
        if self.next.kind == "name" and self.text[self.next.position - 1].isdigit():
            self.fail("Add brackets or * to show where the power ends")  # e^2x
        return node

    def atom(self) -> Node:
        token = self.next
        if self.take("("):
            return self.bracketed(token)
        if token.kind not in ("number", "name"):
            self.fail("Expected a number, a name or “(”")
        self.tokens.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                self.fail("This number is too large", token)
            return Node(float(token.text))
        if function := TYPED_FUNCTIONS.get(token.text.lower()):
            opening = self.next
            if not self.take("("):
                self.fail(f"Write {token.text}(…) with brackets")
            return call(function, self.bracketed(opening))
        return self.meaning(token)

    def bracketed(self, opening: Token) -> Node:
        node = self.sum()
        if self.next.kind == "end":
            self.fail("This bracket is never closed", opening)
        if not self.take(")"):
            self.fail(f"Unexpected “{self.next.text}”")
        return node
