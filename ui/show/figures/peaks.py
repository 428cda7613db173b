"""Each peak of a fit, shaded on its baseline and numbered. A click adds another."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.models.formula_fit import FormulaFit
from core.models.peaks import MOST_PEAKS, Peaks
from core.numerics.arrays import Array
from ui.experiment.curves import BestCurve, best_curves
from ui.experiment.experiment import Experiment
from ui.scene.curves import peaks_in
from ui.show.controls import control
from ui.show.figures.chart import Chart
from ui.show.figures.fit_parts import colour_of
from ui.show.figures.layers import Band, Layer, Line, labelled
from ui.show.figures.traces import Spec, scatter

_MOST_DRAWN = 32


@dataclass(frozen=True, eq=False)
class PeakNumber:
    at: tuple[float, float]
    label: str
    type: Literal["peak"] = "peak"

    def traces(self) -> list[Spec]:
        trace = scatter("markers", *np.array(self.at)[:, None], marker={"size": 14, "opacity": 0})
        more = {"textposition": "top center", "cliponaxis": False, "meta": {"answer": True}}
        return [labelled(trace, self.label) | more]


def with_peaks(chart: Chart, experiment: Experiment) -> Chart:
    scene, peaks = experiment.scene, peaks_in(experiment.scene)
    if peaks is None or experiment.mode != "fit" or scene.points.inputs > 1:
        return chart
    curves = best_curves(experiment)
    if peaks.count * len(curves) <= _MOST_DRAWN:
        drawn = [layer for curve in curves for layer in _drawn(peaks, curve)]
        numbers = [layer for layer in drawn if layer.type == "peak"]
        chart = replace(
            chart, layers=[*(each for each in drawn if each not in numbers), *chart.layers, *numbers]
        )
    if chart.gesture == {"type": "points"} and not scene.points.real:  # They are otherwise always editable.
        chart = replace(chart, switches=[control(scene, "view.editing")])
        chart = chart if scene.view.editing else replace(chart, gesture=None, hint="")
    if chart.gesture or peaks.count == MOST_PEAKS:
        return chart
    return replace(chart, gesture={"type": "peak"}, hint="Click where a peak is missing to add it.")


def _drawn(peaks: Peaks, curve: BestCurve) -> list[Layer]:
    fit = curve.fit
    assert isinstance(fit, FormulaFit)
    if fit.data.logged and fit.group_labels:  # An offset then multiplies the peaks.
        return []
    values, (low, high) = fit.values_in(curve.label), fit.extremes[:, 0]
    places, widths = (np.array([values[name] for name in names]) for names in (peaks.places, peaks.widths))
    near = places[:, None] + widths[:, None] * np.linspace(-3, 3, 61)
    x: Array = np.unique(np.clip(np.append(np.linspace(low, high, 200), near), low, high))
    each = peaks.each(values, x)
    baseline = curve.values(x) - each.sum(axis=0)
    layers: list[Layer] = [Line(x, baseline, "muted", "dot", 1.4, answer=True)]
    for at, peak in enumerate(each):
        colour = f"group{at % 7}" if curve.group is None else colour_of(curve)
        layers.append(Band(x, baseline, baseline + peak, colour, 0.25, answer=True, group=curve.group))
        if curve.group is None and low <= places[at] <= high:
            top = max(float(curve.values(places[at])), float(np.interp(places[at], x, baseline)))
            layers.append(PeakNumber((float(places[at]), top), str(at + 1)))
    return layers
