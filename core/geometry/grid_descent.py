"""Where water would run on a grid of heights. Cells are numbered as in the flattened grid."""

from itertools import product

import numpy as np

from ..numerics.arrays import Array, Indices, length


def downhill(heights: Array, spacing: Array) -> Indices:
    """For each cell, the neighbour with the steepest way down, or the cell itself if none is lower."""
    padded = np.pad(heights, 1, constant_values=np.nan)
    cells = np.pad(np.arange(heights.size).reshape(heights.shape), 1)
    steepest, chosen = np.zeros(heights.shape), np.arange(heights.size).reshape(heights.shape)
    for shift in product((-1, 0, 1), repeat=heights.ndim):
        if any(shift):
            beside = tuple(slice(1 + at, 1 + at + len(heights)) for at in shift)
            slope = (heights - padded[beside]) / length(spacing * shift)
            steeper = slope > steepest
            steepest, chosen = np.where(steeper, slope, steepest), np.where(steeper, cells[beside], chosen)
    return chosen.ravel()


def sinks(following: Indices) -> Indices:
    """For each cell, the one in which its way down ends."""
    while not np.array_equal(further := following[following], following):
        following = further
    return following


def course(following: Indices, cell: int) -> list[int]:
    """The cells on the way down from `cell`."""
    cells = [cell]
    while following[cells[-1]] != cells[-1]:
        cells.append(int(following[cells[-1]]))
    return cells
