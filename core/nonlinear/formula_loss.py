"""The squared error of a typed formula on points."""

from typing import Any

import numpy as np

from ..formula import Node
from ..numerics.arrays import Array, Indices, blocks, finite, length
from .derivatives import Derivatives, TypedLoss
from .formula_model import FormulaModel


class FormulaLoss(TypedLoss):
    """`whole` is the loss as a multiple of the mean over the rows."""

    def __init__(
        self, formula: str, model: FormulaModel, x: Array, y: Array, average: bool, whole: int
    ) -> None:
        super().__init__(formula, model.labels, len(y))
        self.model, self.x, self.y, self.average, self._whole = model, x[:, 0], y, average, whole
        miss = model.derivatives.node - Node("y")
        self._row_loss = Derivatives(Node(0.5) * miss ** Node(2.0), model.labels)
        # Every operation keeps its result until the last is done, so long formulas take smaller blocks.
        self._block = min(8192, 2_000_000 // len(self._row_loss.programs[2].operations))

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        values = points * (batch_size or self.rows)
        return 12 + values / 60 + len(self._row_loss.programs[1].operations) * (0.7 + values / 800)

    @np.errstate(all="ignore")
    def _evaluate(self, order: int, w: Array, rows: Indices | None = None) -> Array:
        x, y = (self.x, self.y) if rows is None else (self.x[rows], self.y[rows])
        weight = self._whole / self.rows if rows is None or not self.average else 1 / len(rows)

        def total(w: Array) -> Any:
            if len(x) <= self._block:
                return self._row_loss.evaluate(order, w, x=x, y=y).sum(axis=-1)
            parts = blocks(len(x), self._block)
            return sum(self._row_loss.evaluate(order, w, x=x[at], y=y[at]).sum(axis=-1) for at in parts)

        if w.ndim == 1:
            return np.asarray(total(w) * weight)
        flat = w.reshape(-1, self.size)
        totals = [total(flat[some]) for some in blocks(max(len(flat), 1), max(self._block // len(x), 1))]
        return np.asarray(np.concatenate(totals, axis=1) * weight).reshape(len(totals[0]), *w.shape[:-1])

    def undefined_at(self, w: Array) -> str:
        row = np.argmin(np.abs(self.model.predict(w, self.x)) < 1e140)
        return f"{self.formula} is undefined or too large at x = {self.x[row]:.10g} when {self.written(w)}."

    def steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """A batch holds the steepest row at worst, and ordinary rows beside it."""
        row = max(
            float(length(finite(self._row_loss.evaluate(2, point, x=self.x[at], y=self.y[at])[1:]), 0).max())
            for point in w
            for at in blocks(self.rows, self._block)
        )
        if self.average:
            return steepest + row / (self.rows % batch_size or batch_size)
        return steepest * batch_size / self.rows + row
