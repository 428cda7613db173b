"""A model on its points, to be judged as a whole even where each group is fitted by itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ..fit import Fit
from ..lazy import lazy
from ..models.groups import Separate
from ..numerics.arrays import Array, Indices, length
from ..problem import Problem
from ..solvers.orthogonal import Nearest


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
        return replace(self, parts=tuple(part.with_data(part.data.with_y(y[at])) for part, at in pairs))

    def with_sigma(self, sigma: Array) -> "Candidate":
        pairs = zip(self.parts, self.places, strict=True)
        return replace(self, parts=tuple(p.with_data(replace(p.data, sigma=sigma[at])) for p, at in pairs))

    def thinned(self, rows: int) -> "Candidate":
        """On a fixed random sample of so many rows."""
        if rows >= self.rows:
            return self
        kept = np.zeros(self.rows, dtype=bool)
        kept[np.random.default_rng(0).choice(self.rows, rows, replace=False)] = True
        among_kept = np.cumsum(kept) - 1
        pairs = [(part, at) for part, at in zip(self.parts, self.places, strict=True) if kept[at].any()]
        return Candidate(
            tuple(part.with_data(part.data[np.flatnonzero(kept[at])]) for part, at in pairs),
            tuple(among_kept[at[kept[at]]] for _, at in pairs),
        )

    def each_row(self, read: Callable[[Fit], Array]) -> Array:
        """What `read` gives for the rows of each part's fit, in the order of all the rows."""
        return self._joined(read(part.solve()) for part in self.parts)

    def _joined(self, pieces: Iterator[Array]) -> Array:
        first = next(pieces)
        joined = np.empty((self.rows, *first.shape[1:]), first.dtype)
        for at, piece in zip(self.places, chain([first], pieces), strict=True):
            joined[at] = piece
        return joined

    @lazy
    def fit(self) -> Fit:
        """Several parts make one fit in which the noise has one size, as an F test between groups assumes."""
        fits = [part.solve() for part in self.parts]
        if len(fits) == 1:
            return fits[0]
        model = Separate([fit.model for fit in fits])
        columns: dict[str, Any] = {
            name: self._joined(fit.data.columns[name] for fit in fits)
            for name in fits[0].data.columns.keys() - {"x"}
        }
        x = self._joined(np.column_stack([fit.x, np.full(fit.rows, at)]) for at, fit in enumerate(fits))
        data = replace(fits[0].data, names=model.names, x=x, **columns)
        triangle = np.zeros((model.size, model.size))
        for fit, span in zip(fits, model.spans, strict=True):
            triangle[span, span] = fit.triangle
        mean = np.average(data.y, weights=data.weights)
        near = [fit.nearest for fit in fits if fit.nearest]
        working = np.concatenate([fit.working for fit in fits])
        return Fit(
            model,
            data,
            working,
            working,
            sum(fit.sse for fit in fits),
            triangle,
            sum(fit.rank for fit in fits),
            float(length(data.weighted(data.y - mean))) / data.unit,
            penalised=fits[0].penalised,
            loss=fits[0].loss,
            fault=max(fit.fault for fit in fits),
            nearest=Nearest(*self._joined(map(np.column_stack, near)).T) if near else None,
        )
