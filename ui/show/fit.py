"""The Fit view: the answer, and one large chart. It runs no descent."""

import re
from dataclasses import replace

from core import InputError
from ui.experiment.curves import solved_groups
from ui.experiment.experiment import Experiment
from ui.show.controls import choice, control
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.fit import fit_chart
from ui.show.fit_letters import printed
from ui.show.results import Result, results
from ui.show.sliders import model_sliders

_HEADLINE_FIGURES = ("r_squared", "accuracy")
_MOST_LETTERS = 140


def fit_show(experiment: Experiment) -> Spec:
    """It has a "fault" if there is no fit."""
    nothing_runs = {"runners": [], "focus": 0, "remarks": []}
    try:
        fits = results(experiment, profiled=False).fits
        return nothing_runs | {
            "points": sum(fit.rows for fit in fits),
            "charts": [_large(experiment, fit_chart(experiment))],
            "answer": [_headline(experiment, fit) for fit in fits],
            "warnings": _warnings(fits),
            "fitSliders": _sliders(experiment),
        }
    except InputError as error:
        charts = [_large(experiment, fit_chart(experiment, solved=False))]
        return nothing_runs | {
            "points": 0,
            "charts": charts,
            "fault": str(error),
            "fitSliders": _ways_out(experiment),
        }


def _ways_out(experiment: Experiment) -> list[Spec]:
    """Classes that can be separated have a fit only under a penalty, so its sliders stay."""
    try:
        return model_sliders(experiment, penalties=True) if experiment.scene.loss.gives_probability else []
    except InputError:
        return []


def _large(experiment: Experiment, chart: Chart) -> Chart:
    return replace(chart, open=True, switches=[*_group_controls(experiment), *chart.switches])


def _group_controls(experiment: Experiment) -> list[Spec]:
    """A click colours the points by a column of text, and another fits the groups apart."""
    scene, points = experiment.scene, experiment.scene.points
    if points.pick.group is not None:
        return [control(scene, "grouping", kind="segments", bare=True)] if len(points.group_names) > 1 else []
    spare = [
        (at, column.name)
        for at, column in enumerate(points.sheet.columns)
        if column.labels and at not in (*points.pick.columns, points.pick.filter) and column.can_group
    ]
    if points.classes or not spare:
        return []
    return [choice("pick.group", "Colour by", None, dict(spare[:2]), kind="segments")]


def _headline(experiment: Experiment, fit: Result) -> Spec:
    is_sum = solved_groups(experiment)[0][0][1].fit.model.basis is not None
    figures = [each for each in fit.figures if each.key in _HEADLINE_FIGURES and not each.why_not]
    return {
        "group": fit.group,
        "mark": f"group{experiment.scene.points.group_names.index(fit.group)}" if fit.group else "",
        "equation": printed(_shortened(fit.equation) if is_sum else fit.equation, experiment.scene.points),
        "legend": fit.legend,
        "doubt": "" if fit.is_best else "The best found, which may not be the best there is.",
        "figure": "".join(f"{each.name} = {each.text()}" for each in figures),
    }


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
    _, first = solved_groups(experiment)[0][0]
    fit = first.fit
    if not fit.linear:
        return []
    sized = experiment.scene.basis.size_setting is not None or fit.loss.gives_probability
    return model_sliders(first, penalties=sized or fit.size - len(fit.group_labels[1:]) > 2)
