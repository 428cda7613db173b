"""Charts that judge the exact fit: its residuals, and its errors as the model grows or is penalised."""

import numpy as np

from core import Problem
from core.numerics.arrays import Array
from core.validation import errors_by_size, penalty_path
from ui.experiment.experiment import Experiment
from ui.show.figures.chart import Chart, Spec, axis, dots, flat, line, log_range, padded
from ui.show.figures.layers import Guide, Layer, Mark
from ui.show.sentences import fit_name

_TERM_DASHES = ("solid", "dash", "dot", "dashdot")


def residual_chart(experiment: Experiment, problem: Problem) -> Chart:
    rows = experiment.rows
    x, y = rows.table(rows.drawn)
    fitted, tested = problem.solve().predict(x), np.isin(rows.drawn, rows.test)
    residuals = y - fitted
    traces = [
        dots(fitted[~tested], residuals[~tested], "$ink", size=5),
        dots(fitted[tested], residuals[tested], "$ink", "circle-open"),
    ]
    # Rounding is not worth magnifying.
    reach = max(float(np.abs(residuals).max()), 1e-9 * float(np.abs(y).max()))
    layout = flat(axis("fitted value", padded(fitted)), axis("residual", padded(np.array([-reach, reach]))))
    caption = "A pattern here means that the model misses something."
    if len(rows.drawn) < len(rows.train):
        caption += f" A sample of {len(rows.drawn):,} points is drawn."
    return Chart(
        "residuals", f"Residuals of the {fit_name(problem)}", traces, layout, [Guide("y", 0)], caption=caption
    )


def _error_chart(
    name: str, title: str, x: Array, errors: Array, across: Spec, now: float | None, gesture: Spec
) -> Chart:
    traces = [
        line(x, errors[:, 0], "$runner0", mode="lines+markers"),
        line(x, errors[:, 1], "$runner1", "dash", mode="lines+markers"),
    ]
    layers: list[Layer] = [] if now is None else [Guide("x", now, "now", strong=True)]
    legend = [("style0", "train")]
    if np.isfinite(errors[:, 1]).any():
        best = np.nanargmin(errors[:, 1])
        layers.append(Mark("minimum", [x[best], errors[best, 1]]))
        legend += [("style1", "test"), ("minimum", "best")]
    framed = np.minimum(errors, 30 * np.nanmax(errors[:, 0]))
    # A curve through every training point leaves only rounding, which would flatten all the rest.
    framed[errors[:, 0] < 1e-9 * errors[:, 1], 0] = np.nan
    layout = flat(across, axis("error (RMSE)", log_range(framed, 4), log=True))
    return Chart(name, title, traces, layout, layers, legend, "Click to choose.", gesture=gesture)


def size_chart(experiment: Experiment, problem: Problem, name: str) -> Chart:
    basis = experiment.scene.basis
    sizes, errors = experiment.memo.get(
        "sizes",
        problem,
        lambda: errors_by_size(problem, experiment.holdout, experiment.report("Trying sizes")),
    )
    label = basis.settings()[name].label.lower()
    gesture = {"type": "pick", "x": f"basis.{name}", "xWithin": [sizes[0], sizes[-1]], "whole": True}
    return _error_chart(
        "sizes",
        f"Error against {label}",
        sizes,
        errors,
        axis(label, padded(sizes)),
        getattr(basis, name),
        gesture,
    )


def penalty_charts(experiment: Experiment, problem: Problem) -> list[Chart]:
    scene, kind = experiment.scene, experiment.scene.view.penalty
    other = scene.lasso if kind == "ridge" else scene.ridge
    key = problem.require_model().identity, kind, other, scene.standardize, scene.average
    strengths, weights, errors = experiment.memo.get(
        "penalties",
        key,
        lambda: penalty_path(problem, kind, experiment.holdout, experiment.report("Trying penalties")),
    )
    across, now = axis(f"{kind} strength", log_range(strengths), log=True), getattr(scene, kind) or None
    gesture = {"type": "pick", "x": kind}
    error = _error_chart("penalty", f"Error against {kind}", strengths, errors, across, now, gesture)
    shrunk = np.flatnonzero(problem.penalised)
    weights, labels = weights[:, shrunk], [problem.labels[at] for at in shrunk]
    # The terms that hold out longest get the colours and the legend.
    lasting = np.argsort(-np.abs(weights[len(weights) * 2 // 3 :]).sum(axis=0), kind="stable")
    named = list(enumerate(lasting[: len(_TERM_DASHES)]))
    traces = [line(strengths, weights[:, at], "$line", width=1) for at in lasting[len(named) :]]
    traces += [line(strengths, weights[:, at], f"$runner{style}", _TERM_DASHES[style]) for style, at in named]
    # The wild weights at the weakest penalties would flatten all the rest.
    ends = padded(np.append(weights[len(weights) // 4 :], 0), 0.15)
    legend = [(f"style{style}", labels[at]) for style, at in named]
    layout = flat(across, axis("scaled weight" if scene.standardize else "coefficient", ends))
    return [
        error,
        Chart(
            "shrinkage",
            f"Weights against {kind}",
            traces,
            layout,
            error.layers[: bool(now)],
            legend,
            "Click to choose.",
            gesture=gesture,
        ),
    ]
