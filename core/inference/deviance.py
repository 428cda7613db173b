"""The deviance D(w) = 2 (ln L(ŵ) − ln L(w)) around a fit, which intervals and regions climb."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..budget import charge
from ..models.formula import FormulaModel
from ..models.groups import GroupedCurve
from ..numerics.arrays import Array, blocks, finite, length
from ..solvers.orthogonal import Distances
from .diagnostics import leverages
from .estimate import Estimate
from .group_steps import GroupEquations
from .noise import jacobian_triangle

Steps = Callable[[Array, Array, Array], tuple[Array, Array, Array]]
"""`_steps`, once it has its residuals and Jacobian."""

_DAMPINGS = np.array([0, 1e-10, 1e-7, 1e-5, 1e-3, 1e-2, 0.1, 1, 10])
_MOST_OUTPUTS = 500_000
"""Of a stack of weights, in memory at once."""
_MOST_DENSE = 16
"""With more weights than this, groups' equations are solved block by block."""


def in_blocks(fit: Estimate) -> tuple[FormulaModel, GroupedCurve] | None:
    model = None if fit.nearest else fit.model
    if fit.size > _MOST_DENSE and isinstance(model, FormulaModel) and isinstance(model.curve, GroupedCurve):
        return model, model.curve
    return None


def row_work(fit: Estimate, weights: int) -> float:
    """Of one step of a refit with so many weights, for each row."""
    return (0.03 * (weights + 2) + weights**2 / 1000) * (8 if fit.nearest else 1)


class Deviance:
    """D(w), and residuals r and a Jacobian J for which D(w + δ) ≈ D(w) + |r + J δ|² − |r|².

    It is the likelihood's own for a formula under a smooth likelihood. Otherwise each row's cost is the
    parabola in its output that gives the standard errors, so that a basis gets Fieller's intervals.
    """

    def __init__(self, fit: Estimate, information: Array, most_rows: int, exact: bool = False) -> None:
        """If `exact`, it is the likelihood's own on a basis too."""
        self.fit, scale = fit, fit.loss.noise.error_scale(fit)
        self.triangle = information / scale
        self.distances = Distances.of(fit.model, fit.data) if fit.nearest else None
        has_own = not fit.loss.noise.is_additive
        self.quadratic = fit.linear and not (fit.nearest or (exact and has_own))
        if self.quadratic:
            self.rows = fit.size
            return
        factors = fit.loss.noise.row_factors(fit)
        self.root = (np.ones(fit.rows) if factors is None else factors) / scale
        self.x, self.outputs, self.rows = fit.x, fit.outputs, min(fit.rows, most_rows)
        whole = fit.rows <= most_rows
        self.residuals = (fit.outputs - fit.y) * self.root if whole and fit.loss.least_squares else 0.0
        if fit.nearest:  # Then a row's output is minus its distance.
            self.outputs, self.root = -fit.nearest.distances, np.full(fit.rows, 1 / scale)
            self.residuals = self.outputs * self.root if whole else 0.0
        self.by_likelihood, self.scale = whole and has_own, scale
        if not whole:
            # Rows are sampled by their leverage, so that the few rows of a narrow peak are all kept.
            chances = leverages(fit, information, factors) / fit.size + 0.25 / fit.rows
            marks = (np.arange(most_rows) + np.random.default_rng(0).random(most_rows)) / most_rows
            kept = np.minimum(np.searchsorted(np.cumsum(chances), marks * chances.sum()), fit.rows - 1)
            self.x, self.outputs = fit.true_x[kept], self.outputs[kept]
            self.root = self.root[kept] * np.sqrt(chances.sum() / most_rows / chances[kept])
            self.distances = self.distances and self.distances[kept]
            sigma = fit.nearest.sigma[kept] if fit.nearest else 1
            self.triangle = jacobian_triangle(fit, self.x, self.root / sigma)

    def _row_terms(self, outputs: Array) -> tuple[Array, Array, Array]:
        """Each row's part of D, its r, and the factor on its slopes in J."""
        charge(5 + outputs.size * (0.1 if self.by_likelihood else 0.005))
        if self.by_likelihood:
            loss, y, data = self.fit.loss, self.fit.y, self.fit.data
            weights = data.weights * data.mean_total / self.scale**2
            root = np.sqrt(weights * loss.irls_weights(outputs, y))
            return (
                2 * weights * (loss.value(outputs, y) - loss.value(self.outputs, y)),
                weights * loss.slope(outputs, y) / root,
                root,
            )
        moved = (outputs - self.outputs) * self.root
        return moved * (moved + 2 * self.residuals), moved + self.residuals, self.root

    def __call__(self, w: Array) -> Array:
        """Infinite where the model is undefined."""
        if self.quadratic:
            total = length((w - self.fit.working) @ self.triangle.T) ** 2
        elif w.ndim > 1 and len(w) > (most := max(_MOST_OUTPUTS // self.rows, 1)):
            total = np.concatenate([self(w[some]) for some in blocks(len(w), most)])
        else:
            outputs = (
                -self.distances.nearest(w).distances if self.distances else self.fit.model.values(w, self.x)
            )
            total = self._row_terms(outputs)[0].sum(axis=-1)
        return np.where(np.isnan(total), np.inf, total)

    def linearised(self, w: Array) -> tuple[Array, Array]:
        if self.quadratic:
            return (w - self.fit.working) @ self.triangle.T, np.tile(self.triangle, (len(w), 1, 1))
        if self.distances:
            outputs, slopes = self.distances.linearised(w)
        else:
            outputs, slopes = self.fit.model.values(w, self.x), self.fit.model.slopes(w, self.x)
        _, residuals, root = self._row_terms(outputs)
        return finite(residuals), finite(slopes * root[..., None])

    def steps_at(self, w: Array) -> tuple[Array, Steps]:
        """The length of each column of J, and the steps that follow from r and J."""
        if grouped := in_blocks(self.fit):
            _, residuals, root = self._row_terms(self.fit.model.values(w, self.x))
            equations = GroupEquations(*grouped, w, self.x, residuals, root)
            return equations.lengths, equations.steps
        residuals, jacobian = self.linearised(w)
        return np.sqrt((jacobian**2).sum(axis=1)), partial(_steps, residuals, jacobian)


def _steps(r: Array, jacobian: Array, g: Array, change: Array, unit: Array) -> tuple[Array, Array, Array]:
    """For each damping λ, the δ that minimises |r + J δ|² + λ |δ / unit|² subject to g · δ = change.

    With it come the cheapest direction in which q changes, and what the undamped δ should add to D.
    """
    charge(jacobian.size * (0.025 + g.shape[-1] / 2000))
    left, values, right = np.linalg.svd(finite(jacobian * unit[:, None]), full_matrices=False)
    pull, normal = values * (r[:, None] @ left)[:, 0], (right @ (g * unit)[..., None])[..., 0]
    inverse = 1 / (values[:, None] ** 2 + _DAMPINGS[:, None] + 1e-26)
    downhill, across = -pull[:, None] * inverse, normal[:, None] * inverse
    needed = change[:, None] - np.vecdot(downhill, normal[:, None])
    moves = downhill + across * finite(needed / np.vecdot(across, normal[:, None]))[..., None]
    rise = np.vecdot(moves[:, 0], 2 * pull + values**2 * moves[:, 0])
    return moves @ right * unit[:, None], across @ right * unit[:, None], rise
