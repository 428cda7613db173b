"""A diagnosis in one sentence, and a cure that has been tried and found to help."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from core import OPTIMIZERS, InputError, Legendre, Outcome, Polynomial
from core.diagnosis import Fault, diagnose, has_corners, hops
from core.inference.variants import penalty_range
from core.sweeps import usual_step
from ui.experiment.adjustments import from_the_same_start
from ui.experiment.budgets import budget_for
from ui.experiment.cures import CureSearch
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.scene import Runner, Scene
from ui.scene.view import MAX_RUNNERS, MAX_STEPS
from ui.show.figures.network import network_of
from ui.show.sentences import goal_word
from ui.text.writing import number

_COMMON_NOUNS = ("gd", "cg", "coordinate")
_OVERSHOOTS = (Fault.STEP_TOO_LARGE, Fault.UNSCALED, Fault.NARROW)
"""If their own cures fail on a run that hops, a decaying step is tried."""

Cures = Iterator[tuple[str, Scene]]
"""The words on a button and the scene that it leads to, the likeliest first."""


@dataclass(frozen=True)
class Advice:
    sentence: str
    button: str = ""
    cured: Scene | None = None
    """None where nothing that was tried helps."""


def advise(experiment: Experiment) -> Advice | None:
    """For the runner in focus. There is none in a challenge, whose answer it would give, or during a drag."""
    scene, run = experiment.scene, experiment.run
    if scene.goal or experiment.dragging:
        return None
    if network_of(experiment):
        return _for_a_network(experiment)
    stuck = run.outcome in (Outcome.LOCAL_MINIMUM, Outcome.SADDLE)
    geometry = experiment.problem.geometry
    if stuck and geometry.box is not None and len(geometry.minima) and not scene.view.basins:
        sentence = f"The start decides which {goal_word(experiment.problem)} a run reaches."
        return Advice(sentence, "Map the basins", scene.viewed(basins=True, relief=False))
    key = run, scene.runners, budget_for(experiment, "cures").total
    tried, found = experiment.memo.get("advice", key, lambda: (scene, _tried_advice(experiment)))
    if found is None or found.cured is None:
        return found
    # It may have been tried before an edit that left the run as it was. That edit stays.
    cure = {name: getattr(found.cured, name) for name in found.cured.differs_in(tried) - {"view"}}
    return replace(found, cured=replace(scene, **cure).viewed(focus=found.cured.view.focus))


def _for_a_network(experiment: Experiment) -> Advice | None:
    """With no minimum known, only a loss that rises shows a fault."""
    scene, run = experiment.scene, experiment.run
    automatic = scene.with_runner(scene.runner.tuned(step_size=None))
    if automatic == scene or run.losses[-1] <= run.losses[0]:
        return None
    if (run.plan.step_size or 0) <= (usual := usual_step(run.plan)):
        return None
    return Advice(_sentence(Fault.STEP_TOO_LARGE, experiment), f"Use step {number(usual)}", automatic)


def _tried_advice(experiment: Experiment) -> Advice | None:
    if (fault := diagnose(experiment.run)) is None:
        return None
    search = CureSearch(experiment)
    # These two are guesses, which only a cure that works bears out.
    guesses = (Fault.STEP_TOO_SMALL, Fault.TOO_FEW_STEPS)
    suspects = [*guesses] if fault == Fault.STEP_TOO_SMALL else [fault]
    if fault in _OVERSHOOTS and experiment.run.plan.step_size and hops(experiment.run):
        suspects.append(Fault.NOISE_FLOOR if experiment.run.plan.batch_size else Fault.JITTER)
    for blamed in suspects:
        with suppress(InputError):
            for button, cured in _cures(blamed, search):
                if cured != experiment.scene and search.helps(cured):
                    return Advice(_sentence(blamed, experiment), button, cured)
    slow = experiment.run.outcome == Outcome.CONVERGED
    return None if slow or fault in (*guesses, Fault.NO_MINIMUM) else Advice(_sentence(fault, experiment))


def _sentence(fault: Fault, experiment: Experiment) -> str:
    problem = experiment.problem
    match fault:
        case Fault.STEP_TOO_LARGE:
            return "The step is too large: each one overshoots the bottom."
        case Fault.STEP_TOO_SMALL:
            return "The step is too small: the run only crawls."
        case Fault.UNSCALED | Fault.NARROW:
            elongation = problem.geometry.elongation
            times = number(elongation, 2 if elongation < 100 else 3)
            if problem.geometry.curvature:
                return f"The valley is {times} times longer than it is wide."
            if has_corners(problem):
                return "The valley is long and narrow."
            return f"At the {goal_word(problem)}, the valley is {times} times longer than it is wide."
        case Fault.NOISE_FLOOR:
            return "This is the noise floor: each batch pulls its own way, so a constant step never settles."
        case Fault.JITTER if has_corners(problem):
            return "The slope does not ease near a corner, so a fixed step hops about it for ever."
        case Fault.JITTER:
            return "The steps do not shrink, so the run hops about and never lands."
        case Fault.CORNER:
            return "Lasso needs a method that can stop at exactly zero."
        case Fault.CREASE:
            return "The way down lies along the crease, and this method does not look there."
        case Fault.NO_MINIMUM:
            return "A penalty on large weights would give the loss a minimum."
    return "It is still on its way."


def _cures(fault: Fault, search: CureSearch) -> Cures:
    experiment = search.experiment
    scene, problem = experiment.scene, experiment.problem
    match fault:
        case Fault.STEP_TOO_LARGE | Fault.STEP_TOO_SMALL:
            usual = usual_step(experiment.run.plan)
            yield f"Use step {number(usual)}", scene.with_runner(scene.runner.tuned(step_size=None))
            if fault == Fault.STEP_TOO_LARGE:
                smaller = float(f"{usual / 10:.2g}")
                yield f"Use step {number(smaller)}", scene.with_runner(scene.runner.tuned(step_size=smaller))
        case Fault.UNSCALED | Fault.NARROW:
            if fault == Fault.UNSCALED:
                what = "x" if problem.model and problem.model.basis else "the parameters"
                scaled = edits.changed(scene, standardize=True)
                if trial := search.prepared(scaled):
                    yield from _reshaped(
                        f"Standardize {what}", from_the_same_start(experiment, trial), search
                    )
            model = problem.model
            if model and isinstance(model.basis, Polynomial) and model.intercept and not scene.penalties:
                yield from _reshaped("Use the Legendre basis", edits.with_basis(scene, Legendre.key), search)
            if problem.l1.any():
                yield from _other_optimizers(scene, "coordinate", "nesterov")
            elif model and not model.basis:
                yield from _other_optimizers(scene, "lm", "bfgs")
            else:
                yield from _other_optimizers(scene, "cg", "newton")
        case Fault.NOISE_FLOOR | Fault.JITTER:
            for schedule in ("cosine", "step", "1/t"):
                yield "Decay the step", scene.with_runner(replace(scene.runner, schedule=schedule))
            # A run that took most of its steps to get near has none left to shrink.
            longer = replace(scene, steps=min(5 * scene.steps, MAX_STEPS))
            decayed = longer.with_runner(replace(scene.runner, schedule="cosine"))
            yield f"Decay the step over {longer.steps:,} steps", decayed
        case Fault.CORNER:
            yield from _other_optimizers(scene, "coordinate", "nesterov", "gd")
        case Fault.CREASE:
            yield from _other_optimizers(scene, "bfgs", "nelder-mead")
        case Fault.NO_MINIMUM if problem.loss_settings.get("ridge") == 0:
            for share in (1e-4, 1e-3):
                ridge = float(f"{share * penalty_range(problem, 'ridge')[1]:.1g}")
                yield f"Add ridge {number(ridge)}", edits.changed(scene, ridge=ridge)
        case Fault.TOO_FEW_STEPS if scene.steps == experiment.run.steps:
            for more in sorted({min(times * scene.steps, MAX_STEPS) for times in (5, 25)}):
                yield f"Take {more:,} steps", replace(scene, steps=more)


def _other_optimizers(scene: Scene, *keys: str) -> Cures:
    """In a race, the new one joins the others."""
    racing = {runner.optimizer.key for runner in scene.runners}
    for kind in (OPTIMIZERS[key] for key in keys if key not in racing):
        name = kind.name.lower() if kind.key in _COMMON_NOUNS else kind.name
        if len(scene.runners) == 1:
            yield f"Use {name}", scene.with_runner(Runner(kind()))
        elif len(scene.runners) < MAX_RUNNERS:
            joined = replace(scene, runners=(*scene.runners, Runner(kind())))
            yield f"Race {name}", joined.viewed(focus=len(scene.runners))


def _reshaped(button: str, new: Scene, search: CureSearch) -> Cures:
    """The same fit in another valley. In a race, each step that was chosen keeps its place in the new one."""
    old = search.experiment
    if len(new.runners) == 1:
        yield button, new
    elif trial := search.prepared(new):
        runners = []
        for was, run, runner in zip(old.scene.runners, old.runs, new.runners, strict=True):
            if run.plan.step_size and was.tuned(step_size=None) != was:
                before, after = (
                    each.stable_limit or usual_step(each) for each in (run.plan, trial.plan_for(runner))
                )
                runner = runner.tuned(step_size=float(f"{run.plan.step_size * after / before:.3g}"))
            runners.append(runner)
        yield button, replace(new, runners=tuple(runners))
