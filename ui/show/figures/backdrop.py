"""What lies under the runners on the surface: contours, relief, downhill arrows and basins."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from core import Problem, surface
from core.budget import Budget
from core.geometry.basins import basin_colours
from core.lazy import lazy
from core.numerics.arrays import Array, length
from core.surface import Plane
from core.sweeps import basins
from ui.experiment.budgets import budget_for
from ui.experiment.experiment import Experiment
from ui.show.figures.chart import Spec, padded
from ui.show.figures.layers import Layer, Shape
from ui.show.figures.moving import Field
from ui.show.figures.traces import line
from ui.show.sentences import goal_word
from ui.text.writing import counted

_BASIN_COLOURS = 8
_MOST_CREASES = 40


@dataclass(frozen=True, eq=False)
class Backdrop:
    """The loss over a window onto a plane."""

    experiment: Experiment
    plane: Plane
    window: Array
    most_side: int = 601
    """Of its grid."""

    @property
    def problem(self) -> Problem:
        return self.experiment.problem

    @property
    def _key(self) -> object:
        cut = self.plane.origin.tobytes(), self.plane.axes.tobytes(), self.window.tobytes()
        return self.problem, cut, self._allowed

    @lazy
    def _allowed(self) -> float:
        return budget_for(self.experiment, "surface").total

    @property
    def _budget(self) -> Budget:
        return self.experiment.drag_budget.share(0.25) if self.experiment.dragging else Budget(self._allowed)

    def _heights(self, finest: int) -> tuple[Array, Array]:
        """On a grid as fine as the work allows."""
        points = self._budget.count(surface.point_work(self.problem.sketch))
        least = 11 if self.experiment.dragging else 15
        side = int(np.clip(points ** (1 / len(self.window)), least, min(finest, self.most_side)))
        return self.experiment.memo.drafted(
            "heights",
            (self._key, finest),
            lambda: surface.heights(self.problem, self.plane, self.window, side),
            self.experiment.dragging,
        )

    def rings(self) -> list[Layer]:
        """The filled contours of a convex loss that has a minimum, and any creases."""
        problem, plane, window = self.problem, self.plane, self.window

        def found() -> list[Layer]:
            rings = surface.contour_rings(problem, plane, window, budget=self._budget)[1]
            rings = compact(rings) if self.experiment.dragging else rings
            layers: list[Layer] = [
                Shape(ring[:, 0], ring[:, 1], fill="ring", stroke="contour") for ring in rings
            ]
            if shows_creases(problem):
                layers += [
                    Shape(ends[:, 0], ends[:, 1], stroke="line")
                    for ends in surface.creases(problem, plane, window)
                ]
            return layers

        return self.experiment.memo.drafted("rings", self._key, found, self.experiment.dragging)

    def contours(self, shaded: bool) -> list[Spec]:
        places, losses = self._heights(71)
        if np.isnan(losses).all():
            return []
        return [
            {
                "type": "contour",
                "x": places[0, :, 0],
                "y": places[:, 0, 1],
                "z": surface.even_levels(losses).astype(np.float32),
                "contours": {
                    "start": 0.04,
                    "end": 0.97,
                    "size": 0.08,
                    "coloring": "fill" if shaded else "none",
                },
                "autocontour": False,
                "hoverinfo": "skip",
                "showscale": False,
                "colorscale": [[0, "$valley"], [1, "$paper"]],
                "line": {"color": "$contour", "width": 0.8},
            }
        ]

    def relief(self, start: Array) -> tuple[list[Spec], tuple[float, float]]:
        """The loss as a height, and a range for it that is not swamped by the far corners."""
        problem, is_curve = self.problem, len(self.window) == 1
        places, losses = self._heights(601 if is_curve else 51)
        if np.isnan(losses).all():
            return [], (0, 1)
        lowest = np.nanmin(losses) if problem.minimum is None else min(np.nanmin(losses), problem.floor)
        first = problem.loss(start)
        usual = np.nanquantile(losses, 0.5 if problem.geometry.convex else 0.75 if is_curve else 0.9)
        if is_curve:  # Steep walls must not flatten the dips between them.
            humps = losses[1:-1][(losses[1:-1] > losses[:-2]) & (losses[1:-1] > losses[2:])]
            usual = min(usual, lowest + 3 * (humps.max() - lowest)) if humps.size else usual
        top = np.fmax(first + 0.3 * (first - lowest), usual)
        heights, ends = problem.sign * losses, padded(problem.sign * np.array([lowest, top]), 0.06)
        if is_curve:
            return [line(places[:, 0], heights, "$valley", width=3)], ends
        levels = {"start": ends[0], "end": ends[1], "size": (ends[1] - ends[0]) / 12}
        rings = {"show": True, "color": "$contour", "highlight": False} | levels
        return [
            {
                "type": "surface",
                "x": places[0, :, 0],
                "y": places[:, 0, 1],
                "z": heights,
                "hoverinfo": "x+y+z",
                "cmin": ends[0],
                "cmax": ends[1],
                "colorscale": [[0, "$valley"], [1, "$upland"]],
                "reversescale": problem.sign < 0,
                "showscale": False,
                "contours": {"z": rings, "x": {"highlight": False}, "y": {"highlight": False}},
                "lighting": {"ambient": 0.9, "diffuse": 0.25, "specular": 0},
            }
        ], ends

    def arrows(self) -> Field:
        def found() -> Field:
            places, downhill = surface.downhill_field(self.problem, self.plane, self.window)
            across = length(downhill / np.ptp(self.window, axis=1))
            steepness = length(downhill)
            strength = (
                np.sqrt(np.minimum(steepness / np.quantile(steepness, 0.9), 1)) if len(places) else steepness
            )
            return Field(list(places.T), list((places + 0.01 * downhill / across[:, None]).T), strength)

        return self.experiment.memo.get("arrows", self._key, found)

    def basin_map(self, heights: list[float]) -> tuple[Spec, str]:
        """With its caption. During a drag it stays as it was. `heights` are the chart's, if it is a curve."""
        experiment = self.experiment
        plan, allowed = experiment.run.plan, budget_for(experiment, "sweep").total
        key = self.problem, plan.optimizer, plan.batch_size, plan.schedule, plan.steps, plan.seed, allowed
        places, colours, caption = experiment.memo.latest("basins", key, self._basins, experiment.dragging)
        if colours.ndim == 1:
            grid = {"x": places[:, 0], "y": heights, "z": colours[None]}
        else:
            grid = {"x": places[0, :, 0], "y": places[:, 0, 1], "z": colours}
        scale = [
            [(at + end) / _BASIN_COLOURS, f"$basin{at}"] for at in range(_BASIN_COLOURS) for end in (0, 1)
        ]
        ends = {"zmin": -0.5, "zmax": _BASIN_COLOURS - 0.5}
        return {
            "type": "heatmap",
            "hoverinfo": "skip",
            **grid,
            **ends,
            "colorscale": scale,
            "showscale": False,
        }, caption

    def _basins(self) -> tuple[Array, Array, str]:
        problem, goal = self.problem, goal_word(self.problem)
        progress, budget = self.experiment.report("Mapping the basins"), budget_for(self.experiment, "sweep")
        starts, rows = basins(self.experiment.run.plan, problem, progress, budget)
        minima = problem.geometry.minima
        colours = basin_colours(
            rows, np.broadcast_to(problem.geometry.is_best(minima), len(minima)), _BASIN_COLOURS
        )
        count = len(np.unique(rows[rows >= 0]))
        caption = f"Each colour leads this runner to one {goal}."
        if count > len(np.unique(colours[colours >= 0])):
            caption = (
                f"Each patch leads this runner to one {goal}; {counted(count, 'basin')} share the colours."
            )
        if (rows < 0).any():
            caption += " From blank starts it is thrown out, or does not settle."
        return self.plane.project(starts), np.where(colours < 0, np.nan, colours).astype(np.float32), caption


def compact(places: Array) -> Array:
    """In half the bytes, unless they lie so close together, or so far out, that this would show."""
    size, spread = (
        np.abs(places).max(initial=0),
        np.ptp(places.reshape(-1, *places.shape[1:][-1:]), axis=0).min(),
    )
    return cast(Array, places.astype(np.float32)) if 1e-30 < size < min(1e3 * spread, 1e30) else places


def shows_creases(problem: Problem) -> bool:
    """Where there are few enough to tell apart."""
    return problem.rows <= _MOST_CREASES and len(problem.objective.creases()[1]) > 0
