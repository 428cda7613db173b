"""What the stage draws over a chart. Each class is one `type` of layer in the browser."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from core.numerics.arrays import Array

Place = Sequence[float] | Array
"""Two coordinates, or three in a 3D chart."""
Drawing = dict[str, Any]
"""From a model's `drawing`: how the browser works out its values for any weights."""


@dataclass(frozen=True, eq=False)
class Shape:
    """An outline, filled or not."""

    x: Array
    y: Array
    fill: str = ""
    stroke: str = ""
    type: Literal["shape"] = "shape"


@dataclass(frozen=True, eq=False)
class Line:
    """A curve that stands still. NaN breaks it."""

    x: Array
    y: Array
    colour: str = "accent"
    dash: Literal["solid", "dash", "dot", "dashdot", "longdash"] = "solid"
    width: float = 2
    alpha: float = 1
    name: str = ""
    within: tuple[float, float] | None = None
    """The range of x to draw, if not all."""
    type: Literal["line"] = "line"


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves."""

    x: Array
    low: Array
    high: Array
    colour: str = "band"
    alpha: float = 1
    name: str = ""
    type: Literal["band"] = "band"


@dataclass(frozen=True, eq=False)
class Mark:
    """A symbol at one place, such as the start or a minimum."""

    shape: str
    at: Place
    label: str = ""
    type: Literal["mark"] = "mark"


@dataclass(frozen=True, eq=False)
class Guide:
    """A labelled line right across the chart, at a given x or y."""

    direction: Literal["x", "y"]
    at: float
    label: str = ""
    strong: bool = False
    type: Literal["guide"] = "guide"


@dataclass(frozen=True, eq=False)
class Trail:
    """A path that grows with the clock."""

    runner: int
    coordinates: list[Array | None]
    """None stands for the step's number."""
    label: str = ""
    style: int | None = None
    """Whose dashes to use, if not the runner's."""
    ink: bool = False
    """Whether it is drawn in the text's colour instead of the runner's."""
    thin: bool = False
    dots: bool = False
    wild: bool = False
    """Whether the run diverged."""
    arrived: bool = False
    gap: Array | None = None
    """How far each step lies off the cut that is drawn."""
    away: Array | None = None
    """How far each step is from the minimum."""
    type: Literal["trail"] = "trail"


@dataclass(frozen=True, eq=False)
class Arrow:
    """Shown at one step: from `at` either `to` a place, or a fixed length `toward` a direction."""

    step: int
    at: Place
    label: str
    to: Place | None = None
    toward: Place | None = None
    type: Literal["arrow"] = "arrow"


@dataclass(frozen=True, eq=False)
class PointsLayer:
    """The drawn rows, out of `total`. Pointing at one lights it in every layer and trace that has `rows`."""

    x: Array
    y: Array
    rows: NDArray[np.int32]
    total: int
    test: NDArray[np.uint8] | None = None
    z: Array | None = None
    group: NDArray[np.uint8] | None = None
    out: NDArray[np.uint8] | None = None
    """Whether each is left out of the fit."""
    sigma: Array | None = None
    colour: str = "ink"
    type: Literal["points"] = "points"


@dataclass(frozen=True, eq=False)
class Curve:
    """A runner's curve at the step on show."""

    runner: int
    x: Array
    predictor: Drawing
    type: Literal["curve"] = "curve"


@dataclass(frozen=True, eq=False)
class Mesh:
    """A runner's surface over a square grid of two inputs."""

    runner: int
    x: Array
    y: Array
    side: int
    predictor: Drawing
    type: Literal["mesh"] = "mesh"


@dataclass(frozen=True, eq=False)
class Parts:
    """Each term of the equation times its number."""

    runner: int
    x: Array
    terms: list[Array]
    type: Literal["parts"] = "parts"


@dataclass(frozen=True, eq=False)
class Residuals:
    """From each point to a runner's curve or surface, or to `fitted` values that stand still."""

    runner: int
    x: Array
    y: Array
    predictor: Drawing | None
    squares: bool = False
    z: Array | None = None
    fitted: Array | None = None
    colour: str = ""
    type: Literal["residuals"] = "residuals"


@dataclass(frozen=True, eq=False)
class Versus:
    """A runner's predictions against the actual values `x`."""

    runner: int
    x: Array
    rows: NDArray[np.int32]
    predictor: Drawing
    type: Literal["versus"] = "versus"


class Layer(Protocol):
    """Any module may declare more, with the browser's side listed in web/stage/registry.js."""

    @property
    def type(self) -> str: ...
