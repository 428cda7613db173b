"""Charts of a model's errors and weights as it grows, or is penalised."""

from dataclasses import dataclass, replace

import numpy as np

from core import Linear, Polynomial
from core.inference.variants import ErrorSweep
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.experiment.judging import varied_penalty
from ui.show.controls import button
from ui.show.figures.chart import Chart, Spec, axis, flat, log_range, padded
from ui.show.figures.layers import Band, Guide, Layer, Mark
from ui.show.figures.traces import dots, line
from ui.text.writing import number

_TERM_DASHES = ("solid", "dash", "dot", "dashdot")


@dataclass(frozen=True)
class Varied:
    """The setting along a chart's horizontal axis: the size of the basis, or a penalty."""

    field: str
    label: str
    now: float
    penalty: str
    first: tuple[tuple[str, str], ...] = ()
    """What has to be set before the field can be."""

    @classmethod
    def of(cls, experiment: Experiment, borrowed: bool = False) -> "Varied":
        """`borrowed` if its basis is not the one on show."""
        scene = experiment.scene
        if penalty := varied_penalty(experiment):
            return cls(penalty, penalty, getattr(scene, penalty), penalty)
        name, first = str(scene.basis.size_setting), (("basis", scene.basis.key),)
        label = scene.basis.settings()[name].label.lower()
        return cls(f"basis.{name}", label, getattr(scene.basis, name), "", first if borrowed else ())

    def value(self, setting: float) -> float:
        """The setting, rounded as it is shown and set."""
        return float(f"{setting:.2g}") if self.penalty else int(setting)

    def named(self, setting: float) -> str:
        return f"{self.label} {number(self.value(setting))}"

    def button_for(self, setting: float, *also: tuple[str, object]) -> Spec:
        value = self.value(setting)
        gesture = {"type": "set", "values": dict([*self.first, (self.field, value), *also])}
        return button(f"Use {self.named(setting)}", gesture) | {"disabled": value == self.now}

    def chart(
        self,
        name: str,
        what: str,
        settings: Array,
        up: Spec,
        traces: list[Spec],
        layers: list[Layer],
        legend: list[tuple[str, str]],
    ) -> Chart:
        """A click or a drag on it sets the setting."""
        gesture: Spec = {"type": "pick", "x": self.field, "first": dict(self.first)}
        if self.penalty:
            across = axis(f"{self.label} strength", log_range(settings), log=True)
        else:
            across = axis(self.label, padded(settings))
            gesture |= {"xWithin": [settings[0], settings[-1]], "whole": True}
        if self.now or not self.penalty:
            layers = [Guide("x", self.now, "now", strong=True), *layers]
        title, hint = f"{what} against {self.label}", "Click or drag to choose."
        return Chart(name, title, traces, flat(across, up), layers, legend, gesture=gesture, hint=hint)


def swept_model(experiment: Experiment) -> tuple[Experiment, Varied]:
    """What to sweep. A straight line has no size, so it is swept as the polynomial of degree 1 that it is."""
    scene = experiment.scene
    if scene.basis != Linear() or scene.points.inputs > 1:
        return experiment, Varied.of(experiment)
    swept = experiment.beside("as a polynomial", replace(scene, basis=Polynomial(1)))
    return swept, Varied.of(swept, borrowed=True)


def error_chart(varied: Varied, sweep: ErrorSweep, score: str) -> Chart:
    x, mode = sweep.settings, "lines" if varied.penalty else "lines+markers"
    held = np.array([(each.error, *each.limits) if each else (np.nan,) * 3 for each in sweep.validations]).T
    framed = np.minimum([sweep.train, sweep.test, held[0]], 10 * sweep.train.max())
    # A curve through every training point leaves only rounding, which would flatten all the rest.
    framed[0, sweep.train < 1e-9 * sweep.train.max()] = np.nan
    ends = log_range(framed, 4)
    traces, legend = [line(x, sweep.train, "$muted", mode=mode)], [("line muted solid", "train")]
    layers: list[Layer] = []
    if np.isfinite(sweep.test).any():
        traces.append(line(x, sweep.test, "$runner2", "dash", mode=mode))
        legend.append(("line runner2 dash", "test"))
    if sweep.chosen is not None:
        low, high = np.clip(held[1:], ends[0] / 10, ends[1] * 1e6)
        layers.append(Band(x, low, high, "band"))
        layers.append(Mark("minimum", [x[sweep.chosen], max(held[0, sweep.chosen], ends[0])]))
        traces.append(line(x, held[0], "$runner1"))
        if not varied.penalty:  # A dot would hide the star.
            traces.append(dots(np.delete(x, sweep.chosen), np.delete(held[0], sweep.chosen), "$runner1"))
        legend += [
            ("line runner1 solid", "cross-validated"),
            ("band", "± 1 standard error"),
            ("minimum", "choice"),
        ]
    name = "penalty" if varied.penalty else "sizes"
    return varied.chart(name, "Error", x, axis(score, ends, log=True), traces, layers, legend)


def shrinkage_chart(experiment: Experiment, varied: Varied, sweep: ErrorSweep) -> Chart:
    problem, strengths = experiment.problem, sweep.settings
    shrunk = np.flatnonzero(problem.require_model().penalised)
    weights = np.array(sweep.weights)[:, shrunk]
    # The terms that hold out longest get the colours and the legend.
    lasting = np.argsort(-np.abs(weights[len(weights) * 2 // 3 :]).sum(axis=0), kind="stable")
    named = list(enumerate(lasting[: len(_TERM_DASHES)]))
    traces = [line(strengths, weights[:, at], "$line", width=1) for at in lasting[len(named) :]]
    traces += [line(strengths, weights[:, at], f"$runner{style}", _TERM_DASHES[style]) for style, at in named]
    # The wild weights at the weakest penalties would flatten all the rest.
    ends = padded(np.append(weights[len(weights) // 4 :], 0), 0.15)
    legend = [
        (f"line runner{style} {_TERM_DASHES[style]}", problem.labels[shrunk[at]]) for style, at in named
    ]
    up = axis("scaled weight" if experiment.scene.standardize else "coefficient", ends)
    return varied.chart("shrinkage", "Weights", strengths, up, traces, [], legend)
