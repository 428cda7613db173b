"""Cuts through the loss that can be drawn: a plane, a window onto it, its heights and its contours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from .budget import Budget
from .geometry.nonconvex import NonConvex
from .numerics.arrays import OVERFLOW, Array, Flags, column_lengths, finite, grid_of, length
from .problem import Problem

_HALVINGS = 24
_RUNGS = 12
"""How many places along each ray are looked at first."""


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


def live_weights(problem: Problem) -> list[int]:
    return [int(at) for at in np.flatnonzero(problem.geometry.live)]


def weight_plane(problem: Problem, pair: Sequence[int] = (0, 1)) -> Plane:
    """Two weights vary, or one; the others are held at the centre."""
    chosen = list(pair)[: problem.size]
    origin = np.zeros(problem.size) if problem.size == len(chosen) else problem.geometry.centre
    return Plane(origin, np.eye(problem.size)[chosen], origin[chosen])


def curvature_plane(problem: Problem) -> Plane:
    """The flattest direction across, the steepest up."""
    curvatures, directions = problem.geometry.axes
    return _through(problem.geometry.centre, directions[[max(len(curvatures) - 1, 1), 0]])


def path_plane(problem: Problem, paths: Sequence[Array]) -> Plane:
    """The plane through the centre that holds most of the paths: their first two principal directions."""
    centre = problem.geometry.centre
    away = np.concatenate([path[:: len(path) // 500 + 1] for path in paths]) - centre
    away = away / (np.abs(away).max() or 1)
    return _through(centre, np.linalg.eigh(away.T @ away)[1].T[[-1, -2]])


def _through(origin: Array, axes: Array) -> Plane:
    # An eigenvector's sign is arbitrary; fixing it keeps the picture from flipping between edits.
    signs = np.sign(axes[np.arange(2), np.abs(axes).argmax(axis=1)])
    return Plane(origin, axes * signs[:, None], np.zeros(2))


def window_onto(problem: Problem, plane: Plane, start: Array, paths: Sequence[Array]) -> Array:
    """The box that was surveyed or, without one, a window that suits the valley at the minimum."""
    geometry = problem.geometry
    with np.errstate(all="ignore"):
        if not abs(problem.loss(start)) < OVERFLOW:  # Then it gives no sense of scale.
            start = geometry.usual_start
    if (box := geometry.box) is not None:
        if isinstance(geometry, NonConvex) and not geometry.survey:  # Nobody chose it, so it may grow.
            beyond = np.where((start < box[:, 0]) | (start > box[:, 1]), start - box.mean(axis=1), 0)
            ends = np.column_stack([box, box.mean(axis=1) + 1.15 * beyond])
            box = np.column_stack([ends.min(axis=1), ends.max(axis=1)])
        return plane.project(box.T).T
    return bowl_window(problem, plane, start, paths)


def bowl_window(problem: Problem, plane: Plane, start: Array, paths: Sequence[Array]) -> Array:
    """A (low, high) row for each axis, around the start, the minimum and any stable path of plain descent.

    It depends on `paths` only where they stray further, so it holds still while the step size changes.
    """
    curvatures, directions = problem.geometry.axes
    tolerance = problem.geometry.tolerances[0]
    away = start - problem.geometry.centre
    steep = (directions[0] @ away) * directions[0]
    zigzags = len(curvatures) > 0 and (problem.geometry.elongation > 1.5 or problem.size == 1)
    corners = [
        0 * away,
        away,
        away - steep,
        steep,
        *([away - 2 * steep, -steep] if zigzags else [-0.35 * away]),
    ]
    places = plane.project(problem.geometry.centre + np.array(corners))
    low, high = places.min(axis=0), places.max(axis=0)
    if paths:
        # The wide swings come early, so a sample of the later steps will do.
        some = [part for path in paths for part in (path[:500], path[:: len(path) // 500 + 1], path[-1:])]
        visited, room = plane.project(np.concatenate(some)), 1.5 * (high - low).max()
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
    return places, np.where(np.abs(losses) < OVERFLOW, losses, np.nan)


@np.errstate(all="ignore")
def contour_rings(
    problem: Problem, plane: Plane, window: Array, count: int = 13, budget: Budget | None = None
) -> tuple[Array, Array]:
    """For a convex loss with a minimum: losses, highest first, and a closed ring for each. Rays from the
    minimum find them, so a valley stays smooth however narrow it is, which no grid could manage.
    """
    work = (budget or Budget.of("surface")).total
    widths, centre = window[:, 1] - window[:, 0], problem.geometry.centre
    exact, sketch = problem.geometry.curvature is not None and not problem.l1.any(), problem.sketch
    lowest = problem.floor if sketch is problem else float(sketch.loss(centre))

    def excess(w: Array) -> Array:
        return np.asarray(problem.excess(w) if sketch is problem else sketch.loss(w) - lowest)

    corners = plane.lift(np.array([*product(*window)]))
    top = float(excess(corners).max()) or 1.0
    # Powers of two, so that the rings stay where they are when the window shifts a little. Walls that are
    # straight rise half as fast as a bowl's, and get twice as many.
    stride = 1.0 if exact or top > 3 * excess((corners + centre) / 2).max() else 0.5
    levels = 2 ** (stride * (np.ceil(np.log2(top) / stride) - np.arange(count)))
    affordable = work / point_work(sketch)
    corners_of_ring = np.clip(work / 150, 49, 73) if exact else np.clip(affordable / 60, 37, 241)
    rays = _rays(problem, plane, widths, int(corners_of_ring))
    moves, furthest = (rays * widths) @ plane.axes, 40 / length(rays)  # A ring that never closes is cut off.
    if exact:
        reach = np.sqrt(2 * levels[:, None]) / length(moves @ problem.geometry.root.T)
    else:
        rounds = int(np.clip((affordable / len(rays) - _RUNGS) / count, 0, 12))
        reach = _reach(lambda far: excess(centre + far[..., None] * moves), levels, furthest, rounds)
    return levels + lowest, plane.project(centre) + np.minimum(reach, furthest)[..., None] * rays * widths


def point_work(problem: Problem) -> float:
    """Roughly the microseconds for the loss at one point among many: half of those for its gradient."""
    return problem.objective.work(1000) / 2000 + 1


def _rays(problem: Problem, plane: Plane, widths: Array, count: int) -> Array:
    """Directions as shares of the window, spaced evenly around the valley and not around a circle."""
    _, values, axes = np.linalg.svd(problem.geometry.root @ (plane.axes.T * widths), full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, count)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(circle / np.maximum(values, 1e-7 * values[0] or 1) @ axes)


def _reach(excess: Callable[[Array], Array], levels: Array, furthest: Array, rounds: int) -> Array:
    """How far along each ray the excess comes to each level. Between two places that bracket a level it is
    taken to follow a power law, which a cone and a bowl both do."""

    def heights_at(far: Array) -> Array:
        return np.asarray(np.log(np.maximum(excess(np.exp(far)), 1e-3 * levels[-1])))

    rungs = np.log(furthest) - np.log(3) * np.arange(_RUNGS)[::-1, None]
    table, wanted = heights_at(rungs), np.log(levels)[:, None]
    below = np.clip((table[:, None] < wanted).sum(axis=0) - 1, 0, _RUNGS - 2)
    near, far, low, high = (np.take_along_axis(of, below + up, 0) for of in (rungs, table) for up in (0, 1))
    for left in range(rounds, -1, -1):
        guess = near + (far - near) * np.clip(finite((wanted - low) / (high - low)), 0, 1)
        if left:
            inside = (there := heights_at(guess)) < wanted
            near, low = np.where(inside, guess, near), np.where(inside, there, low)
            far, high = np.where(inside, far, guess), np.where(inside, high, there)
    return np.asarray(np.exp(guess))


@np.errstate(all="ignore")
def creases(problem: Problem, plane: Plane, window: Array) -> list[Array]:
    """Each line of the plane along which the loss has a crease, as its two ends."""
    middle, half = window.mean(axis=1), np.ptp(window, axis=1) / 2
    normals, offsets = problem.objective.creases()
    misses, slopes = normals @ plane.lift(middle) - offsets, normals @ plane.axes.T * half
    nearest = -slopes * (misses / length(slopes) ** 2)[:, None]
    along = 4 * slopes[:, ::-1] * [1, -1] / length(slopes)[:, None]
    lines = middle + half * np.stack([nearest - along, nearest + along], axis=1)
    return list(lines[length(nearest) < 4])


@np.errstate(all="ignore")
def downhill_field(problem: Problem, plane: Plane, window: Array, side: int = 11) -> tuple[Array, Array]:
    """Places spread over the window, and minus the gradient at each, as it shows on the plane."""
    margin = np.ptp(window, axis=1, keepdims=True) / side * [0.5, -0.5]
    places = grid_of(window + margin, side).reshape(-1, len(window))
    w = plane.lift(places)
    downhill = -(problem.sketch.gradient(w) + problem.l1 * np.sign(w)) @ plane.axes.T
    defined = np.isfinite(problem.sketch.loss(w) + downhill.sum(axis=1)) & downhill.any(axis=1)
    return places[defined], downhill[defined]


def even_levels(losses: Array) -> Array:
    """Losses mapped onto 0 to 1 so that even contours show both the floor of a valley and its walls."""
    above = losses - np.nanmin(losses)
    knee = float(np.nanquantile(above, 0.1)) / 4 or float(np.nanmax(above)) / 100 or 1
    levels = np.log1p(above / knee)
    return np.asarray(levels / (np.nanmax(levels) or 1))


@np.errstate(all="ignore")
def beside_a_break(surface: Callable[[Array], Array], grid: Array, least: float) -> Flags:
    """For a grid of shape (rows, columns, 2): the nearer end of each edge that crosses a pole, or a jump of
    more than `least`. An edge is halved towards its larger change, which on a smooth surface dies away."""
    places, at = grid.reshape(-1, 2), np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    edges = np.hstack([[at[:-1].ravel(), at[1:].ravel()], [at[:, :-1].ravel(), at[:, 1:].ravel()]])
    ends, heights = places[edges], surface(places).ravel()[edges]
    for _ in range(_HALVINGS):
        steep = np.abs(heights[1] - heights[0]) > least
        edges, ends, heights = edges[:, steep], ends[:, steep], heights[:, steep]
        if not steep.any():
            break
        middle = ends.mean(axis=0)
        height, each = surface(middle).ravel(), np.arange(len(middle))
        height = np.where(np.isnan(height), np.inf, height)
        calmer = np.abs(heights - height).argmin(axis=0)
        ends[calmer, each], heights[calmer, each] = middle, height
    nearer = np.abs(places[edges] - ends[0]).sum(axis=-1).argmin(axis=0)
    return np.isin(at, edges[nearer, np.arange(len(nearer))])


@np.errstate(over="ignore")
def trial_ranges(problem: Problem, now: Array) -> Array:
    """A (low, high) row for each coefficient, in the user's units, around both its best value and `now`."""
    if problem.geometry.box is not None:
        return problem.coefficients(problem.geometry.box.T).T
    if problem.minimum is None:
        return np.asarray(now[:, None] + np.outer(np.where(now, np.abs(now), 1), [-2, 2]))
    fit = problem.solve()
    best = problem.coefficients(problem.minimum)  # Without any fixed parameter.
    sizes = column_lengths(fit.triangle @ fit.model.from_user)
    room = np.clip((fit.total or fit.rows**0.5) / sizes, 1e-100, 1e100)
    room = np.maximum(room, 1e-6 * np.abs(best))
    unit = 10 ** np.floor(np.log10(room))
    low, high = np.minimum(best - 0.6 * room, now - room / 3), np.maximum(best + room, now + room / 3)
    ends = np.column_stack([np.floor(low / unit), np.ceil(high / unit)])
    return np.asarray(ends * unit[:, None])


def misses(problem: Problem, w: Array) -> Array:
    """How far each point is from the curve."""
    return np.abs(problem.y - problem.predict(w, problem.x))


def at_least_twice_the_loss(problem: Problem, w: Array) -> Array:
    """`w`, moved away from the minimum if need be. A view framed by this holds still for all near misses."""
    excess = float(problem.excess(w))
    if problem.minimum is None or excess >= problem.floor:
        return w
    away = w - problem.minimum if excess > 1e-9 * problem.floor else problem.geometry.axes[1][0]
    excess = float(problem.excess(problem.minimum + away))
    return np.asarray(problem.minimum + away * (problem.floor / excess) ** 0.5) if excess else w
