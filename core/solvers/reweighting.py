"""The weights under which squared error stands in for another loss."""

import numpy as np

from ..losses import Loss
from ..numerics.arrays import Array


def chord(loss: Loss, output: Array, y: Array) -> Array:
    """For each row, the curvature of the parabola that has the loss's slope here and its bottom at y."""
    if loss.quadratic or not loss.of_residual:
        return loss.curvature(output, y)
    miss = np.abs(output - y)
    miss = np.maximum(miss, 1e-9 * miss.mean(axis=-1, keepdims=True) + 1e-150)
    return np.asarray(loss.slope(miss, np.zeros(1)) / miss)
