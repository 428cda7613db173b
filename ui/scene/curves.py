"""A scene's model as a named curve, a low polynomial or peaks, and what its groups share."""

from dataclasses import replace

from core import InputError, Linear, Peaks, Polynomial
from core.inference.suggestion import POLYNOMIALS
from core.models.named_curves import NAMED_CURVES, named_curve, spelled_out
from core.models.peaks import MOST_PEAKS, peaks_of
from ui.scene import edits
from ui.scene.carry_over import on_log_doses
from ui.scene.scene import Parameter, Scene

_BASES = {key: Linear() if degree == 1 else Polynomial(degree) for key, (_, degree) in POLYNOMIALS.items()}


def with_curve(scene: Scene, name: str) -> Scene:
    """It is fitted as it was ranked: with no penalty, and nothing fixed that only shares a name."""
    if name in _BASES:
        return edits.changed(scene, kind="basis", basis=_BASES[name], intercept=True, ridge=0.0, lasso=0.0)
    if name == "peaks":  # The ranking knows only single peaks, and would go on calling one the best.
        return with_peaks(scene, peaks_in(scene) or Peaks()).viewed(suggest=False)
    formula = edits.chosen(NAMED_CURVES, name, "curve").written(scene.points.inputs)
    if name == "dose-response" and scene.points.inputs == 1:
        scene = on_log_doses(scene)
    return edits.changed(edits.with_formula(scene, formula), parameters=())


def shared_names(scene: Scene) -> list[str]:
    """The free parameters that join groups, which would otherwise be fitted apart, into one fit."""
    known = known_parameters(scene) if scene.parameters and scene.grouping == "separate" else []
    return [each.name for each in known if each.shared and each.fixed is None]


def peaks_in(scene: Scene) -> Peaks | None:
    return peaks_of(scene.formula) if "place1" in scene.model and scene.formula else None


def with_peaks(scene: Scene, peaks: Peaks) -> Scene:
    """With another count the peaks are numbered anew, so what was known of each goes."""
    old = peaks_in(scene)
    known = scene.parameters if old and old.count == peaks.count else ()
    return edits.changed(edits.with_formula(scene, spelled_out(peaks, scene.points.inputs)), parameters=known)


def with_peaks_at(scene: Scene, peaks: Peaks, places: list[float]) -> Scene:
    if len(places) > MOST_PEAKS:
        raise InputError(f"At most {MOST_PEAKS} peaks can be fitted.")
    peaks = replace(peaks, count=len(places))
    starts = (Parameter(name, start=x) for name, x in zip(peaks.places, sorted(places), strict=True))
    return edits.changed(with_peaks(scene, peaks), parameters=tuple(starts))


def curve_key(scene: Scene) -> str:
    """Which of them the scene's model is. Empty if none."""
    if formula := scene.formula:
        curve = named_curve(formula)
        return next((key for key, each in NAMED_CURVES.items() if each is curve), "")
    plain = scene.kind == "basis" and scene.intercept and not scene.penalties
    return next((key for key, basis in _BASES.items() if plain and basis == scene.basis), "")


def known_parameters(scene: Scene) -> list[Parameter]:
    """What is set for a name that the formula no longer has is passed over."""
    formula = scene.formula
    return [each for each in scene.parameters if formula and each.name in formula.parameters]
