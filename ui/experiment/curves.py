"""The best fit as curves in the user's units: one for all the points, or one for each group."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core import Fit, InputError
from core.inference.inverse import Crossing
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment


@dataclass(frozen=True)
class BestCurve:
    fit: Fit
    log_y: bool
    group: int | None = None
    name: str = ""
    """Its group's."""

    def _undone(self, fitted: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(fitted) if self.log_y else fitted

    def values(self, x: ArrayLike, check: bool = False) -> Array:
        return self._undone(self.fit.predict(x, check, self._label))

    def bands(self, x: ArrayLike) -> Array:
        """Shape (2, 2, places): the low and high edge for the curve, and then for a new point."""
        return self._undone(np.array(self.fit.bands(x, groups=self._label)))

    def inverse(self, y: float) -> list[Crossing]:
        if self.log_y and y <= 0:
            raise InputError("A fit to ln y is above zero everywhere.")
        return self.fit.inverse(math.log(y) if self.log_y else y, group=self._label)

    def inputs(self, x: Array) -> Array:
        """`x` as the model takes it, which may be with this curve's group."""
        return self.fit.places(x, self._label)[0]

    @property
    def _label(self) -> int | None:
        return self.group if self.fit.group_labels else None


def problem_curves(experiment: Experiment) -> list[BestCurve]:
    """Those of the problem that descent works on. None if it has no minimum."""
    if experiment.problem.minimum is None:
        return []
    fit, log_y, names = experiment.fit, experiment.rows.log_y, experiment.scene.points.group_names
    groups = [int(str(label)) for label in fit.group_labels]
    return [BestCurve(fit, log_y, at, names[at]) for at in groups] or [BestCurve(fit, log_y)]


def solved_groups(experiment: Experiment) -> tuple[list[tuple[str, Experiment]], list[str]]:
    """The groups that can be fitted by themselves, and why the others cannot."""
    experiment.rows.training()
    solved, faults = [], []
    for name, alone in experiment.by_group:
        try:
            alone.problem.solve()
            solved.append((name, alone))
        except InputError as error:
            faults.append(f"{name} has no fit. {error}")
    if not solved:
        raise InputError(faults[0])
    return solved, faults


def best_curves(experiment: Experiment) -> list[BestCurve]:
    """Raises InputError if there is no fit."""
    if experiment.grouping != "separate":
        experiment.problem.solve()
        return problem_curves(experiment)
    names, log_y = experiment.scene.points.group_names, experiment.rows.log_y
    return [
        BestCurve(alone.fit, log_y, names.index(name), name) for name, alone in solved_groups(experiment)[0]
    ]
