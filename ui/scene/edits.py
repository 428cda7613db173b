"""The changes that a person can make to a Scene. Widgets and gestures both come through here."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import BASES, OPTIMIZERS, GradientDescent, InputError, Model
from core.nonlinear.parameter_ranges import frame
from core.optimizers import Stepped
from core.samples import Sample
from core.sweeps import step_ladder
from ui.experiment.experiment import Experiment
from ui.scene.points import Points, sampled
from ui.scene.scene import MAX_RUNNERS, Runner, Scene, View

_NEW_WEIGHTS = {"basis", "kind", "intercept", "standardize", "model"}
"""After a change to one of these the weights mean something else, so the old start is no use."""
_NEW_SCALE = _NEW_WEIGHTS | {"average", "landscape"}
"""And after one of these, a step size that suited the old loss could crawl or diverge."""


def changed(scene: Scene, **changes: Any) -> Scene:
    differing = {name for name, value in changes.items() if getattr(scene, name) != value}
    if differing & _NEW_WEIGHTS:
        changes = {"start": None} | changes
    if differing & _NEW_SCALE:
        changes = {"runners": tuple(runner.automatic() for runner in scene.runners)} | changes
    new = replace(scene, **changes)
    if differing & {"kind", "model"}:
        new = _framed(new)
    return _racing_as(scene, new) if differing & _NEW_SCALE else new


def _framed(scene: Scene) -> Scene:
    """With a range and a start that suit a typed model on these points."""
    with suppress(InputError):  # The stage says what is wrong with the formula.
        if (
            scene.kind == "model"
            and isinstance(model := Experiment(scene).problem, Model)
            and (found := frame(model))
        ):
            box, start = ([float(f"{value:.12g}") for value in part.ravel()] for part in found)
            return replace(scene, box=tuple(box + box)[:4], start=tuple(start))
    return scene


def _racing_as(old: Scene, new: Scene) -> Scene:
    """Automatic step sizes make twins of runners that differed only in those. Such a race gets new ones."""
    runners = tuple(dict.fromkeys(new.runners))
    new = replace(new, runners=runners).viewed(focus=runners.index(new.runner))
    if len(runners) == 1 < len(old.runners) and isinstance(new.runner.optimizer, Stepped):
        with suppress(InputError):
            return with_step_sizes(new, step_ladder(Experiment(replace(new, steps=0)).run.plan))
    return new


def with_field(scene: Scene, field: str, value: Any) -> Scene:
    """Set a field by its path, such as "steps", "view.relief", "basis.degree" or "runner.step_size"."""
    owner, _, name = field.rpartition(".")
    if owner == "" and name in Scene.settings():
        return changed(scene, **{name: value})
    if owner == "view" and name in View.settings():
        return scene.viewed(**{name: value})
    if owner == "basis" and name in scene.basis.settings():
        return changed(scene, basis=replace(scene.basis, **{name: value}))
    if owner == "runner":
        return scene.with_runner(scene.runner.tuned(**{name: value}))
    if owner == "sample" and name in Sample.settings() and isinstance(scene.points.recipe, Sample):
        return replace(scene, points=sampled(replace(scene.points.recipe, **{name: value})))
    raise InputError("That setting does not apply here.")


def with_model(scene: Scene, key: str) -> Scene:
    """Choose a basis, or another kind of problem, by its key. Polynomial and Legendre keep their degree."""
    if key not in BASES:
        return changed(scene, kind=key)
    kept = {
        name: getattr(scene.basis, name) for name in scene.basis.settings() if name == BASES[key].size_setting
    }
    return changed(scene, kind="basis", basis=scene.basis if key == scene.basis.key else BASES[key](**kept))


def with_optimizer(scene: Scene, key: str) -> Scene:
    optimizer, old = OPTIMIZERS[key](), scene.runner
    if not isinstance(optimizer, Stepped):
        return scene.with_runner(Runner(optimizer))
    chosen = old.batch if old.batch != old.optimizer.usual_batch else None
    return scene.with_runner(Runner(optimizer, chosen or optimizer.usual_batch, old.schedule))


def with_points(scene: Scene, points: Points, same_source: bool = False) -> Scene:
    """Other data. It starts standardized, with step sizes that suit it.

    Unless it is other columns of the same table, the settings that are out of sight start afresh too: a
    penalty or a missing intercept left over from an example would spoil the fit unnoticed.
    """
    if not same_source:
        steps = max(scene.steps, Scene().steps)
        scene = Scene(
            points,
            scene.basis,
            scene.runners,
            scene.view,
            scene.kind,
            model=scene.model,
            box=scene.box,
            steps=steps,
        )
    fresh = replace(
        scene,
        points=points,
        kind="basis" if scene.kind == "landscape" else scene.kind,
        standardize=True,
        average=True,
        start=None,
        goal=None,
        runners=tuple(runner.automatic() for runner in scene.runners),
    )
    return _racing_as(scene, _framed(fresh.viewed(predict=None)))


def with_another_runner(scene: Scene) -> Scene:
    """One more runner, of a kind that is not in the race yet, and in focus."""
    if len(scene.runners) == MAX_RUNNERS:
        raise InputError(f"A race has at most {MAX_RUNNERS} runners.")
    racing = {runner.optimizer.key for runner in scene.runners}
    key = next(
        key
        for key in ("momentum", "adam", "cg", "newton", "nelder-mead", GradientDescent.key)
        if key not in racing
    )
    return replace(scene, runners=(*scene.runners, Runner(OPTIMIZERS[key]()))).viewed(
        focus=len(scene.runners)
    )


def without_runner(scene: Scene, at: int) -> Scene:
    runners = tuple(runner for place, runner in enumerate(scene.runners) if place != at)
    return replace(scene, runners=runners).viewed(focus=scene.view.focus - (0 <= at < scene.view.focus))


def with_step_sizes(scene: Scene, sizes: list[float]) -> Scene:
    """A race of the runner in focus against itself."""
    runners = tuple(scene.runner.tuned(step_size=float(f"{size:.3g}")) for size in sizes)
    return replace(scene, runners=runners).viewed(focus=len(runners) // 2)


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
