"""Taking a named curve or a low polynomial as a scene's model."""

from contextlib import suppress

from core import InputError, Linear, Polynomial
from core.formula import read_formula
from core.inference.suggestion import POLYNOMIALS
from core.models.named_curves import NAMED_CURVES, named_curve
from ui.scene import edits
from ui.scene.scene import Scene

_BASES = {key: Linear() if degree == 1 else Polynomial(degree) for key, (_, degree) in POLYNOMIALS.items()}


def with_curve(scene: Scene, key: str) -> Scene:
    """It is fitted as it was ranked: with no penalty, and nothing fixed that only shares a name."""
    if key in _BASES:
        return edits.changed(scene, kind="basis", basis=_BASES[key], intercept=True, ridge=0.0, lasso=0.0)
    formula = edits.chosen(NAMED_CURVES, key, "curve").written(scene.points.inputs)
    return edits.changed(edits.with_formula(scene, formula), parameters=())


def curve_key(scene: Scene) -> str:
    """Which of them the scene's model is. Empty if none."""
    if scene.kind == "model":
        with suppress(InputError):
            curve = named_curve(read_formula(scene.model, scene.points.names[:-1]))
            return next((key for key, each in NAMED_CURVES.items() if each is curve), "")
    plain = scene.kind == "basis" and scene.intercept and not (scene.ridge or scene.lasso)
    return next((key for key, basis in _BASES.items() if plain and basis == scene.basis), "")
