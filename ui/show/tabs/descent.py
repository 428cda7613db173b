"""The tabs about the descent: weights by hand, its formulas, step sizes, axes, and every weight."""

import inspect
import textwrap
from collections.abc import Callable

import numpy as np

from core import InputError
from core.numerics.arrays import Array
from core.surface import misses, trial_ranges
from core.sweeps import step_factors
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspectable_steps, inspected
from ui.show.controls import control, controls, table, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.network import network_of
from ui.show.figures.progress import axes_chart, weights_chart
from ui.show.figures.sweeps import momentum_chart, step_size_chart
from ui.show.formulas import formulas
from ui.show.network import curvature_by_step
from ui.show.sentences import goal_word, weight_name
from ui.text.writing import joined, number, row_numbers

_MOST_SQUARES = 30
_MOST_AXES = 4

Tabs = dict[str, Callable[[Experiment], list[Spec | Chart]]]


def descent_tabs(experiment: Experiment) -> Tabs:
    """Those that apply to a scene that runs. In a challenge, none that would give the step size away."""
    scene, geometry = experiment.scene, experiment.problem.geometry
    unaided = scene.goal is not None and scene.may_change != "start"
    tabs: Tabs = {
        "none": lambda _: [],
        "hand": by_hand,
        "rule": written_out,
        "sweep": step_sizes,
        "axes": curvature,
        "weights": lambda shown: [weights_chart(shown)],
    }
    if network_of(experiment):
        return {"none": tabs["none"], "rule": written_out, "axes": curvature_by_step}
    if unaided or experiment.run.plan.step_size is None or (geometry.convex and geometry.minimum is None):
        del tabs["sweep"]
    if unaided or not (geometry.curvature and geometry.curvature.steepest):
        del tabs["axes"]
    return tabs


def by_hand(experiment: Experiment) -> list[Spec | Chart]:
    problem, start = experiment.problem, np.array(experiment.start)
    values = problem.coefficients(start)
    sliders = [
        {"label": weight_name(problem, at), "value": float(value), "low": float(low), "high": float(high)}
        for at, (value, (low, high)) in enumerate(zip(values, trial_ranges(problem, values), strict=True))
    ]

    # The plain sum is what a student can check against the squares. With a penalty it is not what is least.
    plain = _is_squared(experiment) and not experiment.scene.penalties

    def score(w: Array) -> str:
        return number(problem.squared_error(w) if plain else problem.sign * problem.loss(w), 6)

    words = f"{'Squared error' if plain else 'Loss' if problem.model else 'Height'}: {score(start)}."
    if problem.minimum is not None:
        words += f" At the {goal_word(problem)}: {score(problem.minimum)}."
    block = {"type": "hand", "sliders": sliders, "text": words, "best": problem.minimum is not None}
    return [block, *_squares(experiment, start)]


def _is_squared(experiment: Experiment) -> bool:
    problem = experiment.problem
    return problem.model is not None and problem.row_loss.least_squares and not problem.data.has_bars


def _squares(experiment: Experiment, w: Array) -> list[Spec]:
    """The residuals' squares side by side and enlarged, since near the best fit they are too small to see."""
    problem = experiment.problem
    if not _is_squared(experiment) or problem.minimum is None or problem.rows > _MOST_SQUARES:
        return []
    sides = [misses(problem, at) for at in (w, problem.minimum)]
    return [{"type": "squares", "rows": list(zip(("Your squares", "The best squares"), sides, strict=True))}]


