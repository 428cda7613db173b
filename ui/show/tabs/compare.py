"""The Compare tab: pinned fits side by side, and what their figures allow one to say."""

import math
from collections.abc import Callable

from core import BASES
from core.inference.cross_validation import choose
from core.inference.nesting import NestedTest
from ui.experiment.comparison import Entry, comparable, entries_of, tests_among
from ui.experiment.experiment import Experiment
from ui.experiment.judging import refits_quickly
from ui.scene.scene import MAX_PINS
from ui.show.controls import actions, button, choice, controls, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.overlays import PIN_STYLES, pin_is_drawn
from ui.show.fit_names import few_coefficients, model_name
from ui.text.writing import capitalized, listed, number, stated_test

_CLEAR_GAP = 2
"""Values of AIC that are closer than this are commonly taken to be level."""
_SIGNIFICANT = 0.05


def compare(experiment: Experiment) -> list[Spec | Chart]:
    # A slider refits one of them. A dragged point makes new rows, and would refit them all.
    compared: list[bool] = experiment.memo.get("rows compared", experiment.rows, list)
    stale = experiment.dragging and not (compared and refits_quickly(experiment))
    if not stale:
        compared[:] = [True]
    key = experiment.scene.as_pin(), experiment.scene.pins, experiment.scene.seed, experiment.scene.absolute
    return experiment.memo.latest("comparison", key, lambda: _blocks(experiment), stale)


def _blocks(experiment: Experiment) -> list[Spec | Chart]:
    entries, pins = entries_of(experiment), experiment.scene.pins
    sets = comparable(entries)
    alike = sets[0] if sets and len(sets[0]) > 1 else []
    is_pinned = entries[-1].pin is not None
    is_full = len(pins) == MAX_PINS
    pin = button("Pin this fit", {"type": "pin"}, primary=True) | {"disabled": is_pinned or is_full}
    if alike:
        lead = _verdict(alike, len(alike) < len(entries))
    elif len(entries) > 1:
        lead = "Compare their curves, not their errors."
    elif is_pinned:
        lead = "Now change the model, or leave a point out."
    else:
        lead = "Pin a fit, then change the model."
    full = f"At most {MAX_PINS} fits can be pinned." if is_full and not is_pinned else ""
    tests, no_test = tests_among(alike)
    blocks: list[Spec | Chart] = [
        actions(lead, [pin], f"{_simpler(alike)} {full}".strip()),
        _table(experiment, entries, alike),
    ]
    if pins and experiment.scene.kind == "basis":  # The next step, without a search of the sidebar.
        names = {key: basis.name for key, basis in BASES.items()}
        blocks.insert(1, controls(choice("basis", "Try another basis", experiment.scene.basis.key, names)))
    blocks += [text(_test_line(*each)) for each in tests]
    blocks += [text(line) for line in _differences(sets)]
    notes = [f"There is no F test: {no_test}."] if no_test else []
    return [*blocks, text(" ".join([*notes, *_notes(experiment, entries)]), "muted")]


def _aic(entry: Entry) -> float:
    return entry.fit.aic if entry.fit else math.nan


def _validated(entry: Entry) -> float:
    return entry.validation.error if entry.validation else math.nan


def _error(entry: Entry) -> float:
    return entry.score.of(entry.fit) if entry.fit and entry.score else math.nan


def compared_figures(entry: Entry) -> dict[str, float]:
    """Its row of the table, with every digit."""
    return {
        "coefficients": entry.fit.rank if entry.fit else math.nan,
        entry.score.name if entry.score else "error": _error(entry),
        "AIC": _aic(entry),
        "cross-validated": _validated(entry),
        "spread of the cross-validated": entry.validation.spread if entry.validation else math.nan,
    }


def _ranked(alike: list[Entry], figure: Callable[[Entry], float]) -> list[Entry]:
    """Lowest first, or none where fewer than two have the figure."""
    ranked = sorted((entry for entry in alike if math.isfinite(figure(entry))), key=figure)
    return ranked if len(ranked) > 1 else []


def _called(entry: Entry) -> str:
    return "the fit on show" if entry.pin is None else entry.label


def _verdict(alike: list[Entry], among_others: bool) -> str:
    by_aic, by_validation = _ranked(alike, _aic), _ranked(alike, _validated)
    clauses = []
    if by_aic:
        best, second = by_aic[:2]
        gap = _aic(second) - _aic(best)
        if gap < _CLEAR_GAP:
            clauses.append(f"AIC cannot tell {_called(best)} from {_called(second)}")
        elif by_validation and by_validation[0] is best:
            clauses, by_validation = [f"{_called(best)} is best, by both AIC and cross-validation"], []
        else:
            clauses.append(f"{_called(best)} has the lowest AIC")
    if by_validation:
        best, second = by_validation[:2]
        if math.isclose(_validated(best), _validated(second), rel_tol=1e-4):
            clauses.append(f"{_called(best)} and {_called(second)} predict equally well")
        else:
            clauses.append(f"{_called(best)} has the lowest cross-validated error")
    words = ", and ".join(clauses) or "there are too few points to choose between them"
    if among_others:
        words = f"of {listed([_called(entry) for entry in alike])}, {words}"
    return capitalized(f"{words}.")


