"""The geometry of any other convex loss on a basis. It is no bowl, but a bowl stands in for its sizes."""

from abc import abstractmethod

import numpy as np

from ..budget import TooMuchWork
from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Flags, finite, length
from ..objectives.base import Curvature, Scales
from ..objectives.basis_loss import TOO_STEEP, BasisLoss
from ..solvers.matrix import typical_size
from ..solvers.penalised import sorted_triangle
from ..solvers.row_solver import Minimum, RowSolver
from .bowl import Valley

_STEPS_ACROSS_CORNER = 12
"""A default step crosses to the minimum in about so many steps, and then hops visibly about the corner."""
_STEPS_ACROSS_SMOOTH = 400
"""A step that can settle at the minimum is preferred unless it would take more than these to get there."""


class Convex(Valley):
    def __init__(self, objective: BasisLoss, solver: RowSolver) -> None:
        super().__init__(objective)
        self._solver, self._loss = solver, objective.row_loss
        if self._loss.corner:
            self.judging_work += objective.rows / 200

    @lazy
    def _sought(self) -> Minimum | str:
        """A refusal may have taken as long as an answer, so it is kept too."""
        try:
            return self._solver.minimum(self.objective)
        except TooMuchWork:
            raise
        except InputError as error:
            return str(error)

    @property
    def _found(self) -> Minimum:
        if isinstance(self._sought, str):
            raise InputError(self._sought)
        return self._sought

    @property
    def work(self) -> float:
        """What the search for the minimum took."""
        return self._solver.most_work if isinstance(self._sought, str) else self._sought.work

    @property
    def solution(self) -> tuple[Array, Array]:
        return self._found.w, self._found.working

    @property
    def minimum(self) -> Array | None:
        return None if self._found.endless else self._found.w

    @lazy
    def centre(self) -> Array:
        return self.model.from_working @ self._solver.waypoint if self._found.endless else self._found.w

    @lazy
    def floor(self) -> float:
        """Where there is no minimum, what the loss falls toward."""
        w, objective = self._found.w, self.objective
        costs = objective.matrix.weighted(self._loss.value(*self._outputs))
        floor = float(objective.penalised_loss(costs.sum() * objective.row_weight, w))
        return (
            0.0
            if self._found.endless and abs(floor) < 1e-15 * objective.rows * objective.row_weight
            else floor
        )

    @lazy
    def _outputs(self) -> tuple[Array, Array]:
        """The outputs at the minimum, and y, with all their digits."""
        rows = self._solver.rows()
        return rows.outputs(self._solver.whitened(self._found.working)), rows.y

    def _hessian_at(self, v: Array, beyond: float = 1.0) -> Array:
        """The rows' mean Hessian in the solver's coordinates, with each residual times `beyond`."""
        rows, total = self._solver.rows(), np.zeros((len(v), len(v)))
        for at, columns in rows.blocks():
            y = rows.y[at]
            hessian = self._loss.curvature(y + beyond * (v @ columns - y), y)
            total += (columns * rows.weighted(hessian, at)) @ columns.T
        return total / len(rows)

    def _root(self, hessian: Array | float) -> Array:
        """Of the bowl that has this Hessian, or multiple of the identity, in the solver's coordinates."""
        objective = self.objective
        a = self._solver.from_working @ self.model.to_working * (objective.rows * objective.row_weight) ** 0.5
        if not np.abs(a).max(initial=0) < 1e150:
            raise InputError(TOO_STEEP)
        if isinstance(hessian, float):
            a = hessian**0.5 * a
        else:
            values, axes = np.linalg.eigh(hessian)
            a = (axes * np.sqrt(np.maximum(values, 1e-14 * values.max(initial=0)))).T @ a
        return sorted_triangle(np.vstack([a, np.diag(objective.ridge**0.5 * objective.penalised)]))

    @property
    @abstractmethod
    def _hessian(self) -> Array | float:
        """That of the bowl that stands in, as `_root` takes it."""

    @lazy
    def root(self) -> Array:
        return self._root(self._hessian)

    def arrived(self, w: Array) -> Flags:
        if self._found.endless:
            return np.zeros(w.shape[:-1], dtype=bool)
        fitted, each = self.tolerances
        away = self.away(w)
        near = np.asarray((np.abs(away) <= each).all(axis=-1) & (length(away @ self.root.T) <= fitted))
        if self._loss.corner or self.flat_bottomed:  # Then other weights may be just as good.
            near |= self.excess(w) <= fitted**2 / 2 + 16 * EPS * self.floor
        return near

    def is_the_minimum(self, arrived: Array) -> bool:
        return not self.free.size and bool((np.abs(self.away(arrived)) <= self.tolerances[1]).all())

    @abstractmethod
    def _curvatures_from(self, start: Array, batched: bool) -> tuple[float, Array | float]:
        """To choose steps for: the curvature of one row's cost, and the rows' mean Hessian."""

    @np.errstate(all="ignore")
    def scales(self, start: Array, batch_size: int | None) -> Scales:
        each_row, hessian = self._curvatures_from(start, bool(batch_size))
        curvature = self.curvature_of(self.axes_of(self._root(hessian))[0])
        if batch_size:
            steepest = self.objective.steepest_batch(start, curvature.steepest, batch_size, each_row)
            if self._loss.corner:  # No row can throw the run out, so the steepest need not be feared.
                steepest = min(steepest, 2 * curvature.steepest)
            curvature = Curvature(steepest, steepest)
        drop = float(self.excess(start))
        return Scales(curvature, drop if drop > self.tolerances[0] ** 2 else self.spread**2, bool(batch_size))


