"""Where a surface that is read on a grid must be left open."""

from collections.abc import Callable

import numpy as np

from ..numerics.arrays import Array, Flags

_HALVINGS = 24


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
