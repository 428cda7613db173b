"""Growth measured from a place near the data. On dates, the a of a·exp(b·x) is too small for a double."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..formula import Node
from ..formula.structure import factors, is_linear, linear_parameters
from .curve import Curve
from .rows import Rows


def anchored(curve: Curve, rows: Rows) -> Curve:
    """The same family of curves, with exp(b·x) as exp(b·(x − x₀)) and x^b as (x/x₀)^b if x is far from 0.

    Only a factor that a free multiple can make up for is changed. If there is none, this is `curve` itself.
    """
    origins = {name: origin for name, x in rows.inputs.items() if (origin := _origin(x.min(), x.max()))}
    # A bound other than 0 would mean something else afterwards.
    plain = np.isin(curve.low, [-np.inf, 0]) & np.isin(curve.high, [0, np.inf])
    if not origins or not all(
        plain[curve.names.index(name)] for name in linear_parameters(curve.node, curve.names)
    ):
        return curve
    node = anchored_at(curve.node, curve.names, origins)
    return curve if node is curve.node else replace(curve, node=node, origins=origins)


def anchored_at(node: Node, parameters: Sequence[str], origins: Mapping[str, float]) -> Node:
    swaps: dict[str | Node, Node] = {}
    for name in linear_parameters(node, parameters):
        for factor, _ in factors(node.derivative(name)):
            inputs = [x for x in origins if x in factor.variables]
            if len(inputs) == 1 and (moved := _moved(factor, inputs[0], origins[inputs[0]])):
                swaps[factor] = moved
    return node.replaced(swaps)


def _origin(low: float, high: float) -> float:
    """A round number at the near end of a range that is far from 0. Otherwise 0."""
    near = low if low > 0 else min(high, 0)
    if low == high or abs(near) < 3 * (high - low):
        return 0.0
    return round(float(near), 1 - int(np.floor(np.log10(high - low))))


def _moved(factor: Node, x: str, origin: float) -> Node | None:
    if factor.symbol not in ("exp", "^"):
        return None
    exponent = factor.parts[-1]
    if factor.symbol == "^" and x in factor.parts[0].variables:
        is_power_law = (
            factor.parts[0].symbol == x and bool(exponent.variables) and x not in exponent.variables
        )
        return factor.replaced({x: Node(x) / Node(origin)}) if is_power_law else None
    if is_linear(exponent, [x]) and exponent.replaced({x: Node(0.0)}).symbol == 0:
        return factor.replaced({x: Node(x) - Node(origin) if origin > 0 else Node(x) + Node(-origin)})
    return None
