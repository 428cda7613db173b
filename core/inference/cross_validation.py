"""k-fold cross-validation: every row is predicted once, by a fit that never saw it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..budget import Budget
from ..descent import SEED
from ..errors import InputError
from ..fit import Fit
from ..lazy import lazy
from ..numerics.arrays import EPS, Array, Indices, distinct_rows, finite, length, triangle_of
from ..problem import Problem
from .candidate import Candidate
from .refits import Reducer, penalties_of, reducible
from .scores import ROOT_MEAN_SQUARE, Score, score_for

FOLDS = 10
_FOLD_WORK = 2000
"""Of making a fold's problem and scoring it, besides its fit."""
_FEWEST_LEVELS = 4
"""With fewer distinct values of x, a fit to the others says nothing of the one that is held out."""
_TREND_DEGREE, _MOST_TESTED = 12, 2000
_SURE, _MATTERS = 2.0, 0.1
"""An autocorrelation counts if it is this many standard errors above that of white noise, and this large."""


@dataclass(frozen=True)
class Validation:
    score: Score
    mean_loss: float
    standard_error: float
    """Of `mean_loss`, from how much the folds differ."""
    folds: int
    replicates: bool = False
    """Whether rows with the same x were kept in one fold."""
    blocked: bool = False
    """Whether each fold was one stretch of x, since the residuals are autocorrelated."""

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


