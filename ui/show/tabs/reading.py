"""Reading the best fit: y at a given x, with both intervals, and x at a given y."""

import math
from functools import partial

import numpy as np

from core import InputError
from core.inference.prediction import Crossing
from ui.experiment.curves import BestCurve, best_curves, crossings_of, interval_name, too_large_to_drag
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of
from ui.show.controls import text
from ui.show.figures.chart import Spec
from ui.show.figures.classes import class_name
from ui.show.results import ALL_DIGITS
from ui.text.numbers import cell_text, number
from ui.text.rounded import to_error

_MOST_CROSSINGS = 4
_OUTSIDE = " This is extrapolation: it lies outside the data."


def questions(experiment: Experiment) -> list[Spec]:
    points, view, curves = experiment.scene.points, experiment.scene.view, best_curves(experiment)
    at = view.predict if view.predict and len(view.predict) == points.inputs else None
    texts = list(map(cell_text, at or [math.nan] * points.inputs, points.dates))
    answer = [line for curve in curves for line in _prediction(experiment, curve, at)] if at else []
    asked = [_question("Predict at", "predict", list(points.names[:-1]), texts, answer)]
    if points.inputs == 1:
        y = view.inverse
        answer = []
        if y is not None and not too_large_to_drag(experiment, curves):
            answer = [line for curve in curves for line in _inverse(experiment, curve, y)]
        typed = cell_text(math.nan if y is None else y, False)
        asked.append(_question("Find x at", "inverse", [outcome_name(experiment)], [typed], answer))
    return asked


def _question(title: str, gesture: str, names: list[str], texts: list[str], answer: list[Spec]) -> Spec:
    return {
        "type": "question",
        "title": title,
        "gesture": gesture,
        "names": names,
        "texts": texts,
        "answer": answer,
    }


def outcome_name(experiment: Experiment) -> str:
    points = experiment.scene.points
    classes = classes_of(experiment.scene)
    return f"probability of {class_name(experiment, classes)}" if classes else points.names[-1]


def written_y(experiment: Experiment, value: float, ends: tuple[float, float]) -> str:
    """Rounded to suit an interval."""
    if experiment.scene.view.all_digits:
        return number(value, ALL_DIGITS)
    return to_error(value, (ends[1] - ends[0]) / 4)


def written_x(experiment: Experiment, x: float, ends: tuple[float, float]) -> str:
    if not experiment.scene.points.dates[0]:
        return written_y(experiment, x, ends)
    return cell_text(round(x) if ends[1] - ends[0] > 2 else round(x * 86_400) / 86_400, True)


def _prediction(experiment: Experiment, curve: BestCurve, at: tuple[float, ...]) -> list[Spec]:
    whose = f"{curve.name}: " if curve.name else ""
    try:
        value = curve.values([at], check=True).item()
    except InputError as error:
        return [text(f"{whose}{error}")]
    outside = _OUTSIDE if curve.fit.extrapolates([at]).item() else ""
    shown = number(value, ALL_DIGITS if experiment.scene.view.all_digits else 7)
    lines = [text(f"{whose}{outcome_name(experiment)} = {shown}.{outside}", "strong")]
    intervals = [
        f"{written_y(experiment, low, (low, high))} to {written_y(experiment, high, (low, high))} for {what}"
        for what, (low, high) in zip(
            ("the curve", "a new point"), curve.bands([at]).reshape(2, 2).tolist(), strict=True
        )
        if np.isfinite([low, high]).all()
    ]
    title = interval_name([curve], "inverse" if len(intervals) > 1 else "bands")
    title += " intervals" if len(intervals) > 1 else " interval"
    return [*lines, text(f"{title}: {', and '.join(intervals)}.", "muted")] if intervals else lines


def _inverse(experiment: Experiment, curve: BestCurve, y: float) -> list[Spec]:
    whose = f"{curve.name}: " if curve.name else ""
    try:
        found = crossings_of(experiment, curve, y)
    except InputError as error:
        return [text(f"{whose}{error}")]
    if not found:
        return [text(f"{whose}The curve never reaches {number(y, 7)}.")]
    lines = [line for each in found[:_MOST_CROSSINGS] for line in _crossing(experiment, curve, each, whose)]
    if len(found) > _MOST_CROSSINGS:
        lines.append(text("The curve has this y at other places too.", "muted"))
    return lines


def _crossing(experiment: Experiment, curve: BestCurve, found: Crossing, whose: str) -> list[Spec]:
    points, ends = experiment.scene.points, (found.low, found.high)
    place = partial(written_x, experiment, ends=ends)
    lines = [
        text(
            f"{whose}{points.names[0]} = {place(found.x)}.{_OUTSIDE if found.extrapolated else ''}", "strong"
        )
    ]
    if math.isnan(found.low):
        return lines
    if math.isinf(found.low) and math.isinf(found.high):
        stretch = "any x"
    elif math.isinf(found.low) or math.isinf(found.high):
        stretch = f"up to {place(found.high)}" if math.isinf(found.low) else f"{place(found.low)} or more"
    else:
        stretch = f"{place(found.low)} to {place(found.high)}"
    basis = "" if experiment.scene.loss.link else ", if that y is one new measurement"
    return [*lines, text(f"{interval_name([curve], 'inverse')} interval{basis}: {stretch}.", "muted")]
