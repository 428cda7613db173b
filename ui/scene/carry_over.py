"""What a scene keeps of its typed model and its view, on other columns or another table."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import InputError, Linear
from core.bases import Terms
from core.formula.names import input_spellings, plain_names, read_formula, read_terms
from core.formula.notation import without_left_side
from core.formula.parser import respelled, tokens
from core.models.named_curves import NAMED_CURVES
from core.models.peaks import peaks_of
from core.numerics.arrays import is_dilution_series
from ui.scene.pick import FAMILY, Computed
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import MAX_NAME
from ui.scene.view import View

_LOG_DOSE = Terms("ln(x)")
_OF_X_ALONE = {"log_across", "predict", "derived", "x_label", "x_from", "x_to"}
_OF_Y_ALONE = {"log_up", "inverse", "derived", "y_label", "y_from", "y_to"}


def view_for(view: View, same_x: bool = False, same_y: bool = False) -> View:
    """Without what was chosen in the units of a column that has gone."""
    kept = {"height"} | (_OF_X_ALONE if same_x else set()) | (_OF_Y_ALONE if same_y else set())
    if same_x and same_y:
        kept.add("zoom")
    defaults = {name: spec.default for name, spec in view.settings().items()}
    of_the_data = {name for name in defaults if defaults[name] is None} | _OF_X_ALONE | _OF_Y_ALONE
    return replace(view, **{name: defaults[name] for name in of_the_data - kept})


def with_inputs_renamed(scene: Scene, points: Points) -> Scene:
    """A column that the terms or the formula call by name becomes x, or x1, x2, …, once it is no input.

    Its name would otherwise be refused in the terms, and fitted as a parameter in the formula.
    """
    old, new = scene.points.names[:-1], points.names[:-1]
    plain = plain_names(len(new))

    def renamed(text: str, inputs: dict[str, int]) -> str:
        gone = {name: at for name, at in inputs.items() if name not in {*input_spellings(new), *plain}}
        for token in reversed(tokens(text)):
            if token.text in gone:
                at = gone[token.text]
                name = plain[at] if at < len(plain) else f"x{at + 1}"
                text = respelled(text, [token], name)
        return text

    if old == new:
        return scene
    with suppress(InputError):  # One that could not be read stays as it was typed.
        model = without_left_side(scene.model)
        inputs = read_formula(model, old).inputs
        by_name = {name: at for name, at in inputs.items() if name in input_spellings(old) and name != "x"}
        if (text := renamed(model, by_name)) != model:
            scene = replace(scene, model=text)
    if isinstance(scene.basis, Terms):
        with suppress(InputError):
            if not _are_plain(scene.basis.formulas, len(old)):
                scene = replace(scene, basis=Terms(renamed(scene.basis.formulas, input_spellings(old))))
    return scene


def with_column_name(scene: Scene, column: int, name: str) -> Scene:
    """`column` is a place in the sheet. The fit stays as it is, and so do the pinned ones."""
    sheet, name = scene.points.sheet, " ".join(name.split())
    if not 0 <= column < len(sheet.columns):
        raise InputError("The table has no such column.")
    if name == sheet.names[column]:
        return scene
    if not name or name in (*sheet.names, *(each.name for each in scene.points.pick.computed)):
        raise InputError(f"Another column is called “{name}”." if name else "A column needs a name.")
    columns = [replace(old, name=name) if at == column else old for at, old in enumerate(sheet.columns)]
    sheet = replace(sheet.edited(columns), reading=sheet.reading)

    def renamed(old: Scene) -> Scene:
        points = _with_sources_renamed(old.points, Points(sheet, old.points.pick))
        new = replace(with_inputs_renamed(old, points), points=points)
        before = old.parameters_in(old.model) if old.kind == "model" else ()
        if before and new.parameters_in(new.model) != before:
            raise InputError(f"“{name}” would be mistaken for a name in the formula. Choose another.")
        return new

    pins = tuple(renamed(scene.pinned(place)).as_pin() for place in range(len(scene.pins)))
    return replace(renamed(scene), pins=pins)


def _with_sources_renamed(old: Points, new: Points) -> Points:
    """A computed column's formula, which may also be its name, calls the columns what they are called now."""

    def word(found: re.Match[str]) -> str:
        at = old.spellings.get(found[0])
        if at is None or new.spellings.get(found[0]) == at:
            return found[0]
        return new.spelling(at) or new.column(at).name

    def written(own: Computed) -> Computed:
        text = re.sub(r"\w+", word, own.typed or own.name)
        return own._replace(typed=text) if own.typed else own._replace(name=text[:MAX_NAME])

    return new.picked(computed=tuple(map(written, new.pick.computed))) if new.pick.computed else new


def _are_plain(terms: str, inputs: int) -> bool:
    try:
        return bool(read_terms(terms, plain_names(inputs)))
    except InputError:
        return False


def on_log_doses(scene: Scene) -> Scene:
    """A dilution series is shown on a log axis."""
    x = scene.points.table[scene.points.usable, 0]
    return scene.viewed(log_across=True) if is_dilution_series(np.unique(x)) else scene


def with_usual_model(scene: Scene, old: Scene) -> Scene:
    """For a new table. Its groups are fitted apart, and counts out of totals by a logit in log dose."""
    points = scene.points
    if old.points.pick.totals is not None and scene.basis == _LOG_DOSE:
        scene = replace(scene, basis=Linear())
    if points.pick.group == FAMILY or (points.uploaded and points.pick.group is not None):
        scene = replace(scene, grouping="separate")
    if points.inputs == 1 and scene.kind == "model" and scene.model == NAMED_CURVES["dose-response"].formula:
        scene = on_log_doses(scene)
    if points.names != old.points.names and not _suits_its_peaks(scene):
        scene = replace(scene, kind="basis", basis=Linear(), model=Scene().model)
    if points.pick.totals is None or points.inputs > 1:
        return scene
    x = np.unique(points.table[points.usable, 0])
    if is_dilution_series(x) and x[0] > 0:
        return replace(scene, kind="basis", basis=_LOG_DOSE).viewed(log_across=True)
    return replace(scene, kind="basis", basis=Linear())


def _suits_its_peaks(scene: Scene) -> bool:
    """If its formula is peaks, whether y passes both its ends, either way, by a fifth of its range."""
    points = scene.points
    if not (len(points.usable) and scene.formula and peaks_of(scene.formula)):
        return True
    x, y = points.table[points.usable][:, [0, -1]].T
    ends = y[[x.argmin(), x.argmax()]]
    return bool(max(y.max() - ends.max(), ends.min() - y.min()) > np.ptp(y) / 5)


def with_model_that_applies(scene: Scene) -> Scene:
    """Terms or a formula that mean nothing on these points give way to a line."""
    points, names = scene.points, scene.points.names[:-1]
    try:
        read_formula(scene.model, names)
    except InputError:
        scene = replace(scene, kind="basis", model=Scene().model)
    if not isinstance(scene.basis, Terms):
        return scene
    x = dict(zip(plain_names(len(names)), points.table[points.usable, :-1].T, strict=True))
    with suppress(InputError), np.errstate(all="ignore"):
        if all(np.isfinite(term.evaluate(x)).all() for _, term in read_terms(scene.basis.formulas, names)):
            return scene
    return replace(scene, basis=Linear())
