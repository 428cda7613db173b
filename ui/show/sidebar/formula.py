"""A formula's controls: the formula, how it was read, and each parameter's limits."""

from core.formula import Formula
from core.models.peaks import MOST_PEAKS, peaks_of
from ui.scene.curves import formula_in, known_parameters
from ui.scene.scene import Scene
from ui.show.controls import control, holder, text
from ui.show.figures.chart import Spec
from ui.show.formula_box import names_read

_KNOWN = {"fixed": "{} =", "start": "Start {} at", "low": "{} at least", "high": "{} at most"}


def formula_controls(scene: Scene) -> list[Spec]:
    items = [control(scene, "model")]
    if (formula := formula_in(scene)) is None:  # The stage says what is wrong with it.
        return items
    items = _peaks(scene) if peaks_of(formula) else [*items, text(names_read(scene, formula))]
    items.append(_parameters(scene, formula))
    free = set(formula.parameters) - {each.name for each in scene.parameters if each.fixed is not None}
    if scene.view.mode == "descent" and scene.box and len(free) <= 2:
        items.append(control(scene, "box"))
    return items


def _peaks(scene: Scene) -> list[Spec]:
    counts = {count: str(count) for count in range(1, MOST_PEAKS + 1)}
    fields = {"peaks.count": counts, "peaks.shape": None, "peaks.baseline": None}
    return [control(scene, field, choices, inline=True) for field, choices in fields.items()]


def _parameters(scene: Scene, formula: Formula) -> Spec:
    """It stands open while anything in it is set, so that nothing out of sight shapes the fit."""
    rows = []
    for name in formula.parameters:
        boxes = [
            control(scene, f"parameter.{name}.{field}", label=label.format(name), help="", blank=blank)
            for (field, label), blank in zip(_KNOWN.items(), ("free", "anywhere", "−∞", "∞"), strict=True)
        ]
        rows += [holder("row", f"{name} value", boxes[:2]), holder("row", f"{name} bounds", boxes[2:])]
    # A click on the chart gives every peak a start.
    fields = [field for field in _KNOWN if field != "start" or not peaks_of(formula)]
    is_set = any(getattr(each, field) is not None for each in known_parameters(scene) for field in fields)
    return holder("fold", "Fix, bound or start a parameter", rows) | {"open": is_set}
