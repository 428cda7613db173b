"""The strengths between which a penalty makes a difference."""

import numpy as np

from ..problem import Problem


def penalty_range(problem: Problem, kind: str) -> tuple[float, float]:
    """A slight and a crushing strength of "ridge" or "lasso"."""
    bare = problem.with_loss(ridge=0.0, lasso=0.0)
    if kind == "ridge":
        top = 100 * float(bare.geometry.axes[0].max(initial=0)) or 1.0
    else:  # Above the strongest pull on a weight at zero, lasso keeps them all there.
        crushed = problem.with_loss(ridge=0.0, lasso=1e100).geometry.centre
        top = 1.5 * float(np.abs(bare.gradient(crushed) * bare.penalised).max()) or 1.0
    top = min(top, 1e100)
    return top * (1e-9 if kind == "ridge" else 1e-5), top
