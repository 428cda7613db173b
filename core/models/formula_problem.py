"""A typed formula fitted to points: the parts that make it, and its best fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..formula import read_formula
from ..formula.names import own_names
from ..geometry.grid_survey import GridSurvey, checked_box
from ..geometry.searched import Outset, SearchedGeometry
from ..geometry.surveyed import SurveyedGeometry
from ..lazy import lazy
from ..losses import Loss, Squared, error_bars, trust_of
from ..numerics.arrays import Array, finite, numbers, points
from ..objectives.base import TOLERANCE
from ..objectives.formula_loss import FormulaLoss
from ..problem import Problem
from ..solvers.search.best_fit import pool_of
from ..solvers.search.rows import Rows
from ..solvers.search.search import BUDGET
from .formula import FormulaModel
from .formula_fit import FormulaFit, fit_of
from .groups import Groups
from .recipe import Bounds, Recipe, Solved, Start, checked_recipe

_SURVEY_ROWS = 300


class Precedent(NamedTuple):
    """What a fit to points that have moved only a little can take over, so that it needs no search."""

    recipe: Recipe
    values: Array
    hurried: bool = False
    scales: Array | None = None
    outset: Outset | None = None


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
        parsed, offsets = read_formula(formula, self.names), []
        if groups is not None:
            groups = Groups.of(groups)
            x, self.group_labels, self.names = (
                groups.appended_to(x),
                groups.labels,
                (*self.names, groups.name),
            )
            offsets = [f"{groups.name} = {label}" for label in groups.labels[1:]]
        recipe = checked_recipe(
            parsed, fixed, bounds, loss, logged=logged, offsets=tuple(offsets), budget=budget
        )
        self.recipe = replace(recipe, hints=recipe.started(start))
        self.size, self.labels = len(recipe.free), recipe.labels
        self.l1, self.penalised = np.zeros(self.size), np.zeros(self.size)
        self._box = self._checked(box)
        self.average, self.standardize, self.absolute = average, standardize, bool(absolute)
        self._take(x, y, sigma, None)

    def _take(self, x: Array, y: Array, sigma: ArrayLike | None, precedent: Precedent | None) -> None:
        self.x, self.y, self.rows, self._precedent = x, y, len(y), precedent
        self.sigma = None if sigma is None else error_bars(sigma, len(y))
        inputs = {
            name: np.ascontiguousarray(x[:, at]) for name, at in self.recipe.columns(x.shape[1]).items()
        }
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
        return None if box is None or self.size > 2 else checked_box(box, self.recipe.free)

    def within(self, box: ArrayLike | None) -> "Model":
        """The same fit, with another box to survey."""
        other = self._copy("solved", "_fit")
        other._box = self._checked(box)
        return other

    def following(self, precedent: Precedent | None) -> "Model":
        """This problem during a drag. Its fit is refined from an earlier one, or searched for briefly."""
        other = self._copy()
        other.recipe = replace(self.recipe, budget=self.recipe.budget / 30)
        if precedent:
            other._precedent = precedent._replace(recipe=replace(precedent.recipe, loss=self.recipe.loss))
        return other

    @property
    def precedent(self) -> Precedent:
        """For the next move of a drag."""
        parts = vars(self)
        scales = self.model.scales if "model" in parts and self.standardize else None
        geometry, outset = parts.get("geometry"), None
        if isinstance(geometry, SearchedGeometry):
            outset = geometry.kept()
        elif geometry and geometry.last_scales:
            (start, _), found = geometry.last_scales
            others = geometry.marked[~geometry.is_best(geometry.marked)]
            outset = Outset(np.frombuffer(start), found.steepest, geometry.box, others)
        return Precedent(self.solved.recipe, self.solved.answer.at.values, True, scales, outset)

    def with_points(self, x: Array, y: Array, sigma: Array | None = None) -> "Model":
        other = self._copy()
        other._take(*points(x, y), sigma, Precedent(self.solved.recipe, self.solved.answer.at.values))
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
            values = values[..., [name in self.recipe.free for name in self.labels]]
        return super().weights(values)

    # The best fit

    @lazy
    def solved(self) -> Solved:
        if self._precedent:
            near = self._precedent.recipe.follow(self.data, self._precedent.values, self._precedent.hurried)
            if np.isfinite(near.answer.at.sse):
                return near
        return self.recipe.solve(self.data)

    def solve(self, start: Start | None = None) -> FormulaFit:
        """The best fit that the search finds or, from a whole `start`, the minimum downhill from it.

        The search takes over from a start that leads to no minimum, and a partial start is a hint to it.
        """
        if not (given := self.recipe.started(start)):
            return self._fit
        if len(given) == self.size:
            near = self.recipe.solve(self.data, self.recipe.curve.hinted(given))
            if np.isfinite(near.answer.at.sse):
                fit = fit_of(self, near, searched=lambda: self.solved)
                if fit.is_minimum and (fit.rank == fit.size or fit.sse <= self._fit.sse * (1 + 1e-9)):
                    return fit
        return fit_of(self, replace(self.recipe, hints={**self.recipe.hints, **given}).solve(self.data))

    @lazy
    def _fit(self) -> FormulaFit:
        return fit_of(self, self.solved)

    # The parts, each worked out when descent first asks for it

    @property
    def formula(self) -> str:  # type: ignore[override]
        return self.solved.recipe.formula.text

    @property
    def row_loss(self) -> Loss:  # type: ignore[override]
        return self.solved.loss

    @lazy
    @np.errstate(all="ignore")
    def model(self) -> FormulaModel:  # type: ignore[override]
        """A standardized weight moves the curve by about its own change, as on a basis."""
        answer, scales = self.solved.answer, self._precedent.scales if self._precedent else None
        if self.standardize and scales is None:
            sizes = np.abs(answer.at.values)
            scales = np.sqrt(self.rows) / answer.at.lengths
            # A parameter that hardly matters at the fit goes by its own size.
            own = np.where(sizes > 0, sizes, 1) * np.sqrt(self.rows) / self.data.spread
            scales = np.where(
                np.isfinite(scales) & (self._fit.is_minimum | (scales < 1e3 * own)), scales, own
            )
        columns = self.recipe.columns(self.x.shape[1])
        return FormulaModel(answer.curve, columns, self.names, scales if self.standardize else None)

    @property
    def _is_surveyed(self) -> bool:
        """A survey is too slow for a drag, which keeps the last one's box and minima."""
        return self._box is not None and not (self._precedent and self._precedent.outset)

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
        curve, values = self.solved.answer.curve, self.solved.answer.at.values
        count = int(np.clip(30_000 / curve.work(10_000) * 10, 40, _SURVEY_ROWS))
        if self.rows <= count:
            return self.objective
        if self._is_surveyed:
            order = np.argsort(self.data.along, kind="stable")
            return self._loss_on(self.data[order[np.linspace(0, self.rows - 1, count).astype(np.intp)]])
        some = pool_of(curve, self.data).sketched(count // 2)
        some = some.reweighted(np.full(len(some), np.sqrt(len(some) / self.rows)))
        # These rows are nudged so that their best fit is that of all the rows.
        slopes = finite(curve.over(values, some, slopes=True) / self.solved.answer.at.lengths[:, None])
        pulls = self.row_loss.slope(some.weighted(some.y), some.weighted(curve.over(values, some)))
        nudge = np.linalg.lstsq(some.weighted(slopes).T, finite(pulls))[0] @ slopes
        return self._loss_on(some if self.row_loss.cornered else replace(some, y=some.y - nudge))

    @lazy
    def geometry(self) -> SearchedGeometry | SurveyedGeometry:  # type: ignore[override]
        best = self.solved.answer.at.values / self.model.scales
        if self._box is None or not self._is_surveyed:
            kept = self._precedent.outset if self._precedent else None
            return SearchedGeometry(self.objective, self._likeness, best, kept)
        box = self._box / self.model.scales[:, None]
        slack = (10 * TOLERANCE * self.data.spread) ** 2 / self.rows * self.objective.whole
        likeness = None if self._likeness is self.objective else GridSurvey(self._likeness, box, slack)
        survey = GridSurvey(self.objective, box, slack, likeness)
        return SurveyedGeometry(survey, lambda: best if self._fit.is_minimum else None)

    @lazy
    def sketch(self) -> Problem:
        if self._likeness is self.objective:
            return self
        like, whole = self._likeness, self.geometry
        if isinstance(whole, SearchedGeometry):
            return Problem(self.model, like, SearchedGeometry(like, like, whole.best, whole.outset))
        return Problem(self.model, like, SurveyedGeometry(whole.survey.likeness or whole.survey))
