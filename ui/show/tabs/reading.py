"""Reading the best fit: derived values, unknowns, y at each given x, and x at each given y."""

import math

import numpy as np

from core import InputError
from core.budget import charge
from core.inference.inverse import Crossing, Unknown
from core.inference.quantities import interval_text
from ui.experiment.curves import (
    BestCurve,
    best_curves,
    crossings_of,
    interval_name,
    places_asked,
    solved_groups,
    too_large_to_drag,
)
from ui.experiment.experiment import Experiment
from ui.experiment.unknowns import MOST_UNKNOWNS, UnknownSample, unknowns
from ui.scene.unknowns import unknown_rows
from ui.show.controls import control, controls, text
from ui.show.derived import own_values, usable_names
from ui.show.figures.chart import Spec
from ui.show.figures.classes import outcome_name
from ui.show.grids import grid, heading
from ui.text.writing import ALL_DIGITS, cell_text, labelled, number, to_error

_MOST_CROSSINGS, _MOST_NAMES, _MOST_SHOWN = 4, 6, 100
_OUTSIDE = " This is extrapolation: it lies outside the data."


def questions(experiment: Experiment) -> list[Spec]:
    points, view, curves = experiment.scene.points, experiment.scene.view, best_curves(experiment)
    places = places_asked(experiment)
    texts = [_listed(column.tolist(), date) for column, date in zip(places.T, points.dates, strict=True)]
    blocks = [*_unknowns(experiment, curves), _work_out(experiment)]
    answer = _predictions(experiment, curves)
    blocks += _question("Predict at", "predict", list(points.names[:-1]), texts, answer)
    if points.inputs == 1:
        asked = () if too_large_to_drag(experiment, curves) else view.inverse or ()
        typed, answer = _listed(list(view.inverse or ()), False), _inverses(experiment, curves, asked)
        blocks += _question("Find x at", "inverse", [outcome_name(experiment)], [typed], answer)
    return blocks


def _listed(values: list[float], is_date: bool) -> str:
    return ", ".join(cell_text(value, is_date) for value in values)


def _question(title: str, gesture: str, names: list[str], texts: list[str], answer: list[Spec]) -> list[Spec]:
    """Sentences stand under its boxes, and a table follows as a block of its own."""
    lines = [each for each in answer if each["type"] == "text"]
    asked = {"type": "question", "title": title, "gesture": gesture, "names": names, "texts": texts}
    return [
        asked | {"answer": lines, "blank": "one or a list"},
        *(each for each in answer if each not in lines),
    ]


def _work_out(experiment: Experiment) -> Spec:
    solved, typed = solved_groups(experiment)[0], experiment.scene.view.derived or ""
    names = usable_names(solved[0][1].fit)
    faults = {own_values(alone, experiment)[1]: None for _, alone in solved}
    lines = [text(fault) for fault in faults if fault]
    if lines:
        some = names if len(names) <= _MOST_NAMES else [*names[:2], "…", names[-1]]
        lines.append(text(f"A formula may use {', '.join(some)}. Put ; between formulas.", "muted"))
    return _question("Work out", "derive", [""], [typed], lines)[0] | {"blank": f"name = 1/{names[-1]}"}


def with_interval(
    experiment: Experiment, value: float, ends: tuple[float, float], is_date: bool = False
) -> list[str]:
    """A value and its interval, which is empty if there is none. Both are rounded to suit it."""
    if math.isnan(value):
        return ["–", ""]
    reach = [abs(end - value) for end in ends if math.isfinite(end)] or [math.nan]

    def written(each: float) -> str:
        if not math.isfinite(each):
            return number(each)
        if is_date and abs(each) < 1e9:
            return cell_text(round(each) if ends[1] - ends[0] > 2 else round(each * 86_400) / 86_400, True)
        if experiment.scene.view.all_digits:
            return number(each, ALL_DIGITS)
        return to_error(each, float(np.mean(reach)) / 2)

    low, high = map(written, ends)
    return [written(value), "" if np.isnan(ends).any() else interval_text(low, high, ends)]


def _table(title: str, head: list[str], rows: list[tuple[Spec, list[str]]]) -> list[Spec]:
    """A table without its empty columns, or nothing if it has no rows."""
    used = [at for at in range(len(head)) if any(cells[at] for _, cells in rows)]
    cells = [[own[at] for at in used] for _, own in rows]
    table = grid(title, [heading(head[at]) for at in used], [name for name, _ in rows], cells)
    return [table | {"caption": title, "lead": 1}] if rows else []


