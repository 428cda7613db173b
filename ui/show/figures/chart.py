"""The pieces that every chart is made of.

Traces and axes are plain dictionaries in plotly's schema, since building plotly's objects would cost more
than the fit. The stage draws flat axes, `line` and `dots` itself, and fetches plotly for all other traces.
A colour such as "$ink" names a variable of the stage's style sheet, so it follows light and dark.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.numerics.arrays import Array, Indices
from ui.show.figures.layers import Layer

Spec = dict[str, Any]
"""A description for the browser: JSON, in which numpy arrays may stand."""

ANSWER = "answer"
"""The name of a trace or shape that stays hidden while a lesson's question waits."""


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    traces: list[Spec]
    layout: Spec
    layers: list[Layer] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)
    """A kind of mark, and what it stands for."""
    caption: str = ""
    controls: list[Spec] = field(default_factory=list)
    gesture: Spec | None = None
    hint: str = ""
    """How to use the chart. It gives way to a caption, and is not shown to a class."""
    dates: bool = False
    """Whether x counts days since 1970-01-01."""
    switches: list[Spec] = field(default_factory=list)
    """Controls that stand in its header."""
    open: bool = False
    """Whether its controls are always on show."""
    zoom: Spec | None = None
    """The "field" that keeps its zoom, and the zoomed "ranges". Without one, the browser keeps it."""
    reach: list[list[float]] | None = None
    """The ranges within which its curves have been worked out."""
    numbering: list[Indices] | None = None
    """Under a filter: the points that are drawn, and the row of the table that each is."""
    type: str = "chart"


def axis_range(ends: Sequence[float] | Array, log: bool) -> list[float]:
    """As plotly has it: in powers of ten on a log axis."""
    return [float(end) for end in (np.log10(ends) if log else ends)]


def axis(title: str, ends: Sequence[float] | Array, log: bool = False, **more: Any) -> Spec:
    return {
        "title": {"text": title},
        "range": axis_range(ends, log),
        "type": "log" if log else "linear",
        **more,
    }


def flat(x: Spec, y: Spec) -> Spec:
    return {"xaxis": x, "yaxis": y}


def solid(x: Spec, y: Spec, z: Spec) -> Spec:
    return {"scene": {"xaxis": x, "yaxis": y, "zaxis": z}}


def padded(values: Array, share: float = 0.08) -> tuple[float, float]:
    """A range that holds the finite values with room to spare."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return 0.0, 10.0
    low, high = float(finite.min()), float(finite.max())
    room = share * (high - low) if high - low > 1e-13 * abs(high) else abs(high) / 2 or 1.0
    return low - room, high + room


def log_range(values: Array, decades: float = 16) -> tuple[float, float]:
    """A range for a log axis that holds the positive values, down to so many decades below the highest."""
    positive = values[np.isfinite(values) & (values > 1e-280)]
    if not positive.size:
        return 0.1, 10.0
    high = float(positive.max())
    low = max(float(positive.min()), high / 10**decades)
    room = max((high / low) ** 0.06, 1.1)
    return low / room, high * room


def line(x: Any, y: Any, colour: str, dash: str = "solid", width: float = 2, **more: Any) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"color": colour, "dash": dash, "width": width},
        **more,
    }


def dots(x: Any, y: Any, colour: str, symbol: str = "circle", size: float = 6) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": {"color": colour, "symbol": symbol, "size": size},
    }
