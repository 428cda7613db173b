"""The Suggest tab: every named curve and low polynomial, fitted to the points and ranked."""

import numpy as np

from core import Squared
from core.inference.suggestion import ALIKE, MOST_ROWS, POLYNOMIALS, Candidate, suggest
from core.models.named_curves import NAMED_CURVES
from core.solvers.search.diagnostics import listed
from ui.experiment.experiment import Experiment
from ui.scene.curves import curve_key
from ui.show import thumbnails
from ui.show.controls import text
from ui.show.figures.chart import Chart, Spec
from ui.show.figures.window import log_axes
from ui.show.results import near_one
from ui.text.numbers import number

_DOTS = 60


def suggest_tab(experiment: Experiment) -> list[Spec | Chart]:
    """During a drag it keeps its last ranking."""
    scene, rows = experiment.scene, experiment.rows
    key = rows, scene.absolute, bool(scene.view.log_across)
    verdict, cards, dots = experiment.memo.latest(
        "suggestions", key, lambda: _ranked(experiment), experiment.dragging
    )
    notes = [
        "Ranked by AICc, which weighs the misses against the number of parameters.",
        f"Each says how far it is behind; within {ALIKE}, the simpler and more usual comes first.",
        "Choose one to fit it.",
    ]
    if len(rows.train) > MOST_ROWS:
        notes.append(f"They are fitted to {MOST_ROWS:,} of the points.")
    if not isinstance(scene.loss, Squared):
        notes.append("They are fitted by squared error.")
    if experiment.grouping != "pooled":
        notes.append("The groups are pooled.")
    gallery = {"type": "curves", "curves": cards, "dots": dots, "chosen": curve_key(scene)}
    return [text(verdict), text(" ".join(notes), "muted"), gallery]


@np.errstate(all="ignore")
def _ranked(experiment: Experiment) -> tuple[str, list[Spec], str]:
    scene, rows = experiment.scene, experiment.rows
    data = rows.training()
    x, y = data.x[:, :1], data.y
    progress = experiment.report("Trying curves")
    found = suggest(x, y, data.sigma, scene.absolute, rows.log_y, progress, x_name=scene.points.names[0])
    if rows.log_y:  # The chart would show such a line as a curve.
        found = [e._replace(name=f"{e.name} in ln y") if e.key in POLYNOMIALS else e for e in found]
    by_decades = log_axes(experiment)[0][0] and x.max() > 0
    if by_decades:  # As on the chart, a dose of 0 is fitted but has no place.
        x, y = x[x[:, 0] > 0], y[x[:, 0] > 0]
    some = np.linspace(0, len(y) - 1, min(len(y), _DOTS)).astype(np.intp)
    across = np.log(x[:, 0]) if by_decades else x[:, 0]
    some = np.argsort(across, kind="stable")[some]
    frame, places = (across[some], y[some]), np.linspace(across.min(), across.max(), 2 * thumbnails.WIDTH)

    def card(each: Candidate) -> Spec:
        ranked = each.fit is not None and not each.objection
        if each.fit and ranked:
            path = thumbnails.line(
                places, each.fit.predict(np.exp(places) if by_decades else places, False), frame
            )
            score = "Suggested" if each is found[0] else f"+{number(round(each.behind, 1), 4)}"
            detail = (
                f"{score} · R² {near_one(each.fit.r_squared)}" if np.isfinite(each.fit.r_squared) else score
            )
        else:
            path = thumbnails.shape(NAMED_CURVES[each.key].shape()) if each.key in NAMED_CURVES else ""
            detail = each.objection[:1].upper() + each.objection[1:]
        return {
            "key": each.key,
            "name": each.name,
            "formula": _formula(each.key),
            "detail": detail,
            "path": path,
            "ranked": ranked,
        }

    return _verdict(found), [card(each) for each in found], thumbnails.dots(*frame)


def _formula(key: str) -> str:
    if key in NAMED_CURVES:
        return NAMED_CURVES[key].formula
    return " + ".join(["a", "b*x", "c*x^2", "d*x^3"][: POLYNOMIALS[key][1] + 1])


def _verdict(found: list[Candidate]) -> str:
    best, close = found[0], [each.name for each in found[1:] if each.behind < ALIKE]
    if best.objection or best.fit is None:
        return "There are too few different points to rank any curve. It takes at least four."
    if best.key == "constant":
        return "No curve fits these points clearly better than a constant."
    said = f"{best.name} suits these points best."
    if close:
        said = f"{best.name} is suggested. {listed(close[:3])} fit{'s' * (len(close) == 1)} about as well."
    if best.fit.r_squared < 0.5:
        said += " Even so, it explains less than half of the variation."
    return said
