"""Fits to fresh samples from a known curve: how far their mean is from it, and how much they differ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array
from ..problem import Problem
from .refits import Reducer, penalties_of, reducible

SAMPLES = 20
_PLACES = 200


@dataclass(frozen=True, eq=False)
class FreshFits:
    curves: Callable[[Array], Array]
    """From x to a row of values for each sample."""
    bias_squared: float
    variance: float
    """Both are means over the range of x."""


def fresh_samples(truth: Array, noise: float, seed: int) -> Array:
    """Shape (samples, rows): the true values again and again, each time with new noise."""
    return truth + noise * np.random.default_rng([seed, 1]).standard_normal((SAMPLES, len(truth)))


@np.errstate(all="ignore")
def fit_afresh(problem: Problem, truth: Callable[[Array], Array], samples: Array) -> FreshFits:
    """`samples` hold other values of y at the problem's own x, of which there is one."""
    if reducible(problem):
        reducer = Reducer(problem)
        triangle = reducer.triangle(np.arange(problem.rows), samples.T)
        weights = reducer.solve(triangle, problem.rows, **penalties_of(problem))

        def curves(x: Array) -> Array:
            return reducer.fit.model.predict(weights, x) + reducer.level
    else:
        fits = [problem.with_data(problem.data.with_y(y)).solve() for y in samples]

        def curves(x: Array) -> Array:
            return np.array([fit.predict(x, check=False) for fit in fits])

    places = np.linspace(problem.x.min(), problem.x.max(), _PLACES)
    values = curves(places)
    variance = float(values.var(axis=0, ddof=1).mean())
    # The mean of so few fits still has some of their variance, which is no bias.
    miss = float(np.mean((values.mean(axis=0) - truth(places)) ** 2)) - variance / len(samples)
    return FreshFits(curves, max(miss, 0.0), variance)
