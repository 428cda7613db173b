"""Charts by step: the loss, and every weight."""

import numpy as np

from core import Outcome
from core.numerics.arrays import Array
from ui.experiment.experiment import Experiment
from ui.show.controls import control
from ui.show.figures.chart import Chart, axis, flat, line, log_range, padded
from ui.show.figures.layers import Guide, Layer, Trail
from ui.show.sentences import goal_word, weight_name


def loss_chart(experiment: Experiment) -> Chart:
    scene, problem, runs, view = experiment.scene, experiment.problem, experiment.runs, experiment.scene.view
    landscape = problem.model is None
    above = view.above or landscape  # A landscape's heights may be negative, which a log scale cannot show.
    by_cost = view.count == "cost"
    layers: list[Layer] = []
    shown = []
    for at, run in enumerate(runs):
        losses = run.excess if above else run.losses
        x = run.costs if by_cost else None
        layers.append(Trail(at, [x, losses]))
        # A diverging loss climbs off the top, rather than squashing the others into a corner.
        shown.append(np.minimum(losses, 30 * losses[0]) if run.outcome == Outcome.DIVERGED else losses)
        if experiment.holdout and not above and at == view.focus:
            tested = experiment.holdout.loss(problem, run.path)
            layers.append(Trail(at, [x, tested], thin=True, label="test"))
            shown.append(np.minimum(tested, 30 * max(tested[0], losses[0])))
    legend = []
    if not above and problem.minimum is not None:
        lowest = problem.floor
        if lowest > 1e-14 * runs[0].losses[0]:
            shown.append(np.array([lowest]))
            layers.insert(0, Guide("y", lowest))
            legend.append(("guide", "minimum"))
    last = max(float(run.costs[-1]) if by_cost else run.steps for run in runs) or 1
    title = (
        "loss"
        if not above
        else f"gap to the best {goal_word(problem)}"
        if landscape
        else "loss above the minimum"
    )
    across = axis(
        "passes over the data" if by_cost and not landscape else "evaluations" if by_cost else "step",
        (-0.03 * last, 1.06 * last),
    )
    options = [control(scene, "view.count")]
    if not landscape:
        options.append(control(scene, "view.above"))
    layout = flat(
        across | ({"dtick": 1} if last < 6 and not by_cost else {}),
        axis(title, log_range(np.concatenate(shown)), log=True),
    )
    return Chart(
        "loss",
        "Still to go" if landscape else "Loss",
        [],
        layout,
        layers,
        legend,
        controls=options,
        hint="The scale is logarithmic.",
    )


def weights_chart(experiment: Experiment) -> Chart:
    problem, run, focus = experiment.problem, experiment.run, experiment.scene.view.focus
    last, best = max(run.steps, 1), problem.minimum
    targets: Array = np.empty(0) if best is None else best
    seen = run.path[:1] if run.outcome == Outcome.DIVERGED else run.path
    layers: list[Layer] = [
        Trail(focus, [None, run.path[:, at]], style=at, label=weight_name(problem, at))
        for at in range(problem.size)
    ]
    traces = [
        line([0, last], [value, value], f"$runner{at % 6}", "dot", 1) for at, value in enumerate(targets)
    ]
    layout = flat(axis("step", (-0.02 * last, 1.2 * last)), axis("weight", padded(np.append(seen, targets))))
    caption = "In the coordinates that descent works in. Dotted lines are the weights at the minimum."
    return Chart("weights", "Every weight by step", traces, layout, layers, caption=caption)
