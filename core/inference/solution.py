"""What a solver hands to `Fit`. Every statistic follows from it, whatever the model and the loss."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..numerics.arrays import Array, Flags, Indices


@dataclass(frozen=True, eq=False)
class Observations:
    x: Array
    """Shape (rows, inputs)."""
    y: Array
    sigma: Array | None = None
    groups: Indices | None = None
    """Each row's group, numbered from 0."""

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Indices | Flags) -> "Observations":
        return Observations(
            self.x[rows],
            self.y[rows],
            None if self.sigma is None else self.sigma[rows],
            None if self.groups is None else self.groups[rows],
        )

    def with_y(self, y: Array) -> "Observations":
        return replace(self, y=y)

    def in_sigmas(self, values: Array) -> Array:
        """`values`, whose first axis is the rows, over each row's error bar."""
        return values if self.sigma is None else np.asarray((values.T / self.sigma).T)


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """A model at its minimum. Its k *working* parameters are the free ones, in any units that suit it."""

    data: Observations
    labels: tuple[str, ...]
    coefficients: Array
    """In the user's units."""
    values: Callable[[Array, Indices | None], Array]
    """The model at (x, groups), NaN where it is undefined. For classes, the log-odds."""
    jacobian: Callable[[Array, Indices | None], Array]
    """Shape (rows, k): the slopes of `values` by the working parameters."""
    to_user: Array
    """Shape (coefficients, k): the slopes of the coefficients by them. A fixed one has a row of zeros."""
    triangle: Array
    """Shape (k, k), with triangleᵀ triangle = Σ j jᵀ / σ² over the Jacobian's rows j. For classes,
    p (1 − p) takes the place of 1 / σ²."""
    rank: int
    refit: Callable[[Observations], "Solution"]
    """The same model, loss and penalty on other points. It starts from here, and does not search."""
    loss: Any
    linear: bool
    """Whether the model is linear in its parameters."""
    centred: bool = True
    """Whether R² is measured from the mean. False for a basis with no intercept."""
    absolute_sigma: bool = False
    penalised: bool = False
    no_errors_because: str = ""
    """The solver's own reason, such as "a parameter lies on its bound"."""
    uncertainty: Callable[[], Array] | None = None
    """For a loss other than squared: a matrix that, times its own transpose, is the working covariance."""
    sse: float | None = None
    """Σ (residual / σ)², if the solver knows it. Otherwise the rows are read."""
    total: float | None = None
    """Likewise, the root of that sum for the weighted mean (or for 0, if not `centred`)."""
    working: Array | None = None
    """The working parameters, for the solver's own use."""
