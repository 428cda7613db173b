"""Ridge as a prior (Bishop, 2006, sections 3.3 and 3.5).

With noise of variance σ² and a normal prior of variance σ²/λ on each penalised weight, the most probable
weights are ridge's. The m other weights have flat priors and, unless σ is known, so has ln σ. Then

    w | y  ~  Student's t with n − m degrees of freedom, about ŵ, with scale S/(n − m) · (ΦᵀΦ + λP)⁻¹
    S = |y − Φŵ|² + λ |Pŵ|²

where P picks the penalised weights. That is a least-squares fit with one more row for each of them. For
counts and classes, ΦᵀΦ is Fisher's information at ŵ and the posterior is taken as normal (Laplace's method).
"""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..fit import Fit
from ..lazy import lazy
from ..numerics.arrays import Array, length, triangle_of
from ..objectives.basis_loss import TriangleLoss
from ..problem import Problem
from ..solvers.penalised import sorted_triangle

_ITS_OWN = ("standard_errors", "covariance", "intervals", "bands", "margins", "inverse")


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Fit):
    """Its errors, intervals and bands say where the truth is believed to lie, given the prior."""

    @classmethod
    def of(cls, fit: Fit, prior: Array) -> "Posterior":
        parts = {each.name: getattr(fit, each.name) for each in fields(Fit)}
        sse = fit.sse + float(length(prior @ fit.working)) ** 2
        parts.update(sse=sse, rank=fit.size, penalised=False, redundant=(), fault="")
        return cls(**parts)

    @property
    def _prior_rows(self) -> Array:
        assert self.prior is not None
        return self.prior

    @property
    def posterior(self) -> "Posterior":
        return self

    @property
    def freedom(self) -> int:
        return self.rows + len(self._prior_rows) - self.size

    @lazy
    def _information(self) -> Array:
        return sorted_triangle(np.vstack([self.loss.noise.information(self), self._prior_rows]))

    def why_not(self, statistic: str) -> str:
        reason = super().why_not(statistic)
        return reason if statistic in _ITS_OWN else "it describes the fit, and not its posterior"

    def is_approximate(self, statistic: str = "intervals") -> bool:
        return super().is_approximate(statistic) or not self.loss.noise.is_additive

    def _summary(self) -> tuple[str, list[list[str]], list[str]]:
        title, table, notes = super()._summary()
        return title.replace("Fit", "Posterior of a fit", 1), table, notes

    def draws(self, x: ArrayLike, count: int = 12, seed: int = 0, groups: ArrayLike | None = None) -> Array:
        """Shape (count, places): curves drawn from it. With one seed they move smoothly as the points do."""
        rng, (inputs, shape) = np.random.default_rng(seed), self.places(x, groups)
        if reason := self.why_not("bands"):
            raise InputError(f"No curves can be drawn: {reason}.")
        steps = rng.standard_normal((count, self.size))
        if not self.noise_is_known:
            steps /= np.sqrt(rng.chisquare(self.freedom, (count, 1)) / self.freedom)
        # The signs of a triangle's rows are arbitrary, and would flip the curves between edits.
        weights = self.working + (steps * np.sign(np.diag(self._information))) @ self._uncertainty.T
        return self.loss.predict(self.model.predict(weights, inputs)).reshape(count, *shape)


@np.errstate(all="ignore")
def ridge_by_evidence(problem: Problem) -> float:
    """The ridge under which the points are most probable. It is 0 or infinite if the evidence has no peak.

    ln p(y | λ) = −(n − m)/2 · ln S − ½ Σ ln(1 + s²/λ) + constant, for the singular values s of the penalised
    columns once the others are projected out. Where σ is known, the first term is −S/2σ².
    """
    model, data = problem.require_model(), problem.data
    if not (isinstance(problem.objective, TriangleLoss) and model.penalised.any()):
        raise InputError("The evidence is worked out for squared error on a basis, with weights to penalise.")
    free = int(np.sum(model.penalised == 0))
    if len(data) < free + 2:
        raise InputError("There are too few points to weigh the evidence.")
    a, b, floor = problem.objective.unpenalised_bowl
    r = triangle_of(np.column_stack([a[:, np.argsort(model.penalised)], b]))[free:, free:]
    left, s, _ = np.linalg.svd(r[:, :-1])
    z, known = left.T @ r[:, -1], problem.row_loss.noise.is_known(data)
    if not (s[0] and z.any()):
        return np.inf
    ends = np.log(s[0] ** 2) + np.array([-50.0, 16.0])
    for zoom in range(5):
        ridge = np.exp(np.linspace(ends[0], ends[1], 129))
        ratios = s**2 / ridge[:, None]
        total = 2 * floor + (z**2 / (1 + ratios)).sum(axis=1)
        misfit = total / problem.row_weight / data.unit**2 if known else (len(data) - free) * np.log(total)
        cost = misfit + np.log1p(ratios).sum(axis=1)
        best = int(cost.argmin())
        if not zoom and min(cost[0], cost[-1]) < cost[best] + 1e-6:
            return 0.0 if cost[0] < cost[-1] else np.inf
        ends = np.log(ridge[np.clip([best - 1, best + 1], 0, 128)])
    return float(ridge[best])
