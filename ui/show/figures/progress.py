"""Charts by step: the loss, every weight, and the error along each axis of a bowl."""

import numpy as np

from core import Outcome
from core.numerics.arrays import Array
from core.surface import live_weights
from core.sweeps import axis_errors
from core.validation import stopped_early
from ui.experiment.experiment import Experiment
from ui.show.controls import control
from ui.show.figures.chart import Chart, Spec, axis, flat, log_range, padded
from ui.show.figures.layers import Guide, Layer, Line, Mark
from ui.show.figures.moving import Trail
from ui.show.figures.traces import line
from ui.show.sentences import goal_word, runner_names, weight_name

_MOST_LABELS = 12
_FIRST_STEPS = 60
"""Over more steps than this, a chart would be too crowded to show single flips."""


def loss_chart(experiment: Experiment) -> Chart:
    scene, problem, runs, view = experiment.scene, experiment.problem, experiment.runs, experiment.scene.view
    landscape = problem.model is None
    # A landscape's heights may be negative, which a log scale cannot show.
    above = problem.minimum is not None and (landscape or view.above)
    if landscape and not (above and problem.geometry.is_best(problem.geometry.centre)):
        return _height_chart(experiment)
    by_cost = view.count == "cost"
    layers: list[Layer] = []
    shown = []
    for at, run in enumerate(runs):
        losses = run.excess if above else run.losses
        x = run.costs if by_cost else None
        layers.append(Trail(at, [x, losses]))
        # A diverging loss climbs off the top, rather than squashing the others into a corner.
        shown.append(np.minimum(losses, 30 * losses[0]) if run.outcome == Outcome.DIVERGED else losses)
    legend, switches, caption = [], [], ""
    if experiment.holdout and not above:
        whole, tested = experiment.whole_runs[view.focus], experiment.test_losses(view.focus)
        x = whole.costs if by_cost else np.arange(len(tested), dtype=float)
        layers += _test_layers(experiment, x)
        shown += [np.minimum(each, 30 * max(tested[0], whole.losses[0])) for each in (tested, whole.losses)]
        if (step := stopped_early(whole, tested).steps) < whole.steps:
            layers.append(Mark("lowest", [x[step], tested[step]]))
            legend.append(("lowest", f"test lowest at step {step:,}"))
    if experiment.holdout and (scene.stop_early or legend) and not scene.goal:
        switches.append(control(scene, "stop_early"))
    if experiment.run.outcome == Outcome.STOPPED_EARLY:
        caption = "The test points chose this step, so fresh points may do a little worse."
    if not above and problem.minimum is not None:
        lowest = problem.floor
        if lowest > 1e-14 * runs[0].losses[0]:
            shown.append(np.array([lowest]))
            layers.insert(0, Guide("y", lowest))
            legend.append(("guide", "minimum"))
    title = f"gap to the best {goal_word(problem)}" if landscape else "loss above the minimum"
    options = [control(scene, "view.count")]
    if not landscape and problem.minimum is not None:
        options.append(control(scene, "view.above"))
    up = axis(title if above else "loss", log_range(np.concatenate(shown)), log=True)
    layout = flat(_steps_axis(experiment), up)
    return Chart(
        "loss",
        "Still to go" if landscape else "Loss",
        [],
        layout,
        layers,
        legend,
        caption,
        options,
        hint="The scale is logarithmic.",
        switches=switches,
    )


def _steps_axis(experiment: Experiment) -> Spec:
    by_cost = experiment.scene.view.count == "cost"
    last = max(float(run.costs[-1]) if by_cost else run.steps for run in experiment.whole_runs) or 1
    cost = "passes over the data" if experiment.problem.model else "evaluations"
    across = axis(cost if by_cost else "step", (-0.03 * last, 1.06 * last))
    return across | ({"dtick": 1} if last < 6 and not by_cost else {})


