"""The figure for a report: the Fit chart with its own labels and limits, and the words around it.

web/sharing/figure.js draws it.
"""

import math
from dataclasses import replace

from core import InputError
from core.models.predictor import Predictor
from ui.experiment.budgets import pinned
from ui.experiment.comparison import LETTERS
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.exports.markup import one_line
from ui.exports.report import method, readings, title_of, warnings_of
from ui.scene.curves import peaks_in
from ui.show.conditions import conditions
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec, axis_range
from ui.show.figures.fit import fit_chart
from ui.show.figures.overlays import pin_is_drawn
from ui.show.fit_names import model_name, printed
from ui.show.results import Quantity, Result, each_group, results
from ui.text.cells import read_cell
from ui.text.writing import labelled

_UNDER_A_FIGURE = ("r_squared", "reduced_chi_squared", "accuracy")
_MOST_LISTED = 12
_PIXELS_PER_MM = 96 / 25.4


def figure_spec(experiment: Experiment) -> Spec:
    scene, view, fits = experiment.scene, experiment.scene.view, results(experiment).fits
    chart, fault = _flat_chart(experiment), ""
    names = [chart.layout[name]["title"]["text"] for name in ("xaxis", "yaxis")]
    try:
        chart = _within_limits(experiment, chart)
    except InputError as error:
        fault = f"The limits were not used. {error}"
    layout = {
        name: chart.layout[name] | ({"title": {"text": one_line(label)}} if label else {})
        for name, label in (("xaxis", view.x_label), ("yaxis", view.y_label))
    }
    notes = [
        *warnings_of(fits),
        *(method if view.annotated else conditions)(experiment),
        *_pins_named(experiment),
    ]
    statistics = _statistics(experiment, fits) if view.annotated else []
    if any(" ± " in part for line in statistics for part in line["parts"]):
        notes.insert(0, "± is one standard error.")
    return {
        "title": one_line(title_of(scene)) if view.titled else "",
        "names": names,
        "chart": replace(chart, layout=layout),
        "width": round(view.width * _PIXELS_PER_MM),
        "height": view.height and round(view.height * _PIXELS_PER_MM),
        "statistics": statistics,
        "notes": " ".join([*_undrawn_readings(experiment), *notes]),
        "fault": fault,
    }


def figure_controls(experiment: Experiment, figure: Spec) -> list[Spec]:
    scene = experiment.scene
    return [
        control(scene, "view.x_label", blank=figure["names"][0]),
        control(scene, "view.y_label", blank=figure["names"][1]),
        *(control(scene, f"view.{name}", blank="automatic") for name in ("x_from", "x_to", "y_from", "y_to")),
        *(control(scene, f"view.{name}") for name in ("width", "height", "titled", "annotated")),
    ]


def _flat_chart(experiment: Experiment, **view: object) -> Chart:
    """A 3D chart gives way to predicted against actual."""
    if not view and "scene" not in (chart := fit_chart(experiment)).layout:
        return chart
    return fit_chart(Experiment(experiment.scene.viewed(versus=True, **view), experiment.memo.branch()))


def _within_limits(experiment: Experiment, chart: Chart) -> Chart:
    """Drawn again for the limits that are set, so that its curves reach them."""
    view, ends = experiment.scene.view, []
    typed = {"x": (view.x_from, view.x_to), "y": (view.y_from, view.y_to)}
    axes = [chart.layout[f"{name}axis"] for name in typed]
    shown = (chart.zoom and chart.zoom["ranges"]) or [axis["range"] for axis in axes]
    for (name, texts), axis, usual in zip(typed.items(), axes, shown, strict=True):
        log = axis["type"] == "log"
        given = [read_cell(text, axis["type"] == "date") for text in texts]
        low, high = (
            (10**end if log else end) if math.isnan(value) else value
            for value, end in zip(given, usual, strict=True)
        )
        if log and low <= 0:
            raise InputError(f"On a log axis, {name} must start above 0.")
        if not high - low > 1e-12 * abs(high):
            raise InputError(f"{name} must end above where it starts.")
        ends.append((low, high))
    if any(text for texts in typed.values() for text in texts):
        chart = _flat_chart(experiment, zoom=(*ends[0], *ends[1]))
    layout = {
        name: axis | {"range": axis_range(each, axis["type"] == "log")}
        for (name, axis), each in zip(chart.layout.items(), ends, strict=True)
    }
    return replace(chart, layout=layout)


