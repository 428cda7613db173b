"""One problem fitted many times over: to some of its rows, or to other values of y."""

import numpy as np

from ..numerics.arrays import Array, Indices, blocks, length, triangle_of
from ..objectives.rows import sorted_triangle
from ..problem import Problem
from ..solvers.lasso import solve_lasso
from .candidate import Candidate

EFFORT = 8e5
"""Roughly the microseconds that the refits behind one chart may take."""
FEWEST_ROWS = 500


def reducible(problem: Problem) -> bool:
    """Whether a small triangle says all that there is to say about any set of its rows."""
    return problem.row_loss.quadratic and problem.require_model().basis is not None


def refit_effort(problem: Problem, size: int, trying_lasso: bool = False) -> tuple[float, float]:
    """Roughly the microseconds of one refit with `size` weights: a fixed part, and a part for each row."""
    lasso = 50 * size + size**3 / 10 if trying_lasso or problem.loss_settings.get("lasso") else 0
    if reducible(problem):
        return 200 + size**3 / 100 + lasso, 0.004 * size
    steps = 1500 * size if problem.formula else 1200 + 100 * size
    # Under a robust loss, each of a formula's steps is a whole fit of its own.
    rounds = 6 if problem.formula and not problem.row_loss.quadratic else 1
    return steps + size**3 / 10 + 6 * lasso, rounds * (0.15 + 0.07 * size)


def affordable_rows(candidate: Candidate, refits: int, size: int) -> int:
    """How many of its rows so many refits can read."""
    fixed, each = refit_effort(candidate.parts[0], size)
    rows = max(EFFORT / refits - fixed * len(candidate.parts), EFFORT / refits / 4) / each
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
        fit, width = self.fit, self.size + targets.shape[1]
        pieces = [np.zeros((width, width))]
        for block in blocks(len(rows)):
            at = rows[block]
            piece = np.hstack([fit.model.slopes(fit.working, fit.x[at]), targets[at] - self.level])
            pieces.append(triangle_of(piece if fit.trust is None else piece * fit.trust[at, None]))
        return triangle_of(np.vstack(pieces))

    def solve(self, triangle: Array, count: float, ridge: float, lasso: float) -> Array:
        """Working weights, less the level, for each target of a triangle that holds `count` rows."""
        size, penalised = self.size, self.problem.penalised
        top = triangle[:size] / (count**0.5 if self.problem.average else 1)
        if lasso:
            a = np.vstack([top[:, :size] @ self._to_working, np.diag(ridge**0.5 * penalised)])
            targets = np.pad(top[:, size:], ((0, size), (0, 0))).T
            return np.array([self._to_working @ solve_lasso(a, b, lasso * penalised) for b in targets])
        if ridge:
            penalty = ridge**0.5 * penalised[:, None] * np.linalg.inv(self._to_working)
            top = sorted_triangle(np.vstack([top, np.pad(penalty, ((0, 0), (0, top.shape[1] - size)))]))[
                :size
            ]
            if np.diag(top).all():
                return np.asarray(np.linalg.solve(top[:, :size], top[:, size:]).T)
        sizes = length(top[:, :size], axis=0)
        sizes = np.where(sizes > 1e-14 * sizes.max(), sizes, np.inf)
        return np.asarray(np.linalg.lstsq(top[:, :size] / sizes, top[:, size:], rcond=1e-14)[0].T / sizes)


def penalties_of(problem: Problem) -> dict[str, float]:
    return {kind: problem.loss_settings.get(kind, 0.0) for kind in ("ridge", "lasso")}
