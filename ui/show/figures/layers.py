"""What charts are made of. Each class gives the plotly traces of one kind of thing that stands still."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from core.numerics.arrays import Array, Flags
from ui.show.figures.traces import NOWHERE, SYMBOLS, Spec, line, marker, plain, scatter, stroke

Place = Sequence[float] | Array
"""Two coordinates, or three in a 3D chart."""

FEW_POINTS = 60
"""Up to this many are drawn solid and over the curves, to be picked up."""
_MARKS = {
    "minimum": marker("$ink", "star", 13),
    "local": marker("$paper", "star", 10, "$ink"),
    "start": marker("$ink/0", "circle", 15, "$ink", 2),
    "lowest": marker("$good", "triangle-up", 12),
    "prediction": marker("$paper", "diamond", 10, "$ink", 2),
}
_SOLID_SYMBOLS = {"star": "diamond", "x-thin": "x", "circle": "circle", "diamond": "diamond"}


@dataclass_transform(frozen_default=True, eq_default=False)
class Layer:
    """Each subclass is made a frozen dataclass. The browser knows it by its `type`: its lowercase name."""

    type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.type = cls.__name__.removesuffix("Layer").lower()
        dataclass(frozen=True, eq=False)(cls)

    def traces(self) -> list[Spec]:
        raise NotImplementedError


def _in_3d(look: Spec) -> Spec:
    """plotly has fewer symbols there, and draws them larger."""
    symbol, edge = _SOLID_SYMBOLS.get(look["symbol"], "square"), look["line"]["color"]
    if look["color"] in ("$paper", "$ink/0"):
        return {"color": edge, "symbol": f"{symbol}-open", "size": 0.45 * look["size"]}
    return {"color": look["color"], "symbol": symbol, "size": (0.2 if symbol == "x" else 0.4) * look["size"]}


def _of_group(group: int | None) -> Spec:
    """A group's entry in the legend hides its curve and band with its points."""
    return {} if group is None else {"legendgroup": f"group{group}"}


Dash = Literal["solid", "dash", "dot", "dashdot", "longdash"]


class Shape(Layer):
    """An outline, filled or not."""

    x: Array
    y: Array
    fill: str = ""
    stroke: str = ""

    def traces(self) -> list[Spec]:
        filled = {"fill": "toself", "fillcolor": f"${self.fill}"} if self.fill else {}
        edge = stroke(f"${self.stroke or self.fill}", width=0.8 if self.stroke else 0)
        return [scatter("lines", self.x, self.y, line=edge, **filled)]


class Line(Layer):
    """A curve. NaN breaks it."""

    x: Array
    y: Array
    colour: str = "accent"
    dash: Dash = "solid"
    width: float = 2
    alpha: float = 1
    answer: bool = False
    within: tuple[float, float] | None = None
    """The range of x to draw, if not all."""
    group: int | None = None
    logs: tuple[bool, bool] = False, False
    """Of the axes on which it is straight between its places."""

    @np.errstate(all="ignore")
    def traces(self) -> list[Spec]:
        x, y = self.x, self.y
        if self.within:
            inside, ends = (x > self.within[0]) & (x < self.within[1]), np.clip(self.within, x[0], x[-1])
            at, places = (np.log(ends), np.log(x)) if self.logs[0] else (ends, x)
            heights = np.interp(at, places, np.log(y) if self.logs[1] else y)
            first, last = np.exp(heights) if self.logs[1] else heights
            x, y = np.r_[ends[0], x[inside], ends[1]], np.r_[first, y[inside], last]
        more = {"opacity": self.alpha, "meta": {"answer": self.answer}} | _of_group(self.group)
        return [line(x, y, f"${self.colour}", self.dash, self.width) | more]


class Band(Layer):
    """The area between two curves. NaN breaks it."""

    x: Array
    low: Array
    high: Array
    colour: str = "band"
    alpha: float = 1
    answer: bool = False
    group: int | None = None

    def traces(self) -> list[Spec]:
        known = np.flatnonzero(~(np.isnan(self.low) | np.isnan(self.high)))
        pieces = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
        x = np.concatenate([np.r_[self.x[at], self.x[at[::-1]], np.nan] for at in pieces])
        y = np.concatenate([np.r_[self.high[at], self.low[at[::-1]], np.nan] for at in pieces])
        look = {"fill": "toself", "fillcolor": f"${self.colour}/{self.alpha}", "line": {"width": 0}}
        more = {"legendgroup": "band", "meta": {"answer": self.answer}} | _of_group(self.group)
        return [scatter("lines", x, np.clip(y, -1e100, 1e100)) | look | more]


