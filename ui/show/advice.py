"""A diagnosis in one sentence, and the scene that cures it."""

from dataclasses import dataclass, replace

from core import ConjugateGradient, CoordinateDescent, Legendre, Outcome, Polynomial, Run
from core.diagnosis import Fault, diagnose
from core.sweeps import usual_step
from ui.experiment.experiment import Experiment
from ui.scene import edits
from ui.scene.scene import MAX_STEPS, Scene
from ui.show.sentences import goal_word
from ui.text.numbers import number


@dataclass(frozen=True)
class Advice:
    sentence: str
    button: str
    cured: Scene


def advise(experiment: Experiment) -> Advice | None:
    """For the runner in focus. A challenge gets none: that would give the answer away."""
    scene, run = experiment.scene, experiment.run
    if scene.goal:
        return None
    fault = experiment.memo.get("fault", run, lambda: diagnose(run))
    decayed = scene.with_runner(replace(scene.runner, schedule="cosine")) if run.plan.step_size else scene
    match fault:
        case Fault.STEP_TOO_LARGE:
            return _another_step("The step is too large: each one overshoots the bottom.", scene, run)
        case Fault.STEP_TOO_SMALL:
            return _another_step("The step is too small: the run only crawls.", scene, run)
        case Fault.UNSCALED | Fault.NARROW:
            return _wider_valley(experiment, fault)
        case Fault.NOISE_FLOOR:
            sentence = (
                "This is the noise floor: each batch pulls its own way, so a constant step never settles."
            )
            return Advice(sentence, "Decay the step", decayed)
        case Fault.JITTER:
            return Advice(
                "The steps do not shrink, so the run hops about and never lands.", "Decay the step", decayed
            )
        case Fault.CORNER:
            cured = edits.with_optimizer(scene, CoordinateDescent.key)
            return Advice(
                "Lasso needs a method that can stop at exactly zero.", "Use coordinate descent", cured
            )
        case Fault.TOO_FEW_STEPS if scene.steps == run.steps < MAX_STEPS:
            more = min(5 * scene.steps, MAX_STEPS)
            return Advice("It is still on its way.", f"Take {more:,} steps", replace(scene, steps=more))
    stuck = run.outcome in (Outcome.LOCAL_MINIMUM, Outcome.SADDLE)
    if stuck and experiment.problem.geometry.box is not None and not scene.view.basins:
        sentence = f"The start decides which {goal_word(experiment.problem)} a run reaches."
        return Advice(sentence, "Map the basins", scene.viewed(basins=True, relief=False))
    return None


def _another_step(sentence: str, scene: Scene, run: Run) -> Advice:
    cured = scene.with_runner(scene.runner.tuned(step_size=None))
    return Advice(sentence, f"Use step {number(usual_step(run.plan))}", cured)


def _wider_valley(experiment: Experiment, fault: Fault) -> Advice | None:
    scene, problem = experiment.scene, experiment.problem
    model, elongation = problem.model, problem.geometry.elongation
    sentence = (
        f"The valley is {number(elongation, 2 if elongation < 100 else 3)} times longer than it is wide."
    )
    if fault == Fault.UNSCALED:
        return Advice(sentence, "Standardize x", edits.changed(scene, standardize=True))
    if model and isinstance(model.basis, Polynomial) and model.intercept and not (scene.ridge or scene.lasso):
        return Advice(sentence, "Use the Legendre basis", edits.with_basis(scene, Legendre.key))
    key = (CoordinateDescent if problem.l1.any() else ConjugateGradient).key
    cured = edits.with_optimizer(scene, key)
    if scene.runner.optimizer.key == key:
        return None
    return Advice(sentence, f"Use {cured.runner.optimizer.name.lower()}", cured)
