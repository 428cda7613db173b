"""The unknowns, and what Predict and Find x read off the fit, as rows for a report."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from core import InputError
from ui.experiment.curves import BestCurve, best_curves, crossings_of, places_asked
from ui.experiment.experiment import Experiment
from ui.experiment.unknowns import unknowns
from ui.show.tabs.reading import outcome_name, with_interval
from ui.text.writing import cell_text


class Reading(NamedTuple):
    group: str
    name: str
    value: float = math.nan
    ends: tuple[float, float] = (math.nan, math.nan)
    """Of its interval."""
    note: str = ""
    is_x: bool = False
    of_new_point: bool = False

    def cells(self, experiment: Experiment) -> list[str]:
        """Its value and its interval, rounded as on the page."""
        is_date = self.is_x and experiment.scene.points.dates[0]
        return [cell or "–" for cell in with_interval(experiment, self.value, self.ends, is_date)]


def readings(experiment: Experiment) -> list[Reading]:
    points, curves, found = experiment.scene.points, best_curves(experiment), list[Reading]()
    asked = experiment.scene.view.inverse if points.inputs == 1 else None
    for curve in curves:
        for at in places_asked(experiment).tolist():
            found += _predicted(experiment, curve, at)
        found += _found(experiment, curve, asked) if asked else []
    for each in unknowns(experiment, curves):
        name, x = f"{points.names[0]} of {each.name}", each.found
        note = "; ".join(filter(None, [x.flag, _note(curves[0], "inverse", False)]))
        found.append(Reading(each.group, name, x.x, (x.low, x.high), note, True))
    return found


def _note(curve: BestCurve, statistic: str, outside: bool) -> str:
    notes = ["the interval is approximate"] * curve.judged.is_approximate(statistic)
    notes += ["the interval is the posterior’s"] * bool(curve.fit.posterior)
    return "; ".join(["extrapolated"] * outside + notes)


def _predicted(experiment: Experiment, curve: BestCurve, at: list[float]) -> Iterator[Reading]:
    points = experiment.scene.points
    where = ", ".join(
        f"{name} = {cell_text(x, date)}"
        for name, x, date in zip(points.names, at, points.dates, strict=False)
    )
    name = f"{outcome_name(experiment)} at {where}"
    try:
        value = curve.values([at], check=True).item()
    except InputError as error:
        yield Reading(curve.name, name, note=str(error))
        return
    outside = bool(curve.fit.extrapolates([at]).item())
    of_curve, of_point = ((low, high) for low, high in curve.bands([at]).reshape(2, 2).tolist())
    yield Reading(curve.name, name, value, of_curve, _note(curve, "bands", outside))
    if math.isfinite(sum(of_point)):
        note = _note(curve, "inverse", outside)
        yield Reading(curve.name, f"{name}, for a new point", value, of_point, note, of_new_point=True)


def _found(experiment: Experiment, curve: BestCurve, asked: tuple[float, ...]) -> Iterator[Reading]:
    where = f"{experiment.scene.points.names[0]} at {outcome_name(experiment)}"
    try:
        answers = crossings_of(experiment, curve, asked)
    except InputError as error:
        yield Reading(curve.name, f"{where} = {', '.join(cell_text(y) for y in asked)}", note=str(error))
        return
    for y, crossings in zip(asked, answers, strict=True):
        name = f"{where} = {cell_text(y)}"
        if not crossings:
            yield Reading(curve.name, name, note="the curve never reaches it")
        for each in crossings:
            note = _note(curve, "inverse", each.extrapolated)
            yield Reading(curve.name, name, each.x, (each.low, each.high), note, True)
