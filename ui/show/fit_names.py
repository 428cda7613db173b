"""Short names that tell pinned fits apart."""

import numpy as np

from core import Fit
from core.settings import Configurable
from ui.experiment.experiment import Experiment
from ui.scene.curves import known_parameters, peaks_in
from ui.scene.scene import Scene
from ui.text.writing import cell_text, listed, number, row_numbers

_MOST_COEFFICIENTS = 3


def model_name(experiment: Experiment, several_inputs: bool) -> str:
    """With its inputs, if `several_inputs` are among the fits that it is compared with."""
    scene, points = experiment.scene, experiment.scene.points
    parts = _basis(scene) if scene.kind == "basis" else _formula(scene)
    if scene.loss != Scene().loss:
        parts += [scene.loss.name, *_settings(scene.loss)]
    if experiment.rows.log_y:
        parts.append("of ln y")
    if experiment.grouping == "shared":
        parts.append(f"for each group, with {listed(experiment.shared)} shared")
    elif experiment.grouping != "pooled":
        parts.append(
            "an offset for each group" if experiment.grouping == "offset" else "each group by itself"
        )
    if several_inputs:
        parts.append(f"on {listed(list(points.names[:-1]), 3)}")
    if len(left_out := np.flatnonzero(points.left_out)):
        parts.append(f"without {row_numbers(points.rows[left_out])}")
    return ", ".join(filter(None, parts))


def _basis(scene: Scene) -> list[str]:
    penalties = [f"{kind} {number(strength)}" for kind, strength in scene.penalties.items()]
    if penalties and not scene.standardize:
        penalties.append("unscaled")
    return [scene.basis.name, *_settings(scene.basis), "" if scene.intercept else "no intercept", *penalties]


def _formula(scene: Scene) -> list[str]:
    return [
        peaks.name if (peaks := peaks_in(scene)) else scene.model,
        *(_constraint(each.name, each.fixed, each.low, each.high) for each in known_parameters(scene)),
    ]


def _settings(chosen: Configurable) -> list[str]:
    values = {spec.label.lower(): getattr(chosen, name) for name, spec in chosen.settings().items()}
    return [
        value if isinstance(value, str) else f"{label} {number(value)}"
        for label, value in values.items()
        if value is not None
    ]


def _constraint(name: str, fixed: float | None, low: float | None, high: float | None) -> str:
    limits = {"=": fixed} if fixed is not None else {"≥": low, "≤": high}
    return ", ".join(
        f"{name} {sign} {cell_text(value)}" for sign, value in limits.items() if value is not None
    )


def few_coefficients(experiment: Experiment, fit: Fit) -> str:
    """Nothing, where there are too many to take in at a glance."""
    if len(fit.coefficients) > _MOST_COEFFICIENTS or experiment.grouping == "separate":
        return ""
    names = fit.labels
    if fit.linear and fit.size - fit.model.intercept == 1:
        names = fit.model.weight_names
    return ", ".join(f"{name} {number(value)}" for name, value in zip(names, fit.coefficients, strict=True))
