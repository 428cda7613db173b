"""How a fit is named: the letters and signs of its equation, and short names that tell pins apart."""

import re

import numpy as np

from core import Fit
from core.models.formula_fit import FormulaFit
from core.models.predictor import Predictor
from core.settings import Configurable
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of
from ui.scene.curves import known_parameters, peaks_in
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.show.figures.classes import class_name
from ui.text.writing import cell_text, listed, number, row_numbers

_LONG = 24
_LONG_IF_REPEATED = 12
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SIGNS = {"**": "^", "*": "·", "-": "−"}
_MOST_COEFFICIENTS = 3


def short_y(names: tuple[str, ...]) -> str:
    """A long name would bury the equation's numbers."""
    return "y" if len(names[-1]) > _LONG and "y" not in names else names[-1]


def short_terms(model: Predictor, names: tuple[str, ...]) -> dict[str, str]:
    """Each term of a lone input with a long name, written in x. Several inputs are told apart by name."""
    if model.basis is None or len(names) != 2 or "x" in names:
        return {}
    terms, lettered = (model.basis.all_labels([name]) for name in (names[0], "x"))
    if len(names[0]) <= (_LONG_IF_REPEATED if len(terms) > 1 else _LONG):
        return {}
    return {term: short for term, short in zip(terms, lettered, strict=True) if term != short}


def meanings(fit: Fit, names: tuple[str, ...]) -> list[str]:
    """A sentence for each letter that is not a column's own name."""
    letters = {short_y(names): names[-1]}
    if isinstance(fit, FormulaFit):
        letters = {letter: names[at] for letter, at in fit.parsed.inputs.items()} | letters
    elif short_terms(fit.model, names):
        letters = {"x": names[0]} | letters
    return [f"{letter} is {name}." for letter, name in letters.items() if letter != name]


def printed(equation: str, points: Points) -> str:
    """With the signs of print, except within a name or an exponent."""
    names = sorted(filter(None, (*points.names, *points.group_names)), key=len, reverse=True)
    pattern = "|".join([*map(re.escape, names), r"(?<=\de)-", r"(\*\*?|-)"])
    left, equals, right = equation.partition(" = ")
    return left + equals + re.sub(pattern, lambda found: _SIGNS.get(found[1], found[0]), right)


def weight_letters(count: int, intercept: bool) -> list[str]:
    """b₀ for the intercept, and b₁, b₂, … for the terms."""
    return [f"b{at}".translate(_LOWERED) for at in range(not intercept, count + (not intercept))]


def left_side(experiment: Experiment, is_formula: bool) -> str:
    """What a model's output is. A formula gives y itself, whatever is fitted, and a basis gives its link."""
    scene = experiment.scene
    y, classes = short_y(scene.points.names), classes_of(scene)
    if is_formula:
        return f"probability of {class_name(experiment, classes)}" if classes else y
    if scene.loss.gives_probability:
        return f"log-odds of {class_name(experiment, classes) if classes else y}"
    return experiment.link.written.format(y)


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
