"""Layers that explain a descent. web/charts/descent_layers.js draws them."""

from dataclasses import dataclass
from typing import Literal

from core.numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Field:
    """Short arrows, each from a place toward another beside it. `strength`, from 0 to 1, sets the length."""

    places: list[Array]
    toward: list[Array]
    strength: Array
    type: Literal["field"] = "field"


@dataclass(frozen=True, eq=False)
class Tangent:
    """The line that touches a curve at the step on show. `reach` is a short distance in x."""

    x: Array
    y: Array
    slopes: Array
    reach: float
    type: Literal["tangent"] = "tangent"
