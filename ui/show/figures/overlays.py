"""Curves that an open tab adds to the main chart: pinned fits, and fits to fresh samples."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from core import InputError
from core.inference.bias_variance import SAMPLES
from ui.experiment.budgets import past_the_limit, pinned
from ui.experiment.comparison import LETTERS
from ui.experiment.curves import best_curves
from ui.experiment.experiment import Experiment
from ui.experiment.fresh_samples import fresh_fits, generator_of
from ui.experiment.judging import refits_quickly
from ui.scene.data_sets import true_curve_of

Overlay = tuple[list[Any], list[tuple[str, str]]]
"""Layers, and their entries in the legend."""

PIN_STYLES = (("runner0", "dash"), ("runner2", "dot"), ("runner3", "dashdot"), ("runner4", "longdash"))


def pin_is_drawn(experiment: Experiment, pin: Experiment) -> bool:
    return pin.scene.points.pick.x == experiment.scene.points.pick.x


def true_curve(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    """Of a built-in data set that was made around one."""
    if (truth := true_curve_of(experiment.scene.points)) is None:
        return [], []
    return [sampled(truth, colour="good", dash="dash", width=1.8)], [("line good dash", "true curve")]


def pinned_curves(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    if experiment.scene.view.panel != "compare" or not experiment.scene.pins:
        return [], []

    def draw() -> tuple[Overlay, bool]:
        layers, legend, quick = [], [], True
        pins = pinned(experiment)
        passed_over = [experiment, *past_the_limit(experiment, pins)]
        for letter, (colour, dash), pin in zip(LETTERS, PIN_STYLES, pins, strict=False):
            if pin not in passed_over and pin_is_drawn(experiment, pin):
                with suppress(InputError):  # The tab gives the reason.
                    layers += [
                        sampled(curve.values, colour=colour, dash=dash, width=2.2)
                        for curve in best_curves(pin)
                    ]
                    legend.append((f"line {colour} {dash}", letter))
                    quick = quick and refits_quickly(pin)
        return (layers, legend), quick

    return _while_quick(experiment, "pinned curves", draw)


def fresh_curves(experiment: Experiment, sampled: Callable[..., Any]) -> Overlay:
    sample = generator_of(experiment)
    if experiment.scene.view.panel != "variance" or sample is None:
        return [], []

    def draw() -> tuple[Overlay, bool]:
        layers, legend = [], [("line good dash", "true curve")]
        with suppress(InputError):  # The tab gives the reason.
            curves = fresh_fits(experiment).curves
            layers.append(sampled(curves, colour="muted", width=1, alpha=0.4))
            layers.append(sampled(lambda x: curves(x).mean(axis=0), colour="runner0", width=2.5))
            legend += [("line muted solid", f"{SAMPLES} fresh fits"), ("line runner0 solid", "their mean")]
        layers.append(sampled(sample.truth, colour="good", dash="dash", width=2.5))
        return (layers, legend), refits_quickly(experiment)

    return _while_quick(experiment, "fresh curves", draw)


def _while_quick(experiment: Experiment, slot: str, draw: Callable[[], tuple[Overlay, bool]]) -> Overlay:
    """Curves follow a drag if `draw` last found them quick to fit. Otherwise they wait for its end."""
    overlay, quick = experiment.memo.latest(slot, object(), draw, experiment.dragging)
    if experiment.dragging and quick:
        overlay, _ = experiment.memo.latest(slot, object(), draw, stale=False)
    return overlay
