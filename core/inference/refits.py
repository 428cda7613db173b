"""One problem fitted many times over: to some of its rows, or to other values of y."""

import numpy as np

from ..budget import Budget, FitWork, fit_work
from ..numerics.arrays import Array, Indices, blocks, length
from ..problem import Problem
from ..solvers.penalised import ridge_triangle, solve_lasso
from ..solvers.reduction import triangle_by_householder
from .candidate import Candidate

FEWEST_ROWS = 500


def reducible(problem: Problem) -> bool:
    """Whether it is linear least squares, so that the R of a QR factorization can stand for any rows."""
    squared = problem.row_loss.least_squares and problem.data.x_sigma is None
    return squared and problem.require_model().basis is not None


def refit_work(problem: Problem, size: int, trying_lasso: bool = False) -> FitWork:
    """Of one refit with `size` weights."""
    lasso = trying_lasso or bool(problem.loss_settings.get("lasso"))
    if problem.data.x_sigma is not None:  # Each step finds the nearest points, in rounds as a robust fit's.
        return fit_work(size + 4, quadratic=False, formula=True)
    return fit_work(
        size, quadratic=problem.row_loss.least_squares, formula=bool(problem.formula), lasso=lasso
    )


def affordable_rows(candidate: Candidate, refits: int, size: int, budget: Budget) -> int:
    """How many of its rows so many refits can read. At least a quarter of the budget goes to rows."""
    (fixed, each), share = refit_work(candidate.parts[0], size), min(budget.total, 1e15) / refits
    rows = max(share - fixed * len(candidate.parts), share / 4) / each
    return min(candidate.rows, max(int(float(f"{rows:.1g}")), FEWEST_ROWS))


class Reducer:
    """Refits of a `reducible` problem from triangles. The basis keeps the place and scale that it has."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.fit, self.size = problem, problem.solve(), problem.size
        self.level = float(problem.y[0]) if self.fit.model.intercept else 0.0
        """Taken from y first, so that a large offset costs no digits."""
        self._to_working = problem.require_model().working(np.eye(self.size)).T

    def triangle(self, rows: Indices, targets: Array) -> Array:
        """The R of the columns at `rows`, and beside them each column of `targets`, which has every row."""
        fit, roots = self.fit, self.fit.data.root_weights

        def piece(at: Indices) -> Array:
            columns = np.hstack([fit.model.slopes(fit.working, fit.x[at]), targets[at] - self.level]).T
            return columns if roots is None else columns * roots[at]

        return triangle_by_householder(
            (piece(rows[at]) for at in blocks(len(rows))), self.size + len(targets.T)
        )

    def solve(self, triangle: Array, count: float, ridge: float, lasso: float) -> Array:
        """Working weights, less the level, for each target of a triangle that holds `count` rows."""
        size, penalised = self.size, self.problem.require_model().penalised
        top = triangle[:size] / (count**0.5 if self.problem.average else 1)
        if lasso:
            a = np.vstack([top[:, :size] @ self._to_working, np.diag(ridge**0.5 * penalised)])
            targets = np.pad(top[:, size:], ((0, size), (0, 0))).T
            return np.array([self._to_working @ solve_lasso(a, b, lasso * penalised) for b in targets])
        if ridge:
            penalty = ridge**0.5 * penalised[:, None] * np.linalg.inv(self._to_working)
            top = ridge_triangle(top, penalty)[:size]
            if np.diag(top).all():
                return np.asarray(np.linalg.solve(top[:, :size], top[:, size:]).T)
        sizes = length(top[:, :size], axis=0)
        sizes = np.where(sizes > 1e-14 * sizes.max(), sizes, np.inf)
        return np.asarray(np.linalg.lstsq(top[:, :size] / sizes, top[:, size:], rcond=1e-14)[0].T / sizes)


def penalties_of(problem: Problem) -> dict[str, float]:
    return {kind: problem.loss_settings.get(kind, 0.0) for kind in ("ridge", "lasso")}
