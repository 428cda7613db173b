"""Regression on a fixed basis: the parts that make it, and its exact fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis, Linear
from ..curvature import Curvature
from ..errors import InputError
from ..fit import Fit
from ..lazy import lazy
from ..losses import Squared
from ..numerics.arrays import Array, Progress, no_progress
from ..problem import Problem
from ..settings import Setting
from .basis_model import BasisModel, WorkingModel
from .bowl import Bowl
from .design import Design
from .least_squares import TOO_LARGE, exact_fit
from .triangle_loss import TriangleLoss

RIDGE = Setting(0.0, "Ridge", "A penalty on the squared weights. It shrinks them all.", float)
LASSO = Setting(0.0, "Lasso", "A penalty on the size of the weights. It sets some to exactly zero.", float)


class Regression(Problem):
    """Loss = ½ Σ r² (divided by n if `average`) + ridge/2 |w|² + lasso |w|₁, with the intercept unpenalised.

    Weights w are in descent coordinates: standardized ones if `standardize`, else the user's units.
    """

    model: BasisModel
    geometry: Bowl

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        basis: Basis = Linear(),  # noqa: B008 (frozen)
        intercept: bool = True,
        standardize: bool = True,
        average: bool = True,
        ridge: float = 0.0,
        lasso: float = 0.0,
        names: Sequence[str] | None = None,
        progress: Progress = no_progress,
    ) -> None:
        design = Design(x, y, basis, bool(intercept), names, progress)
        self._set_up(design, standardize, average, ridge, lasso)

    def _set_up(self, design: Design, standardize: bool, average: bool, ridge: float, lasso: float) -> None:
        self.design, self.standardize, self.average = design, standardize, average
        self.ridge, self.lasso = RIDGE.check(ridge), LASSO.check(lasso)
        self.x, self.y, self.row_loss = design.x, design.y, Squared()
        model = BasisModel(design, standardize)
        objective = TriangleLoss(model, average, self.ridge, self.lasso)
        super().__init__(model, objective, Bowl(objective))
        self.penalised = objective.penalised

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("standardize", "average", "ridge", "lasso")}

    def with_loss(self, **changes: Any) -> "Regression":
        """The same points with other `loss_settings`. No row is read."""
        other = object.__new__(Regression)
        other._set_up(self.design, **(self.loss_settings | changes))
        return other

    def with_basis(self, basis: Basis) -> "Regression":
        model = self.model
        return Regression(self.x, self.y, basis, model.intercept, names=model.names, **self.loss_settings)

    def basis_matrix(self, x: ArrayLike) -> Array:
        """Times weights, the model's values at `x`. A row is NaN where a term is undefined."""
        return self.model.matrix(x)

    @property
    def minimum(self) -> Array:
        return self.geometry.minimum

    @property
    def curvature(self) -> Curvature:
        return self.geometry.curvature

    def squared_error(self, w: Array) -> float:
        return self.design.squared_error(self.model.to_working @ w)

    def solve(self) -> Fit:
        """The exact minimum."""
        return self._fit

    @lazy
    def _fit(self) -> Fit:
        design, penalised = self.design, bool((self.ridge or self.lasso) and self.penalised.any())
        if penalised:
            w, working = self.geometry.solution
            coefficients, sse = self.coefficients(w), design.squared_error(working)
            if not np.isfinite(coefficients).all():
                raise InputError(TOO_LARGE)
        else:
            coefficients, working, sse = exact_fit(design)
        return Fit(
            WorkingModel(design.features, design.names),
            self.x,
            self.y,
            coefficients,
            working,
            sse,
            design.triangle.r,
            design.rank,
            design.total,
            centred=bool(design.first),
            penalised=penalised,
            redundant=design.redundant if design.rank < design.size else (),
        )
