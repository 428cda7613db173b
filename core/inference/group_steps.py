"""The normal equations of a joint fit of groups, solved in time that grows only as the groups do.

A group's own parameters meet no other group's, so JᵀJ is a row of small blocks A with a border B and a
corner C for the shared ones. Those follow from the Schur complement C − Σ BᵀA⁻¹B, and then the rest.
"""

import numpy as np

from ..budget import charge
from ..models.formula import FormulaModel, named_inputs
from ..models.groups import GroupedCurve, indicators
from ..numerics.arrays import Array, finite

_DAMPINGS = np.array([1e-13, 1e-6, 1e-2, 1])


class GroupEquations:
    """For a stack of weights `w`, with their residuals and the factor on each row's slopes."""

    def __init__(
        self, model: FormulaModel, curve: GroupedCurve, w: Array, x: Array, residuals: Array, root: Array
    ) -> None:
        self.curve, self.size = curve, model.size
        table = curve.own_slopes(model.parameters(w), named_inputs(x, model.columns, model.groups), len(x))
        table *= root[..., None, :]
        charge(500 + table.size / 80)
        table[:, 0] = residuals
        table = finite(table)
        parts = (table[..., own] for own in indicators(x, model.groups) > 0)
        gram, scales = np.stack([part @ part.mT for part in parts], axis=1), self._spread(model.scales)
        self.pull = self._gathered(gram[..., 0, 1:] * scales)
        self.gram = gram[..., 1:, 1:] * scales[..., None] * scales[:, None]
        self.lengths = np.sqrt(self._gathered(self.gram.diagonal(0, -2, -1)))

    def _spread(self, values: Array) -> Array:
        """From one value for each weight to shape (groups, parameters). A fixed parameter gets 0."""
        fixed = np.zeros((*values.shape[:-1], len(self.curve.constants)))
        return np.concatenate([values, fixed], axis=-1)[..., self.curve.places]

    def _gathered(self, values: Array) -> Array:
        """The way back. What the groups have for a shared parameter is added up."""
        is_it = np.equal.outer(self.curve.places.ravel(), np.arange(self.size))
        return np.asarray(finite(values).reshape(*values.shape[:-2], -1) @ (1.0 * is_it))

    def steps(self, g: Array, change: Array, unit: Array) -> tuple[Array, Array, Array]:
        """As `_steps` in deviance.py."""
        shared, units = self.curve.shared, self._spread(unit)
        sides = np.stack([-self.pull, g], axis=1)
        gram = finite(self.gram * units[..., None] * units[..., None, :])[:, None]
        right = finite(self._spread(sides) * units[:, None]).transpose(0, 2, 3, 1)[:, None]
        own, border = gram[..., ~shared, :][..., ~shared], gram[..., ~shared, :][..., shared]
        own = own + _DAMPINGS[:, None, None, None] * np.eye(own.shape[-1])
        solved = np.linalg.solve(own, np.concatenate([right[..., ~shared, :], border], axis=-1))
        taken = (border.mT @ solved).sum(axis=2)
        corner = gram[..., shared, :][..., shared].sum(axis=2) - taken[..., 2:]
        corner += _DAMPINGS[:, None, None] * np.eye(corner.shape[-1])
        common = np.linalg.solve(corner, right[:, :, 0, shared] - taken[..., :2])
        both = np.empty((*common.shape[:2], self.size + len(self.curve.constants), 2))
        both[:, :, self.curve.places[0, shared]] = common
        both[:, :, self.curve.places[:, ~shared]] = solved[..., :2] - solved[..., 2:] @ common[:, :, None]
        downhill, across = np.moveaxis(both[:, :, : self.size], -1, 0) * unit[:, None]
        multiple = finite((change[:, None] - np.vecdot(downhill, g[:, None])) / np.vecdot(across, g[:, None]))
        moves = downhill + across * multiple[..., None]
        return moves, across, np.vecdot(moves[:, 0], self.pull) + multiple[:, 0] * change