def _predictions(experiment: Experiment, curves: list[BestCurve]) -> list[Spec]:
    """Sentences for one place, and otherwise a table."""
    points, lines, rows = experiment.scene.points, [], []
    digits, outcome = ALL_DIGITS if experiment.scene.view.all_digits else 7, outcome_name(experiment)
    name = interval_name(curves, "bands", "inverse")
    places = places_asked(experiment)
    for curve in curves if len(places) else []:
        try:
            values, bands = curve.values(places, check=True).ravel(), curve.bands(places).reshape(2, 2, -1)
        except InputError as error:
            lines.append(text(labelled(curve.name, str(error))))
            continue
        outside = np.ravel(curve.fit.extrapolates(places))
        charge(200 * len(places))
        for at, place in enumerate(places.tolist()):
            cells = [
                with_interval(experiment, values[at], (low, high)) for low, high in bands[..., at].tolist()
            ]
            value, both = cells[0][0], [interval for _, interval in cells]
            if len(places) > 1:
                where = heading(", ".join(map(cell_text, place, points.dates)), curve.name)
                rows.append((where, [value, *both, "outside the data" if outside[at] else ""]))
                continue
            said = labelled(
                curve.name, f"{outcome} = {number(values[at], digits)}.{_OUTSIDE * bool(outside[at])}"
            )
            lines.append(text(said, "strong"))
            if parts := [
                f"{a} for {b}" for a, b in zip(both, ("the curve", "a new point"), strict=True) if a
            ]:
                lines.append(
                    text(f"{name} interval{'s' * (len(parts) - 1)}: {', and '.join(parts)}.", "muted")
                )
    head = [outcome, f"Curve, {name} interval", f"New point, {name} interval", "Note"]
    return [*lines, *_table(f"At {', '.join(points.names[:-1])}", head, rows)]


def _x_cells(experiment: Experiment, found: Crossing | Unknown) -> list[str]:
    return with_interval(experiment, found.x, (found.low, found.high), experiment.scene.points.dates[0])


def _inverses(experiment: Experiment, curves: list[BestCurve], asked: tuple[float, ...]) -> list[Spec]:
    """Sentences for one y, and otherwise a table."""
    x, lines, rows = experiment.scene.points.names[0], [], []
    name = f"{interval_name(curves, 'inverse')} interval"
    basis = ", if that y is one new measurement" if experiment.scene.loss.noise.is_additive else ""
    for curve in curves if asked else []:
        try:
            answers = crossings_of(experiment, curve, asked)
        except InputError as error:
            lines.append(text(labelled(curve.name, str(error))))
            continue
        for y, found in zip(asked, answers, strict=True):
            cells = [(_x_cells(experiment, each), each.extrapolated) for each in found[:_MOST_CROSSINGS]]
            more = len(found) > _MOST_CROSSINGS
            if len(asked) > 1:
                own = [[*read, "outside the data" if out else "one of many" * more] for read, out in cells]
                rows += [
                    (heading(number(y, 7), curve.name), each) for each in own or [["–", "", "never reached"]]
                ]
                continue
            lines += [] if found else [text(labelled(curve.name, f"The curve never reaches {number(y, 7)}."))]
            for (value, interval), out in cells:
                lines.append(text(labelled(curve.name, f"{x} = {value}.{_OUTSIDE * out}"), "strong"))
                lines += [text(f"{name}{basis}: {interval}.", "muted")] if interval else []
            lines += [text("The curve has this y at other places too.", "muted")] if more else []
    lines += [text("Each y counts as one new measurement.", "muted")] if rows and basis else []
    return [*lines, *_table(f"At {outcome_name(experiment)}", [x, name, "Note"], rows)]


def _about(sample: UnknownSample) -> str:
    parts = sample.group, f"mean of {sample.count}" * (sample.count > 1), sample.found.flag
    return ", ".join(filter(None, parts))


def _unknowns(experiment: Experiment, curves: list[BestCurve]) -> list[Spec]:
    scene, samples = experiment.scene, unknowns(experiment, curves)
    if not samples:
        return []
    rows = [
        (heading(each.name, _about(each)), [*_x_cells(experiment, each.found), number(each.y, 5)])
        for each in samples[:_MOST_SHOWN]
    ]
    head = [scene.points.names[0], f"{interval_name(curves, 'inverse')} interval", scene.points.names[-1]]
    blocks = _table("Unknowns", head, rows)
    if scene.view.averaged or len({(each.name, each.group) for each in samples}) < len(samples):
        blocks.append(controls(control(scene, "view.averaged", help="")))
    if len(samples) > _MOST_SHOWN:
        reach = (
            "them all" if len(unknown_rows(scene)) <= MOST_UNKNOWNS else f"the first {MOST_UNKNOWNS:,} rows"
        )
        blocks.append(text(f"These are the first {_MOST_SHOWN}. Export has {reach}.", "muted"))
    return blocks
