"""Regression on a fixed basis: the parts that make it, and its exact fit."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis, Linear, Terms
from ..budget import columns_work
from ..data import Data, Groups
from ..error_rules import ErrorRule
from ..errors import InputError
from ..fit import Fit
from ..formula.names import own_names
from ..geometry.bowl import Bowl, Valley
from ..geometry.convex import Convex, Likelihood, Robust
from ..lazy import lazy
from ..losses import Loss, Squared, checked_loss, data_for
from ..numerics.arrays import Array, Progress, length, no_progress
from ..objectives.base import Curvature, Penalty
from ..objectives.basis_loss import SKETCH_ROWS, BasisLoss, SketchedLoss, TriangleLoss
from ..problem import Problem
from ..solvers.design import Design
from ..solvers.least_squares import TOO_LARGE, exact_fit
from ..solvers.row_solver import RowSolver
from .basis import BasisModel, WorkingModel
from .error_bars import WithErrorBars


class BasisProblem(Problem):
    """Problems that differ only in penalty or scaling share a `solver`, and with it the unpenalised fit."""

    model: BasisModel

    def __init__(
        self,
        data: Data,
        model: BasisModel,
        loss: Loss,
        penalty: Penalty,
        average: bool = True,
        most_work: float = np.inf,
        solver: RowSolver | None = None,
    ) -> None:
        super().__init__(data, model, loss, penalty, average)
        self.design, self._most_work, self._solver = model.design, most_work, solver
        self.size, self.labels = model.size, model.labels
        if not loss.least_squares:
            self._solver = solver or RowSolver(self.design, data, loss, most_work)
            self.row_loss = self._solver.loss

    @lazy
    def objective(self) -> BasisLoss:
        kind = BasisLoss if self._solver else TriangleLoss
        return kind(self.data, self.model, self.row_loss, self.penalty, self.row_weight, self.average)

    @lazy
    def geometry(self) -> Valley:
        if self._solver is None:
            return Bowl(self.objective)
        return (Likelihood if self.row_loss.link else Robust)(self.objective, self._solver)

    @property
    def work(self) -> float:
        solving = self.geometry.work if isinstance(self.geometry, Convex) else 0
        return columns_work(self.size, self.rows) + solving

    @property
    def loss_settings(self) -> dict[str, Any]:
        """Its "loss" is as it was asked for. `row_loss` has an automatic threshold filled in."""
        scaling = {"standardize": self.model.standardized, "average": self.average}
        return scaling | vars(self.penalty) | {"absolute": self.data.absolute, "loss": self._loss}

    def with_loss(self, **changes: Any) -> "BasisProblem":
        """The same points with other `loss_settings`. For squared error, no row is read."""
        if unknown := changes.keys() - self.loss_settings.keys():
            raise TypeError(f"with_loss cannot change {min(unknown)}.")
        asked = self.loss_settings | changes
        loss, model = checked_loss(asked["loss"]), BasisModel(self.design, asked["standardize"])
        data, solver = (
            (self.data, self._solver) if loss == self._loss else (loss.read(self.design.data), None)
        )
        if data.absolute != asked["absolute"]:
            data = replace(data, absolute=bool(asked["absolute"]))
        penalty = Penalty(asked["ridge"], asked["lasso"])
        return BasisProblem(data, model, loss, penalty, asked["average"], self._most_work, solver)

    def with_basis(self, basis: Basis) -> "BasisProblem":
        return self._on(self.data, Design(self.design.data, basis, self.model.intercept))

    def with_data(self, data: Data) -> "BasisProblem":
        return self._on(data, Design(data, self.design.features.basis, self.model.intercept))

    def _on(self, data: Data, design: Design) -> "BasisProblem":
        model = BasisModel(design, self.model.standardized)
        return BasisProblem(data, model, self._loss, self.penalty, self.average, self._most_work)

    @property
    def curvature(self) -> Curvature:
        """For a loss other than squared error, that of a bowl that is like it near the minimum."""
        return self.geometry.curvature_of(self.geometry.axes[0])

    @lazy
    def sketch(self) -> Problem:
        if self.objective.quadratic or self.rows < 3 * SKETCH_ROWS:
            return self
        return self.approximated(SketchedLoss(self.objective, self.geometry.centre), self.geometry)

    def squared_error(self, w: Array) -> float:
        if self.data.sigma is None and not self.row_loss.link:
            return self.design.squared_error(self.model.to_working @ w)
        return super().squared_error(w)

    def solve(self) -> Fit:
        """The exact minimum. It raises InputError if there is none, as for classes that can be separated."""
        return self._fit

    @property
    def _prior(self) -> Array | None:
        if self.penalty.lasso or self.row_loss.noise.is_robust:
            return None
        strength = math.sqrt(self.penalty.ridge * self.data.mean_total / self.row_weight)
        rows = self.model.from_working[self.model.penalised > 0]
        return np.asarray(rows * strength / (1 if self.row_loss.link else self.data.unit))

    @lazy
    def _fit(self) -> Fit:
        design, data, loss = self.design, self.data, self.row_loss
        model = WorkingModel(design.features, data.names)
        penalised = bool(self.penalty and design.penalised.any())
        if not (self._solver or penalised):
            coefficients, working, sse = exact_fit(design)
        else:
            w, working = self.geometry.solution
            coefficients = self.coefficients(w) if penalised else design.features.to_user @ working
            if not np.isfinite(coefficients).all():
                raise InputError(TOO_LARGE)
            if not loss.link:
                sse = design.squared_error(working)
            elif loss.gives_probability:
                sse = np.nan
            else:
                sse = float(length(data.weighted(data.y - loss.predict(model.predict(working, data.x)))) ** 2)
        return Fit(
            model,
            data,
            coefficients,
            working,
            sse / data.unit / data.unit,
            design.triangle.r / data.unit,
            design.rank,
            design.total / data.unit,
            centred=bool(design.first),
            penalised=penalised,
            redundant=design.redundant if design.rank < design.size else (),
            loss=loss,
            prior=self._prior if penalised else None,
            fault="other coefficients fit just as well"
            if self._solver and self.geometry.flat_bottomed
            else "",
        )


class Regression(WithErrorBars, BasisProblem):
    """Loss = Σ loss of each row (divided by n if `average`) + ridge/2 |w|² + lasso |w|₁.

    Weights w are in descent coordinates: standardized ones if `standardize`, else the user's units. Each of
    `groups` gets an offset. The intercept and the offsets are not penalised. The error bars `sigma` count as
    relative unless `absolute`. With `totals`, y is a count out of each. A minimum that takes more than about
    `most_work` microseconds to find is refused.
    """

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
        sigma: ArrayLike | ErrorRule | None = None,
        x_sigma: ArrayLike | None = None,
        totals: ArrayLike | None = None,
        groups: Groups | ArrayLike | None = None,
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        absolute: bool = False,
        most_work: float = np.inf,
    ) -> None:
        if names is None and (shape := getattr(x, "shape", ())):
            names = own_names(x, math.prod(shape[1:]), basis.formulas if isinstance(basis, Terms) else "0")
        data = data_for(
            loss, x, y, names, sigma=sigma, x_sigma=x_sigma, absolute=absolute, totals=totals, groups=groups
        )
        read, model = loss.read(data), BasisModel(Design(data, basis, bool(intercept), progress), standardize)
        super().__init__(read, model, loss, Penalty(ridge, lasso), average, most_work)
