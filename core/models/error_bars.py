"""Problems whose error bars depend on the fit: those with errors in x, and those with a rule."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..bases import Basis
from ..budget import ALLOWED, Budget, Tally
from ..data import Data
from ..error_rules import ErrorRule
from ..errors import InputError
from ..fit import Fit
from ..geometry.nonconvex import Defaults, NonConvex
from ..geometry.start import start_near
from ..lazy import lazy
from ..numerics.arrays import LARGEST, Array, length
from ..objectives.orthogonal_loss import OrthogonalLoss
from ..problem import Problem
from ..solvers.orthogonal import ROUGH, Distances, moved, orthogonal_minimum, y_bars

_SKETCH_ROWS = 40
_SETTLED, _MOST_ROUNDS = 1e-9, 80
_FIRST_ROWS = 20_000
_RULE_WORK = 0.05
"""Of one row's new bar."""


class WithErrorBars:
    """For a constructor. Given errors in x or a rule, it returns the problem that takes account of them."""

    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        made: Any = super().__new__(cls)
        if named.get("x_sigma") is None and not isinstance(named.get("sigma"), ErrorRule):
            return made
        made.__init__(*arguments, **named)
        # Python would initialise a result of this class again, so a copy of its base class stands in.
        return with_error_bars(made.with_loss())


class Hurry(NamedTuple):
    """What a fit takes over from the one before it, to keep up with a drag. It is then only near its end."""

    curve: Callable[[Array], Array] | None = None
    defaults: Defaults | None = None

    @classmethod
    def after(cls, last: Problem | None) -> "Hurry":
        if last is None:
            return cls()
        fit, geometry = last.solve(), vars(last).get("geometry")
        defaults = geometry.snapshot() if isinstance(geometry, NonConvex) else None
        return cls(partial(fit.model.predict, fit.working), defaults)


def with_error_bars(
    plain: Problem, most_work: float = ALLOWED["minimum"], hurry: Hurry | None = None
) -> Problem:
    """`plain` takes x as exact, and a rule's bars as they stand."""
    if plain.data.x_sigma is not None:
        plain = OrthogonalProblem(plain, most_work / 2, hurry)
    if plain.data.rule is None:
        return plain
    return _nearly_settled(plain, hurry) if hurry else _settled(plain, most_work)


@np.errstate(all="ignore")
def _nearly_settled(problem: Problem, hurry: Hurry) -> Problem:
    """The last curve's bars are nearly right, and each move of a drag takes them a round further."""
    data = problem.data
    bars = data.bars_by_rule(data.x, hurry.curve(data.x) if hurry.curve else problem.solve().fitted)
    for _ in range(1 if hurry.curve or isinstance(problem, OrthogonalProblem) else 2):
        problem = problem.with_data(replace(data, sigma=bars)) if np.isfinite(bars).all() else problem
        bars = np.sqrt(y_bars(problem.data) * data.bars_by_rule(data.x, problem.solve().fitted))
    return problem


