"""The placeholders by which a beat's text quotes its run, as in {steps} or {steps 2}."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from core import Curvature, Fit, InputError, Run, training
from core.budget import ALLOWED
from ui.experiment.budgets import budget_for, planned_work
from ui.experiment.experiment import Experiment
from ui.experiment.memo import Memo
from ui.lessons.lesson import Beat
from ui.scene.points import MOST_DRAWN
from ui.text.writing import counted, listed, number

# Doubled braces stand for themselves. So do braces round anything that is no name, such as {1, 2, 3}.
_PATTERN = re.compile(r"\{\{([^{}]*)\}\}|\{ *([A-Za-z][A-Za-z_ -]*?) ?(-?\d[\d.]*)? *\}")
_NOT_OF_THE_RUN = {"view", "pins", "title", "note", "goal", "may_change"}


@dataclass(frozen=True)
class Placeholder:
    meaning: str
    read: Callable[[Experiment, float | None], str]
    """From the experiment and the number after the name. Raises InputError with the reason if it cannot."""
    example: str = ""
    """The number to offer, where one is needed."""
    of_runner: bool = False


def _of_run(meaning: str, read: Callable[[Experiment, Run], str]) -> Placeholder:
    """About the runner in focus, or the one whose number follows."""

    def of_runner(shown: Experiment, runner: float | None) -> str:
        if runner is None:
            return read(shown, shown.run)
        if runner not in range(1, len(shown.runs) + 1):
            raise InputError(f"This scene has {counted(len(shown.runs), 'runner')}.")
        return read(shown, shown.runs[int(runner) - 1])

    return Placeholder(meaning, of_runner, of_runner=True)


def _of_scene(meaning: str, read: Callable[[Experiment], str]) -> Placeholder:
    def without_number(shown: Experiment, given: float | None) -> str:
        if given is not None:
            raise InputError("It takes no number.")
        return read(shown)

    return Placeholder(meaning, without_number)


def _figure(value: float | None, digits: int = 3) -> str:
    if value is None or not math.isfinite(value):
        raise InputError("This scene has no such number.")
    return number(float(value), digits)


def _fit(shown: Experiment) -> Fit:
    if shown.grouping == "separate":
        raise InputError("Each group has a best fit of its own here.")
    return shown.fit


def _bowl(shown: Experiment) -> Curvature:
    bowl = shown.problem.geometry.curvature
    if bowl is None:
        raise InputError("It needs a loss that is a bowl, such as squared error on a basis.")
    return bowl


def _loss(shown: Experiment, loss: float) -> str:
    return _figure(shown.problem.sign * loss)


def _loss_after_one_pass(shown: Experiment, run: Run) -> str:
    paid = np.flatnonzero(run.costs > 1 - 1e-9)
    if not len(paid):
        raise InputError("This run ends before one pass.")
    return _loss(shown, run.losses[paid[0]])


def _weights(shown: Experiment, run: Run) -> str:
    return listed([_figure(value) for value in shown.problem.coefficients(run.path[-1])])


def _score(shown: Experiment, run: Run, tested: bool = False) -> str:
    problem, holdout = shown.problem, shown.holdout if tested else None
    if tested and holdout is None:
        raise InputError("It needs a test share.")
    (score,) = training.scores(problem, run.path[-1:], holdout.data if holdout else problem.data)
    return f"{_figure(100 * score)}%" if problem.classes else _figure(score)


def _stride(shown: Experiment, step: float | None) -> str:
    if step is None or step not in range(1, shown.run.steps + 1):
        raise InputError(f"It needs the number of a step, and this run has {shown.run.steps:,}.")
    return _figure(math.dist(*shown.run.path[int(step) - 1 : int(step) + 1]), 2)


def _slope_error(shown: Experiment, slope: float | None) -> str:
    problem = shown.problem
    if slope is None or problem.model is None or problem.size != 1:
        raise InputError("It needs a slope, as in {slope_error 19}, and a model with that one weight.")
    return _figure(problem.squared_error(problem.weights([slope])))


def _prediction(shown: Experiment, x: float | None) -> str:
    if x is None or shown.scene.points.inputs != 1:
        raise InputError("It needs an x, as in {prediction 6}, and points with one input.")
    fit = _fit(shown)
    return _figure(float(fit.data.as_measured(fit.predict(x))), 2 if fit.loss.gives_probability else 5)


def _coefficient(shown: Experiment, place: float | None) -> str:
    best = _fit(shown).coefficients
    if place is None or place not in range(1, len(best) + 1):
        raise InputError(f"It needs the place of a coefficient, from 1 to {len(best)}.")
    return _figure(best[int(place) - 1])


def _test_error(shown: Experiment) -> str:
    if shown.holdout is None:
        raise InputError("It needs a test share.")
    best = shown.problem.minimum
    return _figure(None if best is None else float(shown.holdout.rmse(shown.problem, best)))


PLACEHOLDERS: dict[str, Placeholder] = {
    "steps": _of_run("The steps taken", lambda _, run: counted(run.steps, "step")),
    "step_size": _of_run("The step size", lambda _, run: _figure(run.plan.step_size)),
    "cost": _of_run("The passes over the data", lambda _, run: _figure(run.costs[-1])),
    "loss": _of_run("The loss or height at the end", lambda shown, run: _loss(shown, run.losses[-1])),
    "start_loss": _of_run("The loss or height at the start", lambda shown, run: _loss(shown, run.losses[0])),
    "pass_loss": _of_run("The loss after one pass", _loss_after_one_pass),
    "weights": _of_run("The coefficients at the end", _weights),
    "score": _of_run("The RMSE at the end, or the share in their right class", _score),
    "test_score": _of_run("The same on the test points", lambda shown, run: _score(shown, run, tested=True)),
    "stride": Placeholder("The length of a step", _stride, "1"),
    "best_loss": _of_scene("The best loss or height", lambda shown: _loss(shown, shown.problem.floor)),
    "best_weights": _of_scene(
        "The best fit's coefficients", lambda shown: listed([*map(_figure, _fit(shown).coefficients)])
    ),
    "coefficient": Placeholder("One of the best fit's coefficients", _coefficient, "1"),
    "zeros": _of_scene(
        "How many of the best coefficients are 0", lambda shown: str(np.sum(_fit(shown).coefficients == 0))
    ),
    "prediction": Placeholder("The best fit's y at an x", _prediction, "1"),
    "r_squared": _of_scene("The best fit's R²", lambda shown: _figure(_fit(shown).r_squared)),
    "accuracy": _of_scene(
        "The share of points in their right class", lambda shown: f"{_figure(100 * _fit(shown).accuracy)}%"
    ),
    "training_error": _of_scene(
        "The best fit's RMSE on the fitted points", lambda shown: _figure(_fit(shown).rmse)
    ),
    "test_error": _of_scene("The best fit's RMSE on the test points", _test_error),
    "slope_error": Placeholder("The squared error at a slope", _slope_error, "1"),
    "curvature": _of_scene("The bowl's steepest curvature", lambda shown: _figure(_bowl(shown).steepest)),
    "elongation": _of_scene(
        "How many times longer than wide the valley is", lambda shown: _figure(_bowl(shown).elongation, 2)
    ),
    "limit": _of_scene(
        "The step size above which plain descent diverges",
        lambda shown: _figure(_bowl(shown).max_stable_step),
    ),
    "best_step": _of_scene("Plain descent's best step size", lambda shown: _figure(_bowl(shown).best_step)),
}


class Filled(NamedTuple):
    text: str
    faults: tuple[str, ...]
    """A message for each placeholder that was left as it was typed."""


def asks_about_runs(text: str) -> bool:
    return any(
        found[2] in PLACEHOLDERS and PLACEHOLDERS[found[2]].of_runner for found in _PATTERN.finditer(text)
    )


def filled(text: str, shown: Experiment | None) -> Filled:
    """Fills in the placeholders in one pass, so a column named {steps} stays a name.

    With no experiment, an ellipsis stands for each figure.
    """
    values: dict[str, str] = {}
    faults = []

    def fill(match: re.Match[str]) -> str:
        typed, literal, name, given = match[0], *match.groups()
        if literal is not None:
            return f"{{{literal}}}"
        if typed not in values:
            try:
                values[typed] = _read(name, given, shown) if shown else "…"
            except InputError as error:
                values[typed] = typed
                faults.append(f"{typed} cannot be filled in. {error}")
        return values[typed]

    return Filled(_PATTERN.sub(fill, text), tuple(faults))


def _read(name: str, given: str | None, shown: Experiment) -> str:
    if name not in PLACEHOLDERS:
        raise InputError("There is no such placeholder. Choose one from the list, or double the braces.")
    try:
        value = None if given is None else float(given)
    except ValueError:
        raise InputError(f"{given} is not a number.") from None
    return PLACEHOLDERS[name].read(shown, value)


@dataclass(frozen=True)
class Wording:
    """Beats' texts with their placeholders filled in, cached for one visitor alone."""

    on_show: Experiment
    memo: Memo
    """Separate from the experiment's memo, which is cleared whenever the student changes the points."""
    _large: Memo = field(default_factory=Memo)
    """It lasts for one reply."""

    def experiment(self, beat: Beat) -> Experiment:
        """The beat's experiment. It shares the memo of the scene on show if their runs are the same."""
        if self.on_show.scene.differs_in(beat.scene) <= _NOT_OF_THE_RUN:
            return Experiment(beat.scene, self.on_show.memo, self.on_show.report)
        is_large = len(beat.scene.points) > MOST_DRAWN  # Too much to hold beside the scene on show.
        return Experiment(beat.scene, (self._large if is_large else self.memo).get("beat", beat.scene, Memo))

    def text(self, at: int, beat: Beat) -> Filled:
        affordable = self._is_affordable(at, beat)
        key = beat.scene, beat.text, affordable
        return self.memo.get(
            ("text", at), key, lambda: filled(beat.text, self.experiment(beat) if affordable else None)
        )

    def _is_affordable(self, at: int, beat: Beat) -> bool:
        """Once the student has changed the scene, the beat's own is worked out beside it.

        So are its runs, if the Fit view is on show.
        """
        is_shown = self.on_show.mode == "descent" or not asks_about_runs(beat.text)
        if "{" not in beat.text or (
            is_shown and self.on_show.scene.differs_in(beat.scene) <= _NOT_OF_THE_RUN
        ):
            return True
        work = self.memo.get(("work", at), beat.scene, lambda: planned_work(self.experiment(beat), "lesson"))
        if work <= ALLOWED["lesson"] / 8:
            return True
        with suppress(InputError):
            return work <= budget_for(self.on_show, "lesson").total
        return work <= ALLOWED["lesson"]

    def offers(self, beat: Beat) -> list[tuple[str, str]]:
        """The placeholders that apply to a beat, each as it is typed and with what it says."""
        return self.memo.get("offers", beat.scene, lambda: _offers(self.experiment(beat)))


def _offers(shown: Experiment) -> list[tuple[str, str]]:
    runners = len(shown.scene.runners)
    offers = []
    for name, placeholder in PLACEHOLDERS.items():
        numbers = {placeholder.example: ""}
        if placeholder.of_runner and runners > 1:
            numbers = {str(runner): f", runner {runner}" for runner in range(1, runners + 1)}
        for given, whose in numbers.items():
            typed = f"{{{name} {given}}}" if given else f"{{{name}}}"
            value, faults = filled(typed, shown)
            if not faults:
                offers.append((typed, f"{typed} {placeholder.meaning}{whose}: {value}"))
    return offers