def _simpler(alike: list[Entry]) -> str:
    """Names a fit with fewer weights that cross-validation cannot tell from the lowest."""
    validated = [(each.fit.rank, each.validation, each) for each in alike if each.fit and each.validation]
    if not validated:
        return ""
    ranks, validations, entries = zip(*sorted(validated, key=lambda row: row[0]), strict=True)
    lowest, chosen = choose(validations)
    if ranks[chosen] == ranks[lowest]:
        return ""
    return f"Note that {_called(entries[chosen])} is simpler, and predicts as well within the spread."


def _table(experiment: Experiment, entries: list[Entry], alike: list[Entry]) -> Spec:
    several_inputs = len({entry.experiment.scene.points.pick.x for entry in entries}) > 1
    lowest = [_ranked(alike, figure)[:1] for figure in (_aic, _validated)]
    rows = []
    for entry in entries:
        fit, found = entry.fit, entry.validation
        is_shown = entry.experiment is experiment
        swatch = "" if is_shown or entry.pin is None else "line {} {}".format(*PIN_STYLES[entry.pin])
        cells = [
            f"{fit.rank}" if fit else "–",
            number(_error(entry), 4) if fit else "–",
            f"{_aic(entry):,.1f}".replace("-", "−") if math.isfinite(_aic(entry)) else "–",
            f"{number(found.error, 4)} ± {number(found.spread, 2)}" if found else "–",
        ]
        rows.append(
            {
                "label": entry.label,
                "pin": None if entry.pin is None else experiment.scene.pins[entry.pin].id,
                "shown": is_shown,
                "swatch": swatch,
                "name": model_name(entry.experiment, several_inputs),
                "detail": few_coefficients(entry.experiment, fit) if fit else "",
                "cells": cells,
                "lowest": [False, False, *(entry in each for each in lowest)],
            }
        )
    scores = {entry.score.name for entry in entries if entry.score}
    error = scores.pop() if len(scores) == 1 else "error"
    return {
        "type": "comparison",
        "head": ["Coefficients", capitalized(error), "AIC", "Cross-validated"],
        "rows": rows,
    }


def _test_line(small: Entry, large: Entry, test: NestedTest) -> str:
    figures = stated_test(test.name, test.freedom, test.value, test.p_value)
    figures = figures.replace(" ", "\N{NO-BREAK SPACE}")
    gain = "more than" if test.p_value < _SIGNIFICANT else "no more than"
    words = f"{_called(large)} improves on {_called(small)} by {gain} chance would explain"
    return capitalized(f"{words}: {figures}{'' if test.exact else ' (approximate)'}.")


def _differences(sets: list[list[Entry]]) -> list[str]:
    lines = []
    for others in sets[1:]:
        one, other = sets[0][0], others[0]
        if one.score != other.score:
            why = "one fit is of classes and the other of amounts"
        elif one.experiment.rows.log_y != other.experiment.rows.log_y:
            why = "one is in units of ln y and the other of y"
        elif len({(each.experiment.rows.x_errors, each.experiment.rows.rule) for each in (one, other)}) > 1:
            why = "only one of them can use all the error bars"
        else:
            why = "they come from different rows"
        first, second = (listed([_called(entry) for entry in each]) for each in (sets[0], others))
        lines.append(f"The errors and AIC of {second} cannot be compared with those of {first}: {why}.")
    return lines


def _notes(experiment: Experiment, entries: list[Entry]) -> list[str]:
    lines, inputs = [], experiment.scene.points.inputs
    for entry in entries:
        if entry.fault:
            lines.append(capitalized(f"{_called(entry)}: {entry.fault}"))
        if entry.fit and (reason := entry.fit.why_not("aic")):
            lines.append(capitalized(f"{_called(entry)} has no AIC: {reason}."))
        if entry.fit and not pin_is_drawn(experiment, entry.experiment) and inputs == 1:
            lines.append(f"{entry.label} has other inputs, so it is not drawn.")
    if experiment.scene.pins and inputs > 1:
        lines.append("Pins are drawn only over one input.")
    sampled = [
        each.validated_rows for each in entries if each.fit and 0 < each.validated_rows < each.fit.rows
    ]
    if sampled:
        lines.append(f"Cross-validation is limited to a random {sampled[0]:,} of the rows.")
    return [
        *lines,
        "Lower is better. More coefficients always lower the plain error, so AIC charges for each, and "
        "cross-validation measures the error on points that the fit never saw.",
    ]
