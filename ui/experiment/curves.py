"""The best fit as curves in the user's units: one for all the points, or one for each group."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import Fit, InputError
from core.budget import ALLOWED, STAGES, Budget, TooMuchWork
from core.inference.inverse import Crossing
from core.models.formula import FormulaModel
from core.numerics.arrays import Array, Indices
from ui.experiment.experiment import Experiment

_PLACES_FOR_A_Y = 600
"""At which a curve and its band are worked out, to find two crossings and their intervals."""


@dataclass(frozen=True)
class BestCurve:
    fit: Fit
    group: int | None = None
    name: str = ""
    """Its group's."""

    @property
    def label(self) -> Any:
        """What `fit` calls its group, if it has several."""
        return self.fit.group_labels[self.group or 0] if self.fit.group_labels else None

    @property
    def judged(self) -> Fit:
        """What its intervals come from: under ridge, the posterior."""
        return self.fit.posterior or self.fit

    def values(self, x: ArrayLike, check: bool = False) -> Array:
        return self.fit.data.as_measured(self.fit.predict(x, check, self.label))

    def bands(self, x: ArrayLike) -> Array:
        """Shape (2, 2, places): the low and high edge for the curve, and then for a new point."""
        return self.fit.data.as_measured(np.array(self.judged.bands(x, groups=self.label)))

    def draws(self, x: Array) -> Array:
        """Curves from its posterior, which it must have."""
        assert self.fit.posterior
        return self.fit.data.as_measured(self.fit.posterior.draws(x, groups=self.label))

    def inverses(self, y: tuple[float, ...]) -> list[list[Crossing]]:
        if self.label in self.fit.undetermined:
            raise InputError("Its curve is not determined, so no x can be read off it.")
        if self.fit.data.logged and min(y) <= 0:
            raise InputError("A fit to ln y is above zero everywhere.")
        for each in (min(y), max(y)):
            self.fit.loss.output_for(each)  # It says why no x can give this y.
        return self.judged.inverses(self.fit.data.as_fitted(np.array(y))[0], group=self.label)

    def inputs(self, x: Array) -> Array:
        """`x` as the model takes it, which may be with this curve's group."""
        return self.fit.places(x, self.label)[0]


def problem_curves(experiment: Experiment) -> list[BestCurve]:
    """Those of the problem that descent works on. There are none if it has no minimum."""
    if experiment.problem.minimum is None:
        return []
    fit, rows = experiment.fit, experiment.rows
    if not fit.group_labels:
        return [BestCurve(fit)]
    fitted = np.flatnonzero(np.bincount(np.asarray(rows.groups(rows.train)))).tolist()
    return [BestCurve(fit, at, rows.points.group_names[at]) for at in fitted]


def work_on(experiment: Experiment) -> float:
    """What its fit took or, if there is none, the most that the attempt may have."""
    try:
        return experiment.problem.work + experiment.problem.earlier_work
    except InputError:
        return STAGES * ALLOWED["search"] * experiment.rows.effort


def solved_groups(experiment: Experiment) -> tuple[list[tuple[str, Experiment]], list[str]]:
    """Each fit by its group's name, and why any other group has none. Raises InputError if none has."""
    if experiment.grouping != "separate":
        experiment.problem.solve()
        return [("", experiment)], []
    if not experiment.by_group:
        experiment.rows.training()  # It says why there are no points.
    solved, faults, spent = [], [], 0.0
    for at, (name, alone) in enumerate(experiment.by_group):
        if spent + spent / max(at, 1) > 0.8 * ALLOWED["scene"]:
            faults.append(
                f"{name} has no fit. With so many rows or parameters, no more groups can be fitted."
            )
            continue
        try:
            alone.problem.solve()
            solved.append((name, alone))
        except InputError as error:
            faults.append(f"{name} has no fit. {error}")
            spent = math.inf if isinstance(error, TooMuchWork) else spent
        spent += work_on(alone) if len(alone.rows.train) > 3 else 0
    if not solved:
        raise InputError(faults[0])
    return solved, faults


def first_solved(experiment: Experiment) -> Experiment:
    """Itself or, of groups that are fitted separately, the first: to ask about the model that they share."""
    return solved_groups(experiment)[0][0][1]


def best_curves(experiment: Experiment) -> list[BestCurve]:
    """Raises InputError if there is no fit."""
    if experiment.grouping != "separate":
        experiment.problem.solve()
        return problem_curves(experiment)
    names = experiment.scene.points.group_names
    return [BestCurve(alone.fit, names.index(name), name) for name, alone in solved_groups(experiment)[0]]


def curve_values(curves: list[BestCurve], experiment: Experiment, rows: Indices) -> Array:
    """At each row, the value of its group's curve. NaN for a group that has none."""
    points, fitted = experiment.scene.points, np.full(len(rows), np.nan)
    for curve in curves:
        own = np.ones(len(rows), np.bool_)
        if curve.group is not None and points.groups is not None:
            own = points.groups[rows] == curve.group
        if own.any():
            fitted[own] = curve.values(points.table[rows[own], :-1]).ravel()
    return fitted


def crossings_of(experiment: Experiment, curve: BestCurve, y: tuple[float, ...]) -> list[list[Crossing]]:
    def read() -> list[list[Crossing]]:
        fit, curves = curve.fit, 1 if curve.group is None else len(experiment.scene.points.group_names)
        each = fit.model.curve.work(1e4) / 1e4 if isinstance(fit.model, FormulaModel) else fit.size / 30
        each += fit.size**2 / 15_000
        if len(y) > (most := Budget.of("readings").count(_PLACES_FOR_A_Y * each * curves, least=4)):
            raise InputError(f"With a model this large, x can be found for at most {most} values at a time.")
        return curve.inverses(y)

    return experiment.memo.get(("crossings", curve.group), (curve, y), read)


def places_asked(experiment: Experiment) -> Array:
    """Shape (places, inputs): where the fit is to predict."""
    asked, inputs = experiment.scene.view.predict or (), experiment.scene.points.inputs
    return np.reshape(() if len(asked) % inputs else asked, (-1, inputs))


def interval_name(curves: list[BestCurve], *statistics: str) -> str:
    """An interval is called 95% only where simulation bears that out."""
    is_rough = any(curve.judged.is_approximate(each) for curve in curves for each in statistics)
    name = "Approximate" if is_rough else "95%"
    return f"{name} posterior" if any(curve.fit.posterior for curve in curves) else name


def too_large_to_drag(experiment: Experiment, curves: list[BestCurve]) -> bool:
    """Whether bands and readings at a y would hold up a drag. They then follow on release."""
    readings = len(experiment.scene.view.inverse or ())
    work = sum((625 + 10 * readings) * (curve.fit.size + 4) for curve in curves)
    return experiment.dragging and not Budget.of("drag").covers(work)
