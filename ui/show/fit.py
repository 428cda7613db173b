"""The Fit view: the answer, and one large chart. It runs no descent."""

import re
from dataclasses import replace

import numpy as np

from core import InputError, Terms
from core.link_functions import LOG
from core.models.formula_fit import FormulaFit
from core.numerics.arrays import Array
from ui.experiment.curves import first_solved
from ui.experiment.experiment import Experiment
from ui.scene.curves import peaks_in
from ui.scene.scene import Scene
from ui.scene.sheet import MAX_GROUPS
from ui.show.controls import choice, control
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.fit_names import left_side, printed, weight_letters
from ui.show.formula_box import formula_box
from ui.show.results import Result, results
from ui.show.sliders import model_sliders
from ui.show.suggestions import best_curves_shown
from ui.show.typeset import typeset_formula
from ui.text.writing import counted, listed

_HEADLINE_FIGURES = ("r_squared", "accuracy", "test_error")
_MOST_LETTERS, _MOST_SEGMENTS = 140, 4


def fit_show(experiment: Experiment) -> Spec:
    """It has a "fault" if there is no fit."""
    always = {"runners": [], "focus": 0, "remarks": [], "bestCurves": best_curves_shown(experiment)}
    try:
        fits = results(experiment, profiled=False).fits
        return always | {
            "points": sum(fit.rows for fit in fits),
            "charts": [_as_main_chart(experiment, fit_chart(experiment))],
            "answer": _headline(experiment, fits),
            "warnings": _warnings(fits),
            "fitSliders": _sliders(experiment),
        }
    except InputError as error:
        charts = [_as_main_chart(experiment, fit_chart(experiment, solved=False))]
        return always | {
            "points": 0,
            "charts": charts,
            "fault": str(error),
            "fitSliders": _sliders_without_a_fit(experiment),
        }


def fit_controls(experiment: Experiment) -> list[Spec]:
    """The controls of the model and the data that stand around the chart."""
    try:
        sliders = _sliders(experiment)
    except InputError:
        sliders = _sliders_without_a_fit(experiment)
    return [*sliders, *_group_controls(experiment), *formula_boxes(experiment.scene)]


def formula_boxes(scene: Scene) -> list[Spec]:
    """The box for the formula or the terms, if the model is typed."""
    if scene.kind == "model" and not peaks_in(scene):
        return [formula_box(scene, "model")]
    is_typed = scene.kind == "basis" and isinstance(scene.basis, Terms)
    return [formula_box(scene, "basis.formulas") | {"blank": "x, sin(x)"}] if is_typed else []


def _sliders_without_a_fit(experiment: Experiment) -> list[Spec]:
    """Classes that can be separated have a fit only under a penalty, so its sliders stay."""
    try:
        return model_sliders(experiment, penalties=True) if experiment.scene.loss.gives_probability else []
    except InputError:
        return []


def _as_main_chart(experiment: Experiment, chart: Chart) -> Chart:
    return replace(chart, open=True, switches=[*_group_controls(experiment), *chart.switches])


def _group_controls(experiment: Experiment) -> list[Spec]:
    """A click colours the points by a column of text, and another fits the groups apart."""
    scene, points = experiment.scene, experiment.scene.points
    if points.pick.group is not None:
        return [control(scene, "grouping", kind="segments", bare=True)] if len(points.group_names) > 1 else []
    spare = {
        at: column
        for at, column in enumerate(points.sheet.columns)
        if at not in (*points.pick.columns, points.pick.filter) and column.can_group
        if not _names_each_point(points.values(at)[points.usable], points.pick.width)
    }
    # A name for each row makes no groups.
    if points.classes or not any(0 < len(column.labels) < len(points.sheet) for column in spare.values()):
        return []
    names = {at: column.name for at, column in spare.items()}
    kind = "segments" if len(names) <= _MOST_SEGMENTS else "choice"
    return [choice("pick.group", "Colour by", None, names, kind=kind, blank="Nothing")]


def _names_each_point(values: Array, replicates: int) -> bool:
    """As a column of sample names does, which would give groups of a single row."""
    return (
        0 < len(values) < 2 * MAX_GROUPS * replicates
        and len(values) < 1.5 * len(np.unique(values)) * replicates
    )


def _headline(experiment: Experiment, fits: list[Result]) -> Spec:
    """Groups that are fitted apart share it, and their values stand side by side under Results."""
    points, first, alone = experiment.scene.points, fits[0], first_solved(experiment)
    figures = [each for each in first.figures if each.key in _HEADLINE_FIGURES and not each.why_not]
    doubtful = [fit.group for fit in fits if not fit.is_best]
    whose = f"{listed(doubtful)}: " if first.group and doubtful else ""
    headline: Spec = {
        "equation": printed(first.equation, points),
        "legend": f"for each of {counted(len(fits), 'group')}" if first.group else first.legend,
        "doubt": f"{whose}The best found, which may not be the best there is." if doubtful else "",
        "figure": "" if first.group else ", ".join(f"{each.name} = {each.text()}" for each in figures),
    }
    if peaks := peaks_in(experiment.scene):
        return headline | {
            "equation": peaks.name,
            "legend": headline["legend"] * (experiment.grouping in ("separate", "shared")),
        }
    if isinstance(alone.fit, FormulaFit):
        if experiment.grouping != "offset":
            headline["math"] = typeset_formula(left_side(alone, True), alone.fit.parsed.typed)
        return headline
    equation = _in_letters(alone, first) if first.group else first.equation
    return headline | {"equation": printed(_shortened(equation), points)}


def _in_letters(experiment: Experiment, fit: Result) -> str:
    intercept, terms = experiment.scene.intercept, [each.name for each in fit.coefficients]
    parts = zip(weight_letters(len(terms), intercept), [""] * intercept + terms[intercept:], strict=True)
    total = " + ".join(f"{letter} {term}".strip() for letter, term in parts)
    return f"{fit.equation.partition(' = ')[0]} = {f'exp({total})' if experiment.link is LOG else total}"


def _warnings(fits: list[Result]) -> list[str]:
    """Each once, with the groups that it holds for."""
    groups: dict[str, list[str]] = {}
    for fit in fits:
        for words in fit.warnings:
            groups.setdefault(words, []).append(fit.group)
    return [words if len(own) == len(fits) else f"{', '.join(own)}: {words}" for words, own in groups.items()]


def _shortened(equation: str) -> str:
    """It says so where it stops, or the first terms would pass for the whole."""
    cuts = [found.start() for found in re.finditer(" [+−] ", equation)]
    within = [cut for cut in cuts if cut <= _MOST_LETTERS]
    if len(equation) <= _MOST_LETTERS + 30 or not within:
        return equation
    return f"{equation[: within[-1]]} + … (the rest is under Results)"


def _sliders(experiment: Experiment) -> list[Spec]:
    """Penalties are offered once there are several terms for them to trade."""
    first = first_solved(experiment)
    fit = first.fit
    if not fit.linear:
        return []
    sized = experiment.scene.basis.size_setting is not None or fit.loss.gives_probability
    return model_sliders(first, penalties=sized or fit.size - len(fit.group_labels[1:]) > 2)