def written_out(experiment: Experiment) -> list[Spec | Chart]:
    """The formulas typeset, and the paused step in numbers."""
    scene, optimizer = experiment.scene, experiment.run.plan.optimizer
    if found := inspected(experiment):
        step, detail = found
        blocks = [
            table(
                f"From step {step:,} to step {step + 1:,}",
                ["Rule", f"From step {step:,} to {step + 1:,}"],
                [list(line) for line in detail.lines],
            )
        ]
        if detail.rows is not None:
            rows = row_numbers(experiment.scene.points.rows[experiment.rows.train[detail.rows]])
            blocks.append(text(f"This batch, lit among the points: {rows}."))
    else:
        most = inspectable_steps(experiment)
        last = "the last step" if most >= experiment.run.steps else f"step {most:,}"
        blocks = [text(f"Pause before {last} to see the rule in numbers.")]
    about = [
        text(f"{optimizer.name}. {optimizer.idea}", "strong"),
        text(f"Source: {optimizer.source}.", "muted"),
    ]
    # They go to the shorter of the two columns.
    (about if found else blocks).extend(
        [
            text(_weights_named(experiment)),
            controls(control(scene, "view.code"), control(scene, "view.formulas")),
        ]
    )
    if scene.view.code:
        about.append({"type": "code", "text": textwrap.dedent(inspect.getsource(optimizer.walk))})
    typeset = [] if scene.view.formulas else [{"type": "formulas", "formulas": formulas(experiment)}]
    return [*typeset, {"type": "group", "blocks": blocks}, {"type": "group", "blocks": about}]


def _weights_named(experiment: Experiment) -> str:
    problem = experiment.problem
    names = [weight_name(problem, at) for at in range(min(problem.size, 4))]
    words = f"w holds {joined(names, problem.size)}"
    if problem.model and problem.model.standardized:
        return f"{words}, standardized: these are not the numbers of the equation above."
    return f"{words}."


def step_sizes(experiment: Experiment) -> list[Spec | Chart]:
    blocks: list[Spec | Chart] = [step_size_chart(experiment)]
    if momentum := experiment.run.plan.optimizer.momentum_setting:
        try:
            blocks.append(momentum_chart(experiment, momentum))
        except InputError as error:
            blocks.append(text(f"There is no map of momentum. {error}", "muted"))
    return blocks


def curvature(experiment: Experiment) -> list[Spec | Chart]:
    """The zigzag explained: along each axis of a bowl, plain descent multiplies the error by one number."""
    plan, curvatures = experiment.run.plan, experiment.problem.geometry.axes[0]
    count = len(curvatures)
    chosen = np.unique(np.linspace(0, count - 1, _MOST_AXES).round().astype(int)).tolist()
    names = {at: f"axis {at + 1}" for at in chosen}
    if experiment.problem.geometry.elongation > 1.05:
        names |= {0: "steepest", count - 1: "flattest"}
    head = ["Axis", "Curvature λ"]
    rows = [[name, number(curvatures[at])] for at, name in names.items()]
    words = "With plain descent at a constant step and no lasso, each error shrinks by a factor of its own."
    if plan.best_step and plan.step_size:
        head += ["Factor 1 − ηλ", "So the error"]
        for row, factor in zip(rows, step_factors(plan.problem, plan.step_size)[chosen], strict=True):
            row += [_factor_text(factor), _what_a_factor_does(factor)]
        words = (
            f"Each step, with η = {number(plan.step_size)}, multiplies the error along an axis by its factor."
        )
    if count > len(names):
        words += f" These are {len(names)} of the {count} axes."
    notes = [table("Axes of curvature", head, rows), text(words, "muted")]
    return [axes_chart(experiment, names), {"type": "group", "blocks": notes}]


def _factor_text(factor: float) -> str:
    """With the digits that tell it from ±1."""
    gap = abs(1 - abs(factor))
    return number(round(factor, 12), int(np.clip(2 - np.floor(np.log10(gap)), 3, 12)) if gap else 3)


def _what_a_factor_does(factor: float) -> str:
    if abs(factor) < 0.05:
        return "all but vanishes in a step"
    if factor < 0:
        return f"flips sign and {'grows' if factor < -1 else 'shrinks' if factor > -1 else 'stays as large'}"
    return "creeps toward zero" if factor > 0.9 else "shrinks"
