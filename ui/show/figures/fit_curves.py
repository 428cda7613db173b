"""The curves over one input: the best fit with its bands and terms, and each runner's."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError, Linear
from core.equation import term_values
from core.link_functions import IDENTITY
from core.numerics.arrays import Array, Flags
from core.numerics.tracing import PIXELS, Scale
from ui.experiment.curves import BestCurve, crossings_of, too_large_to_drag
from ui.experiment.experiment import Experiment
from ui.experiment.unknowns import unknowns
from ui.show.figures.fit_parts import colour_of, dated, runner_drawings
from ui.show.figures.layers import Band, Dash, Layer, Line, Mark
from ui.show.figures.moving import Curve, Parts
from ui.show.figures.traces import Spec, marker, plain, scatter
from ui.show.figures.window import Window
from ui.text.writing import cell_text, number

_GROUP_DASHES: tuple[Dash, ...] = ("solid", "dash", "dot", "dashdot")
"""They tell apart the groups whose colours are the same."""
_MOST_CELLS = 50_000
"""Of the numbers that are sent for one kind of curve."""
_MOST_MARKS, _MOST_LABELLED = 24, 8


def reading_marks(experiment: Experiment, curves: list[BestCurve]) -> list[Mark]:
    """Where the fit has been read: at a given x, and at a given y."""
    view, marks, dates = experiment.scene.view, [], dated(experiment.scene.points)

    def mark(curve: BestCurve, x: float, y: float, outside: bool) -> None:
        if abs(x) < 1e100 and abs(y) < 1e100:
            across, up = (
                cell_text(round(value), True)
                if date and abs(value) < 1e6
                else number(value, 5 if abs(value) >= 1000 else 4)
                for value, date in ((x, dates[0]), (y, dates[-1]))
            )
            label = f"{curve.name} ({across}, {up}){' extrapolated' * outside}"
            marks.append(Mark("prediction", [x, y], label.strip()))

    for curve in curves:
        for at in (view.predict or ())[:_MOST_MARKS]:
            mark(curve, at, float(curve.values(at)), bool(curve.fit.extrapolates(at)))
        if view.inverse and view.mode == "fit" and not too_large_to_drag(experiment, curves):
            with suppress(InputError):  # The results say why.
                found = zip(view.inverse, crossings_of(experiment, curve, view.inverse), strict=True)
                for y, each in [(y, each) for y, own in found for each in own][:_MOST_MARKS]:
                    mark(curve, each.x, y, each.extrapolated)
    return marks if len(marks) <= _MOST_LABELLED else [replace(each, label="") for each in marks]


class UnknownsLayer(Layer):
    x: Array
    y: Array
    names: list[str]

    def traces(self) -> list[Spec]:
        hover = {"hovertext": [*map(plain, self.names)], "hoverinfo": "text+x+y", "legendgroup": self.type}
        return [
            scatter("markers", self.x, self.y, marker=marker("$paper", "diamond", 9, "$ink", 1.5)) | hover
        ]


def unknown_marks(experiment: Experiment, curves: list[BestCurve]) -> UnknownsLayer | None:
    """Each sample where it was read off the curve."""
    found = [each for each in unknowns(experiment, curves) if abs(each.found.x) < 1e100]
    if not found:
        return None
    x, y = np.array([(each.found.x, each.y) for each in found]).T
    return UnknownsLayer(x, y, [each.name for each in found])


def _straight_through(curve: BestCurve, window: Window, places: int) -> Array | None:
    """Evenly spaced x, if the model is a straight line in this window, whatever its weights."""
    straight = isinstance(curve.fit.model.basis, Linear) and curve.fit.link is IDENTITY
    return (
        Scale(*window.reach[0]).at(np.linspace(0, 1, places)) if straight and not any(window.logs) else None
    )


def best_lines(curves: list[BestCurve], window: Window, bold: bool, pooled: str) -> list[Line]:
    """Where they are not `bold`, they stand back for the runners. `pooled` colours a curve for all points."""
    lines = []
    for curve in curves:
        if (x := _straight_through(curve, window, 2)) is not None:
            y = curve.values(x)
        else:
            x, (y,) = window.trace(curve.values, most=min(8 * PIXELS, _MOST_CELLS // len(curves)))
        if not bold:
            lines.append(Line(x, y, "muted", "dash", 1.8, answer=True))
        elif curve.group is None:
            lines.append(Line(x, y, pooled, width=2.6, answer=True))
        else:  # A group's curve is faint where it has no points.
            dash = _GROUP_DASHES[curve.group // 7 % len(_GROUP_DASHES)]
            faint = Line(x, y, colour_of(curve), dash, 1.4, alpha=0.45, answer=True, group=curve.group)
            lines += [
                faint,
                replace(faint, width=2.8 if len(curves) <= 7 else 1.8, alpha=1, within=_span(curve)),
            ]
    return [replace(each, logs=window.logs) for each in lines]


def _span(curve: BestCurve) -> tuple[float, float]:
    """The lowest and the highest x that the curve was fitted to."""
    x = curve.fit.x[curve.fit.x[:, -1] == curve.group, 0] if curve.fit.group_labels else curve.fit.x[:, 0]
    return float(x.min()), float(x.max())


def bands(curves: list[BestCurve], window: Window) -> list[Band]:
    """Several groups' bands for a new point would bury one another, so only their curves' are drawn."""
    found = []
    for curve in curves:
        if curve.judged.no_errors_because:
            continue
        kinds = 2 if len(curves) == 1 and curve.fit.loss.noise.is_additive else 1

        def edges(x: Array, curve: BestCurve = curve, kinds: int = kinds) -> Array:
            return curve.bands(x)[:kinds].reshape(2 * kinds, -1)

        x, y = window.trace(edges, most=min(8 * PIXELS, _MOST_CELLS // (3 * kinds * len(curves))))
        colour, alpha = ("band", 1.0) if curve.group is None else (colour_of(curve), 0.16)
        found += [
            Band(x, low, high, colour, alpha, answer=True, group=curve.group)
            for low, high in y.reshape(kinds, 2, -1)
        ]
    return found


def has_terms(curves: list[BestCurve]) -> bool:
    """Whether there are terms that add up to the one curve on show."""
    if len(curves) != 1 or curves[0].group is not None:
        return False
    return curves[0].fit.linear and curves[0].fit.link is IDENTITY


def term_heights(experiment: Experiment, x: Array) -> Array:
    """Shape (terms, places): each term of the equation, times its number in the best fit."""
    written = experiment.equation
    return np.asarray(term_values(experiment.problem, written, x) * np.asarray(written.exact)).T


def term_lines(experiment: Experiment, window: Window) -> list[Line]:
    most = min(8 * PIXELS, max(_MOST_CELLS // experiment.problem.size, PIXELS))
    x, terms = window.trace(lambda x: term_heights(experiment, x), most=most)
    return [Line(x, term, "part", width=1.2, answer=True) for term in terms]


def runner_curves(
    experiment: Experiment, curves: list[BestCurve], window: Window, terms: bool
) -> list[Layer]:
    """Read at places that suit any weights, so that they need not be sent again for another run."""
    scene = experiment.scene
    x, broken = _places_for_runners(experiment, curves, window)
    shown = np.where(broken, np.nan, x)
    layers: list[Layer] = []
    if terms:
        layers.append(
            Parts(scene.view.focus, shown, list(term_values(experiment.problem, experiment.equation, x).T))
        )
    for drawing in runner_drawings(experiment, curves, x):
        layers += [Curve(at, shown, drawing) for at in range(len(scene.runners))]
    return layers


def _places_for_runners(
    experiment: Experiment, curves: list[BestCurve], window: Window
) -> tuple[Array, Flags]:
    """Where the best fit and every term of a basis are traced, and which of those places are poles."""
    if not curves:
        return window.trace(np.zeros_like, even=256)[0], np.zeros(257, np.bool_)
    curve, height = curves[0], window.height
    if (x := _straight_through(curve, window, 17)) is not None:
        return x, np.zeros(len(x), np.bool_)

    def terms(x: Array) -> Array:
        if not curve.fit.linear:
            return np.empty((0, len(x)))
        return curve.fit.model.jacobian(curve.fit.working, curve.inputs(x)).T

    seen = terms(
        experiment.scene.points.table[experiment.rows.drawn[:: len(experiment.rows.drawn) // 200 + 1], 0]
    )
    # A term is taken to span a third of the picture, over the data.
    low, span = seen.min(axis=1, keepdims=True), np.ptp(seen, axis=1, keepdims=True)
    span = np.where(span > 0, span, 1)

    def heights(x: Array) -> Array:
        return np.vstack([height.share(curve.values(x)), ((terms(x) - low) / span + 1) / 3])

    most = max(_MOST_CELLS // (len(curves) * max(len(seen), 6)), PIXELS // 2)
    x, y = window.trace(heights, Scale(0, 1), most=most, even=256)
    return x, np.asarray(np.isnan(y).any(axis=0) & curve.fit.linear)
