"""The tabs about the descent: weights by hand, one step in numbers, step sizes, and every weight."""

import inspect
import textwrap

import numpy as np

from core.by_hand import misses, trial_ranges
from core.inspection import written_rule
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.experiment.inspection import inspected
from ui.show.controls import control, controls, table, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.progress import weights_chart
from ui.show.figures.sweeps import momentum_chart, step_size_chart
from ui.show.sentences import goal_word, weight_name
from ui.text.counts import row_numbers
from ui.text.numbers import number

_MOST_SQUARES = 30


def by_hand(experiment: Experiment) -> list[Spec | Chart]:
    problem, start = experiment.problem, np.array(experiment.start)
    values = problem.coefficients(start)
    sliders = [
        {"label": weight_name(problem, at), "value": float(value), "low": float(low), "high": float(high)}
        for at, (value, (low, high)) in enumerate(zip(values, trial_ranges(problem, values), strict=True))
    ]

    def score(w: Array) -> str:
        return number(problem.squared_error(w) if problem.model else problem.sign * problem.loss(w), 6)

    words = f"{'Squared error' if problem.model else 'Height'}: {score(start)}."
    if problem.minimum is not None:
        words += f" At the {goal_word(problem)}: {score(problem.minimum)}."
    block = {"type": "hand", "sliders": sliders, "text": words, "best": problem.minimum is not None}
    return [block, *_squares(experiment, start)]


def _squares(experiment: Experiment, w: Array) -> list[Spec]:
    """The residuals' squares side by side and enlarged, since near the best fit they are too small to see."""
    problem = experiment.problem
    if problem.model is None or problem.minimum is None or problem.rows > _MOST_SQUARES:
        return []
    sides = [misses(problem, at) for at in (w, problem.minimum)]
    return [{"type": "squares", "rows": list(zip(("Your squares", "The best squares"), sides, strict=True))}]


def this_step(experiment: Experiment) -> list[Spec | Chart]:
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
            rows = row_numbers(experiment.rows.train[detail.rows])
            blocks.append(text(f"This batch, lit in the fit view: {rows}."))
    else:
        blocks = [
            table("Update rule", ["Rule"], [[line] for line in written_rule(optimizer)]),
            text("Pause before the last step to see its numbers.", "muted"),
        ]
    about = [
        text(f"{optimizer.name}. {optimizer.idea}", "strong"),
        text(f"Source: {optimizer.source}.", "muted"),
        controls(control(scene, "view.code")),
    ]
    if scene.view.code:
        about.append({"type": "code", "text": textwrap.dedent(inspect.getsource(optimizer.walk))})
    return [{"type": "group", "blocks": blocks}, {"type": "group", "blocks": about}]


def step_sizes(experiment: Experiment) -> list[Spec | Chart]:
    momentum = experiment.run.plan.optimizer.momentum_setting
    maps = [momentum_chart(experiment, momentum)] if momentum else []
    return [step_size_chart(experiment), *maps]


def weights(experiment: Experiment) -> list[Spec | Chart]:
    return [weights_chart(experiment)]
