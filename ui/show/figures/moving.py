"""Layers whose traces follow the clock, or are measured in pixels.

A trace has its look from here. Its `meta` has the layer's fields, and names the motion that works out its
places: see web/charts/motions.js, and ui/notebook.py for a figure's frames.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.numerics.arrays import Array
from ui.show.figures.layers import FEW_POINTS, Layer, Place, with_label
from ui.show.figures.traces import (
    NOWHERE,
    SYMBOLS,
    Spec,
    broken,
    marker,
    runner_stroke,
    scatter,
    stroke,
)

_SURE = 4
"""The log-odds at which a side of a boundary has its full tint."""
_TINTS = [[0, "$group0/0.22"], [0.25, "$group0/0.17"], [0.5, "$group0/0"]]
_TINTS += [[0.5, "$group1/0"], [0.75, "$group1/0.17"], [1, "$group1/0.22"]]


class Drawing(dict[str, Any]):
    """How the browser works out a model's values for any weights. `values_for` does the same here."""

    values_for: Callable[[Array], Array]


def _moved(layer: object, motion: str, mode: str, **look: Any) -> Spec:
    return scatter(mode, meta=vars(layer) | {"motion": motion}, **look)


class Trail(Layer):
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

    def traces(self) -> list[Spec]:
        path, symbol = (
            runner_stroke(self.runner, 1.3 if self.wild else 1.9, self.style),
            SYMBOLS[self.runner % 6],
        )
        colour, group = ("$ink", "hollow") if self.ink or self.thin else (path["color"], "runner")
        head = marker(colour, symbol, 10 if symbol == "diamond" else 11, width=1.3)
        if self.thin:
            path, head = stroke(colour, "4px,3px", 1.5), marker(colour, "circle", 0)
        elif self.ink:
            path, head = path | {"color": colour}, marker("$paper", "circle", 7, colour, 1.3)
        found = [_moved(self, "trail", "lines", line=path, hoverinfo="x+y")]
        if self.dots:
            found.append(_moved(self, "steps", "markers", marker=marker(colour, "circle", 4.8, width=0)))
        found.append(with_label(_moved(self, "head", "markers", marker=head, hoverinfo="x+y"), self.label))
        if self.gap is not None:
            ring = _moved(self, "gap", "lines", line=stroke(colour, "3px,3px", 1.3))
            found.append(with_label(ring, "" if self.away is None else "from the minimum"))
        return [trace | {"legendgroup": group} for trace in found]


class Arrow(Layer):
    """Shown at one step: from `at` either `to` a place, or a fixed length `toward` a direction."""

    step: int
    at: Place
    label: str
    to: Place | None = None
    toward: Place | None = None

    def traces(self) -> list[Spec]:
        look = stroke("$ink") if self.to is None else stroke("$focus", width=3.5)
        return [with_label(_moved(self, "arrow", "lines", line=look), self.label)]


class Field(Layer):
    """Short arrows, each from a place toward another beside it. `strength`, from 0 to 1, sets the length."""

    places: list[Array]
    toward: list[Array]
    strength: Array

    def traces(self) -> list[Spec]:
        return [_moved(self, "field", "lines", line=stroke("$muted", width=1.1))]


class Tangent(Layer):
    """The line that touches a curve at the step on show. `reach` is a short distance in x."""

    x: Array
    y: Array
    slopes: Array
    reach: float

    def traces(self) -> list[Spec]:
        return [_moved(self, "tangent", "lines", line=stroke("$ink", width=1.5))]


class Curve(Layer):
    """A runner's curve at the step on show."""

    runner: int
    x: Array
    predictor: Drawing

    def traces(self) -> list[Spec]:
        look = runner_stroke(self.runner, 2.2)
        return [_moved(self, "curve", "lines", line=look, legendgroup="runner", hoverinfo="x+y")]


