"""The changes that a person can make to a Scene."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import BASES, OPTIMIZERS, Adam, GradientDescent, InputError
from core.error_rules import RULES
from core.losses import LOSSES, Logistic, Squared
from core.models.named_curves import spelled_out
from core.models.specification import checked_range
from core.numerics.arrays import Indices
from core.optimizers import Stepped
from ui.scene.carry_over import view_for, with_inputs_renamed, with_model_that_applies, with_usual_model
from ui.scene.pick import FAMILY, ROW_NUMBER, SOURCE, Pick, computed_index
from ui.scene.points import Points, after_removing
from ui.scene.scene import MODEL_FIELDS, Parameter, Runner, Scene
from ui.scene.view import MAX_RUNNERS

NETWORK_STEPS = 500
_NEW_WEIGHTS = {*MODEL_FIELDS} - {"average", "ridge", "lasso"}
"""After a change to one of these the weights mean something else, so the old start is no use."""
_NEW_SCALE = _NEW_WEIGHTS | {"average", "landscape"}
"""And after one of these, a step size that suited the old loss could crawl or diverge."""


def changed(scene: Scene, **changes: Any) -> Scene:
    differing = {name for name, value in changes.items() if getattr(scene, name) != value}
    if differing & _NEW_WEIGHTS:
        changes = {"start": None, "box": None} | changes
    if "kind" in differing and "network" in (scene.kind, changes["kind"]):  # Ridge is on another scale.
        changes = {"ridge": 0.0} | changes
    if differing & _NEW_SCALE:
        changes = {"runners": automatic_runners(scene)} | changes
    return replace(scene, **changes)


def automatic_runners(scene: Scene) -> tuple[Runner, ...]:
    return tuple(runner.automatic() for runner in scene.runners)


def chosen(choices: dict[str, Any], key: object, what: str) -> Any:
    if not isinstance(key, str) or key not in choices:
        raise InputError(f"There is no such {what}.")
    return choices[key]


def with_kind(scene: Scene, kind: str) -> Scene:
    """A formula starts standardized, since its parameters may be of any sizes."""
    new = changed(scene, kind=kind, standardize=scene.standardize or (kind == "model" != scene.kind))
    if kind == "network" != scene.kind:  # Plain descent would take thousands of steps.
        runners = (Runner(Adam()),) if new.runners == Scene().runners else new.runners
        new = replace(new, runners=runners, steps=max(new.steps, NETWORK_STEPS), goal=None)
    return new if new.uses_points else new.viewed(mode="descent")


def with_basis(scene: Scene, key: str) -> Scene:
    """Polynomial and Legendre keep their degree."""
    kind, old = chosen(BASES, key, "basis"), scene.basis
    kept = {name: getattr(old, name) for name in old.settings() if name == kind.size_setting}
    return changed(scene, kind="basis", basis=old if key == old.key else kind(**kept))


def with_formula(scene: Scene, formula: str) -> Scene:
    """What is known of a parameter outlasts a slip that loses its name. It goes with a wholly new formula."""
    formula = spelled_out(Scene.settings()["model"].check(formula), scene.points.inputs)
    old, new = ({*scene.parameters_in(text)} for text in (scene.model, formula))
    known = () if old and new and not old & new else scene.parameters
    return changed(with_kind(scene, "model"), model=formula, parameters=known)


def with_parameter(scene: Scene, name: str, **changes: float | None) -> Scene:
    present = scene.parameters_in(scene.model)
    known = {each.name: each for each in scene.parameters if each.name in present}
    new = known[name] = replace(known.get(name, Parameter(name)), **changes)  # type: ignore[arg-type]
    checked_range(name, (new.low, new.high), new.fixed)
    return changed(scene, parameters=tuple(known[n] for n in sorted(known) if known[n] != Parameter(n)))


def with_loss(scene: Scene, key: str) -> Scene:
    """Totals go with a loss that has a link. Counts bring their own noise, so their error bars go."""
    loss, pick = scene.loss if key == scene.loss.key else chosen(LOSSES, key, "loss")(), scene.points.pick
    if pick.totals is not None and not loss.link:
        scene = with_pick(scene, totals=None)
    if loss.link and (pick.rule or (pick.sigma is not None and not loss.gives_probability)):
        scene = with_pick(scene, sigma=None)
    return changed(scene, loss=loss)


def with_optimizer(scene: Scene, key: str) -> Scene:
    optimizer, old = chosen(OPTIMIZERS, key, "optimizer")(), scene.runner
    if not isinstance(optimizer, Stepped):
        return scene.with_runner(Runner(optimizer))
    batch = old.batch if old.batch != old.optimizer.usual_batch else None
    return scene.with_runner(Runner(optimizer, batch or optimizer.usual_batch, old.schedule))


def with_points(scene: Scene, points: Points) -> Scene:
    """Other data. The model stays, and the settings that are out of sight start afresh: a penalty or a
    missing intercept left over from an example would spoil the fit unnoticed."""
    scene = with_inputs_renamed(scene, points)
    fresh = Scene(
        points,
        basis=scene.basis,
        runners=scene.runners,
        view=view_for(replace(scene.view, editing=False, ranging=False)),
        kind=scene.kind if scene.uses_points else "basis",
        model=scene.model,
        layers=scene.layers,
        units=scene.units,
        activation=scene.activation,
        steps=max(scene.steps, Scene().steps),
    )
    return with_usual_model(with_model_that_applies(with_columns(fresh, points)), scene)


def with_columns(scene: Scene, points: Points) -> Scene:
    """Other columns of the same table. They start standardized, with step sizes that suit them."""
    loss, y = scene.loss, points.table[points.usable, -1]
    if points.classes or (points.totals is not None and not loss.link):
        loss = Logistic()
    elif (loss.gives_probability and points.totals is None and len(np.unique(y)) > 2) or (
        not loss.gives_probability and (y < loss.link_function.low).any()
    ):
        loss = Squared()
    old, same_sheet = scene.points.pick, points.sheet == scene.points.sheet
    same_x = same_sheet and points.pick.x == old.x
    same_y = same_sheet and points.names[-1] == scene.points.names[-1] and points.pick.y == old.y
    is_stacked_alike = (points.pick.width, points.pick.stacked) == (old.width, old.stacked)
    return replace(
        with_inputs_renamed(scene, points),
        points=points,
        loss=loss,
        pins=scene.pins if same_y and is_stacked_alike else (),
        standardize=True,
        average=True,
        start=None,
        box=None,
        goal=None,
        runners=automatic_runners(scene),
        view=view_for(scene.view, same_x, same_y),
    )


def with_pick(scene: Scene, **changes: Any) -> Scene:
    """Choosing an input as y, or y as the only input, swaps the two."""
    old = scene.points.pick
    if changes.get("y") in old.x:
        others = tuple(at for at in old.x if at != changes["y"])
        changes = {"x": others or (old.y,)} | changes
    elif changes.get("x") == (old.y,) and old.x[0] != ROW_NUMBER:
        changes = {"y": old.x[0]} | changes
    if old.group is not None and changes.get("y") == old.group != old.y:  # Each group would have one y.
        changes = {"group": None} | changes
    if "filter" in changes:
        changes = {"kept": (), "keep": ""} | changes
    if changes.get("x", old.x)[:1] != old.x[:1]:
        changes = {"x_range": "", "range_of": None} | changes
    has_new_bars = changes.get("sigma") is not None or changes.get("rule")
    if changes.get("totals") is not None:
        changes = {"sigma": None} | changes
    elif changes.get("y", old.y) == old.totals or changes.get("y") in old.x or has_new_bars:
        changes = {"totals": None} | changes
    pick = _restacked(old, _with_rule_if_it_holds(old, changes))
    if old.rule and not pick.rule:  # The rule had settled this.
        scene = replace(scene, absolute=False)
    points = Points(scene.points.sheet, pick)
    if pick.group == FAMILY != old.group and scene.grouping == "pooled":
        scene = replace(scene, grouping="separate")
    if (pick.x, pick.y, pick.totals, pick.stacked) != (old.x, old.y, old.totals, old.stacked):
        return with_columns(scene, points)
    if (pick.sigma, pick.x_sigma, points.rule) != (old.sigma, old.x_sigma, scene.points.rule):
        return replace(scene, points=points, runners=automatic_runners(scene))
    if points.group_names != scene.points.group_names and scene.grouping != "pooled":
        return replace(scene, points=points, start=None, runners=automatic_runners(scene))
    return replace(scene, points=points)


def _with_rule_if_it_holds(old: Pick, changes: dict[str, Any]) -> Pick:
    """A rule goes with its y, and gives way to other bars. Weights cannot be set against errors in x."""
    new = replace(old, **_with_their_bars(old, changes))
    weights_only = new.rule in RULES and RULES[new.rule].factor is None
    if "rule" in changes:
        return replace(new, x_sigma=None) if weights_only else new
    goes = new.y != old.y or "sigma" in changes or (new.sigma, new.totals) != (None, None)
    return replace(new, rule="", rule_size="") if goes or (weights_only and new.x_sigma is not None) else new


def _with_their_bars(old: Pick, changes: dict[str, Any]) -> dict[str, Any]:
    """Error bars belong to their column: they follow it to the other axis, and go when it does."""
    bars, new = old.bars, replace(old, **changes)
    index, bar = computed_index(new.y), changes.get("sigma")
    if index is not None and 0 <= index < len(new.computed) and bar is not None and bar >= 0:
        # The sheet's own bars are those of the column that y is computed from.
        own = new.computed[index]
        if len(measured := [at for at in own.reads if at not in new.x]) == 1:
            own = own._replace(bars=tuple((dict(own.bars) | {measured[0]: bar}).items()))
            computed = (*new.computed[:index], own, *new.computed[index + 1 :])
            changes = changes | {"computed": computed, "sigma": new.y - 1}
    sigma, x_sigma = changes.get("sigma", bars.get(new.y)), bars.get(new.x[0]) if new.x else None
    return {"sigma": sigma, "x_sigma": None if x_sigma == sigma else x_sigma} | changes


def _restacked(old: Pick, new: Pick) -> Pick:
    """The same cells are left out when other columns are stacked, and the stack's groups go with it."""
    if new.width == 1 and new.group in (SOURCE, FAMILY):
        new = replace(new, group=None)
    before, after = (each.stacked if each.width > 1 else (each.y,) for each in (old, new))
    if before == after or old.width == new.width == 1:
        return new
    cells = [(row // old.width, before[row % old.width]) for row in old.left_out]
    return replace(new, left_out=tuple(row * new.width + after.index(at) for row, at in cells if at in after))


def swapped(scene: Scene) -> Scene:
    return with_pick(scene, y=scene.points.pick.x[0])


def without_point(scene: Scene, row: int) -> Scene:
    if not 0 <= row < len(scene.points):
        return scene
    return _without_rows(scene, scene.points.without(row), scene.points.gone_with(row))


def cleared(scene: Scene) -> Scene:
    """Without the points on show. Unless a filter hides others, the next ones get fresh settings."""
    points = scene.points.cleared()
    if len(points.sheet):
        return _without_rows(scene, points, scene.points.gone_with(None))
    return with_points(scene, points.picked(kept=(), keep="", x_range="", range_of=None)).viewed(
        editing=scene.view.editing
    )


def _without_rows(scene: Scene, points: Points, gone: Indices) -> Scene:
    pins = tuple(replace(pin, left_out=after_removing(pin.left_out, gone)) for pin in scene.pins)
    return replace(scene, points=points, pins=pins)


def with_another_runner(scene: Scene) -> Scene:
    """One more runner, of a kind that is not in the race yet, and in focus."""
    if len(scene.runners) == MAX_RUNNERS:
        raise InputError(f"A race has at most {MAX_RUNNERS} runners.")
    racing = {runner.optimizer.key for runner in scene.runners}
    rivals = ("momentum", "adam", "cg", "newton", "nelder-mead", GradientDescent.key)
    runner = Runner(OPTIMIZERS[next(key for key in rivals if key not in racing)]())
    return replace(scene, runners=(*scene.runners, runner)).viewed(focus=len(scene.runners))


def without_runner(scene: Scene, runner: int) -> Scene:
    runners = tuple(each for at, each in enumerate(scene.runners) if at != runner)
    focus = scene.view.focus
    return replace(scene, runners=runners).viewed(focus=focus - 1 if 0 <= runner < focus else focus)


def with_step_sizes(scene: Scene, sizes: list[float]) -> Scene:
    """A race of the runner in focus against itself."""
    runners = tuple(scene.runner.tuned(step_size=float(f"{size:.3g}")) for size in sizes)
    return replace(scene, runners=runners).viewed(focus=len(runners) // 2)


def with_zoom_if_it_holds(old: Scene, new: Scene) -> Scene:
    """The surface's zoom does not outlive the loss, or the cut through it, that it was a zoom of."""
    of_runs = {"view", "runners", "start", "steps", "goal", "may_change", "title", "note", "pins"}
    cuts = {(each.view.plane, each.view.across, each.view.up) for each in (old, new)}
    holds = new.view.surface_zoom is None or (new.differs_in(old) <= of_runs and len(cuts) == 1)
    return new if holds else new.viewed(surface_zoom=None)


def keeps_to_challenge(old: Scene, new: Scene) -> bool:
    """Whether `new` differs from `old` only in what the challenge lets one change."""
    if old.may_change == "start":
        new = replace(new, start=old.start)
    elif old.may_change == "runner":
        new = replace(new, runners=old.runners)
    else:
        old, new = (
            replace(s, runners=tuple({r.tuned(step_size=None): 0 for r in s.runners})) for s in (old, new)
        )
    return old.same_experiment(replace(new, goal=old.goal, may_change=old.may_change))
