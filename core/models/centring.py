"""Centring x in a formula for growth. On dates, the a of a·exp(b·x) is too small for a double."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..formula import Node
from ..formula.structure import factors, is_linear, linear_parameters, repeated
from ..numerics.arrays import Array
from .curve import Curve, named
from .rows import Rows

Factor = tuple[Node, int]


def centred(curve: Curve, rows: Rows) -> Curve:
    """The same family of curves, with exp(b·x) as exp(b·(x − x₀)) and x^b as (x/x₀)^b if x is far from 0.

    Only a factor that a free multiple can make up for is changed. If there is none, this is `curve` itself.
    """
    if not (changed := rescaled(curve.node, curve.names, rows)) or changed & {*curve.sized_by_bounds}:
        return curve
    origins = _origins(rows)
    return replace(curve, node=centred_at(curve.node, curve.names, origins), origins=origins)


def rescaled(node: Node, parameters: Sequence[str], rows: Rows) -> set[str]:
    """The multiples whose values centring would change."""
    if not (origins := _origins(rows)):
        return set()
    linear = linear_parameters(node, parameters)
    outer = {n for n in linear if any(_moved(part, origins) for part, _ in factors(node.derivative(n)))}
    return outer | _inner(node, parameters, origins).keys()


def _origins(rows: Rows) -> dict[str, float]:
    return {name: origin for name, ends in rows.ends.items() if (origin := _origin(*ends))}


def centred_at(node: Node, parameters: Sequence[str], origins: Mapping[str, float]) -> Node:
    parts = [
        factor for name in linear_parameters(node, parameters) for factor in factors(node.derivative(name))
    ]
    parts += [factor for beside in _inner(node, parameters, origins).values() for factor in beside]
    return node.replaced({part: moved for part, _ in parts if (moved := _moved(part, origins))})


def converted(curve: Curve, origins: Mapping[str, float], values: Array, way: int) -> Array:
    """Values of `curve` for its centred form or, if `way` is −1, back. Linear multiples stay as they are."""
    values = values.copy()
    at_origin = named(curve.names, values) | {name: np.float64(x) for name, x in origins.items()}
    for name, beside in _inner(curve.node, curve.names, origins).items():
        for factor, power in beside:
            values[..., [curve.names.index(name)]] *= factor.evaluate(at_origin) ** (way * power)
    return values


def _inner(node: Node, parameters: Sequence[str], origins: Mapping[str, float]) -> dict[str, list[Factor]]:
    """Multiples deeper in the formula, like the A of 1/(1 + A·exp(b·x)), with the factors they offset."""
    free = set(parameters) - {*linear_parameters(node, parameters), *repeated(node, parameters)}
    found: dict[str, list[Factor]] = {}
    for product in node.nodes:
        if product.symbol in ("*", "/"):
            parts = factors(product)
            taken = [part for beside in found.values() for part, _ in beside]
            movable = [(part, power) for part, power in parts if part not in taken and _moved(part, origins)]
            multiples = [
                (str(part.symbol), power) for part, power in parts if part.symbol in free and not part.parts
            ]
            if movable and multiples:
                name, own = multiples[0]
                found.setdefault(name, []).extend((part, power * own) for part, power in movable)
    outer = [
        part for name in linear_parameters(node, parameters) for part, _ in factors(node.derivative(name))
    ]
    return {name: beside for name, beside in found.items() if not any(part in outer for part, _ in beside)}


def _origin(low: float, high: float) -> float:
    """A round number at the near end of a range that is far from 0. Otherwise 0."""
    near = low if low > 0 else min(high, 0)
    if low == high or abs(near) < 3 * (high - low):
        return 0.0
    return round(float(near), 1 - int(np.floor(np.log10(high - low))))


def _moved(factor: Node, origins: Mapping[str, float]) -> Node | None:
    inputs = [(x, origin) for x, origin in origins.items() if x in factor.variables]
    if len(inputs) != 1 or factor.symbol not in ("exp", "^") or not factor.parts:
        return None
    (x, origin), exponent = inputs[0], factor.parts[-1]
    if factor.symbol == "^" and x in factor.parts[0].variables:
        is_power_law = (
            factor.parts[0].symbol == x and bool(exponent.variables) and x not in exponent.variables
        )
        return factor.replaced({x: Node(x) / Node(origin)}) if is_power_law else None
    if is_linear(exponent, [x]) and exponent.replaced({x: Node(0.0)}).symbol == 0:
        return factor.replaced({x: Node(x) - Node(origin) if origin > 0 else Node(x) + Node(-origin)})
    return None
