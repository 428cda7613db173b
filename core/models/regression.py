"""Regression on a fixed basis: the parts that make it, and its exact fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis, Linear
from ..errors import InputError
from ..fit import Fit
from ..geometry.bowl import Bowl
from ..geometry.convex import Convex
from ..geometry.curvature import Curvature
from ..geometry.valley import Valley
from ..lazy import lazy
from ..losses import Loss, Squared, numbered_classes
from ..numerics.arrays import Array, Progress, no_progress
from ..objectives.basis_loss import BasisLoss
from ..objectives.summed_loss import SKETCH_ROWS, SketchedLoss, SummedLoss
from ..objectives.triangle_loss import TriangleLoss
from ..problem import Problem
from ..settings import Setting
from ..solvers.design import Design
from ..solvers.least_squares import TOO_LARGE, exact_fit
from ..solvers.row_solver import RowSolver
from .basis import BasisModel, WorkingModel
from .groups import Groups

RIDGE = Setting(0.0, "Ridge", "A penalty on the squared weights. It shrinks them all.", float)
LASSO = Setting(0.0, "Lasso", "A penalty on the size of the weights. It sets some to exactly zero.", float)


class Regression(Problem):
    """Loss = Σ loss of each row (divided by n if `average`) + ridge/2 |w|² + lasso |w|₁.

    Weights w are in descent coordinates: standardized ones if `standardize`, else the user's units. Each of
    `groups` gets an offset. The intercept and the offsets are not penalised. The error bars `sigma` count as
    relative unless `absolute`. A minimum that takes more than about `most_work` microseconds to find is
    refused.
    """

    model: BasisModel
    objective: BasisLoss
    geometry: Valley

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
        *,
        sigma: ArrayLike | None = None,
        groups: Groups | ArrayLike | None = None,
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        absolute: bool = False,
        most_work: float = np.inf,
    ) -> None:
        self._most_work = most_work
        self._texts: tuple[object, ...] = ()
        if isinstance(loss, Loss) and loss.classifies:
            y, self._texts = numbered_classes(y)
        self.design = Design(x, y, basis, bool(intercept), names, progress, sigma, groups)
        self._solver: RowSolver | None = None
        self._set_up(standardize, average, ridge, lasso, loss, absolute)

    def _set_up(
        self, standardize: bool, average: bool, ridge: float, lasso: float, loss: Loss, absolute: bool
    ) -> None:
        if not isinstance(loss, Loss):
            raise InputError("The loss must be a value such as Squared() or Huber(delta=2).")
        design, self._asked_loss = self.design, loss
        self.standardize, self.average, self.absolute = standardize, average, bool(absolute)
        self.ridge, self.lasso = RIDGE.check(ridge), LASSO.check(lasso)
        model = BasisModel(design, standardize)
        if loss.quadratic:
            self.y, self.row_loss = design.y, loss
            triangle = TriangleLoss(model, loss, self.y, average, self.ridge, self.lasso)
            super().__init__(model, triangle, Bowl(triangle))
        else:
            if self._solver is None or self._solver.asked != loss:
                self._solver = RowSolver(design, loss, self._most_work)
            self.y, self.row_loss = self._solver.y, self._solver.loss
            summed = SummedLoss(model, self.row_loss, self.y, average, self.ridge, self.lasso)
            super().__init__(model, summed, Convex(summed, self._solver))
        self.x, self.sigma, self.penalised = design.x, design.sigma, design.penalised
        if loss.classifies:
            self.classes = self._texts or (float(design.y.min()), float(design.y.max()))
        self.group_labels = design.groups.labels if design.groups else ()

    @property
    def loss_settings(self) -> dict[str, Any]:
        """Its "loss" is as it was asked for. `row_loss` has an automatic threshold filled in."""
        names = "standardize", "average", "ridge", "lasso", "absolute"
        return {name: getattr(self, name) for name in names} | {"loss": self._asked_loss}

    def with_loss(self, **changes: Any) -> "Regression":
        """The same points with other `loss_settings`. For squared error, no row is read."""
        other = object.__new__(Regression)
        other.design, other._solver, other._texts = self.design, self._solver, self._texts
        other._most_work = self._most_work
        other._set_up(**(self.loss_settings | changes))
        return other

    def with_basis(self, basis: Basis) -> "Regression":
        other = self._rebuilt(self.x, self.design.y, self.sigma, basis)
        other._texts, other.classes = self._texts, self.classes
        return other

    def with_points(self, x: Array, y: Array, sigma: Array | None = None) -> "Regression":
        return self._rebuilt(x, y, sigma, self.design.features.basis)

    def _rebuilt(self, x: Array, y: Array, sigma: Array | None, basis: Basis) -> "Regression":
        names, groups = self.model.names, self.design.groups
        if groups:
            x, names, groups = x[:, :-1], names[:-1], replace(groups, codes=x[:, -1].astype(np.intp))
        settings: dict[str, Any] = self.loss_settings | {"names": names, "sigma": sigma, "groups": groups}
        return Regression(x, y, basis, self.model.intercept, **settings, most_work=self._most_work)

    @property
    def curvature(self) -> Curvature:
        """For a loss other than squared error, that of a bowl that is like it near the minimum."""
        return self.geometry.curvature_of(self.geometry.axes[0])

    @lazy
    def sketch(self) -> Problem:
        if not isinstance(self.objective, SummedLoss) or self.rows < 3 * SKETCH_ROWS:
            return self
        return Problem(self.model, SketchedLoss(self.objective, self.geometry.centre), self.geometry)

    def squared_error(self, w: Array) -> float:
        if self.sigma is None and self.row_loss.of_residual:
            return self.design.squared_error(self.model.to_working @ w)
        return super().squared_error(w)

    def solve(self) -> Fit:
        """The exact minimum. It raises InputError if there is none, as for classes that can be separated."""
        return self._fit

    @lazy
    def _fit(self) -> Fit:
        design = self.design
        penalised = bool((self.ridge or self.lasso) and self.penalised.any())
        if self.row_loss.quadratic and not penalised:
            coefficients, working, sse = exact_fit(design)
        else:
            w, working = self.geometry.solution
            coefficients = self.coefficients(w) if penalised else design.features.to_user @ working
            sse = design.squared_error(working) if self.row_loss.of_residual else np.nan
            if not np.isfinite(coefficients).all():
                raise InputError(TOO_LARGE)
        # The design's sums are weighted by trust, and a Fit's by 1/σ.
        factor = (
            1.0 if self.sigma is None or design.trust is None else float(1 / self.sigma[0] / design.trust[0])
        )
        return Fit(
            WorkingModel(design.features, design.names),
            self.x,
            self.y,
            coefficients,
            working,
            sse * factor * factor,
            design.triangle.r * factor,
            design.rank,
            design.total * factor,
            centred=bool(design.first),
            penalised=penalised,
            redundant=design.redundant if design.rank < design.size else (),
            sigma=self.sigma,
            absolute=self.absolute,
            loss=self.row_loss,
            fault="other coefficients fit just as well" if self.geometry.flat_bottomed else "",
            group_labels=self.group_labels,
        )
