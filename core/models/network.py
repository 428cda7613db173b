"""A small neural network on points: a basis that learns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..data import Data
from ..descent import SEED
from ..errors import InputError
from ..fit import Fit
from ..geometry.unknown import UnknownMinimum
from ..inference.noise import robust_spread
from ..lazy import lazy
from ..losses import Loss, Squared, data_for
from ..objectives.base import Penalty
from ..objectives.network_loss import NetworkLoss
from ..problem import Problem
from ..settings import Setting
from .layers import ACTIVATIONS, Layers

LAYERS = Setting(2, "Hidden layers", "Each layer builds its shapes from those of the one before.", int, 1, 3)
UNITS = Setting(8, "Units in a layer", "Each unit is a basis function that learns its own shape.", int, 1, 16)
ACTIVATION = Setting(
    "tanh",
    "Activation",
    "The bend in each unit. Without one, the whole network would be a straight line.",
    str,
    choices={key: each.name for key, each in ACTIVATIONS.items()},
)
MOST_INPUTS = 32
_SKETCH_ROWS = 500


class NetworkProblem(Problem):
    model: Layers

    def __init__(
        self,
        data: Data,
        hidden: tuple[int, ...],
        activation: str,
        loss: Loss,
        penalty: Penalty,
        seed: int,
        average: bool = True,
    ) -> None:
        if (inputs := len(data.names)) > MOST_INPUTS:
            raise InputError(f"A network takes at most {MOST_INPUTS} inputs, and these points have {inputs}.")
        if data.x_sigma is not None or data.rule:
            raise InputError("A network takes error bars on y from a column, and none on x or by a rule.")
        mean = float(np.average(data.y, weights=data.totals))
        spread = float(data.y.std()) if data.y.std() > 1e-13 * abs(mean) else abs(mean) or 1.0
        scaling = (loss.output_for(mean), 1.0) if loss.link else (mean, spread)
        # There is no fit whose residuals could set a threshold, so a tenth of y's own scatter does.
        suited = loss.suited((robust_spread(data.y - np.median(data.y)) or spread) / 10)
        super().__init__(
            data, Layers(data.x, data.names, hidden, activation, scaling), suited, penalty, average
        )
        self.seed = seed

    @lazy
    def objective(self) -> NetworkLoss:
        return NetworkLoss(self.data, self.model, self.row_loss, self.penalty, self.row_weight, self.average)

    @lazy
    def _on_few_rows(self) -> NetworkLoss:
        if self.rows <= 2 * _SKETCH_ROWS:
            return self.objective
        some = self.data[np.random.default_rng(0).choice(self.rows, _SKETCH_ROWS, replace=False)]
        row_weight = self.row_weight * self.rows / _SKETCH_ROWS
        return NetworkLoss(some, self.model, self.row_loss, self.penalty, row_weight, self.average)

    @lazy
    def geometry(self) -> UnknownMinimum:
        return UnknownMinimum(self.objective, self.model.random_weights(self.x, self.seed), self._on_few_rows)

    @lazy
    def sketch(self) -> Problem:
        few = self._on_few_rows
        return self if few is self.objective else self.approximated(few, self.geometry)

    @property
    def loss_settings(self) -> dict[str, Any]:
        return {"ridge": self.penalty.ridge}

    def solve(self) -> Fit:
        raise InputError("A network's best fit is not known. Descend, and predict from the last weights.")


class Network(NetworkProblem):
    """Loss = the mean loss of the rows + ridge/2 · ΣW². The biases are not penalised.

    `hidden` has the number of units in each hidden layer, and `seed` draws the weights that descent starts
    from. The weights act on standardized inputs, and give a standardized y; `predict` uses the data's units.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        hidden: Sequence[int] = (8, 8),
        activation: str = "tanh",
        loss: Loss = Squared(),  # noqa: B008 (frozen)
        ridge: float = 0.0,
        seed: int = 0,
        *,
        sigma: ArrayLike | None = None,
        totals: ArrayLike | None = None,
    ) -> None:
        sizes = tuple(UNITS.check(units) for units in np.atleast_1d(np.array(hidden, dtype=object)))
        LAYERS.check(len(sizes))
        data = loss.read(data_for(loss, x, y, None, sigma=sigma, totals=totals))
        super().__init__(data, sizes, ACTIVATION.check(activation), loss, Penalty(ridge), SEED.check(seed))
