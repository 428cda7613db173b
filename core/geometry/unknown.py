"""The geometry of a loss whose minimum is not known, and whose weights are too many to survey."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array, Flags, finite
from ..objectives.base import TOLERANCE, Scales
from ..objectives.network_loss import NetworkLoss
from .base import Geometry
from .start import curvature_for

LANCZOS_STEPS = 12


@np.errstate(all="ignore")
def largest_eigenvalue(times: Callable[[Array], Array], shape: tuple[int, ...]) -> Array:
    """Of each of a stack of symmetric matrices, given only their products with vectors (Lanczos, 1950)."""
    v = np.broadcast_to(np.random.default_rng(0).standard_normal(shape[-1]), shape)
    basis, products = np.empty((2, *shape[:-1], 0, shape[-1]))
    for _ in range(min(LANCZOS_STEPS, shape[-1])):
        for _ in range(2):  # Once more, for what rounding left.
            v = v - (v[..., None, :] @ basis.mT @ basis)[..., 0, :]
            v = finite(v / np.linalg.norm(v, axis=-1, keepdims=True))
        basis = np.concatenate([basis, v[..., None, :]], axis=-2)
        v = finite(times(v))
        products = np.concatenate([products, v[..., None, :]], axis=-2)
    return np.asarray(np.linalg.eigvalsh(finite(basis @ products.mT))[..., -1], np.float64)


@dataclass(frozen=True)
class _UnitScales(Scales):
    """Standardized inputs keep the weights near 1 in size, whatever the units of the loss."""

    @property
    def reach(self) -> float:
        return 0.3


class UnknownMinimum(Geometry):
    """`sketch` is the loss on a few of the rows."""

    convex = can_arrive = False
    judging_work = 0.0
    minimum, floor = None, 0.0
    objective: NetworkLoss

    def __init__(self, objective: NetworkLoss, start: Array, sketch: NetworkLoss) -> None:
        super().__init__(objective)
        self._start, self._sketch = start, sketch
        self._last_scales: dict[bytes, tuple[float, float]] = {}

    @property
    def usual_start(self) -> Array:
        return self._start

    @property
    def tolerances(self) -> tuple[float, Array]:
        return 0.0, np.full(self.objective.size, TOLERANCE)

    def arrived(self, w: Array) -> Flags:
        return np.zeros(len(w), dtype=bool)

    def is_best(self, w: Array) -> Flags:
        return np.zeros(w.shape[:-1], dtype=bool)

    def largest_curvature(self, w: Array) -> Array:
        """The top eigenvalue of the Hessian at each of a stack of points."""
        return largest_eigenvalue(lambda v: self._sketch.hessian_times(w, v), w.shape)

    @property
    def curvature_work(self) -> float:
        """Of `largest_curvature`, for each point."""
        return 3 * LANCZOS_STEPS * self._sketch.effort

    def _at_start(self, start: Array) -> tuple[float, float]:
        """The loss, and the curvature to choose steps for."""
        if start.tobytes() not in self._last_scales:
            loss, steepest = float(self.objective.loss(start)), float(self.largest_curvature(start))
            if self.objective.row_loss.corner:  # It has no curvature: take that of a parabola as steep.
                slope = self.objective.gradient(start)
                steepest = 100 * float(slope @ slope) / (loss or 1) + self.objective.ridge
            self._last_scales = {start.tobytes(): (loss, max(steepest, loss))}
        return self._last_scales[start.tobytes()]

    def scales(self, start: Array, batch_size: int | None) -> Scales:
        loss, steepest = self._at_start(start)
        if batch_size:  # A single row may be several times steeper than their mean.
            steepest *= (1 + 4 / batch_size) * self.objective.batch_share(np.arange(batch_size))
        return _UnitScales(curvature_for(steepest), loss or 1.0, batched=bool(batch_size))

    def ceiling(self, start: Array) -> float:
        return max(self._at_start(start))