class Mark(Layer):
    """A symbol at one place, such as the start or a minimum. Out of view, an arrowhead points to it."""

    shape: str
    at: Place
    label: str = ""

    def traces(self) -> list[Spec]:
        look, place = _MARKS[self.shape], [[float(value)] for value in self.at]
        meta = {"shape": self.shape, "at": [value for (value,) in place]}
        if len(place) == 3:
            return [scatter("markers", *place, marker=_in_3d(look), legendgroup=self.shape, meta=meta)]
        trace = scatter("markers", *place, marker=look, legendgroup=self.shape, hoverinfo="x+y")
        return [with_label(trace, self.label) | {"meta": meta | {"motion": "mark"}}]


def with_label(trace: Spec, label: str) -> Spec:
    """With words beside its first place."""
    if not label:
        return trace
    words = {
        "text": [plain(label)],
        "textposition": "top right",
        "textfont": {"color": "$ink", "weight": 600},
    }
    return trace | words | {"mode": f"{trace['mode']}+text"}


class Guide(Layer):
    """A labelled line right across the chart, at a given x or y."""

    direction: Literal["x", "y"]
    at: float
    label: str = ""
    strong: bool = False
    """Whether it has the colour of the runner in focus."""

    def traces(self) -> list[Spec]:
        trace = (
            line(NOWHERE, NOWHERE, "$focus") if self.strong else line(NOWHERE, NOWHERE, "$muted", "dot", 1.4)
        )
        meta = {"motion": "guide", "direction": self.direction, "at": self.at}
        return [with_label(trace, self.label) | {"hoverinfo": "skip", "meta": meta}]


class PointsLayer(Layer):
    """Rows of the table. Pointing at one lights it in every chart."""

    x: Array
    y: Array
    rows: NDArray[np.int32]
    test: NDArray[np.uint8] | None = None
    z: Array | None = None
    group: NDArray[np.uint8] | None = None
    out: NDArray[np.uint8] | None = None
    """Whether each is left out of the fit."""
    sigma: Array | None = None
    x_sigma: Array | None = None
    size: float = 10
    """The most pixels across. A crowd is drawn smaller."""

    def traces(self) -> list[Spec]:
        """One for each look, so that the legend can hide it. With no points there is one, to add them to."""
        group, test, out = (
            np.zeros(len(self.x), int) if each is None else each.astype(int)
            for each in (self.group, self.test, self.out)
        )
        looks = np.where(out, 2**20, test * 2**10 + group)
        return [
            self._trace(looks == look, look % 2**10, look >> 10 == 1, look == 2**20)
            for look in np.unique(looks).tolist() or [0]
        ]

    def _trace(self, own: Flags, group: int, test: bool, out: bool) -> Spec:
        few, colour = len(self.x) <= FEW_POINTS, "$ink" if self.group is None else f"$group{group % 7}"
        # By degrees, so that one more point does not shrink all the others.
        fitting = round(float(np.interp(len(self.x), [30, FEW_POINTS, 400, 600], [10, 7, 6, 4.5])) * 2) / 2
        size, symbol = min(self.size, fitting), SYMBOLS[group % 6]
        if out:
            look, kind = marker("$muted", "x-thin", max(0.9 * size, 8), "$muted", 1.8), "out"
        elif test:
            look, kind = marker("$paper", symbol, size, colour, 1.5), "hollow"
        else:
            look = marker(colour if few else f"{colour}/0.7", symbol, size, width=int(few))
            kind = "points" if self.group is None else f"group{group}"
        shared = {"legendgroup": kind, "meta": {"rows": self.rows[own], "group": group}}
        if self.z is not None:
            return scatter("markers", self.x[own], self.y[own], self.z[own], marker=_in_3d(look)) | shared
        trace = scatter("markers", self.x[own], self.y[own], marker=look) | shared
        shade = "$line" if out else f"{colour}/{0.8 if few else 0.35}"
        for key, bars in (("error_x", self.x_sigma), ("error_y", self.sigma)):
            if bars is not None:
                trace[key] = {"array": bars[own], "color": shade, "thickness": 1.2, "width": 4 * few}
        return trace