class Layout:
    """Which rows may share their errors, and so must be held out together, lest one give the other away.

    Those are replicates, which have the same x, and neighbours in x where the noise is autocorrelated.
    """

    def __init__(self, candidate: Candidate, folds: int, seed: int) -> None:
        inputs = candidate.parts[0].solve().inputs
        self.x, self.y = candidate.fit.x[:, :inputs], candidate.fit.y
        self.level = _levels(self.x)
        if self.level.max() + 1 < _FEWEST_LEVELS:
            self.level = np.arange(candidate.rows)
        self.sizes = np.bincount(self.level)
        self.count, self.random = min(folds, len(self.sizes)), deal(len(self.sizes), folds, seed)[self.level]
        # Of several inputs, one that the table is sorted by is taken for time.
        timelike = [column for column in self.x.T if inputs == 1 or (np.diff(column) >= 0).all()]
        self.time = self._means(timelike[0]) if timelike else None

    def _means(self, values: Array) -> Array:
        return np.bincount(self.level, values) / self.sizes

    @lazy
    def _order(self) -> Indices:
        return np.argsort(np.asarray(self.time), kind="stable")

    @lazy
    @np.errstate(all="ignore")
    def _wandering(self) -> float:
        """The variance of y about a flexible trend, if it is autocorrelated about that. Otherwise 0."""
        if self.time is None or self.count < 4 or len(self.time) < 2 * self.count:
            return 0.0
        some = self._order[:: len(self.time) // _MOST_TESTED + 1]
        columns = np.column_stack([self.time, *map(self._means, self.x.T), self._means(self.y)])[some]
        halves = np.ptp(columns, axis=0) / 2
        columns = finite((columns - columns.min(axis=0)) / halves - 1)
        degree = min(_TREND_DEGREE, len(some) // 6)
        terms = np.hstack([np.polynomial.chebyshev.chebvander(columns[:, 0], degree), columns[:, 1:-1]])
        weights, _, rank, _ = np.linalg.lstsq(terms, columns[:, -1])
        residuals = columns[:, -1] - terms @ weights
        variance = float(residuals @ residuals * halves[-1] ** 2 / (len(some) - rank))
        return variance if _autocorrelated(residuals, int(rank), 1e-9) else 0.0

    def blocks(self, fit: Fit) -> Indices | None:
        """Each row's stretch of x, if the noise is autocorrelated.

        What wanders about the trend is signal, and not noise, if this fit explains it and leaves white noise.
        """
        if not self._wandering:
            return None
        residuals = self._means(fit.residuals)[self._order]
        explained = residuals @ residuals < self._wandering * (len(residuals) - fit.rank) / 4
        if explained and not _autocorrelated(residuals, fit.rank, 1e-9 * float(np.ptp(self.y))):
            return None
        return np.asarray(np.argsort(self._order)[self.level] * self.count // len(self.sizes))


def _levels(x: Array) -> Indices:
    """Each row's place among the distinct rows, in the order in which they first appear."""
    level = distinct_rows(x)
    if level.max() + 1 == len(x):
        return np.arange(len(x))
    return np.asarray(np.argsort(np.argsort(np.unique(level, return_index=True)[1]))[level])


def _autocorrelated(residuals: Array, rank: int, rounding: float) -> bool:
    """At lag 1. For white noise less k smooth terms it is about −k/n, with a standard error of 1/√n."""
    if not (largest := float(np.abs(residuals).max())) > rounding:
        return False
    # Signed roots keep a few large residuals, as at an outlier or a sharp bend, from deciding.
    roots, count = np.sign(residuals) * np.sqrt(np.abs(residuals) / largest), len(residuals)
    excess = float(roots[1:] @ roots[:-1] / (roots @ roots)) + rank / count
    return excess > max(_SURE / math.sqrt(count), _MATTERS)


class Folds:
    """A candidate's rows, dealt into folds. They can be scored under any penalty."""

    def __init__(
        self,
        candidate: Candidate,
        folds: int = FOLDS,
        seed: int = 0,
        score: Score | None = None,
        layout: Layout | None = None,
    ) -> None:
        self.fit, self.layout = candidate.fit, layout or Layout(candidate, folds, seed)
        self.score, self.count = score or score_for([self.fit.loss]), self.layout.count
        self._blocks = self.layout.blocks(self.fit)
        dealt = self.layout.random if self._blocks is None else self._blocks
        weights = self.score.weights(self.fit.data)
        self._weights = np.bincount(dealt, weights)
        self._parts = [
            _Part(
                part,
                [np.flatnonzero(dealt[at] == fold) for fold in range(self.count)],
                self.score,
                weights[at],
                0 if self._blocks is None else 1,
            )
            for part, at in zip(candidate.parts, candidate.places, strict=True)
        ]

    @np.errstate(all="ignore")
    def validate(self, budget: Budget | None = None, **penalties: float) -> Validation:
        """Raises InputError where a fold cannot be fitted or predicted, or the refits outrun the budget."""
        totals = np.sum([part.totals(penalties, budget or Budget()) for part in self._parts], axis=0)
        whole = self._weights.sum()
        if not np.isfinite(totals).all():
            raise InputError("A fit to the other points is undefined at a point that was held out.")
        mean = float(totals.sum() / whole)
        error = float(length(totals - mean * self._weights) / whole) * math.sqrt(
            self.count / (self.count - 1)
        )
        if not self.fit.loss.link:  # Rounding is no reason to prefer a model.
            error += float(self.score.loss.score(64 * EPS * np.abs(self.fit.y).max(), np.zeros(1))[0])
        replicates = len(self.layout.sizes) < self.fit.rows
        return Validation(self.score, mean, error, self.count, replicates, self._blocks is not None)


@dataclass(frozen=True, eq=False)
class _Part:
    problem: Problem
    held: list[Indices]
    score: Score
    weights: Array
    gap: int
    """How many folds to each side of the one that is scored are not fitted either."""

    def _others(self, fold: int) -> list[int]:
        """The outermost folds are never lost to a gap, or the fit would have to reach far beyond its rows."""
        last = len(self.held) - 1
        return [at for at in range(last + 1) if abs(at - fold) > self.gap * (0 < at < last)]

    def _training(self, fold: int) -> Indices:
        return np.sort(np.concatenate([self.held[at] for at in self._others(fold)]))

    def totals(self, changes: dict[str, float], budget: Budget) -> list[float]:
        """The weighted loss on each fold's rows."""
        problem, penalties = self.problem, penalties_of(self.problem) | changes
        needed = 1 if any(penalties.values()) else problem.solve().rank
        if self._fewest_left < needed:
            raise InputError("With some points held out, too few are left to fix the weights.")
        if reducible(problem):
            return self._from_triangles(penalties)
        changed = problem.with_loss(**changes) if changes else problem
        return [
            self._refitted(changed, fold, budget) if len(held) else 0.0 for fold, held in enumerate(self.held)
        ]

    @lazy
    def _fewest_left(self) -> int:
        """Of the distinct rows of x, outside any one fold."""
        level = _levels(self.problem.x)
        counts = [np.count_nonzero(np.bincount(level[held])) for held in self.held]
        fewest = min(sum(counts[at] for at in self._others(fold)) for fold in range(len(counts)))
        return int(min(fewest, level.max() + 1))

    def _total(self, outputs: Array, held: Indices) -> float:
        return float(
            self.score.each_row(self.problem.row_loss, outputs, self.problem.y[held]) @ self.weights[held]
        )

    def _refitted(self, problem: Problem, fold: int, budget: Budget) -> float:
        refit = problem.with_data(problem.data[self._training(fold)])
        fit, held = refit.solve(), self.held[fold]
        budget.require(_FOLD_WORK, "Cross-validating this model would take too long.")
        return self._total(fit.model.predict(fit.working, problem.x[held]), held)

    @lazy
    def _reduced(self) -> tuple[Reducer, list[Array], list[Array], list[float]]:
        """For each fold: its own triangle, that of all the others, and how many rows those count for."""
        reducer = Reducer(self.problem)
        own = [reducer.triangle(held, self.problem.y[:, None]) for held in self.held]
        kept = list(map(self._others, range(len(own))))
        others = [triangle_of(np.vstack([own[at] for at in folds])) for folds in kept]
        roots = self.problem.data.root_weights
        counts = [len(held) if roots is None else float(roots[held] @ roots[held]) for held in self.held]
        return reducer, own, others, [sum(counts[at] for at in folds) for folds in kept]

    def _from_triangles(self, penalties: dict[str, float]) -> list[float]:
        reducer, owns, rests, counts = self._reduced
        totals, mean_weight = [], float(self.weights.mean())
        for held, own, others, count in zip(self.held, owns, rests, counts, strict=True):
            w = reducer.solve(others, count, **penalties)[0]
            if self.score == ROOT_MEAN_SQUARE:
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
