"""The tab on bias and variance: how fits to fresh samples miss the true curve."""

import numpy as np

from core import InputError
from core.inference.bias_variance import SAMPLES
from ui.experiment.experiment import Experiment
from ui.experiment.fresh_samples import TradeOff, fresh_fits, generator_of, trade_off
from ui.experiment.judging import can_vary, refits_quickly
from ui.show.controls import actions, controls, text
from ui.show.figures.chart import Chart, Spec, axis, log_range
from ui.show.figures.layers import Mark
from ui.show.figures.traces import line
from ui.show.figures.variants import Varied, swept_model
from ui.show.tabs.overfitting import vary_control
from ui.text.writing import number

_MOSTLY = 3


def has_true_curve(experiment: Experiment) -> bool:
    """Whether to offer the tab. One that is open stays, to say why it no longer applies."""
    return generator_of(experiment) is not None or experiment.scene.view.panel == "variance"


def bias_and_variance(experiment: Experiment) -> list[Spec | Chart]:
    stale = experiment.dragging and generator_of(experiment) is not None and not refits_quickly(experiment)
    blocks: list[Spec | Chart] = [
        experiment.memo.latest("bias in words", experiment.problem, lambda: _in_words(experiment), stale)
    ]
    if can_vary(experiment):
        swept, varied = swept_model(experiment)
        try:
            chart: Spec | Chart = _chart(varied, trade_off(swept))
        except InputError as error:
            chart = text(str(error))
        blocks = [controls(vary_control(swept, varied)), *blocks, chart]
    note = (
        f"The thin curves are this model fitted to {SAMPLES} fresh samples: the same x, with new noise. "
        "Bias is how far their mean is from the true curve, and variance how much they differ."
    )
    return [*blocks, text(note, "muted")]


def _in_words(experiment: Experiment) -> Spec:
    found = fresh_fits(experiment)
    bias, variance = found.bias_squared, found.variance
    shown = number(bias) if bias else "about 0"
    if bias + variance < 1e-20:
        reading = "Every fit is the true curve."
    elif bias > _MOSTLY * variance:
        reading = "Mostly bias: the fits agree with one another, and all miss the true curve."
    elif variance > _MOSTLY * bias:
        reading = "Mostly variance: the fits are about right on average, and each follows its own noise."
    else:
        reading = "Bias and variance are of a like size."
    return actions(f"Bias² {shown} + variance {number(variance)} = {number(bias + variance)}.", [], reading)


def _chart(varied: Varied, found: TradeOff) -> Chart:
    total = found.bias_squared + found.variance
    best = int(total.argmin())
    low, high = log_range(
        np.array([max(total[best] / 30, 1e-12 * total.max()), min(total.max(), 30 * total[[0, -1]].min())])
    )
    parts = {
        "bias²": (found.bias_squared, "runner0", "dash"),
        "variance": (found.variance, "runner1", "dot"),
        "their sum": (total, "ink", "solid"),
    }
    traces = [
        line(found.settings, np.maximum(y, low), f"${colour}", dash) for y, colour, dash in parts.values()
    ]
    legend = [(f"line {colour} {dash}", name) for name, (_, colour, dash) in parts.items()]
    return varied.chart(
        "trade-off",
        "Bias and variance",
        found.settings,
        axis("mean squared miss", (low, high), log=True),
        traces,
        [Mark("minimum", [found.settings[best], max(total[best], low)])],
        [*legend, ("minimum", "least")],
    )
