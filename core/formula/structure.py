"""What can be read off a formula's tree: its terms, its factors, and where it is linear."""

from collections import Counter
from collections.abc import Collection, Sequence

from .tree import COMPARISONS, ZERO, Node


def terms(node: Node) -> list[tuple[Node, int]]:
    """What is added up, each with its sign."""
    return _flattened(node, "+", "-")


def factors(node: Node) -> list[tuple[Node, int]]:
    """What is multiplied, each with its power: 1, or −1 for a divisor."""
    return _flattened(node, "*", "/")


def _flattened(node: Node, join: str, inverse: str) -> list[tuple[Node, int]]:
    found, waiting = [], [(node, 1)]
    while waiting:
        node, way = waiting.pop()
        if node.symbol in (join, inverse):
            waiting += [(node.parts[1], way if node.symbol == join else -way), (node.parts[0], way)]
        else:
            found.append((node, way))
    return found


def is_linear(node: Node, names: Collection[str]) -> bool:
    """Whether the formula is a constant plus a multiple of each of these variables."""
    degrees: dict[Node, int] = {}
    for part in node.nodes:
        inner = [degrees[below] for below in part.parts]
        if not inner:
            degrees[part] = int(part.symbol in names)
        elif part.symbol in ("+", "-") or (part.symbol == "if" and not inner[0]):
            degrees[part] = max(inner)
        elif part.symbol == "*" or (part.symbol == "/" and not inner[1]):
            degrees[part] = sum(inner)
        else:
            degrees[part] = 2 * max(inner)
    return degrees[node] <= 1


def without(node: Node, names: Collection[str]) -> Node:
    """The formula where these variables are 0."""
    return node.replaced(dict.fromkeys(names, ZERO))


def linear_parameters(node: Node, candidates: Sequence[str]) -> tuple[str, ...]:
    """As many candidates as the formula is linear in at once. Of equally many, those that scale all of it."""
    alone = [name for name in candidates if is_linear(node, [name])]
    if is_linear(node, alone):
        return tuple(alone)
    choices = []
    for first in alone:
        chosen = {first}
        for name in alone:
            if is_linear(node, chosen | {name}):
                chosen.add(name)
        choices.append(tuple(name for name in alone if name in chosen))
    return max(choices, key=lambda names: (without(node, names).symbol == 0, len(names)))


def repeated(node: Node, names: Collection[str]) -> list[str]:
    """Those of `names` that stand in more than one place."""
    uses = Counter(part.symbol for above in node.nodes for part in above.parts if not part.parts)
    return [name for name in names if uses[name] > 1]


def places(node: Node, inputs: Collection[str]) -> dict[str, tuple[str, int]]:
    """The parameters that mark a place, as x0 does in x − x0: each with its input, and −1 for x + x0."""
    found = {}
    for part in node.nodes:
        if part.symbol in ("+", "-") and not any(side.parts for side in part.parts):
            along, others = part.variables & set(inputs), part.variables - set(inputs)
            if along and others:
                found[min(others)] = min(along), 1 if part.symbol == "-" else -1
    return found


def switches(node: Node) -> list[Node]:
    """The expressions at whose zeros the formula has a corner or a jump, as x − c for min(x, c)."""
    calls = [part for part in node.nodes if part.is_call]
    between = [part.parts[0] - part.parts[1] for part in calls if part.symbol in ("min", "max", *COMPARISONS)]
    return between + [part.parts[0] for part in calls if part.symbol in ("abs", "sign")]


def in_reading_order(node: Node, names: Collection[str]) -> list[str]:
    """Those of `names` that the formula uses, from left to right."""
    found: dict[str, None] = {}
    seen, waiting = set(), [node]
    while waiting:
        part = waiting.pop()
        if part not in seen:
            seen.add(part)
            waiting += reversed(part.parts)
            if not part.parts and part.symbol in names:
                found[str(part.symbol)] = None
    return list(found)
