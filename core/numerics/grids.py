"""Evenly spaced points over a box."""

import numpy as np

from .arrays import Array


def grid_of(box: Array, side: int) -> Array:
    """Points over a box of (low, high) rows. With two weights, rows of the grid follow the second."""
    return np.stack(np.meshgrid(*(np.linspace(low, high, side) for low, high in box)), axis=-1)
