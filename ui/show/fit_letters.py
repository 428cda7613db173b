"""How an equation is lettered: x and y for long names, which would bury its numbers, and printed signs."""

import re

from core import Fit
from core.models.formula_fit import FormulaFit
from core.models.predictor import Predictor
from ui.experiment.experiment import Experiment
from ui.scene.classes import classes_of
from ui.scene.points import Points
from ui.show.figures.classes import class_name

_LONG = 24
_LONG_IF_REPEATED = 12
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SIGNS = {"**": "^", "*": "·", "-": "−"}


def short_y(names: tuple[str, ...]) -> str:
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
