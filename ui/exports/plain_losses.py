"""Losses added up row by row, for the exported script, where the core's own are too tuned for speed to read.

They run only there. Their methods are copied without the branches that a run's switches rule out.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.losses import Loss
from core.numerics.arrays import Array, Indices
from core.objectives.base import Objective
from core.objectives.summed_loss import SummedLoss


class SumOfTerms:
    phi: Array

    def values(self, w: Array, rows: Indices | slice) -> Array:
        return self.phi[rows] @ w

    def slopes(self, w: Array, rows: Indices | slice) -> Array:
        return self.phi[rows].T


class Formula:
    """`formula`, `first` and `second` give lists of its value, its derivatives and theirs."""

    formula: Callable[..., list[Any]]
    first: Callable[..., list[Any]]
    second: Callable[..., list[Any]]
    inputs: Array

    def values(self, w: Array, rows: Indices | slice) -> Array:
        return np.asarray(self.on_rows(self.formula, w, rows)[0])

    def slopes(self, w: Array, rows: Indices | slice) -> Array:
        return np.nan_to_num(self.on_rows(self.first, w, rows))  # 0 times infinity stands for 0.

    def bends(self, w: Array, rows: Indices | slice) -> Array:
        return np.nan_to_num(self.on_rows(self.second, w, rows)).reshape(len(w), len(w), -1)

    def on_rows(self, function: Callable[..., list[Any]], w: Array, rows: Indices | slice) -> Array:
        x = self.inputs[rows].T
        return np.array(np.broadcast_arrays(x[0], *function(*w, *x))[1:])


class SumOverRows(Objective):
    model: Formula
    row_loss: Loss
    y: Array
    stretch: Array
    weight: Array
    ridge: Array
    low: Array
    high: Array
    average: bool
    stretched: bool
    weighted: bool
    curved: bool
    has_ridge: bool
    has_lasso: bool
    has_bounds: bool

    batch_share = SummedLoss.batch_share

    def each_row(self, part: Callable[..., Array], order: int, w: Array, rows: Indices | slice) -> Any:
        """Each row's share of the loss, or of a derivative of it in the model's output."""
        output, y = self.model.values(w, rows), self.y[rows]
        share: Any = 1.0
        if self.average:
            share = share / len(y)
        if self.stretched:  # A miss is measured in its own error bars.
            output, y = self.stretch[rows] * output, self.stretch[rows] * y
            share = share * self.stretch[rows] ** order
        if self.weighted:
            share = share * self.weight[rows]
        return share * part(output, y)

    def loss(self, w: Array) -> Any:
        if self.has_bounds:
            w = self.confined(w)
        loss = self.each_row(self.row_loss.value, 0, w, slice(None)).sum()
        if self.has_ridge:
            loss += self.ridge @ w**2 / 2
        if self.has_lasso:
            loss += self.l1 @ np.abs(w)
        return loss

    def gradient(self, w: Array, batch: Indices | None = None) -> Array:
        rows = slice(None) if batch is None else batch
        if self.has_bounds:
            w = self.confined(w)
        g: Array = self.model.slopes(w, rows) @ self.each_row(self.row_loss.slope, 1, w, rows)
        if self.has_ridge:
            g += self.batch_share(batch) * self.ridge * w  # type: ignore[misc]
        if self.has_bounds:  # On a bound, only a slope that leads back is felt.
            g[((w <= self.low) & (g >= 0)) | ((w >= self.high) & (g <= 0))] = 0
        return g

    def hessian(self, w: Array) -> Array:
        return self.second_order(self.row_loss.curvature, w, self.curved)

    def gauss_newton(self, w: Array) -> Array:
        return self.second_order(self.row_loss.irls_weights, w, False)

    def second_order(self, bend: Callable[..., Array], w: Array, with_bends: bool) -> Array:
        if self.has_bounds:
            w = self.confined(w)
        slopes = self.model.slopes(w, slice(None))
        matrix: Array = (slopes * self.each_row(bend, 2, w, slice(None))) @ slopes.T
        if self.curved and with_bends:
            matrix += self.model.bends(w, slice(None)) @ self.each_row(self.row_loss.slope, 1, w, slice(None))
        if self.has_ridge:
            matrix += np.diag(self.ridge)
        if self.has_bounds:  # A weight that its bound holds has no part in the others' curvature.
            free = ((w > self.low) & (w < self.high)) | (self.gradient(w) != 0)
            matrix *= np.outer(free, free) | np.eye(len(w), dtype=bool)
        return matrix

    def confined(self, w: Array) -> Array:
        if self.has_bounds:
            return np.clip(w, self.low, self.high)
        return w


class Height(Objective):
    formula: Callable[..., list[Any]]
    first: Callable[..., list[Any]]
    second: Callable[..., list[Any]]

    def loss(self, w: Array) -> Any:
        return self.formula(*w)[0]

    def gradient(self, w: Array, batch: Indices | None = None) -> Array:
        return np.asarray(np.nan_to_num(self.first(*w)))  # 0 times infinity stands for 0.

    def hessian(self, w: Array) -> Array:
        return np.reshape(self.second(*w), (len(w), len(w)))