class Robust(Convex):
    """For a loss of the residual. A parabola through its slopes stands in for each row's cost."""

    def _secant(self, size: float) -> float:
        """The curvature of the parabola that has this loss's slopes at residuals of ± `size`."""
        low, high = self._loss.slope(np.array([-size, size]), np.zeros(2))
        return float(high - low) / (2 * size)

    @lazy
    def _sizes(self) -> tuple[float, float]:
        """Of y about its middle, and of a residual. Outliers move neither."""
        outputs, y = self._outputs
        unit, residuals = typical_size(y), outputs - y
        missed = residuals[np.abs(residuals) > 1e-9 * unit]
        return unit, min(typical_size(missed), unit) if len(missed) else unit

    @lazy
    def _hessian(self) -> float:
        return self._secant(self._sizes[1])

    @lazy
    def spread(self) -> float:
        total = self.objective.rows * self.objective.row_weight
        return float(self._sizes[0] * (self._hessian * total) ** 0.5)

    @lazy
    def flat_bottomed(self) -> bool:
        """Whether a smooth loss is straight, in some direction, on every row that the direction moves."""
        if self._loss.corner or self.objective.ridge:
            return False
        hessian = np.linalg.eigvalsh(self._hessian_at(self._solver.whitened(self._found.working), 1 + 1e-6))
        return bool(hessian.min(initial=1) <= 1e-12 * hessian.max(initial=0))

    def _curvatures_from(self, start: Array, batched: bool) -> tuple[float, float]:
        way = float(length(self._solver.from_working @ self.model.working(start - self.centre)))
        way = way if way > 1e-6 * self._sizes[0] else self._sizes[1]
        each_row = self._secant(way / (_STEPS_ACROSS_CORNER if self._loss.corner else _STEPS_ACROSS_SMOOTH))
        return each_row, each_row


class Likelihood(Convex):
    """For a loss with a link. Its own Hessian at the minimum gives the bowl, and it may fall for ever."""

    @property
    def no_minimum_because(self) -> str:
        return self._reason_and_cure[0] if self._found.endless else ""

    @property
    def _reason_and_cure(self) -> tuple[str, str]:
        penalty = self.objective.penalty
        if not self._loss.gives_probability:
            cure = "Leave those rows out" if penalty or self.design.data.group_labels else "Add some ridge"
            return "some counts are all 0, so the loss falls for ever as their fitted mean nears 0", cure
        if penalty and self.objective.penalised.any():
            return "a group holds only one class, so its offset grows for ever", "Fit the groups pooled"
        cure = "Fit the groups pooled" if penalty else "Add some ridge"
        return "the classes can be separated, so the loss falls for ever as the weights grow", cure

    @property
    def solution(self) -> tuple[Array, Array]:
        if self._found.endless:
            raise InputError("There is no best fit: {}. {}.".format(*self._reason_and_cure))
        return super().solution

    @lazy
    def _hessian(self) -> Array:
        return self._hessian_at(self._solver.whitened(self.model.working(self.centre)))

    @lazy
    def _sharpest(self) -> float:
        """The greatest curvature of a row's cost, at an output of 0 or at the minimum."""
        outputs, y = self._outputs
        return float(max(self._loss.curvature(0 * y, y).max(), self._loss.curvature(outputs, y).max()))

    @lazy
    def spread(self) -> float:
        return float((self.objective.rows * self.objective.row_weight * self._sharpest) ** 0.5 / 2)

    def _curvatures_from(self, start: Array, batched: bool) -> tuple[float, Array | float]:
        if self._loss.gives_probability or batched:
            return self._sharpest, self._sharpest
        # This curvature has no ceiling, so take twice that at the steeper end of the way.
        at_start = finite(self._hessian_at(self._solver.whitened(self.model.working(start))))
        return self._sharpest, 2 * max(self._hessian, at_start, key=np.trace)
