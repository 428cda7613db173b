"""A bowl along its own axes of curvature, where descent is one simple run for each axis."""

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array
from ..problem import Problem


def axis_errors(problem: Problem, w: Array) -> Array:
    """How far a point, or each of a stack, is from the minimum along each axis, steepest first."""
    if problem.minimum is None:
        raise InputError("With no minimum there is no error to measure.")
    curvatures, directions = problem.geometry.axes
    return (w - problem.minimum) @ directions[: len(curvatures)].T


def step_factors(problem: Problem, step_size: float) -> Array:
    """What one step of plain descent multiplies each of those errors by: 1 − ηλ."""
    return np.asarray(1 - step_size * problem.geometry.axes[0])
