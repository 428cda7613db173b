"""Least squares on a fixed basis: a bowl with one minimum, known exactly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis, Linear
from ..curvature import Curvature
from ..errors import InputError
from ..fit import Fit
from ..lazy import lazy
from ..numerics.arrays import (
    EPS,
    Array,
    Flags,
    Indices,
    Progress,
    blocks,
    length,
    new_inputs,
    no_progress,
    triangle_of,
)
from ..objective import TOLERANCE, Objective, Outcome, Scales
from ..settings import Setting
from .design import Design
from .lasso import solve_lasso
from .least_squares import TOO_LARGE, exact_fit

RIDGE = Setting(0.0, "Ridge", "A penalty on the squared weights. It shrinks them all.", float)
LASSO = Setting(0.0, "Lasso", "A penalty on the size of the weights. It sets some to exactly zero.", float)
_CACHED_CELLS = 250_000


class Regression(Objective):
    """Loss = ½ Σ r² (divided by n if `average`) + ridge/2 |w|² + lasso |w|₁, with the intercept unpenalised.

    Weights w are in descent coordinates: standardized ones if `standardize`, else the user's units.
    """

    quadratic = True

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
        self.size, self.rows, self.labels = design.size, design.rows, tuple(design.features.labels)
        self.penalised = (np.arange(self.size) >= design.first).astype(np.float64)
        self.l1 = self.lasso * self.penalised

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("standardize", "average", "ridge", "lasso")}

    def with_loss(self, **changes: Any) -> "Regression":
        """The same points with other `loss_settings`. No row is read."""
        other = object.__new__(Regression)
        other._set_up(self.design, **(self.loss_settings | changes))
        return other

    @lazy
    def to_working(self) -> Array:
        return self.design.standardizer if self.standardize else self.design.features.from_user

    @lazy
    def to_user(self) -> Array:
        if not self.standardize:
            return np.eye(self.size)
        if not self.design.first:  # Only scaled, so zeros stay exact.
            return np.diag(np.diag(self.to_working) / np.diag(self.design.features.from_user))
        return self.design.features.to_user @ self.to_working

    @lazy
    def _from_working(self) -> Array:
        if self.standardize and self.design.first:
            return np.linalg.inv(self.to_working).astype(np.float64)
        return np.asarray(self.design.features.to_user / np.diag(self.to_user)[:, None])

    @np.errstate(all="ignore")
    def coefficients(self, w: ArrayLike) -> Array:
        """Descent coordinates to the user's units."""
        return self.checked(w) @ self.to_user.T

    def weights(self, coefficients: ArrayLike) -> Array:
        """The user's units to descent coordinates."""
        return np.linalg.solve(self.to_user, self.checked(coefficients).T).T.astype(np.float64)

    def basis_matrix(self, x: ArrayLike) -> Array:
        """Times weights, the model's values at `x`. A row is NaN where a term is undefined."""
        inputs, _ = new_inputs(x, self.design.features.inputs)
        with np.errstate(all="ignore"):
            return self.design.features.columns(inputs, check=False).T @ self.to_working

    @property
    def row_weight(self) -> float:
        return 1 / self.rows if self.average else 1.0

    @lazy
    def bowl(self) -> tuple[Array, Array, float]:
        """a, b and c such that the loss without lasso is ½|a w − b|² + c, with a square."""
        design, root = self.design, self.row_weight**0.5
        a, b = design.triangle.r @ self.to_working * root, design.target * root
        floor = (design.triangle.rest * root) ** 2 / 2
        if not np.abs(a).max() < 1e150:
            raise InputError("In these units the loss is too steep for a computer's numbers. Standardize x.")
        if not self.ridge:
            return a, b, floor
        penalty = np.diag(np.append(self.ridge**0.5 * self.penalised, 0))
        r = _sorted_triangle(np.vstack([np.column_stack([a, b]), penalty]))
        return r[:-1, :-1], r[:-1, -1], floor + float(r[-1, -1]) ** 2 / 2

    def loss(self, w: Array) -> Any:
        a, b, floor = self.bowl
        miss = w @ a.T - b
        return (miss * miss).sum(axis=-1) / 2 + floor + (np.abs(w) @ self.l1 if self.lasso else 0)

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        if rows is None:
            a, b, _ = self.bowl
            return (w @ a.T - b) @ a
        phi = self.basis_matrix(self.design.x[rows]) if self._all_rows is None else self._all_rows[rows]
        pull = (w @ phi.T - self.design.y[rows]) @ phi
        pull = pull / len(rows) if self.average else pull
        return pull + self.batch_share(rows) * self.ridge * self.penalised * w if self.ridge else pull

    @lazy
    def _all_rows(self) -> Array | None:
        return self.basis_matrix(self.design.x) if self._keeps_rows else None

    @property
    def _keeps_rows(self) -> bool:
        return self.rows * self.size <= _CACHED_CELLS

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        if batch_size is None:
            return 3 + points * self.size * (0.004 + self.size / 4000)
        cells = batch_size * self.size
        fetching = cells / 300 if self._keeps_rows else 25 + 2 * self.size + cells / 70
        return 7 + fetching + points * (self.size / 250 + cells / 2000)

    def batch_share(self, rows: Indices | None) -> float:
        return 1.0 if rows is None or self.average else len(rows) / self.rows

    def hessian(self, w: Array) -> Array:
        a = self.bowl[0]
        return a.T @ a

    @lazy
    def free(self) -> Array:
        """Orthonormal columns along which the bowl is quite flat."""
        if self.ridge or self.design.rank == self.size:
            return np.zeros((self.size, 0))
        return np.linalg.qr(self._from_working @ self.design.free)[0]

    @lazy
    def axes(self) -> tuple[Array, Array]:
        """The Hessian's eigenvalues above zero, largest first, and its eigenvectors as rows."""
        a = self.bowl[0]
        _, values, directions = np.linalg.svd(a)
        values = values[: self.size - self.free.shape[1]]
        if len(values) == self.size and np.all(np.diag(a)):
            # An SVD resolves only the large values of a badly scaled triangle. Its inverse gives the least.
            inverse = np.linalg.inv(a)
            values[-1] = 1 / np.linalg.norm(inverse, 2) if np.isfinite(inverse).all() else 0
        return np.maximum(values**2, 1e-300), directions

    @lazy
    def curvature(self) -> Curvature:
        values = self.axes[0] if len(self.axes[0]) else np.zeros(1)
        return Curvature(float(values.max()), float(values.min()), singular=bool(self.free.size))

    @lazy
    def _solution(self) -> tuple[Array, Array]:
        """The minimum in descent coordinates and in working weights."""
        design = self.design
        if self.lasso:
            w = solve_lasso(*self.bowl[:2], self.l1)
            return w, self.to_working @ w
        working = design.least_squares
        if self.ridge:
            penalty = (self.ridge / self.row_weight) ** 0.5 * self._from_working[design.first :]
            stacked = np.vstack(
                [np.column_stack([design.triangle.r, design.target]), np.pad(penalty, ((0, 1), (0, 1)))]
            )
            r = _sorted_triangle(stacked)
            working = np.linalg.solve(r[:-1, :-1], r[:-1, -1]).astype(np.float64)
        return self._from_working @ working, working

    @property
    def minimum(self) -> Array:
        return self._solution[0]

    @lazy
    def floor(self) -> float:
        """Exact even where the minimum's own weights are too coarse to give it, as for powers of years."""
        w, working = self._solution
        penalty = self.ridge / 2 * (w * w) @ self.penalised if self.ridge else 0
        return float(self.design.squared_error(working) * self.row_weight / 2 + penalty + np.abs(w) @ self.l1)

    def solve(self) -> Fit:
        """The exact minimum."""
        return self._fit

    @lazy
    def _fit(self) -> Fit:
        if not (self.ridge or self.lasso) or not self.penalised.any():
            return Fit(self.design, *exact_fit(self.design), penalised=False)
        w, working = self._solution
        coefficients = self.coefficients(w)
        if not np.isfinite(coefficients).all():
            raise InputError(TOO_LARGE)
        return Fit(self.design, coefficients, working, self.design.squared_error(working), penalised=True)

    def excess(self, w: Array) -> Any:
        """Worked out from w − minimum, so it stays exact where loss − lowest loss would be all rounding."""
        away = w - self.minimum
        miss = away @ self.bowl[0].T
        excess = (miss * miss).sum(axis=-1) / 2
        if self.lasso:
            pull = np.where(self.minimum == 0, self.gradient(self.minimum), -self.l1 * np.sign(self.minimum))
            excess += np.maximum(self.l1 * np.abs(w) + pull * w, 0) @ self.penalised
        return excess

    def away(self, w: Array) -> Array:
        """From the nearest minimum to `w`."""
        away = w - self.minimum
        return away - away @ self.free @ self.free.T if self.free.size else away

    def distance(self, w: Array) -> Any:
        return length(self.away(w))

    @lazy
    def _spread(self) -> float:
        """The size of what there is to fit, in the units of √(2 · loss)."""
        design = self.design
        return float((design.total or length(design.target) or self.rows**0.5) * self.row_weight**0.5)

    @lazy
    def tolerances(self) -> tuple[float, Array]:
        """How near the fitted values (as √(2 · excess)) and each weight must be to those of the minimum."""
        steepness = length(self.bowl[0], axis=0)
        rounding = 16 * EPS * float(steepness @ np.abs(self.minimum))
        fitted = TOLERANCE * self._spread + rounding
        return fitted, np.maximum(TOLERANCE * np.abs(self.minimum), fitted / np.maximum(steepness, 1e-150))

    def arrived(self, w: Array) -> Flags:
        """The fit alone is not enough: along a flat valley it looks right while the weights are far off."""
        fitted, each = self.tolerances
        near = np.asarray((np.abs(self.away(w)) <= each).all(axis=-1))
        if near.any():
            near &= self.excess(w) <= fitted**2 / 2 + 16 * EPS * (np.abs(w) @ self.l1)
        return near

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        return np.asarray(~(losses <= min(1e12 * self.ceiling(start), 1e295)))

    def ceiling(self, start: Array) -> float:
        """About the highest loss that a stable run from `start` meets."""
        hop = float(self.l1 @ self.l1) / (self.curvature.steepest or 1)  # A step across lasso's corner.
        return float(max(self.loss(start), self.loss(0 * start), self._spread**2, hop))

    def verdict(self, w: Array, arrived: bool) -> Outcome:
        return Outcome.CONVERGED if arrived else Outcome.UNFINISHED

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        curvature = self.curvature
        if batch_size:
            # No batch is steeper than its steepest rows, nor than all the rows together.
            whole = curvature.steepest / self.row_weight
            if self.average:
                steepest = min(
                    self._steepest_row + self.ridge, whole / (self.rows % batch_size or batch_size)
                )
            else:
                steepest = min(batch_size * (self._steepest_row + self.ridge / self.rows), whole)
            curvature = Curvature(steepest, steepest)
        return Scales(curvature, float(self.excess(start)) or self._spread**2, batched=bool(batch_size))

    @lazy
    def _steepest_row(self) -> float:
        return max(
            float((self.basis_matrix(self.design.x[rows]) ** 2).sum(axis=1).max())
            for rows in blocks(self.rows)
        )


def _sorted_triangle(stacked: Array) -> Array:
    """The heaviest rows go first, which keeps QR accurate when a penalty dwarfs the data, or the reverse."""
    return triangle_of(stacked[np.argsort(-length(stacked[:, :-1]), kind="stable")])