def _settled(problem: Problem, most_work: float) -> Problem:
    """With the bars that its rule gives on its own fitted curve: iteratively reweighted least squares.

    The fit then solves Σ (y − f)·∂f/σ(f)² = 0, whose terms have mean 0 at the true weights.
    """
    problem.solve()
    budget = Budget(most_work - problem.work)
    if problem.rows > 2 * _FIRST_ROWS and problem.data.rule and problem.data.rule.form.along == "y":
        with suppress(InputError):  # Some of the rows bring the bars near.
            some = problem.with_data(problem.data[:: problem.rows // _FIRST_ROWS | 1])
            near = Hurry.after(_settled(some, most_work / 5)).curve
            if near and np.isfinite(bars := problem.data.bars_by_rule(problem.x, near(problem.x))).all():
                problem = problem.with_data(replace(problem.data, sigma=bars))
    share, last, before = 1.0, np.inf, None
    for _ in range(_MOST_ROUNDS):
        data, fit = problem.data, problem.solve()
        bars = y_bars(data)
        change = np.log(data.bars_by_rule(data.x, fit.fitted) / bars)
        size = float(np.abs(change).max())
        if size < (_SETTLED if len(data) < _FIRST_ROWS else 1e-6) or last <= size < 1e-6:
            problem.earlier_work = max(most_work - budget.total + budget.spent - problem.work, 0)
            return problem
        work = 1000 + _RULE_WORK * len(data)
        budget.require(work, "Error bars that follow the curve take too long on so many rows.")
        share = share / 2 if size > 0.9 * last else min(1.2 * share, 1)
        move = share * change
        if before and size < min(last, 0.2):  # Anderson's acceleration: a secant through the last two rounds.
            turn = change - before[1]
            move -= np.clip(change @ turn / (turn @ turn), -5, 5) * (before[0] + share * turn)
        last, before = size, (move, change)
        if not np.abs(np.log(bars) + move).max() < np.log(LARGEST):
            break
        problem = problem.with_data(replace(data, sigma=bars * np.exp(move)))
    raise InputError(
        "Error bars that follow y do not settle, as happens where the curve passes through 0. "
        "Leave out the points near y = 0, or choose another rule."
    )


class OrthogonalProblem(Problem):
    """L = ½ Σρ², for each row's distance ρ from the curve. Its fit starts from the `plain` one."""

    def __init__(self, plain: Problem, most_work: float, hurry: Hurry | None = None) -> None:
        if plain.penalty or not plain.row_loss.least_squares:
            raise InputError("Errors in x need squared error, with no penalty.")
        super().__init__(plain.data, plain.require_model, average=plain.average)
        self.plain, self.size, self.labels = plain, plain.size, plain.labels
        self._most_work, self._hurry, self._tally = most_work, hurry, Tally()

    def solve(self, *start: Any, **named: Any) -> Fit:
        """A formula takes a `start`, as without errors in x."""
        if start or named:
            return self._fit_from(self.plain.solve(*start, **named))
        return self._fit

    @lazy
    def _fit(self) -> Fit:
        first = self.plain.solve()
        with self._tally:
            return self._fit_from(first)

    @np.errstate(all="ignore")
    def _fit_from(self, first: Fit) -> Fit:
        data, model, budget = self.data, first.model, Budget(self._most_work)
        (at, converged), near = orthogonal_minimum(model, data, first.working, budget, bool(self._hurry))
        if not np.isfinite(at.sse) or (data.sigma is None and (near.sigma < 30 * y_bars(data)).any()):
            raise InputError(
                "With errors in x alone, the curve must rise or fall through every y, and this one does not. "
                "Give y error bars too."
                if data.sigma is None
                else "With these errors in x, the distances to the curve are too large to work out."
            )
        # The fit is also the weighted one to these points, which lie straight above or below the nearest.
        x = moved(data.x, near.x)
        y = model.predict(at.values, x) + near.distances * near.sigma
        fit = self.plain.fit_at(first, at, replace(data, x=x, y=y, sigma=near.sigma, x_sigma=None, rule=None))
        mean = np.average(data.y, weights=(near.sigma.min() / near.sigma) ** 2)
        fault = fit.fault or ("" if converged else "the fit with errors in x did not come to rest")
        total = float(length((data.y - mean * fit.centred) / near.sigma))
        return replace(fit, data=data, nearest=near, total=total, fault=fault)

    @lazy
    def formula(self) -> str:
        return self.plain.formula

    def weights(self, coefficients: Any) -> Array:
        return self.plain.weights(coefficients)

    @property
    def work(self) -> float:
        self.solve()
        return self.plain.work + self._tally.work

    @lazy
    def objective(self) -> OrthogonalLoss:
        distances = Distances.of(self.require_model(), self.data)
        distances = replace(distances, tolerance=ROUGH) if self._hurry else distances
        return OrthogonalLoss(distances, self.average, self.rows * self.row_weight)

    @property
    def minimum(self) -> Array:
        """It needs no geometry, which is dear here."""
        fit, model = self.solve(), self.require_model()
        if model.basis is None:
            return self.weights(fit.coefficients)
        # Working weights keep more digits than coefficients.
        return np.linalg.solve(model.working(np.eye(self.size)).T, fit.working).astype(np.float64)

    @lazy
    def geometry(self) -> NonConvex:
        fit, best = self.solve(), self.minimum
        rise = (fit.total**2 or 1.0) * self.row_weight / 2
        sketch, near = self.objective.sketched(_SKETCH_ROWS, best), self._hurry and self._hurry.defaults
        if not (near and len(near.start) == len(best)):
            near = Defaults(*start_near(sketch, sketch, best, rise, aim=False, job="drag"))
        # A run is soon near the fit, but the sketch is drawn out to the start and beyond.
        for loss, shares in ((sketch, [0, 1, 1.5]), (self.objective, [0, 0.1, 0.5])):
            loss.counted = loss.distances.counted_work(best + np.outer(shares, near.start - best))
        return NonConvex(self.objective, best=best, rise=rise, sketch=sketch, defaults=self._hurry and near)

    @lazy
    def sketch(self) -> Problem:
        sketch = self.geometry.sketch
        return self if sketch is self.objective else self.approximated(sketch, self.geometry.sketched())

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {name: self.plain.loss_settings[name] for name in ("standardize", "average")}

    def with_loss(self, **changes: Any) -> Problem:
        return OrthogonalProblem(self.plain.with_loss(**changes), self._most_work, self._hurry)

    def with_data(self, data: Data) -> Problem:
        return OrthogonalProblem(self.plain.with_data(data), self._most_work, self._hurry)

    def with_separate(self, name: str) -> Problem:
        return OrthogonalProblem(self.plain.with_separate(name), self._most_work, self._hurry)

    def with_basis(self, basis: Basis) -> Problem:
        return OrthogonalProblem(self.plain.with_basis(basis), self._most_work)
