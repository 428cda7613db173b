"""k-fold cross-validation: every row is predicted once, by a fit that never saw it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..descent import SEED
from ..errors import InputError
from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Indices, length, triangle_of
from ..problem import Problem
from .candidate import Candidate, on_rows
from .refits import Reducer, penalties_of, reducible
from .scores import Score, score_for

FOLDS = 10


@dataclass(frozen=True)
class Validation:
    score: Score
    mean_loss: float
    standard_error: float
    """Of `mean_loss`, from how much the folds differ."""
    folds: int

    @property
    def error(self) -> float:
        return float(self.score.shown(self.mean_loss))

    @property
    def limits(self) -> Array:
        """The error at one standard error below and above."""
        return self.score.shown(np.maximum(self.mean_loss + self.standard_error * np.array([-1, 1]), 0))

    @property
    def spread(self) -> float:
        return float(self.limits[1] - self.limits[0]) / 2


def deal(rows: int, folds: int, seed: int) -> Indices:
    """Each row's fold, at random. With fewer rows than folds, each row is a fold."""
    if rows < 3 or folds < 2:
        raise InputError("Cross-validation needs at least three points and two folds.")
    return np.random.default_rng(SEED.check(seed)).permutation(rows) % folds


class Folds:
    """A candidate's rows, dealt into folds. They can be scored under any penalty."""

    def __init__(
        self, candidate: Candidate, folds: int = FOLDS, seed: int = 0, score: Score | None = None
    ) -> None:
        self.fit, self.count = candidate.fit, min(folds, candidate.rows)
        self.score = score or score_for([self.fit.loss])
        dealt, weights = deal(candidate.rows, folds, seed), self.score.weights(self.fit.trust, candidate.rows)
        self._weights = np.bincount(dealt, weights)
        self._parts = [
            _Part(
                part,
                [np.flatnonzero(dealt[at] == fold) for fold in range(self.count)],
                self.score,
                weights[at],
            )
            for part, at in zip(candidate.parts, candidate.places, strict=True)
        ]

    @np.errstate(all="ignore")
    def validate(self, **penalties: float) -> Validation:
        """Raises InputError where a fold cannot be fitted or predicted."""
        totals, whole = np.sum([part.totals(penalties) for part in self._parts], axis=0), self._weights.sum()
        if not np.isfinite(totals).all():
            raise InputError("A fit to the other points is undefined at a point that was held out.")
        mean = float(totals.sum() / whole)
        error = float(length(totals - mean * self._weights) / whole) * math.sqrt(
            self.count / (self.count - 1)
        )
        if self.fit.loss.of_residual:  # Rounding is no reason to prefer a model.
            error += float(self.score.loss.value(64 * EPS * np.abs(self.fit.y).max(), np.zeros(1))[0])
        return Validation(self.score, mean, error, self.count)


@dataclass(frozen=True, eq=False)
class _Part:
    problem: Problem
    held: list[Indices]
    score: Score
    weights: Array

    def totals(self, changes: dict[str, float]) -> list[float]:
        """The weighted loss on each fold's rows."""
        problem, penalties = self.problem, penalties_of(self.problem) | changes
        needed = 1 if any(penalties.values()) else problem.solve().rank
        if problem.rows - max(map(len, self.held)) < needed:
            raise InputError("With some points held out, too few are left to fix the weights.")
        if reducible(problem):
            return self._from_triangles(penalties)
        changed = problem.with_loss(**changes) if changes else problem
        return [self._refitted(changed, held) if len(held) else 0.0 for held in self.held]

    def _total(self, outputs: Array, held: Indices) -> float:
        return float(self.score.loss.value(outputs, self.problem.y[held]) @ self.weights[held])

    def _refitted(self, problem: Problem, held: Indices) -> float:
        fit = on_rows(problem, np.delete(np.arange(problem.rows), held)).solve()
        return self._total(fit.model.predict(fit.working, problem.x[held]), held)

    @lazy
    def _reduced(self) -> tuple[Reducer, list[Array], list[Array], list[float]]:
        """For each fold: its own triangle, that of all the others, and how many rows those count for."""
        reducer = Reducer(self.problem)
        own = [reducer.triangle(held, self.problem.y[:, None]) for held in self.held]
        others = [triangle_of(np.vstack(own[:at] + own[at + 1 :])) for at in range(len(own))]
        trust = reducer.fit.trust
        counts = [len(held) if trust is None else float(trust[held] @ trust[held]) for held in self.held]
        return reducer, own, others, [float(np.delete(counts, at).sum()) for at in range(len(own))]

    def _from_triangles(self, penalties: dict[str, float]) -> list[float]:
        reducer, owns, rests, counts = self._reduced
        totals, mean_weight = [], float(self.weights.mean())
        for held, own, others, count in zip(self.held, owns, rests, counts, strict=True):
            w = reducer.solve(others, count, **penalties)[0]
            if self.score.loss.quadratic:
                totals.append(float(length(own[:, :-1] @ w - own[:, -1]) ** 2) / 2 * mean_weight)
            else:
                outputs = reducer.fit.model.predict(w, self.problem.x[held]) + reducer.level
                totals.append(self._total(outputs, held))
        return totals


def cross_validate(problem: Problem, folds: int = FOLDS, seed: int = 0) -> Validation:
    return Folds(Candidate.of(problem), folds, seed).validate()


def choose(simplest_first: Sequence[Validation]) -> tuple[int, int]:
    """The place of the lowest error, and of the simplest model within one standard error of it."""
    losses = np.array([each.mean_loss for each in simplest_first])
    lowest = int(losses.argmin())
    return lowest, int(np.argmax(losses <= losses[lowest] + simplest_first[lowest].standard_error))