def _test_layers(experiment: Experiment, x: Array) -> list[Layer]:
    """For the runner in focus. What an early stop has spared it is drawn faintly."""
    focus, end = experiment.scene.view.focus, experiment.run.steps
    tested, whole = experiment.test_losses(focus), experiment.whole_runs[focus]
    layers: list[Layer] = [Trail(focus, [x[: end + 1], tested[: end + 1]], thin=True, label="test")]
    if end < whole.steps:
        rest = np.unique(np.linspace(end, whole.steps, 400).astype(int))
        layers += [Line(x[rest], each[rest], "muted", width=1, alpha=0.6) for each in (whole.losses, tested)]
    return layers


def _height_chart(experiment: Experiment) -> Chart:
    """For a landscape on which no minimum is the lowest point, so that there is no gap to measure."""
    scene, runs, sign = experiment.scene, experiment.runs, experiment.problem.sign
    by_cost = scene.view.count == "cost"
    layers: list[Layer] = [
        Trail(at, [run.costs if by_cost else None, sign * run.losses]) for at, run in enumerate(runs)
    ]
    # A run that goes off to infinity leaves the chart, rather than flattening the others.
    room = 10 * max(abs(runs[0].losses[0] - experiment.problem.floor), 1e-300)
    seen = np.clip(np.concatenate([run.losses for run in runs]) - runs[0].losses[0], -room, room)
    layout = flat(_steps_axis(experiment), axis("height", padded(sign * (runs[0].losses[0] + seen))))
    return Chart("loss", "Height", [], layout, layers, controls=[control(scene, "view.count")])


def weights_chart(experiment: Experiment) -> Chart:
    """In the runner's own colour throughout, since the other colours stand for the other runners."""
    problem, run, focus = experiment.problem, experiment.run, experiment.scene.view.focus
    last, best, live = max(run.steps, 1), problem.minimum, live_weights(problem)
    targets: Array = np.empty(0) if best is None else best[live]
    seen = run.path[:1] if run.outcome == Outcome.DIVERGED else run.path
    layers: list[Layer] = [
        Trail(
            focus,
            [None, run.path[:, at]],
            style=at,
            label=weight_name(problem, at) if at < _MOST_LABELS else "",
        )
        for at in live
    ]
    traces = [line([0, last], [value, value], "$muted", "dot", 1) for value in targets]
    ends = padded(np.append(seen[:, live], targets))
    standardized = problem.model is not None and problem.model.standardized
    layout = flat(
        axis("step", (-0.02 * last, 1.2 * last)),
        axis("standardized weight" if standardized else "weight", ends),
    )
    legend = [] if best is None else [("guide", f"at the {goal_word(problem)}")]
    title = f"Weights of {_runner_in_focus(experiment)}"
    return Chart("weights", title, traces, layout, layers, legend)


def _runner_in_focus(experiment: Experiment) -> str:
    focus = experiment.scene.view.focus
    name = runner_names(experiment.runs)[focus]
    return f"runner {focus + 1}: {name}" if len(experiment.runs) > 1 else f"the run: {name}"


def axes_chart(experiment: Experiment, names: dict[int, str]) -> Chart:
    """The error along the axes in `names`: the steepest in the runner's colour, and the others in ink."""
    run, focus = experiment.run, experiment.scene.view.focus
    errors = axis_errors(experiment.problem, run.path[: _FIRST_STEPS + 1])
    layers: list[Layer] = [Guide("y", 0)]
    for place, (at, name) in enumerate(names.items()):
        style = 0 if place in (0, len(names) - 1) else 2
        layers.append(
            Trail(
                focus,
                [None, errors[:, at]],
                label=name if style else "",
                style=style,
                ink=place > 0,
                dots=True,
            )
        )
    first = np.abs(errors[0, list(names)]).max()
    seen = np.clip(errors[:, list(names)], -4 * first, 4 * first)
    last = max(len(errors) - 1, 1)
    across = axis("step" if run.steps == last else f"step (the first {last})", (-0.02 * last, 1.12 * last))
    layout = flat(across | ({"dtick": 1} if last < 6 else {}), axis("error", padded(np.append(seen, 0))))
    legend = list(
        zip(("runner", "hollow"), dict.fromkeys([names[min(names)], names[max(names)]]), strict=False)
    )
    return Chart("axes", "Error along each axis", [], layout, layers, legend)
