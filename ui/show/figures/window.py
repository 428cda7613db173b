"""What the fit chart shows of one input and y, and the curves that are traced for that."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.numerics.arrays import Array
from core.numerics.tracing import PIXELS, Curves, Scale, trace
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of, in_a_plane
from ui.show.figures.chart import Spec, axis, axis_range, flat, log_range, padded
from ui.show.figures.fit_parts import dated
from ui.text.writing import counted

Ends = tuple[float, float]

_DECADES = 1.5
"""A log axis is offered for data that span this many, and across for any x that is always positive."""
_EMPTY = padded(np.empty(0))
_SKETCH_POINTS = 12


@dataclass(frozen=True)
class Window:
    across: Ends
    up: Ends
    logs: tuple[bool, bool]
    zoom: tuple[Ends, Ends] | None
    reach: tuple[Ends, Ends]
    """How far curves are traced: past what is shown, since the axes hold still while points are edited."""
    rough: bool = field(default=False, compare=False)
    """During a drag, curves are traced for a smaller picture."""

    @property
    def height(self) -> Scale:
        return Scale(*(self.zoom[1] if self.zoom else self.up), self.logs[1])

    def trace(self, curves: Curves, up: Scale | None = None, **more: int) -> tuple[Array, Array]:
        low, high = self.height.share(np.array(self.reach[1]))
        across = Scale(*self.reach[0], self.logs[0])
        beyond, pixels = max(-low, high - 1, 0.5), PIXELS // 4 if self.rough else PIXELS
        return trace(curves, across, up or self.height, beyond=beyond, pixels=pixels, **more)

    def layout(self, titles: tuple[str, str], dates: tuple[bool, bool]) -> Spec:
        return flat(*map(axis, titles, (self.across, self.up), self.logs, dates))

    def ranges(self, ends: tuple[Ends, Ends]) -> list[list[float]]:
        return [axis_range(each, log) for each, log in zip(ends, self.logs, strict=True)]


def _columns(experiment: Experiment) -> Array:
    table = experiment.scene.points.table[experiment.rows.shown]
    return table[:, [0, 1 if in_a_plane(experiment.scene) else -1]].T


def log_axes(experiment: Experiment) -> tuple[list[bool], list[bool]]:
    """Across and up: whether a log axis is on, and whether it is offered."""
    scene = experiment.scene
    key = experiment.rows, scene.loss.key, in_a_plane(scene), scene.view.log_across, scene.view.log_up
    on, offered = experiment.memo.get("log axes", key, lambda: _log_axes(experiment))
    return [*on], [*offered]


def _log_axes(experiment: Experiment) -> tuple[list[bool], list[bool]]:
    scene, on, offered = experiment.scene, [], []
    dates = dated(scene.points)
    allowed = not dates[0], not (dates[-1] or scene.loss.gives_probability)
    chosen = scene.view.log_across, scene.view.log_up
    for values, can, wanted in zip(_columns(experiment), allowed, chosen, strict=True):
        positive = values[values > 0]
        spans = 2 * len(positive) > len(values) and positive.max() / 10**_DECADES >= positive.min()
        on.append(bool(can and wanted and len(positive)))
        offered.append(bool(on[-1] or (can and spans)))
    offered[0] |= allowed[0] and bool(len(across := _columns(experiment)[0]) and across.min() > 0)
    offered[1] |= experiment.rows.log_y
    return on, offered


def unplaced(experiment: Experiment, window: Window) -> str:
    """A sentence on the points that a log axis has no place for, if there are any."""
    points, found = experiment.scene.points, []
    for column, log in zip((0, -1), window.logs, strict=True):
        if log and (count := int((points.table[~points.blank, column] <= 0).sum())):
            fitted = "" if column and experiment.rows.log_y else ", though still fitted"
            which = f"{counted(count, 'point')} with {points.names[column]} ≤ 0"
            found.append(f"Not drawn on the log axis{fitted}: {which}.")
    return " ".join(found)


def _with_bars(values: Array, bars: Array, log: bool) -> Array:
    return np.concatenate([values, values + bars, np.maximum(values - bars, values / 3 if log else -np.inf)])


def window_for(experiment: Experiment, also: Array, editable: bool) -> Window:
    """It holds the points with their error bars, and the places `also`, of shape (2, places)."""

    def framed() -> Window:
        points, (x, y) = experiment.scene.points, _columns(experiment)
        on = log_axes(experiment)[0]
        if classes_of(experiment.scene):
            y = y if points.inputs == 2 else np.array([0.0, 1.0])
        elif (sigma := points.bars(experiment.rows.shown)) is not None:
            y = _with_bars(y, sigma, on[1])
        if points.x_sigma is not None:
            x = _with_bars(x, points.x_sigma[experiment.rows.shown], on[0])
        across = _ends(np.append(x, also[0]), on[0], 0.1 if editable else 0.05)
        up = _ends(np.append(y, also[1]), on[1], 0.15 if editable else 0.08)
        zoom = _zoom(experiment.scene.view.zoom, on)
        room = 0.5 if editable else 0.15
        if experiment.scene.kind == "network" and points.inputs == 2:  # Its grid is dear, and must be fine.
            room = 0.04
        reach = [Scale(*ends, log).widened(room) for ends, log in zip(zoom or (across, up), on, strict=True)]
        if editable and not (zoom or any(on)) and _sketched(_columns(experiment)):
            reach = [(min(low, _EMPTY[0]), max(high, _EMPTY[1])) for low, high in reach]
        return Window(across, up, (on[0], on[1]), zoom, (reach[0], reach[1]))

    scene = experiment.scene
    view = scene.view.zoom, scene.view.log_across, scene.view.log_up
    key = experiment.rows, scene.kind, scene.loss.key, in_a_plane(scene), view, also.tobytes(), editable
    window = experiment.memo.latest("window", key, framed, stale=experiment.dragging)
    return replace(window, rough=experiment.dragging)


def _sketched(columns: Array) -> bool:
    """Whether these could be the first clicks on an empty chart, whose axes the browser then keeps."""
    if not 0 < columns.shape[1] <= _SKETCH_POINTS:
        return False
    inside = _EMPTY[0] <= columns.min() and columns.max() <= _EMPTY[1]
    return bool(inside and (columns.shape[1] == 1 or np.ptp(columns[0]) > 0.2))


def _ends(values: Array, log: bool, share: float) -> Ends:
    return log_range(values[values < 1e100], 200) if log else padded(values, share)


def _zoom(ends: tuple[float, ...] | None, logs: list[bool]) -> tuple[Ends, Ends] | None:
    """None also for ranges that cannot be drawn, as a link may hold."""
    if ends is None:
        return None
    pairs = (ends[0], ends[1]), (ends[2], ends[3])
    for (low, high), log in zip(pairs, logs, strict=True):
        if high - low <= max(1e-13 * abs(high), 1e-200) or (log and low < 1e-200):
            return None
    return pairs
