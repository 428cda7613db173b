"""A chart: one plotly figure, and what stands around it on the page.

The figure is plain dictionaries, since building plotly's objects would cost more than the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.numerics.arrays import Array, Indices
from ui.show.figures.layers import Layer
from ui.show.figures.traces import Spec as Spec
from ui.show.figures.traces import marker, plain, scatter

_LEGEND_GROUPS = {"exact": "line muted dash", "guide": "line muted dot", "part": "line part solid"}
_TITLE_FONT = {"size": 13, "color": "$ink"}
_FLAT_AXIS = {
    "gridcolor": "$grid",
    "linecolor": "$line",
    "showline": True,
    "zeroline": False,
    "automargin": True,
    "exponentformat": "e",
    "separatethousands": True,
}
_BY_TYPE: dict[str, Spec] = {
    "linear": {"minexponent": 6, "hoverformat": ".7~g"},
    "log": {"tickformat": ",~g", "hoverformat": ".7~g"},
    "date": {},
}
_SOLID_AXIS = {
    "gridcolor": "$line",
    "showbackground": True,
    "backgroundcolor": "$card",
    "zeroline": False,
    "showspikes": False,
    "exponentformat": "e",
}
_LOOK = {
    "font": {"size": 12, "color": "$muted"},
    "paper_bgcolor": "$paper/0",
    "plot_bgcolor": "$paper/0",
    "hovermode": "closest",
    "hoverdistance": 12,
    "hoverlabel": {"bgcolor": "$ink", "bordercolor": "$ink", "font": {"color": "$paper", "size": 12}},
    "legend": {"orientation": "h", "traceorder": "normal", "tracegroupgap": 0, "itemdoubleclick": False}
    | {"xref": "container", "x": 0, "yref": "container", "y": 1, "yanchor": "top"},
    "modebar": {"orientation": "v", "bgcolor": "$paper/0", "color": "$muted/0.7", "activecolor": "$accent"},
}
_CAMERA = {"eye": {"x": 0.95, "y": -1.95, "z": 0.85}, "center": {"x": 0, "y": 0, "z": -0.24}}


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    traces: list[Spec]
    """They lie under those of the layers."""
    layout: Spec
    layers: list[Layer] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)
    """The `legendgroup` of some traces, and what they stand for."""
    caption: str = ""
    controls: list[Spec] = field(default_factory=list)
    gesture: Spec | None = None
    hint: str = ""
    """How to use the chart. It gives way to a caption, and is not shown to a class."""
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
    groups: Sequence[str] = ()
    """The names of its points' groups."""
    small: bool = False
    """One of several small multiples, which have no room for the titles of their axes."""
    type: str = "chart"

    def described(self) -> Spec:
        """For the browser."""
        titles = [each["title"]["text"] for each in self.layout.get("scene", self.layout).values()]
        shows = f" It shows: {', '.join(name for _, name in self.legend)}." if self.legend else ""
        own = (
            "type",
            "id",
            "title",
            "caption",
            "hint",
            "controls",
            "switches",
            "open",
            "gesture",
            "zoom",
            "reach",
        )
        return {name: getattr(self, name) for name in own} | {
            "traces": self.data(),
            "layout": self.styled_layout(),
            "summary": f"{self.title}: {' against '.join(reversed(titles))}.{shows}",
        }

    def data(self) -> list[Spec]:
        """Every trace of its figure, from the back to the front."""
        traces = [trace | {"meta": trace.get("meta", {})} for trace in self.traces]
        for layer in self.layers:
            traces += [
                each | {"meta": each.get("meta", {}) | {"type": layer.type}} for each in layer.traces()
            ]
        by_group: dict[str | None, list[Spec]] = {}
        for trace in traces:
            trace["showlegend"] = False
            if "rows" in trace["meta"]:
                trace |= self._hover(trace)
            if "line" in trace and trace["type"] == "scatter":  # plotly cannot move a simplified line.
                trace["line"] = trace["line"] | {"simplify": False}
            by_group.setdefault(trace.get("legendgroup"), []).append(trace)
        for rank, (kind, name) in enumerate(self.legend):
            own = by_group.get(_LEGEND_GROUPS.get(kind, kind), [])
            marked = [trace for trace in own if "marker" in trace and kind != "runner"]
            for trace in sorted(marked, key=lambda each: -each["marker"]["size"])[:1] or own[:1]:
                trace |= {"name": plain(name), "showlegend": True, "legendrank": rank}
        if any("rows" in trace["meta"] for trace in traces):
            ring = marker("$paper/0", "circle", 18, "$accent", 2.5)
            traces.append(scatter("markers", marker=ring, showlegend=False, meta={"motion": "highlight"}))
        return traces

    def _hover(self, trace: Spec) -> Spec:
        """A point is named by its row in the table."""
        rows, group = trace["meta"]["rows"], trace["meta"].get("group", 0)
        if self.numbering:
            order = np.argsort(self.numbering[0])
            rows = self.numbering[1][order[np.searchsorted(self.numbering[0], rows, sorter=order)]]
        words = ["left out"] if trace["legendgroup"] == "out" else self.groups[group : group + 1]
        axes = self.layout.get("scene", self.layout)
        lines = [" · ".join(["Row %{customdata}", *map(plain, words)])]
        for name in axes:
            bar = f" ± %{{error_{name[0]}.array:.3~g}}" if f"error_{name[0]}" in trace else ""
            lines.append(f"{plain(axes[name]['title']['text'])}: %{{{name[0]}}}{bar}")
        template = f"{'<br>'.join(lines)}<extra></extra>"
        return {"customdata": (rows + 1).astype(np.int32), "hovertemplate": template, "hoverinfo": "all"}

    def styled_layout(self) -> Spec:
        top = 0 if self.legend else 8  # A legend makes room for itself.
        look = _LOOK | {"showlegend": bool(self.legend)}
        if "scene" not in self.layout:
            axes = {name: _styled(each, _FLAT_AXIS) for name, each in self.layout.items()}
            if self.small:
                bare = {name: each | {"title": {"text": ""}} for name, each in axes.items()}
                return look | bare | {"showlegend": False, "margin": {"l": 34, "r": 8, "t": 2, "b": 20}}
            return look | axes | {"margin": {"l": 52, "r": 22, "t": top, "b": 42}}
        small = _SOLID_AXIS | {"nticks": 5, "tickfont": {"size": 10.5}}
        axes = {name: _styled(each, small) for name, each in self.layout["scene"].items()}
        box = {
            "aspectmode": "manual",
            "aspectratio": {"x": 1.27, "y": 1.27, "z": 0.85},
            "dragmode": "turntable",
        }
        return look | {
            "scene": axes | box | {"camera": _CAMERA},
            "margin": {"l": 0, "r": 0, "t": top, "b": 0},
        }


def _styled(given: Spec, look: Spec) -> Spec:
    title: Spec = {"text": plain(given["title"]["text"]), "font": _TITLE_FONT}
    styled = look | _BY_TYPE[given["type"]] | given | {"title": title}
    if look is _FLAT_AXIS:
        title["standoff"] = 4
    return styled | {"ticktext": list(map(plain, given["ticktext"]))} if "ticktext" in given else styled


def axis_range(ends: Sequence[float] | Array, log: bool) -> list[float]:
    """As plotly has it: in powers of ten on a log axis."""
    return [float(end) for end in (np.log10(ends) if log else ends)]


def axis(title: str, ends: Sequence[float] | Array, log: bool = False, date: bool = False) -> Spec:
    """Places along a `date` axis count days since 1970-01-01."""
    return {
        "title": {"text": title},
        "range": axis_range(ends, log),
        "type": "log" if log else "date" if date else "linear",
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
