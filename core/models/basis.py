"""The model of a basis: a sum of fixed terms, each times a weight."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..budget import charge
from ..lazy import lazy
from ..numerics.arrays import Array, Indices, new_inputs
from ..solvers.design import Design
from .features import Features
from .predictor import Predictor


class WorkingModel(Predictor):
    """A basis in working weights (see `features`), which keep their digits in any units."""

    def __init__(self, features: Features, names: tuple[str, ...]) -> None:
        self.features, self.names, self.labels = features, names, tuple(features.labels)
        self.basis, self.intercept = features.basis, bool(features.first)

    @property
    def identity(self) -> object:
        return self.features

    @property
    def weight_names(self) -> tuple[str, ...]:
        first = self.features.first
        terms, offsets = self.labels[first : self.features.terms], self.labels[self.features.terms :]
        named = ["slope"] if terms == self.names[:1] else [f"weight of {term}" for term in terms]
        return (*self.labels[:first], *named, *(f"offset of {label[1:-1]}" for label in offsets))

    @lazy
    def to_user(self) -> Array:
        return self.features.to_user

    @lazy
    def from_user(self) -> Array:
        return self.features.from_user

    def columns(self, inputs: Array, check: bool = False) -> Array:
        """Shape (rows, weights)."""
        return self.features.columns(inputs, check).T

    @np.errstate(all="ignore")
    def matrix(self, x: ArrayLike) -> Array:
        """Times weights, the model's values at `x`. A row is NaN where a term is undefined."""
        return self.columns(new_inputs(x, self.features.inputs)[0])

    def values(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return self.working(w) @ self.features.columns(inputs, check)

    def slopes(self, w: Array, inputs: Array, check: bool = False) -> Array:
        return np.broadcast_to(self.columns(inputs, check), (*w.shape[:-1], len(inputs), self.size))

    def paired(self, w: Array, points: Indices, inputs: Array, slopes: bool = False) -> Array:
        if slopes:
            return self.columns(inputs)
        return np.asarray(np.einsum("ji,ij->i", self.features.columns(inputs), self.working(w)[points]))

    def drawing(self, x: Array) -> dict[str, Any]:
        return {"columns": list(self.matrix(x).T)}

    def working(self, w: Array) -> Array:
        return w


class BasisModel(WorkingModel):
    """A basis in descent coordinates: standardized ones, or the user's units."""

    def __init__(self, design: Design, standardized: bool) -> None:
        super().__init__(design.features, design.data.names)
        self.design, self.standardized = design, standardized
        self.penalised = design.penalised

    @lazy
    def to_working(self) -> Array:
        return self.design.standardizer if self.standardized else self.features.from_user

    @lazy
    def to_user(self) -> Array:
        if not self.standardized:
            return np.eye(self.size)
        if not self.design.first:  # Only scaled, so zeros stay exact.
            return np.diag(np.diag(self.to_working) / np.diag(self.features.from_user))
        return self.features.to_user @ self.to_working

    @lazy
    def from_working(self) -> Array:
        if self.standardized and self.design.first:
            return np.linalg.inv(self.to_working).astype(np.float64)
        return np.asarray(self.features.to_user / np.diag(self.to_user)[:, None])

    @lazy
    def from_user(self) -> Array:
        return self.from_working @ self.features.from_user

    def columns(self, inputs: Array, check: bool = False) -> Array:
        charge(len(inputs) * self.size * (0.001 + self.size / 15_000))
        return super().columns(inputs, check) @ self.to_working

    def working(self, w: Array) -> Array:
        return w @ self.to_working.T
