"""The Check tab: whether the residuals look like noise, and which rows the fit hangs on."""

import numpy as np

from core import Fit, InputError
from core.budget import Budget
from core.numerics.arrays import Indices
from ui.experiment.curves import first_solved
from ui.experiment.experiment import Experiment
from ui.experiment.judging import judged
from ui.show.controls import actions, button, text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.diagnostics import INFLUENTIAL, Diagnostics, diagnostic_charts, diagnostics
from ui.text.writing import number, row_numbers, stated_test

_MOST_PUT_BACK_BUTTONS = 2
_MOST_JOINED_CELLS = 2_000_000
"""A limit on memory: the groups' rows are joined again, each error bar with its weight."""


def check(experiment: Experiment) -> list[Spec | Chart]:
    slow = not Budget.of("drag").covers(
        0.3 * len(experiment.rows.train) * first_solved(experiment).problem.size
    )
    key = judged(experiment), experiment.scene.points.pick.group
    return experiment.memo.latest("check", key, lambda: _blocks(experiment), experiment.dragging and slow)


def _blocks(experiment: Experiment) -> list[Spec | Chart]:
    fits = judged(experiment)
    first, *others = fits.candidate.parts
    most = _MOST_JOINED_CELLS // (first.x.shape[1] + 1 + 2 * first.data.has_bars)
    if others and fits.candidate.rows > most:
        raise InputError(
            f"Groups that are fitted separately can be checked on at most {round(most, -3):,} such points. "
            "Filter the rows, or check one group at a time."
        )
    found, fit = diagnostics(experiment, fits), fits.candidate.fit
    rows = experiment.scene.points.rows
    words, suspect = _most_influential(found, fit, rows)
    left_out = np.flatnonzero(experiment.scene.points.left_out)
    buttons = []

    def leave_out(row: int, out: bool) -> Spec:
        return {"type": "leave-out", "id": experiment.scene.points.id_of(row), "out": out}

    if len(left_out):
        words = f"Without {row_numbers(rows[left_out])}. {words}"
        buttons.append(button("Compare with all rows", {"type": "pin", "all_rows": True}, primary=True))
        if len(left_out) <= _MOST_PUT_BACK_BUTTONS:
            buttons += [
                button(f"Put back row {rows[row] + 1:,}", leave_out(int(row), False)) for row in left_out
            ]
        else:
            buttons.append(button("Put all back", {"type": "put-back"}))
    elif suspect is not None:
        buttons.append(button(f"Leave out row {rows[suspect] + 1:,}", leave_out(suspect, True)))
    return [
        actions(words, buttons),
        *_lack_of_fit(experiment, fit),
        {"type": "group", "blocks": diagnostic_charts(experiment, fits, found)},
        text(" ".join(_how_to_read(found, fit)), "muted"),
    ]


def _lack_of_fit(experiment: Experiment, fit: Fit) -> list[Spec]:
    if fit.why_not("lack_of_fit"):
        return []
    f, freedom, p = fit.lack_of_fit
    figures = stated_test("F", freedom, f, p)
    if p < 0.05:
        words = "The curve misses the replicates' means by more than their scatter explains."
    else:
        words = "The curve is as close to the replicates' means as their scatter leads one to expect."
    if experiment.grouping == "pooled" and len(experiment.scene.points.group_names) > 1:
        words += " Pooled, the differences between groups count as scatter."
    return [text(f"Lack of fit{'' if fit.linear else ' (approximate)'}: {figures}. {words}")]


def _most_influential(found: Diagnostics, fit: Fit, rows: Indices) -> tuple[str, int | None]:
    """A sentence on the point that matters most, and that point. `rows` numbers them as the table does."""
    if fit.passes_through_all:
        return "The curve passes through every point, so there is no noise to check.", None
    alone = found.points[np.isnan(found.standardized) & (found.leverage > 0.99)]
    if len(alone) and fit.freedom > 0:
        return f"Part of the fit rests on {row_numbers(rows[alone])} alone (leverage 1).", int(alone[0])
    if np.isfinite(found.cooks).any():
        at = int(np.nanargmax(found.cooks))
        row, distance = int(found.points[at]), f"Cook's distance {number(found.cooks[at])}"
        if found.cooks[at] > INFLUENTIAL:
            return f"Row {rows[row] + 1:,} is influential: {distance}.", row
        return f"No row is influential. Row {rows[row] + 1:,} pulls hardest: {distance}.", row
    row = int(found.points[np.abs(found.residuals).argmax()])
    return f"Row {rows[row] + 1:,} is furthest from the fit.", row


def _how_to_read(found: Diagnostics, fit: Fit) -> list[str]:
    lines = []
    if fit.loss.noise.is_additive and not fit.passes_through_all:
        lines.append("A pattern in the residuals means that the model misses something.")
        if np.isfinite(found.standardized).any():
            lines.append("Normal noise follows the Q-Q line.")
    if reason := fit.why_not("leverage"):
        lines.append(f"Leverage and Cook's distance do not apply: {reason}.")
    elif reason := fit.why_not("cooks_distance"):
        lines.append(f"Leverage is how unusual a row's x is. Cook's distance does not apply: {reason}.")
    else:
        lines.append(
            "Leverage is how unusual a row's x is, and Cook's distance how far the fit moves without it."
        )
    if len(found.drawn) < fit.rows:
        lines.append(f"All {fit.rows:,} rows are checked; a sample and the most extreme are drawn.")
    return [*lines, "Choose a point to leave it out."]