def _undrawn_readings(experiment: Experiment) -> list[str]:
    """With several inputs, a prediction has no place on a curve."""
    if experiment.scene.points.inputs == 1:
        return []
    found = [each for each in readings(experiment) if not each.of_new_point]
    said = [
        labelled(each.group, f"{each.name}: {each.cells(experiment)[0]}.") for each in found[:_MOST_LISTED]
    ]
    return said + ["The exported results have the other predictions."] * (len(found) > _MOST_LISTED)


def _pins_named(experiment: Experiment) -> list[str]:
    """Names the pinned curves, which the legend marks only with letters."""
    if experiment.scene.view.panel != "compare" or experiment.scene.points.inputs > 1:
        return []
    return [
        f"Curve {letter}: {model_name(pin, False)}."
        for letter, pin in zip(LETTERS, pinned(experiment), strict=False)
        if pin is not experiment and pin_is_drawn(experiment, pin)
    ]


def _has_errors_to_list(fit: Result) -> bool:
    return len(fit.coefficients) <= _MOST_LISTED and not all(
        math.isnan(each.error) for each in fit.coefficients
    )


def _values(fit: Result, model: Predictor) -> dict[str, str]:
    """Each quantity as “value ± error”, by its name. A weight is w1, say, since “x = 2” would mislead."""
    quantities = fit.coefficients
    if model.basis:
        quantities = [
            replace(each, name=name.replace(label, each.name))
            for each, name, label in zip(quantities, model.weight_names, model.labels, strict=True)
        ]
    return {each.name: each.redrawing() + _give_or_take(each) for each in [*quantities, *fit.derived]}


def _give_or_take(each: Quantity) -> str:
    if each.fixed:
        return " (fixed)"
    return "" if math.isnan(each.error) else f" ± {each.rounded(each.error)}"


def _statistics(experiment: Experiment, fits: list[Result]) -> list[Spec]:
    """A line for each fit. A formula that they share is written once, above them."""
    points, lines = experiment.scene.points, []
    whole, fits = fits[0], each_group(experiment, fits)
    peaks = peaks_in(experiment.scene)
    equations = [peaks.name if peaks else printed(fit.equation, points) for fit in fits]
    shared = len(set(equations)) == 1
    if shared:
        lines.append(_line(equations[0], []))
    for fit, equation, curve in zip(fits, equations, best_curves(experiment), strict=False):
        model = curve.fit.model
        values = _values(fit, model) if peaks or _has_errors_to_list(fit) else {}
        # A formula's legend is its parameters, which the values repeat.
        legend = [fit.legend] if fit.legend and (model.basis or not values) else []
        if peaks:
            for at in range(1, peaks.count + 1):
                parts = [f"{name} = {values.get(f'{name}{at}', '–')}" for name in ("place", "width", "area")]
                lines.append(_line(labelled(fit.group, f"Peak {at}:"), parts))
            values = {each.name: values[each.name] for each in fit.derived if each.own}
        parts = [*legend, *(f"{name} = {value}" for name, value in values.items())]
        parts += [] if experiment.grouping == "shared" else _figures(fit)
        mark = f"group{points.group_names.index(fit.group)}" if fit.group else ""
        lines.append(_line(labelled(fit.group, "" if shared else equation).strip(), parts, mark))
    if experiment.grouping == "shared":
        lines.append(_line("Together:", _figures(whole)))
    return lines


def _figures(fit: Result) -> list[str]:
    shown = [each for each in fit.figures if each.key in _UNDER_A_FIGURE and not each.why_not]
    return [*(f"{each.name} = {each.text()}" for each in shown), f"n = {fit.rows:,}"]


def _line(lead: str, parts: list[str], mark: str = "") -> Spec:
    return {"mark": mark, "lead": lead, "parts": parts}
