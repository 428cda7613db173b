"""Formulas and their derivatives as functions of the exported script."""

from collections.abc import Sequence

from core.formula import Node
from ui.exports.source import Code, Copier

_LONGEST_PART = 100
_NAMES = {"formula": "formula", "first": "first_derivatives", "second": "second_derivatives"}

MEMBERS = {member: Code(f"staticmethod({name})") for member, name in _NAMES.items()}
"""How a class of the script reaches them."""


def formula_functions(
    node: Node, weights: Sequence[str], inputs: Sequence[str], user: str, copier: Copier
) -> list[str]:
    """Those that the source `user` calls for. No name in them may be one that a visitor chose."""
    functions = []
    for order, name in enumerate(_NAMES.values()):
        if f"({name})" not in user:
            continue
        nodes = [node]
        for _ in range(order):
            nodes = [each.derivative(weight) for each in nodes for weight in weights]
        need_helpers(nodes, copier)
        functions.append("\n    ".join([f"def {name}({', '.join([*weights, *inputs])}):", *_body(nodes)]))
    return functions


def need_helpers(nodes: Sequence[Node], copier: Copier) -> None:
    """Copies the functions that these formulas call and numpy lacks."""
    for node in nodes:
        for name, function in node.helpers.items():
            copier.need(name, function)


def _body(nodes: list[Node]) -> list[str]:
    """A long part gets a name, since derivatives repeat their parts very many times."""
    short: dict[Node, Node] = {}
    names: dict[str, str] = {}
    for node in (part for whole in nodes for part in whole.nodes):
        if node in short:
            continue
        short[node] = Node(node.symbol, tuple(short[part] for part in node.parts))
        if len(text := short[node].as_numpy()) > _LONGEST_PART:
            short[node] = Node(names.setdefault(text, f"part{len(names) + 1}"))
    results = [short[node].as_numpy() for node in nodes]
    if len(", ".join(results)) > _LONGEST_PART:
        returned = ["return [", *(f"    {result}," for result in results), "]"]
    else:
        returned = [f"return [{', '.join(results)}]"]
    return [*(f"{name} = {text}" for text, name in names.items()), *returned]
