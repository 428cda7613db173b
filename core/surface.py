"""Cuts through the loss that can be drawn: a plane, a window onto it, its heights and its contours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .numerics.arrays import Array, length
from .numerics.grids import grid_of
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Plane:
    """A flat cut (a line, with one weight) through `origin`, along the orthonormal rows of `axes`."""

    origin: Array
    axes: Array
    centre: Array
    """The coordinates of the origin."""

    def project(self, w: Array) -> Array:
        return (w - self.origin) @ self.axes.T + self.centre

    def lift(self, places: Array) -> Array:
        return (places - self.centre) @ self.axes + self.origin

    def gap(self, w: Array) -> Array:
        """How far `w` lies off the plane."""
        return length(w - self.lift(self.project(w)))

    def slide(self, w: Array, place: Array) -> Array:
        """`w`, moved along the plane until it shows at `place`."""
        if len(self.axes) == len(w) and np.array_equal(self.axes, np.eye(len(w))):
            return place
        return w + (place - self.project(w)) @ self.axes


def _centre(problem: Problem) -> Array:
    """What a picture is built around: the minimum, if there is one."""
    return problem.geometry.usual_start if problem.minimum is None else problem.minimum


def weight_plane(problem: Problem, pair: Sequence[int] = (0, 1)) -> Plane:
    """Two weights vary; the others are held at the minimum."""
    chosen = list(pair)[: problem.size]
    origin = np.zeros(problem.size) if problem.size <= 2 else _centre(problem)
    return Plane(origin, np.eye(problem.size)[chosen], origin[chosen])


def curvature_plane(problem: Problem) -> Plane:
    """The flattest direction across, the steepest up."""
    curvatures, directions = problem.geometry.axes
    return _through_minimum(problem, directions[[max(len(curvatures) - 1, 1), 0]])


def path_plane(problem: Problem, paths: Sequence[Array]) -> Plane:
    """The plane through the minimum that holds most of the paths: their first two principal directions."""
    away = np.concatenate([path[:: len(path) // 500 + 1] for path in paths]) - _centre(problem)
    away = away / (np.abs(away).max() or 1)
    return _through_minimum(problem, np.linalg.eigh(away.T @ away)[1].T[[-1, -2]])


def _through_minimum(problem: Problem, axes: Array) -> Plane:
    # An eigenvector's sign is arbitrary; fixing it keeps the picture from flipping between edits.
    signs = np.sign(axes[np.arange(2), np.abs(axes).argmax(axis=1)])
    return Plane(_centre(problem), axes * signs[:, None], np.zeros(2))


def window_onto(problem: Problem, plane: Plane, start: Array, paths: Sequence[Array]) -> Array:
    """The box that was surveyed or, without one, a window that suits the valley at the minimum."""
    box = problem.geometry.box
    return bowl_window(problem, plane, start, paths) if box is None else box


def bowl_window(problem: Problem, plane: Plane, start: Array, paths: Sequence[Array]) -> Array:
    """A (low, high) row for each axis, around the start, the minimum and any stable path of plain descent.

    It depends on `paths` only where they stray further, so it holds still while the step size changes.
    """
    curvatures, directions = problem.geometry.axes
    tolerance = problem.geometry.tolerances[0]
    away = start - _centre(problem)
    steep = (directions[0] @ away) * directions[0]
    zigzags = len(curvatures) > 0 and (problem.geometry.elongation > 1.5 or problem.size == 1)
    corners = [
        0 * away,
        away,
        away - steep,
        steep,
        *([away - 2 * steep, -steep] if zigzags else [-0.35 * away]),
    ]
    places = plane.project(_centre(problem) + np.array(corners))
    low, high = places.min(axis=0), places.max(axis=0)
    if paths:
        visited, room = plane.project(np.concatenate(paths)), 1.5 * (high - low).max()
        low, high = (
            np.clip(visited.min(axis=0), low - room, low),
            np.clip(visited.max(axis=0), high, high + room),
        )
    # Neither axis may shrink to a sliver of the bowl, as when the start is level with the minimum.
    steepness = np.maximum(length(problem.geometry.root @ plane.axes.T, axis=0), 1e-150)
    depth = max(float(((high - low) * steepness).max()), 1e3 * tolerance)
    depth = depth if problem.excess(start) > tolerance**2 else 1e6 * tolerance
    least = np.where(steepness > 1e-150, 0.5 * depth / steepness, (high - low).max() or 1)
    if problem.excess(start) > tolerance**2 and (high - low).max() > 0:
        # But a flat axis stretched to match would squeeze a run that is still far off onto the minimum.
        least = np.minimum(least, 0.6 * (high - low).max())
    half = 0.62 * np.maximum(high - low, least)
    return np.column_stack([(low + high) / 2 - half, (low + high) / 2 + half])


def heights(problem: Problem, plane: Plane, window: Array, side: int) -> tuple[Array, Array]:
    """A grid over the window and the loss on it, NaN where there is none."""
    places = grid_of(window, side)
    with np.errstate(all="ignore"):
        losses = problem.sketch.loss(plane.lift(places))
    return places, np.where(np.abs(losses) < 1e290, losses, np.nan)


@np.errstate(all="ignore")
def contour_rings(problem: Problem, plane: Plane, window: Array, count: int = 13) -> tuple[Array, Array]:
    """For a bowl: losses, highest first, and a closed ring for each. Rays from the minimum find them
    exactly, so a valley stays smooth however narrow it is, which no grid could manage."""
    widths = window[:, 1] - window[:, 0]
    centre = plane.project(_centre(problem))
    top = float(problem.excess(plane.lift(grid_of(window, 2))).max()) or 1.0
    # Powers of two, so that the rings stay where they are when the window shifts a little.
    levels = 2 ** (np.ceil(np.log2(top)) - np.arange(count))
    _, values, axes = np.linalg.svd(problem.geometry.root @ (plane.axes.T * widths), full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, 73)
    rays = (
        np.column_stack([np.cos(angles), np.sin(angles)]) / np.maximum(values, 1e-7 * values[0] or 1) @ axes
    )
    moves = (rays * widths) @ plane.axes
    # A ring that never closes is cut off far outside the window.
    reach = np.minimum(
        np.sqrt(2 * levels[:, None]) / length(moves @ problem.geometry.root.T), 40 / length(rays)
    )
    if problem.l1.any():
        low = np.zeros_like(reach)
        for _ in range(18):
            middle = (low + reach) / 2
            inside = problem.excess(_centre(problem) + middle[..., None] * moves) < levels[:, None]
            low, reach = np.where(inside, middle, low), np.where(inside, reach, middle)
    return levels + problem.floor, centre + reach[..., None] * rays * widths


def even_levels(losses: Array) -> Array:
    """Losses mapped onto 0 to 1 so that even contours show both the floor of a valley and its walls."""
    above = losses - np.nanmin(losses)
    knee = float(np.nanquantile(above, 0.1)) / 4 or float(np.nanmax(above)) / 100 or 1
    levels = np.log1p(above / knee)
    return np.asarray(levels / (np.nanmax(levels) or 1))
