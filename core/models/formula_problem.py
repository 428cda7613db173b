"""A typed formula fitted to points: the parts that make it, and its best fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..budget import Budget, Tally, all_or_nothing
from ..data import Data, Groups
from ..error_rules import ErrorRule
from ..errors import InputError
from ..fit import Fit
from ..formula.columns import left_formula, sides, with_left_side
from ..formula.names import input_spellings, own_names, plain_names
from ..geometry.nonconvex import Defaults, NonConvex
from ..geometry.survey import checked_box
from ..lazy import lazy
from ..losses import Loss, Squared, data_for
from ..numerics.arrays import EPS, Array, finite, numbers
from ..objectives.formula_loss import FormulaLoss
from ..problem import Problem
from ..solvers.search.best_fit import pool_of
from ..solvers.search.polish import Linearised
from .error_bars import WithErrorBars
from .formula import FormulaModel, named_inputs
from .formula_fit import FormulaFit, fit_of
from .named_curves import read_model, spelled_out
from .peaks import Peaks
from .rows import Rows
from .specification import Bounds, Solved, Specification, Start, specify

_SURVEY_ROWS = 300


class WarmStart(NamedTuple):
    """What a fit to points that have moved only a little can take over, so that it needs no search."""

    spec: Specification
    values: Array
    hurried: bool = False
    scales: Array | None = None
    defaults: Defaults | None = None


@dataclass(frozen=True, eq=False)
class FormulaSolver:
    """Finds the best fit when it is first asked for. Problems that differ only in their descent share one."""

    data: Data
    spec: Specification
    budget: Budget
    """That of one stage of the fit."""
    warm_start: WarmStart | None = None
    tally: Tally = field(default_factory=Tally, init=False)

    @lazy
    def rows(self) -> Rows:
        inputs = named_inputs(self.data.x, self.spec.formula.inputs, len(self.data.group_labels))
        return Rows(inputs, np.ascontiguousarray(self.data.y), self.data.root_weights)

    @lazy
    def solved(self) -> Solved:
        budget = self.budget.in_stages()
        with self.tally, all_or_nothing():
            if warm := self.warm_start:
                near = warm.spec.follow(self.rows, warm.values, warm.hurried, budget)
                if np.isfinite(near.solution.at.sse):
                    return near
            return self.spec.solve(self.rows, budget)

    @lazy
    def fit(self) -> FormulaFit:
        solved = self.solved
        with self.tally, all_or_nothing():
            return fit_of(self.data, self.rows, solved)

    def fit_from(self, start: Mapping[str, float]) -> FormulaFit:
        spec, rows = self.spec, self.rows
        if start.keys() >= {*spec.free}:
            near = spec.solve(rows, Budget(self.budget.total), spec.curve.hinted(start))
            if np.isfinite(near.solution.at.sse):
                fit = fit_of(self.data, rows, near, searched=lambda: self.solved)
                if fit.is_minimum and (fit.rank == fit.size or fit.sse <= self.fit.sse * (1 + 1e-9)):
                    return fit
        hinted = replace(spec, hints={**spec.hints, **start})
        return fit_of(self.data, rows, hinted.solve(rows, Budget(self.budget.total)))

    @np.errstate(all="ignore")
    def model(self, standardize: bool) -> FormulaModel:
        """A standardized weight moves the curve by about its own change, as on a basis."""
        solution, scales = self.solved.solution, self.warm_start.scales if self.warm_start else None
        if standardize and scales is None:
            sizes, root = np.abs(solution.at.values), np.sqrt(len(self.data))
            scales = root / solution.at.lengths
            # A parameter that hardly matters at the fit goes by its own size.
            own = np.where(sizes > 0, sizes, 1) * root / self.rows.spread
            usable = np.isfinite(scales) & (scales > 0) & (self.fit.is_minimum | (scales < 1e3 * own))
            scales = np.where(usable, scales, np.clip(own, 1e-300, 1e300))
        return FormulaModel(
            solution.curve, self.spec.formula.inputs, self.data, scales if standardize else None
        )


class FormulaProblem(Problem):
    """`labels` are all the parameters. The weights of descent are those that are not fixed, in that order."""

    model: FormulaModel

    def __init__(
        self,
        solver: FormulaSolver,
        standardize: bool = False,
        average: bool = True,
        box: ArrayLike | None = None,
    ) -> None:
        super().__init__(solver.data, partial(solver.model, standardize), solver.spec.loss, average=average)
        self.solver, self.spec, self.standardize = solver, solver.spec, standardize
        self.size, self.labels = len(self.spec.free), self.spec.labels
        self._box = None if box is None or self.size > 2 else checked_box(box, self.spec.free)
        self._defaults = solver.warm_start.defaults if solver.warm_start else None

    def within(self, box: ArrayLike | None) -> "FormulaProblem":
        """The same fit, with another box to survey."""
        return FormulaProblem(self.solver, self.standardize, self.average, box)

    def following(self, warm_start: WarmStart | None) -> "FormulaProblem":
        """This problem during a drag. Its fit is refined from an earlier one, or searched for briefly."""
        warm = warm_start
        if warm and warm.spec.loss != self.spec.loss:  # Otherwise its curve keeps its derivatives.
            warm = warm._replace(spec=replace(warm.spec, loss=self.spec.loss))
        solver = FormulaSolver(self.data, self.spec, Budget(self.solver.budget.total / 30), warm)
        return FormulaProblem(solver, self.standardize, self.average, self._box)

    @property
    def warm_start(self) -> WarmStart:
        """For the next move of a drag."""
        made, (solution, _, spec) = vars(self), self.solver.solved
        scales = self.model.scales if "model" in made and self.standardize else None
        defaults = self.geometry.snapshot() if "geometry" in made else None
        return WarmStart(spec, solution.at.values, True, scales, defaults)

    def with_data(self, data: Data) -> "FormulaProblem":
        solution, _, spec = self.solver.solved
        warm = (self.solver.warm_start or WarmStart(spec, solution.at.values))._replace(
            spec=spec, values=solution.at.values
        )
        solver = FormulaSolver(data, self.spec, Budget(self.solver.budget.total), warm)
        return FormulaProblem(solver, self.standardize, self.average, self._box)

    @property
    def work(self) -> float:
        _ = self.solver.fit
        return self.solver.tally.work

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {"standardize": self.standardize, "average": self.average}

    def with_loss(self, **changes: Any) -> "FormulaProblem":
        """The same fit, descended with another `standardize` or `average`."""
        if not changes.keys() <= self.loss_settings.keys():
            raise InputError("A formula takes no penalty.")
        return FormulaProblem(self.solver, box=self._box, **(self.loss_settings | changes))

    def weights(self, coefficients: ArrayLike) -> Array:
        """From the free parameters, or from all of them, as a fit's coefficients are."""
        values = numbers(coefficients, "the coefficients")
        if values.shape[-1:] == (len(self.labels),):
            values = values[..., [name in self.spec.free for name in self.labels]]
        return super().weights(values)

    def solve(self, start: Start | None = None) -> FormulaFit:
        """The best fit that the search finds or, from a whole `start`, the minimum downhill from it.

        The search takes over from a start that leads to no minimum, and a partial start is a hint to it.
        """
        return self.solver.fit_from(given) if (given := self.spec.started(start)) else self.solver.fit

    def fit_at(self, first: Fit, at: Linearised, data: Data) -> FormulaFit:
        assert isinstance(first, FormulaFit)
        warm = WarmStart(replace(self.spec, formula=first.parsed), first.model.coefficients(at.values))
        return FormulaSolver(data, self.spec, Budget.of("search"), warm).fit

    def with_separate(self, name: str) -> Problem:
        """One of its starts is this fit, so it fits at least as well."""
        fit, spec = self.solve(), self.solver.solved.spec
        can_differ = {*spec.free} & {*spec.formula.parameters}
        if len(self.group_labels) < 2 or spec.grouped.offsets or name not in can_differ:
            return super().with_separate(name)
        grouped = replace(spec.grouped, separate=(*spec.grouped.separate, name))
        values = dict(zip(fit.labels, fit.coefficients.tolist(), strict=True))
        values |= dict.fromkeys(grouped.copies(name), values[name])
        bounds = {copy: ends for each, ends in spec.bounds.items() for copy in (each, *grouped.copies(each))}
        freed = replace(spec, grouped=grouped, bounds=bounds, hints=values)
        return FormulaProblem(FormulaSolver(self.data, freed, Budget(self.solver.budget.total)))

    @lazy
    def formula(self) -> str:
        return self.solver.solved.spec.formula.text

    @lazy
    def row_loss(self) -> Loss:
        return self.solver.solved.loss

    @property
    def _is_surveyed(self) -> bool:
        """A survey is too slow for a drag, which keeps the last one's box and minima."""
        return self._box is not None and not self._defaults

    def _loss_on(self, rows: Rows) -> FormulaLoss:
        whole = 1 if self.average else self.rows * self.row_weight
        return FormulaLoss(self.formula, self.model, rows, self.row_loss, self.average, whole)

    @lazy
    def objective(self) -> FormulaLoss:
        return self._loss_on(self.solver.rows)

    @lazy
    @np.errstate(all="ignore")
    def _sketched_loss(self) -> FormulaLoss:
        """The loss on so few rows that it is quick to draw."""
        rows, (curve, at, *_) = self.solver.rows, self.solver.solved.solution
        count = Budget.of("surface").share(0.75).count(curve.work(10_000), 40, _SURVEY_ROWS)
        if self.rows <= count:
            return self.objective
        if self._is_surveyed:
            order = np.argsort(rows.along, kind="stable")
            return self._loss_on(rows[order[np.linspace(0, self.rows - 1, count).astype(np.intp)]])
        some = pool_of(curve, rows).sketched(count // 2)
        some = some.reweighted(np.full(len(some), np.sqrt(len(some) / self.rows)))
        fitted = curve.over(at.values, some)
        if self.row_loss.corner or self.row_loss.link:  # Points on the curve have the same best fit.
            return self._loss_on(replace(some, y=fitted) if self.row_loss.link else some)
        # These rows are nudged so that their best fit is that of all the rows.
        slopes = finite(curve.over(at.values, some, slopes=True) / at.lengths[:, None])
        pulls = self.row_loss.slope(some.weighted(some.y), some.weighted(fitted))
        nudge = np.linalg.lstsq(some.weighted(slopes).T, finite(pulls))[0] @ slopes
        return self._loss_on(replace(some, y=some.y - nudge))

    @lazy
    def geometry(self) -> NonConvex:
        objective, sketch, scales = self.objective, self._sketched_loss, self.model.scales
        spread = self.solver.rows.spread / np.sqrt(self.rows)
        whole = objective.whole * objective.typical_curvature(spread / 4)
        smooth = FormulaLoss(self.formula, self.model, sketch.data, Squared(), True, 4 * whole)
        box = self._box / scales[:, None] if self._box is not None and self._is_surveyed else None
        best = self.solver.solved.solution.at.values / scales
        if self.row_loss.link and self.solver.fit.fault and np.isnan(objective.loss(best)):
            # The curve touches the end of a mean's range, and the scales' rounding has taken it over.
            near = best * (1 + EPS * np.random.default_rng(0).integers(-8, 9, (32, len(best))))
            best = next((w for w in near if np.isfinite(objective.loss(w))), best)
        return NonConvex(
            objective,
            box,
            best=best if box is None or self.solver.fit.is_minimum else None,
            rise=spread**2 / 2 * whole,
            sketch=sketch,
            smooth=smooth if self.row_loss.corner else None,
            defaults=self._defaults,
        )

    @lazy
    def sketch(self) -> Problem:
        if self._sketched_loss is self.objective:
            return self
        return self.approximated(self._sketched_loss, self.geometry.sketched())


class Model(WithErrorBars, FormulaProblem):
    """A curve such as A*exp(-x/tau) + C, fitted to points. No starting values are needed.

    If `standardize`, each weight of descent is a parameter over a scale. With one or two weights, a `box` is
    surveyed for other minima. `start` is a hint to the search. Each of `groups` gets an offset or, if some
    parameters are named as `shared`, its own value of all the others. Under a loss with a link, the formula
    is the mean count or the probability itself. With `logged`, y is a logarithm and so is the model.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        formula: str | Peaks,
        box: ArrayLike | None = None,
        average: bool = True,
        *,
        sigma: ArrayLike | ErrorRule | None = None,
        x_sigma: ArrayLike | None = None,
        absolute: bool = False,
        totals: ArrayLike | None = None,
        fixed: Mapping[str, float] | None = None,
        bounds: Bounds | None = None,
        start: Start | None = None,
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        names: Sequence[str] | None = None,
        standardize: bool = False,
        groups: Groups | ArrayLike | None = None,
        shared: Sequence[str] | None = None,
        logged: bool = False,
        budget: Budget | None = None,
    ) -> None:
        data = data_for(
            loss, x, y, names, sigma=sigma, x_sigma=x_sigma, absolute=absolute, totals=totals, groups=groups
        )
        inputs = (
            data.input_names
            if names is not None
            else own_names(x, len(data.input_names), spelled_out(formula))
        )
        data = replace(data, names=(*inputs, *data.names[len(inputs) :]), logged=logged)
        known = {*input_spellings(inputs), *plain_names(len(inputs))}
        if isinstance(formula, str) and (left := left_formula(formula, known)):
            data, formula = with_left_side(data, left), sides(formula)[1]
        data = loss.read(data)
        spec = specify(read_model(formula, inputs), data, loss, fixed, bounds, start, shared)
        own = Budget(budget.total) if budget else Budget.of("search")
        super().__init__(FormulaSolver(data, spec, own), standardize, average, box)
