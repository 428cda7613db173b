"""A typed formula fitted to points: the parts that make it, and its best fit."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..fit import Fit, fit_at
from ..formula import parse
from ..lazy import lazy
from ..losses import Squared
from ..numerics.arrays import Array, points
from ..objective import TOLERANCE
from ..problem import Problem
from .derivatives import right_side
from .formula_loss import FormulaLoss
from .formula_model import FormulaModel
from .grid_survey import USUAL_BOX, GridSurvey
from .surveyed_geometry import SurveyedGeometry

_SKETCH_ROWS = 300


class Model(Problem):
    """A curve such as a*sin(b*x), fitted to points by least squares. Its parameters are single letters."""

    model: FormulaModel
    geometry: SurveyedGeometry

    def __init__(
        self, x: ArrayLike, y: ArrayLike, formula: str, box: ArrayLike = USUAL_BOX, average: bool = True
    ) -> None:
        formula = right_side(formula)
        node = parse(formula, "xabcdfghijklmnopqrstuvwz")
        labels = tuple(sorted(node.variables - {"x"}))
        if len(labels) not in (1, 2):
            raise InputError(f"A model needs one or two parameters, such as a and b; this has {len(labels)}.")
        x, y = points(x, y)
        if x.shape[1] != 1:
            raise InputError("A typed model takes one input, x.")
        self._set_up(
            formula, FormulaModel(node, labels, ("x",)), x, y, box, average, 1 if average else len(y)
        )

    def _set_up(
        self, formula: str, model: FormulaModel, x: Array, y: Array, box: ArrayLike, average: bool, whole: int
    ) -> None:
        self.formula, self.x, self.y, self.average, self.row_loss = formula, x, y, average, Squared()
        self._sketch: Model | None = None
        if len(y) > _SKETCH_ROWS:
            kept = np.argsort(x[:, 0], kind="stable")[
                np.linspace(0, len(y) - 1, _SKETCH_ROWS).astype(np.intp)
            ]
            self._sketch = object.__new__(Model)
            self._sketch._set_up(formula, model, x[kept], y[kept], box, average, whole)
        objective = FormulaLoss(formula, model, x, y, average, whole)
        slack = (10 * TOLERANCE) ** 2 * float(y.var() + 1e-10 * np.mean(y**2)) * whole or np.inf
        survey = GridSurvey(objective, box, slack, self._sketch.geometry.survey if self._sketch else None)
        super().__init__(model, objective, SurveyedGeometry(survey))

    @property
    def sketch(self) -> "Model":
        return self._sketch or self

    def solve(self) -> Fit:
        """The best fit found."""
        return self._fit

    @lazy
    def _fit(self) -> Fit:
        if self.minimum is None:
            raise InputError(f"No best fit of {self.formula} was found.")
        return fit_at(self.model, self.minimum, self.x, self.y)