class Mesh(Layer):
    """A runner's surface over a square grid of two inputs."""

    runner: int
    x: Array
    y: Array
    side: int
    predictor: Drawing

    def traces(self) -> list[Spec]:
        look = stroke(f"$runner{self.runner % 6}", width=1.1)
        return [_moved(self, "mesh", "lines", line=look, legendgroup="runner")]


class Parts(Layer):
    """Each term of the equation times its number."""

    runner: int
    x: Array
    terms: list[Array]

    def traces(self) -> list[Spec]:
        return [
            _moved(self, "parts", "lines", line=stroke("$part", width=1.2), legendgroup="line part solid")
        ]


class Residuals(Layer):
    """From each point to a runner's curve or surface, or to `fitted` values that stand still."""

    runner: int
    x: Array
    y: Array
    predictor: Drawing | None
    squares: bool = False
    z: Array | None = None
    fitted: Array | None = None
    colour: str = ""

    def traces(self) -> list[Spec]:
        colour = f"${self.colour}" if self.colour else f"$runner{self.runner % 6}"
        look, x, y = stroke(f"{colour}/0.8", width=1.2), self.x, self.y
        if self.fitted is None:
            lines = _moved(self, "residuals", "lines", line=look)
        elif self.z is None:
            lines = scatter("lines", broken(x, x), broken(y, self.fitted), line=look)
        else:
            lines = scatter("lines", broken(x, x), broken(y, y), broken(self.z, self.fitted), line=look)
        if not self.squares:
            return [lines]
        fill = {"fill": "toself", "fillcolor": f"{colour}/0.18", "line": {"width": 0}}
        return [_moved(self, "squares", "lines", **fill), lines]


class Versus(Layer):
    """A runner's predictions against the actual values `x`."""

    runner: int
    x: Array
    rows: NDArray[np.int32]
    predictor: Drawing

    def traces(self) -> list[Spec]:
        colour, few = f"$runner{self.runner % 6}", len(self.x) <= FEW_POINTS
        look = marker(colour, "circle", 10) if few else marker(f"{colour}/0.7", "circle", 6, width=0)
        return [
            _moved(self, "versus", "markers", marker=look, legendgroup="dot"),
            scatter("markers", marker=marker(colour, "circle", 0), legendgroup="dot")
            | {
                "meta": {
                    "motion": "outOfView",
                    "runner": self.runner,
                    "x": self.x,
                    "predictor": self.predictor,
                }
            },
        ]


class Boundary(Layer):
    """Where the log-odds are 0, over the grid of `x` by `y`: a runner's, or those that are `fitted`."""

    x: Array
    y: Array
    runner: int | None = None
    predictor: Drawing | None = None
    fitted: Array | None = None
    colour: str = ""
    dashed: bool = False
    shaded: bool = False
    """Whether each side is tinted by how sure the model is."""

    def traces(self) -> list[Spec]:
        grid: Spec = {"x": self.x, "y": self.y, "showscale": False, "hoverinfo": "skip"}
        if self.fitted is None:
            grid |= {"z": NOWHERE[None], "meta": vars(self) | {"motion": "grid"}}
            look, group = runner_stroke(self.runner or 0, 2.4), "runner"
        else:
            grid |= {"z": self.fitted.reshape(len(self.y), -1), "meta": {"answer": True}}
            dash = "dash" if self.dashed else "solid"
            look, group = (
                stroke(f"${self.colour}", dash, 1.8 if self.dashed else 2.4),
                f"line {self.colour} {dash}",
            )
        zero = {"start": 0, "end": 0, "size": 1, "coloring": "none"}
        edge = {"type": "contour", "contours": zero, "autocontour": False, "line": look, "legendgroup": group}
        tint = {"type": "heatmap", "colorscale": _TINTS, "zmin": -_SURE, "zmax": _SURE, "zsmooth": "fast"}
        return [grid | tint, grid | edge] if self.shaded else [grid | edge]
