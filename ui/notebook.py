"""The page's charts of a fit, or of some runs, as one `plotly.graph_objects.Figure`."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core import Fit, InputError, Problem, Run
from core.models.layers import ACTIVATIONS, Layers
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.experiment.rows import Split
from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.scene import Runner, Scene
from ui.scene.sheet import Column, Sheet
from ui.scene.view import MAX_RUNNERS, View
from ui.show.figures.chart import Chart
from ui.show.figures.fit import fit_chart
from ui.show.figures.progress import loss_chart
from ui.show.figures.surface import surface_chart
from ui.show.figures.traces import Spec, plain
from ui.show.sentences import runner_names
from ui.show.web_files import WEB

_MOST_FRAMES = 60
_MOST_PLACES = 600
"""Of a path, in one frame."""
_FRAME_MS = 120
_GAP = 0.08
"""Between charts, as a share of the figure's width."""


def plot(shown: Fit | Run | Sequence[Run]) -> go.Figure:
    """A fit with its points and bands; or runs on one problem, with a play button and a slider."""
    if isinstance(shown, Fit):
        return _figure([fit_chart(_Given(_Solved(shown), []))], [])
    runs = list(shown) if isinstance(shown, Sequence) else [shown]
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise InputError("plot takes a fit, such as problem.solve(), a run, or a list of runs.")
    if len(runs) > MAX_RUNNERS:
        raise InputError(f"There are {len(runs)} runs, and one figure holds at most {MAX_RUNNERS}.")
    problem = runs[0].plan.problem
    if any(run.plan.problem is not problem for run in runs):
        raise InputError("Runs in one figure must descend the same problem.")
    experiment = _Given(problem, runs)
    charts = [surface_chart(experiment), loss_chart(experiment)]
    return _figure([fit_chart(experiment), *charts] if problem.model else charts, runs)


class _Solved(Problem):
    """As much of a fit's problem as its chart asks for."""

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit.data, fit.model, fit.loss)
        self._fit = fit

    @property
    def minimum(self) -> Array:
        return self._fit.working

    def solve(self) -> Fit:
        return self._fit


class _Given(Experiment):
    """An experiment whose problem and runs are the caller's. Its scene has only their points."""

    def __init__(self, problem: Problem, runs: list[Run]) -> None:
        view = View(mode="descent" if runs else "fit", bands=not runs)
        runners = (Runner(),) * max(len(runs), 1)
        if problem.model is None:
            scene = Scene(kind="landscape", runners=runners, view=view)
        else:
            grouping = "offset" if problem.data.group_labels else "pooled"
            scene = Scene(
                _points(problem), loss=problem.row_loss, runners=runners, view=view, grouping=grouping
            )
        super().__init__(scene)
        vars(self).update(problem=problem, whole_runs=runs, start=runs and tuple(runs[0].path[0]))

    def beside(self, slot: Hashable, scene: Scene, only: Split | None = None, share: float = 1) -> Experiment:
        raise InputError("Only the caller's own problem is drawn.")


def _points(problem: Problem) -> Points:
    data, inputs = problem.data, len(problem.data.input_names)
    across, up = (title if isinstance(title, str) else "" for title in data.titles)
    names = [across] if across and data.input_names == ("x",) else data.input_names
    columns = [Column(name, data.x[:, at]) for at, name in enumerate(names)]
    columns.append(Column("ln " * data.logged + (up or "y"), data.y, labels=_texts(data.classes)))
    bars = data.sigma if data.rule is None or data.rule.form.factor else None
    optional = {"sigma": bars, "x_sigma": data.x_sigma, "group": data.x[:, -1] if data.group_labels else None}
    roles: dict[str, Any] = {}
    for role, values in optional.items():
        if values is not None:
            roles[role] = len(columns)
            columns.append(Column(role, values, labels=_texts(data.group_labels) if role == "group" else ()))
    return Points(Sheet(tuple(columns)), Pick(tuple(range(inputs)), inputs, **roles))


def _texts(labels: Sequence[object]) -> tuple[str, ...]:
    return tuple(f"{label:g}" if isinstance(label, float) else str(label) for label in labels)


def _path(meta: Spec, steps: Any) -> Spec:
    places = [steps if series is None else series[steps] for series in meta["coordinates"]]
    return dict(zip("xyz", places, strict=False))


