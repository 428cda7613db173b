"""Errors in x and errors by rule: where they apply, and the edits that choose them."""

from dataclasses import replace

from core import ErrorRule, InputError
from core.error_rules import SIZED
from ui.scene import edits
from ui.scene.scene import Scene
from ui.text.cells import read_cell
from ui.text.writing import cell_text


def takes_x_errors(scene: Scene) -> bool:
    return scene.has_fit and scene.loss.least_squares and not scene.penalties


def uses_x_errors(scene: Scene) -> bool:
    return scene.points.pick.x_sigma is not None and takes_x_errors(scene)


def takes_a_rule(scene: Scene) -> bool:
    """Classes and counts have a noise of their own, and a network has no best curve to follow."""
    return scene.has_fit and scene.loss.noise.is_additive


def rule_in_use(scene: Scene) -> ErrorRule | None:
    return scene.points.rule if takes_a_rule(scene) else None


def with_rule(scene: Scene, kind: str) -> Scene:
    """Bars whose size is known, from the rule or once it is typed, are taken as absolute."""
    form = ErrorRule(kind).form
    y = scene.points.table[scene.points.usable, -1]
    # Until a size is typed, one that can be seen on the chart.
    size = 5.0 if kind == "percent" else float(f"{y.std() / 10 if len(y) else 0:.1g}") or 1.0
    chosen = edits.with_pick(scene, sigma=None, rule=kind, rule_size=cell_text(size) if kind in SIZED else "")
    # A size that was only guessed must not decide the standard errors.
    return replace(chosen, absolute=form.factor is not None and kind not in SIZED)


def with_rule_size(scene: Scene, typed: str) -> Scene:
    if scene.points.pick.rule not in SIZED:
        raise InputError("Only a constant or a percentage has a size.")
    size = read_cell(typed.strip().removeprefix("±").removesuffix("%"))
    rule = ErrorRule(scene.points.pick.rule, size)
    return replace(edits.with_pick(scene, rule_size=cell_text(rule.size)), absolute=True)
