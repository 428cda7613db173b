"""A typed formula fitted to points: the parts that make it, and its best fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..formula.names import own_names
from ..geometry.nonconvex import Defaults, NonConvex
from ..geometry.survey import checked_box
from ..lazy import lazy
from ..losses import Loss, Squared, error_bars, trust_of
from ..numerics.arrays import Array, finite, numbers, points
from ..objectives.formula_loss import FormulaLoss
from ..problem import Problem
from ..solvers.reweighting import chord
from ..solvers.search.best_fit import pool_of
from ..solvers.search.multistart import BUDGET
from ..solvers.search.rows import Rows
from .formula import FormulaModel
from .formula_fit import FormulaFit, fit_of
from .groups import Groups
from .named_curves import read_model
from .specification import Bounds, Solved, Specification, Start, specify

_SURVEY_ROWS = 300


class WarmStart(NamedTuple):
    """What a fit to points that have moved only a little can take over, so that it needs no search."""

    spec: Specification
    values: Array
    hurried: bool = False
    scales: Array | None = None
    defaults: Defaults | None = None


class Model(Problem):
    """A curve such as A*exp(-x/tau) + C, fitted to points. No starting values are needed.

    `labels` are all the parameters. The weights of descent are those that are not `fixed`, in that order and,
    if `standardize`, each divided by a scale. With one or two weights, a `box` is surveyed for other minima.
    `start` gives the search a hint for some parameters. With `logged`, y is a logarithm and so is the model.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        formula: str,
        box: ArrayLike | None = None,
        average: bool = True,
        *,
        sigma: ArrayLike | None = None,
        absolute: bool = False,
        fixed: Mapping[str, float] | None = None,
        bounds: Bounds | None = None,
        start: Start | None = None,
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        names: Sequence[str] | None = None,
        standardize: bool = False,
        groups: Groups | ArrayLike | None = None,
        logged: bool = False,
        budget: float = BUDGET,
    ) -> None:
        table, (x, y) = x, points(x, y)
        count = x.shape[1]
        names = own_names(table, count, formula) if names is None else names
        self.names = (names,) if isinstance(names, str) else tuple(map(str, names))
        if len(self.names) != count:
            raise InputError(f"x has {count} columns but names has {len(self.names)}.")
        parsed, offsets = read_model(formula, self.names), []
        if groups is not None:
            groups = Groups.of(groups)
            x, self.group_labels, self.names = (
                groups.appended_to(x),
                groups.labels,
                (*self.names, groups.name),
            )
            offsets = [f"{groups.name} = {label}" for label in groups.labels[1:]]
        spec = specify(parsed, fixed, bounds, loss, logged=logged, offsets=tuple(offsets), budget=budget)
        self.spec = replace(spec, hints=spec.started(start))
        self.size, self.labels = len(spec.free), spec.labels
        self.l1, self.penalised = np.zeros(self.size), np.zeros(self.size)
        self._box = self._checked(box)
        self.average, self.standardize, self.absolute = average, standardize, bool(absolute)
        self._take(x, y, sigma, None)

    def _take(self, x: Array, y: Array, sigma: ArrayLike | None, warm_start: WarmStart | None) -> None:
        self.x, self.y, self.rows, self._warm_start = x, y, len(y), warm_start
        self.sigma = None if sigma is None else error_bars(sigma, len(y))
        inputs = {name: np.ascontiguousarray(x[:, at]) for name, at in self.spec.columns(x.shape[1]).items()}
        self.data = Rows(
            inputs, np.ascontiguousarray(y), None if self.sigma is None else trust_of(self.sigma)
        )

    def _copy(self, *kept: str) -> "Model":
        """With nothing that has been worked out, apart from what is `kept`."""
        other, lazies = (
            object.__new__(Model),
            {n for n, member in vars(Model).items() if isinstance(member, lazy)},
        )
        vars(other).update(
            {name: value for name, value in vars(self).items() if name in kept or name not in lazies}
        )
        return other

    def _checked(self, box: ArrayLike | None) -> Array | None:
        return None if box is None or self.size > 2 else checked_box(box, self.spec.free)

    def within(self, box: ArrayLike | None) -> "Model":
        """The same fit, with another box to survey."""
        other = self._copy("solved", "_fit")
        other._box = self._checked(box)
        return other

    def following(self, warm_start: WarmStart | None) -> "Model":
        """This problem during a drag. Its fit is refined from an earlier one, or searched for briefly."""
        other = self._copy()
        other.spec = replace(self.spec, budget=self.spec.budget / 30)
        if warm_start:
            other._warm_start = warm_start._replace(spec=replace(warm_start.spec, loss=self.spec.loss))
        return other

    @property
    def warm_start(self) -> WarmStart:
        """For the next move of a drag."""
        parts = vars(self)
        scales = self.model.scales if "model" in parts and self.standardize else None
        defaults = self.geometry.snapshot() if "geometry" in parts else None
        return WarmStart(self.solved.spec, self.solved.solution.at.values, True, scales, defaults)

    def with_points(self, x: Array, y: Array, sigma: Array | None = None) -> "Model":
        other = self._copy()
        other._take(*points(x, y), sigma, WarmStart(self.solved.spec, self.solved.solution.at.values))
        return other

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {"standardize": self.standardize, "average": self.average}

    def with_loss(self, **changes: Any) -> "Model":
        """The same fit, descended with another `standardize` or `average`."""
        if not changes.keys() <= self.loss_settings.keys():
            raise InputError("A formula takes no penalty.")
        other = self._copy("solved", "_fit")
        vars(other).update(changes)
        return other

    def weights(self, coefficients: ArrayLike) -> Array:
        """From the free parameters, or from all of them, as a fit's coefficients are."""
        values = numbers(coefficients, "the coefficients")
        if values.shape[-1:] == (len(self.labels),):
            values = values[..., [name in self.spec.free for name in self.labels]]
        return super().weights(values)

    # The best fit

    @lazy
    def solved(self) -> Solved:
        if self._warm_start:
            near = self._warm_start.spec.follow(self.data, self._warm_start.values, self._warm_start.hurried)
            if np.isfinite(near.solution.at.sse):
                return near
        return self.spec.solve(self.data)

    def solve(self, start: Start | None = None) -> FormulaFit:
        """The best fit that the search finds or, from a whole `start`, the minimum downhill from it.

        The search takes over from a start that leads to no minimum, and a partial start is a hint to it.
        """
        if not (given := self.spec.started(start)):
            return self._fit
        if len(given) == self.size:
            near = self.spec.solve(self.data, self.spec.curve.hinted(given))
            if np.isfinite(near.solution.at.sse):
                fit = fit_of(self, near, searched=lambda: self.solved)
                if fit.is_minimum and (fit.rank == fit.size or fit.sse <= self._fit.sse * (1 + 1e-9)):
                    return fit
        return fit_of(self, replace(self.spec, hints={**self.spec.hints, **given}).solve(self.data))

    @lazy
    def _fit(self) -> FormulaFit:
        return fit_of(self, self.solved)

    # The parts, each worked out when descent first asks for it

    @property
    def formula(self) -> str:  # type: ignore[override]
        return self.solved.spec.formula.text

    @property
    def row_loss(self) -> Loss:  # type: ignore[override]
        return self.solved.loss

    @lazy
    @np.errstate(all="ignore")
    def model(self) -> FormulaModel:  # type: ignore[override]
        """A standardized weight moves the curve by about its own change, as on a basis."""
        solution, scales = self.solved.solution, self._warm_start.scales if self._warm_start else None
        if self.standardize and scales is None:
            sizes = np.abs(solution.at.values)
            scales = np.sqrt(self.rows) / solution.at.lengths
            # A parameter that hardly matters at the fit goes by its own size.
            own = np.where(sizes > 0, sizes, 1) * np.sqrt(self.rows) / self.data.spread
            scales = np.where(
                np.isfinite(scales) & (self._fit.is_minimum | (scales < 1e3 * own)), scales, own
            )
        columns = self.spec.columns(self.x.shape[1])
        return FormulaModel(solution.curve, columns, self.names, scales if self.standardize else None)

    @property
    def _is_surveyed(self) -> bool:
        """A survey is too slow for a drag, which keeps the last one's box and minima."""
        return self._box is not None and not (self._warm_start and self._warm_start.defaults)

    def _loss_on(self, data: Rows) -> FormulaLoss:
        whole = 1 if self.average else self.rows
        return FormulaLoss(self.formula, self.model, data, self.row_loss, self.average, whole)

    @lazy
    def objective(self) -> FormulaLoss:  # type: ignore[override]
        return self._loss_on(self.data)

    @lazy
    @np.errstate(all="ignore")
    def _likeness(self) -> FormulaLoss:
        """The loss on so few rows that it is quick to draw."""
        curve, values = self.solved.solution.curve, self.solved.solution.at.values
        count = int(np.clip(30_000 / curve.work(10_000) * 10, 40, _SURVEY_ROWS))
        if self.rows <= count:
            return self.objective
        if self._is_surveyed:
            order = np.argsort(self.data.along, kind="stable")
            return self._loss_on(self.data[order[np.linspace(0, self.rows - 1, count).astype(np.intp)]])
        some = pool_of(curve, self.data).sketched(count // 2)
        some = some.reweighted(np.full(len(some), np.sqrt(len(some) / self.rows)))
        # These rows are nudged so that their best fit is that of all the rows.
        slopes = finite(curve.over(values, some, slopes=True) / self.solved.solution.at.lengths[:, None])
        pulls = self.row_loss.slope(some.weighted(some.y), some.weighted(curve.over(values, some)))
        nudge = np.linalg.lstsq(some.weighted(slopes).T, finite(pulls))[0] @ slopes
        return self._loss_on(some if self.row_loss.cornered else replace(some, y=some.y - nudge))

    @lazy
    def geometry(self) -> NonConvex:  # type: ignore[override]
        objective, sketch, scales = self.objective, self._likeness, self.model.scales
        spread = self.data.spread / np.sqrt(self.rows)
        whole = objective.whole * float(chord(self.row_loss, np.array([spread / 4]), np.zeros(1))[0])
        smooth = FormulaLoss(self.formula, self.model, sketch.data, Squared(), True, 4 * whole)
        box = self._box / scales[:, None] if self._box is not None and self._is_surveyed else None
        return NonConvex(
            objective,
            box,
            best=self.solved.solution.at.values / scales if box is None or self._fit.is_minimum else None,
            rise=spread**2 / 2 * whole,
            sketch=sketch,
            smooth=smooth if self.row_loss.cornered else None,
            defaults=self._warm_start.defaults if self._warm_start else None,
        )

    @lazy
    def sketch(self) -> Problem:
        if self._likeness is self.objective:
            return self
        return Problem(self.model, self._likeness, self.geometry.sketched())
