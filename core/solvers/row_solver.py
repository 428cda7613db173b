"""The exact minimum of a loss other than squared error: sets up its rows, and picks the solver."""

from dataclasses import dataclass

import numpy as np

from ..budget import Budget
from ..data import Data
from ..inference.noise import robust_spread
from ..lazy import lazy
from ..losses import Loss
from ..models.features import middle, sample
from ..numerics.arrays import Array, Indices, finite
from ..objectives.basis_loss import BasisLoss
from .corner_solver import corner_minimum
from .design import Design
from .matrix import DesignMatrix, Unknowns, typical_size
from .newton_solver import smooth_minimum

EXACT_SPREAD = 0.025
"""Where most residuals are 0, so is their spread. This share of the spread of y stands in: small enough to
leave the fit close to those points, and large enough for descent to settle in the loss's round bottom."""
_KEPT_CELLS = 12_000_000


@dataclass(frozen=True, eq=False)
class Minimum:
    w: Array
    working: Array
    endless: bool
    """The loss falls for ever, and the weights are just a point far along the way."""
    work: float
    """What it took to find, with any automatic threshold."""


class RowSolver:
    """It works on combinations of the terms that are uncorrelated over the rows, whatever their units."""

    def __init__(self, design: Design, data: Data, loss: Loss, most_work: float) -> None:
        self.most_work = most_work
        self.design, self.asked, self.y = design, loss, data.y
        # Taken from y first, so that a large offset costs no digits. It belongs to the intercept.
        self.level = float(middle(sample(self.y))) if design.first and not loss.link else 0.0
        self._lift: Array = self.level * np.eye(design.size)[0]
        self._axes, self._to_working = design.whitening
        self.from_working: Array = self._axes.T @ design.triangle.r / design.rows**0.5

    def rows(self, most_kept: int = 0, budget: Budget | None = None) -> DesignMatrix:
        """Made afresh, so that any columns that it keeps are freed after use."""
        design = self.design
        stretch, weight = self.asked.row_factors(design.data.root_weights)

        def make(rows: slice | Indices) -> Array:
            columns = self._to_working.T @ design.features.columns(design.data.x[rows])
            return columns if stretch is None else columns * stretch[rows]

        y, budget = self.y - self.level, budget or Budget()
        return DesignMatrix(
            make, design.rank, y if stretch is None else y * stretch, weight, most_kept, budget
        )

    def whitened(self, working: Array) -> Array:
        """The weights of `rows`."""
        return np.asarray(self.from_working @ (working - self._lift))

    @lazy
    def _suited(self) -> tuple[Loss, Array | None, float]:
        """The loss, weights near its fit, and the work that they took."""
        if not self.asked.follows_spread:
            return self.asked.suited(1), None, 0.0
        budget, start = Budget(self.most_work), self.whitened(self.design.least_squares)
        return *suited_loss(self.rows(_KEPT_CELLS, budget), self.asked, start), budget.spent

    @property
    def loss(self) -> Loss:
        """With every setting filled in. A penalty does not change it."""
        return self._suited[0]

    def _solve(self, unknowns: Unknowns, start: Array | None = None) -> tuple[Array, bool, float]:
        budget = Budget(self.most_work - (earlier := self._suited[2]))
        if not self.design.rank:
            return np.zeros(unknowns.size), False, earlier
        if self.loss.corner:
            return corner_minimum(self.rows(0, budget), self.loss, unknowns), False, earlier + budget.spent
        bottom = smooth_minimum(self.rows(_KEPT_CELLS, budget), self.loss, unknowns, start)
        return bottom.z, bottom.endless, earlier + budget.spent

    def _working(self, v: Array) -> Array:
        design = self.design
        if design.rank == design.size:
            return self._to_working @ v + self._lift
        return design.smallest_for(self._axes @ v * design.rows**0.5) + self._lift

    @lazy
    def _unpenalised(self) -> tuple[Array, bool, float]:
        v, endless, work = self._solve(Unknowns.plain(self.design.rank), self._suited[1])
        return self._working(v), endless, work

    def minimum(self, objective: BasisLoss) -> Minimum:
        model, penalised = objective.model, objective.penalised > 0
        ridge = (objective.ridge / objective.row_weight) ** 0.5 * np.eye(model.size)[
            penalised & bool(objective.ridge)
        ]
        if objective.l1.any():  # Its zeros are exact only in the weights that it acts on.
            to_rows = self.from_working @ model.to_working
            start = None
            if self.design.rank == model.size <= 32 and not self.loss.link:
                # Among a few weights, dropping some from least squares is quicker than waking each.
                near = self.whitened(self.design.least_squares)
                start = np.linalg.lstsq(finite(to_rows), near, rcond=1e-3)[0].astype(np.float64)
            unknowns = Unknowns(to_rows, ridge, objective.l1 / objective.row_weight)
            w, endless, work = self._solve(unknowns, start)
            w = w + self._lift
            return Minimum(w, model.to_working @ w, endless, work)
        if len(ridge):
            unknowns = Unknowns(self.from_working, ridge @ model.from_working, objective.l1)
            working, endless, work = self._solve(unknowns)
            working = working + self._lift
        else:
            working, endless, work = self._unpenalised
        return Minimum(model.from_working @ working, working, endless, work)

    @lazy
    def waypoint(self) -> Array:
        """Working weights some way down a loss that falls for ever: its minimum under a slight ridge."""
        each = np.eye(self.design.rank)
        return self._working(
            self._solve(Unknowns(each, (self.design.rows / 2000) ** 0.5 * each, 0 * each[0]))[0]
        )


def suited_loss(rows: DesignMatrix, loss: Loss, least_squares: Array) -> tuple[Loss, Array]:
    """The loss that suits the residuals of its own unpenalised fit, and weights near that fit.

    The spread of the residuals sets the loss, which moves the fit, which changes the spread. The secant
    method finds where that comes to rest.
    """
    unknowns, unit, v = Unknowns.plain(rows.size), typical_size(rows.y), least_squares
    if len(rows) > 40_000:
        v = suited_loss(rows.sample(len(rows) // 16), loss, v)[1]
    residuals = rows.outputs(v) - rows.y
    if np.abs(residuals).max() <= 1e-10 * unit:
        return loss.suited(unit), v  # Every point is on the curve, so none is an outlier.
    spread = max(robust_spread(residuals), 1e-9 * unit)
    low, high, last = 0.0, np.inf, None
    for _ in range(100):
        v = smooth_minimum(rows, loss.suited(spread), unknowns, v).z
        residuals = rows.outputs(v) - rows.y
        gap = robust_spread(residuals) - spread
        low, high = (spread, high) if gap > 0 else (low, spread)
        if abs(gap) <= 1e-9 * spread + 1e-15 * unit or high - low <= 1e-9 * low:
            break
        if high < 1e-10 * unit:
            # The fit passes through half of the points. That shows something only if it could not pass
            # through any that many.
            others = residuals[np.abs(residuals) > 1e-8 * unit]
            by_design = len(others) and len(rows) - len(others) <= rows.size
            return loss.suited(robust_spread(others) if by_design else EXACT_SPREAD * unit), v
        guess = spread + gap
        if last is not None and gap != last[1]:
            guess = spread - gap * (spread - last[0]) / (gap - last[1])
        if not max(low, spread / 30) < guess < high:
            guess = 2 * spread + gap if high == np.inf else (low + high) / 2 if low else spread / 4
        last, spread = (spread, gap), guess
    return loss.suited(spread), v
