"""Gestures about the fit: a field's new value, as it was chosen or typed, a curve, a reading or a pin."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from core import InputError
from core.models.formula_fit import FormulaFit
from core.settings import Setting
from ui.experiment.curves import best_curves
from ui.scene import edits
from ui.scene.curves import peaks_in, with_curve, with_peaks_at
from ui.scene.examples import EXAMPLES
from ui.scene.fields import TYPED_PICKS, declaration, with_field
from ui.scene.scene import Scene
from ui.session.gesture import gesture
from ui.session.gestures.data import read_again
from ui.session.session import Session
from ui.show.formula_box import understood
from ui.text.cells import read_cell, read_list

RANK, TYPING = "rank", "typing"
"""In `Session.opened`: the scene whose best curves are wanted, and how a formula's box is understood."""


@gesture("set")
def set_values(session: Session, values: dict[str, Any]) -> Scene | None:
    """Besides the scene's fields, "example" opens one, and "answer.KEY" settles a question about the file."""
    scene, field = session.scene, next(iter(values), "")
    if field == "example":
        _open_example(session, values[field])
    elif field.startswith("answer."):
        read_again(session, {field.removeprefix("answer."): str(values[field])})
    else:
        for each, value in values.items():
            scene = with_field(scene, each, value)
        if not (field.startswith("pick.") and session.claim(scene.points)):
            return scene
    return None


def _open_example(session: Session, name: object) -> None:
    scene = edits.chosen(EXAMPLES, name, "example")
    if not scene.uses_points:  # Then the visitor's stay.
        scene = replace(scene, points=session.own_scene.points)
    elif session.scene.view.mode == "fit" and not scene.start:  # One with a start is about the way down.
        scene = scene.viewed(mode="fit")
    session.open(scene)


@gesture("typed")
def set_typed(scene: Scene, field: str, text: str) -> Scene:
    return with_field(scene, field, text if field in TYPED_PICKS else _read(text, declaration(scene, field)))


def _read(text: str, spec: Setting) -> Any:
    """A blank stands for the default."""
    if spec.kind is str:
        return text
    if spec.kind is tuple:
        parts = re.split(r"[\s,;]+", text.strip(" []()"))
        return tuple(read_cell(part) for part in parts if part) or spec.default
    value = read_cell(text)
    return spec.default if math.isnan(value) else value


@gesture("typing", quiet=True)
def understand(session: Session, field: str, text: str) -> None:
    """What a formula's box holds so far. It changes nothing, and the reply says how it is understood."""
    session.opened[TYPING] = understood(session.scene, field, text)


@gesture("rank", quiet=True)
def ask_for_ranking(session: Session) -> None:
    """The reply works the best curves out, so that a newer gesture can cut that short."""
    session.opened[RANK] = session.scene


gesture("curve")(with_curve)


@gesture("peak")
def add_peak(session: Session, x: float) -> Scene:
    """The others start where they now are."""
    peaks, curves = peaks_in(session.scene), best_curves(session.experiment())
    if not (peaks and curves and isinstance(fit := curves[0].fit, FormulaFit)):
        raise InputError("Choose Peaks as the model first.")
    (low, high), values = fit.extremes[:, 0].tolist(), fit.values_in(curves[0].label)
    if not low <= x <= high:
        raise InputError("A peak must lie among the points that are fitted.")
    places = [x, *(float(f"{values[name]:.10g}") for name in peaks.places)]
    return with_peaks_at(session.scene, peaks, places)


@gesture("predict")
def predict_at(session: Session, texts: list[str]) -> Scene | None:
    """The old prediction is cleared first, so it never stands beside an input that was refused."""
    scene = session.scene
    session.edit(scene.viewed(predict=None))
    if len(texts) != scene.points.inputs:
        raise InputError(f"A prediction needs {scene.points.inputs} values.")
    if not all(lists := list(map(read_list, texts, scene.points.dates))):
        return None
    if len({*map(len, lists)} - {1}) > 1:
        raise InputError("Give each input the same number of values, or just one.")
    return scene.viewed(predict=np.column_stack(np.broadcast_arrays(*lists)).ravel())


@gesture("inverse")
def find_x_at(session: Session, texts: list[str]) -> Scene:
    """The old answer goes even if the new y is refused."""
    session.edit(session.scene.viewed(inverse=None))
    typed = "".join(texts[:1])
    # A probability is a share, not a percentage.
    whole = 100 if session.scene.loss.gives_probability and "%" in typed else 1
    return session.scene.viewed(inverse=[y / whole for y in read_list(typed)] or None)


@gesture("derive")
def work_out(scene: Scene, texts: list[str]) -> Scene:
    return scene.viewed(derived="".join(texts[:1]).strip() or None)


@gesture("pin")
def pin_fit(scene: Scene, all_rows: bool = False) -> Scene:
    """With `all_rows`, pins the fit as it would be with no point left out, and opens the comparison."""
    if not scene.uses_points:
        raise InputError("A landscape has no fit to pin.")
    pin = (edits.with_pick(scene, left_out=()) if all_rows else scene).as_pin()
    scene = scene if pin in scene.pins else replace(scene, pins=(*scene.pins, pin))
    return scene.viewed(panel="compare") if all_rows else scene


@gesture("unpin")
def unpin(scene: Scene, id: str) -> Scene:
    return replace(scene, pins=tuple(pin for pin in scene.pins if pin.id != id))


@gesture("use-pin")
def use_pin(scene: Scene, id: str) -> Scene:
    if id not in (ids := [pin.id for pin in scene.pins]):
        return scene
    chosen = scene.pinned(ids.index(id))
    same_x = chosen.points.pick.x == scene.points.pick.x
    view = scene.view if same_x else edits.with_columns(scene, chosen.points).view
    return replace(chosen, pins=scene.pins, view=view, runners=edits.automatic_runners(scene))
