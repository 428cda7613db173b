"""The tabs about the exact fit: its statistics and predictions, and overfitting."""

import numpy as np

from core import Fit, InputError
from core.validation import errors_of_fit
from ui.experiment.experiment import Experiment
from ui.show.controls import control, controls, table, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.validation import penalty_charts, residual_chart, size_chart
from ui.text.numbers import cell_text, number

_MOST_SWEPT_CELLS = 1_000_000


def exact_fit(experiment: Experiment) -> list[Spec | Chart]:
    problem = experiment.problem
    fit = problem.solve()
    head, rows = (
        ["Term", "Coefficient"],
        [[label, number(value, 10)] for label, value in zip(problem.labels, fit.coefficients, strict=True)],
    )
    if fit.no_errors_because:
        note = f"Standard errors, intervals and bands do not apply: {fit.no_errors_because}."
    else:
        head += ["Standard error", "95% interval"]
        for row, error, (low, high) in zip(rows, fit.standard_errors, fit.intervals(), strict=True):
            row += [number(error, 5), f"{number(low, 6)} to {number(high, 6)}"]
        note = "Errors and intervals assume independent noise of even spread."
    figures = {
        "R²" if fit.centred else "R² (uncentred)": number(fit.r_squared, 6),
        "RMSE": number(fit.rmse, 6),
        **(
            {"Test RMSE": number(errors_of_fit(problem, experiment.holdout)[1], 6)}
            if experiment.holdout
            else {}
        ),
        "Squared error": number(fit.sse, 6),
        "Rows": f"{problem.rows:,}",
    }
    column = [
        table("Coefficients", head, rows),
        text(note, "muted"),
        table("Quality of the fit", list(figures), [list(figures.values())]),
        *_prediction(experiment, fit),
    ]
    return [
        {"type": "group", "blocks": column},
        experiment.memo.get("residual chart", problem, lambda: residual_chart(experiment, problem)),
    ]


def _prediction(experiment: Experiment, fit: Fit) -> list[Spec]:
    points, at = experiment.scene.points, experiment.scene.view.predict
    at = at if at and len(at) == points.inputs else None
    ask = {
        "type": "predict",
        "names": points.names[:-1],
        "texts": list(map(cell_text, at or [np.nan] * points.inputs, points.dates)),
    }
    if at is None:
        return [ask]
    try:
        value, margin = float(fit.predict([at])[0]), float(fit.margins([at])[1][0])
    except InputError as error:
        return [ask, text(str(error))]
    words = f"{points.names[-1]} = {number(value, 7)}"
    if np.isfinite(margin):
        words += f", and a new point would lie within ±{number(margin)} of that 95% of the time"
    outside = " This is extrapolation: it lies outside the data." if fit.extrapolates([at])[0] else ""
    return [ask, text(f"{words}.{outside}", "strong")]


def overfitting(experiment: Experiment) -> list[Spec | Chart]:
    scene, problem = experiment.scene, experiment.problem
    shares = {share: f"{share:.0%}" if share else "None" for share in sorted({0, 0.2, 0.3, 0.5, scene.test})}
    blocks: list[Spec | Chart] = [controls(control(scene, "test", shares), control(scene, "view.penalty"))]
    if not experiment.holdout:
        blocks.append(
            text("Training error always favours the larger model. Choose a test share to see overfitting.")
        )
    name = scene.basis.size_setting
    if name and problem.rows * max(problem.size, 12 * scene.points.inputs) > _MOST_SWEPT_CELLS:
        blocks.append(text("There are too many rows to refit the model at every size."))
    elif name:
        blocks.append(size_chart(experiment, problem, name))
    return blocks + (list(penalty_charts(experiment, problem)) if problem.penalised.any() else [])
