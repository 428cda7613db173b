"""Losses made from typed formulas: a bare landscape, and a nonlinear model fitted to points."""

import math
import re
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..formula import Node, Program, parse
from ..lazy import lazy
from ..numerics.arrays import LARGEST, Array, Flags, Indices, blocks, finite, length, new_inputs, points
from ..objective import TOLERANCE
from .surveyed import Terrain

_LEFT_SIDE = re.compile(r"^ *([yz]|f *\([xy, ]*\)) *= *")
_SKETCH_ROWS = 300
_USUAL_BOX = (-5.0, 5.0, -5.0, 5.0)


@dataclass(frozen=True)
class Sight:
    """A landscape worth a visit."""

    formula: str
    box: tuple[float, ...]
    start: tuple[float, ...]
    ascend: bool = False


LANDSCAPES = {
    "Himmelblau": Sight("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-5, 5, -5, 5), (-0.5, -0.5)),
    "Rosenbrock": Sight("(1 - x)^2 + 100 (y - x^2)^2", (-2, 2, -1, 3), (-1.2, 1)),
    "Saddle": Sight("x^2 - y^2 + y^4/4", (-2.2, 2.2, -2.2, 2.2), (-2, 0)),
    "Two hills": Sight(
        "2 exp(-(x - 1)^2 - (y - 1)^2) + exp(-(x + 1)^2 - (y + 1)^2)", (-3, 3, -3, 3), (0.2, -1.4), True
    ),
}


class _Derivatives:
    """A formula with its first and second derivatives in some of its variables."""

    def __init__(self, node: Node, names: tuple[str, ...]) -> None:
        self.node, self.names = node, names
        self.slopes = [node.derivative(name) for name in names]
        bends = [slope.derivative(name) for slope in self.slopes for name in names]
        self.programs = [Program([node, *others]) for others in ([], self.slopes, bends)]

    def evaluate(self, order: int, w: Array, **columns: Array) -> Array:
        """The value, then the derivatives of this order. Shape (results, points of w, [rows of columns])."""
        shape = w.shape[:-1] + (columns["x"].shape if columns else ())
        weights = w if w.ndim == 1 else np.moveaxis(w[..., None, :] if columns else w, -1, 0)
        results = self.programs[order](columns | {name: weights[j] for j, name in enumerate(self.names)})
        out = np.empty((len(results), *shape))
        for j, result in enumerate(results):
            out[j] = result
        if order and math.isnan(out.sum()):
            # Where the formula has a value, 0·∞ in a derivative stands for 0, as in sqrt(a*x) at x = 0.
            out[1:] = np.where(np.isnan(out[0]), np.nan, np.where(np.isnan(out[1:]), 0, out[1:]))
        return out


class _Typed(Terrain):
    formula: str
    derivatives: _Derivatives

    @abstractmethod
    def _evaluate(self, order: int, w: Array, rows: Indices | None = None) -> Array:
        """The loss, then its derivatives of this order. Shape (results, points of w)."""

    def loss(self, w: Array) -> Any:
        return self._evaluate(0, w)[0]

    def gradient(self, w: Array, rows: Indices | None = None) -> Array:
        slopes = self._evaluate(1, w, rows)[1:]
        return slopes if w.ndim == 1 else np.moveaxis(slopes, 0, -1)

    def hessian(self, w: Array) -> Array:
        bends = self._evaluate(2, w)[1:]
        return (bends if w.ndim == 1 else np.moveaxis(bends, 0, -1)).reshape(*w.shape, self.size)

    def loss_and_slope(self, w: Array, d: Array) -> tuple[float, float]:
        results = self._evaluate(1, w)
        return float(results[0]), float(results[1:] @ d)


class Landscape(_Typed):
    """A height f(x, y) to descend or, with `ascend`, to climb. Then the loss is −f."""

    rows = 1

    def __init__(self, formula: str, box: ArrayLike = _USUAL_BOX, ascend: bool = False) -> None:
        super().__init__(("x", "y"), box)
        formula = _LEFT_SIDE.sub("", formula)
        node = parse(formula, self.labels)
        if not node.variables:
            raise InputError("A landscape needs x or y in its formula.")
        self.formula, self.sign = formula, -1.0 if ascend else 1.0
        self.derivatives = _Derivatives(-node if ascend else node, self.labels)

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        operations = len(self.derivatives.programs[1].operations) + 1
        return 8 + operations * (0.15 if points == 1 else 0.8 + points / 700)

    @np.errstate(all="ignore")
    def _evaluate(self, order: int, w: Array, rows: Indices | None = None) -> Array:
        return self.derivatives.evaluate(order, w)

    def undefined_at(self, w: Array) -> str:
        return f"{self.formula} is undefined or too large at {self._place(w)}."


class Model(_Typed):
    """A curve such as a*sin(b*x), fitted to points by least squares. Its parameters are single letters."""

    def __init__(
        self, x: ArrayLike, y: ArrayLike, formula: str, box: ArrayLike = _USUAL_BOX, average: bool = True
    ) -> None:
        formula = _LEFT_SIDE.sub("", formula)
        node = parse(formula, "xabcdfghijklmnopqrstuvwz")
        names = tuple(sorted(node.variables - {"x"}))
        if len(names) not in (1, 2):
            raise InputError(f"A model needs one or two parameters, such as a and b; this has {len(names)}.")
        super().__init__(names, box)
        inputs, self.y = points(x, y)
        if inputs.shape[1] != 1:
            raise InputError("A typed model takes one input, x.")
        self.x, self.rows, self.formula, self.average = inputs[:, 0], len(self.y), formula, average
        self.derivatives = _Derivatives(node, names)
        miss = node - Node("y")
        self._row_loss = _Derivatives(Node(0.5) * miss ** Node(2.0), names)
        self._whole = 1 if average else self.rows
        """The loss as a multiple of the mean over the rows."""
        # Every operation keeps its result until the last is done, so long formulas take smaller blocks.
        self._block = min(8192, 2_000_000 // len(self._row_loss.programs[2].operations))

    def work(self, points: int = 1, batch_size: int | None = None) -> float:
        values = points * (batch_size or self.rows)
        return 12 + values / 60 + len(self._row_loss.programs[1].operations) * (0.7 + values / 800)

    @lazy
    def sketch(self) -> "Model":
        if self.rows <= _SKETCH_ROWS:
            return self
        kept = np.argsort(self.x, kind="stable")[np.linspace(0, self.rows - 1, _SKETCH_ROWS).astype(np.intp)]
        sketch = Model(self.x[kept], self.y[kept], self.formula, self.box, self.average)
        sketch._whole = self._whole
        return sketch

    @lazy
    def slack(self) -> float:
        spread = float(self.y.var() + 1e-10 * np.mean(self.y**2))
        return (10 * TOLERANCE) ** 2 * spread * self._whole or np.inf

    @np.errstate(all="ignore")
    def predict(self, w: ArrayLike, x: ArrayLike) -> Array:
        """The curve at `x`, for one point of weights or a stack of them. NaN where it is undefined."""
        inputs, shape = new_inputs(x, 1)
        weights = self.checked(w)
        fitted = self.derivatives.evaluate(0, weights, x=inputs[:, 0])
        return fitted.reshape((*weights.shape[:-1], *shape))[()]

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

    def escaped(self, w: Array, losses: Array, start: Array) -> Flags:
        """A squared error has a floor, so going far downhill is not divergence."""
        lower = (losses <= self.loss(start)) & (np.abs(w) < LARGEST).all(axis=-1)
        return np.asarray(super().escaped(w, losses, start) & ~lower)

    def undefined_at(self, w: Array) -> str:
        row = np.argmin(np.abs(self.predict(w, self.x)) < 1e140)
        return f"{self.formula} is undefined or too large at x = {self.x[row]:.10g} when {self._place(w)}."

    def _steepest_batch(self, w: Array, steepest: float, batch_size: int) -> float:
        """A batch holds the steepest row at worst, and ordinary rows beside it."""
        row = max(
            float(length(finite(self._row_loss.evaluate(2, point, x=self.x[at], y=self.y[at])[1:]), 0).max())
            for point in w
            for at in blocks(self.rows, self._block)
        )
        if self.average:
            return steepest + row / (self.rows % batch_size or batch_size)
        return steepest * batch_size / self.rows + row
