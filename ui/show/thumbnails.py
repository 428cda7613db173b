"""Small pictures of curves and of scenes, as SVG paths in a box of WIDTH by HEIGHT."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from core import InputError
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.scene.scene import Scene
from ui.show.controls import Picture
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.figures.surface import surface_chart

WIDTH, HEIGHT, _MARGIN = 96, 48, 4
_MOST_DOTS, _MOST_STEPS = 120, 80
_LEVELS = np.linspace(0.1, 0.9, 7)

Stroke = tuple[str, Array, Array]
"""A look, and x and y, in which NaN breaks a line."""


def _pixels(values: Array, ends: Array, length: int) -> Array:
    low, high = ends.min(), ends.max()
    shares = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
    return np.asarray(np.clip(_MARGIN + shares * (length - 2 * _MARGIN), -length, 2 * length))


@np.errstate(all="ignore")
def _places(x: Array, y: Array, frame: tuple[Array, Array]) -> list[str]:
    across, up = _pixels(x, frame[0], WIDTH), HEIGHT - _pixels(y, frame[1], HEIGHT)
    return [f"{a:.1f} {b:.1f}" for a, b in zip(across, up, strict=True) if np.isfinite(a + b)]


def line(x: Array, y: Array, frame: tuple[Array, Array]) -> str:
    """`frame` holds the x and the y that must be in sight."""
    places = _places(x, y, frame)
    return f"M{'L'.join(places)}" if places else ""


def dots(x: Array, y: Array) -> str:
    """Strokes of no length, which round caps make into dots."""
    return "".join(f"M{place}h0" for place in _places(x, y, (x, y)))


def shape(heights: Array) -> str:
    steps = np.linspace(0, 1, len(heights))
    return line(steps, heights, (steps, heights))


@cache
def picture_of(scene: Scene, part: str = "fit") -> Picture:
    """Its "fit" or "surface" chart in small, with each run at its end. A landscape has only the second."""
    scene = scene.viewed(panel="none", relief=False, basins=False, arrows=False, equal=False, versus=True)
    experiment = Experiment(scene)
    try:
        chart = fit_chart(experiment) if part == "fit" and scene.uses_points else surface_chart(experiment)
    except InputError:
        return []
    if "xaxis" not in chart.layout:
        return []
    strokes = [stroke for trace in chart.data() for stroke in _strokes(trace, experiment)]
    paths = [(look, _path(chart, x, y, dotted=look.startswith("dots"))) for look, x, y in strokes]
    return [each for each in paths if each[1]]


def _strokes(trace: Spec, experiment: Experiment) -> Iterator[Stroke]:
    meta = trace["meta"]
    motion, group = meta.get("motion"), str(trace.get("legendgroup"))
    colour = group if group.startswith("group") else ""
    if group == "hollow" and experiment.problem.classes:  # A test point keeps the colour of its class.
        colour = f"group{meta['group']}"
    if motion == "trail":
        x, y = (series[:_MOST_STEPS] for series in meta["coordinates"])
        yield f"runner{meta['runner']}", x, y
    elif motion in ("curve", "versus"):
        outputs = meta["predictor"].values_for(experiment.runs[meta["runner"]].path[-1])
        yield ("curve" if motion == "curve" else "dots"), meta["x"], outputs
    elif motion == "grid":
        odds = meta["predictor"].values_for(experiment.run.path[-1]).reshape(len(meta["y"]), -1)
        yield "curve", *_level_line(meta["x"], meta["y"], odds, 0)
    elif trace["type"] == "contour" and trace["contours"]["start"] == trace["contours"]["end"]:
        yield "curve", *_level_line(trace["x"], trace["y"], trace["z"], trace["contours"]["start"])
    elif trace["type"] == "contour":
        x, y, z = trace["x"][::2], trace["y"][::2], trace["z"][::2, ::2]
        yield from (("contour", *_level_line(x, y, z, level)) for level in _LEVELS)
    elif "rows" in meta:
        each = slice(None, None, len(trace["x"]) // _MOST_DOTS + 1)
        yield f"dots {colour}".strip(), trace["x"][each], trace["y"][each]
    elif trace.get("mode") == "lines" and not motion and meta.get("type") != "band":
        lesser = trace["line"]["width"] < 2
        look = "ring" if "fill" in trace else "faint" if lesser else colour or "curve"
        yield look, trace["x"], trace["y"]


@np.errstate(all="ignore")
def _level_line(x: Array, y: Array, z: Array, level: float) -> tuple[Array, Array]:
    """By marching squares: in each cell, a segment between the two edges that the level crosses."""
    nodes = np.stack([*np.meshgrid(x, y), np.asarray(z) - level], axis=-1)
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
    start, end = corners, np.roll(corners, -1, axis=2)
    crossed = (start[..., 2] < 0) != (end[..., 2] < 0)
    places = start + (end - start) * start[..., 2:] / (start[..., 2:] - end[..., 2:])
    segments = places[crossed & (crossed.sum(axis=2, keepdims=True) == 2)].reshape(-1, 2, 3)
    broken = np.pad(segments, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 3)
    return broken[:, 0], broken[:, 1]


@np.errstate(all="ignore")
def _path(chart: Chart, x: Array, y: Array, dotted: bool) -> str:
    across = WIDTH * _shares(x, chart.layout["xaxis"])
    up = HEIGHT * (1 - _shares(y, chart.layout["yaxis"]))
    pieces, last = [], None
    for place in np.clip(np.column_stack([across, up]), -999, 999).tolist():
        if np.isnan(place[0] + place[1]):
            last = None
        elif dotted:
            pieces.append("M{:.1f} {:.1f}h0".format(*place))
        elif last is None or abs(place[0] - last[0]) + abs(place[1] - last[1]) > 0.4:
            pieces.append("{}{:.1f} {:.1f}".format("L" if last else "M", *place))
            last = place
    return "".join(pieces)


def _shares(values: Array, axis: Spec) -> Array:
    """How far along an axis. plotly gives the range of a logarithmic one in logarithms."""
    values, (low, high) = np.asarray(values, float), axis["range"]
    return np.asarray(((np.log10(values) if axis.get("type") == "log" else values) - low) / (high - low))
