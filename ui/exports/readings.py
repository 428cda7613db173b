"""What Predict and Find x read off the fit, as rows for a report."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from core import InputError
from core.inference.quantities import interval_text
from ui.experiment.curves import BestCurve, best_curves, crossings_of, interval_name
from ui.experiment.experiment import Experiment
from ui.show.tabs.reading import outcome_name, written_x, written_y
from ui.text.numbers import cell_text


class Reading(NamedTuple):
    group: str
    name: str
    value: float = math.nan
    ends: tuple[float, float] = (math.nan, math.nan)
    """Of its interval."""
    note: str = ""
    is_x: bool = False

    def cells(self, experiment: Experiment) -> list[str]:
        """Its value and its interval, rounded as on the page."""
        if math.isnan(self.value):
            return ["–", "–"]
        write = written_x if self.is_x else written_y
        value, low, high = (
            write(experiment, each, self.ends) if math.isfinite(each) else ""
            for each in (self.value, *self.ends)
        )
        return [value, "–" if math.isnan(self.ends[0]) else interval_text(low, high, self.ends)]


def readings(experiment: Experiment) -> list[Reading]:
    points, view = experiment.scene.points, experiment.scene.view
    found: list[Reading] = []
    for curve in best_curves(experiment):
        if view.predict and len(view.predict) == points.inputs:
            found += _predicted(experiment, curve, view.predict)
        if view.inverse is not None and points.inputs == 1:
            found += _found(experiment, curve, view.inverse)
    return found


def _note(curve: BestCurve, statistic: str, outside: bool) -> str:
    approximate = interval_name([curve], statistic) != "95%"
    return "; ".join(["extrapolated"] * outside + ["the interval is approximate"] * approximate)


def _predicted(experiment: Experiment, curve: BestCurve, at: tuple[float, ...]) -> Iterator[Reading]:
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
        yield Reading(
            curve.name, f"{name}, for a new point", value, of_point, _note(curve, "inverse", outside)
        )


def _found(experiment: Experiment, curve: BestCurve, y: float) -> list[Reading]:
    name = f"{experiment.scene.points.names[0]} at {outcome_name(experiment)} = {cell_text(y, False)}"
    try:
        crossings = crossings_of(experiment, curve, y)
    except InputError as error:
        return [Reading(curve.name, name, note=str(error))]
    return [
        Reading(
            curve.name, name, each.x, (each.low, each.high), _note(curve, "inverse", each.extrapolated), True
        )
        for each in crossings
    ] or [Reading(curve.name, name, note="the curve never reaches it")]