def _trail(meta: Spec, step: int, run: Run) -> Spec:
    """A long path keeps its beginning, and pairs of steps from the rest, so that a zigzag keeps its width."""
    later = np.linspace(0, max(step - 1, 0), _MOST_PLACES // 4).astype(int)
    kept = np.unique(np.r_[np.arange(_MOST_PLACES // 2), later, later + 1])
    return _path(meta, kept[kept <= step])


def _outputs(meta: Spec, step: int, run: Run) -> Any:
    return meta["predictor"].values_for(run.path[step])


def _mesh(meta: Spec, step: int, run: Run) -> Spec:
    def lines(values: Array) -> Array:
        grid = values.reshape(meta["side"], -1)
        return np.pad(np.vstack([grid, grid.T]), ((0, 0), (0, 1)), constant_values=np.nan).ravel()

    places = meta["x"], meta["y"], _outputs(meta, step, run)
    return dict(zip("xyz", map(lines, places), strict=True))


def _units(meta: Spec, step: int, run: Run) -> Spec:
    """A network's last layer, in the lowest fifth of the chart. Each ReLU has the whole of that height."""
    model, x, (low, high) = run.plan.problem.model, meta["x"], meta["range"]
    assert isinstance(model, Layers)
    values = model.last_units(run.path[step], x[:, None])
    floor, ceiling = model.activate(np.array([-1e3, 1e3]))
    if not ACTIVATIONS[model.activation].bounded:
        ceiling = np.maximum(values.max(axis=1, keepdims=True), 1e-300)
    y = low + (high - low) * (0.01 + 0.19 * (values - floor) / (ceiling - floor))
    return {"x": np.tile(np.r_[x, np.nan], len(y)), "y": np.c_[y, np.full(len(y), np.nan)].ravel()}


_MOTIONS: dict[str, Callable[[Spec, int, Run], Spec]] = {
    "trail": _trail,
    "head": lambda meta, step, _: _path(meta, np.array([step])),
    "curve": lambda meta, *at: {"x": meta["x"], "y": _outputs(meta, *at)},
    "versus": lambda meta, *at: {"x": meta["x"], "y": _outputs(meta, *at)},
    "grid": lambda meta, *at: {"z": _outputs(meta, *at).reshape(len(meta["y"]), -1)},
    "mesh": _mesh,
    "units": _units,
}
"""As in web/charts. Traces with any other motion are measured in pixels, and are left out."""


def _figure(charts: list[Chart], runs: list[Run]) -> go.Figure:
    data: list[Spec] = []
    layout = {key: part for key, part in charts[0].styled_layout().items() if key in ("font", "hoverlabel")}
    layout |= {"template": "none", "height": 480, "paper_bgcolor": "$paper", "plot_bgcolor": "$paper"}
    layout |= {"legend": {"orientation": "h", "y": 1.1, "yanchor": "bottom"}, "annotations": []}
    layout["margin"] = {"l": 60, "r": 20, "t": 40, "b": 50}
    width = (1 - _GAP * (len(charts) - 1)) / len(charts)
    for at, chart in enumerate(charts):
        own, left, number = chart.styled_layout(), at * (width + _GAP), str(at + 1) if at else ""
        domain = [left, min(left + width, 1)]
        if "scene" in own:  # Only the first chart can be in 3D.
            layout["scene"], home = own["scene"] | {"domain": {"x": domain}}, {}
        else:
            home = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
            locked = {"scaleanchor": home["xaxis"]} if "scaleanchor" in own["yaxis"] else {}
            layout[f"xaxis{number}"] = own["xaxis"] | {"domain": domain, "anchor": home["yaxis"]}
            layout[f"yaxis{number}"] = (
                own["yaxis"] | locked | _ticks(own["yaxis"]) | {"anchor": home["xaxis"]}
            )
        data += [trace | home for trace in _traces(chart, runs)]
        if runs:
            title = {"text": plain(chart.title), "font": {"size": 14, "color": "$ink", "weight": 700}}
            place = {
                "x": left,
                "y": 1,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "left",
                "yanchor": "bottom",
            }
            layout["annotations"].append(title | place | {"showarrow": False})
    if not runs:
        return go.Figure(_painted(data), _painted(layout))
    last = max(run.steps for run in runs)
    steps = np.unique(
        np.r_[0 : min(last, 20), np.geomspace(1, max(last, 1), _MOST_FRAMES - 20).round(), last]
    )
    frames = [_frame(data, runs, int(step)) for step in steps[steps <= last]]
    for at, moved in zip(frames[-1]["traces"], frames[-1]["data"], strict=True):
        data[at] |= moved
    redraw = any(trace["type"] != "scatter" for trace in data)
    return go.Figure(_painted(data), _painted(layout | _transport(frames, redraw)), frames)


def _ticks(axis: Spec) -> Spec:
    """Left to itself, plotly labels all nine digits of each decade."""
    return {"nticks": int(np.clip(3.3 * np.ptp(axis["range"]), 4, 6))} if axis["type"] == "log" else {}


def _traces(chart: Chart, runs: list[Run]) -> list[Spec]:
    """The legend names each runner, where the page has a scoreboard."""
    kept, names = [], runner_names(runs) if runs else []
    for trace in chart.data():
        meta = trace["meta"]
        if (motion := meta.get("motion")) == "guide":
            axis = chart.layout["xaxis"]
            trace |= {"x": axis["range"], "y": [meta["at"]] * 2}
        elif motion == "units":
            if meta["pointing"]:
                continue
            meta |= {"runner": 0, "range": chart.layout["yaxis"]["range"]}
        elif motion in _MOTIONS:
            named = chart.id == "loss" and motion == "trail"
            trace |= {"name": plain(names[meta["runner"]]), "legendgroup": f"runner{meta['runner']}"}
            trace |= {} if trace["type"] == "heatmap" else {"showlegend": named}
            if motion == "mesh":  # The page paints it over the 3D chart.
                trace |= {"type": "scatter3d", "line": {"color": trace["line"]["color"], "width": 3}}
        elif motion not in (None, "mark"):
            continue
        kept.append(trace if "name" in trace else trace | {"name": ""})
    return kept


@np.errstate(all="ignore")
def _frame(data: list[Spec], runs: list[Run], step: int) -> Spec:
    moved = {}
    for at, trace in enumerate(data):
        if motion := _MOTIONS.get(trace["meta"].get("motion")):
            run = runs[trace["meta"]["runner"]]
            moved[at] = {"type": trace["type"]} | motion(trace["meta"], min(step, run.steps), run)
    return {"name": str(step), "traces": list(moved), "data": list(moved.values())}


def _transport(frames: list[Spec], redraw: bool) -> Spec:
    """The figure opens on the whole run, and Play starts it over."""

    def going_to(names: list[str | None] | None, duration: int = 0) -> Spec:
        how = {
            "mode": "immediate",
            "frame": {"duration": duration, "redraw": redraw},
            "transition": {"duration": 0},
        }
        return {"method": "animate", "args": [names, how]}

    buttons = [{"label": "Play"} | going_to(None, _FRAME_MS), {"label": "Pause"} | going_to([None])]
    stops = [{"label": frame["name"]} | going_to([frame["name"]]) for frame in frames]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    menu = {"type": "buttons", "direction": "left", "showactive": False, "x": 0, "pad": {"t": 75}}
    slider = {
        "x": 0.2,
        "len": 0.8,
        "pad": {"t": 50},
        "active": len(stops) - 1,
        "currentvalue": {"prefix": "Step "},
    }
    return {
        "updatemenus": [below | menu | {"buttons": buttons}],
        "sliders": [below | slider | {"steps": stops}],
    }


@cache
def _colours() -> dict[str, str]:
    """The light theme's, which come first in the style sheet."""
    return dict(
        re.findall(r"--fs-([\w-]+): ([^;]+);", (WEB / "styles" / "theme.css").read_text("utf-8"))[::-1]
    )


def _painted(part: Any) -> Any:
    """With its "$name/opacity" colours looked up, and without what only the page reads."""
    if isinstance(part, dict):
        return {key: _painted(value) for key, value in part.items() if key != "meta"}
    if isinstance(part, list):
        return list(map(_painted, part))
    if not (isinstance(part, str) and part.startswith("$")):
        return part
    name, _, opacity = part[1:].partition("/")
    colour = _colours()[name]
    if not (opacity and colour.startswith("#")):
        return colour
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)
