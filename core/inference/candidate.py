"""A model on its points, to be judged as a whole even where each group is fitted by itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..fit import Fit
from ..lazy import lazy
from ..models.predictor import Predictor
from ..numerics.arrays import Array, Indices, length
from ..problem import Problem


def on_rows(problem: Problem, rows: Indices) -> Problem:
    sigma = None if problem.sigma is None else problem.sigma[rows]
    return problem.with_points(problem.x[rows], problem.y[rows], sigma)


@dataclass(frozen=True, eq=False)
class Candidate:
    parts: tuple[Problem, ...]
    places: tuple[Indices, ...]
    """For each part, where its rows stand among all the rows."""

    @classmethod
    def of(cls, problem: Problem) -> "Candidate":
        return cls((problem,), (np.arange(problem.rows),))

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    def changed(self, change: Callable[[Problem], Problem]) -> "Candidate":
        return replace(self, parts=tuple(map(change, self.parts)))

    def with_y(self, y: Array) -> "Candidate":
        pairs = zip(self.parts, self.places, strict=True)
        return replace(self, parts=tuple(part.with_points(part.x, y[at], part.sigma) for part, at in pairs))

    def thinned(self, rows: int) -> "Candidate":
        """On a fixed random sample of so many rows."""
        if rows >= self.rows:
            return self
        kept = np.zeros(self.rows, dtype=bool)
        kept[np.random.default_rng(0).choice(self.rows, rows, replace=False)] = True
        among_kept = np.cumsum(kept) - 1
        pairs = [(part, at) for part, at in zip(self.parts, self.places, strict=True) if kept[at].any()]
        return Candidate(
            tuple(on_rows(part, np.flatnonzero(kept[at])) for part, at in pairs),
            tuple(among_kept[at[kept[at]]] for _, at in pairs),
        )

    def each_row(self, read: Callable[[Fit], Array]) -> Array:
        """What `read` gives for the rows of each part's fit, in the order of all the rows."""
        values = np.concatenate([read(part.solve()) for part in self.parts])
        ordered = np.empty_like(values)
        ordered[np.concatenate(self.places)] = values
        return ordered

    @lazy
    def fit(self) -> Fit:
        """Several parts make one fit in which the noise has one size, as an F test between groups assumes."""
        fits = [part.solve() for part in self.parts]
        if len(fits) == 1:
            return fits[0]
        model, y = _SideBySide([fit.model for fit in fits]), self.each_row(lambda fit: fit.y)
        x = self.each_row(lambda fit: np.column_stack([fit.x, np.full(fit.rows, fits.index(fit))]))
        sigma = None if fits[0].sigma is None else self.each_row(lambda fit: np.asarray(fit.sigma))
        triangle = np.zeros((model.size, model.size))
        for fit, span in zip(fits, model.spans, strict=True):
            triangle[span, span] = fit.triangle
        scales = np.ones(len(y)) if sigma is None else sigma
        working = np.concatenate([fit.working for fit in fits])
        return Fit(
            model,
            x,
            y,
            working,
            working,
            sum(fit.sse for fit in fits),
            triangle,
            sum(fit.rank for fit in fits),
            float(length((y - np.average(y, weights=(scales.min() / scales) ** 2)) / scales)),
            penalised=fits[0].penalised,
            sigma=sigma,
            absolute=fits[0].absolute,
            loss=fits[0].loss,
            fault=max(fit.fault for fit in fits),
        )


class _SideBySide(Predictor):
    """The last input says which of the models a row belongs to."""

    def __init__(self, models: Sequence[Predictor]) -> None:
        self.models, self.basis, self.names = models, models[0].basis, (*models[0].names, "group")
        self.labels = tuple(label for model in models for label in model.labels)
        ends = np.cumsum([model.size for model in models])
        self.spans = [slice(end - model.size, end) for model, end in zip(models, ends, strict=True)]

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        values = np.empty((*w.shape[:-1], len(inputs)))
        for at, (model, span) in enumerate(zip(self.models, self.spans, strict=True)):
            rows = inputs[:, -1] == at
            values[..., rows] = model.values(w[..., span], inputs[rows, :-1], check)
        return values

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        slopes = np.zeros((*w.shape[:-1], len(inputs), self.size))
        for at, (model, span) in enumerate(zip(self.models, self.spans, strict=True)):
            rows = inputs[:, -1] == at
            slopes[..., rows, span] = model.slopes(w[..., span], inputs[rows, :-1], check)
        return slopes

    def drawing(self, x: Array) -> dict[str, Any]:
        raise NotImplementedError("Each group's curve is drawn from its own model.")
