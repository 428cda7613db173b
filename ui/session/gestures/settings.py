"""What controls send: a new value for a field, as it was chosen or as it was typed."""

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
from ui.session.gesture import Gesture
from ui.session.gestures.data import Answer
from ui.session.session import Session
from ui.show.formula_box import understood
from ui.text.cells import read_cell, read_list


class Set(Gesture):
    """Besides the scene's fields, "example" opens one, and "answer.KEY" settles a question about the file."""

    key = "set"
    values: dict[str, Any]

    def apply(self, session: Session) -> None:
        field, _ = self.attempted()
        if field == "example":
            _open_example(session, self.values[field])
        elif field.startswith("answer."):
            Answer(answers={field.removeprefix("answer."): str(self.values[field])}).apply(session)
        else:
            scene = session.scene
            for each, value in self.values.items():
                scene = with_field(scene, each, value)
            if not (field.startswith("pick.") and session.claim(scene.points)):
                self._commit(session, scene)

    def attempted(self) -> tuple[str, None]:
        return next(iter(self.values), ""), None


def _open_example(session: Session, name: object) -> None:
    scene = edits.chosen(EXAMPLES, name, "example")
    if not scene.uses_points:  # Then the visitor's stay.
        scene = replace(scene, points=session.own_scene.points)
    elif session.scene.view.mode == "fit" and not scene.start:  # One with a start is about the way down.
        scene = scene.viewed(mode="fit")
    session.open(scene)


class Typed(Gesture):
    key = "typed"
    field: str
    text: str

    def edited(self, session: Session) -> Scene:
        if self.field in TYPED_PICKS:
            return with_field(session.scene, self.field, self.text)
        return with_field(session.scene, self.field, _read(self.text, declaration(session.scene, self.field)))

    def attempted(self) -> tuple[str, str]:
        return self.field, self.text


def _read(text: str, spec: Setting) -> Any:
    """A blank stands for the default."""
    if spec.kind is str:
        return text
    if spec.kind is tuple:
        parts = re.split(r"[\s,;]+", text.strip(" []()"))
        return tuple(read_cell(part) for part in parts if part) or spec.default
    value = read_cell(text)
    return spec.default if math.isnan(value) else value


class Predict(Gesture):
    key = "predict"
    texts: list[str]

    def apply(self, session: Session) -> None:
        """The old prediction is cleared first, so it never stands beside an input that was refused."""
        scene = session.scene
        session.edit(scene.viewed(predict=None))
        if len(self.texts) != scene.points.inputs:
            raise InputError(f"A prediction needs {scene.points.inputs} values.")
        lists = list(map(read_list, self.texts, scene.points.dates))
        if all(lists) and len({*map(len, lists)} - {1}) > 1:
            raise InputError("Give each input the same number of values, or just one.")
        if all(lists):
            session.edit(scene.viewed(predict=np.column_stack(np.broadcast_arrays(*lists)).ravel()))


class TakeCurve(Gesture):
    key = "curve"
    name: str

    def edited(self, session: Session) -> Scene:
        return with_curve(session.scene, self.name)


class AddPeak(Gesture):
    """The others start where they now are."""

    key = "peak"
    x: float

    def edited(self, session: Session) -> Scene:
        peaks, curves = peaks_in(session.scene), best_curves(session.experiment())
        if not (peaks and curves and isinstance(fit := curves[0].fit, FormulaFit)):
            raise InputError("Choose Peaks as the model first.")
        (low, high), values = fit.extremes[:, 0].tolist(), fit.values_in(curves[0].label)
        if not low <= self.x <= high:
            raise InputError("A peak must lie among the points that are fitted.")
        places = [self.x, *(float(f"{values[name]:.10g}") for name in peaks.places)]
        return with_peaks_at(session.scene, peaks, places)


class Rank(Gesture):
    """Asks for the best curves. The reply works them out, so that a newer gesture can cut that short."""

    key, quiet = "rank", True

    def apply(self, session: Session) -> None:
        session.opened[self.key] = session.scene


class Typing(Gesture):
    """What a formula's box holds so far. It changes nothing, and the reply says how it is understood."""

    key, quiet = "typing", True
    field: str
    text: str

    def apply(self, session: Session) -> None:
        session.opened[self.key] = understood(session.scene, self.field, self.text)


class Inverse(Gesture):
    key = "inverse"
    texts: list[str]

    def apply(self, session: Session) -> None:
        """The old answer goes even if the new y is refused."""
        session.edit(session.scene.viewed(inverse=None))
        typed = "".join(self.texts[:1])
        # A probability is a share, not a percentage.
        whole = 100 if session.scene.loss.gives_probability and "%" in typed else 1
        if asked := read_list(typed):
            session.edit(session.scene.viewed(inverse=[y / whole for y in asked]))


class Derive(Gesture):
    key = "derive"
    texts: list[str]

    def edited(self, session: Session) -> Scene:
        return session.scene.viewed(derived="".join(self.texts[:1]).strip() or None)
